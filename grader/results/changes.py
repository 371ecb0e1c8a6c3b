"""Says whose marks changed when a folder was marked into again."""

from collections.abc import Iterator
from pathlib import Path

from grader.model.result import Result, StudentResult
from grader.model.wording import counted, some_of
from grader.results.merging import Merged


def changes(earlier: Result, now: Result, merged: Merged, folder: Path) -> Iterator[str]:
    before = {merged.renamed.get(each.key, each.key): each for each in earlier.students}
    marked = set(merged.marked)
    new = [each for each in now.students if each.key not in before]
    moved = [
        f"{each.name}: {_score(before[each.key])} to {_score(each)}"
        for each in now.students
        if each.key in before and _score(before[each.key]) != _score(each)
    ]
    if moved:
        yield "\n  ".join([f"The marks of {counted(len(moved), 'student')} changed:", *moved])
    if new:
        yield f"Added {some_of([f'{each.name} ({_score(each)})' for each in new])}."
    if not moved and not new:
        yield "Nobody's marks changed."
    for each in now.students:
        if each.key in before and before[each.key].key != each.key:
            yield f"{before[each.key].name} is now {each.name}, and keeps any decisions."
    for key in merged.replaced:
        yield f"Removed {before[key].name}, whose files are now marked as someone else's."
    if kept := [each for each in now.students if each.key not in marked]:
        names = some_of([each.name for each in kept])
        yield f"Kept from before, and not marked this time: {names}."
        if new:
            yield (
                "If anyone is now there twice, run: "
                f"grader review {folder} --student OLD_NAME --same-as NEW_NAME"
            )


def _score(student: StudentResult) -> str:
    return f"{student.marks}/{student.out_of}"
