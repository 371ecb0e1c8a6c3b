"""Lays out runs for a report: the two dialogues side by side, or one screen in full."""

from collections.abc import Callable, Sequence
from itertools import groupby

from msgspec.structs import replace

from grader.compare.difference import Difference
from grader.compare.judge import Judgement
from grader.compare.reading.steps import Step
from grader.compare.reading.watching import Watches
from grader.model.paper import Script
from grader.model.result import Boards, Evidence, Exchange, Screen, ScreenLine
from grader.model.transcript import Ending, Transcript, Turn
from grader.model.wording import counted

_MOST_LINES = 60
_MOST_SCREEN_LINES = 600
_LONGEST_LINE = 2000


def evidence_of(
    judgement: Judgement, script: Script, difference: Difference, foreign: Watches
) -> Evidence:
    """`foreign` is what only other questions watch, which the student need not show."""
    expected, ending = judgement.expected, judgement.runs[script].transcript.ending
    ours, theirs = [each.step for each in expected.runs[script]], judgement.alignment.steps[script]
    sizes = _sizes(judgement, script, difference)
    is_drawing = expected.board_reader.is_drawing if expected.board_reader else None
    dialogue, starts = [], (0, 0)
    for number, (wanted, given) in enumerate(sizes, start=1):
        is_last, ends = number == len(sizes), (starts[0] + wanted, starts[1] + given)
        places = range(starts[0], ends[0]), range(starts[1], ends[1])
        left = _side(ours, places[0], is_last, Ending("finished"), is_drawing)
        left = [line for line in left if line.typed is not None or not foreign.in_line(line.text)]
        right = _side(theirs, places[1], is_last, ending, judgement.is_drawing)
        if is_last:
            told = judgement.told(script, difference.step) if difference.derails else ""
            left = _marked(left, difference.expected, difference.actual)
            right = _marked(right, told or difference.actual, difference.expected)
        dialogue.append(Exchange(_cut(left, _MOST_LINES), _cut(right, _MOST_LINES)))
        starts = ends
    reached = [turn for step in theirs[: starts[1]] for turn in step.turns]
    inputs = tuple(turn.typed for turn in reached if turn.typed is not None)
    return Evidence(inputs, tuple(dialogue), difference.boards and Boards(*difference.boards))


def _sizes(judgement: Judgement, script: Script, difference: Difference) -> list[tuple[int, int]]:
    """How many steps of each program make each exchange, up to the one with the difference."""
    alignment = judgement.alignment
    turns = alignment.turns[script]
    is_whole = difference.kind == "assumed"
    sizes = [(len(n.wanted), len(n.steps)) for n in turns if is_whole or n.at <= difference.step]
    is_out_of_step = difference.derails and judgement.runs[script].reached[-1:] == (None,)
    if not turns or turns[-1].at < difference.step or is_out_of_step:
        wanted = len(judgement.expected.runs[script]) - sum(each for each, _ in sizes)
        sizes.append((wanted, len(alignment.steps[script]) - sum(each for _, each in sizes)))
    return sizes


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
    places: range,
    is_last: bool,
    ending: Ending,
    is_drawing: Callable[[str], bool] | None,
) -> list[ScreenLine]:
    own = [turn for at in places for turn in steps[at].turns]
    if not own:
        return []
    following = [] if is_last or places.stop == len(steps) else [steps[places.stop].turns[0]]
    turns = [*own, *following]
    lines = [
        line
        for place, turn in enumerate(own)
        for line in _lines(turn, _typed_at(turns, place + 1))
        if line.text.strip() or line.typed is not None
    ]
    if is_drawing:
        lines = _with_boards_folded(lines, is_drawing)
    return lines if own[-1].waits else [*lines, _remark(ending)]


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
