"""Drawing one point: its row in a list, and the explanation of its verdict."""

from collections.abc import Sequence

from grader.model.result import Mistake, Place, PointResult, QuestionResult
from grader.model.wording import counted, shortened
from grader.report.fix_text import steps
from grader.report.summary import (
    Fault,
    Verdict,
    answered,
    decided,
    mistakes_heading,
    qualification,
    score,
    verdict,
)
from grader.report.terminal.canvas import BAD, GOOD, QUIET, STRONG, WAITING, Canvas, Row, Span
from grader.report.terminal.evidence import draw_evidence

INDENT = 4
ISOLATED = (
    "Earned with this question's subroutines moved into a clean skeleton: "
    "something else in the file gets in their way."
)
_SIGNS: dict[Verdict, Span] = {
    "part": ("~", WAITING),
    "followed through": ("f", GOOD),
    "not tested": ("o", QUIET),
    "left out": ("-", QUIET),
    "review": ("?", WAITING),
    "error": ("!", WAITING),
    "charge": ("-", BAD),
    "not charged": ("-", QUIET),
    "withdrawn": ("-", QUIET),
    "adjustment": ("=", QUIET),
}
_LABELS = {"followed through": "follow-through", "not tested": "not tested"}


def sign(canvas: Canvas, found: Verdict) -> Span:
    """The verdict in one character."""
    if found == "earned":
        return (canvas.signs.earned, GOOD)
    return (canvas.signs.missed, BAD) if found == "missed" else _SIGNS[found]


def draw_row(
    canvas: Canvas, question: QuestionResult, point: PointResult, fault_number: int = 0
) -> None:
    """A point and its marks, with the number of the explanation that covers it."""
    words: Row = [(point.for_, "")]
    found = verdict(question, point)
    notes = [_LABELS[found]] if found in _LABELS else []
    if fault_number:
        notes.append(f"see #{fault_number}")
    if notes:
        words.append((f" ({', '.join(notes)})", QUIET if found in _LABELS else BAD))
    item = f"item {point.item}  " if point.item else ""
    canvas.spread(
        words,
        [(item, QUIET), (score(point).replace(" ", "").rjust(3), "")],
        lead=[("  ", ""), sign(canvas, found), (" ", "")],
    )


def draw_standing(
    canvas: Canvas, question: QuestionResult, point: PointResult, indent: int
) -> None:
    """Whatever makes a verdict more than the grader's plain yes or no."""
    draw_teachers_part(canvas, point, indent)
    if words := qualification(question, point):
        canvas.say((words, QUIET), indent=indent)
    if point.isolated:
        canvas.say((ISOLATED, QUIET), indent=indent)


def draw_teachers_part(canvas: Canvas, point: PointResult, indent: int) -> None:
    """What the teacher has decided on a point, or has still to."""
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


def draw_remarks(canvas: Canvas, question: QuestionResult, indent: int) -> None:
    """What a question's marks rest on beyond its tests."""
    if question.remark:
        canvas.say((question.remark, QUIET), indent=indent)
    for ruling in question.rulings:
        canvas.say((f"The teacher {answered(ruling)}", QUIET), indent=indent)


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
    draw_explanation(canvas, fault.shown, INDENT, fault.mistakes)


def draw_mistakes(
    canvas: Canvas, mistakes: Sequence[Mistake], indent: int, heading: str = "", said: str = ""
) -> None:
    canvas.say((f"{heading or mistakes_heading(mistakes)}:", STRONG), indent=indent)
    for mistake in mistakes:
        if mistake.says not in said:
            canvas.say(mistake.says, indent=indent + 2)
        _draw_place(canvas, mistake.place, indent + 2)
        if canvas.shows_edits:
            _draw_edits(canvas, mistake, indent + 2)


def _draw_edits(canvas: Canvas, mistake: Mistake, indent: int) -> None:
    for words, lines in steps(mistake):
        canvas.say((words, STRONG), indent=indent)
        for line in lines:
            canvas.say((shortened(line, 200), GOOD), indent=indent + 4)


def _draw_place(canvas: Canvas, place: Place, indent: int) -> None:
    code = shortened(place.code.strip(), 200)
    canvas.say((f"{place.file}, line {place.line}{':' if code else ''}", STRONG), indent=indent)
    if code:
        canvas.say((code, "magenta"), indent=indent + 4)
