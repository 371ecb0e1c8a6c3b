"""Watches a program run: by `__note__` and `__step__`, which are put into it, or by tracing."""

from __future__ import annotations

import builtins
import sys

from grader.sandbox.child.channel import Channel
from grader.sandbox.child.tracing import Tracer
from grader.sandbox.child.values import is_simple

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType
    from typing import Any

LINES = "lines"  # as in grader.sandbox.job, which cannot be imported here
_MOST_VALUES = 12
_MOST_NOTES = 100_000


class EndlessError(BaseException):
    """A tryout has run more lines than it may."""


class Probes:
    """Made for each run."""

    def __init__(self, channel: Channel, most_steps: int, tryout: dict[str, Any] | None) -> None:
        self._channel, self._tryout = channel, tryout
        self._most_steps = most_steps or float("inf")
        self.begin_case(-1)
        vars(builtins).update(__note__=self._note, __step__=self._step)

    def begin_case(self, case: int) -> None:
        self._case, self._steps, self._waits = case, 0, 0
        self._seen: dict[str, set[object]] = {}
        sys.settrace(self._tracer(**self._tryout) if self._tryout else None)

    def _tracer(self, most_lines: int, notes_lines: bool, watched: Any, **_: object) -> Any:
        if watched is not None:
            return Tracer(self._channel, watched, most_lines)
        channel, left, waits, seen = self._channel, most_lines, 0, set[int]()
        file, unsent = channel.file_name, list[int]()

        def on_line(frame: FrameType, _event: str, _argument: object) -> Any:
            nonlocal left, waits, unsent
            if notes_lines and frame.f_lineno not in seen:
                if not (seen and channel.notes):
                    unsent = []
                    channel.notes.append((self._case, LINES, unsent))
                seen.add(frame.f_lineno)
                unsent.append(frame.f_lineno)
            if (left := left - 1) < 0:
                if waits == channel.waits:
                    raise EndlessError
                left, waits = most_lines, channel.waits
            return on_line

        def on_call(frame: FrameType, _event: str, _argument: object) -> Any:
            # To ask for a frame's code is audited, and so is slow.
            is_a_library = frame.f_globals.get("__package__")
            return None if is_a_library or frame.f_code.co_filename != file else on_line

        return on_call

    def _note(self, key: str, value: object) -> None:
        if self._waits != self._channel.waits:
            self._waits, self._seen = self._channel.waits, {}
        seen = self._seen.setdefault(key, set())
        # With its type, because 1, 1.0 and True are equal.
        if len(seen) < _MOST_VALUES and is_simple(value) and (type(value), value) not in seen:
            seen.add((type(value), value))
            if len(self._channel.notes) < _MOST_NOTES:
                self._channel.notes.append((self._case, str(key), value))

    def _step(self) -> None:
        self._steps += 1
        if self._steps > self._most_steps:
            self._channel.stop_and_stay("limit", "cpu_seconds")
