"""The results folder. Whatever changes it takes the lock and starts from what is on disk."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from grader.files import read_bytes, write_atomically
from grader.model.errors import GraderError
from grader.model.paper import Paper
from grader.model.result import RESULT_FORMAT, PointResult, Result, StudentResult
from grader.model.wording import counted, some_of
from grader.paper.finding import bundled_paths
from grader.results import work
from grader.results.cache import CACHE_FOLDER
from grader.results.changes import changes
from grader.results.copying import with_similar, without_student
from grader.results.decisions import DECISIONS_FILE, Decisions, Entry, with_questions
from grader.results.edited_sheets import set_aside
from grader.results.merging import Merged, Merger
from grader.results.stored import DamagedError, another_paper, parsed, read_stored

#: Writes the reports on a result into a folder, and gives notes for the teacher. Only the
#: students with the keys given need new pages.
Publisher = Callable[[Result, Path, Collection[str]], list[str]]

_RESULTS, _SPARE, _LOCK = "results.json", ".spare.json", ".lock"
#: Present while reports are being written, so that the next writer knows to write them all.
_UNFINISHED = ".unfinished"
_REPORTS = ("index.html", "similar.html", "marks.csv", "markbook.xlsx", "students")


class _Spare(Struct, frozen=True):
    """A second copy of the verdicts, since late work may no longer be there to mark again."""

    format: int
    result: Result
    #: The full path of each file, by the path that the result shows.
    where: dict[str, str] = {}
    #: The digest of the paper on which each student was last marked.
    versions: dict[str, str] = {}
    #: The full path of the teacher's own paper, so that late work need not name it again.
    paper: str = ""


class ResultsFolder:
    def __init__(self, path: Path, publisher: Publisher | None = None) -> None:
        """Without a `publisher`, it is for reading only."""
        self.path, self._publisher = path, publisher
        self._known: tuple[bytes, Result] | None = None

    def read(self) -> Result:
        """The class as it stands, with every decision made so far. Needs no lock."""
        stored = self._required()
        return Decisions(self.path, stored.paper).applied(stored)

    def mark(self, request: work.Request, progress: work.Progress) -> tuple[Result, list[str]]:
        """Mark work into the folder. Gives what was marked this time, and notes for the teacher."""
        self._check_usable()
        if earlier := self._stored():
            Decisions(self.path, earlier.paper)  # if they are damaged, say so before a long wait
        if not request.paper and (spare := self._spare()) and os.path.isfile(spare.paper):
            request = replace(request, paper=spare.paper)
        paper, new = work.mark_beside(earlier, replace(request, out=self.path), progress)
        with self._locked():
            result, marked, notes = self._add(paper, new, request.paths)
        asked = {each.question for student in new.students for each in student.questions}
        new = replace(
            new, similar=result.similar, too_little_to_compare=result.too_little_to_compare
        )
        return _part_of(replace(new, students=result.students), marked, asked), notes

    def decide(self, entries: Iterable[Entry]) -> int:
        """Save decisions as one action, and give its number. The reports wait for `publish`."""
        with self._deciding() as decisions:
            return decisions.change(add=entries)

    def withdraw(
        self, student: StudentResult, points: Iterable[PointResult], *, only_own: bool = False
    ) -> int:
        """End whichever decisions give these points their marks, or only this student's own."""
        with self._deciding() as decisions:
            entries = [decisions.in_force(student.key, point) for point in points]
            return decisions.change(
                end=[each for each in entries if each and (each.slot[0] or not only_own)]
            )

    def undo(self, action: int) -> None:
        with self._deciding() as decisions:
            decisions.undo(action)

    def may_settle(self, student: StudentResult, point: PointResult) -> bool:
        """False once a doubt is settled on another's work: a new decision is then an exception."""
        earlier = Decisions(self.path, self._paper).in_force(student.key, point)
        return earlier is None or (earlier.scope, earlier.student) == ("doubt", student.key)

    def remove(self, key: str, same_as: str = "") -> list[str]:
        """Take a student out of the class. If they are there twice, their decisions move."""
        with self._deciding() as decisions:
            stored = self._required()
            result = without_student(stored, key)
            if same_as:
                decisions.copy({key: same_as})
            spare = replace(self._spare() or _Spare(1, result), result=result)
            notes = self._save(stored, decisions.applied(result), spare)
            if same_as:
                decisions.retire([key])
            return notes

    def publish(self) -> list[str]:
        """Bring every report up to date, rewriting only what has changed."""
        with self._deciding() as decisions:
            stored = self._readable_results()
            result = decisions.applied(stored or self._required())
            if result == stored and not (self.path / _UNFINISHED).exists():
                return []
            return self._save(stored, result)

    def _add(
        self, paper: Paper, new: Result, paths: Sequence[Path]
    ) -> tuple[Result, Sequence[str], list[str]]:
        stored, spare = self._readable_results(), self._spare() or _Spare(1, new)
        earlier = stored or self._stored()
        if earlier and earlier.paper != new.paper:
            raise another_paper(self.path, earlier.paper, new.paper)
        decisions = Decisions(self.path, new.paper)
        merged = Merged(new, tuple(each.key for each in new.students))
        if earlier:
            earlier = decisions.applied(earlier)
            merged = Merger(paper, paths, spare.where).merge(earlier, new)
        merged = replace(merged, result=with_similar(merged.result, paper))
        # Copied now and retired last, so that they count whenever this is interrupted.
        decisions.copy(merged.renamed)
        result = decisions.applied(merged.result)
        shown = [each.file for student in new.students for each in student.questions if each.file]
        shown += [each.path for each in new.skipped]
        spare = _Spare(
            1,
            merged.result,
            spare.where | {each: os.path.abspath(each) for each in shown},
            spare.versions | dict.fromkeys(merged.marked, paper.digest),
            "" if paper.path in bundled_paths().values() else os.path.abspath(paper.path),
        )
        notes = list(changes(earlier, result, merged, self.path)) if earlier else []
        notes += self._save(stored, result, spare, merged.marked)
        decisions.retire(merged.renamed)
        return result, merged.marked, [*notes, *_cautions(result, spare, paper, decisions)]

    def _save(
        self,
        stored: Result | None,
        result: Result,
        spare: _Spare | None = None,
        marked: Collection[str] = (),
    ) -> list[str]:
        """`stored` is what results.json holds, and so what the reports show."""
        assert self._publisher
        results, unfinished, notes = self.path / _RESULTS, self.path / _UNFINISHED, []
        is_whole = stored and _frame(stored) == _frame(result) and not unfinished.exists()
        shown = {each.key: each for each in stored.students} if stored and is_whole else {}
        changed = {each.key for each in result.students if shown.get(each.key) != each}
        write_atomically(unfinished, b"")
        if stored is None and results.exists():
            kept = set_aside(results, "damaged")
            notes.append(f"{_RESULTS} was damaged and has been rebuilt. The old one is {kept}.")
        if spare:
            write_atomically(self.path / _SPARE, msgspec.json.encode(spare))
        data = msgspec.json.encode(result) + b"\n"
        write_atomically(results, data)
        self._known = data, result
        notes += self._publisher(result, self.path, changed.union(marked))
        unfinished.unlink()
        return notes

    def _readable_results(self) -> Result | None:
        """Always read, since another process may have written it, but parsed only if it is new."""
        path = self.path / _RESULTS
        if not path.exists():
            return None
        data, known = read_bytes(path), self._known
        if known is None or known[0] != data:
            try:
                known = self._known = data, parsed(path, data, Result, RESULT_FORMAT)
            except DamagedError:
                return None
        return known[1]

    def _spare(self) -> _Spare | None:
        with suppress(DamagedError):
            return read_stored(self.path / _SPARE, _Spare, 1)
        return None

    def _stored(self) -> Result | None:
        if result := self._readable_results():
            return result
        return spare.result if (spare := self._spare()) else None

    def _required(self) -> Result:
        if result := self._stored():
            return result
        state = "a damaged" if (self.path / _RESULTS).exists() else "no"
        raise GraderError(
            f"{self.path} has {state} {_RESULTS}. Make one with: grader mark PATH --out {self.path}"
        )

    @contextmanager
    def _deciding(self) -> Iterator[Decisions]:
        paper = self._paper  # first, so that no lock is left in someone else's folder
        with self._locked():
            yield Decisions(self.path, paper)

    @cached_property
    def _paper(self) -> str:
        return self._required().paper

    @contextmanager
    def _locked(self) -> Iterator[None]:
        from filelock import FileLock

        with ExitStack() as stack:
            try:
                stack.enter_context(FileLock(self.path / _LOCK))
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
        signs = (CACHE_FOLDER, _SPARE, _UNFINISHED, DECISIONS_FILE)
        is_ours = any((folder / name).exists() for name in signs) or self._readable_results()
        clashes = [name for name in (_RESULTS, *_REPORTS) if (folder / name).exists()]
        if clashes and not is_ours:
            raise GraderError(
                f"{folder} already holds {clashes[0]}, which is not ours. Use another folder."
            )


def _frame(result: Result) -> tuple[object, ...]:
    """What every student's page shows, apart from their own result."""
    return result.title, result.is_class


def _part_of(result: Result, keys: Sequence[str], questions: Collection[str]) -> Result:
    by_key = {student.key: student for student in result.students}
    students = tuple(
        with_questions(each, tuple(q for q in each.questions if q.question in questions))
        for each in (by_key[key] for key in keys)
    )
    return replace(result, students=students)


def _cautions(result: Result, spare: _Spare, paper: Paper, decisions: Decisions) -> Iterator[str]:
    if result.similar:
        yield f"similar.html shows {counted(len(result.similar), 'pair')} of alike programs."
    versions = spare.versions
    if behind := [
        s.name for s in result.students if versions.get(s.key, paper.digest) != paper.digest
    ]:
        yield f"The paper has changed since it marked {some_of(behind)}: mark them again."
    if unused := decisions.unused(result):
        examples = some_of([f"{each.student} {each.point}" for each in unused], 3)
        yield (
            f"Kept, but not used, in {DECISIONS_FILE}: {counted(len(unused), 'decision')} on "
            f"students or points that this folder does not have: {examples}."
        )
