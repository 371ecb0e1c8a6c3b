"""Chooses a question's runs from all that were tried."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import reduce
from itertools import combinations, groupby, pairwise
from operator import or_

from grader.authoring.testgen.coverage import Goal
from grader.authoring.testgen.plays import Asker, Play
from grader.authoring.testgen.runs import Explorer
from grader.authoring.testgen.shapes import fields, is_number
from grader.compare.expected import Expected, ExpectedStep
from grader.compare.reading.text import words
from grader.model.paper import Script

_FEWEST_FOR_VARIETY, _MOST_FOR_VARIETY = 18, 50
_MOST_INPUTS_FOR_VARIETY = 200
_MOST_LINES = 150
_MANY = 10
MOST_OFFERS = 4


def for_coverage(explorer: Explorer) -> tuple[list[Play], list[Play]]:
    """Fair runs that between them reach every goal, and doubtful ones for the branches left."""
    chosen = [each for each in explorer.plays.values() if each.is_the_teachers]
    given, offers = len(chosen), list[Play]()
    wanted = sorted(filter(explorer.is_wanted, explorer.best), key=lambda goal: goal.way != "B")
    for goal in wanted:
        best = explorer.best[goal]
        gap = best.covered.goals[goal]
        if best.standing.doubt:
            if goal.way in "BTF" and not any(goal in each.covered.goals for each in offers):
                offers += [best] if goal.way == "B" or len(offers) < MOST_OFFERS else []
        elif not any(each.covered.goals.get(goal, float("inf")) <= gap for each in chosen):
            chosen.append(best)
    return chosen[given:], offers


def for_variety(explorer: Explorer, expected: Expected, chosen: Sequence[Play]) -> list[Play]:
    """For the mistakes that are more than one small change away from the model answer."""
    routes = Counter(_route(explorer, each) for each in explorer.plays.values())
    usual = [route for route, _ in routes.most_common(1)]
    traits = {
        script: set(_traits(explorer, play, expected.runs[script], usual))
        for script, play in sorted(explorer.plays.items(), key=lambda each: each[1].rank())
        if script in expected.runs
    }
    seen = set[object]().union(*(traits.get(each.script, ()) for each in chosen))
    left = {
        script: own for script, own in traits.items() if _is_plain(explorer, explorer.plays[script])
    }
    first = [*_retyped(explorer, left, chosen), *_last_goes(explorer, left)]
    first += [explorer.plays[script] for script in _fullest_boards(expected, left)]
    found = [explorer.plays[n] for n in dict.fromkeys(each.script for each in first)]
    found = [each for each in found if each not in chosen]
    seen.update(*(left.pop(each.script) for each in found))
    for play in chosen:
        left.pop(play.script, None)
    room = _MOST_INPUTS_FOR_VARIETY
    while left and len(found) < _MOST_FOR_VARIETY and room > 0:
        # The first may be long. After that, a short run says more clearly what is wrong.
        best = max(left, key=lambda s: len(left[s] - seen) / (len(s.inputs) * bool(found) + 3))
        if left[best] <= seen and len(found) >= _FEWEST_FOR_VARIETY:
            break
        # A game has more cases than its model answer has branches, so each trait comes again.
        seen = seen if left[best] - seen else set()
        seen |= left.pop(best)
        room -= min(len(best.inputs) ** 2, 10)
        found.append(explorer.plays[best])
    return found


def _retyped(explorer: Explorer, among: Collection[Script], chosen: Sequence[Play]) -> list[Play]:
    """The tests' own choices with other capitals or spaces, which answers often allow for one."""
    typed, found = {each for play in chosen for each in play.plan}, []
    for play in (explorer.plays[script] for script in among):
        if new := {each for each in play.plan if _is_tested(explorer, *each)} - typed:
            typed |= new
            found.append(play)
    return found[:_MANY]


def _last_goes(explorer: Explorer, among: Collection[Script]) -> list[Play]:
    """For each prompt that is asked several times, each ending after the most times it can be.

    Refused moves can drag a run out, so the most times that a test asks it count as well.
    """
    asked = {n: Counter(asker[0] for asker, _ in play.plan) for n, play in explorer.plays.items()}
    most = reduce(or_, asked.values(), Counter[str]())
    tested = reduce(or_, (asked.get(n.script, Counter()) for n in explorer.tests), Counter[str]())
    found: dict[object, Play] = {}
    for play in (explorer.plays[script] for script in among):
        ending = frozenset(
            n for noted in play.transcript.notes_by_turn[-1:] for n in noted if n[-1] == "B"
        )
        for place, times in asked[play.script].items():
            if times in (most[place], tested[place]) and 1 < times <= _MANY + 2:
                found.setdefault((place, times, ending), play)
    return list(found.values())[:_MANY]


def _fullest_boards(expected: Expected, among: Collection[Script]) -> list[Script]:
    """For each way of ending a board game, the run with the most moves."""
    moves = {script: len({step.board for step in expected.runs[script]}) for script in among}
    games = sorted((each for each in among if moves[each] > 2), key=lambda each: -moves[each])
    found: dict[object, Script] = {}
    for script in games:
        last = next(step for step in reversed(expected.runs[script]) if step.board)
        found.setdefault(last.labels, script)
    return list(found.values())[:_MANY]


def _is_tested(explorer: Explorer, asker: Asker, text: str) -> bool:
    """Whether it is a choice that one of the teacher's tests makes, however that is typed."""
    own = explorer.rules.moves(asker).shape
    return any(text in own.retyped_alike(each) for each in own.examples)


def _near_misses(examples: Sequence[str], text: str) -> Iterator[tuple[int, bool, bool]]:
    """The tests from which it differs in one letter, and whether that is at either end."""
    for number, example in enumerate(examples):
        if len(example) == len(text) > 3 and text.isalpha():
            places = [at for at in range(len(text)) if text[at] != example[at]]
            if len(places) == 1:
                yield number, places == [0], places == [len(text) - 1]


def _is_plain(explorer: Explorer, play: Play) -> bool:
    lines = sum(turn.output.count("\n") for turn in play.transcript.turns)
    is_whole = play.transcript.ending.kind == "finished" or not explorer.ends
    is_in_point = any(map(explorer.is_wanted, play.covered.goals)) or not explorer.probed.probes
    is_near = not play.standing.doubt and play.standing.reach < 2
    return is_near and is_whole and is_in_point and lines <= _MOST_LINES


def _route(explorer: Explorer, play: Play) -> frozenset[Goal]:
    return frozenset(g for g in play.covered.goals if explorer.is_wanted(g) and g.way in "BTF")


def _traits_of_play(explorer: Explorer, play: Play) -> Iterator[object]:
    """What each turn did and what followed it, and each meeting of a choice with a draw."""
    routes = [
        frozenset(n for n in noted if n[-1] == "B") for noted in play.transcript.notes_by_turn
    ]
    yield from pairwise(routes)
    if play.transcript.ending.kind == "finished" and routes:
        yield "ends on turn", routes[-1], min(len(routes), _MANY + 2)
    # Each way out of a question that is put again in the very same words, on each go.
    asked = zip(play.transcript.turns, routes[1:], strict=False)
    for _, goes in groupby(asked, lambda each: each[0].output.rpartition("\n")[2]):
        taken = [route for _, route in goes]
        yield "leaves on go", min(len(taken), 4), taken[-1]
    picks = [text if explorer.rules.moves(asker).is_closed else None for asker, text in play.plan]
    yield from (("picks", *pair) for pair in pairwise(picks) if all(pair))
    for _, together in groupby(
        play.transcript.draws[:_MANY], lambda each: (each.turn, each.domain)
    ):
        values = [each.value for each in together]
        if 1 < len(values) < 4:
            alike = tuple(map(values.index, values))
            yield "draws alike", alike, *routes[-1:]
    for draw in play.transcript.draws[:_MANY]:
        outcomes = draw.outcomes
        if len(outcomes) <= _MANY + 2 or draw.value in (outcomes[0], outcomes[-1]):
            yield "draws", draw.domain, draw.value
        for pick in picks[max(draw.turn - 1, 0) : draw.turn + 1] if len(outcomes) < 5 else ():
            yield "meets", pick, draw.value


def _traits(
    explorer: Explorer, play: Play, run: Sequence[ExpectedStep], usual: Collection[object]
) -> Iterator[object]:
    """`usual` is the route that most runs take, which is often that of anything unknown."""
    route = _route(explorer, play)
    yield route
    yield from _traits_of_play(explorer, play)
    # What happened at a boundary may be seen only later, as in a balance that is asked for.
    last = next((step.labels for step in reversed(run) if step.labels), None)
    yield from (
        (goal, last) for goal in play.covered.goals if goal.way == "=" and explorer.is_wanted(goal)
    )
    yield run[-1].labels, min(len(run), 7)
    if run[-1].board:
        yield "ends with the move", run[-1].labels, run[-1].typed[-1:]
    for place, times in Counter(asker[0] for asker, _ in play.plan).items():
        yield "times asked", place, min(times, 4), run[-1].labels
    for _, group in groupby(run[1:], lambda step: step.answers):
        *before, final = group
        yield "moves on after", min(len(before), _MANY), final.labels
    yield "many results", sum(bool(step.due) for step in run) > _MANY
    typed = [*play.script.arguments, *play.script.inputs]
    amounts = [float(field) for text in typed for field in fields(text) if is_number(field)]
    for at, amount in enumerate(amounts[:3]):
        yield from ((at, "at most", min(amount // 1, 4)), (at, "left over", amount // 1 % 6))
    for at, (first, second) in enumerate(combinations(amounts[:4], 2)):
        yield at, (first > second) - (first < second)
    yield (
        "repeats",
        min(max(Counter(map(str.casefold, typed)).values(), default=0), 3),
        len(set(typed)) > 1,
    )
    for (asker, text), step in zip(play.plan, run[1:], strict=False):
        if asker in explorer.opaque:
            yield asker[0], text in explorer.rules.moves(asker).examples
            continue
        kinds = re.sub("[a-z]", "a", re.sub("[A-Z]", "A", re.sub(r"[1-9]", "9", text)))
        yield asker[0], step.labels, "".join(kind for kind, _ in groupby(kinds))[:8]
        yield asker[0], step.labels, re.sub(r"(.)\1+", r"\1\1", kinds) if len(text) < 7 else ""
        yield asker[0], step.labels, min(len(text), 9)
        yield asker[0], step.labels, kinds[-2:]
        yield asker[0], step.labels, len(fields(text)[:12]), kinds[1:2] in "aA9"
        yield asker[0], step.labels, route in usual, text != text.strip(), " " in text.strip()
        for miss in _near_misses(explorer.rules.moves(asker).examples, text):
            yield asker[0], step.labels, "one letter off", miss
        for mark, count in Counter(re.findall(r"[^\w ]", text)).items():
            yield asker[0], mark, min(count, 3), route in usual
        for at, piece in enumerate(explorer.literals.fragments):
            if text.casefold() in piece.casefold() and text.casefold() != piece.casefold():
                yield at % 4, "part", piece.startswith(text)
            if piece.casefold() in (own := text.casefold()):
                ends = own.startswith(piece.casefold()), own.endswith(piece.casefold())
                yield at % 4, ends, min(own.count(piece.casefold()), 2), piece.isalpha()
        yield from (
            (asker[0], step.labels, at, len(each))
            for at, each in enumerate(fields(text)[:6])
            if is_number(each)
        )
        yield from (
            (asker[0], letter, min(count, 2))
            for letter, count in Counter(text).items()
            if letter.isalpha() and len(typed) < 3
        )
    for step in run:
        for part, values in step.due.items():
            yield part, min(len(values), 4)
            for value in values[:2]:
                yield (
                    part,
                    re.sub(r"[1-9]", "9", value.text)
                    if value.number
                    else min(len(words(value.text)), 4),
                )
