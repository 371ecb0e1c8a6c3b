"""Compares what a subroutine gave with what the reference's gave."""

from typing import Any

from grader.compare.reading.numbers import same_number


def same_value(expected: Any, actual: Any) -> bool:
    """A yes or no goes by how an `if` would take it, and a number by its size."""
    if isinstance(expected, bool):
        return as_truth(actual) == expected
    if isinstance(expected, int | float) and isinstance(actual, int | float):
        return same_number(expected, actual)
    if isinstance(expected, list) and isinstance(actual, list):
        return len(expected) == len(actual) and all(map(same_value, expected, actual))
    if isinstance(expected, dict) and isinstance(actual, dict):
        same_keys = expected.keys() == actual.keys()
        return same_keys and all(same_value(expected[key], actual[key]) for key in expected)
    return bool(expected == actual)


def as_truth(value: Any) -> bool:
    """A verdict may come with a reason, as in `return False, "too far"`."""
    flags = [each for each in value if isinstance(each, bool)] if isinstance(value, list) else []
    return flags[0] if flags else bool(value)


def shape_of(value: Any) -> Any:
    """Its lists and their lengths, without what they hold."""
    if isinstance(value, list):
        return [shape_of(each) for each in value]
    return "table" if isinstance(value, dict) else None
