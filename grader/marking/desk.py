"""What is at hand while one question of one answer is marked, and what a check finds."""

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from msgspec import Struct

from grader.compare.expected import Expected
from grader.marking.running import Runner
from grader.model.paper import Point, Question
from grader.model.result import Evidence, Outcome, Place
from grader.paper.key import WHOLE, Key, Recording
from grader.python.batches import batch_for
from grader.python.code import Code, PaperCode
from grader.python.source.text import SourceProblem
from grader.sandbox.job import CallBatch

ANSWER_IT = "Answer yes or no, and the grader will mark the rest."
READ_THE_CODE = "Read the student's code, and give the marks if it does this."
#: Begins the cause of a point for which the program has no code, so that no edit can win it.
UNWRITTEN = "unwritten:"
#: Begins the cause of a point whose code is there, but is never called.
NEVER_RUNS = "never runs:"
#: The cause of a point that is lost because the program makes no random choice.
NO_CHANCE = "no chance"
_BEYOND_THE_GRADER = ("newer python", "too big", "too complex")


class Finding(Struct, frozen=True):
    """What one check found, before it is given the point's marks."""

    outcome: Outcome
    reason: str = ""
    advice: str = ""
    cause: str = ""
    place: Place | None = None
    evidence: Evidence | None = None
    isolated: bool = False
    #: The check could not get at the code, which is the teacher's to judge if the program works.
    out_of_reach: bool = False
    #: What the teacher is asked, each to be answered yes or no.
    questions: tuple[str, ...] = ()
    #: As a `PointResult` has it.
    untested: bool = False
    #: How much of its marks a missed point keeps.
    share: float = 0


EARNED = Finding("earned")


class Desk(NamedTuple):
    key: Key
    question: Question
    code: Code
    #: The question's own, so that nothing that happens on another can change its marks.
    runner: Runner
    #: The teacher's yes or no to each of the judge's questions.
    rulings: Mapping[str, bool] = {}
    #: A run that costs a mark is traced, to say which lines lie behind it. A search has no need.
    traces: bool = False

    @property
    def recording(self) -> Recording:
        return self.key.recordings[self.question.id]

    def expected(self, way: str = WHOLE) -> Expected:
        way = way if way in self.recording.runs else WHOLE
        return expected_of(self.key, self.question.id, way)

    def batch(self, point: Point) -> CallBatch:
        return _batch(self.key, self.question.id, point.id)

    def unrunnable(self, problem: SourceProblem | None) -> Finding:
        if problem is None:
            return Finding("missed", f"{self.code.source.name} has no code in it.", cause="empty")
        outcome: Outcome = "review" if problem.kind in _BEYOND_THE_GRADER else "missed"
        cause, place = f"{problem.kind} {problem.reason}", self.code.place(problem.line)
        return Finding(outcome, problem.reason, problem.advice, cause, place)

    def undefined(self, name: str) -> Finding:
        reason = f"{self.code.source.name} has no subroutine called {name}."
        advice = f"Write {name}, with that name, as the question describes."
        is_given = name in self.code.paper.skeleton.definitions
        return Finding("missed", reason, advice, f"no {name}", out_of_reach=is_given)


# These depend on the key alone, so they are worked out once for a whole class.


def paper_code(key: Key, question: str) -> PaperCode:
    program = key.question(question).program
    return _paper_code(key, next(each.id for each in key.questions if each.program == program))


@lru_cache(maxsize=64)
def _paper_code(key: Key, question: str) -> PaperCode:
    return PaperCode(key.question(question).program, key.beside(key.question(question)))


@lru_cache(maxsize=256)
def expected_of(key: Key, question: str, way: str = WHOLE) -> Expected:
    asked = key.question(question)
    runs = key.recordings[question].runs[way]
    return Expected(asked.watching, dict(zip(asked.scripts, runs, strict=True)))


@lru_cache(maxsize=1024)
def _batch(key: Key, question: str, point: str) -> CallBatch:
    asked = key.question(question)
    call = next(each.call for each in asked.points if each.id == point and each.call)
    return batch_for(call, asked.program.helpers, paper_code(key, question).reference)
