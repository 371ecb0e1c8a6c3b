"""All the edits of one passage. Each is made from the student's own code."""

import ast
from collections.abc import Collection

from grader.python.edits.expressions import ExpressionEdits
from grader.python.edits.passage import Passage, Patch
from grader.python.edits.statements import StatementEdits
from grader.python.edits.wrapping import WrappingEdits


def edits_of(
    text: str, lines: Collection[int], misshown: Collection[tuple[str, str]] = ()
) -> list[Patch]:
    """Those that could change a run through `lines`. Of two with one effect, the likelier.

    `misshown` pairs values that the program showed with those that were due.
    """
    passage = Passage(text)
    found: dict[int, Patch] = {}
    for scope, nodes in passage.scopes.items():
        # A statement's later lines may have no code of their own to be run.
        reached = {
            n
            for each in nodes
            if each.lineno in lines and not hasattr(each, "body")
            for n in range(each.lineno, (each.end_lineno or 0) + 1)
        }.union(lines)
        near = [each for each in nodes if each.lineno in reached]
        if not near:
            continue
        expressions = ExpressionEdits(passage, scope, misshown)
        edits = [n for node in near if isinstance(node, ast.expr) for n in expressions.of(node)]
        edits += StatementEdits(passage, scope).near(reached)
        edits += WrappingEdits(passage, scope).near(reached)
        for edit in (e for e in edits if e.line in reached or not reached.isdisjoint(e.near)):
            edited = edit.applied_to(text)
            known = found.get(hash(edited))
            if edited != text and (not known or edit.cost < known.cost):
                found[hash(edited)] = edit
    return list(found.values())
