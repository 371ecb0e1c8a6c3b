"""What every report says about lost marks: each cause once, for a student and for a class."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from msgspec import Struct
from msgspec.structs import replace

from grader.model.result import (
    Exchange,
    PointResult,
    QuestionResult,
    QuestionStatus,
    Result,
    ScreenLine,
    StudentResult,
)
from grader.model.wording import counted, listed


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
    """One cause of lost marks, and everyone who lost marks through it."""

    #: The question's heading or, where it cost marks in several, "Questions 10 and 11".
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


def explained_faults(student: StudentResult) -> list[Fault]:
    """The causes that a report explains. One may span several questions."""
    return faults(
        point
        for question in student.questions
        if question.status == "attempted"
        for point in question.points
        # A mark that the grader did not take away is explained by the teacher's comment.
        if not point.decision or point.decision.grader_outcome == "missed"
    )


def numbered_faults(student: StudentResult) -> dict[str, tuple[int, Fault]]:
    """The fault behind each lost point, by the point's id."""
    numbered = enumerate(explained_faults(student), 1)
    return {point.id: (number, fault) for number, fault in numbered for point in fault.points}


def reteach(result: Result) -> list[Mistake]:
    """The mistakes in attempted questions: the commonest first, then the costliest."""
    made: dict[tuple[str, str], list[tuple[StudentResult, Fault]]] = {}
    for student in result.students:
        attempted = (each for each in student.questions if each.status == "attempted")
        for fault in faults(point for question in attempted for point in question.points):
            made.setdefault(_cause(fault.first), []).append((student, fault))
    questions = {point.id: each for _, each in _answers(result) for point in each.points}
    mistakes = [
        Mistake(
            question=_heading(questions, {each.id for _, fault in cases for each in fault.points}),
            students=tuple(student for student, _ in cases),
            lost=sum(fault.lost for _, fault in cases),
            example=cases[0][1],
        )
        for cases in made.values()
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


def decided(point: PointResult) -> str:
    """What the teacher did to a point, as the rest of a sentence about them."""
    if point.decision and point.decision.scope == "class":
        return "withdrew this point for the whole class"
    return f"gave {point.marks} of {point.out_of}"


def last_exchanges(dialogue: tuple[Exchange, ...], most: int = 6) -> tuple[Exchange, ...]:
    """The end of a long dialogue, where the difference is, after a remark on what is left out."""
    left_out = len(dialogue) - max(most, 1)
    # The remark takes a row itself, so leaving out one turn would save nothing.
    if left_out < 2:
        return dialogue
    remark = (ScreenLine(f"[{counted(left_out, 'earlier turn')} not shown]", remark=True),)
    return (Exchange(remark, remark), *dialogue[left_out:])


def abridged(lines: Sequence[ScreenLine], most: int, longest: int = 400) -> list[ScreenLine]:
    """About `most` lines of a flood of output: its start, its end and its first difference."""
    if len(lines) <= most:
        return [_clipped(line, longest) for line in lines]
    part = most // 3
    difference = next((at for at, line in enumerate(lines) if line.differs), part)
    start = max(difference - part // 2, 0)
    kept = {*range(part), *range(start, start + part), *range(len(lines) - part, len(lines))}
    shown: list[ScreenLine] = []
    for keep, group in groupby(range(len(lines)), kept.__contains__):
        run = [lines[at] for at in group]
        if keep or len(run) == 1:
            shown += (_clipped(line, longest) for line in run)
        else:
            shown.append(ScreenLine(f"[{counted(len(run), 'line')} not shown]", remark=True))
    return shown


def _clipped(line: ScreenLine, longest: int) -> ScreenLine:
    """A very long line cut down to the part round its difference."""
    if len(line.text) <= 2 * longest:
        return line
    first, last = line.differs or (0, 0)
    start = first - longest // 2 if first > longest else 0
    end = max(start + longest, first + longest // 2)
    before = f"[{counted(start, 'character')} ...]" if start else ""
    left = len(line.text) - end
    after = f"[... {counted(left, 'more character')}]" if left > 0 else ""
    shift = len(before) - start
    differs = line.differs and (first + shift, min(last, end) + shift)
    return replace(line, text=before + line.text[start:end] + after, differs=differs)


def _cause(point: PointResult) -> tuple[str, str]:
    """What a point is grouped by. It stands alone unless the grader itself found a cause."""
    by_teacher = point.decision and point.decision.grader_outcome != "missed"
    return ("", point.id) if by_teacher or not point.cause else (point.cause, "")


def _heading(questions: dict[str, QuestionResult], point_ids: set[str]) -> str:
    """The questions that hold `point_ids`, given the question of every point in the paper."""
    touched = [*{each.question: each for id, each in questions.items() if id in point_ids}.values()]
    if len(touched) == 1:
        return touched[0].heading
    return f"Questions {listed(question.question for question in touched)}"


def _answers(result: Result) -> Iterable[tuple[StudentResult, QuestionResult]]:
    return ((student, question) for student in result.students for question in student.questions)
