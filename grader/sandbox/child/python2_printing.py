"""Python 2's `print` statement, its prompts and the way it shows numbers."""

from __future__ import annotations

import builtins
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _swap_soft_space(stream: Any, due: bool) -> bool:
    """Whether a space was due before the next item. Python 2 keeps this on the file too."""
    was_due = getattr(stream, "softspace", False)
    if hasattr(stream, "__dict__"):
        stream.softspace = due
    return was_due


class Print:
    """`print a, b` is `Print().item(a).item(b).end_line()`."""

    def __init__(self, file: Any = None) -> None:
        self._stream = sys.stdout if file is None else file

    def item(self, value: object) -> Print:
        if _swap_soft_space(self._stream, False):
            self._stream.write(" ")
        self._stream.write(old_str(value))
        ends_line = isinstance(value, str) and value.endswith(("\t", "\n", "\v", "\f", "\r"))
        _swap_soft_space(self._stream, not ends_line)
        return self

    def end_line(self) -> None:
        write(self._stream, "\n")


def write(stream: Any, text: str) -> None:
    _swap_soft_space(stream, False)
    stream.write(text)


def raw_input(prompt: object = "") -> str:
    if _swap_soft_space(sys.stdout, False):
        sys.stdout.write(" ")
    return builtins.input(old_str(prompt))


def old_input(prompt: object = "") -> Any:
    """What is typed is worked out as an expression, among the caller's variables."""
    typed = raw_input(prompt).strip()
    digits = typed.lstrip("+-")
    if digits.startswith("0") and set(digits) <= set("01234567"):
        return int(typed, 8)
    caller = sys._getframe(1)
    return eval(typed, caller.f_globals, caller.f_locals)


def old_str(value: object = "") -> str:
    return format(value, ".12") if isinstance(value, float) else str(value)


class _ShortFloat(float):
    """A float that shows twelve digits unless it is told otherwise."""

    def __str__(self) -> str:
        return old_str(float(self))


def formatted(value: object) -> object:
    """`value`, ready to be put into a string by `%` or `format`."""
    if type(value) is tuple:
        return tuple(_ShortFloat(item) if type(item) is float else item for item in value)
    return _ShortFloat(value) if type(value) is float else value


def old_format(text: str, /, *values: object, **named: object) -> str:
    return text.format(*map(formatted, values), **{name: formatted(named[name]) for name in named})
