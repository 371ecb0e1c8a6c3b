"""The result of marking. It feeds every report, and its JSON form is public."""

from typing import Literal

from msgspec import Struct, field

from grader.model.submission import Skipped

RESULT_FORMAT = 1

Outcome = Literal["earned", "missed", "review", "error"]
QuestionStatus = Literal["attempted", "not attempted", "not submitted"]


class Place(Struct, frozen=True):
    """A line of the student's own code."""

    file: str
    line: int
    code: str


class ScreenLine(Struct, frozen=True, omit_defaults=True):
    """One line of a dialogue."""

    text: str
    #: What was typed at the end of this line.
    typed: str | None = None
    #: The start and end, in `text`, of the first difference.
    differs: tuple[int, int] | None = None
    #: The grader's words, not the program's, such as "the program ended".
    remark: bool = False


class Exchange(Struct, frozen=True):
    """One turn of the expected dialogue beside the same turn of the student's."""

    expected: tuple[ScreenLine, ...]
    actual: tuple[ScreenLine, ...]


class Boards(Struct, frozen=True):
    """The right board and the student's, as rows of cells. An empty cell is ""."""

    expected: tuple[tuple[str, ...], ...]
    actual: tuple[tuple[str, ...], ...]


class Evidence(Struct, frozen=True, omit_defaults=True):
    """The run that cost a mark."""

    #: Exactly what to type to repeat it.
    inputs: tuple[str, ...]
    #: From the start of the run to the turn that holds the first difference.
    dialogue: tuple[Exchange, ...]
    boards: Boards | None = None


class Screen(Struct, frozen=True):
    """All that the student's program showed in one run."""

    inputs: tuple[str, ...]
    lines: tuple[ScreenLine, ...]


class Decision(Struct, frozen=True):
    """A teacher's mark for a point, which replaces the grader's."""

    marks: int
    comment: str
    #: What the grader alone gave.
    grader_outcome: Outcome
    #: The student's code or the point has changed since, so it needs another look.
    stale: bool = False


class PointResult(Struct, frozen=True, kw_only=True):
    """The verdict on one mark point."""

    #: Unique in the paper.
    id: str
    item: str
    #: What the marks are for.
    for_: str = field(name="for")
    outcome: Outcome
    marks: int
    out_of: int
    #: What happened, in sentences that stand alone. Empty for most earned points.
    reason: str = ""
    #: How to put it right or, for a point under review, how to decide it.
    advice: str = ""
    #: Equal for points lost through the same fault, within a student and across a class.
    cause: str = ""
    place: Place | None = None
    evidence: Evidence | None = None
    #: Earned only once the question's subroutines were moved into a clean skeleton.
    isolated: bool = False
    #: The paper asks for a screen capture of this point's runs.
    screen_capture: bool = False
    #: Kept for screen captures and, on request, for every run.
    screens: tuple[Screen, ...] = ()
    decision: Decision | None = None


class Listing(Struct, frozen=True):
    """The student's source code for one item."""

    item: str
    file: str
    code: str


class QuestionResult(Struct, frozen=True, kw_only=True):
    """The verdicts on one question, in the paper's order."""

    question: str
    title: str
    status: QuestionStatus
    marks: int
    out_of: int
    to_review: int
    #: The file that was marked, as the user would look for it.
    file: str = ""
    #: Changes whenever the code marked for this question does.
    code_digest: str = ""
    points: tuple[PointResult, ...]
    #: Kept only in a results folder.
    listings: tuple[Listing, ...] = ()

    @property
    def heading(self) -> str:
        return f"Question {self.question}: {self.title}".removesuffix(": ")


class StudentResult(Struct, frozen=True, kw_only=True):
    """One student's marks."""

    name: str
    #: Unique in the class and safe as a file name.
    key: str
    #: The student's number or user name in Moodle, Canvas or Blackboard.
    platform_id: str = ""
    marks: int
    out_of: int
    to_review: int
    notes: tuple[str, ...] = ()
    #: Why the teacher should check whose work this is, or that the right file was taken.
    doubt: str = ""
    questions: tuple[QuestionResult, ...]

    @property
    def points(self) -> tuple[PointResult, ...]:
        return tuple(point for question in self.questions for point in question.points)

    @property
    def percent(self) -> float:
        """The share earned of the marks that need no teacher."""
        decided = self.out_of - self.to_review
        return 100 * self.marks / decided if decided else 0.0

    @property
    def final(self) -> bool:
        """No point awaits a teacher, needs another look or met a fault in the grader."""
        return not any(
            point.outcome in ("review", "error") or (point.decision and point.decision.stale)
            for point in self.points
        )


class Result(Struct, frozen=True, kw_only=True):
    """Everything that one marking found."""

    format: int = RESULT_FORMAT
    paper: str
    title: str
    is_class: bool
    #: The version of Python that ran the programs, such as "3.11.7".
    python: str = ""
    #: The layers that held the students' programs in.
    containment: tuple[str, ...] = ()
    skipped: tuple[Skipped, ...] = ()
    students: tuple[StudentResult, ...]
