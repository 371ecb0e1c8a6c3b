"""The review on a terminal: one thing to decide after another."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import count

import click

from grader.cli.common import warn
from grader.model.result import Result
from grader.model.wording import counted, printable, some_of
from grader.report.terminal import make_console, show_code, show_point, show_run
from grader.results.folder import ResultsFolder
from grader.results.reviewing import actions
from grader.results.reviewing.decisions import Change, StalePageError
from grader.results.reviewing.overrides import is_shared_doubt
from grader.results.reviewing.referrals import Referral, unanswered
from grader.results.reviewing.review import Member, Query, Selection, queries, waiting

#: A student's points, and the names of the others for whom they will be decided too.
_Step = tuple[Member, list[str]]
#: Saves a decision.
_Save = Callable[[Change], None]


def step_through(folder: ResultsFolder, chosen: Selection, *, for_all: bool) -> None:
    """Checks come first, then the grader's yes-or-no questions, then the points that need marks."""
    asked = 0
    with suppress(click.Abort):
        for ask in _prompts(folder, chosen, for_all):
            asked += 1
            ask()
    if not asked:
        click.echo("No point awaits a decision. To override one, give --student and --point.")


def _prompts(
    folder: ResultsFolder, chosen: Selection, for_all: bool
) -> Iterator[Callable[[], None]]:
    """The folder is read again for each, since others may be marking or reviewing it."""
    seen: set[object] = set()
    by_marks: set[str] = set()
    for number in count(1):
        result, decisions = folder.snapshot()
        save = partial(_save, folder, decisions.revision)
        checks = [] if chosen.point else queries(result, chosen)
        checks = [each for each in checks if each.check.id not in seen]
        # An answer is for everyone, so it is not asked of a teacher who is deciding for one.
        referrals = unanswered(result, chosen) if for_all and not chosen.point else []
        yes_or_no = {each.asks for each in referrals}
        referrals = [each for each in referrals if each.asks not in seen]
        steps = []
        for member, others in _steps(result, chosen, for_all):
            asks = yes_or_no.intersection(member.points[0].questions)
            if not _asked(member) <= seen and (not asks or asks & by_marks):
                steps.append((member, others))
        if not (checks or referrals or steps):
            return
        position = f"{number} of {number + len(checks) + len(referrals) + len(steps) - 1}"
        if checks:
            seen.add(checks[0].check.id)
            _show_heading(position, some_of([each.name for each in checks[0].students]))
            yield partial(_settle, folder, save, checks[0])
        elif referrals:
            seen.add(referrals[0].asks)
            _show_heading(position, some_of(referrals[0].names))
            yield partial(_answer, folder, save, referrals[0], by_marks)
        else:
            member, others = steps[0]
            seen |= _asked(member)
            ids = some_of([point.id for point in member.points], 3)
            _show_heading(position, f"{member.student.name}, {ids}")
            show_code(member.student, member.question, make_console())
            settles = for_all and actions.may_settle(decisions, member.student, member.points[0])
            yield partial(_ask, save, member, others, settles)


def _show_heading(position: str, about: str) -> None:
    make_console().print(printable(f"\n{position}: {about}"), style="bold")


def _save(folder: ResultsFolder, revision: int, change: Change) -> None:
    try:
        folder.decide(change, revision)
    except StalePageError as error:
        warn(str(error))


def _settle(folder: ResultsFolder, save: _Save, query: Query) -> None:
    """Raises click.Abort when the teacher stops."""
    click.echo(printable(query.check.words))
    answers = {str(at): each for at, each in enumerate(actions.settlements(query), start=1)}
    for key, (label, _) in answers.items():
        click.echo(printable(f"  {key}  {label}"))
    again = ["m"] if query.check.kind in ("paper", "rulings") else []
    answer = _choice(f"A number, {'m to mark again, ' if again else ''}", [*answers, *again])
    if answer == "m":
        warn(*folder.mark_again([each.id for each in query.students]))
    elif answer != "s":
        save(answers[answer][1])


def _answer(folder: ResultsFolder, save: _Save, referral: Referral, by_marks: set[str]) -> None:
    """Adds to `by_marks` if the teacher would rather give marks. Raises click.Abort on stopping."""
    example = referral.example
    click.echo(printable(f"{example.question.heading}. A run of {example.student.name}'s program:"))
    show_run(example.points[0], make_console())
    make_console().print(printable(f"\n{referral.asks}"), style="bold")
    answer = _choice("y for yes, n for no, m to give marks instead, ", ["y", "n", "m"])
    if answer == "m":
        by_marks.add(referral.asks)
    elif answer != "s":
        save(actions.answer({referral.asks: answer == "y"}))
        warn(*folder.catch_up())


def _choice(offer: str, allowed: list[str]) -> str:
    answer: str = click.prompt(
        f"{offer}s to skip or q to stop",
        type=click.Choice([*allowed, "s", "q"], case_sensitive=False),
        show_choices=False,
    )
    if answer == "q":
        raise click.Abort
    return answer


def _asked(member: Member) -> set[tuple[str, str]]:
    return {(member.student.key, point.id) for point in member.points}


def _steps(result: Result, chosen: Selection, for_all: bool) -> Iterator[_Step]:
    if chosen.point:
        yield from ((member, []) for member in chosen.members(result))
        return
    for case in waiting(result):
        asked = [member for member in case.members if chosen.covers(member)]
        if asked and for_all and case.kind == "unsure":
            yield asked[0], [each.student.name for each in case.members if each is not asked[0]]
        else:
            yield from ((member, []) for member in asked)


def _ask(save: _Save, member: Member, others: list[str], for_all: bool) -> None:
    """Raises click.Abort when the teacher stops."""
    first, *rest = member.points
    is_stale = all(point.decision and point.decision.stale for point in member.points)
    click.echo()
    show_point(member.question, first, make_console())
    if rest:
        click.echo(printable(f"The same goes for: {'; '.join(point.for_ for point in rest)}."))
    if for_all and is_shared_doubt(first):
        whom = f"{some_of(others)}, and anyone later" if others else "anyone else"
        click.echo(printable(f"Your decision will also apply to {whom} who did the same."))
    if member.is_charge:
        offer, marks = "w to waive it", {"w": 0}
    elif rest:
        worth = f"{len(member.points)} points ({counted(member.out_of, 'mark')})"
        offer = f"a to accept all {worth}, r to refuse them, e for each in turn"
        marks = {"a": member.out_of, "r": 0}
    else:
        offer = f"Marks (0 to {member.out_of})"
        marks = {str(number): number for number in range(member.out_of + 1)}
    allowed = [*marks, *(["e"] if rest else []), *(["k"] if is_stale else [])]
    answer = _choice(f"{offer}, {'k to keep your decision, ' if is_stale else ''}", allowed)
    if answer == "k":
        save(actions.keep(member))
    elif answer == "e":
        for point in member.points:
            _ask(save, Member(member.student, member.question, (point,)), others, for_all)
    elif answer != "s":
        comment = ""
        has_one = first.decision and first.decision.comment
        try:
            prompt = "Comment (Enter keeps the one above)" if has_one else "Comment (optional)"
            comment = click.prompt(prompt, default="", show_default=False)
        finally:  # stopping at this question must not lose the mark
            save(actions.mark_points([member], marks[answer], comment or None, for_all=for_all))
