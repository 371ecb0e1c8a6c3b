"""Finds the ways in which a program that does not parse can be made to."""

import heapq
import re
from functools import lru_cache, reduce
from itertools import count

from grader.python.edits.slips.mending import LEFT_OUT, Mend, Mending, Slip
from grader.python.edits.slips.syntax import pasting
from grader.python.edits.slips.syntax.blocks import ways_to_indent
from grader.python.edits.slips.syntax.statements import Way, is_sound, ways_to_mend
from grader.python.source.reading import source_from_bytes
from grader.python.source.text import SourceText
from grader.python.source.tokens import Line, logical_lines

MOST_PARSINGS = 16
_MOST_MENDS = 60
_MOST_STEPS = 150
_SPACES = re.compile("^[ \t]*[\u00a0\u2000-\u200a\u202f\u3000][^\\S\n]*", re.M)


@lru_cache(maxsize=4)  # each question on a program asks in turn
def parsings(source: SourceText) -> list[Mending]:
    """The likeliest first: that is, those that depart least from each slip's likeliest mend."""
    order, found = count(), dict[str, Mending]()
    waiting = [(0, next(order), Mending.of(source.text))]
    for _ in range(_MOST_STEPS):
        if not waiting or len(found) == MOST_PARSINGS:
            break
        departures, _, mending = heapq.heappop(waiting)
        ways = _ways(mending.text, source)
        if ways is None:
            found.setdefault(mending.text, mending)
        for rank, way in enumerate(ways or () if len(mending.made) < _MOST_MENDS else ()):
            later = reduce(Mending.then, way, mending)
            heapq.heappush(waiting, (departures + rank, -next(order), later))
    return list(found.values())


def reread(source: SourceText, text: str) -> SourceText:
    return source_from_bytes(text.encode("utf-8", "replace"), source.name)


def _ways(text: str, source: SourceText) -> list[Way] | None:
    """Of mending the first slip. None if there is no slip left."""
    if mends := pasting.in_whole_file(text):
        return [(each,) for each in mends]
    if spaces := list(_SPACES.finditer(text)):
        slip = Slip("special character", "has spaces that Python cannot read, so they were retyped")
        return [(Mend(slip, [(*each.span(), " " * len(each[0])) for each in spaces]),)]
    lines = logical_lines(text)
    if line := next((each for each in lines if not _is_sound(text, each, source)), None):
        return ways_to_mend(text, line, source.python2)
    if not (problem := reread(source, text).problem):
        return None
    if (indented := ways_to_indent(text)) is not None:
        return [(each,) for each in indented]
    # Only the compiler objects, as it does to a `global` that comes too late.
    line = next((each for each in lines if each[0].line == problem.line), None)
    if line and line[-1].text != ":" and len(line) > 1:
        return [(Mend(LEFT_OUT, [(line[0].start, line[-1].end, "pass")]),)]
    return []


def _is_sound(text: str, line: Line, source: SourceText) -> bool:
    return is_sound(text[line[0].start : line[-1].end], source.python2)


def sound_statements(source: SourceText) -> list[tuple[int, str]]:
    """The line and the text of each that is Python by itself, and does something."""
    text = source.text
    lines = [
        each for each in logical_lines(text) if len(each) > 1 and _is_sound(text, each, source)
    ]
    return [(line[0].line, "".join(token.text for token in line)) for line in lines]
