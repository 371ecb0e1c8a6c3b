"""Which of a question's mistakes cost a point, and so which lost points belong together."""

from typing import NamedTuple

from grader.model.result import Mistake, Place, PointResult, QuestionResult


class Blame(NamedTuple):
    """Why the grader took a point's marks."""

    #: Equal for the same fault across a class. Empty if the point stands alone.
    cause: str = ""
    #: Tells apart two faults of one kind in one student's work.
    places: tuple[Place, ...] = ()
    #: All the question's slips, or all else that its fix changes.
    mistakes: tuple[Mistake, ...] = ()


def blame(question: QuestionResult, point: PointResult) -> Blame:
    if point.decision and point.grader_outcome == "review":
        return Blame(point.cause)
    if point.grader_outcome != "missed":
        return Blame()
    slips = tuple(each for each in question.mistakes if each.mended)
    is_slip = any(each.cause == point.cause for each in slips)
    mistakes = slips if is_slip else _changes_for(question, point)
    if not mistakes or (point.beyond_fix and not is_slip):
        return Blame(point.cause, (point.place,) if point.place else ())
    causes = sorted({each.cause for each in mistakes})
    if len(mistakes) > 1 and not is_slip:
        # Only the whole fix was run, so which of its changes wins this point is not known.
        causes.append(point.cause or point.id)
    return Blame(repr(causes), tuple(each.place for each in mistakes), mistakes)


def _changes_for(question: QuestionResult, point: PointResult) -> tuple[Mistake, ...]:
    """A change that was made for one point alone shares its cause, and is no other's concern."""
    changes = [each for each in question.mistakes if not each.mended]
    causes = {each.cause for each in question.points}
    own = [each for each in changes if each.cause == point.cause]
    return tuple(own or (each for each in changes if each.cause not in causes))
