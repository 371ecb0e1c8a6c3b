"""An exam-practice autograder for console programs.

The public Python interface is `mark`, `GraderError` and `grader.testing.mark_points`.
"""

# The launcher imports this package for every run on Windows, so nothing is imported until used.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from grader.api import GraderError, Result, mark

__all__ = ["GraderError", "Result", "mark"]


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'grader' has no attribute {name!r}")
    from grader import api

    return getattr(api, name)
