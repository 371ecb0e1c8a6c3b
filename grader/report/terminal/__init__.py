"""The report on a terminal, or on whatever standard output is piped to."""

from __future__ import annotations

import os
import shutil
import sys
from typing import TYPE_CHECKING

from grader.model.result import PointResult, QuestionResult, Result, StudentResult
from grader.report.terminal.canvas import QUIET, STRONG, Canvas
from grader.report.terminal.canvas import make_console as make_console
from grader.report.terminal.changes import draw_changes
from grader.report.terminal.classroom import draw_class
from grader.report.terminal.code import draw_listings
from grader.report.terminal.evidence import draw_evidence, draw_key, draw_screen
from grader.report.terminal.points import (
    INDENT,
    draw_explanation,
    draw_remarks,
    draw_row,
    draw_standing,
)
from grader.report.terminal.student import draw_student
from grader.results.reviewing.blame import blame

if TYPE_CHECKING:
    from rich.console import Console

_NARROWEST, _WIDEST = 40, 100
#: With either of these set, rich may colour even a pipe.
_FORCING_COLOUR = ("FORCE_COLOR", "TTY_COMPATIBLE")


def show_result(
    result: Result, console: Console, *, transcripts: bool = False, show_fix: bool = False
) -> None:
    """One student's report or a class's table. With `transcripts`, every run in full too."""
    canvas = canvas_for(console, shows_edits=show_fix)
    _draw_report(canvas, result, transcripts)
    show(canvas, console)


def print_result(result: Result, *, transcripts: bool = False, show_fix: bool = False) -> None:
    """Show a result on standard output. Plain text goes without rich's slow-loading console."""
    may_have_colour = sys.stdout.isatty() or any(name in os.environ for name in _FORCING_COLOUR)
    if may_have_colour or sys.platform == "win32":
        show_result(result, make_console(), transcripts=transcripts, show_fix=show_fix)
        return
    canvas = Canvas(_within_bounds(shutil.get_terminal_size().columns), sys.stdout.encoding.lower())
    canvas.shows_edits = show_fix
    _draw_report(canvas, result, transcripts)
    print(canvas.text(), flush=True)


def _draw_report(canvas: Canvas, result: Result, transcripts: bool) -> None:
    every_student = transcripts or canvas.shows_edits
    draw_result(canvas, result, transcripts=transcripts, every_student=every_student)
    if not (canvas.shows_edits or result.is_class):
        _offer_edits(canvas, result)


def show_changes(
    previous: Result | None, result: Result, console: Console, *, show_fix: bool = False
) -> None:
    """The one thing to fix next, what was gained or lost since `previous`, and the totals."""
    canvas = canvas_for(console, shows_edits=show_fix)
    draw_changes(canvas, previous, result)
    draw_key(canvas)
    show(canvas, console)


def show_point(question: QuestionResult, point: PointResult, console: Console) -> None:
    """A point with all its evidence and guidance, for the teacher who is to decide it."""
    canvas = canvas_for(console, shows_edits=True)
    draw_row(canvas, question, point)
    if point.decision or point.outcome != "review":
        draw_standing(canvas, question, point, INDENT)
    draw_explanation(canvas, point, INDENT, blame(question, point).mistakes, for_teacher=True)
    if not point.evidence:
        for screen in point.screens:
            canvas.blank()
            draw_screen(canvas, screen, INDENT)
    draw_remarks(canvas, question, INDENT)
    draw_key(canvas)
    show(canvas, console)


def show_run(point: PointResult, console: Console) -> None:
    """Only the run that is a point's evidence, for the teacher."""
    canvas = canvas_for(console)
    if point.evidence:
        draw_evidence(canvas, point.evidence, INDENT, "the student's")
    draw_key(canvas)
    show(canvas, console)


def show_code(student: StudentResult, question: QuestionResult, console: Console) -> None:
    """The student's code for a question, without the skeleton's untouched lines."""
    canvas = canvas_for(console)
    draw_listings(canvas, student, question)
    show(canvas, console)


def draw_result(
    canvas: Canvas, result: Result, *, transcripts: bool = False, every_student: bool = False
) -> None:
    """Lay out a result. With `every_student`, a class's table follows each student's report."""
    if every_student or not result.is_class:
        for student in result.students:
            draw_student(canvas, result.title or result.paper, student, transcripts)
        draw_key(canvas)
    if result.is_class:
        canvas.blank()
        draw_class(canvas, result)
    draw_skipped(canvas, result)


def draw_skipped(canvas: Canvas, result: Result) -> None:
    """Every file that was passed over, with the reason."""
    if result.skipped:
        canvas.blank()
        canvas.say(("Skipped", STRONG))
    for skipped in result.skipped:
        canvas.say(skipped.path, (f": {skipped.reason}", QUIET), lead=[("  - ", QUIET)])


def _offer_edits(canvas: Canvas, result: Result) -> None:
    questions = (each for student in result.students for each in student.questions)
    if any(mistake.edits for each in questions for mistake in each.mistakes):
        canvas.say(("Stuck? Add --show-fix to see the edits.", QUIET))


def canvas_for(console: Console, *, shows_edits: bool = False) -> Canvas:
    width = _within_bounds(console.width)
    # The fonts of Windows' old console have no ticks, whatever its encoding.
    canvas = Canvas(width, console.encoding, plain=console.legacy_windows)
    canvas.shows_edits = shows_edits
    return canvas


def _within_bounds(width: int) -> int:
    return max(_NARROWEST, min(width, _WIDEST))


def show(canvas: Canvas, console: Console) -> None:
    from rich.segment import Segment, Segments
    from rich.style import Style

    segments = []
    for row in canvas.finished():
        segments += [Segment(text, Style.parse(style) if style else None) for text, style in row]
        segments.append(Segment.line())
    console.print(Segments(segments), crop=False)
