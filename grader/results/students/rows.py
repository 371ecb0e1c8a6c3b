"""One person in the class: which of their attempts counts, and what the teacher should check."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct

from grader.model.result import Check, Namesake
from grader.model.wording import listed
from grader.results.reviewing.decisions import CountingAttempt, Decisions, Removal, Slot
from grader.results.storage.stored import digest_of
from grader.results.students.register import Attempt, Register, Student


class Row(Struct, frozen=True):
    #: The one whose name is shown, and then any whom the teacher has joined to them.
    students: list[Student]
    #: Those of all the `students`, the oldest first.
    attempts: list[Attempt]
    #: The one that counts unless there is a `choice`.
    latest: Attempt
    choice: CountingAttempt | None
    is_removed: bool

    @property
    def student(self) -> Student:
        return self.students[0]

    @property
    def counted(self) -> Attempt:
        chosen = (it for it in self.attempts if self.choice and it.serial == self.choice.attempt)
        return next(chosen, self.latest)

    @property
    def fallbacks(self) -> list[Attempt]:
        """The attempts, newest first, that answer whatever the counted one leaves out.

        An attempt takes over the programs that it lacks from the one before it. It cannot do so
        from one under another name, nor from one whose files were not kept.
        """
        counted = self.counted
        others = [each.latest for each in self.students if counted not in each.attempts]
        others += [each for each in self.attempts if not each.is_kept and each is not counted]
        return sorted(others, key=lambda each: -each.serial)

    def number(self, attempt: Attempt) -> int:
        """As the teacher knows it."""
        return [each.serial for each in self.attempts].index(attempt.serial) + 1


def rows_of(register: Register, decisions: Decisions) -> dict[str, Row]:
    """By the id of the student whose name is shown."""
    people: dict[str, list[Student]] = {}
    for student in register.students:
        people.setdefault(decisions.person(student.id), []).append(student)
    outdone = {each.student: each.outdone for each in decisions.joins}
    rows = {}
    for id, students in people.items():
        students.sort(key=lambda student: student.id != id)
        attempts = sorted(
            (it for each in students for it in each.attempts), key=lambda it: it.serial
        )
        latest = max(
            students, key=lambda it: (it.latest.serial > outdone.get(it.id, 0), it.latest.serial)
        ).latest
        choices = decisions.at(CountingAttempt, Slot(id, "attempt"))
        choice = max(choices, key=lambda each: each.made, default=None)
        is_removed = bool(decisions.at(Removal, Slot(id, "removed")))
        rows[students[0].id] = Row(students, attempts, latest, choice, is_removed)
    return rows


def attempt_checks(row: Row, used: Sequence[Attempt]) -> Iterator[Check]:
    """Doubts about the attempts that give the marks, and about which should."""
    counted, latest, choice = row.counted, row.latest, row.choice
    for attempt in used:
        variants = [each.serial for each in row.attempts if each.variant_of == attempt.serial]
        is_settled = choice and (variants or attempt.variant_of)
        if (doubt := attempt.hand_in.doubt) and not is_settled:
            code = sorted(file.digest for file in attempt.hand_in.in_role("program"))
            options = (attempt.serial, *variants) if variants and attempt is counted else ()
            yield Check("work", digest_of(row.student.id, doubt, code), doubt, options)
    is_chosen = choice is not None and choice.newest >= latest.serial
    if not is_chosen and (choice or latest.may_be_older):
        why = (
            f"You chose attempt {row.number(counted)}, and more work has come since."
            if choice
            else f"Attempt {row.number(latest)} may hold older work than the one before it."
        )
        serials = tuple(each.serial for each in row.attempts)
        id = digest_of(row.student.id, latest.serial)
        yield Check("attempt", id, f"{why} Say which attempt counts.", serials)


def namesake_checks(rows: Mapping[str, Row], decisions: Decisions) -> Iterator[tuple[str, Check]]:
    """Each check with the id of each row that it concerns: either's mark may be the other's."""
    present = {id: row for id, row in rows.items() if not row.is_removed}
    for id, row in present.items():
        for student in row.students:
            people = dict.fromkeys(map(decisions.person, student.namesakes))
            older = [present[each] for each in people if each != id and each in present]
            if not older:
                continue
            namesakes = tuple(Namesake(id, each.student.id, _described(each)) for each in older)
            words = f"{_described(row)} may be {listed(map(_described, older), 'or')}."
            check = Check("namesake", digest_of("namesake", student.id), words, (), namesakes)
            for each in (row, *older):
                yield each.student.id, check


def _described(row: Row) -> str:
    files = row.latest.hand_in.files
    return f"{row.student.name} (from {files[0].shown})" if files else row.student.name
