"""How much a text resembles each program. Nothing is parsed, so broken code is no obstacle."""

import keyword
import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence

from msgspec import Struct

from grader.model.submission import ProgramProfile
from grader.model.wording import identifier
from grader.submissions.names import stem_of, words_of

_NAME = re.compile(r"[^\W\d]\w*")
_DEFINITION = re.compile(r"\bdef[ \t]+(\w+)")
_DIGITS = {"1": "one", "2": "two", "3": "three"}
# Python's own words and English's commonest say nothing about which program this is.
_EMPTY_WORDS = frozenset(
    re.findall(
        r"\w+",
        " ".join(keyword.kwlist).lower()
        + """ print input raw int str float len range self main name append format upper lower
        an the of to be it you your do did have has no please this that what""",
    )
)
_ENDING = re.compile(r"(?<=[a-z]{3})(?:ing|ers|er|ed|es|e|(?<!s)s)$")


class Likeness(Struct, frozen=True):
    """Each measure runs from 0 to 1."""

    #: The share of the program's subroutines, or of its variables and messages, that are there.
    marks: float
    #: How alike the two vocabularies are, which survives renaming and rewording.
    words: float


class Signature:
    """One program's profile, prepared for comparing with many files."""

    def __init__(self, profile: ProgramProfile) -> None:
        self.profile = profile
        self.stem = stem_of(profile.file_name).casefold()
        self._subroutines = {identifier(name) for name in profile.subroutines}
        self._variables = {identifier(name) for name in profile.variables if len(name) > 2}
        phrases = (frozenset(_vocabulary([message])) for message in profile.messages)
        self._messages = {phrase for phrase in phrases if len(phrase) > 1}
        names = [self.stem, *profile.subroutines, *profile.variables]
        self._vector = _unit_vector(_vocabulary([*names, *profile.messages]))

    def compare(self, text: "Text") -> Likeness:
        details = len(self._variables & text.names) + sum(map(text.says, self._messages))
        # A floor under each count, so that one common name never amounts to proof.
        detail_share = details / max(len(self._variables) + len(self._messages), 3)
        subroutine_share = len(self._subroutines & text.names) / max(len(self._subroutines), 4)
        words = sum(weight * text.vector.get(word, 0) for word, weight in self._vector.items())
        return Likeness(max(detail_share, subroutine_share), words)


class Text:
    """A file's names, lines and words."""

    def __init__(self, text: str) -> None:
        self.names = {identifier(name) for name in set(_NAME.findall(text))}
        words: Counter[str] = Counter()
        self._lines_with: dict[str, set[int]] = {}
        for number, line in enumerate(set(text.splitlines())):
            for word in _stems(line):
                words[word] += 1
                self._lines_with.setdefault(word, set()).add(number)
        self.vector = _unit_vector(words)

    def says(self, phrase: frozenset[str]) -> bool:
        """Whether one line holds all of a message's words."""
        lines = [self._lines_with.get(word, set()) for word in phrase]
        return bool(set.intersection(*lines))


def likenesses(text: str, signatures: Sequence[Signature]) -> list[Likeness]:
    prepared = Text(text)
    return [signature.compare(prepared) for signature in signatures]


def _stems(text: str) -> list[str]:
    words = (_DIGITS.get(word, word) for word in words_of(text))
    return [
        _ENDING.sub("", word)
        for word in words
        if len(word) > 1 and word not in _EMPTY_WORDS and not word.isdigit()
    ]


def _vocabulary(texts: Iterable[str]) -> Counter[str]:
    return Counter(stem for text in texts for stem in _stems(text))


def _unit_vector(counts: Counter[str]) -> dict[str, float]:
    """Square roots, so that one much-used name does not drown the rest."""
    total = counts.total()
    return {word: math.sqrt(count / total) for word, count in counts.items()}
