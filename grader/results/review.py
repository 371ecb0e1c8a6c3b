"""What a teacher has to look at, grouped so that each thing is decided once."""

from collections.abc import Iterable, Iterator, Sequence
from hashlib import sha256
from typing import Literal

from msgspec import Struct

from grader.model.errors import GraderError
from grader.model.result import PointResult, QuestionResult, Result, Scope, StudentResult
from grader.model.wording import counted
from grader.results.blame import blame
from grader.results.decisions import Entry, entry_for, is_shared_doubt
from grader.results.lookup import check_point, question_named, student_named

#: A doubt of the matcher's, anything else left to the teacher, a decision on work that has since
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
        return sum(point.out_of for point in self.points)


class Case(Struct, frozen=True):
    """One thing to decide, and everyone whom it concerns."""

    #: The same for as long as the case is there.
    id: str
    kind: Kind
    members: list[Member]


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
    result: Result, student: str | None, question: str | None, point: str | None
) -> Selection:
    if point is not None:
        check_point(result, point)
    return Selection(
        "" if student is None else student_named(result, student).key,
        None if question is None else question_named(result, question),
        point,
    )


def waiting(result: Result) -> list[Case]:
    """What stands between the class and final marks, with one point's cases together."""
    cases = _grouped(result, wants_faults=False)
    ids = dict.fromkeys(point.id for student in result.students for point in student.points)
    order = {name: at for at, name in enumerate(ids)}
    return sorted(cases, key=lambda case: order[case.members[0].points[0].id])


def faults(result: Result) -> list[Case]:
    """Where the grader took marks away and no teacher has looked, the commonest first."""
    return sorted(_grouped(result, wants_faults=True), key=lambda case: -len(case.members))


def suspects(result: Result) -> list[Suspect]:
    tried: dict[str, list[tuple[StudentResult, QuestionResult, PointResult]]] = {}
    for student in result.students:
        for question in student.questions:
            judged = [each for each in question.points if each.out_of and not each.awaits_teacher]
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


def shared_out(points: Iterable[PointResult], marks: int) -> list[int]:
    """`marks` split among `points`, changing their verdicts as little as possible."""
    points = list(points)
    most = sum(point.out_of for point in points)
    if not 0 <= marks <= most:
        what = points[0].id if len(points) == 1 else "That"
        raise GraderError(f"{what} is worth {counted(most, 'mark')}, not {marks}.")
    # Marks go first to what is earned, then to what is undecided, then to what was missed.
    shares = [0] * len(points)
    for limits in (
        [point.marks for point in points],
        [point.out_of if point.outcome in ("review", "error") else 0 for point in points],
        [point.out_of for point in points],
    ):
        for at, limit in enumerate(limits):
            shares[at] += max(0, min(limit - shares[at], marks - sum(shares)))
    return shares


def question_entries(
    student: StudentResult, question: QuestionResult, marks: int, comment: str
) -> list[Entry]:
    """A whole question's mark. Every point is decided, so that marking again cannot move it."""
    points = [point for point in question.points if point.out_of]
    shares = shared_out(points, marks)
    return _entries(student, points, shares, comment, "question")


def member_entries(member: Member, marks: int, comment: str, *, for_all: bool) -> list[Entry]:
    """With `for_all`, a doubt of the matcher's is settled for everyone who has it, now or later."""
    is_shared = for_all and all(map(is_shared_doubt, member.points))
    shares = shared_out(member.points, marks)
    return _entries(
        member.student, member.points, shares, comment, "doubt" if is_shared else "point"
    )


def _entries(
    student: StudentResult,
    points: Sequence[PointResult],
    shares: list[int],
    comment: str,
    scope: Scope,
) -> list[Entry]:
    """The comment goes once, on the first point whose marks it explains."""
    pairs = list(zip(points, shares, strict=True))
    moved = (point for point, share in pairs if share != point.marks or point.awaits_teacher)
    first = next(moved, points[0] if points else None)
    return [
        # Someone else may have only one of these points in doubt.
        entry_for(
            student, point, share, comment if point is first or scope == "doubt" else "", scope
        )
        for point, share in pairs
    ]


def confirmed(member: Member) -> list[Entry]:
    """The same decisions again, on the work as it is now."""
    return [
        entry_for(member.student, point, point.marks, point.decision.comment, point.decision.scope)
        for point in member.points
        if point.decision
    ]


def _grouped(result: Result, wants_faults: bool) -> list[Case]:
    groups: dict[tuple[Kind, str, tuple[str, ...]], list[Member]] = {}
    for student in result.students:
        for question in student.questions:
            by_cause: dict[tuple[Kind, str, object], list[PointResult]] = {}
            for kind, cause, point in _causes(student, question):
                if (kind == "fault") == wants_faults:
                    places = blame(question, point).places if wants_faults else ()
                    by_cause.setdefault((kind, cause, places), []).append(point)
            for (kind, cause, _), points in by_cause.items():
                key = kind, cause, tuple(point.id for point in points)
                groups.setdefault(key, []).append(Member(student, question, tuple(points)))
    return [
        Case(sha256(ascii(key).encode()).hexdigest()[:16], key[0], members)
        for key, members in groups.items()
    ]


def _causes(
    student: StudentResult, question: QuestionResult
) -> Iterator[tuple[Kind, str, PointResult]]:
    """Points with no cause of their own, such as written answers, are each one student's."""
    for point in question.points:
        if point.decision:
            if point.decision.stale:
                yield "stale", student.key, point
        elif point.outcome != "earned":
            cause = point.cause or f"{student.key} {point.id}"
            if point.outcome != "missed":
                yield "unsure" if is_shared_doubt(point) else "referred", cause, point
            elif question.status == "attempted":
                yield "fault", blame(question, point).cause or cause, point
