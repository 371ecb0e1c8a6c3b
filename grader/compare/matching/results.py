"""Binds all of a question's results to the student's screen, and says which lines are left."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from grader.compare.alignment import Turn
from grader.compare.choices import is_chosen
from grader.compare.expected import Context, Expected
from grader.compare.matching.columns import Values
from grader.compare.matching.messages import Message
from grader.compare.matching.quantities import (
    Quantity,
    Taken,
    quantity_of,
)
from grader.compare.parts import Part
from grader.compare.reading.screen import Line, Screen
from grader.compare.reading.text import Words

# One turn in so many.
_SELDOM = 10


class Results:
    def __init__(self, expected: Expected, screen: Screen, turns: Sequence[Turn]) -> None:
        self.expected, self.screen, self.turns = expected, screen, turns
        self._usual: dict[frozenset[Turn], set[object]] = {}
        parts = list(expected.values)
        self.quantities = {
            part: quantity_of(part, expected, screen, turns)
            for part in parts
            if part.form != "message"
        }
        self.valued = {part.label for part in self.quantities}
        messages = (
            Message(part, expected, turns, screen, self._holding(part.label))
            for part in parts
            if part.form == "message"
        )
        # A line that holds a value is told by that, unless a rival could have the same one.
        self.messages = {
            each.label: each
            for each in messages
            if each.label not in self.valued or self._needs_its_words(each)
        }
        for message in self.messages.values():
            message.yield_to(self.rivals_of(message.label))

    def _needs_its_words(self, message: Message) -> bool:
        """Not if the player's choice says which value it is, or no rival has a value at all."""
        lines = self.screen.lines(list(self._holding(message.label)))
        is_bare = not all(each.wording for each in lines)
        is_told = bool(lines) and all(map(message.leans, lines))
        if (is_bare or is_told) and self.valued.isdisjoint(message.close_rivals):
            return False
        return bool(message.close_rivals) and not is_chosen(message.label, self.expected)

    def _holding(self, label: str) -> set[str]:
        """The student's lines that have a label's values, where those are right."""
        own = self.quantities_of(label)
        return {value.line for each in own for shown in each.shown.values() for value in shown}

    def quantities_of(self, label: str) -> list[Quantity]:
        return [each for part, each in self.quantities.items() if part.label == label]

    def shown(self, part: Part, turn: Turn) -> Values:
        """The student's values for a result, on a turn on which they are right."""
        if part in self.quantities:
            return self.quantities[part].shown.get(turn, ())
        return self.messages[part.label].shown(turn) if part.label in self.messages else ()

    def given(self, quantity: Quantity) -> dict[Turn, Values]:
        """The student's values for a result, right or wrong, wherever they can be found."""
        suspect = quantity.suspect(self.taken_beside(quantity))
        wrong = {
            turn: quantity.read(turn)[suspect.column]
            for turn in quantity.due
            if suspect and suspect.column in quantity.read(turn)
        }
        return wrong | quantity.shown

    def taken_beside(self, quantity: Quantity) -> Taken:
        others = (each for each in self.quantities.values() if each is not quantity)
        return {(turn, n.at) for each in others for turn, own in each.shown.items() for n in own}

    def rivals_of(self, label: str) -> list[Message]:
        return [self.messages[n] for n in self.expected.rivals[label] if n in self.messages]

    def rival_on(self, turn: Turn, label: str) -> str:
        """The student's line for a message that is given in place of this one."""
        for rival in self.rivals_of(label):
            if rival.part not in turn.due and (shown := rival.shown(turn)):
                return shown[0].line
        return ""

    def unexplained(self, turn: Turn, among: frozenset[Turn]) -> list[Line]:
        """A turn's lines that give no result, and seldom come but on the turns `among`."""
        used = {value.at[0] for part in turn.due for value in self.shown(part, turn)}
        used |= {each.at[0] for n in self.quantities.values() for each in n.shown_again(turn)}
        usual = self._usual_beyond(among)
        ours = {self.screen.line(text).wording for text in turn.wanted[-1].step.lines} - {()}
        return [
            line
            for at, line in enumerate(turn.lines)
            if at not in used
            and self._frame(line) not in usual
            and not (line.wording in ours and self._is_repeated(line, turn))
            and line.text.strip()
            not in (turn.step.request, *turn.script.inputs[turn.at - 1 : turn.at])
        ]

    def _frame(self, line: Line) -> object:
        """What stays the same each time that one `print` runs, though it names other moves."""
        own = tuple(word for word in line.shape if word not in self.expected.typed_words)
        return own or line.shape or line.text

    def _is_repeated(self, line: Line, turn: Turn) -> bool:
        return sum(each.wording == line.wording for each in turn.lines) > 1

    def _usual_beyond(self, inside: frozenset[Turn]) -> set[object]:
        if inside not in self._usual:
            outside = [turn for turn in self.turns if turn not in inside]
            shapes = (set(map(self._frame, turn.lines)) for turn in outside)
            seen = Counter(each for own in shapes for each in own)
            self._usual[inside] = {n for n, times in seen.items() if times * _SELDOM > len(outside)}
        return self._usual[inside]

    def varying(self, turn: Turn) -> list[Line]:
        """A turn's lines that give no result, though they are not the same on all such turns."""
        used = {value.at[0] for part in self.expected.values for value in self.shown(part, turn)}
        return [
            line
            for at, line in enumerate(turn.lines)
            if at not in used and line.text.strip() != turn.step.request
            if line.shape not in self._always_shown[turn.context]
            if not self.expected.watches.in_line(line.text)
        ]

    @cached_property
    def _always_shown(self) -> dict[Context, set[Words]]:
        """The shapes of the lines that come on every turn between the same two prompts."""
        found: dict[Context, set[Words]] = {}
        for turn in self.turns:
            shapes = {line.shape for line in turn.lines}
            found[turn.context] = found.get(turn.context, shapes) & shapes
        return found
