"""Makes up inputs for a program by typing at its prompts, at random but repeatably."""

import ast
import random
import re
from collections import defaultdict
from collections.abc import Sequence

from msgspec.structs import replace

from grader.compare.text import shape
from grader.marking.model_answer import ModelAnswer
from grader.model.paper import Script
from grader.model.transcript import Ending, Transcript, Turn
from grader.sandbox.driver import Driver
from grader.sandbox.job import Job

_WALKS = 240
_INPUTS_BEYOND_A_TEST = 8
# A reference may loop for ever on inputs that are no part of its task.
_MOST_LIMITS_REACHED = 20
_SHARE_OF_THE_TIME = 0.04
_PANGRAM = "Five quacking zephyrs jolt my wax bed"
_INTEGER = re.compile(r"-?\d{1,12}")
_DECIMAL = re.compile(r"-?\d{1,12}\.\d{1,6}")


def explore(
    model: ModelAnswer, tests: Sequence[Script], driver: Driver
) -> dict[Script, Transcript]:
    """The reference's runs on inputs near the tests and far from them; the shortest first.

    Inputs on which the reference crashes are no part of the task, and are left out.
    """
    explorer = _Explorer(model, driver)
    for test in tests:
        explorer.follow(test)
    for number in range(_WALKS if tests else 0):
        if explorer.limits_reached > _MOST_LIMITS_REACHED:
            break
        explorer.wander(tests[number % len(tests)])
    return dict(sorted(explorer.runs.items(), key=lambda run: len(run[0].inputs)))


class _Explorer:
    def __init__(self, model: ModelAnswer, driver: Driver) -> None:
        self._model, self._driver = model, driver
        self._random = random.Random(0)
        self._limits, self.limits_reached = model.program.limits, 0
        self.runs: dict[Script, Transcript] = {}
        #: What has been typed without harm at each place in the code, and at each prompt.
        self._typed: dict[object, list[str]] = defaultdict(list)
        self._numbers, self._words = _constants(model.parsed.reference.nodes)
        #: Runs that showed something new, and so are worth going on from.
        self._novel: list[Script] = []
        self._seen: set[object] = set()

    def follow(self, test: Script) -> None:
        transcript = self._run(test, test.inputs, len(test.inputs))
        for turn, following in zip(transcript.turns, transcript.turns[1:], strict=False):
            for key in (turn.site, _prompt(turn)):
                self._typed[key].append(following.typed or "")

    def wander(self, test: Script) -> None:
        chance = self._random
        start = chance.choice(self._novel) if self._novel and chance.random() < 0.4 else test
        inputs: list[str | None] = list(start.inputs)
        way = chance.random()
        if inputs and way < 0.3:
            inputs[chance.randrange(len(inputs))] = None
        elif way < 0.75:
            inputs = inputs[: chance.randint(0, len(inputs))]
        elif way < 0.9:
            inputs = []
        longest = len(start.inputs) + chance.randint(1, _INPUTS_BEYOND_A_TEST)
        self._run(replace(start, pins=test.pins), inputs, longest)

    def _run(self, like: Script, inputs: Sequence[str | None], longest: int) -> Transcript:
        typed: list[str] = []

        def typist(turn: Turn) -> tuple[str, bool] | None:
            if len(typed) >= longest:
                return None
            planned = inputs[len(typed)] if len(typed) < len(inputs) else None
            typed.append(self._invent(turn, typed) if planned is None else planned)
            return typed[-1], False

        model = self._model
        job = Job(model.answer.build(), self._limits, like.seed, dict(like.pins), like.files)
        transcript = self._driver.run(job, typist)
        if transcript.ending.kind == "limit":
            self.limits_reached += 1
            full = model.program.limits
            self._limits = replace(full, cpu_seconds=full.cpu_seconds * _SHARE_OF_THE_TIME)
        script = replace(like, inputs=tuple(typed))
        if transcript.ending.normal:
            self.runs[script] = transcript
            lines = {shape(line) for turn in transcript.turns for line in turn.output.split("\n")}
            if not lines <= self._seen:
                self._seen |= lines
                self._novel.append(script)
        elif typed and not like.files:
            shorter = replace(transcript, turns=transcript.turns[:-1], ending=Ending("waiting"))
            self.runs[replace(script, inputs=script.inputs[:-1])] = shorter
        return transcript

    def _invent(self, turn: Turn, earlier: list[str]) -> str:
        chance = self._random
        usual = self._typed.get(turn.site) or self._typed.get(_prompt(turn)) or []
        pool = usual or [*map(str, self._numbers), *self._words, "1"]
        like, way = chance.choice(pool), chance.random()
        if way < 0.35:
            return like
        if _INTEGER.fullmatch(like) or _DECIMAL.fullmatch(like):
            return self._invent_number(like, earlier)
        if way < 0.7 and self._words:
            return chance.choice(self._words)
        length = chance.choice(
            [len(like) - 1, len(like) + 1, *(n for n in self._numbers if 0 <= n < 40)]
        )
        stretched = (like * 40)[: max(int(length), 0)]
        letters = "".join(chance.choices("abeiouzABEZ0179", k=len(stretched)))
        shuffled = "".join(chance.sample(like, len(like)))
        plain = [like.swapcase(), like.lower(), like[::-1], shuffled, stretched, letters, "Z", ""]
        # Every letter, in both cases, where the tests type more than one word.
        return chance.choice(plain + [_PANGRAM, _PANGRAM.upper()] * (" " in like))

    def _invent_number(self, like: str, earlier: list[str]) -> str:
        chance = self._random
        before = [int(each) for each in earlier if _INTEGER.fullmatch(each)]
        own = int(like) if _INTEGER.fullmatch(like) else float(like)
        kinds: list[Sequence[float]] = [
            self._numbers or [0],
            before or [own],
            before[:1] or [own],
            [own],
            [-3, 0, 0, 10, 100, chance.randrange(2000)],
        ]
        value = chance.choice(chance.choices(kinds, [5, 2, 1, 1, 1])[0]) + chance.choice(
            [-1, 0, 0, 1]
        )
        return str(round(value, 6)) if isinstance(own, float) else str(int(value))


def _prompt(turn: Turn) -> tuple[str, ...]:
    return shape(turn.output.rstrip().rpartition("\n")[2])


def _constants(nodes: Sequence[ast.AST]) -> tuple[list[float], list[str]]:
    """The numbers in a program, and the words that it could be comparing an input with."""
    values = [node.value for node in nodes if isinstance(node, ast.Constant)]
    numbers = [
        each for each in values if isinstance(each, int | float) and not isinstance(each, bool)
    ]
    texts = [
        each for each in values if isinstance(each, str) and re.fullmatch(r"[^\s_]{1,12}", each)
    ]
    numbers += [int(each) for each in texts if _INTEGER.fullmatch(each)]
    return list(dict.fromkeys(numbers)), list(dict.fromkeys(texts))
