"""Checks that call a student's subroutines directly."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from msgspec.structs import replace

from grader.compare.values import as_truth, same_value, shape_of
from grader.marking.desk import READ_THE_CODE, UNWRITTEN, Desk, Finding
from grader.marking.explanations.endings import stop_of
from grader.marking.explanations.sentences import number_text
from grader.marking.isolation import own_for_calls
from grader.model.paper import MAIN_BLOCK, Call, Point
from grader.model.transcript import CallResults
from grader.model.wording import counted, listed, printable, shortened
from grader.paper.key import WHOLE
from grader.python.analysis import facts
from grader.python.batches import batch_for, written_out
from grader.sandbox.job import CallBatch


class Trial(NamedTuple):
    expected: CallResults
    results: CallResults
    batch: CallBatch
    #: What was kept of the student's code, if not all.
    own: tuple[str, ...] | None
    #: The cases that count, and those of them that went wrong.
    cases: list[int]
    wrong: list[int]


class CallChecks:
    def __init__(self, desk: Desk) -> None:
        self._desk, self._code = desk, desk.code

    def checks(self, point: Point) -> Iterator[Finding]:
        if point.call:
            yield self._check(point, point.call)

    def _check(self, point: Point, call: Call) -> Finding:
        desk, code = self._desk, self._code
        own = [name for name in desk.question.changes_for(point) if name != MAIN_BLOCK]
        own = own or list(desk.batch(point).subroutines) or [call.expression]
        if problem := code.problem_in(own):
            return desk.unrunnable(problem)
        if absent := [n for n in own if n in code.paper.definitions and not code.has(n)]:
            finding = desk.undefined(absent[0])
            return replace(finding, cause=f"{UNWRITTEN} {finding.cause}")
        trial = self.best_trial(point, call)
        if not trial.wrong:
            return self._unless_hollow(point, call, trial, own)
        finding = self._explained(point, call, trial, own)
        if facts.is_a_stub(code.outline, name := code.spellings.get(own[0], own[0])):
            reason = f"{name} has not been written yet. {finding.reason}"
            return Finding("missed", reason, point.hint, f"{UNWRITTEN} no {own[0]}")
        if maker := self._laid_out_differently():
            reason = (
                f"Your {maker} lays out its data differently from the skeleton's, so the "
                "grader's calls may not be a fair test."
            )
            return replace(finding, outcome="review", reason=reason, advice=READ_THE_CODE)
        return finding

    def best_trial(self, point: Point, call: Call) -> Trial:
        trials = []
        for trial in self._trials(point, call):
            if not trial.wrong:
                return trial
            trials.append(trial)
        return min(trials, key=lambda each: len(each.wrong))

    def _laid_out_differently(self) -> str:
        """A subroutine that builds the program's data, if the student's builds another shape."""
        code = self._code
        for name, layout in self._desk.recording.layouts.items():
            if code.spellings.get(name) in code.outline.definitions:
                results = self._run(batch_for(Call(f"{name}()"), "", code.paper.reference), None)
                if not results.crashes and shape_of(results.values) != layout:
                    return name
        return ""

    def _trials(self, point: Point, call: Call) -> Iterator[Trial]:
        """With all the student's code and then with only the point's, each in all ways that fit."""
        recorded = self._desk.recording.calls[point.id]
        batch = replace(self._desk.batch(point), numeric=recorded[WHOLE].numeric)
        for own in dict.fromkeys([None, own_for_calls(self._desk.question, point) or None]):
            models = [each for way, each in recorded.items() if way != "isolated" or own]
            for way, results in self._ways(batch, own):
                for expected in models:
                    cases = _cases(call, expected)
                    wrong = (
                        [at for at in cases if not agrees(call, expected, results, at)]
                        if results != expected
                        else []
                    )
                    yield Trial(expected, results, way, own, cases, wrong)

    def _ways(
        self, batch: CallBatch, own: tuple[str, ...] | None
    ) -> Iterator[tuple[CallBatch, CallResults]]:
        results = self._run(batch, own)
        yield batch, results
        others = []
        if any(each.name == "OutOfInputError" for each in results.crashes.values()):
            spares = dict.fromkeys([*self._desk.runner.standing.values(), "Y", "yes", ""])
            others += [replace(batch, spare_input=spare) for spare in spares]
        if results.several_numbers:
            others += [replace(batch, pick=pick) for pick in (0, 1)]
        yield from ((each, self._run(each, own)) for each in others)

    def _run(self, batch: CallBatch, own: tuple[str, ...] | None) -> CallResults:
        return self._desk.runner.call(self._code.library(batch.subroutines, own), batch)

    def _unless_hollow(self, point: Point, call: Call, trial: Trial, own: list[str]) -> Finding:
        """A right answer earns nothing if it is the only one given, or is never handed back."""
        name = own[0]
        if "returned" in point.focus.only and trial.results.only_displayed:
            reason = f"{name} displays its result but does not return it."
            return Finding("missed", reason, point.hint, f"{name} not returned")
        if "returned" in point.focus.only and trial.results.as_text:
            reason = f"{name} returns its result as text, and not as a number."
            return Finding("missed", reason, point.hint, f"{name} returns text")
        if call.expecting is not None and trial.results != trial.expected:
            ours, theirs = (
                {
                    as_truth(value)
                    for at, value in enumerate(each.values)
                    if at not in each.skipped and at not in each.crashes
                }
                for each in (trial.expected, trial.results)
            )
            if len(ours) > len(theirs):
                reason = f"{name} gives the same answer, {theirs.pop()}, whatever it is asked."
                return Finding("missed", reason, point.hint, f"{name} is constant")
        return Finding("earned", isolated=trial.own is not None)

    def _explained(self, point: Point, call: Call, trial: Trial, own: list[str]) -> Finding:
        code, results, first = self._code, trial.results, trial.wrong[0]
        name = code.spellings.get(own[0], own[0])
        spelt = {each: code.spellings.get(each, each) for each in code.paper.definitions}
        given = listed(f"{key} = {_text(value)}" for key, value in call.case(first).items())
        written = shortened(printable(written_out(call, first, spelt)), 300)
        ending = results.crashes.get(first) or (
            results.ending if first >= len(results.values) else None
        )
        if due := trial.expected.crashes.get(first):
            did = f"raised {printable(ending.name)}" if ending else "raised nothing"
            reason = f"{written or call.expression} should raise {due.name}, but it {did}."
            return Finding("missed", reason, point.hint, f"{name} does not raise {due.name}")
        if ending is None:
            asked = written or (f"With {given}, " if given else "") + call.expression
            reason = _sentence(call, trial, asked)
            if len(trial.cases) > 1:
                reason += (
                    f" It was wrong in {len(trial.wrong):,} of {counted(len(trial.cases), 'case')}."
                )
            advice, theirs = point.hint, results.values[first]
            if theirs is None and not any(results.values):
                advice = f"{name} returns nothing. End it with a return statement."
            return Finding("missed", reason, advice, f"{point.id} {first} {theirs}")
        everywhere = len(results.crashes) + len(results.skipped) >= len(results.values)
        when = written or f"When {name} was called{f' with {given}' if given else ''}, it"
        if ending.name == "NoNumberError":
            instead = printable(ending.message)
            reason = f"{written or name} should return a number, but it returns {instead}."
            advice = "End it with a return statement that gives the result."
            return Finding("missed", reason, advice, f"{name} no number", out_of_reach=everywhere)
        if ending.name == "OutOfInputError":
            reason = f"{when} kept asking for input."
            return Finding("missed", reason, point.hint, f"{name} asks", out_of_reach=everywhere)
        if code.source.problem and ending.name == "NameError":
            return self._desk.unrunnable(code.source.problem)
        stop = stop_of(ending, code)
        return Finding(
            stop.outcome,
            f"{when} {stop.what}.",
            stop.advice or point.hint,
            stop.cause,
            stop.place,
            out_of_reach=everywhere and ending.kind == "crashed",
        )


def _cases(call: Call, expected: CallResults) -> list[int]:
    return [
        at
        for at, value in enumerate(expected.values)
        if at not in expected.skipped and call.expecting in (None, as_truth(value))
    ]


def agrees(call: Call, expected: CallResults, results: CallResults, at: int) -> bool:
    if at in expected.crashes:
        return at in results.crashes and results.crashes[at].name == expected.crashes[at].name
    if at >= len(results.values) or at in results.crashes:
        return False
    if call.returns and results.types[at : at + 1] not in ([], [call.returns]):
        return False
    read_enough = results.inputs_read.get(at, 0) >= expected.inputs_read.get(at, 0)
    return read_enough and same_value(expected.values[at], results.values[at])


def _sentence(call: Call, trial: Trial, asked: str) -> str:
    at = trial.wrong[0]
    expected, actual = trial.expected.values[at], trial.results.values[at]
    ours, theirs = (
        printable(each.shown[at]) if each.shown and value is not None else _text(value)
        for each, value in ((trial.expected, expected), (trial.results, actual))
    )
    if same_value(expected, actual) and call.returns:
        kind = printable(trial.results.types[at])
        return f"{asked} should give a {call.returns}, {ours}, but gave a {kind}, {theirs}."
    if call.in_place and not call.says:
        return f"{asked} should change its argument to {ours}, but left it as {theirs}."
    if not call.says:
        return f"{asked} should give {ours}, but gave {theirs}."
    if isinstance(expected, bool) and actual is not None:
        actual = as_truth(actual)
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
