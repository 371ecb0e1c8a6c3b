"""The class's marks as a workbook and as a CSV file."""

import io
from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from operator import or_
from pathlib import Path
from typing import Any

from msgspec import Struct

from grader.model.result import PointResult, QuestionResult, Result, StudentResult
from grader.model.wording import counted, printable
from grader.report.gradebooks.sheets import csv_bytes, inert
from grader.report.summary import answered, open_matters, verdict
from grader.results.storage.edited_sheets import write_sheet

_FILLS = {"not final": "#FFF1C7", "teacher": "#E6E1F7"}
_HEADING_STYLE = {"bold": True, "text_wrap": True, "valign": "top", "bg_color": "#E9EDF1"}
_STYLES = {
    "heading": _HEADING_STYLE | {"indent": 1},
    "number heading": _HEADING_STYLE | {"align": "right"},
    "text": {"text_wrap": True, "indent": 1},
    "percent": {"num_format": "0.0"},
}
_WIDEST_COLUMN = 50


class Mark(Struct, frozen=True):
    """A number that the workbook shows with a word beside it, and that still adds up."""

    value: int
    label: str = ""


Cell = str | int | float | Mark
Table = list[list[Cell]]
#: Some of a student's cells, by column heading.
Record = dict[str, Cell]


def write_markbook(result: Result, folder: Path) -> list[str]:
    """Write marks.csv and markbook.xlsx. Gives a note on each that had to be set aside."""
    students = result.students
    totals, by_question, by_item = (
        [part(student) for student in students] for part in (_totals, _by_question, _by_item)
    )
    if not any(student.platform_id for student in students):
        for record in totals:
            del record["ID"]
    everything = _table(totals, by_question, by_item, map(_remarks, students))
    rows = ([_csv_cell(cell) for cell in row] for row in everything)
    notes = write_sheet(folder / "marks.csv", csv_bytes(rows))
    sheets = {
        "Totals": _table(totals, map(_notes, students)),
        "By question": _table(totals, by_question),
        "By item": _table(totals, by_item),
    }
    if len(decisions := _decision_table(students)) > 1:
        sheets["Teacher's decisions"] = decisions
    return notes + write_sheet(folder / "markbook.xlsx", _workbook(result.title, sheets))


def _table(*parts: Iterable[Record]) -> Table:
    """Headings, then a row for each student. Each part has some columns of every row."""
    columns = [list(part) for part in parts]
    headings = {heading: None for part in columns for record in part for heading in record}
    records = (reduce(or_, pieces) for pieces in zip(*columns, strict=True))
    rows = ([record.get(heading, "") for heading in headings] for record in records)
    return [list(headings or ["Student"]), *rows]


def _totals(student: StudentResult) -> Record:
    matters = open_matters(student)
    return {
        "Student": student.name,
        "ID": student.platform_id,
        "Marks": Mark(student.marks, "not final" if matters else _label(student.points)),
        "Out of": student.out_of,
        "To review": student.to_review,
        "Percent (of the marks decided)": student.shown_percent,
        "Status": f"Not final: {'; '.join(matters)}" if matters else "Final",
    }


def _remarks(student: StudentResult) -> Record:
    decisions = (
        f"{_item_name(question, point.item)}, {point.for_}: {_given(question, point)}"
        + (f" ({point.decision.comment})" if point.decision.comment else "")
        + (", to look at again" if point.decision.stale else "")
        for question in student.questions
        for point in question.points
        if point.decision
    )
    answers = (
        f"Question {question.question}, {answered(ruling)}"
        for question in student.questions
        for ruling in question.rulings
    )
    return {"Teacher's decisions": "; ".join([*decisions, *answers])} | _notes(student)


def _given(question: QuestionResult, point: PointResult) -> str:
    if point.decision and point.decision.scope == "class":
        return "withdrawn"
    if point.charge:
        return "waived"
    marked = question if point.is_adjustment else point
    return f"{marked.marks} of {marked.out_of}"


def _notes(student: StudentResult) -> Record:
    on_questions = (note for question in student.questions for note in _notes_on(question))
    return {"Notes": " ".join(filter(None, (student.doubt, *student.notes, *on_questions)))}


def _notes_on(question: QuestionResult) -> Iterator[str]:
    name = f"Question {question.question}"
    if question.status != "attempted":
        yield f"{name} {question.status}."
    found = [verdict(question, point) for point in question.points]
    for words in ("not tested", "followed through"):
        if words in found:
            yield f"{name}: {counted(found.count(words), 'point')} {words}."
    if question.remark:
        yield f"{name}: {question.remark}"


def _by_question(student: StudentResult) -> Record:
    return {
        f"Question {question.question} (out of {question.out_of})": _mark(question, question.points)
        for question in student.questions
    }


def _by_item(student: StudentResult) -> Record:
    """A row adds up to the student's total, so charges and adjustments have columns too."""
    marks: Record = {}
    for question in student.questions:
        columns: dict[str, list[PointResult]] = {}
        for point in question.points:
            columns.setdefault(_item_heading(question, point), []).append(point)
        marks |= {heading: _mark(question, points) for heading, points in columns.items()}
    return marks


def _item_heading(question: QuestionResult, point: PointResult) -> str:
    """A question without items has one column, which is the question's own."""
    has_items = any(each.item for each in question.paper_points)
    if has_items and (point.charge or point.is_adjustment):
        return f"Question {question.question} {'slips' if point.charge else 'adjustment'}"
    item = point.item if has_items else ""
    out_of = sum(each.out_of for each in question.paper_points if each.item == item)
    return f"{_item_name(question, item)} (out of {out_of})"


def _item_name(question: QuestionResult, item: str) -> str:
    return f"Question {question.question}" + (f" item {item}" if item else "")


def _mark(question: QuestionResult, points: Sequence[PointResult]) -> Mark:
    left_out = "" if question.status == "attempted" else question.status
    return Mark(sum(point.marks for point in points), _label(points) or left_out)


def _label(points: Sequence[PointResult]) -> str:
    if any(point.awaits_teacher for point in points):
        return "not final"
    return "teacher" if any(point.decision for point in points) else ""


def _decision_table(students: Sequence[StudentResult]) -> Table:
    headings: list[Cell] = ["Student", "Item", "Point", "Teacher's mark", "Out of"]
    table = [[*headings, "Grader's outcome", "Status", "Comment"]]
    for student in students:
        for question in student.questions:
            table += _decision_rows(student, question)
    return table


def _decision_rows(student: StudentResult, question: QuestionResult) -> Iterator[list[Cell]]:
    for ruling in question.rulings:
        said = "Yes" if ruling.is_yes else "No"
        yield [student.name, _item_name(question, ""), ruling.asks, "", "", "review", "", said]
    for point in question.points:
        if decision := point.decision:
            status = "Look again: the work or the point has changed" if decision.stale else "Final"
            out_of, found = point.out_of, str(decision.grader_outcome)
            if point.is_adjustment:
                out_of, found = (
                    question.out_of,
                    f"the points add up to {question.marks - point.marks}",
                )
            if point.charge:
                found = "a mark taken off"
            yield [
                *(student.name, _item_name(question, point.item), point.for_),
                *(decision.marks, out_of, found, status, decision.comment),
            ]


def _csv_cell(cell: Cell) -> str | float:
    if isinstance(cell, str):
        return inert(cell)
    return cell.value if isinstance(cell, Mark) else cell


def _workbook(title: str, sheets: dict[str, Table]) -> bytes:
    from xlsxwriter import Workbook

    data = io.BytesIO()
    with Workbook(data, {"in_memory": True}) as book:
        book.set_properties({"title": printable(title)})
        styles = {name: book.add_format(style) for name, style in _STYLES.items()}
        for label in ("not final", "teacher", "not attempted", "not submitted"):
            colour = {"bg_color": _FILLS[label]} if label in _FILLS else {"font_color": "#666666"}
            styles[label] = book.add_format(
                {"num_format": f'"({label}) "0;"({label}) "-0', **colour}
            )
        for name, table in sheets.items():
            _fill_sheet(book.add_worksheet(name), table, styles)
    return data.getvalue()


def _fill_sheet(sheet: Any, table: Table, styles: dict[str, Any]) -> None:
    for row, cells in enumerate(table):
        for column, cell in enumerate(cells):
            if isinstance(cell, Mark):
                sheet.write_number(row, column, cell.value, styles.get(cell.label))
            elif not isinstance(cell, str):
                style = styles["percent"] if isinstance(cell, float) else None
                sheet.write_number(row, column, cell, style)
            elif cell:
                over_text = isinstance(table[-1][column], str)
                name = "text" if row else "heading" if over_text else "number heading"
                sheet.write_string(row, column, _plain(cell), styles[name])
    for column, (heading, *cells) in enumerate(zip(*table, strict=True)):
        # A heading wraps on to three lines, beside its filter button.
        needed = max(10, min(_width(heading), 12), *map(_width, set(cells)))
        sheet.set_column(column, column, min(needed + 3, _WIDEST_COLUMN))
    sheet.set_row(0, 46)
    sheet.freeze_panes(1, 1)
    sheet.autofilter(0, 0, len(table) - 1, len(table[0]) - 1)
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)
    sheet.set_paper(9)  # A4
    sheet.repeat_rows(0)


def _plain(text: str) -> str:
    """XlsxWriter takes a string between <r> and </r> for markup, and copies it in unescaped."""
    return printable(text) + (" " if text.endswith("</r>") else "")


def _width(cell: Cell) -> int:
    return len(f"({cell.label}) {cell.value}" if isinstance(cell, Mark) else str(cell))
