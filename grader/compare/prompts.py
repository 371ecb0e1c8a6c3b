"""Tells which of the reference's prompts each of a student's is, whatever its words."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from grader.compare.expected import Expected, ExpectedStep
from grader.compare.steps import Step
from grader.compare.text import Words, shape

Key = tuple[str, Words, str | None]
Pairing = tuple[Sequence[ExpectedStep], Sequence[Step]]

_FAREWELL = re.compile(
    r"\b(press|hit|any key|exit|quit|close|replay|restart|rematch|"
    r"(play|go|run|start)\w*( \w+)? again|another (game|go|round|match)|new game)\b"
    r"|\by(es)? ?(/|or) ?no?\b",
    re.IGNORECASE,
)
YES_OR_NO = re.compile(
    r"\by(es)?\W{0,3}(/|or|,)\W{0,3}no?\b|\by\W{0,2} for yes\b|\bare you sure\b",
    re.IGNORECASE,
)
_LINES_ABOVE = 3


def is_farewell(prompt: str) -> bool:
    """Whether it reads like a last pause, or an offer to start again."""
    return bool(_FAREWELL.search(prompt))


def prompt_by_its_words(step: Step, expected: Expected) -> str | None:
    own_lines = [line for line in step.turns[-1].output[-2000:].split("\n") if line.strip()]
    for line in reversed(own_lines[-_LINES_ABOVE:]):
        found = expected.watches.in_line(line)
        if labels := [label for label in found if label in expected.prompts]:
            return max(labels, key=lambda label: found[label].end)
    return None


class Prompts:
    """A place in the code that asks for input is known by its words, or else by when it asks."""

    def __init__(self, expected: Expected, pairings: Sequence[Pairing]) -> None:
        self._expected = expected
        self._labels: dict[Key, frozenset[str]] = {}
        self._keys: dict[tuple[str, str], Key] = {}
        self._farewells: set[Key] = set()
        self._openings = {self._key(steps[0]) for _, steps in pairings}
        # Until the first count, a run that has gone astray cannot be told from one that has not.
        for _ in range(2):
            self._learn(pairings)

    def labels(self, step: Step) -> frozenset[str]:
        """Empty for a prompt that the reference does not have."""
        key = self._key(step)
        return self._labels.get(key, frozenset([] if key[2] is None else [key[2]]))

    def _key(self, step: Step) -> Key:
        turn = step.turns[-1]
        if (seen := (turn.site, turn.output)) not in self._keys:
            words = shape(step.unfinished_line, self._expected.varying)
            self._keys[seen] = turn.site, words, prompt_by_its_words(step, self._expected)
        return self._keys[seen]

    def _learn(self, pairings: Sequence[Pairing]) -> None:
        votes: dict[Key, Counter[str | None]] = defaultdict(Counter)
        proven: dict[Key, Counter[str | None]] = defaultdict(Counter)
        counted = set()
        for wanted, steps in pairings:
            ends_alike = len(wanted) == len(steps) and not (wanted[-1].prompt or steps[-1].waits)
            history: tuple[object, ...] = ()
            for right, step in zip(wanted, steps, strict=False):
                if not step.waits:
                    break
                key = self._key(step)
                history += (right.step.turns[0].typed, right.step.lines)
                if (
                    right.prompt is not None
                    and key[2] is None
                    and self._is_of_another_kind(step, right)
                ):
                    votes[key][None] += 1
                    break
                if history not in counted:
                    counted.add(history)
                    votes[key][right.prompt] += 1
                if ends_alike:
                    proven[key][right.prompt] += 1
                elif (known := self.labels(step)) and right.prompt not in known:
                    break
                if right.prompt is None and is_farewell(step.prompt):
                    self._farewells.add(key)
        self._labels = {key: self._elected(key, votes[key], proven[key]) for key in votes}
        by_words = {key[1]: labels for key, labels in self._labels.items() if key[1] and labels}
        for key, labels in self._labels.items():
            self._labels[key] = labels or by_words.get(key[1], labels)

    def _is_of_another_kind(self, step: Step, right: ExpectedStep) -> bool:
        """A question to be answered yes or no is not a rewording of one that takes more."""
        if not YES_OR_NO.search(step.request) or YES_OR_NO.search(right.step.request):
            return False
        return right.prompt not in self._expected.yes_or_no_prompts

    def _elected(
        self, key: Key, votes: Counter[str | None], proven: Counter[str | None]
    ) -> frozenset[str]:
        ((leader, _),) = votes.most_common(1)
        if (by_words := key[2]) is not None:
            # A prompt copied from another, in runs that all end as they should, is only wording.
            copied = list(proven) == [leader] and proven[leader] > 1
            return frozenset([leader if copied and leader is not None else by_words])
        is_last = key in self._farewells or 2 * votes[None] > votes.total()
        # A program that starts again ends on its first prompt.
        if is_last and key not in self._openings:
            return frozenset()
        # One line of code may ask two things in turn.
        asked = {label: count for label, count in votes.items() if label is not None}
        return frozenset(label for label in asked if asked[label] >= 0.8 * max(asked.values()))
