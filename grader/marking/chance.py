"""Lines up a program's chance with the reference's where the paper's pins have no hold on it."""

from collections import Counter
from collections.abc import Callable, Mapping

from msgspec.structs import replace

from grader.compare.text import words
from grader.model.paper import Script
from grader.model.transcript import Transcript

_MOST_SEEDS = 12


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
