"""Python 2's built-ins, and the helpers that a converted Python 2 program calls.

No name here hides a Python 3 built-in, so Python 3 code can share the program's namespace.
"""

from __future__ import annotations

import builtins
import itertools
import math
import operator
import sys

from grader.sandbox.child import python2_ordering as ordering
from grader.sandbox.child import python2_printing as printing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

    _Function = Callable[..., Any]


def _round(number: float, ndigits: int = 0) -> float:
    """Halves go away from zero, and the result is always a float."""
    if not math.isfinite(number):
        return number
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
        if hasattr(dividend, "__div__"):
            return dividend.__div__(self.value)
        return dividend / self.value


def _map(function: _Function | None, *iterables: Iterable[Any]) -> list[Any]:
    rows = itertools.zip_longest(*iterables)
    if function is None:
        return [row if len(row) > 1 else row[0] for row in rows]
    return list(itertools.starmap(_builtin(function), rows))


def _filter(function: _Function | None, items: Iterable[Any]) -> Iterable[Any]:
    kept = list(filter(function, items))
    if isinstance(items, str):
        return "".join(kept)
    return tuple(kept) if isinstance(items, tuple) else kept


def _reduce(*arguments: Any) -> Any:
    from functools import reduce

    return reduce(*arguments)


def _open(name: str, mode: str = "r", buffering: int = -1) -> Any:
    """Python 2 reads and writes strings in every mode. Only `pickle` now needs bytes."""
    if "b" in mode and "pickle" in sys.modules:
        return open(name, mode)
    return open(name, mode.replace("b", "").replace("U", "") or "r")


# By the Python 3 function that each one stands in for.
_CHANGED_FUNCTIONS: dict[object, _Function] = {
    filter: _filter,
    map: _map,
    math.ceil: lambda number: float(math.ceil(number)),
    math.floor: lambda number: float(math.floor(number)),
    max: lambda *values, key=None: max(*values, key=ordering.sort_key(key)),
    min: lambda *values, key=None: min(*values, key=ordering.sort_key(key)),
    print: lambda *values, **options: print(*map(printing.old_str, values), **options),
    range: lambda *limits: list(range(*limits)),
    round: _round,
    sorted: ordering.old_sorted,
    str: printing.old_str,
    zip: lambda *iterables: list(zip(*iterables, strict=False)),
}


def _builtin(value: Any) -> Any:
    """Python 2's version if `value` is a built-in that changed, and otherwise `value` itself."""
    if value is builtins.input:  # the launcher replaces these after this module is loaded
        return printing.old_input
    if value is builtins.open:
        return _open
    return _CHANGED_FUNCTIONS.get(value, value) if type(value) in (type, type(len)) else value


_METHODS: dict[str, tuple[type, _Function]] = {
    "has_key": (dict, operator.contains),
    "items": (dict, lambda mapping: list(mapping.items())),
    "keys": (dict, list),
    "values": (dict, lambda mapping: list(mapping.values())),
    "iteritems": (dict, lambda mapping: iter(mapping.items())),
    "iterkeys": (dict, iter),
    "itervalues": (dict, lambda mapping: iter(mapping.values())),
    "sort": (list, ordering.old_sort),
    "decode": (str, lambda text, *encoding: text),
    "encode": (str, lambda text, *encoding: text),
    "format": (str, printing.old_format),
}
_MODULE_ATTRIBUTES: dict[str, _Function] = {
    "math.ceil": lambda module: _builtin(module.ceil),
    "math.floor": lambda module: _builtin(module.floor),
    "string.atof": lambda module: float,
    "string.atoi": lambda module: int,
    "string.join": lambda module: lambda words, sep=" ": sep.join(words),
    "string.letters": lambda module: module.ascii_letters,
    "string.lowercase": lambda module: module.ascii_lowercase,
    "string.uppercase": lambda module: module.ascii_uppercase,
    "sys.maxint": lambda module: module.maxsize,
    "time.clock": lambda module: module.perf_counter,
}


def _attribute(owner: Any, name: str) -> Any:
    if isinstance(owner, type(sys)):
        if find := _MODULE_ATTRIBUTES.get(f"{owner.__name__}.{name}"):
            return find(owner)
        if owner.__name__ == "string" and not hasattr(owner, name):
            return getattr(str, name)
    if name in _METHODS:
        kind, method = _METHODS[name]
        # A student's own subclass may have its own method of that name.
        if isinstance(owner, kind) and getattr(type(owner), name, None) is vars(kind).get(name):
            return lambda *arguments, **options: method(owner, *arguments, **options)
    if name == "write" and hasattr(owner, "softspace"):
        return lambda text: printing.write(owner, text)
    if name == "next" and hasattr(owner, "__next__"):
        return owner.__next__
    if name == "message" and isinstance(owner, BaseException) and not hasattr(owner, name):
        return owner.args[0] if len(owner.args) == 1 else ""
    return getattr(owner, name)


class _Object:
    """Stands in for an object while one attribute that Python 3 changed is looked up."""

    def __init__(self, owner: object) -> None:
        self.owner = owner

    def __getattribute__(self, name: str) -> Any:
        return _attribute(object.__getattribute__(self, "owner"), name)


def _exception(kind: Any, value: object, traceback: object = None) -> Any:
    """What `raise kind, value` raises."""
    if isinstance(value, kind):
        return value
    return kind(*value) if isinstance(value, tuple) else kind(value)


BUILTINS: dict[str, object] = {
    "StandardError": Exception,
    "basestring": str,
    "cmp": ordering.cmp,
    "file": _open,
    "long": int,
    "raw_input": printing.raw_input,
    "reduce": _reduce,
    "unichr": chr,
    "unicode": str,
    "xrange": range,
    "_py2_builtin": _builtin,
    "_py2_divisor": _Divisor,
    "_py2_exception": _exception,
    "_py2_formatted": printing.formatted,
    "_py2_object": _Object,
    "_py2_ordered": ordering.Ordered,
    "_py2_print": printing.Print,
    "_py2_unpacking": lambda function: lambda values: function(None, *values),
}
