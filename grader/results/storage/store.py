"""Reads and writes the files that a results folder cannot make again, in any release's format."""

from contextlib import suppress
from pathlib import Path

import msgspec

from grader.files import read_bytes, write_atomically
from grader.model.result import RESULT_FORMAT, Result, StudentResult
from grader.results.reviewing.decisions import (
    DECISIONS_FILE,
    DECISIONS_FORMAT,
    Decisions,
    DecisionsFile,
)
from grader.results.storage import migration
from grader.results.storage.edited_sheets import set_aside
from grader.results.storage.sharing import with_points_shared
from grader.results.storage.stored import (
    DamagedError,
    another_paper,
    format_of,
    parsed,
    read_class,
)
from grader.results.students.register import REGISTER_FILE, REGISTER_FORMAT, Register, Student

RESULTS_FILE = "results.json"


class Store:
    """Each read is from the disk, since another process may have written. Writes need the lock."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def register(self) -> Register | None:
        """One that is missing or damaged is rebuilt from the verdicts in results.json."""
        return self._own_register() or migration.migrated_register(self.results(), self._folder)

    def results(self) -> Result | None:
        """What the reports were last made from, unless it is missing or damaged."""
        with suppress(DamagedError):
            return read_class(self._folder / RESULTS_FILE, Result, RESULT_FORMAT, _verdict)
        return None

    def decisions(self, paper: str, register: Register | None) -> Decisions:
        path = self._folder / DECISIONS_FILE
        if not path.exists():
            return Decisions(DecisionsFile(DECISIONS_FORMAT, paper))
        data = read_bytes(path)
        if format_of(path, data) < DECISIONS_FORMAT:
            old = parsed(path, data, migration.OldDecisions, DECISIONS_FORMAT)
            decisions = migration.migrated_decisions(old, register, self._folder)
        else:
            decisions = Decisions(parsed(path, data, DecisionsFile, DECISIONS_FORMAT))
        if decisions.paper != paper:
            raise another_paper(self._folder, decisions.paper, paper)
        return decisions

    def save_decisions(self, decisions: Decisions) -> None:
        path, data = self._folder / DECISIONS_FILE, decisions.encoded()
        if not path.exists() or read_bytes(path) != data:
            write_atomically(path, data)

    def save_register(self, register: Register) -> list[str]:
        """Gives a note if a damaged one had to be set aside."""
        path, notes = self._folder / REGISTER_FILE, []
        if path.exists() and not self._own_register():
            kept = set_aside(path, "damaged")
            notes.append(f"{path} was damaged, and has been rebuilt. The old one is {kept}.")
        write_atomically(path, msgspec.json.encode(register))
        (self._folder / migration.SPARE_FILE).unlink(missing_ok=True)
        return notes

    def has_register(self) -> bool:
        return self._own_register() is not None

    def _own_register(self) -> Register | None:
        with suppress(DamagedError):
            return read_class(self._folder / REGISTER_FILE, Register, REGISTER_FORMAT, _student)
        return None


def _verdict(raw: msgspec.Raw) -> StudentResult:
    return with_points_shared(msgspec.json.decode(raw, type=StudentResult))


def _student(raw: msgspec.Raw) -> Student:
    student = msgspec.json.decode(raw, type=Student)
    for attempt in student.attempts:
        attempt.verdict = attempt.verdict and with_points_shared(attempt.verdict)
    return student
