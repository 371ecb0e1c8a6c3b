"""`grader new` and `grader verify`."""

import os
import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from grader.cli.common import FAILED, PATH, complete_paper, progress_bar
from grader.model.errors import GraderError
from grader.model.wording import counted, printable

if TYPE_CHECKING:
    from grader.authoring.drafting import Order

_EFFORT = click.option(
    "--effort",
    metavar="N",
    type=click.IntRange(1, 100),
    default=1,
    help="Try N times as many inputs and faulty versions.",
)


@click.command(short_help="Draft a paper from a model answer.")
@click.argument("file", metavar="FILE.toml", type=PATH)
@click.option("--reference", metavar="MODEL.py", type=PATH, required=True, help="The model answer.")
@click.option(
    "--test",
    "tests",
    metavar="INPUTS",
    multiple=True,
    help="What to type, one word for each input. Repeat it for more tests.",
)
@click.option(
    "--call",
    "calls",
    metavar="EXPRESSION",
    multiple=True,
    help="A call of one of the model answer's subroutines. Repeat it for more.",
)
@click.option(
    "--skeleton",
    metavar="SKELETON.py",
    type=PATH,
    help="The program that students start from, if they change one.",
)
@click.option(
    "--changes",
    metavar="NAME",
    multiple=True,
    help="A changed subroutine that the question is about, if not all are. Repeat it for more.",
)
@click.option(
    "--play", is_flag=True, help="Play the model answer now, and keep each game as a test."
)
@click.option("--statement", metavar="TEXT", default="", help="The task, as students are given it.")
@click.option("--name", metavar="NAME", default="", help="Students hand in NAME.py.")
@click.option("--marks", metavar="N", type=click.IntRange(1, 1000), help="The question's total.")
@click.option("--exact-words", is_flag=True, help="Add a point for using the model answer's words.")
@click.option(
    "--exact-numbers", is_flag=True, help="Add a point for its decimal places and leading zeros."
)
@click.option("--add", is_flag=True, help="Add a question to the paper that is already there.")
@_EFFORT
def new(file: Path, add: bool, play: bool, **options: Any) -> None:
    """Draft a paper that marks at once, with extra tests for the slips that yours miss.

    \b
    Examples:
      grader new guess.toml --reference model.py --test "0 5 5"
      grader new guess.toml --reference model.py --play --marks 6
      grader new names.toml --reference model.py --test "'Ada Lovelace' 36"
      grader new sums.toml --reference model.py --call "total([3, 1, 2])"
      grader new mock.toml --reference one.py --skeleton game.py --test "1 9"
      grader new mock.toml --add --reference two.py --test "2 4 9"
    """
    from grader.authoring.drafting import Order, draft_question
    from grader.files import decode, read_bytes, write_atomically
    from grader.report.starter import write_new
    from grader.report.terminal import make_console

    if file.suffix.lower() != ".toml":
        raise GraderError(f"A paper's name ends in .toml, so {file} will not do.")
    exists = GraderError(
        f"{file} is already there, and will not be overwritten. Use another name, or --add."
    )
    if os.path.lexists(file) and not add:
        raise exists
    before = read_bytes(file) if add else None
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise GraderError(f"Cannot write {file}: {error.strerror}.") from error
    order = Order(file, earlier=None if before is None else decode(before), **options)
    if play:
        order = order._replace(tests=[*order.tests, *_played(order)])
    console = make_console(stderr=True)
    drafted = draft_question(order, lambda stage: console.print(f"{stage}...", style="dim"))
    if add and read_bytes(file) != before:
        raise GraderError(f"{file} was changed while the question was being drafted. Try again.")
    if add:
        write_atomically(file, drafted.text.encode())
    elif not write_new(file, drafted.text.encode()):
        raise exists
    question = drafted.question
    lines = (
        f"{f'Added question {question.id} to' if add else 'Wrote'} {file}, with "
        f"{counted(len(question.points), 'point')}:",
        *(f"  {point.marks}  {point.for_}" for point in question.points),
        f"They catch {drafted.caught} of {counted(drafted.mutants, 'faulty version')} of "
        f"{order.reference}.",
        *drafted.remarks,
        f'To prove it:     grader verify "{file}"',
        f'To mark with it: grader mark PATH --paper "{file}"',
    )
    click.echo(printable("\n".join(lines)))


def _played(order: "Order") -> list[str]:
    """The teacher's games, each as the words of a --test.

    Those are shown too, so that no game is lost if the draft then fails.
    """
    from grader.authoring.drafting import played

    def typed(shown: str) -> str | None:
        click.echo(printable(shown), nl=False)
        line = sys.stdin.readline()
        return line.rstrip("\r\n") if line else None

    tests: list[str] = []
    click.echo("Play as a student's user would. Ctrl-D ends a game early.")
    while True:
        click.echo(f"\n--- Test {len(tests) + 1} ---")
        test, last_words = played(order, len(tests), typed)
        click.echo(printable(last_words).rstrip("\n"))
        click.echo(printable(f"Kept as: --test {_for_a_shell(test)}"))
        tests.append(test)
        if (typed("Another test? [y/N] ") or "").strip().lower() not in ("y", "yes"):
            return tests


def _for_a_shell(test: str) -> str:
    """In double quotes where those are safe, since a test may have single quotes of its own."""
    return f'"{test}"' if set(test).isdisjoint('"$`\\!') else shlex.quote(test)


@click.command(short_help="Prove a paper against its own answers.")
@click.argument("paper", required=False, shell_complete=complete_paper)
@_EFFORT
def verify(paper: str | None, effort: int) -> int:
    """Prove PAPER, or every bundled paper: right answers earn the marks and faulty ones do not.

    \b
    Examples:
      grader verify guess.toml
      grader verify comp1-2017
    """
    from grader.authoring import verifying
    from grader.paper.finding import bundled_paths, find_whole_paper
    from grader.report.paper_text import draw_check
    from grader.report.terminal import canvas_for, make_console, show

    console, status = make_console(), 0
    for loaded in map(find_whole_paper, [paper] if paper else bundled_paths()):
        console.print(printable(loaded.title), style="bold")
        faults = 0
        for check in verifying.verify(loaded, effort, progress_bar):
            canvas = canvas_for(console)
            draw_check(canvas, *check.shortened())
            show(canvas, console)
            faults += len(check.faults)
        verdict = f"fails, with {counted(faults, 'fault')}" if faults else "passes"
        console.print(printable(f"{loaded.id} {verdict}.\n"), style="bold")
        status = FAILED if faults else status
    return status
