"""Tells the made-up runs that raise a case which the teacher's tests do not vouch for.

The model answer does something there, but perhaps only by accident. A program that does
otherwise on such a run, and on no other, may be just as right.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from functools import lru_cache

from grader.compare.expected import Expected, ExpectedStep
from grader.compare.menus import tokens_in
from grader.compare.numbers import numbers
from grader.model.paper import Script


class OpenCases:
    def __init__(
        self, expected: Expected, given: Collection[Script], known: Collection[str]
    ) -> None:
        """`given` are the teacher's own runs, and `known` the words of the student's source."""
        self._known = {each.casefold() for each in known}
        self._expected, self._given = expected, given
        steps = [step for script in given for step in expected.runs.get(script, ())]
        self._tested = frozenset[str]().union(*(step.labels for step in steps))
        self._typed: dict[str | None, Counter[str]] = defaultdict(Counter)
        for step in steps:
            self._typed[self._question(step)].update(step.typed[-1:])

    def is_open(self, script: Script, at: int) -> bool:
        """Whether a run has left the tests behind by its step `at`.

        It has not if it has reached a message of the model answer's that no test reaches.
        """
        run = self._expected.runs[script]
        steps = run[1 : at + 1]
        if script in self._given or not (self._given and steps):
            return False
        if not steps[-1].labels <= self._tested:
            return False
        # A number that is typed once something has been drawn is a guess at it.
        draws = self._expected.transcripts[script].draws
        settings = steps[: draws[0].turn] if draws else steps
        is_beyond = any(map(self._is_out_of_range, settings))
        return is_beyond or any(map(self._is_a_new_choice, steps)) or self._has_records(steps)

    def _is_a_new_choice(self, step: ExpectedStep) -> bool:
        """Whether neither the tests nor the student know a word, where tests keep to a few."""
        tested, text = self._typed[self._question(step)], step.typed[-1]
        is_new = text not in tested and text.casefold() not in self._known
        return is_new and not _values(text) and tested.total() > len(tested)

    def _is_out_of_range(self, step: ExpectedStep) -> bool:
        """Whether an input has a number beyond the tests', and at no limit of the model's."""
        question, text = self._question(step), step.typed[-1]
        own = _values(text)
        tested = [each for each in map(_values, self._typed[question]) if each]
        if not (own and tested) or self._is_offered(step) or self._is_at_a_limit(step):
            return False
        alike = [each for each in tested if len(each) == len(own)]
        columns = zip(own, zip(*alike, strict=True), strict=False)
        return not alike or any(not min(seen) <= value <= max(seen) for value, seen in columns)

    def _is_at_a_limit(self, step: ExpectedStep) -> bool:
        """Whether the model answer has other messages for a number that is one more or less."""
        own = _values(step.typed[-1])
        for other in self._expected.all_steps:
            if other.answers == step.answers and other.labels and step.labels - other.labels:
                theirs = _values(other.typed[-1])
                gaps = [abs(a - b) for a, b in zip(own, theirs, strict=False)]
                if len(own) == len(theirs) and 0 < sum(gaps) <= 1:
                    return True
        return False

    def _has_records(self, steps: Sequence[ExpectedStep]) -> bool:
        """Whether names or the like have built up, which can clash or be put in another order."""
        asked = [self._question(step) for step in steps if self._takes_any_word(step)]
        return len(set(asked)) < len(asked)

    def _takes_any_word(self, step: ExpectedStep) -> bool:
        question = self._question(step)
        made_up = set(self._expected.moves[question or ""]) - self._typed[question].keys()
        has_words = any(any(map(str.isalpha, each)) and len(each) > 1 for each in made_up)
        return has_words and any(map(str.isalpha, step.typed[-1])) and not self._is_offered(step)

    def _is_offered(self, step: ExpectedStep) -> bool:
        """Whether the model answer shows an input among its choices."""
        screen = self._expected.asking[self._question(step) or ""].lines
        return step.typed[-1].casefold() in map(str.casefold, tokens_in(screen))

    def _question(self, step: ExpectedStep) -> str | None:
        return self._expected.question_of(step.answers)


@lru_cache(maxsize=5000)
def _values(text: str) -> tuple[float, ...]:
    return tuple(each.value for each in numbers(text))
