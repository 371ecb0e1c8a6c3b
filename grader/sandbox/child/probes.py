"""`__note__` and `__step__`, which the grader puts into a program to watch it run."""

from __future__ import annotations

import builtins

from grader.sandbox.child.channel import Channel
from grader.sandbox.child.values import is_simple

_MOST_VALUES = 12
_MOST_NOTES = 100_000


class Probes:
    """Made for each run."""

    def __init__(self, channel: Channel, most_steps: int) -> None:
        self._channel = channel
        self._most_steps = most_steps or float("inf")
        self.begin_case(-1)
        vars(builtins).update(__note__=self._note, __step__=self._step)

    def begin_case(self, case: int) -> None:
        self._case, self._steps = case, 0
        self._seen: dict[str, set[object]] = {}

    def _note(self, key: str, value: object) -> None:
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
