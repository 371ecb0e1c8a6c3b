"""Turns a point's keys into its check, and says what is wrong with them."""

import json
import keyword
import re
import shlex
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import product
from math import prod
from typing import Any, NamedTuple

from msgspec.structs import replace

from grader.model.errors import suggestion
from grader.model.paper import Call, Focus, Legal, Point, Script
from grader.model.transcript import Drawn
from grader.paper.format import PointKeys, ProgramKeys, QuestionKeys, Typed

#: Takes the key at fault and a sentence about it.
Complain = Callable[[str, str], None]

_KINDS_OF_CONTENT = ("prompts", "messages", "board", "outcome", "ending", "files")
#: In a run, it follows the command line's arguments.
START = "<RUN>"
_SETTING = re.compile(r"<(?:SEED=(\d{1,9})|DRAW=(.+)|DATA=(\d{1,3}))>")
_MOST_CASES = 100_000
_RANGE = re.compile(r"\s*(-?\d{1,9})\s*\.\.\s*(-?\d{1,9})\s*")
_ANY_RANGE = re.compile(r"\s*(-?\d+(?:\.\d+)?)\s*\.\.\s*(-?\d+(?:\.\d+)?)\s*")
_FOR_RUNS = ("after", "number", "pin", "every_pin", "seed", "files", "screen_capture", "runs")
_FOR_CALLS = ("over", "where", "expecting", "says", "returns", "in_place")


def slug(sentence: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", sentence.lower().replace("'", "")))


class Shared(NamedTuple):
    """What a question's points have in common."""

    question: str
    keys: QuestionKeys
    program: ProgramKeys
    watch: list[str]


def point_from(keys: PointKeys, shared: Shared, complain: Complain) -> Point:
    question, program, watch = shared.question, shared.program, shared.watch
    only = [keys.only] if isinstance(keys.only, str) else keys.only
    call = _call(keys, complain) if keys.call or keys.calls else None
    scripts = () if call else _scripts(keys, shared, complain)
    focus, tests = Focus(frozenset(only), keys.number), scripts[:0]
    if (only or keys.after) and not (call or scripts):
        tests, runs = (
            _scripts(replace(keys, runs=each), shared, complain)
            for each in (shared.keys.tests, shared.keys.runs)
        )
        scripts = tuple(dict.fromkeys((*tests, *runs)))
        # With "prompts", it takes those that no point's `after` names.
        after = [*keys.after, *([""] if "prompts" in only else [])]
        focus = Focus(frozenset(only or ["prompts"]), keys.number, frozenset(after), True)
    elif keys.after:
        focus = Focus(frozenset(only or ["prompts"]), keys.number, frozenset(keys.after))
    check_known("after", keys.after, watch, complain)
    if keys.marks < 1:
        complain("marks", "a point is worth at least 1.")
    if not slug(keys.for_):
        complain("for", "say in a sentence what the marks are for.")
    check_known("only", only, ["returned"] if call else [*_KINDS_OF_CONTENT, *watch], complain)
    check_known("wording", keys.wording, watch, complain)
    check_known("format", keys.format, watch, complain)
    if "board" in only and not program.board:
        complain("only", "the program has no `board`. Give its rows and columns.")
    if scripts and not (watch or program.board or scripts[0].files):
        complain("inputs", "nothing is watched. List the prompts and messages in `watch`.")
    if keys.number is not None and keys.number < 1:
        complain("number", "numbers are counted from 1.")
    for key in (*(() if scripts else _FOR_RUNS), *(() if call else _FOR_CALLS)):
        if getattr(keys, key) != getattr(PointKeys(for_=""), key):
            lacks = "a `call`" if key in _FOR_CALLS else "`inputs` or `runs`, and no `call`"
            complain(key, f"this has no effect unless the point has {lacks}.")
    return Point(
        id=point_id(question, keys.id or keys.for_),
        item=str(keys.item),
        marks=keys.marks,
        for_=keys.for_,
        hint=" ".join(keys.hint.split()),
        scripts=scripts,
        tests=tests,
        focus=focus,
        every_pin=keys.every_pin,
        screen_capture=keys.screen_capture,
        call=call,
        wording=tuple(keys.wording),
        variables=tuple(keys.variables),
        defines=tuple(keys.defines),
        uses=tuple(keys.uses),
        format=tuple(keys.format),
        requires=tuple(keys.requires),
        forbids=tuple(keys.forbids),
        draws=keys.draws,
        searched=keys.searched,
        held_back=keys.held_back,
        needs=tuple(point_id(question, name) for name in keys.needs),
        changes=tuple(keys.changes),
    )


def point_id(question: str, name: str) -> str:
    return f"{question}.{slug(name)}"


def check_python(key: str, code: str, mode: str, complain: Complain) -> None:
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(code, "<paper>", mode, dont_inherit=True)
    except (SyntaxError, ValueError) as error:
        complain(key, f"this is not valid Python: {getattr(error, 'msg', error)}.")


def check_known(key: str, names: Iterable[str], known: list[str], complain: Complain) -> None:
    for name in names:
        if name not in known:
            complain(key, f'"{name}" is not something that is watched. {suggestion(name, known)}')


def _scripts(keys: PointKeys, shared: Shared, complain: Complain) -> tuple[Script, ...]:
    program, other_data = shared.program, shared.keys.other_data
    typed = [] if keys.inputs is None else [tuple(map(str, keys.inputs))]
    for run in keys.runs:
        try:
            typed.append(tuple(shlex.split(run)))
        except ValueError:
            complain("runs", f"a quotation mark is not closed in: {run}")
            typed.append(())
    typed = [tuple(line.rstrip("\r\n") for line in inputs) for inputs in typed]
    if any("\n" in line or "\r" in line for inputs in typed for line in inputs):
        complain("inputs", "an input is one line. Give each line as an entry of its own.")
    pin = program.pin if keys.pin is None else keys.pin
    pins = [[(name, value) for value in _as_list(values)] for name, values in pin.items()]
    seeds = _as_list(program.seed if keys.seed is None else keys.seed)
    if not (seeds and all(pins)):
        complain("pin" if seeds else "seed", "the list is empty. Give at least one value.")
    for word in (word for words in typed for word in words):
        if (setting := _SETTING.fullmatch(word)) and int(setting[3] or 0) > len(other_data):
            complain("runs", f"{word} names a table that the question's `other_data` lacks.")
            return ()
    files = tuple(keys.files or shared.keys.files)
    scripts = (
        script_from(words, Script((), pinned, seed, files), other_data)
        for words, pinned, seed in product(typed, product(*pins), seeds)
    )
    return tuple(dict.fromkeys(scripts))


def script_from(
    words: Sequence[str], settings: Script, other_data: Sequence[Mapping[str, str]] = ()
) -> Script:
    """A run's words are its inputs, after any seed, draws, data and command line."""
    while words and (setting := _SETTING.fullmatch(words[0])):
        seed, draw, data = setting.groups()
        if seed:
            settings = replace(settings, seed=int(seed))
        elif draw:
            settings = replace(settings, draws=(*settings.draws, _drawn(draw)))
        elif 0 < int(data) <= len(other_data):
            settings = replace(settings, data=tuple(other_data[int(data) - 1].items()))
        words = words[1:]
    start = words.index(START) + 1 if START in words else 0
    return replace(settings, inputs=tuple(words[start:]), arguments=tuple(words[:start][:-1]))


def _drawn(text: str) -> Drawn:
    try:
        value = json.loads(text)
    except ValueError:
        return text
    return value if isinstance(value, str | int | float) else text


def words_of(script: Script, other_data: Sequence[object] = ()) -> list[str]:
    """As `script_from` reads them. `other_data` has each script's `data`, in the paper's order."""
    words = [f"<SEED={script.seed}>"] if script.seed else []
    for value in script.draws:
        words.append(f"<DRAW={value if _drawn(str(value)) == value else json.dumps(value)}>")
    if script.data in other_data:
        words.append(f"<DATA={other_data.index(script.data) + 1}>")
    if script.arguments:
        words += [*script.arguments, START]
    return [*words, *script.inputs]


def legal_from(moves: str | list[Typed], complain: Complain) -> Legal:
    if isinstance(moves, list) and moves:
        return Legal(tuple(map(str, moves)))
    if isinstance(moves, str) and (ends := _ANY_RANGE.fullmatch(moves)):
        return Legal(low=float(ends[1]), high=float(ends[2]))
    complain("moves", f'{moves!r} must be a list of choices, or a range such as "1..9".')
    return Legal()


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _call(keys: PointKeys, complain: Complain) -> Call:
    for expression in (keys.call, *keys.calls):
        check_python("calls" if keys.calls else "call", f"({expression}\n)", "eval", complain)
    if keys.calls and (keys.call or keys.over or keys.where):
        complain("calls", "this cannot be used with `call`, `over` or `where`.")
    check_python("where", f"({keys.where}\n)", "eval", complain)
    columns: list[Any] = []
    for name, values in keys.over.items():
        if not name.isidentifier() or keyword.iskeyword(name):
            complain("over", f"`{name}` cannot be the name of a Python variable.")
        if isinstance(values, list):
            columns.append(values)
        elif ends := _RANGE.fullmatch(values):
            columns.append(range(int(ends[1]), int(ends[2]) + 1))
        else:
            complain("over", f'`{name}` must be a list, or a range such as "1..8".')
    size = prod(map(len, columns))
    if not 0 < size <= _MOST_CASES:
        complain("over", f"this gives {size:,} cases; it must give 1 to {_MOST_CASES:,}.")
        columns = []
    known = [*keys.over, "expected", "actual"]
    for name in re.findall(r"\{(\w+)", keys.says):
        if name not in known:
            complain("says", f"{{{name}}} is not a name in `over`. {suggestion(name, known)}")
    inputs = tuple(map(str, keys.inputs or ()))
    tried = tuple(map(tuple, columns))
    judging = keys.expecting, keys.says, keys.returns, tuple(keys.calls), keys.in_place
    return Call(keys.call or keys.calls[0], tuple(keys.over), tried, keys.where, inputs, *judging)
