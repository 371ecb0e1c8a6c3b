"""Describes an exception as an ending: what it was, and the student's own line."""

from __future__ import annotations

import errno

from grader.sandbox.child.channel import Channel
from grader.sandbox.child.guard import BlockedError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType
    from typing import Any

_LONGEST_MESSAGE = 300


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
    ending = {"kind": "crashed", "name": type(error).__name__, "message": message, **place}
    if isinstance(error, NameError | AttributeError) and error.name and stack:
        ending["suggestion"] = _nearest_name(error, stack[0][0])
    return ending


def _nearest_name(error: NameError | AttributeError, frame: FrameType) -> str:
    from difflib import get_close_matches

    if isinstance(error, AttributeError):
        names = dir(error.obj)
    else:
        names = [*frame.f_builtins, *frame.f_globals, *frame.f_code.co_varnames]
    by_lower_case = {name.lower(): name for name in names if name != error.name}
    matches = get_close_matches(str(error.name).lower(), by_lower_case, n=1, cutoff=0.75)
    return by_lower_case[matches[0]] if matches else ""
