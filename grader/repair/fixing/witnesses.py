"""More tests, made by mixing the paper's own, so that a fix cannot merely fit those.

They use no value that the paper does not, and cost nobody a mark.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from random import Random
from typing import Any

from msgspec.structs import replace

from grader.marking.recording import model_code, record
from grader.marking.running import Runner
from grader.model.errors import PaperError
from grader.model.paper import Call, Paper, Point, Question, Script
from grader.model.transcript import Turn
from grader.paper.key import WHOLE, Key
from grader.python.analysis.call_cases import joined_call, split_call
from grader.python.batches import batch_for, written_out
from grader.python.code import Code
from grader.sandbox.driver import Driver
from grader.sandbox.job import Job

_ENOUGH_RUNS, _ENOUGH_CALLS = 32, 90
_TRIES_FOR_EACH = 4

# These depend on the paper alone, so they are recorded once for a whole class.
_recorded: dict[tuple[str, str], Key] = {}


def with_witnesses(paper: Paper, key: Key, question_id: str, driver: Driver) -> Key:
    if (name := (paper.digest, question_id)) not in _recorded:
        question = next(each for each in paper.questions if each.id == question_id)
        model = model_code(paper, question.program)
        points = _with_more_runs(question, key, model, driver)
        points += _more_calls(question, key, model, driver)
        wider = replace(question, points=tuple(replace(n, held_back=False) for n in points))
        questions = tuple(wider if each is question else each for each in paper.questions)
        _recorded[name] = key
        with suppress(PaperError):  # a second model answer cannot take one of them
            _recorded[name] = record(replace(paper, questions=questions), [wider], driver)
    return _recorded[name]


def _with_more_runs(question: Question, key: Key, model: Code, driver: Driver) -> list[Point]:
    """Each begins as a test does, and goes on with what other tests type at the same prompts."""
    runs = key.recordings[question.id].runs[WHOLE]
    typed_at: dict[int, list[str]] = defaultdict(list)
    for run in runs:
        for asking, turn in zip(run.turns, run.turns[1:], strict=False):
            typed_at[asking.line] += [turn.typed] if turn.typed is not None else []
    # The other points' runs are made to allow for answers that read more or fewer inputs.
    plain = [
        n for n in question.points if n.scripts and not (n.every_pin or "outcome" in n.focus.only)
    ]
    longest, chance = max((len(each.inputs) for each in question.scripts), default=0), Random(0)
    found: dict[Script, str] = dict.fromkeys(question.scripts, "")
    for _ in range(_TRIES_FOR_EACH * _ENOUGH_RUNS if plain and longest > 1 else 0):
        if len(found) >= _ENOUGH_RUNS:
            break
        point = chance.choice(plain)
        like = chance.choice(point.scripts)
        start, inputs = like.inputs[: chance.randrange(len(like.inputs) or 1)], list[str]()

        def typist(
            turn: Turn, start: Sequence[str] = start, inputs: list[str] = inputs
        ) -> tuple[str, bool] | None:
            if len(inputs) >= longest or not typed_at[turn.line]:
                return None
            inputs.append(
                start[len(inputs)] if start[len(inputs) :] else chance.choice(typed_at[turn.line])
            )
            return inputs[-1], False

        limits = question.program.limits
        job = Job(model.build(), limits, like.seed, dict(like.pins), arguments=like.arguments)
        if driver.run(job, typist).ending.normal:
            found.setdefault(replace(like, inputs=tuple(inputs)), point.id)
    return [
        replace(each, scripts=(*each.scripts, *(n for n in found if found[n] == each.id)))
        for each in question.points
    ]


def _more_calls(question: Question, key: Key, model: Code, driver: Driver) -> list[Point]:
    recorded = key.recordings[question.id].calls
    calls = {each.id: each.call for each in question.points if each.call}
    room = _ENOUGH_CALLS - sum(len(recorded[each][WHOLE].values) for each in calls)
    names = {name: name for name in model.outline.definitions}
    examples: dict[str, list[list[Any]]] = defaultdict(list)
    points: dict[str, Point] = {}
    for point in question.points if room > 0 else ():
        if (call := point.call) and not (call.where or call.inputs or call.expecting is not None):
            for at in range(len(recorded[point.id][WHOLE].values)):
                if written := written_out(call, at, names):
                    frame, values = split_call(written)
                    examples[frame].append(values)
                    points.setdefault(frame, point)
    runner, found = Runner(driver, question.program.limits), []
    for frame, rows in examples.items():
        mixed = dict.fromkeys(
            joined_call(frame, each) for each in _mixed(rows, _TRIES_FOR_EACH * room)
        )
        call = Call("", listed=tuple(mixed)[: room // len(examples)])
        if not call.listed:
            continue
        batch = batch_for(call, question.program.helpers, model.outline)
        results = runner.call(model.library(batch.subroutines, None), batch)
        done = (call.listed[at] for at in range(len(results.values)) if at not in results.crashes)
        if listed := tuple(done):
            like = points[frame]
            found.append(
                Point(
                    id=f"{like.id} mixed",
                    item=like.item,
                    marks=1,
                    for_="",
                    changes=like.changes,
                    call=Call("", listed=listed),
                )
            )
    return found


def _mixed(rows: Sequence[Sequence[Any]], tries: int) -> Iterator[list[Any]]:
    chance, columns = Random(0), list(zip(*rows, strict=True))
    for _ in range(tries if columns else 0):
        values = list(chance.choice(rows))
        for _ in range(chance.randint(1, 3)):
            at = chance.randrange(len(values))
            values[at] = _other(values[at], columns[at], values, chance)
        if values not in rows:
            yield values


def _other(value: Any, column: Sequence[Any], beside: Sequence[Any], chance: Random) -> Any:
    if chance.random() < 0.3:
        return chance.choice(column)
    if not isinstance(value, list | tuple):
        # Something that this argument is looked for among.
        alike = [
            each for field in _fields(beside) if any(n in column for n in field) for each in field
        ]
        return chance.choice([each for each in alike if type(each) is type(value)] or column)
    lists = [list(each) for each in column if isinstance(each, list | tuple)]
    if not value or len({len(each) for each in lists}) == 1:
        return chance.choice(column)
    # What holds for all the paper's lists may be something that the task promises.
    items, at = list(value), chance.randrange(len(value))
    ways = [items[:at] + items[at + 1 :], items[: at + 1], items[at:]]
    is_flat = all(
        type(item) is type(items[0]) in (int, float, str) for each in lists for item in each
    )
    is_sorted = is_flat and all(each == sorted(each) for each in lists)
    if not is_sorted:
        ways.append(chance.sample(items, len(items)))
    if any(item in each[:place] for each in lists for place, item in enumerate(each)):
        ways.append([*items[:at], items[at] if is_sorted else chance.choice(items), *items[at:]])
    return type(value)(chance.choice([each for each in ways if each or [] in lists]))


def _fields(values: Sequence[Any]) -> Iterator[Sequence[Any]]:
    """The items of each list or, for a list of records, of each of their fields."""
    for each in values:
        if isinstance(each, list | tuple) and each:
            are_records = all(isinstance(item, list | tuple) for item in each)
            yield from zip(*each, strict=False) if are_records else [each]
