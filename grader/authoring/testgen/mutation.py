"""Finds faulty versions of a reference that keep full marks, and inputs that expose them."""

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import partial
from itertools import islice
from random import Random
from typing import NamedTuple

from msgspec.structs import replace

from grader.authoring.testgen.coverage import MOST_STEPS
from grader.authoring.testgen.plays import Play
from grader.authoring.testgen.runs import Explorer
from grader.compare.alignment import Played
from grader.compare.expected import Expected
from grader.compare.judge import Judgement
from grader.compare.looks import first_misformed
from grader.compare.reading.screen import Screen
from grader.marking.desk import expected_of
from grader.marking.question import Settings
from grader.marking.running import Runner
from grader.marking.workers import Progress, do_all, no_progress
from grader.model.paper import Question, Script
from grader.paper.key import Key
from grader.python.analysis.differences import changes_between, new_lines
from grader.python.analysis.probes import with_steps
from grader.python.code import Code
from grader.python.edits.mutation import Mutant, mutants
from grader.python.source.text import SourceText
from grader.repair.marker import HandedIn, mark
from grader.sandbox.driver import Driver
from grader.sandbox.job import Build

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


class Hunt:
    """Marks the faulty versions of one reference."""

    def __init__(
        self,
        key: Key,
        questions: Sequence[Question],
        model: Code,
        explorer: Explorer,
        new_driver: Callable[[], Driver],
    ) -> None:
        """The faulty lines belong to the first of the `questions`. Any may catch them."""
        self.questions, self.model, self.explorer = questions, model, explorer
        self._key, self._new_driver = key, new_driver
        self._tests = expected_of(key, questions[0].id).transcripts
        self._steps = MOST_STEPS
        #: By the test that a faulty version changes. Much is worked out once for each key.
        self._narrow_keys: dict[Script, Key] = {}

    def survivors(self, among: Sequence[Mutant], driver: Driver) -> list[Survivor]:
        return self.exposed(self.uncaught(among, driver), self.explorer.plays.values(), driver)

    def uncaught(
        self, among: Sequence[Mutant], driver: Driver, progress: Progress = no_progress
    ) -> list[Mutant]:
        """Those that keep every mark. This needs no search for inputs."""
        model = self._counting(self.model.source.python3)
        if not self._keeps_its_marks(model, self._key, self.questions, driver):
            self._steps = 0  # the reference itself has that much to do
        tasks = [partial(self._is_caught, each) for each in among]
        caught = do_all(tasks, driver, self._new_driver, progress)
        return [each for each, is_caught in zip(among, caught, strict=True) if not is_caught]

    def exposed(
        self,
        uncaught: Sequence[Mutant],
        plays: Iterable[Play],
        driver: Driver,
        progress: Progress = no_progress,
    ) -> list[Survivor]:
        """Each with the plainest of `plays` that would catch it, if any would."""
        ranked = sorted(plays, key=Play.rank) if uncaught else []
        fair = [each for each in ranked if not each.standing.doubt]
        doubtful = ranked[len(fair) :: (len(ranked) - len(fair)) // _MOST_DOUBTFUL + 1]

        def survivor(mutant: Mutant, own: Driver) -> Survivor:
            build = self.model.with_source(self._counting(mutant.text)).build()
            runner = self._runner(own)
            if exposing := self._exposing(build, mutant.line, fair, runner):
                return Survivor(mutant, exposing)
            return Survivor(mutant, None, self._exposing(build, mutant.line, doubtful, runner))

        tasks = [partial(survivor, each) for each in uncaught]
        return do_all(tasks, driver, self._new_driver, progress)

    def _counting(self, text: str) -> SourceText:
        counting = with_steps(text)
        name = self.questions[0].program.file_name
        return replace(self.model.source, name=name, text=counting, python3=counting)

    def _runner(self, driver: Driver) -> Runner:
        return Runner(driver, self.questions[0].program.limits, steps=self._steps)

    def _is_caught(self, mutant: Mutant, driver: Driver) -> bool:
        """Most are caught by the first test that they change, so that is tried first."""
        source, question = self._counting(mutant.text), self.questions[0]
        build, runner = self.model.with_source(source).build(), self._runner(driver)
        tests = self._tests
        changed = (each for each in tests if not tests[each].looks_like(runner.run(build, each)))
        if first := next(changed, None):
            if first not in self._narrow_keys:
                kept = {first, *islice(tests, _FIRST_FEW)}
                self._narrow_keys[first] = _narrowed(self._key, question, kept)
            narrow = self._narrow_keys[first]
            if not self._keeps_its_marks(source, narrow, [narrow.question(question.id)], driver):
                return True
        return not self._keeps_its_marks(source, self._key, self.questions, driver)

    def _keeps_its_marks(
        self, source: SourceText, key: Key, questions: Sequence[Question], driver: Driver
    ) -> bool:
        program = self.model.paper.program
        answer = {program.name: HandedIn(source, others=program.modules)}
        for question in questions:
            settings = Settings(questions=[question.id], until_a_miss=True, steps=self._steps)
            (result,) = mark(answer, key, driver, settings)
            automatic = {point.id for point in question.points if not point.for_teacher}
            if any(each.outcome != "earned" for each in result.points if each.id in automatic):
                return False
        return True

    def _exposing(
        self, build: Build, line: int, plays: Sequence[Play], runner: Runner
    ) -> Play | None:
        """Each is judged as it would be if it were one more of the question's tests."""
        probed = self.explorer.probed
        near = [each for each in plays if each.script not in self._tests]
        near = [each for each in near if probed.runs_line(each.covered.goals, line)]
        tried = near[:: len(near) // _MOST_RUNS_TRIED + 1]
        differing = (t for t in tried if not t.transcript.looks_like(runner.run(build, t.script)))
        for play in islice(differing, _MOST_CLOSE_LOOKS):
            # Most differ only in what is not watched, which a few of the tests are enough to show.
            glance = self._judged(build, play, _FIRST_FEW, runner)
            if not (glance.differences[play.script] or self._is_misformed(glance)):
                continue
            whole = self._judged(build, play, len(self._tests), runner)
            is_wrong = any(not each.unsure for each in whole.differences[play.script])
            if is_wrong or self._is_misformed(whole):
                return play
        return None

    def _judged(self, build: Build, play: Play, tests: int, runner: Runner) -> Judgement:
        """On a play, and on so many of the question's tests."""
        runs = {**dict(islice(self._tests.items(), tests)), play.script: play.transcript}
        played = {script: Played(run) for script, run in runner.run_all(build, runs).items()}
        expected = Expected(self.questions[0].watching, runs)
        return Judgement(expected, played, Screen(self.model.strings()))

    def _is_misformed(self, judgement: Judgement) -> bool:
        return bool(first_misformed(judgement, self.questions[0].watching.formatted))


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
