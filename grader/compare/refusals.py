"""Tells the moves that the model answer turns down from those that it plays."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache

from grader.compare.expected import Context, Expected, ExpectedStep
from grader.compare.reading.menus import menu_keys


@lru_cache(maxsize=256)
def refusals(expected: Expected) -> frozenset[str]:
    """The messages that only say why a question is asked again, which asking it says as well.

    A hint is none, as every move that does not end the asking gets one hint or another.
    """
    found = set()
    for question in expected.asking:
        steps = expected.replies_to(question)
        again = [each for each in steps if expected.asks_again(each)]
        bare = list(filter(has_only_messages, again))
        always = frozenset.intersection(*(each.labels for each in again)) if again else frozenset()
        said = always.union(*(each.labels for each in bare)) if len(bare) < len(again) else always
        # A move that is never played, but gets one message or another, asks how things stand.
        played = {
            n.typed[-1] for n in steps if not (expected.asks_again(n) and has_only_messages(n))
        }
        said -= _varying(each for each in bare if each.typed[-1] not in played) - always
        if any(each.by_chance for each in expected.transcripts.values()):
            said |= _whatever_the_secret(steps)
        found |= {*refusals_of_a_check(question, expected)} | {
            label
            for label in said
            if "{}" not in label
            if all(_leads_back(each, question, expected) for each in expected.contexts[label])
        }
    return frozenset(found)


def _leads_back(context: Context, question: str, expected: Expected) -> bool:
    """To this question or, as several checks may share one message, to the one just answered."""
    answered, following = map(expected.question_of, context)
    return following in (question, answered)


def is_refused(step: ExpectedStep, expected: Expected) -> bool:
    """Whether a move is turned down, where others that lead to the same question count."""
    known = refusals(expected)
    if not (expected.asks_again(step) and step.labels & known):
        return False
    if step.typed[-1] in menu_keys(expected.asking[expected.question_of(step.answers) or ""].lines):
        return False  # one of a menu's own choices
    alike = (each for each in expected.all_steps if each.context == step.context)
    return any(each.labels.isdisjoint(known) for each in alike)


@lru_cache(maxsize=1024)
def is_a_check(question: str, expected: Expected) -> bool:
    """Whether a question is asked again only for a bad answer, every time that it is typed."""
    again: dict[str, set[bool]] = defaultdict(set)
    for step in expected.replies_to(question):
        again[step.typed[-1]].add(expected.asks_again(step))
        if expected.asks_again(step) and not step.has_no_values:
            return False
    accepted = {text.strip().casefold() for text, ways in again.items() if ways == {False}}
    return all(len(ways) == 1 for ways in again.values()) and len(accepted) > 1


def refusals_of_a_check(question: str, expected: Expected) -> list[str]:
    """The messages that come only between a bad answer and the same question."""
    if not is_a_check(question, expected):
        return []
    return [
        label
        for label, contexts in expected.contexts.items()
        if {tuple(map(expected.question_of, each)) for each in contexts} == {(question, question)}
    ]


def has_only_messages(step: ExpectedStep) -> bool:
    return bool(step.shown) and step.has_no_values and not step.board


def _whatever_the_secret(steps: Sequence[ExpectedStep]) -> set[str]:
    """The messages that a move alone decides, at a prompt where chance decides the others."""
    varying = _varying(steps)
    return {label for step in steps for label in step.labels} - varying if varying else set()


def _varying(steps: Iterable[ExpectedStep]) -> set[str]:
    """The messages of the moves that do not always get the same ones."""
    replies: dict[str, set[frozenset[str]]] = defaultdict(set)
    for step in steps:
        replies[step.typed[-1]].add(step.labels)
    return {label for own in replies.values() if len(own) > 1 for n in own for label in n}
