"""A student's code as it is shown: with what they changed, what is at fault and the fix."""

from collections.abc import Sequence
from itertools import groupby
from typing import Literal

from msgspec import Struct

from grader.model.result import Fix, Place, QuestionResult, StudentResult, WorkFile
from grader.results.reviewing.blame import blame

_NEARBY_LINES = 3


class Line(Struct, frozen=True):
    #: None for a line that the fix adds.
    number: int | None
    text: str
    is_changed: bool = False
    is_faulty: bool = False
    fix: Literal["", "removes", "adds"] = ""


class Stretch(Struct, frozen=True):
    """Lines that are all worth reading, or all the skeleton's own."""

    is_shown: bool
    lines: list[Line]


def files_for(student: StudentResult, questions: Sequence[QuestionResult]) -> list[WorkFile]:
    """The programs marked for `questions`, and any other code that a verdict points to."""
    marked = {each.file for each in questions}
    named = {each.file for question in questions for each in _places(question)}
    named |= {fix.file for question in questions for fix in _edits(question)}
    return [
        file
        for file in student.files
        if (file.kind == "program" and file.shown in marked)
        or (file.kind == "module" and any(_is_called(file, name) for name in named))
    ]


def stretches(
    file: WorkFile, questions: Sequence[QuestionResult], for_teacher: bool = False
) -> list[Stretch]:
    """The whole file. Without a skeleton, all of it is shown. Only a teacher's has the fix."""
    lines = _lines(file, questions, for_teacher)
    if file.changed is None:
        return [Stretch(True, lines)]
    notable = (at for at, line in enumerate(lines) if line.is_changed or line.is_faulty or line.fix)
    near = {at + step for at in notable for step in range(-_NEARBY_LINES, _NEARBY_LINES + 1)}
    return [
        Stretch(is_shown, [lines[at] for at in run])
        for is_shown, run in groupby(range(len(lines)), near.__contains__)
    ]


def _places(question: QuestionResult) -> list[Place]:
    lost = (point for point in question.points if point.marks < point.out_of)
    own = (point.place for point in lost if point.place and not blame(question, point).mistakes)
    return [*own, *(mistake.place for mistake in question.mistakes)]


def _edits(question: QuestionResult) -> Sequence[Fix]:
    """The whole fix or, if none was found, what was mended."""
    return question.fixes or [edit for each in question.mistakes for edit in each.edits]


def _lines(file: WorkFile, questions: Sequence[QuestionResult], for_teacher: bool) -> list[Line]:
    places = (place for each in questions for place in _places(each))
    faulty = {place.line for place in places if _is_called(file, place.file)}
    edits = (fix for each in questions for fix in _edits(each) if for_teacher)
    fixes = {fix: None for fix in edits if _is_called(file, fix.file)}
    removed = {number for fix in fixes for number in range(fix.line, fix.line + fix.count)}
    added: dict[int, list[Line]] = {}
    for fix in fixes:
        new = [Line(None, text, fix="adds") for text in fix.text.splitlines()]
        added.setdefault(fix.line + fix.count - 1, []).extend(new)
    changed = set(file.changed or ())
    lines = added.get(0, [])
    for number, text in enumerate(file.text.removesuffix("\n").split("\n"), start=1):
        action: Literal["", "removes"] = "removes" if number in removed else ""
        lines += [Line(number, text, number in changed, number in faulty, action)]
        lines += added.get(number, [])
    return lines


def _is_called(file: WorkFile, name: str) -> bool:
    """Places are named from the program's own folder."""
    return name == file.shown or f"/{file.name}".endswith(f"/{name}")
