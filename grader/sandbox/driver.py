"""Drives one program in a process of its own, turn by turn, and records its transcript."""

import sys
from collections.abc import Sequence
from pathlib import Path
from time import monotonic
from typing import Protocol

from msgspec.structs import replace

from grader.model.limits import Limits
from grader.model.transcript import CallResults, Ending, Transcript
from grader.sandbox import interpreter
from grader.sandbox.executor import Typist
from grader.sandbox.job import Job
from grader.sandbox.messages import Dialogue, Inbox, Message, no_typist
from grader.sandbox.scratch import check_room

# The system's own CPU limit counts all of a process's runs, and has this much to spare.
_LONGEST_REUSE_SECONDS = 1


class Route(Protocol):
    """A way of starting programs, one at a time."""

    @property
    def layers(self) -> tuple[str, ...]:
        """The containment that its programs run under."""

    def start(self, job: bytes, limits: Limits) -> None: ...

    def read(self, timeout: float) -> bytes:
        """Raises EOFError or TimeoutError."""

    def send(self, data: bytes) -> None: ...

    def stop(self) -> None:
        """End the program and all that it started."""

    def last_ending(self) -> Ending:
        """How the stopped program ended, for one that did not say so itself."""

    def close(self) -> None: ...


class Driver:
    """The executor on a computer. Close it when done."""

    def __init__(self, hidden: Sequence[Path] = (), *, pipes: bool = False) -> None:
        """Programs cannot read the `hidden` paths, even among Python's own files."""
        self._route: Route
        self._kept: _Run | None = None
        if sys.platform != "win32" and not pipes:
            from grader.sandbox.forking import ForkingRoute

            self._route = ForkingRoute(hidden)
        else:
            from grader.sandbox.piping import PipingRoute

            self._route = PipingRoute(hidden)

    @property
    def layers(self) -> tuple[str, ...]:
        return self._route.layers

    def close(self) -> None:
        if self._kept:
            self._kept.stop()
        self._route.close()

    def run(self, job: Job, typist: Typist) -> Transcript:
        dialogue, inbox = self._play(job, typist)
        if inbox.was_cut_off and job.typed_ahead and job.build.repeatable:
            # It may have died with turns that it had yet to tell of.
            return self.run(replace(job, typed_ahead=()), dialogue.from_the_start())
        return dialogue.transcript()

    def call(self, job: Job) -> CallResults:
        dialogue, _ = self._play(job, no_typist)
        return dialogue.call_results()

    def _play(self, job: Job, typist: Typist) -> tuple[Dialogue, Inbox]:
        """In the last run's process, if that will start again, or else in a new one."""
        kept, self._kept = self._kept, None
        if kept and kept.begin_again(job):
            dialogue = self._follow(kept, Dialogue(job, typist))
            if kept.inbox.has_begun:
                return dialogue, kept.inbox
        elif kept:
            kept.stop()
        run = _Run(self._route, job)
        return self._follow(run, Dialogue(job, typist)), run.inbox

    def _follow(self, run: "_Run", dialogue: Dialogue) -> Dialogue:
        try:
            run.follow(dialogue)
            if not run.inbox.is_reusable:  # one that is can write no file
                check_room()
            self._kept = run if run.inbox.is_reusable else None
        finally:
            if self._kept is None:
                run.stop()
        return dialogue


class _Run:
    """One started process."""

    def __init__(self, route: Route, job: Job) -> None:
        self._route, self._born, self.inbox = route, monotonic(), Inbox(job)
        # The launcher applies the limits and can name the line. This stands behind it.
        self._patience = 2 * max(job.limits.wall_seconds, job.limits.cpu_seconds) + 20
        self._running = True
        route.start(interpreter.packed(job, self.inbox.marker), job.limits)

    def begin_again(self, job: Job) -> bool:
        """Run the same build again in this process, if that is what `job` asks for."""
        if not self.inbox.can_run_again(job) or monotonic() - self._born > _LONGEST_REUSE_SECONDS:
            return False
        self.inbox.begin_run()
        self._route.send(interpreter.run_again(job, self.inbox.marker))
        return True

    def follow(self, dialogue: Dialogue) -> None:
        while not dialogue.is_over:
            if line := dialogue.hear(*self._next_message(), self.inbox.marker):
                self._route.send(line)

    def stop(self) -> None:
        if self._running:
            self._running = False
            self._route.stop()

    def _next_message(self) -> tuple[str, Message]:
        deadline = monotonic() + self._patience
        while (taken := self.inbox.take()) is None:
            try:
                self.inbox.add(self._route.read(max(0, deadline - monotonic())))
            except TimeoutError:
                return self.inbox.cut_off(Ending("limit", "wall_seconds"))
            except EOFError:
                self.stop()
                return self.inbox.cut_off(self._route.last_ending())
        return taken
