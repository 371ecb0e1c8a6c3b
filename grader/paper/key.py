"""The key: all that marking needs from a paper and its reference, as plain data."""

from typing import Any

from msgspec import Struct

from grader.model.paper import Question
from grader.model.transcript import CallResults, Transcript

KEY_FORMAT = 1
#: Names the reference as a whole, among the ways in which it was recorded.
WHOLE = ""


class Recording(Struct, frozen=True):
    """What the model answers do on one question.

    Each table is by the way in which they were run: whole, under an isolation's name, or as
    "alternative N". An isolation that changes nothing is left out.
    """

    #: In the order of the question's scripts.
    runs: dict[str, tuple[Transcript, ...]]
    #: By the point's id first.
    calls: dict[str, dict[str, CallResults]]
    #: The shape of what each of the skeleton's data-making subroutines returns.
    layouts: dict[str, Any]


class Key(Struct, frozen=True, kw_only=True, eq=False):
    format: int = KEY_FORMAT
    paper: str
    title: str
    #: Changes whenever the paper, or a file that it names, does.
    digest: str
    #: All of the paper's. Each program's `reference` is cut down to its interface.
    questions: tuple[Question, ...]
    #: By the id of each question that is to be marked.
    recordings: dict[str, Recording]

    @property
    def marked(self) -> tuple[Question, ...]:
        return tuple(each for each in self.questions if each.id in self.recordings)

    def question(self, name: str) -> Question:
        return next(each for each in self.questions if each.id == name)

    def beside(self, question: Question) -> list[Question]:
        """The questions on the same program, this one included."""
        return [each for each in self.questions if each.program.name == question.program.name]
