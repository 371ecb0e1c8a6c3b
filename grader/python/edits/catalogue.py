"""All the edits of one passage. Each is made from the student's own code."""

import ast
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import pairwise

from grader.python.edits.expressions import ExpressionEdits
from grader.python.edits.passage import Passage, Patch, nameless
from grader.python.edits.statements import StatementEdits
from grader.python.edits.wrapping import WrappingEdits

#: That a fix may change or add, leaving aside those that a new block only indents.
MOST_LINES = 5
# Only an edit that costs no more than this is tried on several lines, and a little before one.
_LIKELY, _COST_OF_REPEATING = 2.5, -0.05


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
    return [*found.values(), *_repeated(found.values(), text)]


def _repeated(edits: Iterable[Patch], text: str) -> Iterator[Patch]:
    """One edit on every line that is alike, as a mistake is copied along with its line."""
    rows, alike = text.split("\n"), defaultdict(list)
    for edit in edits:
        old = text[edit.start : edit.end]
        if "\n" not in old + edit.text and edit.cost <= _LIKELY:
            row = re.sub(r"\d+|'[^']*'|^el(?=if)", "", nameless(rows[edit.line - 1]))
            before = text[text.rfind("\n", 0, edit.start) + 1 : edit.start]
            alike[row, before.count(old), old, edit.text].append(edit)
    for own in alike.values():
        first, *others = own = sorted(own, key=lambda each: each.start)
        if not 1 < len({each.line for each in own}) == len(own) <= MOST_LINES:
            continue
        changed = first.text
        for earlier, each in pairwise(own):
            changed += text[earlier.end : each.start] + each.text
        yield first._replace(
            cost=first.cost + _COST_OF_REPEATING,
            end=others[-1].end,
            text=changed,
            near=tuple(each.line for each in others),
            repeats=tuple(each.line - first.line for each in others),
        )
