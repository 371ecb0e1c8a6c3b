"""Turns a file, whatever it holds, into Python 3 text or the reason why it cannot be run."""

import warnings
from pathlib import Path

from grader.files import decode
from grader.model.source import SourceProblem, SourceText

MOST_BYTES = 500_000


def read_source(path: Path, name: str) -> SourceText:
    """The program in a file. Never fails: what is wrong is in the result's `problem`."""
    try:
        with path.open("rb") as file:
            data = file.read(MOST_BYTES + 1)
    except OSError as error:
        problem = SourceProblem("unreadable", f"{name} cannot be read: {error.strerror}.")
        return SourceText(name, "", "", problem=problem)
    return source_from_bytes(data, name)


def source_from_bytes(data: bytes, name: str) -> SourceText:
    """The program in a file's contents. Never fails, and runs none of it."""
    if len(data) > MOST_BYTES:
        return SourceText(name, "", "", problem=SourceProblem("too big", f"{name} is too big."))
    text = decode(data)
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(text, name, "exec", dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        line = getattr(error, "lineno", None)
        reason = f"Python cannot understand line {line}."
        return SourceText(name, text, text, problem=SourceProblem("syntax", reason, line=line))
    return SourceText(name, text, text)
