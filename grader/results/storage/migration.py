"""Opens a results folder that has no register, such as one from release 1.0.0 or 1.1.0.

Its verdicts become attempts without files, and its decisions become actions.
"""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta, Struct
from msgspec.structs import replace

from grader.model.result import (
    PointResult,
    QuestionResult,
    Result,
    Scope,
    StudentResult,
    with_points,
)
from grader.model.wording import counted
from grader.results.reviewing.decisions import (
    DECISIONS_FORMAT,
    Action,
    AnyEntry,
    Decisions,
    DecisionsFile,
    DoubtMark,
    PointMark,
    QuestionMark,
    Withdrawal,
)
from grader.results.reviewing.overrides import (
    basis,
    decided,
    undecided,
    with_questions,
)
from grader.results.standing import not_marked_cause, standing
from grader.results.storage.stored import DamagedError, read_stored
from grader.results.students.register import (
    Attempt,
    HandIn,
    KeptFile,
    KnownPaper,
    Register,
    Student,
    place_of,
)

#: Release 1.1.0's second copy of the verdicts.
SPARE_FILE = ".spare.json"
#: The words in which those releases said these things.
_WRITTEN = "This cannot be marked by running the program."
_OTHER_VERSION = "This was marked on an earlier version of the paper: mark it again."


class _Spare(Struct, frozen=True):
    result: Result
    #: The full path of each file, by the path that the result shows.
    where: dict[str, str] = {}
    #: The digest of the paper on which each student was last marked.
    versions: dict[str, str] = {}
    #: The full path of the teacher's own paper.
    paper: str = ""


class _OldEntry(Struct, frozen=True):
    student: str
    point: str
    marks: Annotated[int, Meta(ge=0)]
    out_of: int
    comment: str = ""
    code: str = ""
    date: str = ""
    #: A whole question's mark is an entry for each of its points.
    scope: Scope = "point"
    cause: str = ""
    made: int = 0


class OldDecisions(Struct):
    """Formats 1 and 2."""

    paper: str
    decisions: list[_OldEntry] = []
    earlier: list[_OldEntry] = []


def migrated_register(result: Result | None, folder: Path) -> Register | None:
    """`result` is what results.json holds, if it can be read."""
    spare = None
    with suppress(DamagedError):
        spare = read_stored(folder / SPARE_FILE, _Spare, 1)
    if result:
        spare = replace(spare, result=result) if spare else _Spare(result)
    if spare is None:
        return None
    result = spare.result
    register = Register(
        paper=_paper(spare, folder),
        is_class=result.is_class,
        python=result.python,
        containment=result.containment,
        similar=result.similar,
        too_little_to_compare=result.too_little_to_compare,
    )
    for each in result.skipped:
        register.skipped[place_of(spare.where.get(each.path, each.path), folder)] = each
    # A choice of attempt may outlive its register, and must not come to mean another attempt.
    register.last_serial = max((it.serial for s in result.students for it in s.attempts), default=0)
    register.students = [_student(each, spare, register, folder) for each in result.students]
    return register


def _paper(spare: _Spare, folder: Path) -> KnownPaper:
    result = spare.result
    versions = [spare.versions[each.key] for each in result.students if each.key in spare.versions]
    questions = dict.fromkeys(each.question for it in result.students for each in it.questions)
    return KnownPaper(
        id=result.paper,
        title=result.title,
        digest=max(versions, key=versions.count, default=""),
        place=place_of(_nearest(Path(spare.paper), folder), folder) if spare.paper else "",
        full_path=spare.paper,
        questions=tuple(questions),
    )


def _nearest(paper: Path, folder: Path) -> Path:
    """Only the paper's full path was stored, but its course folder may have moved since."""
    for above in Path(os.path.realpath(folder)).parents:
        for start in range(len(paper.parts) - 1, 0, -1):
            if os.path.isfile(found := above.joinpath(*paper.parts[start:])):
                return found
    return paper


def _student(old: StudentResult, spare: _Spare, register: Register, folder: Path) -> Student:
    questions = [
        with_points(each, [_own_verdict(point) for point in each.points if not _is_added(point)])
        for each in old.questions
        if not any(point.cause == not_marked_cause(each) for point in each.points)
    ]
    if not old.id:
        questions = [_with_causes_joined(each) for each in questions]
    files = []
    for shown in dict.fromkeys(each.file for each in questions if each.file):
        place = place_of(spare.where.get(shown, shown), folder)
        files.append(KeptFile("program", shown, Path(shown).name, shown, place, digest=""))
    is_behind = _OTHER_VERSION in old.doubt
    attempt = Attempt(
        serial=register.next_serial(),
        date="",
        hand_in=HandIn(tuple(files), doubt=old.doubt.replace(_OTHER_VERSION, "").strip()),
        is_kept=False,
        verdict=with_questions(replace(old, doubt="", checks=(), attempts=()), questions),
        paper="earlier" if is_behind else spare.versions.get(old.key, register.paper.digest),
    )
    return Student(
        id=old.id or old.key,
        name=old.name,
        key=old.key,
        platform_id=old.platform_id,
        attempts=[attempt],
        seen={file.place: file.version for file in files},
    )


def _with_causes_joined(question: QuestionResult) -> QuestionResult:
    """Release 1.1.0 did not give a lost point the cause of its mistake. With one, it is certain."""
    causes = {point.cause for point in question.points}
    loose = [each for each in question.mistakes if not each.mended and each.cause not in causes]
    if len(loose) != 1:
        return question
    explained = {each.cause for each in question.mistakes}
    points = []
    for point in question.points:
        is_its = point.outcome == "missed" and not (point.beyond_fix or point.cause in explained)
        points.append(replace(point, cause=loose[0].cause) if is_its else point)
    return with_points(question, points)


def _is_added(point: PointResult) -> bool:
    """Release 1.1.0 gave the paper's own points the scope that now marks an adjustment."""
    return point.is_adjustment and not point.out_of


def _own_verdict(point: PointResult) -> PointResult:
    return replace(undecided(point), written=point.written or point.reason == _WRITTEN)


def migrated_decisions(old: OldDecisions, register: Register | None, folder: Path) -> Decisions:
    """Every total stays as it was."""
    nothing = Decisions(DecisionsFile(DECISIONS_FORMAT, old.paper))
    students = standing(register, nothing, folder).students if register else ()
    work = {(s.id, p.id): (s, q, p) for s in students for q in s.questions for p in q.points}
    # Release 1.0.0 did not number its actions.
    actions: dict[object, list[_OldEntry]] = {}
    for each in sorted(old.decisions, key=lambda each: each.made):
        actions.setdefault(each.made or each, []).append(each)
    numbers = {each: at for at, made in enumerate(actions.values(), start=1) for each in made}
    entries = {
        each: _entry(each, number, work.get((each.student, each.point)))
        for each, number in numbers.items()
    }
    file = DecisionsFile(
        DECISIONS_FORMAT,
        old.paper,
        list(entries.values()),
        [_entry(each, 0, None) for each in old.earlier],
        [Action(at, made[0].date, _words(made)) for at, made in enumerate(actions.values(), 1)],
    )
    point_by_point = Decisions(file)
    for student in students:
        for question in decided(student, point_by_point).questions:
            if shares := list(_shares(student, question, old)):
                for share in shares:
                    # A written answer was given its mark with the rest, and would wait without it.
                    if not work[share.student, share.point][2].written:
                        file.decisions.remove(entries[share])
                file.decisions.append(_whole(student, question, shares, numbers[shares[-1]]))
    return Decisions(file)


def _entry(
    old: _OldEntry, made: int, work: tuple[StudentResult, QuestionResult, PointResult] | None
) -> AnyEntry:
    fields: dict[str, Any] = {"student": old.student, "date": old.date, "made": made}
    fields |= {"point": old.point, "comment": old.comment}
    if old.scope == "class":
        return Withdrawal(**fields)
    fields |= {"marks": old.marks, "out_of": old.out_of, "code": old.code}
    if old.scope == "doubt":
        return DoubtMark(**fields, cause=old.cause)
    if work:
        student, question, point = work
        seen = basis(student, question, [point])
        fields |= {"writings": seen.writings, "verdict": seen.verdict}
    return PointMark(**fields)


def _shares(
    student: StudentResult, question: QuestionResult, old: OldDecisions
) -> Iterator[_OldEntry]:
    """The entries over which the question's mark was spread."""
    points = {point.id for point in question.points}
    for each in old.decisions:
        if each.scope == "question" and each.student == student.id and each.point in points:
            yield each


def _whole(
    student: StudentResult, question: QuestionResult, shares: list[_OldEntry], made: int
) -> QuestionMark:
    seen, ids = basis(student, question, question.points), {each.point for each in shares}
    is_stale = any(point.awaits_teacher for point in question.points if point.id in ids)
    return QuestionMark(
        student=student.id,
        date=shares[-1].date,
        made=made,
        question=question.question,
        marks=question.marks,
        out_of=question.out_of,
        comment=" ".join(each.comment for each in shares if each.comment),
        code="earlier" if is_stale else seen.code,
        writings=seen.writings,
        verdict=seen.verdict,
    )


def _words(made: list[_OldEntry]) -> str:
    first = made[0]
    what = first.point if len(made) == 1 else counted(len(made), "point")
    whom = "the class" if first.scope in ("doubt", "class") else first.student
    comments = dict.fromkeys(f'"{each.comment}"' for each in made if each.comment)
    return " ".join([f"Decided {what} for {whom}.", *comments])
