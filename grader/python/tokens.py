"""Splits Python 2, Python 3 or broken source into tokens, and edits it by position.

The standard `tokenize` will not do: from 3.12 it stops at the first fault, Python 2's included.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

CLOSERS = {"(": ")", "[": "]", "{": "}"}
BLOCK_WORDS = frozenset(
    ["if", "elif", "else", "while", "for", "def", "class", "try", "except", "finally", "with"]
)

_TOKEN = re.compile(
    r"""
      (?P<skipped> [ \t\f]+ | \\\n | \#[^\n\0]* )
    | (?P<newline> \n )
    | (?P<quote> (?i: ur | [bf]r | r[bf] | [ubfr] )? (?P<mark> '{3} | "{3} | ' | " ) )
    | (?P<number> 0[xXoObB][0-9a-fA-F_]+[lL]?
        | (?: [0-9][0-9_]* \.? [0-9_]* | \.[0-9]+ ) (?: [eE][-+]?[0-9]+ )? [jJlL]? )
    | (?P<name> \w+ )
    | (?P<symbol> <> | -> | != | (?: \*\* | // | << | >> | [-+*/%&|^<>=:@] ) =? | [][(){},;.~`] )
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
# From Python 3.12 the fields of an f-string may hold strings in the same quotes.
_FIELD = r"""\{(?!\{)(?:[^{}"'\n]|"[^"\n]*"|'[^'\n]*'|\{[^{}\n]*\})*\}"""
_F_STRING_BODIES = {
    mark: re.compile(rf"(?:[^{mark}\\\n{{]|\\.|\{{\{{|{_FIELD})*(?={mark})") for mark in "'\""
}
_LONGEST_NESTED_F_STRING = 500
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
        return self.text[: len(self.text) - len(self.text.lstrip("ubfrUBFR"))].lower()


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
    body = None
    if "f" in opening[0].lower() and mark in _F_STRING_BODIES:
        body = _F_STRING_BODIES[mark].match(text, start, start + _LONGEST_NESTED_F_STRING)
    body = body or _STRING_BODIES[mark].match(text, start)
    end = body.end() if body else start
    return ("string", end + len(mark)) if text.startswith(mark, end) else ("unclosed", end)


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


def with_wide_f_strings(text: str, lines: list[Line]) -> str:
    """Lets Python 3.11 read `f"{row["name"]}"`, so that its marks equal a later Python's."""
    edits: list[Edit] = []
    for token in (token for line in lines for token in line):
        if token.kind == "string" and "f" in token.prefix:
            mark, body = token.text[-1], token.text[len(token.prefix) + 1 : -1]
            if mark in body.replace(f"\\{mark}", "") and not body.startswith(mark):
                edits.append((token.start, token.end, f"{token.prefix}{mark * 3}{body}{mark * 3}"))
    return edited(text, edits)
