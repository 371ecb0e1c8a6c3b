"""What students may see. Every report that can reach one is made from `for_students`."""

from msgspec.structs import replace

from grader.model.result import PointResult, QuestionResult, Result

_HELD_BACK = {
    "missed": "Your program did not pass this. Its tests are held back, so they are not shown.",
    "review": "Its tests are held back, so they are not shown.",
}


def for_students(result: Result) -> Result:
    """The result without the mark scheme, the model answer's code or any held-back test.

    The marks are the same. Held-back tests stay in once the teacher has revealed them.
    """
    students = (
        replace(each, questions=tuple(_question(it, result.revealed) for it in each.questions))
        for each in result.students
    )
    return replace(result, students=tuple(students), similar=(), too_little_to_compare={})


def _question(question: QuestionResult, is_revealed: bool) -> QuestionResult:
    is_open = is_revealed or question.status == "not submitted"
    hidden = [point for point in question.points if point.held_back and not is_open]
    slips = {each.cause for each in question.mistakes if each.mended}
    failed = (point for point in question.points if point.grader_outcome == "missed")
    # The causes that a student learns of anyway, from a slip or from an open test.
    known = slips | {point.cause for point in failed if point not in hidden}
    points = (
        _hidden(point, known) if point in hidden else _without_guidance(point)
        for point in question.points
    )
    # Results of release 1.1.0 may hold an edit that was taken from the model answer.
    mistakes = [replace(each, edits=()) if each.borrowed else each for each in question.mistakes]
    # A point is followed through only for a fix that was found on the open tests alone.
    unmet = (it for it in hidden if it.grader_outcome != "earned" and not it.is_followed_through)
    if any(point.cause not in slips for point in unmet):
        # The fix may be made to pass the held-back tests, so its edits could tell what they hold.
        mistakes = [
            each if each.mended else replace(each, edits=())
            for each in mistakes
            if each.cause in known
        ]
    return replace(question, points=tuple(points), mistakes=tuple(mistakes), fixes=())


def _without_guidance(point: PointResult) -> PointResult:
    """Advice on how to decide a point may give its answer away."""
    return replace(point, advice="") if point.grader_outcome == "review" else point


def _hidden(point: PointResult, known: set[str]) -> PointResult:
    """Only what the point is for, and its marks. It stays with a cause that is `known`."""
    is_unreached = point.untested and point.grader_outcome != "earned"
    return replace(
        point,
        reason=_HELD_BACK.get("review" if is_unreached else point.grader_outcome, ""),
        advice="",
        cause=point.cause if point.cause in known else "held back",
        place=None,
        evidence=None,
        screens=(),
        questions=(),
        rulings=(),
    )
