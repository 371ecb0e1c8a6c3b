"""Drafts the points that call a model answer's subroutines."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from grader.authoring.draft_text import HELD_BACK_EVERY, DraftPoint
from grader.authoring.testgen.calls import CallSearch, Case
from grader.authoring.testgen.coverage import Goal, Probed
from grader.authoring.testgen.plays import Play
from grader.marking.running import Runner
from grader.model.errors import GraderError
from grader.model.wording import shortened
from grader.paper.points import slug
from grader.python.analysis import facts
from grader.python.analysis.call_cases import split_call
from grader.python.code import Code
from grader.python.edits.mutation import Mutant
from grader.sandbox.driver import Driver

_MOST_RUNS_WATCHED = 12
_MOST_CALLS_SEEN = 12


def calls_seen(
    model: Code, changes: Collection[str], plays: Sequence[Play], driver: Driver
) -> list[str]:
    """How the model answer itself calls the subroutines and methods that a question changes."""
    lines = facts.callable_alone(model.outline, changes, model.paper.skeleton)
    if not lines:
        return []
    probed, runner = Probed(model, calls=True), Runner(driver, model.paper.program.limits)
    found: dict[int, dict[str, None]] = defaultdict(dict)
    for play in plays[:_MOST_RUNS_WATCHED]:
        for note in probed.covered(runner.run(probed.code.build(), play.script).notes).notes:
            # An argument with no literal form is shown in angle brackets.
            for call in (each for each in note.values if note.way == "C" and "<" not in each):
                found[probed.probes[note.probe].line][call] = None
    return [call for line in lines for call in list(found[line])[:_MOST_CALLS_SEEN]]


def call_points(
    search: CallSearch, asked: Sequence[str], seen: Sequence[str], faulty: Sequence[Mutant]
) -> tuple[list[DraftPoint], set[Goal]]:
    """Points for the calls that the teacher `asked` for and those `seen`, and what they reach."""
    by_name: dict[str, list[Case]] = defaultdict(list)
    for case in [*search.cases(asked, keep_fragile=True), *search.cases(seen)]:
        by_name[search.subject(case.expression)].append(case)
    points, reached = list[DraftPoint](), set[Goal]()
    for name, given in by_name.items():
        chosen = search.chosen(
            given, faulty, invents_text=any(each.expression in asked for each in given)
        )
        held = [*chosen.others[1::HELD_BACK_EVERY], *chosen.boundaries[1::HELD_BACK_EVERY]]
        own, first = [each for each in given if each.expression in asked], len(points)
        is_in_place = name in search.in_place
        chosen.others.extend([] if is_in_place else _twice(search, own))
        for kind, every_case, sentence in (
            ("calls", given, f"{name} gives the right results for the calls in the question"),
            ("results", chosen.others, f"{name} gives the right results for other arguments"),
            ("boundaries", chosen.boundaries, f"{name} is right at each boundary, and beside it"),
            ("held back", held, f"{name} is right on further calls, which students do not see"),
        ):
            cases = [each for each in every_case if every_case is held or each not in held]
            is_asked = kind == "calls" and any(each.expression in asked for each in cases)
            if kind == "calls" and not is_asked:
                sentence = f"{name} gives the right results when the program calls it"
            keys: dict[str, Any] = {
                "calls": [each.expression for each in cases],
                "searched": not is_asked,
                "held_back": every_case is held,
                "in_place": is_in_place,
            }
            points += [DraftPoint(slug(f"{name} {kind}"), sentence, keys=keys)] if cases else []
        points += _as_asked(name, own, [n.id for n in points[first:] if not n.keys["held_back"]])
        points += _offered(name, chosen.offers, is_in_place=is_in_place)
        reached.update(
            goal for cases in (given, *chosen) for each in cases for goal in each.covered.goals
        )
    return points, reached


def _twice(search: CallSearch, own: Sequence[Case]) -> list[Case]:
    """Each case starts afresh, which would hide a total that is kept from one call to the next."""
    if not (own := [each for each in own if not each.raises]):
        return []
    first, last = own[0], own[-1]
    found = search.cases([f"[{first.expression}, {last.expression}]"])
    return [each for each in found if each.value == [first.value, last.value]]


def _as_asked(name: str, own: Sequence[Case], others: Sequence[str]) -> Iterator[DraftPoint]:
    """The other points allow for another name, or a number that is shown, so those cost once."""
    if not own or not own[0].expression.startswith(f"{name}("):
        return
    sentence, keys = f"The subroutine is called {name}", dict[str, Any](defines=[name])
    if type(own[0].value) in (int, float):
        sentence += ", and returns its result as a number"
        keys |= {"calls": [f"isinstance({own[0].expression}, int | float)"], "only": "returned"}
    yield DraftPoint(slug(f"{name} defined"), sentence, keys=keys | {"needs": list(others)})


def _offered(name: str, cases: Sequence[Case], *, is_in_place: bool) -> Iterator[DraftPoint]:
    for number, case in enumerate(cases, start=1):
        gives = f"gives {shortened(repr(case.value), 40)}"
        keys = {"calls": [case.expression], "searched": True, "offered": True}
        yield DraftPoint(
            slug(f"{name} offer {number}"),
            f"{case.expression} {f'raises {case.raises}' if case.raises else gives}",
            keys=keys | {"in_place": is_in_place},
            comment=f"Only offered, as an argument {case.doubt}.",
        )


def checked(search: CallSearch, asked: Sequence[str]) -> None:
    """Raises GraderError for a call that cannot be a test."""
    for expression in asked:
        if not search.subject(expression):
            raise GraderError(f"--call {expression} calls nothing that the model answer defines.")
    results = search.results(search.probed.code, asked) if asked else None
    for at, expression in enumerate(asked):
        assert results
        unfinished = results.ending if at >= len(results.values) else None
        ending = results.crashes.get(at) or unfinished
        if ending and not search.probed.code.raises_on_purpose(ending):
            what = (
                "asks for input"
                if ending.name == "OutOfInputError"
                else f"fails with {ending.name}: {ending.message}"
            )
            raise GraderError(f"In --call {expression} the model answer {what.removesuffix(': ')}.")
    search.find_procedures(asked)
    changing = {
        search.subject(case.expression)
        for case in search.cases(asked, keep_fragile=True)
        if case.value and case.value not in split_call(case.expression)[1]
    }
    for name in sorted(search.in_place - changing):
        raise GraderError(
            f"{name} returns nothing and changes no argument, so a call of it has no result to "
            "compare. Test what it shows with --test, or write a --call that gives what it changes."
        )
