"""A class's report: one table, then whatever needs the teacher."""

from collections.abc import Iterable, Sequence

from rich.cells import cell_len

from grader.model.result import QuestionResult, Result, StudentResult
from grader.model.wording import counted, shortened, some_of
from grader.report.terminal.canvas import (
    BAD,
    GOOD,
    QUIET,
    STRONG,
    WAITING,
    Canvas,
    Row,
    Span,
    gap,
    padded,
)
from grader.report.terminal.student import is_folded

_SHORT_FORMS = {"not attempted": "-", "not submitted": "n/s"}
_LEAST_NAME_WIDTH = 14


def draw_class(canvas: Canvas, result: Result) -> None:
    """The table of marks, and what stands between them and being final."""
    students = counted(len(result.students), "student")
    canvas.say((result.title or result.paper, STRONG), (f"  {students}", QUIET))
    canvas.blank()
    if result.students:
        _draw_table(canvas, result.students)
    canvas.blank()
    _draw_matters(canvas, result.students)


def class_table(students: Sequence[StudentResult]) -> list[tuple[str, list[Span]]]:
    """Each row's name and cells: the headings, the marks available, then the students."""
    questions = {each.question: each for student in students for each in student.questions}
    headings = [f"Q{name}" if name[:1].isdigit() else name for name in questions]
    out_of = [question.out_of for question in questions.values()]
    table = [
        ("Student", [(heading, STRONG) for heading in (*headings, "Total", "%")]),
        ("out of", [(str(marks), QUIET) for marks in (*out_of, sum(out_of), "")]),
    ]
    for student in students:
        answers = {question.question: question for question in student.questions}
        cells = [_cell(answers[name]) if name in answers else ("", "") for name in questions]
        total = f"{'' if student.final else '*'}{student.marks}"
        cells += [(total, STRONG), (f"{student.shown_percent:g}", "")]
        table.append((" ".join(student.name.split()), cells))
    return table


def _cell(question: QuestionResult) -> Span:
    if is_folded(question):
        return (question.status, QUIET)
    complete = question.marks + question.to_review == question.out_of
    return (str(question.marks), GOOD if complete else "" if question.marks else BAD)


def _draw_table(canvas: Canvas, students: Sequence[StudentResult]) -> None:
    table = class_table(students)
    names = [canvas.safe(shortened(name)) for name, _ in table]
    cells = [[(canvas.safe(text), style) for text, style in row] for _, row in table]
    name_width = max(map(cell_len, names))
    key = []
    if min(name_width, 2 * _LEAST_NAME_WIDTH) + sum(_column_widths(cells)) > canvas.width:
        used = {text for row in cells[2:] for text, _ in row}
        key = [f"{short} {words}" for words, short in _SHORT_FORMS.items() if words in used]
        cells = [[(_SHORT_FORMS.get(text, text), style) for text, style in row] for row in cells]
    widths = _column_widths(cells)
    name_width = min(name_width, max(canvas.width - sum(widths), _LEAST_NAME_WIDTH))
    rule: Row = [(canvas.signs.rule * (name_width + sum(widths)), QUIET)]
    for number, (name, row) in enumerate(zip(names, cells, strict=True)):
        name_style = {0: STRONG, 1: QUIET}.get(number, "")
        first, *rest = canvas.wrapped([(name, name_style)], name_width)
        line = padded(first, name_width)
        for (text, style), width in zip(row, widths, strict=True):
            line += [gap(width - cell_len(text)), (text, style)]
        canvas.rows += [line, *rest, *([rule] if number == 1 else [])]
    canvas.rows.append(rule)
    mean = sum(student.marks for student in students) / len(students)
    if not all(student.final for student in students):
        key.append("* not final")
    canvas.say(f"Mean {mean:.1f}", ("".join(f"    {entry}" for entry in key), QUIET))
    if any(student.to_review for student in students):
        canvas.say(("% counts only the marks that need no teacher.", QUIET))


def _column_widths(cells: list[Row]) -> list[int]:
    return [2 + max(cell_len(text) for text, _ in column) for column in zip(*cells, strict=True)]


def _draw_matters(canvas: Canvas, students: Sequence[StudentResult]) -> None:
    waiting = [student for student in students if student.to_review]
    if waiting:
        marks = counted(sum(student.to_review for student in waiting), "mark")
        _say(canvas, "To review", f"{marks}, for {_names(waiting)}.")
    points = (point for student in students for point in student.points if point.is_undecided)
    if asked := {words for point in points for words in point.questions}:
        _say(canvas, "Yes or no", f"the grader has {counted(len(asked), 'question')} for you.")
    for question, failed in _grouped(
        (question.question, student)
        for student in students
        for question in student.questions
        if any(point.outcome == "error" and point.is_undecided for point in question.points)
    ):
        _say(canvas, "Grader fault", f"it failed on Question {question} for {_names(failed)}.")
    stale = [
        student
        for student in students
        if any(point.decision and point.decision.stale for point in student.points)
    ]
    if stale:
        _say(canvas, "Look again", f"the work has changed since you marked {_names(stale)}.")
    decided = [
        student for student in students if any(it.decision or it.rulings for it in student.points)
    ]
    if decided:
        _say(canvas, "Note", f"Your own decisions count for {_names(decided)}.", QUIET)
    for doubt, doubted in _grouped((each.doubt, each) for each in students if each.doubt):
        _say(canvas, "Check", f"{_names(doubted)}: {doubt}")
    for note, noted in _grouped((note, each) for each in students for note in each.notes):
        _say(canvas, "Note", f"{_names(noted)}: {note}", QUIET)


def _say(canvas: Canvas, label: str, text: str, style: str = WAITING) -> None:
    canvas.say(text, lead=[(f"{label}: ", style)])


def _grouped(
    pairs: Iterable[tuple[str, StudentResult]],
) -> Iterable[tuple[str, list[StudentResult]]]:
    groups: dict[str, list[StudentResult]] = {}
    for text, student in pairs:
        groups.setdefault(text, []).append(student)
    return groups.items()


def _names(students: Sequence[StudentResult]) -> str:
    return some_of([student.name for student in students])
