"""The reference's runs on a question, as events: what each step asks, says and draws."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import permutations

from msgspec import Struct

from grader.compare.grids import Board, BoardReader, reader_for_reference
from grader.compare.numbers import numbers
from grader.compare.parts import Due, Moment, Part, Value, is_a_set, parts_at
from grader.compare.steps import Step, steps_of
from grader.compare.text import Words, is_picture, shape, words
from grader.compare.watching import Shown, Watches
from grader.model.paper import Script, Watching
from grader.model.transcript import Transcript

#: Stands for every prompt that the paper does not watch.
UNWATCHED = ""


class ExpectedStep(Struct, frozen=True):
    step: Step
    #: The prompt that the input answered, and the one that now waits; None if there is none.
    answers: str | None
    prompt: str | None
    shown: tuple[Shown, ...]
    board: Board | None
    #: All that has been typed so far.
    typed: tuple[str, ...]
    due: Due

    @property
    def labels(self) -> frozenset[str]:
        return frozenset(each.label for each in self.shown)


class Expected:
    """Nothing is read until a student's run differs from the reference's."""

    def __init__(self, watching: Watching, transcripts: Mapping[Script, Transcript]) -> None:
        self.watching, self.transcripts = watching, transcripts
        self.watches = Watches(watching.labels, watching.also, watching.ignored)

    @cached_property
    def _steps(self) -> dict[Script, tuple[Step, ...]]:
        return {script: steps_of(transcript) for script, transcript in self.transcripts.items()}

    @cached_property
    def _distinct(self) -> list[Step]:
        return list({step.lines: step for run in self._steps.values() for step in run}.values())

    @cached_property
    def board_reader(self) -> BoardReader | None:
        if not self.watching.board:
            return None
        screens = sorted((step.lines for step in self._distinct), key=len, reverse=True)
        return reader_for_reference(self.watching.board, screens[:3])

    @cached_property
    def prompts(self) -> frozenset[str]:
        """The watched text that asks for input. The rest is messages."""
        asking = [step.lines[at] for step in self._distinct for at in step.asking]
        asking += [steps[0].prompt for steps in self._steps.values()]
        labels = {shown.label for line in asking for shown in self.watches.in_reference(line)}
        return frozenset(label for label in labels if self.watches.by_label[label].words)

    @cached_property
    def runs(self) -> dict[Script, tuple[ExpectedStep, ...]]:
        runs = {script: tuple(self._read(steps)) for script, steps in self._steps.items()}
        moments = [
            Moment(each.shown, each.typed, before.step.prompt if each.typed else "")
            for run in runs.values()
            for before, each in zip((run[0], *run), run, strict=False)
        ]
        steps = (step for run in runs.values() for step in run)
        for step, due in zip(steps, parts_at(moments), strict=True):
            step.due.update(due)
        return runs

    def _read(self, steps: Sequence[Step]) -> Iterator[ExpectedStep]:
        prompt, reader = None, self.board_reader
        typed: tuple[str, ...] = ()
        for step in steps:
            board = reader.read(step.lines) if reader else None
            found = [
                shown
                for at, line in enumerate(step.lines)
                if not (board and reader and reader.is_drawing(line))
                for shown in self.watches.in_reference(line)
                if at not in step.asking or self.watches.by_label[shown.label].words
            ]
            asked = [each.label for each in found if each.label in self.prompts]
            answers, prompt = prompt, (asked[-1] if asked else UNWATCHED) if step.waits else None
            shown = tuple(each for each in found if each.label not in self.prompts)
            typed += tuple(turn.typed for turn in step.turns if turn.typed is not None)
            yield ExpectedStep(step, answers, prompt, shown, board, typed, {})

    @cached_property
    def all_steps(self) -> list[ExpectedStep]:
        return [step for run in self.runs.values() for step in run]

    @cached_property
    def values(self) -> dict[Part, list[Value]]:
        """Every result, with all its values. A message that no run shows is a verdict with none."""
        found: dict[Part, list[Value]] = defaultdict(list)
        for step in self.all_steps:
            for part, values in step.due.items():
                found[part] += values
        seen = self.prompts.union(*(step.labels for step in self.all_steps))
        unseen = [label for label in self.watches.by_label if label not in seen]
        return {**found, **{Part(label, "verdict"): [] for label in unseen}}

    @cached_property
    def showing(self) -> dict[str, list[Script]]:
        """The scripts on which each watched text appears."""
        found: dict[str, list[Script]] = {}
        for script, steps in self._steps.items():
            lines = {line for step in steps for line in step.lines}
            for label in {each.label for line in lines for each in self.watches.in_reference(line)}:
                found.setdefault(label, []).append(script)
        return found

    @cached_property
    def rivals(self) -> dict[str, set[str]]:
        """For each message, those that the reference gives in its place and never beside it."""
        after: dict[str | None, set[str]] = defaultdict(set)
        together = set()
        for step in self.all_steps:
            after[step.answers] |= step.labels
            together |= set(permutations(step.labels, 2))
        found: dict[str, set[str]] = defaultdict(set)
        for labels in after.values():
            for label, other in set(permutations(labels, 2)) - together:
                found[label].add(other)
        return found

    @cached_property
    def same_question(self) -> dict[str | None, set[str | None]]:
        """For each prompt, those that ask it again in other words: the same things follow them."""
        follows: dict[str | None, set[object]] = defaultdict(set)
        for step in self.all_steps:
            follows[step.answers].add((step.labels, step.prompt))
        found: dict[str | None, set[str | None]] = defaultdict(set)
        for first, again in permutations(follows.keys() - {None}, 2):
            if follows[first] <= follows[again] and len(follows[first]) > 1:
                found[first].add(again)
                found[again].add(first)
        return found

    @cached_property
    def sequences(self) -> frozenset[Part]:
        """The results that come more than once on a step, so that their count and order matter."""
        return frozenset(
            part for step in self.all_steps for part, values in step.due.items() if values[1:]
        )

    def is_unordered(self, part: Part) -> bool:
        lines = (value.line for value in self.values[part])
        return part.label in self.watching.any_order or any(map(is_a_set, lines))

    @cached_property
    def places(self) -> dict[Part, int | None]:
        """How many decimals each number is given to, or None where it is a count."""
        return {
            part: max((each.number.decimals for each in values if each.number), default=0)
            or (0 if part.label in self.watching.formatted else None)
            for part, values in self.values.items()
        }

    @cached_property
    def pieces(self) -> frozenset[str]:
        boards = {step.board for step in self.all_steps if step.board}
        return frozenset(cell for board in boards for row in board for cell in row if cell)

    @cached_property
    def varying(self) -> frozenset[str]:
        """Words and symbols that a line may hold on one run and not on the next."""
        typed = [text for script in self.transcripts for text in script.inputs]
        pinned = [str(value) for script in self.transcripts for _, value in script.pins]
        texts = [each.text for part in self.values.values() for each in part if not each.number]
        symbols = {mark for text in (*typed, *texts) for mark in text if is_picture(mark)}
        return frozenset(symbols.union(*map(words, (*typed, *pinned, *texts))))

    @cached_property
    def shapes(self) -> dict[Words, set[str]]:
        """Of every line of words that the reference says, with the watched text in it."""
        found: dict[Words, set[str]] = defaultdict(set)
        said = (
            line for s in self._distinct for at, line in enumerate(s.lines) if at not in s.asking
        )
        for line in set(said):
            found[shape(line, self.varying)] |= {s.label for s in self.watches.in_reference(line)}
        return {key: labels for key, labels in found.items() if key}

    @cached_property
    def widths(self) -> dict[Words, set[int]]:
        """How many numbers a line of each shape holds."""
        found: dict[Words, set[int]] = defaultdict(set)
        for line in {line for step in self._distinct for line in step.lines}:
            found[shape(line, self.varying)].add(len(numbers(line)))
        return found

    @cached_property
    def prompt_shapes(self) -> frozenset[Words]:
        return frozenset(shape(step.prompt, self.varying) for step in self._distinct) - {()}
