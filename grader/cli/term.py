"""`grader term`."""

from __future__ import annotations

import re
import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from grader.cli.common import PATH, warn
from grader.model.wording import counted, printable

if TYPE_CHECKING:
    from grader.results.terms.people import People

_Pairs = tuple[tuple[str, str], ...]
_BOUNDARY = re.compile(r"\s*([^=]*[^=\s])\s*=\s*(\d+(?:\.\d+)?)\s*%?\s*")
_QUESTIONS_LISTED = 20


@click.command(short_help="Join results folders into a term's page and sheet.")
@click.argument("folders", metavar="DIR...", nargs=-1, required=True, type=PATH)
@click.option(
    "--out", metavar="DIR", type=PATH, required=True, help="Write index.html and term.csv here."
)
@click.option("--grades", metavar="GRADE=PERCENT,...", help="The lowest percentage for each grade.")
@click.option("--missing-is-zero", is_flag=True, help="Count missing work as 0, not leave it out.")
@click.option("--same", metavar="NAME NAME", nargs=2, multiple=True, help="These are one person.")
@click.option(
    "--different", metavar="NAME NAME", nargs=2, multiple=True, help="These are two people."
)
def term(
    folders: tuple[Path, ...],
    out: Path,
    grades: str | None,
    missing_is_zero: bool,
    same: _Pairs,
    different: _Pairs,
) -> None:
    """Show each student's marks, trend and grade over the results folders DIR, oldest first.

    \b
    Examples:
      grader term week1 week2 week3 --out autumn --grades A=80,B=65,C=50
      grader term week1 week2 --out autumn --same "Ada Byron" ada
    """
    from grader.report.term import check_usable, write_term
    from grader.results.terms.people import People
    from grader.results.terms.term import read_pieces, row_for

    boundaries = {} if grades is None else _boundaries(grades)
    check_usable(out)
    pieces = read_pieces(folders)
    people = People([piece.result for piece in pieces], out)
    for pair in (*different, *same):
        people.answer(*pair, is_same=pair in same)
    if sys.stdin.isatty():
        _ask(people)
    rows = [row_for(person, pieces, boundaries, missing_is_zero) for person in people.everyone()]
    questions = people.questions()
    warn(*write_term(out, pieces, rows, questions, boundaries, missing_is_zero))
    if questions:
        pairs = counted(len(questions), "pair")
        warn(f"{pairs} of names may be one person, and were kept apart. Add --same or --different:")
        warn(*(f"  --same {shlex.join(pair)}" for pair in questions[:_QUESTIONS_LISTED]))


def _boundaries(text: str) -> dict[str, float]:
    found = [_BOUNDARY.fullmatch(part) for part in re.split("[,;]", text.strip(",; "))]
    boundaries = {each[1]: float(each[2]) for each in found if each}
    # Fractions, as in A=0.8, would give everyone the top grade.
    if len(set(boundaries.values())) < len(found) or not 1 < max(boundaries.values()) <= 100:
        raise click.UsageError(
            f'--grades needs a different percentage for each grade, as in A=80,B=65, not "{text}".'
        )
    return boundaries


def _ask(people: People) -> None:
    """An answer may settle other questions, so they are found again after each."""
    asked: set[tuple[str, str]] = set()
    while pair := next((each for each in people.questions() if each not in asked), None):
        asked.add(pair)
        question = printable(
            f'Are "{pair[0]}" and "{pair[1]}" one person? y, n, s to skip or q to stop'
        )
        choice = click.Choice(["y", "n", "s", "q"], case_sensitive=False)
        answer = click.prompt(question, type=choice, show_choices=False)
        if answer == "q":
            return
        if answer != "s":
            people.answer(*pair, is_same=answer == "y")
