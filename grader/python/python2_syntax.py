"""The first half of converting Python 2: respells what Python 3 cannot parse, line for line."""

import re
from collections.abc import Iterator

from grader.python.tokens import Edit, Line, Token, edited, indentation, split_at, statements

#: The extra first parameter that marks `lambda (a, b): ...` for the second half.
UNPACKED = "_py2_unpacked"

_RESPELT = {
    "<>": "!=",
    "__nonzero__": "__bool__",
    # Ordinary names then, keywords now.
    "async": "async_",
    "await": "await_",
    "nonlocal": "nonlocal_",
}
_MOVED_MODULES = {
    "cPickle": "pickle",
    "ConfigParser": "configparser",
    "cStringIO": "io",
    "Queue": "queue",
    "StringIO": "io",
    "__builtin__": "builtins",
}
_ESCAPE = re.compile(r"\\(.)", re.DOTALL)


def in_python3_syntax(text: str, lines: list[Line]) -> str:
    """A statement that is wrong in Python 2 as well is left for the compiler to refuse."""
    future = {token.text for line in lines if _is_future_import(line) for token in line}
    edits: list[Edit] = []
    for line in lines:
        if "\t" in (indent := indentation(text, line)):
            edits.append((line[0].start - len(indent), line[0].start, indent.expandtabs(8)))
        for statement in statements(line):
            edits += _respellings(statement, "unicode_literals" in future)
            keyword = statement[0].text
            if keyword in _STATEMENTS and not (keyword == "print" and "print_function" in future):
                edits += _STATEMENTS[keyword](statement)
    return edited(text, edits)


def _is_future_import(line: Line) -> bool:
    return [token.text for token in line[:2]] == ["from", "__future__"]


def _replace(token: Token, text: str) -> Edit:
    return token.start, token.end, text


def _around(tokens: Line, before: str, after: str) -> list[Edit]:
    start, end = tokens[0].start, tokens[-1].end
    return [(start, start, before), (end, end, after)]


def _respellings(statement: Line, unicode_literals: bool) -> Iterator[Edit]:
    in_backticks = False
    for index, token in enumerate(statement):
        if token.text in _RESPELT:
            yield _replace(token, _RESPELT[token.text])
        elif token.kind == "number":
            number = token.text.rstrip("lL")
            yield _replace(
                token, f"0o{number}" if re.fullmatch("0+[1-7][0-7]*", number) else number
            )
        elif token.kind == "string":
            yield _replace(token, _string(token, unicode_literals))
        elif token.text == "`":
            joined = index > 0 and statement[index - 1].end == token.start
            yield _replace(token, "))" if in_backticks else " " * joined + "repr((")
            in_backticks = not in_backticks
        elif token.text == "lambda":
            yield from _tuple_parameter(statement, index + 1)


def _string(token: Token, unicode_literals: bool) -> str:
    """Python 2's bytes are its text, and in them \\u, \\U and \\N are not escapes."""
    quoted = token.text[len(token.prefix) :]
    if "r" not in token.prefix and "u" not in token.prefix and not unicode_literals:
        quoted = _ESCAPE.sub(lambda match: "\\" * (match[1] in "uUN") + match[0], quoted)
    return ("r" if token.prefix in ("ur", "br") else token.prefix.replace("b", "u")) + quoted


def _tuple_parameter(statement: Line, start: int) -> Iterator[Edit]:
    if start == len(statement) or (opening := statement[start]).text != "(":
        return
    end = start + 1
    while end < len(statement) and (statement[end].kind == "name" or statement[end].text == ","):
        end += 1
    if [token.text for token in statement[end : end + 2]] == [")", ":"]:
        yield _replace(opening, f" {UNPACKED}, " if end - start > 2 else " ")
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
        yield from _around(item, ".item(", ")")
    yield from (_replace(token, "") for token in rest if token.text == "," and token.depth == 0)
    if ends_line:
        yield statement[-1].end, statement[-1].end, ".end_line()"


def _except(statement: Line) -> Iterator[Edit]:
    commas = [token for token in statement if token.text == "," and token.depth == 0]
    if len(commas) == 1:
        yield _replace(commas[0], " as ")


def _raise(statement: Line) -> Iterator[Edit]:
    if len(split_at(statement, ",")) > 1:
        yield from _around(statement[1:], " _py2_exception(", ")")


def _exec(statement: Line) -> Iterator[Edit]:
    if len(statement) > 1 and not (statement[1].text == "(" and statement[-1].text == ")"):
        yield from _around(statement[1:], "(", ")")
        yield from (
            _replace(each, ",") for each in statement if (each.text, each.depth) == ("in", 0)
        )


def _import(statement: Line) -> Iterator[Edit]:
    for module, *alias in filter(None, split_at(statement[1:], ",")):
        if moved := _MOVED_MODULES.get(module.text):
            yield _replace(module, moved if alias else f"{moved} as {module.text}")


def _from(statement: Line) -> Iterator[Edit]:
    if len(statement) > 1 and (moved := _MOVED_MODULES.get(statement[1].text)):
        yield _replace(statement[1], moved)


def _truth_value(statement: Line) -> Iterator[Edit]:
    """Old programs begin with `True = 1` and `False = 0`."""
    if [token.text for token in statement] in (["True", "=", "1"], ["False", "=", "0"]):
        yield _replace(statement[1], "==")


_STATEMENTS = {
    "print": _print,
    "except": _except,
    "raise": _raise,
    "exec": _exec,
    "import": _import,
    "from": _from,
    "True": _truth_value,
    "False": _truth_value,
}
