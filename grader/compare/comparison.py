"""Compares one run with the reference's, step by step, on what a point watches."""

from grader.compare.content import Content
from grader.compare.difference import Difference
from grader.compare.expected import ExpectedStep
from grader.compare.prompts import is_farewell
from grader.compare.reading import Reading
from grader.compare.steps import Step
from grader.model.paper import Focus, Script


def first_difference(reading: Reading, script: Script, focus: Focus) -> Difference | None:
    """What fails a point or, if the dialogue had gone astray before that, where it did."""
    if reading.is_identical(script):
        return None
    comparison = _Comparison(reading, script, focus)
    if "outcome" in focus.only:
        found = comparison.of_outcome()
        if found and found.step < len(reading.expected.runs[script]) - 1:
            return _Comparison(reading, script, Focus()).of_steps() or found
        return found
    found = comparison.of_steps()
    if found is None or not focus.only:
        return found
    whole = _Comparison(reading, script, Focus(frozenset(["prompts"]))).of_steps()
    return whole if whole and whole.step <= found.step else found


class _Comparison:
    def __init__(self, reading: Reading, script: Script, focus: Focus) -> None:
        self._reading, self._script, self._focus = reading, script, focus
        self._expected = reading.expected
        self._wanted, self._steps = reading.expected.runs[script], reading.steps[script]
        self._content = Content(reading, script, focus)
        self._ending = reading.transcripts[script].ending

    def of_steps(self) -> Difference | None:
        for at, (right, step) in enumerate(zip(self._wanted, self._steps, strict=False)):
            content = next(self._content.differences(at, right, step), None)
            if not step.waits and not self._ending.normal:
                return None if not content and self._was_done(at) else Difference("stopped", at)
            if not step.waits and right.prompt is not None:
                if content or self._watched_after(at):
                    return Difference(
                        "ended", at, right.prompt, right.step.request, told=self._content.told(at)
                    )
                return None
            if self._focus.covers("prompts", right.prompt or "") and not self._may_ask(right, step):
                instead = min(self._reading.prompts.labels(step), default="")
                return Difference(
                    "asked",
                    at,
                    right.prompt or "",
                    right.step.request,
                    step.request,
                    instead,
                    self._content.told(at),
                )
            if content:
                return content
        return next(self._content.file_differences(), None)

    def of_outcome(self) -> Difference | None:
        """Compare the result alone, on whichever step the student gives it."""
        at = max((at for at, each in enumerate(self._wanted) if each.shown), default=0)
        right, reading = self._wanted[at], self._reading
        if right.worded:
            places = [
                place
                for place, step in enumerate(self._steps)
                if (place or not at) and right.worded & self._rivalled(place, right)
            ][:1]
        else:
            places = [
                place
                for place, step in enumerate(self._steps)
                if any(reading.scores(each.label).given(step, right) for each in right.shown)
            ][-1:]
        last = len(self._steps) - 1
        if not places and not self._ending.normal:
            return Difference("stopped", last)
        place = places[0] if places else min(at, last)
        return next(self._content.differences(place, right, self._steps[place]), None)

    def _rivalled(self, at: int, result: ExpectedStep) -> set[str]:
        """The messages that a step gives or contradicts."""
        step, due = self._steps[at], self._wanted[min(at, len(self._wanted) - 1)]
        right = due if self._reading.asks_as_expected(due, step) else result
        given = self._reading.messages.given(step, right)
        return {
            *given,
            *(rival for label in given for rival in self._expected.meanings.rivals[label]),
        }

    def _watched_after(self, at: int) -> bool:
        return (
            self._focus.covers("prompts")
            or bool(self._script.files)
            or any(self._focus.covers(each.prompt or "") for each in self._wanted[at:])
            or any(
                (each.board and self._focus.covers("board"))
                or any(self._content.covers(shown.label) for shown in each.shown)
                for each in self._wanted[at + 1 :]
            )
        )

    def _was_done(self, at: int) -> bool:
        """Whether a crash came only after all that this point is about."""
        right = self._wanted[at]
        if not self._focus.only or (right.prompt is not None and self._watched_after(at)):
            return False
        # A loop that never gives the result has not finished, whatever the point watches.
        given = self._reading.messages.given(self._steps[at], right)
        return self._ending.kind != "limit" or (bool(right.worded) and right.worded <= given.keys())

    def _may_ask(self, right: ExpectedStep, step: Step) -> bool:
        if right.prompt is not None:
            return self._reading.asks_as_expected(right, step)
        if not step.waits:
            return True
        labels = self._reading.prompts.labels(step)
        gave_result = bool(self._reading.messages.given(step, right)) or any(
            self._reading.scores(each.label).given(step, right)
            for each in right.shown
            if each.numbers
        )
        if not labels:
            return gave_result or is_farewell(step.prompt) or not (step.prompt and right.shown)
        # Starting afresh after the result is "play again" without the question.
        first_asked = self._steps[0].turns[-1].site == step.turns[-1].site
        asked_only_first = all(each.prompt not in labels for each in self._wanted[-2:-1])
        by_a_menu = len(step.turns) > 1
        return (
            (gave_result or by_a_menu)
            and first_asked
            and (asked_only_first or len(self._wanted) == 2)
        )
