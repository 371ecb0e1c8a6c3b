"""Edits within a line: operators, constants, bounds, names and conversions."""

import ast
import re
from collections.abc import Collection, Iterator
from typing import Any

from grader.python.edits.operators import replacements_for
from grader.python.edits.passage import Passage, Patch, Scope, parameters_of, variables_of
from grader.python.edits.slips.runtime.names import near
from grader.python.source.tree import (
    called,
    is_read,
    is_text,
)

#: A cost, a kind of mistake, and the text to put in place of a node.
Swap = tuple[float, str, str]

_OPPOSITES: dict[type, type[ast.cmpop]] = {
    one: other
    for pair in ((ast.Eq, ast.NotEq), (ast.Lt, ast.GtE), (ast.Gt, ast.LtE), (ast.In, ast.NotIn))
    for one, other in (pair, pair[::-1])
}
_CONFUSED = [
    {"int", "float", "round"},
    {"min", "max"},
    {"any", "all"},
    {"len", "sum", "max"},
    {"list", "tuple", "set", "sorted"},
    {"append", "extend"},
    {"pop", "remove"},
    {"lower", "upper", "title", "capitalize"},
    {"strip", "lstrip", "rstrip"},
    {"startswith", "endswith"},
    {"isdigit", "isalpha", "isalnum"},
    {"isupper", "islower"},
    {"find", "rfind", "count"},
    {"split", "rsplit"},
    {"search", "match", "fullmatch"},
    {"Exception", "ValueError"},
    {"floor", "ceil"},
    {"randint", "randrange"},
]
_ERRORS = ("ValueError", "ZeroDivisionError", "KeyError", "IndexError", "EOFError")
_MOST_OTHERS = 8


class ExpressionEdits:
    def __init__(
        self, passage: Passage, scope: Scope, misshown: Collection[tuple[str, str]] = ()
    ) -> None:
        self._misshown = sorted(misshown)
        self._passage, self._nodes = passage, passage.scopes[scope]
        self._parameters, self._variables = parameters_of(scope), variables_of(scope, self._nodes)
        names = [each for each in ast.walk(passage.root) if isinstance(each, ast.Name)]
        self._read = {each.id for each in names if is_read(each)}
        self._constants = [each for each in self._nodes if isinstance(each, ast.Constant)]
        texts = (each.value for each in self._constants if isinstance(each.value, str))
        self._words = {word for text in texts for word in re.findall(r"[^\W\d_]+", text)}

    def of(self, node: ast.expr) -> Iterator[Patch]:
        passage, parent = self._passage, self._passage.parents[node]
        if isinstance(node, ast.Constant) and isinstance(parent, ast.Expr):
            return
        yield from self._operators(node)
        if isinstance(node, ast.Constant):
            yield from self._swapped(node)
        for swaps in (self._of_its_own(node, parent), self._for_its_place(node, parent)):
            yield from (passage.replacing(node, text, cost, kind) for cost, kind, text in swaps)

    def _operators(self, node: ast.expr) -> Iterator[Patch]:
        between = self._passage.between
        if isinstance(node, ast.Compare):
            operands = [node.left, *node.comparators]
            for at, operator in enumerate(node.ops):
                # To put words in order would only get round a misspelt one.
                are_words = isinstance(operator, ast.Eq | ast.NotEq) and any(map(is_text, operands))
                for cost, other in replacements_for(operator):
                    if not (are_words and other[0] in "<>"):
                        yield between(operands[at], operands[at + 1], other, cost, "comparison")
        elif isinstance(node, ast.BinOp) and not _has_text(node):
            for cost, other in replacements_for(node.op):
                yield between(node.left, node.right, other, cost, "calculation")
        elif isinstance(node, ast.BoolOp):
            other = "or" if isinstance(node.op, ast.And) else "and"
            for left, right in zip(node.values, node.values[1:], strict=False):
                yield between(left, right, other, 1, "condition")

    def _swapped(self, node: ast.Constant) -> Iterator[Patch]:
        """It changes places with the next of its kind, as two messages or amounts may have."""
        passage = self._passage
        twins = (each for each in self._twins(node) if passage.span(each) > passage.span(node))
        other = min(twins, key=passage.span, default=None)
        parent = passage.parents[node]
        is_one_message = other and called(parent) == "print" and passage.parents[other] is parent
        if other and other.value != node.value and called(parent) != "input" and not is_one_message:
            (start, first_end), (second_start, end) = passage.span(node), passage.span(other)
            between = passage.text[first_end:second_start]
            text = passage.source(other) + between + passage.source(node)
            kind = "text" if isinstance(node.value, str) else "number"
            yield Patch(2.7, kind, node.lineno, start, end, text, (other.lineno,))

    def _twins(self, node: ast.Constant) -> list[ast.Constant]:
        """The constants of the same type, and in the same sort of place."""
        parents = self._passage.parents
        alike = (each for each in self._constants if type(each.value) is type(node.value))
        return [each for each in alike if type(parents[each]) is type(parents[node])]

    def _of_its_own(self, node: ast.expr, parent: ast.AST) -> Iterator[Swap]:
        source = self._passage.source
        match node:
            case ast.Compare():
                yield from self._comparison(node)
            case ast.BoolOp():
                yield from self._conditions(node)
            case ast.UnaryOp(op=ast.Not()):
                yield 1.5, "condition", source(node.operand)
            case ast.UnaryOp(op=ast.USub()):
                yield 2, "number", source(node.operand)
            case ast.BinOp():
                yield from self._calculation(node)
            case ast.Constant():
                yield from self._constant(node, parent)
            case ast.Name() if node is not getattr(parent, "func", None):
                yield from self._name(node)
            case ast.Call():
                yield from self._call(node)
            case ast.Subscript(ctx=ast.Load()):
                yield 3, "index", source(node.value)
                if not isinstance(node.slice, ast.Slice):
                    yield 3, "index", source(node.slice)
                    yield 2.5, "brackets", f"{source(node.value)}({source(node.slice)})"
            case ast.Attribute(ctx=ast.Load()) if node is not getattr(parent, "func", None):
                yield 2, "brackets", f"{source(node)}()"
            case ast.Tuple(elts=[]):
                yield 2.5, "brackets", "[]"
            case ast.List(ctx=ast.Load()) | ast.Tuple(ctx=ast.Load()) if len(node.elts) <= 8:
                items = [source(each) for each in node.elts]
                for at in range(len(items)):
                    yield 3, "list", f"[{', '.join(items[:at] + items[at + 1 :])}]"

    def _comparison(self, node: ast.Compare) -> Iterator[Swap]:
        left, right = self._passage.operand(node.left), self._passage.operand(node.comparators[-1])
        text = self._passage.source(node)
        if re.search("[&|]", text):
            yield 1, "condition", re.sub(r" *\| *", " or ", re.sub(" *& *", " and ", text))
        if isinstance(node.ops[0], ast.Eq | ast.NotEq):
            # `x == (1 or 2)`, `x == 1 | 2` and `x == [1, 2]` do not compare x with each.
            items = [n for n in ast.walk(node.comparators[0]) if isinstance(n, ast.Constant)]
            word = "in" if isinstance(node.ops[0], ast.Eq) else "not in"
            if len(items) > 1 and not isinstance(node.comparators[0], ast.Subscript | ast.Call):
                yield 1.5, "comparison", f"{left} {word} [{', '.join(map(ast.unparse, items))}]"
        if len(node.ops) == 1 and isinstance(node.ops[0], ast.Lt | ast.LtE | ast.Gt | ast.GtE):
            sign = ast.unparse(ast.Compare(ast.Name(""), node.ops, [ast.Name("")]))
            for form in ("{}[0]", "{}[1]", "len({})", "int({})"):
                yield 3.4, "comparison", form.format(left) + sign + form.format(right)
            yield from self._other_ends(node)
        if len(node.ops) == 2:
            for flipped in (re.sub("([<>])=", r"\1", text), re.sub("([<>])=?", r"\1=", text)):
                yield 1.4, "comparison", flipped
            for first in (0, 1):
                operands = [node.left, *node.comparators][first : first + 2]
                half = ast.Compare(operands[0], [node.ops[first]], operands[1:])
                yield 3, "comparison", ast.unparse(half)
        elif right in ("[]", "()", "(())", '""', "''", "None", "False"):
            is_equal = isinstance(node.ops[0], ast.Eq | ast.Is)
            yield 1.5, "comparison", f"len({left}) {'==' if is_equal else '>'} 0"
        elif isinstance(node.ops[0], ast.In | ast.NotIn):
            yield (
                3,
                "comparison",
                ast.unparse(ast.Compare(node.comparators[0], node.ops, [node.left])),
            )

    def _other_ends(self, node: ast.Compare) -> Iterator[Swap]:
        """A check of a number's range that has only one of its two ends."""
        name, limit = node.left, getattr(node.comparators[0], "value", None)
        if isinstance(self._passage.parents[node], ast.BoolOp):
            return
        if not (isinstance(name, ast.Name) and isinstance(limit, int | float)):
            return
        text = self._passage.source(node)
        words = " ".join(str(each.value) for each in self._constants)
        ends = dict.fromkeys([1, 0, *map(int, re.findall(r"\d{1,9}", words))])
        is_above = isinstance(node.ops[0], ast.Gt | ast.GtE)
        for end in list(ends)[:_MOST_OTHERS]:
            if end < limit:
                rest = f"or {name.id} < {end}" if is_above else f"and {name.id} >= {end}"
                yield 2.2, "missing limit", f"{text} {rest}"
            elif end > limit:
                rest = f"and {name.id} <= {end}" if is_above else f"or {name.id} > {end}"
                yield 2.2, "missing limit", f"{text} {rest}"

    def _conditions(self, node: ast.BoolOp) -> Iterator[Swap]:
        passage, is_and = self._passage, isinstance(node.op, ast.And)
        word, other = (" and ", " or ") if is_and else (" or ", " and ")
        parts = [
            passage.operand(each) if isinstance(each, ast.BoolOp) else passage.source(each)
            for each in node.values
        ]
        if len(parts) > 2:
            yield 1.5, "condition", other.join(parts)
        for at in range(len(parts)):
            yield 2, "condition", word.join(parts[:at] + parts[at + 1 :])
            if at:
                yield 3, "condition", word.join([parts[at], *parts[:at], *parts[at + 1 :]])
        first, *rest = node.values
        if isinstance(first, ast.Compare) and not any(isinstance(n, ast.Compare) for n in rest):
            # `x == 1 or 2` does not compare x with 2.
            opening = passage.text[passage.span(first)[0] : passage.span(first.comparators[-1])[0]]
            for joint in (word, other):
                yield 1, "condition", joint.join([parts[0], *(opening + n for n in parts[1:])])
        for at, inner in enumerate(node.values):
            if isinstance(inner, ast.BoolOp) and len(parts) == 2 == len(inner.values):
                a, b = map(passage.source, inner.values)
                regrouped = f"({parts[0]} or {a}) and {b}" if at else f"{a} and ({b} or {parts[1]})"
                yield 2, "condition", regrouped

    def _calculation(self, node: ast.BinOp) -> Iterator[Swap]:
        for kept in (node.left, node.right):
            yield 2, "calculation", self._passage.source(kept)
        yield 2.5, "calculation", ast.unparse(ast.BinOp(node.right, node.op, node.left))
        if isinstance(inner := node.right, ast.BinOp):
            regrouped = ast.BinOp(ast.BinOp(node.left, node.op, inner.left), inner.op, inner.right)
            yield 2, "calculation", ast.unparse(regrouped)
        if isinstance(inner := node.left, ast.BinOp):
            regrouped = ast.BinOp(inner.left, inner.op, ast.BinOp(inner.right, node.op, node.right))
            yield 2, "calculation", ast.unparse(regrouped)

    def _constant(self, node: ast.Constant, parent: ast.AST) -> Iterator[Swap]:
        value = node.value
        alike = (each for each in self._constants if type(each.value) is type(value))
        if isinstance(value, bool):
            yield 1.2, "value", str(not value)
        elif isinstance(value, int | float):
            # To add or take away 0 is to drop the term, which is another edit.
            beside = (n for n in (value + 1, value - 1) if n or not isinstance(parent, ast.BinOp))
            yield from ((1.3, "number", f"{each:.9g}") for each in beside)
            due = [due for shown, due in self._misshown if shown == f"{value:.9g}"]
            if len(due) == 1 and re.fullmatch(r"-?[\d.]+", due[0]):
                yield 1, "number", due[0]
            others: list[Any] = [0, 1, -value, value * 10, value / 10, *(n.value for n in alike)]
            for other in list(dict.fromkeys(others))[:_MOST_OTHERS]:
                yield 2.8, "number", f"{other:.9g}"
            for name in self._variables[: _MOST_OTHERS // 2]:
                yield from ((3.6, "number", each) for each in (name, f"len({name})"))
        elif isinstance(value, str) and called(parent) != "input":
            quote = self._passage.source(node)[-1]
            if isinstance(parent, ast.Compare | ast.List | ast.Tuple | ast.Dict):
                for other in (value.lower(), value.upper(), value.title(), value.strip()):
                    yield 2, "text", quote + repr(other)[1:-1] + quote
                if value.isdigit():
                    yield 1.5, "conversion", value
                for other in near(value, self._words) if value.isalpha() else ():
                    yield 1.5, "spelling", quote + other + quote
            twins = self._twins(node)
            for twin in sorted(twins, key=lambda n: abs(n.lineno - node.lineno))[:_MOST_OTHERS]:
                yield 2.8, "text", self._passage.source(twin)
        if type(value) is int and isinstance(parent, ast.Compare):
            yield 2, "conversion", f'"{value!r}"'

    def _name(self, node: ast.Name) -> Iterator[Swap]:
        names = (each for each in self._nodes if isinstance(each, ast.Name))
        nearest = [each.id for each in sorted(names, key=lambda n: abs(n.lineno - node.lineno))]
        known = (n for n in dict.fromkeys([*nearest, *self._parameters]) if n in self._variables)
        if is_read(node):
            cost = 2.3 if node.id in self._variables else 1.5
        else:
            cost = 3.3 if node.id in self._read else 1.2  # what it is given is never used
        for at, other in enumerate(list(known)[:_MOST_OTHERS]):
            yield cost + at / 10, "variable", other
        for loop in self._passage.above(node) if is_read(node) else ():
            if isinstance(loop, ast.For) and getattr(loop.target, "id", "") == node.id:
                for each in ast.walk(loop.iter):
                    if isinstance(each, ast.Name) and each.id in self._variables:
                        counts = called(loop.iter) == "range"
                        form = "{}[{}]" if counts else "{}.index({})"
                        yield 3, "index", form.format(each.id, node.id)

    def _call(self, node: ast.Call) -> Iterator[Swap]:
        passage, name = self._passage, called(node)
        owner = getattr(node.func, "value", None)
        prefix = f"{passage.operand(owner)}." if owner else ""
        arguments = [passage.source(each) for each in node.args]
        rest = passage.text[passage.span(node.func)[1] : passage.span(node)[1]]
        for other in (each for group in _CONFUSED if name in group for each in sorted(group)):
            yield 1.8, "function", prefix + other + rest
        if name in ("sort", "sorted", "min", "max"):
            yield from self._orderings(node, f"{prefix}{name}", arguments)
        if name == "append" and arguments:
            yield 2.8, "function", f"{prefix}insert(0, {arguments[0]})"
        if name == "write" and len(arguments) == 1:
            yield 1.8, "line end", f'{prefix}write({arguments[0]} + "\\n")'
        if name == "pop" and not arguments:
            yield 2.4, "function", f"{prefix}pop(0)"
        if name in ("print", "input") or node.keywords:
            return
        if owner and not arguments:
            yield 2, "function", passage.source(owner)
        elif not owner and arguments:
            yield 2.2, "function", arguments[0]
            if name == "set":  # which forgets the order
                yield 2, "function", f"list(dict.fromkeys({arguments[0]}))"
        if len(arguments) == 1 and not owner:
            yield 3, "brackets", f"{name}[{arguments[0]}]"
        lists = [arguments[1:], arguments[:-1], arguments[::-1]] if len(arguments) > 1 else []
        if name == "range" and len(arguments) == 1:
            lists += [["1", arguments[0]], ["1", f"{arguments[0]} + 1"]]
            lists += [[f"{arguments[0]} - 1", "-1", "-1"]]
        for others in lists:
            kind = "range" if name == "range" else "function"
            yield 2.5, kind, f"{prefix}{name}({', '.join(others)})"

    def _orderings(self, node: ast.Call, name: str, arguments: list[str]) -> Iterator[Swap]:
        """The other way round, or by one field."""
        given = {each.arg: self._passage.source(each.value) for each in node.keywords}
        changes = [{"key": f"lambda item: item[{at}]"} for at in (0, 1)]
        if "sort" in called(node):
            changes += [{"reverse": "True"}, *({**each, "reverse": "True"} for each in changes)]
        for change in changes:
            keywords = [f"{word}={value}" for word, value in (given | change).items()]
            yield 1.6 + len(change) / 2, "sorting", f"{name}({', '.join(arguments + keywords)})"

    def _for_its_place(self, node: ast.expr, parent: ast.AST) -> Iterator[Swap]:
        """What might be wrapped around it, going by what it is used for."""
        if not isinstance(getattr(node, "ctx", ast.Load()), ast.Load):
            return
        if isinstance(node, ast.Slice | ast.Starred) or node is getattr(parent, "func", None):
            return
        text, operand = self._passage.source(node), self._passage.operand(node)
        if node is getattr(parent, "test", None) or isinstance(parent, ast.BoolOp):
            if not isinstance(node, ast.Compare | ast.Constant):
                yield 2, "condition", f"not {operand}"
            yield from self._other_conditions(node, text)
        elif isinstance(parent, ast.ExceptHandler):
            caught = [each.id for each in ast.walk(node) if isinstance(each, ast.Name)]
            yield 1, "exception", f"({', '.join(caught)})"
            yield from ((2, "exception", f"({', '.join([*caught, each])})") for each in _ERRORS)
        elif node is getattr(parent, "iter", None):
            forms = ["range({})", "range(len({}))", "enumerate({})", "list({})", "sorted({})"]
            yield from ((2.2, "loop over", form.format(text)) for form in forms)
            names = (each.id for each in ast.walk(node) if isinstance(each, ast.Name))
            for name in (each for each in names if each in self._variables):
                yield from ((2.4, "loop over", n.format(name)) for n in ("{}", "range(len({}))"))
            yield from ((2.6, "loop over", f"{operand}[{cut}]") for cut in ("1:", ":-1", "::-1"))
        elif not isinstance(node, ast.Constant | ast.Compare | ast.BoolOp | ast.JoinedStr):
            yield from self._as_a_value(node, parent, text, operand)

    def _other_conditions(self, node: ast.expr, text: str) -> Iterator[Swap]:
        """What is compared elsewhere may be what should be compared here, or here as well."""
        others = [
            each for each in self._nodes if isinstance(each, ast.Compare) and each is not node
        ]
        for other in sorted(others, key=lambda n: abs(n.lineno - node.lineno))[: _MOST_OTHERS // 2]:
            opposite = ast.Compare(
                other.left, [_OPPOSITES.get(type(other.ops[0]), ast.Eq)()], other.comparators[:1]
            )
            for form in (self._passage.source(other), ast.unparse(opposite)):
                yield 2.4, "condition", form
                if not isinstance(node, ast.BoolOp):
                    yield from (
                        (3.8, "condition", f"{text} {word} {form}") for word in ("and", "or")
                    )

    def _as_a_value(
        self, node: ast.expr, parent: ast.AST, text: str, operand: str
    ) -> Iterator[Swap]:
        is_typed = any(called(each) == "input" for each in ast.walk(node))
        if isinstance(parent, ast.Expr) or (isinstance(parent, ast.Attribute) and not is_typed):
            return
        if isinstance(parent, ast.Subscript) and node is parent.value:
            return
        is_bound = called(parent) in ("range", "randint", "randrange")
        is_index = isinstance(parent, ast.Subscript | ast.Slice)
        kind = "range" if is_bound else "index" if is_index else "calculation"
        if not (_has_text(node) or isinstance(node, ast.List | ast.Tuple)):
            cost = 1.5 if is_bound else 2 if is_index or isinstance(parent, ast.Return) else 3
            form = "({} {} 1)" if isinstance(parent, ast.BinOp) else "{} {} 1"
            yield from ((cost, kind, form.format(text, sign)) for sign in "+-")
        if is_bound or is_index:
            yield 2.5, kind, f"len({text})"
            return
        if isinstance(parent, ast.Return):
            cuts = ["::-1", *(f":{name}" for name in self._parameters)]
            yield from ((2.6, "result", f"{operand}[{cut}]") for cut in cuts)
        if isinstance(parent, ast.AugAssign | ast.BinOp):
            yield from ((2, "brackets", form.format(text)) for form in ("[{}]", "({},)"))
        for name in ("int", "float", "str", "len", "abs", "round", "list", "sorted"):
            is_likely = is_typed and name in ("int", "float")
            yield 1.8 if is_likely else 4, "conversion", f"{name}({text})"
        if is_typed or isinstance(parent, ast.Compare):
            for method in ("lower", "upper", "strip", "title", "strip().lower"):
                yield 2 if is_typed else 3.8, "text handling", f"{operand}.{method}()"


def _has_text(node: ast.AST) -> bool:
    sides = [node.left, node.right] if isinstance(node, ast.BinOp) else []
    return is_text(node) or any(map(_has_text, sides))
