"""Where Moodle's grading worksheet and Canvas's gradebook keep their students and marks."""

import re
from decimal import Decimal
from pathlib import Path

from msgspec import Struct

from grader.model.errors import GraderError
from grader.model.wording import some_of
from grader.report.gradebooks.sheets import Sheet, heading_key, number, read_sheet

# Both services find these columns by their exact spelling, and Canvas by their order too.
_MOODLE_NEEDS = ("Identifier", "Grade", "Last modified (grade)")
_CANVAS_IDENTITY = (
    *("Student", "LastName", "FirstName", "ID", "SIS User ID", "SIS Login ID"),
    *("Integration ID", "Root Account", "Section"),
)
_LAYOUTS = (("Identifier", "Grade"), ("Student", "ID"), ("LastName", "FirstName", "ID"))
_CANVAS_TOTAL = re.compile(r"(current|final|override) (score|points|grade)", re.IGNORECASE)
_CANVAS_KEPT = {"EX": "excused", "N/A": "not set this assignment"}
ASSIGNMENT_NUMBER = re.compile(r"\s*\((\d+)\)$")


class Entry(Struct, frozen=True):
    """A student on the teacher's sheet."""

    row: int
    #: Empty under anonymous marking.
    name: str
    platform_id: str
    #: The student's e-mail address, user name and school number, where the sheet has them.
    aliases: tuple[str, ...]
    locked: bool = False

    @property
    def shown(self) -> str:
        return self.name or f"Participant {self.platform_id}"


class Assignment(Struct, frozen=True):
    """A column that can take marks."""

    column: int
    heading: str
    #: As the sheet writes it; empty if it does not say.
    maximum: str


class Gradebook(Struct, frozen=True):
    """The teacher's own sheet."""

    path: Path
    service: str
    sheet: Sheet
    entries: tuple[Entry, ...]
    assignments: tuple[Assignment, ...]

    def why_kept(self, entry: Entry, assignment: Assignment) -> str:
        """Why a student's cell must not be filled in, or "" if it may be."""
        cell = self.sheet.rows[entry.row][assignment.column].strip().upper()
        return "locked" if entry.locked else _CANVAS_KEPT.get(cell, "")

    def value(self, cell: str) -> Decimal | None:
        return number(cell, may_group=self.service != "Moodle")

    def is_anonymous(self, assignment: Assignment) -> bool:
        """Canvas exports N/A for everyone while an assignment's grades are hidden in this way."""
        cells = {self.sheet.rows[entry.row][assignment.column].strip() for entry in self.entries}
        return self.service == "Canvas" and cells == {"N/A"}

    def maximum(self, assignment: Assignment) -> Decimal | None:
        """What an assignment is out of, if the sheet says."""
        value = self.value(assignment.maximum)
        if assignment.maximum and (value is None or value < 0):
            raise GraderError(
                f'Cannot tell what number the maximum "{assignment.maximum}" in {self.path} is: '
                "write it like 100 or 12.5."
            )
        return value or None


def read_layout(path: Path) -> Gradebook:
    """Either kind of sheet, told apart by its headings."""
    sheet = read_sheet(path, _LAYOUTS)
    if sheet is None:
        raise GraderError(
            f"{path} is neither a Moodle grading worksheet (with the English headings Identifier "
            "and Grade) nor a Canvas gradebook export (with Student and ID)."
        )
    return laid_out(path, sheet)


def laid_out(path: Path, sheet: Sheet) -> Gradebook:
    """The students and assignments in a table that has the headings of either kind of sheet."""
    is_moodle = all(sheet.column(heading) is not None for heading in _LAYOUTS[0])
    return _moodle(path, sheet) if is_moodle else _canvas(path, sheet)


def _moodle(path: Path, sheet: Sheet) -> Gradebook:
    sheet = _respelled(path, sheet, "Moodle", known=_MOODLE_NEEDS, needed=_MOODLE_NEEDS)
    if sheet.column("Scale") is not None:
        raise GraderError(
            f"{path} is for an assignment graded on a scale: set its grade type to Point in "
            "Moodle and download the worksheet again."
        )
    entries = tuple(
        Entry(
            row,
            name=sheet.cell(row, "Full name"),
            platform_id=participant[0],
            aliases=_aliases(sheet, row, ("Email address", "Username", "ID number")),
            locked=sheet.cell(row, "Grade can be changed").casefold() in ("no", "false"),
        )
        for row in range(len(sheet.rows))
        if (participant := re.search(r"\d+$", sheet.cell(row, "Identifier")))
    )
    cells = (sheet.cell(entry.row, "Maximum grade") for entry in entries)
    maxima = {number(cell, may_group=False): cell for cell in cells if cell}
    if len(maxima) > 1:
        found = some_of([f'"{cell}"' for cell in maxima.values()])
        raise GraderError(
            f"The Maximum grade in {path} is not the same for every student: it has {found}."
        )
    grade = Assignment(sheet.headings.index("Grade"), "Grade", "".join(maxima.values()))
    return Gradebook(path, "Moodle", sheet, entries, (grade,))


def _canvas(path: Path, sheet: Sheet) -> Gradebook:
    sheet = _respelled(path, sheet, "Canvas", known=_CANVAS_IDENTITY, needed=("Section",))
    sheet = _identity_first(sheet)
    entries = []
    maxima = None
    for row, cells in enumerate(sheet.rows):
        parts = (sheet.cell(row, heading) for heading in ("Student", "LastName", "FirstName"))
        name = ", ".join(filter(None, parts))
        # A spreadsheet may have made 1234 into "1,234" or "1234.00".
        user = re.sub(r"[.,]0{1,2}$|[\s,.'\u2019]", "", sheet.cell(row, "ID"))
        if "pointspossible" in heading_key(name) and not user.isdecimal():
            maxima = tuple(cell.strip() for cell in cells)
        elif any(map(str.strip, cells[: sheet.headings.index("Section")])):
            aliases = _aliases(sheet, row, ("SIS Login ID", "SIS User ID"))
            entries.append(Entry(row, name, user if user.isdecimal() else "", aliases))
    return Gradebook(path, "Canvas", sheet, tuple(entries), _canvas_assignments(sheet, maxima))


def _canvas_assignments(sheet: Sheet, maxima: tuple[str, ...] | None) -> tuple[Assignment, ...]:
    """The columns that are neither Canvas's totals nor the teacher's notes."""
    first = sheet.headings.index("Section") + 1
    return tuple(
        Assignment(column, heading, maxima[column] if maxima else "")
        for column, heading in enumerate(sheet.headings[first:], first)
        if heading_key(heading) not in ("", "notes") and not _CANVAS_TOTAL.search(heading)
        if not maxima or ASSIGNMENT_NUMBER.search(heading) or number(maxima[column]) is not None
    )


def _aliases(sheet: Sheet, row: int, headings: tuple[str, ...]) -> tuple[str, ...]:
    cells = [sheet.cell(row, heading) for heading in headings]
    return tuple(name for cell in cells if cell for name in (cell, cell.partition("@")[0]))


def _respelled(
    path: Path, sheet: Sheet, service: str, known: tuple[str, ...], needed: tuple[str, ...]
) -> Sheet:
    """The sheet with the service's own spelling of each heading that it looks for."""
    spellings = {heading_key(heading): heading for heading in known}
    headings = tuple(spellings.get(heading_key(found), found) for found in sheet.headings)
    for heading in known:
        if headings.count(heading) > 1:
            raise GraderError(f'{path} has more than one "{heading}" column.')
        if heading in needed and heading not in headings:
            raise GraderError(
                f'{path} has no "{heading}" column, which {service} needs: download it again.'
            )
    return Sheet(headings, sheet.rows)


def _identity_first(sheet: Sheet) -> Sheet:
    identity = [sheet.headings.index(name) for name in _CANVAS_IDENTITY if name in sheet.headings]
    order = identity + [column for column in range(len(sheet.headings)) if column not in identity]
    headings, *rows = (tuple(row[at] for at in order) for row in (sheet.headings, *sheet.rows))
    return Sheet(headings, tuple(rows))
