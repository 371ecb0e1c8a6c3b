"""The first thing that a student's run got wrong."""

from typing import Literal

from msgspec import Struct

from grader.compare.boards import Board

Kind = Literal[
    "stopped",  # a crash or a limit
    "ended",  # it finished when it should have asked
    "asked",  # it asked for something else, or when it should have finished
    "missing",
    "unexpected",
    "value",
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
    values: tuple[tuple[float, ...], tuple[float, ...]] | None = None
    boards: tuple[Board, Board] | None = None

    @property
    def derails(self) -> bool:
        """Whether later inputs no longer answer the prompts that they were meant for."""
        return self.kind in ("stopped", "ended", "asked")
