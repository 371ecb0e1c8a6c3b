"""Cuts a long dialogue or screen down to the part that is worth reading."""

from collections.abc import Sequence
from itertools import groupby

from msgspec.structs import replace

from grader.model.result import Exchange, ScreenLine
from grader.model.wording import counted


def last_exchanges(dialogue: tuple[Exchange, ...], most: int = 6) -> tuple[Exchange, ...]:
    """The end of a long dialogue, where the difference is, after a remark on what is left out."""
    left_out = len(dialogue) - max(most, 1)
    # The remark takes a row itself, so leaving out one turn would save nothing.
    if left_out < 2:
        return dialogue
    remark = (ScreenLine(f"[{counted(left_out, 'earlier turn')} not shown]", remark=True),)
    return (Exchange(remark, remark), *dialogue[left_out:])


def abridged(lines: Sequence[ScreenLine], most: int, longest: int = 400) -> list[ScreenLine]:
    """About `most` lines of a flood of output: its start, its end and its first difference."""
    if len(lines) <= most:
        return [_clipped(line, longest) for line in lines]
    part = most // 3
    difference = next((at for at, line in enumerate(lines) if line.differs), part)
    start = max(difference - part // 2, 0)
    kept = {*range(part), *range(start, start + part), *range(len(lines) - part, len(lines))}
    shown: list[ScreenLine] = []
    for keep, group in groupby(range(len(lines)), kept.__contains__):
        run = [lines[at] for at in group]
        if keep or len(run) == 1:
            shown += (_clipped(line, longest) for line in run)
        else:
            shown.append(ScreenLine(f"[{counted(len(run), 'line')} not shown]", remark=True))
    return shown


def _clipped(line: ScreenLine, longest: int) -> ScreenLine:
    """A very long line cut down to the part round its difference."""
    if len(line.text) <= 2 * longest:
        return line
    first, last = line.differs or (0, 0)
    start = first - longest // 2 if first > longest else 0
    end = max(start + longest, first + longest // 2)
    before = f"[{counted(start, 'character')} ...]" if start else ""
    left = len(line.text) - end
    after = f"[... {counted(left, 'more character')}]" if left > 0 else ""
    shift = len(before) - start
    differs = line.differs and (first + shift, min(last, end) + shift)
    return replace(line, text=before + line.text[start:end] + after, differs=differs)
