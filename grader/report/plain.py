"""Reports as plain text, for logs, test runners and other services to show."""

from grader.model.result import PointResult, Result
from grader.report.terminal import draw_result
from grader.report.terminal.canvas import Canvas
from grader.report.terminal.evidence import draw_key
from grader.report.terminal.points import draw_explanation, draw_standing


def explain(point: PointResult) -> str:
    """Why a point got its marks, as the terminal report says it. Empty for a plain pass."""
    canvas = Canvas(plain=True)
    draw_standing(canvas, point, 0)
    # The grader's own finding is beside the point once a teacher has given the marks.
    if not point.decision or point.marks < point.out_of:
        draw_explanation(canvas, point, 0)
    draw_key(canvas)
    return canvas.text()


def report(result: Result) -> str:
    """The whole report. A class gets each student's, and then its table."""
    canvas = Canvas(plain=True)
    draw_result(canvas, result, every_student=True)
    return canvas.text()
