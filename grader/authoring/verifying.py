"""Proves a paper against its own answers."""

import shlex
from collections.abc import Iterator, Sequence
from contextlib import closing
from typing import NamedTuple

from grader.authoring.survivors import Hunt, Survivor
from grader.marking.answer import Answer, Isolation
from grader.marking.desk import Desk
from grader.marking.model_answer import ModelAnswer
from grader.marking.question import Keeping, QuestionMarker
from grader.marking.student import Marker
from grader.model.errors import GraderError, nearest
from grader.model.paper import MAIN_BLOCK, Paper, Question
from grader.model.result import PointResult
from grader.model.wording import counted
from grader.python.source import SourceText
from grader.results import work
from grader.sandbox.driver import Driver


class Check(NamedTuple):
    claim: str
    #: Any of these fails the paper.
    faults: Sequence[str] = ()
    remarks: Sequence[str] = ()


def verify(paper: Paper) -> Iterator[Check]:
    """Each check as it is made. Raises PaperError if the paper cannot be used at all."""
    marker = Marker(paper, paper.questions)
    with closing(marker.new_driver()) as driver:
        marker.prepare(driver)
        models = list(marker.models.values())
        total = sum(question.marks for question in paper.questions)
        yield Check(f"The marks add up to {total}")
        yield Check(
            "The reference shows all that is watched",
            [f for m in models for f in _unseen(m, driver)],
            [f for m in models for f in _unread(m, driver)],
        )
        faults = list(dict.fromkeys(f for m in models * 2 for f in _reference_faults(m, driver)))
        yield Check("The reference earns every mark, twice running", faults)
        if changing := [model for model in models if any(each.changes for each in model.questions)]:
            claim = "The skeleton earns nothing where a change is asked for"
            yield Check(claim, [f for m in changing for f in _skeleton_faults(m, driver)])
            claim = "Each answer alone earns exactly its own marks"
            yield Check(claim, [f for m in changing for f in _alone_faults(m, driver)])
        if paper.samples:
            yield _samples(paper)
        for model in models if not faults else ():
            yield _faulty_versions(Hunt(marker, model, driver), model)


def _points(
    model: ModelAnswer, source: SourceText, question: Question, driver: Driver
) -> list[PointResult]:
    """Those that need no teacher."""
    desk = Desk(Answer(source, model.parsed), model, driver)
    result = QuestionMarker(question, desk).result("", Keeping())
    return [
        found
        for point, found in zip(question.points, result.points, strict=True)
        if not point.for_teacher
    ]


def _unseen(model: ModelAnswer, driver: Driver) -> Iterator[str]:
    watched = dict.fromkeys(label for question in model.questions for label in question.watch)
    lines: dict[str, None] = {}
    for question in model.questions:
        expected = model.expected(question, None, driver)
        for step in expected.all_steps:
            lines |= dict.fromkeys(line.strip() for line in step.step.lines)
            for label in (step.prompt or "", *(shown.label for shown in step.shown)):
                watched.pop(label, None)
    for label in watched:
        near = nearest(label, lines)
        fix = f'Did you mean "{near}"?' if near else "Add a test that shows it, or take it out."
        yield f'No test makes the reference show "{label}". {fix}'
    for question in model.questions:
        runs = model.expected(question, None, driver).transcripts
        for point in question.points:
            named = {name for script in point.scripts for name in script.files}
            for name in named.difference(*(runs[script].files for script in point.scripts)):
                yield f"{point.id} compares the file {name}, which the reference does not leave."
    boards = (
        step.board for q in model.questions for step in model.expected(q, None, driver).all_steps
    )
    if model.program.board and not any(boards):
        yield f"No board of that size can be read from {model.program.file_name}'s screens."


def _unread(model: ModelAnswer, driver: Driver) -> Iterator[str]:
    for question in model.questions:
        runs = model.expected(question, None, driver).transcripts
        for point in (each for each in question.points if "outcome" not in each.focus.only):
            if any(len(runs[script].inputs) < len(script.inputs) for script in point.scripts):
                yield f"The reference ends before it has read all the inputs of {point.id}."


def _reference_faults(model: ModelAnswer, driver: Driver) -> Iterator[str]:
    for question in model.questions:
        for point in _points(model, model.answer.source, question, driver):
            if point.outcome != "earned":
                yield f"The reference loses {point.id}: {point.reason}"


def _skeleton_faults(model: ModelAnswer, driver: Driver) -> Iterator[str]:
    for question in (each for each in model.questions if each.changes):
        for point in _points(model, model.parsed.skeleton.source, question, driver):
            if point.marks:
                yield (
                    f"The skeleton earns {point.id}. Test something that it gets wrong, or list "
                    "in `needs` the points that show the change has been made."
                )


def _alone_faults(model: ModelAnswer, driver: Driver) -> Iterator[str]:
    changing = [each for each in model.questions if each.changes]
    given = model.parsed.skeleton.definitions
    for question in changing:
        others = [each for each in changing if each is not question]
        # Where two answers share a subroutine, one reference cannot tell them apart.
        apart = [each for each in others if set(each.changes).isdisjoint(question.changes)]
        isolation = Isolation(question.changes)
        if MAIN_BLOCK in question.changes:
            apart = [each for each in apart if set(each.changes) <= given.keys()]
            isolation = Isolation(None, tuple(name for each in apart for name in each.changes))
        text = model.answer.graft(isolation).text()
        source = SourceText(model.program.file_name, text, text, model.answer.source.python2)
        for point in _points(model, source, question, driver):
            if point.outcome != "earned":
                yield (
                    f"The answer to {question.id} alone loses {point.id}, so `changes` may be "
                    f"incomplete: {point.reason}"
                )
        for point in (point for each in apart for point in _points(model, source, each, driver)):
            if point.marks:
                yield f"The answer to {question.id} alone also earns {point.id}."


def _samples(paper: Paper) -> Check:
    faults, absent = [], [path for path in paper.samples if not path.exists()]
    for path, recorded in paper.samples.items():
        if path in absent:
            continue
        request = work.Request(
            paths=[path], paper=paper.path, questions=list(recorded), as_class=False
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


def _faulty_versions(hunt: Hunt, model: ModelAnswer) -> Check:
    survivors = hunt.survivors()
    caught, total = len(hunt.mutants) - len(survivors), counted(len(hunt.mutants), "faulty version")
    return Check(
        f"{model.program.file_name}: {caught} of {total} lose marks",
        [_described(each) for each in survivors if each.exposed_by],
        [_described(each) for each in survivors if not each.exposed_by],
    )


def _described(survivor: Survivor) -> str:
    mutant, script = survivor.mutant, survivor.exposed_by
    change = f"line {mutant.line}: {mutant.before}\nbecomes: {mutant.after}"
    if script is None:
        why = (
            "Differs only in text that is not watched"
            if survivor.differs_unwatched
            else "No difference in behaviour found"
        )
        return f"{why}, {change}"
    settings = "".join(f", with {name} pinned to {value}" for name, value in script.pins)
    settings += f", with seed {script.seed}" if script.seed else ""
    return (
        f"Still earns full marks, {change}\n"
        f"To expose it, add to question {survivor.question} the inputs: "
        f"{shlex.join(script.inputs) or '(none)'}{settings}"
    )
