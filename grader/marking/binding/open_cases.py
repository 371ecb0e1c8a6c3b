"""Tells the made-up runs that raise a case which the teacher's tests do not vouch for.

The model answer does something there, but perhaps only by accident. A program that does
otherwise on such a run, and on no other, may be just as right.
"""

from collections import defaultdict
from collections.abc import Collection
from functools import lru_cache

from grader.compare.difference import Difference
from grader.compare.expected import ExpectedStep
from grader.compare.reading.menus import tokens_in
from grader.compare.reading.numbers import numbers
from grader.compare.reading.text import words
from grader.marking.binding.trial import Trial
from grader.model.paper import Script


class OpenCases:
    def __init__(self, trial: Trial, given: Collection[Script]) -> None:
        """`given` are the teacher's own runs."""
        expected = self._expected = trial.expected
        self._given, self._files = given, set(trial.desk.question.program.data)
        self._known = {each.casefold() for each in trial.judgement.screen.tokens}
        steps = [step for script in given for step in expected.runs.get(script, ())]
        self._tested = frozenset[str]().union(*(step.labels for step in steps))
        self._openings = {step.typed for step in steps}
        self._typed: dict[str | None, set[str]] = defaultdict(set)
        for step in steps:
            self._typed[self._question(step)].update(step.typed[-1:])

    def is_open(self, script: Script, fault: Difference) -> bool:
        """Whether a run has left the tests behind by the time of its first fault.

        It has not if it has reached a message of the model answer's that no test reaches.
        """
        run = self._expected.runs[script][: fault.step + 1]
        if fault.kind == "value" and any(map(self._is_a_refusal, run[1:-1])):
            return not self._is_a_refusal(run[-1])  # tasks seldom say whether such a move counts
        if script in self._given or not (self._given and run[-1].labels <= self._tested):
            return False
        if not self._files.issuperset(dict(script.data)):
            return True  # what the model answer saved may not be in the student's own form
        made_up = [step for step in run[1:] if step.typed not in self._openings]
        if not made_up:
            return False
        # A number that is typed once something has been drawn is a guess at it.
        draws = self._expected.transcripts[script].draws
        settings = [each for each in made_up if not draws or len(each.typed) <= draws[0].turn]
        data = [each for each in run[1:] if self._is_a_word_of_no_choice(each)]
        has_new_data = any(each.typed not in self._openings for each in data)
        has_repeats = len({each.typed[-1] for each in data}) < len(data)
        has_data = len(run) > 2 and (has_new_data or has_repeats)
        is_misheard = fault.kind in ("asked", "ended", "unending") and self._is_a_new_word(run[-1])
        return has_data or is_misheard or any(map(self._is_out_of_range, settings))

    def _is_a_refusal(self, step: ExpectedStep) -> bool:
        """Whether a move is turned down, where others that lead to the same question count."""
        expected = self._expected
        is_again = expected.question_of(step.prompt) == self._question(step)
        if not (is_again and step.labels and step.labels <= expected.watching.optional):
            return False
        alike = (each for each in expected.all_steps if each.context == step.context)
        return any(not each.labels <= expected.watching.optional for each in alike)

    def _is_a_new_word(self, step: ExpectedStep) -> bool:
        """Whether a reply is neither the tests' nor offered, so that the model's `else` took it."""
        text = step.typed[-1]
        is_new = text not in self._typed[self._question(step)] and not self._is_offered(step)
        return is_new and text.isalpha()

    def _is_a_word_of_no_choice(self, step: ExpectedStep) -> bool:
        """Names and other data can clash with what was typed before, or be put in another order."""
        question, own = self._question(step), words(step.typed[-1])
        is_closed = self._typed[question].issuperset(self._expected.moves[question or ""])
        return any(map(str.isalpha, own)) and not (is_closed or self._known.issuperset(own))

    def _is_out_of_range(self, step: ExpectedStep) -> bool:
        """Whether an input has a number beyond the tests', and at no limit of the model's."""
        question, text = self._question(step), step.typed[-1]
        own = _values(text)
        tested = [each for each in map(_values, self._typed[question]) if each]
        if not (own and tested) or self._is_refused(step) or self._is_offered(step):
            return False
        if not any(own) and own not in tested:
            return True  # tasks seldom say on which side zero falls
        alike = [each for each in tested if len(each) == len(own)]
        columns = zip(own, zip(*alike, strict=True), strict=False)
        is_inside = all(min(seen) <= value <= max(seen) for value, seen in columns)
        return not ((alike and is_inside) or self._is_at_a_limit(step))

    def _is_refused(self, step: ExpectedStep) -> bool:
        """Whether the model answer asks again, where it goes on after other numbers."""
        question, question_of = self._question(step), self._expected.question_of
        replies = (each for each in self._expected.all_steps if self._question(each) == question)
        accepted = {each.typed[-1] for each in replies if question_of(each.prompt) != question}
        return question_of(step.prompt) == question and sum(map(bool, map(_values, accepted))) > 1

    def _is_at_a_limit(self, step: ExpectedStep) -> bool:
        """Whether another run has the next number, as runs do on each side of a comparison.

        The smallest numbers are neighbours anyway, so they need other messages too.
        """
        own = _values(step.typed[-1])
        for other in (each for each in self._expected.all_steps if each.answers == step.answers):
            theirs = _values(other.typed[-1])
            gaps = [abs(a - b) for a, b in zip(own, theirs, strict=False)]
            is_told_apart = bool(other.labels and step.labels - other.labels)
            if len(own) == len(theirs) and 0 < sum(gaps) <= 1 and (is_told_apart or min(own) > 2):
                return True
        return False

    def _is_offered(self, step: ExpectedStep) -> bool:
        """Whether the model answer shows an input among its choices."""
        screen = self._expected.asking[self._question(step) or ""].lines
        return step.typed[-1] in tokens_in(screen)

    def _question(self, step: ExpectedStep) -> str | None:
        return self._expected.question_of(step.answers)


@lru_cache(maxsize=5000)
def _values(text: str) -> tuple[float, ...]:
    """The numbers of an input that has nothing else but signs between them."""
    return () if any(map(str.isalpha, text)) else tuple(each.value for each in numbers(text))
