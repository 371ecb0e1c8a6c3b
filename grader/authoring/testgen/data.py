"""Makes up runs that start with other files, so that no answer can have their contents in it."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from random import Random

from msgspec.structs import replace

from grader.authoring.testgen.plays import Play
from grader.authoring.testgen.runs import Explorer
from grader.files import decode

_NUMBER = re.compile(r"(?<![\w.])\d+(?![\w.])")
_FEWEST_RECORDS = 3
_MOST_RUNS = 6


def on_other_data(
    explorer: Explorer, chosen: Sequence[Play], given: Mapping[str, bytes]
) -> list[Play]:
    """Some of the chosen runs again, with files in which they go differently."""
    typed = [text for play in chosen if play.is_the_teachers for text in play.script.inputs]
    texts = {name: other_records(decode(data), typed) for name, data in given.items()}
    data = tuple((name, text) for name, text in texts.items() if text)
    found = []
    for play in chosen[:_MOST_RUNS] if data else ():
        other = _with_files(explorer, play, data)
        if other and not other.transcript.looks_like(play.transcript):
            found.append(other)
    return found + _after_another_run(explorer, chosen, given)


def _after_another_run(
    explorer: Explorer, chosen: Sequence[Play], given: Collection[str]
) -> list[Play]:
    """A run that finds the file that an earlier one saved, and must add to it or replace it."""
    for play in chosen:
        files = play.transcript.files.items()
        saved = tuple((name, text) for name, text in files if text and name not in given)
        if saved and all(name.endswith((".txt", ".csv")) for name, _ in saved):
            return list(filter(None, [_with_files(explorer, play, saved)]))
    return []


def _with_files(explorer: Explorer, play: Play, data: tuple[tuple[str, str], ...]) -> Play | None:
    other = explorer.follow(replace(play.script, data=data))._replace(is_the_teachers=False)
    is_sound = other.transcript.ending.normal and not other.covered.is_fragile
    is_fair = [n for n, _ in other.plan] == [n for n, _ in play.plan] and not other.unread
    return other if is_sound and is_fair else None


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
