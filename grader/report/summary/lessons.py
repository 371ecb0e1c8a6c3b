"""What a class should be taught again: each mistake once, with everyone who made it."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec import Struct

from grader.model.result import Mistake, QuestionResult, QuestionStatus, Result, StudentResult
from grader.model.wording import listed
from grader.report.summary.faults import Fault, attempted, faults, uncharged_changes


class Lesson(Struct, frozen=True):
    """One cause of lost marks, and everyone who lost marks through it."""

    #: The question's heading or, where it cost marks in several, "Questions 10 and 11".
    question: str
    students: tuple[StudentResult, ...]
    #: By all of these students together. No other lesson counts the same marks.
    lost: int
    #: The fault as the first of the students made it, unless its marks went to another mistake.
    example: Fault | None
    #: What they have in common, where a line to change was found.
    mistake: Mistake | None


class Absence(Struct, frozen=True):
    """The students who left one question out in the same way."""

    #: The question's heading.
    question: str
    status: QuestionStatus
    students: tuple[StudentResult, ...]


class _Instance(NamedTuple):
    """One student's share in a lesson."""

    student: StudentResult
    questions: list[QuestionResult]
    fault: Fault | None
    mistake: Mistake | None


def reteach(result: Result) -> list[Lesson]:
    """The mistakes in attempted questions: the commonest first, then the costliest."""
    made: dict[tuple[str, str], list[_Instance]] = {}
    for student in result.students:
        for key, instance in _instances(student):
            made.setdefault(key, []).append(instance)
    order = list(dict.fromkeys(question.question for _, question in _answers(result)))
    lessons = []
    for instances in made.values():
        instances.sort(key=lambda each: each.fault is None)
        students = tuple({each.student.key: each.student for each in instances}.values())
        lost = sum(each.fault.lost for each in instances if each.fault)
        heading = _heading([it for each in instances for it in each.questions], order)
        lessons.append(Lesson(heading, students, lost, instances[0].fault, instances[0].mistake))
    return sorted(lessons, key=lambda lesson: (-len(lesson.students), -lesson.lost))


def _instances(student: StudentResult) -> Iterator[tuple[tuple[str, str], _Instance]]:
    """Each with its lesson's key. A slip is one lesson anywhere; the rest are their question's."""
    found = faults(attempted(student))
    for fault in filter(_names_a_mistake, found):
        home = "" if fault.is_of_slips else fault.question.question
        ids = {point.id for point in fault.points}
        questions = [it for it in student.questions if any(p.id in ids for p in it.points)]
        mistake = fault.mistakes[0] if fault.mistakes else None
        key = home, fault.cause or fault.first.id
        yield key, _Instance(student, questions, fault, mistake)
    for question in attempted(student):
        for mistake in uncharged_changes(question):
            yield (question.question, mistake.cause), _Instance(student, [question], None, mistake)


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


def _names_a_mistake(fault: Fault) -> bool:
    point = fault.first
    if point.decision is None or point.grader_outcome == "missed":
        return True
    return bool(point.decision.comment) and not point.is_adjustment


def _heading(questions: list[QuestionResult], order: list[str]) -> str:
    names = sorted({each.question for each in questions}, key=order.index)
    return questions[0].heading if len(names) == 1 else f"Questions {listed(names)}"


def _answers(result: Result) -> Iterable[tuple[StudentResult, QuestionResult]]:
    return ((student, question) for student in result.students for question in student.questions)
