"""Makes spare calls out of a paper's own. They earn no marks, but a fix must get them right.

A search among thousands of edits finds some that fit a few tests by luck. A spare call invents no
text and no number beyond the paper's, and keeps to whatever holds in all of the paper's calls,
since the task may promise that.
"""

from collections.abc import Iterator, Sequence
from itertools import permutations
from random import Random
from typing import Any

from grader.python.analysis.call_cases import joined_call

_TRIES_FOR_EACH = 10
_MOST_CHANGES = 6
_MOST_FIELDS = 3


def spare_calls(frame: str, examples: Sequence[Sequence[Any]], most: int) -> list[str]:
    """`frame` has a `{}` for each literal argument, and each of the `examples` fills them all."""
    promised = set.intersection(*(set(_properties(each)) for each in examples))
    columns = list(zip(*examples, strict=True))
    chance, found = Random(0), dict.fromkeys(joined_call(frame, each) for each in examples)
    given = len(found)
    for _ in range(most * _TRIES_FOR_EACH if columns else 0):
        values = list(chance.choice(examples))
        for _ in range(chance.randint(1, _MOST_CHANGES)):
            at, changed = chance.randrange(len(values)), list(values)
            changed[at] = _varied(values[at], columns[at], list(_numbers_in(values)), chance)
            if promised.issubset(_properties(changed)):
                values = changed
        found[joined_call(frame, values)] = None
    return list(found)[given : given + most]


def list_changed(items: list[Any], at: int, like: Any, other: Any, chance: Random) -> list[Any]:
    """One small change to a list, near the place `at`. `like` and `other` are items to put in."""
    return chance.choice(
        [
            [*items[:at], other, *items[at + 1 :]],
            [*items[:at], other, *items[at:]],
            [*items, other],
            [*items, like],
            items[:at] + items[at + 1 :],
            items[: at + 1],
            chance.sample(items, len(items)),
            [],
        ]
    )


def has_fields(lists: Sequence[Sequence[Any]]) -> bool:
    """Whether these are records, such as a name and an age, in which each place has its meaning."""
    if len({len(each) for each in lists}) != 1 or not lists[0]:
        return False
    is_mixed = len({type(item) for each in lists for item in each}) > 1
    are_tuples = all(isinstance(each, tuple) for each in lists)
    return is_mixed or (are_tuples and len(lists[0]) <= _MOST_FIELDS)


def _varied(value: Any, examples: Sequence[Any], numbers: Sequence[int], chance: Random) -> Any:
    """`numbers` are those in the same call, which an argument is often compared with."""
    if type(value) is int:
        whole = [each for each in examples if type(each) is int]
        low, high = min(whole), max(whole)
        near = chance.choice([value, *numbers]) + chance.choice([-1, 0, 0, 1])
        return chance.choice([chance.randint(low, high), min(max(near, low), high)])
    lists = [each for each in examples if isinstance(each, list | tuple)]
    pool = [item for each in lists for item in each]
    if not (isinstance(value, list | tuple) and pool):
        return chance.choice(examples)
    items, at = list(value), chance.randrange(len(value) or 1)
    if has_fields(lists):
        items[at] = _varied(items[at], [each[at] for each in lists], numbers, chance)
        return type(value)(items)
    like = chance.choice(items or pool)
    other = _varied(chance.choice(pool), pool, numbers, chance)
    return type(value)(list_changed(items, at, like, other, chance))


def _numbers_in(value: Any) -> Iterator[int]:
    if type(value) is int:
        yield value
    elif isinstance(value, list | tuple):
        for each in value:
            yield from _numbers_in(each)


def _properties(values: Sequence[Any]) -> Iterator[tuple[object, ...]]:
    """What is true of one call's arguments, each alone and in pairs."""
    for at, value in enumerate(values):
        if isinstance(value, list | tuple):
            yield from ((at, each) for each in _list_properties(value))
        elif value:
            yield at, "is not zero or empty"
    for (at, one), (to, other) in permutations(enumerate(values), 2):
        if isinstance(other, list | tuple):
            yield at, "is in" if one in other else "is not in", to
        sizes = [len(each) if isinstance(each, list | tuple) else each for each in (one, other)]
        if all(isinstance(each, int | float) for each in sizes):
            if sizes[0] <= sizes[1]:
                yield at, "is at most", to
            if sizes[0] != sizes[1]:
                yield at, "differs from", to


def _list_properties(items: Sequence[Any]) -> Iterator[object]:
    yield "has the length", len(items)
    if items:
        yield "is not empty"
    if len(set(map(repr, items))) == len(items):
        yield "has no repeats"
    if len({len(each) for each in items if isinstance(each, list | tuple)}) <= 1:
        yield "has rows of one length"
    are_numbers = all(isinstance(each, int | float) for each in items)
    if are_numbers or all(isinstance(each, str) for each in items):
        if list(items) == sorted(items):
            yield "rises"
        if list(items) == sorted(items, reverse=True):
            yield "falls"
