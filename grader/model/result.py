"""The result of marking. It feeds every report, and its JSON form is public."""

from collections.abc import Iterable, Sequence
from typing import Literal

from msgspec import Struct, field
from msgspec.structs import replace

from grader.model.submission import Skipped

RESULT_FORMAT = 1

Outcome = Literal["earned", "missed", "review", "error"]
QuestionStatus = Literal["attempted", "not attempted", "not submitted"]
#: What a decision was made on: one student's point or whole question, everyone with the same
#: doubt, or the whole class, for whom the point is withdrawn.
Scope = Literal["point", "question", "doubt", "class"]
#: Whether this is the right work, which attempt counts, whether two students are one, and
#: whether the student's files, the paper or the teacher's rulings have changed since marking.
CheckKind = Literal["work", "attempt", "namesake", "files", "paper", "rulings"]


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
    """A teacher's mark for a point or a whole question, which replaces the grader's."""

    marks: int
    comment: str
    #: What the grader alone gave.
    grader_outcome: Outcome
    #: The student's work or the point has changed since, so it needs another look.
    stale: bool = False
    scope: Scope = "point"
    #: What a withdrawn point was out of.
    withdrawn_marks: int = 0
    #: What the grader gave for a point that it missed only in part, to pay for a slip.
    part_marks: int = 0


class Ruling(Struct, frozen=True):
    """The teacher's answer to one of the grader's questions."""

    asks: str
    is_yes: bool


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
    #: Where the program stopped, or a line that is itself what was judged. Never a guess.
    place: Place | None = None
    evidence: Evidence | None = None
    #: What the grader asks the teacher, each to be answered yes or no.
    questions: tuple[str, ...] = ()
    #: The answers that it was marked with.
    rulings: tuple[Ruling, ...] = ()
    #: Another fault kept the runs from reaching it or, if it is earned, from showing all of it.
    untested: bool = False
    #: It is not the paper's, but takes off what a slip costs: its marks are negative, out of 0.
    charge: bool = False
    #: Earned only once the question's subroutines were moved into a clean skeleton.
    isolated: bool = False
    #: The paper asks for a screen capture of this point's runs.
    screen_capture: bool = False
    #: The student edition does not test it.
    held_back: bool = False
    #: No program can mark it, as for a written answer.
    written: bool = False
    #: The grader could not decide it, and the teacher's mark for the whole question stands for it.
    covered: bool = False
    #: Only in results of release 1.1.0: it stays lost when the mistakes are put right.
    beyond_fix: bool = False
    #: Kept for screen captures and, on request, for every run.
    screens: tuple[Screen, ...] = ()
    decision: Decision | None = None

    @property
    def is_exam_capture(self) -> bool:
        """An exam numbers its evidence, which must come from the file as it was handed in."""
        return self.screen_capture and bool(self.item)

    @property
    def is_adjustment(self) -> bool:
        """It is not the paper's, but takes the points' sum to the teacher's whole-question mark."""
        return bool(self.decision and self.decision.scope == "question")

    @property
    def is_followed_through(self) -> bool:
        """It fails through a mistake that is charged elsewhere, and so keeps some or all marks."""
        is_spoilt = self.outcome == "missed" or self.untested
        return is_spoilt and self.marks > 0 and self.decision is None

    @property
    def is_undecided(self) -> bool:
        return self.outcome in ("review", "error") and not self.covered

    @property
    def awaits_teacher(self) -> bool:
        return self.is_undecided or bool(self.decision and self.decision.stale)

    @property
    def grader_outcome(self) -> Outcome:
        return self.decision.grader_outcome if self.decision else self.outcome


def with_charges_settled(points: Iterable[PointResult]) -> tuple[PointResult, ...]:
    """Each charge takes its mark only while there is one to take."""
    points = list(points)
    left = sum(each.marks for each in points if not each.charge)
    for at, point in enumerate(points):
        if point.charge and point.outcome == "missed":
            points[at] = replace(point, marks=-1 if left > 0 else 0)
            left -= 1
    return tuple(points)


class Listing(Struct, frozen=True):
    """The student's source code for one item."""

    item: str
    file: str
    code: str


class Fix(Struct, frozen=True):
    """Replaces `count` lines of a file, from `line`, with `text`. A `count` of 0 inserts."""

    file: str
    line: int
    count: int
    text: str


class Mistake(Struct, frozen=True, kw_only=True):
    """One thing to change in a student's program, found by running the changed program."""

    place: Place
    #: A few words, such as "comparison" or "missing colon".
    kind: str
    #: A sentence for the student. For a slip it says what was mended; otherwise only where to look.
    says: str
    #: Equal for the same mistake across a class, whatever the names and line numbers.
    cause: str
    #: In the file as handed in.
    edits: tuple[Fix, ...]
    #: A slip: the question was marked as if it were put right.
    mended: bool = False
    #: Only in results of release 1.1.0: the edits hold some of the model answer.
    borrowed: bool = False


class QuestionResult(Struct, frozen=True, kw_only=True):
    """The verdicts on one question, in the paper's order."""

    question: str
    title: str
    status: QuestionStatus
    marks: int
    out_of: int
    to_review: int
    #: Marks that a student edition leaves for the teacher's paper. They are not in `out_of`.
    still_to_test: int = 0
    #: The file that was marked, as the user would look for it.
    file: str = ""
    #: Changes whenever the code marked for this question does.
    code_digest: str = ""
    #: What the grader typed or forced beyond the paper's tests.
    remark: str = ""
    points: tuple[PointResult, ...]
    #: With all of these made, the question earns every mark that needs no teacher.
    fixes: tuple[Fix, ...] = ()
    #: The slips that were mended, and what the rest of `fixes` puts right.
    mistakes: tuple[Mistake, ...] = ()
    #: Kept only in a results folder.
    listings: tuple[Listing, ...] = ()

    @property
    def paper_points(self) -> tuple[PointResult, ...]:
        return tuple(point for point in self.points if not (point.is_adjustment or point.charge))

    @property
    def graded_points(self) -> tuple[PointResult, ...]:
        """The paper's points and the charges: all that a whole question's mark stands for."""
        return tuple(point for point in self.points if not point.is_adjustment)

    @property
    def rulings(self) -> tuple[Ruling, ...]:
        return tuple(dict.fromkeys(each for point in self.points for each in point.rulings))

    @property
    def adjustment(self) -> PointResult | None:
        return next((point for point in self.points if point.is_adjustment), None)

    @property
    def heading(self) -> str:
        return f"Question {self.question}: {self.title}".removesuffix(": ")


def with_points(question: QuestionResult, points: Sequence[PointResult]) -> QuestionResult:
    """The question with other points, and their totals."""
    return replace(
        question,
        points=tuple(points),
        marks=sum(each.marks for each in points),
        out_of=sum(each.out_of for each in points),
        to_review=sum(it.out_of for it in points if it.outcome == "review" and not it.covered),
    )


class WorkFile(Struct, frozen=True):
    """The text of something that a student handed in."""

    name: str
    #: Where the user would look for it. For a program, this is its questions' `file`.
    shown: str
    kind: Literal["program", "module", "written"]
    text: str
    #: The lines that are not the skeleton's, where there is a skeleton.
    changed: tuple[int, ...] | None = None
    #: Of a file that holds more than its `text`, such as a picture.
    digest: str = ""


class AttemptSummary(Struct, frozen=True):
    """One of the times that a student handed work in."""

    #: Unique in the results folder. A later attempt has a higher one.
    serial: int
    date: str
    files: tuple[str, ...]
    #: The grader's own.
    marks: int
    out_of: int
    counts: bool


class Namesake(Struct, frozen=True):
    """Two students who may be one, by their ids."""

    newer: str
    older: str
    #: Their names, and where their work came from.
    words: str


class Check(Struct, frozen=True):
    """Something about a hand-in that keeps its mark from being final until the teacher answers."""

    kind: CheckKind
    #: Equal for students whom one answer settles.
    id: str
    words: str
    #: The serials of the attempts to choose from.
    attempts: tuple[int, ...] = ()
    namesakes: tuple[Namesake, ...] = ()


class StudentResult(Struct, frozen=True, kw_only=True):
    """One student's marks."""

    name: str
    #: Unique in the class and safe as a file name.
    key: str
    #: In a results folder, the first key that they had. It outlasts any change of name.
    id: str = ""
    #: The student's number or user name in Moodle, Canvas or Blackboard.
    platform_id: str = ""
    marks: int
    out_of: int
    to_review: int
    notes: tuple[str, ...] = ()
    #: Why the teacher should check that this is the right work, marked on the right paper.
    doubt: str = ""
    questions: tuple[QuestionResult, ...]
    #: These three are kept only in a results folder, where `doubt` is the words of the `checks`.
    files: tuple[WorkFile, ...] = ()
    checks: tuple[Check, ...] = ()
    attempts: tuple[AttemptSummary, ...] = ()

    @property
    def points(self) -> tuple[PointResult, ...]:
        return sum((question.points for question in self.questions), ())

    @property
    def still_to_test(self) -> int:
        return sum(question.still_to_test for question in self.questions)

    @property
    def percent(self) -> float:
        """The share earned of the marks that need no teacher."""
        decided = self.out_of - self.to_review
        # A whole question's mark may already allow for a written answer that still waits.
        return min(100 * self.marks / decided, 100.0) if decided else 0.0

    @property
    def shown_percent(self) -> float:
        """The percentage as every report gives it."""
        return round(self.percent, 1)

    @property
    def final(self) -> bool:
        """Nothing awaits the teacher, and nothing under the mark has changed."""
        return not (self.doubt or any(point.awaits_teacher for point in self.points))


class SimilarPair(Struct, frozen=True):
    """Two students whose own code for one program is unusually alike."""

    #: Their keys.
    students: tuple[str, str]
    #: How much is shared of the own code of the one who has less, from 0 to 1.
    share: float
    #: The size of what is shared.
    tokens: int
    files: tuple[str, str]
    #: For each file, the first and last line of each shared part.
    lines: tuple[tuple[tuple[int, int], ...], tuple[tuple[int, int], ...]]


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
    #: Students may see the held-back tests.
    revealed: bool = False
    #: The most alike first. Found only for a results folder.
    similar: tuple[SimilarPair, ...] = ()
    #: By program, the keys of those with too little code of their own to tell a copy from chance.
    too_little_to_compare: dict[str, tuple[str, ...]] = {}
    students: tuple[StudentResult, ...]
