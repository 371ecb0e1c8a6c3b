"""Makes chance repeatable: one seed for every source of it, and results pinned by subroutine."""

from __future__ import annotations

import random
import sys

from grader.sandbox.child.channel import Channel, frames
from grader.sandbox.child.subroutines import find
from grader.sandbox.child.values import LARGEST_NUMBER, is_simple, is_standard

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, TypeVar

    Value = TypeVar("Value")

_MOST_TRIES = 500
_MOST_RECORDED = 200
_MOST_OPTIONS = 100


class Chance:
    """Installed once, before any run, and seeded in each."""

    def __init__(self) -> None:
        self._generator = random.Random(0)
        self._seed, self._seeded, self._draws = 0, False, 0
        chance = self

        class Repeatable(random.Random):
            def seed(self, *_arguments: Any, **_options: Any) -> None:
                """The run's seed stands, whatever the program asks for."""

            def random(self) -> float:
                return chance._draw()

            def getrandbits(self, bits: int, /) -> int:
                return self._randbelow(1 << bits)

            def _randbelow(self, bound: int) -> int:
                # One draw each, so `randint`, `choice` and `int(random() * n)` all agree.
                return int(chance._draw() * 2**53) * bound >> 53

            def randint(self, a: int, b: int) -> int:
                value = super().randint(a, b)
                return chance._from_range(value, a, b + 1, 1) if chance._is_watched() else value

            def randrange(self, start: int, stop: int | None = None, step: int = 1) -> int:
                value = super().randrange(start, stop, step)
                if not chance._is_watched():
                    return value
                start, stop = (0, start) if stop is None else (start, stop)
                return chance._from_range(value, start, stop, step)

            def choice(self, seq: Any) -> Any:
                place = super().choice(range(len(seq)))
                return chance._from_options(place, seq) if chance._is_watched() else seq[place]

        shared = Repeatable()
        for name in random.__all__:
            if hasattr(shared, name):
                setattr(random, name, getattr(shared, name))
        vars(random).update(Random=Repeatable, SystemRandom=Repeatable)

    def start(self, channel: Channel, job: dict[str, Any]) -> None:
        self._channel = channel
        self._seed, self._seeded, self._draws = job["seed"], False, 0
        self._pins: dict[str, Any] = dict(job["pins"])
        self._forced = job["draws"]
        self._watched = self._pins_running = 0

    def was_used(self) -> bool:
        return self._draws > 0

    def _draw(self) -> float:
        if not self._seeded:
            self._generator.seed(self._seed)
            self._seeded = True
        self._draws += 1
        return self._generator.random()

    def _is_watched(self) -> bool:
        """Whether the call being made is the program's own, and is to be recorded or forced."""
        if self._pins_running or self._watched >= max(_MOST_RECORDED, len(self._forced)):
            return False
        return not is_standard(sys._getframe(2).f_globals.get("__name__"))

    def _from_range(self, value: int, start: int, stop: int, step: int) -> int:
        if max(abs(start), abs(stop), abs(step)) >= LARGEST_NUMBER:
            return value
        numbers = range(int(start), int(stop), int(step))  # Python 3.11 takes 6.0 for 6
        low, high = sorted((numbers[0], numbers[-1]))
        value = self._next_forced(value, lambda forced: type(forced) is int)
        self._record(value=value, low=low, high=high, step=abs(numbers.step))
        return value

    def _from_options(self, place: int, options: Any) -> Any:
        count = len(options)
        listed = [*options] if count <= _MOST_OPTIONS and not hasattr(options, "keys") else []
        if listed and all(map(is_simple, listed)):
            kinds = set(map(type, listed))
            value = self._next_forced(listed[place], lambda new: type(new) in kinds)
            self._record(value=value, options=listed)
            return value
        place = self._next_forced(place, lambda new: type(new) is int and 0 <= new < count)
        self._record(value=place, high=count - 1)
        return options[place]

    def _next_forced(self, drawn: Value, fits: Callable[[Any], bool]) -> Value:
        due = self._forced[self._watched : self._watched + 1]
        self._watched += 1
        return due[0] if due and fits(due[0]) else drawn

    def _record(self, **draw: Any) -> None:
        if self._watched <= _MOST_RECORDED:
            line = self._channel.place([*frames(sys._getframe())]).get("line", 0)
            self._channel.draws.append(draw | {"line": line, "turn": self._channel.waits})

    def pin_what_is_defined(self, namespace: dict[str, Any]) -> None:
        for name in list(self._pins):
            if found := find(namespace, name):
                found.replace(self._pinned(found.function, self._pins.pop(name)))

    def _pinned(self, subroutine: Callable[..., Any], wanted: Any) -> Callable[..., Any]:
        """Draws again until the result is the wanted one, so the real code is still tested."""

        def pinned(*arguments: Any, **options: Any) -> Any:
            draws_before = self._draws
            for _ in range(_MOST_TRIES):
                self._pins_running += 1
                try:
                    result = subroutine(*arguments, **options)
                finally:
                    self._pins_running -= 1
                if (list(result) if isinstance(result, tuple) else result) == wanted:
                    self._draws = draws_before
                    break
                if self._draws == draws_before:
                    break
            return result

        return pinned
