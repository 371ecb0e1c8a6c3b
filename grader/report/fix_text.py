"""A mistake's edits in words."""

from typing import NamedTuple

from grader.model.result import Fix, Mistake
from grader.model.wording import counted


class Step(NamedTuple):
    """Something to do to a file, and the lines to type."""

    words: str
    lines: list[str]


def steps(mistake: Mistake) -> list[Step]:
    return [_step(edit, mistake) for edit in mistake.edits]


def _step(edit: Fix, mistake: Mistake) -> Step:
    lines, place = edit.text.removesuffix("\n").split("\n") if edit.text else [], mistake.place
    where = f"line {edit.line}"
    if edit.count > 1:
        where = f"lines {edit.line} to {edit.line + edit.count - 1}"
    if edit.file != place.file:
        where += f" of {edit.file}"
    if not edit.count:
        return Step(
            f"{f'After line {edit.line - 1}' if edit.line > 1 else 'At the top'}, add:", lines
        )
    if not edit.text.strip():
        return Step(f"Remove {where}.", [])
    if edit.count == 1 and edit.text.strip() == place.code.strip() and edit.line == place.line:
        # The new line alone would look just like the old.
        margin = edit.text.removesuffix(edit.text.lstrip())
        size = counted(len(margin), "tab" if "\t" in margin else "space") if margin else "no space"
        return Step(f"Start {where} with {size}:", lines)
    return Step(f"Change {where} to:", lines)
