"""Drawing a student's code and written answers, for the teacher who is deciding a point."""

from grader.model.result import QuestionResult, StudentResult
from grader.model.wording import counted, shortened
from grader.report.listing import Line, files_for, stretches
from grader.report.terminal.canvas import BAD, GOOD, QUIET, REMARK, STRONG, WAITING, Canvas, Span

_MOST_LINES = 200
_NONE_WRITTEN = "No written answer was handed in as a file of its own. It may be in a comment."


def draw_listings(canvas: Canvas, student: StudentResult, question: QuestionResult) -> None:
    for file in files_for(student, [question]):
        canvas.blank()
        key = "" if file.changed is None else "  * differs from the skeleton"
        canvas.say((file.shown, STRONG), (key, QUIET), indent=2)
        room = _MOST_LINES
        for stretch in stretches(file, [question], for_teacher=True):
            shown = stretch.lines[:room] if stretch.is_shown else []
            room -= len(shown)
            for line in shown:
                number = (f"{line.number or '':>6} ", QUIET)
                canvas.say(shortened(line.text, 200), lead=[number, _sign(line)])
            if left_out := len(stretch.lines) - len(shown):
                canvas.say((f"[{counted(left_out, 'line')} not shown]", REMARK), indent=9)
    if any(point.outcome == "review" and not point.cause for point in question.points):
        written = [each for each in student.files if each.kind == "written"]
        if not written and any(point.written for point in question.points):
            canvas.blank()
            canvas.say((_NONE_WRITTEN, WAITING), indent=2)
        for file in written:
            canvas.blank()
            canvas.say((file.shown, STRONG), indent=2)
            canvas.say(shortened(file.text, 6000), indent=4)


def _sign(line: Line) -> Span:
    if line.fix:
        return ("+ ", GOOD) if line.fix == "adds" else ("- ", BAD)
    return ("> ", BAD) if line.is_faulty else ("* " if line.is_changed else "  ", STRONG)
