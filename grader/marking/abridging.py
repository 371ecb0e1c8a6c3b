"""Makes a paper's student edition. Only what is named here goes into it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from grader.compare.reading.numbers import numbers
from grader.marking.isolation import lent_by, model_isolations
from grader.marking.recording import model_code
from grader.marking.running import Runner
from grader.model.paper import Paper, Point, Program, Question
from grader.model.transcript import Ending, Transcript
from grader.paper.edition import EDITION_FORMAT, Contents, Entry
from grader.paper.key import Key, Recording, without_points
from grader.python.batches import helpers_for
from grader.python.code import Code, PaperCode
from grader.python.interface import Headings, headings_of, with_empty_bodies
from grader.sandbox.driver import Driver


class Abridged(NamedTuple):
    contents: Contents
    #: A sentence for each point that had to be held back, though the paper does not say so.
    remarks: list[str]


def abridged(paper: Paper, key: Key, driver: Driver) -> Abridged:
    """`key` has all the paper's questions."""
    shown = key.without_held_back()
    borrowing = {
        point.id
        for question in paper.questions
        for point in _borrowing(paper, shown, question, driver)
    }
    shown = without_points(shown, borrowing)
    remarks = [
        f"{point.id} is held back, as "
        + (
            "marking it runs part of the model answer."
            if point.id in borrowing
            else "it `needs` a point that is."
        )
        for question in shown.questions
        for point in question.withheld
        if not point.held_back
    ]
    contents = Contents(
        format=EDITION_FORMAT,
        paper=paper.id,
        title=paper.title,
        note=paper.note,
        programs={name: _program(each, shown) for name, each in paper.programs.items()},
        questions=tuple(
            Entry(
                _question(shown.question(each.id), shown.recordings[each.id]),
                _headings(model_code(paper, each.program), shown),
                _recording(shown.recordings[each.id]),
            )
            for each in paper.questions
        ),
    )
    return Abridged(contents, remarks)


def _borrowing(paper: Paper, shown: Key, whole: Question, driver: Driver) -> Iterator[Point]:
    """The points whose runs go differently if what isolation lends has no body."""
    question, model = shown.question(whole.id), model_code(paper, whole.program)
    beside = shown.beside(question)
    if not lent_by(beside, model.paper.skeleton.definitions):
        return
    emptied = replace(whole.program, reference=with_empty_bodies(_headings(model, shown)))
    unaided = Code(model.source, PaperCode(emptied, beside))
    runner = Runner(driver, whole.program.limits)
    scripts = question.scripts
    # Those with no runs of their own come last, and are judged on the runs that are left.
    for point in sorted(question.points, key=lambda each: not each.scripts):
        if not (point.scripts or point.wording or point.format or point.draws):
            continue
        own = point.scripts or scripts
        alone = replace(question, points=(replace(point, scripts=own),))
        if not all(
            runner.run(model.build(way), script).looks_like(runner.run(unaided.build(way), script))
            for way in model_isolations(alone, beside)
            for script in own
        ):
            yield point
            if point.scripts:
                left = tuple(each for each in question.points if each is not point)
                question = replace(question, points=left)
                scripts = question.scripts


def _questions_on(program: Program, shown: Key) -> list[Question]:
    return [each for each in shown.questions if each.program.name == program.name]


def _program(program: Program, shown: Key) -> Program:
    points = [point for each in _questions_on(program, shown) for point in each.points]
    return Program(
        name=program.name,
        reference="",
        skeleton=program.skeleton,
        data=program.data,
        helpers=helpers_for([each.call for each in points if each.call], program.helpers),
        limits=program.limits,
        replies=program.replies,
    )


def _headings(model: Code, shown: Key) -> Headings:
    """Of the subroutines that the paper names. Any others are the model answer's own affair."""
    program = _program(model.paper.program, shown)
    texts = [program.helpers]
    for question in _questions_on(program, shown):
        texts += [question.statement, *question.changes]
        texts += [name for script in question.scripts for name, _ in script.pins]
        for point in question.points:
            texts += [*point.changes, *point.defines, *point.uses]
            if call := point.call:
                texts += [call.expression, call.where, *call.listed]
    named = set(re.findall(r"\w+", " ".join(texts)))
    return headings_of(model.paper.reference, model.paper.skeleton, named)


def _question(question: Question, recording: Recording) -> Question:
    outputs = {turn.output for runs in recording.runs.values() for r in runs for turn in r.turns}
    # The others are the results of held-back runs.
    ties = question.watching.ties & {each.value for text in outputs for each in numbers(text)}
    return Question(
        id=question.id,
        title=question.title,
        statement=question.statement,
        program=Program(name=question.program.name, reference=""),
        changes=question.changes,
        follow_through=question.follow_through,
        mistake_cost=question.mistake_cost,
        watching=replace(question.watching, ties=ties),
        # A hint on deciding a point is for the teacher, and may give its answer away.
        points=tuple(
            replace(each, hint="") if each.for_teacher else each for each in question.points
        ),
        withheld=tuple(
            Point(id="", item="", marks=each.marks, for_=each.for_) for each in question.withheld
        ),
    )


def _recording(recording: Recording) -> Recording:
    sites: dict[str, str] = {"": ""}
    lines: dict[int, int] = {}
    runs = {
        way: tuple(_without_places(each, sites, lines) for each in transcripts)
        for way, transcripts in recording.runs.items()
    }
    return replace(recording, runs=runs)


def _without_places(
    transcript: Transcript, sites: dict[str, str], lines: dict[int, int]
) -> Transcript:
    """Places are numbered afresh, so that they are told apart but say nothing of the code."""
    turns = (
        replace(each, site=sites.setdefault(each.site, str(len(sites))), file="", line=0)
        for each in transcript.turns
    )
    draws = (replace(n, line=lines.setdefault(n.line, len(lines))) for n in transcript.draws)
    return replace(
        transcript,
        turns=tuple(turns),
        ending=Ending(transcript.ending.kind),
        draws=tuple(draws),
    )
