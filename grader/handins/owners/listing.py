"""Applies the teacher's list of who handed in which file."""

import csv
import io
import os
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from grader.files import decode, is_binary, read_bytes
from grader.handins.names import key_for, tidy
from grader.handins.records import File, Owner
from grader.model.errors import GraderError

_FILE_HEADING = re.compile(r"(?:file|folder|path|upload)s?(?:[ _]?name)?", re.IGNORECASE)
#: A student's name is in one column or in two, the likeliest first.
_NAME_HEADINGS = (
    (r"(?:student|pupil|owner)(?:[ _]?name)?|(?:full[ _]?)?name",),
    (r"(?:first|fore|given)[ _]?name", r"(?:last|sur|family)[ _]?name"),
)

Table = list[tuple[int, list[str]]]


def apply_owners(path: Path, files: Sequence[File]) -> dict[Owner, str]:
    """Gives each listed file its owner. Returns a doubt for each whose file is not there."""
    # A row may give any stretch of a file's path, so long as it ends inside what was given.
    by_name: defaultdict[str, list[tuple[File, int]]] = defaultdict(list)
    for file in files:
        parts = _plain(os.path.abspath(file.shown)).split("/")
        inside = sum(map(bool, file.parts))
        for depth in range(1, inside + 1):
            end = len(parts) - inside + depth
            for start in range(end):
                by_name["/".join(parts[start:end])].append((file, depth))
    claims: dict[str, str] = {}
    for line, name, student in _rows(path, set(by_name)):
        if claims.setdefault(name, student) != student:
            raise GraderError(
                f"Line {line} of {path} gives {name} to {student}, but it is already "
                f"{claims[name]}'s. Give each file one owner."
            )
    if not claims.keys() & by_name.keys():
        raise GraderError(
            f"{path} names none of the files. Each row needs a file's name and then its student's."
        )
    missing: dict[Owner, str] = {}
    for name, student in claims.items():
        owner = Owner(student, key_for(student))
        matches = by_name.get(name, [])
        # A name that also occurs inside a zip or folder means the outermost one.
        depth = min((end for _, end in matches), default=0)
        matches = [(file, end) for file, end in matches if end == depth]
        if len({file.parts[:end] for file, end in matches}) > 1:
            raise GraderError(
                f"{path} names {name}, but several files have that name. Add its folder."
            )
        for file, _ in matches:
            file.owner = owner
        if not matches:
            missing[owner] = f"{path.name} gives this student {name}, which was not found."
    return missing


def _plain(name: str) -> str:
    parts = " ".join(tidy(name).casefold().split()).replace("\\", "/").split("/")
    return "/".join(part for part in parts if part not in ("", ".", ".."))


def _rows(path: Path, known: set[str]) -> list[tuple[int, str, str]]:
    """Each row's line, file and student, whatever the separator and the order of the columns."""
    text = decode(read_bytes(path))
    try:
        if is_binary(text):
            raise csv.Error
        tables = [_table(text, separator) for separator in ",;\t|"]
    except csv.Error as error:
        raise GraderError(f"{path} is not a CSV file. Save it as CSV.") from error

    def files_in(cells: Iterable[str]) -> int:
        return sum(_plain(cell) in known for cell in cells)

    table = max(tables, key=lambda rows: sum(files_in(row) for _, row in rows))
    width = max((len(row) for _, row in table), default=0)
    table = [(line, row + [""] * (width - len(row))) for line, row in table]
    if width < 2:
        return []
    file_at = max(range(width), key=lambda at: files_in(row[at] for _, row in table))
    headings, table = _split_headings(table, file_at, known)
    rows = [(line, _plain(row[file_at]), row) for line, row in table if row[file_at]]
    # Under headings, any row names a file or folder; without them, it may be a title.
    rows = [each for each in rows if headings or each[1] in known or _is_file_name(each[1])]
    others = [at for at in range(width) if at != file_at and any(row[at] for *_, row in rows)]
    columns = others if len(others) < 2 else _name_columns(headings, others)
    if others and not columns:
        raise GraderError(
            f'It is not clear which column of {path} names the students. Head it "Student".'
        )
    return [
        (line, name, tidy(student))
        for line, name, row in rows
        if (student := " ".join(row[at] for at in columns).strip())
    ]


def _split_headings(table: Table, file_at: int, known: set[str]) -> tuple[list[str], Table]:
    for number, (_, row) in enumerate(table):
        if _FILE_HEADING.fullmatch(row[file_at]):
            return row, table[number + 1 :]
        if _plain(row[file_at]) in known:
            break
    return [], table


def _name_columns(headings: list[str], others: list[int]) -> list[int]:
    for patterns in _NAME_HEADINGS if headings else ():
        columns = [
            next((at for at in others if re.fullmatch(each, headings[at], re.IGNORECASE)), -1)
            for each in patterns
        ]
        if -1 not in columns:
            return columns
    return []


def _is_file_name(cell: str) -> bool:
    return re.search(r"\.[a-z][a-z0-9]{1,4}$", cell) is not None


def _table(text: str, separator: str) -> Table:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=separator != "\t")
    return [(reader.line_num, [" ".join(cell.split()) for cell in row]) for row in reader]
