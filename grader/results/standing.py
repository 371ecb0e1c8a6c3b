"""The class as it stands, derived afresh from the register, the decisions and the disk."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from grader.model.result import (
    AttemptSummary,
    Check,
    PointResult,
    QuestionResult,
    Result,
    StudentResult,
    with_points,
)
from grader.model.wording import listed
from grader.results.known_paper import current_digest
from grader.results.reviewing.decisions import Checked, Decisions, Reveal, Slot
from grader.results.reviewing.overrides import decided, with_questions
from grader.results.rulings import Rulings, outdated
from grader.results.storage.stored import digest_of
from grader.results.students.kept_files import KeptFiles
from grader.results.students.register import Attempt, Register
from grader.results.students.rows import Row, attempt_checks, namesake_checks, rows_of


def standing(
    register: Register, decisions: Decisions, folder: Path, *, removed: bool = False
) -> Result:
    """The result that every report shows or, with `removed`, the students whom it leaves out."""
    rows = rows_of(register, decisions)
    paper, kept = current_digest(register, folder), KeptFiles(folder)
    namesakes = defaultdict(list)
    for id, check in namesake_checks(rows, decisions):
        namesakes[id].append(check)
    students, rulings = [], decisions.rulings
    for id, row in rows.items():
        if row.is_removed == removed:
            student, used = _verdicts(row)
            found = [*attempt_checks(row, used), *namesakes[id], *_changes(row, used, paper, kept)]
            found += _new_answers(student, rulings)
            checks = [it for it in found if not decisions.at(Checked, Slot(id, f"check {it.id}"))]
            doubt = " ".join(each.words for each in checks)
            students.append(replace(student, checks=tuple(checks), doubt=doubt))
    students = [decided(each, decisions) for each in _levelled(students, register.paper.questions)]
    students.sort(key=lambda student: (student.name.casefold(), student.key))
    return _result(register, students, decisions)


def _result(register: Register, students: list[StudentResult], decisions: Decisions) -> Result:
    files = {(student.key, file.shown) for student in students for file in student.files}
    keys = {student.key for student in students}
    return Result(
        paper=register.paper.id,
        title=register.paper.title,
        is_class=register.is_class or len(students) > 1,
        python=register.python,
        containment=register.containment,
        skipped=tuple(register.skipped.values()),
        revealed=any(each.paper == register.paper.digest for each in decisions.of_kind(Reveal)),
        similar=tuple(
            pair
            for pair in register.similar
            if files.issuperset(zip(pair.students, pair.files, strict=True))
        ),
        too_little_to_compare={
            program: present
            for program, listed_keys in register.too_little_to_compare.items()
            if (present := tuple(key for key in listed_keys if key in keys))
        },
        students=tuple(students),
    )


def _verdicts(row: Row) -> tuple[StudentResult, list[Attempt]]:
    """The grader's verdicts on the work that counts, and the attempts that they come from."""
    counted, student = row.counted, row.student
    nothing = StudentResult(name="", key="", marks=0, out_of=0, to_review=0, questions=())
    verdict, used = counted.verdict or nothing, [counted]
    questions = {each.question: each for each in verdict.questions}
    files = {file.shown: file for file in verdict.files}
    for attempt in row.fallbacks if counted.verdict else ():
        other = attempt.verdict or nothing
        extra = {
            each.question: each
            for each in other.questions
            if _is_handed_in(each) and not _is_handed_in(questions.get(each.question))
        }
        questions |= extra
        used += [attempt] if extra else []
        names = {file.name for file in files.values() if file.kind == "written"}
        for file in other.files:
            if (file.name not in names) if file.kind == "written" else extra:
                files.setdefault(file.shown, file)
    notes = verdict.notes
    if len(row.attempts) > 1:
        notes += (f"Attempt {row.number(counted)} of {len(row.attempts)} counts.",)
    verdict = replace(
        verdict,
        id=student.id,
        name=student.name,
        key=student.key,
        platform_id=next((each.platform_id for each in row.students if each.platform_id), ""),
        notes=notes,
        files=tuple(files.values()),
        attempts=tuple(_summary(each, each is counted) for each in row.attempts),
    )
    return with_questions(verdict, list(questions.values())), used


def _is_handed_in(question: QuestionResult | None) -> bool:
    return question is not None and question.status != "not submitted"


def _summary(attempt: Attempt, counts: bool) -> AttemptSummary:
    files = dict.fromkeys(file.shown for file in attempt.hand_in.in_role("program", "writing"))
    marks, out_of = (attempt.verdict.marks, attempt.verdict.out_of) if attempt.verdict else (0, 0)
    return AttemptSummary(attempt.serial, attempt.date, tuple(files), marks, out_of, counts)


def _changes(row: Row, used: Sequence[Attempt], paper: str, kept: KeptFiles) -> Iterator[Check]:
    """Whatever has changed under the mark since it was given."""
    if any(each.verdict is None or each.paper != paper for each in used):
        words = "This has not been marked on the paper as it is now: mark it again."
        yield Check("paper", digest_of("paper", paper), words)
    if changed := _saved_since(row, used, kept):
        words = f"{listed(changed)} changed after marking: mark the work again."
        yield Check("files", digest_of(row.student.id, changed), words)


def _saved_since(row: Row, used: Sequence[Attempt], kept: KeptFiles) -> dict[str, int]:
    """The new checksum of each marked file that has changed, by its name.

    One that has gone has not, since a download may well be tidied away. Nor has one that is now
    the latest attempt, where the teacher has chosen an earlier.
    """
    latest = {(file.place, file.checksum) for file in row.latest.hand_in.files}
    changed = {}
    for attempt in used:
        for file in attempt.hand_in.in_role("program", "other", "writing"):
            now = None if file.checksum is None else kept.checksum_at(file.place)
            if now is not None and now != file.checksum and (file.place, now) not in latest:
                changed[file.name] = now
    return changed


def _new_answers(student: StudentResult, rulings: Rulings) -> Iterator[Check]:
    if changed := outdated(student, rulings):
        answers = [(words, rulings.get(words)) for words in changed]
        words = "This has not been marked with your answers as they are now: mark it again."
        yield Check("rulings", digest_of("rulings", answers), words)


def _levelled(students: list[StudentResult], order: Sequence[str]) -> Iterator[StudentResult]:
    """Everyone on the same questions, so that no total is out of less yet looks final."""
    examples = {each.question: each for student in students for each in student.questions}
    places = {name: at for at, name in enumerate(dict.fromkeys([*order, *examples]))}
    for student in students:
        own = {each.question for each in student.questions}
        blanks = [_not_marked(each) for name, each in examples.items() if name not in own]
        questions = sorted([*student.questions, *blanks], key=lambda each: places[each.question])
        yield with_questions(student, questions)


def not_marked_cause(question: QuestionResult) -> str:
    return f"{question.question} not marked yet"


def _not_marked(example: QuestionResult) -> QuestionResult:
    """The question that a classmate was marked on, with every point waiting."""
    points = [
        PointResult(
            id=point.id,
            item=point.item,
            for_=point.for_,
            outcome="review",
            marks=0,
            out_of=point.out_of,
            reason=f"Question {example.question} has not been marked for this student.",
            advice=f"Mark their work into this folder with -q {example.question}.",
            cause=not_marked_cause(example),
        )
        for point in example.paper_points
    ]
    blank = QuestionResult(
        question=example.question,
        title=example.title,
        status="attempted",
        marks=0,
        out_of=0,
        to_review=0,
        points=(),
    )
    return with_points(blank, points)
