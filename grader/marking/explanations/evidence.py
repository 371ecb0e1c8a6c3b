"""Lays out runs for a report: the two dialogues side by side, or one screen in full."""

from collections.abc import Callable, Sequence
from itertools import groupby

from msgspec.structs import replace

from grader.compare.difference import Difference
from grader.compare.reading import Reading
from grader.compare.steps import Step
from grader.compare.watching import Watches
from grader.model.paper import Script
from grader.model.result import Boards, Evidence, Exchange, Screen, ScreenLine
from grader.model.transcript import Ending, Transcript, Turn
from grader.model.wording import counted

_MOST_LINES = 60
_MOST_SCREEN_LINES = 600
_LONGEST_LINE = 2000


def evidence_of(
    reading: Reading, script: Script, difference: Difference, foreign: Watches
) -> Evidence:
    """`foreign` is what only other questions watch, which the student need not show."""
    expected, transcript = reading.expected, reading.transcripts[script]
    ours, theirs = [each.step for each in expected.runs[script]], reading.steps[script]
    reader = expected.board_reader
    dialogue = []
    for at in range(difference.step + 1):
        is_last = at == difference.step
        left = _side(ours, at, is_last, Ending("finished"), reader.is_drawing if reader else None)
        left = [line for line in left if line.typed is not None or not foreign.in_line(line.text)]
        right = _side(theirs, at, is_last, transcript.ending, reading.is_drawing)
        if is_last:
            left = _marked(left, difference.expected, difference.actual)
            right = _marked(right, difference.told or difference.actual, difference.expected)
        dialogue.append(Exchange(_cut(left, _MOST_LINES), _cut(right, _MOST_LINES)))
    reached = [turn for step in theirs[: difference.step + 1] for turn in step.turns]
    inputs = tuple(turn.typed for turn in reached if turn.typed is not None)
    return Evidence(inputs, tuple(dialogue), difference.boards and Boards(*difference.boards))


def screen_of(transcript: Transcript) -> Screen:
    turns = transcript.turns
    lines = [
        line for at, turn in enumerate(turns) for line in _lines(turn, _typed_at(turns, at + 1))
    ]
    if not transcript.ending.normal:
        lines.append(_remark(transcript.ending))
    return Screen(transcript.inputs, _cut(lines, _MOST_SCREEN_LINES))


def _typed_at(turns: Sequence[Turn], at: int) -> str | None:
    return turns[at].typed if at < len(turns) else None


def _lines(turn: Turn, typed: str | None) -> list[ScreenLine]:
    *whole, last = turn.output.split("\n")
    lines = [ScreenLine(text) for text in whole]
    return [*lines, ScreenLine(last, typed)] if last or typed is not None else lines


def _side(
    steps: Sequence[Step],
    at: int,
    is_last: bool,
    ending: Ending,
    is_drawing: Callable[[str], bool] | None,
) -> list[ScreenLine]:
    if at >= len(steps):
        return []
    following = [] if is_last or at + 1 == len(steps) else [steps[at + 1].turns[0]]
    turns = [*steps[at].turns, *following]
    lines = [
        line
        for place, turn in enumerate(steps[at].turns)
        for line in _lines(turn, _typed_at(turns, place + 1))
        if line.text.strip() or line.typed is not None
    ]
    if is_drawing:
        lines = _with_boards_folded(lines, is_drawing)
    return lines if steps[at].waits else [*lines, _remark(ending)]


def _with_boards_folded(
    lines: list[ScreenLine], is_drawing: Callable[[str], bool]
) -> list[ScreenLine]:
    kept: list[ScreenLine] = []
    for drawn, group in groupby(lines, lambda line: line.typed is None and is_drawing(line.text)):
        run = list(group)
        kept += [ScreenLine("[the board]", remark=True)] if drawn and len(run) > 2 else run
    return kept


def _remark(ending: Ending) -> ScreenLine:
    if ending.kind == "crashed":
        return ScreenLine(f"[crashes with {ending.name}]", remark=True)
    return ScreenLine("[ends]" if ending.normal else "[is stopped]", remark=True)


def _marked(lines: list[ScreenLine], own: str, other: str) -> list[ScreenLine]:
    """Marks the part of the line `own` that is not in `other`."""
    for at in reversed(range(len(lines))):
        if own and not lines[at].remark and (margin := lines[at].text.find(own)) >= 0:
            start = _shared_start(own.lower(), other.lower())
            tail = _shared_start(own[start:][::-1], other[start:][::-1])
            # Whole words are easier to see than the letters in which they differ.
            start, end = own.rfind(" ", 0, start) + 1, (own + " ").find(" ", len(own) - tail)
            span = (margin + start, margin + end) if start < end else (margin, margin + len(own))
            return [*lines[:at], replace(lines[at], differs=span), *lines[at + 1 :]]
    return lines


def _shared_start(first: str, second: str) -> int:
    differing = (at for at, (a, b) in enumerate(zip(first, second, strict=False)) if a != b)
    return next(differing, min(len(first), len(second)))


def _cut(lines: list[ScreenLine], most: int) -> tuple[ScreenLine, ...]:
    """A flood keeps its start, its end and its difference, so that results stay small."""
    if len(lines) > most:
        middle = lines[most // 2 : -most // 2]
        marked = [line for line in middle if line.differs]
        note = ScreenLine(f"[{counted(len(middle) - len(marked), 'line')} not shown]", remark=True)
        lines = [*lines[: most // 2], note, *marked, *lines[-most // 2 :]]
    return tuple(map(_clipped, lines))


def _clipped(line: ScreenLine) -> ScreenLine:
    excess = len(line.text) - _LONGEST_LINE
    if excess <= 0 or line.differs:
        return line
    return replace(
        line, text=f"{line.text[:_LONGEST_LINE]}[... {counted(excess, 'more character')}]"
    )
