"""Picks a spread of runs for a draft, and says what a run checks."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence

from grader.compare.expected import Expected, ExpectedStep
from grader.model.paper import Script
from grader.model.transcript import Transcript
from grader.model.wording import listed, shortened

_MOST_RUNS = 10
_MOST_LINES = 60
_KINDS_OF_INPUT = tuple(
    map(
        re.compile,
        (r"^0$", r"^\d{3,}$", r"^\d+\.", r"^\d.*[^\d.]", r"\D\d\D", r"^[A-Z ]+$", r"^.{20}"),
    )
)


def varied(
    runs: Mapping[Script, Transcript], covered: Sequence[tuple[str, ...]], watch: Sequence[str]
) -> list[tuple[str, ...]]:
    """Runs that reach a result on a new turn, or with a new kind of input.

    A blank or a negative number is used only if a test has one: the task may not allow for it.
    """
    typed = {text for inputs in covered for text in inputs}
    longest = max(map(len, covered)) + 2
    usable = {
        script: transcript
        for script, transcript in runs.items()
        if len(script.inputs) <= longest
        and sum(turn.output.count("\n") for turn in transcript.turns) <= _MOST_LINES
        and (transcript.ending.kind == "finished" or script.inputs in covered)
        and all(text in typed or re.match(r"[^\s-]", text) for text in script.inputs)
    }
    features = {
        script.inputs: set(_features(script, run))
        for script, run in Expected(watch, None, usable).runs.items()
    }
    seen = {feature for inputs in covered for feature in features.get(inputs, ())}
    chosen: list[tuple[str, ...]] = []
    while features and len(chosen) < _MOST_RUNS:
        best = max(features, key=lambda inputs: len(features[inputs] - seen))
        if features[best] <= seen:
            break
        seen |= features[best]
        chosen.append(best)
    return sorted(chosen, key=len)


def _features(script: Script, run: Sequence[ExpectedStep]) -> Iterator[object]:
    result = run[-1].worded
    yield result, sum(step.answers == run[-1].answers for step in run)
    for text, step in zip(script.inputs, run[1:], strict=False):
        for kind in _KINDS_OF_INPUT:
            if kind.search(text):
                yield kind, step.answers, step.worded


def sentence_for(script: Script, run: Sequence[ExpectedStep], given: Collection[str]) -> str:
    """`given` is the watched text that the skeleton has already, which says less."""
    steps = [[each for each in step.shown if each.label not in given] for step in run]
    at = max((at for at, shown in enumerate(steps) if shown), default=len(run) - 1)
    shown = steps[at] or run[at].shown
    typed = [shortened(text, 20) if text.strip() else "an empty line" for text in script.inputs]
    doings = [f"shows {listed(_quoted(each.line) for each in shown[:2])}"] if shown else []
    if run[-1].prompt is None:
        doings.append("ends")
    elif at == len(run) - 1 and run[at].step.request:
        doings.append(f"asks {_quoted(run[at].step.request)}")
    opening = f"given {listed(typed)}" if typed else "with no input"
    return f"{opening}, it {listed(doings) or 'waits for more'}"


def _quoted(line: str) -> str:
    return f'"{shortened(line.strip(" :"), 50)}"'
