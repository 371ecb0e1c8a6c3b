"""Reading text as people save it, and writing files so that none is ever half written."""

import codecs
import os
import re
from pathlib import Path

from grader.model.errors import GraderError

# UTF-32 comes first because its little-endian mark begins with UTF-16's.
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_CODING_LINE = re.compile(rb"(?:[^\r\n]*(?:\r\n?|\n))??[ \t\f]*#[^\r\n]*?coding[:=][ \t]*([-\w.]+)")


def encoding_of(data: bytes) -> str:
    """By byte-order mark, coding line, UTF-8 and then cp1252, which is what Windows saves."""
    for mark, encoding in _BYTE_ORDER_MARKS:
        if data.startswith(mark):
            return encoding
    start = data[:400]
    for zeros, letters, encoding in (
        (start[1::2], start[::2], "utf-16-le"),
        (start[::2], start[1::2], "utf-16-be"),
    ):
        if zeros.count(0) > 0.8 * len(zeros) and 0 not in letters:
            return encoding
    declared = _CODING_LINE.match(start)
    for encoding in ([declared[1].decode()] if declared else []) + ["utf-8"]:
        try:
            # A coding line that could be read as ASCII is wrong if it names anything wider.
            if b"#\\n".decode(encoding) == "#\\n":
                data.decode(encoding)
                return encoding
        except (ValueError, LookupError):
            continue
    return "cp1252"


def decode(data: bytes) -> str:
    """The text of a file, with "\\n" line ends. Never fails."""
    text = data.decode(encoding_of(data), errors="replace").lstrip("\ufeff")
    # Ctrl-Z is the end-of-file mark that some Windows tools still append.
    return text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\x1a")


def read_bytes(path: Path) -> bytes:
    """The contents of a file that the user named."""
    try:
        return path.read_bytes()
    except OSError as error:
        raise GraderError(f"Cannot read {path}: {error.strerror}.") from error


def path_from(folder: Path, file: Path) -> str:
    """How to name `file` from inside `folder`, with forward slashes."""
    try:
        return Path(os.path.relpath(file, folder)).as_posix()
    except ValueError:  # on another drive
        return file.resolve().as_posix()


def write_atomically(path: Path, data: bytes) -> None:
    """Replace `path` in one step, so that an interruption leaves the old file or the new."""
    unfinished = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            unfinished.write_bytes(data)
            unfinished.replace(path)
        finally:
            unfinished.unlink(missing_ok=True)
    except OSError as error:
        advice = " If it is open in another program, close it." if path.is_file() else ""
        raise GraderError(f"Cannot write {path}: {error.strerror}.{advice}") from error
