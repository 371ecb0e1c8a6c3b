"""Lays the teacher's marks over the grader's verdicts, and finds those that have gone stale."""

from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from msgspec.structs import replace

from grader.model.result import (
    Decision,
    PointResult,
    QuestionResult,
    StudentResult,
    with_charges_settled,
    with_points,
)
from grader.model.wording import printable
from grader.results.reviewing.decisions import (
    Decisions,
    DoubtMark,
    Mark,
    PointMark,
    QuestionMark,
    Slot,
    Withdrawal,
)
from grader.results.storage.stored import digest_of

AnyMark = TypeVar("AnyMark", bound=Mark)


class Basis(NamedTuple):
    """Digests of what a teacher's mark rests on, as a `Mark` keeps them."""

    code: str
    writings: str
    verdict: str


def basis(student: StudentResult, question: QuestionResult, points: Sequence[PointResult]) -> Basis:
    found = [undecided(point) for point in points]
    # Where no program was run, the teacher can only have marked what else was handed in.
    is_read = not question.code_digest or any(point.written for point in found)
    files = [it for it in student.files if it.kind == "written" or not question.code_digest]
    texts = sorted(file.digest or file.text for file in files) if is_read else []
    verdicts = [(point.for_, point.outcome, point.marks) for point in found]
    return Basis(question.code_digest, digest_of(*texts) if texts else "", digest_of(*verdicts))


def doubt_of(point: PointResult) -> str:
    """What those who did the same on this point have in common. Empty if it stands alone.

    It is all that the point asked, so that it is the same once some of that has been answered.
    """
    if asked := sorted({*point.questions, *(each.asks for each in point.rulings)}):
        return f"unsure: {' '.join(asked)}"
    is_unsure = point.grader_outcome == "review" and point.cause.startswith("unsure:")
    return point.cause if is_unsure else ""


def is_shared_doubt(point: PointResult) -> bool:
    """Whether deciding this point decides it for everyone who did the same."""
    return point.grader_outcome == "review" and bool(doubt_of(point))


def point_slot(student: StudentResult, point: PointResult) -> Slot:
    """Where the student's own decision on a point is."""
    return Slot(student.id, f"point {point.id}")


def question_slot(student: StudentResult, question: QuestionResult) -> Slot:
    return Slot(student.id, f"question {question.question}")


def shared_slot(point: PointResult, cause: str = "") -> Slot:
    """Where a point's withdrawal is or, with a `cause`, the decision on that doubt."""
    return Slot("", f"point {point.id}", cause)


def decided(student: StudentResult, decisions: Decisions) -> StudentResult:
    """The grader's verdicts on a student, with the teacher's marks laid over them."""
    return with_questions(student, [_question(student, it, decisions) for it in student.questions])


def _question(
    student: StudentResult, question: QuestionResult, decisions: Decisions
) -> QuestionResult:
    found = question.points
    points = [_point(student, question, it, decisions) for it in found]
    question = with_points(question, with_charges_settled(points))
    entries = decisions.at(QuestionMark, question_slot(student, question))
    if not entries:
        return question
    entry, stale = _best(entries, basis(student, question, found), question)
    marks = min(entry.marks, question.out_of)
    adjustment = PointResult(
        id=f"{question.question}:whole",
        item="",
        for_="The teacher's mark for the whole question",
        outcome="earned",
        marks=marks - question.marks,
        out_of=0,
        decision=Decision(marks, printable(entry.comment), "earned", stale, "question"),
    )
    points = [
        replace(each, covered=True) if each.is_undecided and not each.written else each
        for each in question.points
    ]
    return with_points(question, [*points, adjustment])


def _point(
    student: StudentResult, question: QuestionResult, point: PointResult, decisions: Decisions
) -> PointResult:
    """A withdrawal comes first, then a decision on this student, then one on their doubt."""
    part_marks = point.marks if point.outcome == "missed" else 0
    decision = Decision(0, "", point.outcome, part_marks=part_marks)
    for withdrawal in decisions.at(Withdrawal, shared_slot(point)):
        comment = printable(withdrawal.comment)
        decision = replace(decision, comment=comment, scope="class", withdrawn_marks=point.out_of)
        return replace(point, outcome="earned", marks=0, out_of=0, decision=decision)
    entry: Mark
    if own := decisions.at(PointMark, point_slot(student, point)):
        entry, stale = _best(own, basis(student, question, [point]), point)
        decision = replace(decision, stale=stale)
    elif shared := _shared(point, decisions):
        entry, decision = shared, replace(decision, scope="doubt")
    else:
        return point
    marks = min(entry.marks, point.out_of)
    decision = replace(decision, marks=marks, comment=printable(entry.comment))
    is_earned = marks > 0 or point.charge
    return replace(
        point, outcome="earned" if is_earned else "missed", marks=marks, decision=decision
    )


def _shared(point: PointResult, decisions: Decisions) -> DoubtMark | None:
    if not (doubt := doubt_of(point)):
        return None
    entries = decisions.at(DoubtMark, shared_slot(point, doubt))
    return next((each for each in entries if each.out_of == point.out_of), None)


def _best(
    entries: Sequence[AnyMark], now: Basis, marked: PointResult | QuestionResult
) -> tuple[AnyMark, bool]:
    """The entry that counts, and whether it is stale. Someone who was there twice may have two."""

    def is_stale(entry: Mark) -> bool:
        if (entry.code, entry.writings, entry.out_of) != (now.code, now.writings, marked.out_of):
            return True
        points = marked.points if isinstance(marked, QuestionResult) else [marked]
        agrees = entry.marks == marked.marks and not any(each.is_undecided for each in points)
        return entry.marks > marked.out_of or (entry.verdict != now.verdict and not agrees)

    best = max(entries, key=lambda entry: (not is_stale(entry), entry.made))
    return best, is_stale(best)


def undecided(point: PointResult) -> PointResult:
    """The grader's own verdict. A charge is given in full, whatever the other points can pay."""
    if point.charge:
        return replace(point, outcome="missed", marks=-1, decision=None)
    if point.decision is None:
        return replace(point, covered=False)
    found, out_of = point.decision.grader_outcome, point.decision.withdrawn_marks or point.out_of
    marks = out_of if found == "earned" else point.decision.part_marks
    return replace(point, outcome=found, marks=marks, out_of=out_of, decision=None)


def with_questions(student: StudentResult, questions: Sequence[QuestionResult]) -> StudentResult:
    return replace(
        student,
        questions=tuple(questions),
        marks=sum(each.marks for each in questions),
        out_of=sum(each.out_of for each in questions),
        to_review=sum(each.to_review for each in questions),
    )
