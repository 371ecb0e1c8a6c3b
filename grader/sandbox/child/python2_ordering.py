"""Python 2 can put any two values in order, where Python 3 raises TypeError."""

from __future__ import annotations

import operator

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

    _Function = Callable[..., Any]


def _rank(value: object) -> tuple[int, str]:
    """Unlike things go in this order: None, numbers, then the rest by the name of their type."""
    if value is None or isinstance(value, int | float):
        return value is not None, ""
    return 2, type(value).__name__


def _comparison(test: _Function) -> _Function:
    def compare(self: Ordered, other: Any) -> Any:
        left, right = self.value, other.value if type(other) is Ordered else other
        try:
            return test(left, right)
        except TypeError:
            if hasattr(left, "__cmp__"):
                return test(left.__cmp__(right), 0)
            if type(left) is type(right) and isinstance(left, list | tuple):
                return test([*map(Ordered, left)], [*map(Ordered, right)])
            return test(_rank(left), _rank(right))

    return compare


class Ordered:
    """The left-hand side of `<`, `<=`, `>` or `>=`."""

    __slots__ = ("value",)

    def __init__(self, value: object) -> None:
        self.value: Any = value

    __eq__ = _comparison(operator.eq)
    __lt__ = _comparison(operator.lt)
    __le__ = _comparison(operator.le)
    __gt__ = _comparison(operator.gt)
    __ge__ = _comparison(operator.ge)


def cmp(left: object, right: object) -> int:
    return int(Ordered(left) > right) - int(Ordered(left) < right)


def sort_key(key: _Function | None, cmp: _Function | None = None) -> _Function:
    ordered: _Function = Ordered
    if cmp:
        from functools import cmp_to_key

        ordered = cmp_to_key(cmp)
    return lambda item: ordered(key(item) if key else item)


def old_sort(
    items: list[Any], cmp: _Function | None = None, key: _Function | None = None, reverse: int = 0
) -> None:
    items.sort(key=sort_key(key, cmp), reverse=bool(reverse))


def old_sorted(iterable: Iterable[Any], *options: Any, **named: Any) -> list[Any]:
    items = list(iterable)
    old_sort(items, *options, **named)
    return items
