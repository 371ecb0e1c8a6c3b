"""Drawing one point: its row in a list, and the explanation of its verdict."""

from collections.abc import Sequence

from grader.model.result import Mistake, Place, PointResult
from grader.model.wording import counted, shortened
from grader.report.fix_text import steps
from grader.report.summary import Fault, decided, mistakes_heading, score
from grader.report.terminal.canvas import BAD, GOOD, QUIET, STRONG, WAITING, Canvas, Row, Span
from grader.report.terminal.evidence import draw_evidence

INDENT = 4
ISOLATED = (
    "Earned with this question's subroutines moved into a clean skeleton: "
    "something else in the file gets in their way."
)
_BORROWED = {
    "own": "This edit is not shown, as it holds part of the model answer.",
    "all": "This is from the model answer, so the student is not shown it.",
}


def sign(canvas: Canvas, point: PointResult) -> Span:
    """The verdict in one character."""
    if point.decision and not point.out_of:  # a withdrawn point, or a whole question's mark
        return ("=" if point.is_adjustment else "-", QUIET)
    if point.outcome in ("review", "error"):
        return ("?" if point.outcome == "review" else "!", WAITING)
    if point.outcome == "earned" and point.marks == point.out_of:
        return (canvas.signs.earned, GOOD)
    return ("~", WAITING) if point.marks else (canvas.signs.missed, BAD)


def draw_row(canvas: Canvas, point: PointResult, fault_number: int = 0) -> None:
    """A point and its marks, with the number of the explanation that covers it."""
    words: Row = [(point.for_, "")]
    if fault_number:
        words.append((f" (see #{fault_number})", BAD))
    item = f"item {point.item}  " if point.item else ""
    canvas.spread(
        words,
        [(item, QUIET), (score(point).replace(" ", "").rjust(3), "")],
        lead=[("  ", ""), sign(canvas, point), (" ", "")],
    )


def draw_standing(canvas: Canvas, point: PointResult, indent: int) -> None:
    """Whatever makes a verdict more than the grader's plain yes or no."""
    if decision := point.decision:
        gave = f"The teacher {decided(point)}."
        canvas.say((gave, STRONG), f" {decision.comment}", indent=indent)
        if decision.stale:
            stale = "The work or this point has changed since, so the teacher needs to look again."
            canvas.say((stale, WAITING), indent=indent)
    elif point.covered:
        canvas.say(("The mark for the whole question stands for this.", QUIET), indent=indent)
    elif point.outcome == "review":
        canvas.say(("The teacher will decide this.", WAITING), indent=indent)
    elif point.outcome == "error":
        failed = "The grader failed here. That is its fault, not the student's."
        canvas.say((failed, WAITING), indent=indent)
    if point.isolated:
        canvas.say((ISOLATED, QUIET), indent=indent)


def draw_explanation(
    canvas: Canvas,
    point: PointResult,
    indent: int,
    mistakes: Sequence[Mistake] = (),
    *,
    for_teacher: bool = False,
) -> None:
    """What happened, where, what to do about it, and the run that shows it."""
    if point.reason:
        canvas.say(point.reason, indent=indent)
    if mistakes:
        draw_mistakes(canvas, mistakes, indent, said=point.reason)
    elif point.place:
        _draw_place(canvas, point.place, indent)
    # Guidance on deciding a point may give its answer away.
    is_guidance = point.grader_outcome == "review"
    if point.advice and (for_teacher or not is_guidance):
        label = "How to decide: " if is_guidance else "To put it right: "
        canvas.say((label, STRONG), point.advice, indent=indent)
    if point.evidence:
        draw_evidence(canvas, point.evidence, indent, "the student's" if for_teacher else "your")


def draw_fault(canvas: Canvas, fault: Fault, label: str, prefix: str = "") -> None:
    """One cause of lost marks, however many points it costs."""
    others = fault.more_points
    canvas.blank()
    canvas.spread(
        [
            (prefix + fault.title, STRONG),
            (f" (and {counted(others, 'more point')})" if others else "", ""),
        ],
        [(f"{counted(fault.lost, 'mark')} lost", BAD)],
        lead=[(f"{label} ".ljust(INDENT), f"{STRONG} {BAD}")],
    )
    draw_explanation(canvas, fault.shown, INDENT, fault.new_mistakes)


def draw_mistakes(
    canvas: Canvas, mistakes: Sequence[Mistake], indent: int, heading: str = "", said: str = ""
) -> None:
    canvas.say((f"{heading or mistakes_heading(mistakes)}:", STRONG), indent=indent)
    for mistake in mistakes:
        if mistake.says not in said:
            canvas.say(mistake.says, indent=indent + 2)
        _draw_place(canvas, mistake.place, indent + 2)
        for words, lines in steps(mistake, canvas.edits):
            canvas.say((words, STRONG), indent=indent + 2)
            for line in lines:
                canvas.say((shortened(line, 200), GOOD), indent=indent + 6)
        if mistake.borrowed and canvas.edits != "none":
            canvas.say((_BORROWED[canvas.edits], QUIET), indent=indent + 2)


def _draw_place(canvas: Canvas, place: Place, indent: int) -> None:
    code = shortened(place.code.strip(), 200)
    canvas.say((f"{place.file}, line {place.line}{':' if code else ''}", STRONG), indent=indent)
    if code:
        canvas.say((code, "magenta"), indent=indent + 4)
