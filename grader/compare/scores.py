"""Finds a watched number in free-form text: it is the one that follows the reference's."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import combinations
from typing import NamedTuple

from grader.compare.expected import Expected, ExpectedStep
from grader.compare.messages import Pair
from grader.compare.steps import Step
from grader.compare.text import NUMBER_WORDS, Words, numbers, overlap, same_number, shape, words

#: A kind of line, and which of its numbers; None for all of them.
Source = tuple[Words, int | None]

_RANKS = {word: rank for rank, word in enumerate(NUMBER_WORDS)} | {"first": 1, "second": 2}
_MOST_TRIED = 8
_MOST_SOURCES = 4


class Found(NamedTuple):
    value: float
    line: str
    #: The line up to the number.
    lead: str


class Scores:
    """Where one student shows the numbers of one watched message."""

    def __init__(
        self,
        label: str,
        expected: Expected,
        pairs: Sequence[Pair],
        is_drawing: Callable[[str], bool],
    ) -> None:
        self._label, self._expected, self._is_drawing = label, expected, is_drawing
        self._watch = expected.watches.by_label[label]
        self._pairs = [(right, step) for right, step in pairs if right.numbers(label)]
        self._fixed_count = (
            len({len(step.numbers(label)) for step in expected.all_steps} - {0}) == 1
        )
        self._own_shapes = {
            self._shape(each.line) for each in expected.all_shown if each.label == label
        }
        lines = {line for _, step in self._pairs for line in self._lines(step)}
        # "Score --6" shows that this line's first hyphen is punctuation.
        self._hyphenated = {self._shape(line) for line in lines if numbers(line)[-1].hyphens == 2}
        self._in_its_words = {self._shape(line) for line in lines if self._is_stated(line)}
        choices = []
        for skipped in range(min(len(expected.numeric), _MOST_SOURCES)):
            self._from_the_end = skipped
            sources = self._chosen()
            choices.append((self._merit(sources) if sources else (), -self._from_the_end, sources))
        _, skipped, self._sources = max(choices, key=lambda choice: choice[:2])
        self._from_the_end = -skipped

    def given(self, step: Step, right: ExpectedStep) -> list[Found]:
        return self._read(self._sources, step, right)

    def _is_stated(self, line: str) -> bool:
        """Whether it is the paper's line, with no other words."""
        return bool(self._watch.in_line(line)) and self._shape(line) in self._own_shapes

    def _shape(self, line: str) -> Words:
        return shape(line, self._expected.varying)

    def _lines(self, step: Step) -> list[str]:
        return [line for line in step.lines if numbers(line) and not self._is_drawing(line)]

    def _read(self, sources: Sequence[Source], step: Step, right: ExpectedStep) -> list[Found]:
        found = []
        for line in self._lines(step):
            kind = self._shape(line)
            for column, number in enumerate(numbers(line)):
                if (kind, column) in sources or (kind, None) in sources:
                    unsigned = kind in self._hyphenated and number.hyphens == 1
                    found.append(
                        Found(
                            -number.value if unsigned else number.value, line, line[: number.start]
                        )
                    )
        count = len(right.numbers(self._label))
        if count and self._fixed_count and all(column is not None for _, column in sources):
            # A running total may come before the final one, and another message's number after it.
            found = found[: max(len(found) - self._from_the_end, 0)][-count:]
        return self._in_order(found, right)

    def _in_order(self, found: list[Found], right: ExpectedStep) -> list[Found]:
        """Numbers that are labelled, by a name or as "one" and "two", go by their labels."""
        wanted = right.of(self._label)
        if len(found) < 2 or len(found) != len(wanted) or not self._fixed_count:
            return found
        names = {words(each.texts[0])[:1]: rank for rank, each in enumerate(wanted) if each.texts}
        for ranks in ({name[0]: rank for name, rank in names.items() if name}, _RANKS):
            labels = [_last_rank(each.lead, ranks) for each in found]
            if None not in labels and len(set(labels)) == len(found):
                return [each for _, each in sorted(zip(labels, found, strict=True))]
        return found

    def _chosen(self) -> tuple[Source, ...]:
        candidates = self._candidates()
        trials = [(each,) for each in candidates] + list(combinations(candidates, 2))
        best: tuple[Source, ...] = max(trials, key=self._merit, default=())
        while 1 < len(best) < _MOST_SOURCES:
            wider = max(((*best, each) for each in candidates), key=self._merit)
            if self._merit(wider) <= self._merit(best):
                break
            best = wider
        return best

    def _candidates(self) -> list[Source]:
        hits: Counter[Source] = Counter()
        history: dict[Source, list[tuple[float, ...]]] = {}
        for right, step in self._pairs:
            sizes = {abs(value) for value in right.numbers(self._label)}
            columns: dict[Source, list[float]] = {}
            for line in self._lines(step):
                for column, number in enumerate(numbers(line)[:8]):
                    columns.setdefault((self._shape(line), column), []).append(number.value)
            for source, values in columns.items():
                hits[source] += not sizes.isdisjoint(map(abs, values))
                history.setdefault(source, []).append(tuple(values))
        varies = len({tuple(right.numbers(self._label)) for right, _ in self._pairs}) > 1
        several = {kind for kind, column in history if column}

        def could_be(source: Source) -> bool:
            kind, seen = source[0], history[source]
            if self._in_its_words:
                return kind in self._in_its_words
            if kind in self._expected.shapes_with_numbers and kind not in self._own_shapes:
                return False
            # The 1 of "Player 1: 3" never changes.
            if varies and kind in several and len(seen) > 1 and len(set(seen)) == 1:
                return False
            return bool(hits[source] or not kind or overlap(shape(self._label), kind))

        ranked = sorted(filter(could_be, history), key=lambda each: -hits[each])[:_MOST_TRIED]
        return [*ranked, *dict.fromkeys((kind, None) for kind, _ in ranked if kind in several)]

    def _merit(self, sources: tuple[Source, ...]) -> tuple[float, ...]:
        agreeing = complete = 0
        for right, step in self._pairs:
            wanted, found = right.numbers(self._label), self._read(sources, step, right)
            if len(wanted) == len(found):
                complete += 1
                agreeing += sum(same_number(a, b.value) for a, b in zip(wanted, found, strict=True))
        likeness = max(overlap(shape(self._label), kind) for kind, _ in sources)
        return agreeing, complete, likeness, -len(sources)


def _last_rank(lead: str, ranks: dict[str, int]) -> int | None:
    before = words(lead)
    for at in reversed(range(len(before))):
        if before[at] in ranks:
            return ranks[before[at]]
        if ranks is _RANKS and at and before[at].isdigit() and before[at - 1].isalpha():
            return int(before[at][:9])
    return None
