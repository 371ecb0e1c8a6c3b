"""Tells the messages that only say what the player chose, as "Encrypted:" does after a menu."""

from collections import defaultdict
from functools import lru_cache

from grader.compare.expected import Expected


@lru_cache(maxsize=1024)
def is_chosen(label: str, expected: Expected) -> bool:
    """Whether one reply to a question always comes before a message, and never before a rival."""
    rivals = set(expected.close_rivals(label))
    ours: dict[str | None, set[str]] = defaultdict(set)
    theirs: dict[str | None, set[str]] = defaultdict(set)
    for run in expected.runs.values():
        latest = {}
        for step in run[1:]:
            latest[expected.question_of(step.answers)] = step.typed[-1].casefold()
            for question, reply in latest.items():
                if label in step.labels:
                    ours[question].add(reply)
                elif rivals & step.labels:
                    theirs[question].add(reply)
    return any(
        len(own) == 1 and own.isdisjoint(theirs[each]) and theirs[each]
        for each, own in ours.items()
    )
