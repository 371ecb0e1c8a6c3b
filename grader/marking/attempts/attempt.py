"""One way of running a student's program on a question, and how far it gets."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from grader.compare.difference import Difference
from grader.compare.expected import Expected
from grader.compare.match import PROMPTS, first_difference
from grader.compare.prompts import prompt_by_its_words
from grader.compare.reading import Reading
from grader.compare.steps import as_one_step, steps_of
from grader.marking.attempts.chance import draws_for, lined_up
from grader.marking.attempts.running import Manner, Replies, next_input
from grader.marking.desk import Desk
from grader.model.paper import Focus, Point, Script
from grader.paper.key import WHOLE
from grader.python.code import Isolation
from grader.sandbox.job import Build

_COURSE = Focus(frozenset(["prompts", "board"]))


@dataclass(eq=False)
class Attempt:
    desk: Desk
    build: Build
    #: Which of the key's recordings it is compared with.
    way: str = WHOLE
    isolation: Isolation | None = None
    replies: Replies = ()
    #: Narrows it to some of the question's.
    scripts: Sequence[Script] = ()
    #: Its random draws are made to give what the reference's gave.
    forced: bool = False
    #: It takes the inputs in its own order, or all at once, so that turns cannot be compared.
    own_order: bool = False
    #: The reference's prompts in that order, where they are not told apart as they come.
    order: tuple[str, ...] = ()
    #: Its words say nothing of that order: only its results do.
    is_a_guess: bool = False
    _differences: dict[tuple[Script, Focus], Difference | None] = field(
        default_factory=dict, init=False
    )
    _reading: Reading | None = field(default=None, init=False)

    def with_replies(self, replies: Replies, scripts: Sequence[Script] = ()) -> "Attempt":
        return replace(self, replies=replies, scripts=scripts)

    @property
    def isolated(self) -> bool:
        return self.isolation is not None

    @property
    def keeps_main(self) -> bool:
        return not (self.isolation and self.isolation.own)

    @property
    def expected(self) -> Expected:
        return self.desk.expected(self.way, in_one_step=self.own_order)

    @property
    def reading(self) -> Reading:
        # Not `cached_property`, whose lock in Python 3.11 would let only one thread run programs.
        self._reading = self._reading or self._read()
        return self._reading

    def _read(self) -> Reading:
        question, runner = self.desk.question, self.desk.runner
        manners = {script: self._manner(script) for script in self.scripts or question.scripts}
        transcripts = lined_up(
            runner.run_each(self.build, manners),
            self.expected.transcripts,
            lambda script: runner.run(self.build, script, Manner(self.replies)),
        )
        if self.own_order:
            transcripts = {script: as_one_step(each) for script, each in transcripts.items()}
        points = [point for point in question.points if "outcome" in point.focus.only]
        return Reading(self.expected, transcripts, {each for p in points for each in p.scripts})

    def _manner(self, script: Script) -> Manner:
        manner = Manner(self.replies)
        if self.forced:
            own = self.desk.runner.run(self.build, script, manner).draws
            manner = manner._replace(draws=draws_for(own, self.expected.transcripts[script].draws))
        if self.order:
            return manner._replace(order=self._places(script))
        return manner._replace(prompts=self._prompts(script)) if self.own_order else manner

    def _places(self, script: Script) -> tuple[int, ...]:
        """Second tries stay with their question, and a second round stays after the first."""
        ranks, rank, rounds, asked = [], 0, 0, list[str]()
        for step in self.desk.expected(self.way).runs[script][: len(script.inputs)]:
            if step.prompt in self.order and [step.prompt] != asked[-1:]:
                if step.prompt in asked:
                    rounds, asked = rounds + 1, []
                asked.append(step.prompt)
                rank = self.order.index(step.prompt)
            is_past = step.prompt not in self.order and len(asked) == len(self.order)
            ranks.append((rounds, len(self.order) if is_past else rank))
        places = sorted(range(len(ranks)), key=ranks.__getitem__)
        return (*places, *range(len(ranks), len(script.inputs)))

    def asked_on(self, script: Script) -> list[str]:
        steps = steps_of(self.desk.runner.run(self.build, script, self._manner(script)))
        return [each.prompt for each in steps if each.waits]

    def _prompts(self, script: Script) -> tuple[str, ...]:
        run = self.desk.expected(self.way).runs[script]
        return tuple(each.step.prompt for each in run[: len(script.inputs)] if each.step.waits)

    def keeps_its_own_order(self) -> bool:
        """Whether it reads all at once, or asks the reference's questions in another order."""
        for script, steps in self.reading.steps.items():
            if any(step.turns[-1].reads_to_end for step in steps):
                return True
            prompts = self._prompts(script)
            at = next(
                (n for n, step in enumerate(steps) if next_input(prompts[n:], step.turns[-1])), None
            )
            # A prompt that is skipped, or not asked again, is a slip and not another order.
            if at is not None and steps[at].waits and prompts[at] not in prompts[:at]:
                turns = self.desk.runner.run(
                    self.build, script, Manner(self.replies, (), prompts)
                ).turns
                later = [turn for turn in turns[at + 1 :] if turn.waits]
                if any(not next_input([prompts[at], *prompts], each) for each in later):
                    return True
        return False

    def difference(self, script: Script, focus: Focus) -> Difference | None:
        if (script, focus) not in self._differences:
            self._differences[script, focus] = first_difference(self.reading, script, focus)
        return self._differences[script, focus]

    def failure(self, point: Point) -> tuple[Script, Difference] | None:
        """The first of a point's runs that is wrong or, failing that, in doubt."""
        kept, doubt = self.reading.transcripts, None
        for script in point.scripts:
            if script not in kept and point.every_pin:
                return script, Difference("no chance", 0)
            if script not in kept:
                script = next(each for each in kept if each.inputs == script.inputs)
            if difference := self.difference(script, point.focus):
                if not difference.unsure:
                    return script, difference
                doubt = doubt or (script, difference)
        return doubt

    @property
    def runs_right(self) -> int:
        found = (self.difference(each, Focus()) for each in self.reading.transcripts)
        return sum(each is None or each.unsure for each in found)

    @cached_property
    def progress(self) -> int:
        """How well the runs keep to the reference's course, by which replies are compared."""
        return sum(map(self._progress_on, self.reading.transcripts))

    def _progress_on(self, script: Script) -> int:
        wanted = self.expected.runs[script]
        # The course is told apart from the results, which a slip may get wrong all along it.
        course = self.difference(script, _COURSE if self.reading.board_reader else PROMPTS)
        on_course, all_right = (
            found.step if found and not found.unsure else len(wanted)
            for found in (course, self.difference(script, Focus()))
        )
        word_for_word = sum(
            step.waits and right.prompt == prompt_by_its_words(step, self.expected)
            for right, step in zip(wanted[:on_course], self.reading.steps[script], strict=False)
        )
        return on_course + all_right + word_for_word
