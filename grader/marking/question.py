"""Marks one question of one student's program."""

import hashlib
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from grader.marking.answer import Answer
from grader.marking.call_points import CallPoints
from grader.marking.desk import Desk
from grader.marking.finding import EARNED, READ_THE_CODE, Finding
from grader.marking.run_points import RunPoints
from grader.marking.source_points import SourcePoints
from grader.model.errors import GraderError
from grader.model.paper import Point, Question
from grader.model.result import Listing, PointResult, QuestionResult, QuestionStatus, Screen
from grader.model.wording import printable


class Keeping(NamedTuple):
    """What a result holds beyond its verdicts."""

    #: Source listings, and the screens that the paper asks for.
    answer_document: bool = False
    every_screen: bool = False


class QuestionMarker:
    def __init__(self, question: Question, desk: Desk) -> None:
        self._question, self._desk = question, desk
        self._runs, self._calls = RunPoints(question, desk), CallPoints(question, desk)
        self._source = SourcePoints(question, desk, self._runs)

    def result(self, file: str, keeping: Keeping) -> QuestionResult:
        question, answer = self._question, self._desk.answer
        findings = self.findings()
        points = [
            _point_result(
                point, findings[point.id], self._screens(point, findings[point.id], keeping)
            )
            for point in question.points
        ]
        status: QuestionStatus = "not attempted" if self._is_untouched(findings) else "attempted"
        return replace(
            _totalled(question, status, points),
            file=printable(file),
            code_digest=hashlib.sha256(answer.source.text.encode("utf-8", "replace")).hexdigest()[
                :16
            ],
            listings=tuple(self._listings()) if keeping.answer_document else (),
        )

    def findings(self) -> dict[str, Finding]:
        points = self._question.points
        found = {point.id: self.check(point) for point in points}
        calls = [point.id for point in points if point.call]
        # A program that works, though no call does, is built in some unforeseen way.
        works = any(found[point.id] == EARNED and point.scripts for point in points)
        if works and all(found[each].out_of_reach for each in calls):
            for each in calls:
                reason = (
                    f"The program runs, but the grader could not test this. {found[each].reason}"
                )
                found[each] = replace(
                    found[each], outcome="review", reason=reason, advice=READ_THE_CODE
                )
        for point in points:
            needed = [found[each] for each in point.needs]
            if (
                needed
                and found[point.id].outcome == "earned"
                and all(each.outcome != "earned" for each in needed)
            ):
                found[point.id] = min(needed, key=lambda each: each.outcome == "missed")
        return found

    def check(self, point: Point) -> Finding:
        """One point by itself, whatever it `needs`."""
        if point.for_teacher:
            return Finding("review", "This cannot be marked by running the program.", point.hint)
        try:
            isolated = False
            for finding in self._checks(point):
                if finding.outcome != "earned":
                    return finding
                isolated = isolated or finding.isolated
            return replace(EARNED, isolated=isolated)
        except GraderError:
            raise
        except Exception as error:  # one point's failure must not cost the student the others
            return failure(error)

    def _checks(self, point: Point) -> Iterator[Finding]:
        if self._desk.answer.is_blank:
            yield self._desk.unrunnable(None)
        if point.scripts:
            yield self._runs.check(point)
        if point.call:
            yield self._calls.check(point)
        yield from self._source.checks(point)

    def _screens(self, point: Point, finding: Finding, keeping: Keeping) -> tuple[Screen, ...]:
        wanted = keeping.every_screen or (keeping.answer_document and point.screen_capture)
        return self._runs.screens(point) if wanted else ()

    def _is_untouched(self, findings: dict[str, Finding]) -> bool:
        """Whether the student has done no more than the skeleton does."""
        question, desk, answer = self._question, self._desk, self._desk.answer
        if any(each.outcome in ("earned", "error") for each in findings.values()):
            return False
        if answer.is_blank:
            return True
        if not question.changes or answer.problem_in(question.changes):
            return False
        paper = answer.paper
        new = [
            name
            for name in question.changes
            if name in paper.definitions and name not in paper.skeleton.definitions
        ]
        if new:
            return not any(name in answer.spellings for name in new)
        if (has_edited := answer.has_edited(question.changes)) is not None:
            return not has_edited
        known = desk.model.skeleton_causes
        if question.id not in known:
            skeleton = Desk(Answer(paper.skeleton.source, paper), desk.model, desk.driver)
            known[question.id] = _causes(QuestionMarker(question, skeleton).findings())
        return _causes(findings) == known[question.id]

    def _listings(self) -> Iterator[Listing]:
        answer = self._desk.answer
        by_item: dict[str, tuple[str, ...]] = {}
        for point in self._question.points:
            if not (point.screen_capture or point.for_teacher):
                by_item.setdefault(point.item, self._question.changes_for(point))
        lines = answer.source.text.split("\n")
        for item, changes in by_item.items():
            spans = [span for name in changes for span in answer.lines_of(name)]
            pieces = ["\n".join(lines[first - 1 : last]) for first, last in spans]
            code = "\n".join(pieces) if changes else answer.source.text
            yield Listing(item, printable(answer.source.name), printable(code.rstrip()))


def _causes(findings: dict[str, Finding]) -> list[str]:
    return [finding.cause for finding in findings.values()]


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
        marks=point.marks if finding.outcome == "earned" else 0,
        out_of=point.marks,
        reason=finding.reason,
        advice=finding.advice,
        cause=finding.cause,
        place=finding.place,
        evidence=finding.evidence,
        isolated=finding.isolated,
        screen_capture=point.screen_capture,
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
        points=tuple(points),
    )
