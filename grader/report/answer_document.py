"""A student's answer document for the exam: source code and real transcripts, as a Word file."""

from __future__ import annotations

import io
import os
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from grader.files import write_atomically
from grader.model.result import PointResult, QuestionResult, Result, Screen, StudentResult
from grader.model.wording import counted, printable
from grader.report.audience import for_students
from grader.report.summary import abridged

if TYPE_CHECKING:
    from docx.document import Document
    from docx.text.paragraph import Paragraph

_LINES_FOR_A_WRITTEN_ANSWER = 5
_MOST_TRANSCRIPT_LINES = 600


def write_answer_document(result: Result, student: StudentResult, folder: Path) -> Path:
    """Write answers/KEY.docx in `folder`, with the items in the paper's order."""
    (student,) = for_students(replace(result, students=(student,))).students
    document = _blank_document(printable(result.title or result.paper), printable(student.name))
    for question in student.questions:
        document.add_heading(printable(question.heading), level=1)
        if question.status != "attempted":
            document.add_paragraph(f"This question was {question.status}.", "Caption")
        items = [point.item for point in question.paper_points]
        for item in dict.fromkeys(items + [listing.item for listing in question.listings]):
            _add_item(document, question, item)
    document.core_properties.identifier = _digest(document.part.blob)
    data = io.BytesIO()
    document.save(data)
    # Written answers are typed into this file, so one that has been edited is kept.
    names = (f"{student.key} ({copy})" if copy > 1 else student.key for copy in count(1))
    path = next(filter(_replaceable, (folder / "answers" / f"{name}.docx" for name in names)))
    write_atomically(path, data.getvalue())
    return path


def _digest(body: bytes) -> str:
    from hashlib import sha256

    return sha256(body).hexdigest()


def _replaceable(path: Path) -> bool:
    """Whether there is no such file, or its body is still the one whose digest it carries."""
    from zipfile import BadZipFile, ZipFile

    try:
        with ZipFile(path) as package:
            digest = _digest(package.read("word/document.xml"))
            return digest.encode() in package.read("docProps/core.xml")
    except (OSError, BadZipFile, KeyError):
        return not os.path.lexists(path)


def _blank_document(title: str, name: str) -> Document:
    import docx
    from docx.enum.style import WD_STYLE_TYPE
    from docx.shared import Mm, Pt, RGBColor

    document = docx.Document()
    page = document.sections[0]
    page.page_width, page.page_height = Mm(210), Mm(297)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Mm(20)
    page.footer.paragraphs[0].text = f"{name} \N{MIDDLE DOT} {title}"
    properties = document.core_properties
    # Word refuses a longer property, and the template's own name the library.
    properties.title, properties.author, properties.comments = title[:255], name[:255], ""
    properties.last_modified_by = ""
    properties.created = properties.modified = datetime.now(UTC)
    document.styles["Normal"].font.name = "Calibri"
    caption = document.styles["Caption"]
    caption.font.bold, caption.font.color.rgb = False, RGBColor(0x55, 0x55, 0x55)
    caption.paragraph_format.space_before = caption.paragraph_format.space_after = Pt(4)
    caption.paragraph_format.keep_with_next = True
    code = document.styles.add_style("Code", WD_STYLE_TYPE.PARAGRAPH)
    code.font.name, code.font.size, code.font.no_proof = "Courier New", Pt(9), True
    code.paragraph_format.space_after, code.paragraph_format.line_spacing = Pt(0), 1
    document.add_heading("Answer document", level=0)
    document.add_paragraph(f"{title}\nName: {name}")
    document.add_paragraph(
        "Each transcript is a real run of the program. What was typed is bold and underlined."
    )
    return document


def _add_item(document: Document, question: QuestionResult, item: str) -> None:
    points = [point for point in question.paper_points if point.item == item]
    listings = [listing for listing in question.listings if listing.item == item]
    tests = [point for point in points if point.screen_capture]
    marks = counted(sum(point.out_of for point in points), "mark")
    document.add_heading(printable(f"Item {item} ({marks})") if item else marks, level=2)
    for listing in listings:
        document.add_paragraph(printable(f"Source code from {listing.file}"), "Caption")
        code = printable(listing.code.expandtabs(4).rstrip())
        _box(document).add_run(code)
    _add_tests(document, tests)
    if not listings and not tests:
        document.add_paragraph("Put your answer here.", "Caption")
        _box(document, "Normal").add_run("\n" * (_LINES_FOR_A_WRITTEN_ANSWER - 1))


def _add_tests(document: Document, tests: list[PointResult]) -> None:
    """Each run once, though several points may be about it."""
    titles: dict[Screen, str] = {}
    for point in tests:
        for screen in point.screens:
            titles.setdefault(screen, point.for_)
    for screen, title in titles.items():
        document.add_paragraph(printable(title), "Caption")
        _add_transcript(_box(document), screen)
    if tests and not titles:
        document.add_paragraph("There is no transcript, because this test was not run.")


def _add_transcript(paragraph: Paragraph, screen: Screen) -> None:
    for position, line in enumerate(abridged(screen.lines, _MOST_TRANSCRIPT_LINES)):
        text = printable(line.text.expandtabs())
        paragraph.add_run(f"\n{text}" if position else text).italic = line.remark or None
        if line.typed:
            typed = paragraph.add_run(printable(line.typed))
            typed.bold = typed.underline = True


def _box(document: Document, style: str = "Code") -> Paragraph:
    """An empty paragraph with a border round it."""
    table = document.add_table(rows=1, cols=1, style="Table Grid")
    paragraph: Paragraph = table.cell(0, 0).paragraphs[0]
    paragraph.style = style
    return paragraph
