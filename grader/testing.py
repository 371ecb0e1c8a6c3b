"""One pytest test for each mark point."""

import os
import sys
from collections.abc import Callable, Iterable
from pathlib import Path

import pytest

from grader.api import GraderError, mark
from grader.model.result import PointResult, QuestionResult
from grader.paper.finding import edition_around
from grader.report.audience import for_students
from grader.report.ci.plain import explain
from grader.report.summary import lost_marks, verdict

__all__ = ["mark_points"]


def mark_points(
    path: str | os.PathLike[str] = ".",
    *,
    paper: str | os.PathLike[str] | None = None,
    questions: Iterable[str | int] = (),
) -> Callable[..., None]:
    """A test function. Give it a name that begins with `test`.

    `path`, a paper's file and a student edition are found from the folder of the calling file.
    """
    folder = Path(sys._getframe(1).f_globals.get("__file__", "test.py")).resolve().parent
    if paper is not None and (folder / paper).is_file():
        paper = folder / paper
    paper = paper or edition_around(folder)
    try:
        result = for_students(mark((folder / path).resolve(), paper=paper, questions=questions))
    except GraderError as error:
        cases = [pytest.param(str(error), id="marking")]
    else:
        cases = [
            pytest.param((question, point), id=f"{student.key}-" * result.is_class + point.id)
            for student in result.students
            for question in student.questions
            for point in question.points
        ]

    @pytest.mark.parametrize("case", cases)
    def test_point(case: tuple[QuestionResult, PointResult] | str) -> None:
        if isinstance(case, str):
            pytest.fail(case, pytrace=False)
        question, point = case
        if point.outcome == "review":
            pytest.skip(f"for the teacher: {point.for_}")
        found = verdict(question, point)
        if point.outcome == "earned":
            return
        if found == "not tested" or (found == "followed through" and not lost_marks(point)):
            pytest.skip(f"{found}, because of another mistake: {point.for_}")
        pytest.fail(f"{point.for_}\n{explain(question, point)}", pytrace=False)

    return test_point
