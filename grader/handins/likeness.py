"""How much a text resembles each program. Nothing is parsed, so broken code is no obstacle."""

import keyword
import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain

from msgspec import Struct

from grader.handins.names import stem_of, words_of
from grader.model.submission import ProgramProfile
from grader.model.wording import identifier

_NAME = re.compile(r"[^\W\d]\w*")
_LONGEST_LINE = 1_000
_MANY_SUBROUTINES = 6
_MANY_LINES = 45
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


class _Line(Struct, frozen=True):
    names: tuple[str, ...]
    stems: list[str]
    #: The messages whose words are all on it.
    messages: tuple[frozenset[str], ...]


class _Signature:
    """One program's profile, prepared for comparing with many files."""

    def __init__(self, profile: ProgramProfile) -> None:
        self._subroutines = {identifier(name) for name in profile.subroutines}
        self._variables = {identifier(name) for name in profile.variables if len(name) > 2}
        phrases = (frozenset(_stems(message)) for message in profile.messages)
        self.messages = {phrase for phrase in phrases if len(phrase) > 1}
        names = [stem_of(profile.file_name), *profile.subroutines, *profile.variables]
        self._vector = _unit_vector(map(_stems, [*names, *profile.messages]))

    def compare(
        self, names: set[str], messages: set[frozenset[str]], vector: dict[str, float], text: str
    ) -> float:
        shown = len(self.messages & messages)
        details = len(self._variables & names) + shown
        # A floor under each count, so that one common name never amounts to proof.
        detail_share = details / max(len(self._variables) + len(self.messages), 3)
        message_share = shown / max(len(self.messages), 4)
        subroutine_share = len(self._subroutines & names) / max(len(self._subroutines), 4)
        words = sum(weight * vector.get(word, 0) for word, weight in self._vector.items())
        # Games share words such as "player" and "wins", but a short one is not a long one.
        if len(self._subroutines) >= _MANY_SUBROUTINES:
            is_other_size = text.count("\n") < _MANY_LINES
        else:
            is_other_size = text.count("def ") >= _MANY_SUBROUTINES
        is_doubtful = is_other_size and not subroutine_share and message_share < 0.5
        share = max(detail_share, message_share, subroutine_share)
        return (share + words) / (2 if is_doubtful else 1)


class Likeness:
    """Scores a text from 0 to 2 for each program.

    Half is the share of the program's subroutines, or of its variables and messages, that are
    there. Half is how alike the vocabularies are, which survives renaming and rewording.
    """

    def __init__(self, profiles: Sequence[ProgramProfile]) -> None:
        self._signatures = {profile: _Signature(profile) for profile in profiles}
        self._messages = {phrase for each in self._signatures.values() for phrase in each.messages}
        # Classmates start from one skeleton, so nearly every line has been seen before.
        self._line = lru_cache(maxsize=10_000)(self._read_line)

    def of(self, text: str) -> dict[ProgramProfile, float]:
        lines = [self._line(line[:_LONGEST_LINE]) for line in set(text.splitlines())]
        names = set(chain.from_iterable(line.names for line in lines))
        messages = set(chain.from_iterable(line.messages for line in lines))
        vector = _unit_vector(line.stems for line in lines)
        return {
            profile: signature.compare(names, messages, vector, text)
            for profile, signature in self._signatures.items()
        }

    def _read_line(self, line: str) -> _Line:
        stems = _stems(line)
        return _Line(
            tuple(map(identifier, _NAME.findall(line))),
            stems,
            tuple(filter(set(stems).issuperset, self._messages)),
        )


def _stems(text: str) -> list[str]:
    words = (_DIGITS.get(word, word) for word in words_of(text))
    return [
        _ENDING.sub("", word)
        for word in words
        if len(word) > 1 and word not in _EMPTY_WORDS and not word.isdigit()
    ]


def _unit_vector(lines: Iterable[list[str]]) -> dict[str, float]:
    """Square roots, so that one much-used name does not drown the rest."""
    counts = Counter(chain.from_iterable(lines))
    total = counts.total()
    return {word: math.sqrt(count / total) for word, count in counts.items()}
