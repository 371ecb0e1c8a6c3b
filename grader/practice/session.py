"""What the page asks of Python, inside the browser: to run a program, and to mark one.

Requests and replies are JSON, in which a file's bytes are in base 64.
"""

import tempfile
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from grader.marking.explanations.endings import stop_of
from grader.marking.question import Settings
from grader.model.limits import Limits
from grader.model.paper import Program
from grader.model.result import StudentResult
from grader.model.submission import Submission, SubmittedFile
from grader.model.transcript import Ending
from grader.paper.edition import EDITION_FILE, edition_from_text
from grader.practice.feedback import Feedback
from grader.python.code import Code, PaperCode
from grader.python.source.reading import source_from_bytes
from grader.repair.marker import mark_student
from grader.sandbox.executor import Executor
from grader.sandbox.job import Job

# A person plays for longer than a test does.
_PLAYING_SECONDS, _PLAYING_KB = 3, 500


class Request(Struct, frozen=True):
    program: str
    #: The program's own file, and the others that it may use.
    files: dict[str, bytes]
    #: For a run: all that has been typed so far.
    typed: tuple[str, ...] = ()
    seed: int = 0
    #: For marking: also look for the lines to change.
    fixes: bool = False


class Played(Struct, frozen=True):
    #: Since the last input.
    output: str = ""
    is_waiting: bool = False
    reads_to_end: bool = False
    #: Why the program stopped or could not start, and where.
    problem: str = ""
    file: str = ""
    line: int = 0
    has_run: bool = True


class Marked(Struct, frozen=True):
    html: str
    marks: int
    out_of: int
    #: A search for a fix may have something to add.
    can_be_fixed: bool


class Session:
    def __init__(self, edition_text: str, executor: Executor) -> None:
        self._edition, self._executor = (
            edition_from_text(edition_text, Path(EDITION_FILE)),
            executor,
        )
        self._keys = {
            name: self._edition.key(self._edition.questions_on(program))
            for name, program in self._edition.programs.items()
        }
        self._feedback = Feedback(self._edition)

    def run(self, request: str) -> str:
        """Play the program from its start, up to where it next waits.

        A page cannot make a program wait for a person. But chance and the clock are repeatable,
        so running it again with one more input comes to the same thing.
        """
        return msgspec.json.encode(
            self._played(msgspec.json.decode(request, type=Request))
        ).decode()

    def mark(self, request: str) -> str:
        student = self._student(msgspec.json.decode(request, type=Request))
        attempted = [each for each in student.questions if each.status == "attempted"]
        has_lost = any(point.outcome == "missed" for each in attempted for point in each.points)
        marked = Marked(self._feedback.html(student), student.marks, student.out_of, has_lost)
        return msgspec.json.encode(marked).decode()

    def _student(self, request: Request) -> StudentResult:
        with tempfile.TemporaryDirectory() as folder:
            files = {}
            for number, (name, data) in enumerate(request.files.items()):
                files[name] = SubmittedFile(name, Path(folder, str(number)), name)
                files[name].path.write_bytes(data)
            own = files.pop(self._edition.programs[request.program].file_name)
            submission = Submission(
                "Your marks", "you", {request.program: own}, others=tuple(files.values())
            )
            settings = Settings(fixes=request.fixes)
            return mark_student(submission, self._keys[request.program], self._executor, settings)

    def _played(self, request: Request) -> Played:
        program, files = self._edition.programs[request.program], dict(request.files)
        source = source_from_bytes(files.pop(program.file_name), program.file_name)
        if problem := source.problem:
            words = f"{problem.reason} {problem.advice}".strip()
            return Played(problem=words, file=source.name, line=problem.line or 0, has_run=False)
        # With no data of the paper's, the student's copies of those files are the ones used.
        program = replace(program, data={}, limits=_for_playing(program))
        code = Code(source, PaperCode(program, ()), files)
        # Watching any file makes the run close, as Python would, those that were left open.
        job = Job(code.build(), program.limits, request.seed, watched_files=(source.name,))
        replies = iter([(text, False) for text in request.typed])
        transcript = self._executor.run(job, lambda _turn: next(replies, None))
        last, ending = transcript.turns[-1], transcript.ending
        output = last.output if len(transcript.turns) > len(request.typed) else ""
        if ending.normal:
            return Played(output, ending.kind == "waiting", last.reads_to_end)
        problem_words, file, line = _why_stopped(ending, code)
        return Played(output, problem=problem_words, file=file, line=line)


def _for_playing(program: Program) -> Limits:
    limits = program.limits
    return replace(
        limits,
        cpu_seconds=max(limits.cpu_seconds, _PLAYING_SECONDS),
        output_kb=max(limits.output_kb, _PLAYING_KB),
    )


def _why_stopped(ending: Ending, code: Code) -> tuple[str, str, int]:
    stop = stop_of(ending, code)
    what = "was stopped, as it ran for too long" if ending.name == "cpu_seconds" else stop.what
    # Where the marker would ask the teacher, its advice is for the teacher.
    advice = stop.advice if stop.outcome == "missed" else ""
    file, line = (stop.place.file, stop.place.line) if stop.place else ("", 0)
    return f"Your program {what}. {advice}".strip(), file, line
