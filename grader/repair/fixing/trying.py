"""Tries edited code on a question's tests, one at a time and far more cheaply than marking does."""

import math
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from msgspec import structs

from grader.compare.difference import Difference
from grader.compare.focus import counted_against
from grader.compare.judge import Judgement
from grader.marking.binding.trial import Trial
from grader.marking.checks.calls import CallChecks, agrees
from grader.marking.checks.calls import Trial as CallTrial
from grader.marking.checks.runs import RunChecks
from grader.marking.desk import Desk
from grader.marking.running import Runner
from grader.model.paper import Call, Focus, Point, Script
from grader.model.transcript import CallResults, Ending, Transcript
from grader.paper.key import SpareCalls
from grader.python.batches import batch_for, case_of
from grader.python.edits.pieces import Piece, Pieces
from grader.python.grafting import Graft
from grader.sandbox.job import LINES, CallBatch, Tryout

#: The compiled form of each passage that has been edited.
Edited = Mapping[Piece, bytes]

_FEWEST_LINES, _MOST_LINES = 3_000, 300_000
_MOST_CALLS = 120
# What a try costs, beside 1 for the least that a run can do.
_COST_OF_AN_INPUT, _COST_OF_A_CASE, _COST_OF_A_PROCESS, _COST_OF_A_LIMIT = 0.25, 0.1, 8, 200
_COST_OF_A_LETTER, _COST_OF_A_DRAW, _COST_OF_A_LINE = 0.0005, 0.01, 0.25
_COST_OF_A_LINE_AMONG_MANY = 0.125


class Score(NamedTuple):
    """How one test went."""

    #: 0 if it is right. Otherwise more for a crash, and for going wrong sooner.
    wrongness: float
    #: Equal for two programs that did the same.
    shown: Hashable = None
    lines: frozenset[int] = frozenset()
    crash_line: int = 0


@dataclass
class Bench:
    """What all of one search's tries share."""

    desk: Desk
    most_lines: int = _FEWEST_LINES
    #: Work is counted, and never timed, so that the same file always gets the same fix.
    spent: float = 0
    pieces: Pieces = field(init=False)

    def runner(self, parts: dict[int, bytes], *, notes: bool = False) -> Runner:
        limits = self.desk.question.program.limits
        if self.most_lines == _FEWEST_LINES:
            # Few lines may run, so only a runaway number or list can need more than this.
            limits = structs.replace(limits, cpu_seconds=0.2, memory_mb=min(limits.memory_mb, 40))
        tryout = Tryout(parts, self.most_lines, notes)
        return Runner(self.desk.runner.driver, limits, self.desk.runner.standing, tryout=tryout)

    def charge(self, cost: float, ending: Ending, *, repeatable: bool) -> None:
        self.spent += 1 + cost + _COST_OF_A_PROCESS * (not repeatable)
        if ending.kind in ("limit", "blocked"):
            self.spent += _COST_OF_A_LIMIT if ending.name != "output_kb" else _COST_OF_A_PROCESS
        elif ending.name in ("EndlessError", "RecursionError"):
            self.spent += self.most_lines / 1000


class Tests:
    """Tests that are run on one build."""

    def __init__(self, bench: Bench, graft: Graft) -> None:
        self._bench, self.graft = bench, graft
        self.cases: list[Hashable] = []

    def prepare(self) -> None:
        self._build, self.places = self._bench.pieces.build(self.graft)

    def _parts(self, edited: Edited) -> dict[int, bytes]:
        return {self.places[each]: code for each, code in edited.items() if each in self.places}

    def misshown(self) -> Iterable[tuple[str, str]]:
        """Values that the unedited program showed, each with the one that was due."""
        return ()

    def glance(self, edited: Edited, cases: Sequence[int]) -> Iterator[float]:
        """The wrongness of some cases, each judged by itself, and so perhaps too kindly."""
        raise NotImplementedError

    def scores(self, edited: Edited, *, notes: bool = False) -> list[Score]:
        raise NotImplementedError


class _Runs(Tests):
    def __init__(self, bench: Bench, trial: Trial) -> None:
        code, isolation = bench.desk.code, trial.isolation
        super().__init__(
            bench, code.graft(isolation) if isolation else Graft(code.outline.statements)
        )
        self._trial = trial
        self._scripts: dict[Script, set[Focus]] = {}
        self._judged: dict[object, float] = {}
        #: What the teacher is asked about the unedited program, which no edit need settle.
        self._asked = {n.question for own in trial.judgement.differences.values() for n in own}
        self._asked -= {""}

    def add(self, script: Script, focus: Focus) -> None:
        if script in self._trial.judgement.runs:
            self._scripts.setdefault(script, set()).add(structs.replace(focus, is_lenient=False))
            self.cases = list(self._scripts)

    def misshown(self) -> Iterator[tuple[str, str]]:
        for found in self._trial.judgement.differences.values():
            for due, shown in [each.values for each in found if each.values][:1]:
                yield from zip(shown, due, strict=False)

    def _on(self, runner: Runner, scripts: Sequence[Script] = ()) -> Trial:
        desk = self._bench.desk._replace(runner=runner)
        return replace(self._trial, desk=desk, build=self._build, scripts=scripts)

    def _charge(self, script: Script, run: Transcript) -> None:
        cost = sum(_COST_OF_AN_INPUT + len(n.output) * _COST_OF_A_LETTER for n in run.turns)
        cost += 0 if run.ending.kind == "limit" else run.times_drawn * _COST_OF_A_DRAW
        self._bench.charge(cost, run.ending, repeatable=self._build.repeatable and not script.files)

    def glance(self, edited: Edited, cases: Sequence[int]) -> Iterator[float]:
        runner, scripts = self._bench.runner(self._parts(edited)), list(self._scripts)
        for script in (scripts[at] for at in cases):
            trial = self._on(runner, [script])
            run = trial.play(script).transcript
            self._charge(script, run)
            seen = script, _looks(run)
            if run.ending.name == "EndlessError":  # all that it printed is not worth reading
                self._judged[seen] = math.inf
            elif seen not in self._judged:
                judgement = trial.judgement
                self._judged[seen] = self._wrongness(judgement, script)
                self._bench.spent += _COST_OF_A_LINE * sum(len(n.lines) for n in judgement.turns)
            yield self._judged[seen]

    def scores(self, edited: Edited, *, notes: bool = False) -> list[Score]:
        judgement = self._on(self._bench.runner(self._parts(edited), notes=notes)).judgement
        for script, played in judgement.runs.items():
            self._charge(script, played.transcript)
        lines = sum(len(turn.lines) for turn in judgement.turns)
        self._bench.spent += len(self._scripts) / 2 + lines * _COST_OF_A_LINE_AMONG_MANY
        scores = []
        for script in self._scripts:
            if script not in judgement.runs:
                scores.append(Score(1))
                continue
            run = judgement.runs[script].transcript
            shown, wrongness = _looks(run), self._wrongness(judgement, script)
            # All the runs together show faults that one alone does not. But an edit that spoils
            # some of them can make a right one look wrong, so its verdicts are not kept.
            if not edited:
                self._judged[script, shown] = wrongness
            scores.append(Score(wrongness, shown, *_trace(run.notes, run.ending)))
        return scores

    def _wrongness(self, judgement: Judgement, script: Script) -> float:
        expected, found = judgement.expected, list[Difference]()
        for focus in self._scripts[script]:
            is_outcome = "outcome" in focus.only
            own = judgement.outcome(script) if is_outcome else judgement.differences[script]
            found += counted_against(focus, script, own, expected)
        crash = _gravity(judgement.runs[script].transcript.ending)
        steps = len(expected.runs[script])
        wrong = [
            2 - each.step / steps + crash * (each.kind == "stopped") / steps / 2
            for each in found
            if not (each.unsure and each.kind in ("wording", "board", "unending"))
            if not self._may_be_left(each, script)
            if not self._bench.desk.rulings.get(each.question)
        ]
        # Of two separate mistakes, to put either right is a gain.
        return max(wrong, default=0) + len({(n.kind, n.label) for n in found if wrong}) / 100

    def _may_be_left(self, doubt: Difference, script: Script) -> bool:
        """Whether it is a question that was asked already, or that only a crash kept back."""
        if not (doubt.unsure and doubt.question) or doubt.derails:
            return False
        before = self._trial.judgement.differences[script]
        was_stopped = any(each.kind == "stopped" and each.step <= doubt.step for each in before)
        return was_stopped or doubt.question in self._asked


class _Case(NamedTuple):
    expression: str
    call: Call
    expected: CallResults


class _Calls(Tests):
    def __init__(self, bench: Bench, like: CallBatch, own: tuple[str, ...] | None) -> None:
        super().__init__(bench, Graft([]))
        self._like, self._own = like, own
        self._cases: list[_Case] = []
        self._batches: dict[tuple[int, ...], CallBatch] = {}

    def add(self, batch: CallBatch, cases: Iterable[_Case]) -> None:
        self._cases += cases
        self.cases = [each.expression for each in self._cases]
        self._like = structs.replace(
            self._like,
            subroutines=self._like.subroutines | batch.subroutines,
            numeric=tuple({*self._like.numeric, *batch.numeric}),
        )
        self.graft = self._bench.desk.code.grafter.library(self._like.subroutines, self._own)

    def _results(self, edited: Edited, cases: Sequence[int], *, notes: bool = False) -> CallResults:
        bench, like = self._bench, self._like
        if (key := tuple(cases)) not in self._batches:
            call = Call("", listed=tuple(self._cases[at].expression for at in cases))
            own = batch_for(
                call, bench.desk.question.program.helpers, bench.desk.code.paper.reference
            )
            self._batches[key] = structs.replace(
                like, code=own.code, names=own.names, columns=own.columns, repeatable=True
            )
        runner = bench.runner(self._parts(edited), notes=notes)
        results = runner.call(self._build, self._batches[key])
        bench.charge(
            len(cases) * _COST_OF_A_CASE, results.ending, repeatable=self._build.repeatable
        )
        endless = sum(
            each.name in ("EndlessError", "RecursionError") for each in results.crashes.values()
        )
        bench.spent += endless * bench.most_lines / 1000
        return results

    def glance(self, edited: Edited, cases: Sequence[int]) -> Iterator[float]:
        results = self._results(edited, cases)
        return (self._wrongness(case, results, at) for at, case in enumerate(cases))

    def scores(self, edited: Edited, *, notes: bool = False) -> list[Score]:
        results = self._results(edited, range(len(self._cases)), notes=notes)
        return [
            Score(
                self._wrongness(at, results, at),
                repr(results.values[at : at + 1]),
                *_trace(results.notes.get(at, {}), results.crashes.get(at, results.ending)),
            )
            for at in range(len(self._cases))
        ]

    def _wrongness(self, case: int, results: CallResults, at: int) -> float:
        if at in results.crashes or at >= len(results.values):
            return 1 + _gravity(results.crashes.get(at, results.ending))
        _, call, expected = self._cases[case]
        read = {0: results.inputs_read.get(at, 0)}
        alone = CallResults(
            [results.values[at]], inputs_read=read, types=results.types[at : at + 1]
        )
        # A subroutine that returns nothing has further to go than one that returns something.
        return 0 if agrees(call, expected, alone, 0) else 1 + (alone.values == [None]) / 2


def tests_for(bench: Bench, left_out: Collection[Point]) -> list[Tests]:
    """Each point's tests, to be run in the way that suited the unedited program best."""
    _allow_enough_lines(bench)
    desk = bench.desk._replace(traces=False)
    runs, calls = RunChecks(desk), CallChecks(desk)
    of_runs, of_calls = dict[Trial, _Runs](), dict[object, _Calls]()
    points = [each for each in desk.question.points if each not in left_out]
    for point in points:
        if verdicts := runs.judged_on(point):
            if verdicts.trial not in of_runs:
                of_runs[verdicts.trial] = _Runs(bench, verdicts.trial)
            for script in point.scripts:
                of_runs[verdicts.trial].add(script, point.focus)
    trials = [(each, each.call, calls.best_trial(each, each.call)) for each in points if each.call]
    faulty = {name for *_, trial in trials if trial.wrong for name in trial.batch.subroutines}
    for point, call, trial in trials:
        batch = trial.batch
        way = trial.own, batch.inputs, batch.spare_input, batch.pick
        tests = of_calls.setdefault(way, _Calls(bench, batch, trial.own))
        tests.add(batch, _own_cases(call, trial, max(_MOST_CALLS // len(trials), 30)))
        # A subroutine that has lost no mark is not to be changed for a spare call's sake.
        if not faulty.isdisjoint(batch.subroutines):
            tests.add(batch, _spare_cases(desk.recording.spare.get(point.id, ())))
    found = [each for each in (*of_runs.values(), *of_calls.values()) if each.cases]
    bench.pieces = Pieces(desk.code, [each.graft for each in found])
    for each in found:
        each.prepare()
    return found


def _own_cases(call: Call, trial: CallTrial, most: int) -> Iterator[_Case]:
    expected = trial.expected
    for at in sorted({*_spread(trial.wrong, most // 3), *_spread(trial.cases, most)}):
        if at not in expected.crashes:
            read = {0: expected.inputs_read.get(at, 0)}
            yield _Case(
                case_of(call, at), call, CallResults([expected.values[at]], inputs_read=read)
            )


def _spare_cases(spare: Iterable[SpareCalls]) -> Iterator[_Case]:
    for each in spare:
        for at, value in enumerate(each.values):
            yield _Case(case_of(each.call, at), each.call, CallResults([value]))


def _allow_enough_lines(bench: Bench) -> None:
    """A program that is slow, and not endless, is allowed more."""
    desk = bench.desk

    def endless(most_lines: int, among: Sequence[Script | CallBatch]) -> list[Script | CallBatch]:
        runner = replace(bench, most_lines=most_lines).runner({})
        return [each for each in among if any(map(_never_ends, _endings(desk, runner, each)))]

    tests: list[Script | CallBatch] = (
        [] if desk.code.source.problem else [*desk.question.scripts[:3]]
    )
    tests += [desk.batch(each) for each in desk.question.points if each.call]
    while (slow := endless(bench.most_lines, tests)) and not endless(_MOST_LINES, slow[:1]):
        bench.most_lines *= 10


def _endings(desk: Desk, runner: Runner, test: Script | CallBatch) -> list[Ending]:
    if isinstance(test, Script):
        return [runner.run(desk.code.build(), test).ending]
    results = runner.call(desk.code.library(test.subroutines, None), test)
    return [results.ending, *results.crashes.values()]


def _never_ends(ending: Ending) -> bool:
    return ending.name in ("EndlessError", "output_kb")


def _gravity(ending: Ending) -> float:
    """A line that can never work is further from right than one that fails on some values."""
    return {"NameError": 1.6, "UnboundLocalError": 1.5, "TypeError": 1.4}.get(ending.name, 1)


def _spread(cases: Sequence[int], most: int) -> Sequence[int]:
    # A step with no small factor, so that it does not keep to one value of a column.
    step = next(n for n in range(-(-len(cases) // most) or 1, len(cases) + 2) if n % 2 and n % 3)
    return cases[::step]


def _looks(transcript: Transcript) -> Hashable:
    sites = list(dict.fromkeys(turn.site for turn in transcript.turns))
    turns = tuple((turn.output, sites.index(turn.site)) for turn in transcript.turns)
    return turns, transcript.ending.kind, tuple(transcript.files.items())


def _trace(
    notes: Mapping[str, Sequence[Iterable[int]]], ending: Ending
) -> tuple[frozenset[int], int]:
    lines = frozenset[int]().union(*notes.get(LINES, ()))
    return lines, ending.line if ending.kind == "crashed" else 0
