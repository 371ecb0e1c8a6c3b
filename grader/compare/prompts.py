"""Tells which of the reference's prompts each of a student's is, whatever its words."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from grader.compare.expected import Expected, ExpectedStep
from grader.compare.steps import Step
from grader.compare.text import Words, shape, words

#: A place in the code, the words that it shows, and the watched prompt that those are.
Asker = tuple[str, Words, str | None]
Pairing = tuple[Sequence[ExpectedStep], Sequence[Step]]

_LINES_ABOVE = 3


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
        self._labels: dict[Asker, frozenset[str]] = {}
        self._askers: dict[tuple[str, str], Asker] = {}
        # Until the first count, a run that has gone astray cannot be told from one that has not.
        for _ in range(2):
            self._learn(pairings)

    def labels(self, step: Step) -> frozenset[str]:
        """Empty for a prompt that the reference does not have."""
        asker = self._asker(step)
        return self._labels.get(asker, frozenset([] if asker[2] is None else [asker[2]]))

    def fits(self, right: ExpectedStep, step: Step) -> bool:
        """Whether the student's program is asking what the reference is."""
        if not step.waits or right.prompt is None:
            return False
        labels = self.labels(step)
        is_the_same = bool(step.request) and step.request == right.step.request
        again = self._expected.same_question.get(right.prompt, set())
        return is_the_same or right.prompt in labels or not again.isdisjoint(labels)

    def _asker(self, step: Step) -> Asker:
        turn = step.turns[-1]
        if (seen := (turn.site, turn.output)) not in self._askers:
            own = shape(step.unfinished_line, self._expected.varying)
            self._askers[seen] = turn.site, own, prompt_by_its_words(step, self._expected)
        return self._askers[seen]

    def _learn(self, pairings: Sequence[Pairing]) -> None:
        votes: dict[Asker, Counter[str | None]] = defaultdict(Counter)
        proven: dict[Asker, Counter[str | None]] = defaultdict(Counter)
        counted = set()
        for wanted, steps in pairings:
            sound = self._borne_out(wanted, steps)
            for at, (right, step) in enumerate(zip(wanted, steps, strict=False)):
                if not step.waits:
                    break
                asker = self._asker(step)
                if (moment := (right.typed, right.step.lines)) not in counted:
                    counted.add(moment)
                    votes[asker][right.prompt] += 1
                if at < sound:
                    proven[asker][right.prompt] += 1
                elif self.labels(step) and not self.fits(right, step):
                    break
        openings = {self._asker(steps[0]) for _, steps in pairings}
        askers = dict.fromkeys([*votes, *proven])
        elected = {
            asker: _elected(asker, votes[asker], proven[asker], asker in openings)
            for asker in askers
        }
        # A prompt copied from another, in runs that all end as they should, is only wording.
        for asker in askers:
            is_a_copy = sum(each[2] == asker[2] for each in askers) > 1
            if asker[2] and is_a_copy and len(proven[asker]) == 1 and proven[asker].total() > 1:
                elected[asker] = next(iter(proven[asker]))
        by_words = {asker[1]: label for asker, label in elected.items() if label is not None}
        self._labels = {}
        for asker, label in elected.items():
            label = by_words.get(asker[1]) if label is None and asker[1] else label
            # One line of code may do the asking for several of the reference's.
            shared = {each for each in proven[asker] if each not in elected.values()}
            self._labels[asker] = frozenset(each for each in (label, *shared) if each is not None)

    def _borne_out(self, wanted: Sequence[ExpectedStep], steps: Sequence[Step]) -> int:
        """How many of a run's prompts must have been the right ones, from what came after them."""
        if len(wanted) == len(steps) and wanted[-1].prompt is None:
            asked = [step.turns[-1].site for step in steps[1:-1]]
            if not steps[-1].waits or steps[-1].turns[-1].site not in asked:
                return len(steps) - 1
        for at in reversed(range(min(len(wanted), len(steps)))):
            due = {word for each in wanted[at].due.values() for v in each for word in words(v.text)}
            fresh = set(steps[at].lines).difference(steps[0].lines)
            if due and due <= {word for line in fresh for word in words(line)}:
                return at
        return 0


def _elected(
    asker: Asker, votes: Counter[str | None], proven: Counter[str | None], is_opening: bool
) -> str | None:
    if asker[2] is not None:
        return asker[2]
    if 2 * votes[None] > votes.total() and not is_opening and not proven:
        return None
    asked = [label for label in votes + proven if label is not None]
    return max(asked, key=lambda label: (votes[label], proven[label]), default=None)
