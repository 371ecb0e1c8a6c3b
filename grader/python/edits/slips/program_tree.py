"""The tree of a whole program, in which slips are looked for."""

import ast
import re
from collections.abc import Iterable
from typing import TypeVar

from grader.python.analysis.outline import Outline
from grader.python.source.tokens import Edit
from grader.python.source.tree import (
    Node,
    SourceTree,
    columns_of,
    is_a_docstring,
    last_line,
)

Kind = TypeVar("Kind")


class ProgramTree(SourceTree):
    """Its nodes are those of the program as it is run, and its text is the student's own."""

    def __init__(self, outline: Outline) -> None:
        super().__init__(outline.source.text, ast.Module([n.node for n in outline.statements], []))
        self.outline, self._as_run = outline, outline.source.python3.split("\n")

    def scope_of(self, node: ast.AST) -> ast.FunctionDef | ast.Module:
        return next((n for n in self.above(node) if isinstance(n, ast.FunctionDef)), self.root)

    def every(self, kind: type[Kind], within: ast.AST | None = None) -> list[Kind]:
        """In the order of the file."""
        nodes = self.outline.nodes if within in (None, self.root) else ast.walk(within or self.root)
        return sorted((node for node in nodes if isinstance(node, kind)), key=position)

    def on_line(self, kind: type[Kind], line: int) -> list[Kind]:
        spans = ((n, position(n)[0], getattr(n, "end_lineno", 0)) for n in self.every(kind))
        return [node for node, first, last in spans if first <= line <= last]

    def span(self, node: Node) -> tuple[int, int]:
        """Raises LookupError where converting the text to Python 3 has left nothing like it."""
        first, last = node.lineno, last_line(node)
        if all(self.rows[at - 1] == self._as_run[at - 1] for at in (first, last)):
            return super().span(node)
        row, (start, end) = self._as_run[first - 1], columns_of(node, self._as_run)
        words = row[start:end] if first == last else "\n"
        pattern = re.compile(rf"(?<!\w)(?:raw_)?{re.escape(words)}(?!\w)")
        own = list(pattern.finditer(self.rows[first - 1]))[len(pattern.findall(row[:start]))]
        return self.row_start(first) + own.start(), self.row_start(first) + own.end()

    def wrapped(self, nodes: Iterable[ast.expr], before: str, after: str = ")") -> list[Edit]:
        spans = map(self.span, nodes)
        return [edit for a, b in spans for edit in ((a, a, before), (b, b, after))]

    def put_before(self, statement: ast.stmt, code: str) -> Edit:
        decorators = getattr(statement, "decorator_list", [])
        at = self.row_start(min(each.lineno for each in (statement, *decorators)))
        return at, at, f"{self.indent(statement)}{code}\n"

    def put_after(self, statement: ast.stmt, code: str) -> Edit:
        at = self.row_start(last_line(statement) + 1) - 1
        return at, at, f"\n{self.indent(statement)}{code}"


def position(node: object) -> tuple[int, int]:
    return getattr(node, "lineno", 0), getattr(node, "col_offset", 0)


def first_action(body: list[ast.stmt]) -> ast.stmt:
    """The first statement that is not a docstring or a `__future__` import."""
    acting = (
        each
        for each in body
        if not is_a_docstring(each) and getattr(each, "module", "") != "__future__"
    )
    return next(acting, body[0])
