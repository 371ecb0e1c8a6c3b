"""Turns a file, whatever it holds, into Python 3 text or the reason why it cannot be run.

A clean Python 3 file needs nothing but this module and its limits: the rest is imported on use.
"""

import re
import sys
import warnings
from pathlib import Path

from grader.files import decode_python
from grader.python.source.size_limits import MOST_BYTES, TooComplexError, check_shape, too_big
from grader.python.source.text import SourceProblem, SourceText

# A Python 2 program that Python 3 can compile is told apart only by one of these.
_PYTHON2_WORDS = ("raw_input", "xrange", "python2")
_MAY_BE_ANNOTATED = re.compile(r"->|(?:^|[(,*])[ \t]*[\w.]+[ \t]*:[ \t]*[\w\"'\[]", re.MULTILINE)


def read_source(path: Path, name: str) -> SourceText:
    """The program in a file. Never fails: what is wrong is in the result's `problem`."""
    try:
        if path.exists() and not path.is_file():  # opening a pipe would wait for ever
            return _unreadable(name, "it is not an ordinary file")
        with path.open("rb") as file:
            data = file.read(MOST_BYTES + 1)
    except OSError as error:
        return _unreadable(name, error.strerror or "the system refused")
    return source_from_bytes(data, name)


def source_from_bytes(data: bytes, name: str) -> SourceText:
    """The program in a file's contents. Never fails, and runs none of it.

    A problem of kind "syntax" leaves in `python3` whatever can be recovered. Any other kind
    leaves it empty.
    """
    text = decode_python(data[:MOST_BYTES])
    if len(data) > MOST_BYTES:
        return _not_a_program(data, text, name) or SourceText(name, "", "", problem=too_big(name))
    try:
        with warnings.catch_warnings(action="ignore"):
            error = _syntax_error(text)
            # A notebook compiles, as one large dictionary, and a file of nulls as nothing.
            suspect = error is not None or text.lstrip()[:1] in ("{", "")
            if suspect and (other := _not_a_program(data, text, name)):
                return other
            if error is None and not any(word in text for word in _PYTHON2_WORDS):
                return SourceText(name, text, _with_lazy_annotations(text))
            return _nearest_python3(text, name, error)
    except (TooComplexError, RecursionError, MemoryError) as excess:
        limit = excess if isinstance(excess, TooComplexError) else TooComplexError()
        refused = SourceText(name, "", "", problem=limit.problem(name))
        return _not_a_program(data, text, name) or refused


def _unreadable(name: str, cause: str) -> SourceText:
    advice = "Check that the file opens on this computer, or hand in a fresh copy."
    problem = SourceProblem("unreadable", f"{name} cannot be read: {cause}.", advice)
    return SourceText(name, "", "", problem=problem)


def _syntax_error(text: str) -> SyntaxError | None:
    try:
        check_shape(text)
        # Not the file's name: Python would quote the faulty line from any file so called.
        compile(text, "<program>", "exec", dont_inherit=True)
    except SyntaxError as error:
        if error.msg.startswith(("too many nested", "too many levels", "too many statically")):
            raise TooComplexError(line=error.lineno) from error
        return error
    return None


def _not_a_program(data: bytes, text: str, name: str) -> SourceText | None:
    from grader.python.source.file_problems import other_kind_of_file

    return other_kind_of_file(data, text, name)


def _with_lazy_annotations(text: str) -> str:
    if sys.version_info < (3, 14) and _MAY_BE_ANNOTATED.search(text):
        from grader.python.source.newer_python import with_lazy_annotations

        return with_lazy_annotations(text)
    return text


def _nearest_python3(text: str, name: str, error: SyntaxError | None) -> SourceText:
    from grader.python.python2.signs import is_python2
    from grader.python.source.newer_python import Rewriting
    from grader.python.source.tokens import logical_lines

    lines = logical_lines(text)
    python3, python2 = text, is_python2(text, lines)
    if python2:
        from grader.python.python2.conversion import converted

        python3 = converted(text, lines)
        error = _syntax_error(python3)
    elif error and sys.version_info < (3, 14):
        rewriting = Rewriting(text, lines)
        python3, error = rewriting.text, _syntax_error(rewriting.with_stand_ins)
        if error is None and (problem := rewriting.problem()):
            return SourceText(name, text, "", problem=problem)
    if error is None:
        return SourceText(name, text, _with_lazy_annotations(python3), python2)

    from grader.python.source.syntax_errors import explain

    return SourceText(name, text, python3, python2, explain(error, text, lines, python2=python2))
