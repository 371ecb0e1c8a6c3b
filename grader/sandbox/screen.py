"""Reads a program's output as a person would see it on a terminal."""

import re

from grader.model.wording import printable

_ESCAPES = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|[()].|[0-~])")
_ERASED = re.compile(r"[^\n\x08]\x08")


def screen_text(output: bytes | bytearray) -> str:
    """What a person would read: no colours, cursor moves, bells or rubbed-out letters."""
    text = output.decode("utf-8", "replace")
    if text.replace("\n", "").isprintable():
        return text
    text = "\n".join(map(_as_last_drawn, _ESCAPES.sub("", text).split("\n")))
    for _ in range(100):
        text, erased = _ERASED.subn("", text)
        if not erased:
            break
    return printable(re.sub("[\x07\x08\x0c]", "", text)).expandtabs()


def _as_last_drawn(line: str) -> str:
    """The last frame of a line that is redrawn after carriage returns."""
    frames = [frame for frame in line.split("\r") if frame.strip()]
    return frames[-1] if frames else ""
