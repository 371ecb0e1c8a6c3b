"""Mends one statement that Python cannot read, whatever stands around it."""

import ast
import re
import warnings
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from grader.python.edits.slips.mending import LEFT_OUT, Mend
from grader.python.edits.slips.syntax import pasting
from grader.python.edits.slips.syntax.keywords import plain_mends
from grader.python.edits.slips.syntax.punctuation import COLON, guesses
from grader.python.python2.conversion import converted
from grader.python.source.newer_python import Rewriting
from grader.python.source.tokens import BLOCK_WORDS, Line, edited, logical_lines

_MOST_WAYS = 8
_MOST_GUESSES = 300
_MOST_PLAIN_MENDS = 12
_LONGEST = 6000
# What a statement needs before and after it, if it is to stand by itself.
_AROUND = {
    **dict.fromkeys(["elif", "else"], ("if 1: pass\n", "")),
    **dict.fromkeys(["except", "finally"], ("try: pass\n", "")),
    "try": ("", "\nfinally: pass"),
    "@": ("", "\ndef f(): pass"),
}

#: Mends that are made one after another.
Way = tuple[Mend, ...]


@lru_cache(maxsize=4096)
def is_sound(code: str, python2: bool = False) -> bool:
    """Whether one logical line is Python, in this version or in one that is converted to it."""
    lines = logical_lines(code)
    if not lines:
        return True
    first, opens = lines[0][0].text, lines[0][-1].text == ":"
    if first != first.lower() in ("else", "try") and code[len(first) :].lstrip()[:1] == ":":
        return False  # Python would take `Else: x = 1` for an annotation
    before, after = _AROUND.get(first, ("", ""))
    if first == "case" and opens:
        before = "match 1:\n "
    elif first == "match" and opens:
        after = " 1"
    body = "\n  case 1: pass" if after == " 1" else "\n  pass" * opens + after
    whole = before + code + body
    if _parses(whole):
        return True
    lines = logical_lines(whole)
    return _parses(converted(whole, lines) if python2 else Rewriting(whole, lines).with_stand_ins)


def _parses(text: str) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return True


def ways_to_mend(text: str, line: Line, python2: bool) -> list[Way]:
    """The likeliest first. There is always one, as the statement can be left out."""
    start = line[0].start
    end = _row_end(text, line[-1].end)
    code = text[start : min(end, start + _LONGEST)]
    found: dict[str, Way] = {}
    for mended, way in _ways(code, python2):
        found.setdefault(mended, way)
        if len(found) == _MOST_WAYS:
            break
    ways = list(found.values()) or [(_left_out(text[start:end]),)]
    return [tuple(_moved(mend, start) for mend in way) for way in ways]


def _row_end(text: str, at: int) -> int:
    return len(text) if (end := text.find("\n", at)) < 0 else end


def _moved(mend: Mend, by: int) -> Mend:
    return mend._replace(edits=[(start + by, end + by, new) for start, end, new in mend.edits])


def _ways(code: str, python2: bool) -> Iterator[tuple[str, Way]]:
    """Those with the fewest slips, of the readings that are tried."""
    stages: list[tuple[str, Way]] = [(code, ())]
    for _ in range(_MOST_PLAIN_MENDS):
        latest, way = stages[-1]
        if not (mend := _plain_mend(latest)):
            break
        stages.append((edited(latest, mend.edits), (*way, mend)))
        if _starts_soundly(stages[-1][0], 0, python2):
            yield stages[-1]
            return
    for with_colon in (False, True):
        for latest, way in stages[:1] + stages[1:][-1:]:
            if found := list(_guessed(latest, way, python2, with_colon)):
                yield from found
                return


def _plain_mend(code: str) -> Mend | None:
    lines = logical_lines(code)
    return next(pasting.in_statement(code), None) or (
        next(plain_mends(lines[0]), None) if lines else None
    )


def _guessed(code: str, way: Way, python2: bool, with_colon: bool) -> Iterator[tuple[str, Way]]:
    line, found = logical_lines(code)[0], 0
    if with_colon and line[0].text not in BLOCK_WORDS:
        return
    for mend in islice(guesses(code, line), _MOST_GUESSES):
        mends, mended = [mend], edited(code, mend.edits)
        if with_colon and (lines := logical_lines(mended)):
            mends.append(Mend(COLON, [(lines[0][-1].end, lines[0][-1].end, ":")]))
            mended = edited(mended, mends[-1].edits)
        # Taking a sign or a line away is the last resort, as it makes almost anything parse.
        if found and mend.slip.kind in ("stray sign", "missing #"):
            return
        if _starts_soundly(mended, min(start for start, *_ in mend.edits), python2):
            found += 1
            yield mended, (*way, *mends)


def _starts_soundly(code: str, changed_at: int, python2: bool) -> bool:
    if code.startswith("#") or not (lines := logical_lines(code)):
        return True
    first = lines[0]
    is_within = changed_at <= _row_end(code, first[-1].end)
    return is_within and is_sound(code[first[0].start : first[-1].end], python2)


def _left_out(code: str) -> Mend:
    """A heading gives way to one whose block is never run."""
    line = logical_lines(code)[0]
    row = code.partition("\n")[0]
    is_closed = not line[-1].depth and line[-1].kind != "unclosed" and line[-1].text not in "([{"
    old = code if is_closed else row
    word = line[0].text
    headings = {"for": "while False:", "while": "while False:", "elif": "elif False:"}
    headings |= {"def": "def left_out():", "class": "class LeftOut:", "except": "except ():"}
    headings |= {each: f"{each}:" for each in ("else", "try", "finally")}
    opens = word in BLOCK_WORDS or re.search(r":\s*(#.*)?$", old)
    return Mend(LEFT_OUT, [(0, len(old), headings.get(word, "if False:") if opens else "pass")])
