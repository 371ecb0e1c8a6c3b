"""What the teacher has decided: a log of actions, any of which can be undone at any time.

To add a kind of decision, subclass `Entry` with a new tag, and name it in `AnyEntry`.
"""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from typing import Annotated, NamedTuple, TypeVar

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from grader.model.errors import GraderError
from grader.model.wording import printable

DECISIONS_FILE = "decisions.json"
DECISIONS_FORMAT = 3


class Slot(NamedTuple):
    """What an entry decides. Of two entries with one slot, the later replaces the earlier."""

    #: A student's id, or "" for the whole class.
    student: str
    topic: str
    detail: str = ""


class Entry(Struct, frozen=True, kw_only=True, tag_field="scope"):
    #: The id of the student on whose work it was made.
    student: str = ""
    date: str = ""
    #: The number of the action that made it.
    made: int = 0

    @property
    def slot(self) -> Slot:
        raise NotImplementedError


class Mark(Entry, frozen=True, kw_only=True):
    marks: Annotated[int, Meta(ge=0)]
    out_of: int
    comment: str = ""
    #: Digests of what the teacher saw: the code, any writings that count, and the grader's verdict.
    code: str = ""
    writings: str = ""
    verdict: str = ""


class PointMark(Mark, frozen=True, kw_only=True, tag="point"):
    point: str

    @property
    def slot(self) -> Slot:
        return Slot(self.student, f"point {self.point}")


class QuestionMark(Mark, frozen=True, kw_only=True, tag="question"):
    """Stands for the sum of a question's points, and changes none of them."""

    question: str

    @property
    def slot(self) -> Slot:
        return Slot(self.student, f"question {self.question}")


class DoubtMark(Mark, frozen=True, kw_only=True, tag="doubt"):
    """For everyone whose point is under review with this cause, now or later."""

    point: str
    cause: str

    @property
    def slot(self) -> Slot:
        return Slot("", f"point {self.point}", self.cause)


class Withdrawal(Entry, frozen=True, kw_only=True, tag="class"):
    """The point counts for nobody."""

    point: str
    comment: str = ""

    @property
    def slot(self) -> Slot:
        return Slot("", f"point {self.point}")


class Answer(Entry, frozen=True, kw_only=True, tag="answer"):
    """Yes or no to a question of the grader's, for everyone whose work raises it, now or later."""

    asks: str
    is_yes: bool

    @property
    def slot(self) -> Slot:
        return answer_slot(self.asks)


def answer_slot(asks: str) -> Slot:
    return Slot("", "answer", asks)


class Removal(Entry, frozen=True, kw_only=True, tag="removed"):
    @property
    def slot(self) -> Slot:
        return Slot(self.student, "removed")


class SamePerson(Entry, frozen=True, kw_only=True, tag="same"):
    """The student's attempts and decisions are those of `same_as`, whose row is kept."""

    same_as: str
    #: The student's attempts up to this serial give way to those of `same_as`.
    outdone: int = 0

    @property
    def slot(self) -> Slot:
        return Slot(self.student, "same")


class Split(Entry, frozen=True, kw_only=True, tag="split"):
    """The student was made from an attempt of `split_from`. Once undone, it joins the two."""

    split_from: str
    #: As for `SamePerson`.
    outdone: int = 0

    @property
    def slot(self) -> Slot:
        return Slot(self.student, "split")


class CountingAttempt(Entry, frozen=True, kw_only=True, tag="attempt"):
    #: The serials of the attempt that counts, and of the newest that there was to choose from.
    attempt: int
    newest: int

    @property
    def slot(self) -> Slot:
        return Slot(self.student, "attempt")


class Checked(Entry, frozen=True, kw_only=True, tag="checked"):
    """The teacher has looked into a `Check`, and the mark stands."""

    check: str

    @property
    def slot(self) -> Slot:
        return Slot(self.student, f"check {self.check}")


class Reveal(Entry, frozen=True, kw_only=True, tag="reveal"):
    """Students may see the held-back tests of the paper with this digest."""

    paper: str

    @property
    def slot(self) -> Slot:
        return Slot("", "reveal")


AnyEntry = (
    PointMark
    | QuestionMark
    | DoubtMark
    | Withdrawal
    | Answer
    | Removal
    | SamePerson
    | Split
    | CountingAttempt
    | Checked
    | Reveal
)
Kind = TypeVar("Kind", bound=Entry)


class Change(Struct, frozen=True):
    """Something that the teacher wants done, as one action."""

    #: What it does, as a sentence that names whom it concerns.
    words: str
    add: Sequence[AnyEntry] = ()
    end: Sequence[Slot] = ()


class Action(Struct, frozen=True, omit_defaults=True):
    #: Counted from 1.
    number: int
    date: str
    words: str
    ends: tuple[Slot, ...] = ()
    #: The number of the action that it takes back.
    undoes: int = 0


class DecisionsFile(Struct):
    format: int
    paper: str
    #: Those in force.
    decisions: list[AnyEntry] = []
    #: Those that have been replaced, withdrawn or undone.
    earlier: list[AnyEntry] = []
    actions: list[Action] = []


class StalePageError(GraderError):
    """The teacher decided on what they saw, and something newer would be overwritten."""


class Decisions:
    def __init__(self, file: DecisionsFile) -> None:
        self.paper, self.actions = file.paper, list(file.actions)
        self._entries = [*file.earlier, *file.decisions]
        self._replay()

    @property
    def revision(self) -> int:
        """The number of the last action."""
        return len(self.actions)

    @property
    def rulings(self) -> dict[str, bool]:
        """The answers in force, by the words of their questions."""
        return {each.asks: each.is_yes for each in self.of_kind(Answer)}

    @property
    def joins(self) -> list[SamePerson]:
        """Those in force, and one for each split that has been undone."""
        undone = [
            SamePerson(student=each.student, same_as=each.split_from, outdone=each.outdone)
            for each in self._entries
            if isinstance(each, Split) and each.made in self._undone
        ]
        return [*undone, *self.of_kind(SamePerson)]

    def encoded(self) -> bytes:
        earlier = [each for each in self._entries if self._in_force.get(each.slot) is not each]
        in_force = list(self._in_force.values())
        file = DecisionsFile(DECISIONS_FORMAT, self.paper, in_force, earlier, self.actions)
        return msgspec.json.format(msgspec.json.encode(file)) + b"\n"

    def of_kind(self, kind: type[Kind]) -> list[Kind]:
        """The entries in force, the oldest first."""
        return [each for each in self._in_force.values() if isinstance(each, kind)]

    def at(self, kind: type[Kind], slot: Slot) -> list[Kind]:
        """The entries in force for a slot, under each id that its student has."""
        if slot.topic not in self._topics:  # as for most points of most students
            return []
        found = (self._in_force.get(each) for each in self._aliases(slot))
        return [each for each in found if isinstance(each, kind)]

    def person(self, student: str) -> str:
        """The id of the row that a student's work is in."""
        return self._people.get(student, student)

    def is_undone(self, number: int) -> bool:
        return number in self._undone

    def record(self, change: Change, seen: int | None = None) -> int:
        """Add an action, and give its number. `seen` is the revision that the teacher was shown."""
        ends = [alias for slot in change.end for alias in self._aliases(slot)]
        if seen is not None:
            self._refuse_if_newer([*(each.slot for each in change.add), *ends], seen)
        action = self._new_action(change.words, ends=tuple(ends))
        self._entries += [replace(it, made=action.number, date=action.date) for it in change.add]
        self._replay()
        return action.number

    def undo(self, number: int) -> int:
        """Take back an action. What it replaced returns, and what was decided later stays."""
        if not 0 < number <= self.revision:
            raise GraderError(f"There is no action {number}.")
        if self.is_undone(number):
            raise GraderError("That has been undone already.")
        action = self._new_action(f"Undid: {self.actions[number - 1].words}", undoes=number)
        self._replay()
        return action.number

    def _new_action(self, words: str, ends: tuple[Slot, ...] = (), undoes: int = 0) -> Action:
        today = date.today().isoformat()
        self.actions.append(Action(self.revision + 1, today, printable(words), ends, undoes))
        return self.actions[-1]

    def _replay(self) -> None:
        self._undone: set[int] = set()
        for action in reversed(self.actions):
            if action.undoes and action.number not in self._undone:
                self._undone.add(action.undoes)
        self._made: dict[int, list[AnyEntry]] = {}
        for entry in self._entries:
            self._made.setdefault(entry.made, []).append(entry)
        self._in_force: dict[Slot, AnyEntry] = {}
        for action in self.actions:
            if action.number not in self._undone:
                added = {each.slot: each for each in self._made.get(action.number, ())}
                for slot in (*action.ends, *added):
                    self._in_force.pop(slot, None)
                self._in_force |= added
        self._topics = {slot.topic for slot in self._in_force}
        self._people: dict[str, str] = {}
        for entry in self.joins:
            old, new = self.person(entry.student), self.person(entry.same_as)
            self._people = {id: new if it == old else it for id, it in self._people.items()}
            self._people |= {old: new, new: new}

    def _aliases(self, slot: Slot) -> list[Slot]:
        if slot.student not in self._people:
            return [slot]
        person = self._people[slot.student]
        return [slot._replace(student=id) for id, it in self._people.items() if it == person]

    def _refuse_if_newer(self, slots: Iterable[Slot], seen: int) -> None:
        wanted = set(slots)
        for action in reversed(self.actions[seen:]):
            if any(self._overlap(one, other) for one in self._slots(action) for other in wanted):
                raise StalePageError(
                    f"Nothing was saved, because this has been decided since. {action.words}"
                )

    def _slots(self, action: Action) -> Iterator[Slot]:
        if action.undoes:
            yield from self._slots(self.actions[action.undoes - 1])
        yield from action.ends
        yield from (each.slot for each in self._made.get(action.number, ()))

    def _overlap(self, one: Slot, other: Slot) -> bool:
        """A decision for the class bears on each student's own on the same point."""
        students = {self.person(one.student), self.person(other.student)} - {""}
        details = {one.detail, other.detail} - {""}
        return one.topic == other.topic and len(students) < 2 and len(details) < 2
