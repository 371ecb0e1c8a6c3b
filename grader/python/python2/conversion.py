"""Converts Python 2 line for line: first its spelling, then what parses alike but means otherwise.

The wrappers are the `_py2_` built-ins of sandbox.child.stand_ins.python2. They see the values when
the program runs, so a student's own `max` or `keys` is left alone. Each logical line is parsed
by itself, so a syntax error leaves only its own line unconverted.
"""

import ast
import re
from collections.abc import Iterator

from grader.python.source.tokens import (
    Edit,
    Line,
    Token,
    edited,
    edited_nodes,
    indentation,
    logical_lines,
    split_at,
    statements,
)

# The extra first parameter that marks `lambda (a, b): ...` for the second step.
_UNPACKED = "_py2_unpacked"
_RESPELT = {"<>": "!=", "cPickle": "pickle"}
_ESCAPE = re.compile(r"\\(.)", re.DOTALL)
_CHANGED_FUNCTIONS = {
    *("ceil", "filter", "floor", "input", "map", "max", "min", "open", "print", "range"),
    *("round", "sorted", "str", "zip"),
}
_CHANGED_ATTRIBUTES = {
    *("has_key", "items", "keys", "values", "iteritems", "iterkeys", "itervalues", "sort"),
    *("format", "write", "next", "ceil", "floor", "maxint", "clock"),
}
_ORDERINGS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE)

# What must stand before and after a line that begins so, for it to parse alone.
_BEFORE = {"elif": "if 0: pass\n", "except": "try: pass\n"}
_BEFORE |= {"else": _BEFORE["elif"], "finally": _BEFORE["except"]}
_AFTER = {"try": "\nfinally: pass", "@": "\ndef _(): pass"}


def converted(text: str, lines: list[Line]) -> str:
    """A statement that is wrong in Python 2 as well is left for the compiler to refuse."""
    future = {token.text for line in lines if _is_future_import(line) for token in line}
    text = _respelt(text, lines, "print_function" in future)
    edits = [
        (line[0].start, line[-1].end, _with_old_meaning(text, line, "division" in future))
        for line in logical_lines(text)
    ]
    return edited(text, edits)


def _respelt(text: str, lines: list[Line], print_function: bool) -> str:
    edits: list[Edit] = []
    for line in lines:
        if "\t" in (indent := indentation(text, line)):
            edits.append((line[0].start - len(indent), line[0].start, indent.expandtabs(8)))
        for statement in statements(line):
            edits += _respellings(statement)
            keyword, end = statement[0].text, statement[-1].end
            commas = [token for token in statement if token.text == "," and token.depth == 0]
            if keyword == "print" and not print_function:
                edits += _print(statement)
            elif keyword == "except" and len(commas) == 1:
                edits.append(_replace(commas[0], " as "))
            elif keyword == "raise" and len(commas) == 1:
                edits += [_replace(commas[0], "("), (end, end, ")")]
    return edited(text, edits)


def _is_future_import(line: Line) -> bool:
    return [token.text for token in line[:2]] == ["from", "__future__"]


def _replace(token: Token, text: str) -> Edit:
    return token.start, token.end, text


def _respellings(statement: Line) -> Iterator[Edit]:
    for index, token in enumerate(statement):
        if token.text in _RESPELT:
            yield _replace(token, _RESPELT[token.text])
        elif token.kind == "number":
            yield _replace(token, re.sub("^0+(?=[1-7][0-7]*$)", "0o", token.text.rstrip("lL")))
        elif token.kind == "string" and not token.prefix:
            # These are no escapes in Python 2, and "C:\Users" is common.
            plain = _ESCAPE.sub(lambda match: "\\" * (match[1] in "uUN") + match[0], token.text)
            yield _replace(token, plain)
        elif token.text == "lambda":
            yield from _tuple_parameter(statement, index + 1)


def _tuple_parameter(statement: Line, start: int) -> Iterator[Edit]:
    if start == len(statement) or (opening := statement[start]).text != "(":
        return
    end = start + 1
    while end < len(statement) and (statement[end].kind == "name" or statement[end].text == ","):
        end += 1
    if [token.text for token in statement[end : end + 2]] == [")", ":"]:
        yield _replace(opening, f" {_UNPACKED}, " if end - start > 2 else " ")
        yield _replace(statement[end], "")


def _print(statement: Line) -> Iterator[Edit]:
    """One chain of calls, so that each item is shown before the next is worked out."""
    keyword, *rest = statement
    items = split_at(rest, ",") if rest else []
    ends_line = not items or bool(items[-1])
    if not ends_line:
        items.pop()
    if not all(items) or any(token.depth == 0 and token.text in ("=", "for") for token in rest):
        return
    if items and items[0][0].text == ">>":
        (chevron, *file), *items = items
        yield _replace(keyword, "_py2_print")
        yield _replace(chevron, "(")
        end = (file or [chevron])[-1].end
        yield end, end, ")"
    else:
        yield _replace(keyword, "_py2_print()")
    for item in items:
        yield item[0].start, item[0].start, ".item("
        yield item[-1].end, item[-1].end, ")"
    yield from (_replace(token, "") for token in rest if token.text == "," and token.depth == 0)
    if ends_line:
        yield statement[-1].end, statement[-1].end, ".end_line()"


def _with_old_meaning(text: str, line: Line, true_division: bool) -> str:
    code = text[line[0].start : line[-1].end]
    before = _BEFORE.get(line[0].text, "")
    after = (" pass" if line[-1].text == ":" else "") + _AFTER.get(line[0].text, "")
    whole = before + code + after
    try:
        tree = ast.parse(whole)
    except (SyntaxError, ValueError):
        return code
    wrappings = [
        (node, f"_py2_{wrapper}(", ")")
        for parent in ast.walk(tree)
        for node, wrapper in _to_wrap(parent, true_division)
    ]
    return edited_nodes(whole, wrappings).removeprefix(before).removesuffix(after)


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
        case ast.Lambda(args=ast.arguments(args=[first, *_])) if first.arg == _UNPACKED:
            yield node, "unpacking"
