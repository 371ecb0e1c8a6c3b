"""A term as a page and as a sheet."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from grader.files import path_from, read_bytes, write_atomically
from grader.model.errors import GraderError
from grader.report.gradebooks.sheets import csv_bytes, inert
from grader.report.pages import page_environment
from grader.results.storage.edited_sheets import write_sheet
from grader.results.terms.term import Piece, Row

_PAGE, _SHEET = "index.html", "term.csv"
_SIGNATURE = "exam-grader term"


def check_usable(folder: Path) -> None:
    page = folder / _PAGE
    if folder.exists() and not folder.is_dir():
        raise GraderError(f"{folder} is a file, but --out needs a folder.")
    if page.exists() and f'"{_SIGNATURE}"'.encode() not in read_bytes(page):
        raise GraderError(f"{folder} already holds another {_PAGE}. Use a folder of its own.")


def write_term(
    folder: Path,
    pieces: Sequence[Piece],
    rows: Sequence[Row],
    questions: Sequence[tuple[str, str]],
    boundaries: Mapping[str, float],
    missing_is_zero: bool,
) -> list[str]:
    """Gives notes for the teacher. `questions` are the names that may be one person."""
    page = (
        page_environment()
        .get_template("term.html")
        .render(
            title=folder.resolve().name,
            signature=_SIGNATURE,
            pieces=pieces,
            links=[path_from(folder.resolve(), piece.folder) for piece in pieces],
            rows=rows,
            questions=questions,
            boundaries=sorted(boundaries.items(), key=lambda each: -each[1]),
            missing_is_zero=missing_is_zero,
        )
    )
    write_atomically(folder / _PAGE, page.encode())
    table = (
        [inert(c) if isinstance(c, str) else c for c in row]
        for row in _table(pieces, rows, questions)
    )
    notes = write_sheet(folder / _SHEET, csv_bytes(table))
    return [*notes, f"Wrote {folder / _PAGE} and {_SHEET}."]


def _table(
    pieces: Sequence[Piece], rows: Sequence[Row], questions: Sequence[tuple[str, str]]
) -> Iterator[list[str | float | None]]:
    headings = (f"{piece.name} (out of {piece.out_of})" for piece in pieces)
    yield [
        "Student",
        *headings,
        "Percent",
        "Grade",
        "Trend",
        "Missing",
        "Not final",
        "Also named",
        "May also be",
    ]
    maybe: dict[str, list[str]] = {}
    for pair in questions:
        for name, other in (pair, pair[::-1]):
            maybe.setdefault(name, []).append(other)
    for row in rows:
        name, *other_names = row.names
        marks = (each.marks if each else None for each in row.work)
        remarks = (row.missing, row.not_final, other_names, maybe.get(name, []))
        yield [name, *marks, row.percent, row.grade, row.trend, *map("; ".join, remarks)]
