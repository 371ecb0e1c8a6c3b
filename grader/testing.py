"""One pytest test for each mark point."""

import os
import sys
from collections.abc import Callable, Iterable
from pathlib import Path

import pytest

from grader.api import GraderError, mark
from grader.model.result import PointResult
from grader.paper.finding import edition_around
from grader.report.ci.plain import explain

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
        result = mark((folder / path).resolve(), paper=paper, questions=questions)
    except GraderError as error:
        cases = [pytest.param(str(error), id="marking")]
    else:
        cases = [
            pytest.param(point, id=f"{student.key}-{point.id}" if result.is_class else point.id)
            for student in result.students
            for point in student.points
        ]

    @pytest.mark.parametrize("point", cases)
    def test_point(point: PointResult | str) -> None:
        if isinstance(point, str):
            pytest.fail(point, pytrace=False)
        if point.outcome == "review":
            pytest.skip(f"for the teacher: {point.for_}")
        if point.outcome != "earned":
            pytest.fail(f"{point.for_}\n{explain(point)}", pytrace=False)

    return test_point
