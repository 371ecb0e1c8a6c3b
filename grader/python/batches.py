"""Gets a point's call ready to run. The paper's Python is compiled here, but never run here."""

import ast
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

from msgspec.structs import replace

from grader.model.paper import Call
from grader.python.analysis.outline import Outline, Statement, compiled, parameters
from grader.sandbox.job import CallBatch


@lru_cache(maxsize=32)
def _helpers(text: str) -> tuple[list[Statement], bytes]:
    nodes = ast.parse(text).body
    return [Statement(node, "<helpers>") for node in nodes], compiled(nodes, "<helpers>")


def batch_for(call: Call, helpers: str, reference: Outline) -> CallBatch:
    helping, helpers_code = _helpers(helpers)
    if call.in_place:
        listed = tuple(map(giving_its_arguments, call.listed))
        call = replace(call, expression=giving_its_arguments(call.expression), listed=listed)
    if call.listed:
        cases = ", ".join(f"lambda: ({each}\n)" for each in call.listed)
        places = tuple(range(len(call.listed)))
        call = replace(call, expression=f"[{cases}][__at]()", names=("__at",), columns=(places,))
    names = ", ".join(call.names)
    text = (
        f"__call__ = lambda {names}: ({call.expression}\n)\n"
        f"__where__ = lambda {names}: ({call.where or True}\n)"
    )
    nodes = ast.parse(text).body
    own = [Statement(node, "<call>") for node in nodes]
    by_name = {each.name: each for each in helping if each.name}
    used = [*own, *(each for each in helping if not each.name)]
    for statement in used:
        used += [by_name.pop(name) for name in sorted(statement.reads) if name in by_name]
    read = sorted({name for statement in used for name in statement.reads})
    known = reference.definitions
    return CallBatch(
        code=compiled(nodes, "<call>"),
        names=call.names,
        columns=call.columns,
        subroutines={name: parameters(known[name]) for name in read if name in known},
        helpers=helpers_code,
        repeatable=all(each.is_self_contained for each in (*own, *helping)),
        inputs=call.inputs,
    )


def giving_its_arguments(expression: str) -> str:
    """A call that gives the list or dictionary that it was passed, as the subroutine left it."""
    node = ast.parse(f"({expression}\n)", mode="eval").body
    if not isinstance(node, ast.Call):
        return expression
    arguments = "".join(f"{ast.unparse(each)}, " for each in node.args)
    node.args = [ast.Starred(ast.Name("__given"))]
    kept = "[each for each in __given if isinstance(each, list | dict | set)]"
    result = f"(lambda kept: kept[0] if len(kept) == 1 else kept)({kept})"
    return f"(lambda __given: ({ast.unparse(node)}, {result})[1])([{arguments}])"


def helpers_for(calls: Iterable[Call], helpers: str) -> str:
    """So much of the helpers as these calls use, without comments."""
    texts = (text for each in calls for text in (each.expression, each.where, *each.listed) if text)
    used = [Statement(ast.parse(f"({text}\n)").body[0], "<call>") for text in texts]
    helping = _helpers(helpers)[0]
    used += [each for each in helping if used and (not each.sets or "*" in each.sets)]
    for statement in used:
        used += [each for each in helping if each.sets & statement.reads and each not in used]
    return "".join(f"{ast.unparse(each.node)}\n" for each in helping if each in used)


def case_of(call: Call, case: int) -> str:
    """One case, as an expression that stands alone."""
    expression = call.listed[case] if call.listed else call.expression
    if call.in_place:
        expression = giving_its_arguments(expression)
    if call.listed:
        return expression
    values = ", ".join(map(repr, call.case(case).values()))
    return f"(lambda {', '.join(call.names)}: ({expression}\n))({values})"


def written_out(call: Call, case: int, names: Mapping[str, str]) -> str:
    """One case as a student could type it, with their `names` for the paper's subroutines.

    It is empty if the call goes through the paper's helpers, which students never see.
    """
    tree = ast.parse(f"({call.listed[case] if call.listed else call.expression}\n)", mode="eval")
    values = call.case(case)
    if not any(isinstance(node, ast.Name) and node.id in names for node in ast.walk(tree)):
        return ""

    class Filled(ast.NodeTransformer):
        def visit_Name(self, node: ast.Name) -> Any:
            if node.id in values:
                return ast.Constant(values[node.id])
            return ast.Name(names.get(node.id, node.id))

    return ast.unparse(Filled().visit(tree))
