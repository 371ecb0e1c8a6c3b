"""Mends what came into a file along with its code: merge markers, prompts and odd characters."""

import re
import unicodedata
from collections.abc import Iterator

from grader.python.edits.slips.mending import Mend, Slip
from grader.python.source.tokens import Edit, logical_lines

_CONFLICT = re.compile(
    r"^<{7}.*\n((?:.*\n)*?)(?:\|{7}.*\n(?:.*\n)*?)?={7}[ \t]*\n((?:.*\n)*?)>{7}.*\n?", re.M
)
_MARKER = re.compile(r"^(?:<{7}(?: .*)?|>{7}(?: .*)?|={7})(?:\n|\Z)", re.M)
_FENCE = re.compile(r"^```\w*[ \t]*(?:\n|\Z)", re.M)
_PROMPT = re.compile(r"^(?:>>>|\.\.\.) ", re.M)
QUOTES = {
    **dict.fromkeys("\u201c\u201d\u201e\u201f\u2033\u00ab\u00bb\uff02", '"'),
    **dict.fromkeys("\u2018\u2019\u201a\u201b\u2032\u00b4\uff07`", "'"),
}
SIGNS = {
    **dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-"),
    **{"\u00d7": "*", "\u00f7": "/", "\u2260": "!=", "\u2264": "<=", "\u2265": ">=", "\u2190": "="},
}
_CURLY = Slip("curly quotes", "has curly quotes, so they were made straight")
_ODD = Slip("special character", "has a character that Python cannot read, so it was retyped")


def in_whole_file(text: str) -> list[Mend]:
    """The ways of mending the first such slip."""
    if conflict := _CONFLICT.search(text):
        what = "starts a git merge conflict, so its markers were removed and {} kept"
        sides = {"the first version": conflict[1], "the second version": conflict[2]}
        sides["both versions"] = conflict[1] + conflict[2]
        return [
            Mend(Slip("merge conflict", what.format(name)), [(*conflict.span(), kept)])
            for name, kept in sides.items()
        ]
    for pattern, slip in (
        (_MARKER, Slip("merge conflict", "is left from a git merge conflict, so it was removed")),
        (_FENCE, Slip("pasted text", "has ``` marks, which are not code, so they were removed")),
        (_PROMPT, Slip("pasted text", "starts with the Python shell's >>>, which was removed")),
    ):
        if found := list(pattern.finditer(text)):
            starts = {line[0].start for line in logical_lines(text)}  # and so not inside a string
            if edits := [(*each.span(), "") for each in found if each.start() in starts]:
                return [Mend(slip, edits)]
    return []


def in_statement(code: str) -> Iterator[Mend]:
    """Each is to be made before the next is looked for, as quotes decide what is code."""
    if edits := list(_straightened(code)):
        yield Mend(_CURLY, edits)
    elif edits := list(_retyped(code)):
        yield Mend(_ODD, edits)


def _straightened(code: str) -> Iterator[Edit]:
    """Only the quotes that open and close text, so that an apostrophe within it stays."""
    for token in (token for line in logical_lines(code) for token in line):
        if token.kind == "stray" and token.text in QUOTES:
            mark, start = QUOTES[token.text], token.start
            yield start, start + 1, mark
        elif token.kind == "unclosed" and len(token.mark) == 1:
            mark, start = token.mark, token.start + len(token.prefix)
        else:
            continue
        kin = "".join(each for each, straight in QUOTES.items() if straight == mark)
        closing = re.compile(rf"[{kin}{mark}](?!\w)|$", re.M).search(code, start + 1)
        if closing and closing[0] not in ("", mark):
            yield *closing.span(), mark
        return


def _retyped(code: str) -> Iterator[Edit]:
    for token in (token for line in logical_lines(code) for token in line):
        if token.kind != "stray":
            continue
        plain = SIGNS.get(token.text) or unicodedata.normalize("NFKC", token.text)
        if unicodedata.category(token.text) in ("Cf", "Cc"):
            yield token.start, token.end, ""
        elif plain != token.text and plain.isascii():
            yield token.start, token.end, plain
