"""Edits of whole lines: a statement changed, dropped, moved, indented or added."""

import ast
from collections.abc import Collection, Iterator, Sequence
from itertools import takewhile

from grader.python.edits.operators import replacements_for
from grader.python.edits.passage import Gap, Passage, Patch, Scope, parameters_of, variables_of
from grader.python.source.tree import (
    called,
    is_a_docstring,
    is_read,
    last_line,
)

MOST_LINES = 4
_LOOPS = (ast.For, ast.While)
_JUMPS = (ast.Return, ast.Break, ast.Continue, ast.Raise)
_IN_PLACE = ("append", "extend", "insert", "remove", "reverse", "sort")
_FURTHEST_MOVE = 25
_MOST_VARIABLES = 8


class StatementEdits:
    def __init__(self, passage: Passage, scope: Scope) -> None:
        self._passage, self._scope, self._nodes = passage, scope, passage.scopes[scope]
        self._gaps = passage.gaps(scope)
        self._variables = variables_of(scope, self._nodes)
        self._returns = [each for each in self._nodes if isinstance(each, ast.Return)]

    def near(self, lines: Collection[int]) -> Iterator[Patch]:
        for node in (each for each in self._nodes if each.lineno in lines):
            if isinstance(node, ast.stmt) and not is_a_docstring(node):
                yield from self._changes(node)
            if isinstance(node, ast.If):
                yield from self._branches(node)
        for gap in self._gaps:
            if not any(line in lines for line in self._passage.neighbours(gap)):
                continue
            yield from self._additions(gap)
            if gap.at < len(gap.block) and not is_a_docstring(gap.block[gap.at]):
                yield from self._removal(gap)
                yield from self._moves(gap)
                yield from self._chained(gap)

    def _keyword(self, node: ast.stmt, old: str, new: str, cost: float, kind: str) -> Patch:
        start = self._passage.span(node)[0]
        return Patch(cost, kind, node.lineno, start, start + len(old), new)

    def _changes(self, node: ast.stmt) -> Iterator[Patch]:
        passage, source = self._passage, self._passage.source
        match node:
            case ast.While():
                yield self._keyword(node, "while", "if", 2, "loop")
            case ast.If() if not passage.is_elif(node):
                yield self._keyword(node, "if", "elif", 1.5, "branch")
                yield self._keyword(node, "if", "while", 1.2, "loop")
            case ast.If():
                yield self._keyword(node, "elif", "if", 1.8, "branch")
            case ast.Break() | ast.Continue() | ast.Pass():
                yield from (passage.replacing(node, n, 2, "jump") for n in ("break", "continue"))
                if sum(isinstance(each, _LOOPS) for each in passage.above(node)) > 1:
                    yield passage.replacing(node, "raise SystemExit", 2.2, "jump")
                for cost, value in self._results() if self._returns else ():
                    yield passage.replacing(node, f"return {value}", cost + 0.8, "jump")
            case ast.AugAssign():
                for cost, sign in [*replacements_for(node.op), (2, "")]:
                    yield passage.between(node.target, node.value, f"{sign}=", cost, "calculation")
            case ast.Assign(targets=[target]):
                yield passage.between(target, node.value, "+=", 2.2, "calculation")
                if isinstance(node.value, ast.Name | ast.Subscript | ast.Attribute):
                    backwards = f"{source(node.value)} = {source(target)}"
                    yield passage.replacing(node, backwards, 1.5, "assignment")
                if isinstance(getattr(node.value, "func", None), ast.Attribute):
                    # Methods such as `append` and `sort` return nothing.
                    yield passage.replacing(node, source(node.value), 2, "assignment")
            case ast.Expr():
                yield from self._unused_value(node, node.value)
            case ast.Return():
                if node.value and called(node.value) in _IN_PLACE:
                    yield self._returning_the_owner(node, node.value)
                for cost, value in self._results():
                    yield passage.replacing(node, f"return {value}", cost + 0.5, "result")
                if self._is_in_a_loop(node):
                    yield from (
                        passage.replacing(node, n, 3, "jump") for n in ("break", "continue")
                    )

    def _returning_the_owner(self, node: ast.stmt, call: ast.expr) -> Patch:
        """A method that changes a list gives nothing back."""
        passage = self._passage
        owner = passage.source(call).partition(".")[0]
        lines = f"{passage.source(call)}\n{passage.indent(node)}return {owner}"
        return passage.replacing(node, lines, 1.5, "result")

    def _unused_value(self, node: ast.Expr, value: ast.expr) -> Iterator[Patch]:
        passage, text = self._passage, self._passage.source(value)
        if isinstance(value, ast.Compare):
            yield passage.between(value.left, value.comparators[0], "=", 1, "assignment")
        if isinstance(value, ast.Call) and called(value) == "print":
            if len(value.args) == 1 and self._scope is not passage.root:
                yield passage.replacing(
                    node, f"return {passage.source(value.args[0])}", 2, "result"
                )
            return
        used = [each.id for each in ast.walk(value) if isinstance(each, ast.Name)]
        for name in (each for each in self._variables if each in used):
            yield passage.replacing(node, f"{name} = {text}", 1.8, "assignment")
        if self._scope is not passage.root:
            yield passage.replacing(node, f"return {text}", 2, "result")
        yield passage.replacing(node, f"print({text})", 2.5, "missing step")

    def _results(self) -> Iterator[tuple[float, str]]:
        """What a subroutine might return, from what it has."""
        source = self._passage.source
        yield from ((1.5, source(each.value)) for each in self._returns if each.value)
        yield from ((1.1, each) for each in ("True", "False", "0", "[]"))
        for name in self._variables[:_MOST_VARIABLES]:
            yield from ((2, name), (2.2, f"len({name})"), (3, f"{name} + 1"), (3, f"{name} == 1"))

    def _branches(self, node: ast.If) -> Iterator[Patch]:
        passage, indent = self._passage, self._passage.indent(node)
        if not (node.orelse and passage.starts_its_line(node.orelse[0])):
            if passage.is_elif(node):
                start, end = passage.span(node)[0], passage.span(node.test)[1]
                yield Patch(2, "branch", node.lineno, start, end, "else")
            return
        other = node.orelse[0]
        if isinstance(other, ast.If) and passage.is_elif(other):
            first, second = (
                passage.rows[n.lineno - 1 : last_line(n.body[-1])] for n in (node, other)
            )
            word = "elif" if passage.is_elif(node) else "if"
            second[0] = second[0].replace("elif", word, 1)
            first[0] = first[0].replace(word, "elif", 1)
            end = last_line(other.body[-1])
            yield passage.rewriting(node.lineno, end, second + first, 2.5, "order", node.lineno)
            if not passage.is_elif(node):
                second_on = passage.rows[other.lineno - 1].replace("elif", "if", 1)
                yield passage.rewriting(
                    node.lineno, other.lineno, [second_on], 3, "extra step", node.lineno
                )
            return
        lines = range(last_line(node.body[-1]) + 1, other.lineno)
        word_line = next((n for n in lines if passage.rows[n - 1].strip().startswith("else")), 0)
        if not word_line:
            return
        end = last_line(node)
        yield passage.rewriting(word_line, end, [], 2.5, "extra step", other.lineno)
        # What is under `else` may belong after the `if`, or after the loop around it.
        outer = [n for n in passage.above(node) if isinstance(n, _LOOPS) and last_line(n) == end]
        for level in (indent, *map(passage.indent, outer)):
            rows = passage.shifted(node.orelse, level)
            yield passage.rewriting(word_line, end, rows, 1.6, "indentation", other.lineno)

    def _chained(self, gap: Gap) -> Iterator[Patch]:
        """Three or more `if`s in a row become one, so that an `else` at the end is for them all."""
        chain = list(takewhile(lambda each: isinstance(each, ast.If), gap.block[gap.at :]))
        if len(chain) > 2:
            first, last = chain[1].lineno, chain[-1].lineno
            rows = self._passage.rows[first - 1 : last]
            for each in chain[1:]:
                rows[each.lineno - first] = rows[each.lineno - first].replace("if", "elif", 1)
            yield self._passage.rewriting(first, last, rows, 1.5, "branch", first)

    def _removal(self, gap: Gap) -> Iterator[Patch]:
        passage, node = self._passage, gap.block[gap.at]
        first, last = node.lineno, last_line(node)
        if last - first < MOST_LINES and not isinstance(node, ast.Import | ast.ImportFrom):
            rows = [] if len(gap.block) > 1 else [f"{gap.indent}pass"]
            yield passage.rewriting(
                first, last, rows, 1.7 + (last - first) / 2, "extra step", first
            )
        if isinstance(node, ast.If) and not node.orelse and passage.starts_its_line(node.body[0]):
            rows = passage.shifted(node.body, gap.indent)
            yield passage.rewriting(first, last, rows, 3, "condition", first)
        before = gap.block[gap.at - 1] if gap.at else None
        if isinstance(before, ast.If | ast.Try):
            for moved in ([node], gap.block[gap.at :]):
                rows = [f"{gap.indent}else:", *passage.shifted(moved, gap.indent + passage.step)]
                yield passage.rewriting(first, last_line(moved[-1]), rows, 2.2, "reached", first)

    def _moves(self, source: Gap) -> Iterator[Patch]:
        """One statement goes anywhere near, a few go past a line or two, and any are indented."""
        passage, block = self._passage, source.block
        for end in range(source.at + 1, len(block) + 1):
            moved = block[source.at : end]
            first, last = moved[0].lineno, last_line(moved[-1])
            is_long = last - first >= MOST_LINES
            if len(moved) == len(block) or (is_long and moved[1:] and end < len(block)):
                continue
            furthest = 0 if is_long else 2 if moved[1:] or last - first > 1 else _FURTHEST_MOVE
            for gap in self._gaps:
                if first <= gap.line < last or any(n in moved for n in (gap.owner,)):
                    continue
                if max(first - gap.line, gap.line - last) > 2 * _FURTHEST_MOVE:
                    continue
                if gap.line < first:
                    passed = passage.rows[gap.line : first - 1]
                else:
                    passed = passage.rows[last : gap.line]
                distance = sum(map(_is_code, passed))
                if distance > furthest:
                    continue
                rows = passage.shifted(moved, gap.indent)
                rows = rows + passed if gap.line < first else passed + rows
                cost = (1.8 + distance / 4 if distance else 1.2) + min(len(moved), 4) / 5
                cost = min(cost, 4)
                if not moved[1:] and _reads_ahead(moved[0], gap):
                    cost = min(cost, 1.5)
                kind = "order" if distance else "indentation"
                span = min(gap.line + 1, first), max(gap.line, last)
                edit = passage.rewriting(*span, rows, cost, kind, first)
                yield edit._replace(near=passage.neighbours(gap))

    def _additions(self, gap: Gap) -> Iterator[Patch]:
        if gap.at and isinstance(gap.block[gap.at - 1], _JUMPS):
            return
        is_last, is_top = gap.at == len(gap.block), gap.owner is self._scope
        is_first = all(map(is_a_docstring, gap.block[: gap.at]))
        in_a_loop = isinstance(gap.owner, _LOOPS) or self._is_in_a_loop(gap.owner)
        found: list[tuple[float, str]] = []
        if is_last and in_a_loop:
            found += [(2, "break"), (2.6, "continue")]
        if is_last and self._scope is not self._passage.root:
            results = self._results() if is_top else [(3, "")]
            found += [(cost, f"return {value}".strip()) for cost, value in results]
        if is_first and is_top and self._scope is not self._passage.root:
            found += self._globals()
        if is_first and is_top and self._returns:
            found += self._guards()
        if is_last and isinstance(gap.owner, ast.While):
            tested = {each.id for each in ast.walk(gap.owner.test) if isinstance(each, ast.Name)}
            for name in (each for each in self._variables if each in tested):
                found += [(2, f"{name} += 1"), (2.4, f"{name} -= 1")]
        steps = [n for n in self._nodes if isinstance(n, ast.Assign | ast.AugAssign | ast.Expr)]
        reading = (n for n in steps if n.lineno == last_line(n) and _reads_ahead(n, gap))
        found += [(1.5, self._passage.source(each)) for each in reading]
        for step in _nearest(steps, gap.line):
            if step.lineno == last_line(step) and not is_a_docstring(step):
                cost = 3 if is_last or is_first else 4.2
                found.append((cost, self._passage.source(step)))
        yield from (self._passage.inserting(gap, code, cost) for cost, code in found)

    def _globals(self) -> Iterator[tuple[float, str]]:
        """A variable that a subroutine sets but never reads was likely meant for the rest."""
        read = {each.id for each in self._nodes if isinstance(each, ast.Name) and is_read(each)}
        for name in self._variables:
            if name not in parameters_of(self._scope):
                yield 3 if name in read else 1.5, f"global {name}"

    def _guards(self) -> Iterator[tuple[float, str]]:
        for name in parameters_of(self._scope):
            for value in ("0", "False", "True", "[]", name):
                yield 2.9, f"if len({name}) == 0:\n    return {value}"
                yield 3.3, f"if {name} == 0:\n    return {value}"

    def _is_in_a_loop(self, node: ast.AST) -> bool:
        return any(isinstance(each, _LOOPS) for each in self._passage.above(node))


def _reads_ahead(statement: ast.stmt, gap: Gap) -> bool:
    """Whether, at the foot of a `while`, it would work out afresh what the loop tests."""
    if not (isinstance(gap.owner, ast.While) and gap.at == len(gap.block)):
        return False
    if not (isinstance(statement, ast.Assign) and isinstance(statement.value, ast.Call)):
        return False
    tested = {each.id for each in ast.walk(gap.owner.test) if isinstance(each, ast.Name)}
    return ast.unparse(statement.targets[0]) in tested


def _nearest(statements: Sequence[ast.stmt], line: int) -> list[ast.stmt]:
    return sorted(statements, key=lambda each: abs(each.lineno - line))[:_MOST_VARIABLES]


def _is_code(row: str) -> bool:
    return row.strip()[:1] not in ("", "#")
