"""`grader review`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from grader.cli.common import PATH
from grader.model.errors import GraderError, suggestion
from grader.model.wording import counted, printable

if TYPE_CHECKING:
    from grader.model.result import PointResult, Result, StudentResult
    from grader.results.decisions import Decisions

    Case = tuple[StudentResult, PointResult]


@click.command(short_help="Decide the points left to the teacher.")
@click.argument("folder", metavar="DIR", type=PATH)
@click.option("--list", "list_only", is_flag=True, help="List the points, and decide nothing.")
@click.option("--student", metavar="NAME", help="Only this student.")
@click.option("--point", metavar="ID", help="This point, whatever the grader made of it.")
@click.option(
    "--marks",
    metavar="N",
    type=click.IntRange(0),
    help="Give these marks without asking. Needs --student and --point.",
)
@click.option("--comment", default="", help="The reason, which the student will see.")
@click.option(
    "--withdraw", is_flag=True, help="Go back to the grader's verdict. Needs --student and --point."
)
def review(
    folder: Path,
    list_only: bool,
    student: str | None,
    point: str | None,
    marks: int | None,
    comment: str,
    withdraw: bool,
) -> None:
    """Step through the points in the results folder DIR that await a decision, or override one.

    \b
    Examples:
      grader review marked
      grader review marked --list
      grader review marked --student ada --point 13.written --marks 1
    """
    from grader.cli.saving import ResultsFolder
    from grader.report.folder import read_folder
    from grader.results.decisions import Decisions

    scripted = marks is not None or withdraw
    if scripted and not (student and point):
        raise click.UsageError("--marks and --withdraw need both --student and --point.")
    if (withdraw and marks is not None) or (scripted and list_only) or (comment and marks is None):
        raise click.UsageError(
            "Give one of --list, --withdraw and --marks; --comment goes with --marks."
        )
    stored = read_folder(folder)
    decisions = Decisions(folder, stored.paper)
    cases = _cases(decisions.applied(stored), student, point)
    if list_only:
        for who, each in cases:
            click.echo(
                printable(
                    f"{who.key}\t{each.id}\t{each.outcome}\t{each.marks}/{each.out_of}\t{each.for_}"
                )
            )
        return
    try:
        if scripted:
            ((who, each),) = cases
            if marks is not None and marks > each.out_of:
                raise GraderError(
                    f"{each.id} is worth {counted(each.out_of, 'mark')}, not {marks}."
                )
            decisions.record(who, each, marks, comment)
        else:
            _step_through(cases, decisions)
    finally:
        if (result := decisions.applied(stored)) != stored:
            ResultsFolder(folder).save(result)


def _cases(result: Result, student: str | None, point: str | None) -> list[Case]:
    from grader.results.lookup import student_named

    students = [student_named(result, student)] if student else result.students
    cases = [(who, each) for who in students for each in who.points]
    if point is None:
        return [
            (who, each)
            for who, each in cases
            if each.outcome in ("review", "error") or (each.decision and each.decision.stale)
        ]
    known = list(dict.fromkeys(each.id for _, each in cases))
    if point not in known:
        raise GraderError(f'There is no point "{point}". {suggestion(point, known)}')
    return [(who, each) for who, each in cases if each.id == point]


def _step_through(cases: list[Case], decisions: Decisions) -> None:
    from grader.report.terminal import make_console, show_point

    console = make_console()
    if not cases:
        click.echo("No point awaits a decision. To override one, give --student and --point.")
    for number, (student, point) in enumerate(cases, start=1):
        console.print(
            printable(f"\n{number} of {len(cases)}: {student.name}, {point.id}"), style="bold"
        )
        show_point(point, console)
        allowed = [*map(str, range(point.out_of + 1)), "s", "q"]
        question = f"Marks (0 to {point.out_of}), s to skip or q to stop"
        try:
            answer = click.prompt(
                question, type=click.Choice(allowed, case_sensitive=False), show_choices=False
            )
        except click.Abort:
            return
        if answer == "q":
            return
        if answer != "s":
            # Stopping at the next question must not lose the mark.
            comment = ""
            try:
                comment = click.prompt("Comment (optional)", default="", show_default=False)
            except click.Abort:
                return
            finally:
                decisions.record(student, point, int(answer), comment)
