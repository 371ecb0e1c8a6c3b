"""Proves a paper against its own answers."""

import shlex
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, closing
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

from msgspec.structs import replace

from grader.authoring.edition_check import comparisons
from grader.authoring.testgen.coverage import Goal
from grader.authoring.testgen.mutation import (
    Hunt,
    Survivor,
    faulty_versions,
    foreign_lines,
    own_lines,
)
from grader.authoring.testgen.plays import Play
from grader.authoring.testgen.runs import Explorer
from grader.marking.desk import expected_of
from grader.marking.question import Settings
from grader.marking.recording import model_code, record
from grader.marking.running import Runner
from grader.marking.workers import Progress, do_all
from grader.model.errors import GraderError, nearest
from grader.model.paper import MAIN_BLOCK, Paper, Point, Question, Script
from grader.model.result import PointResult
from grader.model.wording import counted, listed
from grader.paper.finding import bundled_folders
from grader.paper.key import Key
from grader.paper.points import words_of
from grader.python.batches import batch_for
from grader.python.code import Code, Isolation
from grader.python.edits.mutation import Mutant
from grader.python.source.text import SourceText
from grader.repair.marker import HandedIn, mark
from grader.results import work
from grader.sandbox.driver import Driver

#: Shows the progress of a long piece of work, under a few words.
Stage = Callable[[str], AbstractContextManager[Progress]]

_MOST_SHOWN = 6


class Check(NamedTuple):
    claim: str
    #: Any of these fails the paper.
    faults: Sequence[str] = ()
    remarks: Sequence[str] = ()

    def shortened(self) -> "Check":
        faults, remarks = (
            [*each[:_MOST_SHOWN], f"...and {len(each) - _MOST_SHOWN} more."]
            if each[_MOST_SHOWN + 1 :]
            else each
            for each in (self.faults, self.remarks)
        )
        return Check(self.claim, faults, remarks)


class _Search(NamedTuple):
    """What a search for inputs found."""

    plays: Sequence[Play] = ()
    #: The plainest run that reaches each goal.
    best: Mapping[Goal, Script] = {}
    stopped_short: bool = False


@dataclass
class _Trial:
    """One question's lines of the reference, and what has been learnt of them."""

    hunt: Hunt
    lines: set[int]
    #: The faulty versions that are tried, how many there are in all, and those that lose nothing.
    tried: list[Mutant]
    possible: int
    uncaught: list[Mutant]
    #: The branches that no test reaches.
    unreached: list[range]
    search: _Search = field(default_factory=_Search)

    @property
    def question(self) -> Question:
        return self.hunt.questions[0]

    @property
    def needs_inputs(self) -> bool:
        """Inputs are searched for only to expose a faulty version, or to reach a branch."""
        return bool(self.uncaught or self.unreached)


def verify(paper: Paper, effort: int, stage: Stage) -> Iterator[Check]:
    """Each check as it is made. Raises PaperError if the paper cannot be used at all."""
    new_driver = partial(Driver, [*bundled_folders(), paper.path.resolve().parent])
    with closing(new_driver()) as driver:
        key = record(paper, paper.questions, driver)
        proof = _Proof(paper, key, driver, new_driver)
        yield Check(f"The marks add up to {sum(each.marks for each in paper.questions)}")
        yield Check(
            "The reference shows all that is watched", list(_unseen(key)), list(_unread(key))
        )
        faults = list(dict.fromkeys([*proof.reference_faults(), *proof.reference_faults()]))
        yield Check("The reference earns every mark, twice running", faults)
        if any(each.changes for each in paper.questions):
            yield Check(
                "The skeleton earns nothing where a change is asked for",
                list(proof.skeleton_faults()),
            )
            yield Check("Each answer alone earns exactly its own marks", list(proof.alone_faults()))
        if paper.samples:
            yield _samples(paper)
        if faults:
            return
        trials = list(proof.trials(effort, stage))
        answers, remarks = comparisons(paper, key, driver)
        with stage("Trying other inputs, and the student edition") as progress:
            faults = proof.search_and_compare(trials, answers, effort, progress)
        tried = counted(len(answers), "answer")
        claim = f"The student edition marks and explains {tried} as the paper does"
        yield Check(claim, faults, remarks)
        yield proof.branches(trials)
        for trial in trials:
            with stage(f"Question {trial.question.id}: exposing faulty versions") as progress:
                survivors = trial.hunt.exposed(trial.uncaught, trial.search.plays, driver, progress)
            yield _faulty_versions(trial, survivors, effort)


class _Proof:
    def __init__(
        self, paper: Paper, key: Key, driver: Driver, new_driver: Callable[[], Driver]
    ) -> None:
        self._paper, self._key, self._driver, self._new_driver = paper, key, driver, new_driver
        codes: dict[tuple[str, str], Code] = {}
        for program in (each.program for each in paper.questions):
            codes.setdefault((program.name, program.reference), model_code(paper, program))
        self._models = {
            each.id: codes[each.program.name, each.program.reference] for each in paper.questions
        }

    def _points(self, source: SourceText, question: Question) -> list[PointResult]:
        """Those that need no teacher, marked as a student's would be."""
        source = replace(source, name=question.program.file_name)
        modules = self._models[question.id].paper.program.modules
        answer = {question.program.name: HandedIn(source, others=modules)}
        (result,) = mark(answer, self._key, self._driver, Settings(questions=[question.id]))
        pairs = zip(question.points, result.paper_points, strict=True)
        return [found for point, found in pairs if not point.for_teacher]

    def reference_faults(self) -> Iterator[str]:
        for question in self._paper.questions:
            for point in self._points(self._models[question.id].source, question):
                if point.outcome != "earned":
                    yield f"The reference loses {point.id}: {point.reason}"

    def skeleton_faults(self) -> Iterator[str]:
        for question in (each for each in self._paper.questions if each.changes):
            for point in self._points(self._models[question.id].paper.skeleton.source, question):
                if point.marks:
                    yield (
                        f"The skeleton earns {point.id}. Test something that it gets wrong, or "
                        "list in `needs` the points that show the change has been made."
                    )

    def alone_faults(self) -> Iterator[str]:
        for question in (each for each in self._paper.questions if each.changes):
            model = self._models[question.id]
            others = [
                each
                for each in self._key.beside(question)
                if each.changes and each.id != question.id
            ]
            # Where two answers share a subroutine, one reference cannot tell them apart.
            apart = [each for each in others if set(each.changes).isdisjoint(question.changes)]
            isolation = Isolation(question.changes)
            if MAIN_BLOCK in question.changes:
                apart = [
                    each
                    for each in apart
                    if set(each.changes) <= model.paper.skeleton.definitions.keys()
                ]
                isolation = Isolation(None, tuple(name for each in apart for name in each.changes))
            text = model.graft(isolation).text()
            source = replace(model.source, text=text, python3=text)
            for point in self._points(source, question):
                if point.outcome != "earned":
                    yield (
                        f"The answer to {question.id} alone loses {point.id}, so `changes` may be "
                        f"incomplete: {point.reason}"
                    )
            for point in (point for each in apart for point in self._points(source, each)):
                if point.marks:
                    yield f"The answer to {question.id} alone also earns {point.id}."

    def trials(self, effort: int, stage: Stage) -> Iterator[_Trial]:
        """One for each question that has lines. A line that one changes is that one's alone."""
        taken: dict[Code, set[int]] = defaultdict(set)
        for question in sorted(self._paper.questions, key=lambda each: not each.changes):
            model = self._models[question.id]
            if not (lines := own_lines(model, question) - taken[model]):
                continue
            taken[model] |= lines
            same = [each for each in self._key.questions if self._models[each.id] is model]
            same.sort(key=lambda each: each.id != question.id)
            explorer = Explorer(model, self._driver, lines)
            hunt = Hunt(self._key, same, model, explorer, self._new_driver)
            tried, possible = faulty_versions(model, lines, effort)
            with stage(f"Question {question.id}: marking faulty versions") as progress:
                uncaught = hunt.uncaught(tried, self._driver, progress)
            tested = self._reached(hunt, [point for each in same for point in each.points])
            unreached = explorer.probed.unreached(tested, lines)
            yield _Trial(hunt, lines, tried, possible, uncaught, unreached)

    def search_and_compare(
        self,
        trials: Sequence[_Trial],
        answers: Sequence[Callable[[Driver], list[str]]],
        effort: int,
        progress: Progress,
    ) -> list[str]:
        """Fills in the trials' searches, and gives the edition's faults.

        They are done together because one search can use only one core.
        """
        needy = [each for each in trials if each.needs_inputs]
        tasks: list[Callable[[Driver], Any]] = [partial(_searched, it, effort) for it in needy]
        results: list[Any] = do_all([*tasks, *answers], self._driver, self._new_driver, progress)
        for trial, search in zip(needy, results, strict=False):
            trial.search = search
        return [fault for found in results[len(needy) :] for fault in found]

    def branches(self, trials: Sequence[_Trial]) -> Check:
        faults, remarks = [], []
        for trial in trials:
            question, probed = trial.question, trial.hunt.explorer.probed
            offered = self._reached(trial.hunt, question.offered) if trial.unreached else set()
            name = f"question {question.id}'s reference"
            for branch in trial.unreached:
                goals = [it for it in trial.search.best if probed.probes[it.probe].lines == branch]
                if any(probed.probes[goal.probe].lines == branch for goal in offered):
                    remarks.append(
                        f"Line {branch.start} of {name} is reached only by an offered point."
                    )
                elif branch.start in question.untested_lines:
                    remarks.append(f"Line {branch.start} of {name} is left untested.")
                else:
                    cure = (
                        f"Add the run: {shlex.join(words_of(trial.search.best[goals[0]]))}"
                        if goals
                        else "Add one that does, or list it in `untested_lines`."
                    )
                    faults.append(f"No test reaches line {branch.start} of {name}. {cure}")
        return Check("The tests reach every branch", faults, remarks)

    def _reached(self, hunt: Hunt, points: Sequence[Point]) -> set[Goal]:
        probed, program = hunt.explorer.probed, hunt.questions[0].program
        scripts = dict.fromkeys(script for point in points for script in point.scripts)
        goals = {goal for each in scripts for goal in hunt.explorer.follow(each).covered.goals}
        # Noting every decision is slow.
        runner = Runner(self._driver, replace(program.limits, cpu_seconds=60, wall_seconds=60))
        for call in (point.call for point in points if point.call):
            batch = batch_for(call, program.helpers, hunt.model.outline)
            results = runner.call(probed.code.library(batch.subroutines, None), batch)
            goals.update(*(probed.covered(each).goals for each in results.notes.values()))
        return goals


def _unseen(key: Key) -> Iterator[str]:
    for name in dict.fromkeys(each.program.name for each in key.questions):
        questions = [each for each in key.questions if each.program.name == name]
        steps = [step for each in questions for step in expected_of(key, each.id).all_steps]
        seen = {step.prompt for step in steps}.union(*(step.labels for step in steps))
        lines = dict.fromkeys(line.strip() for step in steps for line in step.step.lines)
        for label in dict.fromkeys(text for each in questions for text in each.watching.labels):
            if label not in seen:
                near = nearest(label, lines)
                fix = (
                    f'Did you mean "{near}"?'
                    if near
                    else "Add a test that shows it, or take it out."
                )
                yield f'No test makes the reference show "{label}". {fix}'
        if questions[0].watching.board and not any(step.board for step in steps):
            yield f"No board of that size can be read from {name}.py's screens."
    for question in key.questions:
        runs = expected_of(key, question.id).transcripts
        for point in question.points:
            named = {name for script in point.scripts for name in script.files}
            for name in sorted(named.difference(*(runs[script].files for script in point.scripts))):
                yield f"{point.id} compares the file {name}, which the reference does not leave."


def _unread(key: Key) -> Iterator[str]:
    for question in key.questions:
        runs = expected_of(key, question.id).transcripts
        for point in (each for each in question.points if "outcome" not in each.focus.only):
            if any(len(runs[script].inputs) < len(script.inputs) for script in point.scripts):
                yield f"The reference ends before it has read all the inputs of {point.id}."


def _samples(paper: Paper) -> Check:
    faults, absent = [], [path for path in paper.samples if not path.exists()]
    for path, recorded in paper.samples.items():
        if path in absent:
            continue
        request = work.Request(
            paths=[path], paper=paper.path, questions=list(recorded), as_class=False, fixes=False
        )
        try:
            (student,) = work.mark(request).students
        except GraderError as error:
            faults.append(str(error))
            continue
        faults += [
            f"{path.name} gets {each.marks} on question {each.question}, not the "
            f"{recorded[each.question]} recorded."
            for each in student.questions
            if each.marks != recorded[each.question]
        ]
    claim = f"{counted(len(paper.samples) - len(absent), 'sample')} get their recorded marks"
    if len(absent) == len(paper.samples) and "_bundled" in paper.path.parts:
        return Check("The samples are not installed with the grader, so were not marked")
    return Check(claim, [*faults, *(f"The sample {path} does not exist." for path in absent)])


def _searched(trial: _Trial, effort: int, driver: Driver) -> _Search:
    """The search that `new` makes. The notes are left behind, being most of a run's size."""
    model, question = trial.hunt.model, trial.question
    explorer = Explorer(model, driver, trial.lines, foreign_lines(model, question))
    given = [script for point in question.points for script in point.given]
    explorer.explore(list(dict.fromkeys(given)), effort)
    plays = [
        play._replace(
            transcript=replace(play.transcript, notes={}, notes_by_turn=()),
            covered=play.covered._replace(notes=()),
        )
        for play in explorer.plays.values()
    ]
    best = {goal: play.script for goal, play in explorer.best.items()}
    return _Search(plays, best, explorer.stopped_short)


def _faulty_versions(trial: _Trial, survivors: Sequence[Survivor], effort: int) -> Check:
    tried = trial.tried
    remarks = []
    if same := sorted({each.mutant.line for each in survivors if not each.exposed_by}):
        where = f"line{'s' * (len(same) > 1)} {listed(map(str, same))}"
        remarks.append(f"No fair input was found on which the others behave differently ({where}).")
    if len(tried) < trial.possible or trial.search.stopped_short:
        remarks.append(
            f"The search stopped short of trying everything. To go on, use --effort {effort * 3}."
        )
    total = counted(len(tried), "faulty version")
    return Check(
        f"Question {trial.question.id}: {len(tried) - len(survivors)} of {total} lose marks",
        [_described(each) for each in survivors if each.exposed_by],
        remarks,
    )


def _described(survivor: Survivor) -> str:
    assert survivor.exposed_by
    mutant, script = survivor.mutant, survivor.exposed_by.script
    pins = "".join(f", with {name} pinned to {value}" for name, value in script.pins)
    return (
        f"Still earns full marks, line {mutant.line}: {mutant.before}\nbecomes: {mutant.after}\n"
        f"To expose it, add the run: {shlex.join(words_of(script)) or '(no inputs)'}{pins}"
    )
