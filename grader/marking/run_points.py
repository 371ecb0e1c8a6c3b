"""Marks points that run the whole program: as submitted, in isolation, then past extra prompts."""

from collections.abc import Iterator
from functools import cached_property

from grader.compare.difference import Difference
from grader.compare.prompts import is_farewell
from grader.compare.watching import Watches
from grader.marking.answer import Isolation
from grader.marking.attempt import Attempt
from grader.marking.desk import Desk
from grader.marking.endings import stop_of
from grader.marking.evidence import evidence_of, screen_of
from grader.marking.finding import Finding
from grader.marking.navigation import navigated, obstacles
from grader.marking.sentences import after_typing, quoted, what_happened, what_was_due
from grader.model.paper import MAIN_BLOCK, Point, Question, Script
from grader.model.result import Screen
from grader.model.wording import listed
from grader.source import facts


class RunPoints:
    def __init__(self, question: Question, desk: Desk) -> None:
        self._question, self._desk, self._answer = question, desk, desk.answer
        self._attempts: dict[Isolation | None, Attempt] = {}
        self._navigated: dict[Attempt, Attempt] = {}
        self._judged_on: dict[str, Attempt] = {}

    def attempts(self, point: Point) -> Iterator[Attempt]:
        """Every way of running the program, the cheapest and most faithful first."""
        plain = []
        for isolation in (None, *self._isolations(point)):
            if attempt := self._attempt(isolation):
                plain.append(attempt)
                yield attempt
        for attempt in plain:
            if attempt not in self._navigated:
                self._navigated[attempt] = navigated(attempt)
                if not attempt.isolated:
                    self._desk.replies = self._navigated[attempt].replies
            if self._navigated[attempt] is not attempt:
                yield self._navigated[attempt]

    def check(self, point: Point) -> Finding:
        if self._question.changes and (
            problem := self._answer.problem_in(self._own_changes(point))
        ):
            return self._desk.unrunnable(problem)
        failures = []
        for attempt in self.attempts(point):
            if (failure := attempt.failure(point)) is None:
                self._judged_on[point.id] = attempt
                self._note_oddities(attempt, point)
                return Finding("earned", isolated=attempt.isolated)
            failures.append((attempt, *failure))
        if not failures:
            return self._desk.unrunnable(self._answer.source.problem)
        attempt, script, difference = max(failures, key=lambda each: _reach(point, *each))
        self._judged_on[point.id] = attempt
        return self._explained(point, attempt, script, difference)

    def screens(self, point: Point) -> tuple[Screen, ...]:
        if not (attempt := self._judged_on.get(point.id)):
            return ()
        runs = attempt.reading.transcripts
        return tuple(screen_of(runs[script]) for script in point.scripts if script in runs)

    def _own_changes(self, point: Point) -> tuple[str, ...]:
        return point.changes or self._question.changes

    def _isolations(self, point: Point) -> Iterator[Isolation]:
        question, own, answer = self._question, self._own_changes(point), self._answer
        if question.program.skeleton is None or not answer.outline.statements:
            return
        borrowed = tuple(name for name in question.changes if name not in (*own, MAIN_BLOCK))
        if question.changes and MAIN_BLOCK not in own:
            if any(map(answer.lines_of, own)):
                yield Isolation(own, borrowed=borrowed)
            return
        if "" in answer.outline.broken:
            return
        others = [name for each in self._desk.model.questions for name in each.changes]
        broken = [
            name for name, spelt in answer.spellings.items() if spelt in answer.outline.broken
        ]
        if question.changes:
            resets = [others, [*others, *answer.paper.skeleton.definitions]]
            resets = [[name for name in names if name not in own] for names in resets]
        elif not set(broken) <= set(others):
            return  # the question is about the whole program, so the error is its own
        else:
            resets = [[name for name in others if name not in own]]
            # A subroutine that this point shares with another question may crash on its account.
            if own and (as_submitted := self._attempt(None)):
                failure = as_submitted.failure(point)
                resets += [others] if failure and failure[1].kind == "stopped" else []
        for names in resets:
            reset = [name for name in dict.fromkeys([*names, *broken]) if name not in borrowed]
            reset = [name for name in reset if name in answer.spellings]
            if reset or borrowed or answer.source.problem:
                yield Isolation(None, tuple(reset), borrowed)

    def _attempt(self, isolation: Isolation | None) -> Attempt | None:
        if isolation not in self._attempts:
            desk, answer = self._desk, self._answer
            build = (
                answer.isolated(isolation)
                if isolation
                else answer.as_submitted(pinned=desk.model.is_pinned)
            )
            if build is None:
                return None
            expected = desk.model.expected(self._question, isolation, desk.driver)
            self._attempts[isolation] = Attempt(
                self._question,
                expected,
                desk.runner,
                build,
                isolated=isolation is not None,
                replies=() if isolation else desk.replies,
            )
        return self._attempts[isolation]

    @cached_property
    def _foreign(self) -> Watches:
        watched = (label for each in self._desk.model.questions for label in each.watch)
        return Watches(label for label in watched if label not in self._question.watch)

    def _explained(
        self, point: Point, attempt: Attempt, script: Script, difference: Difference
    ) -> Finding:
        if difference.kind == "no chance":
            names = listed(name for name, _ in script.pins)
            values = listed((str(value) for _, value in script.pins), "with")
            reason = (
                f"Every run of your program goes the same way, and never as if {names} gave "
                f"{values}."
            )
            return Finding("missed", reason, point.hint or "Choose at random.", "no chance")
        answer, reading = self._answer, attempt.reading
        evidence = evidence_of(reading, script, difference, self._foreign)
        opening, wanted = after_typing(script, difference.step), attempt.expected.runs[script]
        right = wanted[min(difference.step, len(wanted) - 1)]
        if prompt := self._unanswered_prompt(attempt, script, difference):
            reason = (
                f"Your program asks {quoted(prompt)}, and the grader does not know what to type."
            )
            advice = (
                'Try the program yourself, or mark again with --reply "WORDS OF THE PROMPT=ANSWER".'
            )
            return Finding("review", reason, advice, "extra prompt", evidence=evidence)
        if difference.kind == "stopped":
            ending = reading.transcripts[script].ending
            if answer.source.problem and ending.name == "NameError":
                return self._desk.unrunnable(answer.source.problem)
            stop = stop_of(ending, answer, self._question.program.limits)
            reason = f"{opening}, your program {stop.what}."
            reason += "" if stop.outcome == "review" else f" It should have {what_was_due(right)}."
            advice = stop.advice or point.hint
            return Finding(stop.outcome, reason, advice, stop.cause, stop.place, evidence)
        reason = f"{opening}, {what_happened(difference, right)}."
        if difference.kind == "unreadable board":
            advice = "Give the marks if the boards in this run are right."
            return Finding("review", reason, advice, difference.kind, evidence=evidence)
        turn = reading.steps[script][difference.step].turns[-1]
        place = answer.place(turn.line, turn.file) if difference.kind == "asked" else None
        advice = self._never_called(attempt, script) or point.hint
        cause = f"{self._question.id} {difference.kind} {difference.label} / {difference.instead}"
        return Finding(
            "missed",
            reason,
            advice,
            cause,
            place or answer.place_of(self._own_changes(point)),
            evidence,
        )

    def _unanswered_prompt(self, attempt: Attempt, script: Script, difference: Difference) -> str:
        """An added prompt that took one of the script's inputs, so the run says nothing."""
        if difference.kind not in ("asked", "stopped"):
            return ""
        steps = attempt.reading.steps[script][: difference.step + 1]
        sites = {step.turns[-1].site for step in steps}
        for obstacle in obstacles(attempt):
            in_the_way = obstacle.step.turns[-1].site in sites
            if in_the_way and (
                obstacle.is_surely_extra or self._blocks_the_start(attempt, obstacle.at)
            ):
                return obstacle.step.prompt
        return ""

    def _blocks_the_start(self, attempt: Attempt, at: int) -> bool:
        """The source has the paper's first prompt, yet no run gets as far as showing it."""
        first = next(iter(attempt.expected.runs.values()))[0].step.prompt
        if at or not first.strip():
            return False
        watch = Watches([first.replace("*", " ").replace("{}", " ")])
        lines = {
            line
            for steps in attempt.reading.steps.values()
            for step in steps
            for line in step.lines
        }
        in_source = any(map(watch.in_line, facts.strings(self._answer.outline)))
        ends_oddly = {each.ending.name for each in attempt.reading.transcripts.values()} - {
            "",
            "ValueError",
        }
        return in_source and not ends_oddly and not any(map(watch.in_line, lines))

    def _never_called(self, attempt: Attempt, script: Script) -> str:
        answer, outline = self._answer, self._answer.outline
        did_nothing = len(attempt.reading.steps[script]) == 1
        names = [
            answer.spellings[name] for name in self._question.changes if name in answer.spellings
        ]
        names += [name for name in outline.definitions if did_nothing and "." not in name][::-1]
        idle = [name for name in names if not facts.is_called(outline, name)]
        if not idle or answer.source.problem or "__" in idle[0]:
            return ""
        return f"{idle[0]} is never called, so its code never runs. Call it from the main program."

    def _note_oddities(self, attempt: Attempt, point: Point) -> None:
        """Things that cost nothing, but that the student would want to know."""
        reading, notes = attempt.reading, self._desk.notes
        for script in point.scripts:
            if script not in reading.transcripts or reading.is_identical(script):
                continue
            turns = reading.transcripts[script].turns
            if any("\ufffd" in turn.output for turn in turns):
                notes["bytes"] = "Some output was not text, and is shown as \ufffd."
            wanted, steps = attempt.expected.runs[script], reading.steps[script]
            last = steps[len(wanted) - 1 :][:1]
            asks_on = not point.focus.only and wanted[-1].prompt is None and last
            prompt = last[0].unfinished_line if asks_on else ""
            if prompt.strip() and not is_farewell(prompt):
                notes["more input"] = (
                    "After the result, the program asks for more input than the test has: "
                    f"{quoted(prompt)}. That costs no marks."
                )


def _reach(
    point: Point, attempt: Attempt, script: Script, difference: Difference
) -> tuple[int, ...]:
    """How far an attempt got. The one that got furthest shows the student's own slip best."""
    passed = [each.inputs for each in point.scripts].index(script.inputs)
    return (
        passed,
        script.pins != point.scripts[0].pins,
        difference.step,
        not difference.derails,
        len(attempt.replies),
    )
