"""How one text of a program differs from another, line by line."""

import re
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher

from msgspec.structs import replace

from grader.model.result import Fix, Place, PointResult
from grader.model.wording import printable


def fixes_between(file: str, old: str, new: str) -> tuple[Fix, ...]:
    """Each `text` is whole lines with their line ends, so one that only deletes is empty."""
    lines = _lines(new)
    return tuple(
        Fix(file, was.start + 1, len(was), "".join(f"{lines[at]}\n" for at in now))
        for was, now in _changes(old, new)
    )


def line_by_line(file: str, old: str, new: str) -> Iterator[Fix]:
    """Apart where they can be, as neighbouring lines may hold different mistakes."""
    for fix in fixes_between(file, old, new):
        rows = [f"{row}\n" for row in fix.text.split("\n")[:-1]]
        if len(rows) == fix.count:
            yield from (Fix(fix.file, fix.line + at, 1, row) for at, row in enumerate(rows))
        else:
            yield fix


def lines_changed(old: str, new: str) -> int:
    """To indent lines, however many, counts as one."""
    bare = [re.sub(r"(?m)^[ \t]+", "", text) for text in (old, new)]
    return sum(max(len(was), len(now)) for was, now in _changes(*bare)) or int(old != new)


def with_fixes_made(text: str, fixes: Iterable[Fix]) -> str:
    rows = [f"{row}\n" for row in _lines(text)]
    for fix in sorted(fixes, key=lambda each: (each.line, each.count), reverse=True):
        rows[fix.line - 1 : fix.line - 1 + fix.count] = [fix.text]
    return "".join(rows)


def old_lines(old: str, new: str) -> list[int]:
    """Indexed by a line of `new`, its number in `old`. An added line takes its neighbour's."""
    numbers, last, done = [0], max(len(_lines(old)), 1), 0
    for was, now in _changes(old, new):
        numbers += range(done + 1, was.start + 1)
        end = was.stop if was else min(was.start + 1, last)
        numbers += (min(was.start + 1 + at, end) for at in range(len(now)))
        done = was.stop
    return [*numbers, *range(done + 1, last + 1)]


def place_in(file: str, text: str, line: int) -> Place:
    code = "".join(text.split("\n")[line - 1 : line])
    return Place(printable(file), line, printable(code.strip()[:500]))


def renumbered(point: PointResult, file: str, old: str, new: str) -> PointResult:
    """A verdict on `new`, as one on the lines of `old`."""
    if not point.place or point.place.file != printable(file):
        return point
    numbers = old_lines(old, new)
    line = numbers[min(point.place.line, len(numbers) - 1)]
    reason = re.sub(rf"^Line {point.place.line}\b", f"Line {line}", point.reason)
    return replace(point, reason=reason, place=place_in(file, old, line))


def _lines(text: str) -> list[str]:
    return text.removesuffix("\n").split("\n") if text else []


def _changes(old: str, new: str) -> Iterator[tuple[range, range]]:
    before, after = _lines(old), _lines(new)
    if len(before) == len(after):
        differing = [at for at in range(len(before)) if before[at] != after[at]]
        # Lines that are only indented, or that swap a word, are not to be paired with their twins.
        if sum(before[at].strip() != after[at].strip() for at in differing) <= 2:
            yield from ((range(at, at + 1), range(at, at + 1)) for at in differing)
            return
    # A like start is set aside, or a changed line might be paired with its twin further on.
    pairs = enumerate(zip(before, after, strict=False))
    same = next((at for at, (a, b) in pairs if a != b), min(len(before), len(after)))
    matcher = SequenceMatcher(None, before[same:], after[same:], autojunk=False)
    for tag, a, a_end, b, b_end in matcher.get_opcodes():
        if tag != "equal":
            yield range(same + a, same + a_end), range(same + b, same + b_end)
