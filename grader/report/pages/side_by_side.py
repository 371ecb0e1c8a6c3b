"""The teacher's page that shows alike programs side by side."""

from itertools import groupby
from typing import NamedTuple

from grader.model.result import Result, SimilarPair, StudentResult

#: More pairs than this are listed without their code, so that the page stays quick to open.
MOST_SHOWN = 50
_NEARBY_LINES = 2


class Line(NamedTuple):
    number: int
    text: str
    is_shared: bool


class Side(NamedTuple):
    student: StudentResult
    file: str
    #: Runs of shared lines and those near them.
    stretches: list[list[Line]]


def pairs_of(result: Result) -> list[tuple[SimilarPair, list[Side]]]:
    students = {student.key: student for student in result.students}
    return [
        (
            pair,
            [
                _side(students[key], file, lines if place < MOST_SHOWN else ())
                for key, file, lines in zip(pair.students, pair.files, pair.lines, strict=True)
            ],
        )
        for place, pair in enumerate(result.similar)
    ]


def _side(student: StudentResult, shown: str, ranges: tuple[tuple[int, int], ...]) -> Side:
    text = next(file.text for file in student.files if file.shown == shown) if ranges else ""
    shared = {number for first, last in ranges for number in range(first, last + 1)}
    near = {number + step for number in shared for step in range(-_NEARBY_LINES, _NEARBY_LINES + 1)}
    lines = [
        Line(number, line, number in shared)
        for number, line in enumerate(text.removesuffix("\n").split("\n"), start=1)
    ]
    runs = groupby(lines, lambda line: line.number in near)
    return Side(student, shown, [list(run) for is_near, run in runs if is_near])
