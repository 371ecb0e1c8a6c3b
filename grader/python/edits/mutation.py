"""Makes small faulty versions of a program, each with one of the slips that students make."""

import ast
import copy
import re
import warnings
from collections.abc import Container, Iterator
from typing import Any, NamedTuple

from grader.python.edits.operators import likely_mistakes_for
from grader.python.source.tree import (
    columns_of,
    is_a_docstring,
    is_text,
    last_line,
)

_METHODS = {"fullmatch": "match", "match": "search", "rsplit": "split", "rfind": "find"}
_TWICE = "for _ in (1 for _ in range(2)"
_DROPPABLE = (ast.Assign, ast.AugAssign, ast.Expr, ast.Break, ast.Continue, ast.Return)


class Mutant(NamedTuple):
    text: str
    line: int
    before: str
    after: str


def mutants(text: str, lines: Container[int] | None = None) -> list[Mutant]:
    """In the order of the source. `lines` limits where the slip may be."""
    tree, rows = ast.parse(text), text.split("\n")
    # Positions inside an f-string cannot be trusted before Python 3.12.
    left_alone = {
        id(inner)
        for node in ast.walk(tree)
        if isinstance(node, ast.JoinedStr) or _is_main_guard(node)
        for inner in ast.walk(node)
    }
    found: dict[str, Mutant] = {}
    for node in ast.walk(tree):
        if not isinstance(node, ast.expr | ast.stmt) or id(node) in left_alone:
            continue
        if lines is not None and node.lineno not in lines:
            continue
        for target, replacement in _slips(node):
            mutant = _spliced(rows, target, replacement)
            if mutant.text != text and mutant.text not in found and _compiles(mutant.text):
                found[mutant.text] = mutant
    return sorted(found.values(), key=lambda each: each.line)


def _is_main_guard(node: ast.AST) -> bool:
    return isinstance(node, ast.Compare) and getattr(node.left, "id", "") == "__name__"


def _slips(node: ast.expr | ast.stmt) -> Iterator[tuple[ast.expr | ast.stmt, str]]:
    """The part of the source to replace, and what to put there."""
    if isinstance(node, ast.expr):
        yield from ((node, ast.unparse(each)) for each in _expression_slips(node))
    if isinstance(node, ast.AugAssign):
        for operator in likely_mistakes_for(node.op):
            yield node, ast.unparse(_with(node, op=operator))
        yield node, f"{ast.unparse(node.target)} = {ast.unparse(node.value)}"
    if isinstance(node, _DROPPABLE) and not is_a_docstring(node):
        yield node, "pass"
    if isinstance(node, ast.If | ast.IfExp) and not _is_main_guard(node.test):
        yield from ((node.test, always) for always in ("True", "False"))
    if isinstance(node, ast.While):
        yield _with(node, end_lineno=node.lineno, end_col_offset=node.col_offset + 5), "if"
        test = node.test
        header = _with(node, end_lineno=test.end_lineno, end_col_offset=test.end_col_offset)
        # As when a student asks a second time and no more.
        yield header, f"{_TWICE} if ({ast.unparse(test)}))"


def _expression_slips(node: ast.expr) -> Iterator[ast.expr]:
    if isinstance(node, ast.Compare):
        on_text = any(map(is_text, (node.left, *node.comparators)))
        for at, operator in enumerate(node.ops):
            # Nobody puts text in order by mistake.
            for other in likely_mistakes_for(operator)[: 1 if on_text else None]:
                yield _with(node, ops=[*node.ops[:at], other, *node.ops[at + 1 :]])
        letters = getattr(node.comparators[0], "value", None)
        if isinstance(node.ops[0], ast.In | ast.NotIn) and isinstance(letters, str) and letters[1:]:
            for fewer in (letters[1:], letters[:-1]):
                yield _with(node, comparators=[ast.Constant(fewer), *node.comparators[1:]])
        limit = getattr(node.comparators[0], "value", None)
        if len(node.ops) == 1 and isinstance(limit, int):
            # Only the first value past a limit is thought of.
            for past in {ast.Lt: [limit - 1], ast.Gt: [limit + 1]}.get(type(node.ops[0]), []):
                yield ast.Compare(node.left, [ast.Eq()], [ast.Constant(past)])
        if len(node.ops) == 2:
            yield ast.Compare(node.left, node.ops[:1], node.comparators[:1])
            yield ast.Compare(node.comparators[0], node.ops[1:], node.comparators[1:])
    elif isinstance(node, ast.BoolOp):
        yield _with(node, op=ast.Or() if isinstance(node.op, ast.And) else ast.And())
        for at in range(len(node.values)):
            yield _with(node, values=[*node.values[:at], *node.values[at + 1 :]])
    elif isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not | ast.USub):
        yield node.operand
    elif isinstance(node, ast.BinOp) and not any(map(is_text, ast.walk(node))):
        yield from (_with(node, op=other) for other in likely_mistakes_for(node.op))
    elif isinstance(node, ast.Constant) and isinstance(node.value, bool):
        yield ast.Constant(not node.value)
    elif isinstance(node, ast.Constant) and isinstance(node.value, int | float):
        yield from (ast.Constant(node.value + step) for step in (1, -1))
    elif isinstance(node, ast.List | ast.Tuple | ast.Set) and 1 < len(node.elts) <= 8:
        if all(isinstance(each, ast.Constant) for each in node.elts):
            for at in range(len(node.elts)):
                yield _with(node, elts=[*node.elts[:at], *node.elts[at + 1 :]])
    elif (
        isinstance(node, ast.Call)
        and getattr(node.func, "id", "") in ("abs", "sorted")
        and node.args
    ):
        yield node.args[0]
    elif (
        isinstance(node, ast.Call) and getattr(node.func, "id", "") == "round" and not node.args[1:]
    ):
        yield _with(node, func=ast.Name("int"))
    elif isinstance(node, ast.Constant) and isinstance(node.value, str) and "\\" in node.value:
        # A regular expression that lacks an anchor, or in which something is no longer optional.
        for anchor in re.finditer(r"^\^|\$$|\\b|(?<![(\\])\?", node.value):
            yield ast.Constant(node.value[: anchor.start()] + node.value[anchor.end() :])
    elif isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
        if node.func.attr in ("lower", "upper", "title") and not node.args:
            yield node.func.value
        if method := _METHODS.get(node.func.attr):
            yield _with(node, func=_with(node.func, attr=method))
        if node.func.attr in ("startswith", "endswith") and node.args and is_text(node.args[0]):
            yield ast.Compare(node.args[0], [ast.In()], [node.func.value])
        if node.func.attr == "replace" and len(node.args) == 2:
            yield _with(node, args=[*node.args, ast.Constant(1)])
    elif isinstance(node, ast.BinOp) and getattr(node.right, "value", None) == "\n":
        yield node.left


def _with(node: Any, **fields: object) -> Any:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed


def _spliced(rows: list[str], node: ast.expr | ast.stmt, replacement: str) -> Mutant:
    first, last = node.lineno - 1, last_line(node) - 1
    start, end = columns_of(node, rows)
    if isinstance(node, ast.Call) and " " in replacement:
        replacement = f"({replacement})"
    row = rows[first][:start] + replacement + rows[last][end:]
    before = " ".join(each.strip() for each in rows[first : last + 1])
    text = "\n".join([*rows[:first], row, *rows[last + 1 :]])
    after = "the same loop, going round at most twice" if row.lstrip().startswith(_TWICE) else row
    return Mutant(text, node.lineno, before, after.strip())


def _compiles(text: str) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(text, "<mutant>", "exec", dont_inherit=True)
    except SyntaxError:
        return False
    return True
