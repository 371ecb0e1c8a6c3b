"""Edits that take what the model answer has and the student's lacks, in the student's names."""

import ast
import re
import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import permutations

from rapidfuzz.fuzz import ratio

from grader.python.edits.passage import (
    Edit,
    Node,
    Passage,
    Scope,
    called,
    is_a_docstring,
    last_line,
    nameless,
    parameters_of,
    variables_of,
)
from grader.python.edits.statements import MOST_LINES

_WORD = re.compile(r"""(?<![f\w])(?:"[^"\n]*"|'[^'\n]*')|(?<![.\w])[^\W\d]\w*""")
_MOST_RENAMINGS = 3
_MOST_ALIKE = 3
_MOST_CANDIDATES = 5
_MOST_RENAMED = 4
_LONGEST_STATEMENT = 3


class Borrowing:
    def __init__(self, passage: Passage, scope: Scope, model: Passage, donors: Sequence[Scope]):
        """`donors` are the parts of the model answer that may do the same job as `scope`."""
        self._passage, self._scope, self._nodes = passage, scope, passage.scopes[scope]
        self._model, self._donors = model, donors
        self._roles = _roles(passage, scope)
        self._their_roles = {each: _roles(model, each) for each in donors}

    def all(self) -> Iterator[Edit]:
        own = Counter(nameless(_heading(self._passage, each)) for each in self._nodes)
        for donor in self._donors:
            theirs = self._model.scopes[donor]
            counts = Counter(nameless(_heading(self._model, each)) for each in theirs)
            lacking = [n for n in theirs if (counts - own)[nameless(_heading(self._model, n))]]
            spare = [n for n in self._nodes if (own - counts)[nameless(_heading(self._passage, n))]]
            for edit in (
                *self._replacements(donor, lacking, spare),
                *self._conditions(donor, lacking),
                *self._workings(lacking),
                *self._additions(donor, lacking),
                *self._whole_body(donor),
            ):
                yield edit._replace(borrowed=True)

    def _replacements(
        self, donor: Scope, lacking: Sequence[Node], spare: Sequence[Node]
    ) -> Iterator[Edit]:
        passage, model = self._passage, self._model
        by_use: dict[object, list[Node]] = {}
        for each in lacking:
            for use in _uses(model, each):
                by_use.setdefault(use, []).append(each)
        for node in spare:
            text = nameless(passage.source(node))
            likeness = {
                each: ratio(text, nameless(model.source(each))) / 100
                for use in _uses(passage, node)
                for each in by_use.get(use, ())
            }
            for other in sorted(likeness, key=lambda each: -likeness[each])[:_MOST_ALIKE]:
                for doubt, code in self._renamed(donor, model.source(other)):
                    cost = 4.5 - 2 * likeness[other] + doubt
                    yield passage.replacing(node, code, cost, _kind(passage, node))

    def _conditions(self, donor: Scope, lacking: Sequence[Node]) -> Iterator[Edit]:
        """One more part for a condition."""
        passage, model = self._passage, self._model
        tests = [each.test for each in self._nodes if isinstance(each, ast.If | ast.While)]
        for part in lacking:
            whole = model.parents[part]
            if isinstance(part, ast.BoolOp) or "test" not in _uses(model, part):
                continue
            words = ["and"] if not isinstance(getattr(whole, "op", None), ast.Or) else ["or"]
            is_a_part = isinstance(whole, ast.BoolOp)
            for doubt, code in self._renamed(donor, model.source(part)):
                for test in tests:
                    own = (
                        passage.operand(test)
                        if isinstance(test, ast.BoolOp)
                        else passage.source(test)
                    )
                    for word in words if is_a_part else ("and", "or"):
                        cost = (3 if is_a_part else 4.5) + doubt
                        yield passage.replacing(test, f"{own} {word} {code}", cost, "condition")

    def _workings(self, lacking: Sequence[Node]) -> Iterator[Edit]:
        """One more thing done to a value, such as `/ 100` or `.strip()`."""
        passage, model, endings = self._passage, self._model, {}
        for node in lacking:
            subject = getattr(getattr(node, "func", node), "value", getattr(node, "left", None))
            if isinstance(node, ast.BinOp | ast.Subscript | ast.Call) and subject:
                ending = model.text[model.span(subject)[1] : model.span(node)[1]].lstrip(")")
                if "_" not in nameless(ending) and "\n" not in ending:
                    endings[ending] = model.rows[node.lineno - 1]
        for node in self._nodes:
            parent = passage.parents[node]
            is_kept = isinstance(parent, ast.Assign | ast.Return) and node is parent.value
            is_converted = called(parent) in ("int", "float") and node in getattr(
                parent, "args", ()
            )
            if isinstance(node, ast.expr) and not isinstance(node, ast.Constant):
                for ending, row in endings.items() if is_kept or is_converted else ():
                    cost = 3.4 - ratio(row, passage.rows[node.lineno - 1]) / 70
                    kind = "text handling" if ending[0] in ".[" else "calculation"
                    yield passage.replacing(node, passage.operand(node) + ending, cost, kind)

    def _additions(self, donor: Scope, lacking: Sequence[Node]) -> Iterator[Edit]:
        passage, model = self._passage, self._model
        gaps, their_gaps = passage.gaps(self._scope), model.gaps(donor)
        for node in (each for each in lacking if isinstance(each, ast.stmt)):
            owner = model.parents[node]
            for code, joins in self._forms(node):
                for doubt, renamed in self._renamed(donor, code):
                    for gap in gaps:
                        if joins and not (gap.at and isinstance(gap.block[gap.at - 1], ast.If)):
                            continue
                        # Most likely in a block of the same kind, and at the same end of it.
                        alike = type(gap.owner) is type(owner) and any(
                            each.owner is owner
                            and each.block[each.at : each.at + 1] == [node]
                            and (not each.at) == (not gap.at)
                            for each in their_gaps
                        )
                        cost = 3 + code.count("\n") / 2 + doubt + (0 if alike or joins else 1)
                        yield passage.inserting(gap, renamed, cost)
            if isinstance(node, ast.If) and _size(node.body) < _LONGEST_STATEMENT:
                yield from self._branch_within(donor, node)

    def _forms(self, node: ast.stmt) -> Iterator[tuple[str, bool]]:
        """As a statement of its own and, if True, as the end of an `if` that is there."""
        if is_a_docstring(node):
            return
        if isinstance(node, ast.If):
            branch = ast.unparse(ast.If(node.test, node.body, []))
            if branch.count("\n") < _LONGEST_STATEMENT:
                yield from ((branch, False), (f"el{branch}", True))
        elif (code := ast.unparse(node)).count("\n") < _LONGEST_STATEMENT:
            if isinstance(node, ast.For):
                return  # a whole loop would be the answer, and not a fix for the student's
            yield code, False
            if getattr(self._model.parents[node], "orelse", None) == [node]:
                yield f"else:\n{textwrap.indent(code, '    ')}", True

    def _branch_within(self, donor: Scope, branch: ast.If) -> Iterator[Edit]:
        """Before an `elif` or an `else`."""
        passage, code = self._passage, ast.unparse(ast.If(branch.test, branch.body, []))
        for gap in passage.gaps(self._scope):
            owner = gap.owner
            if isinstance(owner, ast.If) and owner.orelse and gap.at == len(gap.block):
                if gap.block is not owner.body:
                    continue
                beside = gap._replace(indent=passage.indent(owner))
                for doubt, renamed in self._renamed(donor, f"el{code}"):
                    edit = passage.inserting(beside, renamed, 3.5 + doubt)
                    yield edit._replace(near=(owner.lineno,))

    def _whole_body(self, donor: Scope) -> Iterator[Edit]:
        """For a subroutine that has not been written."""
        scope = self._scope
        own, theirs = ([n for n in each.body if not is_a_docstring(n)] for each in (scope, donor))
        if not (isinstance(scope, ast.FunctionDef) and len(own) == 1 and len(self._donors) == 1):
            return
        is_empty = isinstance(own[0], ast.Pass | ast.Return) and not getattr(own[0], "value", None)
        if is_empty and theirs and _size(theirs) <= MOST_LINES:
            code = "\n".join(map(ast.unparse, theirs))
            names = dict(zip(parameters_of(donor), parameters_of(scope), strict=False))
            code = _WORD.sub(lambda found: names.get(found[0], found[0]), code)
            rows = [self._passage.indent(own[0]) + row for row in code.split("\n")]
            line = own[0].lineno
            yield self._passage.rewriting(line, line, rows, 1, "unwritten", line)

    def _renamed(self, donor: Scope, code: str) -> list[tuple[float, str]]:
        """With the student's variables, in the likeliest few ways, and the doubt about each."""
        theirs, own = self._their_roles[donor], self._roles
        names = [name for name in dict.fromkeys(_WORD.findall(code)) if name in theirs]
        if len(names) > _MOST_RENAMED:
            return [(0, code)] if own.keys() >= set(names) else []

        def unlikeness(name: str, other: str) -> float:
            if name.replace("_", "").lower() == other.replace("_", "").lower():
                return 0
            return 1.1 - ratio(theirs[name], own[other]) / 100 - ratio(name, other) / 1000

        nearest = {
            other: None
            for name in names
            for other in sorted(own, key=lambda each: unlikeness(name, each))[:_MOST_CANDIDATES]
        }
        ways = [
            (sum(map(unlikeness, names, chosen)), chosen)
            for chosen in permutations(
                list(nearest)[: 2 * _MOST_CANDIDATES - len(names)], len(names)
            )
        ]
        return [
            (doubt, _WORD.sub(lambda found: table.get(found[0], found[0]), code))  # noqa: B023
            for doubt, chosen in sorted(ways)[:_MOST_RENAMINGS]
            for table in [dict(zip(names, chosen, strict=True))]
        ]


def _roles(passage: Passage, scope: Scope) -> dict[str, str]:
    """For each variable, how it gets its first value."""
    nodes = passage.scopes[scope]
    roles = {name: f"parameter {str(at) * 5}" for at, name in enumerate(parameters_of(scope))}
    for node in nodes:
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            statement = next(each for each in passage.above(node) if isinstance(each, ast.stmt))
            roles.setdefault(node.id, nameless(_heading(passage, statement)))
    return {name: roles[name] for name in variables_of(scope, nodes)}


def _heading(passage: Passage, node: Node) -> str:
    """A statement without any block that it opens."""
    text = passage.source(node)
    return text.partition("\n")[0].removeprefix("el") if hasattr(node, "orelse") else text


def _uses(passage: Passage, node: Node) -> list[object]:
    """Two pieces of code can stand in for each other if they share one of these."""
    parent = passage.parents[node]
    if isinstance(node, ast.stmt):
        is_simple = not hasattr(node, "body") and node.lineno == last_line(node)
        sets = isinstance(node, ast.Assign | ast.AugAssign | ast.Expr)
        return ["step" if sets else type(node)] if is_simple and not is_a_docstring(node) else []
    if isinstance(node, ast.Name) or called(parent) == "input":
        return []
    if node is getattr(parent, "test", None) or isinstance(parent, ast.BoolOp):
        return ["test"]
    if node is getattr(parent, "iter", None):
        return ["range"]
    if isinstance(node, ast.Constant):
        is_a_number = type(node.value) in (int, float)
        return [] if isinstance(parent, ast.Expr) else [float if is_a_number else type(node.value)]
    is_assigned = isinstance(parent, ast.Assign) and node is parent.value
    return [] if isinstance(parent, ast.Expr) else [type(node), *["value"] * is_assigned]


def _kind(passage: Passage, node: Node) -> str:
    use = _uses(passage, node)[0]
    kinds = {"test": "condition", "range": "range", float: "number", str: "text"}
    return {**kinds, ast.Return: "result", ast.BinOp: "calculation"}.get(use, "statement")


def _size(statements: Sequence[ast.stmt]) -> int:
    return sum(ast.unparse(each).count("\n") + 1 for each in statements)
