"""Reduces a reference to what marking needs of its code: the headings of its subroutines."""

import ast
import copy
from collections.abc import Collection

from msgspec import Struct

from grader.python.analysis.outline import Outline, parameters
from grader.python.grafting import needed_for


class Heading(Struct, frozen=True):
    """All that a student edition says of a subroutine or a class."""

    parameters: tuple[str, ...] = ()
    #: The variables that the reference passes to it, where students know their names.
    passed: tuple[str, ...] = ()
    is_class: bool = False


#: By name, or "Class.Method", with each method after its class.
Headings = dict[str, Heading]


def interface_of(reference: Outline, skeleton: Outline, lent: Collection[str]) -> str:
    """Only the `lent` definitions keep their bodies, with whatever of the reference they need."""
    tops = {name.partition(".")[0] for name in lent}
    needed = [
        each
        for each in needed_for(reference, tops)
        if each.name in lent or each.name not in skeleton.definitions
    ]
    nodes = [
        each.node if each in needed else _heading(each.node, "", lent)
        for each in reference.statements
        if each.name or each in needed
    ]
    # What the reference passes to each tells which of a student's parameters is which.
    calls = [
        f"    {name}({', '.join(getattr(each, 'id', '...') for each in call.args)})"
        for name, call in reference.first_calls.items()
        if name in reference.definitions
    ]
    return "\n".join(["if False:", *calls, "    pass", *map(ast.unparse, nodes), ""])


def _heading(node: ast.stmt, owner: str, lent: Collection[str]) -> ast.stmt:
    assert isinstance(node, ast.FunctionDef | ast.ClassDef)
    if owner + node.name in lent:
        return node
    bare = copy.copy(node)
    if isinstance(node, ast.ClassDef):
        methods = [each for each in node.body if isinstance(each, ast.FunctionDef)]
        bare.body = [_heading(each, f"{node.name}.", lent) for each in methods] or [ast.Pass()]
        return bare
    # Its constants, and whether it returns anything, let it be recognised under another name.
    inner = list(ast.walk(node))
    constants = ast.Tuple([each for each in inner if isinstance(each, ast.Constant)])
    returns = any(isinstance(each, ast.Return) and each.value for each in inner)
    bare.body = [ast.Return(constants) if returns else ast.Expr(constants)]
    return bare


def headings_of(reference: Outline, skeleton: Outline, named: Collection[str]) -> Headings:
    """Of the definitions that are `named` or in the skeleton, and the classes that hold them."""
    wanted = {
        name
        for name in reference.definitions
        if name in skeleton.definitions or name.rpartition(".")[2] in named
    }
    wanted |= {name.partition(".")[0] for name in wanted}
    known = {each.id for each in skeleton.nodes if isinstance(each, ast.Name)}.union(named)
    found = {}
    for name, node in reference.definitions.items():
        if name in wanted:
            call = reference.first_calls.get(name)
            passed = [getattr(each, "id", "") for each in call.args] if call else []
            found[name] = Heading(
                parameters(node),
                tuple(each if each in known else "" for each in passed),
                is_class=isinstance(node, ast.ClassDef),
            )
    return found


def with_empty_bodies(headings: Headings) -> str:
    """A program that stands in for the reference."""
    calls, lines = [], []
    for name, heading in headings.items():
        owner, _, own_name = name.rpartition(".")
        indent = "    " * bool(owner)
        opening = (
            f"class {name}"
            if heading.is_class
            else f"def {own_name}({', '.join(heading.parameters)})"
        )
        lines += [f"{indent}{opening}:", f"{indent}    pass"]
        if heading.passed:
            calls.append(f"    {name}({', '.join(each or '...' for each in heading.passed)})")
    return "\n".join(["if False:", *calls, "    pass", *lines, ""])
