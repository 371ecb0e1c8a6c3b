"""A program that parses, with the means to edit the student's own text at any of its nodes."""

import ast
import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import accumulate
from typing import TypeVar

from grader.python.analysis.outline import Outline
from grader.python.source.tokens import Edit

Node = TypeVar("Node")


class Survey:
    def __init__(self, outline: Outline) -> None:
        self.outline, self.text = outline, outline.source.text
        self.tree = ast.Module([each.node for each in outline.statements], [])
        self._rows, self._as_run = self.text.split("\n"), outline.source.python3.split("\n")
        self._starts = [0, 0, *accumulate(len(row) + 1 for row in self._rows)]

    @cached_property
    def parents(self) -> dict[ast.AST, ast.AST]:
        return {child: node for node in ast.walk(self.tree) for child in ast.iter_child_nodes(node)}

    def around(self, node: ast.AST) -> Iterator[ast.AST]:
        while node in self.parents:
            node = self.parents[node]
            yield node

    def scope_of(self, node: ast.AST) -> ast.FunctionDef | ast.Module:
        return next((n for n in self.around(node) if isinstance(n, ast.FunctionDef)), self.tree)

    def every(self, kind: type[Node], within: ast.AST | None = None) -> list[Node]:
        """In the order of the file."""
        nodes = self.outline.nodes if within in (None, self.tree) else ast.walk(within or self.tree)
        return sorted((node for node in nodes if isinstance(node, kind)), key=position)

    def on_line(self, kind: type[Node], line: int) -> list[Node]:
        spans = ((n, position(n)[0], getattr(n, "end_lineno", 0)) for n in self.every(kind))
        return [node for node, first, last in spans if first <= line <= last]

    def span(self, node: ast.expr | ast.stmt) -> tuple[int, int]:
        """Raises LookupError where converting the text to Python 3 has left nothing like it."""
        first, last = node.lineno, node.end_lineno or node.lineno
        start, end = self._column(first, node.col_offset), self._column(last, node.end_col_offset)
        if all(self._rows[at - 1] == self._as_run[at - 1] for at in (first, last)):
            return self._starts[first] + start, self._starts[last] + end
        row = self._as_run[first - 1]
        words = row[start:end] if first == last else "\n"
        pattern = re.compile(rf"(?<!\w)(?:raw_)?{re.escape(words)}(?!\w)")
        own = list(pattern.finditer(self._rows[first - 1]))[len(pattern.findall(row[:start]))]
        return self._starts[first] + own.start(), self._starts[first] + own.end()

    def _column(self, line: int, offset: int | None) -> int:
        return len(self._as_run[line - 1].encode()[:offset].decode(errors="ignore"))

    def code(self, node: ast.expr | ast.stmt) -> str:
        return self.text[slice(*self.span(node))]

    def wrapped(self, nodes: Iterable[ast.expr], before: str, after: str = ")") -> list[Edit]:
        spans = map(self.span, nodes)
        return [edit for a, b in spans for edit in ((a, a, before), (b, b, after))]

    def row_start(self, line: int) -> int:
        return self._starts[line]

    def indent_of(self, statement: ast.stmt) -> str:
        row = self._rows[statement.lineno - 1]
        return row[: len(row) - len(row.lstrip())]

    def put_before(self, statement: ast.stmt, code: str) -> Edit:
        decorators = getattr(statement, "decorator_list", [])
        at = self._starts[min(each.lineno for each in (statement, *decorators))]
        return at, at, f"{self.indent_of(statement)}{code}\n"

    def put_after(self, statement: ast.stmt, code: str) -> Edit:
        at = self._starts[(statement.end_lineno or statement.lineno) + 1] - 1
        return at, at, f"\n{self.indent_of(statement)}{code}"


def position(node: object) -> tuple[int, int]:
    return getattr(node, "lineno", 0), getattr(node, "col_offset", 0)


def is_read(node: ast.Name | ast.Attribute | ast.Subscript) -> bool:
    return isinstance(node.ctx, ast.Load)


def is_text(node: ast.AST) -> bool:
    return isinstance(node, ast.JoinedStr) or (
        isinstance(node, ast.Constant) and isinstance(node.value, str)
    )


def called_name(node: ast.AST | None) -> str:
    """The subroutine or method that a node calls, if it is a call."""
    called = node.func if isinstance(node, ast.Call) else None
    return getattr(called, "id", "") or getattr(called, "attr", "")


def first_action(body: list[ast.stmt]) -> ast.stmt:
    """The first statement that is not a docstring or a `__future__` import."""
    acting = (
        each
        for each in body
        if not (isinstance(each, ast.Expr) and isinstance(each.value, ast.Constant))
        and getattr(each, "module", "") != "__future__"
    )
    return next(acting, body[0])
