"""How one text of a program differs from another, line by line."""

import re
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher

from msgspec.structs import replace

from grader.model.result import Fix, Place, PointResult
from grader.model.wording import printable

_QUOTED_OR_LINES = re.compile(r'"[^"]*"|\b[Ll]ines? \d+(?:(?:, | and | to )\d+)*')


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


def joined(fixes: Iterable[Fix]) -> tuple[Fix, ...]:
    """With those on neighbouring lines made one. They are in the order of the file."""
    found: list[Fix] = []
    for fix in fixes:
        if found and found[-1].line + found[-1].count == fix.line:
            last = found.pop()
            fix = replace(last, count=last.count + fix.count, text=last.text + fix.text)
        found.append(fix)
    return tuple(found)


def lines_changed(old: str, new: str) -> int:
    """To indent lines, however many, counts as one."""
    changes = _changes(old, new, with_indents=False)
    return sum(max(len(was), len(now)) for was, now in changes) or int(old != new)


def with_fixes_made(text: str, fixes: Iterable[Fix]) -> str:
    rows = [f"{row}\n" for row in _lines(text)]
    for fix in sorted(fixes, key=lambda each: (each.line, each.count), reverse=True):
        rows[fix.line - 1 : fix.line - 1 + fix.count] = [fix.text]
    return "".join(rows)


def old_lines(old: str, new: str) -> list[int]:
    """Indexed by a line of `new`, its number in `old`.

    One that has been moved keeps its own, and one that has been added takes its neighbour's.
    """
    before, after = _lines(old), _lines(new)
    changes = _changes(old, new, with_indents=False)
    gone = {before[at].strip(): at + 1 for was, _ in changes for at in was if before[at].strip()}
    numbers, last, done = [0], max(len(before), 1), 0
    for was, now in changes:
        numbers += range(done + 1, was.start + 1)
        end = was.stop if was else min(was.start + 1, last)
        for offset, at in enumerate(now, start=1):
            numbers.append(gone.get(after[at].strip(), min(was.start + offset, end)))
        done = was.stop
    return [*numbers, *range(done + 1, last + 1)]


def place_in(file: str, text: str, line: int) -> Place:
    code = "".join(text.split("\n")[line - 1 : line])
    return Place(printable(file), line, printable(code.strip()[:500]))


def renumbered(point: PointResult, file: str, old: str, new: str) -> PointResult:
    """A verdict on `new`, as one on the lines of `old`."""
    if point.place and point.place.file != printable(file):
        return point
    numbers = old_lines(old, new)

    def as_it_was(line: int) -> int:
        return numbers[min(line, len(numbers) - 1)]

    def renumber(found: re.Match[str]) -> str:
        is_quoted = found[0].startswith('"')
        return (
            found[0] if is_quoted else re.sub(r"\d+", lambda n: str(as_it_was(int(n[0]))), found[0])
        )

    reason = _QUOTED_OR_LINES.sub(renumber, point.reason)
    place = point.place and place_in(file, old, as_it_was(point.place.line))
    return replace(point, reason=reason, place=place)


def lines_named(point: PointResult, file: str) -> set[int]:
    """Those of a file that a verdict shows, or speaks of."""
    phrases = (each for each in _QUOTED_OR_LINES.findall(point.reason) if not each.startswith('"'))
    named = {int(number) for each in phrases for number in re.findall(r"\d+", each)}
    return named | ({point.place.line} if point.place and point.place.file == file else set())


def _lines(text: str) -> list[str]:
    return text.removesuffix("\n").split("\n") if text else []


def _changes(old: str, new: str, *, with_indents: bool = True) -> list[tuple[range, range]]:
    """The lines of each that differ. They are paired by their code, however it is indented."""
    before, after = _lines(old), _lines(new)
    found = []
    for is_equal, was, now in _blocks([n.strip() for n in before], [n.strip() for n in after]):
        if not is_equal:
            found.append((was, now))
        elif with_indents:
            moved = ((a, b) for a, b in zip(was, now, strict=True) if before[a] != after[b])
            found += [(range(a, a + 1), range(b, b + 1)) for a, b in moved]
    return found


def _blocks(before: list[str], after: list[str]) -> Iterator[tuple[bool, range, range]]:
    """Stretches of the two, and whether they are equal."""
    is_equal = [a == b for a, b in zip(before, after, strict=False)]
    # Where it can, a changed line is paired by its place, and not with its twin further on.
    if len(before) == len(after) and is_equal.count(False) <= 2:
        same = len(before)
    else:
        same = [*is_equal, False].index(False)
    for at in range(same):
        yield is_equal[at], range(at, at + 1), range(at, at + 1)
    matcher = SequenceMatcher(None, before[same:], after[same:], autojunk=False)
    for tag, a, a_end, b, b_end in matcher.get_opcodes():
        yield tag == "equal", range(same + a, same + a_end), range(same + b, same + b_end)
