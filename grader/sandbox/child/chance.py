"""Makes chance repeatable: one seed for every source of it, and results pinned by subroutine."""

from __future__ import annotations

import random

from grader.sandbox.child.subroutines import find

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_MOST_TRIES = 500


class Chance:
    """Installed once, before any run, and seeded in each."""

    def __init__(self) -> None:
        self._draws = 0
        self._seed = 0
        self._seeded = False
        self._generator = random.Random(0)
        self._pins: dict[str, Any] = {}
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

        shared = Repeatable()
        for name in random.__all__:
            if hasattr(shared, name):
                setattr(random, name, getattr(shared, name))
        vars(random).update(Random=Repeatable, SystemRandom=Repeatable)

    def start(self, seed: int, pins: dict[str, Any]) -> None:
        self._seed, self._pins = seed, dict(pins)
        self._draws, self._seeded = 0, False

    def was_used(self) -> bool:
        return self._draws > 0

    def _draw(self) -> float:
        if not self._seeded:
            self._generator.seed(self._seed)
            self._seeded = True
        self._draws += 1
        return self._generator.random()

    def pin_what_is_defined(self, namespace: dict[str, Any]) -> None:
        for name in list(self._pins):
            if found := find(namespace, name):
                found.replace(self._pinned(found.function, self._pins.pop(name)))

    def _pinned(self, subroutine: Callable[..., Any], wanted: Any) -> Callable[..., Any]:
        """Draws again until the result is the wanted one, so the real code is still tested."""

        def pinned(*arguments: Any, **options: Any) -> Any:
            draws_before = self._draws
            for _ in range(_MOST_TRIES):
                result = subroutine(*arguments, **options)
                if (list(result) if isinstance(result, tuple) else result) == wanted:
                    self._draws = draws_before
                    break
                if self._draws == draws_before:
                    break
            return result

        return pinned
