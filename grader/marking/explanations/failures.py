"""Explains why a run failed a point, or says that the grader could not follow it."""

from typing import NamedTuple

from grader.compare.difference import Difference
from grader.compare.match import PROMPTS
from grader.compare.prompts import prompt_by_its_words
from grader.compare.text import find, shape, words
from grader.compare.watching import Watches
from grader.marking.attempts.attempt import Attempt
from grader.marking.attempts.navigation import obstacles
from grader.marking.desk import Desk, Finding
from grader.marking.explanations.endings import stop_of
from grader.marking.explanations.evidence import evidence_of
from grader.marking.explanations.sentences import after_typing, quoted, what_happened, what_was_due
from grader.model.paper import Focus, Point, Script
from grader.model.result import Evidence
from grader.model.wording import listed
from grader.python import facts
from grader.python.outline import Outline


class Failure(NamedTuple):
    attempt: Attempt
    script: Script
    difference: Difference

    def reach(self, point: Point) -> tuple[int, ...]:
        """How far the attempt got. The one that got furthest shows the student's own slip best."""
        return (
            self.difference.unsure,
            bool(self.attempt.order),
            not self.attempt.own_order,
            bool(self.attempt.replies) or not self.attempt.keeps_main,
            [each.inputs for each in point.scripts].index(self.script.inputs),
            self.script.pins != point.scripts[0].pins,
            self.difference.step,
            not self.difference.derails,
            len(self.attempt.replies),
        )


def explained(point: Point, failure: Failure) -> Finding:
    attempt, script, difference = failure
    desk = attempt.desk
    if difference.kind == "no chance":
        wanted = listed(f"{name} gave {value}" for name, value in script.pins)
        reason = f"Every run of your program goes the same way, and never as if {wanted}."
        return Finding("missed", reason, point.hint or "Choose at random.", "no chance")
    question, code, reading = desk.question, desk.code, attempt.reading
    watched = (label for each in desk.key.beside(question) for label in each.watching.labels)
    foreign = Watches(label for label in watched if label not in question.watching.labels)
    evidence = evidence_of(reading, script, difference, foreign)
    if prompt := _unanswered_prompt(failure):
        return cannot_answer(prompt, evidence)
    if _skips_an_opening_prompt(failure, desk):
        reason = (
            f"Your program does not ask {quoted(difference.expected)} as the skeleton does, so "
            "the tests' inputs no longer fit it."
        )
        advice = "Try the program yourself, and give the marks if it does this."
        return Finding("review", reason, advice, "prompt left out", evidence=evidence)
    typed = len(script.inputs) if attempt.own_order else difference.step
    opening, run = after_typing(script, typed), attempt.expected.runs[script]
    right = run[min(difference.step, len(run) - 1)]
    if difference.kind == "stopped":
        ending = reading.transcripts[script].ending
        if code.source.problem and ending.name == "NameError":
            return desk.unrunnable(code.source.problem)
        stop = stop_of(ending, code)
        reason = f"{opening}, your program {stop.what}."
        reason += "" if stop.outcome == "review" else f" It should have {what_was_due(right)}."
        advice = stop.advice or point.hint
        return Finding(stop.outcome, reason, advice, stop.cause, stop.place, evidence)
    is_free = not any(difference.label in each.wording for each in question.points)
    reason = f"{opening}, {what_happened(difference, right, in_own_words=is_free)}."
    if difference.kind == "unreadable board":
        advice = "Give the marks if the boards in this run are right."
        return Finding("review", reason, advice, difference.kind, evidence=evidence)
    if not difference.unsure and _draws_in_its_own_way(failure):
        reason = (
            f"{opening}, your program had made its random choices in another way than the model "
            "answer, so the two cannot be compared."
        )
        advice = "Give the marks if the run is right for the choices that it made."
        return Finding("review", reason, advice, "own chance", evidence=evidence)
    if difference.unsure:
        advice = "Give the marks if the student's words give the same result."
        cause = f"unsure: {difference.label} / {' '.join(shape(difference.actual))}"
        return Finding("review", reason, advice, cause, evidence=evidence)
    return Finding(
        "missed",
        reason,
        _never_called(failure, desk) or point.hint,
        f"{question.id} {difference.kind} {difference.label} / {difference.instead}",
        evidence=evidence,
    )


def cannot_answer(prompt: str, evidence: Evidence | None = None) -> Finding:
    reason = f"Your program asks {quoted(prompt)}, and the grader does not know what to type."
    advice = 'Try the program yourself, or mark again with --reply "WORDS OF THE PROMPT=ANSWER".'
    return Finding("review", reason, advice, "extra prompt", evidence=evidence)


def in_another_order(attempt: Attempt, script: Script) -> Finding:
    asked = [quoted(each) for each in attempt.asked_on(script)[: len(attempt.order)]]
    reason = (
        f"Your program is right if {listed(asked)} mean {listed(map(quoted, attempt.order))}, "
        "in that order, and wrong if it asks in the paper's order."
    )
    advice = "Give the marks if the student's questions mean that."
    return Finding("review", reason, advice, f"unsure: order / {list(map(shape, asked))}")


def _unanswered_prompt(failure: Failure) -> str:
    """An added prompt that took one of the script's inputs, so that the run proves nothing."""
    attempt, script, difference = failure
    if difference.kind not in ("asked", "stopped"):
        return ""
    sites = {step.turns[-1].site for step in attempt.reading.steps[script][: difference.step + 1]}
    for other, steps in attempt.reading.steps.items():
        if not attempt.difference(other, Focus()):
            sites -= {step.turns[-1].site for step in steps}
    in_the_way = (each for each in obstacles(attempt) if each.step.turns[-1].site in sites)
    return next((each.step.prompt for each in in_the_way if each.is_surely_extra), "")


def _draws_in_its_own_way(failure: Failure) -> bool:
    """Whether it drew at random, but not in a way that can be lined up with the reference's."""
    attempt, script, difference = failure
    theirs, ours = attempt.reading.transcripts[script], attempt.expected.transcripts[script]
    if not (theirs.by_chance and ours.by_chance) or script.pins or attempt.runs_right:
        return False
    own, due = ([d for d in each.draws if d.turn <= difference.step] for each in (theirs, ours))
    if not due:
        return not ours.draws and not difference.derails  # it shuffled, say, which cannot be forced
    kinds = [[type(draw.value) for draw in each[:1]] for each in (own, due)]
    return kinds[0] != kinds[1] and not (theirs.draws and not own)


def _skips_an_opening_prompt(failure: Failure, desk: Desk) -> bool:
    """Whether every run loses its way at one of the skeleton's prompts, which is not there."""
    attempt, script, difference = failure
    if difference.kind != "asked" or not difference.instead:
        return False
    step = attempt.reading.steps[script][difference.step]
    if prompt_by_its_words(step, attempt.expected) != difference.instead:
        return False
    found = (attempt.difference(each, PROMPTS) for each in attempt.reading.transcripts)
    if not all(each and each.step == difference.step for each in found):
        return False

    def has_it(outline: Outline) -> bool:
        texts = (words(text) for text in facts.strings(outline))
        return any(len(text) > 3 and find(text, words(difference.expected)) for text in texts)

    skeleton = desk.code.paper.skeleton
    # A prompt that is in the source but not asked is a slip of the logic.
    return has_it(skeleton) and not has_it(desk.code.outline)


def _never_called(failure: Failure, desk: Desk) -> str:
    code, outline, attempt = desk.code, desk.code.outline, failure.attempt
    did_nothing = len(attempt.reading.steps[failure.script]) == 1
    names = [code.spellings[name] for name in desk.question.changes if name in code.spellings]
    names += [name for name in outline.definitions if did_nothing and "." not in name][::-1]
    idle = [name for name in names if "__" not in name and not facts.is_called(outline, name)]
    if not idle or code.source.problem:
        return ""
    return f"{idle[0]} is never called, so its code never runs. Call it from the main program."
