"""The whole job: from the paths that the user gave to a result."""

import os
import platform
import tempfile
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, closing
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from grader.handins.intake import collect
from grader.handins.profiles import profiles_of
from grader.marking.marker import failed_student, mark_student
from grader.marking.question import Settings
from grader.marking.workers import Tasks, work_through
from grader.model.errors import GraderError
from grader.model.paper import Paper, Question
from grader.model.result import Result, StudentResult
from grader.model.submission import Intake
from grader.paper.edition import Edition
from grader.paper.finding import (
    bundled_folders,
    bundled_paths,
    edition_around,
    find_paper,
    named_questions,
)
from grader.results.cache import Cache
from grader.results.kept_keys import key_for, keys_folder
from grader.results.stored import another_paper
from grader.results.work_files import with_files
from grader.sandbox.driver import Driver

#: Told how many students are done, and out of how many.
Progress = Callable[[int, int], None]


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


def mark(request: Request, progress: Progress = lambda _done, _total: None) -> Result:
    """The grader's own verdicts, before any teacher's decision."""
    return mark_beside(None, request, progress)[1]


def mark_beside(
    earlier: Result | None, request: Request, progress: Progress
) -> tuple[Paper, Result]:
    """Mark work that is to join the `earlier` result, and say which paper it answers."""
    with ExitStack() as stack:
        own_paper = [Path(request.paper)] if request.paper and Path(request.paper).is_file() else []
        hidden = [*bundled_folders(), *(each.parent for each in own_paper), *request.paths]
        hidden = [path.resolve() for path in (*hidden, keys_folder())]
        # Started first, so that it warms up while the papers are read and the work is found.
        driver = stack.enter_context(closing(Driver(hidden)))
        papers = _possible_papers(request)

        def new_folder() -> Path:
            folder = tempfile.TemporaryDirectory(prefix="grader-", ignore_cleanup_errors=True)
            return Path(stack.enter_context(folder))

        intake = collect(
            request.paths,
            [profile for paper in papers for profile in profiles_of(paper)],
            new_folder,
            as_class=request.as_class,
            wanted={
                q.program.name for each in papers for q in named_questions(each, request.questions)
            },
            owners=request.owners,
            ignore=[request.out] if request.out else [],
            starters=[
                each.skeleton
                for paper in papers
                for each in paper.programs.values()
                if each.skeleton
            ],
        )
        paper = next(each for each in papers if each.id == intake.paper)
        if earlier and earlier.paper != paper.id:
            raise another_paper(request.out, earlier.paper, paper.id)
        questions = _questions(paper, request, intake, earlier)
        students = _students(paper, questions, intake, request, driver, hidden, progress)
        layers = driver.layers
    return paper, Result(
        paper=paper.id,
        title=paper.title,
        is_class=intake.is_class,
        python=platform.python_version(),
        containment=layers,
        skipped=intake.skipped,
        students=students,
    )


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


def _possible_papers(request: Request) -> list[Paper]:
    if request.paper is not None:
        return [find_paper(request.paper)]
    if edition := edition_for(request):
        return [find_paper(edition)]
    papers = [find_paper(name) for name in bundled_paths()]
    fitting = []
    for paper in papers:
        try:
            named_questions(paper, request.questions)
        except GraderError:
            continue
        fitting.append(paper)
    if not fitting:
        known = "; ".join(f"{p.id} has {', '.join(q.id for q in p.questions)}" for p in papers)
        raise GraderError(f'No paper has the question "{", ".join(request.questions)}": {known}.')
    return fitting


def _questions(
    paper: Paper, request: Request, intake: Intake, earlier: Result | None
) -> Sequence[Question]:
    if request.questions:
        return named_questions(paper, request.questions)
    given = {name for student in intake.students for name in (*student.programs, *student.referred)}
    chosen = {question.id for question in paper.questions if question.program.name in given}
    if earlier:
        # Late work is marked on what the class was, so that everyone's total means the same.
        of_class = {each.question for student in earlier.students for each in student.questions}
        of_class &= {question.id for question in paper.questions}
        is_late = len(intake.students) < len(earlier.students) and of_class & chosen
        chosen = of_class if is_late else of_class | chosen
    return [question for question in paper.questions if question.id in chosen]


def _students(
    paper: Paper,
    questions: Sequence[Question],
    intake: Intake,
    request: Request,
    driver: Driver,
    hidden: list[Path],
    progress: Progress,
) -> tuple[StudentResult, ...]:
    key, students = key_for(paper, questions, driver), intake.students
    # Students have the bundled papers too, and should not meet their answers in a result.
    is_a_teacher = intake.is_class or request.out or paper.path not in bundled_paths().values()
    settings = Settings(
        request.replies,
        answer_document=request.out is not None,
        every_screen=request.every_screen,
        fixes=request.fixes,
        paper=None if isinstance(paper, Edition) else paper,
        for_a_teacher=bool(is_a_teacher),
    )
    cache = None
    if request.out:
        cache = Cache(
            request.out, (key.digest, list(key.recordings), settings._replace(paper=None))
        )
    done = {each.key: kept for each in students if cache and (kept := cache.get(each))}
    left = [each for each in students if each.key not in done]

    def kept_with_files(at: int, result: StudentResult) -> StudentResult:
        return with_files(result, left[at], paper) if request.out else result

    progress(0, len(left))
    tasks = Tasks(
        len(left),
        lambda at, own_driver: kept_with_files(
            at, mark_student(left[at], key, own_driver, settings)
        ),
        lambda at, error: kept_with_files(at, failed_student(left[at], key, error)),
        lambda: Driver(hidden),
    )
    marked = work_through(tasks, driver, request.jobs)
    with closing(marked):
        for count, (_, result) in enumerate(marked, start=1):
            done[result.key] = result
            if cache:
                cache.put(result)
            progress(count, len(left))
    return tuple(done[each.key] for each in students)
