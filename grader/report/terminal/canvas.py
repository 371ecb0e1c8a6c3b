"""Rows of styled text, wrapped to a width and made safe for the stream that will show them.

The same rows serve the terminal and the plain-text formats. They are laid out here rather than
by rich's tables, which take seconds over a large class and cannot put carets under wrapped text.
"""

import re
import sys
from collections.abc import Sequence
from functools import cache
from itertools import zip_longest
from typing import TYPE_CHECKING, NamedTuple

from rich.cells import cell_len, chop_cells

from grader.model.wording import printable

if TYPE_CHECKING:
    from rich.console import Console

#: Some text and its rich style.
Span = tuple[str, str]
Row = list[Span]

GOOD, BAD, WAITING, QUIET, STRONG = "green", "red", "yellow", "dim", "bold"
TYPED, DIFFERS, REMARK = "bold cyan", "bold reverse red", "italic dim"


class Signs(NamedTuple):
    """What the report is drawn with. The signs say all that the colours do."""

    earned: str
    missed: str
    rule: str
    divider: str
    bar_full: str
    bar_empty: str
    typed_start: str
    typed_end: str


_UNICODE = Signs(*"✓✗─│█░«»")
_ASCII = Signs(*"+x-|#.<>")


class Canvas:
    """A report being laid out, a row at a time."""

    def __init__(self, width: int = 80, encoding: str = "utf-8", *, plain: bool = False) -> None:
        self.width = width
        self.signs = _UNICODE if encoding.startswith("utf") and not plain else _ASCII
        self.rows: list[Row] = []
        #: False where whatever shows the text wraps it, so that a sentence stays on one line.
        self.wraps_paragraphs = True
        #: A dialogue has been drawn, so the reader needs the key to its signs.
        self.needs_key = False
        self.shows_edits = False
        self._encoding = encoding

    def safe(self, text: str) -> str:
        """`text` with nothing that the stream would act on or refuse."""
        text = printable(text).replace("\t", "    ")
        if text.isascii() or self._encoding.startswith("utf"):
            return text
        # An escape, unlike "?", keeps different letters different.
        encoded = text.replace("\ufffd", "?").encode(self._encoding, "backslashreplace")
        return encoded.decode(self._encoding)

    def wrapped(self, spans: Sequence[Span], width: int) -> list[Row]:
        """`spans` in rows no wider than `width`."""
        row = [(self.safe(text), style) for text, style in spans]
        if width_of(row) <= width and not any("\n" in text for text, _ in row):
            return [row]
        return _wrapped(row, max(width, 1))

    def say(self, *parts: Span | str, indent: int = 0, lead: Sequence[Span] = ()) -> None:
        """Add a paragraph, hanging from `lead` if there is one."""
        spans = [(part, "") if isinstance(part, str) else part for part in parts]
        margin = indent + width_of(lead)
        width = self.width - margin if self.wraps_paragraphs else sys.maxsize
        for number, row in enumerate(self.wrapped(spans, width)):
            start = [gap(margin)] if number else [gap(indent), *lead]
            self.rows.append(start + row)

    def spread(self, left: Sequence[Span], right: Row, *, lead: Sequence[Span] = ()) -> None:
        """Add a paragraph with `right` against the far edge of its first row."""
        right = [(self.safe(text), style) for text, style in right]
        margin = width_of(lead)
        room = self.width - margin - width_of(right) - 2
        first, *rest = self.wrapped(left, room)
        self.rows.append([*lead, *padded(first, room + 2), *right])
        self.rows += [[gap(margin), *row] for row in rest]

    def column_width(self, indent: int) -> int:
        """The room on each side of `beside`."""
        return (self.width - indent - 3) // 2

    def beside(self, left: Sequence[Row], right: Sequence[Row], indent: int) -> None:
        """Add two columns of rows."""
        width, divider = self.column_width(indent), (f" {self.signs.divider} ", QUIET)
        empty: Row = []
        for one, other in zip_longest(left, right, fillvalue=empty):
            self.rows.append([gap(indent), *padded(one, width), divider, *other])

    def rule(self, indent: int = 0) -> None:
        """Add a line across the page."""
        self.rows.append([gap(indent), (self.signs.rule * (self.width - indent), QUIET)])

    def blank(self) -> None:
        """Leave one empty row before whatever comes next."""
        if self.rows and self.rows[-1]:
            self.rows.append([])

    def finished(self) -> list[Row]:
        """The rows, with no space at their ends and no empty row last."""
        rows = [_trimmed(row) for row in self.rows]
        return rows if not rows or rows[-1] else rows[:-1]

    def text(self) -> str:
        """The rows without their styles."""
        return "\n".join("".join(text for text, _ in row) for row in self.finished())


def gap(width: int) -> Span:
    return (" " * width, "")


def width_of(row: Sequence[Span]) -> int:
    return sum(cell_len(text) for text, _ in row)


def padded(row: Row, width: int) -> Row:
    return [*row, gap(width - width_of(row))]


def _wrapped(row: Row, width: int) -> list[Row]:
    """Not by rich's `Text`, whose import would be a tenth of the time to mark a file."""
    text, rows, start = "".join(words for words, _ in row), [], 0
    for paragraph in text.split("\n"):
        for line in _lines(paragraph, width):
            spare = max(cell_len(line) - width, 0)  # only ever spaces
            rows.append(_between(row, start, start + len(line) - spare))
            start += len(line)
        start += 1
    return rows


def _lines(paragraph: str, width: int) -> list[str]:
    """Each keeps the spaces at its end. Only a word that is wider than a line is cut."""
    lines = [""]
    for word in re.findall(r" *[^ ]+ *| +", paragraph):
        if cell_len(lines[-1] + word.rstrip(" ")) <= width:
            lines[-1] += word
        else:
            pieces = chop_cells(word.rstrip(" "), width) or [""]
            pieces[-1] += word[len(word.rstrip(" ")) :]
            lines[-1:] = [lines[-1], *pieces] if lines[-1] else pieces
    return lines


def _between(row: Row, start: int, end: int) -> Row:
    """The part of a row from one character to another."""
    part, at = [], 0
    for text, style in row:
        if piece := text[max(start - at, 0) : max(end - at, 0)]:
            part.append((piece, style))
        at += len(text)
    return part


@cache
def make_console(stderr: bool = False) -> "Console":
    """A console that takes no text as markup, emoji codes or something to highlight."""
    from rich.console import Console

    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def _trimmed(row: Row) -> Row:
    row = list(row)
    while row and not row[-1][0].strip(" "):
        row.pop()
    return [*row[:-1], (row[-1][0].rstrip(" "), row[-1][1])] if row else row
