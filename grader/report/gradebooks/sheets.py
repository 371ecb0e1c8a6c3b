"""Reading a CSV file however a spreadsheet saved it, and writing one that Excel opens."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from functools import lru_cache
from pathlib import Path
from unicodedata import normalize

from msgspec import Struct

from grader.files import as_text, read_bytes
from grader.model.errors import GraderError
from grader.model.wording import printable

_SEPARATORS = ",;\t|"
_MOST_TITLE_ROWS = 50
# Where a spreadsheet would start a formula. Some regions' Excel splits rows at semicolons.
_FORMULA_START = re.compile(r"(^|[;\t\n])(?=[\s\"]*[-=+@])")
# The first bytes of .xlsx, .ods and .numbers files, and of .xls files.
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_NUMBER = re.compile(r"([-+]?(?:\d{1,3}(?:[ ,.'\u2019]\d{3})+|\d+))(?:[.,](\d+))?")
_SCIENTIFIC = re.compile(r"[-+]?\d(?:[.,]\d+)?[eE][-+]?0?\d")
_THOUSANDS_OR_DECIMALS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")


class Sheet(Struct, frozen=True):
    """A table without its title rows, empty rows and empty columns. All rows are one length."""

    headings: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]

    def column(self, heading: str) -> int | None:
        """Where a heading is, whatever its case and spacing."""
        wanted = heading_key(heading)
        found = (at for at, each in enumerate(self.headings) if heading_key(each) == wanted)
        return next(found, None)

    def cell(self, row: int, heading: str) -> str:
        """A cell without its padding, or "" if the sheet has no such column."""
        column = self.column(heading)
        return "" if column is None else self.rows[row][column].strip()


@lru_cache(maxsize=4096)
def heading_key(heading: str) -> str:
    """The form in which headings are compared."""
    return re.sub(r"[\W_]", "", heading).casefold()


def read_sheet(path: Path, layouts: Iterable[Iterable[str]]) -> Sheet | None:
    """The table under the first row that has all the headings of one of `layouts`."""
    data = read_bytes(path)
    if data.startswith(_WORKBOOK_SIGNATURES):
        raise GraderError(f"{path} is a workbook or a zip, not a CSV file: save it as CSV.")
    text = as_text(data)
    # Line ends are left as they are, since those inside a cell belong to the teacher.
    lines = io.StringIO(text, newline="").readlines()
    wanted = [{heading_key(heading) for heading in layout} for layout in layouts]
    # A Moodle worksheet holds each student's online text, which can pass the usual limit.
    csv.field_size_limit(max(csv.field_size_limit(), len(data)))
    for start in range(min(len(lines), _MOST_TITLE_ROWS)):
        for separator in _SEPARATORS:
            reader = csv.reader(lines[start : start + 5], delimiter=separator)
            keys = {heading_key(cell) for cell in next(reader)}
            if any(layout <= keys for layout in wanted):
                return _tidied(list(_rows(path, lines, start, separator)))
    return None


def number(text: str, *, may_group: bool = True) -> Decimal | None:
    """The value of "12.5", "12,5" or "1,000.00". None for words, and for "1,000": 1 or 1000?

    It is 1 if whatever wrote it is known not to group thousands.
    """
    text = " ".join(normalize("NFKC", text).split())
    if _SCIENTIFIC.fullmatch(text) or (not may_group and _THOUSANDS_OR_DECIMALS.fullmatch(text)):
        return Decimal(text.replace(",", "."))
    match = _NUMBER.fullmatch(text)
    if _THOUSANDS_OR_DECIMALS.fullmatch(text) or not match:
        return None
    if re.fullmatch(r"[-+]?0[.,]\d+", text):
        return Decimal(text.replace(",", "."))
    whole = re.sub(r"[^-\d]", "", match[1])
    return Decimal(f"{whole}.{match[2]}" if match[2] else whole)


def csv_bytes(rows: Iterable[Sequence[object]]) -> bytes:
    """Commas and UTF-8, with the byte-order mark without which Excel garbles accents."""
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode("utf-8-sig")


def inert(text: str) -> str:
    """`text` as a cell that no spreadsheet takes for a formula."""
    return _FORMULA_START.sub(r"\1'", printable(text))


def _rows(path: Path, lines: list[str], start: int, separator: str) -> Iterator[list[str]]:
    """The headings on line `start`, then each row under them at the same length."""
    padded = f"{separator} " in lines[start]
    reader = csv.reader(lines[start:], delimiter=separator, skipinitialspace=padded, strict=True)
    line = start + 1
    try:
        headings = next(reader)
        yield headings
        line = start + reader.line_num + 1
        for row in reader:
            if any(cell.strip() for cell in row[len(headings) :]):
                raise GraderError(
                    f"Line {line} of {path} has more cells than there are headings: "
                    "mend it or download the file again."
                )
            yield (row + [""] * len(headings))[: len(headings)]
            line = start + reader.line_num + 1
    except csv.Error as error:
        raise GraderError(
            f"Line {line} of {path} has a quotation mark out of place: "
            "mend it or download the file again."
        ) from error


def _tidied(table: list[list[str]]) -> Sheet:
    used = [column for column in zip(*table, strict=True) if any(map(str.strip, column))]
    headings, *rows = zip(*used, strict=True)
    kept = tuple(row for row in rows if any(map(str.strip, row)) and row != headings)
    return Sheet(tuple(" ".join(heading.split()) for heading in headings), kept)
