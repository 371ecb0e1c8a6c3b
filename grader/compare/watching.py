"""A paper's watched text, and how it is found in the reference's lines and in a student's."""

import re
from collections.abc import Iterable
from functools import cached_property

from msgspec import Struct

from grader.compare.text import PLAIN_PUNCTUATION, Match, Words, find, numbers, words

_SLOT = re.compile(r"(\{\}|\*)")
# Digits among letters, as in a password, are text. Beside a label's words, "5kg" is a number.
_DIGIT_IN_A_WORD = re.compile(r"[^\W\d]\d|\d[^\W\d]+\d|\d[^\W\d]{3}")
_CODE = re.compile(r"[^\W\d]\d+[^\W\d]|\d[^\W\d]+\d")


class Shown(Struct, frozen=True):
    """One watched message as the reference showed it."""

    label: str
    line: str
    texts: tuple[str, ...] = ()
    numbers: tuple[float, ...] = ()
    #: How far it is indented.
    margin: int = 0


class Watch:
    """Words that stay the same. `{}` is a part that is checked, and `*` one that is not."""

    def __init__(self, label: str) -> None:
        self.label = label
        self._pieces = [piece for piece in _SLOT.split(label) if piece]
        self.phrases = [words(piece) for piece in self._pieces if words(piece)]
        self.words: Words = sum(self.phrases, ())

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        pattern, last = "", len(self._pieces) - 1
        for at, piece in enumerate(self._pieces):
            if _SLOT.fullmatch(piece):
                anything = ".*" if at == last else ".*?"
                pattern += f"({anything})" if piece == "{}" else anything
            elif found := re.findall(r"[^\W_]+", piece):
                before = r"(?<![^\W\d_])" if found[0][0].isalpha() else r"(?<!\d)"
                after = r"(?![^\W\d_])" if found[-1][-1].isalpha() else r"(?!\d)"
                pattern += before + r"[\W_]*".join(map(re.escape, found)) + after
                # Or in "Bye {} {}" this space would be taken for the one between the slots.
                pattern += r"(?:[,:]?\s+)?+" if piece[-1].isspace() else ""
            else:
                pattern += re.escape(piece.strip()) or r"\s+"
        return re.compile(pattern, re.IGNORECASE)

    def in_reference(self, line: str) -> Shown | None:
        if not (match := self._pattern.search(line.strip())):
            return None
        slots = match.groups()
        code = _CODE if self.words else _DIGIT_IN_A_WORD
        values = [
            [] if code.search(slot) else [each.value for each in numbers(slot)] for slot in slots
        ]
        texts = [slot.strip(PLAIN_PUNCTUATION) for slot in slots]
        return Shown(
            self.label,
            line.strip(),
            # Beside a number, a unit or a sign of punctuation is wording.
            tuple(text for text, found in zip(texts, values, strict=True) if text and not found),
            tuple(value for found in values for value in found),
            len(line) - len(line.lstrip()),
        )

    def in_line(self, line: str) -> Match | None:
        """Where a student's line has these words, in order."""
        found: list[Match] = []
        for phrase in self.phrases:
            if not (match := find(phrase, words(line), found[-1].end if found else 0)):
                return None
            found.append(match)
        if not found:
            return None
        typos, as_written = sum(each.typos for each in found), all(m.as_written for m in found)
        return Match(found[0].start, found[-1].end, typos, as_written)


class Watches:
    """All of a question's watched text."""

    def __init__(self, labels: Iterable[str]) -> None:
        self.by_label = {label: Watch(label) for label in labels}
        self._in_line: dict[str, dict[str, Match]] = {}
        self._in_reference: dict[str, list[Shown]] = {}

    def in_line(self, line: str) -> dict[str, Match]:
        """The watched text in a student's line. Where two overlap, the closer or longer counts."""
        if line not in self._in_line:
            found = [
                (each, match) for each in self.by_label.values() if (match := each.in_line(line))
            ]
            found.sort(key=lambda pair: (pair[1].typos, -len("".join(pair[0].words))))
            kept: dict[str, Match] = {}
            for watch, match in found:
                if all(
                    match.end <= other.start or other.end <= match.start for other in kept.values()
                ):
                    kept[watch.label] = match
            if len(self._in_line) > 20_000:
                self._in_line.clear()
            self._in_line[line] = kept
        return self._in_line[line]

    def in_reference(self, line: str) -> list[Shown]:
        """Text with no words of its own, such as `{}`, takes only lines that nothing else does."""
        if line not in self._in_reference:
            matched = self.in_line(line)
            worded = [self.by_label[label] for label, match in matched.items() if not match.typos]
            wordless = [each for each in self.by_label.values() if not each.words]
            found = [shown for each in worded if (shown := each.in_reference(line))]
            spare = [shown for each in wordless if (shown := each.in_reference(line))]
            self._in_reference[line] = found or spare[:1]
        return self._in_reference[line]
