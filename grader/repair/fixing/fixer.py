"""Adds to a marked question the lines to change, once a change has been marked and found right."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from msgspec.structs import replace

from grader.compare.looks import wording_of
from grader.marking.checks.runs import RunChecks
from grader.marking.desk import Desk
from grader.marking.question import Marked, Settings
from grader.model.paper import MAIN_BLOCK, Point
from grader.model.result import QuestionResult
from grader.python.edits.catalogue import edits_of
from grader.python.edits.passage import Edit
from grader.python.edits.presentation import reformings, rewording
from grader.python.edits.slips.parsing import reread
from grader.python.edits.statements import MOST_LINES
from grader.python.source.text import SourceText
from grader.repair.fixing.mistakes import Change, mistakes_in
from grader.repair.fixing.search import Search
from grader.repair.fixing.trying import Bench, tests_for
from grader.repair.fixing.witnesses import with_witnesses
from grader.repair.held_back import as_students_see_it
from grader.repair.line_changes import fixes_between, lines_changed, old_lines
from grader.repair.slip_owners import desk_for

_MOST_SEARCHED_VERSIONS = 4
_MOST_TRIES_FOR_A_POINT = 12
_COST_OF_A_GIVEN_LINE = 1.5


class _Draft(NamedTuple):
    text: str
    marked: Marked
    changes: tuple[Change, ...] = ()

    @property
    def lost(self) -> list[Point]:
        result, desk = self.marked
        lost = {each.id for each in result.points if each.outcome in ("missed", "error")}
        return [each for each in desk.question.points if each.id in lost]

    def improves_on(self, other: "_Draft") -> bool:
        ours, theirs = ({point.id for point in each.lost} for each in (self, other))
        return ours < theirs and self.marked.result.to_review <= other.marked.result.to_review

    def after(self, text: str, changes: Iterable[Change] = ()) -> "_Draft":
        desk = self.marked.desk
        edited = desk_for(desk, reread(desk.code.source, text))
        marked = as_students_see_it(edited, "", Settings(mends=False))
        return _Draft(text, marked, (*self.changes, *changes))


def with_fixes(marked: Marked, handed_in: SourceText, settings: Settings) -> QuestionResult:
    result, desk = marked
    text = desk.code.source.text
    start = _Draft(text, marked)
    start = start if text == handed_in.text else start.after(text)
    if desk.code.problem_in(desk.question.changes):
        return result
    draft = _searched(start, settings) if any(map(_is_logic, start.lost)) else start
    for point in draft.lost if not desk.code.source.problem else ():
        if point in draft.lost:
            tries = islice(_touched_up(draft, point, text), _MOST_TRIES_FOR_A_POINT)
            draft = next((each for each in tries if each.improves_on(draft)), draft)
    if any(map(_is_logic, draft.lost)):
        return result
    mistakes = tuple(mistakes_in(draft.changes, handed_in, text, draft.text))
    fixes = () if draft.lost else fixes_between(handed_in.name, handed_in.text, draft.text)
    if not settings.for_a_teacher and any(each.borrowed for each in mistakes):
        mistakes, fixes = tuple(replace(each, edits=()) for each in mistakes), ()
    left = {each.id for each in draft.lost} if mistakes else set()
    points = tuple(replace(each, beyond_fix=each.id in left) for each in result.points)
    return replace(result, points=points, fixes=fixes, mistakes=(*result.mistakes, *mistakes))


def _is_logic(point: Point) -> bool:
    return bool(point.scripts or point.call)


def _searched(start: _Draft, settings: Settings) -> _Draft:
    desk, model = start.marked.desk, ""
    if paper := settings.paper:
        name = desk.question.id
        key = with_witnesses(paper, desk.key, name, desk.runner.driver)
        desk = desk._replace(key=key, question=key.question(name))
        model = next(each.program.reference for each in paper.questions if each.id == name)
    bench = Bench(desk)
    # A student is better served by a fix that they can be shown.
    reluctance = 0.3 if settings.for_a_teacher else 1.5
    search = Search(
        bench, tests_for(bench), prior=_prior(desk), model=model, cost_of_borrowing=reluctance
    )
    for version in islice(search.right_versions(), _MOST_SEARCHED_VERSIONS):
        if text := bench.pieces.whole(version.texts):
            changes = [
                Change(piece.first - 1 + numbers[edit.line], before, edit)
                for piece, before, edit in version.steps
                for numbers in [old_lines(bench.pieces.text(piece), before)]
            ]
            if (draft := start.after(text, changes)).improves_on(start):
                return draft
    return start


def _touched_up(draft: _Draft, point: Point, start: str) -> Iterator[_Draft]:
    """For what no single test shows: a range of chance, the form of a number, the wording."""
    result, desk = draft.marked
    found = next(each for each in result.points if each.id == point.id)
    text = f"{draft.text}\n" if not draft.text.endswith("\n") else draft.text
    if desk.code.source.python3 != draft.text:
        return
    ways: list[list[Edit]] = []
    if found.cause.startswith("range ") and found.place:
        edits = (n for n in edits_of(text, [found.place.line]) if n.line == found.place.line)
        ways = [[each] for each in sorted(edits, key=lambda each: each.cost) if each.kind != "loop"]
    elif point.format and not any(map(_is_logic, draft.lost)):
        ways = [[each] for each in reformings(text)]
    elif point.wording and desk.question.scripts and (draft.changes or draft.text != start):
        ways = [list(_rewordings(text, desk, point))]
    for way in filter(None, ways):
        edited = text
        for edit in sorted(way, key=lambda each: -each.start):
            edited = edit.applied_to(edited)
        if lines_changed(start, edited) <= MOST_LINES:
            numbers = old_lines(start, text)
            cause = "" if found.cause.startswith("range ") else found.cause
            changes = (Change(numbers[each.line], text, each, cause) for each in way)
            yield draft.after(edited, changes)


def _rewordings(text: str, desk: Desk, point: Point) -> Iterator[Edit]:
    verdicts = RunChecks(desk).best_build(point)
    for label in point.wording:
        shown = verdicts and wording_of(verdicts.judgement, label)[1]
        # Words that lie on both sides of a value are not one string.
        pieces = [each.strip() for each in re.split(r"\{\}|\*", label) if each.strip()]
        if shown and len(pieces) <= 1 and (edit := rewording(text, shown, "".join(pieces))):
            yield edit


def _prior(desk: Desk) -> Callable[[int], float | None]:
    """A fault is seldom in the skeleton's own lines, and never in what another question changes."""
    code, changes = desk.code, desk.question.changes
    given = {row.strip() for row in (desk.question.program.skeleton or "").split("\n")} - {""}
    rows = code.source.text.split("\n")
    others = {name for each in desk.key.beside(desk.question) for name in each.changes}
    others |= {*code.paper.skeleton.definitions, MAIN_BLOCK}

    def lines(names: set[str]) -> set[int]:
        return {n for name in names for a, b in code.lines_of(name) for n in range(a, b + 1)}

    closed = lines(others) - lines(set(changes)) if changes else set()

    def prior(line: int) -> float | None:
        is_given = rows[line - 1].strip() in given
        return None if line in closed else _COST_OF_A_GIVEN_LINE * is_given

    return prior
