"""Edits that put a missing check, loop or `try` round lines that are already there."""

import ast
import re
from collections.abc import Collection, Iterator
from itertools import combinations

from grader.python.edits.passage import Gap, Passage, Patch, Scope
from grader.python.source.tree import (
    called,
    last_line,
)

_MOST_BOUNDS = 6
_MOST_CONDITIONS = 4
_CONVERSIONS = ("int", "float")


class WrappingEdits:
    def __init__(self, passage: Passage, scope: Scope) -> None:
        self._passage, self._scope, self._nodes = passage, scope, passage.scopes[scope]

    def near(self, lines: Collection[int]) -> Iterator[Patch]:
        for gap in self._passage.gaps(self._scope):
            if gap.at == len(gap.block) or gap.block[gap.at].lineno not in lines:
                continue
            node = gap.block[gap.at]
            if not hasattr(node, "body"):
                yield from self._tries(gap, node)
                yield from self._asking_again(gap, node)
                yield from self._guards(gap, node)
            if _calls(node, ["input"]) and not hasattr(node, "body"):
                yield from self._loops(gap, node)

    def _wrapped(self, gap: Gap, count: int, frame: str, cost: float, kind: str) -> Patch:
        """`frame` is indented by fours. Its line of "..." stands for `count` statements."""
        passage, statements = self._passage, gap.block[gap.at : gap.at + count]
        rows: list[str] = []
        for row in frame.replace("    ", passage.step).split("\n"):
            if row.strip() == "...":
                rows += passage.shifted(statements, gap.indent + row.removesuffix("..."))
            else:
                rows.append(gap.indent + row)
        first, last = statements[0].lineno, last_line(statements[-1])
        return passage.rewriting(first, last, rows, cost, kind, first)

    def _tries(self, gap: Gap, node: ast.stmt) -> Iterator[Patch]:
        """Round a conversion that text can make fail, or a division."""
        above = list(self._passage.above(node))
        errors = ["ValueError"] * _calls(node, _CONVERSIONS)
        errors += ["ZeroDivisionError"] * any(isinstance(n, ast.Div) for n in ast.walk(node))
        for error in errors:
            if any(isinstance(each, ast.While) for each in above):
                frame = f"try:\n    ...\nexcept {error}:\n    continue"
                yield self._wrapped(gap, 1, frame, 2.2, "missing try")
            if _calls(node, ["input"]):
                attempt = f"    try:\n        ...\n        break\n    except {error}:\n        pass"
                yield self._wrapped(gap, 1, f"while True:\n{attempt}", 2.4, "missing try")

    def _asking_again(self, gap: Gap, node: ast.stmt) -> Iterator[Patch]:
        """A number is read once more for as long as it is out of bounds."""
        if not (isinstance(node, ast.Assign) and _calls(node, ["input"])):
            return
        if not (isinstance(node.targets[0], ast.Name) and _calls(node, _CONVERSIONS)):
            return
        name, asking = node.targets[0].id, self._passage.source(node)
        stated = sorted({float(each) for each in re.findall(r"\d+", asking)})
        tests = [(2.4, f"{name} {sign} 0") for sign in ("<", "<=")]
        tests += [(2.4, f"{name} < {a:g} or {name} > {b:g}") for a, b in combinations(stated, 2)]
        for bound in self._bounds(node):
            tests += [(3.4, f"{name} {sign} {bound}") for sign in ("<", ">")]
            tests += [(3.6, f"{name} < {low} or {name} > {bound}") for low in (0, 1)]
        for cost, test in tests if "\n" not in asking else ():
            yield self._wrapped(gap, 1, f"...\nwhile {test}:\n    {asking}", cost, "missing check")

    def _bounds(self, node: ast.stmt) -> list[str]:
        """The numbers that the program itself mentions, nearest first."""
        constants = [each for each in self._nodes if isinstance(each, ast.Constant)]
        constants.sort(key=lambda each: abs(each.lineno - node.lineno))
        found = (n for each in constants for n in re.findall(r"[1-9]\d*", str(each.value)))
        return list(dict.fromkeys(found))[:_MOST_BOUNDS]

    def _guards(self, gap: Gap, node: ast.stmt) -> Iterator[Patch]:
        """The statement happens only if something holds that is tested nearby, or that it needs."""
        source = self._passage.source
        compared = [each for each in self._nodes if isinstance(each, ast.Compare)]
        compared.sort(key=lambda each: abs(each.lineno - node.lineno))
        tests = [source(each) for each in compared[:_MOST_CONDITIONS]]
        found = [(3.8, form.format(test)) for test in tests for form in ("{}", "not ({})")]
        for each in ast.walk(node):
            match each:
                case ast.Call(func=ast.Attribute(value=owner, attr="append"), args=[item]):
                    found.append((2.8, f"{source(item)} not in {source(owner)}"))
                case ast.Call(func=ast.Attribute(value=owner, attr="remove"), args=[item]):
                    found.append((2.8, f"{source(item)} in {source(owner)}"))
                case ast.BinOp(op=ast.Div(), right=ast.Name(id=divisor)):
                    found.append((3, f"{divisor} != 0"))
                case ast.AugAssign(op=ast.Sub(), value=ast.Name(id=amount)):
                    found.append((3, f"{amount} <= {source(each.target)}"))
        for cost, test in found if not _calls(node, ["input"]) else ():
            yield self._wrapped(gap, 1, f"if {test}:\n    ...", cost, "missing check")

    def _loops(self, gap: Gap, node: ast.stmt) -> Iterator[Patch]:
        """From an input on, the rest of a block repeats until one of its branches ends it."""
        if any(isinstance(each, ast.For | ast.While) for each in self._passage.above(node)):
            return
        loop = self._wrapped(gap, len(gap.block) - gap.at, "while True:\n    ...", 3, "loop")
        yield loop
        rows, last = loop.text.split("\n"), gap.block[-1]
        for body in _branches(last) if isinstance(last, ast.If) else ():
            if self._passage.starts_its_line(body[0]):
                at = last_line(body[-1]) - node.lineno + 2
                jump = f"{self._passage.indent(body[0])}{self._passage.step}break"
                yield loop._replace(text="\n".join([*rows[:at], jump, *rows[at:]]))


def _calls(node: ast.AST, names: Collection[str]) -> bool:
    return any(called(each) in names for each in ast.walk(node))


def _branches(node: ast.If) -> Iterator[list[ast.stmt]]:
    yield node.body
    if len(node.orelse) == 1 and isinstance(node.orelse[0], ast.If):
        yield from _branches(node.orelse[0])
    elif node.orelse:
        yield node.orelse
