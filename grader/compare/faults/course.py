"""Runs that ask again or start again, where the model answer goes on or ends."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property

from msgspec.structs import replace

from grader.compare.alignment import Alignment, Played, Turn
from grader.compare.difference import Difference
from grader.compare.expected import Expected, ExpectedStep
from grader.compare.reading.numbers import numbers
from grader.compare.reading.screen import pattern_of
from grader.compare.refusals import has_only_messages, refusals
from grader.model.paper import Script


def _turns_down(step: ExpectedStep, expected: Expected) -> bool:
    """Whether the model answer gives only a message, where it checks a move or works with it."""
    if not has_only_messages(step):
        return False
    replies = expected.replies_to(expected.question_of(step.answers))
    return step.labels <= refusals(expected) or any(not each.has_no_values for each in replies)


def _refusal_on(turn: Turn) -> str:
    return pattern_of(turn.wanted[-1].shown[0].line)


class CourseFaults:
    def __init__(
        self, expected: Expected, runs: Mapping[Script, Played], alignment: Alignment
    ) -> None:
        self._expected, self._runs, self._alignment = expected, runs, alignment

    def weighed(
        self, difference: Difference, script: Script, *, is_finished: bool
    ) -> Difference | None:
        """What it means that a run asked for something else, or did not end. None is no fault.

        A run `is_finished` if its last turn surely lacks no result.
        """
        turns = self._alignment.turns[script]
        if difference.kind == "ended" and turns and self._only_pauses_after(turns[-1]):
            return None
        if difference.kind == "ended" and turns and is_finished and self._gives_up(turns[-1]):
            return difference.in_doubt(f'May the program end after "{_refusal_on(turns[-1])}"?')
        if difference.kind != "asked" or not turns:
            return difference
        turn = turns[-1]
        is_over = is_finished and turn.wanted[-1].prompt is None
        starts_again = is_over and self._is_at_the_start(turn) and self._starts_afresh
        if starts_again and not self._ever_ends:
            return None  # it is played over and over, and each time is a whole right answer
        if self._gives_another_try(turn):
            if self._is_not_a_number(turn):
                return None
            return difference.in_doubt(f'May the program ask again after "{_refusal_on(turn)}"?')
        if is_finished and (earlier := self._goes_back_to(turn)):
            prompt, refusal = pattern_of(self._expected.asking[earlier].prompt), _refusal_on(turn)
            return difference.in_doubt(f'May the program go back to "{prompt}" after "{refusal}"?')
        if self._skips_the_way_out(turn):
            return None
        if starts_again or (is_over and turn.due):
            difference = replace(difference, kind="unending")
        if starts_again:
            return difference.in_doubt("May the program start again by itself when it is over?")
        return difference

    def _only_pauses_after(self, turn: Turn) -> bool:
        """Whether all that the model answer has left to do is to wait for Enter, and end."""
        replies = self._expected.replies_to(self._expected.question_of(turn.context[1]))
        is_a_pause = any(not step.typed[-1] for step in replies)
        return is_a_pause and not any(step.prompt or step.due for step in replies)

    def _gives_up(self, turn: Turn) -> bool:
        """Whether it too refuses a word in place of a number, and only does not ask again."""
        right = turn.wanted[-1]
        is_refused = self._expected.asks_again(right) and has_only_messages(right)
        return is_refused and bool(turn.step.lines) and self._is_not_a_number(turn)

    def _goes_back_to(self, turn: Turn) -> str:
        """The earlier question from which it takes things up, having refused a move too.

        Tasks say that a bad move is to be refused far more often than they say what comes next.
        """
        expected, right = self._expected, turn.wanted[-1]
        if not (right.prompt and _turns_down(right, expected) and self._says_something(turn)):
            return ""
        answered = expected.questions_in(turn.script)[: turn.at]
        if expected.question_of(right.prompt) not in answered:
            return ""
        asked = self._alignment.questions.get(turn.step.site, ())
        return next((each for each in asked if each in answered), "")

    def _says_something(self, turn: Turn) -> bool:
        """Whether it has a line that it did not have when it first came to this prompt."""
        first = [each.step for each in turn.earlier() if each.step.site == turn.step.site]
        return bool(first) and not set(turn.step.told) <= set(first[-1].told)

    def _skips_the_way_out(self, turn: Turn) -> bool:
        """Whether it starts its next round because it is bound as never asking "Again?"."""
        last = turn.wanted[-1]
        if last.prompt or not (turn.wanted[1:] and self._is_at_the_start(turn)):
            return False
        return self._expected.way_out_of(self._expected.question_of(last.answers) or "") is not None

    def _gives_another_try(self, turn: Turn) -> bool:
        """Whether it asks again where the model answer, which never does, only says no."""
        expected, right = self._expected, turn.wanted[-1]
        question = expected.question_of(right.answers)
        steps = expected.replies_to(question)
        if not (right.shown and right.has_no_values):
            return False
        is_the_moves_doing = not expected.transcripts[turn.script].by_chance and any(
            each.labels.isdisjoint(right.labels) for each in steps
        )
        if right.prompt and not is_the_moves_doing:
            return False
        if any(map(expected.asks_again, steps)):
            return False
        goes_on = any(each.prompt or not each.has_no_values for each in steps)
        is_asked = question in self._alignment.questions.get(turn.step.site, ())
        return is_asked and (goes_on or self._is_not_a_number(turn))

    def _is_not_a_number(self, turn: Turn) -> bool:
        """Whether the last input is a word, at a prompt that takes numbers."""
        moves = self._expected.moves[self._expected.question_of(turn.context[0]) or ""]
        are_numbers = [bool(numbers(move)) for move in moves]
        return 2 * sum(are_numbers) > len(moves) and not numbers(turn.wanted[-1].typed[-1])

    def _is_at_the_start(self, turn: Turn) -> bool:
        return turn.step.site == self._alignment.turns[turn.script][0].step.site

    @cached_property
    def _ever_ends(self) -> bool:
        return any(run.transcript.ending.kind == "finished" for run in self._runs.values())

    @cached_property
    def _starts_afresh(self) -> bool:
        """Whether to ask its first question again is a new game, and no loop that should end.

        It is if the model answer never comes back to that question, or if a new secret is drawn.
        """
        expected = self._expected
        opening = expected.question_of(expected.all_steps[0].prompt)
        later = (step for step in expected.all_steps if step.answers)
        if expected.watching.ending_apart:
            return False
        if not any(expected.question_of(step.prompt) == opening for step in later):
            return True
        for script, run in self._runs.items():
            ours, theirs = expected.transcripts[script], run.transcript
            draws_again = {0, len(theirs.turns) - 1} <= {each.turn for each in theirs.draws}
            keeps_its_secret = not any(each.turn for each in ours.draws)
            if ours.ending.kind == "finished" and draws_again and keeps_its_secret:
                return not self._ever_ends and not self._is_told_to_quit
        return False

    @cached_property
    def _is_told_to_quit(self) -> bool:
        """Whether some move ends the model answer whenever it is made."""
        ways: dict[object, list[bool]] = defaultdict(list)
        for step in self._expected.all_steps:
            ways[step.answers, step.typed[-1:]].append(step.prompt is None and not step.due)
        return any(all(each) for each in ways.values())
