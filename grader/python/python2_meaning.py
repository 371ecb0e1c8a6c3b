"""The second half of converting Python 2: wraps what parses alike but would behave differently.

The wrappers are the `_py2_` built-ins of grader.sandbox.child.python2. They look at the values when
the program runs, so a student's own `max` or `keys` is left alone. Each logical line is parsed
by itself, so a syntax error leaves only its own line unconverted.
"""

import ast
from collections.abc import Iterator
from itertools import accumulate

from grader.python.python2_syntax import UNPACKED
from grader.python.tokens import Edit, Line, edited, logical_lines

_CHANGED_FUNCTIONS = frozenset(
    [
        "ceil",
        "filter",
        "floor",
        "input",
        "map",
        "max",
        "min",
        "open",
        "print",
        "range",
        "round",
        "sorted",
        "str",
        "zip",
    ]
)
_CHANGED_ATTRIBUTES = frozenset(
    [
        "has_key",
        "items",
        "keys",
        "values",
        "iteritems",
        "iterkeys",
        "itervalues",
        "sort",
        "decode",
        "encode",
        "format",
        "write",
        "next",
        "message",
        "ceil",
        "floor",
        "maxint",
        "clock",
        "letters",
        "lowercase",
        "uppercase",
        "atoi",
        "atof",
    ]
)
_ORDERINGS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE)

# What must stand before and after a line that begins so, for it to parse alone.
_BEFORE = {"elif": "if 0: pass\n", "except": "try: pass\n"}
_BEFORE |= {"else": _BEFORE["elif"], "finally": _BEFORE["except"]}
_AFTER = {"try": "\nfinally: pass", "@": "\ndef _(): pass"}


def with_python2_meaning(text: str) -> str:
    """`text` is Python 2 that has been respelt in Python 3's syntax."""
    lines = logical_lines(text)
    true_division = any(
        {"__future__", "division"} <= {token.text for token in line} for line in lines
    )
    return edited(
        text,
        ((line[0].start, line[-1].end, _converted(text, line, true_division)) for line in lines),
    )


def _converted(text: str, line: Line, true_division: bool) -> str:
    code = text[line[0].start : line[-1].end]
    before = _BEFORE.get(line[0].text, "")
    after = (" pass" if line[-1].text == ":" else "") + _AFTER.get(line[0].text, "")
    whole = before + code + after
    try:
        tree = ast.parse(whole)
    except (SyntaxError, ValueError):
        return code
    # The tree counts columns in bytes. As Latin-1, each byte is one character.
    whole = whole.encode().decode("latin-1")
    starts = [0, 0, *accumulate(len(row) + 1 for row in whole.split("\n"))]
    spans = [
        (
            starts[node.lineno] + node.col_offset,
            starts[node.end_lineno or 0] + (node.end_col_offset or 0),
            wrapper,
        )
        for parent in ast.walk(tree)
        for node, wrapper in _to_wrap(parent, true_division)
    ]
    edits: list[Edit] = []
    for start, end, wrapper in sorted(spans, key=lambda span: -span[1]):  # the outer one first
        gap = " " * whole[start - 1 : start].isalnum()  # as in `if"a"<b:`
        edits += [(start, start, f"{gap}_py2_{wrapper}("), (end, end, ")")]
    whole = edited(whole, edits).encode("latin-1").decode()
    return whole.removeprefix(before).removesuffix(after)


def _to_wrap(node: ast.AST, true_division: bool) -> Iterator[tuple[ast.expr, str]]:
    match node:
        case ast.BinOp(op=ast.Div(), right=right) | ast.AugAssign(op=ast.Div(), value=right):
            if not true_division:
                yield right, "divisor"
        case ast.BinOp(op=ast.Mod(), right=right) | ast.AugAssign(op=ast.Mod(), value=right):
            if not isinstance(right, ast.Constant):
                yield right, "formatted"
        case ast.Compare(left=left, ops=tests, comparators=others):
            for operand, test in zip([left, *others], tests, strict=False):
                if isinstance(test, _ORDERINGS):
                    yield operand, "ordered"
        case ast.Call(func=ast.Name(id=name) as function) if name in _CHANGED_FUNCTIONS:
            yield function, "builtin"
        case ast.Attribute(value=owner, attr=name, ctx=ast.Load()):
            is_string_module = isinstance(owner, ast.Name) and owner.id == "string"
            if name in _CHANGED_ATTRIBUTES or is_string_module:
                yield owner, "object"
        case ast.Lambda(args=ast.arguments(args=[first, *_])) if first.arg == UNPACKED:
            yield node, "unpacking"
