"""The paper's own words and decimals, for the points that ask for them."""

from collections.abc import Collection

from grader.compare.difference import Difference
from grader.compare.judge import Judgement
from grader.compare.reading.numbers import Number, has_value, same_number
from grader.compare.reading.watching import Watch
from grader.model.paper import Script

# A message may be broken over lines.
_LINES_JOINED = 6


def wording_of(judgement: Judgement, label: str) -> tuple[bool, str | None]:
    """Whether the paper's own words appear, and otherwise what stands in for them, if seen."""
    expected = judgement.expected
    if any(map(judgement.is_identical, expected.showing.get(label, ()))):
        return True, None
    watch, stand_in = Watch(label), None
    for turn in judgement.turns:
        is_asked = any(step.prompt == label for step in turn.wanted)
        parts = [part for part in turn.due if part.label == label]
        if not (is_asked or parts):
            continue
        lines = [line for step in turn.steps for line in step.lines]
        for line in (*lines, " ".join(lines[-_LINES_JOINED:])):
            match = label in expected.watches.in_line(line) and watch.in_line(line)
            if match and match.as_written:
                return True, None
        asks = judgement.alignment.questions.get(turn.step.site, [])
        if is_asked and expected.question_of(label) in asks:
            stand_in = stand_in or turn.step.request
        for part in parts:
            for value in judgement.results.shown(part, turn)[:1]:
                stand_in = stand_in or value.line.strip()
    return False, stand_in


def first_misformed(
    judgement: Judgement, labels: Collection[str]
) -> tuple[Script, Difference] | None:
    """A number, right or wrong, that lacks the model answer's decimals or leading zeros."""
    if judgement.is_all_identical:
        return None
    is_seen = False
    for part, quantity in judgement.results.quantities.items():
        if part.label not in labels or part.form != "number":
            continue
        every = [each.number for each in judgement.expected.values[part] if each.number]
        for turn, shown in judgement.results.given(quantity).items():
            for ours, theirs in zip(turn.due[part], shown, strict=False):
                assert ours.number and theirs.number
                is_seen = True
                if not _has_form(theirs.number, ours.number, every):
                    lines = ours.line.strip(), theirs.line.strip()
                    values = (ours.text,), (theirs.text,)
                    found = Difference("value", turn.at, part.label, *lines, values=values)
                    return turn.script, found
    faults = ((script, own[0]) for script, own in judgement.differences.items() if own)
    return None if is_seen else next(faults, None)


def _has_form(shown: Number, due: Number, every: list[Number]) -> bool:
    places = {each.decimals for each in every}
    if shown.decimals != due.decimals and len(places) == 1:
        return False
    if not has_value(shown, due, max(places)):
        return shown.decimals <= max(places)
    is_padded = any(each.padded for each in every)
    return same_number(shown.value, due.value) and (shown.padded == due.padded or not is_padded)
