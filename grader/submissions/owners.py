"""Applies the teacher's list of who handed in which file."""

import csv
import io
from collections.abc import Sequence
from pathlib import Path

from grader.files import decode, read_bytes
from grader.model.errors import GraderError
from grader.submissions.names import key_for, kind_of, tidy
from grader.submissions.records import File, Owner

_FILE_HEADINGS = {"file", "files", "filename", "file name", "file_name", "path", "upload"}
_OWNER_HEADINGS = {"student", "name", "owner", "student name", "full name", "pupil"}


def apply_owners(path: Path, files: Sequence[File]) -> dict[Owner, str]:
    """Gives each listed file its owner. Returns a doubt for each whose file is not there."""
    by_name: dict[str, list[tuple[File, int]]] = {}
    for file in files:
        for end in range(1, len(file.parts) + 1):
            for start in range(end):
                by_name.setdefault(_plain("/".join(file.parts[start:end])), []).append((file, end))
    by_name.pop("", None)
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
    return " ".join(tidy(name).replace("\\", "/").split()).strip("/").casefold()


def _rows(path: Path, known: set[str]) -> list[tuple[int, str, str]]:
    """Each row's line, file and student, whatever the separator and the order of the columns."""
    text = decode(read_bytes(path))
    try:
        tables = [_table(text, separator) for separator in ",;\t|"]
    except csv.Error as error:
        raise GraderError(f"{path} is not a CSV file. Save it as CSV.") from error
    table = max(tables, key=lambda rows: sum(_plain(c) in known for _, r in rows for c in r))
    width = max((len(row) for _, row in table), default=0)
    table = [(line, row + [""] * (width - len(row))) for line, row in table]
    columns = [at for at in range(width) if any(row[at] for _, row in table)]
    if len(columns) < 2:
        return []
    file_at = max(columns, key=lambda at: sum(_plain(row[at]) in known for _, row in table))
    others = [at for at in columns if at != file_at]
    student_at = others[0]
    for number, (_, row) in enumerate(table):
        if row[file_at].casefold() in _FILE_HEADINGS:
            student_at = next(
                (at for at in others if row[at].casefold() in _OWNER_HEADINGS), others[0]
            )
            table = table[number + 1 :]
            break
    return [
        (line, _plain(row[file_at]), tidy(row[student_at]))
        for line, row in table
        if row[student_at] and (_plain(row[file_at]) in known or _is_file_name(row[file_at]))
    ]


def _is_file_name(cell: str) -> bool:
    return "." in cell and kind_of(cell) != "other"


def _table(text: str, separator: str) -> list[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=separator != "\t")
    return [(reader.line_num, [" ".join(cell.split()) for cell in row]) for row in reader]
