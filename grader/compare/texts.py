"""Reads a result that is text out of the student's own sentence."""

import re
from collections.abc import Sequence

from grader.compare.expected import Expected, ExpectedStep
from grader.compare.parts import Part, Value
from grader.compare.screens import Line
from grader.compare.text import is_picture, locate, words


class TextReader:
    """For one result and one kind of line."""

    def __init__(
        self, expected: Expected, part: Part, samples: Sequence[tuple[ExpectedStep, list[Line]]]
    ) -> None:
        """`samples` has the lines of that kind on each step where the result is due."""
        self._expected, self._part = expected, part
        self._known = list(dict.fromkeys(each.text for each in expected.values[part]))
        rests = [(right, self._taken(right, lines)[1]) for right, lines in samples]
        around = [set(words(rest)) for _, rest in rests]
        #: The sentence that the student puts round the result, and whether it repeats an input.
        self._frame = set(words(part.label)).union(set.intersection(*around) if around else ())
        self._echoes = all(_without(right.typed, rest) != rest for right, rest in rests)

    def read(self, right: ExpectedStep, lines: Sequence[Line]) -> list[Value]:
        """The due values that the lines hold, and then anything else that could be one."""
        if self._part not in right.due:
            rest = [
                (line, _without(right.typed, line.text) if self._echoes else line.text)
                for line in lines
            ]
            return [
                Value(text, line.text, (line.at, 0))
                for line, left in rest
                for text in self._known
                if locate(text, left)
            ][:1]
        found, rest_of_it = self._taken(right, lines)
        for line, left in zip(lines, rest_of_it.split("\n"), strict=True):
            is_short = len(found) < len(right.due[self._part])
            if self._has_strays(right, left) or (is_short and left == line.text):
                return [*found, Value("\0", line.text, (line.at, 0))]
        return found or [Value("\0", lines[0].text, (lines[0].at, 0))]

    def _taken(self, right: ExpectedStep, lines: Sequence[Line]) -> tuple[list[Value], str]:
        """The due values in order, as far as they are there, and the text without them."""
        whole = text = "\n".join(line.text for line in lines)
        found, after, typed = [], 0, "".join(right.typed)
        is_unordered = self._expected.is_unordered(self._part)
        is_single = self._part not in self._expected.sequences
        for due in right.due[self._part]:
            match = later = locate(due.text, text, 0 if is_unordered else after, typed)
            # The input may be repeated, in its own capitals, before the result.
            while later and is_single and _spelt_as(due.text, later[0]) != due.text:
                later = locate(due.text, text, later.end(), typed)
            match = later or match
            if not match or not _is_parted_alike(due.text, match, typed):
                break
            start, after = match.span()
            line = lines[whole.count("\n", 0, start)]
            column = start - whole.rfind("\n", 0, start) - 1
            found.append(Value(_spelt_as(due.text, match[0]), line.text, (line.at, column)))
            text = text[:start] + re.sub(".", "\0", match[0]) + text[after:]
        return found, text

    def _has_strays(self, right: ExpectedStep, rest: str) -> bool:
        due = [each.text for each in right.due[self._part]]
        others = [
            v.text for part, values in right.due.items() if part != self._part for v in values
        ]
        is_single = self._part not in self._expected.sequences
        rest = _without([*(right.typed if self._echoes else ()), *others, *due * is_single], rest)
        if all(map(is_picture, due)):
            return not words(rest) and not set(rest).isdisjoint("".join(due).replace(" ", ""))
        exempt = self._frame.union(words(_without(due, right.due[self._part][0].line)))
        could_be = {word for text in (*right.typed, *self._known) for word in words(text)}
        has_numbers = any(map(str.isdigit, due))
        return any(
            has_numbers if word.isdigit() else word in could_be
            for word in words(rest)
            if word not in exempt
        )


def _without(values: Sequence[str], text: str) -> str:
    for value in dict.fromkeys(filter(str.strip, values)):
        kept, after = list[str](), 0
        while match := locate(value, text, after, value):
            kept += text[after : match.start()], re.sub(".", "\0", match[0])
            after = match.end()
        text = "".join(kept) + text[after:]
    return text


def _is_parted_alike(value: str, match: re.Match[str], typed: str) -> bool:
    """A list may have other separators than the reference's, but not a comma too few or many."""
    own = locate(value, value, 0, typed)
    gaps = zip(own.groups() if own else (), match.groups(), strict=False)
    pairs = {("," in ours, "," in theirs) for ours, theirs in gaps if ours}
    return len(pairs) == len(dict(pairs))


def _spelt_as(due: str, shown: str) -> str:
    """The `due` text, with the capitals that were shown."""
    letters = iter(filter(str.isalpha, shown))
    return "".join(next(letters, each) if each.isalpha() else each for each in due)
