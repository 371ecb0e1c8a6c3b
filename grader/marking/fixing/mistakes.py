"""Tells a student where a fix is and what kind of mistake it puts right, but not what it is."""

import hashlib
from collections.abc import Iterator, Sequence

from grader.marking.fixing.search import Step
from grader.marking.line_changes import fixes_between, old_lines, place_in
from grader.model.result import Fix, Mistake
from grader.python.edits.passage import nameless
from grader.python.edits.pieces import Pieces
from grader.python.source import SourceText

_SAYS = {
    "assignment": "Look at where line {} puts its result.",
    "branch": "Look at when line {} is reached: which of if, elif and else does it need?",
    "conversion": "Look at the types on line {}: text, a whole number, a decimal or a list?",
    "extra step": "Line {} does something that should not happen there.",
    "format": "Look at how line {} sets out its number.",
    "function": "Look at the function or method that line {} calls.",
    "indentation": "Look at how far line {} is indented.",
    "jump": "Look at where the program goes after line {}.",
    "loop": "Look at line {}: should it happen once, or repeat?",
    "missing step": "Something is missing just after line {}.",
    "order": "Line {} happens at the wrong time. Look at where it belongs.",
    "result": "Look at what line {} returns.",
    "statement": "Look at what line {} does.",
    "text handling": "Look at the text on line {}: do its capitals or spaces matter?",
    "unwritten": "The subroutine at line {} has not been written yet.",
    "variable": "Look at which variables line {} uses.",
}


def mistakes_in(
    steps: Sequence[Step], pieces: Pieces, handed_in: SourceText, mended: str, fixed: str
) -> Iterator[Mistake]:
    """`mended` is the text that was searched, and `fixed` that with the `steps` taken."""
    file, to_handed_in = handed_in.name, old_lines(handed_in.text, mended)
    own: dict[Step, list[Fix]] = {step: [] for step in steps}
    lines = {step: _line(step, pieces) for step in steps}
    changed = {n for fix in fixes_between(file, mended, fixed) for n in _around(fix)}
    for fix in fixes_between(file, handed_in.text, fixed):
        if any(n < len(to_handed_in) and to_handed_in[n] in _around(fix) for n in changed):
            nearest = min(steps, key=lambda step: abs(to_handed_in[lines[step]] - fix.line))
            own[nearest].append(fix)
    # One edit may build on another, so none can be shown if any was borrowed.
    borrowed = any(step.edit.borrowed for step in steps)
    for step in sorted(steps, key=lines.__getitem__):
        if own[step]:
            kind, line = step.edit.kind, to_handed_in[lines[step]]
            yield Mistake(
                place=place_in(file, handed_in.text, line),
                kind=kind,
                says=_SAYS.get(kind, f"Look at the {kind} on line {{}}.").format(line),
                cause=_cause(step),
                edits=tuple(own[step]),
                borrowed=borrowed,
            )


def _around(fix: Fix) -> range:
    return range(fix.line - (not fix.count), fix.line + max(fix.count, 1))


def _line(step: Step, pieces: Pieces) -> int:
    return step.piece.first - 1 + old_lines(pieces.text(step.piece), step.text)[step.edit.line]


def _cause(step: Step) -> str:
    """The edit, whatever the names and the layout. A digest, as it may hold the model's code."""
    before, after = step.text, step.edit.applied_to(step.text)
    rows = before.split("\n")
    changes = [
        (nameless("".join(rows[fix.line - 1 : fix.line - 1 + fix.count])), nameless(fix.text))
        for fix in fixes_between("", before, after)
    ]
    return f"{step.edit.kind} {hashlib.sha256(repr(changes).encode()).hexdigest()[:8]}"
