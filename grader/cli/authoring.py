"""`grader new` and `grader verify`."""

import os
from pathlib import Path

import click

from grader.cli.common import FAILED, PATH, complete_paper
from grader.model.errors import GraderError
from grader.model.wording import counted, printable


@click.command(short_help="Draft a paper from a model answer.")
@click.argument("file", metavar="FILE.toml", type=PATH)
@click.option("--reference", metavar="MODEL.py", type=PATH, required=True, help="The model answer.")
@click.option(
    "--test",
    "tests",
    metavar="INPUTS",
    multiple=True,
    required=True,
    help="What to type, one word for each input. Repeat it for more tests.",
)
@click.option(
    "--skeleton",
    metavar="SKELETON.py",
    type=PATH,
    help="The program that students start from, if they change one.",
)
def new(file: Path, reference: Path, tests: tuple[str, ...], skeleton: Path | None) -> None:
    """Draft a paper that marks at once, with extra tests for the slips that yours miss.

    \b
    Examples:
      grader new guess.toml --reference model.py --test "0 5 5"
      grader new names.toml --reference model.py --test "'Ada Lovelace' 36"
      grader new task.toml --reference model.py --skeleton game.py --test "1 9"
    """
    from grader.authoring.drafting import draft_paper
    from grader.report.starter import write_new

    if file.suffix.lower() != ".toml":
        raise GraderError(f"A paper's name ends in .toml, so {file} will not do.")
    exists = GraderError(f"{file} is already there, and will not be overwritten. Use another name.")
    if os.path.lexists(file):
        raise exists
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise GraderError(f"Cannot write {file}: {error.strerror}.") from error
    drafted = draft_paper(file, reference, skeleton, tests)
    if not write_new(file, drafted.text.encode()):
        raise exists
    lines = (
        f"Wrote {file}, with {counted(drafted.points, 'point')}, {drafted.points_found} of "
        "them found by the search.",
        f"They catch {drafted.caught} of {counted(drafted.mutants, 'faulty version')} of "
        f"{reference}.",
        f'To prove it:     grader verify "{file}"',
        f'To mark with it: grader mark PATH --paper "{file}"',
    )
    click.echo(printable("\n".join(lines)))


@click.command(short_help="Prove a paper against its own answers.")
@click.argument("paper", required=False, shell_complete=complete_paper)
def verify(paper: str | None) -> int:
    """Prove PAPER, or every bundled paper: right answers earn the marks and faulty ones do not.

    \b
    Examples:
      grader verify guess.toml
      grader verify comp1-2017
    """
    from grader.authoring import verifying
    from grader.paper.finding import bundled_paths, find_paper
    from grader.report.paper_text import draw_check
    from grader.report.terminal import canvas_for, make_console, show

    console, status = make_console(), 0
    for loaded in map(find_paper, [paper] if paper else bundled_paths()):
        console.print(printable(loaded.title), style="bold")
        faults = 0
        for check in verifying.verify(loaded):
            canvas = canvas_for(console)
            draw_check(canvas, *check)
            show(canvas, console)
            faults += len(check.faults)
        verdict = f"fails, with {counted(faults, 'fault')}" if faults else "passes"
        console.print(printable(f"{loaded.id} {verdict}.\n"), style="bold")
        status = FAILED if faults else status
    return status
