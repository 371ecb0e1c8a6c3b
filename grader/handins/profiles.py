"""What each of a paper's programs is recognised by, and how much of that a text has."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain

from msgspec import Struct

from grader.handins.names import stem_of, words_of
from grader.model.paper import Paper, Program
from grader.model.submission import ProgramProfile
from grader.model.wording import identifier
from grader.python.source import glance

_NAME = re.compile(r"[^\W\d]\w*")
_LONGEST_LINE = 1_000
_DIGITS = {"1": "one", "2": "two", "3": "three"}
_EMPTY_WORDS = glance.COMMON_WORDS.union(
    words_of("an the of to be it you your do did have has no please this that what")
)
_ENDING = re.compile(r"(?<=[a-z]{3})(?:ing|ers|er|ed|es|e|(?<!s)s)$")

Phrase = frozenset[str]


def profiles_of(paper: Paper) -> list[ProgramProfile]:
    """From the text alone, since parsing every reference would slow every start."""
    return [
        ProgramProfile(
            paper=paper.id,
            program=name,
            file_name=program.file_name,
            subroutines=glance.subroutines_in(program.reference),
            variables=glance.variables_in(program.reference) or _given_variables(paper, program),
            messages=tuple(
                dict.fromkeys(
                    label.replace("*", "{}")
                    for question in paper.questions_on(program)
                    for label in question.watching.labels
                )
            ),
            is_run=any(question.scripts for question in paper.questions_on(program)),
        )
        for name, program in paper.programs.items()
    ]


def _given_variables(paper: Paper, program: Program) -> frozenset[str]:
    """A student edition has none of the reference's variables, only those that students get."""
    points = (point for question in paper.questions_on(program) for point in question.points)
    return glance.variables_in(program.skeleton or "").union(*(each.variables for each in points))


class _Features(Struct, frozen=True):
    """A profile or a text, in the form in which they are compared."""

    subroutines: set[str]
    variables: set[str]
    messages: set[Phrase]
    #: Its vocabulary, as a vector of length 1.
    words: dict[str, float]
    #: It is only subroutines, whose variables might be any program's.
    is_only_called: bool = False


class Likeness:
    """Compares texts with programs."""

    def __init__(self, profiles: Sequence[ProgramProfile]) -> None:
        self._programs = {profile: _features_of(profile) for profile in profiles}
        self._messages = {phrase for each in self._programs.values() for phrase in each.messages}
        # Classmates start from one skeleton, so nearly every line has been seen before.
        self._line = lru_cache(maxsize=10_000)(self._read_line)

    def of(self, text: str) -> dict[ProgramProfile, float]:
        """A score from 0 to 2 for each program.

        Half is the share of the program's subroutines, or of its variables and messages, that
        are there. Half is how alike the vocabularies are, which survives renaming and rewording.
        """
        found = self._read(text)
        return {profile: _score(each, found) for profile, each in self._programs.items()}

    def held_in(self, text: str, profiles: Sequence[ProgramProfile]) -> list[ProgramProfile]:
        """The programs of which `text` has most of what sets them apart, whatever else it has."""
        found = self._read(text)

        def has_most(profile: ProgramProfile, feature: str, fewest: int) -> bool:
            others = (getattr(self._programs[it], feature) for it in profiles if it != profile)
            own = getattr(self._programs[profile], feature).difference(_EMPTY_WORDS, *others)
            return len(own & getattr(found, feature)) >= max(fewest, len(own) // 2 + 1)

        fewest = {"subroutines": 1, "messages": 2, "variables": 3}
        return [each for each in profiles if any(has_most(each, *it) for it in fewest.items())]

    def _read(self, text: str) -> _Features:
        lines = [self._line(line[:_LONGEST_LINE]) for line in set(text.splitlines())]
        return _Features(
            subroutines=set(map(identifier, glance.subroutines_in(text))),
            variables={name for names, _, _ in lines for name in names},
            messages={message for _, _, messages in lines for message in messages},
            words=_unit_vector(stems for _, stems, _ in lines),
        )

    def _read_line(self, line: str) -> tuple[list[str], list[str], list[Phrase]]:
        """Its names, its words, and the messages whose words are all on it."""
        stems = _stems(line)
        messages = filter(set(stems).issuperset, self._messages)
        return list(map(identifier, _NAME.findall(line))), stems, list(messages)


def _features_of(profile: ProgramProfile) -> _Features:
    names = [stem_of(profile.file_name), *profile.subroutines, *profile.variables]
    return _Features(
        subroutines=set(map(identifier, profile.subroutines)),
        variables={identifier(name) for name in profile.variables if len(name) > 2},
        messages={frozenset(stems) for stems in map(_stems, profile.messages) if stems},
        words=_unit_vector(map(_stems, [*names, *profile.messages])),
        is_only_called=not profile.is_run,
    )


def _score(program: _Features, found: _Features) -> float:
    phrases = {phrase for phrase in program.messages if len(phrase) > 1}
    shown = len(phrases & found.messages)
    details = len(program.variables & found.variables) + shown
    # A floor under each count, so that one common name never amounts to proof.
    detail_share = details / max(len(program.variables) + len(phrases), 3)
    message_share = shown / max(len(phrases), 4)
    subroutine_share = len(program.subroutines & found.variables) / max(len(program.subroutines), 4)
    if program.is_only_called and not subroutine_share:
        detail_share = 0
    words = sum(weight * found.words.get(word, 0) for word, weight in program.words.items())
    return max(detail_share, message_share, subroutine_share) + words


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
