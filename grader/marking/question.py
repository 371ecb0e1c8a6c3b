"""Marks one question of one answer."""

from collections.abc import Collection, Iterator, Mapping
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from msgspec.structs import replace

from grader.compare.reading.meaning import shares_a_word
from grader.marking.checks.calls import CallChecks
from grader.marking.checks.runs import RunChecks
from grader.marking.checks.source import source_checks
from grader.marking.desk import EARNED, READ_THE_CODE, Desk, Finding, paper_code
from grader.marking.running import Runner
from grader.model.errors import GraderError
from grader.model.paper import Point, Question, Script
from grader.model.result import Listing, PointResult, QuestionResult, QuestionStatus, Screen
from grader.model.wording import printable
from grader.paper.key import Key
from grader.python.analysis import facts
from grader.python.code import Code
from grader.sandbox.executor import Executor


class Settings(NamedTuple):
    #: The teacher's answers to extra prompts, which go before the paper's.
    replies: Mapping[str, str] = {}
    #: The teacher's yes or no to each of the judge's questions.
    rulings: Mapping[str, bool] = {}
    #: Keep the source listings, and the screens that the paper asks for.
    answer_document: bool = False
    every_screen: bool = False
    #: Mark only these of the key's questions.
    questions: Collection[str] = ()
    #: For a search, which needs to know only whether anything is lost.
    until_a_miss: bool = False
    #: How often code that counts its steps may go round its loops.
    steps: int = 0
    #: Mend slips and mistakes, where the paper allows it.
    mends: bool = True
    #: Look for the lines to change.
    fixes: bool = False


class Marked(NamedTuple):
    #: Its line numbers are those of the file as handed in.
    result: QuestionResult
    #: Of the code that was really marked, which has its slips mended.
    desk: Desk


def mark_question(desk: Desk, file: str, settings: Settings) -> QuestionResult:
    runs = RunChecks(desk, binds=not settings.until_a_miss)
    found = _findings(desk, runs, until_a_miss=settings.until_a_miss)
    is_untouched = not settings.until_a_miss and _is_untouched(desk, found)
    if is_untouched and _has_no_means(desk):
        for point in (each for each in desk.question.points if each.scripts):
            if found[point.id].outcome == "review":
                reason = "Your file has nothing new that could do this."
                found[point.id] = Finding(
                    "missed", reason, point.hint, f"{desk.question.id} unchanged"
                )
    points = []
    for point in (each for each in desk.question.points if each.id in found):
        is_kept = settings.every_screen or (settings.answer_document and point.screen_capture)
        screens = runs.screens(point, every=settings.every_screen) if is_kept else ()
        points.append(_point_result(point, found[point.id], screens))
    return replace(
        _totalled(desk.question, "not attempted" if is_untouched else "attempted", points),
        file=printable(file),
        code_digest=desk.code.digest,
        remark=runs.remark(),
        listings=tuple(_listings(desk)) if settings.answer_document else (),
    )


def _findings(desk: Desk, runs: RunChecks, *, until_a_miss: bool = False) -> dict[str, Finding]:
    points, calls, found = desk.question.points, CallChecks(desk), {}
    for point in points:
        found[point.id] = _checked(point, desk, runs, calls)
        if until_a_miss and found[point.id].outcome == "missed":
            return found
    missed = [each for each in found if found[each].outcome == "missed"]
    if any(found[each].share for each in missed) and not _outdoes_the_skeleton(desk, runs, found):
        found |= {each: replace(found[each], share=0) for each in missed}
    if missed and all(found[each].share == 1 for each in missed):
        found[missed[0]] = replace(found[missed[0]], share=0)  # a fault always costs something
    called = [point.id for point in points if point.call]
    # A program that works, though no call does, is built in some unforeseen way.
    works = any(found[point.id] == EARNED and point.scripts for point in points)
    if works and all(found[each].out_of_reach for each in called):
        for each in called:
            reason = f"The program runs, but the grader could not test this. {found[each].reason}"
            found[each] = replace(
                found[each], outcome="review", reason=reason, advice=READ_THE_CODE
            )
    for point in points:
        needed = [found[each] for each in point.needs]
        if needed and found[point.id].outcome == "earned":
            nearest = min(
                needed, key=lambda each: (each.outcome != "earned", each.outcome == "missed")
            )
            if nearest.outcome != "earned" and not any(each.share == 1 for each in needed):
                found[point.id] = replace(nearest, untested=nearest.outcome == "missed", share=0)
    return found


def _outdoes_the_skeleton(desk: Desk, runs: RunChecks, found: dict[str, Finding]) -> bool:
    """Whether a test that the skeleton fails is put right. Until then there are no part marks."""
    if not desk.question.changes:
        return True
    own = (each for each in desk.question.points if each.tests_logic and not each.needs)
    if any(found[each.id].outcome == "earned" for each in own):
        return True
    before = _skeleton_wrong_runs(desk.key, desk.question.id, desk.runner.driver)
    return bool(before - _wrong_runs(desk, runs))


def _wrong_runs(desk: Desk, runs: RunChecks) -> set[Script]:
    verdicts = runs.best_build(next(each for each in desk.question.points if each.scripts))
    right = {n for n, found in verdicts.differences.items() if not found} if verdicts else set()
    return set(desk.question.scripts) - right


def _checked(point: Point, desk: Desk, runs: RunChecks, calls: CallChecks) -> Finding:
    """One point by itself, whatever it `needs`."""
    if point.for_teacher:
        return Finding("review", "This cannot be marked by running the program.", point.hint)
    if desk.code.is_blank:
        return desk.unrunnable(None)
    try:
        isolated = untested = False
        for finding in chain(
            runs.checks(point), calls.checks(point), source_checks(point, desk, runs)
        ):
            if finding.outcome != "earned":
                return finding
            isolated, untested = isolated or finding.isolated, untested or finding.untested
        return replace(EARNED, isolated=isolated, untested=untested)
    except GraderError:
        raise
    except Exception as error:  # one point's failure must not cost the student the others
        return failure(error)


def _is_untouched(desk: Desk, found: dict[str, Finding]) -> bool:
    """Whether the student has done no more than the skeleton does."""
    changes, code = desk.question.changes, desk.code
    if any(each.outcome in ("earned", "error") for each in found.values()):
        return False
    if code.is_blank:
        return True
    if not changes or code.problem_in(changes):
        return False
    if new := _new_subroutines(desk):
        return not any(map(code.has, new))
    if (has_edited := code.has_edited(changes)) is not None:
        return not has_edited
    causes = _skeleton_causes(desk.key, desk.question.id, desk.runner.driver)
    return [each.cause for each in found.values()] == causes


def _new_subroutines(desk: Desk) -> set[str]:
    """Those that a question asks for, and the skeleton does not have."""
    paper = desk.code.paper
    return set(desk.question.changes) & paper.definitions.keys() - paper.skeleton.definitions.keys()


def _has_no_means(desk: Desk) -> bool:
    """Whether a file adds no text to its skeleton, or lacks a new subroutine and all its words."""
    question, code, paper = desk.question, desk.code, desk.code.paper
    given = set(facts.strings(paper.skeleton))
    added = [text for text in code.strings() if text not in given]
    labels = [n for n in question.watching.labels if not any(n in text for text in given)]
    has_words = any(shares_a_word(text, label) for text in added for label in labels)
    return bool(question.changes) and (
        not added or (bool(_new_subroutines(desk)) and not has_words)
    )


@lru_cache(maxsize=64)
def _skeleton_causes(key: Key, question_id: str, driver: Executor) -> list[str]:
    desk = _skeleton_desk(key, question_id, driver)
    return [each.cause for each in _findings(desk, RunChecks(desk)).values()]


@lru_cache(maxsize=64)
def _skeleton_wrong_runs(key: Key, question_id: str, driver: Executor) -> set[Script]:
    desk = _skeleton_desk(key, question_id, driver)
    return _wrong_runs(desk, RunChecks(desk))


def _skeleton_desk(key: Key, question_id: str, driver: Executor) -> Desk:
    question, paper = key.question(question_id), paper_code(key, question_id)
    runner = Runner(driver, question.program.limits, question.program.replies)
    return Desk(key, question, Code(paper.skeleton.source, paper), runner)


def _listings(desk: Desk) -> Iterator[Listing]:
    source = desk.code.source
    by_item: dict[str, tuple[str, ...]] = {}
    for point in desk.question.points:
        if not (point.screen_capture or point.for_teacher):
            by_item.setdefault(point.item, desk.question.changes_for(point))
    lines = source.text.split("\n")
    for item, changes in by_item.items():
        spans = [span for name in changes for span in desk.code.lines_of(name)]
        pieces = ["\n".join(lines[first - 1 : last]) for first, last in spans]
        text = "\n".join(pieces) if changes else source.text
        yield Listing(item, printable(source.name), printable(text.rstrip()))


def failure(error: BaseException) -> Finding:
    return Finding("error", printable(f"The grader failed: {type(error).__name__}: {error}"[:300]))


def without_marking(question: Question, status: QuestionStatus, finding: Finding) -> QuestionResult:
    """A question on which every point has the same verdict."""
    return _totalled(question, status, [_point_result(point, finding) for point in question.points])


def _point_result(point: Point, finding: Finding, screens: tuple[Screen, ...] = ()) -> PointResult:
    return PointResult(
        id=point.id,
        item=point.item,
        for_=point.for_,
        outcome=finding.outcome,
        marks=point.marks if finding.outcome == "earned" else int(point.marks * finding.share),
        out_of=point.marks,
        reason=finding.reason,
        advice=finding.advice,
        cause=finding.cause,
        place=finding.place,
        evidence=finding.evidence,
        isolated=finding.isolated,
        questions=finding.questions,
        untested=finding.untested,
        screen_capture=point.screen_capture,
        held_back=point.held_back,
        screens=screens,
    )


def _totalled(
    question: Question, status: QuestionStatus, points: list[PointResult]
) -> QuestionResult:
    return QuestionResult(
        question=question.id,
        title=question.title,
        status=status,
        marks=sum(point.marks for point in points),
        out_of=question.marks,
        to_review=sum(point.out_of for point in points if point.outcome == "review"),
        still_to_test=sum(point.marks for point in question.withheld),
        points=tuple(points),
    )
