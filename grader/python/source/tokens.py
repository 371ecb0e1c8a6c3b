"""Splits Python 2, Python 3 or broken source into tokens, and edits it by position.

The standard `tokenize` will not do: from 3.12 it stops at the first fault, Python 2's included.
"""

import ast
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from grader.python.source.tree import SourceTree

CLOSERS = {"(": ")", "[": "]", "{": "}"}
BLOCK_WORDS = frozenset(
    ["if", "elif", "else", "while", "for", "def", "class", "try", "except", "finally", "with"]
)

_TOKEN = re.compile(
    r"""
      (?P<skipped> [ \t\f]+ | \\\n | \#[^\n]* )
    | (?P<newline> \n )
    | (?P<quote> (?i: [bft]r | r[bft] | [ubfrt] )? (?P<mark> '{3} | "{3} | ' | " ) )
    | (?P<number> 0[xXoObB][0-9a-fA-F_]+[lL]?
        | (?: [0-9][0-9_]* \.? [0-9_]* | \.[0-9]+ ) (?: [eE][-+]?[0-9]+ )? [jJlL]? )
    | (?P<name> \w+ )
    | (?P<symbol> <> | -> | != | (?: \*\* | // | << | >> | [-+*/%&|^<>=:@] ) =? | [][(){},;.~] )
    | (?P<stray> . )
    """,
    re.VERBOSE | re.DOTALL,
)
_STRING_BODIES = {
    **{mark: re.compile(rf"(?:[^{mark}\\\n]+|\\.)*", re.DOTALL) for mark in "'\""},
    **{
        mark * 3: re.compile(rf"(?:[^{mark}\\]+|\\.|{mark}(?!{mark * 2}))*", re.S) for mark in "'\""
    },
}
_LONGEST_FIELD = 500
_DEEPEST_F_STRING = 6
# None of these can continue an expression, so a bracket that is still open was never closed.
_NEW_STATEMENT = re.compile(
    r"[ \t]*(?:(?:def|class|while|return|import|elif|try|except|finally|with|pass|break|continue"
    r"""|global|raise)\b|print[ \t]+[\w"'])"""
)


class Token(NamedTuple):
    #: "name", "number", "string", "symbol", "unclosed" (a string) or "stray" (a character).
    kind: str
    text: str
    start: int
    line: int
    #: How many brackets are open around it.
    depth: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def prefix(self) -> str:
        """The letters before a string's opening quote, in lower case."""
        return self.text[: len(self.text) - len(self.text.lstrip("ubfrtUBFRT"))].lower()

    @property
    def mark(self) -> str:
        """A string's opening quote, or all three."""
        quoted = self.text[len(self.prefix) :]
        return quoted[:3] if quoted[:3] == quoted[0] * 3 else quoted[0]


#: The tokens of one logical line: a statement, with the lines that continue it.
Line = list[Token]
#: Replace the text from one offset up to another.
Edit = tuple[int, int, str]


def logical_lines(text: str) -> list[Line]:
    lines: list[Line] = [[]]
    position, number, depth = 0, 1, 0
    while match := _TOKEN.match(text, position):
        kind, end = match.lastgroup or "", match.end()
        if kind == "quote":
            kind, end = _rest_of_string(text, match)
        word = text[position:end]
        if kind == "newline":
            if lines[-1] and (
                depth == 0 or lines[-1][-1].kind == "unclosed" or _NEW_STATEMENT.match(text, end)
            ):
                lines.append([])
                depth = 0
        elif kind != "skipped":
            if word in CLOSERS.values():
                depth = max(depth - 1, 0)
            lines[-1].append(Token(kind, word, position, number, depth))
            depth += word in CLOSERS
        position, number = end, number + word.count("\n")
    return [line for line in lines if line]


def _rest_of_string(text: str, opening: re.Match[str]) -> tuple[str, int]:
    mark, start = opening["mark"], opening.end()
    if has_fields(opening[0]) and (parts := f_string_parts(text, opening.start())):
        return "string", parts[-1].end
    body = _STRING_BODIES[mark].match(text, start)
    end = body.end() if body else start
    return ("string", end + len(mark)) if text.startswith(mark, end) else ("unclosed", end)


def has_fields(prefix: str) -> bool:
    return not {"f", "t"}.isdisjoint(prefix.lower())


def f_string_parts(text: str, start: int, nesting: int = 0) -> list[Token] | None:
    """The pieces of the f-string at `start`, as Python 3.12 reads it. None if it is malformed.

    They are its two "quote"s, the "text" between its fields, and the tokens of each field with
    its "skipped" spaces and comments. A field may hold any string, even one in the same quotes.
    """
    opening = _TOKEN.match(text, start)
    if opening is None or nesting > _DEEPEST_F_STRING:
        return None
    mark, position = opening["mark"], opening.end()
    parts = [Token("quote", opening[0], start, 0, 0)]
    escape = r"\\[^{}]|\\" if "r" in opening[0].lower() else r"\\N\{[^{}\n]*\}|\\[^{}]|\\"
    letter = rf"{escape}|(?!{mark})[^{{}}\n]" + r"|\n" * (len(mark) == 3)
    # Doubled braces stand for themselves, except in a format, which is inside a field.
    texts = re.compile(rf"(?:{letter}|\{{\{{|\}}\}})*+"), re.compile(rf"(?:{letter})*+")
    fields_open = 0
    while literal := texts[fields_open > 0].match(text, position):
        parts.append(Token("text", literal[0], position, 0, fields_open))
        position = literal.end()
        if not fields_open and text.startswith(mark, position):
            return [*parts, Token("quote", mark, position, 0, 0)]
        if fields_open and text.startswith("}", position):
            field = [Token("symbol", "}", position, 0, 0)]
        elif not text.startswith("{", position) or not (field := _field(text, position, nesting)):
            break
        else:
            fields_open += 1
        parts += field
        position = field[-1].end
        fields_open -= field[-1].text == "}"
    return None


def _field(text: str, start: int, nesting: int) -> list[Token]:
    """From a field's { to its }, or to the colon before its format. Empty if it is malformed."""
    tokens, position, depth = [Token("symbol", "{", start, 0, 0)], start + 1, 0
    while position - start < _LONGEST_FIELD and (match := _TOKEN.match(text, position)):
        kind, end = match.lastgroup or "", match.end()
        if depth == 0 and text[position] in ":}":
            return [*tokens, Token("symbol", text[position], position, 0, 0)]
        if kind == "quote" and has_fields(match[0]):
            parts = f_string_parts(text, position, nesting + 1)
            kind, end = ("string", parts[-1].end) if parts else ("unclosed", end)
        elif kind == "quote":
            kind, end = _rest_of_string(text, match)
        depth += (match[0] in CLOSERS) - (match[0] in CLOSERS.values())
        if depth < 0 or kind == "unclosed":
            break
        tokens.append(Token(kind, text[position:end], position, 0, depth))
        position = end
    return []


def split_at(tokens: Sequence[Token], separator: str, depth: int = 0) -> list[Line]:
    """The runs of tokens between the separators that lie inside exactly `depth` brackets."""
    parts: list[Line] = [[]]
    for token in tokens:
        if token.text == separator and token.depth == depth:
            parts.append([])
        else:
            parts[-1].append(token)
    return parts


def statements(line: Line) -> Iterator[Line]:
    """The parts of a line such as `if a: b; c`. A heading keeps its colon."""
    start = 0
    heading = line[0].text in BLOCK_WORDS
    for index, token in enumerate(line):
        if token.depth == 0 and (token.text == ";" or (heading and token.text == ":")):
            heading = False
            if part := line[start : index + (token.text == ":")]:
                yield part
            start = index + 1
    if line[start:]:
        yield line[start:]


def indentation(text: str, line: Line) -> str:
    start = line[0].start
    return text[text.rfind("\n", 0, start) + 1 : start]


def edited(text: str, edits: Iterable[Edit]) -> str:
    """Insertions at one offset keep their order. An edit that overlaps another is dropped."""
    pieces, done = [], 0
    for start, end, replacement in sorted(edits, key=lambda edit: edit[:2]):
        if start >= done:
            pieces += [text[done:start], replacement]
            done = end
    return "".join(pieces) + text[done:]


def edited_nodes(text: str, wrappings: Iterable[tuple[ast.expr, str, str]]) -> str:
    """`text` with something put before and after each of some nodes of its syntax tree."""
    tree = SourceTree(text, ast.Module([], []))
    spans = [(*tree.span(node), before, after) for node, before, after in wrappings]
    edits: list[Edit] = []
    for start, end, before, after in sorted(spans, key=lambda span: -span[1]):  # outer ones first
        gap = " " * text[start - 1 : start].isalnum()  # as in `if"a"<b:`
        edits += [(start, start, gap + before), (end, end, after)]
    return edited(text, edits)
