"""Recognises what students hand in by mistake in place of a program."""

import re

from grader.python.source.text import SourceProblem, SourceText

_COPY_THE_CODE = (
    "Hand in the .py file itself, or paste the code into your Python editor and save it from there."
)
_FIND_THE_FILE = "Find the .py file that you saved from your Python editor, and hand that in."

# Each kind: what the file is, and the cure.
_KINDS = {
    "word document": ("a Word document", _COPY_THE_CODE),
    "office document": ("an office document", _COPY_THE_CODE),
    "pdf": ("a PDF", _COPY_THE_CODE),
    "rich text": (
        "a rich text (RTF) document, as saved by WordPad or TextEdit",
        _COPY_THE_CODE,
    ),
    "web page": ("a web page", "Download the .py file itself, not the page that shows it."),
    "image": ("a picture", f"A screenshot cannot be run. {_FIND_THE_FILE}"),
    "archive": ("a zip or other archive", "Unpack it, and hand in the .py file that is inside."),
    "shortcut": (
        "a shortcut, which only points to a file somewhere else",
        f"The code is not inside it. {_FIND_THE_FILE}",
    ),
    "compiled": ("compiled code", _FIND_THE_FILE),
    "notebook": (
        "a Jupyter or Colab notebook",
        "Export or download it as a Python (.py) file, and hand that in.",
    ),
    "shell session": (
        "a saved Python shell, which records a run",
        "In IDLE choose File > New File, put your code in that window and save it from there.",
    ),
    "other language": ("written in another language", "Only Python answers can be marked."),
    "damaged": ("full of empty bytes, like a file whose saving was cut short", _FIND_THE_FILE),
    "not text": ("some kind of data", _FIND_THE_FILE),
}

# The first that matches wins. Office files are containers, so their inner names tell them apart.
_BY_BYTES = (
    ("word document", rb"PK\x03\x04.*word/(?:document|_rels)"),
    ("word document", rb"\xd0\xcf\x11\xe0.*W\0o\0r\0d\0D\0o\0c"),
    ("office document", rb"\xd0\xcf\x11\xe0|PK\x03\x04.*(?:Content_Types|opendocument|\.iwa)"),
    ("archive", rb"PK\x03\x04|PK\x05\x06|Rar!\x1a|7z\xbc\xaf|\x1f\x8b|\xfd7zXZ|.{257}ustar[\0 ]"),
    ("pdf", rb"%PDF-"),
    ("image", rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|BM.{4}\0{4}|II\*\0|MM\0\*|RIFF.{4}WEBP"),
    ("image", rb"\0.{3}ftyp(?:hei|mif|avif)"),
    ("shortcut", rb"L\0\0\0\x01\x14\x02\0|book\0\0\0\0mark"),
    ("compiled", rb"..\r\n[\0-\3]\0\0\0|MZ.\0|\x7fELF"),
    ("damaged", rb"\0+\Z"),
)
_BY_TEXT = (
    ("rich text", r"\{\\rtf"),
    ("notebook", r'\{(?=.*"cell_type"|.*"nbformat")\s*"(?:cells|metadata|nbformat)"\s*:'),
    ("shortcut", r"\[(?:InternetShortcut|Desktop Entry|\{000214A0)|<\?xml.*<plist"),
    ("web page", r"(?i:<!doctype html|<html|<head)"),
    ("shell session", r"Python \d\.\d+\S* [(|]|>>>|=+ RESTART"),
)
_OTHER_LANGUAGE = re.compile(
    r"^[ \t]*(?:End (?:Sub|Module)\s*?$|[Ee]nd\.[ \t]*$|#include *<|using System;"
    r"|(?:public )?static void [Mm]ain\b)",
    re.MULTILINE,
)
_PYTHON = re.compile(r"^(?:def \w+\(.*\):|import \w+$|if __name__)", re.MULTILINE)
_CONTROL = re.compile("[\x01-\x08\x0e-\x1a\x1c-\x1f]")


def other_kind_of_file(data: bytes, text: str, name: str) -> SourceText | None:
    """The refusal of a file that is no Python program at all. `text` is `data`, decoded."""
    kind = _kind(data, text)
    if kind is None:
        return None
    what, advice = _KINDS[kind]
    problem = SourceProblem(kind, f"{name} is not a Python program: it is {what}.", advice)
    readable = kind in ("shell session", "other language", "notebook")
    return SourceText(name, text if readable else "", "", problem=problem)


def _kind(data: bytes, text: str) -> str | None:
    for kind, signature in _BY_BYTES:
        if re.match(signature, data, re.DOTALL):
            return kind
    for kind, opening in _BY_TEXT:
        if re.match(opening, text.lstrip(), re.DOTALL):
            return kind
    # A stray control character or two leaves a program that is worth explaining.
    if len(_CONTROL.findall(text)) > 3 + len(text) // 50:
        return "not text"
    if _OTHER_LANGUAGE.search(text) and not _PYTHON.search(text):
        return "other language"
    return None
