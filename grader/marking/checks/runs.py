"""Checks that run the whole program: its dialogue, the form of its numbers, and its chance."""

from collections.abc import Iterator
from dataclasses import replace

from grader.compare.match import first_misformed
from grader.marking.attempts.attempt import Attempt
from grader.marking.attempts.chance import stray, unlike_draws
from grader.marking.attempts.isolation import isolations
from grader.marking.attempts.navigation import held_up_at, navigated
from grader.marking.attempts.ordering import reordered
from grader.marking.attempts.running import Replies
from grader.marking.desk import EARNED, Desk, Finding
from grader.marking.explanations.evidence import screen_of
from grader.marking.explanations.failures import Failure, cannot_answer, explained, in_another_order
from grader.model.paper import Focus, Point
from grader.model.result import Screen
from grader.model.transcript import Draw
from grader.model.wording import printable
from grader.paper.key import WHOLE
from grader.python.code import Isolation


class RunChecks:
    def __init__(self, desk: Desk, *, eases: bool = True) -> None:
        """A faulty version of the reference has no prompts of its own, so needs no easing."""
        self._eases = eases
        self._desk, self._question, self._code = desk, desk.question, desk.code
        self._plain: dict[tuple[Isolation | None, str], Attempt] = {}
        self._eased: dict[Attempt, list[Attempt]] = {}
        self._held_up_at: dict[Attempt, str] = {}
        self._judged_on: dict[str, Attempt] = {}

    def checks(self, point: Point) -> Iterator[Finding]:
        if not (point.scripts or point.format or point.draws):
            return
        changes = self._question.changes and self._question.changes_for(point)
        if changes and (problem := self._code.problem_in(changes)):
            yield self._desk.unrunnable(problem)
        if point.scripts:
            yield self._dialogue(point)
        if point.format:
            yield self._format(point)
        if point is self._point_for_draws():
            yield self._draws(point)

    def attempts(self, point: Point) -> Iterator[Attempt]:
        """Every way of running the program, the cheapest and most faithful first."""
        desk, plain, crashed = self._desk, [], False
        for way in () if self._code.source.problem else desk.recording.runs:
            if way == WHOLE or way.startswith("alternative"):
                plain.append(self._attempt(None, way))
                yield plain[-1]
        if plain and (failure := plain[0].failure(point)):
            crashed = failure[1].kind == "stopped"
        beside = desk.key.beside(self._question)
        for own, model in isolations(self._question, point, beside, self._code, crashed=crashed):
            plain.append(self._attempt(own, model.name))
            yield plain[-1]
        for attempt in plain if self._eases else ():
            if attempt not in self._eased:
                # Added prompts are in the same places however much of the skeleton is put back.
                known = [each.replies for each in self._eased.get(plain[0], ())][-1:]
                self._eased[attempt] = list(_eased(attempt, *known))
            yield from self._eased[attempt]

    def fairest_attempt(self, point: Point) -> Attempt | None:
        """The one on which its runs are judged."""
        if point.scripts:
            self._dialogue(point)
        return self._judged_on.get(point.id)

    def screens(self, point: Point) -> tuple[Screen, ...]:
        if not (attempt := self._judged_on.get(point.id)):
            return ()
        runs = attempt.reading.transcripts
        return tuple(screen_of(runs[script]) for script in point.scripts if script in runs)

    def _attempt(self, isolation: Isolation | None, way: str) -> Attempt:
        if (isolation, way) not in self._plain:
            build = self._code.build(isolation)
            self._plain[isolation, way] = Attempt(self._desk, build, way, isolation)
        return self._plain[isolation, way]

    def _dialogue(self, point: Point) -> Finding:
        failures, prompt, guess = [], "", None
        for attempt in self.attempts(point):
            if attempt not in self._held_up_at:
                self._held_up_at[attempt] = held_up_at(attempt)
            if self._held_up_at[attempt]:
                prompt = self._held_up_at[attempt]
            elif failure := attempt.failure(point):
                failures.append(Failure(attempt, *failure))
            elif attempt.is_a_guess:
                guess = guess or attempt
            else:
                self._judged_on[point.id] = attempt
                return Finding("earned", isolated=attempt.isolated)
        if guess:
            self._judged_on[point.id] = guess
            return in_another_order(guess, point.scripts[0])
        if not failures:
            return (
                cannot_answer(prompt)
                if prompt
                else self._desk.unrunnable(self._code.source.problem)
            )
        furthest = max(failures, key=lambda each: each.reach(point))
        self._judged_on[point.id] = furthest.attempt
        return explained(point, furthest)

    def best_attempt(self, point: Point) -> Attempt | None:
        """The attempt on which most of the question's runs go right."""
        best = None
        for attempt in self.attempts(point):
            best = attempt if not best or attempt.runs_right > best.runs_right else best
            if best.runs_right == len(best.reading.transcripts):
                break
        return best

    def _format(self, point: Point) -> Finding:
        if not (attempt := self.best_attempt(point)):
            return self._desk.unrunnable(self._code.source.problem)
        if found := first_misformed(attempt.reading, point.format):
            return explained(point, Failure(attempt, *found))
        return Finding("earned", isolated=attempt.isolated)

    def _point_for_draws(self) -> Point | None:
        """The one that a wrong range costs: the paper's choice, or the first that draws."""
        runs = dict(zip(self._question.scripts, self._desk.recording.runs[WHOLE], strict=True))
        points = self._question.points
        drawing = (each for each in points if any(runs[script].draws for script in each.scripts))
        return next((each for each in points if each.draws), None) or next(drawing, None)

    def _draws(self, point: Point) -> Finding:
        if not (best := self.best_attempt(point)):
            return self._desk.unrunnable(self._code.source.problem)
        plain = replace(best, forced=False) if best.forced else best
        if point.draws and not any(each.by_chance for each in plain.reading.transcripts.values()):
            reason = "Your program draws no random numbers in any of the runs."
            return Finding("missed", reason, point.hint or "Choose at random.", "no chance")
        if not (unlike := _unlike_draws(plain)):
            return EARNED
        theirs, ours = unlike
        # Other numbers are no fault if the program makes the reference's out of them, as
        # `randint(0, 5) + 1` does. Forcing the reference's on it then makes it worse.
        is_near = abs(theirs.low - ours.low) <= 1 and abs(theirs.high - ours.high) <= 1
        if not best.forced and not (
            is_near and 0 < plain.runs_right <= replace(plain, forced=True).runs_right
        ):
            return EARNED
        lacking, extra = stray(ours, theirs), stray(theirs, ours)
        faults = [f"{lacking} never comes up"] if lacking is not None else []
        faults += [f"{extra} can come up, but should not"] if extra is not None else []
        reason = printable(f"In your random choice, {' and '.join(faults)}.")
        advice = point.hint or (
            "Check the list that you choose from."
            if theirs.options
            else "randint(a, b) includes b, but randrange(a, b) stops just before it."
        )
        return Finding("missed", reason, advice, f"range {faults}", self._code.place(theirs.line))


def _eased(attempt: Attempt, replies: Replies = ()) -> Iterator[Attempt]:
    """The same build, played to in whichever other ways its runs call for."""
    if _unlike_draws(attempt):
        forced = replace(attempt, forced=True)
        if forced.progress > attempt.progress:
            attempt = forced
            yield attempt
    yield from reordered(attempt)
    if attempt.keeps_its_own_order():
        yield replace(attempt, own_order=True)
    start = attempt.with_replies(replies) if replies and attempt.keeps_main else attempt
    if (further := navigated(start)) is not attempt:
        yield further
        if _unlike_draws(further) and not further.forced:
            yield replace(further, forced=True)


def _unlike_draws(attempt: Attempt) -> tuple[Draw, Draw] | None:
    """Among those made before a run went wrong, since after that other draws may be due."""
    for script, transcript in attempt.reading.transcripts.items():
        due = attempt.expected.transcripts[script].draws
        if due and (unlike := unlike_draws(transcript.draws, due)):
            wrong = attempt.difference(script, Focus())
            if not wrong or unlike[1].turn <= wrong.step or attempt.own_order:
                return unlike
    return None
