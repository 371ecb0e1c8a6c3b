"""Which of a question's mistakes cost a point, and so which lost points belong together."""

from typing import NamedTuple

from grader.model.result import Mistake, Place, PointResult, QuestionResult


class Blame(NamedTuple):
    """Why the grader took a point's marks."""

    #: Equal for the same fault across a class. Empty if the point stands alone.
    cause: str = ""
    #: Tells apart two faults of one kind in one student's work.
    places: tuple[Place, ...] = ()
    #: A slip, each time that it was made, or all that the question's fix changes.
    mistakes: tuple[Mistake, ...] = ()


def blame(question: QuestionResult, point: PointResult) -> Blame:
    if (point.decision.grader_outcome if point.decision else point.outcome) != "missed":
        return Blame()
    slips = [each for each in question.mistakes if each.mended]
    own = [each for each in slips if each.cause == point.cause or each.place == point.place]
    if mistakes := tuple(own or (each for each in question.mistakes if not each.mended)):
        causes = {each.cause for each in mistakes}
        # Only the whole fix was run, so which of several changes wins this point is not known.
        cause = repr([*sorted(causes), *[point.cause or point.id] * (len(causes) > 1)])
        return Blame(cause, tuple(each.place for each in mistakes), mistakes)
    return Blame(point.cause, (point.place,) if point.place else ())
