"""Whether a program shows what it drew, in its own words or as a picture."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence

from grader.compare.alignment import Turn
from grader.compare.drawn import Name, names_in, names_of_draws
from grader.compare.expected import Expected
from grader.compare.parts import Part, Value
from grader.compare.reading.meaning import Terms, stems
from grader.compare.reading.text import words

Lines = tuple[str, ...]


def told_in_its_own_way(
    expected: Expected, turns: Sequence[Turn], shown: Callable[[Part, Turn], Sequence[Value]]
) -> frozenset[str]:
    """The labels that name a draw, if the program tells the draws apart. Otherwise none.

    `shown` gives the student's values for another result.
    """
    labels = names_of_draws(expected)
    due = [turn for turn in turns if not labels.isdisjoint(turn.wanted[-1].labels)]
    if not due:
        return frozenset()
    if all(labels >= turn.wanted[-1].labels for turn in due):
        return labels if _says_different_things(due) else frozenset()

    opening = {line.text for turn in turns if not turn.at for line in turn.lines}
    names, whole, spare, asked = {}, {}, {}, labels | expected.prompts
    for turn in due:
        names[turn] = frozenset(each for each in names_in(turn.wanted[-1]) if each[0] in labels)
        others = (part for part in turn.due if part.label not in labels)
        used = {value.line for part in others for value in shown(part, turn)}
        whole[turn] = tuple(n.text for n in turn.lines if n.text not in opening or not turn.at)
        used |= {text for text in whole[turn] if expected.watches.in_line(text).keys() - asked}
        spare[turn] = tuple(text for text in whole[turn] if text not in used)
    telling = _telling_stems(set(names.values()))
    said = {turn: stems(" ".join(whole[turn])) for turn in due}
    named = {turn: {n for n in telling if telling[n] & said[turn]} for turn in due}
    # It may name the player's choice as well, but to name every choice tells nothing.
    is_told = all(names[turn] in named[turn] for turn in due)
    is_told = is_told and any(len(each) < len(telling) for each in named.values())
    if not any(own & stems(" ".join(spare[turn])) for turn in due for own in telling.values()):
        is_told = is_told or _has_a_picture_for_each(names, spare)
    return labels if is_told else frozenset()


def _says_different_things(turns: Sequence[Turn]) -> bool:
    """Where nothing hangs on a draw, as with a fortune, any sentences will do."""
    said = set()
    for turn in turns:
        typed = words(" ".join(turn.script.inputs))
        said.add(tuple(n for line in turn.lines for n in words(line.text) if n not in typed))
    return len(said) > 1


def _telling_stems(names: set[frozenset[Name]]) -> dict[frozenset[Name], Terms]:
    """Those that each draw's name does not share with all the others."""
    found = {own: stems(" ".join(text for name in own for text in name)) for own in names}
    shared = frozenset.intersection(*found.values())
    return {own: found[own] - shared for own in names}


def _has_a_picture_for_each(names: Mapping[Turn, object], lines: Mapping[Turn, Lines]) -> bool:
    """Whether, after one and the same move, no two draws leave the same lines."""
    draws: dict[tuple[object, Lines], set[object]] = defaultdict(set)
    for turn, name in names.items():
        draws[turn.script.inputs[turn.at - 1 : turn.at], lines[turn]].add(name)
    screens = Counter(move for move, _ in draws)
    return all(len(each) == 1 for each in draws.values()) and max(screens.values()) > 1
