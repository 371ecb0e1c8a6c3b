"""Groups a question's runs into points that read as a mark scheme."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from grader.authoring.choosing import Choice
from grader.authoring.draft_text import HELD_BACK_EVERY, DraftPoint
from grader.authoring.exploring import Trial
from grader.authoring.watch_list import given_text
from grader.compare.expected import Expected, ExpectedStep
from grader.compare.text import words
from grader.marking.explanations.sentences import as_typed
from grader.model.paper import Script, Watching
from grader.model.wording import listed, shortened
from grader.python.code import Code

_MOST_OUTCOMES = 8


def run_points(
    model: Code,
    changes: Sequence[str],
    everything: Expected,
    tests: Sequence[Trial],
    choices: Sequence[Choice],
    offers: Sequence[Trial],
) -> tuple[Watching, list[DraftPoint]]:
    """The points, and so much of what `everything` watches as they show."""
    given = given_text(model, changes)
    runs = {each.script: each.transcript for each in (*tests, *(c.trial for c in choices))}
    steps = [step for script in runs for step in everything.runs[script]]
    shown = {step.prompt for step in steps}.union(*(step.labels for step in steps))
    watching = replace(
        everything.watching,
        labels=tuple(label for label in everything.watching.labels if label in shown),
        capitals=everything.watching.capitals & shown,
        any_order=everything.watching.any_order & shown,
    )
    points = [
        DraftPoint(
            f"test-{number}",
            f"Test {number}: {_described(test.script, everything.runs[test.script], given)}",
            [test.script],
            {"screen_capture": True},
        )
        for number, test in enumerate(tests, start=1)
    ]
    searched = _grouped(choices, everything, given)
    if kept := [script for each in searched for script in each.scripts[1::HELD_BACK_EVERY]]:
        for point in searched:
            point.scripts = [each for each in point.scripts if each not in kept]
        sentence = "Is right on further inputs, which students do not see"
        searched.append(
            DraftPoint("held-back", sentence, kept, {"searched": True, "held_back": True})
        )
    points += searched
    before = {
        name: data.decode("utf-8", "replace") for name, data in model.paper.program.data.items()
    }
    for point in points:
        left = [each for script in point.scripts for each in runs[script].files.items()]
        point.keys["files"] = sorted({name for name, text in left if text != before.get(name)})
    ending = [each.script for each in tests if each.transcript.ending.kind == "finished"]
    if not model.paper.program.skeleton:
        if any(each.inputs for each in ending):
            keys = {"only": "ending"}
            points.append(DraftPoint("ending", "Ends once it has given its result", ending, keys))
        if any(each.draws for each in runs.values()):
            points.append(
                DraftPoint("draws", "Its random choices have the right range", (), {"draws": True})
            )
    return watching, [*points, *_for_looks(watching, given), *_offered(offers, watching, given)]


def _for_looks(watching: Watching, given: set[tuple[str, ...]]) -> Iterator[DraftPoint]:
    own = [label for label in watching.labels if words(label) not in given]
    if formatted := [label for label in own if label in watching.formatted]:
        yield DraftPoint(
            "format",
            "Numbers have the right decimal places and leading noughts",
            keys={"format": formatted},
            comment="Take this point out if the form of the numbers is left to the student.",
        )
    if worded := list(filter(words, own)):
        yield DraftPoint(
            "wording",
            "The prompts and messages have the paper's words",
            keys={"wording": worded},
            comment="Take this point out if the wording is left to the student.",
        )


def _offered(
    offers: Sequence[Trial], watching: Watching, given: set[tuple[str, ...]]
) -> Iterator[DraftPoint]:
    for number, trial in enumerate(offers, start=1):
        run = Expected(watching, {trial.script: trial.transcript}).runs[trial.script]
        sentence = _described(trial.script, run, given)
        yield DraftPoint(
            f"offer-{number}",
            sentence[0].upper() + sentence[1:],
            [trial.script],
            {"searched": True, "offered": True},
            f"Only offered, as {trial.standing.doubt}.",
        )


def _grouped(
    choices: Sequence[Choice], expected: Expected, given: set[tuple[str, ...]]
) -> list[DraftPoint]:
    """By what they test, so that one mistake costs one point."""
    counts = Counter(
        label for run in expected.runs.values() for label in {x for s in run for x in s.labels}
    )
    found: dict[tuple[str, str], list[Script]] = defaultdict(list)
    for trial, is_a_boundary in sorted(choices, key=lambda each: each.trial.rank()):
        run = expected.runs[trial.script]
        shown = sorted(
            {label for step in run for label in step.labels}, key=lambda x: (counts[x], x)
        )
        shown = [
            label for label in shown if not given or (words(label) and words(label) not in given)
        ]
        if refused := next((step for step in run if _is_a_refusal(step, expected)), None):
            key = "asks-again", refused.answers or ""
        elif given and not (shown or is_a_boundary):
            key = "results", ""
        else:
            key = ("boundaries", "") if is_a_boundary else ("shows", shown[0] if shown else "")
        found[key].append(trial.script)
    outcomes = [each for each in found if each[0] == "shows"]
    if len(outcomes) > _MOST_OUTCOMES:
        found["results", ""] += [script for each in outcomes for script in found.pop(each)]
    elif len(outcomes) == 1 and not given:
        found["results", ""] += found.pop(outcomes[0])
    numbers = Counter[str]()
    groups = []
    for (kind, label), scripts in sorted(
        found.items(), key=lambda each: each[0][0] in ("boundaries", "asks-again")
    ):
        numbers[kind] += 1
        name = kind if numbers[kind] == 1 else f"{kind}-{numbers[kind]}"
        groups.append(DraftPoint(name, _purpose(kind, label), scripts, {"searched": True}))
    return groups


def _is_a_refusal(step: ExpectedStep, expected: Expected) -> bool:
    """It asks the same thing again, where a run can answer that prompt only once."""
    again = {
        n.prompt
        for n in expected.all_steps
        if expected.question_of(n.prompt) == expected.question_of(step.answers)
    }
    if (
        step.prompt is None
        or step.prompt not in again
        or any(p.form != "message" for p in step.due)
    ):
        return False
    same = (
        each for each in expected.all_steps if each.answers == step.answers and each.prompt in again
    )
    is_only_way = len({each.labels for each in same}) == 1
    times = [sum(each.answers in again for each in run) for run in expected.runs.values()]
    return is_only_way and 1 in times


def _purpose(kind: str, label: str) -> str:
    named = _quoted(label.replace("{}", "...").replace("*", "..."))
    if kind == "asks-again":
        return f"Asks {named + ' ' if label else ''}again when it should"
    if kind == "boundaries":
        return "Is right at each boundary, and on either side of it"
    if kind == "results":
        return "Gives the right results for other inputs"
    if not label:
        return "Shows no result where none is due"
    if not words(label):
        return f"Gives the right value{'' if label == '{}' else f', as {named}'}, where one is due"
    return f"Shows {named} when it should"


def _described(script: Script, run: Sequence[ExpectedStep], given: set[tuple[str, ...]]) -> str:
    """What one run types and shows. `given` is the skeleton's own text, which says less."""
    steps = [
        [each for each in step.shown if words(each.label) not in (*given, *[()] * bool(given))]
        for step in run
    ]
    at = max((at for at, shown in enumerate(steps) if shown), default=len(run) - 1)
    shown = sorted(steps[at] or run[at].shown, key=lambda each: not words(each.label))
    typed = list(map(as_typed, (*script.arguments, *script.inputs)))
    doings = [f"shows {listed(_quoted(each.line) for each in shown[:2])}"] if shown else []
    if run[-1].prompt is None:
        doings.append("ends")
    elif at == len(run) - 1 and run[at].step.request:
        doings.append(f"asks {_quoted(run[at].step.request)}")
    opening = f"given {listed(typed)}" if typed else "with no input"
    return f"{opening}, it {listed(doings) or 'waits for more'}"


def _quoted(line: str) -> str:
    return f'"{shortened(line.strip(" :"), 50)}"'
