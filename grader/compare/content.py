"""Compares what one step shows: its results and its board; and the files that a run leaves."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, pairwise, zip_longest

from grader.compare.carriers import Given, may_go_unsaid
from grader.compare.difference import Difference
from grader.compare.doubts import placed
from grader.compare.expected import ExpectedStep
from grader.compare.numbers import numbers
from grader.compare.parts import Part, Value
from grader.compare.reading import Reading
from grader.compare.steps import Step
from grader.compare.text import is_picture, likeness, shape, terms
from grader.model.paper import Focus, Script


class Content:
    def __init__(self, reading: Reading, script: Script, focus: Focus) -> None:
        self._reading, self._script, self._focus = reading, script, focus
        self._expected = reading.expected
        self._wanted, self._steps = reading.expected.runs[script], reading.steps[script]
        self._has_results = any(self.covers(part.label) for part in self._expected.values)

    def covers(self, label: str) -> bool:
        return self._focus.covers("messages", "outcome", label)

    def given(self, right: ExpectedStep, step: Step) -> dict[Part, Given]:
        """Those of the results due that the student gave, rightly or wrongly."""
        found = {part: self._reading.carriers.given(part, right, step) for part in right.due}
        return {part: each for part, each in found.items() if each}

    def told(self, at: int) -> str:
        """A watched message that the student gave on a step and the reference did not."""
        astray = self.astray(at, self._wanted[at], self._steps[at])
        return next((line.strip() for _, line in astray), "")

    def differences(self, at: int, right: ExpectedStep, step: Step) -> Iterator[Difference]:
        if step.lines == right.step.lines:
            return
        if self._has_results:
            yield from self._results(at, right, step)
        if right.board and self._focus.covers("board"):
            yield from self._board(at, right, step)

    def _results(self, at: int, right: ExpectedStep, step: Step) -> Iterator[Difference]:
        given, astray = self.given(right, step), list(self.astray(at, right, step))
        sound = {}
        for part, due in right.due.items():
            if part in given and self._reading.carriers.agrees(part, due, given[part].values):
                sound[part] = given[part].values
            if not self._is_about(part, right):
                continue
            is_a_series = part.form == "number" and part in self._expected.sequences
            is_wrong = part in given and part not in sound
            is_lost = part not in given and not self._reading.carriers.of[part]
            if is_a_series and (is_wrong or is_lost) and not self._focus.number:
                # Where few runs are right, the carrier may be one that fits only by chance.
                nearest = self._reading.carriers.nearest(part, right, step)
                given |= {part: nearest} if nearest else {}
            if part in given:
                yield from self._wrong_values(at, part, due, given[part])
            elif given and self._reading.carriers.of[part] and may_go_unsaid(part, right):
                continue
            elif part.form != "verdict" and (
                said := self._reading.carriers.in_words(part, right, step)
            ):
                usual = (
                    each.template.words for each in self._reading.carriers.of[part] if each.template
                )
                if not any(likeness(set(said.template.words), set(each)) >= 0.5 for each in usual):
                    lines = due[0].line.strip(), said.text.strip()
                    yield Difference("wording", at, part.label, *lines, unsure=True)
            else:
                instead, line = astray[0] if astray else ("", self._likeliest(part, step))
                values = (_texts(due), ()) if part.form == "number" else None
                yield Difference(
                    "missing",
                    at,
                    part.label,
                    due[0].line.strip(),
                    line.strip(),
                    instead,
                    values=values,
                )
        for label, line in astray:
            if self.covers(label) or any(map(self.covers, self._expected.rivals[label])):
                yield Difference("unexpected", at, label, "", line.strip())
        yield from self._misplaced(at, right, sound)

    def _is_about(self, part: Part, right: ExpectedStep) -> bool:
        if not self.covers(part.label):
            return False
        if not self._focus.number or part.form != "number" or part in self._expected.sequences:
            return True
        own = [p for p in right.due if p.label == part.label and p.form == "number"]
        return sorted(own, key=lambda p: right.due[p][0].at).index(part) == self._focus.number - 1

    def _wrong_values(
        self, at: int, part: Part, due: Sequence[Value], given: Given
    ) -> Iterator[Difference]:
        shown, is_single = given.values, part not in self._expected.sequences
        if self._focus.number and part.form == "number" and not is_single:
            due, shown = (each[self._focus.number - 1 :][:1] for each in (due, shown))
        wrong = self._reading.carriers.first_wrong(part, due, shown)
        if wrong is not None:
            ours, theirs = due[0 if is_single else wrong :][:1], shown[wrong:][:1]
            due, shown = (ours, theirs) if is_single else (due, shown)
            is_one_line = _on_one_line(due) or (len(shown) > 1 and _on_one_line(shown))
            values = (_texts(due), _texts(shown)) if part.form == "number" and is_one_line else None
            yield Difference("value", at, part.label, *_lines(ours, theirs), values=values)
            return
        if verdict := self._reading.doubts.get((part, given.carrier)):
            yield Difference(
                "wording", at, part.label, *_lines(due, shown), unsure=verdict == "unsure"
            )
        for row in zip(due, shown, strict=False) if part.form == "number" and not is_single else ():
            if _is_mislabelled(*row, self._wanted[at]):
                yield Difference("wording", at, part.label, *_lines(row[:1], row[1:]), unsure=True)
        if part.label in self._expected.watching.capitals and part.form == "text":
            for pair in zip(due, shown, strict=False):
                if pair[0].text != pair[1].text:
                    yield Difference("capitals", at, part.label, *_lines(pair[:1], pair[1:]))
        if all(each.text and is_picture(each.line) for each in due) and _slopes(due) != _slopes(
            shown
        ):
            yield Difference("indentation", at, part.label, *_lines(due, shown))

    def _likeliest(self, part: Part, step: Step) -> str:
        """The line that was probably meant to give a result that is not there."""
        lines = [line.text for line in self._reading.carriers.screens.of(step).get(None, ())]
        lines = [line for line in lines if part.form != "number" or numbers(line)]
        alike = {line: likeness(terms(line), terms(part.label)) for line in reversed(lines)}
        best = max(alike, key=alike.__getitem__, default="")
        return best if len(lines) == 1 or alike.get(best) else ""

    def astray(self, at: int, right: ExpectedStep, step: Step) -> Iterator[tuple[str, str]]:
        """The label and the line of each result that the student gave where it was not due."""
        carriers = self._reading.carriers
        in_use = {v.at[0] for each in self.given(right, step).values() for v in each.values}
        for part in self._expected.values:
            if part in right.due or (part.label in right.labels and not right.due):
                continue
            given = carriers.given(part, right, step)
            values = [each for each in given.values if each.at[0] not in in_use] if given else []
            if given and values and self._decides(at, part, right, given):
                yield part.label, values[0].line
            elif part.form != "verdict" and not right.due and self._could_be_due(part, right):
                for line in carriers.screens.stating(step):
                    is_plain = part.label in line.states and len(line.template.words) <= 1 + len(
                        terms(part.label)
                    )
                    if is_plain and not given and line.template not in carriers.furniture:
                        yield part.label, line.text

    def _decides(self, at: int, part: Part, right: ExpectedStep, given: Given) -> bool:
        """A title, a running total or a figure shown again is harmless. A second result is not."""
        carriers, template = self._reading.carriers, given.carrier.template
        if part.form == "verdict":
            opens = any(part in step.due for step in self._expected.all_steps if not step.typed)
            return opens or right.prompt is None or template not in carriers.furniture
        last = [each.due[part] for each in self._wanted[:at] if part in each.due][-1:]
        if not template or (last and carriers.agrees(part, last[0], given.values)):
            return False
        if template in carriers.furniture or not self._could_be_due(part, right):
            return False
        is_the_papers = part.label in self._expected.shapes.get(template.words, ())
        is_bare = not template.words and not terms(part.label)
        # A figure may be true beside another result, but a grade beside a refusal is not.
        stands_alone = part.form == "text" or not right.due
        return is_the_papers or is_bare or (bool(template.words) and stands_alone)

    def _could_be_due(self, part: Part, right: ExpectedStep) -> bool:
        return any(
            (each.answers, each.prompt) == (right.answers, right.prompt) and part in each.due
            for each in self._expected.all_steps
        )

    def _misplaced(
        self, at: int, right: ExpectedStep, sound: Mapping[Part, Sequence[Value]]
    ) -> Iterator[Difference]:
        """Right values that stand in each other's places."""
        parts = sorted(sound, key=lambda part: right.due[part][0].at)
        singles = [p for p in parts if p not in self._expected.sequences and p.form != "verdict"]
        for first, second in combinations(singles, 2):
            due = right.due[first][0], right.due[second][0]
            if not (self._is_about(first, right) or self._is_about(second, right)):
                continue
            if self._expected.is_unordered(first) or due[0].text == due[1].text:
                continue
            if (verdict := placed(due, (sound[first][0], sound[second][0]))) != "same":
                lines = _lines(due, sorted([*sound[first], *sound[second]], key=lambda v: v.at))
                yield Difference("order", at, first.label, *lines, unsure=verdict == "unsure")
        listed = [p for p in parts if p in self._expected.sequences and self.covers(p.label)]
        rows = sorted(
            (ours.at[0], part.label, ours.line, theirs)
            for part in listed
            if not self._expected.is_unordered(part)
            for ours, theirs in zip(right.due[part], sound[part], strict=True)
        )
        for (_, label, line, theirs), (_, next_label, _, following) in pairwise(rows):
            if label != next_label and following.at < theirs.at:
                yield Difference("order", at, label, line.strip(), following.line.strip())

    def _board(self, at: int, right: ExpectedStep, step: Step) -> Iterator[Difference]:
        assert right.board
        reader = self._reading.board_reader
        if reader is None:
            if "board" in self._focus.only:
                drawn = len(step.lines) >= len(right.board)
                yield Difference("unreadable board" if drawn else "board", at, unsure=drawn)
            return
        earlier = (reader.read(each.lines) for each in self._steps[at::-1])
        board = next(filter(None, earlier), None)
        if board != right.board and (board or any(map(any, right.board))):
            yield Difference("board", at, boards=(right.board, board) if board else None)

    def file_differences(self) -> Iterator[Difference]:
        ours = self._expected.transcripts[self._script].files
        theirs = self._reading.transcripts[self._script].files
        last = min(len(self._wanted), len(self._steps)) - 1
        for name in self._script.files:
            lines = [
                [line.strip() for line in files.get(name, "").splitlines() if line.strip()]
                for files in (ours, theirs)
            ]
            for expected, actual in zip_longest(*lines, fillvalue=""):
                if _fields(expected) != _fields(actual):
                    yield Difference("file", last, name, expected, actual)


def _lines(due: Sequence[Value], shown: Sequence[Value]) -> tuple[str, str]:
    return due[0].line.strip() if due else "", shown[0].line.strip() if shown else ""


def _on_one_line(values: Sequence[Value]) -> bool:
    return len({each.at[0] for each in values}) == 1


def _is_mislabelled(due: Value, shown: Value, right: ExpectedStep) -> bool:
    """A row may leave out the figures that only lead up to its result, but not give others."""
    ours, theirs = numbers(due.line), numbers(shown.line)
    if len(ours) != len(theirs) or len(ours) < 2 or shape(due.line) != shape(shown.line):
        return False
    results = {value.at for values in right.due.values() for value in values}
    leading = Counter(each.value for each in ours if (due.at[0], each.start) not in results)
    return not leading <= Counter(each.value for each in theirs)


def _texts(values: Sequence[Value]) -> tuple[str, ...]:
    return tuple(each.text for each in values)


def _slopes(rows: Sequence[Value]) -> list[int]:
    """Which way a drawing's left edge moves from each line to the next."""
    margins = [len(row.line) - len(row.line.lstrip()) for row in rows]
    return [(second > first) - (second < first) for first, second in pairwise(margins)]


def _fields(line: str) -> tuple[object, ...]:
    """Whatever separates them."""
    fields = re.findall(r"-?\d+(?:\.\d+)?(?![^\W_])|[^\W_]+", line.casefold())
    return tuple(float(each) if re.fullmatch(r"-?[0-9.]+", each) else each for each in fields)
