"""What a mended slip costs, which point bears it, and what goes to the teacher instead."""

from collections.abc import Collection, Iterable, Sequence

from msgspec.structs import replace

from grader.model.paper import Point, Question
from grader.model.result import Mistake, PointResult, QuestionResult
from grader.model.wording import counted


def credit(points: Iterable[PointResult]) -> tuple[int, int]:
    """The marks that are not lost, and those of them that are earned."""
    kept = [each for each in points if each.outcome in ("earned", "review")]
    return sum(each.out_of for each in kept), sum(each.marks for each in kept)


def totalled(result: QuestionResult, points: Sequence[PointResult]) -> QuestionResult:
    return replace(
        result,
        marks=sum(each.marks for each in points),
        to_review=sum(each.out_of for each in points if each.outcome == "review"),
        points=tuple(points),
    )


def charged(
    mended: Sequence[PointResult],
    handed_in: Sequence[PointResult],
    slips: Sequence[Mistake],
    question: Question,
    shown: QuestionResult | None,
) -> list[PointResult]:
    """A mark for each slip, from among those that mending won, so that it never does harm.

    The points that students are `shown` have borne their own slips, and can bear no more.
    """
    if not slips:
        return list(mended)
    paid, settled = (shown.mistakes, {each.id for each in shown.points}) if shown else ((), set())
    pairs = list(zip(mended, handed_in, strict=True))
    points = [_as_captured(was, now, slips) if now.is_exam_capture else now for now, was in pairs]
    won = [
        at
        for at, (now, was) in enumerate(pairs)
        if not now.is_exam_capture and credit([now]) > credit([was]) and now.id not in settled
    ]
    won.sort(key=lambda at: _unfitness(points[at], question.points[at]))
    purse = [at for at in won for _ in range(points[at].out_of)]
    known = {(each.cause, each.place) for each in paid}
    owed = [each for each in slips if (each.cause, each.place) not in known]
    bills = list(zip(purse, owed, strict=False))
    for at in {at for at, _ in bills}:
        points[at] = _less(points[at], [slip for place, slip in bills if place == at])
    return points


def _unfitness(result: PointResult, point: Point) -> tuple[bool, bool, bool, int]:
    """A slip is best paid for by a small point that the program had to run to earn."""
    # A student edition may have to do without such a point, and must charge the same one.
    may_be_withheld = bool(point.changes and point.scripts)
    is_read = not (point.scripts or point.call)
    return result.outcome != "earned", may_be_withheld, is_read, point.marks


def _as_captured(point: PointResult, mended: PointResult, slips: Sequence[Mistake]) -> PointResult:
    if point.outcome != "missed":
        return point
    reason = f"{point.reason} A screen capture must come from the file as it was handed in."
    cause = point.cause if point.cause == mended.cause else slips[0].cause
    return replace(point, reason=reason, cause=cause)


def _less(point: PointResult, slips: Sequence[Mistake]) -> PointResult:
    cost = counted(len(slips), "mark")
    says = " ".join(each.says for each in slips)
    if point.outcome == "review" and point.out_of > len(slips):
        return replace(point, advice=f"{point.advice} Take off {cost} for this: {says}".strip())
    return replace(
        point,
        outcome="missed",
        marks=point.out_of - len(slips),
        reason=f"{says} That costs {cost}, and the rest was marked as if it were right.",
        advice="Make that change in your own file, and run the program before you hand it in.",
        cause=slips[0].cause,
        place=slips[0].place,
        evidence=None,
        isolated=False,
    )


def referred(
    result: QuestionResult, question: Question, but: Collection[str] = ()
) -> QuestionResult:
    """The teacher decides what was lost because the program could not be made to run."""
    points = []
    for point, asked in zip(result.points, question.points, strict=True):
        is_by_running = asked.scripts or asked.call or asked.format or asked.draws
        is_lost = point.outcome == "missed" and not (point.is_exam_capture or point.cause in but)
        if is_lost and (is_by_running or point.cause.startswith("syntax")):
            point = replace(
                point,
                outcome="review",
                reason=f"{point.reason} The grader found no sure way to mend the program.",
                advice="Read the student's code, and give the marks if this part is written. Stop "
                "short of full marks for the question.",
            )
        points.append(point)
    return totalled(result, points)
