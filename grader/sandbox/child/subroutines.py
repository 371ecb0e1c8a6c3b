"""Finds a student's subroutine by the paper's name, and calls it with the paper's arguments."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping
    from typing import Any

    from grader.sandbox.child.channel import Channel


def identifier(name: str) -> str:
    """As in grader.model.wording, which would bring `re` into every run."""
    return name.replace("_", "").lower().replace("0", "o")


def spelling(names: Mapping[str, Any], wanted: str) -> str | None:
    if wanted in names:
        return wanted
    return next((name for name in names if identifier(name) == identifier(wanted)), None)


class Found:
    """A subroutine and the module or class that holds it."""

    def __init__(self, owner: Any, name: str) -> None:
        self._owner, self._name = owner, name
        self.function = owner[name] if isinstance(owner, dict) else getattr(owner, name)

    def replace(self, function: Callable[..., Any]) -> None:
        if isinstance(self._owner, dict):
            self._owner[self._name] = function
        elif isinstance(vars(self._owner)[self._name], staticmethod | classmethod):
            setattr(self._owner, self._name, staticmethod(function))
        else:
            setattr(self._owner, self._name, function)


def find(namespace: dict[str, Any], name: str) -> Found | None:
    """`name` is "Subroutine" or "Class.Method"."""
    owner: Any = namespace
    *classes, last = name.split(".")
    if classes and (class_name := spelling(namespace, classes[0])):
        owner = namespace[class_name]
    members = owner if isinstance(owner, dict) else getattr(owner, "__dict__", {})
    spelt = spelling({key: item for key, item in members.items() if _is_code(item)}, last)
    return Found(owner, spelt) if spelt and bool(classes) == (owner is not namespace) else None


def _is_code(value: object) -> bool:
    return callable(value) or isinstance(value, classmethod)


def adapter(channel: Channel, namespace: dict[str, Any]) -> Callable[..., Any]:
    """The `__adapt__` that a graft calls for a subroutine whose parameters have been changed."""

    def adapt(
        subroutine: Callable[..., Any],
        parameters: tuple[str, ...],
        sources: tuple[tuple[str, ...], ...],
        fixed: dict[int, Any],
    ) -> Callable[..., Any]:
        """`sources` has, for each of the student's parameters, the names that may fill it."""

        def adapted(*arguments: Any, **options: Any) -> Any:
            caller = sys._getframe(1)
            if channel.own_file(caller, caller.f_lineno):
                return subroutine(*arguments, **options)
            given = dict(zip(parameters, arguments, strict=False)) | options
            known = namespace | namespace.get("__case__", {}) | given
            found = (_first_known(names, known) for names in sources)
            return subroutine(*(fixed.get(at, value) for at, value in enumerate(found)))

        vars(adapted)["__wrapped__"] = subroutine
        return adapted

    return adapt


def _first_known(names: tuple[str, ...], known: dict[str, Any]) -> Any:
    for name in names:
        if spelt := spelling(known, name):
            return known[spelt]
    return None
