"""Proves that a paper's student edition marks as the paper does."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace
from rapidfuzz.distance import Levenshtein

from grader.authoring.testgen.mutation import faulty_versions, own_lines
from grader.marking.abridging import abridged
from grader.marking.question import Settings
from grader.marking.recording import model_code
from grader.model.paper import Paper, Question
from grader.model.result import PointResult
from grader.paper.edition import edition_from_text
from grader.paper.key import Key
from grader.python.edits.slips.examples import with_slips
from grader.python.edits.slips.parsing import reread
from grader.python.source.text import SourceText
from grader.repair.marker import HandedIn, mark
from grader.sandbox.driver import Driver

_FAULTY_FOR_EACH_QUESTION = 3


class _Answer(NamedTuple):
    name: str
    source: SourceText
    mends: bool = True


def comparisons(
    paper: Paper, key: Key, driver: Driver
) -> tuple[list[Callable[[Driver], list[str]]], list[str]]:
    """A task for each answer, which gives its faults, and the remarks on the edition.

    The edition is read back as a student's would be.
    """
    contents, remarks = abridged(paper, key, driver)
    edition = edition_from_text(contents.text(), paper.path)
    keys = key, edition.key(edition.questions)
    answers = [(each, answer) for each in paper.questions for answer in _answers(paper, each)]
    return [partial(_differences, *each, keys) for each in answers], remarks


def _differences(
    question: Question, tried: _Answer, keys: tuple[Key, Key], driver: Driver
) -> list[str]:
    name, source, mends = tried
    program, settings = question.program, Settings(questions=[question.id], mends=mends)
    answer = {program.name: HandedIn(replace(source, name=program.file_name), "", program.modules)}
    ours, theirs = (mark(answer, each, driver, settings)[0] for each in keys)
    expected = {each.id: _as_shown(each) for each in ours.points}
    faults = [
        f"The edition judges {name} differently on {each.id}. Hold that point back."
        for each in theirs.points
        if _as_shown(each) != expected[each.id]
    ]
    # A held-back test may meet a slip that no open one does, or choose between two edits.
    found = [replace(each, edits=()) for each in ours.mistakes]
    if any(replace(each, edits=()) not in found for each in theirs.mistakes if each.mended):
        faults.append(f"The edition mends {name} differently in Question {question.id}.")
    return faults


def _answers(paper: Paper, question: Question) -> Iterator[_Answer]:
    model = model_code(paper, question.program)
    yield _Answer("the reference", model.source)
    if question.program.skeleton:
        yield _Answer("the skeleton", model.paper.skeleton.source)
    lines = own_lines(model, question)
    faulty, _ = faulty_versions(model, lines, 1)
    chosen = faulty[:: len(faulty) // _FAULTY_FOR_EACH_QUESTION + 1]
    # A search that may find nothing takes seconds, so one question's slightest fault has it.
    searches = question is max(paper.questions, key=lambda each: bool(each.mistake_cost))
    slightest = min(chosen, key=lambda n: Levenshtein.distance(n.before, n.after), default=None)
    for each in chosen:
        source = replace(model.source, text=each.text, python3=each.text)
        mends = searches and each is slightest
        yield _Answer(f"a fault at line {each.line} ({each.after})", source, mends)
    if not model.source.python2:
        for name, text in with_slips(model.source.text, lines):
            yield _Answer(name, reread(model.source, text))


def _as_shown(point: PointResult) -> PointResult:
    """Students never get the advice on how to decide a point."""
    return replace(point, advice="") if point.outcome == "review" else point
