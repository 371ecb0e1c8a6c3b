"""Marks points that call a student's subroutines directly."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from msgspec.structs import replace

from grader.compare.values import as_truth, same_value, shape_of
from grader.marking.desk import Desk
from grader.marking.endings import stop_of
from grader.marking.finding import READ_THE_CODE, Finding
from grader.marking.model_answer import ExpectedCalls
from grader.marking.sentences import number_text
from grader.model.errors import PaperError
from grader.model.paper import MAIN_BLOCK, Call, Point, Question
from grader.model.transcript import CallResults
from grader.model.wording import counted, listed, printable, shortened
from grader.python import facts
from grader.sandbox.job import CallBatch


class _Trial(NamedTuple):
    results: CallResults
    isolated: bool
    #: The cases that count and went wrong.
    wrong: list[int]


class CallPoints:
    def __init__(self, question: Question, desk: Desk) -> None:
        self._question, self._desk, self._answer = question, desk, desk.answer
        self._results: dict[tuple[object, ...], CallResults] = {}

    def check(self, point: Point) -> Finding:
        call, answer = point.call, self._answer
        assert call is not None
        expected = self._desk.model.calls(self._question, call, self._desk.driver)
        called = list(expected.batch.subroutines)
        own = [n for n in self._question.changes_for(point) if n != MAIN_BLOCK] or called
        if problem := answer.problem_in(own):
            return self._desk.unrunnable(problem)
        if absent := [name for name in own if self._is_absent(name)]:
            return self._desk.undefined(absent[0])
        cases = [
            at
            for at, value in enumerate(expected.results.values)
            if at not in expected.results.skipped
            and (call.expecting is None or as_truth(value) == call.expecting)
        ]
        trials = []
        for results, isolated in self._ways(expected, own):
            wrong = (
                []
                if results == expected.results
                else [at for at in cases if not _agrees(expected.results, results, at)]
            )
            trials.append(_Trial(results, isolated, wrong))
            if not wrong:
                return self._unless_hollow(point, expected, trials[-1], own)
        nearest = min(trials, key=lambda trial: len(trial.wrong))
        finding = self._explained(point, expected, nearest, cases, own)
        if maker := self._laid_out_differently():
            reason = (
                f"Your {maker} lays out its data differently from the skeleton's, so the "
                "grader's calls may not be a fair test."
            )
            return replace(finding, outcome="review", reason=reason, advice=READ_THE_CODE)
        return finding

    def _laid_out_differently(self) -> str:
        """A subroutine that builds the program's data, if the student's builds another shape."""
        desk, answer = self._desk, self._answer
        for name in facts.data_makers(answer.paper.skeleton):
            if answer.spellings.get(name) in answer.outline.definitions:
                try:
                    expected = desk.model.calls(self._question, Call(f"{name}()"), desk.driver)
                except PaperError:
                    continue
                results = self._run(expected, expected.batch, None)
                if not results.crashes and shape_of(results.values) != shape_of(
                    expected.results.values
                ):
                    return name
        return ""

    def _is_absent(self, name: str) -> bool:
        answer = self._answer
        if name in answer.spellings or name not in answer.paper.definitions:
            return False
        return not any(each.spelling(name) for each in answer.modules)

    def _ways(self, expected: ExpectedCalls, own: list[str]) -> Iterator[tuple[CallResults, bool]]:
        """With all the student's code and then with only `own`, each in as many ways as fit."""
        batch = replace(expected.batch, numeric=expected.results.numeric)
        can_isolate = bool(self._question.changes)
        for changes in (None, tuple(own))[: 1 + can_isolate]:
            results = self._run(expected, batch, changes)
            yield results, changes is not None
            if any(each.name == "OutOfInputError" for each in results.crashes.values()):
                for spare in dict.fromkeys([*self._desk.runner.standing.values(), "Y", "yes", ""]):
                    yield (
                        self._run(expected, replace(batch, spare_input=spare), changes),
                        bool(changes),
                    )
            if results.several_numbers:
                for pick in (0, 1):
                    yield self._run(expected, replace(batch, pick=pick), changes), bool(changes)

    def _run(
        self, expected: ExpectedCalls, batch: CallBatch, changes: tuple[str, ...] | None
    ) -> CallResults:
        key = (id(expected), batch.spare_input, batch.pick, changes)
        if key not in self._results:
            build = self._answer.library(batch.subroutines, changes)
            self._results[key] = self._desk.runner.call(build, batch)
        return self._results[key]

    def _unless_hollow(
        self, point: Point, expected: ExpectedCalls, trial: _Trial, own: list[str]
    ) -> Finding:
        """A right answer earns nothing if it is the only one given, or is never handed back."""
        name, place = own[0], self._answer.place_of(own)
        if "returned" in point.focus.only and trial.results.only_displayed:
            reason = f"{name} displays its result but does not return it."
            return Finding("missed", reason, point.hint, f"{name} not returned", place)
        if point.call and point.call.expecting is not None and trial.results != expected.results:
            ours, theirs = (
                {
                    as_truth(value)
                    for at, value in enumerate(each.values)
                    if at not in each.skipped and at not in each.crashes
                }
                for each in (expected.results, trial.results)
            )
            if len(ours) > len(theirs):
                reason = f"{name} gives the same answer, {theirs.pop()}, whatever it is asked."
                return Finding("missed", reason, point.hint, f"{name} is constant", place)
        return Finding("earned", isolated=trial.isolated)

    def _explained(
        self, point: Point, expected: ExpectedCalls, trial: _Trial, cases: list[int], own: list[str]
    ) -> Finding:
        call, results, first = point.call, trial.results, trial.wrong[0]
        assert call is not None
        name, place = own[0], self._answer.place_of(own)
        given = listed(f"{key} = {_text(value)}" for key, value in call.case(first).items())
        ending = results.crashes.get(first) or (
            results.ending if first >= len(results.values) else None
        )
        if ending is None:
            ours, theirs = expected.results.values[first], results.values[first]
            reason = _sentence(call, first, ours, theirs, given)
            if len(cases) > 1:
                reason += f" It was wrong in {len(trial.wrong):,} of {counted(len(cases), 'case')}."
            advice = point.hint
            if theirs is None and not any(results.values):
                advice = f"{name} returns nothing. End it with a return statement."
            return Finding("missed", reason, advice, f"{point.id} {first} {theirs}", place)
        everywhere = len(results.crashes) + len(results.skipped) >= len(results.values)
        when = f"When {name} was called{f' with {given}' if given else ''}, it"
        if ending.name == "NoNumberError":
            reason = f"{name} should return a number, but it returns {printable(ending.message)}."
            advice = "End it with a return statement that gives the result."
            return Finding(
                "missed", reason, advice, f"{name} no number", place, out_of_reach=everywhere
            )
        if ending.name == "OutOfInputError":
            reason = f"{when} kept asking for input."
            return Finding(
                "missed", reason, point.hint, f"{name} asks", place, out_of_reach=everywhere
            )
        if self._answer.source.problem and ending.name == "NameError":
            return self._desk.unrunnable(self._answer.source.problem)
        stop = stop_of(ending, self._answer, self._question.program.limits)
        return Finding(
            stop.outcome,
            f"{when} {stop.what}.",
            stop.advice or point.hint,
            stop.cause,
            stop.place or place,
            out_of_reach=everywhere and ending.kind == "crashed",
        )


def _agrees(expected: CallResults, results: CallResults, at: int) -> bool:
    if at >= len(results.values) or at in results.crashes:
        return False
    read_enough = results.inputs_read.get(at, 0) >= expected.inputs_read.get(at, 0)
    return read_enough and same_value(expected.values[at], results.values[at])


def _sentence(call: Call, at: int, expected: Any, actual: Any, given: str) -> str:
    if isinstance(expected, bool) and actual is not None:
        actual = as_truth(actual)
    if not call.says:
        where = f"With {given}, " if given else ""
        return f"{where}{call.expression} should give {_text(expected)}, but gave {_text(actual)}."
    values = dict(call.case(at), expected=expected, actual=actual)

    def filled(slot: re.Match[str]) -> str:
        value = values.get(slot[1])
        return slot[2 if value else 3] if slot[2] is not None else _text(value, quotes=False)

    sentence = re.sub(r"\{(\w+)(?::([^|{}]*)\|([^{}]*))?\}", filled, call.says).strip()
    return sentence[:1].upper() + sentence[1:].removesuffix(".") + "."


def _text(value: Any, *, quotes: bool = True) -> str:
    if value is None:
        return "nothing (None)"
    if isinstance(value, float):
        return number_text(value)
    return shortened(printable(repr(value) if quotes else str(value)), 200)
