"""Gets a point's call ready to run. The paper's Python is compiled here, but never run here."""

import ast

from grader.model.paper import Call
from grader.python.outline import Outline, Statement, compiled, parameters
from grader.sandbox.job import CallBatch


class Helpers:
    """A program's `helpers`."""

    def __init__(self, text: str) -> None:
        nodes = ast.parse(text).body
        self.statements = [Statement(node, "<helpers>") for node in nodes]
        self.code = compiled(nodes, "<helpers>")


def batch_for(call: Call, helpers: Helpers, reference: Outline) -> CallBatch:
    names = ", ".join(call.names)
    text = (
        f"__call__ = lambda {names}: ({call.expression}\n)\n"
        f"__where__ = lambda {names}: ({call.where or True}\n)"
    )
    nodes = ast.parse(text).body
    own = [Statement(node, "<call>") for node in nodes]
    by_name = {each.name: each for each in helpers.statements if each.name}
    used = [*own, *(each for each in helpers.statements if not each.name)]
    for statement in used:
        used += [by_name.pop(name) for name in sorted(statement.reads) if name in by_name]
    read = sorted({name for statement in used for name in statement.reads})
    known = reference.definitions
    return CallBatch(
        code=compiled(nodes, "<call>"),
        names=call.names,
        columns=call.columns,
        subroutines={name: parameters(known[name]) for name in read if name in known},
        helpers=helpers.code,
        repeatable=all(each.is_self_contained for each in (*own, *helpers.statements)),
        inputs=call.inputs,
    )
