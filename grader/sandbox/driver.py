"""Drives one program through pexpect, turn by turn, and records its transcript."""

import os
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from time import monotonic
from typing import Any, Protocol

import msgspec
from pexpect import EOF, TIMEOUT

from grader.model.limits import Limits
from grader.model.transcript import END_OF_INPUT, CallResults, Draw, Ending, Transcript, Turn
from grader.model.wording import printable
from grader.sandbox import interpreter
from grader.sandbox.job import Job

#: Given the turn that now waits: what to type and whether it is extra, or None to stop.
Typist = Callable[[Turn], tuple[str, bool] | None]

_LONGEST_MESSAGE = 20_000_000
_NO_CASE = -1
# The system's own CPU limit counts all of a process's runs, and has this much to spare.
_LONGEST_REUSE_SECONDS = 1
_ESCAPES = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|[()].|[0-~])")
_ERASED = re.compile(r"[^\n\x08]\x08")


class Route(Protocol):
    """A way of starting programs, one at a time."""

    @property
    def layers(self) -> tuple[str, ...]:
        """The containment that its programs run under."""

    def start(self, job: bytes, limits: Limits) -> None: ...

    def read(self, timeout: float) -> bytes:
        """Raises pexpect's EOF or TIMEOUT."""

    def send(self, data: bytes) -> None: ...

    def stop(self) -> None:
        """End the program and all that it started."""

    def last_ending(self) -> Ending:
        """How the stopped program ended, for one that did not say so itself."""

    def close(self) -> None: ...


class _Message(msgspec.Struct, frozen=True):
    """From the launcher. It shares a process with the student, so this is read as data only."""

    ending: Ending
    by_chance: bool = False
    files: dict[str, str] = {}
    calls: CallResults | None = None
    reads_to_end: bool = False
    #: The run is over, but its process can be used again.
    stays: bool = False
    #: Since the last message. A note is a case, a key and a value.
    draws: tuple[Draw, ...] = ()
    notes: tuple[tuple[int, str, Any], ...] = ()


_decode_message = msgspec.json.Decoder(_Message).decode


class Driver:
    """Runs jobs, one at a time. Close it when done."""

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
        turns: list[Turn] = []
        noted: list[dict[str, list[Any]]] = []
        typed, extra = None, False
        with self._started(job) as run:
            while True:
                output, message = run.next_message()
                ending = message.ending
                noted.append(run.last_notes)
                if ending.kind != "waiting":
                    turns.append(Turn(typed, output, extra=extra))
                    break
                place = ending.name, ending.file, ending.line
                turns.append(Turn(typed, output, *place, extra, message.reads_to_end))
                if (reply := typist(turns[-1])) is None:
                    ending = Ending("waiting")
                    break
                typed, extra = reply
                if len(turns) > len(job.typed_ahead):
                    run.type(typed)
        if run.was_cut_off and job.typed_ahead and job.build.repeatable:
            # It may have died with turns that it had yet to tell of.
            return self.run(msgspec.structs.replace(job, typed_ahead=()), _again(turns, typist))
        notes = run.notes.get(_NO_CASE, {})
        draws, by_turn = tuple(run.draws), tuple(noted) if notes else ()
        return Transcript(
            tuple(turns), ending, message.files, message.by_chance, draws, notes, by_turn
        )

    def call(self, job: Job) -> CallResults:
        with self._started(job) as run:
            _, message = run.next_message()
        notes = {case: noted for case, noted in run.notes.items() if case != _NO_CASE}
        results = message.calls or CallResults()
        return msgspec.structs.replace(results, ending=message.ending, notes=notes)

    @contextmanager
    def _started(self, job: Job) -> Iterator["_Run"]:
        run, self._kept = self._kept, None
        if run and not run.begin_again(job):
            run.stop()
            run = None
        run = run or _Run(self._route, job)
        try:
            yield run
            self._kept = run if run.is_reusable else None
        finally:
            if self._kept is None:
                run.stop()


class _Run:
    """One started process, and what it has written that has not been dealt with yet."""

    def __init__(self, route: Route, job: Job) -> None:
        self._route, self._job, self._born = route, job, monotonic()
        self._marker = b"\0" + os.urandom(12).hex().encode()
        self._unread = bytearray()
        self._begin()
        # The launcher applies the limits and can name the line. This and `_room` stand behind it.
        self._patience = 2 * max(job.limits.wall_seconds, job.limits.cpu_seconds) + 20
        self._running, self.is_reusable, self.was_cut_off = True, False, False
        packed = interpreter.packed(job, self._marker)
        route.start(packed, job.limits)

    def _begin(self) -> None:
        self._room = self._job.limits.output_kb * 1000 + 1000
        self.draws: list[Draw] = []
        self.notes: dict[int, dict[str, list[Any]]] = {}

    def begin_again(self, job: Job) -> bool:
        """Run the very same build again in this process, if that is what `job` asks for."""
        first = self._job
        if job.build is not first.build or job.limits != first.limits or not _is_repeatable(job):
            return False
        if monotonic() - self._born > _LONGEST_REUSE_SECONDS:
            return False
        self._begin()
        self._route.send(interpreter.run_again(job, self._marker))
        return True

    def type(self, text: str) -> None:
        line = self._marker if text == END_OF_INPUT else text.encode("utf-8", "replace")
        self._route.send(line + b"\n")

    def stop(self) -> None:
        if self._running:
            self._running = False
            self._route.stop()

    def next_message(self) -> tuple[str, _Message]:
        """The output up to the launcher's next message, and that message."""
        deadline = monotonic() + self._patience
        start, self.is_reusable = -1, False
        self.last_notes: dict[str, list[Any]] = {}
        while True:
            if start < 0:
                start = self._unread.find(self._marker)
            if start >= 0 and (end := self._unread.find(b"\n", start)) >= 0:
                return self._take(start, end)
            if len(self._unread) > (self._room if start < 0 else _LONGEST_MESSAGE):
                return self._cut_off(start, Ending("limit", "output_kb"))
            try:
                self._unread += self._route.read(max(0, deadline - monotonic()))
            except TIMEOUT:
                return self._cut_off(start, Ending("limit", "wall_seconds"))
            except EOF:
                self.stop()
                return self._cut_off(start, self._route.last_ending())

    def _take(self, start: int, end: int) -> tuple[str, _Message]:
        output, body = self._unread[:start], self._unread[start + len(self._marker) : end]
        del self._unread[: end + 1]
        self._room -= start
        try:
            message = _decode_message(body)
        except (msgspec.DecodeError, RecursionError):
            message = _Message(Ending("blocked", "system"))
        self.draws += message.draws
        for case, key, value in message.notes:
            self.notes.setdefault(case, {}).setdefault(key, []).append(_with_tuples(value))
            self.last_notes.setdefault(key, []).append(_with_tuples(value))
        stays = message.stays or message.ending.kind == "waiting"
        self.is_reusable = stays and _is_repeatable(self._job)
        return screen_text(output), message

    def _cut_off(self, start: int, ending: Ending) -> tuple[str, _Message]:
        self.was_cut_off = True
        return screen_text(self._unread[: self._room if start < 0 else start]), _Message(ending)


def _again(turns: Sequence[Turn], typist: Typist) -> Typist:
    """Types what was typed in these turns, and then lets `typist` go on."""
    typed = iter([(turn.typed or "", turn.extra) for turn in turns[1:]])
    return lambda turn: next(typed, None) or typist(turn)


def _with_tuples(value: Any) -> Any:
    """JSON has made a list of what was a tuple."""
    return tuple(value) if isinstance(value, list) else value


def _is_repeatable(job: Job) -> bool:
    # Another process could leave a file behind.
    if job.watched_files or job.limits.processes:
        return False
    return job.build.repeatable and (not job.calls or job.calls.repeatable)


def screen_text(output: bytes | bytearray) -> str:
    """What a person would read: no colours, cursor moves, bells or rubbed-out letters."""
    text = output.decode("utf-8", "replace")
    if text.replace("\n", "").isprintable():
        return text
    text = "\n".join(map(_as_last_drawn, _ESCAPES.sub("", text).split("\n")))
    for _ in range(100):
        text, erased = _ERASED.subn("", text)
        if not erased:
            break
    return printable(re.sub("[\x07\x08\x0c]", "", text)).expandtabs()


def _as_last_drawn(line: str) -> str:
    """The last frame of a line that is redrawn after carriage returns."""
    frames = [frame for frame in line.split("\r") if frame.strip()]
    return frames[-1] if frames else ""
