"""Reports as plain text, for logs, test runners and other services to show."""

from grader.model.result import PointResult, QuestionResult, Result, StudentResult
from grader.model.wording import printable, shortened
from grader.report.summary import uncharged, verdict, why_left_out
from grader.report.terminal import draw_result, draw_skipped
from grader.report.terminal.canvas import Canvas
from grader.report.terminal.evidence import draw_key
from grader.report.terminal.points import (
    draw_explanation,
    draw_mistakes,
    draw_remarks,
    draw_standing,
)
from grader.report.terminal.student import draw_glance
from grader.results.reviewing.blame import blame


def explain(question: QuestionResult, point: PointResult) -> str:
    """Why a point got its marks, as the terminal report says it. Empty for a plain pass."""
    canvas = Canvas(plain=True)
    canvas.wraps_paragraphs = False
    draw_standing(canvas, question, point, 0)
    # The grader's own finding is beside the point once a teacher has given the marks.
    if verdict(question, point) == "left out":
        canvas.say(f"{question.status.capitalize()}. {why_left_out(question)}".strip())
    elif not point.decision or point.marks < point.out_of:
        draw_explanation(canvas, point, 0, blame(question, point).mistakes)
    draw_key(canvas)
    return canvas.text()


def remarks(question: QuestionResult) -> str:
    """What there is to say of a question that belongs to none of its points. Usually nothing."""
    canvas = Canvas(plain=True)
    canvas.wraps_paragraphs = False
    draw_remarks(canvas, question, 0)
    for heading, mistakes in uncharged(question):
        draw_mistakes(canvas, mistakes, 0, heading)
    return canvas.text()


def report(result: Result) -> str:
    """The whole report. A class gets each student's, and then its table."""
    canvas = Canvas(plain=True)
    draw_result(canvas, result, every_student=True)
    return canvas.text()


def glance(result: Result, student: StudentResult) -> str:
    """A student's total, their marks for each question, and anything unusual about the work."""
    canvas = Canvas(plain=True)
    draw_glance(canvas, result.title or result.paper, student)
    draw_skipped(canvas, result)
    return canvas.text()


def one_line(text: str) -> str:
    """`text` fit to be a name or a title."""
    return shortened(" ".join(printable(text).split()), 200)


def within(text: str, most: int) -> str:
    """At most `most` characters of `text`: its start, with the reason, and its end."""
    if len(text) <= most:
        return text
    note = "\n[... {:,} characters not shown ...]\n"
    half = max(most - len(note.format(len(text))), 0) // 2
    return text[:half] + note.format(len(text) - 2 * half) + text[len(text) - half :]
