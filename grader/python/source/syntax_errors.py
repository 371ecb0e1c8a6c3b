"""Explains a syntax error in classroom words, from the student's own line.

Python says where it gave up. The cause is read from the tokens there wherever it can be,
because Python's own messages change from version to version.
"""

import keyword
import re
import unicodedata
from collections.abc import Iterator
from itertools import pairwise

from grader.model.wording import printable, shortened
from grader.python.edits.slips.mending import shown
from grader.python.edits.slips.syntax.keywords import COMPARISONS, ends_value, is_value, plain_mends
from grader.python.edits.slips.syntax.pasting import QUOTES, SIGNS
from grader.python.source.text import SourceProblem
from grader.python.source.tokens import (
    BLOCK_WORDS,
    CLOSERS,
    Line,
    Token,
    indentation,
    split_at,
    statements,
)

#: What the line does wrong, and the cure.
_Slip = tuple[str, str]

_NOT_CODE = "Delete that line, or put # in front of it."
# The first pattern that is found in Python's message wins.
_BY_MESSAGE = {
    "'return' outside": (
        "has a return that is not inside a subroutine",
        "Indent it so that it is part of its def.",
    ),
    "'break' outside|'continue' not": (
        "has a break or continue that is not inside a loop",
        "Indent it so that it is part of its while or for loop, or remove it.",
    ),
    "expected 'except'": (
        "comes after a try that has no except",
        "Add an except block, lined up with its try.",
    ),
    "global declaration|parameter and global": (
        "makes a variable global when the subroutine already has one of that name",
        "Put the global line first in the subroutine, and do not pass that name as a parameter.",
    ),
    "unicode error": (
        "has a \\ inside quotes that Python reads as a special code",
        "Write \\\\ for each \\, or use / in a file's path.",
    ),
    "f-string": (
        "has a mistake inside the { } of an f-string",
        "Check that each { has its } with a value between them.",
    ),
    "Exceeds the limit": ("has a number with too many digits", "Use a smaller number."),
    "duplicate argument": ("gives two parameters the same name", "Rename or remove one of them."),
    "cannot assign|illegal expression for": (
        "tries to store a value in something that is not a variable",
        "Put the variable on the left of the =, use [ ] for a place in a list, and == to compare.",
    ),
}
_OPERATORS = (*COMPARISONS, "=", "+", "-", "*", "/", "%", "+=", "-=", "and", "or", "not", ".")
_CURLY_QUOTE = re.compile(f"[{''.join(QUOTES).replace('`', '')}]")
_PASTED = "This happens when code is copied from a document, a slide or a web page."
_INSTEAD = {
    **{sign: f"an ordinary {plain}" for sign, plain in SIGNS.items()},
    "!": "the word not, or != with no space in it",
    "`": "ordinary quotes, ' or \", around text",
    "\\": "/ to divide, and keep \\n inside quotes",
}


def explain(error: SyntaxError, text: str, lines: list[Line], *, python2: bool) -> SourceProblem:
    """`error` is what compiling gave, and `lines` are the tokens of `text` as it was written."""
    number = max(1, min(error.lineno or 1, text.rstrip().count("\n") + 1))
    so_far = [line for line in lines if line[0].line <= number]
    for line in so_far:
        if slip := _pasted_text(line):
            return _problem(line[0].line, *slip)
        if problem := _punctuation_error(line):
            return problem
    if isinstance(error, IndentationError) and so_far:
        return _indentation_error(error, text, so_far, python2)
    slips = [slip for pattern, slip in _BY_MESSAGE.items() if re.search(pattern, error.msg)]
    for statement in statements(so_far[-1]) if so_far else ():
        slips = [
            *_mendable(text, statement, python2),
            *_statement_slips(statement, python2),
            *slips,
            *_token_slips(statement, python2),
        ]
    if not slips and so_far and so_far[-1][0].text in ("else", "elif", "except", "finally"):
        word = so_far[-1][0].text
        partner = "if" if word.startswith("el") else "try"
        advice = f"Line it up exactly with its {partner}, and indent every line between them."
        slips = [(f"starts with {word}, but has no {partner} to belong to", advice)]
    said = "" if error.msg == "invalid syntax" else f" ({printable(shortened(error.msg))})"
    advice = "Check its spelling, brackets, quotes and commas, and those of the line before."
    slips.append((f"is not written in a way that Python understands{said}", advice))
    return _problem(number, *slips[0])


def _pasted_text(line: Line) -> _Slip | None:
    start = "".join(token.text for token in line[:3])
    if start.startswith(">>>"):
        return "starts with >>>, which was copied from the Python shell", "Remove each >>>."
    if start.startswith("==") and any(token.text == "RESTART" for token in line):
        return "is output that was copied from the Python shell", "Delete the pasted output."
    if start == "```":
        return "has ``` marks, which were copied along with the code", _NOT_CODE
    if line[0].text in ("//", "/"):
        return "starts with a /, which does not make a comment in Python", "Start a comment with #."
    return None


def _problem(line: int, fault: str, advice: str) -> SourceProblem:
    return SourceProblem("syntax", f"Line {line} {fault}.", advice, line)


def _punctuation_error(line: Line) -> SourceProblem | None:
    """Stray characters, open quotes and open brackets, for which Python blames a later line."""
    still_open: list[Token] = []
    for token in line:
        if token.kind == "unclosed":
            return _unclosed_string(token, line)
        if token.kind == "stray":
            return _stray(token.text, token.line)
        if token.kind == "name" and not token.text.isidentifier():
            odd = (letter for letter in token.text if not f"_{letter}".isidentifier())
            return _stray(next(odd, token.text[0]), token.line)
        if token.text in CLOSERS:
            still_open.append(token)
        elif token.text in CLOSERS.values():
            if not still_open:
                advice = "Remove it, or add the opening bracket that is missing."
                return _problem(token.line, f"has a {token.text} that closes nothing", advice)
            if CLOSERS[(opening := still_open.pop()).text] != token.text:
                return _problem(
                    opening.line,
                    f"opens a {opening.text} but the bracket that closes it is {token.text}",
                    f"Close it with {CLOSERS[opening.text]}, and check that the rest pair up.",
                )
    if still_open:
        opening = still_open[0]
        return _problem(
            opening.line,
            f"opens a {opening.text} that is never closed",
            f"Add the missing {CLOSERS[opening.text]}: every opening bracket needs a closing one.",
        )
    return None


def _unclosed_string(token: Token, line: Line) -> SourceProblem:
    quoted, mark = token.text[len(token.prefix) :], token.mark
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
    return _problem(token.line, f"has a quote, {mark}, that is never closed", advice)


def _stray(character: str, line: int) -> SourceProblem:
    if _CURLY_QUOTE.match(character):
        return _problem(
            line,
            f"has a curly quote, {character}, where Python needs a straight one",
            f"Retype the quotes as \" or ' in your Python editor. {_PASTED}",
        )
    if not character.isprintable():
        is_space = unicodedata.category(character) == "Zs"
        what = "a non-breaking or other special space" if is_space else "an invisible character"
        return _problem(
            line,
            f"has {what} (U+{ord(character):04X}) that Python cannot read",
            f"Delete the line and type it again, with its indentation. {_PASTED}",
        )
    if character in _INSTEAD:
        advice = f"Use {_INSTEAD[character]} in its place."
    else:
        advice = "Remove it, or put it inside quotes if it is meant to be displayed."
    return _problem(line, f"has a {character} that Python cannot use there", advice)


def _indentation_error(
    error: SyntaxError, text: str, so_far: list[Line], python2: bool
) -> SourceProblem:
    if error.msg.startswith("expected an indented"):
        named = re.search(r"on line (\d+)", error.msg)
        return _problem(
            int(named[1]) if named else so_far[-1][0].line,
            "ends with a colon, but nothing is indented under it",
            "Indent the lines that belong to it, or write pass there if there are none yet.",
        )
    number = so_far[-1][0].line
    nearby = "".join(indentation(text, line) for line in so_far[-2:])
    if isinstance(error, TabError) or (not python2 and "\t" in nearby and " " in nearby):
        return _problem(
            number,
            "is in a block that is indented with a mixture of tabs and spaces",
            "Use only spaces. In IDLE, select everything and choose Format > Untabify Region.",
        )
    if error.msg == "unexpected indent":
        return _problem(
            number,
            "is indented further than it should be",
            "Line it up with the line above. Indent only after a line that ends with a colon.",
        )
    return _problem(
        number,
        "is indented by an amount that matches no block above it",
        "Add or remove spaces until it lines up exactly with the block that it belongs to.",
    )


def _mendable(text: str, statement: Line, python2: bool) -> Iterator[_Slip]:
    """The slips that have only one reading."""
    for mend in plain_mends(statement):
        start, end, new = mend.edits[0]
        if python2 and (text[start:end] == "<>" or mend.slip.kind == "leading zero"):
            continue
        yield mend.slip.fault, f"Write {shown(new)} there." if new else "Remove it."


def _statement_slips(statement: Line, python2: bool) -> Iterator[_Slip]:
    words = [token.text for token in statement]
    outer = [token.text for token in statement if token.depth == 0]
    first, second = [*words, ""][:2]
    if keyword.iskeyword(first) and second == "=":
        yield f"uses {first} as a variable, but Python reserves that word", "Choose another name."
    elif first in BLOCK_WORDS and words[-1] != ":":
        yield "is missing its colon", f"Put a : at the end of the {first} line."
    elif first == "def" and {("(", "("), (",", "(")} & set(pairwise(words)) and "=" not in words:
        yield "has extra brackets among its parameters", "List the parameters one by one."
    elif first == "for" and "in" not in outer:
        yield "has a for loop without in", "Write it like this: for Count in range(1, 4):"
    elif first == "except" and "," in outer and not python2:
        yield "has a comma after except", "Write except (A, B): or except A as Error:."
    elif first == "print" and python2 and second == "(" and len(split_at(statement, "=", 1)) > 1:
        yield (
            "uses Python 3's print( ) options in a program that is written in Python 2",
            "To stay on the same line in Python 2, end the print with a comma.",
        )
    elif first == "print" and not python2 and len(words) > 1 and statement[1].kind != "symbol":
        yield "uses print without brackets", 'Python 3 needs them, like this: print("Hello").'


def _token_slips(statement: Line, python2: bool) -> Iterator[_Slip]:
    for left, right in pairwise(statement):
        if ends_value(left) and is_value(right) and not (python2 and left.text == "print"):
            yield from _missing_join(left, right)
    ending = statement[-2:-1] if statement[-1].text == ":" else statement[-1:]
    if ending and ending[0].text in _OPERATORS and statement[0].text != "from":
        yield f"stops after {ending[0].text}", "Finish the line, or remove that from its end."
    elif statement[-1].text == ":" and statement[0].text not in (*BLOCK_WORDS, "match", "case"):
        yield (
            "ends with a colon, but does not start with a word such as if, while or def",
            "Check the spelling of its first word, or remove the colon.",
        )


def _missing_join(left: Token, right: Token) -> Iterator[_Slip]:
    if left.kind == right.kind == "string" or left.text in ("match", "case"):
        return
    if left.kind == "number" and right.kind == "name" and left.end == right.start:
        yield "has a name joined to a number", "Start a name with a letter; multiply with *."
    first, second = (printable(shortened(token.text.split("\n")[0], 20)) for token in (left, right))
    yield (
        f"has nothing to join {first} and {second}",
        "Put a comma or an operator such as + between them. Text to display goes inside quotes, "
        "and a name cannot have a space in it.",
    )
