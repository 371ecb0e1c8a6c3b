"""Finds faulty versions of a reference that keep full marks, and inputs that expose them."""

from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import islice
from random import Random
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from grader.authoring.testgen.coverage import MOST_STEPS
from grader.authoring.testgen.plays import Play
from grader.authoring.testgen.runs import Explorer
from grader.compare.alignment import Played
from grader.compare.expected import Expected
from grader.compare.judge import Judgement
from grader.compare.looks import first_misformed
from grader.compare.screen import Screen
from grader.marking.desk import expected_of
from grader.marking.question import Settings
from grader.marking.running import Runner
from grader.marking.workers import Tasks, reraise, work_through
from grader.model.paper import Question, Script
from grader.paper.key import Key
from grader.python.analysis.differences import changes_between, new_lines
from grader.python.analysis.probes import with_steps
from grader.python.code import Code
from grader.python.edits.mutation import Mutant, mutants
from grader.python.source.text import SourceText
from grader.repair.marker import HandedIn, mark
from grader.sandbox.driver import Driver

_MOST_MUTANTS = 150
_MOST_RUNS_TRIED = 150
_MOST_CLOSE_LOOKS = 8
_FIRST_FEW = 3
_MOST_DOUBTFUL = 25


class Survivor(NamedTuple):
    mutant: Mutant
    #: A fair run on which what is watched differs from the reference's, if one was found.
    exposed_by: Play | None = None
    #: Failing that, one that the task may not allow.
    doubtfully_by: Play | None = None


def own_lines(model: Code, question: Question) -> set[int]:
    """The reference's lines that a question is about."""
    paper = model.paper
    if not question.changes:
        return set(range(1, model.source.python3.count("\n") + 2))
    return {
        n for name in question.changes for n in new_lines(paper.skeleton, paper.reference, name)
    }


def foreign_lines(model: Code, question: Question) -> set[int]:
    """Those that the reference adds to its skeleton for other questions."""
    paper = model.paper
    others = set(changes_between(paper.skeleton, paper.reference)) - set(question.changes)
    names = others if question.changes else ()
    found = {line for name in names for line in new_lines(paper.skeleton, paper.reference, name)}
    return found - own_lines(model, question)


def faulty_versions(model: Code, lines: Collection[int], effort: int) -> tuple[list[Mutant], int]:
    """Those to try, and how many there are. More effort only adds to them."""
    every = mutants(model.source.python3, lines)
    Random(0).shuffle(every)
    return sorted(every[: _MOST_MUTANTS * effort], key=lambda each: each.line), len(every)


class Hunt(Struct, frozen=True):
    key: Key
    #: The first is the one that the faulty lines belong to. Any may catch them.
    questions: Sequence[Question]
    model: Code
    explorer: Explorer
    new_driver: Callable[[], Driver]

    def survivors(self, among: Sequence[Mutant], driver: Driver) -> list[Survivor]:
        steps = (
            MOST_STEPS
            if self._keeps_its_marks(self.model.source.python3, MOST_STEPS, driver)
            else 0
        )
        ranked = sorted(self.explorer.plays.values(), key=Play.rank)
        plays = [each for each in ranked if not each.standing.doubt]
        doubtful = ranked[len(plays) :: (len(ranked) - len(plays)) // _MOST_DOUBTFUL + 1]

        def tried(at: int, own: Driver) -> Survivor | None:
            if self._soon_fails(among[at], steps, own):
                return None
            if not self._keeps_its_marks(among[at].text, steps, own):
                return None
            if exposing := next(self._exposing(among[at], plays, steps, own), None):
                return Survivor(among[at], exposing)
            return Survivor(
                among[at], None, next(self._exposing(among[at], doubtful, steps, own), None)
            )

        found = dict(work_through(Tasks(len(among), tried, reraise, self.new_driver), driver))
        return [survivor for at in sorted(found) if (survivor := found[at])]

    def _counting(self, text: str) -> SourceText:
        counting = with_steps(text)
        name = self.questions[0].program.file_name
        return replace(self.model.source, name=name, text=counting, python3=counting)

    def _soon_fails(self, mutant: Mutant, steps: int, driver: Driver) -> bool:
        """Whether it loses a mark on the first few tests that it changes. Most do."""
        question, plays = self.questions[0], self.explorer.plays
        build = self.model.with_source(self._counting(mutant.text)).build()
        runner = Runner(driver, question.program.limits, steps=steps)
        runs = expected_of(self.key, question.id).transcripts
        near = (
            script
            for script in runs
            if script not in plays
            or self.explorer.probed.runs_line(plays[script].covered.goals, mutant.line)
        )
        changed = (each for each in near if not runs[each].looks_like(runner.run(build, each)))
        if not (kept := list(islice(changed, 1))):
            return False
        narrow = _narrowed(self.key, question, {*kept, *islice(runs, _FIRST_FEW)})
        hunt = replace(self, key=narrow, questions=[narrow.question(question.id)])
        return not hunt._keeps_its_marks(mutant.text, steps, driver)

    def _keeps_its_marks(self, text: str, steps: int, driver: Driver) -> bool:
        program = self.model.paper.program
        answer = {program.name: HandedIn(self._counting(text), others=program.modules)}
        for question in self.questions:
            settings = Settings(questions=[question.id], until_a_miss=True, steps=steps)
            (result,) = mark(answer, self.key, driver, settings)
            automatic = {point.id for point in question.points if not point.for_teacher}
            if any(each.outcome != "earned" for each in result.points if each.id in automatic):
                return False
        return True

    def _exposing(
        self, mutant: Mutant, plays: Sequence[Play], steps: int, driver: Driver
    ) -> Iterator[Play]:
        """Each judged as it would be if it were one more of the question's tests."""
        question, probed = self.questions[0], self.explorer.probed
        build = self.model.with_source(self._counting(mutant.text)).build()
        runner = Runner(driver, question.program.limits, steps=steps)
        near = [each for each in plays if probed.runs_line(each.covered.goals, mutant.line)]
        near = [each for each in near if each.script not in question.scripts]
        tried = near[:: len(near) // _MOST_RUNS_TRIED + 1]
        differing = (t for t in tried if not t.transcript.looks_like(runner.run(build, t.script)))
        for _, play in zip(range(_MOST_CLOSE_LOOKS), differing, strict=False):
            runs = {
                **expected_of(self.key, question.id).transcripts,
                play.script: play.transcript,
            }
            played = {script: Played(run) for script, run in runner.run_all(build, runs).items()}
            screen = Screen(self.model.strings())
            judgement = Judgement(Expected(question.watching, runs), played, screen)
            is_wrong = any(not each.unsure for each in judgement.differences[play.script])
            if is_wrong or first_misformed(judgement, question.watching.formatted):
                yield play


def _narrowed(key: Key, question: Question, kept: Collection[Script]) -> Key:
    """The key with only some of one question's runs, and no other checks."""
    points = (
        replace(
            each,
            scripts=scripts,
            focus=replace(each.focus, is_lenient=False),
            call=None,
            needs=(),
            wording=(),
            every_pin=False,
        )
        for each in question.points
        if (scripts := tuple(script for script in each.scripts if script in kept))
    )
    narrow, recording = replace(question, points=tuple(points)), key.recordings[question.id]
    places = list(map(question.scripts.index, narrow.scripts))
    runs = {way: tuple(each[at] for at in places) for way, each in recording.runs.items()}
    questions = tuple(narrow if each.id == question.id else each for each in key.questions)
    return replace(
        key, questions=questions, recordings={question.id: replace(recording, runs=runs)}
    )
