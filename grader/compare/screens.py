"""A student's step as lines of known kinds, and the values that one kind of line holds."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import groupby
from typing import NamedTuple

from grader.compare.expected import Expected
from grader.compare.numbers import Number, numbers
from grader.compare.parts import Value
from grader.compare.steps import Step
from grader.compare.text import Words, is_picture, shape, terms, words

_PLAIN_MARKS = frozenset(" .,:;!?'\"()[]{}-")


class Template(NamedTuple):
    """What stays the same each time one `print` runs."""

    words: Words
    #: Those of a line that has no words.
    symbols: str
    has_numbers: bool
    asks: bool


class Line(NamedTuple):
    at: int
    text: str
    template: Template
    #: The watched messages that it gives in the paper's words.
    states: frozenset[str]


class Carrier(NamedTuple):
    """The lines, and the place in them, where a student gives one result."""

    #: None for every line that does not ask.
    template: Template | None
    #: Only the lines that state this message, or that have this word as their nth varying one.
    states: str = ""
    holding: tuple[int, str] | None = None
    #: Which of a line's numbers; None for all, "list" for its longest unbroken run, and
    #: "answers" for those that follow a colon or an equals sign.
    column: int | str | None = None
    #: Which of the step's lines.
    nth: int | None = None


class Screens:
    def __init__(self, expected: Expected, is_drawing: Callable[[str], bool]) -> None:
        self._expected, self._is_drawing = expected, is_drawing
        self._read = cache(lambda text, asks: (self._template(text, asks), self._states(text)))
        self._known: dict[object, dict[Template | None, list[Line]]] = {}

    def of(self, step: Step) -> dict[Template | None, list[Line]]:
        if (key := (step.lines, step.asking)) not in self._known:
            found: dict[Template | None, list[Line]] = defaultdict(list)
            for at, text in enumerate(step.lines):
                if not self._is_drawing(text):
                    line = Line(at, text, *self._read(text, at in step.asking))
                    found[line.template].append(line)
                    found[None] += [] if line.template.asks else [line]
            self._known[key] = dict(found)
        return self._known[key]

    def stating(self, step: Step) -> list[Line]:
        return [
            line for key, lines in self.of(step).items() if key for line in lines if line.states
        ]

    def lines(self, carrier: Carrier, step: Step) -> list[Line]:
        found = [
            line
            for line in self.of(step).get(carrier.template, ())
            if (not carrier.states or carrier.states in line.states)
            and (not carrier.holding or carrier.holding in self.varying_words(line))
        ]
        if carrier.nth is None:
            return found
        # A worded line that is shown again is the same line.
        if carrier.template and carrier.template.words:
            found = list({line.text: line for line in found}.values())
        return found[carrier.nth :][:1]

    def varying_words(self, line: Line) -> list[tuple[int, str]]:
        """The first few and the last, by which "P1 won" is told from "P2 won"."""
        found = [w for w in words(line.text) if w.isdigit() or w in self._expected.varying]
        return [*enumerate(found[:3]), *enumerate(found[-1:], -1)]

    def _template(self, text: str, asks: bool) -> Template:
        own = shape(text, self._expected.varying)
        marks = () if own else set(filter(is_picture, text)) - _PLAIN_MARKS - self._expected.varying
        return Template(own, "".join(sorted(marks)), bool(own and numbers(text)), asks)

    def _states(self, text: str) -> frozenset[str]:
        expected = self._expected
        found = {
            label
            for label in expected.watches.in_line(text).keys() - expected.prompts
            if not denies(text, terms(label))
        }
        # A line that names a message and its rival alike gives neither of them.
        return frozenset(label for label in found if found.isdisjoint(expected.rivals[label]))


def denies(line: str, claim: frozenset[str]) -> bool:
    own = terms(line)
    return any(f"not {term}" in own and term not in own for term in claim)


def numbers_in(lines: Sequence[Line], column: int | str | None) -> list[Value]:
    return [
        Value(line.text[each.start : each.end], line.text, (line.at, each.start), each)
        for line in lines
        for each in _picked(line.text, column)
    ]


def _picked(text: str, column: int | str | None) -> Sequence[Number]:
    found = numbers(text)
    if isinstance(column, int):
        return found[column:][:1]
    if column is None:
        return found
    if column == "answers":
        return [each for each in found if re.search(r"[:=]\W*$", text[: each.start][-6:])]
    return max(reversed(list(_runs(text, found))), key=len, default=[])


def _runs(text: str, found: Sequence[Number]) -> Iterator[list[Number]]:
    """Numbers that have no word or colon between them."""
    breaks = [match.start() for match in re.finditer(r"[^\W\d]{2,}|[:=]", text)]
    for _, run in groupby(found, lambda each: sum(at < each.start for at in breaks)):
        yield list(run)
