"""Finds what to type at prompts that a student has added: menus, names, confirmations, pauses."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from grader.compare.expected import Expected, ExpectedStep
from grader.compare.prompts import prompt_by_its_words
from grader.compare.steps import Step
from grader.compare.text import shape
from grader.marking.attempts.attempt import Attempt
from grader.marking.attempts.running import Replies, Reply, asker_of
from grader.model.paper import Focus, Script

_MOST_SEARCHES = 4
_MOST_TRIALS = 40
_MOST_OPTIONS = 6
_YES_OR_NO = re.compile(
    r"\by(es)?\W{0,3}(/|or|,)\W{0,3}no?\b|\by\W{0,2} for yes\b|\bare you sure\b", re.IGNORECASE
)
_CLOSED_QUESTION = re.compile(
    r"\b(confirm|ready)\b|^\W*(do|would|are|is|shall) (you|this|that|we)\b", re.IGNORECASE
)
_PAUSE = re.compile(r"\b(press|hit|tap|push)\b.*\b(enter|return|key)\b|\benter to\b", re.IGNORECASE)
_NAME = re.compile(r"\b(user)?name\b|\bcalled\b", re.IGNORECASE)
# Two players must be told apart when one of them wins.
_NAMES = ("Sam", "Kim", "Lee")
_OPTION = re.compile(
    r"(?:^|\s\s|[,;:] )\W{0,3}(?:(?:press|enter|type) )?\W?(\d|[a-z])\W?"
    r"(?:[.):\]]| ?[-=]| (?:to|for)\b) ?\s*[^\W\d]{2}",
    re.IGNORECASE | re.MULTILINE,
)
# A word that is offered among others, as in "Type play, rules or quit".
_GOES_ON = re.compile(r"\b(play|start|begin|new|continue|move)\b(?=['\"]?(?:,|/| or | to ))", re.I)
_EITHER = re.compile(r"\b(\w)(?: or | ?/ ?)(\w)\b")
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
        further = attempt.with_replies(replies)
        if _promise(further) <= _promise(attempt):
            break
        attempt = further
    return attempt


def _has_choices(attempt: Attempt) -> bool:
    return any(reply.instead_of for each in obstacles(attempt) for reply in each.replies)


def _promise(attempt: Attempt) -> tuple[int, bool]:
    """A reply that gets past a prompt, only to meet a crash, has still shown what is wrong."""
    endings = [each.ending for each in attempt.reading.transcripts.values()]
    crashes = all(each.kind == "crashed" and each.name != "ValueError" for each in endings)
    return attempt.progress + attempt.runs_right, crashes


def _searched(start: Attempt) -> Replies:
    """Goes on from the most promising replies first."""
    best, trials = start, 0
    frontier: list[tuple[Attempt, frozenset[Reply]]] = [(start, frozenset())]
    while frontier and trials < _MOST_TRIALS:
        current, tried = max(frontier, key=lambda each: (each[0].progress, len(each[0].replies)))
        frontier.remove((current, tried))
        untried = (each for each in obstacles(current) if not tried.issuperset(each.replies))
        if (obstacle := next(untried, None)) is None:
            # Its own choice of option may have taken the place of one of the paper's inputs.
            if (
                current is best
                and best is not start
                and (best.runs_right or not _has_choices(start))
            ):
                break
            continue
        frontier.append((current, tried | set(obstacle.replies)))
        for reply in obstacle.replies:
            trial = current.with_replies((*current.replies, reply), start.scripts)
            trials += 1
            # Past one extra prompt there may be another, so getting no further is no failure.
            frontier.append((trial, tried))
            if _promise(trial) > _promise(best):
                best = trial
                if trial.runs_right == len(trial.reading.transcripts):
                    return best.replies
    return best.replies


def held_up_at(attempt: Attempt) -> str:
    """A prompt that no run gets past, though the source has all the paper's own prompts."""
    reading, expected = attempt.reading, attempt.expected
    if any(map(reading.is_identical, reading.transcripts)):
        return ""
    runs = reading.steps.values()
    if any(expected.watches.in_line(line) for run in runs for step in run for line in step.lines):
        return ""
    prompt = next(iter(runs))[0].request
    crashes = {each.ending.name for each in reading.transcripts.values()} - {"", "ValueError"}
    if crashes or not expected.prompts or shape(prompt, expected.varying) in expected.prompt_shapes:
        return ""
    in_source = {
        label for text in attempt.desk.code.strings() for label in expected.watches.in_line(text)
    }
    return prompt if expected.prompts <= in_source else ""


def obstacles(attempt: Attempt) -> Iterator[Obstacle]:
    """Unanswered prompts that look added, at or before a difference; the earliest first."""
    found: dict[tuple[Reply, ...], Obstacle] = {}
    for script, steps in attempt.reading.steps.items():
        if (difference := attempt.difference(script, Focus())) and not difference.unsure:
            for at, step in enumerate(steps[: difference.step + 1]):
                if step.waits and (obstacle := _obstacle(attempt, script, at)):
                    found.setdefault(obstacle.replies, obstacle)
    yield from sorted(found.values(), key=lambda each: (each.at, not each.is_surely_extra))


def _obstacle(attempt: Attempt, script: Script, at: int) -> Obstacle | None:
    expected, steps = attempt.expected, attempt.reading.steps[script]
    step, right = steps[at], expected.runs[script][min(at, len(expected.runs[script]) - 1)]
    turn, due = step.turns[-1], "".join(script.inputs[at : at + 1])
    answered = [reply.instead_of for reply in attempt.replies if reply.is_for(turn)]
    # "Player 1 name" has the words of the paper's "Player 1", but asks for something else.
    is_a_name = bool(_NAME.search(step.prompt) and not _NAME.search(right.step.prompt))
    if None in answered or due in answered or (_is_the_papers(step, expected) and not is_a_name):
        return None
    comes_later = _due_prompt_follows(expected, right, steps[at + 1 : at + 2])
    texts, stand_ins = _likely_answers(step, attempt.replies)
    never_starts = at == 0 and not attempt.runs_right
    if not texts and step.prompt and (comes_later or never_starts):
        texts = ["1", "Y"]
    replies = [Reply(turn.site, text, None, asker_of(turn)) for text in texts if not answered]
    # A menu may take the place of a question, but the choices on the paper's own menu are fixed.
    if at < len(script.inputs) and right.prompt is not None and len(_options(right.step)) < 2:
        replies += [Reply(turn.site, text, due) for text in stand_ins if text != due]
    return Obstacle(script, at, step, tuple(replies), comes_later) if replies else None


def _is_the_papers(step: Step, expected: Expected) -> bool:
    if expected.watches.in_line(step.prompt).keys() & expected.prompts:
        return True
    if shape(step.prompt, expected.varying) in expected.prompt_shapes:
        return True
    offered = set(_options(step))
    menus = {_options(each.step) for each in expected.all_steps} if offered else ()
    return any(
        len(menu) > 1 and 3 * len(offered.intersection(menu)) >= 2 * len(menu) for menu in menus
    )


def _due_prompt_follows(expected: Expected, right: ExpectedStep, following: Sequence[Step]) -> bool:
    """After a refusal this proves nothing: a second try may be asked for in other words."""
    usual = {label for step in expected.all_steps if step.board for label in step.labels}
    if not following or right.labels - usual:
        return False
    by_its_words = (
        bool(right.prompt) and prompt_by_its_words(following[0], expected) == right.prompt
    )
    return by_its_words or following[0].prompt == right.step.prompt != ""


def _options(step: Step) -> tuple[str, ...]:
    return _options_in(step.turns[-1].output[-1500:])


@lru_cache(maxsize=2000)
def _options_in(output: str) -> tuple[str, ...]:
    """The choices on a menu, but for those that leave."""
    lines = [line[:200] for line in output.split("\n") if line.strip()][-12:]
    found = (
        match[1]
        for line in lines
        for match in _OPTION.finditer(line)
        if not _LEAVES.search(line[match.start() : match.end() + 12])
    )
    return tuple(dict.fromkeys(found))[:_MOST_OPTIONS]


def _likely_answers(step: Step, earlier: Replies) -> tuple[Sequence[str], Sequence[str]]:
    """What could be typed as an extra, and what could be typed in place of the script's input."""
    prompt = step.prompt
    if _PAUSE.search(prompt):
        return [""], []
    if _YES_OR_NO.search(prompt) or _CLOSED_QUESTION.search(prompt):
        yes, no = ("yes", "no") if re.search(r"\byes\W{0,3}(/|or)", prompt, re.I) else ("y", "n")
        as_shown = re.findall(rf"\b{yes}\b", prompt, re.I)[:1]
        return list(dict.fromkeys([*as_shown, yes, yes.upper(), no, no.upper()])), []
    if _NAME.search(prompt):
        return [_NAMES[sum(each.text in _NAMES for each in earlier) % len(_NAMES)]], []
    in_the_prompt = [
        *_GOES_ON.findall(step.request)[:2],
        *sum(_EITHER.findall(step.request)[:1], ()),
    ]
    return _options(step) or in_the_prompt, _options(step)
