"""Turns a program's values into plain data, so that nothing else goes back to the grader."""

from __future__ import annotations

import sys
from itertools import islice

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

LARGEST_NUMBER = 1e18
_MOST_ITEMS = 1000
_LONGEST_SHOWN = 200
_LONGEST_SIMPLE = 100
_LISTED = ("dict_keys", "dict_values", "dict_items", "deque")


def is_simple(value: Any) -> bool:
    """None, a truth value, a number, a short string, or a short tuple of those."""
    if type(value) is tuple:
        return len(value) <= _LONGEST_SIMPLE and all(map(_is_scalar, value))
    return _is_scalar(value)


def _is_scalar(value: Any) -> bool:
    if type(value) is str:
        return len(value) <= _LONGEST_SIMPLE
    return value is None or (type(value) in (int, bool, float) and abs(value) < LARGEST_NUMBER)


def is_standard(module: object) -> bool:
    """Whether this is the name of one of Python's own modules."""
    return str(module).partition(".")[0] in sys.stdlib_module_names


def settled(value: Any) -> Any:
    """An iterator can be read only once, and does its work only then."""
    if hasattr(value, "__next__") and not isinstance(value, type):
        return list(islice(value, _MOST_ITEMS))
    return value


def plain(value: Any, depth: int = 0) -> Any:
    """`value` in the types that JSON has."""
    if value is None or type(value) is bool or (type(value) is int and value.bit_length() < 60):
        return value
    if isinstance(value, int | float):
        if abs(value) < LARGEST_NUMBER:
            return int(value) if isinstance(value, int) else float(value)
        return hex(value)[:1000] if isinstance(value, int) else str(value)
    if isinstance(value, str):
        return value[:10_000]
    if depth >= 6:
        return f"a {type(value).__name__}"
    value = settled(value)
    if isinstance(value, set | frozenset):
        value = sorted(value, key=repr)
    if isinstance(value, list | tuple | range) or type(value).__name__ in _LISTED:
        return [plain(item, depth + 1) for item in islice(value, _MOST_ITEMS)]
    if not isinstance(value, dict):
        if is_standard(type(value).__module__):
            return shown(value)
        value = _attributes(value)
    return {str(key): plain(item, depth + 1) for key, item in value.items()}


def _attributes(instance: object) -> dict[str, Any]:
    slots = [name for kind in type(instance).__mro__ for name in vars(kind).get("__slots__", ())]
    return {
        name: getattr(instance, name)
        for name in (*getattr(instance, "__dict__", ()), *slots)
        if not name.endswith("__") and hasattr(instance, name)
    }


def shown(value: object) -> str:
    """Its `repr`, made short, and the same in every run."""
    try:
        text = repr(value)
    except Exception:  # the student's own `__repr__`, or a number too long to write out
        text = f"<{type(value).__name__}>"
    if " at 0x" in text and not isinstance(value, str):
        import re

        text = re.sub(r" at 0x[0-9a-fA-F]+|(?<=<)__main__\.", "", text)
    return text if len(text) <= _LONGEST_SHOWN else text[: _LONGEST_SHOWN - 3] + "..."


class Snapshot:
    """The contents of some namespaces and of the containers within, to be put back later."""

    def __init__(self, namespaces: list[dict[str, Any]], most_items: int) -> None:
        self._live: list[Any] = []
        self._saved: list[Any] = []
        self._classes: dict[int, type] = {}
        seen = {id(vars(sys.modules["builtins"]))}
        found: list[Any] = list(namespaces)
        for value in found:
            if id(value) in seen:
                continue
            seen.add(id(value))
            held = self._held_by(value)
            # What is larger is a table to look things up in, and too slow to check for each case.
            if len(held) > most_items:
                continue
            most_items -= len(held)
            is_mapping = hasattr(held, "values")
            found += held.values() if is_mapping else held
            if not isinstance(held, tuple):
                self._live.append(held)
                self._saved.append(held.copy())

    def _held_by(self, value: Any) -> Any:
        if isinstance(value, dict | list | set | tuple) or type(value).__name__ == "deque":
            return value
        if type(value) is type(plain):
            return value.__defaults__ or ()
        if isinstance(value, type) and not is_standard(value.__module__):
            members = vars(value)
            self._classes[id(members)] = value
            return members
        return () if is_standard(type(value).__module__) else getattr(value, "__dict__", ())

    def restore(self) -> None:
        if _is_unchanged(self._live, self._saved):
            return
        for live, saved in zip(self._live, self._saved, strict=True):
            if _is_unchanged(live, saved):
                continue
            if kind := self._classes.get(id(live)):
                for name in live.keys() - saved.keys():
                    type.__delattr__(kind, name)
                for name, member in saved.items():
                    if live.get(name) is not member:
                        type.__setattr__(kind, name, member)
            else:
                live.clear()
                (live.update if isinstance(live, dict | set) else live.extend)(saved)


def _is_unchanged(live: Any, saved: Any) -> bool:
    try:
        return bool(live == saved)
    except Exception:  # the student's own `__eq__`, which is asked only about something new
        return False
