"""A few whole top-level statements, as text that can be edited in place."""

import ast
import builtins
import keyword
import re
import warnings
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from grader.python.source.tree import (
    Node,
    SourceTree,
    is_a_docstring,
    last_line,
)

Scope = ast.FunctionDef | ast.Module

_FIXED_WORDS = frozenset([*keyword.kwlist, *dir(builtins)])
_TOKEN = re.compile(r""""[^"\n]*"|'[^'\n]*'|#.*|\.?[^\W\d]\w*|\s+""")
_BINDS_TIGHTLY = (
    *(ast.Name, ast.Constant, ast.Call, ast.Attribute, ast.Subscript),
    *(ast.List, ast.Dict, ast.Set, ast.JoinedStr, ast.ListComp),
)


class Patch(NamedTuple):
    #: How unlikely it is to be what the student meant: 1 for `<` in place of `<=`, up to about 5.
    cost: float
    kind: str
    #: The line to look at, from 1.
    line: int
    #: It puts `text` in place of these characters.
    start: int
    end: int
    text: str
    #: It can matter only to a run that passes through one of these lines, or `line`.
    near: tuple[int, ...] = ()
    #: It makes the same change again, so many lines below `line`.
    repeats: tuple[int, ...] = ()

    def applied_to(self, text: str) -> str:
        return text[: self.start] + self.text + text[self.end :]


class Gap(NamedTuple):
    """A place in a block where a statement could go."""

    owner: ast.AST
    block: list[ast.stmt]
    at: int
    #: It comes after this line.
    line: int
    indent: str


@lru_cache(maxsize=20_000)
def nameless(code: str) -> str:
    """What is left of some code without its spacing, its comments and the names that it chose."""

    def kept(found: re.Match[str]) -> str:
        token = found[0]
        if token[0] in "\"'":
            return f"'{token[1:-1].strip().lower()}'"
        if token[0] == "#" or token.isspace():
            return ""
        return token if token[0] == "." or token in _FIXED_WORDS else "_"

    return _TOKEN.sub(kept, code)


class Passage(SourceTree):
    def __init__(self, text: str) -> None:
        """Every line of `text` ends in a line break. Raises SyntaxError."""
        with warnings.catch_warnings(action="ignore"):
            super().__init__(text, ast.parse(text))

    def operand(self, node: ast.expr) -> str:
        """Its source, in brackets unless it is safe beside any operator."""
        return self.source(node) if isinstance(node, _BINDS_TIGHTLY) else f"({self.source(node)})"

    def replacing(self, node: Node, text: str, cost: float, kind: str) -> Patch:
        return Patch(cost, kind, node.lineno, *self.span(node), text)

    def between(self, left: ast.expr, right: ast.expr, text: str, cost: float, kind: str) -> Patch:
        """Puts another operator between two operands, leaving their brackets."""
        start, end = self.span(left)[1], self.span(right)[0]
        old = re.search(r"[^\s()\\]+(?: +(?:in|not)\b)?", self.text[start:end])
        first, last = old.span() if old else (0, 0)
        if text[0].isalpha() and not self.text[start + first - 1].isspace():
            text = f" {text} "
        return Patch(cost, kind, left.lineno, start + first, start + last, text)

    def rewriting(
        self, first: int, last: int, rows: Sequence[str], cost: float, kind: str, line: int
    ) -> Patch:
        """Puts `rows` in place of the lines from `first` to `last`, which may be none."""
        text = "".join(f"{row}\n" for row in rows)
        near = tuple(range(first - 1, last + 2))
        return Patch(
            cost, kind, line, self.row_start(first), self.row_start(last + 1), text, near=near
        )

    def inserting(self, gap: Gap, code: str, cost: float) -> Patch:
        """`code` is indented by fours, from the margin."""
        rows = [gap.indent + row.replace("    ", self.step) for row in code.split("\n")]
        edit = self.rewriting(gap.line + 1, gap.line, rows, cost, "missing step", max(gap.line, 1))
        return edit._replace(near=self.neighbours(gap))

    def neighbours(self, gap: Gap) -> tuple[int, ...]:
        beside = gap.block[max(gap.at - 1, 0) : gap.at + 1]
        return tuple(each.lineno for each in beside)

    def shifted(self, statements: Sequence[ast.stmt], indent: str) -> list[str]:
        """Their lines, at another indentation."""
        old = self.indent(statements[0])
        rows = self.rows[statements[0].lineno - 1 : last_line(statements[-1])]
        return [
            indent + row[len(old) :] if row.strip() and row.startswith(old) else row for row in rows
        ]

    @cached_property
    def step(self) -> str:
        """One level of this program's indentation."""
        indents = (row[: len(row) - len(row.lstrip())] for row in self.rows if row.strip())
        return next(filter(None, indents), "    ")

    @cached_property
    def scopes(self) -> dict[Scope, list[Node]]:
        """Each subroutine's own statements and expressions, and the main block's, in order."""
        found: dict[Scope, list[Node]] = {}

        def gather(node: ast.AST, own: list[Node]) -> None:
            for child in ast.iter_child_nodes(node):
                if isinstance(child, ast.FunctionDef):
                    gather(child, found.setdefault(child, []))
                    continue
                if isinstance(child, ast.stmt) or (
                    isinstance(child, ast.expr) and self._is_placed(child)
                ):
                    own.append(child)
                gather(child, own)

        gather(self.root, found.setdefault(self.root, []))
        return found

    def _is_placed(self, node: ast.expr) -> bool:
        """Positions inside an f-string cannot be trusted before Python 3.12."""
        if not any(isinstance(each, ast.JoinedStr) for each in self.above(node)):
            return True
        return last_line(node) < len(self.rows) and nameless(self.source(node)) == nameless(
            ast.unparse(node)
        )

    def gaps(self, scope: Scope) -> list[Gap]:
        """None in a block that shares its line with its heading."""
        found = []
        owners: list[ast.AST] = [scope, *self.scopes[scope]]
        owners += [each for node in owners for each in getattr(node, "handlers", ())]
        for owner in owners:
            for block in (getattr(owner, name, None) for name in ("body", "orelse")):
                if isinstance(block, list) and block and self.starts_its_line(block[0]):
                    if self.is_elif(block[0]):
                        continue
                    indent, skipped = self.indent(block[0]), int(is_a_docstring(block[0]))
                    lines = [block[0].lineno - 1, *map(last_line, block)]
                    gaps = [Gap(owner, block, at, line, indent) for at, line in enumerate(lines)]
                    found += gaps[skipped:]
        return found

    def starts_its_line(self, node: ast.stmt) -> bool:
        return node.col_offset == len(self.indent(node))

    def is_elif(self, node: ast.stmt) -> bool:
        return isinstance(node, ast.If) and self.source(node).startswith("elif")


def parameters_of(scope: Scope) -> list[str]:
    return [each.arg for each in scope.args.args] if isinstance(scope, ast.FunctionDef) else []


def variables_of(scope: Scope, nodes: Sequence[Node]) -> list[str]:
    """In the order in which they first get a value."""
    names = (n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store))
    return list(dict.fromkeys([*parameters_of(scope), *names]))
