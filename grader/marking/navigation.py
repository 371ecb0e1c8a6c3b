"""Finds what to type at prompts that a student has added: menus, names, confirmations, pauses."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from grader.compare.prompts import YES_OR_NO, prompt_by_its_words
from grader.compare.steps import Step
from grader.compare.text import shape
from grader.marking.attempt import Attempt
from grader.marking.running import Replies, Reply
from grader.model.paper import Focus, Script
from grader.source.facts import strings
from grader.source.outline import Outline

_MOST_SEARCHES = 4
_MOST_TRIALS = 40
_MOST_OPTIONS = 6
_CLOSED_QUESTION = re.compile(
    r"\b(confirm|ready)\b|^\W*(do|would|are|is|shall) (you|this|that|we)\b", re.IGNORECASE
)
_PAUSE = re.compile(r"\b(press|hit|tap|push)\b.*\b(enter|return|key)\b|\benter to\b", re.IGNORECASE)
_NAME = re.compile(r"\b(user)?name\b|\bcalled\b", re.IGNORECASE)
_OPTION = re.compile(
    r"(?:^|\s\s|[,;:] )\W{0,3}(?:(?:press|enter|type) )?\W?(\d|[a-z])\W?"
    r"(?:[.):\]]| ?[-=]| (?:to|for)\b) ?\s*[^\W\d]{2}",
    re.IGNORECASE | re.MULTILINE,
)
_LEAVES = re.compile(r"\b(quit|exit|surrender|resign)\b", re.IGNORECASE)


class Obstacle(NamedTuple):
    """A prompt that may be no part of the paper's dialogue."""

    script: Script
    at: int
    step: Step
    #: Its likely answers.
    replies: tuple[Reply, ...]
    #: The prompt that was due comes later, so this one is not that prompt reworded.
    is_surely_extra: bool


def navigated(attempt: Attempt) -> Attempt:
    """The attempt with the replies that get it furthest."""
    for _ in range(_MOST_SEARCHES):
        if not (found := list(obstacles(attempt))):
            break
        # A few runs are enough to try replies on, and far quicker than all of them.
        ordered = sorted(attempt.reading.transcripts, key=lambda script: len(script.inputs))
        openings = {script.inputs[:1]: script for script in reversed(ordered)}
        probes = [found[0].script, ordered[len(ordered) // 2], *list(openings.values())[:2]]
        replies = _searched(attempt.with_replies(attempt.replies, list(dict.fromkeys(probes))))
        if replies == attempt.replies:
            break
        if (further := attempt.with_replies(replies)).progress <= attempt.progress:
            break
        attempt = further
    return attempt


def _searched(start: Attempt) -> Replies:
    """Goes on from the most promising replies first."""
    best, trials = start, 0
    frontier: list[tuple[Attempt, frozenset[Reply]]] = [(start, frozenset())]
    while frontier and trials < _MOST_TRIALS:
        current, tried = max(frontier, key=lambda each: (each[0].progress, len(each[0].replies)))
        frontier.remove((current, tried))
        untried = (each for each in obstacles(current) if not tried.issuperset(each.replies))
        if (obstacle := next(untried, None)) is None:
            if current is best and best is not start:
                break
            continue
        frontier.append((current, tried | set(obstacle.replies)))
        for reply in obstacle.replies:
            trial = current.with_replies((*current.replies, reply), start.scripts)
            trials += 1
            # Past one extra prompt there may be another, so getting no further is no failure.
            frontier.append((trial, tried))
            if trial.progress > best.progress:
                best = trial
                if not any(trial.difference(each, Focus()) for each in trial.reading.transcripts):
                    return best.replies
    return best.replies


def held_up_at(attempt: Attempt, source: Outline) -> str:
    """A prompt that no run gets past, though the source has all the paper's own prompts."""
    reading, expected = attempt.reading, attempt.expected
    if any(map(reading.is_identical, reading.transcripts)):
        return ""
    runs = reading.steps.values()
    if any(expected.watches.in_line(line) for run in runs for step in run for line in step.lines):
        return ""
    prompt = next(iter(runs))[0].request
    crashes = {each.ending.name for each in reading.transcripts.values()} - {"", "ValueError"}
    if (
        crashes
        or not expected.prompts
        or shape(prompt, expected.varying) in expected.request_shapes
    ):
        return ""
    in_source = {label for text in strings(source) for label in expected.watches.in_line(text)}
    return prompt if expected.prompts <= in_source else ""


def obstacles(attempt: Attempt) -> Iterator[Obstacle]:
    """Unanswered prompts that look added, at or before a difference; the earliest first."""
    found: dict[tuple[Reply, ...], Obstacle] = {}
    for script, steps in attempt.reading.steps.items():
        if difference := attempt.difference(script, Focus()):
            for at, step in enumerate(steps[: difference.step + 1]):
                if step.waits and (obstacle := _obstacle(attempt, script, at)):
                    found.setdefault(obstacle.replies, obstacle)
    yield from sorted(found.values(), key=lambda each: (each.at, not each.is_surely_extra))


def _obstacle(attempt: Attempt, script: Script, at: int) -> Obstacle | None:
    expected, steps = attempt.expected, attempt.reading.steps[script]
    step, right = steps[at], expected.runs[script][min(at, len(expected.runs[script]) - 1)]
    site, due = step.turns[-1].site, "".join(script.inputs[at : at + 1])
    answered = [reply.instead_of for reply in attempt.replies if reply.site == site]
    own_words = expected.watches.in_line(step.prompt).keys() & expected.prompts
    is_the_papers = own_words or shape(step.prompt, expected.varying) in expected.request_shapes
    if is_the_papers or None in answered or due in answered:
        return None
    following = steps[at + 1 : at + 2]
    comes_later = (
        bool(following)
        and not right.worded - _usual(attempt)
        and (
            following[0].prompt == right.step.prompt != ""
            or (bool(right.prompt) and prompt_by_its_words(following[0], expected) == right.prompt)
        )
    )
    texts, stand_ins = _likely_answers(attempt, step)
    never_starts = at == 0 and all(
        attempt.difference(each, Focus()) for each in attempt.reading.transcripts
    )
    if not texts and (comes_later or never_starts) and step.prompt:
        texts = ["1", "Y"]
    replies = [Reply(site, text) for text in texts if not answered]
    if at < len(script.inputs) and right.prompt is not None:
        replies += [Reply(site, text, due) for text in stand_ins if text != due]
    return Obstacle(script, at, step, tuple(replies), comes_later) if replies else None


def _usual(attempt: Attempt) -> frozenset[str]:
    """Messages that come with a board, and so are not refusals that call for a second try."""
    steps = attempt.expected.all_steps
    return frozenset(label for step in steps if step.board for label in step.worded)


def _likely_answers(attempt: Attempt, step: Step) -> tuple[list[str], list[str]]:
    """What could be typed as an extra, and what could be typed in place of the script's input."""
    lines = [line for line in step.turns[-1].output[-1500:].split("\n") if line.strip()]
    menu = [line for line in lines[-12:] if not attempt.reading.is_drawing(line)]
    options = [
        match[1]
        for line in menu
        for match in _OPTION.finditer(line[:200])
        if not _LEAVES.search(line[match.start() : match.end() + 12])
    ]
    if _PAUSE.search(step.prompt):
        return [""], []
    if YES_OR_NO.search(step.prompt) or _CLOSED_QUESTION.search(step.prompt):
        yes, no = ("yes", "no") if re.search(r"\byes\W{0,3}(/|or)", step.prompt, re.I) else "yn"
        spelt_as_shown = [
            each
            for each in (yes.upper(), yes.title(), yes)
            if re.search(rf"\b{each}\b", step.prompt)
        ]
        answers = list(dict.fromkeys([*spelt_as_shown[:1], yes, yes.upper(), no, no.upper()]))
        return answers, []
    if _NAME.search(step.prompt):
        return ["Sam"], []
    options = list(dict.fromkeys(options))[:_MOST_OPTIONS]
    return options, options
