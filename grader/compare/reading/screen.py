"""Reads a student's lines. A word of the program's own strings is wording; any other is a value."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from grader.compare.reading.grids import BoardReader
from grader.compare.reading.numbers import Number, numbers
from grader.compare.reading.text import Words, with_digits, words
from grader.model.wording import uncoloured

#: In a shape, one or more numbers.
NUMBERS = "#"
#: Typed, in this order, at extra prompts that ask for a name. Each then stands for its number.
NAMES = ("Sam", "Kim", "Lee", "Max", "Jo")

_WORD = re.compile(r"[^\W\d_]+")
_WORD_OR_EMOJI = re.compile(r"[^\W\d_]+|[\u2600-\u27bf\U0001f300-\U0001faff]")
_NAME = re.compile(rf"\b(?:{'|'.join(NAMES)})\b", re.IGNORECASE)
_LONGEST_LINE = 2000


@dataclass(frozen=True, eq=False, slots=True)
class Line:
    text: str
    #: With digits in place of spelt-out numbers and of the names that the grader gave.
    plain: str
    #: Its wording and the places of its numbers, which are the same each time one `print` runs.
    shape: Words
    #: Their places are in `plain`.
    numbers: tuple[Number, ...]
    #: For each number, the place in `shape` of the run of numbers that it belongs to.
    holes: tuple[int, ...]
    #: Its shape without the numbers.
    wording: Words


class Screen:
    """One program's wording, by which its lines are read."""

    def __init__(
        self, literals: Iterable[str], lent: Iterable[str] = (), *, has_names: bool = False
    ) -> None:
        """The paper's code may have `lent` it strings. `has_names` if some `NAMES` were typed."""
        self.own_literals = frozenset(map(uncoloured, literals))
        self.literals = self.own_literals.union(map(uncoloured, lent))
        self.wording = frozenset(word for text in self.literals for word in _words(text))
        self._has_names = has_names
        #: How it draws the board, once that has been found.
        self.board_reader: BoardReader | None = None
        self._lines: dict[str, Line] = {}

    @cached_property
    def tokens(self) -> frozenset[str]:
        """The words and the numbers of its strings, as they are written."""
        return frozenset(re.findall(r"\w+", with_digits(" ".join(self.literals))))

    def lines(self, texts: Sequence[str]) -> tuple[Line, ...]:
        return tuple(map(self.line, texts))

    def line(self, text: str) -> Line:
        if text not in self._lines:
            self._lines[text] = self._read(text)
        return self._lines[text]

    def _read(self, text: str) -> Line:
        plain = with_digits(text[:_LONGEST_LINE])
        if self._has_names:
            plain = _NAME.sub(lambda name: str(NAMES.index(name[0].title()) + 1), plain)
        found = numbers(plain)
        shape: list[str] = []
        holes, start = [], 0
        for number in found:
            shape += self.wording_in(plain[start : number.start])
            if shape[-1:] != [NUMBERS]:
                shape.append(NUMBERS)
            holes.append(len(shape) - 1)
            start = number.end
        shape += self.wording_in(plain[start:])
        wording = tuple(word for word in shape if word != NUMBERS)
        return Line(text, plain, tuple(shape), found, tuple(holes), wording)

    def pattern(self, text: str, *, with_numbers: bool = False) -> str:
        """A line as a question quotes it: with "..." for its values, so that it is asked once."""
        if not self.line(text).wording:
            return " ".join(text.split())
        if not (with_numbers and self._has_names):
            text = _WORD.sub(lambda word: word[0] if self.wording_in(word[0]) else "...", text)
        return " ".join(text.split()) if with_numbers else pattern_of(text)

    def wording_in(self, text: str) -> Words:
        return tuple(word for word in _words(text) if word in self.wording)


def _words(text: str) -> list[str]:
    return _WORD_OR_EMOJI.findall(text.casefold())


def pattern_of(text: str) -> str:
    """A line with "..." for each number, unless numbers are all that it has."""
    text = " ".join(text.split())
    if not any(word.isalpha() for word in words(text)):
        return text
    return re.sub(r"(?:(?<!\d)-)?\d+(?:\.\d+)?", "...", text)
