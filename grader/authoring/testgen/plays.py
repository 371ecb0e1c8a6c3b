"""One run of the model answer, as the search for tests keeps it."""

from collections.abc import Iterator
from typing import NamedTuple

from grader.authoring.testgen.coverage import Covered, Goal
from grader.authoring.testgen.shapes import Standing
from grader.compare.reading.text import shape
from grader.model.paper import Script
from grader.model.transcript import Transcript, Turn

#: A place in the code that asks for input, and the words that it shows.
Asker = tuple[str, tuple[str, ...]]
#: Each input, with the place that it is meant for.
Plan = list[tuple[Asker, str]]


class Play(NamedTuple):
    script: Script
    transcript: Transcript
    plan: Plan
    covered: Covered
    standing: Standing = Standing()
    is_the_teachers: bool = False
    #: The rest of a teacher's test, where chance ended the game early.
    unread: tuple[str, ...] = ()

    def rank(self, goal: Goal | None = None) -> tuple[object, ...]:
        """Lower for a run that is a fairer and plainer test."""
        return (
            bool(self.standing.doubt),
            max(self.standing.reach, 1),
            self.covered.goals[goal] if goal else 0,
            not self.is_the_teachers,
            self.transcript.ending.kind != "finished",
            self.standing.reach,
            len(self.plan),
            len(self.script.draws),
            sum(len(text) for _, text in self.plan),
        )

    def exchanges(self) -> Iterator[tuple[Asker, str, str]]:
        """Each input, and all that was shown in reply."""
        outputs = [turn.output for turn in self.transcript.turns]
        replies = outputs[:1] * len(self.script.arguments) + outputs[1:]
        for (asker, text), reply in zip(self.plan, replies, strict=False):
            yield asker, text, reply

    def screen_at(self, at: int) -> tuple[str, ...]:
        """The lines that were shown just before one of the inputs."""
        turn = at - len(self.script.arguments)
        output = self.transcript.turns[turn].output if turn >= 0 else ""
        return tuple(line for line in output.split("\n") if line.strip())


def asker_of(turn: Turn) -> Asker:
    return turn.site, shape(turn.output.rstrip().rpartition("\n")[2])


def plan_of(script: Script, transcript: Transcript) -> Plan:
    given: Plan = [((f"argument {at}", ()), text) for at, text in enumerate(script.arguments)]
    return given + list(zip(map(asker_of, transcript.turns), transcript.inputs, strict=False))


def with_input(plan: Plan, at: int, text: str) -> Plan:
    return [*plan[:at], (plan[at][0], text), *plan[at + 1 :]]
