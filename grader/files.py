"""Reading text as people save it, and writing files so that none is ever half written."""

import os
import time
import tokenize
from pathlib import Path

from grader.model.errors import GraderError

# The first that fits is taken. cp1252 is what Windows saves, and Latin-1 fits any bytes.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]
#: Windows refuses a rename while a scanner, a synchroniser or any reader has either file open.
_RETRY_SECONDS = (0.01, 0.05, 0.2, 0.5, 1.0)


def as_text(data: bytes) -> str:
    """The text of a file, with its own line ends. Never fails."""
    try:
        # Nearly every file is UTF-8, and the library takes longer to import than a file to mark.
        text = data.decode()
    except UnicodeDecodeError:
        text = _in_another_encoding(data)
    # No text has nulls or a byte-order mark in it, and some Windows tools still append Ctrl-Z.
    return text.replace("\0", "").lstrip("\ufeff").removesuffix("\x1a")


def _in_another_encoding(data: bytes) -> str:
    from charset_normalizer import from_bytes

    # Its guesses from how the letters look would misread a short file with a £ in it, and it
    # would take `encoding="latin-1"` in a program for a declaration. So both are turned off.
    matches = from_bytes(
        data,
        cp_isolation=_ENCODINGS,
        steps=1,
        chunk_size=1,
        threshold=99,
        preemptive_behaviour=False,
    )
    return str(matches.best())


def decode(data: bytes) -> str:
    """The text of a file, with "\\n" line ends."""
    return as_text(data).replace("\r\n", "\n").replace("\r", "\n")


def decode_python(data: bytes) -> str:
    """A program's text as Python reads it, coding line included.

    What Python would refuse, such as Notepad's older encodings, is read as any other text is.
    """
    try:
        encoding, _ = tokenize.detect_encoding(iter(data.splitlines(keepends=True)).__next__)
        return decode(data.decode(encoding).encode(errors="replace"))
    except (SyntaxError, ValueError, LookupError):
        return decode(data)


def is_binary(text: str) -> bool:
    """Whether this was decoded from data, such as a zip or a picture, and not from text."""
    return any(control in text for control in "\1\2\3\4\5\6")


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
            _rename(unfinished, path)
        finally:
            unfinished.unlink(missing_ok=True)
    except OSError as error:
        advice = " If it is open in another program, close it." if path.is_file() else ""
        raise GraderError(f"Cannot write {path}: {error.strerror}.{advice}") from error


def _rename(old: Path, new: Path) -> None:
    for pause in _RETRY_SECONDS:
        try:
            return os.replace(old, new)
        except PermissionError:
            time.sleep(pause)
    return os.replace(old, new)
