"""One program's runs on a question, read together so that its own wording can be learnt."""

from collections.abc import Collection, Iterator, Mapping
from functools import cached_property

from grader.compare.boards import BoardReader, reader_for_student
from grader.compare.expected import Expected, ExpectedStep
from grader.compare.messages import Messages, Pair
from grader.compare.prompts import Prompts
from grader.compare.scores import Scores
from grader.compare.steps import Step, steps_of
from grader.model.paper import Script
from grader.model.transcript import Transcript

# A message may be broken over lines.
_LINES_JOINED = 6


class Reading:
    def __init__(
        self,
        expected: Expected,
        transcripts: Mapping[Script, Transcript],
        open_ended: Collection[Script] = (),
    ) -> None:
        """In the `open_ended` scripts the result is the same however many inputs are read."""
        self.expected, self.transcripts, self._open_ended = expected, transcripts, open_ended
        self._scores: dict[str, Scores] = {}

    def is_identical(self, script: Script) -> bool:
        theirs = self.transcripts.get(script)
        return theirs is not None and theirs.looks_like(self.expected.transcripts[script])

    @cached_property
    def steps(self) -> dict[Script, tuple[Step, ...]]:
        return {script: steps_of(transcript) for script, transcript in self.transcripts.items()}

    @cached_property
    def prompts(self) -> Prompts:
        pairings = [(self.expected.runs[script], steps) for script, steps in self.steps.items()]
        return Prompts(self.expected, pairings)

    @cached_property
    def board_reader(self) -> BoardReader | None:
        screens = [(step.lines, right.board) for right, step in self._pairs if right.board]
        size = self.expected.size
        return reader_for_student(size, self.expected.pieces, screens) if size and screens else None

    @cached_property
    def messages(self) -> Messages:
        return Messages(self.expected, self._pairs_on_course, self.is_drawing)

    def scores(self, label: str) -> Scores:
        if label not in self._scores:
            self._scores[label] = Scores(
                label, self.expected, self._pairs_on_course, self.is_drawing
            )
        return self._scores[label]

    def is_drawing(self, line: str) -> bool:
        return bool(self.board_reader and self.board_reader.is_drawing(line))

    def asks_as_expected(self, right: ExpectedStep, step: Step) -> bool:
        is_the_same = step.request and step.request == right.step.request
        return bool(is_the_same) or (step.waits and right.prompt in self.prompts.labels(step))

    def wording_of(self, label: str) -> tuple[bool, str | None]:
        """Whether the paper's own words appear, and otherwise what stands in for them, if seen."""
        if any(map(self.is_identical, self.expected.showing.get(label, ()))):
            return True, None
        stand_in = None
        for right, step in self._pairs:
            if label != right.prompt and not right.of(label):
                continue
            for line in (*step.lines, " ".join(step.lines[-_LINES_JOINED:])):
                match = self.expected.watches.in_line(line).get(label)
                if match and match.as_written:
                    return True, None
            if label == right.prompt and self.asks_as_expected(right, step):
                stand_in = stand_in or step.request
            elif label in right.worded and (lines := self.messages.given(step, right).get(label)):
                stand_in = stand_in or lines[0].strip()
        return False, stand_in

    @cached_property
    def _pairs(self) -> list[Pair]:
        """Each distinct step that was reached with the inputs answering the right prompts."""
        return list(self._aligned(minding_boards=False))

    @cached_property
    def _pairs_on_course(self) -> list[Pair]:
        """And with the board as it should be, without which other messages would be due."""
        return list(self._aligned(minding_boards=True)) if self.board_reader else self._pairs

    def _aligned(self, *, minding_boards: bool) -> Iterator[Pair]:
        seen = set()
        for script, steps in self.steps.items():
            wanted = self.expected.runs[script]
            for at, (right, step) in enumerate(zip(wanted, steps, strict=False)):
                in_step = self.asks_as_expected(right, step) or (
                    right.prompt is None and not (step.waits and self.prompts.labels(step))
                )
                if not in_step and script in self._open_ended:
                    last = next((s for s in steps[at:] if not self._goes_on(s)), None)
                    if last and wanted[-1].prompt is None:
                        yield wanted[-1], last
                        break
                if (key := (script.pins, script.seed, script.inputs[:at])) not in seen:
                    seen.add(key)
                    yield right, step
                reader = self.board_reader if minding_boards and right.board else None
                if not in_step or (reader and reader.read(step.lines) not in (None, right.board)):
                    break

    def _goes_on(self, step: Step) -> bool:
        return step.waits and bool(self.prompts.labels(step))
