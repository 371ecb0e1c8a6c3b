"""A teacher's decisions: kept in the results folder, and laid over whatever the grader finds."""

from datetime import date
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from grader.files import decode, read_bytes, write_atomically
from grader.model.errors import GraderError
from grader.model.result import Decision, PointResult, QuestionResult, Result, StudentResult
from grader.model.wording import printable

DECISIONS_FORMAT = 1


class Entry(Struct, frozen=True):
    #: The student's key and the point's id.
    student: str
    point: str
    marks: Annotated[int, Meta(ge=0)]
    out_of: int
    comment: str = ""
    #: The digest of the code that the teacher saw.
    code: str = ""
    date: str = ""


class _File(Struct):
    format: int
    paper: str
    decisions: list[Entry] = []
    #: Those that a later decision has replaced or withdrawn.
    earlier: list[Entry] = []


class _Version(Struct):
    format: int


def read_versioned(path: Path, newest: int) -> str:
    """The text of a stored JSON file, provided that this grader knows its format."""
    text = decode(read_bytes(path))
    try:
        version = msgspec.json.decode(text, type=_Version).format
    except ValueError as error:
        raise damaged(path, error) from None
    if version > newest:
        raise GraderError(f"{path} is in format {version}, which needs a newer grader.")
    return text


def damaged(path: Path, error: Exception) -> GraderError:
    return GraderError(f"{path} cannot be read, and has been left as it is: {error}.")


class Decisions:
    def __init__(self, folder: Path, paper: str) -> None:
        self._path, self._paper = folder / "decisions.json", paper
        self._file = self._read()

    def _read(self) -> _File:
        if not self._path.exists():
            return _File(DECISIONS_FORMAT, self._paper)
        text = read_versioned(self._path, DECISIONS_FORMAT)
        try:
            file = msgspec.json.decode(text, type=_File)
        except ValueError as error:
            raise damaged(self._path, error) from None
        if file.paper != self._paper:
            raise GraderError(
                f"{self._path} holds decisions on {file.paper}, not {self._paper}. Use "
                "another folder."
            )
        return file

    def record(
        self, student: StudentResult, point: PointResult, marks: int | None, comment: str = ""
    ) -> None:
        """Save at once. With None, go back to the grader's own verdict."""
        # Read again, in case someone else is reviewing the same folder.
        file = self._file = self._read()
        same = [
            each for each in file.decisions if (each.student, each.point) == (student.key, point.id)
        ]
        file.earlier += same
        file.decisions = [each for each in file.decisions if each not in same]
        if marks is not None:
            code = next(each.code_digest for each in student.questions if point in each.points)
            today = date.today().isoformat()
            file.decisions.append(
                Entry(student.key, point.id, marks, point.out_of, printable(comment), code, today)
            )
        write_atomically(self._path, msgspec.json.format(msgspec.json.encode(file)) + b"\n")

    def applied(self, result: Result) -> Result:
        entries = {(each.student, each.point): each for each in self._file.decisions}
        students = []
        for student in result.students:
            questions = tuple(_question(each, student.key, entries) for each in student.questions)
            marks, to_review = sum(q.marks for q in questions), sum(q.to_review for q in questions)
            students.append(replace(student, questions=questions, marks=marks, to_review=to_review))
        return replace(result, students=tuple(students))

    def unused(self, result: Result) -> list[Entry]:
        """Decisions on a student or a point that this result does not have. They are kept."""
        present = {
            (student.key, point.id) for student in result.students for point in student.points
        }
        return [each for each in self._file.decisions if (each.student, each.point) not in present]


def _question(
    question: QuestionResult, student: str, entries: dict[tuple[str, str], Entry]
) -> QuestionResult:
    points = tuple(
        _point(each, entries.get((student, each.id)), question.code_digest)
        for each in question.points
    )
    return replace(
        question,
        points=points,
        marks=sum(each.marks for each in points),
        to_review=sum(each.out_of for each in points if each.outcome == "review"),
    )


def _point(point: PointResult, entry: Entry | None, code: str) -> PointResult:
    found = point.decision.grader_outcome if point.decision else point.outcome
    if entry is None:
        if point.decision is None:
            return point
        return replace(
            point, outcome=found, marks=point.out_of * (found == "earned"), decision=None
        )
    marks = min(entry.marks, point.out_of)
    stale = entry.code != code or entry.out_of != point.out_of or marks != entry.marks
    decision = Decision(marks, printable(entry.comment), found, stale)
    return replace(point, outcome="earned" if marks else "missed", marks=marks, decision=decision)
