"""Filling in a copy of the teacher's own Moodle grading worksheet or Canvas gradebook."""

import re
from collections import defaultdict
from collections.abc import Iterator
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path

from msgspec import Struct

from grader.model.errors import GraderError
from grader.model.result import Result, StudentResult
from grader.model.wording import listed, printable
from grader.report.gradebook_layouts import ASSIGNMENT_NUMBER, Assignment, Gradebook, read_layout
from grader.report.gradebook_matching import Match, match_students
from grader.report.sheets import number, write_csv
from grader.report.summary import open_matters


class FilledGradebook(Struct, frozen=True):
    """The copy that was written, and what the teacher should know before uploading it."""

    path: Path
    #: How many students' marks it was given.
    filled: int
    warnings: tuple[str, ...]


def read_gradebook(path: Path) -> Gradebook:
    """A Moodle or Canvas sheet, checked so that a bad one fails before any marking."""
    gradebook = read_layout(path)
    if not gradebook.entries:
        raise GraderError(f"{path} lists no students.")
    if not gradebook.assignments:
        raise GraderError(
            f"{path} has no assignment column: create the assignment in Canvas and export again."
        )
    if len(gradebook.assignments) == 1:
        choose_column(gradebook)
    return gradebook


def choose_column(gradebook: Gradebook, column: str | None = None) -> Assignment:
    """The assignment that `column` names by heading, title or number, or else the only one."""
    found = [
        assignment
        for assignment in gradebook.assignments
        if column is None or " ".join(column.split()).casefold() in _names(assignment)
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


def fill_gradebook(
    gradebook: Gradebook, result: Result, folder: Path, column: str | None = None
) -> FilledGradebook:
    """Write NAME-filled.csv in `folder`, with the final marks in and every other cell kept."""
    assignment = choose_column(gradebook, column)
    maximum = gradebook.maximum(assignment)
    matches = match_students(result.students, gradebook.entries)
    rows = _importable_rows(gradebook)
    names_by_warning: defaultdict[str, list[str]] = defaultdict(list)
    filled = []
    for match in matches:
        student, obstacle = match.student, _obstacle(match, gradebook, assignment)
        if obstacle or match.entry is None:
            names_by_warning[f"No mark was entered, because {obstacle}"].append(student.name)
            continue
        row, grade = rows[match.entry.row], _grade(student, maximum)
        for warning, name in _cautions(match, row[assignment.column].strip(), grade):
            names_by_warning[warning].append(name)
        row[assignment.column] = f"{grade:.2f}"
        filled.append(student)
    matched = {match.entry for match in matches}
    for entry in gradebook.entries:
        if entry not in matched:
            names_by_warning["On the sheet, but matched to no work"].append(entry.shown)
    path = folder / f"{gradebook.path.stem}-filled.csv"
    write_csv(path, [gradebook.sheet.headings, *rows])
    warnings = [f"{warning}: {'; '.join(names)}." for warning, names in names_by_warning.items()]
    return FilledGradebook(
        path, len(filled), tuple(map(printable, [*_scaling(filled, maximum), *warnings]))
    )


def _names(assignment: Assignment) -> list[str]:
    heading = assignment.heading.casefold()
    return [heading, *filter(None, ASSIGNMENT_NUMBER.split(heading))]


def _importable_rows(gradebook: Gradebook) -> list[list[str]]:
    """The rows with "12,5" back as "12.5", which an English site could read as 12 or 125."""
    rows = [list(row) for row in gradebook.sheet.rows]
    for row in rows:
        for assignment in gradebook.assignments:
            cell = row[assignment.column]
            if re.search(r",\d+\s*$", cell) and (value := number(cell)) is not None:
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


def _cautions(match: Match, earlier: str, grade: Decimal) -> Iterator[tuple[str, str]]:
    """Warnings about a mark that does go in, each with how to name the student."""
    student = match.student
    if earlier not in ("", "-") and number(earlier) != grade:
        yield "An earlier grade was replaced", f"{student.name} (was {earlier})"
    if all(question.status == "not submitted" for question in student.questions):
        yield "A mark was entered although no program was found", student.name
    if match.entry and student.platform_id not in ("", match.entry.platform_id):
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
