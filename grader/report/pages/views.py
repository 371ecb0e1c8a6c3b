"""The sums and groupings behind the HTML pages, which keep the templates to layout."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import zip_longest
from pathlib import PureWindowsPath
from statistics import fmean, median

from markupsafe import Markup, escape
from msgspec import Struct

from grader.model.result import PointResult, QuestionResult, StudentResult
from grader.model.wording import printable
from grader.report.summary import Verdict, verdict

_BANDS = 10


class Look(Struct, frozen=True):
    """How a verdict is drawn. The sign says all that the colour does."""

    style: str
    sign: str
    words: str


_LOOKS: dict[Verdict, Look] = {
    "earned": Look("won", "\N{CHECK MARK}", "Earned"),
    "part": Look("part", "\N{VULGAR FRACTION ONE HALF}", "Partly earned"),
    "missed": Look("lost", "\N{BALLOT X}", "Missed"),
    "followed through": Look("follows", "ft", "Follow-through"),
    "not tested": Look("untested", "\N{WHITE CIRCLE}", "Not tested"),
    "review": Look("wait", "?", "For the teacher to decide"),
    "error": Look("fail", "!", "The grader failed"),
    "left out": Look("none", "\N{EN DASH}", "Not attempted, not submitted or withdrawn"),
    "withdrawn": Look("none", "\N{EN DASH}", "Withdrawn"),
    "adjustment": Look("none", "=", "The teacher's own mark"),
    "charge": Look("part", "\N{MINUS SIGN}", "Taken off"),
    "not charged": Look("none", "\N{MINUS SIGN}", "Not taken off"),
}
_NOT_IN_THE_MAP = ("withdrawn", "adjustment", "charge", "not charged")
#: The heat map's key, by style.
LOOKS = {look.style: look for name, look in _LOOKS.items() if name not in _NOT_IN_THE_MAP}


class Column(Struct):
    """One point across the class."""

    #: Counted from 1 within its question.
    number: int
    point: PointResult
    earned: int = 0
    #: The students who attempted the question and have a verdict on this point.
    decided: int = 0
    waiting: int = 0
    #: How to decide it.
    guidance: str = ""

    @property
    def percent(self) -> int | None:
        return round(100 * self.earned / self.decided) if self.decided else None


class QuestionColumns(Struct, frozen=True):
    """One question across the class."""

    question: QuestionResult
    #: By the point's id.
    columns: dict[str, Column]
    #: The marks of each student who attempted it.
    marks: list[int]

    @property
    def label(self) -> str:
        number = self.question.question
        return f"Q{number}" if number[:1].isdigit() else number

    @property
    def mean(self) -> float | None:
        return fmean(self.marks) if self.marks else None


class Spread(Struct, frozen=True):
    """How the class's totals are spread."""

    mean: float
    median: float
    lowest: int
    highest: int
    #: The number of students in each band of ten per cent.
    bands: dict[str, int]
    #: The students who submitted nothing, and so are in none of these figures.
    left_out: int


def look(question: QuestionResult, point: PointResult) -> Look:
    return _LOOKS[verdict(question, point)]


def heat_row(student: StudentResult, groups: Sequence[QuestionColumns]) -> Markup:
    """A student's cells in the heat map. A template is too slow for a large class's."""
    cells = {
        point.id: _heat_cell(look(question, point).style, bool(point.decision), point.for_)
        for question in student.questions
        for point in question.paper_points
    }
    return Markup("".join(cells.get(id, "<td></td>") for group in groups for id in group.columns))


@cache
def _heat_cell(style: str, is_decided: bool, about: str) -> str:
    title = "" if style in ("won", "none") else f' title="{escape(printable(about))}"'
    return f'<td class="{style}{" decided" * is_decided}"{title}>{LOOKS[style].sign}</td>'


def decisions(student: StudentResult) -> int:
    return sum(point.decision is not None for point in student.points)


def class_columns(students: Sequence[StudentResult]) -> list[QuestionColumns]:
    """Every question and point that anyone was marked on, in the paper's order."""
    groups: dict[str, QuestionColumns] = {}
    for student in students:
        for question in student.questions:
            group = groups.setdefault(question.question, QuestionColumns(question, {}, []))
            if question.status == "attempted":
                group.marks.append(question.marks)
            columns = group.columns
            for point in question.paper_points:
                if (column := columns.get(point.id)) is None:
                    column = columns[point.id] = Column(len(columns) + 1, point)
                style = look(question, point).style
                column.earned += style == "won"
                column.decided += style in ("won", "part", "lost", "follows")
                if style == "wait" and not point.covered:
                    column.waiting += 1
                    column.guidance = column.guidance or point.advice
    return list(groups.values())


def waiting_points(groups: Sequence[QuestionColumns]) -> list[tuple[QuestionResult, Column]]:
    """The points that await the teacher, those with the most students first."""
    waiting = [
        (group.question, column)
        for group in groups
        for column in group.columns.values()
        if column.waiting
    ]
    return sorted(waiting, key=lambda pair: -pair[1].waiting)


def spread(everyone: Sequence[StudentResult]) -> Spread:
    students = [
        student
        for student in everyone
        if student.marks or any(each.status != "not submitted" for each in student.questions)
    ] or everyone
    marks = [student.marks for student in students]
    counts = Counter(min(int(student.percent) // 10, _BANDS - 1) for student in students)
    bands = {
        f"{band * 10}\N{EN DASH}{100 if band == _BANDS - 1 else band * 10 + 9}": counts[band]
        for band in range(_BANDS)
    }
    left_out = len(everyone) - len(students)
    return Spread(fmean(marks), median(marks), min(marks), max(marks), bands, left_out)


def file_name(path: str) -> str:
    """A path without its folders, which are the teacher's and may name other people."""
    return PureWindowsPath(path).name


def compared_cells(
    board: Sequence[Sequence[str]], other: Sequence[Sequence[str]]
) -> list[list[tuple[str, bool]]]:
    """Each cell of `board`, and whether `other`, which may be another size, differs there."""
    return [
        [(cell, cell != twin) for cell, twin in zip_longest(row, twins[: len(row)])]
        for row, twins in zip_longest(board, other[: len(board)], fillvalue=())
    ]
