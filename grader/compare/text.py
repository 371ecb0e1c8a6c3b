"""Text as an examiner reads it: case, spacing, punctuation and a small typo do not count."""

import re
from collections.abc import Collection
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

Words = tuple[str, ...]

NUMBER_WORDS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
NEGATIONS = frozenset(["not", "no", "never", "cannot", "nobody", "neither", "false", "t"])

_LONGEST_LINE = 2000
_WORD = re.compile(r"\d+|[^\W\d_]+")
_SPELT = {str(digit): word for digit, word in enumerate(NUMBER_WORDS)}
# A hyphen after a digit joins a score such as 1-2; it is not a sign.
_NUMBER = re.compile(
    r"(?:(?<![\d])(-{1,2})[$£€]?)?(\d{1,3}(?:,\d{3})+(?![\d,])|\d{1,300})(\.\d+)?(e[-+]\d{1,3})?",
    re.ASCII,
)
PLAIN_PUNCTUATION = " \t.,:;!?'\"()[]{}="


class Match(NamedTuple):
    """Where a phrase is among a line's words."""

    start: int
    end: int
    typos: int = 0
    #: False where a digit stands for a number's word, or the other way round.
    as_written: bool = True


@lru_cache(maxsize=20_000)
def words(text: str) -> Words:
    return tuple(_WORD.findall(text[:_LONGEST_LINE].casefold()))


def spelt(word: str) -> str:
    return _SPELT.get(word, word)


@lru_cache(maxsize=20_000)
def shape(text: str, varying: frozenset[str] = frozenset()) -> Words:
    """What stays the same each time one `print` runs: no numbers, names or plurals."""
    kept = (word for word in words(text) if not word.isdigit() and word not in varying)
    return tuple(word.removesuffix("s") or word for word in kept)


class Number(NamedTuple):
    value: float
    #: How many hyphens come straight before it.
    hyphens: int
    start: int


@lru_cache(maxsize=20_000)
def numbers(text: str) -> tuple[Number, ...]:
    found = []
    for match in _NUMBER.finditer(re.sub("[\u2212\u2013]", "-", text[:_LONGEST_LINE])):
        sign, whole, fraction, power = match.groups("")
        digits = whole.replace(",", "")
        size = float(digits + fraction + power) if fraction or power else int(digits)
        found.append(Number(-size if sign else size, len(sign), match.start()))
    return tuple(found)


def same_number(first: float, second: float) -> bool:
    """Equal but for the rounding that adding in another order brings."""
    if first == second or (isinstance(first, int) and isinstance(second, int)):
        return first == second
    return abs(first - second) <= 1e-9 * max(abs(first), abs(second), 1e-3)


@lru_cache(maxsize=50_000)
def find(phrase: Words, line: Words, after: int = 0, *, typos: bool = True) -> Match | None:
    """The first place where `line` says `phrase`, from the start of a word to the end of one."""
    wanted = "".join(map(spelt, phrase))
    pieces = [spelt(word) for word in line]
    squeezed, edges = "".join(pieces), [0, *accumulate(map(len, pieces))]
    allowed = 0 if len(wanted) < 6 or not typos else 1 if len(wanted) < 20 else 2
    size = max(len(wanted) // (2 * allowed + 1), 1)
    if not any(wanted[at : at + size] in squeezed for at in range(0, len(wanted), size)):
        return None
    best = None
    for start in range(after, len(line)):
        for end in range(start + 1, len(line) + 1):
            excess = edges[end] - edges[start] - len(wanted)
            if excess > allowed:
                break
            if excess < -allowed:
                continue
            count = edits(wanted, squeezed[edges[start] : edges[end]], allowed)
            span = line[start:end]
            if count > allowed or (count and _carried(span) != _carried(phrase)):
                continue
            if best is None or count < best.typos:
                best = Match(start, end, count, _digits(span) == _digits(phrase))
    return best


def _digits(span: Words) -> list[str]:
    return [word for word in span if word.isdigit()]


def _carried(span: Words) -> tuple[object, ...]:
    """What no typo may change, because it could be the result."""
    letters = [word for word in span if len(word) == 1 and word.isalpha() and word not in "aist"]
    negative = [
        word in NEGATIONS or word.startswith(("inv", "ill", "inc", "un", "imp")) for word in span
    ]
    return [word for word in _digits(span) if word not in _SPELT], letters, sum(negative)


def edits(first: str, second: str, most: int) -> int:
    """Letters added, dropped, changed or swapped; anything over `most` counts as `most` + 1."""
    if first == second:
        return 0
    if most == 0 or abs(len(first) - len(second)) > most:
        return most + 1
    same = next((at for at, (a, b) in enumerate(zip(first, second, strict=False)) if a != b), None)
    if same is None:
        return abs(len(first) - len(second))
    first, second = first[same:], second[same:]
    ways = [(first[1:], second), (first, second[1:]), (first[1:], second[1:])]
    if first[:2] == second[1::-1]:
        ways.append((first[2:], second[2:]))
    return 1 + min(edits(one, other, most - 1) for one, other in ways)


def is_pattern(value: str) -> bool:
    """Whether its symbols matter, as in a row of stars or a half-hidden word."""
    return bool(re.search(r"[*#_@^~|/\\+<>]|--|^\W+$", value))


def place_of(value: str, line: str, after: int = 0) -> int | None:
    """Where a message's varying part ends in `line`, counted in a way fit to pass as `after`."""
    if not is_pattern(value):
        match = find(words(value), words(line), after, typos=False)
        return match.end if match else None
    wanted, squeezed = ("".join(text.casefold().split()) for text in (value, line))
    symbols = re.escape("".join(set(re.sub(r"[^\W_]", "", wanted))))
    found = re.compile(f"(?<![{symbols}]){re.escape(wanted)}(?![{symbols}])").search(
        squeezed, after
    )
    return found.end() if found else None


def overlap(first: Collection[str], second: Collection[str]) -> float:
    """The share of `first`'s words that `second` has too."""
    return len(set(first) & set(second)) / len(set(first)) if first else 0.0
