"""Small pieces of English, and of text hygiene, that every stage's messages share."""

import re
from collections.abc import Iterable, Sequence

from grader.model.transcript import END_OF_INPUT

# Controls, lone surrogates, non-characters and the marks that reverse the direction of text.
_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


def printable(text: str) -> str:
    """`text` with nothing that a terminal, XML or UTF-8 would act on or refuse."""
    return _UNPRINTABLE.sub("\ufffd", text)


def listed(items: Iterable[str], joiner: str = "and") -> str:
    """Items as a sentence lists them: "1, 3 and 7"."""
    *rest, last = list(items) or [""]
    return f"{', '.join(rest)} {joiner} {last}" if rest else last


def counted(number: int, noun: str) -> str:
    """A number and its noun: "1 mark", "2 marks"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def shortened(text: str, most: int = 80) -> str:
    """`text`, or its start and an unmistakable note of how much is left out."""
    if len(text) <= most + 30:
        return text
    return f"{text[:most]}[... {len(text) - most:,} more characters]"


def identifier(name: str) -> str:
    """The form in which identifiers are compared: case, underscores and 0 for O do not count."""
    return name.replace("_", "").lower().replace("0", "o")


def some_of(names: Sequence[str], most: int = 8) -> str:
    """A list cut short: "Ada, Ben and 30 others"."""
    if len(names) <= most + 1:
        return listed(names)
    return listed([*names[:most], counted(len(names) - most, "other")])


def as_typed(text: str) -> str:
    """An input, as a sentence names it."""
    if text == END_OF_INPUT:
        return "the end of input (Ctrl-D)"
    if re.search(r"[\s,]", text) and text.strip():
        return f'"{shortened(text, 40)}"'
    return shortened(text, 30) if text.strip() else "an empty line"


def uncoloured(text: str) -> str:
    """A program's string as it appears on a screen that has no colours."""
    return re.sub("\x1b\\[[\\d;]*m", "", text)
