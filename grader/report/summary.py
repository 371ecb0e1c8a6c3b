"""What every report says about lost marks: each cause once, for a student and for a class."""

from collections.abc import Iterable

from msgspec import Struct

from grader.model.result import (
    Exchange,
    PointResult,
    QuestionResult,
    QuestionStatus,
    Result,
    ScreenLine,
    StudentResult,
)
from grader.model.wording import counted


class Fault(Struct, frozen=True):
    """The points that one student lost through one cause."""

    points: tuple[PointResult, ...]

    @property
    def lost(self) -> int:
        return sum(point.out_of - point.marks for point in self.points)

    @property
    def first(self) -> PointResult:
        """The point whose reason, advice, place and evidence are shown."""
        return self.points[0]


class Mistake(Struct, frozen=True):
    """One cause of lost marks in one question, and everyone who lost marks through it."""

    #: The question's heading.
    question: str
    students: tuple[StudentResult, ...]
    #: By all of these students together.
    lost: int
    #: The fault as the first of the students made it.
    example: Fault


class Absence(Struct, frozen=True):
    """The students who left one question out in the same way."""

    #: The question's heading.
    question: str
    status: QuestionStatus
    students: tuple[StudentResult, ...]


def lost_marks(point: PointResult) -> bool:
    """Whether marks are gone, as opposed to awaiting a teacher or a mended grader."""
    return point.outcome in ("missed", "earned") and point.marks < point.out_of


def faults(points: Iterable[PointResult]) -> list[Fault]:
    """The points that lost marks, grouped by cause in the order first seen."""
    by_cause: dict[tuple[str, str], list[PointResult]] = {}
    for point in filter(lost_marks, points):
        by_cause.setdefault(_cause(point), []).append(point)
    return [Fault(tuple(group)) for group in by_cause.values()]


def reteach(result: Result) -> list[Mistake]:
    """The mistakes in attempted questions: the commonest first, then the costliest."""
    made: dict[tuple[str, tuple[str, str]], list[tuple[StudentResult, Fault]]] = {}
    for student, question in _answers(result):
        if question.status == "attempted":
            for fault in faults(question.points):
                key = (question.heading, _cause(fault.first))
                made.setdefault(key, []).append((student, fault))
    mistakes = [
        Mistake(
            question=heading,
            students=tuple(student for student, _ in cases),
            lost=sum(fault.lost for _, fault in cases),
            example=cases[0][1],
        )
        for (heading, _), cases in made.items()
    ]
    return sorted(mistakes, key=lambda mistake: (-len(mistake.students), -mistake.lost))


def absences(result: Result) -> list[Absence]:
    """Who did not attempt or submit each question, in the paper's order."""
    by_question: dict[str, dict[QuestionStatus, list[StudentResult]]] = {}
    for student, question in _answers(result):
        by_status = by_question.setdefault(question.heading, {})
        if question.status != "attempted":
            by_status.setdefault(question.status, []).append(student)
    return [
        Absence(heading, status, tuple(students))
        for heading, by_status in by_question.items()
        for status, students in sorted(by_status.items())
    ]


def open_matters(student: StudentResult) -> list[str]:
    """Why a student's mark cannot be relied on yet, as phrases. Empty when it can."""
    points = student.points
    waiting = [point.out_of for point in points if point.outcome == "review"]
    failed = sum(point.outcome == "error" for point in points)
    stale = sum(point.decision.stale for point in points if point.decision)
    matters = (
        (waiting, f"{counted(sum(waiting), 'mark')} to review"),
        (failed, f"the grader failed on {counted(failed, 'point')}"),
        (stale, f"{counted(stale, 'decision')} to look at again"),
        (student.doubt, "check that this is the right work"),
    )
    return [phrase for applies, phrase in matters if applies]


def last_exchanges(dialogue: tuple[Exchange, ...], most: int = 6) -> tuple[Exchange, ...]:
    """The end of a long dialogue, where the difference is, after a remark on what is left out."""
    left_out = len(dialogue) - max(most, 1)
    # The remark takes a row itself, so leaving out one turn would save nothing.
    if left_out < 2:
        return dialogue
    remark = (ScreenLine(f"[{counted(left_out, 'earlier turn')} not shown]", remark=True),)
    return (Exchange(remark, remark), *dialogue[left_out:])


def _cause(point: PointResult) -> tuple[str, str]:
    """What a point is grouped by. With no cause it stands alone."""
    return (point.cause, "" if point.cause else point.id)


def _answers(result: Result) -> Iterable[tuple[StudentResult, QuestionResult]]:
    return ((student, question) for student in result.students for question in student.questions)
