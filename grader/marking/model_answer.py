"""Everything that is expected, which always comes from running the paper's reference."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from grader.compare.expected import Expected
from grader.marking.answer import Answer, Isolation, PaperProgram
from grader.marking.batches import Helpers, batch_for
from grader.marking.running import Runner
from grader.model.errors import PaperError, suggestion
from grader.model.paper import MAIN_BLOCK, Call, Paper, Program, Question
from grader.model.transcript import CallResults, Ending
from grader.python.facts import lines_of, strings
from grader.sandbox.driver import Driver
from grader.sandbox.job import CallBatch


class ExpectedCalls(NamedTuple):
    batch: CallBatch
    results: CallResults


class ModelAnswer:
    """One of a paper's programs. Each run of it happens once, however large the class."""

    def __init__(self, paper: Paper, program: Program) -> None:
        self.paper, self.program = paper, program
        self.questions = paper.questions_on(program)
        is_pinned = any(script.pins for question in self.questions for script in question.scripts)
        self.parsed = PaperProgram(program, is_pinned=is_pinned)
        self._expected: dict[tuple[str, Isolation | None], Expected] = {}
        self._calls: dict[tuple[object, ...], ExpectedCalls] = {}
        #: The causes for which the untouched skeleton loses each point, by question.
        self.skeleton_causes: dict[str, list[str]] = {}

    @cached_property
    def answer(self) -> Answer:
        for key, outline in (
            ("reference", self.parsed.reference),
            ("skeleton", self.parsed.skeleton),
        ):
            if problem := outline.source.problem:
                line = f" (line {problem.line})" if problem.line else ""
                fault = f"program {self.program.name}, `{key}`: {problem.reason}{line}"
                raise PaperError(self.paper.path, [fault])
        answer = Answer(self.parsed.reference.source, self.parsed)
        answer.outline = self.parsed.reference
        return answer

    def prepare(self, questions: Iterable[Question], driver: Driver) -> list[str]:
        """Run the reference on every test, and give the paper's faults."""
        faults: list[str] = []
        for question in questions:
            try:
                faults += self._unknown_names(question)
                self.expected(question, None, driver)
                for point in question.points:
                    if point.call:
                        self.calls(question, point.call, driver)
            except PaperError as error:
                faults += error.faults
        return faults

    def _unknown_names(self, question: Question) -> Iterator[str]:
        outline, points = self.answer.outline, question.points
        named = {
            "changes": [*question.changes, *(name for each in points for name in each.changes)],
            "defines": [name for each in points for name in each.defines],
            "uses": [name for each in points for name in each.uses],
            "pin": [name for script in question.scripts for name, _ in script.pins],
        }
        for key, names in named.items():
            for name in dict.fromkeys(names):
                if name not in outline.definitions and not (
                    key == "changes" and lines_of(outline, name)
                ):
                    fix = suggestion(name, [*outline.definitions, MAIN_BLOCK])
                    yield f'question {question.id}, `{key}`: the reference has no "{name}". {fix}'

    def expected(self, question: Question, isolation: Isolation | None, driver: Driver) -> Expected:
        key = question.id, isolation
        if key not in self._expected:
            build = self.answer.build(isolation)
            transcripts = Runner(driver, self.program.limits).run_all(build, question.scripts)
            faults = [
                self._fault(question, each.ending, f"on the inputs {list(script.inputs)}")
                for script, each in transcripts.items()
                if not each.ending.normal
            ]
            if faults and isolation:
                # The answer does not stand without the others, so the whole reference must serve.
                self._expected[key] = self.expected(question, None, driver)
            elif faults:
                raise PaperError(self.paper.path, faults)
            else:
                self._expected[key] = Expected(
                    question.watch, self.program.board, transcripts, self._strings
                )
        return self._expected[key]

    def _strings(self) -> list[str]:
        return strings(self.parsed.reference)

    def calls(self, question: Question, call: Call, driver: Driver) -> ExpectedCalls:
        """Points that differ only in which cases count share one batch."""
        key = (call.expression, call.names, call.where, call.inputs, repr(call.columns))
        if key not in self._calls:
            batch = batch_for(call, self._helpers, self.parsed.reference)
            build = self.answer.library(batch.subroutines, None)
            results = Runner(driver, self.program.limits).call(build, batch)
            for case, ending in [*results.crashes.items(), (None, results.ending)]:
                if not ending.normal:
                    values = "" if case is None or not call.names else f" with {call.case(case)}"
                    where = f"in `{call.expression}`{values}"
                    raise PaperError(self.paper.path, [self._fault(question, ending, where)])
            self._calls[key] = ExpectedCalls(batch, results)
        return self._calls[key]

    @cached_property
    def _helpers(self) -> Helpers:
        return Helpers(self.program.helpers)

    def _fault(self, question: Question, ending: Ending, where: str) -> str:
        what = {"limit": "reaches the limit", "blocked": "is blocked:"}.get(
            ending.kind, "fails with"
        )
        line = f" at line {ending.line}" if ending.line else ""
        detail = f"{ending.name}: {ending.message}".removesuffix(": ")
        return (
            f"question {question.id}: the reference {what} {detail}{line} {where}. "
            "Correct the reference or the test."
        )
