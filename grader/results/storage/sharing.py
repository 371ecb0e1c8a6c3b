"""Keeps a large class small in memory, by holding equal verdicts on a point only once."""

from functools import lru_cache

from msgspec.structs import replace

from grader.model.result import PointResult, StudentResult


def with_points_shared(student: StudentResult) -> StudentResult:
    """An equal result, whose points are the very objects that earlier students have."""
    questions = (replace(it, points=tuple(map(_first_seen, it.points))) for it in student.questions)
    return replace(student, questions=tuple(questions))


@lru_cache(maxsize=2048)
def _first_seen(point: PointResult) -> PointResult:
    return point
