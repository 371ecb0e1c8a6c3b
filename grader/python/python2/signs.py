"""Decides whether a file is surely Python 2, and not Python 3 with a slip or two."""

import re
from collections import Counter
from collections.abc import Iterator

from grader.python.source.tokens import Line, split_at, statements

_FIRST_LINE = re.compile(r"#!.*python2")
_PYTHON2_CALLS = ("raw_input", "xrange")
# After `print`, these show Python 3 code that uses the function as a value.
_OPERATOR_WORDS = ("if", "in", "is", "and", "or")


def is_python2(text: str, lines: list[Line]) -> bool:
    signs = Counter(sign for line in lines for part in statements(line) for sign in _signs(part))
    if not signs["except"]:  # `input = raw_input` inside a `try` suits either version
        signs["raw_input"] += signs["alias"] * (1 + signs["input"])
    for name in _PYTHON2_CALLS:
        # The program provides the name itself, or is written to run on either version.
        if signs[f"defines {name}"] or (signs["checks version"] and not signs["print statement"]):
            signs[name] = 0
    declared = bool(_FIRST_LINE.match(text))
    sure = signs["print statement"] + signs["raw_input"] + signs["xrange"] + declared
    if signs["print_function"]:
        signs["print call"] = signs["print items"] = signs["print options"] = 0
    impossible = signs["python 3 syntax"] + signs["print options"]
    if not sure or (impossible and not signs["print statement"]):
        return False
    # print("x") means the same in both, so it counts only where the input is Python 3's too.
    # Python 2 programs use a bare input() for numbers, which makes that a weaker sign.
    reads_as_python2 = 2 * signs["raw_input"] > signs["input"] + signs["converted input"]
    calls = 0 if reads_as_python2 or declared else signs["print call"] + signs["print items"]
    return sure + signs["python 2 syntax"] > calls + 2 * impossible


def _signs(statement: Line) -> Iterator[str]:
    words = [token.text for token in statement]
    if words[0] == "print" and len(words) > 1:
        yield from _print_signs(statement)
    if words[0] in ("except", "raise") and len(split_at(statement, ",")) > 1:
        yield "python 2 syntax"
    if words[0] == "nonlocal" and len(words) > 1 and statement[1].kind == "name":
        yield "python 3 syntax"
    padded = ["", "", *words, ""]
    for index, token in enumerate(statement):
        earlier, before, word, after = padded[index : index + 4]
        if word in _PYTHON2_CALLS:
            if before in ("def", "as") or after == "=" or words[0] == "from":
                yield f"defines {word}"
            elif after == "(" and before != ".":
                yield word
            elif before == "=" and word == "raw_input":
                yield "alias"
        elif word == "input" and after == "(" and before != ".":
            yield "input"
            if before == "(" and earlier in ("int", "float", "str", "eval"):
                yield "converted input"
        elif word in ("version_info", "python_version"):
            yield "checks version"
        elif word == "except" or (word == "print_function" and words[0] == "from"):
            yield word
        elif word in ("<>", "has_key", "iteritems"):
            yield "python 2 syntax"
        elif word in (":=", "->") or (token.kind == "string" and "f" in token.prefix):
            yield "python 3 syntax"


def _print_signs(statement: Line) -> Iterator[str]:
    first = statement[1]
    if first.text == "(":
        inside = statement[2:-1]
        if any(token.depth == 0 and token.text != ")" for token in inside):
            return  # `print (a), b` could be either
        yield "print call"
        if len(split_at(inside, "=", depth=1)) > 1:
            yield "print options"
        elif len(split_at(inside, ",", depth=1)) > 1:
            yield "print items"  # Python 2 would show them as a tuple
    elif first.text == ">>" or (
        first.kind not in ("symbol", "stray") and first.text not in _OPERATOR_WORDS
    ):
        yield "print statement"
