"""The executor in a web page, where programs run in a second Python beside the grader's own."""

from collections.abc import Callable
from typing import Protocol

from grader.model.transcript import CallResults, Ending, Transcript
from grader.sandbox import interpreter
from grader.sandbox.executor import Typist
from grader.sandbox.job import Job
from grader.sandbox.messages import Dialogue, Inbox, no_typist

# For a program that did not say how it ended, by what the process says of it.
_ENDINGS = {
    "too long": Ending("limit", "cpu_seconds"),
    # A browser's stack is far smaller than a computer's, so the program may well be right.
    "too deep": Ending("unsupported", "stack"),
    "starved": Ending("limit", "wall_seconds"),
}
_BROKEN = Ending("crashed", "SystemError", "Python itself stopped")


class InterruptError(BaseException):
    """The user wants no more of what is being run or marked. No marking code may catch this."""


class Output(Protocol):
    def to_bytes(self) -> bytes: ...


class Process(Protocol):
    """What process.js makes of the second Python, as Pyodide presents it."""

    def run(
        self,
        job: bytes,
        hear: Callable[[Output], bytes | None],
        *,
        afresh: bool,
        cpu_seconds: float,
        memory_mb: int,
        file_kb: int,
    ) -> str:
        """Run a job to its end, and say how it ended: "ready" if it can run another.

        `hear` is given all that is written, and gives what to type, or None to end the process.
        """


class BrowserExecutor:
    """A page cannot wait for a program, so here the program calls on the typist as it goes."""

    def __init__(self, process: Process) -> None:
        self._process = process
        self._kept: Inbox | None = None

    def run(self, job: Job, typist: Typist) -> Transcript:
        return self._play(job, typist).transcript()

    def call(self, job: Job) -> CallResults:
        return self._play(job, no_typist).call_results()

    def _play(self, job: Job, typist: Typist) -> Dialogue:
        inbox, self._kept = self._kept, None
        if inbox and inbox.can_run_again(job):
            inbox.begin_run()
            packed, afresh = interpreter.packed_settings(job), False
        else:
            inbox = Inbox(job)
            packed, afresh = interpreter.packed(job, inbox.marker), True
        dialogue = Dialogue(job, typist)
        outcome = self._process.run(
            packed,
            lambda output: _reply(output.to_bytes(), inbox, dialogue),
            afresh=afresh,
            cpu_seconds=job.limits.cpu_seconds,
            memory_mb=job.limits.memory_mb,
            file_kb=job.limits.file_kb,
        )
        if outcome == "interrupted":
            raise InterruptError
        if not dialogue.is_over:
            dialogue.hear(*inbox.cut_off(_ENDINGS.get(outcome, _BROKEN)), inbox.marker)
        elif outcome == "ready":
            self._kept = inbox
        return dialogue


def _reply(output: bytes, inbox: Inbox, dialogue: Dialogue) -> bytes | None:
    if dialogue.is_over:  # it was told to make way, and has gone on regardless
        return None
    inbox.add(output)
    reply = b""
    while not dialogue.is_over and (taken := inbox.take()):
        reply += dialogue.hear(*taken, inbox.marker)
    if not dialogue.is_over:
        return reply
    return interpreter.make_way(inbox.marker) if inbox.is_reusable and inbox.is_empty else None
