"""The results folder. Whatever changes it takes the lock and starts from what is on disk."""

from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from grader.files import write_atomically
from grader.marking.workers import Progress, no_progress
from grader.model.errors import GraderError
from grader.model.result import Result
from grader.model.wording import counted, some_of
from grader.results import work
from grader.results.cache import CACHE_FOLDER
from grader.results.changes import changes, moved_marks
from grader.results.copying import with_similar
from grader.results.known_paper import paper_name
from grader.results.reviewing.decisions import DECISIONS_FILE, Change, Decisions, PointMark, Reveal
from grader.results.reviewing.overrides import with_questions
from grader.results.standing import standing
from grader.results.storage.edited_sheets import set_aside
from grader.results.storage.store import RESULTS_FILE, Store
from grader.results.students.attempts import follow_splits, split_off
from grader.results.students.register import STORE_FOLDER, Register
from grader.results.updating import Update

#: Writes the reports on a result into a folder, and gives notes for the teacher. Only the
#: students with the keys given need new pages.
Publisher = Callable[[Result, Path, Collection[str]], list[str]]

_LOCK, _LONGEST_WAIT_SECONDS = ".writing", 120
#: Present while reports are being written, so that the next writer knows to write them all.
_UNFINISHED = ".unfinished"
_REPORTS = (RESULTS_FILE, "index.html", "similar.html", "marks.csv", "markbook.xlsx", "students")


class Snapshot(NamedTuple):
    """The class at one moment, and the decisions that made it so."""

    result: Result
    decisions: Decisions


class ResultsFolder:
    def __init__(self, path: Path, publisher: Publisher | None = None) -> None:
        """Without a `publisher`, it is for reading only."""
        self.path, self._publisher, self._store = path, publisher, Store(path)

    def read(self) -> Result:
        """The class as it stands, with every decision made so far. Needs no lock."""
        return self.snapshot().result

    def snapshot(self) -> Snapshot:
        register, decisions = self._required()
        return Snapshot(standing(register, decisions, self.path), decisions)

    def removed(self) -> Result:
        """The students whom the teacher has taken out of the class."""
        return standing(*self._required(), self.path, removed=True)

    def mark(
        self, request: work.Request, progress: Progress = no_progress
    ) -> tuple[Result, list[str]]:
        """Mark work into the folder. Gives what was marked this time, and notes for the teacher.

        Everyone else is marked again too if the paper has changed. With no paths, everyone is.
        """
        self._check_usable()
        again = () if request.paths else [each.id for each in self._required()[0].students]
        return self._update(request, again, progress)

    def mark_again(self, ids: Collection[str], jobs: int | None = None) -> list[str]:
        """Mark students from the folder's copies of their work, on the paper as it is now."""
        request = work.Request(paths=(), jobs=jobs, fixes=self._required()[0].fixes)
        return self._update(request, ids, no_progress)[1]

    def catch_up(self, jobs: int | None = None) -> list[str]:
        """Mark again those whom an answer or a split has left behind. Gives what changed."""
        register, decisions = self._required()
        earlier = standing(register, decisions, self.path)
        is_answered = any(it.kind == "rulings" for each in earlier.students for it in each.checks)
        attempts = (it for each in register.students for it in each.attempts)
        is_split = any(each.taken_over and not each.paper for each in attempts)
        if not (is_answered or is_split):
            return []
        try:
            self.mark_again((), jobs)
        except GraderError as error:
            return [f"Your decisions are saved, but the work could not be marked again. {error}"]
        return moved_marks(earlier, self.read())

    def decide(self, change: Change, seen: int | None = None) -> int:
        """Save one action, and give its number. The reports wait for `publish`.

        `seen` is the revision of the decisions that the teacher was looking at.
        """
        with self._changing() as (_, decisions):
            return decisions.record(change, seen)

    def undo(self, action: int) -> int:
        """Take back an action, at any time. Gives the number of the action that does so."""
        with self._changing() as (_, decisions):
            return decisions.undo(action)

    def split_off(self, serial: int) -> int:
        """Make an attempt a new student's, and give the action's number."""
        with self._changing() as (register, decisions):
            change = split_off(register, decisions, serial)
            self._store.save_register(register)
            return decisions.record(change)

    def publish(self) -> list[str]:
        """Bring every report up to date, rewriting only what has changed."""
        with self._locked():
            register, decisions = self._required()
            notes = [] if self._store.has_register() else self._save(register, decisions)
            return notes + self._write_reports(standing(register, decisions, self.path))

    def _update(
        self, request: work.Request, again: Collection[str], progress: Progress
    ) -> tuple[Result, list[str]]:
        register = self._store.register()
        request = self._as_before(replace(request, out=self.path), register)
        with work.marker_for(request) as marker:
            update = Update(marker, self.path, register, again, progress)
            update.apply(register, self._store.decisions(update.paper.id, register))
            with self._locked():
                register = self._store.register()
                decisions = self._store.decisions(update.paper.id, register)
                earlier = standing(register, decisions, self.path) if register else None
                register = update.apply(register, decisions)
                result = with_similar(standing(register, decisions, self.path), update.paper)
                register.similar = result.similar
                register.too_little_to_compare = result.too_little_to_compare
                if request.reveal and not result.revealed:
                    entry = Reveal(paper=update.paper.digest)
                    decisions.record(Change("Showed students the held-back tests.", [entry]))
                    result = replace(result, revealed=True)
                marked = set(map(decisions.person, update.marked))
                notes = list(changes(earlier, result, marked, self.path)) if earlier else []
                notes += self._save(register, decisions)
                notes += self._write_reports(result, marked)
        removed = standing(register, decisions, self.path, removed=True)
        notes += _cautions(update, result, removed, decisions, self.path)
        return _part_marked(result, update, decisions), notes

    def _as_before(self, request: work.Request, register: Register | None) -> work.Request:
        """The request, with the folder's own paper and the replies that it was given."""
        if register is None:
            return request
        paper = request.paper or paper_name(register, self.path)
        if paper == register.paper.id and request.paths and not request.paper:
            paper = ""  # work for another bundled paper is then recognised, and refused
        return replace(
            request, paper=paper or None, replies={**register.replies, **request.replies}
        )

    @contextmanager
    def _changing(self) -> Iterator[tuple[Register, Decisions]]:
        with self._locked():
            register, decisions = self._required()
            yield register, decisions
            if follow_splits(register, decisions):
                self._store.save_register(register)
            self._store.save_decisions(decisions)

    def _save(self, register: Register, decisions: Decisions) -> list[str]:
        """The decisions go first, since an earlier release's are read beside its verdicts."""
        if not self._store.has_register():
            write_atomically(self.path / _UNFINISHED, b"")  # its pages may show too much
        self._store.save_decisions(decisions)
        return self._store.save_register(register)

    def _write_reports(self, result: Result, marked: Collection[str] | None = None) -> list[str]:
        """`marked` holds the ids of those who have just been marked, if this is a marking."""
        assert self._publisher
        results, unfinished, notes = self.path / RESULTS_FILE, self.path / _UNFINISHED, []
        stored = self._store.results()
        is_whole = stored and _frame(stored) == _frame(result) and not unfinished.exists()
        if is_whole and stored == result and marked is None:
            return []
        shown = {each.key: each for each in stored.students} if stored and is_whole else {}
        changed = [
            each.key
            for each in result.students
            if shown.get(each.key) != each or each.id in (marked or ())
        ]
        write_atomically(unfinished, b"")
        if stored is None and results.exists():
            kept = set_aside(results, "damaged")
            notes.append(f"{RESULTS_FILE} was damaged and has been rebuilt. The old one is {kept}.")
        write_atomically(results, msgspec.json.encode(result))
        notes += self._publisher(result, self.path, set(changed))
        unfinished.unlink()
        return notes

    def _required(self) -> tuple[Register, Decisions]:
        if register := self._store.register():
            return register, self._store.decisions(register.paper.id, register)
        state = "a damaged" if (self.path / RESULTS_FILE).exists() else "no"
        raise GraderError(
            f"{self.path} has {state} {RESULTS_FILE}. "
            f"Make one with: grader mark PATH --out {self.path}"
        )

    @contextmanager
    def _locked(self) -> Iterator[None]:
        # A file that is there or not, since some network drives have none of the system's locks.
        from filelock import SoftFileLock, Timeout

        with ExitStack() as stack:
            try:
                stack.enter_context(SoftFileLock(self.path / _LOCK, timeout=_LONGEST_WAIT_SECONDS))
            except Timeout as error:
                raise GraderError(
                    f"Another grader is writing to {self.path}. If it was stopped part way, on "
                    f"another computer, delete {self.path / _LOCK} and try again."
                ) from error
            except OSError as error:
                raise GraderError(f"Cannot write to {self.path}: {error.strerror}.") from error
            yield

    def _check_usable(self) -> None:
        """Refuse, before any marking, a folder in which someone else's files would be replaced."""
        folder = self.path
        if not folder.exists():
            return
        if not folder.is_dir():
            raise GraderError(f"{folder} is a file, but --out needs a folder.")
        signs = (STORE_FOLDER, CACHE_FOLDER, _UNFINISHED, DECISIONS_FILE)
        is_ours = any((folder / name).exists() for name in signs) or self._store.register()
        clashes = [name for name in _REPORTS if (folder / name).exists()]
        if clashes and not is_ours:
            raise GraderError(
                f"{folder} already holds {clashes[0]}, which is not ours. Use another folder."
            )


def _frame(result: Result) -> tuple[object, ...]:
    """What every student's page depends on, apart from their own result."""
    return result.title, result.is_class, result.revealed


def _part_marked(result: Result, update: Update, decisions: Decisions) -> Result:
    """The students and questions that the marking was given."""
    if update.intake is None:
        return result
    by_id = {student.id: student for student in result.students}
    ids = dict.fromkeys(map(decisions.person, update.found))
    students = tuple(
        with_questions(each, [it for it in each.questions if it.question in update.questions])
        for each in (by_id[id] for id in ids if id in by_id)
    )
    intake = update.intake
    return replace(result, students=students, is_class=intake.is_class, skipped=intake.skipped)


def _cautions(
    update: Update, result: Result, removed: Result, decisions: Decisions, folder: Path
) -> Iterator[str]:
    found, outdone = (set(map(decisions.person, ids)) for ids in (update.found, update.outdone))
    if names := [each.name for each in result.students if each.id in outdone]:
        yield f"This is an earlier attempt by {some_of(names)}, so it does not replace the later."
    if names := [each.name for each in removed.students if each.id in found]:
        yield (
            f"Left out, as you removed them: {some_of(names)}. "
            f"To put one back, run: grader review {folder} --student NAME --restore"
        )
    if result.similar:
        yield f"similar.html shows {counted(len(result.similar), 'pair')} of alike programs."
    everyone = (*result.students, *removed.students)
    present = {(student.id, point.id) for student in everyone for point in student.points}
    if unused := [
        f"{each.student} {each.point}"
        for each in decisions.of_kind(PointMark)
        if (decisions.person(each.student), each.point) not in present
    ]:
        yield (
            f"Kept, but not used, in {DECISIONS_FILE}: {counted(len(unused), 'decision')} on "
            f"students or points that this folder does not have: {some_of(unused, 3)}."
        )
