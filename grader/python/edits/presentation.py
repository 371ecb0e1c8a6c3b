"""Edits to how a program shows its results: its words, and the form of its numbers."""

import ast
from collections.abc import Iterator

from grader.python.edits.passage import Passage, Patch
from grader.python.source.tree import (
    called,
)

_FORMS = (".2f", ".1f", "02")


def reformings(text: str) -> Iterator[Patch]:
    """Each gives one displayed value fixed decimals or a leading nought. The last lines first."""
    passage = Passage(text)
    for node in reversed([each for nodes in passage.scopes.values() for each in nodes]):
        parent = passage.parents[node]
        if not isinstance(node, ast.expr) or isinstance(node, ast.Constant | ast.JoinedStr):
            continue
        if isinstance(parent, ast.FormattedValue):
            start = passage.span(node)[1]
            for form in _FORMS:
                yield Patch(2, "format", node.lineno, start, text.find("}", start), f":{form}")
        elif called(node) == "str" or called(parent) == "print":
            inner = getattr(node, "args", [node])[0] if called(node) in ("str", "round") else node
            for form in _FORMS if node is not getattr(parent, "func", None) else ():
                shown = f'format({passage.source(inner)}, "{form}")'
                yield passage.replacing(node, shown, 2, "format")


def rewording(text: str, shown: str, wanted: str) -> Patch | None:
    """Puts the `wanted` words in place of the string that made the line `shown`."""
    passage = Passage(text)
    strings = [
        (len(words), node, node.value.replace(words, wanted))
        for nodes in passage.scopes.values()
        for node in nodes
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
        if (words := node.value.strip().rstrip(":").strip()) and words in shown
    ]
    if not strings:
        return None
    _, node, value = max(strings, key=lambda each: each[0])
    quote = passage.source(node)[-1]
    written = quote + repr(value)[1:-1] + quote if quote not in value else repr(value)
    return passage.replacing(node, written, 1, "wording")
