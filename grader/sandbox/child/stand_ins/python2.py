"""Python 2's built-ins, and the helpers that a converted Python 2 program calls.

No name here hides a Python 3 built-in, so Python 3 code can share the program's namespace.
"""

from __future__ import annotations

import builtins
import math
import operator
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

    _Function = Callable[..., Any]


def _swap_soft_space(stream: Any, due: bool) -> bool:
    """Whether a space was due before the next item. Python 2 keeps this on the file too."""
    was_due = getattr(stream, "softspace", False)
    stream.softspace = due
    return was_due


class _Print:
    """`print a, b` is `_Print().item(a).item(b).end_line()`."""

    def __init__(self, file: Any = None) -> None:
        self._stream = sys.stdout if file is None else file

    def item(self, value: object) -> _Print:
        text = _str(value)
        was_due = _swap_soft_space(self._stream, not text.endswith(("\t", "\n", "\r")))
        self._stream.write(" " * was_due + text)
        return self

    def end_line(self, text: str = "\n") -> None:
        _swap_soft_space(self._stream, False)
        self._stream.write(text)


def _raw_input(prompt: object = "") -> str:
    return builtins.input(" " * _swap_soft_space(sys.stdout, False) + _str(prompt))


def _input(prompt: object = "") -> Any:
    """What is typed is worked out as an expression, among the caller's variables."""
    caller = sys._getframe(1)
    return eval(_raw_input(prompt).strip(), caller.f_globals, caller.f_locals)


def _str(value: object = "") -> str:
    return format(value, ".12") if isinstance(value, float) else str(value)


class _ShortFloat(float):
    def __str__(self) -> str:
        return _str(float(self))


def _formatted(value: object) -> Any:
    """`value`, ready to be put into a string by `%` or `format`."""
    if type(value) is tuple:
        return tuple(_ShortFloat(item) if type(item) is float else item for item in value)
    return _ShortFloat(value) if type(value) is float else value


def _round(number: float, ndigits: int = 0) -> float:
    """Halves go away from zero, and the result is always a float."""
    top, bottom = abs(float(number)).as_integer_ratio()
    up, down = 10 ** max(ndigits, 0), 10 ** max(-ndigits, 0)
    units = (2 * top * up + bottom * down) // (2 * bottom * down)
    return math.copysign(units * down / up, number)


class _Divisor:
    """The right-hand side of `/` or `/=`."""

    def __init__(self, value: Any) -> None:
        self.value = value

    def __rtruediv__(self, dividend: Any) -> Any:
        if isinstance(dividend, int) and isinstance(self.value, int):
            return dividend // self.value
        return dividend / self.value


def _rank(value: object) -> tuple[int, str]:
    """Unlike things go in this order: None, numbers, then the rest by the name of their type."""
    if value is None or isinstance(value, int | float):
        return value is not None, ""
    return 2, type(value).__name__


def _comparison(test: _Function) -> _Function:
    def compare(self: _Ordered, other: Any) -> Any:
        left, right = self.value, other.value if type(other) is _Ordered else other
        try:
            return test(left, right)
        except TypeError:
            if hasattr(left, "__cmp__"):
                return test(left.__cmp__(right), 0)
            if type(left) is type(right) and isinstance(left, list | tuple):
                return test([*map(_Ordered, left)], [*map(_Ordered, right)])
            return test(_rank(left), _rank(right))

    return compare


class _Ordered:
    """The left-hand side of `<`, `<=`, `>` or `>=`, which can be compared with anything."""

    def __init__(self, value: object) -> None:
        self.value: Any = value

    __eq__ = _comparison(operator.eq)
    __lt__ = _comparison(operator.lt)
    __le__ = _comparison(operator.le)
    __gt__ = _comparison(operator.gt)
    __ge__ = _comparison(operator.ge)


def _sort_key(key: _Function | None, cmp: _Function | None = None) -> _Function:
    from functools import cmp_to_key

    ordered: _Function = cmp_to_key(cmp) if cmp else _Ordered
    return lambda item: ordered(key(item) if key else item)


def _sorted(items: Iterable[Any], cmp: Any = None, key: Any = None, reverse: int = 0) -> list[Any]:
    return sorted(items, key=_sort_key(key, cmp), reverse=bool(reverse))


def _sort(items: list[Any], *options: Any, **named: Any) -> None:
    items[:] = _sorted(items, *options, **named)


def _filter(function: _Function | None, items: Iterable[Any]) -> Iterable[Any]:
    kept = list(filter(function, items))
    return "".join(kept) if isinstance(items, str) else kept


def _open(name: str, mode: str = "r", buffering: int = -1) -> Any:
    """Python 2 reads and writes strings in every mode. Only `pickle` now needs bytes."""
    if "b" in mode and "pickle" in sys.modules:
        return open(name, mode)
    return open(name, mode.replace("b", "").replace("U", "") or "r")


# By the Python 3 function that each one stands in for.
_CHANGED_FUNCTIONS: dict[object, _Function] = {
    filter: _filter,
    map: lambda function, *iterables: list(map(_builtin(function), *iterables)),
    math.ceil: lambda number: float(math.ceil(number)),
    math.floor: lambda number: float(math.floor(number)),
    max: lambda *values, key=None: max(*values, key=_sort_key(key)),
    min: lambda *values, key=None: min(*values, key=_sort_key(key)),
    print: lambda *values, **options: print(*map(_str, values), **options),
    range: lambda *limits: list(range(*limits)),
    round: _round,
    sorted: _sorted,
    str: _str,
    zip: lambda *iterables: list(zip(*iterables, strict=False)),
}
_METHODS: dict[str, tuple[type, _Function]] = {
    "has_key": (dict, operator.contains),
    "items": (dict, lambda mapping: list(mapping.items())),
    "keys": (dict, list),
    "values": (dict, lambda mapping: list(mapping.values())),
    "iteritems": (dict, lambda mapping: iter(mapping.items())),
    "iterkeys": (dict, iter),
    "itervalues": (dict, lambda mapping: iter(mapping.values())),
    "sort": (list, _sort),
    "format": (str, lambda text, *values, **named: text.format(*_formatted(values), **named)),
}
# The functions of `string` that are missing here are methods of `str` now.
_MODULE_ATTRIBUTES: dict[str, _Function] = {
    "string.join": lambda module: lambda words, sep=" ": sep.join(words),
    "string.letters": lambda module: module.ascii_letters,
    "string.lowercase": lambda module: module.ascii_lowercase,
    "string.uppercase": lambda module: module.ascii_uppercase,
    "sys.maxint": lambda module: module.maxsize,
    "time.clock": lambda module: module.perf_counter,
}


def _builtin(value: Any) -> Any:
    """Python 2's version if `value` is a built-in that changed, and otherwise `value` itself."""
    if value is builtins.input:  # the launcher replaces these after this module is loaded
        return _input
    if value is builtins.open:
        return _open
    return _CHANGED_FUNCTIONS.get(value, value) if type(value) in (type, type(len)) else value


class _Object:
    """Stands in for an object while one attribute that Python 3 changed is looked up."""

    def __init__(self, owner: object) -> None:
        self.owner = owner

    def __getattribute__(self, name: str) -> Any:
        owner = object.__getattribute__(self, "owner")
        if isinstance(owner, type(sys)):
            if find := _MODULE_ATTRIBUTES.get(f"{owner.__name__}.{name}"):
                return find(owner)
            is_gone = owner.__name__ == "string" and not hasattr(owner, name)
            return _builtin(getattr(str if is_gone else owner, name))
        if name in _METHODS:
            kind, method = _METHODS[name]
            # A student's own subclass may have its own method of that name.
            if isinstance(owner, kind) and getattr(type(owner), name, None) is vars(kind).get(name):
                return lambda *arguments, **options: method(owner, *arguments, **options)
        if name == "write" and hasattr(owner, "softspace"):
            return _Print(owner).end_line
        if name == "next" and hasattr(owner, "__next__"):
            return owner.__next__
        return getattr(owner, name)


BUILTINS: dict[str, object] = {
    "basestring": str,
    "cmp": lambda left, right: int(_Ordered(left) > right) - int(_Ordered(left) < right),
    "file": _open,
    "long": int,
    "raw_input": _raw_input,
    "reduce": lambda *arguments: __import__("functools").reduce(*arguments),
    "unichr": chr,
    "unicode": str,
    "xrange": range,
    "_py2_builtin": _builtin,
    "_py2_divisor": _Divisor,
    "_py2_formatted": _formatted,
    "_py2_object": _Object,
    "_py2_ordered": _Ordered,
    "_py2_print": _Print,
    "_py2_unpacking": lambda function: lambda values: function(None, *values),
}
