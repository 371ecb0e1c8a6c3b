"""Searches for runs that take the model answer down each branch, to each boundary and each ending.

The search is bounded by a count of runs, and is the same every time.
"""

from collections import defaultdict, deque
from collections.abc import Collection, Iterator, Sequence
from itertools import chain, islice, pairwise, permutations
from random import Random

from msgspec.structs import replace

from grader.authoring.testgen.coverage import MOST_STEPS, Goal, Probed
from grader.authoring.testgen.fairness import OPEN_CASES, Rules
from grader.authoring.testgen.plays import Asker, Plan, Play, asker_of, plan_of, with_input
from grader.authoring.testgen.shapes import Shape, fields, is_number
from grader.marking.running import own_feeds, with_data
from grader.model.paper import Script
from grader.model.transcript import END_OF_INPUT, Draw, Drawn, Transcript, Turn
from grader.python.analysis.literals import literals_of
from grader.python.code import Code
from grader.sandbox.driver import Driver
from grader.sandbox.executor import Typist
from grader.sandbox.job import Job

_RANDOM_RUNS = 350
_AIMED_RUNS, _MORE_FOR_EACH_PROBE = 400, 6
# Long runs use up the search sooner than short ones.
_INPUTS_TO_A_RUN, _DRAWS_TO_A_RUN = 10, 20
_SLOW_RUN = 10
_INPUTS_BEYOND_A_TEST = 12
_MOST_PLACES_AIMED = 12
_MOST_DRAWS_FORCED = 6
_MOST_SPLICES = 12
_SHUFFLES = 25
_MOST_GAMES_IN_A_TEST = 3
_MOST_TIME_OUTS = 5
_STEERING_PASSES = 3
_SEEDS = 200
_LONGEST_INPUT = 200
_NAMES = ("Priya", "Omar", "Mei", "Tom")
_UNLIKE_ANY_NAME = "Quick eIghT-42, a fox!"


class Explorer:
    def __init__(
        self, model: Code, driver: Driver, lines: Collection[int], foreign: Collection[int] = ()
    ) -> None:
        """It looks hardest at the decisions on `lines`, and keeps clear of `foreign` ones."""
        self._foreign = set(foreign)
        self.probed, self._driver, self._lines = Probed(model), driver, lines
        self.literals = literals_of(model.outline, *model.modules)
        self._limits = model.paper.program.limits
        self._chance, self._steps = Random(0), MOST_STEPS
        self.plays: dict[Script, Play] = {}
        self.best: dict[Goal, Play] = {}
        self.stopped_short = self.ends = False
        self._tried: set[object] = set()
        self._novel: deque[Play] = deque()
        self._runs = self._time_outs = self._longest = 0

    def explore(self, tests: Sequence[Script], effort: int = 1) -> None:
        own = [self.follow(each) for each in tests]
        self.rules = Rules(own, self.probed, self.literals, self._replayed)
        for _ in range(_MOST_GAMES_IN_A_TEST):
            meant = [self.rules.without_spare_guesses(each) for each in own]
            if all(
                n.inputs == it.script.inputs + it.unread for n, it in zip(meant, own, strict=True)
            ):
                break
            own = [self.follow(each) for each in meant]
            self.rules = Rules(own, self.probed, self.literals, self._replayed)
        #: The teacher's, each with a seed under which it keeps to the rules.
        self.tests = own = self._read_to_their_ends([self._fairly_seeded(each) for each in own])
        self.opaque = self._opaque_prompts()
        self.ends = any(each.transcript.ending.kind == "finished" for each in own)
        for play in own:
            self._longest = max(self._longest, len(play.plan) + len(play.unread))
            self._foreign -= self._branches_in(play)
            self._keep(play)
            self._novel.append(play)
        for play in own[:_MOST_GAMES_IN_A_TEST]:
            self._play_to_win(play)
        for first, second in islice(permutations(own, 2), _MOST_SPLICES):
            self._splice(first, second)
        budget = effort * (_AIMED_RUNS + _MORE_FOR_EACH_PROBE * len(self.probed.probes))
        number = 0
        while own and number < effort * _RANDOM_RUNS:
            while self._novel and self._runs - 2 * number < budget:
                base = self._novel.popleft()
                if any(each is base for each in self.best.values()) or base.is_the_teachers:
                    self._aim_from(base, budget + 2 * number)
            if self._time_outs > _MOST_TIME_OUTS:
                break
            aimed = [each for goal, each in self.best.items() if self.is_wanted(goal)]
            fair = [each for each in aimed if _is_worth_varying(each)]
            base = self._chance.choice(fair if fair and self._chance.random() < 0.5 else own)
            self._wander(base)
            number += _cost_of(base.transcript) * (1 if self._steps else _SLOW_RUN)
        self._shuffle_the_longest_games()
        self.stopped_short = bool(self._novel) or self._time_outs > _MOST_TIME_OUTS
        self._allow_what_has_a_branch()

    def _fairly_seeded(self, test: Play) -> Play:
        play, script = test, replace(test.script, inputs=test.script.inputs + test.unread)
        for seed in range(1, _SEEDS) if not (script.seed or script.draws) else ():
            if not self.rules.knows_all(play) or self.rules.has_an_unfair_secret(play):
                play = self.follow(replace(script, seed=seed))
            else:
                return play
        return test

    def _read_to_their_ends(self, tests: Sequence[Play]) -> list[Play]:
        """A test that chance cuts short vouches for no branch, so it is given better luck."""
        vouched = set[int]().union(*(self._branches_in(each) for each in tests if not each.unread))
        found = []
        for test in tests:
            is_new = not self._branches_in(test) <= vouched
            is_left_to_luck = test.transcript.by_chance and not (
                test.script.seed or test.script.draws
            )
            if test.unread and is_left_to_luck and vouched and is_new:
                script = replace(test.script, inputs=test.script.inputs + test.unread)
                plays = (self.follow(replace(script, seed=seed)) for seed in range(1, _SEEDS))
                test = next(filter(self._is_whole_and_fair, plays), test)
            found.append(test)
        return found

    def _is_whole_and_fair(self, play: Play) -> bool:
        is_whole = play.transcript.ending.kind == "finished" and not play.unread
        return is_whole and self.rules.knows_all(play) and not self.rules.has_an_unfair_secret(play)

    def is_wanted(self, goal: Goal) -> bool:
        return self.probed.probes[goal.probe].line in self._lines

    def follow(self, script: Script) -> Play:
        """One script exactly as it is written, but for inputs that are never read."""
        left = iter(script.inputs)
        transcript = self._run(
            script, lambda _: None if (text := next(left, None)) is None else (text, False)
        )
        if transcript.ending.name == "cpu_seconds" and self._steps:
            self._steps = 0  # the model answer has that much to do, and probes slow it down
            cpu, wall = self._limits.cpu_seconds, self._limits.wall_seconds
            self._limits = replace(self._limits, cpu_seconds=10 * cpu, wall_seconds=10 * wall)
            return self.follow(script)
        plan, covered = plan_of(script, transcript), self.probed.of_run(transcript)
        read = replace(script, inputs=transcript.inputs)
        unread = script.inputs[len(transcript.inputs) :]
        return Play(read, transcript, plan, covered, is_the_teachers=True, unread=unread)

    def with_luck(self, script: Script) -> Play | None:
        """A test that fails for want of luck: it goes on as if its last guess had been right."""
        play = self.follow(script)
        for _ in range(_MOST_DRAWS_FORCED):
            draws, guess = play.transcript.draws, "".join(play.transcript.inputs[-2:-1])
            if play.transcript.ending.normal:
                return play
            if not (draws and guess.isdecimal() and int(guess) in draws[-1].outcomes):
                break
            forced = (*(each.value for each in draws[:-1]), int(guess))
            play = self.follow(replace(script, draws=forced))
        plays = (self.follow(replace(script, seed=seed)) for seed in range(1, _SEEDS))
        return next((n for n in plays if n.transcript.ending.normal and not n.unread), None)

    def _replayed(self, play: Play, at: int, text: str) -> Play:
        typed = [each for _, each in with_input(play.plan, at, text)]
        count = len(play.script.arguments)
        return self.follow(
            replace(play.script, arguments=tuple(typed[:count]), inputs=tuple(typed[count:]))
        )

    def _opaque_prompts(self) -> set[Asker]:
        """The prompts whose words are only kept, matched and shown again, as a name is.

        To garble such a word tests nothing, and the task may not allow it.
        """
        found: dict[Asker, bool] = {}
        for play in self.tests:
            for asker, text in dict.fromkeys(play.plan):
                moves = self.rules.moves(asker)
                if moves.is_closed or text not in moves.options:
                    is_a_word = text[1:] and any(map(str.isalpha, text)) and not moves.is_closed
                    is_still = bool(is_a_word) and found.get(asker, True)
                    found[asker] = is_still and self._takes_any_word_for(text, play)
        return {asker for asker, is_opaque in found.items() if is_opaque}

    def _takes_any_word_for(self, text: str, play: Play) -> bool:
        """Whether a run goes just the same with another word wherever this one is typed."""
        inputs = tuple(_UNLIKE_ANY_NAME if each == text else each for each in play.script.inputs)
        other = self.follow(replace(play.script, inputs=inputs)).transcript
        ours, theirs = (
            [turn.output.casefold() for turn in n.turns] for n in (play.transcript, other)
        )
        put_back = [each.replace(_UNLIKE_ANY_NAME.casefold(), text.casefold()) for each in theirs]
        is_the_same = list(map(str.split, ours)) == list(map(str.split, put_back))
        # A lone word that is not shown again may be tested in a way that both happen to fail.
        return is_the_same and (ours != theirs or len(inputs) > 2)

    def _varied(self, asker: Asker, text: str) -> str:
        moves = self.rules.moves(asker)
        if moves.is_a_pause:
            return ""
        if asker not in self.opaque:
            return moves.varied(text, self._chance)
        needs_others = not (moves.sides or moves.examples[1:])
        return self._chance.choice([*moves.examples, *(_NAMES if needs_others else ())])

    # Aimed changes

    def _aim_from(self, base: Play, budget: int) -> None:
        """Put in place of each input and each draw what the model answer compares it with."""
        last_tries = {self.rules.question(asker): (asker, text) for asker, text in base.plan}
        self._play(base.script, list(last_tries.values()))
        places = range(len(base.plan))
        for at in places if len(places) <= _MOST_PLACES_AIMED else [*places[:4], *places[-4:]]:
            if self._runs < budget:
                self._aim_input(base, at)
        for at, draw in enumerate(base.transcript.draws[:_MOST_DRAWS_FORCED]):
            for value, why in _worth_forcing(draw, base):
                if self._runs < budget and self._is_new((draw.line, why)):
                    forced = (*(each.value for each in base.transcript.draws[:at]), value)
                    self._play(replace(base.script, draws=forced), base.plan)

    def _play_to_win(self, play: Play) -> None:
        """On each turn in order, type what the model answer turns out to have wanted."""
        for at in range(self._longest + _INPUTS_BEYOND_A_TEST):
            if at >= len(play.plan):
                return
            asker, text = play.plan[at]
            targets = self.rules.moves(asker).targets(self.rules.reply(play, at))
            if targets and text not in targets:
                play = self._play(play.script, with_input(play.plan, at, targets[0])) or play

    def _splice(self, first: Play, second: Play) -> None:
        """One test's last round in place of each of another's, as when a win comes late."""
        asked = [self.rules.question(asker) for asker, _ in second.plan]
        for at, (asker, _) in enumerate(first.plan[: 2 * _MOST_PLACES_AIMED]):
            if at and (question := self.rules.question(asker)) in asked:
                last = len(asked) - 1 - asked[::-1].index(question)
                self._play(first.script, [*first.plan[:at], *second.plan[last:]])

    def _aim_input(self, base: Play, at: int) -> None:
        asker, text = base.plan[at]
        moves, script = self.rules.moves(asker), base.script
        own = moves.shape
        if moves.is_a_pause:
            return
        others: list[tuple[str, object]] = [
            (each, (each, at, script.seed, script.draws, *base.plan[:at][-2:]))
            for each in moves.targets(self.rules.reply(base, at))[:_MOST_DRAWS_FORCED]
        ]
        others += [(each, (each, script.seed)) for each in _beside_limits(base, own, text)]
        options = map(str, moves.options) if asker in self.opaque else own.with_options(text)
        for each in options if text != END_OF_INPUT else ():
            others.append((each, (frozenset(fields(each)) - set(fields(text)), own.pattern(each))))
        if base.is_the_teachers:
            others += [(each, each) for each in own.retyped_alike(text)]
        for other, why in others:
            if self._is_new((asker, why)):
                self._play(script, with_input(base.plan, at, other))
        for place, field in enumerate(fields(text)[:_MOST_PLACES_AIMED]):
            if is_number(field) and not moves.is_closed:
                self._solve(base, at, place)

    def _solve(self, base: Play, at: int, place: int) -> None:
        """Move one number to where a value that is worked out from it meets a boundary."""
        asker, text = base.plan[at]
        own, field = self.rules.moves(asker).shape, fields(text)[place]
        value, step, before = float(field), _step_of(field), _gaps(base)

        def moved_to(number: float) -> Play | None:
            typed = own.with_number(text, place, number)
            return self._play(base.script, with_input(base.plan, at, typed))

        met = (goal for goal in base.covered.goals if goal.way == "=" and self.is_wanted(goal))
        if any(self.best.get(goal) is base for goal in met):
            moved_to(value - step)
            moved_to(value + step)
        unmet = [
            probe
            for probe in before
            if self.is_wanted(Goal(probe, "=")) and self.probed.probes[probe].kind == "order"
            if any(self._is_new((asker, place, probe, attempt)) for attempt in range(3))
        ]
        stride = max(step, round(abs(value) / 8 / step) * step)
        moved = moved_to(value + stride) if unmet else None
        after = _gaps(moved) if moved else {}
        for probe in unmet:
            slope = (after.get(probe, before[probe]) - before[probe]) / stride
            if slope and abs(target := value - before[probe] / slope) < 1e9:
                for offset in (0, -step, step):
                    moved_to(target + offset)

    def _is_new(self, key: object) -> bool:
        is_new = key not in self._tried
        self._tried.add(key)
        return is_new

    # Random changes

    def _wander(self, base: Play) -> None:
        chance, plan, script = self._chance, list(base.plan), base.script
        if base.transcript.by_chance and chance.random() < 0.5:
            script = replace(script, seed=chance.randrange(_SEEDS), draws=())
        for _ in range(chance.choice([1, 1, 2, len(plan)])):
            if plan:
                self._change(plan, chance.randrange(len(plan)))
        if (play := self._play(script, plan)) and chance.random() < 0.6:
            self._steer(play)

    def _shuffle_the_longest_games(self) -> None:
        """In another order, moves that use up a game may also win it on the very last go."""
        ended = [each for each in self.plays.values() if each.transcript.ending.kind == "finished"]
        games = [each for each in ended if each.plan and not each.standing.doubt]
        for own in filter(None, ([each for each in games if each.is_the_teachers], games)):
            self._shuffle(max(own, key=lambda n: len({turn.output for turn in n.transcript.turns})))

    def _shuffle(self, game: Play) -> None:
        asked = [self.rules.question(asker) for asker, _ in game.plan]
        commonest = max(asked, key=asked.count)
        starts = [at for at, each in enumerate(asked) if each == commonest]
        rounds = [game.plan[start:end] for start, end in pairwise([*starts, len(asked)])]
        for _ in range(_SHUFFLES):
            self._chance.shuffle(rounds)
            self._play(game.script, [*game.plan[: starts[0]], *chain(*rounds)])

    def _change(self, plan: Plan, at: int) -> None:
        chance, question = self._chance, self.rules.question
        asker, text = plan[at]
        moves, way = self.rules.moves(asker), chance.random()
        other = self._varied(asker, text)
        repeats = sum(question(each) == question(asker) for each, _ in plan) > 1
        if repeats and way < 0.03:
            many = range(_INPUTS_BEYOND_A_TEST - 3)
            plan[at:at] = [(asker, chance.choice(moves.examples[:2])) for _ in many]
        elif repeats and way < 0.1:
            plan[at:at] = self._round_at(plan, at) * chance.randint(2, 8)
        elif repeats and way < 0.35:
            plan.insert(chance.randint(0, at), (asker, text if way < 0.17 else other))
        elif repeats and way < 0.5:
            del plan[at]
        elif repeats and way < 0.6:
            plan[:at] = [each for each in plan[:at] if question(each[0]) != question(asker)]
        else:
            plan[at] = asker, other

    def _round_at(self, plan: Plan, at: int) -> Plan:
        """One input, and those that follow until its prompt comes round again."""
        asked = [self.rules.question(asker) for asker, _ in plan[at:]]
        return plan[at : at + [*asked, asked[0]].index(asked[0], 1)]

    def _steer(self, play: Play) -> None:
        """Play to win: on some turns, type what the model answer turns out to have wanted."""
        chance, turns = self._chance, range(self._longest + _INPUTS_BEYOND_A_TEST)
        first, skill = chance.randrange(len(play.plan) or 1), chance.choice([0.6, 0.8, 1])
        hits = {at for at in turns if at >= first * (skill == 1) and chance.random() < skill}
        near = {at for at in turns if at not in hits and chance.random() < 0.5}
        for _ in range(_STEERING_PASSES):
            plan = list(play.plan)
            for at, (asker, text) in enumerate(play.plan):
                moves = self.rules.moves(asker)
                targets = moves.targets(self.rules.reply(play, at))
                if targets and text not in targets and at in hits:
                    plan[at] = asker, chance.choice(targets)
                elif targets and at in near:
                    plan[at] = asker, self._varied(asker, chance.choice(targets))
            near.clear()
            if plan == play.plan or not (steered := self._play(play.script, plan)):
                return
            play = steered

    # Playing

    def _play(self, like: Script, plan: Plan) -> Play | None:
        """Each input goes to the prompt that it was meant for, wherever that now comes."""
        if not self._is_new((replace(like, inputs=()), tuple(plan))):
            return None
        given = [each for each in plan if each[0][0].startswith("argument")]
        script = replace(like, arguments=tuple(text for _, text in given))
        typed = list(given)
        transcript = self._run(script, self._typist(plan, typed))
        self._time_outs += transcript.ending.name.endswith("_seconds") and not self._steps
        script = replace(
            script, inputs=transcript.inputs, draws=like.draws[: len(transcript.draws)]
        )
        play = Play(script, transcript, typed, self.probed.of_run(transcript))
        if typed and not self.rules.knows(typed[-1][0]):
            self.rules.learn(play, len(typed) - 1)
            self._tried.remove((replace(like, inputs=()), tuple(plan)))
            return self._play(like, plan)
        is_apart = self._foreign.isdisjoint(self._branches_in(play))
        is_possible = all(n.value in n.outcomes for n in transcript.draws if n.forced and n.step)
        if transcript.ending.normal and is_apart and is_possible and not play.covered.is_fragile:
            self._keep(play._replace(standing=self.rules.standing(play)))
        return play

    def _typist(self, plan: Plan, typed: Plan) -> Typist:
        """Follows a plan, and then goes on with the teacher's moves. It adds each to `typed`."""
        left, question = plan[len(typed) :], self.rules.question

        def typist(turn: Turn) -> tuple[str, bool] | None:
            asker = asker_of(turn)
            is_lost = bool(typed) and not self.rules.knows(typed[-1][0])
            if is_lost or len(typed) >= self._longest + _INPUTS_BEYOND_A_TEST:
                return None
            if planned := next((n for n in left if question(n[0]) == question(asker)), None):
                left.remove(planned)
                text = planned[1]
            elif not self.rules.knows(asker):
                text = "1"
            elif not left and len(typed) >= len(plan) and not self.ends:
                return None
            else:
                text = self._leading_on(asker, typed, is_first=len(typed) <= len(plan))
            typed.append((asker, text))
            return text, False

        return typist

    def _leading_on(self, asker: Asker, typed: Plan, *, is_first: bool) -> str:
        moves = self.rules.moves(asker)
        used = {text for _, text in typed} if self.rules.is_free(asker) else set()
        examples = [each for each in moves.examples if each not in used]
        if not examples:
            return self._varied(asker, self._chance.choice(moves.examples))
        # The last that a test typed here is the likeliest to lead on.
        return examples[-1] if is_first else self._chance.choice(examples)

    def _branches_in(self, play: Play) -> set[int]:
        probes = (self.probed.probes[goal.probe] for goal in play.covered.goals)
        return {each.line for each in probes if each.lines}

    def _keep(self, play: Play) -> None:
        if play.script in self.plays:
            return
        self.plays[play.script] = play
        is_novel = False
        for goal, gap in play.covered.goals.items():
            best = self.best.get(goal)
            if best and play.rank(goal) >= best.rank(goal):
                continue
            is_nearer = best and gap < best.covered.goals[goal] and self.is_wanted(goal)
            is_fairer = best and best.standing.doubt and not play.standing.doubt
            is_novel = is_novel or not best or bool(is_nearer or is_fairer)
            self.best[goal] = play
        if is_novel and not play.is_the_teachers:
            self._novel.append(play)

    def _allow_what_has_a_branch(self) -> None:
        """A tie or a repeat is part of the task if the model answer has a branch just for it."""
        special = {
            goal for goal, best in self.best.items() if goal.way == "B" and best.standing.doubt
        }
        plays, self.plays, self.best = self.plays, {}, {}
        for play in plays.values():
            is_open = play.standing.doubt in OPEN_CASES
            if is_open and not special.isdisjoint(play.covered.goals):
                play = play._replace(standing=play.standing._replace(doubt=""))
            self._keep(play)

    def _run(self, script: Script, typist: Typist) -> Transcript:
        job = Job(
            with_data(self.probed.code.build(), script),
            self._limits,
            script.seed,
            dict(script.pins),
            script.files,
            arguments=script.arguments,
            feeds=own_feeds(script),
            steps=self._steps,
        )
        transcript = self._driver.run(job, typist)
        self._runs += _cost_of(transcript)
        return transcript


def _cost_of(transcript: Transcript) -> int:
    return max(
        len(transcript.inputs) // _INPUTS_TO_A_RUN, len(transcript.draws) // _DRAWS_TO_A_RUN, 1
    )


def _is_worth_varying(play: Play) -> bool:
    return play.standing.doubt in ("", *OPEN_CASES) and play.standing.reach < 2


def _worth_forcing(draw: Draw, play: Play) -> Iterator[tuple[Drawn, object]]:
    """A draw's extremes, and the values that would bring it to a boundary, each with its reason."""
    outcomes = draw.outcomes
    few = outcomes if len(outcomes) <= _MOST_PLACES_AIMED else [outcomes[0], outcomes[-1]]
    yield from ((each, each) for each in few if isinstance(each, str | int))
    for note in (each for each in play.covered.notes if each.way in "<>"):
        for pair in (pair for pair in note.values if draw.value in pair):
            other = pair[1 - pair.index(draw.value)]
            for offset in (0, -1, 1):
                if isinstance(other, int) and other + offset in outcomes:
                    yield other + offset, (note.probe, offset, *play.plan[draw.turn :][:1])
    if isinstance(draw.value, int):  # it may have gone into a total
        for probe, gap in _gaps(play).items():
            for sign in (1, -1) if gap else ():
                if (value := int(draw.value + sign * gap)) in outcomes:
                    yield value, (probe, "total", sign, draw.turn)


def _beside_limits(base: Play, own: Shape, text: str) -> Iterator[str]:
    """The input at, and on each side of, what its value or its length is compared with."""
    pairs = [pair for note in base.covered.notes if note.way in "<=>" for pair in note.values]
    for mine, other in (*pairs, *(pair[::-1] for pair in pairs)):
        if mine == len(text) and type(other) is int and not own.has_fields(text):
            yield from (each for offset in (0, -1, 1) for each in _resized(text, other + offset))
        for at, field in enumerate(fields(text)):
            if is_number(field) and float(field) == mine:
                step = _step_of(field)
                yield from (own.with_number(text, at, other + n * step) for n in (0, -1, 1))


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


def _gaps(play: Play) -> dict[int, float]:
    """For each comparison of numbers, how far the nearest pair was from being equal."""
    found: dict[int, list[float]] = defaultdict(list)
    for note in play.covered.notes:
        if note.way in "<=>":
            found[note.probe] += [left - right for left, right in note.values]
    return {probe: min(gaps, key=abs) for probe, gaps in found.items() if gaps}
