"""One program's runs on a question, read together so that its own wording can be learnt."""

from collections.abc import Collection, Iterator, Mapping
from functools import cached_property

from grader.compare.carriers import Carriers, Pair
from grader.compare.doubts import Verdict, doubts_about
from grader.compare.expected import Expected
from grader.compare.grids import BoardReader, reader_for_student
from grader.compare.parts import Part
from grader.compare.prompts import Prompts
from grader.compare.screens import Carrier, Screens
from grader.compare.steps import Step, steps_of
from grader.compare.watching import Watch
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
        size = self.expected.watching.board
        screens = (
            [(step.lines, right.board) for right, step in self._pairs if right.board]
            if size
            else []
        )
        return reader_for_student(size, self.expected.pieces, screens) if size and screens else None

    @cached_property
    def carriers(self) -> Carriers:
        # With the board wrong, other messages would be due.
        pairs = list(self._aligned(self.board_reader)) if self.board_reader else self._pairs
        return Carriers(self.expected, pairs, Screens(self.expected, self.is_drawing))

    @cached_property
    def doubts(self) -> dict[tuple[Part, Carrier], Verdict]:
        return doubts_about(self.expected, self.carriers)

    def is_drawing(self, line: str) -> bool:
        return bool(self.board_reader and self.board_reader.is_drawing(line))

    def wording_of(self, label: str) -> tuple[bool, str | None]:
        """Whether the paper's own words appear, and otherwise what stands in for them, if seen."""
        if any(map(self.is_identical, self.expected.showing.get(label, ()))):
            return True, None
        watch, stand_in = Watch(label), None
        for right, step in self._pairs:
            if label != right.prompt and label not in right.labels:
                continue
            for line in (*step.lines, " ".join(step.lines[-_LINES_JOINED:])):
                match = label in self.expected.watches.in_line(line) and watch.in_line(line)
                if match and match.as_written:
                    return True, None
            if label == right.prompt and self.prompts.fits(right, step):
                stand_in = stand_in or step.request
            for part in (each for each in right.due if each.label == label):
                if given := self.carriers.given(part, right, step):
                    stand_in = stand_in or given.values[0].line.strip()
        return False, stand_in

    @cached_property
    def _pairs(self) -> list[Pair]:
        """Each distinct step that was reached with the inputs answering the right prompts."""
        return list(self._aligned(None))

    def _aligned(self, reader: BoardReader | None) -> Iterator[Pair]:
        seen = set()
        ends = any(each.ending.kind == "finished" for each in self.transcripts.values())
        for script, steps in self.steps.items():
            wanted, board = self.expected.runs[script], None
            for at, (right, step) in enumerate(zip(wanted, steps, strict=False)):
                board, is_over = right.board or board, right.prompt is None
                if not (self.prompts.fits(right, step) or (is_over and not self._goes_on(step))):
                    last = next((s for s in steps[at:] if not self._goes_on(s)), None)
                    if script in self._open_ended and last and wanted[-1].prompt is None:
                        yield wanted[-1], last
                    elif (is_over and not ends) or not step.waits:
                        yield right, step  # it has only failed to end, or to go on
                    break
                if reader and board and reader.read(step.lines) not in (None, board):
                    break
                if (key := (script.pins, script.seed, script.arguments, right.typed)) not in seen:
                    seen.add(key)
                    yield right, step

    def _goes_on(self, step: Step) -> bool:
        return step.waits and bool(self.prompts.labels(step))
