"""Tells which watched messages a student's lines give: by their words, or by where they appear."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from grader.compare.expected import Expected, ExpectedStep
from grader.compare.meaning import is_mention
from grader.compare.prompts import is_farewell
from grader.compare.steps import Step
from grader.compare.text import is_pattern, place_of, shape, words
from grader.compare.watching import Shown

Pair = tuple[ExpectedStep, Step]
Key = tuple[object, ...]

_LEAST_PRECISION = 0.6
_WORDS_IN_AN_ASIDE = 3


class Messages:
    def __init__(
        self, expected: Expected, pairs: Sequence[Pair], is_drawing: Callable[[str], bool]
    ) -> None:
        """`pairs` has each step that the student reached with the dialogue still in order."""
        self._expected, self._pairs, self._is_drawing = expected, pairs, is_drawing
        self._learnt: dict[Key, set[str]] = defaultdict(set)
        self._stated_by_line: dict[str, list[str]] = {}
        self._in_place = {
            (label, self._shape(line))
            for right, step in pairs
            for line in step.lines
            for label in self._stated(line)
            if label in right.worded
        }
        for label in expected.messages:
            self._learn(label)

    def given(self, step: Step, right: ExpectedStep) -> dict[str, list[str]]:
        """The lines that give each message, on a step where the reference did `right`."""
        found: dict[str, list[str]] = defaultdict(list)
        for line in self._lines(step):
            stated = self._stated(line)
            labels = {label for label in stated if not self._is_aside(line, label, step, right)}
            if not stated:
                labels = {label for key in self._keys(line) for label in self._learnt.get(key, ())}
                is_quoted = self._expected.watches.in_line(line).keys() - self._expected.prompts
                labels |= set() if is_quoted else self._implied(line, right)
            for label in sorted(labels):
                found[label].append(line)
        return found

    def says(self, lines: Sequence[str], wanted: Sequence[Shown]) -> bool:
        """Whether a message's `lines` hold each of its varying parts, in order."""
        label, values = wanted[0].label, [text for shown in wanted for text in shown.texts]
        repeats = label in self._expected.repeated
        if not values:
            return len(lines) == len(wanted) or not repeats
        if not repeats:
            lines = list(dict.fromkeys(lines))
        drawn = [each.margin for each in wanted if not any(map(str.isalnum, each.line))]
        if len(drawn) == len(lines) and _slopes(drawn) != _slopes(
            [len(line) - len(line.lstrip()) for line in lines]
        ):
            return False
        used, at, after = set(), 0, 0
        for value in values:
            while at < len(lines) and (end := place_of(value, lines[at], after)) is None:
                at, after = at + 1, 0
            if at == len(lines):
                return self._names_it_another_way(lines, label)
            used.add(at)
            after = end or 0
        return all(
            at in used or not self._holds_a_value(line, label) for at, line in enumerate(lines)
        )

    def _holds_a_value(self, line: str, label: str) -> bool:
        known = {
            text for each in self._expected.all_shown if each.label == label for text in each.texts
        }
        patterns = {mark for text in known if is_pattern(text) for mark in text}
        return set(line.strip()) <= patterns or any(place_of(text, line) for text in known)

    def _names_it_another_way(self, lines: Sequence[str], label: str) -> bool:
        """A reworded line may tell the cases apart in its own terms, as long as it does."""
        if any(self._stated(line) or self._holds_a_value(line, label) for line in lines):
            return False
        ways = {
            tuple(found)
            for right, step in self._pairs
            if label in right.worded and (found := self.given(step, right).get(label))
        }
        cases = {each.texts for each in self._expected.all_shown if each.label == label}
        typed = {text.casefold() for script in self._expected.transcripts for text in script.inputs}
        # Only something that was typed in, such as a name, can be called something else.
        is_a_name = all(text.casefold() in typed for texts in cases for text in texts)
        return is_a_name and len(cases) <= 2 and len(ways) >= len(cases)

    def _lines(self, step: Step) -> list[str]:
        return [line for line in step.lines if not self._is_drawing(line)]

    def _shape(self, line: str) -> Key:
        return shape(line, self._expected.varying)

    def _keys(self, line: str) -> Iterator[Key]:
        """Its shape and then, as in "P1 won", its shape with each of its first numbers."""
        yield (self._shape(line),)
        for place, word in enumerate([word for word in words(line) if word.isdigit()][:2]):
            yield self._shape(line), place, word

    def _stated(self, line: str) -> list[str]:
        """The messages that a line gives in the paper's own words."""
        if line not in self._stated_by_line:
            self._stated_by_line[line] = [
                label
                for label, match in self._expected.watches.in_line(line).items()
                if label in self._expected.messages and not is_mention(line, match)
            ]
        return self._stated_by_line[line]

    def _is_aside(self, line: str, label: str, step: Step, right: ExpectedStep) -> bool:
        """A banner or a hint that quotes a message, while the dialogue goes on."""
        if label in right.worded or not step.waits or right.prompt is None:
            return False
        match = self._expected.watches.in_line(line)[label]
        is_long = len(words(line)) - (match.end - match.start) >= _WORDS_IN_AN_ASIDE
        never_in_place = (label, self._shape(line)) not in self._in_place
        return right.answers is None or (is_long and never_in_place and not right.worded)

    def _implied(self, line: str, right: ExpectedStep) -> set[str]:
        """Where the reference gives one of some rival messages, any that the line amounts to."""
        meanings = self._expected.meanings
        rivals = {rival for label in right.worded for rival in meanings.rivals[label]}
        contested = rivals | {label for label in right.worded if meanings.rivals[label]}
        return {label for label in contested if meanings.claim(line, label) > 0}

    def _learn(self, label: str) -> None:
        """Take as `label` the lines that appear where, and hardly anywhere but where, it should."""
        wanted = {at for at, (right, _) in enumerate(self._pairs) if label in right.worded}
        stated = {
            at
            for at in wanted
            if any(label in self._stated(line) for line in self._pairs[at][1].lines)
        }
        if not (missing := wanted - stated):
            return
        places, prompts = self._places(label)
        telling = self._keys_that_hold_values(label)
        fitting = {
            key: found
            for key, found in places.items()
            if not found & stated and self._fits(key, places, wanted, must_be_exact=key in prompts)
        }
        # A line that holds the message's varying part beats one that is merely in the same place.
        fitting = {key: found for key, found in fitting.items() if key in telling} or fitting
        while fitting:
            key = max(
                fitting,
                key=lambda k: (len(fitting[k] & missing) - len(fitting[k] - wanted), -len(k)),
            )
            if not (found := fitting.pop(key)) & missing:
                continue
            self._learnt[key].add(label)
            missing -= found

    def _keys_that_hold_values(self, label: str) -> set[Key]:
        return {
            key
            for right, step in self._pairs
            for text in {text for shown in right.of(label) for text in shown.texts}
            for line in self._lines(step)
            if place_of(text, line)
            for key in self._keys(line)
        }

    def _places(self, label: str) -> tuple[dict[Key, set[int]], set[Key]]:
        """Where each kind of line that could be `label` appears, and which of them are prompts."""
        expected = self._expected
        own = {self._shape(each.line) for each in expected.all_shown if each.label == label}
        places: dict[Key, set[int]] = defaultdict(set)
        prompts, ruled_out = set(), set()
        for at, (right, step) in enumerate(self._pairs):
            addressed = words(right.answers or "")
            for line in self._lines(step):
                keys = list(self._keys(line))
                is_prompt = line.strip() == step.request
                if self._stated(line) or keys[0][0] in expected.shapes - own:
                    continue
                if (not words(line) and () not in own) or expected.says_something_else(line, label):
                    continue
                for key in keys:
                    places[key].add(at)
                    if is_prompt:
                        prompts.add(key)
                denied = expected.meanings.claim(line, label, addressed) < 0
                # Where the reference ends, a prompt gives the result only as in "Done! Again?".
                only_asks = not _has_preamble(line) if is_farewell(line) else right.prompt is None
                if denied or (is_prompt and only_asks):
                    ruled_out.update(keys)
        return {key: found for key, found in places.items() if key not in ruled_out}, prompts

    def _fits(
        self, key: Key, places: dict[Key, set[int]], wanted: set[int], *, must_be_exact: bool
    ) -> bool:
        found = places[key]
        if len(found & wanted) < len(found) * (1 if must_be_exact else _LEAST_PRECISION):
            return False
        # A count that happens to stand at 3 whenever the message is due is not the message.
        if len(key) > 1 and not all(self._pairs[at][0].worded for at in places.get(key[:1], found)):
            return False
        situations = Counter(right.worded for right, _ in self._pairs)
        astray = Counter(self._pairs[at][0].worded for at in found - wanted)
        return all(count < max(situations[each] / 2, 2) for each, count in astray.items())


def _slopes(margins: Sequence[int]) -> list[int]:
    """Which way a drawing's left edge moves from each line to the next."""
    return [(second > first) - (second < first) for first, second in pairwise(margins)]


def _has_preamble(prompt: str) -> bool:
    """Whether another sentence comes before the request."""
    return any(mark in prompt.strip()[:-1] for mark in (". ", "! "))
