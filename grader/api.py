"""Marking from Python."""

import os
from collections.abc import Iterable
from pathlib import Path

from grader.model.errors import GraderError
from grader.model.result import Result
from grader.results import work

__all__ = ["GraderError", "Result", "mark"]


def mark(
    path: str | os.PathLike[str],
    *,
    paper: str | os.PathLike[str] | None = None,
    questions: Iterable[str | int] = (),
) -> Result:
    """Mark a file, a folder or a zip, as `grader mark` does.

    Raises GraderError, with a message for the user, if the path or the paper cannot be used.
    """
    named = [questions] if isinstance(questions, str | int) else questions
    request = work.Request(
        paths=[Path(path)],
        paper=None if paper is None else os.fspath(paper),
        questions=[str(each) for each in named],
    )
    return work.mark(request)
