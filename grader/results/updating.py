"""Brings a register up to date: takes in new work, and marks every attempt that needs it."""

import platform
from collections.abc import Collection, Iterator
from pathlib import Path

from grader.marking.workers import Progress
from grader.model.paper import Question
from grader.model.result import StudentResult
from grader.model.submission import Intake
from grader.paper.finding import find_paper
from grader.results import work
from grader.results.known_paper import check_same_paper, known_paper
from grader.results.reviewing.decisions import Decisions
from grader.results.rulings import Rulings, outdated
from grader.results.storage.stored import digest_of
from grader.results.students.attempts import admit, drop_outdone
from grader.results.students.identity import Arrival, Batch, identify
from grader.results.students.kept_files import KeptFiles
from grader.results.students.register import Attempt, HandIn, Register, Student, is_under, place_of
from grader.results.students.rows import rows_of


class Update:
    """One marking into a folder.

    Marking is slow, and others may change the folder meanwhile. So an update is applied twice:
    to a copy of the register, which does the marking, and then under the lock to the real one,
    which finds nearly every verdict ready.
    """

    def __init__(
        self,
        marker: work.Marker,
        folder: Path,
        register: Register | None,
        again: Collection[str],
        progress: Progress,
    ) -> None:
        """`again` holds the ids of students to mark from the folder's copies of their work."""
        self._marker, self._folder, self._progress = marker, folder, progress
        self._again, self._kept = again, KeptFiles(folder)
        self._verdicts: dict[str, StudentResult] = {}
        #: The ids of those whose work was found, of those among them whose work was an earlier
        #: attempt, and of all who were marked.
        self.found: list[str] = []
        self.outdone: list[str] = []
        self.marked: set[str] = set()
        #: The questions that the work which was found is marked on.
        self.questions: set[str] = set()
        request, self.intake = marker.request, None
        if request.paths:
            self.paper, self.intake = marker.collect()
        else:
            assert request.paper
            self.paper = find_paper(request.paper)
        self._check_paper(register)
        self._batch = self._kept_batch(self.intake) if self.intake else None

    def apply(self, register: Register | None, decisions: Decisions) -> Register:
        """Changes `register`, or makes the first one."""
        self._check_paper(register)
        request, paper = self._marker.request, known_paper(self.paper, self._folder)
        register = register or Register(paper=paper)
        register.paper, register.fixes = paper, request.fixes
        register.replies |= request.replies
        self.found, self.outdone, self.marked = [], [], set()
        if self.intake and self._batch:
            self._take_in(register, self.intake, self._batch)
        self._mark(register, decisions)
        for student in register.students:
            drop_outdone(student)
        register.python, register.containment = platform.python_version(), self._marker.containment
        return register

    def _check_paper(self, register: Register | None) -> None:
        if register:
            is_vouched_for = self._marker.request.same_paper
            check_same_paper(register, self.paper, self._folder, is_vouched_for)

    def _kept_batch(self, intake: Intake) -> Batch:
        request = self._marker.request
        arrivals = [
            Arrival(each.name, each.key, each.platform_id, self._kept.keep(each))
            for each in intake.students
        ]
        programs = None
        if request.questions:
            asked = work.questions_for(self.paper, request, intake)
            programs = frozenset(each.program.name for each in asked)
        places = [place_of(path, self._folder) for path in request.paths]
        return Batch(arrivals, intake.is_class, places, programs)

    def _take_in(self, register: Register, intake: Intake, batch: Batch) -> None:
        of_class = {each.question for verdict in register.verdicts for each in verdict.questions}
        questions = work.questions_for(
            self.paper, self._marker.request, intake, of_class, len(register.students)
        )
        self.questions = {each.id for each in questions}
        found: dict[str, tuple[Student, list[HandIn]]] = {}
        for arrival, student in identify(register, batch).items():
            found.setdefault(student.id, (student, []))[1].append(arrival.hand_in)
        for student, hand_ins in found.values():
            self.found.append(student.id)
            if not admit(register, student, hand_ins, batch):
                self.outdone.append(student.id)
        register.is_class |= intake.is_class
        skipped = {place_of(each.path, self._folder): each for each in intake.skipped}
        register.skipped = skipped | {
            place: each
            for place, each in register.skipped.items()
            if not is_under(place, batch.places)
        }

    def _mark(self, register: Register, decisions: Decisions) -> None:
        by_questions: dict[tuple[str, ...], list[tuple[Student, Attempt]]] = {}
        for student, attempt, ids in self._due(register, decisions):
            by_questions.setdefault(ids, []).append((student, attempt))
        for ids, due in by_questions.items():
            questions = [each for each in self.paper.questions if each.id in ids]
            self._mark_on(questions, due, decisions.rulings)

    def _due(
        self, register: Register, decisions: Decisions
    ) -> Iterator[tuple[Student, Attempt, tuple[str, ...]]]:
        """Each attempt that is or may be counted and needs marking, with its questions' ids."""
        found, in_paper = set(self.found), [each.id for each in self.paper.questions]
        rulings = decisions.rulings
        for row in rows_of(register, decisions).values():
            ids = {each.id for each in row.students}
            is_wanted = not (ids.isdisjoint(found) and ids.isdisjoint(self._again))
            verdicts = [each.verdict for each in row.attempts if each.verdict]
            questions = {each.question for verdict in verdicts for each in verdict.questions}
            questions |= self.questions if ids & found else set()
            ordered = tuple([each for each in in_paper if each in questions] or in_paper)
            for student in row.students:
                in_use = {student.latest.serial, row.counted.serial}
                for attempt in student.attempts:
                    is_due = is_wanted or not self._is_up_to_date(attempt, rulings)
                    is_in_use = attempt.serial in in_use or attempt.variant_of in in_use
                    if is_due and is_in_use and self._kept.has(attempt):
                        yield student, attempt, ordered

    def _is_up_to_date(self, attempt: Attempt, rulings: Rulings) -> bool:
        if attempt.verdict is None or attempt.paper != self.paper.digest:
            return False
        if outdated(attempt.verdict, rulings):
            return False
        return not any(point.outcome == "error" for point in attempt.verdict.points)

    def _mark_on(
        self, questions: list[Question], due: list[tuple[Student, Attempt]], rulings: Rulings
    ) -> None:
        def sign(hand_in: HandIn) -> str:
            return digest_of(hand_in, [each.id for each in questions])

        left = {}
        for student, attempt in due:
            ready = self._verdicts.get(sign(attempt.hand_in))
            if ready is None or outdated(ready, rulings):
                key = student.id if attempt is student.latest else f"{student.id}~{attempt.serial}"
                left[sign(attempt.hand_in)] = self._kept.submission(attempt.hand_in, key)
        if left:
            verdicts = self._marker.mark(
                self.paper, questions, list(left.values()), True, self._progress, rulings
            )
            self._verdicts |= zip(left, verdicts, strict=True)
        for student, attempt in due:
            attempt.verdict = self._verdicts[sign(attempt.hand_in)]
            attempt.paper = self.paper.digest
            self.marked.add(student.id)
