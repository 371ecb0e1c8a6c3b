"""The review on a terminal: one thing to decide after another."""

from collections.abc import Iterator
from contextlib import suppress

import click

from grader.model.result import Result
from grader.model.wording import counted, printable, some_of
from grader.report.terminal import make_console, show_code, show_point
from grader.results.decisions import is_shared_doubt
from grader.results.folder import ResultsFolder
from grader.results.review import Member, Selection, confirmed, member_entries, waiting

#: A student's points, and the names of the others for whom they will be decided too.
_Step = tuple[Member, list[str]]


def step_through(folder: ResultsFolder, chosen: Selection, *, for_all: bool) -> None:
    """The folder is read again for each step, since others may be marking or reviewing it."""
    seen: set[tuple[str, str]] = set()
    number = 0
    with suppress(click.Abort):
        while steps := [
            each for each in _steps(folder.read(), chosen, for_all) if not _asked(each[0]) <= seen
        ]:
            number += 1
            member, others = steps[0]
            ids = some_of([point.id for point in member.points], 3)
            heading = f"\n{number} of {number + len(steps) - 1}: {member.student.name}, {ids}"
            make_console().print(printable(heading), style="bold")
            show_code(member.student, member.question, make_console())
            settles = for_all and folder.may_settle(member.student, member.points[0])
            _ask(folder, member, others, settles)
            seen |= _asked(member)
    if not number:
        click.echo("No point awaits a decision. To override one, give --student and --point.")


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


def _ask(folder: ResultsFolder, member: Member, others: list[str], for_all: bool) -> None:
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
    if rest:
        worth = f"{len(member.points)} points ({counted(member.out_of, 'mark')})"
        offer = f"a to accept all {worth}, r to refuse them, e for each in turn"
        marks = {"a": member.out_of, "r": 0}
    else:
        offer = f"Marks (0 to {member.out_of})"
        marks = {str(number): number for number in range(member.out_of + 1)}
    allowed = [*marks, *"e" * bool(rest), *"k" * is_stale, "s", "q"]
    answer = click.prompt(
        f"{offer}, {'k to keep your decision, ' * is_stale}s to skip or q to stop",
        type=click.Choice(allowed, case_sensitive=False),
        show_choices=False,
    )
    if answer == "q":
        raise click.Abort
    if answer == "k":
        folder.decide(confirmed(member))
    elif answer == "e":
        for point in member.points:
            _ask(folder, Member(member.student, member.question, (point,)), others, for_all)
    elif answer != "s":
        comment = ""
        try:
            comment = click.prompt("Comment (optional)", default="", show_default=False)
        finally:  # stopping at this question must not lose the mark
            folder.decide(member_entries(member, marks[answer], comment, for_all=for_all))
