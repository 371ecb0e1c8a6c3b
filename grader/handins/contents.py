"""Reads as much of a file as is needed to tell what it is."""

import re
import sys

from grader.files import decode
from grader.handins.records import File

_MOST_BYTES = 200_000
_IMPORT = re.compile(
    r"(?:^|[;:])[ \t]*(?:from[ \t]+([\w.]+)[ \t]+)?import[ \t]+\(?([\w.,* \t]*)", re.MULTILINE
)
_STATEMENT = re.compile(
    r"^[ \t]*(?:(?:def|class|while|for|if|elif) .*:[ \t]*(?:#.*)?$|import \w|from \S+ import "
    r"|print[ \t]*[(\"'\u201c]|[A-Za-z_][\w.\[\]]*[ \t]*[-+]?=[^=]|\w+\(.*\)[ \t]*$)",
    re.MULTILINE,
)
_SHELL = re.compile(r"\A\s*Python \d\.\d+\S* \(|^(?:>>> )?=+ RESTART\b", re.MULTILINE)
_OPENING_DOCSTRING = re.compile(r"\A\s*(\"{3}|'{3}).*?\1", re.DOTALL)
_COMMENT_LINE = re.compile(r"^[ \t]*#.*", re.MULTILINE)


def text_of(file: File) -> str:
    """The start of a file as text. Raises OSError."""
    with file.path.open("rb") as stream:
        return decode(stream.read(_MOST_BYTES))


def text_of_document(file: File) -> str:
    """The words in a Word file or a notebook; nothing for other documents, or a damaged one."""
    import zipfile
    import zlib

    name = file.name.lower()
    try:
        if name.endswith((".ipynb", ".rtf")):
            return text_of(file)
        if not name.endswith(".docx"):
            return ""
        with zipfile.ZipFile(file.path) as document:
            body = document.getinfo("word/document.xml")
            if body.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                return ""
            with document.open(body) as stream:
                markup = stream.read(10 * _MOST_BYTES).decode(errors="replace")
    except (zipfile.BadZipFile, zlib.error, KeyError, EOFError, OSError, ValueError, RuntimeError):
        return ""
    return re.sub(r"<[^<>]*>", "", markup.replace("</w:p>", "\n"))[:_MOST_BYTES]


def is_blank(text: str) -> bool:
    """Whether there is nothing in a program but comments."""
    return not _OPENING_DOCSTRING.sub("", _COMMENT_LINE.sub("", text)).strip()


def is_saved_shell(text: str) -> bool:
    """Whether this is IDLE's record of a run, unless it was only pasted under the program."""
    shell = _SHELL.search(text) if "RESTART" in text or "Python " in text[:80] else None
    return shell is not None and not _STATEMENT.search(text, 0, shell.start())


def reads_as_code(text: str) -> bool:
    """Whether a file that is not called .py holds Python, rather than prose or data."""
    lines = sum(1 for line in text.splitlines() if line.strip())
    return "\0" not in text and len(_STATEMENT.findall(text)) >= max(2, lines / 4)


def fingerprint(text: str) -> int:
    """The same for two texts that differ only in blank lines and spaces at the ends of lines."""
    return hash(tuple(filter(None, map(str.rstrip, text.splitlines()))))


def imports_of(text: str) -> frozenset[str]:
    """The dotted names of the modules that a program may import."""
    if "import" not in text:
        return frozenset()
    modules = set()
    for package, names in _IMPORT.findall(text):
        package = package.strip(".")
        modules.add(package)
        for name in filter(None, map(str.split, names.split(","))):
            modules.add(f"{package}.{name[0]}".strip(".*"))
    return frozenset(modules - {""})


def is_standard_module(name: str) -> bool:
    return name in sys.stdlib_module_names
