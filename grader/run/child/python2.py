"""Python 2's built-ins, and the helpers that a converted Python 2 program calls.

No name here hides a Python 3 built-in, so Python 3 code can share the program's namespace.
"""

import atexit
import builtins
import functools
import itertools
import math
import operator
import sys
from collections.abc import Callable, Iterable
from types import ModuleType
from typing import Any

_Function = Callable[..., Any]


def _swap_soft_space(stream: Any, due: bool) -> bool:
    """Whether a space was due before the next item. Python 2 keeps this on the file too."""
    was_due = getattr(stream, "softspace", False)
    if hasattr(stream, "__dict__"):
        stream.softspace = due
    return was_due


def _print_item(file: Any, value: object) -> None:
    stream = sys.stdout if file is None else file
    if _swap_soft_space(stream, False):
        stream.write(" ")
    stream.write(_str(value))
    ends_line = isinstance(value, str) and value.endswith(tuple("\t\n\v\f\r"))
    _swap_soft_space(stream, not ends_line)


def _newline(file: Any = None) -> None:
    _write(sys.stdout if file is None else file, "\n")


def _write(stream: Any, text: str) -> None:
    _swap_soft_space(stream, False)
    stream.write(text)


@atexit.register
def finish_line() -> None:
    """End the line that `print x,` left open, as Python 2 does when a program stops."""
    if getattr(sys.stdout, "softspace", False):
        _newline()


def _raw_input(prompt: object = "") -> str:
    if _swap_soft_space(sys.stdout, False):
        sys.stdout.write(" ")
    return builtins.input(_str(prompt))


def _input(prompt: object = "") -> Any:
    typed = _raw_input(prompt).strip()
    digits = typed.lstrip("+-")
    if digits.startswith("0") and set(digits) <= set("01234567"):
        return int(typed, 8)
    caller = sys._getframe(1)
    return eval(typed, caller.f_globals, caller.f_locals)


def _str(value: object = "") -> str:
    return format(value, ".12") if isinstance(value, float) else str(value)


class _ShortFloat(float):
    """A float that shows twelve digits unless it is told otherwise."""

    def __str__(self) -> str:
        return _str(float(self))


def _formatted(value: object) -> object:
    if type(value) is tuple:
        return tuple(_ShortFloat(item) if type(item) is float else item for item in value)
    return _ShortFloat(value) if type(value) is float else value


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


def _rank(value: object) -> tuple[int, str, int]:
    """Unlike things go in this order: None, numbers, then the rest by the name of their type."""
    if value is None or isinstance(value, int | float):
        return value is not None, "", 0
    return 2, type(value).__name__, id(value)


def _compare(test: _Function, left: Any, right: Any) -> Any:
    left, right = (side.value if isinstance(side, _Ordered) else side for side in (left, right))
    try:
        return test(left, right)
    except TypeError:
        if hasattr(left, "__cmp__"):
            return test(left.__cmp__(right), 0)
        if type(left) is type(right) and isinstance(left, list | tuple):
            return test([*map(_Ordered, left)], [*map(_Ordered, right)])
        return test(_rank(left), _rank(right))


class _Ordered:
    """A value that can be put in order with any other."""

    def __init__(self, value: object) -> None:
        self.value = value

    def __eq__(self, other: object) -> Any:
        return _compare(operator.eq, self, other)

    def __lt__(self, other: object) -> Any:
        return _compare(operator.lt, self, other)

    def __le__(self, other: object) -> Any:
        return _compare(operator.le, self, other)

    def __gt__(self, other: object) -> Any:
        return _compare(operator.gt, self, other)

    def __ge__(self, other: object) -> Any:
        return _compare(operator.ge, self, other)


def _cmp(left: object, right: object) -> int:
    return int(_Ordered(left) > right) - int(_Ordered(left) < right)


def _sort_key(key: _Function | None, cmp: _Function | None = None) -> _Function:
    ordered = functools.cmp_to_key(cmp) if cmp else _Ordered
    return lambda item: ordered(key(item) if key else item)


def _sort(
    items: list[Any], cmp: _Function | None = None, key: _Function | None = None, reverse: int = 0
) -> None:
    items.sort(key=_sort_key(key, cmp), reverse=bool(reverse))


def _sorted(iterable: Iterable[Any], *options: Any, **named: Any) -> list[Any]:
    items = list(iterable)
    _sort(items, *options, **named)
    return items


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


_CHANGED_FUNCTIONS: dict[str, _Function] = {
    "filter": _filter,
    "input": _input,
    "map": _map,
    "max": lambda *values, key=None: max(*values, key=_sort_key(key)),
    "min": lambda *values, key=None: min(*values, key=_sort_key(key)),
    "print": lambda *values, **options: print(*map(_str, values), **options),
    "range": lambda *limits: list(range(*limits)),
    "round": _round,
    "sorted": _sorted,
    "str": _str,
    "zip": lambda *iterables: list(zip(*iterables, strict=False)),
}


def _builtin(value: Any) -> Any:
    """Python 2's version if `value` is a built-in that changed, and otherwise `value` itself."""
    name = getattr(value, "__name__", "")
    if value is builtins.input:  # The launcher may have replaced it.
        return _input
    return _CHANGED_FUNCTIONS.get(name, value) if value is vars(builtins).get(name) else value


_METHODS: dict[str, tuple[type, _Function]] = {
    "has_key": (dict, operator.contains),
    "items": (dict, lambda mapping: list(mapping.items())),
    "keys": (dict, list),
    "values": (dict, lambda mapping: list(mapping.values())),
    "iteritems": (dict, lambda mapping: iter(mapping.items())),
    "iterkeys": (dict, iter),
    "itervalues": (dict, lambda mapping: iter(mapping.values())),
    "sort": (list, _sort),
    "decode": (str, lambda text, *encoding: text),
    "encode": (str, lambda text, *encoding: text),
    "format": (
        str,
        lambda text, /, *values, **named: text.format(
            *map(_formatted, values), **{name: _formatted(named[name]) for name in named}
        ),
    ),
}
_MODULE_ATTRIBUTES: dict[str, _Function] = {
    "math.ceil": lambda module: lambda number: float(module.ceil(number)),
    "math.floor": lambda module: lambda number: float(module.floor(number)),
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
    if isinstance(owner, ModuleType):
        if find := _MODULE_ATTRIBUTES.get(f"{owner.__name__}.{name}"):
            return find(owner)
        if owner.__name__ == "string" and not hasattr(owner, name):
            return getattr(str, name)
    if name in _METHODS:
        kind, method = _METHODS[name]
        # A student's own subclass may have its own method of that name.
        if isinstance(owner, kind) and getattr(type(owner), name, None) is vars(kind).get(name):
            return functools.partial(method, owner)
    if name == "write" and hasattr(owner, "softspace"):
        return functools.partial(_write, owner)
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
    "cmp": _cmp,
    "file": lambda *arguments: open(*arguments),  # noqa: SIM115
    "long": int,
    "raw_input": _raw_input,
    "reduce": functools.reduce,
    "unichr": chr,
    "unicode": str,
    "xrange": range,
    "_py2_builtin": _builtin,
    "_py2_divisor": _Divisor,
    "_py2_exception": _exception,
    "_py2_formatted": _formatted,
    "_py2_newline": _newline,
    "_py2_object": _Object,
    "_py2_ordered": _Ordered,
    "_py2_print": _print_item,
    "_py2_unpacking": lambda function: lambda values: function(*values),
    **{f"_py2_old_{name}": function for name, function in _CHANGED_FUNCTIONS.items()},
}
