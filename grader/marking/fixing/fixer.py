"""Adds to a marked question the lines to change, once a change has been marked and found right."""

from collections.abc import Callable
from itertools import islice

from msgspec.structs import replace

from grader.marking.desk import Desk
from grader.marking.fixing.mistakes import mistakes_in
from grader.marking.fixing.search import Search
from grader.marking.fixing.trying import Bench, tests_for
from grader.marking.fixing.witnesses import with_witnesses
from grader.marking.line_changes import fixes_between
from grader.marking.question import Marked, Settings
from grader.model.paper import MAIN_BLOCK, Question
from grader.model.result import QuestionResult
from grader.python.source import SourceText

_MOST_MARKINGS = 4
_COST_OF_A_GIVEN_LINE = 1.5

#: Marks another text of the same program on the same question.
Marking = Callable[[str], QuestionResult]


def with_fixes(
    marked: Marked, handed_in: SourceText, settings: Settings, marking: Marking
) -> QuestionResult:
    result, desk = marked
    text, question = desk.code.source.text, desk.question
    as_mended = marking(text) if text != handed_in.text else result
    if not (lost := _lost(as_mended)):
        return replace(result, fixes=fixes_between(handed_in.name, handed_in.text, text))
    if not _logic(question) & lost or desk.code.problem_in(question.changes):
        return result
    model, paper = "", settings.paper
    if paper:
        key = with_witnesses(paper, desk.key, question.id, desk.runner.driver)
        desk = desk._replace(key=key, question=key.question(question.id))
        model = next(each.program.reference for each in paper.questions if each.id == question.id)
    bench = Bench(desk)
    # A student is better served by a fix that they can be shown.
    reluctance = 0.3 if settings.for_a_teacher else 1.5
    search = Search(
        bench, tests_for(bench), prior=_prior(desk), model=model, cost_of_borrowing=reluctance
    )
    for version in islice(search.right_versions(), _MOST_MARKINGS):
        if not (version.steps and (fixed := bench.pieces.whole(version.texts))):
            continue
        after = marking(fixed)
        left = _lost(after)
        is_right = not (after.mistakes or left & _logic(question) or left - lost)
        if not is_right or after.to_review > as_mended.to_review:
            continue
        mistakes = tuple(mistakes_in(version.steps, bench.pieces, handed_in, text, fixed))
        fixes = () if left else fixes_between(handed_in.name, handed_in.text, fixed)
        if not settings.for_a_teacher and any(each.borrowed for each in mistakes):
            mistakes, fixes = tuple(replace(each, edits=()) for each in mistakes), ()
        return replace(result, fixes=fixes, mistakes=(*result.mistakes, *mistakes))
    return result


def _lost(result: QuestionResult) -> set[str]:
    return {each.id for each in result.points if each.outcome in ("missed", "error")}


def _logic(question: Question) -> set[str]:
    return {each.id for each in question.points if each.scripts or each.call}


def _prior(desk: Desk) -> Callable[[int], float | None]:
    """A fault is seldom in the skeleton's own lines, and never in what another question changes."""
    code, changes = desk.code, desk.question.changes
    given = {row.strip() for row in (desk.question.program.skeleton or "").split("\n")}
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
