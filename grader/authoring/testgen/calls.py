"""Searches for arguments to a model answer's subroutines, like those that the teacher gave."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from random import Random
from typing import Any, NamedTuple

from msgspec.structs import replace

from grader.authoring.testgen.coverage import MOST_STEPS, Covered, Goal, Probed
from grader.authoring.testgen.shapes import Shape
from grader.compare.values import same_value
from grader.marking.spare_calls import has_fields, list_changed
from grader.model.paper import Call
from grader.model.transcript import CallResults
from grader.python.analysis.call_cases import joined_call, names_called, split_call
from grader.python.analysis.literals import Literals, literals_of
from grader.python.analysis.probes import with_steps
from grader.python.batches import batch_for, giving_its_arguments
from grader.python.code import Code
from grader.python.edits.mutation import Mutant
from grader.sandbox.driver import Driver
from grader.sandbox.job import Job

_ROUNDS, _CASES_A_ROUND = 3, 150
_MOST_FOR_VARIETY = 16


class Case(NamedTuple):
    expression: str
    value: Any
    covered: Covered
    #: As an input's: the lower the fairer.
    doubt: str = ""
    reach: int = 0
    #: The error that the model answer raises on purpose, in place of a value.
    raises: str = ""


class ChosenCalls(NamedTuple):
    boundaries: list[Case]
    others: list[Case]
    offers: list[Case]


class CallSearch:
    def __init__(self, model: Code, driver: Driver, lines: Collection[int]) -> None:
        self._model, self._driver, self._lines = model, driver, lines
        self.probed, self._literals = Probed(model), literals_of(model.outline)
        #: The subroutines whose result is what they leave in their arguments.
        self.in_place: set[str] = set()

    def find_procedures(self, asked: Sequence[str]) -> None:
        """Note those that return nothing from any of the teacher's calls."""
        cases = self.cases(asked, keep_fragile=True)
        giving = {self.subject(each.expression) for each in cases if each.value is not None}
        self.in_place = {self.subject(each.expression) for each in cases if not each.raises}
        self.in_place -= giving

    def results(self, code: Code, expressions: Sequence[str]) -> CallResults:
        program = self._model.paper.program
        listed = tuple(
            giving_its_arguments(each) if self.subject(each) in self.in_place else each
            for each in expressions
        )
        batch = batch_for(Call("", listed=listed), program.helpers, self._model.outline)
        limits = replace(program.limits, cpu_seconds=program.limits.cpu_seconds * 5)
        job = Job(code.library(batch.subroutines, None), limits, calls=batch, steps=MOST_STEPS)
        return self._driver.call(job)

    def subject(self, expression: str) -> str:
        """The model answer's subroutine or method that a call is of, or nothing."""
        own = {name.rpartition(".")[2] for name in self._model.outline.definitions}
        return next((name for name in names_called(expression) if name in own), "")

    def cases(self, expressions: Sequence[str], *, keep_fragile: bool = False) -> list[Case]:
        """Those that the model answer can do by itself, without asking for anything."""
        found: list[Case] = []
        for _ in range(_ROUNDS):
            if not expressions:
                break
            results = self.results(self.probed.code, expressions)
            for at, value in enumerate(results.values):
                crash = results.crashes.get(at)
                covered = self.probed.covered(results.notes.get(at, {}))
                is_meant = not crash or self.probed.code.raises_on_purpose(crash)
                if is_meant and (keep_fragile or not covered.is_fragile):
                    raises = crash.name if crash else ""
                    found.append(Case(expressions[at], value, covered, raises=raises))
            expressions = expressions[len(results.values) + 1 :]  # after one that never ended
        return found

    def chosen(
        self, given: Sequence[Case], faulty: Sequence[Mutant], *, invents_text: bool
    ) -> ChosenCalls:
        """Text that the program passes to itself is its own data, and is not to be made up."""
        pool = sorted(
            self._searched(given, invents_text), key=lambda c: (bool(c.doubt), max(c.reach, 1))
        )
        chosen, taken = ChosenCalls([], [], []), list(given)
        goals = dict.fromkeys(goal for case in pool for goal in case.covered.goals)
        for goal in (each for each in goals if self.probed.probes[each.probe].line in self._lines):
            reaching = [case for case in (*taken, *pool) if goal in case.covered.goals]
            best = min(reaching, key=lambda c: _rank(c, goal, c in taken))
            if best.doubt and goal.way == "B" and best not in chosen.offers:
                chosen.offers.append(best)
            elif not best.doubt and best not in taken:
                is_edge = self.probed.probes[goal.probe].kind == "order" and goal.way in "<=>"
                (chosen.boundaries if is_edge else chosen.others).append(best)
                taken.append(best)
        fair = [case for case in pool if not case.doubt and case not in taken]
        seen = {trait for case in taken for trait in _traits(case)}
        for case in (each for each in fair if each.reach < 2):
            if len(chosen.others) < _MOST_FOR_VARIETY and not seen.issuperset(_traits(case)):
                seen.update(_traits(case))
                chosen.others.append(case)
                taken.append(case)
        for mutant in faulty:
            text = with_steps(mutant.text)
            code = self._model.with_source(replace(self._model.source, text=text, python3=text))
            if not self._first_wrong(code, taken) and (exposing := self._first_wrong(code, fair)):
                chosen.others.append(exposing)
                taken.append(exposing)
        return chosen

    def _first_wrong(self, code: Code, cases: Sequence[Case]) -> Case | None:
        results = (
            self.results(code, [each.expression for each in cases]) if cases else CallResults()
        )
        for at, case in enumerate(cases):
            raises = results.crashes[at].name if at in results.crashes else ""
            is_done = at < len(results.values) and raises == case.raises
            if not (is_done and same_value(case.value, results.values[at])):
                return case
        return None

    def _searched(self, given: Sequence[Case], invents_text: bool) -> list[Case]:
        examples: dict[str, list[list[Any]]] = defaultdict(list)
        for frame, values in (split_call(each.expression) for each in given):
            examples[frame].append(values)
        kinds = {
            frame: [_Argument(column, self._literals) for column in zip(*rows, strict=True)]
            for frame, rows in examples.items()
        }
        chance, pool, bases = Random(0), list[Case](), list(given)
        known = set(_texts_in(list(examples.values())))
        tried = {each.expression for each in given}
        reached = {goal for each in given for goal in each.covered.goals}
        for _ in range(_ROUNDS):
            fresh = []
            for _ in range(_CASES_A_ROUND):
                base = chance.choice(bases)
                frame, values = split_call(base.expression)
                if not values or frame not in kinds:
                    continue
                near = [
                    n
                    for note in base.covered.notes
                    if note.way in "<=>N"
                    for pair in note.values
                    for n in pair
                ]
                for at in chance.sample(range(len(values)), chance.choice([1, len(values)])):
                    other = kinds[frame][at].varied(values[at], near, chance)
                    is_fair = invents_text or known.issuperset(_texts_in(other))
                    values[at] = other if is_fair else values[at]
                if (expression := joined_call(frame, values)) not in tried:
                    tried.add(expression)
                    fresh.append(expression)
            for case in self.cases(fresh):
                frame, values = split_call(case.expression)
                pairs = zip(kinds.get(frame, ()), values, strict=False)
                own = [
                    kind.standing(
                        value, case.covered.at_limits(self._literals.limits), case.covered.matched
                    )
                    for kind, value in pairs
                ]
                doubt, reach = (max(each) for each in zip(("", 0), *own, strict=True))
                if case.raises and case.raises not in {each.raises for each in given}:
                    doubt = doubt or f"raises {case.raises}, as no call of the teacher's does"
                pool.append(case._replace(doubt=doubt, reach=reach))
                if not doubt and not reached.issuperset(case.covered.goals):
                    reached.update(case.covered.goals)
                    bases.append(case)
        return pool


class _Argument:
    """What one argument may be, going by the teacher's calls."""

    def __init__(self, examples: Sequence[Any], literals: Literals) -> None:
        self._examples = examples
        plain = [str(each) for each in examples if type(each) in (int, float, str)]
        is_text = any(isinstance(each, str) for each in examples)
        self._shape = Shape(
            plain, literals._replace(reads_numbers=literals.reads_numbers or not is_text)
        )
        self._lists = [each for each in examples if isinstance(each, list | tuple)]
        items = [item for each in self._lists for item in each]
        self._item = _Argument(items, literals) if items else None
        is_flat = len({type(each) for each in items}) == 1 and type(items[0]) in (int, float, str)
        # What holds for all the teacher's lists may be something that the task promises.
        self._is_sorted = is_flat and all(list(each) == sorted(each) for each in self._lists)
        self._is_distinct = all(len(set(map(repr, each))) == len(each) for each in self._lists)
        self._fields: list[_Argument] = []
        if has_fields(self._lists):
            self._fields = [_Argument(each, literals) for each in zip(*self._lists, strict=True)]

    def varied(self, value: Any, near: Sequence[Any], chance: Random) -> Any:
        if type(value) is bool:
            return chance.random() < 0.5
        if isinstance(value, str):
            return self._shape.varied(value, chance)
        if isinstance(value, int | float):
            others = [each for each in near if type(each) in (int, float)]
            if others and chance.random() < 0.5:
                return type(value)(chance.choice(others) + chance.choice([-1, 0, 0, 1]))
            return (
                type(value)(float(self._shape.varied(str(value), chance)))
                if self._is_numeric
                else value
            )
        if not isinstance(value, list | tuple) or not self._item:
            return chance.choice(self._examples)
        items, at = list(value), chance.randrange(len(value) or 1)
        if self._fields:
            items[at] = self._fields[at].varied(items[at], near, chance)
            return type(value)(items)
        like = items[at] if items else chance.choice(self._item._examples)
        other = self._item.varied(like, near, chance)
        items = list_changed(items, at, like, other, chance)
        return type(value)(sorted(items) if self._is_sorted else items)

    @property
    def _is_numeric(self) -> bool:
        return not any(isinstance(each, str) for each in self._examples)

    def standing(
        self, value: Any, at_limits: Collection[float], matched: Collection[str]
    ) -> tuple[str, int]:
        if value in self._examples or type(value) is bool:
            return "", 0
        if not isinstance(value, list | tuple):
            return self._shape.standing(str(value), at_limits, matched)[:2]
        if not value:
            return "is empty, as no call of the teacher's is", 0
        if self._is_distinct and not self._fields and len(set(map(repr, value))) < len(value):
            return "repeats an item, as no call of the teacher's does", 0
        kinds = self._fields or [self._item or self] * len(value)
        own = [
            kind.standing(each, at_limits, matched) for kind, each in zip(kinds, value, strict=True)
        ]
        return max(doubt for doubt, _ in own), max(reach for _, reach in own)


def _texts_in(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | tuple):
        yield from (text for each in value for text in _texts_in(each))


def _rank(case: Case, goal: Goal, is_taken: bool) -> tuple[object, ...]:
    gap = case.covered.goals[goal]
    return bool(case.doubt), max(case.reach, 1), gap, not is_taken, case.reach, len(case.expression)


def _traits(case: Case) -> Iterator[object]:
    yield frozenset(goal[:2] for goal in case.covered.goals)
    for at, value in enumerate([*split_call(case.expression)[1], case.value]):
        if isinstance(value, list | tuple | str):
            yield at, min(len(value), 5), min(len(value) - len(set(map(repr, value))), 2)
        elif isinstance(value, int | float):
            yield at, len(str(value)), value > 0, value % 2
