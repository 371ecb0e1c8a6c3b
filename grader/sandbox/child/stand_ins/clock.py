"""One simulated clock behind every way of asking the date or the time, and of waiting."""

from __future__ import annotations

import _datetime  # type: ignore[import-not-found]  # `datetime` is slow to import on 3.11
import _thread
import gc
import sys
import time
from time import sleep as _really_sleep

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_SECOND = 1_000_000_000
_START = 1_781_519_400 * _SECOND  # Monday 15 June 2026, 10:30 UTC
_LOOK = _SECOND // 1000
_THREADS_TURN_SECONDS = 0.1
_READERS = {"time", "monotonic", "perf_counter", "clock_gettime", "process_time", "thread_time"}


class Clock:
    """Installed once, before any run, and reset in each."""

    def __init__(self) -> None:
        self.reset()
        now = _in_seconds(self._read)
        local, strftime = _or_current(time.localtime, now), time.strftime
        functions: dict[str, Any] = {
            "sleep": self._sleep,
            "localtime": local,
            "gmtime": _or_current(time.gmtime, now),
            "ctime": _or_current(time.ctime, now),
            "asctime": _or_current(time.asctime, local),
            "strftime": lambda form, when=None: strftime(form, when or local()),
        }
        for name in vars(time).keys() & _READERS:
            read = self._read_elapsed if name.endswith("_time") else self._read
            functions |= {name: _in_seconds(read), f"{name}_ns": read}
        # A plain function would bind as a method in a class that holds it, as `logging`'s does.
        vars(time).update({name: staticmethod(each) for name, each in functions.items()})
        _give_class_methods(_datetime.date, today=lambda cls: cls.fromtimestamp(now()))
        _give_class_methods(
            _datetime.datetime,
            now=lambda cls, tz=None: cls.fromtimestamp(now(), tz),
            utcnow=lambda cls: cls.fromtimestamp(now(), _datetime.UTC).replace(tzinfo=None),
        )

    def reset(self) -> None:
        self._now = _START

    def _read(self, _which_clock: int = 0) -> int:
        # Every look moves the clock on, so a loop that watches it ends, and always alike.
        self._now += _LOOK
        return self._now

    def _read_elapsed(self) -> int:
        return self._read() - _START

    def _sleep(self, seconds: float) -> None:
        if seconds < 0:
            raise ValueError("sleep length must be non-negative")
        self._now += round(seconds * _SECOND)

    def drive_event_loops(self, base_events: Any) -> None:
        """An `asyncio` loop with nothing to do goes straight to its next timer."""
        run_once = base_events.BaseEventLoop._run_once

        def run_once_without_waiting(loop: Any) -> None:
            timers = [timer.when() for timer in loop._scheduled if not timer.cancelled()]
            if timers and not loop._ready and _thread._count():
                _really_sleep(_THREADS_TURN_SECONDS)  # one of them may be about to finish
            if timers and not loop._ready and not loop._stopping:
                self._sleep(max(0, min(timers) - loop.time()))
            run_once(loop)

        base_events.BaseEventLoop._run_once = run_once_without_waiting

    def drive_timeouts(self, threading: Any) -> None:
        """Events and queues wait like this. With one thread, only the timeout can end that."""
        wait = threading.Condition.wait

        def wait_by_this_clock(condition: Any, timeout: float | None = None) -> bool:
            if timeout is None:
                return bool(wait(condition))
            if not (woken := bool(wait(condition, timeout if _thread._count() else 0))):
                self._sleep(max(0, timeout))
            return woken

        threading.Condition.wait = wait_by_this_clock


def _in_seconds(read: Callable[..., int]) -> Callable[..., float]:
    return lambda *clock: read(*clock) / _SECOND


def _or_current(convert: Callable[[Any], Any], current: Callable[[], Any]) -> Callable[..., Any]:
    return lambda when=None: convert(current() if when is None else when)


def _give_class_methods(kind: type, **methods: Callable[..., Any]) -> None:
    """A class written in C refuses `setattr`, and a subclass would show in every `repr`."""
    (members,) = gc.get_referents(vars(kind))
    members.update({name: classmethod(method) for name, method in methods.items()})
    getattr(sys, "_clear_internal_caches", sys._clear_type_cache)()
