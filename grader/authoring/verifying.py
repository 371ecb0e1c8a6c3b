"""Proves a paper against its own answers."""

import shlex
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from typing import NamedTuple

from msgspec.structs import replace

from grader.authoring.edition_check import edition_check
from grader.authoring.testgen.coverage import Goal
from grader.authoring.testgen.mutation import (
    Hunt,
    Survivor,
    faulty_versions,
    foreign_lines,
    own_lines,
)
from grader.authoring.testgen.runs import Explorer
from grader.marking.desk import expected_of
from grader.marking.question import Settings
from grader.marking.recording import model_code, record
from grader.marking.running import Runner
from grader.model.errors import GraderError, nearest
from grader.model.paper import MAIN_BLOCK, Paper, Point, Question
from grader.model.result import PointResult
from grader.model.wording import counted, listed
from grader.paper.finding import bundled_folders
from grader.paper.key import Key
from grader.paper.points import words_of
from grader.python.batches import batch_for
from grader.python.code import Code, Isolation
from grader.python.source.text import SourceText
from grader.repair.marker import HandedIn, mark
from grader.results import work
from grader.sandbox.driver import Driver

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


def verify(paper: Paper, effort: int = 1) -> Iterator[Check]:
    """Each check as it is made. Raises PaperError if the paper cannot be used at all."""
    hidden = [*bundled_folders(), paper.path.resolve().parent]
    with closing(Driver(hidden)) as driver:
        key = record(paper, paper.questions, driver)
        proof = _Proof(paper, key, driver)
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
        yield Check(*edition_check(paper, key, driver, lambda: Driver(hidden)))
        hunts = list(proof.hunts(effort, lambda: Driver(hidden)))
        yield proof.branches(hunts)
        for hunt, lines in hunts:
            yield _faulty_versions(hunt, lines, effort, driver)


class _Proof:
    def __init__(self, paper: Paper, key: Key, driver: Driver) -> None:
        self._paper, self._key, self._driver = paper, key, driver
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

    def hunts(
        self, effort: int, new_driver: Callable[[], Driver]
    ) -> Iterator[tuple[Hunt, set[int]]]:
        """One for each question, with its lines. A line that one changes is that one's alone."""
        taken: dict[Code, set[int]] = defaultdict(set)
        for question in sorted(self._paper.questions, key=lambda each: not each.changes):
            model = self._models[question.id]
            lines = own_lines(model, question) - taken[model]
            taken[model] |= lines
            explorer = Explorer(model, self._driver, lines, foreign_lines(model, question))
            given = [script for point in question.points for script in point.given]
            explorer.explore(list(dict.fromkeys(given)) if lines else [], effort)
            same = [each for each in self._key.questions if self._models[each.id] is model]
            same.sort(key=lambda each: each.id != question.id)
            if lines:
                yield Hunt(self._key, same, model, explorer, new_driver), lines

    def branches(self, hunts: Sequence[tuple[Hunt, set[int]]]) -> Check:
        faults, remarks = [], []
        for hunt, lines in hunts:
            question, probed = hunt.questions[0], hunt.explorer.probed
            tested = self._reached(hunt, [p for each in hunt.questions for p in each.points])
            offered = tested | self._reached(hunt, question.offered)
            name = f"question {question.id}'s reference"
            for branch in probed.unreached(tested, lines):
                reaching = [
                    t
                    for goal, t in hunt.explorer.best.items()
                    if probed.probes[goal.probe].lines == branch
                ]
                if branch not in probed.unreached(offered, lines):
                    remarks.append(
                        f"Line {branch.start} of {name} is reached only by an offered point."
                    )
                elif branch.start in question.untested_lines:
                    remarks.append(f"Line {branch.start} of {name} is left untested.")
                else:
                    cure = (
                        f"Add the run: {shlex.join(words_of(reaching[0].script))}"
                        if reaching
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


def _faulty_versions(hunt: Hunt, lines: set[int], effort: int, driver: Driver) -> Check:
    tried, possible = faulty_versions(hunt.model, lines, effort)
    survivors = hunt.survivors(tried, driver)
    remarks = []
    if same := sorted({each.mutant.line for each in survivors if not each.exposed_by}):
        where = f"line{'s' * (len(same) > 1)} {listed(map(str, same))}"
        remarks.append(f"No fair input was found on which the others behave differently ({where}).")
    if len(tried) < possible or hunt.explorer.stopped_short:
        remarks.append(
            f"The search stopped short of trying everything. To go on, use --effort {effort * 3}."
        )
    total = counted(len(tried), "faulty version")
    return Check(
        f"Question {hunt.questions[0].id}: {len(tried) - len(survivors)} of {total} lose marks",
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
