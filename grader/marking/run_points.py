"""Marks points that run the whole program: as submitted, in isolation, then past extra prompts."""

from collections.abc import Iterator

from grader.compare.prompts import is_farewell
from grader.marking.answer import Isolation
from grader.marking.attempt import Attempt
from grader.marking.desk import Desk
from grader.marking.evidence import screen_of
from grader.marking.finding import Finding
from grader.marking.isolating import isolations
from grader.marking.navigation import held_up_at, navigated
from grader.marking.run_failures import Failure, cannot_answer, explained
from grader.marking.sentences import quoted
from grader.model.paper import Point, Question
from grader.model.result import Screen


class RunPoints:
    def __init__(self, question: Question, desk: Desk) -> None:
        self._question, self._desk, self._answer = question, desk, desk.answer
        self._attempts: dict[Isolation | None, Attempt] = {}
        self._navigated: dict[Attempt, Attempt] = {}
        self._held_up_at: dict[Attempt, str] = {}
        self._judged_on: dict[str, Attempt] = {}

    def attempts(self, point: Point) -> Iterator[Attempt]:
        """Every way of running the program, the cheapest and most faithful first."""
        plain, crashed = [], False
        if as_submitted := self._attempt(None):
            plain.append(as_submitted)
            yield as_submitted
            failure = as_submitted.failure(point)
            crashed = failure is not None and failure[1].kind == "stopped"
        for isolation in isolations(self._question, point, self._desk, crashed=crashed):
            if attempt := self._attempt(isolation):
                plain.append(attempt)
                yield attempt
        for attempt in plain:
            if attempt not in self._navigated:
                self._navigated[attempt] = navigated(attempt)
                if attempt is as_submitted:
                    self._desk.replies = self._navigated[attempt].replies
            if self._navigated[attempt] is not attempt:
                yield self._navigated[attempt]

    def check(self, point: Point) -> Finding:
        question = self._question
        if question.changes and (problem := self._answer.problem_in(question.changes_for(point))):
            return self._desk.unrunnable(problem)
        failures, prompt = [], ""
        for attempt in self.attempts(point):
            if attempt not in self._held_up_at:
                self._held_up_at[attempt] = held_up_at(attempt, self._answer.outline)
            if self._held_up_at[attempt]:
                prompt = self._held_up_at[attempt]
            elif failure := attempt.failure(point):
                failures.append(Failure(attempt, *failure))
            else:
                self._judged_on[point.id] = attempt
                self._note_oddities(attempt, point)
                return Finding("earned", isolated=attempt.isolated)
        if not failures:
            return (
                cannot_answer(prompt)
                if prompt
                else self._desk.unrunnable(self._answer.source.problem)
            )
        furthest = max(failures, key=lambda each: each.reach(point))
        self._judged_on[point.id] = furthest.attempt
        return explained(point, furthest, self._desk)

    def screens(self, point: Point) -> tuple[Screen, ...]:
        if not (attempt := self._judged_on.get(point.id)):
            return ()
        runs = attempt.reading.transcripts
        return tuple(screen_of(runs[script]) for script in point.scripts if script in runs)

    def _attempt(self, isolation: Isolation | None) -> Attempt | None:
        if isolation is None and self._answer.source.problem:
            return None
        if isolation not in self._attempts:
            desk = self._desk
            self._attempts[isolation] = Attempt(
                self._question,
                desk.model.expected(self._question, isolation, desk.driver),
                desk.runner,
                self._answer.build(isolation),
                isolated=isolation is not None,
                replies=() if isolation and isolation.own else desk.replies,
            )
        return self._attempts[isolation]

    def _note_oddities(self, attempt: Attempt, point: Point) -> None:
        """Things that cost nothing, but that the student would want to know."""
        reading, notes = attempt.reading, self._desk.notes
        for script in point.scripts:
            if script not in reading.transcripts or reading.is_identical(script):
                continue
            if any("\ufffd" in turn.output for turn in reading.transcripts[script].turns):
                notes["bytes"] = "Some output was not text, and is shown as \ufffd."
            wanted = attempt.expected.runs[script]
            last = reading.steps[script][len(wanted) - 1 :][:1]
            asks_on = not point.focus.only and wanted[-1].prompt is None and last
            prompt = last[0].unfinished_line if asks_on else ""
            if prompt.strip() and not is_farewell(prompt):
                notes["more input"] = (
                    "After the result, the program asks for more input than the test has: "
                    f"{quoted(prompt)}. That costs no marks."
                )
