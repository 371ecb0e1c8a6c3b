"""The short report after each save: what to fix next, and what the save gained or lost."""

from grader.model.result import PointResult, QuestionResult, Result, StudentResult
from grader.model.wording import counted
from grader.report.summary import Fault, explained_faults
from grader.report.terminal.canvas import BAD, GOOD, QUIET, STRONG, Canvas
from grader.report.terminal.classroom import draw_class
from grader.report.terminal.points import draw_fault
from grader.report.terminal.student import draw_glance

_CHANGES_LISTED = 6


def draw_changes(canvas: Canvas, previous: Result | None, result: Result) -> None:
    """What differs from `previous`, which is None the first time."""
    earlier = {student.key: student for student in previous.students} if previous else {}
    if result.is_class:
        draw_class(canvas, result)
        canvas.blank()
        for student in result.students:
            change = student.marks - (earlier[student.key].marks if student.key in earlier else 0)
            if previous and change:
                canvas.say(student.name, lead=[_signed(change)])
        return
    for student in result.students:
        # One student's name and key come from a file's name, which a save may have changed.
        before = next(iter(earlier.values()), None)
        changes = _changes(before, student) if before else []
        _draw_next(canvas, student, {point.id for change, _, point in changes if change < 0})
        if before:
            _draw_gains(canvas, changes)
        draw_glance(canvas, result.title or result.paper, student)


def _changes(
    before: StudentResult, student: StudentResult
) -> list[tuple[int, QuestionResult, PointResult]]:
    """Each point whose marks moved, losses first."""
    had = {point.id: point.marks for point in before.points}
    moved = [
        (point.marks - had.get(point.id, 0), question, point)
        for question in student.questions
        for point in question.points
        if point.marks != had.get(point.id, 0)
    ]
    still_there = {point.id for point in student.points}
    for question in before.questions:
        mended = (it for it in question.points if it.charge and it.id not in still_there)
        moved += [(-point.marks, question, point) for point in mended if point.marks]
    return sorted(moved, key=lambda change: change[0] > 0)


def _draw_next(canvas: Canvas, student: StudentResult, just_lost: set[str]) -> None:
    """What this save broke, while it is fresh in mind; otherwise the first fault in the paper."""

    def is_new(fault: Fault) -> bool:
        return any(point.id in just_lost for point in fault.points)

    # Editing the code cannot win back a mark that the teacher has decided.
    fixable = [fault for fault in explained_faults(student) if not fault.first.decision]
    left_out = [question for question in student.questions if question.status != "attempted"]
    if fixable:
        fault = next(filter(is_new, fixable), fixable[0])
        prefix = f"Question {fault.question.question}: "
        draw_fault(canvas, fault, "Fix next:", prefix)
        if len(fixable) > 1:
            canvas.blank()
            canvas.say((f"After that: {counted(len(fixable) - 1, 'more thing')} to fix.", QUIET))
    elif left_out:
        canvas.say(left_out[0].heading, lead=[("Start next: ", STRONG)])
    elif student.marks == student.out_of and not student.still_to_test:
        canvas.say(("Full marks. There is nothing left to fix.", f"{STRONG} {GOOD}"))
    else:
        canvas.say(("The grader found nothing to fix. The rest is for your teacher.", STRONG))


def _draw_gains(canvas: Canvas, changes: list[tuple[int, QuestionResult, PointResult]]) -> None:
    canvas.blank()
    gained = sum(change for change, _, _ in changes if change > 0)
    lost = -sum(change for change, _, _ in changes if change < 0)
    moves = [
        f"{counted(marks, 'mark')} {verb}"
        for marks, verb in ((gained, "gained"), (lost, "lost"))
        if marks
    ]
    canvas.say((f"Since the last save: {', '.join(moves) or 'no marks gained or lost'}.", STRONG))
    shown = changes if len(changes) <= _CHANGES_LISTED + 1 else changes[:_CHANGES_LISTED]
    for change, question, point in shown:
        canvas.say(f"Question {question.question}: {point.for_}", lead=[_signed(change)])
    if len(shown) < len(changes):
        canvas.say((f"and {counted(len(changes) - len(shown), 'more point')}", QUIET), indent=5)


def _signed(change: int) -> tuple[str, str]:
    return (f"{change:+4} ", GOOD if change > 0 else BAD)
