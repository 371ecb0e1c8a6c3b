"""Mends a value of the wrong type: a missing int, float, str or f, or the wrong brackets."""

import ast
import re
from collections.abc import Iterable, Iterator

from grader.python.edits.slips.mending import Mend, Slip, shown
from grader.python.edits.slips.program_tree import ProgramTree
from grader.python.source.tree import (
    called,
    is_read,
    is_text,
)

_MOST_INPUTS = 4
_TEXT_FOR_A_NUMBER = re.compile(
    r"'str'.*'(int|float)'|'(int|float)'.*'str'|'str' and 'str'|'str' object cannot be interpreted"
    r"|not all arguments converted|multiply sequence|not '?str'?$|of type 'str'|type str doesn't"
    r"""|bad operand type.*'str'|concatenate str \(not "(int|float)"\)"""
)
_NUMBER_FOR_TEXT = re.compile(
    r"concatenate str|for \+=?: '\w+' and 'str'|must be str, not|expected str instance"
    r"|'int' object is not (subscriptable|iterable)|'int' has no len"
)
_FRACTION = re.compile(
    r"'float' object cannot be interpreted|integers.*not '?float|of type 'float'"
)
_TAKE_NUMBERS = ("range", "round", "abs", "sqrt", "randint", "randrange", "chr", "pow", "sleep")


def for_types(tree: ProgramTree, line: int, message: str) -> Iterator[Mend]:
    if "'int' object is not iterable" in message:
        for loop in (each for each in tree.every(ast.For) if each.lineno == line):
            slip = Slip("missing range", "loops over a number, so range() was put round it")
            yield Mend(slip, tree.wrapped([loop.iter], "range("))
    as_text = list(_as_text(tree, line)) if _NUMBER_FOR_TEXT.search(message) else []
    is_a_message = any(map(is_text, tree.on_line(ast.expr, line)))
    yield from as_text if is_a_message else ()
    if _TEXT_FOR_A_NUMBER.search(message):
        yield from _as_numbers(tree, line)
    yield from () if is_a_message else as_text
    if _FRACTION.search(message):
        wanted = [each.slice for each in tree.on_line(ast.Subscript, line)]
        wanted += [each for call in _calls(tree, line, _TAKE_NUMBERS) for each in call.args]
        wanted += [each.right for each in tree.on_line(ast.BinOp, line)]
        for each in wanted:
            if not isinstance(each, ast.Constant | ast.Slice):
                yield _converted(tree, [each], "int", "needs a whole number")
    yield from _brackets(tree, line, message)


def _converted(tree: ProgramTree, nodes: list[ast.expr], kind: str, fault: str) -> Mend:
    slip = Slip(f"missing {kind}", f"{fault}, so {kind}() was added")
    return Mend(slip, tree.wrapped(nodes, f"{kind}("))


def _calls(tree: ProgramTree, line: int, names: Iterable[str]) -> list[ast.Call]:
    return [each for each in tree.on_line(ast.Call, line) if called(each) in names]


def _as_text(tree: ProgramTree, line: int) -> Iterator[Mend]:
    sums = [each for each in tree.on_line(ast.BinOp, line) if isinstance(each.op, ast.Add)]
    terms = [side for each in sums for side in (each.left, each.right)]
    # A sum in brackets is one term of the message.
    terms = [each for each in terms if each not in sums or _is_bracketed(tree, each)]
    terms = [each for each in terms if not any(outer in terms for outer in tree.above(each))]
    terms += [each.value for each in tree.on_line(ast.AugAssign, line)]
    terms += [each for call in _calls(tree, line, ["write", "len"]) for each in call.args]
    terms += [each.iter for each in tree.every(ast.For) if each.lineno == line]
    terms = [each for each in terms if not is_text(each) and called(each) != "str"]
    for chosen in [[each] for each in terms] + [terms] * (len(terms) > 1):
        yield _converted(tree, chosen, "str", "uses a number as text")
    for call in _calls(tree, line, ["join"]):
        slip = Slip("missing str", "joins numbers as text, so str was added")
        yield Mend(slip, tree.wrapped(call.args, "map(str, "))


def _is_bracketed(tree: ProgramTree, node: ast.expr) -> bool:
    start, end = tree.span(node)
    is_an_operand = isinstance(tree.parents[node], ast.BinOp)
    return is_an_operand and tree.text[start - 1] + tree.text[end : end + 1] == "()"


def _readings(tree: ProgramTree) -> dict[str, list[ast.expr]]:
    """What is typed and kept as text, by the name that is given it."""
    found: dict[str, list[ast.expr]] = {}
    for call in (each for each in tree.every(ast.Call) if called(each) == "input"):
        value: ast.expr = call
        while isinstance(parent := tree.parents[value], ast.Attribute | ast.Call) and (
            isinstance(parent, ast.Attribute) or parent.func is value
        ):
            value = parent
        if called(parent) not in ("int", "float", "eval") and not isinstance(parent, ast.Expr):
            target = parent.targets[0] if isinstance(parent, ast.Assign) else value
            found.setdefault(ast.unparse(target), []).append(value)
    return found


def _read_as_numbers(tree: ProgramTree, values: list[ast.expr]) -> Iterator[Mend]:
    for kind in ("int", "float"):
        if all(called(each) == "split" for each in values):
            slip = Slip(f"missing {kind}", f"keeps what is typed as text, so {kind} was added")
            yield Mend(slip, tree.wrapped(values, f"list(map({kind}, ", "))"))
        else:
            yield _converted(tree, values, kind, "keeps what is typed as text")


def _as_numbers(tree: ProgramTree, line: int) -> Iterator[Mend]:
    """Where it is read, where it is stored, or else where it is used."""
    readings = _readings(tree)
    used = _used_as_numbers(tree, line)
    names = list(dict.fromkeys(n.id for each in used for n in tree.every(ast.Name, each)))
    direct = [readings[name] for name in names if name in readings]
    if len(direct) > 1:
        yield from _read_as_numbers(tree, [each for values in direct for each in values])
    for values in direct:
        yield from _read_as_numbers(tree, values)
    for name in (each for each in names if each not in readings):
        stored = [
            each.value for each in tree.every(ast.Assign) if ast.unparse(each.targets[0]) == name
        ]
        stored = [each for each in stored if isinstance(each, ast.Call | ast.Subscript | ast.Name)]
        stored = [each for each in stored if called(each) not in ("int", "float", "len")]
        for kind in ("int", "float") if stored else ():
            yield _converted(tree, stored, kind, "keeps a number as text")
    for chosen in [[each] for each in used] + [used] * (len(used) > 1):
        for kind in ("int", "float"):
            yield _converted(tree, chosen, kind, "uses text as a number")
    returned = [each.value for each in tree.every(ast.Return) if each.value]
    others = [values for values in readings.values() if values not in direct]
    others += [[each] for each in returned if isinstance(each, ast.Name | ast.Call | ast.Subscript)]
    for values in others[:_MOST_INPUTS]:
        yield from _read_as_numbers(tree, values)


def _used_as_numbers(tree: ProgramTree, line: int) -> list[ast.expr]:
    found = [side for each in tree.on_line(ast.BinOp, line) for side in (each.left, each.right)]
    for each in tree.on_line(ast.Compare, line):
        found += [each.left, *each.comparators]
    found += [each.value for each in tree.on_line(ast.AugAssign, line)]
    found += [each.operand for each in tree.on_line(ast.UnaryOp, line)]
    found += [each.slice for each in tree.on_line(ast.Subscript, line)]
    found += [each.value for each in tree.on_line(ast.FormattedValue, line) if each.format_spec]
    found += [each for call in _calls(tree, line, _TAKE_NUMBERS) for each in call.args]
    values = [each for each in found if isinstance(each, ast.Name | ast.Subscript | ast.Call)]
    values = [each for each in values if called(each) not in ("int", "float", "len", "str")]
    return [each for each in values if not any(outer in values for outer in tree.above(each))]


def compared_with_numbers(tree: ProgramTree) -> Iterator[Mend]:
    """Text never equals a number, and Python does not say so."""
    numbers = {
        ast.unparse(each.targets[0])
        for each in tree.every(ast.Assign)
        if called(each.value) in ("int", "float", "randint", "randrange")
    }
    for name, values in _readings(tree).items():
        for test in tree.every(ast.Compare) if name not in numbers else ():
            sides = {ast.unparse(each) for each in (test.left, *test.comparators)}
            if name in sides and any(each in numbers or each.isdigit() for each in sides):
                yield from _read_as_numbers(tree, values)
                break


def unformatted(tree: ProgramTree) -> Iterator[Mend]:
    """Strings that hold a variable in braces, with nothing to fill it in."""
    names = {each.id for each in tree.every(ast.Name) if not is_read(each)}
    names |= {each.arg for each in tree.every(ast.arg)}
    is_filled_later = any(each.attr.startswith("format") for each in tree.every(ast.Attribute))
    for string in tree.every(ast.Constant):
        parent = tree.parents[string]
        is_filled = isinstance(parent, ast.Attribute | ast.JoinedStr | ast.Expr) or (
            is_filled_later and not isinstance(parent, ast.Call | ast.BinOp | ast.Return)
        )
        fields = re.findall(r"{([^{}]+)}", str(string.value))
        if not is_filled and names.intersection(re.findall(r"\w+", " ".join(fields))):
            what = "needs an f before the string to fill in its { }, so it was made an f-string"
            yield Mend(Slip("missing f", what), tree.wrapped([string], "f", ""))


def _brackets(tree: ProgramTree, line: int, message: str) -> Iterator[Mend]:
    if "is not callable" in message:
        for call in (each for each in tree.on_line(ast.Call, line) if len(each.args) == 1):
            at = tree.span(call.func)[1]
            if isinstance(call.func, ast.Constant | ast.BinOp) or re.match(
                "'(int|float)'", message
            ):
                at = tree.text.index("(", at)
                slip = Slip("missing sign", "has nothing before a bracket, so a * was added")
                yield Mend(slip, [(at, at, " * ")])
            else:
                yield _rebracketed(tree, _alike(tree, call), "[]")
    elif re.match(
        r"'(\w*function\w*|method|type)' object is not subs|type '\w+' is not subs", message
    ):
        for each in tree.on_line(ast.Subscript, line):
            yield _rebracketed(tree, _alike(tree, each), "()")
    elif re.match(
        "'(tuple|set|dict)' object (has no attribute|does not support|is not subs)", message
    ):
        names = {each.id for each in tree.on_line(ast.Name, line)}
        for stored in tree.every(ast.Assign):
            is_a_collection = isinstance(stored.value, ast.Tuple | ast.Set | ast.Dict)
            if is_a_collection and ast.unparse(stored.targets[0]) in names:
                yield _rebracketed(tree, [stored.value], "[]")


def _alike(tree: ProgramTree, node: ast.Call | ast.Subscript) -> list[ast.expr]:
    """Each use of the same name with the same brackets."""
    kin = [
        each
        for each in tree.every(type(node))
        if not isinstance(each, ast.Subscript) or is_read(each)
    ]
    return [
        each for each in kin if ast.dump(_before(each) or each) == ast.dump(_before(node) or node)
    ]


def _before(node: ast.expr) -> ast.expr | None:
    return node.func if isinstance(node, ast.Call) else getattr(node, "value", None)


def _rebracketed(tree: ProgramTree, nodes: list[ast.expr], pair: str) -> Mend:
    edits, was = [], ""
    for node in nodes:
        start, end = tree.span(node)
        start = tree.span(before)[1] if (before := _before(node)) else start
        start += len(re.split(r"[(\[{]", tree.text[start:end])[0])
        was = f"{tree.text[start : start + 1]} {tree.text[end - 1]}"
        edits += [(start, start + 1, pair[0]), (end - 1, end, pair[1])]
    what = f"has {shown(was)} where Python needs {' '.join(pair)}, so they were changed"
    return Mend(Slip("wrong brackets", what), edits)
