"""What marking needs of anything that runs programs."""

from collections.abc import Callable, Hashable
from typing import Protocol

from grader.model.transcript import CallResults, Transcript, Turn
from grader.sandbox.job import Job

#: Given the turn that now waits: what to type and whether it is extra, or None to stop.
Typist = Callable[[Turn], tuple[str, bool] | None]


class Executor(Hashable, Protocol):
    """Runs jobs, one at a time: `Driver` in processes, and `BrowserExecutor` in a web page."""

    def run(self, job: Job, typist: Typist) -> Transcript:
        """Run a program, with `typist` at its keyboard."""

    def call(self, job: Job) -> CallResults:
        """Evaluate the job's `calls`."""
