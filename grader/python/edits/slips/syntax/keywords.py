"""Mends the words and signs that a statement borrows from English or from another language."""

import keyword
from collections.abc import Iterator
from itertools import pairwise

from rapidfuzz.distance import OSA

from grader.python.edits.slips.mending import Mend, Slip, shown
from grader.python.source.tokens import BLOCK_WORDS, Line, Token, split_at

_OPENING_WORDS = (*sorted(BLOCK_WORDS), "return", "import", "from", "global", "raise", "print")
_FOREIGN_WORDS = {"elseif": "elif", "elsif": "elif", "function": "def", "procedure": "def"}
_FOREIGN_SIGNS = {
    **{"=<": "<=", "=>": ">=", "=!": "!=", "<>": "!=", "===": "==", "!==": "!="},
    **{"&&": "and", "||": "or", "<-": "=", ":=": "="},
}
_SPLIT_SIGNS = ("==", "<=", ">=", "!=", "+=", "-=", "*=", "/=")
COMPARISONS = ("==", "!=", "<", ">", "<=", ">=")


def is_value(token: Token) -> bool:
    is_word = keyword.iskeyword(token.text) and token.text not in ("True", "False", "None")
    return token.kind in ("name", "number", "string") and not is_word


def ends_value(token: Token) -> bool:
    return is_value(token) or token.text in (")", "]", "}")


def plain_mends(line: Line) -> Iterator[Mend]:
    """Those that have only one reading."""
    yield from _opening(line)
    yield from _signs(line)
    yield from _assignments_in_a_condition(line)
    first, last = line[0], line[-1]
    if first.text in BLOCK_WORDS and last.text.lower() in ("then", "do", ";") and len(line) > 1:
        slip = Slip("missing colon", f"ends with {last.text}, so a colon was put in its place")
        yield Mend(slip, [(line[-2].end, last.end, ":" * (line[-2].text != ":"))])
    if first.text == "def" and len(line) > 1 and [each.text for each in line[2:]] in ([], [":"]):
        slip = Slip("missing brackets", "has no () after the subroutine's name, so they were added")
        yield Mend(slip, [(line[1].end, line[1].end, "()")])


def _rewritten(kind: str, first: Token, last: Token, old: str, new: str) -> Mend:
    slip = Slip(kind, f"has {shown(old)} where Python needs {new.strip()}, so it was changed")
    return Mend(slip, [(first.start, last.end, new)])


def _opening(line: Line) -> Iterator[Mend]:
    if len(line) < 2:
        return
    first, second = line[:2]
    if first.text == "else" and second.text.lower() == "if":
        yield _rewritten("else if", first, second, "else if", "elif")
    elif first.text == "else" and second.text != ":" and line[-1].text == ":":
        slip = Slip("else with a condition", "has a condition after else, so it was made elif")
        yield Mend(slip, [(first.start, first.end, "elif")])
    elif first.text == "elif" and second.text == ":":
        yield _rewritten("elif without a condition", first, first, "elif", "else")
    elif first.kind == "name" and first.text not in (*keyword.kwlist, "print"):
        opens = is_value(second) or second.text in ("not", ":") or line[-1].text == ":"
        if opens and second.text != "=" and (meant := _keyword_for(first.text, len(line) == 2)):
            yield _rewritten("misspelt keyword", first, first, first.text, meant)


def _keyword_for(word: str, stands_alone: bool) -> str:
    lower = word.lower()
    if lower in _OPENING_WORDS or lower in _FOREIGN_WORDS:
        return _FOREIGN_WORDS.get(lower, lower)
    near = [each for each in _OPENING_WORDS if OSA.distance(lower, each) == 1]
    near.sort(key=lambda each: (each in ("else", "try")) != stands_alone)
    return near[0] if near else ""


def _signs(line: Line) -> Iterator[Mend]:
    for at, (left, right) in enumerate(pairwise(line)):
        pair, is_joined = left.text + right.text, left.end == right.start
        after = line[at + 2].text if line[at + 2 :] else ";"
        is_assignment = at == 1 and line[0].kind == "name"
        if left.text == "<>" or (left.text == ":=" and is_assignment):
            yield _rewritten("wrong sign", left, left, left.text, _FOREIGN_SIGNS[left.text])
        elif pair in _FOREIGN_SIGNS and is_joined and (pair != "<-" or is_assignment):
            new = _FOREIGN_SIGNS[pair]
            if new.isalpha():
                new = " " * (line[at - 1].end == left.start) + new
                new += " " * any(each.start == right.end for each in line)
            yield _rewritten("wrong sign", left, right, pair, new)
        elif pair in _SPLIT_SIGNS:
            yield _rewritten("wrong sign", left, right, f"{left.text} {right.text}", pair)
        elif pair in ("++", "--") and after == ";":
            yield _rewritten("++ or --", left, right, pair, f" {pair[0]}= 1")
        elif left.text == "!" and not ends_value(line[at - 1] if at else left):
            yield _rewritten("wrong sign", left, left, "!", "not ")
        elif _is_operator_word(right) and (ends_value(left) or right.text.lower() == "not"):
            meant = {"mod": "%", "div": "//"}.get(right.text.lower(), right.text.lower())
            if after not in (";", ",", ")", "=", ":", ".", *COMPARISONS):
                yield _rewritten("misspelt keyword", right, right, right.text, meant)
        elif left.text in ("and", "or") and right.text in COMPARISONS and at > 1:
            yield from _comparison_finished(line, at)
        if (
            right.kind == "number"
            and right.text.isdigit()
            and right.text != str(int(right.text[:99]))
        ):
            yield _rewritten(
                "leading zero", right, right, right.text, right.text.lstrip("0") or "0"
            )


def _is_operator_word(token: Token) -> bool:
    words = ("and", "or", "not", "in", "is", "if", "else", "for", "mod", "div")
    return token.text.lower() in words and not keyword.iskeyword(token.text)


def _comparison_finished(line: Line, at: int) -> Iterator[Mend]:
    """As in `age > 1 and < 9`."""
    earlier = [left for left, right in pairwise(line[:at]) if right.text in COMPARISONS]
    if earlier and earlier[-1].kind == "name":
        name, start = earlier[-1].text, line[at + 1].start
        what = f"has nothing to compare after {line[at].text}, so {shown(name)} was repeated"
        yield Mend(Slip("unfinished comparison", what), [(start, start, f"{name} ")])


def _assignments_in_a_condition(line: Line) -> Iterator[Mend]:
    """A lone = that is not a named argument of a call."""
    if line[0].text not in ("if", "elif", "while", "return", "assert"):
        return
    in_call, edits = {0: False}, []
    for before, token in pairwise(split_at(line, ":")[0]):
        if token.text in ("(", "[", "{"):
            in_call[token.depth + 1] = token.text == "(" and ends_value(before)
        if token.text == "=" and not in_call.get(token.depth):
            edits.append((token.start, token.end, "=="))
    if edits:
        yield Mend(Slip("= for ==", "compares with a single =, so it was changed to =="), edits)
