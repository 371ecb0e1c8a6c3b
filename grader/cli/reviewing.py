"""`grader review`."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from grader.cli.common import PATH, warn, warn_if_not_final
from grader.model.errors import GraderError
from grader.model.wording import counted, listed, printable

if TYPE_CHECKING:
    from grader.model.result import Result, StudentResult
    from grader.results.folder import ResultsFolder, Snapshot
    from grader.results.reviewing.decisions import Change
    from grader.results.reviewing.review import Selection


class _Options(NamedTuple):
    web: bool
    no_open: bool
    list_only: bool
    student: str | None
    question: str | None
    point: str | None
    marks: int | None
    comment: str | None
    withdraw: bool
    alone: bool
    remove: bool
    restore: bool
    same_as: str | None
    attempts: bool
    attempt: int | None
    split: int | None
    history: bool
    undo: int | None
    yes: tuple[str, ...]
    no: tuple[str, ...]

    def given(self, *names: str) -> list[str]:
        """Those of the options with these names that were given, as they are typed."""
        values = {name: None if it == () else it for name, it in self._asdict().items()}
        given = [name for name in names if values[name] is not None and values[name] is not False]
        return [f"--{name.removesuffix('_only').replace('_', '-')}" for name in given]


#: Each of these is about a student as a whole.
_ON_A_STUDENT = ("remove", "restore", "same_as", "attempts", "attempt", "split")


@click.command(short_help="Decide the points left to the teacher.")
@click.argument("path", metavar="DIR", type=PATH)
@click.option("--web", is_flag=True, help="Review in a browser, until you press Ctrl-C.")
@click.option("--no-open", is_flag=True, help="With --web, only print the address.")
@click.option("--list", "list_only", is_flag=True, help="List the points, and decide nothing.")
@click.option("--student", metavar="NAME", help="Only this student. One of their names will do.")
@click.option("-q", "--question", metavar="ID", help="Only this question.")
@click.option("--point", metavar="ID", help="This point, whatever the grader made of it.")
@click.option(
    "--marks",
    metavar="N",
    type=click.IntRange(0),
    help="Give these marks without asking. Needs --student, and --point or --question.",
)
@click.option("--comment", help="The reason, which the student will see. It replaces any before.")
@click.option(
    "--withdraw",
    is_flag=True,
    help="Go back to the grader's verdict. Needs --student, and --point or --question.",
)
@click.option(
    "--yes",
    metavar="ID",
    multiple=True,
    help="Answer yes to a question of the grader's, by its id in --list. Repeat it for more.",
)
@click.option("--no", metavar="ID", multiple=True, help="Answer no, in the same way.")
@click.option("--alone", is_flag=True, help="Do not decide for others who did the same.")
@click.option("--remove", is_flag=True, help="Take --student out of the class.")
@click.option("--restore", is_flag=True, help="Put a removed --student back.")
@click.option(
    "--same-as",
    metavar="NAME",
    help="--student is there again under this name: keep that row, with the decisions of both.",
)
@click.option("--attempts", is_flag=True, help="List each time that --student handed work in.")
@click.option("--attempt", metavar="N", type=int, help="Make this attempt of --student's count.")
@click.option("--split", metavar="N", type=int, help="This attempt is a namesake's: give it a row.")
@click.option("--history", is_flag=True, help="List your decisions, each with its number.")
@click.option("--undo", metavar="N", type=int, help="Take back the decision with this number.")
def review(path: Path, **given: Any) -> None:
    """Step through the points in the results folder DIR that await a decision, or override one.

    \b
    Examples:
      grader review marked
      grader review marked --web
      grader review marked --list
      grader review marked --yes 3fa91c --no 07be52
      grader review marked --student ada --point 13.written --marks 1
      grader review marked --student ada --question 8 --marks 12
    """
    from grader.report.folder import open_folder
    from grader.results.reviewing.review import select

    options = _Options(**given)
    _check(options)
    folder = open_folder(path)
    now = folder.snapshot()
    student = _named(folder, now.result, options)
    chosen = select(now.result, student, options.question, options.point)
    if options.history:
        _list_actions(now)
    elif options.list_only:
        _list(now.result, chosen)
    elif options.attempts and student:
        _list_attempts(student)
    else:
        try:
            _change(folder, now, chosen, student, options)
            warn(*folder.catch_up())
        finally:
            warn(*folder.publish())
        warn_if_not_final(folder.read(), path)


def _check(options: _Options) -> None:
    deciding, on_a_student = options.given("marks", "withdraw"), options.given(*_ON_A_STUDENT)
    tasks = [*options.given("web", "list_only", "history", "undo"), *deciding, *on_a_student]
    answering = options.given("yes", "no")
    tasks += answering[:1]
    if options.same_as is not None and options.remove:
        tasks.remove("--remove")
    if len(tasks) > 1:
        raise click.UsageError(f"Give only one of {listed(tasks)}.")
    if options.no_open and not options.web:
        raise click.UsageError("--no-open goes with --web.")
    if options.web and (options.point or options.alone):
        raise click.UsageError("--web takes --student and --question, but not --point or --alone.")
    if options.comment and options.marks is None:
        raise click.UsageError("--comment goes with --marks.")
    target = options.point or options.question
    if deciding and not (options.student and target):
        raise click.UsageError("--marks and --withdraw need --student, and --point or --question.")
    if answering and (target or options.student or options.alone):
        raise click.UsageError("--yes and --no answer for the whole class, and take nothing else.")
    if on_a_student and (target or not options.student):
        raise click.UsageError(f"{on_a_student[0]} needs --student, and nothing else.")


def _named(folder: ResultsFolder, result: Result, options: _Options) -> StudentResult | None:
    """The removed are looked through too, so that their names do not come to mean someone else."""
    from msgspec.structs import replace

    from grader.results.reviewing.lookup import student_named

    if options.student is None:
        return None
    removed = folder.removed().students
    student = student_named(replace(result, students=(*result.students, *removed)), options.student)
    if student in removed and not options.restore:
        raise GraderError(f"You removed {student.name}. To put them back, give --restore.")
    if options.restore and student not in removed:
        raise GraderError(f"{student.name} is in the class already.")
    return student


def _change(
    folder: ResultsFolder,
    now: Snapshot,
    chosen: Selection,
    student: StudentResult | None,
    options: _Options,
) -> None:
    from grader.results.reviewing import actions

    if options.web:
        _serve(folder, chosen, opens_browser=not options.no_open)
    elif options.undo is not None:
        _tell_of(folder, folder.undo(options.undo))
    elif options.yes or options.no:
        change = actions.answer(_answers(now.result, options))
        folder.decide(change)
        warn(change.words)
    elif student and options.split is not None:
        _tell_of(folder, folder.split_off(actions.attempt_serial(student, options.split)))
    elif student and options.given("marks", "withdraw", *_ON_A_STUDENT):
        change = _asked_for(now, chosen, student, options)
        folder.decide(change)
        warn(change.words, *_effects(now.result, folder.read(), student, options))
    else:
        from grader.cli.stepping import step_through

        step_through(folder, chosen, for_all=not options.alone)


def _tell_of(folder: ResultsFolder, action: int) -> None:
    warn(folder.snapshot().decisions.actions[action - 1].words)


def _answers(result: Result, options: _Options) -> dict[str, bool]:
    from grader.results.reviewing.referrals import referral_named

    yes = {referral_named(result, name).asks: True for name in options.yes}
    no = {referral_named(result, name).asks: False for name in options.no}
    for asks in yes.keys() & no.keys():
        raise GraderError(f"Give either --yes or --no to this: {asks}")
    return yes | no


def _serve(folder: ResultsFolder, chosen: Selection, opens_browser: bool) -> None:
    import webbrowser
    from threading import Thread

    from grader.web.server import serve

    def announce(address: str) -> None:
        click.echo(address)
        warn("The review is at that address, on this computer only. Press Ctrl-C to stop.")
        if opens_browser:
            # A browser's command may not return until its window is closed.
            Thread(target=webbrowser.open, args=(address,), daemon=True).start()

    serve(folder, chosen, announce, warn)


def _print_row(*cells: object) -> None:
    click.echo("\t".join(" ".join(printable(str(cell)).split()) for cell in cells))


def _list(result: Result, chosen: Selection) -> None:
    from grader.results.reviewing.referrals import unanswered
    from grader.results.reviewing.review import queries

    for member in chosen.members(result):
        for each in member.points:
            if chosen.point or each.awaits_teacher:
                marked = member.question if each.is_adjustment else each
                marks = f"{marked.marks}/{marked.out_of}"
                _print_row(member.student.key, each.id, each.outcome, marks, each.for_)
    for query in [] if chosen.point else queries(result, chosen):
        for student in query.students:
            marks = f"{student.marks}/{student.out_of}"
            _print_row(student.key, query.check.kind, "check", marks, query.check.words)
    for referral in [] if chosen.point else unanswered(result, chosen):
        keys = dict.fromkeys(each.student.key for each in referral.members)
        waiting = sum(each.out_of for each in referral.members)
        _print_row(",".join(keys), referral.id, "question", f"0/{waiting}", referral.asks)


def _list_attempts(student: StudentResult) -> None:
    for number, each in enumerate(student.attempts, start=1):
        counts = "counts" if each.counts else "kept"
        _print_row(number, each.date, counts, f"{each.marks}/{each.out_of}", listed(each.files))


def _list_actions(now: Snapshot) -> None:
    for each in now.decisions.actions:
        state = "undone" if now.decisions.is_undone(each.number) else "done"
        _print_row(each.number, each.date, state, each.words)


def _asked_for(
    now: Snapshot, chosen: Selection, student: StudentResult, options: _Options
) -> Change:
    from grader.results.reviewing import actions
    from grader.results.reviewing.lookup import student_named

    if options.same_as is not None:
        return actions.join(student, student_named(now.result, options.same_as))
    if options.remove or options.restore:
        return actions.remove(student) if options.remove else actions.restore(student)
    if options.attempt is not None:
        return actions.count_attempt(student, options.attempt)
    members = chosen.members(now.result)
    if not members:
        raise GraderError(f"{student.name} has no such point or question.")
    (member,) = members
    if chosen.point is None and options.marks is None:
        return actions.unmark_question(student, member.question)
    if options.marks is None:
        return actions.unmark_point(student, member.points[0])
    if chosen.point is None:
        return actions.mark_question(student, member.question, options.marks, options.comment)
    for_all = not options.alone and actions.may_settle(now.decisions, student, member.points[0])
    return actions.mark_points([member], options.marks, options.comment, for_all=for_all)


def _effects(
    before: Result, after: Result, student: StudentResult, options: _Options
) -> Iterator[str]:
    """What a decision on a point did, or did not do, beyond that point."""
    if options.point is None:
        return
    had = {each.id: each for each in before.students}
    changed = [each for each in after.students if had.get(each.id, each) != each]
    if others := [each for each in changed if each.id != student.id]:
        yield f"That applies to {counted(len(others), 'other student')} too."
    for question in student.questions:
        if question.adjustment and any(each.id == options.point for each in question.points):
            yield f"Your mark of {question.marks} for Question {question.question} still stands."
