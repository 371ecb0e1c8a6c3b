"""Finds the order in which a program asks the reference's questions, whatever its words."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import permutations

from grader.compare.prompts import prompt_by_its_words
from grader.compare.text import terms
from grader.marking.attempts.attempt import Attempt
from grader.model.paper import Focus, Script

_MOST_QUESTIONS = 4
_SHORTEST_STEM = 4


def reordered(attempt: Attempt) -> Iterator[Attempt]:
    """The order that its words point to or, as a guess, one in which every run is right."""
    if not (script := _asking_each_once(attempt)):
        return
    wanted = attempt.expected.runs[script][: len(script.inputs)]
    labels, prompts = [n.prompt or "" for n in wanted], [n.step.prompt for n in wanted]
    steps = attempt.reading.steps[script]
    named = [prompt_by_its_words(each, attempt.expected) for each in steps if each.waits]
    if sum(ours == theirs for ours, theirs in zip(labels, named, strict=False)) >= len(labels) - 1:
        return
    gains: dict[Attempt, int] = {}
    for places in list(permutations(range(len(labels))))[1:]:
        trial = replace(attempt, own_order=True, order=tuple(labels[at] for at in places))
        if len(asked := trial.asked_on(script)) >= len(labels):
            gains[trial] = _fit(asked, [prompts[at] for at in places]) - _fit(asked, prompts)
    most = max([0, *gains.values()])
    best = [trial for trial, gain in gains.items() if gain == most]
    for trial in best:
        if most and len(best) == 1:
            yield trial
        elif not replace(trial, scripts=[script]).difference(script, Focus()):
            trial.is_a_guess = not most
            if trial.runs_right == len(trial.reading.transcripts):
                yield trial
                return


def _asking_each_once(attempt: Attempt) -> Script | None:
    """The run with the most questions, in which none is asked again."""
    found = []
    for script in attempt.reading.transcripts:
        labels = [each.prompt for each in attempt.expected.runs[script][: len(script.inputs)]]
        if all(labels) and 2 <= len(set(labels)) == len(script.inputs) <= _MOST_QUESTIONS:
            found.append(script)
    return max(found, key=lambda each: (len(each.inputs), len(set(each.inputs))), default=None)


def _fit(asked: Sequence[str], prompts: Sequence[str]) -> int:
    """How well each of the student's prompts has a word that marks out the one paired with it."""
    pairs = zip(_telling(asked[: len(prompts)]), _telling(prompts), strict=True)
    return sum(max([0, *(_kinship(a, b) for a in theirs for b in ours)]) for theirs, ours in pairs)


def _telling(prompts: Sequence[str]) -> list[set[str]]:
    counts = Counter(term for each in prompts for term in terms(each))
    return [{term for term in terms(each) if counts[term] == 1} for each in prompts]


def _kinship(first: str, second: str) -> int:
    short, long = sorted((first, second), key=len)
    return 2 if short == long else int(len(short) >= _SHORTEST_STEM and long.startswith(short))
