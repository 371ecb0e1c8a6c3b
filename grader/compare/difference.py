"""The first thing that a student's run got wrong."""

from typing import Literal

from msgspec import Struct

from grader.compare.grids import Board

Kind = Literal[
    "stopped",  # a crash or a limit
    "ended",  # it finished when it should have asked
    "asked",  # it asked for something else, or when it should have given its result
    "unending",  # it gave its result and then began to ask again
    "missing",
    "unexpected",
    "value",
    "capitals",
    "indentation",
    "order",
    "wording",  # a line is in the right place, but its words may mean something else
    "board",
    "unreadable board",
    "file",
    "no chance",  # one of a pin's values never comes up
]


class Difference(Struct, frozen=True):
    kind: Kind
    #: How many of the script's inputs had been typed.
    step: int
    #: The watched text, or the file, that it concerns.
    label: str = ""
    #: The reference's line and the student's, where there is one.
    expected: str = ""
    actual: str = ""
    #: The watched text that the student gave in its place.
    instead: str = ""
    #: A message that the student gave on this step and the reference did not.
    told: str = ""
    #: The numbers that were due and those that were shown.
    values: tuple[tuple[str, ...], tuple[str, ...]] | None = None
    boards: tuple[Board, Board] | None = None
    #: The runs cannot tell whether this is a fault, so the teacher must.
    unsure: bool = False

    @property
    def derails(self) -> bool:
        """Whether later inputs no longer answer the prompts that they were meant for."""
        return self.kind in ("stopped", "ended", "asked")
