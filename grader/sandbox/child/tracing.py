"""Notes each line that a program runs, with its variables, what it shows and any error."""

from __future__ import annotations

from grader.sandbox.child.channel import Channel
from grader.sandbox.child.values import is_simple

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType
    from typing import Any

KEY = "trace"  # as in grader.sandbox.job, which cannot be imported here
_COLLECTIONS: dict[type, str] = {list: "list", tuple: "tuple", set: "set", dict: "dictionary"}
_MOST_ITEMS_SHOWN = 5


class Tracer:
    """For `sys.settrace`. Each note has the fields of a `grader.python.analysis.trace.Event`."""

    def __init__(self, channel: Channel, watched: dict[int, list[str]], most_lines: int) -> None:
        self._channel, self._watched, self._left = channel, watched, most_lines
        #: The line that each subroutine in progress is on.
        self._lines: list[int] = []
        self._event: dict[str, Any] = {}
        self._waits = 0

    def __call__(self, frame: FrameType, _kind: str, _argument: object) -> Any:
        name = frame.f_code.co_name
        is_inline = name.startswith("<") and name != "<module>"
        if is_inline or frame.f_code.co_filename != self._channel.file_name:
            return None
        self._finish_event()
        self._lines.append(frame.f_lineno)
        return self._on_event

    def _on_event(self, frame: FrameType, kind: str, argument: Any) -> Any:
        self._finish_event()
        if kind == "line":
            self._lines[-1] = frame.f_lineno
            self._begin_event(_values(frame, self._watched.get(frame.f_lineno, ())))
        elif kind == "exception" and all(map(is_simple, argument[1].args)):
            self._event["error"] = [argument[0].__name__, "".join(map(str, argument[1].args[:1]))]
        elif kind == "return":
            self._lines.pop()
            self._begin_event({})
        return self._on_event

    def _finish_event(self) -> None:
        """A line that has waited for an input was sent then, so it needs another event."""
        if self._waits != self._channel.waits:
            self._waits = self._channel.waits
            self._begin_event({})
        self._channel.flush()

    def _begin_event(self, values: dict[str, str]) -> None:
        self._left -= 1
        if self._left < 0:
            self._channel.stop_and_stay("limit", "cpu_seconds")
        if self._lines:
            self._channel.copies = []
            line, depth, shown = self._lines[-1], len(self._lines), self._channel.copies
            self._event = {"line": line, "depth": depth, "values": values, "shown": shown}
            self._channel.notes.append((-1, KEY, self._event))


def _values(frame: FrameType, names: list[str] | tuple[()]) -> dict[str, str]:
    """Those that are plain data. None of the program's own code is run to find or show them."""
    found = {}
    for name in names:
        first, _, attribute = name.partition(".")
        scope = frame.f_locals if first in frame.f_locals else frame.f_globals
        if attribute and not hasattr(type(scope.get(first)), "__getattr__"):
            scope = getattr(scope.get(first), "__dict__", {})
        if (attribute or first) in scope and (text := _described(scope[attribute or first])):
            found[name] = text
    return found


def _described(value: Any) -> str:
    if is_simple(value):
        return f'"{value}"' if type(value) is str else repr(value)
    if type(value) not in _COLLECTIONS:
        return ""
    items = value.items() if type(value) is dict else value
    if len(value) <= _MOST_ITEMS_SHOWN and all(map(is_simple, items)) and type(value) is not set:
        return repr(value)
    return f"a {_COLLECTIONS[type(value)]} of length {len(value)}"
