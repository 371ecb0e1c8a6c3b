"""What the finders of differences share, above all the questions that a doubt asks."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from grader.compare.alignment import Turn
from grader.compare.difference import Difference, Kind
from grader.compare.drawn import names_of_draws
from grader.compare.matching.results import Results
from grader.compare.parts import Part
from grader.compare.reading.meaning import likeness
from grader.compare.reading.screen import Line
from grader.compare.reading.text import shape, with_digits, words

Found = Iterator[tuple[Turn, Difference]]


class Finder:
    def __init__(self, results: Results) -> None:
        self._results = results
        self._expected, self._screen, self._turns = results.expected, results.screen, results.turns

    def _one_may_mean(self, found: Difference, lines: Sequence[Line], label: str) -> Difference:
        """Asks about the line whose words are most like the label's, or else the first."""
        likeliest = max(lines, key=lambda line: likeness(line.text, label))
        return self._may_mean(found, likeliest.text, label)

    def _may_mean(self, found: Difference, line: str, label: str) -> Difference:
        found, question = replace(found, actual=line.strip()), self._means(line, label)
        is_proved = any(
            n.shown for part, n in self._results.quantities.items() if part.label == found.label
        )
        return found.in_doubt(question) if is_proved else found.of_unsure_meaning(question)

    def _unless_optional(
        self, found: Difference, due: Sequence[Turn], *, is_ever_shown: bool
    ) -> Difference:
        """A part that is missing, from the turns `due`, unless the task may not ask for it."""
        watching = self._expected.watching
        is_an_aside = not is_ever_shown and found.label in watching.required
        is_an_aside = is_an_aside and _mostly(map(self._goes_on_rightly, due))
        is_revealed = found.label in names_of_draws(self._expected)
        is_revealed = is_revealed and any(len(turn.wanted[-1].labels) > 1 for turn in due)
        if is_an_aside or is_revealed or found.label in watching.optional:
            return self._may_leave_out(found)
        return replace(found, is_never_shown=not is_ever_shown)

    def _may_leave_out(self, found: Difference) -> Difference:
        """A result that has no words is named by one example, so that it is asked about once."""
        if words(found.label):
            return found.in_doubt(f"May {quoted(found.label)} be left out?")
        shown = (each for step in self._expected.all_steps for each in step.shown)
        example = next(each.line for each in shown if each.label == found.label)
        return found.in_doubt(f"May a result such as {quoted(example)} be left out?")

    def _goes_on_rightly(self, turn: Turn) -> bool:
        """Whether a turn is not the last, and the program gives some result on it as it should."""
        return bool(turn.context[1]) and any(self._results.shown(part, turn) for part in turn.due)

    def _means(self, line: str, label: str) -> str:
        has_numerals = any(map(str.isdigit, with_digits(label)))
        own = self._screen.pattern(line, with_numbers=has_numerals)
        if shape(line) and shape(line) in map(shape, self._expected.rivals.get(label, ())):
            return f'May "{own}" be shown in place of {quoted(label)}?'
        return f'Does "{own}" mean {quoted(label)}?'

    def _may_show(self, line: str, turn: Turn) -> str:
        labels = sorted(turn.wanted[-1].labels)
        where = f"beside {quoted(labels[0])}" if labels else "where the model answer shows nothing"
        return f'May "{self._screen.pattern(line)}" be shown {where}?'


def difference_in(kind: Kind, turn: Turn, part: Part, line: str) -> Difference:
    due = turn.due.get(part, ())
    return Difference(kind, turn.at, part.label, due[0].line.strip() if due else "", line.strip())


def quoted(label: str) -> str:
    return '"{}"'.format(label.replace("{}", "...").replace("*", "...").strip())


def _mostly(found: Iterable[bool]) -> bool:
    counts = Counter(found)
    return counts[True] > counts[False]
