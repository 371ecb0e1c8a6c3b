"""A teacher's decisions: kept in the results folder, and laid over whatever the grader finds."""

from collections.abc import Iterable, Mapping
from datetime import date
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from grader.files import write_atomically
from grader.model.result import Decision, PointResult, QuestionResult, Result, Scope, StudentResult
from grader.model.wording import printable
from grader.results.stored import another_paper, read_stored

DECISIONS_FILE = "decisions.json"
_NEWEST_FORMAT = 2


class Entry(Struct, frozen=True):
    #: The key of the student on whose work it was made, and the point's id.
    student: str
    point: str
    marks: Annotated[int, Meta(ge=0)]
    out_of: int
    comment: str = ""
    #: The digest of the code that the teacher saw.
    code: str = ""
    date: str = ""
    scope: Scope = "point"
    #: The doubt that it settles, if that is its scope.
    cause: str = ""
    #: The numbers of the teacher's actions that made it and that ended it, for undoing them.
    made: int = 0
    ended: int = 0

    @property
    def slot(self) -> tuple[str, str, str]:
        """Of two entries with one slot, the later replaces the earlier."""
        return ("" if self.scope in ("doubt", "class") else self.student, self.point, self.cause)


class _File(Struct):
    format: int
    paper: str
    decisions: list[Entry] = []
    #: Those that a later decision has replaced or withdrawn.
    earlier: list[Entry] = []


def is_shared_doubt(point: PointResult) -> bool:
    """Whether deciding this point decides it for everyone who did the same."""
    found = point.decision.grader_outcome if point.decision else point.outcome
    return found == "review" and point.cause.startswith("unsure:")


def entry_for(
    student: StudentResult,
    point: PointResult,
    marks: int,
    comment: str = "",
    scope: Scope = "point",
) -> Entry:
    """A decision on the work as the teacher saw it, whatever has been marked since."""
    question = next(each for each in student.questions if point in each.points)
    return Entry(
        student.key,
        point.id,
        marks,
        point.out_of,
        printable(comment),
        question.code_digest,
        date.today().isoformat(),
        scope,
        point.cause if scope == "doubt" else "",
    )


class Decisions:
    """What is on disk now. Hold the folder's lock from making one until it has been changed."""

    def __init__(self, folder: Path, paper: str) -> None:
        self._path = folder / DECISIONS_FILE
        file = read_stored(self._path, _File, _NEWEST_FORMAT) or _File(1, paper)
        if file.paper != paper:
            raise another_paper(folder, file.paper, paper)
        self._paper, self._earlier = paper, file.earlier
        self._entries = {each.slot: each for each in file.decisions}

    def in_force(self, student: str, point: PointResult) -> Entry | None:
        """A withdrawal comes first, then a decision on this student, then one on their doubt."""
        entries = self._entries
        entry = entries.get(("", point.id, "")) or entries.get((student, point.id, ""))
        if entry is None and is_shared_doubt(point):
            shared = entries.get(("", point.id, point.cause))
            return shared if shared and shared.out_of == point.out_of else None
        return entry

    def change(self, add: Iterable[Entry] = (), end: Iterable[Entry] = ()) -> int:
        """Save one action of the teacher's, and give the number by which it can be undone."""
        everything = [*self._entries.values(), *self._earlier]
        action = 1 + max((max(each.made, each.ended) for each in everything), default=0)
        added = {each.slot: replace(each, made=action) for each in add}
        for slot in (*added, *(each.slot for each in end)):
            if old := self._entries.pop(slot, None):
                self._earlier.append(replace(old, ended=action))
        self._entries |= added
        self._save()
        return action

    def undo(self, action: int) -> None:
        """Whatever has been decided again since then stays."""
        undone = [each for each in self._entries.values() if each.made == action]
        for each in undone:
            del self._entries[each.slot]
        for each in [each for each in self._earlier if each.ended == action]:
            if each.slot not in self._entries:
                self._earlier.remove(each)
                self._entries[each.slot] = replace(each, ended=0)
        self._earlier += undone
        self._save()

    def copy(self, new_keys: Mapping[str, str]) -> None:
        """Give students' decisions to their new keys too. One already made there stays."""
        copies = [replace(each, student=new_keys[each.student]) for each in self._of(new_keys)]
        if copies := [each for each in copies if each.slot not in self._entries]:
            self.change(add=copies)

    def retire(self, keys: Iterable[str]) -> None:
        if entries := self._of(keys):
            self.change(end=entries)

    def unused(self, result: Result) -> list[Entry]:
        """Decisions on a student or a point that this result does not have. They are kept."""
        present = {
            (student.key, point.id, "") for student in result.students for point in student.points
        }
        return [each for slot, each in self._entries.items() if slot[0] and slot not in present]

    def applied(self, result: Result) -> Result:
        named = {student for student, _, _ in self._entries}
        shared = {point for student, point, _ in self._entries if not student}

        def is_touched(student: StudentResult) -> bool:
            return student.key in named or any(p.decision or p.id in shared for p in student.points)

        students = (self._student(each) if is_touched(each) else each for each in result.students)
        return replace(result, students=tuple(students))

    def _of(self, keys: Iterable[str]) -> list[Entry]:
        wanted = set(keys)
        return [each for slot, each in self._entries.items() if slot[0] in wanted]

    def _save(self) -> None:
        entries = list(self._entries.values())
        # A release that knows only format 1 would take a shared decision for one student's.
        version = 1 if all(student for student, _, _ in self._entries) else 2
        data = msgspec.json.encode(_File(version, self._paper, entries, self._earlier))
        write_atomically(self._path, msgspec.json.format(data) + b"\n")

    def _student(self, student: StudentResult) -> StudentResult:
        questions = tuple(self._question(student.key, each) for each in student.questions)
        return student if questions == student.questions else with_questions(student, questions)

    def _question(self, student: str, question: QuestionResult) -> QuestionResult:
        found = map(undecided, question.points)
        points = tuple(
            _decided(each, entry, question) if (entry := self.in_force(student, each)) else each
            for each in found
        )
        return question if points == question.points else with_points(question, points)


def undecided(point: PointResult) -> PointResult:
    """The grader's own verdict."""
    if point.decision is None:
        return point
    found, out_of = point.decision.grader_outcome, point.decision.withdrawn_marks or point.out_of
    marks = out_of if found == "earned" else point.decision.part_marks
    return replace(point, outcome=found, marks=marks, out_of=out_of, decision=None)


def with_points(question: QuestionResult, points: tuple[PointResult, ...]) -> QuestionResult:
    return replace(
        question,
        points=points,
        marks=sum(each.marks for each in points),
        out_of=sum(each.out_of for each in points),
        to_review=sum(each.out_of for each in points if each.outcome == "review"),
    )


def with_questions(student: StudentResult, questions: tuple[QuestionResult, ...]) -> StudentResult:
    return replace(
        student,
        questions=questions,
        marks=sum(each.marks for each in questions),
        out_of=sum(each.out_of for each in questions),
        to_review=sum(each.to_review for each in questions),
    )


def _decided(point: PointResult, entry: Entry, question: QuestionResult) -> PointResult:
    marks = min(entry.marks, point.out_of)
    decision = Decision(marks, printable(entry.comment), point.outcome, scope=entry.scope)
    decision = replace(decision, part_marks=point.marks if point.outcome == "missed" else 0)
    if entry.scope == "class":
        decision = replace(decision, marks=0, withdrawn_marks=point.out_of)
        return replace(point, outcome="earned", marks=0, out_of=0, decision=decision)
    if entry.scope != "doubt":
        seen = (entry.code, entry.out_of, entry.marks)
        decision = replace(decision, stale=seen != (question.code_digest, point.out_of, marks))
    return replace(point, outcome="earned" if marks else "missed", marks=marks, decision=decision)
