"""Guesses at the one bracket, quote or comma that keeps a statement from being understood."""

import re
from collections.abc import Iterator
from itertools import pairwise

from grader.python.edits.slips.mending import Mend, Slip, shown
from grader.python.edits.slips.syntax.keywords import ends_value, is_value
from grader.python.source.tokens import BLOCK_WORDS, CLOSERS, Line, Token

_OPENERS = {closer: opener for opener, closer in CLOSERS.items()}
COLON = Slip("missing colon", "is missing its colon, so one was added")


def guesses(code: str, line: Line) -> Iterator[Mend]:
    """The likeliest first. Most of them will not parse."""
    yield from _print_brackets(line)
    yield from _brackets(line)
    yield from _quotes(code, line)
    yield from _colons(line)
    yield from _joins(line)
    yield from _strays(line)
    yield from _prose(code, line)


def _inserted(slip: Slip, at: int, text: str) -> Mend:
    return Mend(slip, [(at, at, text)])


def _print_brackets(line: Line) -> Iterator[Mend]:
    if line[0].text == "print" and line[1:] and line[1].kind != "symbol":
        slip = Slip("print without brackets", "uses print without brackets, so they were added")
        ending = ', end=" ")' if line[-1].text == "," else ")"
        last = line[-2] if line[-1].text == "," else line[-1]
        yield Mend(slip, [(line[0].end, line[1].start, "("), (last.end, line[-1].end, ending)])


def _brackets(line: Line) -> Iterator[Mend]:
    still_open: list[Token] = []
    for at, token in enumerate(line):
        if token.text in CLOSERS:
            still_open.append(token)
        elif token.text in _OPENERS and not still_open:
            yield from _unopened(line, at)
            return
        elif token.text in _OPENERS and (opening := still_open.pop()).text != _OPENERS[token.text]:
            what = f"opens with {opening.text} and closes with {token.text}, so they were matched"
            slip = Slip("wrong brackets", what)
            yield Mend(slip, [(token.start, token.end, CLOSERS[opening.text])])
            yield Mend(slip, [(opening.start, opening.end, _OPENERS[token.text])])
            yield from _unclosed(line[:at], [opening])
            yield from _unopened(line, at)
            return
    if still_open:
        yield from _unclosed(line, still_open)


def _unclosed(line: Line, still_open: list[Token]) -> Iterator[Mend]:
    opening = still_open[0]
    closers = "".join(CLOSERS[each.text] for each in reversed(still_open))
    slip = Slip("missing bracket", f"never closes its {opening.text}, so the bracket was added")
    inside = line[line.index(opening) :]
    # The lines that follow have been read as part of this one.
    rows = [[each for each in inside if each.line <= n] for n in sorted({t.line for t in inside})]
    for tokens in rows:
        end = tokens[-2].end if tokens[-1].text == ":" else tokens[-1].end
        yield _inserted(slip, end, closers)
    for token in reversed(inside):
        if (ends_value(token) or token.text == "(") and token.line <= opening.line + 2:
            yield _inserted(slip, token.end, closers[-1])
    for token in (each for each in inside if each.text == opening.text):
        extra = Slip("extra bracket", f"has one {token.text} too many, so it was removed")
        yield Mend(extra, [(token.start, token.end, "")])
    if len(closers) > 1:
        own_row = [each for each in still_open if each.line == opening.line]
        if own_row != still_open:
            yield from _unclosed(line, own_row)


def _unopened(line: Line, at: int) -> Iterator[Mend]:
    closer = line[at].text
    extra = Slip("extra bracket", f"has one {closer} too many, so it was removed")
    lacking = Slip("missing bracket", f"never opens its {closer}, so the bracket was added")
    spare = [each for each in line[at:] if each.text == closer and not each.depth]
    yield Mend(extra, [(line[at].start, line[at].end, "")])
    if len(spare) > 1:
        yield Mend(extra, [(each.start, each.end, "") for each in spare if each is not spare[0]])
    for left, right in pairwise(line[: at + 1]):
        if left.kind == "name" and is_value(left) and (is_value(right) or right is line[at]):
            yield _inserted(lacking, left.end, _OPENERS[closer])
    for token in reversed(line[:at]):
        if token.text == closer:
            yield Mend(extra, [(token.start, token.end, "")])
    for left, right in pairwise(line[:at]):
        if not ends_value(left) and left.text != ".":
            yield _inserted(lacking, right.start, _OPENERS[closer])
    for token in line[:at]:  # as in `printtotal)`
        for cut in range(1, len(token.text) if token.kind == "name" else 0):
            if _is_known(token.text[:cut]):
                yield _inserted(lacking, token.start + cut, _OPENERS[closer])


def _is_known(name: str) -> bool:
    import builtins

    return hasattr(builtins, name)


def _quotes(code: str, line: Line) -> Iterator[Mend]:
    strings = [each for each in line if each.kind in ("string", "unclosed")]
    unclosed = next((each for each in strings if each.kind == "unclosed"), None)
    for token in strings:
        if "f" in token.prefix and token.kind == "string":
            yield from _fields(token)
    yield from _inner_quotes(strings)
    if not unclosed:
        return
    mark = unclosed.mark
    slip = Slip("missing quote", f"has text without a {mark} at both ends, so one was added")
    start = code.rfind("\n", 0, unclosed.start) + 1
    row = code[start:].partition("\n")[0]
    for other in re.finditer("[\"']", row):
        swapped = "'" if other[0] == '"' else '"'
        what = "starts text with one kind of quote and ends it with the other, so they were matched"
        yield Mend(
            Slip("missing quote", what), [(start + other.start(), start + other.end(), swapped)]
        )
    if len(mark) == 3:
        for short in re.finditer(rf"(?<!{mark[0]}){mark[0]}{{1,2}}$|$", code, re.M):
            yield Mend(slip, [(*short.span(), mark)])
        return
    for escaped in re.finditer(rf"\\{mark}", row):
        what = f"has a \\ that stops {mark} from ending the text, so it was doubled"
        yield _inserted(Slip("missing quote", what), start + escaped.start(), "\\")
    # Text closes before a bracket or a sign, and opens after one.
    closing = re.finditer(
        r"(?<=[^)\]])(?=[)\]])|(?=[,:])|(?= ?[+%*] )|(?= (?:and|or|in|if|else) )|$", row
    )
    opening = re.finditer(r"[(\[{]f?|[,=+:] ?f?|\b(?:in|return|else|or|and|case) ", row)
    places = [each.start() for each in closing][::-1]
    others = [each.end() for each in opening]
    is_closing = not re.match(r"\s*(?:[)\],:+]|$)", unclosed.text[len(unclosed.prefix) + 1 :])
    for at in dict.fromkeys([*places, *others] if is_closing else [*others, *places]):
        yield _inserted(slip, start + at, mark)
    at = unclosed.start + len(unclosed.prefix)
    yield Mend(
        Slip("extra quote", f"has one {mark} too many, so it was removed"), [(at, at + 1, "")]
    )


def _inner_quotes(strings: list[Token]) -> Iterator[Mend]:
    """As in 'It's' and "Say "hi""."""
    slip = Slip("quote inside text", "has a quote that ends its text too soon, so \\ was put first")
    for token, following in pairwise(strings):
        if token.mark == following.mark and len(token.mark) == 1 and token.kind == "string":
            inner = [token.end - 1, following.start + len(following.prefix)]
            for count in (1, 2):
                yield Mend(slip, [(at, at, "\\") for at in inner[:count]])


def _fields(string: Token) -> Iterator[Mend]:
    slip = Slip("missing bracket", "has a bracket unpaired in its f-string, so the other was added")
    text, end = string.text, len(string.text) - len(string.mark)
    for field in re.finditer(r"\{([\w.]+(?:\[[^]]*\]|\([^)]*\))*(?::[\w.,<>^]+)?)", text):
        yield _inserted(slip, string.start + field.end(), "}")
    for field in re.finditer(r"[\w.]+(?:\[[^]]*\]|\([^)]*\))*(?::[\w.,<>^]+)?\}", text):
        yield _inserted(slip, string.start + field.start(), "{")
    for field in re.finditer(r"\}|:", text):
        for closer in ")]":
            yield _inserted(slip, string.start + field.start(), closer)
    yield _inserted(slip, string.start + end, "}")
    for spare in re.finditer(r"[)\]}]", text):
        extra = Slip("extra bracket", f"has one {spare[0]} too many, so it was removed")
        yield Mend(extra, [(string.start + spare.start(), string.start + spare.end(), "")])


def _colons(line: Line) -> Iterator[Mend]:
    if line[0].text in (*BLOCK_WORDS, "match", "case"):
        for token in reversed(line):
            if not token.depth and token.text not in CLOSERS:
                yield _inserted(COLON, token.end, ":")
            if token.text in (";", ",", ".") and not token.depth:
                yield Mend(COLON, [(token.start, token.end, ":")])
    for left, right in pairwise(line):
        if left.depth and is_value(left) and is_value(right) and "{" in (t.text for t in line):
            yield _inserted(COLON, left.end, ":")


def _joins(line: Line) -> Iterator[Mend]:
    for at, (left, right) in enumerate(pairwise(line)):
        if left.text == "=" == line[at - 1].text:
            continue
        if not (ends_value(left) and is_value(right)):
            continue
        what = f"has nothing between {shown(left.text)} and {shown(right.text)}, so {{}} was added"
        signs = {", ": "a comma"} if right.depth or line[0].text in ("import", "global") else {}
        if "string" in (left.kind, right.kind) and line[0].text != "def":
            signs[" + "] = "a +"
        if left.kind == "number" and left.end == right.start:
            signs = {" * ": "a *"}
        if line[0].text == "for" and not right.depth:
            signs[" in "] = "in"
        if at == 0 and left.kind == "name" and (right.kind != "name" or len(line) > 3):
            signs[" = "] = "an ="
        for sign, name in signs.items() if left.line == right.line else [(",", "a comma")]:
            slip = Slip(
                "missing comma" if "," in sign else "missing sign", what.replace("{}", name)
            )
            yield Mend(slip, [(left.end, right.start if sign != "," else left.end, sign)])
    if line[0].kind == "name" and line[1:] and line[1].text == "(" and line[-1].text == ":":
        yield _inserted(
            Slip("missing def", "is missing its def, so it was added"), line[0].start, "def "
        )
    for left, right in pairwise(line):
        if right.text == "=" and left.text == ")" and not right.depth:
            opening = next(each for each in line if each.text == "(")
            slip = Slip("wrong brackets", "uses ( ) for a place in a list, so they were made [ ]")
            yield Mend(slip, [(opening.start, opening.end, "["), (left.start, left.end, "]")])


def _strays(line: Line) -> Iterator[Mend]:
    """Signs that can go without changing what is worked out."""
    for at, token in reversed(list(enumerate(line))):
        after = line[at + 1].text if line[at + 1 :] else ")"
        dangles = token.text == "+" and after in (")", ",")
        is_doubled = token.text == after and token.kind == "symbol"
        if token.kind == "stray" or token.text in (":", ";", ",", ".") or dangles or is_doubled:
            what = f"has a stray {shown(token.text)}, so it was removed"
            yield Mend(Slip("stray sign", what), [(token.start, token.end, "")])
        if token.text in (".", ";") and token.depth:
            what = f"has {token.text} where Python needs a comma, so it was changed"
            yield Mend(Slip("missing comma", what), [(token.start, token.end, ",")])


def _prose(code: str, line: Line) -> Iterator[Mend]:
    """A title or a remark, which was meant as a comment."""
    first = line[0]
    row = code[first.start :].partition("\n")[0]
    is_words = re.fullmatch(r"[^()\[\]{}=+*<>\"]+|[-=*_~ ]+", row) and first.text not in _STARTS
    if first.text in ("//", "/") or is_words:
        slip = Slip("missing #", "is a remark and not code, so a # was put in front of it")
        yield _inserted(slip, first.start, "# ")


_STARTS = (*BLOCK_WORDS, "return", "import", "from", "global", "print", "break", "continue")
