"""What is at hand while one student's program is being marked."""

from collections.abc import Mapping

from grader.marking.answer import Answer
from grader.marking.finding import Finding
from grader.marking.model_answer import ModelAnswer
from grader.marking.running import Replies, Runner
from grader.python.source import SourceProblem
from grader.sandbox.driver import Driver


class Desk:
    def __init__(
        self,
        answer: Answer,
        model: ModelAnswer,
        driver: Driver,
        standing: Mapping[str, str] | None = None,
    ) -> None:
        """`standing` is the teacher's replies to extra prompts, which go before the paper's."""
        self.answer, self.model, self.driver = answer, model, driver
        replies = {**(standing or {})} | {
            key: text for key, text in model.program.replies.items() if key not in (standing or {})
        }
        self.runner = Runner(driver, model.program.limits, replies)
        #: What got past the program's extra prompts on an earlier question.
        self.replies: Replies = ()
        #: Remarks for the report, by their subject.
        self.notes: dict[str, str] = {}

    def unrunnable(self, problem: SourceProblem | None) -> Finding:
        if problem is None:
            return Finding("missed", f"{self.answer.source.name} has no code in it.", cause="empty")
        place = self.answer.place(problem.line)
        return Finding(
            "missed", problem.reason, problem.advice, f"{problem.kind} {problem.reason}", place
        )

    def undefined(self, name: str) -> Finding:
        reason = f"{self.answer.source.name} has no subroutine called {name}."
        advice = f"Write {name}, with that name, as the question describes."
        is_given = name in self.answer.paper.skeleton.definitions
        return Finding("missed", reason, advice, f"no {name}", out_of_reach=is_given)
