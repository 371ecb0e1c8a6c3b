"""A syntax tree beside its text, so that the text can be edited at any node."""

import ast
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate

Node = ast.expr | ast.stmt


class SourceTree:
    def __init__(self, text: str, root: ast.Module) -> None:
        self.text, self.root, self.rows = text, root, text.split("\n")
        self._starts = [0, *accumulate(len(row) + 1 for row in self.rows)]

    @cached_property
    def parents(self) -> dict[ast.AST, ast.AST]:
        return {child: node for node in ast.walk(self.root) for child in ast.iter_child_nodes(node)}

    def above(self, node: ast.AST) -> Iterator[ast.AST]:
        """The nodes that hold it, the innermost first."""
        while node in self.parents:
            node = self.parents[node]
            yield node

    def row_start(self, line: int) -> int:
        return self._starts[line - 1]

    def span(self, node: Node) -> tuple[int, int]:
        """Where it starts and ends in the text."""
        start, end = columns_of(node, self.rows)
        return self.row_start(node.lineno) + start, self.row_start(last_line(node)) + end

    def source(self, node: Node) -> str:
        return self.text[slice(*self.span(node))]

    def indent(self, statement: ast.stmt) -> str:
        row = self.rows[statement.lineno - 1]
        return row[: len(row) - len(row.lstrip())]


def columns_of(node: Node, rows: list[str]) -> tuple[int, int]:
    """Its first and last column in characters. The tree counts them in bytes."""
    start = rows[node.lineno - 1].encode()[: node.col_offset]
    end = rows[last_line(node) - 1].encode()[: node.end_col_offset]
    return len(start.decode(errors="ignore")), len(end.decode(errors="ignore"))


def last_line(node: Node) -> int:
    return node.end_lineno or node.lineno


def called(node: ast.AST | None) -> str:
    """The name of the function or method that a node calls, if it is a call."""
    function = node.func if isinstance(node, ast.Call) else None
    return getattr(function, "id", "") or getattr(function, "attr", "")


def is_read(node: ast.Name | ast.Attribute | ast.Subscript) -> bool:
    return isinstance(node.ctx, ast.Load)


def is_text(node: ast.AST) -> bool:
    return isinstance(node, ast.JoinedStr) or (
        isinstance(node, ast.Constant) and isinstance(node.value, str)
    )


def is_a_docstring(node: ast.stmt) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
