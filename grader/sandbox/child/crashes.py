"""Describes an exception as an ending: what it was, and the student's own line."""

from __future__ import annotations

import errno
import sys

from grader.sandbox.child.channel import Channel
from grader.sandbox.child.containment.guard import BlockedError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType
    from typing import Any

_LONGEST_MESSAGE = 300
# What each version added to the modules and types that school programs use.
_ADDED = {
    (3, 12): "int.is_integer Fraction.is_integer itertools.batched math.sumprod typing.override "
    "random.binomialvariate calendar.Day calendar.Month csv.QUOTE_NOTNULL csv.QUOTE_STRINGS "
    "PosixPath.walk WindowsPath.walk",
    (3, 13): "copy.replace math.fma re.PatternError statistics.kde typing.ReadOnly typing.TypeIs "
    "warnings.deprecated",
    (3, 14): "date.strptime time.strptime float.from_number functools.Placeholder uuid.uuid7 "
    "heapq.heapify_max heapq.heappop_max heapq.heappush_max heapq.heappushpop_max "
    "heapq.heapreplace_max operator.is_none operator.is_not_none PosixPath.copy PosixPath.move "
    "WindowsPath.copy WindowsPath.move",
}


def describe(error: BaseException, channel: Channel) -> dict[str, Any]:
    stack: list[tuple[FrameType, int]] = []
    entry = error.__traceback__
    while entry is not None:
        stack.append((entry.tb_frame, entry.tb_lineno or 0))
        entry = entry.tb_next
    stack.reverse()
    place = channel.place(stack)
    if isinstance(error, MemoryError):
        return {"kind": "limit", "name": "memory_mb", **place}
    if isinstance(error, OSError) and error.errno == errno.EFBIG:
        return {"kind": "limit", "name": "file_kb", **place}
    for cause in (error, error.__context__):  # urllib and others wrap what they catch
        if isinstance(cause, BlockedError):
            target = cause.target[:_LONGEST_MESSAGE]
            return {"kind": "blocked", "name": cause.what, "message": target, **place}
    try:
        message = str(error).replace(channel.folder, ".")[:_LONGEST_MESSAGE]
    except Exception:
        message = ""
    missing = _missing_name(error, message)
    for version, names in _ADDED.items():
        if sys.version_info < version and missing in names.split():
            needs = "Python {}.{}".format(*version)
            return {"kind": "unsupported", "name": missing, "message": needs, **place}
    ending = {"kind": "crashed", "name": type(error).__name__, "message": message, **place}
    if isinstance(error, NameError | AttributeError) and error.name and stack:
        ending["suggestion"] = _nearest_name(error, stack[0][0])
    return ending


def dismantle(error: BaseException) -> None:
    """Free a traceback one call at a time. Freeing a long one at once is too deep for a browser."""
    entries = []
    entry, error.__traceback__ = error.__traceback__, None
    while entry is not None:
        entries.append(entry)
        entry = entry.tb_next
    while entries:
        entries.pop().tb_next = None


def _missing_name(error: BaseException, message: str) -> str:
    """Such as "itertools.batched" or "int.is_integer"."""
    if type(error) is ImportError and message.startswith("cannot import name '"):
        return ".".join([str(error.name), message.split("'")[1]])
    if type(error) is AttributeError:
        owner = error.obj if isinstance(error.obj, type | type(sys)) else type(error.obj)
        return f"{getattr(owner, '__name__', '')}.{error.name}"
    return ""


def _nearest_name(error: NameError | AttributeError, frame: FrameType) -> str:
    from difflib import get_close_matches

    if isinstance(error, AttributeError):
        names = dir(error.obj)
    else:
        names = [*frame.f_builtins, *frame.f_globals, *frame.f_code.co_varnames]
    by_lower_case = {name.lower(): name for name in names if name != error.name}
    matches = get_close_matches(str(error.name).lower(), by_lower_case, n=1, cutoff=0.75)
    return by_lower_case[matches[0]] if matches else ""
