"""Stops a program that uses too much, while the line that it is on can still be told."""

from __future__ import annotations

import _thread
import os
import sys
from time import process_time, sleep

from grader.sandbox.child.channel import Channel

TYPE_CHECKING = False
if TYPE_CHECKING:
    import signal
    from types import FrameType
    from typing import Any
else:
    import _signal as signal  # `signal` itself imports `enum`

if sys.platform != "win32" and sys.platform != "emscripten":
    import resource

_TICK_SECONDS = 0.02
_MEGABYTE = 1024 * 1024
_PYTHON_ITSELF_MB = 60


class Watchdog:
    """Looks in on the program at every tick."""

    def __init__(self, channel: Channel, limits: dict[str, Any]) -> None:
        self._channel = channel
        self._limits = limits
        self._waits = 0
        self.restart()

    def restart(self) -> None:
        self._cpu_before = process_time()
        self._busy_ticks = 0
        if sys.platform != "win32":
            signal.setitimer(signal.ITIMER_PROF, _last_resort(self._limits))

    def tick(self, _signal_number: int, frame: FrameType | None) -> None:
        if self._channel.waiting:
            return
        if self._waits != self._channel.waits:
            self._waits, self._busy_ticks = self._channel.waits, 0
        # Ticks are counted, not timed: one that a loaded machine misses is not held against it.
        self._busy_ticks += 1
        if exceeded := self._exceeded():
            self._channel.stop("limit", exceeded, frame)

    def _exceeded(self) -> str:
        if process_time() - self._cpu_before > self._limits["cpu_seconds"]:
            return "cpu_seconds"
        if self._busy_ticks * _TICK_SECONDS > self._limits["wall_seconds"]:
            return "wall_seconds"
        if sys.platform == "darwin":  # which refuses RLIMIT_AS, and counts in bytes
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
            if peak > (self._limits["memory_mb"] + _PYTHON_ITSELF_MB) * _MEGABYTE:
                return "memory_mb"
        if sys.platform == "win32" and self._largest_file() > self._limits["file_kb"] * 1000:
            return "file_kb"
        return ""

    def _largest_file(self) -> int:
        try:
            return max(
                os.stat(os.path.join(parent, name)).st_size
                for parent, _, names in os.walk(self._channel.folder)
                for name in names
            )
        except (ValueError, OSError):  # no files, or one has just been removed
            return 0


def _last_resort(limits: dict[str, Any]) -> float:
    """A loop inside C code never sees a tick, so the system ends it a little later."""
    return float(limits["cpu_seconds"]) * 1.25 + 0.2


def impose(channel: Channel, limits: dict[str, Any]) -> Watchdog:
    watchdog = Watchdog(channel, limits)
    if sys.platform == "win32":
        _thread.start_new_thread(_tick_in_thread, (watchdog, _thread.get_ident()))
        return watchdog
    signal.signal(signal.SIGALRM, watchdog.tick)
    signal.setitimer(signal.ITIMER_REAL, _TICK_SECONDS, _TICK_SECONDS)
    for kind, most in (
        (resource.RLIMIT_CPU, int(_last_resort(limits)) + 2),
        (resource.RLIMIT_AS, (limits["memory_mb"] + _PYTHON_ITSELF_MB) * _MEGABYTE),
        (resource.RLIMIT_FSIZE, limits["file_kb"] * 1000),
        (resource.RLIMIT_CORE, 0),
    ):
        try:
            resource.setrlimit(kind, (most, most))
        except (ValueError, OSError):  # refused here, or already lower
            continue
    return watchdog


def _tick_in_thread(watchdog: Watchdog, main_thread: int) -> None:
    while True:
        sleep(_TICK_SECONDS)
        watchdog.tick(0, sys._current_frames().get(main_thread))
