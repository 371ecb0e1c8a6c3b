"""Finds faulty versions of a reference that keep full marks, and inputs that expose them."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from grader.authoring.exploring import explore
from grader.compare.comparison import first_difference
from grader.compare.expected import Expected
from grader.compare.reading import Reading
from grader.marking.answer import Answer
from grader.marking.desk import Desk
from grader.marking.model_answer import ModelAnswer
from grader.marking.question import QuestionMarker
from grader.marking.running import Runner
from grader.marking.student import Marker
from grader.marking.workers import Tasks, work_through
from grader.model.limits import Limits
from grader.model.paper import Focus, Question, Script
from grader.model.transcript import Transcript
from grader.python.differences import new_lines
from grader.python.mutation import Mutant, mutants
from grader.python.source import SourceText
from grader.sandbox.driver import Driver

# Many faulty versions loop for ever, and there is no need to wait as long as for a student.
_SHARE_OF_THE_TIME = 0.1
_MOST_CLOSE_LOOKS = 25
_MOST_SHORTENINGS = 30


class Survivor(NamedTuple):
    mutant: Mutant
    #: The question that the changed line belongs to.
    question: str
    #: Inputs on which what is watched differs from the reference's, if any were found.
    exposed_by: Script | None = None
    differs_unwatched: bool = False


class Hunt:
    """Over one of a paper's programs."""

    def __init__(self, marker: Marker, model: ModelAnswer, driver: Driver) -> None:
        self._marker, self._model, self._driver = marker, model, driver
        self._owners = self._lines_by_question()
        lines = {line for each in self._owners.values() for line in each}
        self.mutants = mutants(model.parsed.reference.source.python3, lines)
        self._limits = self._quick_limits()
        self._runs: dict[Script, Transcript] = {}

    def survivors(self, among: Sequence[Mutant] | None = None) -> list[Survivor]:
        chosen = self.mutants if among is None else among
        scripts = dict.fromkeys(
            each for question in self._model.questions for each in question.scripts
        )
        self._runs = explore(self._model, list(scripts), self._driver)
        tasks = Tasks(
            len(chosen),
            lambda at, driver: self._tried(chosen[at], driver),
            _reraise,
            self._marker.new_driver,
        )
        found = dict(work_through(tasks, self._driver))
        return [survivor for at in sorted(found) if (survivor := found[at])]

    def exposes(self, script: Script, survivor: Survivor) -> bool:
        question = next(each for each in self._model.questions if each.id == survivor.question)
        desk = self._desk(survivor.mutant, self._driver)
        return self._first_wrong_step(desk, question, script) is not None

    def _lines_by_question(self) -> dict[str, Collection[int]]:
        """Those that a question changes come first: a line is theirs before it is anyone else's."""
        parsed, owners = self._model.parsed, {}
        everything = range(1, parsed.reference.source.python3.count("\n") + 2)
        for question in sorted(self._model.questions, key=lambda each: not each.changes):
            lines = {
                line
                for name in question.changes
                for line in new_lines(parsed.skeleton, parsed.reference, name)
            }
            owners[question.id] = lines if question.changes else set(everything)
        return dict(owners)

    def _quick_limits(self) -> Limits:
        model, full = self._model, self._model.program.limits
        quick = replace(full, cpu_seconds=full.cpu_seconds * _SHARE_OF_THE_TIME)
        desk = Desk(model.answer, model, self._driver)
        desk.runner = Runner(self._driver, replace(quick, cpu_seconds=quick.cpu_seconds / 2))
        return quick if _has_full_marks(desk, model.questions) else full

    def _desk(self, mutant: Mutant, driver: Driver) -> Desk:
        model = self._model
        source = SourceText(
            model.program.file_name, mutant.text, mutant.text, model.answer.source.python2
        )
        desk = Desk(Answer(source, model.parsed), model, driver)
        desk.runner = Runner(driver, self._limits, desk.runner.standing)
        return desk

    def _tried(self, mutant: Mutant, driver: Driver) -> Survivor | None:
        by_id = {question.id: question for question in self._model.questions}
        owners = [name for name, lines in self._owners.items() if mutant.line in lines]
        desk = self._desk(mutant, driver)
        if not _has_full_marks(desk, [by_id[name] for name in dict.fromkeys([*owners, *by_id])]):
            return None
        question, differs = by_id[owners[0]], False
        for _, script in zip(range(_MOST_CLOSE_LOOKS), self._differing(desk), strict=False):
            differs = True
            if (step := self._first_wrong_step(desk, question, script)) is not None:
                shortest = self._shortened(
                    desk, question, replace(script, inputs=script.inputs[:step])
                )
                return Survivor(mutant, question.id, shortest)
        return Survivor(mutant, question.id, differs_unwatched=differs)

    def _differing(self, desk: Desk) -> Iterator[Script]:
        build = desk.answer.build()
        for script, ours in self._runs.items():
            if not ours.looks_like(desk.runner.run(build, script)):
                yield script

    def _first_wrong_step(self, desk: Desk, question: Question, script: Script) -> int | None:
        """Judged as it would be if the script were one more of the question's tests."""
        model = self._model
        ours, theirs = model.answer.build(), desk.answer.build()
        right = self._runs.get(script) or Runner(desk.driver, model.program.limits).run(
            ours, script
        )
        if not right.ending.normal or right.looks_like(desk.runner.run(theirs, script)):
            return None
        known = model.expected(question, None, desk.driver)
        runs = {**known.transcripts, script: right}
        expected = Expected(question.watch, model.program.board, runs, known.strings)
        reading = Reading(expected, desk.runner.run_all(theirs, expected.transcripts))
        difference = first_difference(reading, script, Focus())
        return difference.step if difference else None

    def _shortened(self, desk: Desk, question: Question, script: Script) -> Script:
        tries = 0
        for size in (2, 1):
            at = len(script.inputs) - size
            while at >= 0 and tries < _MOST_SHORTENINGS:
                inputs, tries = script.inputs[:at] + script.inputs[at + size :], tries + 1
                step = self._first_wrong_step(desk, question, replace(script, inputs=inputs))
                if step is not None:
                    script = replace(script, inputs=inputs[:step])
                at = min(at - 1, len(script.inputs) - size)
        return script


def _has_full_marks(desk: Desk, questions: Sequence[Question]) -> bool:
    for question in questions:
        marker = QuestionMarker(question, desk)
        points = (point for point in question.points if not point.for_teacher)
        if any(marker.check(point).outcome != "earned" for point in points):
            return False
    return True


def _reraise(_task: int, error: Exception) -> None:
    raise error
