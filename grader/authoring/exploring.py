"""Searches for inputs that take the model answer down each branch and to each boundary.

The search is bounded by a count of runs, and is the same every time.
"""

from collections import defaultdict, deque
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise
from random import Random
from typing import NamedTuple

from msgspec.structs import replace

from grader.authoring.coverage import MOST_STEPS, Covered, Goal, Probed
from grader.authoring.shapes import NEGATIVE, Shape, Standing, fields, is_number
from grader.compare.text import shape, words
from grader.marking.running import own_feeds
from grader.model.paper import Script
from grader.model.transcript import END_OF_INPUT, Transcript, Turn
from grader.python.code import Code
from grader.python.literals import literals_of
from grader.sandbox.driver import Driver, Typist
from grader.sandbox.job import Job

_RANDOM_RUNS = 350
_AIMED_RUNS, _MORE_FOR_EACH_PROBE = 400, 6
_INPUTS_BEYOND_A_TEST = 10
_MOST_FIELDS_AIMED = 12
_MOST_TIME_OUTS = 5
_SEEDS = 60
_LONGEST_INPUT = 200

#: A place in the code that asks for input, and the words that it shows.
Asker = tuple[str, tuple[str, ...]]
Plan = list[tuple[Asker, str]]


class Trial(NamedTuple):
    script: Script
    transcript: Transcript
    plan: Plan
    covered: Covered
    standing: Standing
    is_the_teachers: bool = False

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
            sum(len(text) for _, text in self.plan),
        )


class Explorer:
    def __init__(
        self, model: Code, driver: Driver, lines: Collection[int], foreign: Collection[int] = ()
    ) -> None:
        """It looks hardest at the decisions on `lines`, and keeps clear of `foreign` ones."""
        self._foreign = set(foreign)
        self.probed, self._driver, self._lines = Probed(model), driver, lines
        self.literals, self._limits = literals_of(model.outline), model.paper.program.limits
        self._chance, self._steps = Random(0), MOST_STEPS
        self.trials: dict[Script, Trial] = {}
        self.best: dict[Goal, Trial] = {}
        self.stopped_short = self.ends = False
        self._shapes: dict[object, Shape] = {}
        self._sites: set[str] = set()
        self._tried: set[object] = set()
        self._novel: deque[Trial] = deque()
        self._runs = self._time_outs = self._longest = 0
        #: The ways in which the teacher's tests are refused, and what they are told.
        self._refusals: set[object] = set()
        self._replies: set[tuple[Asker, str]] = set()
        self._rebuffs: set[tuple[Asker, str]] = set()

    def explore(self, tests: Sequence[Script], effort: int = 1) -> None:
        self._learn_from(tests)
        budget = effort * (_AIMED_RUNS + _MORE_FOR_EACH_PROBE * len(self.probed.probes))
        own = list(self.trials.values())
        for number in range(effort * _RANDOM_RUNS if own else 0):
            while self._novel and self._runs - number < budget:
                base = self._novel.popleft()
                if any(each is base for each in self.best.values()) or base.is_the_teachers:
                    self._aim_from(base, budget + number)
            if self._time_outs > _MOST_TIME_OUTS:
                break
            aimed = [each for goal, each in self.best.items() if self.is_wanted(goal)]
            fair = [each for each in aimed if not each.standing.doubt and each.standing.reach < 2]
            self._wander(self._chance.choice(fair if fair and number % 2 else own))
        self.stopped_short = bool(self._novel) or self._time_outs > _MOST_TIME_OUTS

    def is_wanted(self, goal: Goal) -> bool:
        return self.probed.probes[goal.probe].line in self._lines

    def is_tested(self, asker: Asker, text: str) -> bool:
        """Whether it is a choice that one of the teacher's tests makes, however that is typed."""
        own = self._shape(asker)
        return any(text in own.retyped_alike(each) for each in own.examples)

    def near_misses(self, asker: Asker, text: str) -> Iterator[tuple[int, bool, bool]]:
        """The tests from which it differs in one letter, and whether that is at either end."""
        for number, example in enumerate(self._shape(asker).examples):
            if len(example) == len(text) > 3 and text.isalpha():
                places = [at for at in range(len(text)) if text[at] != example[at]]
                if len(places) == 1:
                    yield number, places == [0], places == [len(text) - 1]

    def follow(self, script: Script) -> Trial:
        """One script exactly as it is written."""
        left = iter(script.inputs)
        transcript = self._run(
            script, lambda _: None if (t := next(left, None)) is None else (t, False)
        )
        if transcript.ending.name == "cpu_seconds" and self._steps:
            self._steps = 0  # the model answer has that much to do
            return self.follow(script)
        covered = self.probed.covered(transcript.notes)
        return Trial(script, transcript, _plan_of(script, transcript), covered, Standing(), True)

    def _learn_from(self, tests: Sequence[Script]) -> None:
        trials = [self.follow(each) for each in tests]
        self.ends = any(each.transcript.ending.kind == "finished" for each in trials)
        examples: dict[object, list[str]] = defaultdict(list)
        for asker, text in (each for trial in trials for each in trial.plan):
            for key in (asker, *filter(None, asker)):
                examples[key].append(text)
        self._sites = {"", *(turn.site for trial in trials for turn in trial.transcript.turns)}
        named = _choices_named(trials, self.literals.options)
        self.literals = self.literals._replace(options=[*self.literals.options, *named])
        self._shapes = {key: Shape(each, self.literals) for key, each in examples.items()}
        replies: dict[object, set[tuple[Asker, str]]] = defaultdict(set)
        for trial in trials:
            self._longest = max(self._longest, len(trial.plan))
            self._refusals |= self._refusals_in(trial)
            for asker, text, reply in _replies(trial):
                replies[asker, self._shapes[asker].pattern(text)].add((asker, reply))
            self._foreign -= self._branches_in(trial)
            self._keep(trial)
            self._novel.append(trial)
        self._replies = set[tuple[Asker, str]]().union(*replies.values())
        # What the model says, and ends with, to a test that is not laid out as most are.
        usual = max(replies, key=lambda each: len(replies[each]), default=None)
        self._rebuffs = {
            min(found) for key, found in replies.items() if key != usual and len(found) == 1
        }

    def _shape(self, asker: Asker, before: Sequence[tuple[Asker, str]] = ()) -> Shape:
        for key in (asker, asker[0], asker[1]):
            if key in self._shapes:
                return self._shapes[key]
        # No test gets here. It may be the last question again, or one for some small number.
        like = self._shape(before[-1][0]).examples if before else []
        return self._shapes.setdefault(asker, Shape(["3", "12", *like], self.literals))

    def _aim_from(self, base: Trial, budget: int) -> None:
        """Put in place of each input what the model compares it with."""
        self._play(base.script, list(dict(base.plan).items()))  # without the inputs it refused
        places = range(len(base.plan))
        for at in places if len(places) <= _MOST_FIELDS_AIMED else [*places[:4], *places[-4:]]:
            asker, text = base.plan[at]
            own = self._shape(asker)
            for other in self._compared_with(base, own, text):
                if self._runs < budget:
                    self._once((asker, other, base.script.seed), base, at, other)
            for other in own.with_options(text) if text != END_OF_INPUT else ():
                if self._runs < budget:
                    self._once(
                        (asker, frozenset(fields(other)) - set(fields(text)), own.pattern(other)),
                        base,
                        at,
                        other,
                    )
            for other in own.retyped_alike(text) if base.is_the_teachers else ():
                self._once((asker, other), base, at, other)
            for place, field in enumerate(fields(text)[:_MOST_FIELDS_AIMED]):
                if is_number(field) and self._runs < budget:
                    self._solve(base, at, place)

    def _compared_with(self, base: Trial, own: Shape, text: str) -> Iterator[str]:
        pairs = [pair for note in base.covered.notes if note.way in "<=>N" for pair in note.values]
        for mine, other in (*pairs, *(pair[::-1] for pair in pairs)):
            if isinstance(other, str) and str(mine).casefold() == text.strip().casefold():
                yield other if other.isprintable() else text
            if mine == len(text) and type(other) is int and not own.has_fields(text):
                yield from (each for n in (0, -1, 1) for each in _resized(text, other + n))
            for at, field in enumerate(fields(text)):
                if is_number(field) and float(field) == mine and isinstance(other, int | float):
                    step = _step_of(field)
                    yield from (own.with_number(text, at, other + n * step) for n in (0, -1, 1))

    def _solve(self, base: Trial, at: int, place: int) -> None:
        """Move one number to where a value that is worked out from it meets a boundary."""
        asker, text = base.plan[at]
        own, field = self._shape(asker), fields(text)[place]
        value, step, before = float(field), _step_of(field), _gaps(base)
        if any(
            g.way == "=" and self.best[g] is base and self.is_wanted(g) for g in base.covered.goals
        ):
            for beside in (value - step, value + step):
                self._play(base.script, _with(base.plan, at, own.with_number(text, place, beside)))
        unmet = [
            probe
            for probe in before
            if self.is_wanted(Goal(probe, "="))
            and self.probed.probes[probe].kind == "order"
            and sum((asker, place, probe, n) in self._tried for n in range(3)) < 3
        ]
        stride = max(step, round(abs(value) / 8 / step) * step)
        moved = (
            self._play(
                base.script, _with(base.plan, at, own.with_number(text, place, value + stride))
            )
            if unmet
            else None
        )
        after = _gaps(moved) if moved else {}
        for probe in unmet:
            self._tried.add(
                next(key for n in range(3) if (key := (asker, place, probe, n)) not in self._tried)
            )
            slope = (after.get(probe, before[probe]) - before[probe]) / stride
            if slope and abs(target := value - before[probe] / slope) < 1e9:
                for n in (0, -1, 1):
                    other = own.with_number(text, place, target + n * step)
                    self._play(base.script, _with(base.plan, at, other))

    def _once(self, key: object, base: Trial, at: int, text: str) -> None:
        if key not in self._tried:
            self._tried.add(key)
            self._play(base.script, _with(base.plan, at, text))

    def _wander(self, base: Trial) -> None:
        chance, plan, script = self._chance, list(base.plan), base.script
        if base.transcript.by_chance and chance.random() < 0.5:
            script = replace(script, seed=chance.randrange(_SEEDS))
        for _ in range(chance.choice([1, 1, 2, len(plan)])):
            if not plan:
                break
            at, way = chance.randrange(len(plan)), chance.random()
            asker, text = plan[at]
            other = self._shape(asker).varied(text, chance)
            repeats = sum(each == asker for each, _ in plan) > 1
            if repeats and way < 0.03:
                plan[at:at] = [
                    (asker, chance.choice(self._shape(asker).examples[:2]))
                    for _ in range(_INPUTS_BEYOND_A_TEST - 1)
                ]
            elif repeats and way < 0.35:
                plan.insert(chance.randint(0, at), (asker, text if way < 0.12 else other))
            elif repeats and way < 0.5:
                del plan[at]
            elif repeats and way < 0.65:
                plan[:at] = [each for each in plan[:at] if each[0] != asker]
            else:
                plan[at] = asker, other
        self._play(script, plan)

    def _play(self, like: Script, plan: Plan) -> Trial | None:
        """Each input goes to the prompt that it was meant for, wherever that now comes."""
        if (key := (like.seed, like.pins, tuple(plan))) in self._tried:
            return None
        self._tried.add(key)
        given = [each for each in plan if each[0][0].startswith("argument")]
        left, typed = plan[len(given) :], list(given)

        def typist(turn: Turn) -> tuple[str, bool] | None:
            asker = _asker(turn)
            planned = next((each for each in left if each[0][0] == asker[0]), None)
            examples = self._shape(asker, typed).examples
            if len(typed) >= self._longest + _INPUTS_BEYOND_A_TEST:
                return None
            if planned:
                left.remove(planned)
                text = planned[1]
            elif not left and len(typed) >= len(plan) and not self.ends:
                return None
            else:
                # The last that a test typed here is the likeliest to lead on.
                is_first = len(typed) <= len(plan)
                text = examples[-1] if is_first else self._chance.choice(examples)
            typed.append((asker, text))
            return text, False

        script = replace(like, arguments=tuple(text for _, text in given))
        transcript = self._run(script, typist)
        self._time_outs += (
            transcript.ending.name in ("cpu_seconds", "wall_seconds") and not self._steps
        )
        covered = self.probed.covered(transcript.notes)
        trial = Trial(
            replace(script, inputs=transcript.inputs), transcript, typed, covered, Standing()
        )
        is_apart = self._foreign.isdisjoint(self._branches_in(trial))
        if transcript.ending.normal and is_apart and not covered.is_fragile:
            self._keep(trial._replace(standing=self._standing(trial)))
        return trial

    def _branches_in(self, trial: Trial) -> set[int]:
        probes = (self.probed.probes[goal.probe] for goal in trial.covered.goals)
        return {each.line for each in probes if each.lines}

    def _standing(self, trial: Trial) -> Standing:
        doubt, reach, at_limits = "", 0, trial.covered.at_limits(self.literals.limits)
        refusals = self._refusals_in(trial) - self._refusals
        is_refused = any(isinstance(each, Goal) for each in refusals)
        for asker, text, reply in _replies(trial):
            own = self._shape(asker).standing(text, at_limits, trial.covered.matched)
            is_last = (
                reply is trial.transcript.turns[-1].output and not trial.transcript.turns[-1].waits
            )
            if own.is_misshapen and is_last and (asker, reply) in self._rebuffs:
                own = Standing(reach=1)
            # The other end of a range, one end of which a test has gone past.
            is_plain = own.doubt == NEGATIVE and len(fields(text)) == 1
            if is_plain and own.reach == 1 and (asker, reply) in self._replies:
                own = Standing(reach=1)
            reach = max(reach, own.reach)
            # A value among the teacher's own is no bad input, even if it is followed by another.
            is_refused |= own.reach > 0 and asker[0] in refusals
            if own.doubt:
                doubt = doubt or f"{text or 'an empty line'} {own.doubt}"
        if is_refused:
            doubt = doubt or "the model answer refuses an input in a way that no test shows"
        if trial.transcript.inputs[:1] == (END_OF_INPUT,):
            doubt = doubt or "there is no input at all"
        return Standing(doubt, reach)

    def _refusals_in(self, trial: Trial) -> set[object]:
        """The errors that the model catches, and the prompts that it repeats straight away."""
        probes = self.probed.probes
        found: set[object] = {
            goal for goal in trial.covered.goals if probes[goal.probe].kind == "handler"
        }
        turns = trial.transcript.turns
        # A prompt that no test gets to may be the same question in other words.
        return found | {
            a.site for a, b in pairwise(turns) if b.site == a.site or b.site not in self._sites
        }

    def _keep(self, trial: Trial) -> None:
        if trial.script in self.trials:
            return
        self.trials[trial.script] = trial
        is_novel = False
        for goal, gap in trial.covered.goals.items():
            best = self.best.get(goal)
            if best is None or trial.rank(goal) < best.rank(goal):
                is_novel |= best is None or (
                    gap < best.covered.goals[goal] and self.is_wanted(goal)
                )
                is_novel |= (
                    best is not None and bool(best.standing.doubt) and not trial.standing.doubt
                )
                self.best[goal] = trial
        if is_novel and not trial.is_the_teachers:
            self._novel.append(trial)

    def _run(self, script: Script, typist: Typist) -> Transcript:
        self._runs += 1
        build, pins = self.probed.code.build(), dict(script.pins)
        job = Job(
            build,
            self._limits,
            script.seed,
            pins,
            script.files,
            arguments=script.arguments,
            feeds=own_feeds(script),
            steps=self._steps,
        )
        return self._driver.run(job, typist)


def _choices_named(tests: Sequence[Trial], options: Collection[object]) -> list[str]:
    """A choice that the screen offers beside the model's own options, but leaves to its `else`."""
    known = {each.casefold() for each in options if isinstance(each, str)}
    typed = [
        (asker, text, turn.output)
        for each in tests
        for (asker, text), turn in zip(
            each.plan[len(each.script.arguments) :], each.transcript.turns, strict=False
        )
    ]
    choosing = {asker for asker, text, _ in typed if text.casefold() in known}
    named = (t for asker, t, shown in typed if asker in choosing and t.casefold() in words(shown))
    return [each for each in dict.fromkeys(named) if each.casefold() not in known]


def _asker(turn: Turn) -> Asker:
    return turn.site, shape(turn.output.rstrip().rpartition("\n")[2])


def _plan_of(script: Script, transcript: Transcript) -> Plan:
    given: Plan = [((f"argument {at}", ()), text) for at, text in enumerate(script.arguments)]
    return given + list(zip(map(_asker, transcript.turns), transcript.inputs, strict=False))


def _replies(trial: Trial) -> Iterator[tuple[Asker, str, str]]:
    """Each input, and all that was shown in reply."""
    outputs = [turn.output for turn in trial.transcript.turns]
    replies = outputs[:1] * len(trial.script.arguments) + outputs[1:]
    return ((asker, text, reply) for (asker, text), reply in zip(trial.plan, replies, strict=False))


def _with(plan: Plan, at: int, text: str) -> Plan:
    return [*plan[:at], (plan[at][0], text), *plan[at + 1 :]]


def _resized(text: str, size: int) -> list[str]:
    """With its middle or its end changed."""
    if not text or not 0 < size <= _LONGEST_INPUT:
        return []
    half, spare = len(text) // 2, max(size - len(text), 0)
    longer = text[:half] + text[half] * spare + text[half:]
    return [
        longer[: size - size // 2] + longer[len(longer) - size // 2 :],
        text.ljust(size, text[-1])[:size],
    ]


def _step_of(field: str) -> float:
    return float(10 ** -len(field.partition(".")[2]))


def _gaps(trial: Trial) -> dict[int, float]:
    """For each comparison of numbers, how far the nearest pair was from being equal."""
    found: dict[int, list[float]] = defaultdict(list)
    for note in trial.covered.notes:
        if note.way in "<=>":
            found[note.probe] += [left - right for left, right in note.values]
    return {probe: min(gaps, key=abs) for probe, gaps in found.items() if gaps}
