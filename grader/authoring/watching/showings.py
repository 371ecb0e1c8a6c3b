"""Sorts the lines of a model answer's runs by the template in its source that each fits."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from grader.authoring.testgen.plays import Play
from grader.compare.reading.numbers import numbers
from grader.compare.reading.steps import steps_of
from grader.compare.reading.text import shape, words
from grader.python.analysis.literals import (
    SLOT,
    loose_sentences,
    picture_lines,
    stored_texts,
    templates_in,
)
from grader.python.analysis.outline import Outline


class Showing(NamedTuple):
    """One line of one run."""

    run: int
    step: int
    #: The template of the prompt that was answered, and of the one that comes next.
    after: str | None
    before: str | None
    #: The place in the code that asks the next.
    site: str
    fillings: tuple[str, ...]
    typed: tuple[str, ...]
    #: What was on the screen when the last of those was typed.
    offered: tuple[str, ...]
    drawn: tuple[str, ...]


def showings_in(
    model: Outline, plays: Sequence[Play]
) -> tuple[dict[str, list[Showing]], dict[str, list[Showing]], list[Showing]]:
    """Where each template that asks is shown, where each of the others is, and every step."""
    known = {re.sub(rf"[^\W_]*{SLOT}[^\W_]*", SLOT, each) for each in templates_in(model.nodes)}
    # A lone symbol or digit is what a result is built from, even where it makes a whole line.
    known = {each for each in known if SLOT in each or len(each) > 2 or each.isalpha()}
    known |= picture_lines(model)
    ordered = sorted(known, key=lambda text: (-len(text.replace(SLOT, "")), text))
    # A message with a value may go on from where a row of items has left off.
    worded = (each for each in ordered if len(words(each)) > 1 and each.find(SLOT) > 0)
    patterns, following = _patterns(ordered), _patterns(f"{SLOT} {each}" for each in worded)
    sentences = sorted(loose_sentences(model), key=lambda text: (-len(text), text))
    fitted: dict[str, tuple[str, tuple[str, ...]]] = {}

    def fit(line: str) -> tuple[str, tuple[str, ...]]:
        if line not in fitted:
            fitted[line] = _first_fit(line, patterns) or (SLOT, (line,))
            if not words(fitted[line][0]):
                worded = _beside_a_sentence(line, sentences) or _first_fit(line, following)
                fitted[line] = worded or fitted[line]
        return fitted[line]

    prompts: dict[str, list[Showing]] = defaultdict(list)
    showings: dict[str, list[Showing]] = defaultdict(list)
    steps = []
    for run, play in enumerate(plays):
        after, offered = None, tuple[str, ...]()
        for at, step in enumerate(steps_of(play.transcript)):
            asks = step.request or (step.prompt if not at else "")
            before = (fit(asks)[0] if asks else step.turns[-1].site) if step.waits else None
            typed = play.script.inputs[:at]
            drawn = tuple(str(each.value) for each in play.transcript.draws if each.turn <= at)
            steps.append(Showing(run, at, after, before, step.site, (), typed, offered, drawn))
            if asks:
                prompts[fit(asks)[0]].append(steps[-1]._replace(fillings=fit(asks)[1]))
            for line in step.lines[: -1 if asks else None]:
                template, fillings = fit(line.strip())
                rest, more = fit(fillings[-1]) if template.endswith(f" {SLOT}") else (SLOT, ())
                if more and words(rest):  # a second message goes on where the first left off
                    showings[rest].append(steps[-1]._replace(fillings=more))
                    fillings = (*fillings[:-1], "")
                showings[template].append(steps[-1]._replace(fillings=fillings))
            after, offered = before, step.lines
    for template in (each for each in following if each in showings):
        alone = showings.pop(template.removeprefix(f"{SLOT} "), [])
        showings[template] += [each._replace(fillings=("", *each.fillings)) for each in alone]
    # An input, or a word that is also shown among others, is a value though the source has it.
    bare = (own for text, own in showings.items() if SLOT in text and not words(text))
    items = {text for own in bare for each in own for text in each.fillings if shape(text)}
    items |= {word for text in items for word in text.split() if word.isalpha()}
    items |= {
        text
        for own in showings.values()
        for each in own
        for text in each.fillings
        if text.isalpha()
    }
    items |= _listed_with_inputs(stored_texts(model), showings)
    for text, own in list(showings.items()):
        if text in items or all(text in each.typed for each in own) or _is_a_secret(text, own):
            showings[SLOT] += [each._replace(fillings=(text,)) for each in showings.pop(text)]
    return (
        prompts,
        {text: own for text, own in showings.items() if text not in prompts or text == SLOT},
        steps,
    )


def _patterns(templates: Iterable[str]) -> dict[str, re.Pattern[str]]:
    return {n: re.compile("(.*?)".join(map(re.escape, n.split(SLOT)))) for n in templates}


def _first_fit(
    line: str, patterns: dict[str, re.Pattern[str]]
) -> tuple[str, tuple[str, ...]] | None:
    matches = ((template, each.fullmatch(line)) for template, each in patterns.items())
    return next(((template, match.groups()) for template, match in matches if match), None)


def _listed_with_inputs(stored: Sequence[str], showings: dict[str, list[Showing]]) -> set[str]:
    """The entries that a list starts with, if they are shown along with those that were added."""
    added = (each for each in showings.get(SLOT, ()) if each.fillings[0] in each.typed)
    listings = {(each.run, each.step) for each in added}
    return {
        text
        for text in showings.keys() & stored
        if all(each.step for each in showings[text])
        if any((each.run, each.step) in listings for each in showings[text])
    }


def _is_a_secret(text: str, own: Sequence[Showing]) -> bool:
    """Whether a line is something that was drawn, and whose letters the player has guessed."""
    letters = set(filter(str.isalpha, text))
    return all(text in each.drawn and letters <= set(each.typed) for each in own)


def _beside_a_sentence(line: str, sentences: Sequence[str]) -> tuple[str, tuple[str, ...]] | None:
    """A template and its filling, for a message that a variable has brought to its line."""
    for text in sentences:
        if line.startswith(f"{text} "):
            return f"{text} {SLOT}", (line.removeprefix(f"{text} "),)
        if line.endswith(f" {text}"):
            return f"{SLOT} {text}", (line.removesuffix(f" {text}"),)
    return None


def has_text(own: Sequence[Showing]) -> bool:
    return any(shape(text) for each in own for text in each.fillings)


def has_figures(own: Sequence[Showing]) -> bool:
    return any(numbers(text) for each in own for text in each.fillings)


def fillings_by_step(own: Sequence[Showing], slot: int) -> dict[tuple[int, int], tuple[str, ...]]:
    found: dict[tuple[int, int], tuple[str, ...]] = defaultdict(tuple)
    for each in own:
        found[each.run, each.step] += (each.fillings[slot],)
    return found


def always_comes(own: Sequence[Showing], steps: Sequence[Showing]) -> bool:
    """Whether a line is shown on every step that is between the same two prompts."""
    contexts = {(each.after, each.before) for each in own}
    alike = {(each.run, each.step) for each in steps if (each.after, each.before) in contexts}
    return alike == {(each.run, each.step) for each in own}
