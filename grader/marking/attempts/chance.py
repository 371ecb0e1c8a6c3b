"""Lines up a program's chance with the reference's, and compares what each could have drawn."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from grader.compare.text import words
from grader.model.paper import Script
from grader.model.transcript import Draw, Transcript

_MOST_SEEDS = 12


def draws_for(own: Sequence[Draw], due: Sequence[Draw]) -> tuple[Any, ...]:
    """The values that the reference drew, as the student's program spells them."""
    spelt = {str(option).casefold(): option for each in own for option in each.options}
    return tuple(spelt.get(str(each.value).casefold(), each.value) for each in due)


def outcomes(draw: Draw) -> Collection[Any]:
    if all(type(each) is int for each in draw.options):
        return set(draw.options) or range(draw.low, draw.high + 1, draw.step)
    return {str(each).casefold() for each in draw.options}


def unlike_draws(own: Sequence[Draw], due: Sequence[Draw]) -> tuple[Draw, Draw] | None:
    """The first of the student's draws that has other outcomes than the reference's."""
    for theirs, ours in zip(own, due, strict=False):
        if type(theirs.value) is type(ours.value) and (
            stray(theirs, ours) is not None or stray(ours, theirs) is not None
        ):
            return theirs, ours
    return None


def stray(draw: Draw, other: Draw) -> Any:
    """An outcome that one draw has and another has not, or None."""
    own, others = outcomes(draw), outcomes(other)
    tried = [*own[:2], *own[-2:]] if isinstance(own, range) and len(own) > 1000 else sorted(own)
    return next((each for each in tried if each not in others), None)


def lined_up(
    transcripts: Mapping[Script, Transcript],
    expected: Mapping[Script, Transcript],
    run: Callable[[Script], Transcript],
) -> dict[Script, Transcript]:
    """Tries other seeds for each pinned run, and leaves out a pin's value that never comes up."""
    result = dict(transcripts)
    families: dict[Script, list[Script]] = {}
    for script in transcripts:
        if script.pins and not expected[script].by_chance:
            families.setdefault(replace(script, pins=()), []).append(script)
    ways = len({script.pins for script in transcripts if script.pins})
    for family in families.values():
        if any(transcripts[script].by_chance for script in family):
            options = _variety(family[0], max(ways, 2), run)
            for script in family:
                result[script] = max(options, key=lambda each: _likeness(each, expected[script]))
        screens = {_screen(result[script]) for script in family}
        if len(screens) == 1 and len({_screen(expected[script]) for script in family}) > 1:
            best = max(family, key=lambda script: _likeness(result[script], expected[script]))
            for script in family:
                if script is not best:
                    del result[script]
    return result


def _variety(script: Script, ways: int, run: Callable[[Script], Transcript]) -> list[Transcript]:
    found: dict[tuple[str, ...], Transcript] = {}
    for seed in range(script.seed, script.seed + _MOST_SEEDS):
        transcript = run(replace(script, seed=seed))
        found.setdefault(_screen(transcript), transcript)
        if len(found) >= ways:
            break
    return list(found.values())


def _screen(transcript: Transcript) -> tuple[str, ...]:
    return tuple(turn.output for turn in transcript.turns)


def _likeness(transcript: Transcript, expected: Transcript) -> list[int]:
    """Turn by turn, so that the first turn on which chance shows counts for most."""
    own = (turn for turn in transcript.turns if not turn.extra)
    return [
        (Counter(words(ours.output)) & Counter(words(theirs.output))).total()
        for ours, theirs in zip(expected.turns, own, strict=False)
    ]
