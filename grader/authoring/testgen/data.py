"""Makes another version of a data file, so that an answer cannot have its contents written in."""

import re
from collections import Counter
from collections.abc import Sequence
from random import Random

_NUMBER = re.compile(r"(?<![\w.])\d+(?![\w.])")
_FEWEST_RECORDS = 3


def other_records(text: str, typed: Sequence[str]) -> str | None:
    """The file with a record fewer, and its numbers moved between records, if it is a list of them.

    A heading stays, and so does any record that a test names.
    """
    lines = text.splitlines()
    layouts = [_layout(line) for line in lines]
    usual, count = Counter(layouts).most_common(1)[0] if lines else ("", 0)
    start = len(lines) - count
    if count < _FEWEST_RECORDS or start > 1 or set(layouts[start:]) != {usual}:
        return None
    records = lines[start:]
    spare = [each for each in records if not any(word and word in each for word in typed)]
    if spare:
        records.remove(spare[len(spare) // 2])
    last_numbers = [_NUMBER.findall(each)[-1:] for each in records]
    if all(last_numbers) and not _NUMBER.match(usual.replace("9", "0")):
        moved = [each[0] for each in (*last_numbers[1:], last_numbers[0])]
        records = list(map(_with_last_number, records, moved))
    elif records != sorted(records):
        Random(0).shuffle(records)
    return "\n".join([*lines[:start], *records]) + "\n" * text.endswith("\n")


def _layout(line: str) -> str:
    return re.sub(r"[^\W\d][\w ]*", "a", re.sub(r"-?\d+(\.\d+)?", "9", line))


def _with_last_number(record: str, number: str) -> str:
    *_, last = _NUMBER.finditer(record)
    return record[: last.start()] + number + record[last.end() :]
