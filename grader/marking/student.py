"""Marks one student on the chosen questions of a paper."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from grader.marking.answer import Answer
from grader.marking.desk import Desk
from grader.marking.finding import Finding
from grader.marking.model_answer import ModelAnswer
from grader.marking.question import Keeping, QuestionMarker, failure, without_marking
from grader.model.errors import PaperError
from grader.model.paper import Paper, Question
from grader.model.result import QuestionResult, StudentResult
from grader.model.submission import Submission
from grader.model.wording import printable
from grader.paper.finding import bundled_folders
from grader.python.reading import read_source, source_from_bytes
from grader.sandbox.driver import Driver

_LARGEST_OTHER_FILE = 2_000_000


class Marker:
    """Holds what is the same for every student."""

    def __init__(
        self,
        paper: Paper,
        questions: Sequence[Question],
        replies: Mapping[str, str] | None = None,
        keeping: Keeping | None = None,
    ) -> None:
        self.paper, self.questions = paper, tuple(questions)
        self.replies, self.keeping = dict(replies or {}), keeping or Keeping()
        self.models = {each.program.name: ModelAnswer(paper, each.program) for each in questions}
        #: Kept from students' programs even where it lies among Python's own files.
        self.hidden: list[Path] = [*bundled_folders(), paper.path.resolve().parent]

    def new_driver(self) -> Driver:
        return Driver(self.hidden)

    def prepare(self, driver: Driver) -> None:
        """Run the references, so that a faulty paper is refused before anyone is marked."""
        faults = [
            fault
            for name, model in self.models.items()
            for fault in model.prepare(
                (q for q in self.questions if q.program.name == name), driver
            )
        ]
        if faults:
            raise PaperError(self.paper.path, dict.fromkeys(faults))

    def mark(self, submission: Submission, driver: Driver) -> StudentResult:
        desks = {
            name: self._desk(submission, name, driver)
            for name in self.models
            if name in submission.programs
        }
        results = []
        for question in self.questions:
            name = question.program.name
            if name in desks:
                shown = submission.programs[name].shown
                results.append(QuestionMarker(question, desks[name]).result(shown, self.keeping))
            else:
                reason = f"No {question.program.file_name} was handed in."
                absent = Finding("missed", reason, cause=f"{name} not submitted")
                results.append(without_marking(question, "not submitted", absent))
        notes = [note for desk in desks.values() for note in desk.notes.values()]
        return _student_result(submission, results, notes)

    def failed(self, submission: Submission, error: BaseException) -> StudentResult:
        results = [without_marking(each, "attempted", failure(error)) for each in self.questions]
        return _student_result(submission, results, [])

    def _desk(self, submission: Submission, program: str, driver: Driver) -> Desk:
        file, model = submission.programs[program], self.models[program]
        folder, _, name = file.name.rpartition("/")
        source = read_source(file.path, printable(name))
        others = {
            other.name.removeprefix(f"{folder}/"): _as_runnable(other.path, other.name)
            for other in submission.others
        }
        desk = Desk(Answer(source, model.parsed, others), model, driver, self.replies)
        if source.python2:
            desk.notes["python2"] = (
                f"{source.name} is Python 2, and was marked as Python 2 would run it."
            )
        return desk


def _as_runnable(path: Path, name: str) -> bytes:
    """A student's second Python file is read as forgivingly as their first."""
    try:
        with path.open("rb") as file:
            data = file.read(_LARGEST_OTHER_FILE)
    except OSError:
        return b""
    if not name.lower().endswith(".py"):
        return data
    text = source_from_bytes(data, name).python3
    # It is UTF-8 from here on, whatever its coding line says.
    text = re.sub(r"\A((?:.*\n)??[ \t]*#.*?)coding(?=[:=])", r"\1", text)
    return text.encode("utf-8", "replace") or data


def _student_result(
    submission: Submission, results: list[QuestionResult], notes: list[str]
) -> StudentResult:
    return StudentResult(
        name=submission.name,
        key=submission.key,
        platform_id=submission.platform_id,
        marks=sum(each.marks for each in results),
        out_of=sum(each.out_of for each in results),
        to_review=sum(each.to_review for each in results),
        notes=tuple(dict.fromkeys([*submission.notes, *notes])),
        doubt=submission.doubt,
        questions=tuple(results),
    )
