"""Compares what one step shows: its messages, its board and its numbers; and the files left."""

import re
from collections.abc import Iterator
from itertools import zip_longest

from grader.compare.difference import Difference
from grader.compare.expected import ExpectedStep
from grader.compare.reading import Reading
from grader.compare.scores import Found
from grader.compare.steps import Step
from grader.compare.text import numbers, place_of, same_number, shape
from grader.model.paper import Focus, Script

_MOST_NUMBERS_NAMED = 3


class Content:
    def __init__(self, reading: Reading, script: Script, focus: Focus) -> None:
        self._reading, self._script, self._focus = reading, script, focus
        self._expected = reading.expected
        self._wanted, self._steps = reading.expected.runs[script], reading.steps[script]

    def covers(self, label: str) -> bool:
        return self._focus.covers("messages", "outcome", label)

    def told(self, at: int) -> str:
        """A watched message that the student gave on a step and the reference did not."""
        right = self._wanted[at]
        given = self._reading.messages.given(self._steps[at], right)
        return next((given[label][0].strip() for label in given if label not in right.worded), "")

    def differences(self, at: int, right: ExpectedStep, step: Step) -> Iterator[Difference]:
        yield from self._messages(at, right, step)
        if right.board and self._focus.covers("board"):
            yield from self._board(at, right, step)
        for label in filter(self.covers, self._expected.numeric):
            yield from self._numbers(at, label, right, step)

    def _messages(self, at: int, right: ExpectedStep, step: Step) -> Iterator[Difference]:
        if not any(map(self.covers, self._expected.messages)):
            return
        given = self._reading.messages.given(step, right)
        astray = [label for label in given if label not in right.worded]
        instead = (given[astray[0]][0].strip(), astray[0]) if astray else ("", "")
        for label in filter(
            self.covers, dict.fromkeys(s.label for s in right.shown if not s.numbers)
        ):
            wanted = [each for each in right.of(label) if not each.numbers]
            if label not in given:
                yield Difference("missing", at, label, wanted[0].line, *instead)
            elif not self._reading.messages.says(given[label], wanted):
                lines = zip_longest((each.line for each in wanted), given[label], fillvalue="")
                unlike = [(a, b.strip()) for a, b in lines if a.casefold() != b.strip().casefold()]
                yield Difference(
                    "value", at, label, *(unlike or [(wanted[0].line, wanted[0].line)])[0]
                )
        rivals = self._expected.meanings.rivals
        for label in astray:
            if self.covers(label) or any(map(self.covers, rivals[label])):
                yield Difference("unexpected", at, label, "", given[label][0].strip())

    def _board(self, at: int, right: ExpectedStep, step: Step) -> Iterator[Difference]:
        assert right.board
        reader = self._reading.board_reader
        if reader is None:
            if "board" in self._focus.only:
                drawn = len(step.lines) >= len(right.board)
                yield Difference("unreadable board" if drawn else "board", at)
            return
        earlier = (reader.read(each.lines) for each in self._steps[at::-1])
        board = next(filter(None, earlier), None)
        if board != right.board and (board or any(map(any, right.board))):
            yield Difference("board", at, boards=(right.board, board) if board else None)

    def _numbers(
        self, at: int, label: str, right: ExpectedStep, step: Step
    ) -> Iterator[Difference]:
        wanted, found = right.numbers(label), self._reading.scores(label).given(step, right)
        values = [each.value for each in found]
        if not wanted:
            if found and self._is_out_of_turn(at, label, values) and shape(found[0].line):
                yield Difference("unexpected", at, label, "", found[0].line.strip())
            return
        lines = [each.line for each in right.of(label) for _ in each.numbers]
        if not found:
            yield Difference(
                "missing", at, label, lines[0], self.told(min(at, len(self._wanted) - 1))
            )
            return
        places = range(max(len(wanted), len(found)))
        if len(wanted) > _MOST_NUMBERS_NAMED and not self._focus.number:
            yield from _line_by_line(at, label, right, found)
            return
        for place in [self._focus.number - 1] if self._focus.number else places:
            ours, theirs = wanted[place : place + 1], values[place : place + 1]
            if len(ours) != len(theirs) or (ours and not same_number(ours[0], theirs[0])):
                expected = lines[min(place, len(lines) - 1)]
                actual = found[min(place, len(found) - 1)].line.strip()
                # A number with words beside it can be named alone; bare ones need their order.
                alone = ours and theirs and shape(actual) and len(numbers(actual)) == 1
                pair = (tuple(ours), tuple(theirs)) if alone else (tuple(wanted), tuple(values))
                yield Difference("value", at, label, expected, actual, values=pair)
        watch = self._expected.watches.by_label[label]
        stated = [line for line in step.lines if watch.in_line(line)]
        for shown in right.of(label) if stated else ():
            if not any(all(place_of(text, line) for text in shown.texts) for line in stated):
                yield Difference("value", at, label, shown.line, stated[0].strip())

    def _is_out_of_turn(self, at: int, label: str, values: list[float]) -> bool:
        """A number shown again, or as a running total, is harmless; one that decides is not."""
        if at >= len(self._wanted):
            return False
        right = self._wanted[at]
        before = [each.numbers(label) for each in self._wanted[:at] if each.numbers(label)]
        return values not in before[-1:] and any(
            (each.answers, each.prompt) == (right.answers, right.prompt) and each.numbers(label)
            for each in self._expected.all_steps
        )

    def file_differences(self) -> Iterator[Difference]:
        ours = self._expected.transcripts[self._script].files
        theirs = self._reading.transcripts[self._script].files
        for name in self._script.files:
            lines = [
                [line.strip() for line in files.get(name, "").splitlines() if line.strip()]
                for files in (ours, theirs)
            ]
            for expected, actual in zip_longest(*lines, fillvalue=""):
                if _content_of(expected) != _content_of(actual):
                    yield Difference(
                        "file", min(len(self._wanted), len(self._steps)) - 1, name, expected, actual
                    )


def _line_by_line(
    at: int, label: str, right: ExpectedStep, found: list[Found]
) -> Iterator[Difference]:
    """For a table, where the first wrong line says more than a list of numbers would."""
    wanted = [(number, each.line) for each in right.of(label) for number in each.numbers]
    for ours, theirs in zip_longest(wanted, found):
        if not (ours and theirs and same_number(ours[0], theirs.value)):
            yield Difference(
                "value", at, label, ours[1] if ours else "", theirs.line.strip() if theirs else ""
            )


def _content_of(line: str) -> tuple[object, ...]:
    """Its fields, whatever separates them."""
    fields = re.findall(r"-?\d+(?:\.\d+)?(?![^\W_])|[^\W_]+", line.casefold())
    return tuple(float(each) if re.fullmatch(r"-?[0-9.]+", each) else each for each in fields)
