"""What the reference's runs show of all that a question watches."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property

from msgspec import Struct

from grader.compare.boards import Board, BoardReader, reader_for_reference
from grader.compare.meaning import Meanings
from grader.compare.steps import Step, steps_of
from grader.compare.text import Words, find, numbers, shape, words
from grader.compare.watching import Shown, Watches
from grader.model.paper import BoardSize, Script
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
    #: The messages whose result is in their words, not in a number.
    worded: frozenset[str]

    def of(self, label: str) -> list[Shown]:
        return [each for each in self.shown if each.label == label]

    def numbers(self, label: str) -> list[float]:
        return [number for each in self.of(label) for number in each.numbers]


class Expected:
    """One question's reference runs. They are read only when a student's differ from them."""

    def __init__(
        self,
        watch: Sequence[str],
        size: BoardSize | None,
        transcripts: Mapping[Script, Transcript],
        strings: Callable[[], Iterable[str]] = tuple,
    ) -> None:
        """`strings` gives all the text in the reference's source."""
        self.strings = strings
        self._other_texts: dict[str, list[Words]] = {}
        self.watches, self.size, self.transcripts = Watches(watch), size, transcripts

    @cached_property
    def _steps(self) -> dict[Script, tuple[Step, ...]]:
        return {script: steps_of(transcript) for script, transcript in self.transcripts.items()}

    @cached_property
    def _distinct(self) -> list[Step]:
        return list(
            {step.turns[-1].output: step for run in self._steps.values() for step in run}.values()
        )

    @cached_property
    def board_reader(self) -> BoardReader | None:
        if not self.size:
            return None
        screens = sorted((step.lines for step in self._distinct), key=len, reverse=True)
        return reader_for_reference(self.size, screens[:3])

    @cached_property
    def prompts(self) -> frozenset[str]:
        """The watched text that asks for input. The rest is messages."""
        asking = {
            shown.label
            for step in self._distinct
            if step.request
            for shown in self.watches.in_reference(step.prompt)
        }
        return frozenset(label for label in asking if self.watches.by_label[label].words)

    @cached_property
    def runs(self) -> dict[Script, tuple[ExpectedStep, ...]]:
        return {script: tuple(self._read(steps)) for script, steps in self._steps.items()}

    def _read(self, steps: Sequence[Step]) -> Iterator[ExpectedStep]:
        prompt, reader = None, self.board_reader
        for step in steps:
            board = reader.read(step.lines) if reader else None
            lines = [
                line for line in step.lines if not (board and reader and reader.is_drawing(line))
            ]
            found = [shown for line in lines for shown in self.watches.in_reference(line)]
            if step.request and found and not self.watches.by_label[found[-1].label].words:
                found = [each for each in found if each.line != step.prompt]
            asked = [each.label for each in found if each.label in self.prompts]
            answers, prompt = prompt, (asked[-1] if asked else UNWATCHED) if step.waits else None
            shown = tuple(each for each in found if each.label not in self.prompts)
            worded = frozenset(each.label for each in shown if not each.numbers)
            yield ExpectedStep(step, answers, prompt, shown, board, worded)

    @cached_property
    def showing(self) -> dict[str, list[Script]]:
        """The scripts on which each watched text appears."""
        found: dict[str, list[Script]] = {}
        for script, steps in self._steps.items():
            lines = {line for step in steps for line in step.lines}
            for label in {label for line in lines for label in self.watches.in_line(line)}:
                found.setdefault(label, []).append(script)
        return found

    @cached_property
    def all_steps(self) -> list[ExpectedStep]:
        return [step for run in self.runs.values() for step in run]

    @cached_property
    def all_shown(self) -> list[Shown]:
        return list(dict.fromkeys(shown for step in self.all_steps for shown in step.shown))

    @cached_property
    def messages(self) -> list[str]:
        """The labels of the messages that carry no number, even those that no run shows."""
        worded = {each.label for each in self.all_shown if not each.numbers}
        rest = self.prompts | set(self.numeric)
        return [label for label in self.watches.by_label if label in worded or label not in rest]

    @cached_property
    def numeric(self) -> list[str]:
        return list(dict.fromkeys(each.label for each in self.all_shown if each.numbers))

    @cached_property
    def repeated(self) -> frozenset[str]:
        """The messages whose number of lines differs from one step to another, and so counts."""
        counts = {
            (shown.label, len(step.of(shown.label)))
            for step in self.all_steps
            for shown in step.shown
        }
        return frozenset(
            label for label, ways in Counter(label for label, _ in counts).items() if ways > 1
        )

    @cached_property
    def meanings(self) -> Meanings:
        return Meanings({label: self.watches.by_label[label].words for label in self.messages})

    @cached_property
    def pieces(self) -> frozenset[str]:
        boards = {step.board for step in self.all_steps if step.board}
        return frozenset(cell for board in boards for row in board for cell in row if cell)

    @cached_property
    def varying(self) -> frozenset[str]:
        """Words that a line may hold on one run and not on the next: inputs, names, results."""
        typed = [text for script in self.transcripts for text in script.inputs]
        pinned = [str(value) for script in self.transcripts for _, value in script.pins]
        values = [text for shown in self.all_shown for text in shown.texts]
        return frozenset(word for text in (*typed, *pinned, *values) for word in words(text))

    @cached_property
    def shapes(self) -> frozenset[Words]:
        """Of every line that the reference shows."""
        return frozenset(shape(line, self.varying) for line in self._lines) - {()}

    @cached_property
    def shapes_with_numbers(self) -> frozenset[Words]:
        return frozenset(shape(line, self.varying) for line in self._lines if numbers(line)) - {()}

    @property
    def _lines(self) -> set[str]:
        return {line for step in self._distinct for line in step.lines}

    @cached_property
    def prompt_shapes(self) -> frozenset[Words]:
        return frozenset(shape(step.prompt, self.varying) for step in self._distinct) - {()}

    @cached_property
    def yes_or_no_prompts(self) -> frozenset[str | None]:
        answered = ((step.answers, step.step.turns[0].typed or "") for step in self.all_steps)
        return frozenset(prompt for prompt, text in answered if text.lower() in ("y", "yes", "no"))

    def says_something_else(self, line: str, label: str) -> bool:
        """Whether a line is the paper's own text for another occasion, and so no rewording."""
        if label not in self._other_texts:
            own = [words(each.line) for each in self.all_shown if each.label == label]
            self._other_texts[label] = [
                words(text)
                for text in set(self.strings())
                if len(words(text)) > 2
                and self.prompts.isdisjoint(self.watches.in_line(text))
                and not any(find(words(text), each, typos=False) for each in own)
                and label not in self.watches.in_line(text)
            ]
        return any(find(text, words(line), typos=False) for text in self._other_texts[label])
