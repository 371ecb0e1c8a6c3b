"""What every report says about lost marks: each cause once, for a student and for a class."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from msgspec import Struct
from msgspec.structs import replace

from grader.model.result import (
    CheckKind,
    Exchange,
    Mistake,
    PointResult,
    QuestionResult,
    QuestionStatus,
    Result,
    ScreenLine,
    StudentResult,
)
from grader.model.wording import counted, listed
from grader.results.blame import blame

CHECKS: dict[CheckKind, str] = {
    "work": "check that this is the right work",
    "attempt": "say which attempt counts",
    "namesake": "say whether this is a namesake",
    "files": "the work has changed since it was marked",
    "paper": "not marked on the paper as it is now",
}


class Fault(Struct, frozen=True):
    """The points that one student lost through one cause."""

    #: That of its first point.
    question: QuestionResult
    points: tuple[PointResult, ...]
    mistakes: tuple[Mistake, ...] = ()
    #: An earlier fault has the same mistakes, and shows them.
    repeats: bool = False

    @property
    def new_mistakes(self) -> tuple[Mistake, ...]:
        return () if self.repeats else self.mistakes

    @property
    def lost(self) -> int:
        return sum(point.out_of - point.marks for point in self.points)

    @property
    def first(self) -> PointResult:
        """The point whose reason, advice and evidence are shown."""
        return self.points[0]

    @property
    def shown(self) -> PointResult:
        """The first point, without a line that would be taken for the one to change."""
        if self.is_of_slips:
            return replace(self._with_cost(), place=None)
        return replace(self.first, place=None) if self.mistakes else self.first

    @property
    def is_of_slips(self) -> bool:
        return any(each.mended for each in self.mistakes)

    @property
    def title(self) -> str:
        """The points that pay for a slip have nothing to do with it, so they do not name it."""
        if not self.is_of_slips:
            return self.first.for_
        kinds = listed(dict.fromkeys(each.kind for each in self.mistakes))
        return f"{'Slips' if self.mistakes[1:] else 'A slip'}: {kinds}"

    @property
    def more_points(self) -> int:
        """How many the title does not name."""
        return 0 if self.is_of_slips else len(self.points) - 1

    def _with_cost(self) -> PointResult:
        """A lost screen capture tells what the slips did to the file as it was handed in."""
        captures = [each for each in self.points if each.is_exam_capture]
        captured = sum(each.out_of - each.marks for each in captures)
        what = "The slips cost" if self.mistakes[1:] else "The slip costs"
        cost = f"{what} {counted(self.lost, 'mark')}"
        if not captures:
            return replace(self.first, reason=f"{cost}.")
        reason = f"{captures[0].reason} {cost}, including {captured} for screen captures."
        return replace(captures[0], reason=reason)


class Lesson(Struct, frozen=True):
    """One cause of lost marks, and everyone who lost marks through it."""

    #: The question's heading or, where it cost marks in several, "Questions 10 and 11".
    question: str
    students: tuple[StudentResult, ...]
    #: By all of these students together.
    lost: int
    #: The fault as the first of the students made it.
    example: Fault
    #: What they have in common, where a line to change was found.
    mistake: Mistake | None


class Absence(Struct, frozen=True):
    """The students who left one question out in the same way."""

    #: The question's heading.
    question: str
    status: QuestionStatus
    students: tuple[StudentResult, ...]


def lost_marks(point: PointResult) -> bool:
    """Whether marks are gone, as opposed to awaiting a teacher or a mended grader."""
    return point.outcome in ("missed", "earned") and point.marks < point.out_of


def is_explained(point: PointResult) -> bool:
    """Whether the grader can say why marks were lost. If not, only the teacher's comment does."""
    was_refused = point.grader_outcome == "review" and bool(point.evidence or point.place)
    return point.grader_outcome == "missed" or was_refused


def faults(questions: Iterable[QuestionResult], *, explained_only: bool = False) -> list[Fault]:
    """The points that lost marks, grouped by cause in the order first seen."""
    found: dict[object, Fault] = {}
    for question in questions:
        for point in filter(lost_marks, question.points):
            if explained_only and not is_explained(point):
                continue
            cause, places, mistakes = blame(question, point)
            key = (cause, question.file, places) if cause else point.id
            if fault := found.get(key):
                # A run shows a mistake better than, say, the wording that it kept from appearing.
                leads = mistakes and point.evidence and not fault.first.evidence
                is_first = leads and fault.question is question
                points = (point, *fault.points) if is_first else (*fault.points, point)
                found[key] = replace(fault, points=points)
            else:
                repeats = any(each.mistakes == mistakes for each in found.values() if mistakes)
                found[key] = Fault(question, (point,), mistakes, repeats)
    return list(found.values())


def fault_of(question: QuestionResult, points: tuple[PointResult, ...]) -> Fault:
    """Points that are known to have one cause."""
    return Fault(question, points, blame(question, points[0]).mistakes)


def attempted(student: StudentResult) -> list[QuestionResult]:
    return [question for question in student.questions if question.status == "attempted"]


def explained_faults(student: StudentResult) -> list[Fault]:
    """The causes that a report explains. One may span several questions."""
    return faults(attempted(student), explained_only=True)


def free_slips(question: QuestionResult) -> list[Mistake]:
    """What was mended for this question, but cost it no marks."""
    costly = {mistake for fault in faults([question]) for mistake in fault.mistakes}
    return [each for each in question.mistakes if each.mended and each not in costly]


def mistakes_heading(mistakes: Sequence[Mistake]) -> str:
    """Warns, where there are several, that not all of them need be behind the fault in view."""
    if mistakes and mistakes[0].mended:
        return "Mended, so that the rest could be marked"
    if len(mistakes) > 1:
        return f"This question needs {len(mistakes)} changes"
    return "Where to look"


def numbered_faults(student: StudentResult) -> dict[str, tuple[int, Fault]]:
    """The fault behind each lost point, by the point's id."""
    numbered = enumerate(explained_faults(student), 1)
    return {point.id: (number, fault) for number, fault in numbered for point in fault.points}


def reteach(result: Result) -> list[Lesson]:
    """The mistakes in attempted questions: the commonest first, then the costliest."""
    made: dict[tuple[str, str], list[tuple[StudentResult, Fault, Mistake | None]]] = {}
    for student in result.students:
        for fault in filter(_names_a_mistake, faults(attempted(student))):
            for key, mistake in _lessons_in(fault).items():
                made.setdefault(key, []).append((student, fault, mistake))
    questions = {point.id: each for _, each in _answers(result) for point in each.points}
    lessons = []
    for cases in made.values():
        # The plainest example is from someone who made no other mistake in that question.
        cases.sort(key=lambda case: len(case[1].mistakes) > 1)
        point_ids = {each.id for _, fault, _ in cases for each in fault.points}
        students = tuple({student.key: student for student, _, _ in cases}.values())
        lost = sum(fault.lost for _, fault, _ in cases)
        lessons.append(Lesson(_heading(questions, point_ids), students, lost, *cases[0][1:]))
    return sorted(lessons, key=lambda lesson: (-len(lesson.students), -lesson.lost))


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
    undecided = [point for point in points if point.is_undecided]
    waiting = [point.out_of for point in undecided if point.outcome == "review"]
    failed = len(undecided) - len(waiting)
    stale = sum(point.decision.stale for point in points if point.decision)
    matters = (
        (waiting, f"{counted(sum(waiting), 'mark')} to review"),
        (failed, f"the grader failed on {counted(failed, 'point')}"),
        (stale, f"{counted(stale, 'decision')} to look at again"),
    )
    kinds = [check.kind for check in student.checks] or (["work"] if student.doubt else [])
    checks = dict.fromkeys(CHECKS[kind] for kind in kinds)
    return [*(phrase for applies, phrase in matters if applies), *checks]


def decided(point: PointResult) -> str:
    """What the teacher did to a point, as the rest of a sentence about them."""
    if point.decision and point.decision.scope == "class":
        return "withdrew this point for the whole class"
    if point.decision and point.is_adjustment:
        return f"gave {counted(point.decision.marks, 'mark')} for the whole question"
    return f"gave {point.marks} of {point.out_of}"


def score(point: PointResult) -> str:
    """A point's marks as "1 / 2", with "?" if nobody has decided them. An adjustment is "-3"."""
    if point.is_adjustment:
        return f"{point.marks:+}"
    return f"{'?' if point.outcome in ('review', 'error') else point.marks} / {point.out_of}"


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


def _names_a_mistake(fault: Fault) -> bool:
    point = fault.first
    if point.decision is None or point.grader_outcome == "missed":
        return True
    return bool(point.decision.comment) and not point.is_adjustment


def _lessons_in(fault: Fault) -> dict[tuple[str, str], Mistake | None]:
    """A slip is the same wherever it is made. Any other fault is its own question's."""
    home = fault.question.question
    if fault.mistakes:
        return {("" if each.mended else home, each.cause): each for each in fault.mistakes[::-1]}
    return {(home, blame(fault.question, fault.first).cause or fault.first.id): None}


def _heading(questions: dict[str, QuestionResult], point_ids: set[str]) -> str:
    """The questions that hold `point_ids`, given the question of every point in the paper."""
    touched = [*{each.question: each for id, each in questions.items() if id in point_ids}.values()]
    if len(touched) == 1:
        return touched[0].heading
    return f"Questions {listed(question.question for question in touched)}"


def _answers(result: Result) -> Iterable[tuple[StudentResult, QuestionResult]]:
    return ((student, question) for student in result.students for question in student.questions)
