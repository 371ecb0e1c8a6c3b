"""Lets the skeleton call a student's subroutine whose name or parameters have been changed."""

import ast

from grader.model.wording import identifier
from grader.python.analysis.outline import Outline, parameters


def bridge(name: str, model: Outline, spelt: str, student: Outline) -> tuple[str, set[str]]:
    """A statement that makes `name` reach the student's `spelt`, and the globals that it needs."""
    sources = argument_sources(name, model, spelt, student)
    if sources is None:
        return ("" if name == spelt else f"{name} = {spelt}"), set()
    given = parameters(model.definitions[name])
    needed = {each for names in sources for each in names} - set(given)
    call = student.first_calls.get(spelt)
    # Where the student's own call passes a fixed value, so does ours.
    fixed = {
        at: each.value
        for at, each in enumerate(call.args if call else ())
        if isinstance(each, ast.Constant) and at < len(sources) and sources[at][0] not in given
    }
    return f"{name} = __adapt__({spelt}, {given!r}, {sources!r}, {fixed!r})", needed


def argument_sources(
    name: str, model: Outline, spelt: str, student: Outline
) -> tuple[tuple[str, ...], ...] | None:
    """For each of the student's parameters, the names that may fill it. None if they line up."""
    given, node = parameters(model.definitions[name]), student.definitions[spelt]
    if not isinstance(node, ast.FunctionDef) or node.args.vararg:
        return None
    taken = parameters(node)
    meaning = {identifier(each): each for each in given}
    for argument, parameter in zip(_arguments(model, name), given, strict=False):
        if argument:
            meaning.setdefault(identifier(argument), parameter)
    passed = [*_arguments(student, spelt), *[""] * len(taken)]
    # What the student's own call passes counts for more than what the parameter is called.
    fills = [
        meaning.get(identifier(argument)) or meaning.get(identifier(parameter))
        for argument, parameter in zip(passed, taken, strict=False)
    ]
    required = len(taken) - len(node.args.defaults)
    in_order = all(fill in (None, each) for fill, each in zip(fills, given, strict=False))
    # The same names in both places are a slip in the call, which must not be put right.
    unchanged = list(map(identifier, taken)) == list(map(identifier, given))
    if unchanged or (in_order and required <= len(given) <= len(taken)):
        return None
    while len(fills) > required and fills[-1] is None:
        fills.pop()
    spare = iter([each for each in given if each not in fills] if len(fills) >= len(given) else [])
    return tuple(
        (known,) if (known := fill or next(spare, None)) else tuple(filter(None, (argument, own)))
        for fill, argument, own in zip(fills, passed, taken, strict=False)
    )


def _arguments(outline: Outline, name: str) -> list[str]:
    """The variables passed in the program's first call of `name`; "" for any other argument."""
    call = outline.first_calls.get(name)
    return [each.id if isinstance(each, ast.Name) else "" for each in call.args] if call else []
