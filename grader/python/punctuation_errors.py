"""Finds the faults that tokens alone show: stray characters, open quotes and open brackets.

Python often blames a later line for these, and each version words them differently.
"""

import re
import unicodedata
from itertools import pairwise

from grader.python.source import SourceProblem
from grader.python.tokens import CLOSERS, Line, Token

_CURLY_QUOTE = re.compile("[\u2018-\u201f\u2032\u2033\u00b4\u00ab\u00bb\uff02\uff07]")
_UNUSABLE = re.compile("[\0\ud800-\udfff]")
_PASTED = "This happens when code is copied from a document, a slide or a web page."
_INSTEAD = {
    **dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "an ordinary minus sign, -"),
    "\u00d7": "* to multiply",
    "\u00f7": "/ to divide",
    "\u2260": "!=",
    "\u2264": "<=",
    "\u2265": ">=",
    "\u2190": "= to store a value",
    "!": "the word not, or != with no space in it",
    "`": "ordinary quotes, ' or \", around text",
    "\\": "/ to divide, and keep \\n inside quotes",
}


def syntax_problem(line: int, fault: str, advice: str) -> SourceProblem:
    return SourceProblem("syntax", f"Line {line} {fault}.", advice, line)


def unusable_character(text: str) -> SourceProblem | None:
    """Python refuses these even in a string or a comment, and does not say where they are."""
    if found := _UNUSABLE.search(text):
        return _stray(found[0], text.count("\n", 0, found.start()) + 1)
    return None


def punctuation_error(line: Line, *, python2: bool) -> SourceProblem | None:
    still_open: list[Token] = []
    for token in line:
        if token.kind == "unclosed":
            return _unclosed_string(token, line)
        if token.kind == "stray" or (token.text == "`" and not python2):
            return _stray(token.text, token.line)
        if token.kind == "name" and not token.text.isidentifier():
            odd = (letter for letter in token.text if not f"_{letter}".isidentifier())
            return _stray(next(odd, token.text[0]), token.line)
        if token.text in CLOSERS:
            still_open.append(token)
        elif token.text in CLOSERS.values():
            if not still_open:
                advice = "Remove it, or add the opening bracket that is missing."
                return syntax_problem(token.line, f"has a {token.text} that closes nothing", advice)
            if CLOSERS[(opening := still_open.pop()).text] != token.text:
                return syntax_problem(
                    opening.line,
                    f"opens a {opening.text} but the bracket that closes it is {token.text}",
                    f"Close it with {CLOSERS[opening.text]}, and check that the rest pair up.",
                )
    if still_open:
        opening = still_open[0]
        return syntax_problem(
            opening.line,
            f"opens a {opening.text} that is never closed",
            f"Add the missing {CLOSERS[opening.text]}: every opening bracket needs a closing one.",
        )
    return None


def _unclosed_string(token: Token, line: Line) -> SourceProblem:
    quoted = token.text[len(token.prefix) :]
    mark = quoted[:3] if quoted[:3] == quoted[0] * 3 else quoted[0]
    if len(mark) == 1 and (curly := re.search(f"({_CURLY_QUOTE.pattern})\\W*$", quoted)):
        return _stray(curly[1], token.line)
    advice = f"Add the missing {mark}: text must start and end with the same kind of quote."
    if mark == "'" and any(
        string.kind == "string" and word.kind == "name" and string.end == word.start
        for string, word in pairwise(line)
    ):
        advice = "An apostrophe ends text that began with ', so put this text in double quotes."
    elif f"\\{mark}" in quoted:
        advice = f"A \\ just before {mark} stops it from ending the text: write \\\\ to show a \\."
    return syntax_problem(token.line, f"has a quote, {mark}, that is never closed", advice)


def _stray(character: str, line: int) -> SourceProblem:
    if _CURLY_QUOTE.match(character):
        return syntax_problem(
            line,
            f"has a curly quote, {character}, where Python needs a straight one",
            f"Retype the quotes as \" or ' in your Python editor. {_PASTED}",
        )
    if not character.isprintable():
        is_space = unicodedata.category(character) == "Zs"
        what = "a non-breaking or other special space" if is_space else "an invisible character"
        return syntax_problem(
            line,
            f"has {what} (U+{ord(character):04X}) that Python cannot read",
            f"Delete the line and type it again, with its indentation. {_PASTED}",
        )
    if character in _INSTEAD:
        advice = f"Use {_INSTEAD[character]}."
    else:
        advice = "Remove it, or put it inside quotes if it is meant to be displayed."
    return syntax_problem(line, f"has a {character} that Python cannot use there", advice)
