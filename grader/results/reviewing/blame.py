"""Which of a question's mistakes cost a point, and so which lost points belong together."""

from typing import NamedTuple

from grader.model.result import Mistake, Place, PointResult, QuestionResult


class Blame(NamedTuple):
    """Why the grader took a point's marks."""

    #: Equal for the same fault across a class. Empty if the point stands alone.
    cause: str = ""
    #: Tells apart two faults of one kind in one student's work.
    places: tuple[Place, ...] = ()
    #: What to change, where a fix was found.
    mistakes: tuple[Mistake, ...] = ()


def blame(question: QuestionResult, point: PointResult) -> Blame:
    """A lost point has the cause of the mistake that explains it, if there is one."""
    if point.decision and point.grader_outcome == "review":
        return Blame(point.cause)
    if point.grader_outcome != "missed":
        return Blame()
    if mistakes := tuple(each for each in question.mistakes if each.cause == point.cause):
        return Blame(point.cause, tuple(each.place for each in mistakes), mistakes)
    return Blame(point.cause, (point.place,) if point.place else ())
