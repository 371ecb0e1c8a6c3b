"""Weighs the words of a line that is in the right place, in case they mean something else.

Where a line occurs cannot show that two messages have been swapped. The evidence for that is a
word that tells the reference's two messages apart, in the student's line for the other one.
"""

import re
from collections.abc import Iterator, Set
from typing import Literal

from grader.compare.carriers import Carriers
from grader.compare.expected import Expected
from grader.compare.parts import Part, Value
from grader.compare.screens import Carrier
from grader.compare.text import find, likeness, shape, terms, words

Verdict = Literal["same", "unsure", "different"]
Terms = Set[str]


def doubts_about(expected: Expected, carriers: Carriers) -> dict[tuple[Part, Carrier], Verdict]:
    found: dict[tuple[Part, Carrier], Verdict] = {}
    for part, own in carriers.of.items():
        for carrier in own:
            verdicts = set(_weighed(expected, carriers, part, carrier))
            if verdicts and not carrier.states:
                found[part, carrier] = "different" if "different" in verdicts else "unsure"
    return found


def _weighed(
    expected: Expected, carriers: Carriers, part: Part, carrier: Carrier
) -> Iterator[Verdict]:
    line, message = carriers.sample(part, carrier), terms(part.label)
    own_words = carrier.template.words if carrier.template else ()
    rivals, is_the_only = expected.rivals[part.label], len(carriers.of[part]) == 1
    stated = {
        each
        for each in rivals
        if part.form != "verdict" and words(each) and find(words(each), own_words)
    }
    if labels := carriers.papers_labels(carrier) or (stated if not message & line else None):
        if part.label not in labels and not labels.isdisjoint(rivals):
            yield "unsure" if is_the_only else "different"
        return
    for other, theirs in carriers.of.items():
        if other.label in rivals:
            rival = terms(other.label)
            for their_line in [carriers.sample(other, each) for each in theirs] or [frozenset()]:
                ours, others = _leanings(message, rival, line, their_line)
                if ours < 0 and others < 0:
                    yield "different" if rival <= line and message <= their_line else "unsure"
                elif ours < 0 and others == 0 and likeness(line, rival) >= 0.5:
                    yield "unsure"
    if part.form != "verdict":
        return
    if message and {f"not {term}" for term in message} & line and message <= _undenied(line):
        yield "unsure"
    figures = [{term for term in each if term.isdigit()} for each in (message, line)]
    if all(figures) and figures[0].isdisjoint(figures[1]):
        yield "unsure"
    # The program tells apart two cases for which the reference has one answer.
    has_the_papers = any(each.states for each in carriers.of[part])
    refuses = all(r.prompt == r.answers for r, _ in carriers.pairs if part in r.due)
    telling = message.difference(*map(terms, rivals))
    if (
        has_the_papers
        and not refuses
        and 2 * len(line & telling) < len(telling)
        and likeness(line, message) < 0.5
    ):
        yield "unsure"


def _undenied(line: Terms) -> Terms:
    return {term.removeprefix("not ") for term in line}


def _leanings(first: Terms, second: Terms, for_first: Terms, for_second: Terms) -> tuple[int, int]:
    """For each of the student's two lines: above 0 if it leans to its own message, below if not."""

    def leaning(line: Terms, own: Terms, other: Terms) -> int:
        denied = {term.removeprefix("not ") for term in line if term.startswith("not ")}
        return len(line & own) + len(denied & other) - len(line & other) - len(denied & own)

    return (
        leaning(for_first - for_second, first - second, second - first),
        leaning(for_second - for_first, second - first, first - second),
    )


def placed(due: tuple[Value, Value], shown: tuple[Value, Value]) -> Verdict:
    """Whether two right values, due in this order, are each given as what they are."""
    ours = _names(*due)[_reads_on(*due)]
    are_unnamed = ours[0] == ours[1]
    if are_unnamed:
        ours = terms("1"), terms("2")
    # A name may come before its value or after it.
    leanings = {names: _leanings(*ours, *names) for names in _names(*shown)}
    for (first, second), both in leanings.items():
        if max(both) < 0 and not any(min(each) > 0 for each in leanings.values()):
            return "different" if ours[0] - ours[1] == second - first else "unsure"
    if any(sum(each) > 0 for each in leanings.values()) or shown[0].at <= shown[1].at:
        return "same"
    between = (
        shown[1].line[shown[1].at[1] : shown[0].at[1]] if shown[0].at[0] == shown[1].at[0] else None
    )
    are_bare = not _has_words(between) if between is not None else any(a == b for a, b in leanings)
    if are_bare or not all(_has_words(each.line.replace(each.text, "")) for each in shown):
        # Two values that the reference only lists may be right in either order.
        is_a_pair = due[0].line == due[1].line and not _has_words(
            due[0].line[due[0].at[1] : due[1].at[1]]
        )
        is_reworded = (
            is_a_pair and shape(due[0].line) != shape(shown[0].line) and _has_words(due[0].line)
        )
        return (
            "different"
            if (are_unnamed or due[0].line == due[1].line) and not is_reworded
            else "unsure"
        )
    return "unsure" if are_unnamed else "same"


def _reads_on(first: Value, second: Value) -> bool:
    """Whether the names follow the values, as in "2 hours and 5 minutes"."""
    after = second.line[second.at[1] + len(second.text) :]
    is_labelled = first.line[: first.at[1]].rstrip().endswith((":", "="))
    return first.at[0] == second.at[0] and _has_words(after) and not is_labelled


def _names(first: Value, second: Value) -> list[tuple[frozenset[str], frozenset[str]]]:
    """The words before each of two values, and then those after each."""
    pieces = [(v.line[: v.at[1]], v.line[v.at[1] + len(v.text) :]) for v in (first, second)]
    if first.at[0] != second.at[0]:
        ours, theirs = (terms(" ".join(each)) for each in pieces)
        return [(ours, theirs)] * 2
    # Back to the last number that has words after it, so that the 1 of "Player 1: 3" is kept.
    before = [terms(re.split(r"\d(?=\D*[^\W\d]\D*(?:\d+\W*)?$)", lead)[-1]) for lead, _ in pieces]
    after = [terms(re.split(r"\d", trail)[0]) for _, trail in pieces]
    return [(before[0], before[1]), (after[0], after[1])]


def _has_words(text: str) -> bool:
    return any(map(str.isalpha, text))
