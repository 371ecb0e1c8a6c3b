"""`grader review`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from grader.cli.common import PATH, warn, warn_if_not_final
from grader.model.errors import GraderError
from grader.model.wording import counted, printable

if TYPE_CHECKING:
    from grader.results.folder import ResultsFolder
    from grader.results.review import Selection


class _Options(NamedTuple):
    web: bool
    no_open: bool
    list_only: bool
    student: str | None
    question: str | None
    point: str | None
    marks: int | None
    comment: str
    withdraw: bool
    alone: bool
    remove: bool
    same_as: str | None


@click.command(short_help="Decide the points left to the teacher.")
@click.argument("path", metavar="DIR", type=PATH)
@click.option("--web", is_flag=True, help="Review in a browser, until you press Ctrl-C.")
@click.option("--no-open", is_flag=True, help="With --web, only print the address.")
@click.option("--list", "list_only", is_flag=True, help="List the points, and decide nothing.")
@click.option("--student", metavar="NAME", help="Only this student. Part of the name will do.")
@click.option("-q", "--question", metavar="ID", help="Only this question.")
@click.option("--point", metavar="ID", help="This point, whatever the grader made of it.")
@click.option(
    "--marks",
    metavar="N",
    type=click.IntRange(0),
    help="Give these marks without asking. Needs --student, and --point or --question.",
)
@click.option("--comment", default="", help="The reason, which the student will see.")
@click.option(
    "--withdraw",
    is_flag=True,
    help="Go back to the grader's verdict. Needs --student, and --point or --question.",
)
@click.option("--alone", is_flag=True, help="Do not decide for others who did the same.")
@click.option("--remove", is_flag=True, help="Take --student out of the class.")
@click.option(
    "--same-as",
    metavar="NAME",
    help="--student is there again under this name: keep that row, with the decisions of both.",
)
def review(path: Path, **given: Any) -> None:
    """Step through the points in the results folder DIR that await a decision, or override one.

    \b
    Examples:
      grader review marked
      grader review marked --web
      grader review marked --list
      grader review marked --student ada --point 13.written --marks 1
      grader review marked --student ada --question 8 --marks 12
    """
    from grader.report.folder import open_folder
    from grader.results.review import select

    options = _Options(**given)
    _check(options)
    folder = open_folder(path)
    chosen = select(folder.read(), options.student, options.question, options.point)
    if options.list_only:
        _list(folder, chosen)
        return
    try:
        if options.web:
            _serve(folder, chosen, opens_browser=not options.no_open)
        elif options.remove or options.same_as is not None:
            _remove(folder, chosen, options.same_as)
        elif options.marks is not None or options.withdraw:
            _decide(folder, chosen, options)
        else:
            from grader.cli.stepping import step_through

            step_through(folder, chosen, for_all=not options.alone)
    finally:
        warn(*folder.publish())
    warn_if_not_final(folder.read(), path)


def _check(options: _Options) -> None:
    gives_marks = options.marks is not None
    removes = options.remove or options.same_as is not None
    if sum((options.web, options.list_only, gives_marks, options.withdraw, removes)) > 1:
        raise click.UsageError("Give only one of --web, --list, --marks, --withdraw and --remove.")
    if options.no_open and not options.web:
        raise click.UsageError("--no-open goes with --web.")
    if options.web and (options.point or options.alone):
        raise click.UsageError("--web takes --student and --question, but not --point or --alone.")
    if options.comment and not gives_marks:
        raise click.UsageError("--comment goes with --marks.")
    target = options.point or options.question
    if (gives_marks or options.withdraw) and not (options.student and target):
        raise click.UsageError("--marks and --withdraw need --student, and --point or --question.")
    if removes and (target or not options.student):
        raise click.UsageError("--remove and --same-as need --student, and nothing else.")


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


def _list(folder: ResultsFolder, chosen: Selection) -> None:
    for member in chosen.members(folder.read()):
        for each in member.points:
            if chosen.point or each.awaits_teacher:
                marks = f"{each.marks}/{each.out_of}"
                cells = member.student.key, each.id, each.outcome, marks, each.for_
                click.echo(printable("\t".join(cells)))


def _remove(folder: ResultsFolder, chosen: Selection, same_as: str | None) -> None:
    from grader.results.lookup import student_named

    result = folder.read()
    student = student_named(result, chosen.student)
    twin = "" if same_as is None else student_named(result, same_as).key
    if twin == student.key:
        raise GraderError(f"Both names mean {student.name}.")
    notes = folder.remove(student.key, twin)
    warn(f"Removed {student.name}, who had {student.marks}/{student.out_of}.", *notes)


def _decide(folder: ResultsFolder, chosen: Selection, options: _Options) -> None:
    from grader.results.review import member_entries, question_entries

    before = folder.read()
    members = chosen.members(before)
    if not members:
        raise GraderError(f"{chosen.student} has no such point or question.")
    (member,) = members
    student, marks, comment = member.student, options.marks, options.comment
    if marks is None:
        folder.withdraw(student, member.points, only_own=chosen.point is None)
    elif chosen.point is None:
        folder.decide(question_entries(student, member.question, marks, comment))
    else:
        for_all = not options.alone and folder.may_settle(student, member.points[0])
        folder.decide(member_entries(member, marks, comment, for_all=for_all))
    had = {each.key: each for each in before.students}
    others = [each for each in folder.read().students if had.get(each.key, each) != each]
    if others := [each for each in others if each.key != student.key]:
        warn(f"That applies to {counted(len(others), 'other student')} too.")
