"""The whole job: from the paths that the user gave to a result."""

import os
import platform
import tempfile
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from grader.handins.catalogue import Summary, bundled_summaries, summary_of
from grader.handins.intake import collect
from grader.marking.question import Settings
from grader.marking.workers import Progress, Tasks, no_progress, work_through
from grader.model.errors import GraderError
from grader.model.paper import Paper, Question
from grader.model.result import Result, StudentResult
from grader.model.submission import Intake, Submission
from grader.paper.finding import (
    bundled_folders,
    edition_around,
    find_paper,
    named_questions,
    question_ids,
)
from grader.repair.marker import failed_student, mark_student
from grader.results.cache import Cache
from grader.results.kept_keys import key_for, keys_folder
from grader.results.rulings import Rulings, marked_with, outdated
from grader.results.storage.sharing import with_points_shared
from grader.sandbox.driver import Driver


class Request(Struct, frozen=True, kw_only=True):
    paths: Sequence[Path]
    paper: str | Path | None = None
    questions: Sequence[str] = ()
    as_class: bool | None = None
    owners: Path | None = None
    replies: Mapping[str, str] = {}
    jobs: int | None = None
    #: The results folder, where students' results and the teacher's decisions are kept.
    out: Path | None = None
    every_screen: bool = False
    fixes: bool = True
    #: Students may see the held-back tests.
    reveal: bool = False
    #: The paper is a new version of the results folder's own, however unlike it.
    same_paper: bool = False


class Marker:
    """Finds and marks the work of one request. `marker_for` makes one."""

    def __init__(self, request: Request, stack: ExitStack) -> None:
        self.request, self._stack = request, stack
        own_paper = [Path(request.paper)] if request.paper and Path(request.paper).is_file() else []
        hidden = [*bundled_folders(), *(each.parent for each in own_paper), *request.paths]
        hidden += [keys_folder(), *([request.out] if request.out else [])]
        self._hidden = [path.resolve() for path in hidden]
        # Started first, so that it warms up while the papers are read and the work is found.
        self._driver = stack.enter_context(closing(Driver(self._hidden)))

    @property
    def containment(self) -> tuple[str, ...]:
        return self._driver.layers

    def collect(self) -> tuple[Paper, Intake]:
        """The work under the request's paths, and the paper that it answers."""
        request, given = self.request, _given_paper(self.request)
        papers = [summary_of(given)] if given else bundled_summaries()
        intake = collect(
            request.paths,
            [profile for paper in papers for profile in paper.profiles],
            self._new_folder,
            as_class=request.as_class,
            wanted=_programs_asked_about(papers, request.questions),
            owners=request.owners,
            ignore=[request.out] if request.out else [],
            starters=[text for paper in papers for text in paper.skeletons],
        )
        return given or find_paper(intake.paper), intake

    def mark(
        self,
        paper: Paper,
        questions: Sequence[Question],
        students: Sequence[Submission],
        is_class: bool,
        progress: Progress,
        rulings: Rulings,
    ) -> list[StudentResult]:
        """The grader's own verdicts. Each of `students` needs a key of its own."""
        request, key = self.request, key_for(paper, questions, self._driver)
        settings = Settings(
            request.replies,
            answer_document=request.out is not None,
            every_screen=request.every_screen,
            fixes=request.fixes,
        )
        cache = None
        if request.out:
            cache = Cache(request.out, (key.digest, list(key.recordings), settings))
        done = {each.key: kept for each in students if cache and (kept := cache.get(each))}
        done = {key: kept for key, kept in done.items() if not outdated(kept, rulings)}
        left = [each for each in students if each.key not in done]

        def verdict(at: int, driver: Driver) -> StudentResult:
            def with_answers(given: Rulings) -> StudentResult:
                return mark_student(left[at], key, driver, settings._replace(rulings=given))

            return marked_with(rulings, with_answers)

        def completed(at: int, result: StudentResult) -> StudentResult:
            if not request.out:
                return result
            from grader.results.work_files import for_review

            return for_review(result, left[at], paper)

        progress(0, len(left))
        tasks = Tasks(
            len(left),
            lambda at, driver: completed(at, verdict(at, driver)),
            lambda at, error: completed(at, failed_student(left[at], key, error)),
            lambda: Driver(self._hidden),
        )
        marked = work_through(tasks, self._driver, request.jobs)
        with closing(marked):
            for count, (_, result) in enumerate(marked, start=1):
                done[result.key] = with_points_shared(result)
                if cache:
                    cache.put(result)
                progress(count, len(left))
        return [done[each.key] for each in students]

    def _new_folder(self) -> Path:
        folder = tempfile.TemporaryDirectory(prefix="grader-", ignore_cleanup_errors=True)
        return Path(self._stack.enter_context(folder))


@contextmanager
def marker_for(request: Request) -> Iterator[Marker]:
    with ExitStack() as stack:
        yield Marker(request, stack)


def mark(request: Request, progress: Progress = no_progress) -> Result:
    """The grader's own verdicts, outside any results folder."""
    with marker_for(request) as marker:
        paper, intake = marker.collect()
        questions = questions_for(paper, request, intake)
        students = marker.mark(paper, questions, intake.students, intake.is_class, progress, {})
        return Result(
            paper=paper.id,
            title=paper.title,
            is_class=intake.is_class,
            python=platform.python_version(),
            containment=marker.containment,
            skipped=intake.skipped,
            revealed=request.reveal,
            students=tuple(students),
        )


def run_model_answers(paper: Paper) -> None:
    """Raises PaperError if a model answer does not work on this computer's Python."""
    with closing(Driver([paper.path.resolve().parent])) as driver:
        key_for(paper, paper.questions, driver)


def edition_for(request: Request) -> Path | None:
    """The student edition that marks this work, if the user is working in its folder.

    One that was handed in could say anything. So none is looked for among the paths, and a
    results folder is never filled from one unless it is named.
    """
    return None if request.paper or request.out else edition_around(Path())


def from_the_edition_down(request: Request) -> Request:
    """In a folder below a student edition, with no program in it, the work is beside that."""
    edition = edition_for(request)
    if not edition or any(Path().rglob("*.py")):
        return request
    return replace(request, paths=[Path(os.path.relpath(edition.parent))])


def _given_paper(request: Request) -> Paper | None:
    """With none, the work may be for any bundled paper."""
    name = request.paper if request.paper is not None else edition_for(request)
    return None if name is None else find_paper(name)


def _programs_asked_about(papers: Sequence[Summary], names: Sequence[str]) -> set[str]:
    """Those of the questions with these names, in each paper that has them all."""
    found: set[str] = set()
    for paper in papers:
        try:
            found |= {paper.questions[n] for n in question_ids(paper.id, paper.questions, names)}
        except GraderError:
            if len(papers) == 1:
                raise
    if names and not found:
        known = ", ".join(dict.fromkeys(name for paper in papers for name in paper.questions))
        raise GraderError(
            f'No paper has the question "{", ".join(names)}". The bundled papers have {known}.'
        )
    return found


def questions_for(
    paper: Paper,
    request: Request,
    intake: Intake,
    of_class: Collection[str] = (),
    class_size: int = 0,
) -> Sequence[Question]:
    """Those asked for, or else those answered. The last two describe a class that it joins."""
    if request.questions:
        return named_questions(paper, request.questions)
    given = {name for student in intake.students for name in (*student.programs, *student.referred)}
    chosen = {question.id for question in paper.questions if question.program.name in given}
    # Late work is marked on what the class was, so that everyone's total means the same.
    is_late = len(intake.students) < class_size and not chosen.isdisjoint(of_class)
    chosen = set(of_class) if is_late else chosen.union(of_class)
    return [question for question in paper.questions if question.id in chosen]
