"""Compares one run with the reference's, step by step: the same, different, or unsure."""

from collections.abc import Collection, Iterator

from grader.compare.content import Content
from grader.compare.difference import Difference
from grader.compare.expected import ExpectedStep
from grader.compare.numbers import Number, has_value, same_number
from grader.compare.reading import Reading
from grader.compare.steps import Step
from grader.model.paper import Focus, Script

PROMPTS = Focus(frozenset(["prompts"]))


def first_difference(reading: Reading, script: Script, focus: Focus) -> Difference | None:
    """What fails a point or, if the dialogue had gone astray before that, where it did."""
    if reading.is_identical(script):
        return None
    match = _Match(reading, script, focus)
    if "outcome" in focus.only:
        found = _gravest(match.of_outcome())
        if found and not found.unsure and found.step < len(reading.expected.runs[script]) - 1:
            return _gravest(_Match(reading, script, Focus()).of_steps()) or found
        return found
    found = _gravest(match.of_steps())
    if found is None or found.unsure or not focus.only:
        return found
    whole = _gravest(_Match(reading, script, PROMPTS).of_steps())
    return whole if whole and whole.derails and whole.step <= found.step else found


def _gravest(differences: Iterator[Difference]) -> Difference | None:
    """A doubt needs no teacher if the run is surely wrong as well."""
    doubt = None
    for each in differences:
        if not each.unsure:
            return each
        doubt = doubt or each
    return doubt


class _Match:
    def __init__(self, reading: Reading, script: Script, focus: Focus) -> None:
        self._reading, self._script, self._focus = reading, script, focus
        self._expected = reading.expected
        self._wanted, self._steps = reading.expected.runs[script], reading.steps[script]
        self._content = Content(reading, script, focus)
        self._ending = reading.transcripts[script].ending

    def of_steps(self) -> Iterator[Difference]:
        for at, (right, step) in enumerate(zip(self._wanted, self._steps, strict=False)):
            content = list(self._content.differences(at, right, step))
            is_wrong = not all(each.unsure for each in content)
            if not step.waits and not self._ending.normal:
                if is_wrong or not self._was_done(at):
                    yield Difference("stopped", at)
            elif not step.waits and right.prompt is not None:
                if is_wrong or self._watched_after(at):
                    told = self._content.told(at)
                    yield Difference("ended", at, right.prompt, right.step.request, told=told)
            elif step.waits:
                yield from self._asking(at, right, step)
            elif "ending" in self._focus.only and right.due and not step.lines:
                part, due = next(iter(right.due.items()))
                yield Difference("missing", at, part.label, due[0].line.strip())
            yield from content
        yield from self._content.file_differences()

    def _asking(self, at: int, right: ExpectedStep, step: Step) -> Iterator[Difference]:
        prompts = self._reading.prompts
        if prompts.fits(right, step):
            return
        labels, is_over = prompts.labels(step), right.prompt is None
        has_answered = is_over and bool(self._content.given(right, step) or not right.due)
        # A last pause, an offer to start again or the student's own menu is free.
        if has_answered and (not labels or len(step.turns) > len(right.step.turns)):
            return
        starts_again = step.turns[-1].site == self._steps[0].turns[-1].site
        is_unending = has_answered and bool(right.due or (starts_again and at > 1))
        if is_unending and self._expected.watching.ending_apart:
            counts = "ending" in self._focus.only
        else:
            counts = self._focus.covers("prompts", "ending", right.prompt or "")
        if counts:
            yield Difference(
                "unending" if is_unending else "asked",
                at,
                right.prompt or "",
                right.step.request,
                step.request,
                min(labels, default=""),
                self._content.told(at),
            )

    def of_outcome(self) -> Iterator[Difference]:
        """Compare the result alone, on whichever step the student gives it."""
        at = max((at for at, each in enumerate(self._wanted) if each.shown), default=0)
        right, rivals = self._wanted[at], self._expected.rivals
        places = [
            place
            for place, step in enumerate(self._steps)
            if (place or not at)
            and (
                self._content.given(right, step)
                or any(
                    rivals[each] & right.labels for each, _ in self._content.astray(at, right, step)
                )
            )
        ]
        last = len(self._steps) - 1
        if not places and not self._ending.normal:
            yield Difference("stopped", last)
        # The first verdict stands, but a number may be a running total until the last.
        is_a_verdict = any(part.form != "number" for part in right.due)
        place = places[0 if is_a_verdict else -1] if places else min(at, last)
        yield from self._content.differences(place, right, self._steps[place])

    def _watched_after(self, at: int) -> bool:
        return (
            self._focus.covers("prompts", "ending")
            or bool(self._script.files)
            or any(self._focus.covers(each.prompt or "") for each in self._wanted[at:])
            or any(
                (each.board and self._focus.covers("board"))
                or any(map(self._content.covers, each.labels))
                for each in self._wanted[at + 1 :]
            )
        )

    def _was_done(self, at: int) -> bool:
        """Whether a crash came only after all that this point is about."""
        right = self._wanted[at]
        if not self._focus.only or (right.prompt is not None and self._watched_after(at)):
            return False
        if "ending" in self._focus.only or any(self._content.file_differences()):
            return False
        # A loop that never gives the result has not finished, whatever the point watches.
        given = self._content.given(right, self._steps[at])
        return self._ending.kind != "limit" or (bool(given) and given.keys() == right.due.keys())


def first_misformed(reading: Reading, labels: Collection[str]) -> tuple[Script, Difference] | None:
    """A number, right or wrong, that lacks the decimals or noughts that the reference gives it."""
    expected, unseen = reading.expected, None
    is_seen = False
    for script, steps in reading.steps.items():
        for at, (right, step) in enumerate(zip(expected.runs[script], steps, strict=False)):
            for part, due in right.due.items():
                if part.label not in labels or part.form != "number":
                    continue
                if reading.is_identical(script):
                    is_seen = True
                    continue
                given = reading.carriers.given(part, right, step)
                every = [each.number for each in expected.values[part] if each.number]
                for ours, theirs in zip(due, given.values if given else (), strict=False):
                    assert ours.number and theirs.number
                    is_seen = True
                    if not _has_form(theirs.number, ours.number, every):
                        lines = ours.line.strip(), theirs.line.strip()
                        values = (ours.text,), (theirs.text,)
                        return script, Difference("value", at, part.label, *lines, values=values)
        unseen = unseen or _unseen(reading, script, labels)
    return None if is_seen else unseen


def _unseen(
    reading: Reading, script: Script, labels: Collection[str]
) -> tuple[Script, Difference] | None:
    found = first_difference(reading, script, Focus(frozenset(labels)))
    return (script, found) if found else None


def _has_form(shown: Number, due: Number, every: list[Number]) -> bool:
    places = {each.decimals for each in every}
    if shown.decimals != due.decimals and len(places) == 1:
        return False
    if not has_value(shown, due, max(places)):
        return shown.decimals <= max(places)
    is_padded = any(each.padded for each in every)
    return same_number(shown.value, due.value) and (shown.padded == due.padded or not is_padded)
