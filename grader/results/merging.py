"""Joins a new marking to the class already in a folder. Nobody's marks are dropped on a guess."""

import os
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from grader.model.paper import Paper, Question
from grader.model.result import PointResult, QuestionResult, Result, StudentResult
from grader.results.decisions import undecided, with_questions

_OTHER_VERSION = "This was marked on an earlier version of the paper: mark it again."
_NOT_MARKED = "not marked yet"


class Merged(Struct, frozen=True):
    result: Result
    #: The keys, in `result`, of the students who were marked this time.
    marked: tuple[str, ...]
    #: The new key of each student who was there under another.
    renamed: dict[str, str] = {}
    #: The students whose work is now marked as other people's.
    replaced: tuple[str, ...] = ()


class Merger:
    def __init__(self, paper: Paper, paths: Sequence[Path], where: dict[str, str]) -> None:
        """`paths` were marked. `where` has the full path of each file marked before."""
        self._order = {question.id: at for at, question in enumerate(paper.questions)}
        self._paths = [Path(os.path.abspath(path)) for path in paths]
        self._paper, self._where = paper, where

    def merge(self, earlier: Result, new: Result) -> Merged:
        before = {student.key: student for student in earlier.students}
        students = [self._known_as(each, earlier, new.is_class) for each in new.students]
        marked = tuple(student.key for student in students)
        arrived = [each for each in students if each.key not in before]
        present = set(marked)
        absent = [each for each in earlier.students if each.key not in present]
        renamed = self._renamed(absent, arrived)
        absent = [each for each in absent if each.key not in renamed]
        replaced = self._replaced(absent, students)
        kept = [each for each in absent if each.key not in replaced]
        before |= {new_key: before[key] for key, new_key in renamed.items()}
        students = [self._joined(before.get(each.key), each) for each in students]
        if kept:
            students = sorted(students + kept, key=lambda each: (each.name.casefold(), each.key))
        skipped = [each for each in earlier.skipped if not self._was_looked_at(each.path)]
        result = replace(
            new,
            students=self._on_the_same_questions(students),
            is_class=new.is_class or earlier.is_class or len(students) > 1,
            skipped=tuple(dict.fromkeys([*new.skipped, *skipped])),
        )
        return Merged(result, marked, renamed, replaced)

    def _joined(self, old: StudentResult | None, new: StudentResult) -> StudentResult:
        """Their new verdicts, with the old ones on whatever this marking did not look at."""
        if old is None:
            return new
        questions = {each.question: each for each in new.questions}
        kept = [
            each
            for each in old.questions
            if each.question in self._order and self._stands(each, questions.get(each.question))
        ]
        questions |= {each.question: each for each in kept}
        shown = {file.shown for file in new.files}
        files = [file for file in old.files if kept and file.shown not in shown]
        # A doubt about the work holds for as long as some of that work's marks do.
        is_doubted = any(each.file and each.file not in shown for each in kept)
        doubt = old.doubt.replace(_OTHER_VERSION, "").strip() if is_doubted else ""
        student = replace(new, files=(*new.files, *files), doubt=new.doubt or doubt)
        return with_questions(student, tuple(questions.values()))

    def _stands(self, old: QuestionResult, new: QuestionResult | None) -> bool:
        """A program that is missing from a later hand-in was still handed in before."""
        if new is None:
            return True
        return (
            new.status == "not submitted" and bool(old.file) and not self._was_looked_at(old.file)
        )

    def _full_path(self, shown: str) -> str:
        return self._where.get(shown) or os.path.abspath(shown)

    def _was_looked_at(self, shown: str) -> bool:
        return any(map(Path(self._full_path(shown)).is_relative_to, self._paths))

    def _known_as(self, student: StudentResult, earlier: Result, in_class: bool) -> StudentResult:
        """A file marked by itself is named after the file, but the class knows whose it is."""
        if in_class or student.platform_id:
            return student
        files = set(map(os.path.abspath, _files(student)))
        owners = [
            each for each in earlier.students if files & set(map(self._full_path, _files(each)))
        ]
        if len(owners) != 1:
            return student
        return replace(
            student, name=owners[0].name, key=owners[0].key, platform_id=owners[0].platform_id
        )

    def _renamed(self, absent: list[StudentResult], arrived: list[StudentResult]) -> dict[str, str]:
        by_number = _pairs(absent, arrived, lambda each: each.platform_id)
        # Copied work is the same work too, so it must also have gone from where it was...
        gone = [
            each
            for each in absent
            if each.key not in by_number
            and _files(each)
            and all(map(self._was_looked_at, _files(each)))
        ]
        arrived = [each for each in arrived if each.key not in by_number.values()]
        asked = {each.question for student in arrived for each in student.questions}

        def digests(student: StudentResult) -> frozenset[str]:
            found = (each.code_digest for each in student.questions if each.question in asked)
            return frozenset(filter(None, found))

        by_work = _pairs(gone, arrived, digests)
        # ...and alone: where others went too, this is another batch in the same place.
        return by_number | (by_work if len(by_work) == len(gone) else {})

    def _replaced(self, absent: list[StudentResult], new: list[StudentResult]) -> tuple[str, ...]:
        def work(student: StudentResult, full_path: Callable[[str], str]) -> set[tuple[str, str]]:
            return {
                (full_path(each.file), each.code_digest) for each in student.questions if each.file
            }

        marked = {each for student in new for each in work(student, os.path.abspath)}
        return tuple(
            each.key for each in absent if _files(each) and work(each, self._full_path) <= marked
        )

    def _on_the_same_questions(self, students: list[StudentResult]) -> tuple[StudentResult, ...]:
        """So that no total is out of less than the class's, yet looks final."""
        marked = {each.question for student in students for each in student.questions}
        blanks = {each.id: _not_marked(each) for each in self._paper.questions if each.id in marked}
        shapes = {name: _shape(question) for name, question in blanks.items()}
        levelled = []
        for student in students:
            own = {each.question: each for each in student.questions if not _is_blank(each)}
            if any(_shape(each) != shapes.get(name) for name, each in own.items()):
                doubt = student.doubt.replace(_OTHER_VERSION, "").strip()
                student = replace(student, doubt=f"{doubt} {_OTHER_VERSION}".strip())
            questions = sorted((blanks | own).values(), key=self._position)
            levelled.append(with_questions(student, tuple(questions)))
        return tuple(levelled)

    def _position(self, question: QuestionResult) -> int:
        return self._order.get(question.question, len(self._order))


def _files(student: StudentResult) -> list[str]:
    return [question.file for question in student.questions if question.file]


def _pairs(
    old: list[StudentResult], new: list[StudentResult], sign: Callable[[StudentResult], Hashable]
) -> dict[str, str]:
    """Old keys and new, where just one student on each side has the same `sign`."""
    uses = Counter(map(sign, old)), Counter(map(sign, new))
    by_sign = {sign(each): each for each in new}
    return {
        each.key: twin.key
        for each in old
        if sign(each) and uses[0][sign(each)] == uses[1][sign(each)] == 1
        for twin in [by_sign[sign(each)]]
        if len({each.platform_id, twin.platform_id} - {""}) < 2
    }


def _shape(question: QuestionResult) -> set[tuple[str, int]]:
    return {(point.id, point.out_of) for point in map(undecided, question.points)}


def _is_blank(question: QuestionResult) -> bool:
    return any(point.cause == f"{question.question} {_NOT_MARKED}" for point in question.points)


def _not_marked(question: Question) -> QuestionResult:
    points = tuple(
        PointResult(
            id=point.id,
            item=point.item,
            for_=point.for_,
            outcome="review",
            marks=0,
            out_of=point.marks,
            reason=f"Question {question.id} has not been marked for this student.",
            advice=f"Mark their work into this folder with -q {question.id}.",
            cause=f"{question.id} {_NOT_MARKED}",
        )
        for point in question.points
    )
    return QuestionResult(
        question=question.id,
        title=question.title,
        status="attempted",
        marks=0,
        out_of=question.marks,
        to_review=question.marks,
        points=points,
    )
