"""What a teacher has to look at, grouped so that each thing is decided once."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from grader.model.result import Check, PointResult, QuestionResult, Result, StudentResult
from grader.results.reviewing.blame import blame
from grader.results.reviewing.lookup import check_point, question_named
from grader.results.reviewing.overrides import doubt_of, is_shared_doubt
from grader.results.storage.stored import digest_of

#: A doubt of the judge's, anything else left to the teacher, a decision on work that has since
#: changed, and marks that the grader took away.
Kind = Literal["unsure", "referred", "stale", "fault"]

# A test is suspect when most of those who pass this share of the others fail it...
_OTHERWISE_RIGHT = 3 / 4
# ...and they are too many for it to be chance.
_FEWEST_FAILING = 3


class Member(Struct, frozen=True):
    """One student's points, in one question, that have one cause."""

    student: StudentResult
    question: QuestionResult
    points: tuple[PointResult, ...]

    @property
    def out_of(self) -> int:
        return self.question.out_of if self.is_whole else sum(it.out_of for it in self.points)

    @property
    def is_whole(self) -> bool:
        """It is the teacher's mark for the whole question."""
        return self.points[0].is_adjustment

    @property
    def is_charge(self) -> bool:
        """It is what slips cost, which is never decided along with a point of the paper."""
        return self.points[0].charge


class Case(Struct, frozen=True):
    """One thing to decide, and everyone whom it concerns."""

    #: The same for as long as the case is there.
    id: str
    kind: Kind
    members: list[Member]

    @property
    def asks(self) -> tuple[str, ...]:
        """The questions whose answers would let the grader mark it."""
        return self.members[0].points[0].questions if self.kind == "unsure" else ()


class Query(Struct, frozen=True):
    """A check, and everyone whose mark it holds up."""

    check: Check
    students: list[StudentResult]


class Suspect(Struct, frozen=True):
    """A point that most otherwise right answers fail."""

    question: QuestionResult
    point: PointResult
    failing: list[StudentResult]
    otherwise_right: int


class Selection(Struct, frozen=True):
    """The part of a class that a teacher has asked about."""

    #: A student's key, or "" for everyone.
    student: str = ""
    question: str | None = None
    point: str | None = None

    def covers(self, member: Member) -> bool:
        is_asked = self.question in (None, member.question.question)
        return is_asked and self.student in ("", member.student.key)

    def members(self, result: Result) -> list[Member]:
        """Each student's chosen points, a question at a time."""
        found = (
            Member(student, each, tuple(p for p in each.points if self.point in (None, p.id)))
            for student in result.students
            for each in student.questions
        )
        return [member for member in found if member.points and self.covers(member)]


def select(
    result: Result, student: StudentResult | None, question: str | None, point: str | None
) -> Selection:
    if point is not None:
        check_point(result, point)
    return Selection(
        "" if student is None else student.key,
        None if question is None else question_named(result, question),
        point,
    )


def waiting(result: Result) -> list[Case]:
    """What stands between the class and final marks, with one point's cases together."""
    cases = _grouped(result, wants_faults=False)
    ids = dict.fromkeys(point.id for student in result.students for point in student.points)
    order = {name: at for at, name in enumerate(ids)}
    return sorted(cases, key=lambda case: order[case.members[0].points[0].id])


def for_marks(result: Result) -> list[Case]:
    """The cases that only marks can settle."""
    return [case for case in waiting(result) if not case.asks]


def for_answers(result: Result) -> list[Case]:
    """The cases that a yes or a no would settle, should the teacher prefer to give marks."""
    return [case for case in waiting(result) if case.asks]


def queries(result: Result, chosen: Selection) -> list[Query]:
    """The checks on whose work was marked, and on what. They come before any point."""
    found: dict[str, Query] = {}
    for student in result.students:
        for check in student.checks:
            found.setdefault(check.id, Query(check, [])).students.append(student)
    return [it for it in found.values() if any(chosen.student in ("", s.key) for s in it.students)]


def faults(result: Result) -> list[Case]:
    """Where the grader took marks away and no teacher has looked, the commonest first."""
    return sorted(_grouped(result, wants_faults=True), key=lambda case: -len(case.members))


def suspects(result: Result) -> list[Suspect]:
    tried: dict[str, list[tuple[StudentResult, QuestionResult, PointResult]]] = {}
    for student in result.students:
        for question in student.questions:
            judged = [each for each in question.points if each.out_of and _is_judged(each)]
            earned = sum(each.outcome == "earned" for each in judged)
            for point in judged:
                others = earned - (point.outcome == "earned")
                if others and others >= _OTHERWISE_RIGHT * (len(judged) - 1) and not point.decision:
                    tried.setdefault(point.id, []).append((student, question, point))
    found = []
    for answers in tried.values():
        failed = [answer for answer in answers if answer[2].outcome == "missed"]
        if len(failed) >= _FEWEST_FAILING and 2 * len(failed) > len(answers):
            _, question, point = failed[0]
            found.append(Suspect(question, point, [each[0] for each in failed], len(answers)))
    return found


def _is_judged(point: PointResult) -> bool:
    """One that fails only through another's mistake says nothing of its own tests."""
    is_spoilt = point.untested or point.is_followed_through
    return not (point.awaits_teacher or point.covered or is_spoilt)


def _grouped(result: Result, wants_faults: bool) -> list[Case]:
    groups: dict[tuple[Kind, str, tuple[str, ...]], list[Member]] = {}
    for student in result.students:
        for question in student.questions:
            by_cause: dict[tuple[Kind, str, object], list[PointResult]] = {}
            for kind, cause, point in _causes(student, question):
                if (kind == "fault") == wants_faults:
                    places = blame(question, point).places if wants_faults else ()
                    by_cause.setdefault((kind, cause, (places, point.charge)), []).append(point)
            for (kind, cause, _), points in by_cause.items():
                key = kind, cause, tuple(point.id for point in points)
                groups.setdefault(key, []).append(Member(student, question, tuple(points)))
    return [Case(digest_of(*key), key[0], members) for key, members in groups.items()]


def _causes(
    student: StudentResult, question: QuestionResult
) -> Iterator[tuple[Kind, str, PointResult]]:
    """Points with no cause of their own, such as written answers, are each one student's."""
    for point in question.points:
        if point.decision:
            if point.decision.stale:
                yield "stale", f"{student.id} {point.id}", point
        elif point.outcome != "earned" and not point.covered:
            cause = point.cause or f"{student.id} {point.id}"
            if is_shared_doubt(point):
                yield "unsure", doubt_of(point), point
            elif point.outcome != "missed":
                yield "referred", cause, point
            elif question.status == "attempted" and point.marks < point.out_of:
                yield "fault", cause, point
