"""Finds students whose own code is unusually alike. It is evidence for a teacher, not a verdict.

A phrase is a few statements in a row, with each name replaced by its order of appearance. A
student's own code is what lies in no phrase of the skeleton's, nor in any that much of the class
has. Pairs are found through the rare phrases that they share, so most are never compared.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from msgspec import Struct

from grader.python.analysis.likeness import statements_of, subroutines_of

_PHRASE_LENGTH = 3
#: A long statement is most often a table of data from the question, so it counts for no more.
_LONGEST_STATEMENT = 12
#: A phrase is common once more than this share of the class, or this many students, have it.
_COMMON_SHARE, _COMMON_COUNT = 1 / 3, 12
#: A pair is listed if it shares this many tokens, and they are this share of the lesser own code.
_FEWEST_TOKENS, _LEAST_SHARE = 40, 0.7

#: First and last lines, counted from 1.
Lines = tuple[tuple[int, int], ...]


class Alike(Struct, frozen=True):
    students: tuple[str, str]
    #: How much of their own code is shared, from 0 to 1.
    share: float
    tokens: int
    lines: tuple[Lines, Lines]


class Similarities(Struct, frozen=True):
    #: The most alike first.
    pairs: list[Alike]
    #: Those with so little code of their own that a copy could not be told from chance.
    too_little: list[str]


class _Phrased(NamedTuple):
    first_line: int
    last_line: int
    tokens: int
    phrases: frozenset[int]


def compare(texts: Mapping[str, str], skeletons: Collection[str] = ()) -> Similarities:
    """`texts` has each student's answer to one task, by their key."""
    read = cache(_read)  # most subroutines are the skeleton's, word for word

    def statements_in(text: str) -> Iterator[tuple[int, _Phrased]]:
        offset = 0
        for subroutine in subroutines_of(text):
            yield from ((offset, statement) for statement in read(subroutine))
            offset += subroutine.count("\n")

    def phrases_in(text: str) -> set[int]:
        return set().union(*(statement.phrases for _, statement in statements_in(text)))

    holders: defaultdict[int, list[str]] = defaultdict(list)
    for student in sorted(texts):
        for phrase in phrases_in(texts[student]):
            holders[phrase].append(student)
    # Two students alone cannot show whether what they share was handed out to both.
    most = min(max(2, len(texts) * _COMMON_SHARE), _COMMON_COUNT, len(texts) - 1)
    common = {phrase for phrase, students in holders.items() if len(students) > most}
    common.update(*map(phrases_in, skeletons))

    # A question on a skeleton says where each change goes, so honest answers agree for longer.
    fewest = _FEWEST_TOKENS * (2 if any(skeletons) else 1)
    own = {}
    for student, text in texts.items():
        statements = [
            each._replace(first_line=each.first_line + offset, last_line=each.last_line + offset)
            for offset, each in statements_in(text)
            if each.phrases and each.phrases.isdisjoint(common)
        ]
        if _tokens(statements) >= fewest:
            own[student] = statements
    pairs = [
        pair
        for first, statements in own.items()
        for second in _partners(statements, holders, fewest)
        if first < second and second in own
        if (pair := _alike(first, second, own)).tokens >= fewest and pair.share >= _LEAST_SHARE
    ]
    pairs.sort(key=lambda pair: (-pair.share, -pair.tokens, pair.students))
    return Similarities(pairs, sorted(texts.keys() - own.keys()))


def _read(text: str) -> list[_Phrased]:
    statements = statements_of(text)
    phrases = []
    for start in range(max(len(statements) - _PHRASE_LENGTH, 0) + 1):
        run = statements[start : start + _PHRASE_LENGTH]
        order: dict[str, int] = {}
        names = [order.setdefault(name, len(order)) for each in run for name in each.names]
        phrases.append(hash((*(each.shape for each in run), *names)))
    return [
        _Phrased(
            each.first_line,
            each.last_line,
            min(len(each.shape), _LONGEST_STATEMENT),
            frozenset(phrases[max(at - _PHRASE_LENGTH + 1, 0) : at + 1]),
        )
        for at, each in enumerate(statements)
    ]


def _partners(
    statements: Sequence[_Phrased], holders: Mapping[int, list[str]], fewest: int
) -> list[str]:
    """The students who have enough of these statements to be worth a closer look."""
    shared: Counter[str] = Counter()
    for statement in statements:
        for student in {each for phrase in statement.phrases for each in holders[phrase]}:
            shared[student] += statement.tokens
    return [student for student, tokens in shared.items() if tokens >= fewest]


def _alike(first: str, second: str, own: Mapping[str, Sequence[_Phrased]]) -> Alike:
    ours, theirs = _shared(own[first], own[second]), _shared(own[second], own[first])
    tokens = min(_tokens(ours), _tokens(theirs))
    share = tokens / min(_tokens(own[first]), _tokens(own[second]))
    return Alike((first, second), round(share, 3), tokens, (_lines(ours), _lines(theirs)))


def _shared(statements: Sequence[_Phrased], others: Sequence[_Phrased]) -> list[_Phrased]:
    phrases = {phrase for other in others for phrase in other.phrases}
    return [each for each in statements if not each.phrases.isdisjoint(phrases)]


def _tokens(statements: Sequence[_Phrased]) -> int:
    return sum(each.tokens for each in statements)


def _lines(statements: Sequence[_Phrased]) -> Lines:
    ranges: list[tuple[int, int]] = []
    for each in statements:
        follows = ranges and each.first_line <= ranges[-1][1] + 1
        ranges.append((ranges.pop()[0] if follows else each.first_line, each.last_line))
    return tuple(ranges)
