"""Compares one run with the reference's, step by step, on what a point watches."""

import re
from collections.abc import Iterator
from itertools import zip_longest

from grader.compare.difference import Difference
from grader.compare.expected import ExpectedStep
from grader.compare.prompts import is_farewell
from grader.compare.reading import Reading
from grader.compare.scores import Found
from grader.compare.steps import Step
from grader.compare.text import numbers, place_of, same_number, shape
from grader.model.paper import Focus, Script

_MOST_NUMBERS_NAMED = 3


def first_difference(reading: Reading, script: Script, focus: Focus) -> Difference | None:
    """What fails a point or, if the dialogue had gone astray before that, where it did."""
    if reading.is_identical(script):
        return None
    comparison = _Comparison(reading, script, focus)
    if "outcome" in focus.only:
        found = comparison.of_outcome()
        if found and found.step < len(reading.expected.runs[script]) - 1:
            return _Comparison(reading, script, Focus()).of_steps() or found
        return found
    found = comparison.of_steps()
    if found is None or not focus.only:
        return found
    whole = _Comparison(reading, script, Focus(frozenset(["prompts"]))).of_steps()
    return whole if whole and whole.step <= found.step else found


class _Comparison:
    def __init__(self, reading: Reading, script: Script, focus: Focus) -> None:
        self._reading, self._script, self._focus = reading, script, focus
        self._expected = reading.expected
        self._wanted, self._steps = reading.expected.runs[script], reading.steps[script]
        self._ending = reading.transcripts[script].ending

    def of_steps(self) -> Difference | None:
        for at, (right, step) in enumerate(zip(self._wanted, self._steps, strict=False)):
            content = next(self._content(at, right, step), None)
            if not step.waits and not self._ending.normal:
                return None if not content and self._was_done(at) else Difference("stopped", at)
            if not step.waits and right.prompt is not None:
                if content or self._watched_after(at):
                    return Difference(
                        "ended", at, right.prompt, right.step.request, told=self._told(at)
                    )
                return None
            if self._focus.covers("prompts", right.prompt or "") and not self._may_ask(right, step):
                instead = min(self._reading.prompts.labels(step), default="")
                return Difference(
                    "asked",
                    at,
                    right.prompt or "",
                    right.step.request,
                    step.request,
                    instead,
                    self._told(at),
                )
            if content:
                return content
        return next(self._files(), None)

    def of_outcome(self) -> Difference | None:
        """Compare the result alone, on whichever step the student gives it."""
        at = max((at for at, each in enumerate(self._wanted) if each.shown), default=0)
        right, reading = self._wanted[at], self._reading
        if right.worded:
            places = [
                place
                for place, step in enumerate(self._steps)
                if (place or not at) and right.worded & self._rivalled(place, right)
            ][:1]
        else:
            places = [
                place
                for place, step in enumerate(self._steps)
                if any(reading.scores(each.label).given(step, right) for each in right.shown)
            ][-1:]
        last = len(self._steps) - 1
        if not places and not self._ending.normal:
            return Difference("stopped", last)
        place = places[0] if places else min(at, last)
        return next(self._content(place, right, self._steps[place]), None)

    def _rivalled(self, at: int, result: ExpectedStep) -> set[str]:
        """The messages that a step gives or contradicts."""
        step, due = self._steps[at], self._wanted[min(at, len(self._wanted) - 1)]
        right = due if self._reading.asks_as_expected(due, step) else result
        given = self._reading.messages.given(step, right)
        return {
            *given,
            *(rival for label in given for rival in self._expected.meanings.rivals[label]),
        }

    def _covers(self, label: str) -> bool:
        return self._focus.covers("messages", "outcome", label)

    def _watched_after(self, at: int) -> bool:
        return (
            self._focus.covers("prompts")
            or bool(self._script.files)
            or any(self._focus.covers(each.prompt or "") for each in self._wanted[at:])
            or any(
                (each.board and self._focus.covers("board"))
                or any(self._covers(shown.label) for shown in each.shown)
                for each in self._wanted[at + 1 :]
            )
        )

    def _was_done(self, at: int) -> bool:
        """Whether a crash came only after all that this point is about."""
        right = self._wanted[at]
        if not self._focus.only or (right.prompt is not None and self._watched_after(at)):
            return False
        # A loop that never gives the result has not finished, whatever the point watches.
        given = self._reading.messages.given(self._steps[at], right)
        return self._ending.kind != "limit" or (bool(right.worded) and right.worded <= given.keys())

    def _may_ask(self, right: ExpectedStep, step: Step) -> bool:
        if right.prompt is not None:
            return self._reading.asks_as_expected(right, step)
        if not step.waits:
            return True
        labels = self._reading.prompts.labels(step)
        gave_result = bool(self._reading.messages.given(step, right)) or any(
            self._reading.scores(each.label).given(step, right)
            for each in right.shown
            if each.numbers
        )
        if not labels:
            return gave_result or is_farewell(step.prompt) or not (step.prompt and right.shown)
        # Starting afresh after the result is "play again" without the question.
        first_asked = self._steps[0].turns[-1].site == step.turns[-1].site
        asked_only_first = all(each.prompt not in labels for each in self._wanted[-2:-1])
        by_a_menu = len(step.turns) > 1
        return (
            (gave_result or by_a_menu)
            and first_asked
            and (asked_only_first or len(self._wanted) == 2)
        )

    def _told(self, at: int) -> str:
        """A watched message that the student gave on a step and the reference did not."""
        right = self._wanted[at]
        given = self._reading.messages.given(self._steps[at], right)
        return next((given[label][0].strip() for label in given if label not in right.worded), "")

    def _content(self, at: int, right: ExpectedStep, step: Step) -> Iterator[Difference]:
        yield from self._messages(at, right, step)
        if right.board and self._focus.covers("board"):
            yield from self._board(at, right, step)
        for label in filter(self._covers, self._expected.numeric):
            yield from self._numbers(at, label, right, step)

    def _messages(self, at: int, right: ExpectedStep, step: Step) -> Iterator[Difference]:
        if not any(map(self._covers, self._expected.messages)):
            return
        given = self._reading.messages.given(step, right)
        astray = [label for label in given if label not in right.worded]
        instead = (given[astray[0]][0].strip(), astray[0]) if astray else ("", "")
        for label in filter(
            self._covers, dict.fromkeys(s.label for s in right.shown if not s.numbers)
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
            if self._covers(label) or any(map(self._covers, rivals[label])):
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
                "missing", at, label, lines[0], self._told(min(at, len(self._wanted) - 1))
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

    def _files(self) -> Iterator[Difference]:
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
