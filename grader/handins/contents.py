"""Reads what a file holds, taking the code out of a notebook, a Word file or a saved shell."""

import zipfile
from contextlib import suppress

import msgspec

from grader.files import decode, decode_python
from grader.handins.records import File
from grader.handins.unpack import DAMAGE, METHODS
from grader.python.source import glance

_MOST_BYTES = 200_000
_MOST_OF_A_DOCUMENT = 10_000_000
_BY_HAND = "Read it and mark it yourself, or save its code as a .py file and mark that."


def read(file: File) -> None:
    """Fills in a file's form and text, and its flaw if it cannot surely be marked."""
    kind = file.kind
    if kind not in ("python", "source", "text", "document") and not file.given_by_name:
        return
    try:
        with file.path.open("rb") as stream:
            data = stream.read(_MOST_BYTES)
    except OSError as error:
        if kind in ("python", "source"):
            file.form, file.flaw = "code", f"{file.name} cannot be opened: {error.strerror}."
        return
    text = data.decode(errors="replace") if kind == "document" else decode_python(data)
    other = glance.other_format(data, text, file.name)
    container = other.kind if other else ""
    if kind == "source" or container in ("notebook", "other language"):
        file.form = "code"
    elif kind == "document" or container == "shell session" or (other and kind == "python"):
        file.form = "document"
    elif kind == "python":
        file.form = "blank" if glance.is_blank(text) else "code"
    elif glance.reads_as_code(text):
        file.form = "code"
    else:
        return
    file.text = text
    if other or kind in ("source", "document"):
        what = "written in another language" if kind == "source" else "a document"
        reason = other.reason if other else f"{file.name} is not a Python program: it is {what}."
        file.flaw = f"{reason} {_BY_HAND}"
        _recover(file, "word document" if file.name.lower().endswith(".docx") else container)


def words_in(file: File) -> str:
    """What a teacher can read of a file that is not marked."""
    if file.is_recovered or file.kind == "source":
        return file.text
    if file.kind == "text":
        with suppress(OSError), file.path.open("rb") as stream:
            return decode(stream.read(_MOST_BYTES))
    return ""


def _recover(file: File, container: str) -> None:
    from grader.python.source import sections

    if container == "notebook":
        cells = _notebook_cells(file)
    elif container == "word document":
        cells = [_word_text(file)]
    elif container == "shell session":
        cells = sections.shell_entries(file.text)
    else:
        return
    if cells:
        file.text, file.is_recovered = sections.joined(cells)[:_MOST_BYTES], True
        # Outside a notebook, a stray line or two may be no more than a try at something.
        is_program = file.form == "code" or glance.reads_as_code(file.text)
        if is_program and len(file.text) < _MOST_BYTES and sections.is_one_program(cells):
            file.flaw = ""


def _notebook_cells(file: File) -> list[str]:
    try:
        with file.path.open("rb") as stream:
            cells = msgspec.json.decode(decode(stream.read(_MOST_OF_A_DOCUMENT)))["cells"]
        code = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    except (OSError, ValueError, KeyError, TypeError, RecursionError):
        return []
    return [cell for cell in code if cell.strip()]


def _word_text(file: File) -> str:
    """Only the body is unpacked, so that pictures and padding cost nothing."""
    from docx.oxml.parser import parse_xml

    try:
        with zipfile.ZipFile(file.path) as document:
            body = document.getinfo("word/document.xml")
            if body.compress_type not in METHODS or body.file_size > _MOST_OF_A_DOCUMENT:
                return ""
            with document.open(body) as stream:
                root = parse_xml(stream.read(_MOST_OF_A_DOCUMENT))
        # A run may lie inside a link or a tracked change.
        paragraphs = [each.xpath("./w:r | ./*/w:r") for each in root.body.xpath(".//w:p")]
    except (*DAMAGE, KeyError, SyntaxError, AttributeError):  # lxml's errors are SyntaxErrors
        return ""
    lines = ("".join(run.text for run in runs) + "\n" for runs in paragraphs)
    return "".join(lines).replace("\xa0", " ")
