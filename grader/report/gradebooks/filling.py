"""Filling in a copy of the teacher's own Moodle grading worksheet or Canvas gradebook."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path
from unicodedata import normalize

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from grader.files import read_bytes, write_atomically
from grader.model.errors import GraderError
from grader.model.result import Result, StudentResult
from grader.model.wording import counted, listed, printable
from grader.report.audience import for_students
from grader.report.gradebooks.feedback import feedback, plain_text, teachers_part
from grader.report.gradebooks.layouts import (
    ASSIGNMENT_NUMBER,
    Assignment,
    Gradebook,
    laid_out,
    read_layout,
)
from grader.report.gradebooks.matching import Match, match_students
from grader.report.gradebooks.sheets import Sheet, csv_bytes
from grader.report.summary import open_matters
from grader.results.storage.edited_sheets import write_sheet
from grader.results.storage.stored import DamagedError, read_stored
from grader.results.students.register import STORE_FOLDER

# Each of the teacher's sheets as it was read, so that it can be filled in again when marks change.
_KEPT_FOLDER = ".gradebooks"
_FEEDBACK_FILE = f"{STORE_FOLDER}/feedback.json"
_NAMES_IN_A_WARNING = 40
_SECOND_UPLOAD = (
    "Moodle skips a grade that is newer than this sheet. To upload a second time, give a fresh "
    "download of the worksheet to --gradebook."
)
_ANONYMOUS = (
    "Canvas shows N/A for everyone, as it does for an anonymous assignment, whose grades cannot "
    "be imported"
)


class _Kept(Struct, frozen=True):
    column: str
    sheet: Sheet
    format: int = 1


class _Feedback(Struct, frozen=True):
    """The words of all feedback that has gone into a sheet, to tell it from the teacher's."""

    format: int
    texts: list[str]


class FilledGradebook(Struct, frozen=True):
    """The copy that was written, and what the teacher should know before uploading it."""

    path: Path
    #: How many students' marks it was given.
    filled: int
    #: Of how many students marked.
    students: int
    warnings: tuple[str, ...]

    @property
    def message(self) -> str:
        return printable(
            f"Entered the marks of {self.filled:,} of {counted(self.students, 'student')} "
            f"in {self.path}."
        )


def read_gradebook(path: Path, column: str | None = None) -> Gradebook:
    """A Moodle or Canvas sheet with one assignment chosen. A bad one fails before any marking."""
    return _checked(read_layout(path), column)


def fill_gradebook(gradebook: Gradebook, result: Result, folder: Path) -> FilledGradebook:
    """Write NAME-filled.csv in `folder`, ready to upload with the final marks in."""
    (assignment,) = gradebook.assignments
    rows = _importable_rows(gradebook, assignment)
    students, written = for_students(result).students, _written_feedback(folder)
    filled, findings = _enter_marks(gradebook, assignment, students, rows, written)
    if gradebook.service == "Moodle":  # first, so that no upload holds feedback that is not known
        texts = sorted({*written, *(plain_text(feedback(each)) for each in filled)} - {""})
        write_atomically(folder / _FEEDBACK_FILE, msgspec.json.encode(_Feedback(1, texts)))
    scaling = list(_scaling(filled, gradebook.maximum(assignment)))
    path = folder / f"{gradebook.path.stem}-filled.csv"
    notes = path.with_name(f"{path.stem}-notes.txt")
    edits = write_sheet(path, csv_bytes(_upload(gradebook, assignment, rows)))
    warnings = (*edits, *scaling, *(_warning(*finding, notes) for finding in findings.items()))
    done = FilledGradebook(path, len(filled), len(result.students), tuple(map(printable, warnings)))
    lines = [done.message, *scaling]
    for finding, names in findings.items():
        lines += ["", f"{finding}:", *(f"  {name}" for name in names)]
    if gradebook.service == "Moodle":
        lines += ["", _SECOND_UPLOAD]
    text = printable("\n".join(lines)) + "\n"
    write_atomically(notes, text.encode("utf-8-sig"))
    kept = msgspec.json.encode(_Kept(assignment.heading, gradebook.sheet))
    write_atomically(folder / _KEPT_FOLDER / f"{gradebook.path.stem}.json", kept)
    return done


def refill_gradebooks(
    result: Result, folder: Path, given: Gradebook | None = None
) -> list[FilledGradebook]:
    """Fill in `given`, and again every sheet whose copy is in `folder`, so that none is stale."""
    done = [fill_gradebook(given, result, folder)] if given else []
    for path in sorted((folder / _KEPT_FOLDER).glob("*.json")):
        copy = folder / f"{path.stem}-filled.csv"
        if copy.is_file() and not (given and done[0].path.samefile(copy)):
            done.append(fill_gradebook(_kept_gradebook(path), result, folder))
    return done


def _written_feedback(folder: Path) -> list[str]:
    with suppress(DamagedError):
        if kept := read_stored(folder / _FEEDBACK_FILE, _Feedback, 1):
            return kept.texts
    return []


def _upload(gradebook: Gradebook, assignment: Assignment, rows: list[list[str]]) -> list[list[str]]:
    """Canvas imports every column, so another assignment's would put its old grades back."""
    table = [list(gradebook.sheet.headings), *rows]
    if gradebook.service == "Moodle":
        return table
    identity = gradebook.sheet.headings.index("Section") + 1
    return [[*row[:identity], row[assignment.column]] for row in table]


def _kept_gradebook(path: Path) -> Gradebook:
    damaged = GraderError(f"{path} is damaged: delete it and give --gradebook again.")
    try:
        kept = msgspec.json.decode(read_bytes(path), type=_Kept)
    except ValueError as error:
        raise damaged from error
    if any(len(row) != len(kept.sheet.headings) for row in kept.sheet.rows):
        raise damaged
    if kept.format > 1:
        raise GraderError(f"{path} is in format {kept.format}, which needs a newer grader.")
    return _checked(laid_out(Path(f"{path.stem}.csv"), kept.sheet), kept.column)


def _checked(gradebook: Gradebook, column: str | None) -> Gradebook:
    path = gradebook.path
    if not gradebook.entries:
        raise GraderError(f"{path} lists no students.")
    if not gradebook.assignments:
        raise GraderError(
            f"{path} has no assignment column: create the assignment in Canvas and export again."
        )
    return replace(gradebook, assignments=(_choose_column(gradebook, column),))


def _choose_column(gradebook: Gradebook, column: str | None) -> Assignment:
    """The assignment that `column` names by heading, title or number, or else the only one."""
    found = [each for each in gradebook.assignments if each.heading == column] or [
        assignment
        for assignment in gradebook.assignments
        if column is None or _folded(column) in _names(assignment)
    ]
    if len(found) == 1:
        gradebook.maximum(found[0])
        return found[0]
    if column is None:
        problem = "more than one assignment"
    else:
        problem = f'{"more than one" if found else "no"} assignment called "{column}"'
    choices = listed((f'"{each.heading}"' for each in found or gradebook.assignments), "or")
    raise GraderError(printable(f"{gradebook.path} has {problem}: give --column as {choices}."))


def _enter_marks(
    gradebook: Gradebook,
    assignment: Assignment,
    students: Sequence[StudentResult],
    rows: list[list[str]],
    written: Collection[str],
) -> tuple[list[StudentResult], dict[str, list[str]]]:
    """Put marks in `rows`. Gives whose went in, and the names that each warning is about."""
    maximum = gradebook.maximum(assignment)
    matches = match_students(students, gradebook.entries)
    findings: defaultdict[str, list[str]] = defaultdict(list)
    filled = []
    anonymous = _ANONYMOUS if gradebook.is_anonymous(assignment) else ""
    comments = (
        gradebook.sheet.column("Feedback comments") if gradebook.service == "Moodle" else None
    )
    for match in matches:
        student, obstacle = match.student, anonymous or _obstacle(match, gradebook, assignment)
        if obstacle or match.entry is None:
            name = f"{student.name} ({student.marks} of {student.out_of})"
            findings[f"No mark was entered, because {obstacle}"].append(name)
            continue
        row, grade = rows[match.entry.row], _grade(student, maximum)
        for warning, name in _cautions(match, gradebook, row[assignment.column].strip(), grade):
            findings[warning].append(name)
        row[assignment.column] = f"{grade:.2f}"
        filled.append(student)
        if comments is not None:
            old, own = row[comments], teachers_part(row[comments], written)
            if own != old.strip() or not own:
                row[comments] = own or feedback(student)
            if own:
                findings["Your own comment in Moodle was kept"].append(student.name)
            elif plain_text(old) not in ("", plain_text(row[comments])):
                findings["The grader's earlier comment was replaced"].append(
                    f"{student.name} (was: {plain_text(old)})"
                )
    matched = {match.entry for match in matches}
    for entry in gradebook.entries:
        if entry not in matched and not anonymous:
            findings["On the sheet, but matched to no work"].append(entry.shown)
    return filled, findings


def _warning(finding: str, names: list[str], notes: Path) -> str:
    more = len(names) - _NAMES_IN_A_WARNING
    rest = f"; and {more:,} more, listed in {notes.name}" if more > 0 else ""
    return f"{finding}: {'; '.join(names[:_NAMES_IN_A_WARNING])}{rest}."


def _folded(text: str) -> str:
    return " ".join(normalize("NFKC", text).split()).casefold()


def _names(assignment: Assignment) -> list[str]:
    heading = _folded(assignment.heading)
    return [heading, *filter(None, ASSIGNMENT_NUMBER.split(heading))]


def _importable_rows(gradebook: Gradebook, assignment: Assignment) -> list[list[str]]:
    """The rows, with a Moodle grade of "12,5" back as "12.5": an English site would read 12."""
    rows = [list(row) for row in gradebook.sheet.rows]
    for row in rows if gradebook.service == "Moodle" else ():
        cell = row[assignment.column]
        if re.search(r",\d+\s*$", cell) and (value := gradebook.value(cell)) is not None:
            row[assignment.column] = str(value)
    return rows


def _obstacle(match: Match, gradebook: Gradebook, assignment: Assignment) -> str:
    """Why a student's mark stays out of the sheet, or "" if it goes in."""
    if match.entry is None:
        return match.problem
    if matters := open_matters(match.student):
        return f"it is not final ({listed(matters)})"
    kept = gradebook.why_kept(match.entry, assignment)
    return f"{gradebook.service} shows the student as {kept}" if kept else ""


def _grade(student: StudentResult, maximum: Decimal | None) -> Decimal:
    if maximum is None or not student.out_of:
        return Decimal(student.marks)
    scaled = student.marks * maximum / student.out_of
    return scaled.quantize(Decimal("0.01"), ROUND_HALF_UP)


def _cautions(
    match: Match, gradebook: Gradebook, earlier: str, grade: Decimal
) -> Iterator[tuple[str, str]]:
    """Warnings about a mark that does go in, each with how to name the student."""
    student = match.student
    if earlier not in ("", "-") and gradebook.value(earlier) != grade:
        yield "An earlier grade was replaced", f"{student.name} (was {earlier})"
    if all(question.status == "not submitted" for question in student.questions):
        yield "A mark was entered although no program was found", student.name
    if any(point.decision for point in student.points):
        yield "The mark includes the teacher's decisions", student.name
    if match.entry and student.platform_id not in (
        "",
        match.entry.platform_id,
        *match.entry.aliases,
    ):
        yield "Matched by name alone, so check that this is the right sheet", student.name


def _scaling(students: list[StudentResult], maximum: Decimal | None) -> Iterator[str]:
    for out_of in sorted({student.out_of for student in students}):
        if maximum is None:
            yield f"The sheet gives no maximum, so the marks are out of {out_of}."
        elif maximum != out_of:
            yield (
                f"Marks out of {out_of} were scaled to the sheet's maximum of "
                f"{maximum.normalize():f}."
            )
