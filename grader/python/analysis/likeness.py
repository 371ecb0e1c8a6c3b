"""A program's statements with the names, comments and layout taken out, so that copies match."""

import builtins
import keyword
import re
from collections.abc import Sequence
from typing import NamedTuple

from grader.python.source.tokens import Token, logical_lines, statements

_SUBROUTINE = re.compile(r"^(?=[ \t]*(?:def|class) )", re.MULTILINE)
#: Names that a copier is not free to change.
_FIXED = frozenset([*keyword.kwlist, *dir(builtins)])
_METHODS = frozenset([*dir(str), *dir(list), *dir(dict), *dir(set)])
#: Brackets can be added, and commas left to trail, with no change of meaning.
_OPTIONAL = frozenset("(),")


class Statement(NamedTuple):
    first_line: int
    last_line: int
    #: Its tokens, with "" for each name that the student chose.
    shape: tuple[str, ...]
    #: Those names, in order.
    names: tuple[str, ...]


def subroutines_of(text: str) -> list[str]:
    """The text, cut before each definition."""
    return _SUBROUTINE.split(text)


def statements_of(text: str) -> list[Statement]:
    """Broken code and Python 2 are read too."""
    parts = (part for line in logical_lines(text) for part in statements(line))
    return [_statement(part) for part in parts if any(token.kind != "string" for token in part)]


def _statement(tokens: Sequence[Token]) -> Statement:
    shape, names = [], []
    for at, token in enumerate(tokens):
        is_attribute = at > 0 and tokens[at - 1].text == "."
        if token.kind == "name" and token.text not in (_METHODS if is_attribute else _FIXED):
            shape.append("")
            names.append(token.text)
        elif token.kind == "string":
            wording = re.sub(r"\{[^{}]*\}|\W", "", token.text[len(token.prefix) :])
            shape.append(f'"{wording.casefold()}')
        elif token.text not in _OPTIONAL:
            shape.append(token.text)
    last_line = tokens[-1].line + tokens[-1].text.count("\n")
    return Statement(tokens[0].line, last_line, tuple(shape), tuple(names))
