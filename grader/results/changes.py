"""Says what changed when a folder was marked into again."""

from collections.abc import Collection, Iterator
from pathlib import Path

from grader.model.result import Result, StudentResult
from grader.model.wording import counted, some_of


def changes(earlier: Result, now: Result, marked: Collection[str], folder: Path) -> Iterator[str]:
    """`marked` holds the ids of those who were marked this time."""
    before = {each.id: each for each in earlier.students}
    pairs = [(before[each.id], each) for each in now.students if each.id in before]
    new = [each for each in now.students if each.id not in before]
    moved = moved_marks(earlier, now)
    yield from moved
    if new:
        yield f"Added {some_of([f'{each.name} ({_score(each)})' for each in new])}."
    if not moved and not new:
        yield "Nobody's marks changed."
    for old, each in pairs:
        if old.name != each.name:
            yield f"{old.name} is now {each.name}, and keeps any decisions."
    if parted := [each.name for old, each in pairs if _has_lost_a_shared_decision(old, each)]:
        yield (
            f"The grader no longer has the doubt that you decided for {some_of(parted)}, so its "
            f"new verdict stands. To see your decision, run: grader review {folder} --history"
        )
    if again := [each.name for old, each in pairs if len(each.attempts) > len(old.attempts)]:
        yield (
            f"There is a new attempt by {some_of(again)}, and the earlier ones are kept. "
            f"To see them, run: grader review {folder} --student NAME --attempts"
        )
    if kept := [each.name for each in now.students if each.id not in marked]:
        yield f"Kept from before, and not marked this time: {some_of(kept)}."
        if new:
            yield (
                "If anyone is now there twice, run: "
                f"grader review {folder} --student OLD_NAME --same-as NEW_NAME"
            )


def moved_marks(earlier: Result, now: Result) -> list[str]:
    """A note on whose marks changed, if anyone's did."""
    before = {each.id: _score(each) for each in earlier.students}
    moved = [
        f"{each.name}: {before[each.id]} to {_score(each)}"
        for each in now.students
        if before.get(each.id, _score(each)) != _score(each)
    ]
    heading = f"The marks of {counted(len(moved), 'student')} changed:"
    return ["\n  ".join([heading, *moved])] if moved else []


def _has_lost_a_shared_decision(old: StudentResult, new: StudentResult) -> bool:
    had = {it.id for it in old.points if it.decision and it.decision.scope == "doubt"}
    return any(point.id in had and point.decision is None for point in new.points)


def _score(student: StudentResult) -> str:
    return f"{student.marks}/{student.out_of}"
