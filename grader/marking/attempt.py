"""One way of running a student's program on a question, and how far it gets."""

from collections.abc import Sequence
from functools import cached_property, partial

from grader.compare.comparison import first_difference
from grader.compare.difference import Difference
from grader.compare.expected import Expected
from grader.compare.prompts import prompt_by_its_words
from grader.compare.reading import Reading
from grader.marking.chance import lined_up
from grader.marking.running import Replies, Runner
from grader.model.paper import Focus, Point, Question, Script
from grader.sandbox.job import Build

PROMPTS = Focus(frozenset(["prompts"]))
_COURSE = Focus(frozenset(["prompts", "board"]))


class Attempt:
    def __init__(
        self,
        question: Question,
        expected: Expected,
        runner: Runner,
        build: Build,
        *,
        isolated: bool,
        replies: Replies = (),
        scripts: Sequence[Script] = (),
    ) -> None:
        """`scripts` narrows it to some of the question's."""
        self.scripts = scripts or question.scripts
        self.question, self.expected, self.runner, self.build = question, expected, runner, build
        self.isolated, self.replies = isolated, replies
        self._differences: dict[tuple[Script, Focus], Difference | None] = {}
        self._reading: Reading | None = None

    def with_replies(self, replies: Replies, scripts: Sequence[Script] = ()) -> "Attempt":
        parts = self.question, self.expected, self.runner, self.build
        return Attempt(*parts, isolated=self.isolated, replies=replies, scripts=scripts)

    @property
    def reading(self) -> Reading:
        # Not `cached_property`, whose lock in Python 3.11 would let only one thread run programs.
        self._reading = self._reading or self._read()
        return self._reading

    def _read(self) -> Reading:
        transcripts = self.runner.run_all(self.build, self.scripts, self.replies)
        run = partial(self.runner.run, self.build, replies=self.replies)
        points = [point for point in self.question.points if "outcome" in point.focus.only]
        open_ended = {script for point in points for script in point.scripts}
        return Reading(
            self.expected, lined_up(transcripts, self.expected.transcripts, run), open_ended
        )

    def difference(self, script: Script, focus: Focus) -> Difference | None:
        if (script, focus) not in self._differences:
            self._differences[script, focus] = first_difference(self.reading, script, focus)
        return self._differences[script, focus]

    def failure(self, point: Point) -> tuple[Script, Difference] | None:
        """The first of a point's runs that goes wrong."""
        kept = self.reading.transcripts
        for script in point.scripts:
            if script not in kept and point.every_pin:
                return script, Difference("no chance", 0)
            if script not in kept:
                script = next(each for each in kept if each.inputs == script.inputs)
            if difference := self.difference(script, point.focus):
                return script, difference
        return None

    @cached_property
    def progress(self) -> int:
        """How well the runs keep to the reference's course, by which replies are compared."""
        return sum(map(self._progress_on, self.reading.transcripts))

    def _progress_on(self, script: Script) -> int:
        wanted = self.expected.runs[script]
        # The course is told apart from the results, which a slip may get wrong all along it.
        course = self.difference(script, _COURSE if self.reading.board_reader else PROMPTS)
        on_course, all_right = (
            found.step if found else len(wanted)
            for found in (course, self.difference(script, Focus()))
        )
        word_for_word = sum(
            step.waits and right.prompt == prompt_by_its_words(step, self.expected)
            for right, step in zip(wanted[:on_course], self.reading.steps[script], strict=False)
        )
        return on_course + all_right + word_for_word
