"""All the edits of one passage, with the likeliest cheapest."""

import ast
from collections.abc import Collection, Iterator
from functools import lru_cache

from grader.model.wording import identifier
from grader.python.edits.borrowing import Borrowing
from grader.python.edits.expressions import ExpressionEdits
from grader.python.edits.passage import Edit, Passage, Scope, nameless
from grader.python.edits.statements import StatementEdits
from grader.python.source.reading import source_from_bytes

_LIKE_THE_MODEL = 0.85


def edits_of(text: str, lines: Collection[int], model: str = "") -> list[Edit]:
    """Those that could change a run through `lines`.

    The `model` answer lends statements, and shows which of the student's lines are likely right.
    """
    passage, donor = Passage(text), _parsed(model)
    found: dict[str, Edit] = {}
    for scope, nodes in passage.scopes.items():
        # A statement's later lines may have no code of their own to be run.
        reached = {
            n
            for each in nodes
            if each.lineno in lines and not hasattr(each, "body")
            for n in range(each.lineno, (each.end_lineno or 0) + 1)
        }.union(lines)
        if not any(each.lineno in reached for each in nodes):
            continue
        expressions = ExpressionEdits(passage, scope)
        edits = [
            edit
            for node in nodes
            if isinstance(node, ast.expr) and node.lineno in reached
            for edit in expressions.of(node)
        ]
        edits += StatementEdits(passage, scope).all()
        edits += Borrowing(passage, scope, donor, list(_donors(scope, donor))).all()
        for edit in (e for e in edits if e.line in reached or not reached.isdisjoint(e.near)):
            edited, edit = edit.applied_to(text), _weighed(edit, text, _forms(model))
            known = found.get(edited)
            if known and known.borrowed != edit.borrowed:
                own = edit if known.borrowed else known
                found[edited] = own._replace(cost=min(known.cost, edit.cost))
            elif edited != text and (not known or edit.cost < known.cost):
                found[edited] = edit
    return list(found.values())


@lru_cache(maxsize=16)
def _parsed(model: str) -> Passage:
    return Passage(source_from_bytes(model.encode(), "<reference>").python3 + "\n")


@lru_cache(maxsize=16)
def _forms(model: str) -> frozenset[str]:
    return frozenset(map(nameless, model.split("\n")))


def _donors(scope: Scope, model: Passage) -> Iterator[Scope]:
    """The model's subroutine of the same name or, failing that, any part of it."""
    name = identifier(getattr(scope, "name", ""))
    namesakes = [each for each in model.scopes if identifier(getattr(each, "name", "")) == name]
    is_small = sum(map(len, model.scopes.values())) < 400
    if name and name != "main" and namesakes:
        yield namesakes[0]
    else:
        yield from (each for each in model.scopes if is_small or each in namesakes)


def _weighed(edit: Edit, text: str, forms: Collection[str]) -> Edit:
    start, end = text.rfind("\n", 0, edit.start) + 1, text.find("\n", edit.end)
    if "\n" in edit.text or "\n" in text[edit.start : edit.end]:
        return edit
    before = nameless(text[start:end])
    after = nameless(text[start : edit.start] + edit.text + text[edit.end : end])
    return edit._replace(cost=edit.cost + _LIKE_THE_MODEL * ((before in forms) - (after in forms)))
