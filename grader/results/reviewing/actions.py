"""Each thing that a teacher can do in a review, as a change to the decisions.

A `comment` of None leaves the one that is there.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from grader.model.errors import GraderError
from grader.model.result import Namesake, PointResult, QuestionResult, StudentResult
from grader.model.wording import counted, printable, some_of
from grader.results.reviewing.decisions import (
    Answer,
    AnyEntry,
    Change,
    Checked,
    CountingAttempt,
    Decisions,
    DoubtMark,
    PointMark,
    QuestionMark,
    Removal,
    SamePerson,
    Slot,
    Withdrawal,
    answer_slot,
)
from grader.results.reviewing.overrides import (
    basis,
    doubt_of,
    is_shared_doubt,
    point_slot,
    question_slot,
    shared_slot,
)
from grader.results.reviewing.review import Member, Query


def mark_points(
    members: Sequence[Member], marks: int, comment: str | None, *, for_all: bool = False
) -> Change:
    """With `for_all`, a doubt of the matcher's is settled for everyone who has it, now or later."""
    first = members[0]
    if first.is_whole:
        return mark_question(first.student, first.question, marks, comment)
    if first.is_charge:
        if marks:
            raise GraderError("That is a mark taken off. To waive it, give 0 marks.")
        return waive(members, comment)
    is_shared = for_all and all(map(is_shared_doubt, first.points))
    entries = [entry for each in members for entry in _entries(each, marks, comment, is_shared)]
    whom = some_of([each.student.name for each in members], 3)
    whom += ", and anyone else who did the same" if is_shared else ""
    words = f"Gave {marks} of {first.out_of} to {whom}: {_about(first)}."
    return Change(_with_comment(words, comment), entries)


def waive(members: Sequence[Member], comment: str | None) -> Change:
    """The slips of these students cost nothing."""
    entries = [entry for each in members for entry in _entries(each, 0, comment, is_shared=False)]
    whom = some_of([each.student.name for each in members], 3)
    return Change(_with_comment(f"Waived for {whom}: {_about(members[0])}.", comment), entries)


def answer(given: Mapping[str, bool | None]) -> Change:
    """Yes or no to the grader's questions, by their words. None takes an answer back."""
    said = {True: "Answered yes", False: "Answered no", None: "Took back the answer"}
    return Change(
        " ".join(f"{said[is_yes]}: {asks}" for asks, is_yes in given.items()),
        [Answer(asks=asks, is_yes=is_yes) for asks, is_yes in given.items() if is_yes is not None],
        [answer_slot(asks) for asks, is_yes in given.items() if is_yes is None],
    )


def mark_question(
    student: StudentResult, question: QuestionResult, marks: int, comment: str | None
) -> Change:
    _check_range(f"Question {question.question}", marks, question.out_of)
    entry = QuestionMark(
        question=question.question,
        marks=marks,
        out_of=question.out_of,
        comment=_kept_comment(question.adjustment, comment),
        **_seen(student, question, question.graded_points),
    )
    words = f"Gave {marks} of {question.out_of} to {student.name}: Question {question.question}."
    return Change(_with_comment(words, comment), [entry])


def keep(member: Member, comment: str | None = None) -> Change:
    """The same decision again, on the work as it is now."""
    (point,) = member.points
    assert point.decision
    again = mark_points([member], point.decision.marks, comment)
    return Change(f"Kept your decision on {member.student.name}: {_about(member)}.", again.add)


def unmark_point(student: StudentResult, point: PointResult) -> Change:
    """End whichever decision gives a point its marks."""
    if point.decision is None:
        raise GraderError(f"You have made no decision on {point.id} for {student.name}.")
    if point.decision.scope == "class":
        return Change(f"Put back for the whole class: {point.for_}.", end=[shared_slot(point)])
    whom, slot = student.name, point_slot(student, point)
    if point.decision.scope == "doubt":
        whom, slot = "everyone who did the same", shared_slot(point, doubt_of(point))
    return Change(f"Went back to the grader's verdict for {whom}: {point.for_}.", end=[slot])


def unmark_question(student: StudentResult, question: QuestionResult) -> Change:
    """End the whole question's mark. Decisions on its points stay."""
    if question.adjustment is None:
        raise GraderError(
            f"You have set no mark for the whole of Question {question.question} for "
            f"{student.name}. To withdraw a decision on one of its points, give --point."
        )
    words = f"Went back to the sum of the points for {student.name}: Question {question.question}."
    return Change(words, end=[question_slot(student, question)])


def withdraw_for_class(point: PointResult) -> Change:
    if point.charge:
        raise GraderError("That is one student's charge, and no point of the paper.")
    return Change(f"Withdrew for the whole class: {point.for_}.", [Withdrawal(point=point.id)])


def may_settle(decisions: Decisions, student: StudentResult, point: PointResult) -> bool:
    """False once a doubt is settled on another's work: a new decision is then an exception."""
    shared = decisions.at(DoubtMark, shared_slot(point, doubt_of(point)))
    own = decisions.at(PointMark, point_slot(student, point))
    return not own and all(decisions.person(each.student) == student.id for each in shared)


def remove(student: StudentResult) -> Change:
    words = f"Removed {student.name}, who had {student.marks}/{student.out_of}."
    return Change(words, [Removal(student=student.id)])


def restore(student: StudentResult) -> Change:
    return Change(f"Put {student.name} back in the class.", end=[Slot(student.id, "removed")])


def join(student: StudentResult, kept: StudentResult) -> Change:
    """They are one person. The name and the work of `kept` stand, with the decisions of both."""
    if student.id == kept.id:
        raise GraderError(f"Both names mean {student.name}.")
    entry = SamePerson(student=student.id, same_as=kept.id, outdone=student.attempts[-1].serial)
    words = f"Joined {student.name}, who had {student.marks}/{student.out_of}, to {kept.name}."
    return Change(words, [entry])


def join_namesake(query: Query, namesake: Namesake) -> Change:
    """The newer work is a later attempt by the student who was here first."""
    names = {each.id: each.name for each in query.students}
    entry = SamePerson(student=namesake.newer, same_as=namesake.older)
    words = f"Took the work of {names[namesake.newer]} as {names[namesake.older]}'s."
    return Change(words, [entry, *confirm(query).add])


def attempt_serial(student: StudentResult, number: int) -> int:
    if not 0 < number <= len(student.attempts):
        attempts = counted(len(student.attempts), "attempt")
        raise GraderError(f"{student.name} has {attempts}, and no attempt {number}.")
    return student.attempts[number - 1].serial


def count_attempt(student: StudentResult, number: int) -> Change:
    serial, newest = attempt_serial(student, number), student.attempts[-1].serial
    entry = CountingAttempt(student=student.id, attempt=serial, newest=newest)
    return Change(f"Counted attempt {number} for {student.name}.", [entry])


def confirm(query: Query) -> Change:
    """The marks stand, whatever the check says."""
    entries = [Checked(student=each.id, check=query.check.id) for each in query.students]
    whom = some_of([each.name for each in query.students], 3)
    if query.check.namesakes:
        return Change(f"Kept {whom} apart, as different people.", entries)
    return Change(f"Let the mark stand for {whom}: {query.check.words}", entries)


def settlements(query: Query) -> list[tuple[str, Change]]:
    """Each way to settle a check, with its label."""
    check, student = query.check, query.students[0]
    if check.attempts:
        return [
            (f"Attempt {number}: {some_of(each.files, 2)}", count_attempt(student, number))
            for number, each in enumerate(student.attempts, start=1)
            if each.serial in check.attempts
        ]
    joins = [(f"The same person as {it.words}", join_namesake(query, it)) for it in check.namesakes]
    return [*joins, ("Different people" if joins else "Let the mark stand", confirm(query))]


def _entries(member: Member, marks: int, comment: str | None, is_shared: bool) -> list[AnyEntry]:
    """A new comment goes once, on the first point whose marks it explains."""
    pairs = list(zip(member.points, shared_out(member.points, marks), strict=True))
    moved = (point for point, share in pairs if share != point.marks or point.awaits_teacher)
    first = next(moved, member.points[0])
    entries: list[AnyEntry] = []
    for point, share in pairs:
        fields = _seen(member.student, member.question, [point])
        fields |= {"point": point.id, "marks": share, "out_of": point.out_of}
        # Someone else may have only one of these points in doubt.
        fields["comment"] = _kept_comment(point, comment if point is first or is_shared else None)
        entry = DoubtMark(**fields, cause=doubt_of(point)) if is_shared else PointMark(**fields)
        entries.append(entry)
    return entries


def shared_out(points: Sequence[PointResult], marks: int) -> list[int]:
    """`marks` split among points with one cause, changing their verdicts as little as possible."""
    what = points[0].id if len(points) == 1 else "That"
    _check_range(what, marks, sum(point.out_of for point in points))
    shares = [0] * len(points)
    for limits in ([point.marks for point in points], [point.out_of for point in points]):
        for at, limit in enumerate(limits):
            shares[at] += max(0, min(limit - shares[at], marks - sum(shares)))
    return shares


def _check_range(what: str, marks: int, most: int) -> None:
    if not 0 <= marks <= most:
        raise GraderError(f"{what} is worth {counted(most, 'mark')}, not {marks}.")


def _seen(
    student: StudentResult, question: QuestionResult, points: Sequence[PointResult]
) -> dict[str, Any]:
    """A decision is on the work as the teacher saw it, whatever has been marked since."""
    return {"student": student.id, **basis(student, question, points)._asdict()}


def _kept_comment(point: PointResult | None, comment: str | None) -> str:
    if comment is not None:
        return printable(comment)
    return point.decision.comment if point and point.decision else ""


def _about(member: Member) -> str:
    first, *rest = member.points
    return first.for_ + (f", and {counted(len(rest), 'more point')}" if rest else "")


def _with_comment(words: str, comment: str | None) -> str:
    return f'{words} "{comment}"' if comment else words
