"""Finds the slips that may be why a program that parses crashes, or does nothing."""

import ast
import re
from collections.abc import Collection, Iterable, Iterator

from grader.model.transcript import Ending
from grader.python.analysis.outline import Outline
from grader.python.edits.slips.mending import Mend
from grader.python.edits.slips.program_tree import ProgramTree
from grader.python.edits.slips.runtime import conversions, names, subroutines
from grader.python.source.tokens import edited


def mends_for(
    outline: Outline, crashes: Iterable[Ending], tested: Collection[str], *, is_run: bool
) -> Iterator[Mend]:
    """The likeliest first. `tested` are the subroutines that the paper calls."""
    tree = ProgramTree(outline)
    sources = [_for_crash(tree, each) for each in crashes]
    sources += [subroutines.never_called(tree)] * is_run
    sources += [
        subroutines.named_but_not_called(tree),
        subroutines.missing_returns(tree, tested),
        conversions.compared_with_numbers(tree),
        conversions.unformatted(tree),
        _hidden_by_a_handler(tree),
    ]
    for source in sources:
        try:
            yield from source
        except (LookupError, ValueError):  # what is to be edited is not in the student's own text
            continue


def _for_crash(tree: ProgramTree, crash: Ending) -> Iterator[Mend]:
    quoted = re.findall(r"'(\w+)'", crash.message)
    if crash.name in ("NameError", "UnboundLocalError"):
        for use in [each for each in tree.on_line(ast.Name, crash.line) if each.id in quoted][:1]:
            yield from names.for_name(tree, use)
    elif crash.name == "ModuleNotFoundError":
        yield from names.for_module(tree, crash.line)
    elif crash.name == "AttributeError" and crash.suggestion and quoted:
        yield from _attribute(tree, quoted[-1], crash.suggestion)
    elif crash.name == "AttributeError":
        yield from names.for_hidden_module(tree, crash.line)
    if crash.name in ("TypeError", "AttributeError", "ValueError"):
        yield from conversions.for_types(tree, crash.line, crash.message)
        yield from subroutines.for_method(tree, crash.line, crash.message)


def _attribute(tree: ProgramTree, wrong: str, right: str) -> Iterator[Mend]:
    for old, new in ((wrong, right), (right, wrong)):
        ends = [tree.span(each)[1] for each in tree.every(ast.Attribute) if each.attr == old]
        if ends and names.near(old, [new]):
            yield Mend(names.misspelling(old, new), [(end - len(old), end, new) for end in ends])


def _hidden_by_a_handler(tree: ProgramTree) -> Iterator[Mend]:
    """A bare `except` turns a misspelt name into a wrong message or an endless loop."""
    if tree.every(ast.Try):
        for use in names.unknown_names(tree):
            yield from names.for_name(tree, use)


def with_counted_loops(outline: Outline) -> str:
    """Each `while` counts its turns, and every line stays where it was."""
    text = outline.source.python3
    tree = ProgramTree(Outline(type(outline.source)(outline.source.name, text, text)))
    tests = [each.test for each in tree.every(ast.While)]
    return edited(text, tree.wrapped(tests, " __step__() or ("))
