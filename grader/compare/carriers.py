"""Learns which of a student's lines carry each result, from where they occur over all the runs."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from grader.compare.expected import Expected, ExpectedStep
from grader.compare.numbers import has_value, numbers
from grader.compare.parts import Part, Value
from grader.compare.screens import Carrier, Line, Screens, Template, numbers_in
from grader.compare.steps import Step
from grader.compare.text import likeness, locate, shape, terms, words
from grader.compare.texts import TextReader

Pair = tuple[ExpectedStep, Step]

_MOST_WORDINGS = 12
_MOST_COLUMNS = 6
_FEW_VALUES = 6


class Given(NamedTuple):
    """What a student showed for one result on one step."""

    carrier: Carrier
    values: Sequence[Value]


class _Tally(NamedTuple):
    carrier: Carrier
    #: The pairs on which it appears, and those on which it gives what was due.
    present: set[int]
    right: set[int]


class Carriers:
    def __init__(self, expected: Expected, pairs: Sequence[Pair], screens: Screens) -> None:
        """`pairs` has each step that the student reached with the dialogue still in order."""
        self._expected, self.pairs, self.screens = expected, pairs, screens
        self._texts: dict[tuple[Part, Template | None], TextReader] = {}
        self._given: dict[object, Given | None] = {}
        self._outcomes = [(right.answers, right.labels) for right, _ in pairs]
        #: What is on the screen before anything is typed is a title or a menu.
        self.furniture = {
            template for right, step in pairs if not right.typed for template in screens.of(step)
        }
        self.of = {part: self._chosen(part) for part in expected.values}
        self._adopt_stray_statements()

    def given(self, part: Part, right: ExpectedStep, step: Step) -> Given | None:
        key = part, step.lines, step.asking, None if part.form == "verdict" else id(right)
        if key not in self._given:
            self._given[key] = self._looked_for(part, right, step)
        return self._given[key]

    def _looked_for(self, part: Part, right: ExpectedStep, step: Step) -> Given | None:
        if part.form == "verdict" and (listed := self._listed(part, step)):
            return Given(Carrier(None, part.label), listed)
        if part.form == "verdict":
            found = {
                line.at: (carrier, Value("", line.text, (line.at, 0)))
                for carrier in reversed(self.of[part])
                for line in self.screens.lines(carrier, step)
            }
            found |= {
                line.at: (Carrier(line.template, part.label), Value("", line.text, (line.at, 0)))
                for line in self.screens.stating(step)
                if self.is_word_for_word(line, part.label)
            }
            ordered = [found[at] for at in sorted(found)]
            return Given(ordered[0][0], [value for _, value in ordered]) if found else None
        read = (Given(each, self._read(each, part, right, step)) for each in self.of[part])
        return next((each for each in read if each.values), None)

    def _listed(self, part: Part, step: Step) -> list[Value]:
        """A message that is one item of a sequence, where the student has that on one line."""
        lines = self.screens.of(step).get(None, []) if part in self._expected.sequences else []
        item = re.compile(rf"\b{re.escape(part.label)}\b", re.IGNORECASE)
        return [
            Value("", line.text, (line.at, match.start()))
            for line in lines
            if len(numbers(line.text)) > 1 or len(item.findall(line.text)) > 1
            for match in item.finditer(line.text)
        ]

    def in_words(self, part: Part, right: ExpectedStep, step: Step) -> Line | None:
        """A line that stands for one value wherever it is shown, as "There are none" does for 0."""
        values = [each.text for each in self._expected.values[part]]
        due = [each.text for each in right.due[part]]
        if part.form == "number":
            can_be = due in (["0"], ["1"]) and bool(self.of[part])
        else:
            can_be = not due[1:] and len(set(values)) <= min(_FEW_VALUES, len(values) // 2)
        for line in self.screens.of(step).get(None, ()) if can_be else ():
            where = [r for r, s in self.pairs if line.template in self.screens.of(s)]
            is_its_own = all([v.text for v in r.due.get(part, ())] == due for r in where)
            if where and is_its_own and line.template.words and not line.template.has_numbers:
                return None if any(locate(each, line.text) for each in set(values)) else line
        return None

    def nearest(self, part: Part, right: ExpectedStep, step: Step) -> Given | None:
        """Of the ways to read a wrong sequence, the one that stays right longest."""
        due, found = right.due[part], []
        for carrier in self._candidates(part, right, step):
            shown = self._read(carrier, part, right, step)
            if wrong := self.first_wrong(part, due, shown):
                found.append((wrong, -abs(len(shown) - len(due)), Given(carrier, shown)))
        return max(found, key=lambda each: each[:2])[2] if found else None

    def agrees(self, part: Part, due: Sequence[Value], shown: Sequence[Value]) -> bool:
        return self.first_wrong(part, due, shown) is None

    def first_wrong(self, part: Part, due: Sequence[Value], shown: Sequence[Value]) -> int | None:
        """The place of the first value that is not the one due."""
        if part not in self._expected.sequences:
            due = [due[0]] * max(len(shown), 1)  # a result may be shown twice
        elif part.form == "number" and self._expected.is_unordered(part):
            due, shown = (sorted(each, key=lambda v: v.number or ()) for each in (due, shown))
        for at, (ours, theirs) in enumerate(zip(due, shown, strict=False)):
            if ours.number and theirs.number:
                places, is_a_tie = (
                    self._expected.places[part],
                    ours.number.value in self._expected.watching.ties,
                )
                if not has_value(theirs.number, ours.number, places, is_a_tie=is_a_tie):
                    return at
            elif ours.text.casefold() != theirs.text.casefold():
                return at
        return None if len(due) == len(shown) else min(len(due), len(shown))

    def is_word_for_word(self, line: Line, label: str) -> bool:
        if label not in line.states:
            return False
        match, own = self._expected.watches.in_line(line.text)[label], words(line.text)
        if match.end - match.start == len(own):
            return True
        due = self._expected.values.get(Part(label, "verdict"), ())[:1]
        is_alike = any(bool(numbers(each.line)) == line.template.has_numbers for each in due)
        return is_alike and label in self._expected.shapes.get(line.template.words, ())

    def _read(self, carrier: Carrier, part: Part, right: ExpectedStep, step: Step) -> list[Value]:
        lines = self.screens.lines(carrier, step)
        if part.form == "number":
            return self._without_the_start(part, right, numbers_in(lines, carrier.column))
        if part.form == "verdict" or not lines:
            return [Value("", line.text, (line.at, 0)) for line in lines]
        if (key := (part, carrier.template)) not in self._texts:
            samples = [
                (each, found)
                for each, theirs in self.pairs
                if part in each.due and (found := self.screens.lines(carrier, theirs))
            ]
            self._texts[key] = TextReader(self._expected, part, samples)
        return self._texts[key].read(right, lines)

    def _without_the_start(
        self, part: Part, right: ExpectedStep, found: list[Value]
    ) -> list[Value]:
        """A sequence may begin with the value that was typed."""
        if part not in self._expected.sequences or len(found) != len(right.due.get(part, ())) + 1:
            return found
        typed = {each.value for text in right.typed for each in numbers(text)}
        is_echo = found[0].number and found[0].number.value in typed
        return found[1:] if is_echo else found

    def _chosen(self, part: Part) -> list[Carrier]:
        """The fewest carriers that between them appear wherever the result is due."""
        due = {at for at, (right, _) in enumerate(self.pairs) if part in right.due}
        candidates = dict.fromkeys(
            carrier for at in sorted(due) for carrier in self._candidates(part, *self.pairs[at])
        )
        tallies = [self._tally(part, carrier, due) for carrier in candidates]
        tallies = [each for each in tallies if self._could_carry(part, each, due)]
        chosen: list[Carrier] = []
        left, merit = set(due), self._merit(part, due)
        while len(chosen) < _MOST_WORDINGS:
            useful = [each for each in tallies if each.present & left]
            if chosen and part.form != "verdict":
                useful = [each for each in useful if 2 * len(each.right) > len(each.present & due)]
            if not useful:
                break
            best = max(useful, key=lambda each: merit(each, left))
            chosen.append(best.carrier)
            left -= best.present
            left -= {at for at in left if may_go_unsaid(part, self.pairs[at][0])}
        return chosen

    def _candidates(self, part: Part, right: ExpectedStep, step: Step) -> Iterator[Carrier]:
        for template, lines in self.screens.of(step).items():
            if part.form == "number":
                yield from self._number_carriers(part, template, lines)
            elif template and part.form == "text":
                yield Carrier(template)
            elif template:
                for line in lines:
                    if part.label in line.states:
                        yield Carrier(template, part.label)
                    elif self._may_be_a_verdict(line, right):
                        yield Carrier(template)
                        for word in self.screens.varying_words(line):
                            yield Carrier(template, holding=word)

    def _number_carriers(
        self, part: Part, template: Template | None, lines: Sequence[Line]
    ) -> Iterator[Carrier]:
        width = min(max((len(numbers(line.text)) for line in lines), default=0), _MOST_COLUMNS)
        columns: list[int | str | None] = [*range(width), *range(-1, -min(width, 4), -1)]
        if part in self._expected.sequences:
            for column in [None, "list", "answers", *columns] if width else ():
                yield Carrier(template, column=column)
        elif template:
            several = range(-min(len(lines), _MOST_COLUMNS), 0) if lines[1:] else ()
            for column in columns:
                yield from (Carrier(template, column=column, nth=nth) for nth in (None, *several))

    def _may_be_a_verdict(self, line: Line, right: ExpectedStep) -> bool:
        if any(self.is_word_for_word(line, label) for label in line.states):
            return False
        if line.template.words in self._expected.shapes.keys() | self._expected.prompt_shapes:
            return False  # the reference has these words for another occasion
        if not re.search(r"[^\W\d_]|[^\x00-\x7f]", line.text):
            return False
        # A prompt gives a verdict only by asking again, or as in "Done! Again?".
        asks_again = right.prompt is not None and (
            right.prompt == right.answers
            or right.prompt in self._expected.same_question[right.answers]
        )
        return not line.template.asks or asks_again or bool(re.search(r"[.!] +\w", line.text))

    def _tally(self, part: Part, carrier: Carrier, due: set[int]) -> _Tally:
        tally = _Tally(carrier, set(), set())
        for at, (right, step) in enumerate(self.pairs):
            if at not in due:
                tally.present.update([at] if self.screens.lines(carrier, step) else [])
            elif shown := self._read(carrier, part, right, step):
                tally.present.add(at)
                if part.form == "verdict" or self.agrees(part, right.due[part], shown):
                    tally.right.add(at)
        return tally

    def _could_carry(self, part: Part, tally: _Tally, due: set[int]) -> bool:
        carrier = tally.carrier
        if carrier.nth is not None and not self._is_evenly_shown(carrier, due):
            return False
        if part.form != "verdict":
            return bool(tally.right) or part.label in (self.papers_labels(carrier) or ())
        if carrier.states:
            return True
        astray = Counter(self._outcomes[at] for at in tally.present - due)
        if carrier.holding and not self._tells_by_its_word(carrier, due):
            return False
        if astray and carrier.template and carrier.template.asks:
            return False
        outcomes = Counter(self._outcomes)
        is_rare = all(count < max(outcomes[each] / 2, 2) for each, count in astray.items())
        return is_rare and len(tally.right) > astray.total()

    def _is_evenly_shown(self, carrier: Carrier, due: set[int]) -> bool:
        """Or its last line would do for a result that is shown on every turn of a loop."""
        every = carrier._replace(nth=None)
        shown = ([line.text for line in self.screens.lines(every, self.pairs[at][1])] for at in due)
        is_worded = carrier.template and carrier.template.words
        return len({len(set(lines) if is_worded else lines) for lines in shown} - {0}) == 1

    def _tells_by_its_word(self, carrier: Carrier, due: set[int]) -> bool:
        """A count or an input that happens to be 3 when the message is due is not the message."""
        shown = [
            at
            for at, (_, step) in enumerate(self.pairs)
            if self.screens.lines(Carrier(carrier.template), step)
        ]
        with_it = [at for at in shown if self.screens.lines(carrier, self.pairs[at][1])]
        is_steady = 2 * len(due.intersection(with_it)) > len(due.intersection(shown))
        assert carrier.holding
        is_echo = all(
            carrier.holding[1] in words(" ".join(self.pairs[at][0].typed[-1:])) for at in with_it
        )
        return is_steady and not is_echo and all(self.pairs[at][0].due for at in shown)

    def papers_labels(self, carrier: Carrier) -> set[str] | None:
        """What is watched in the reference's line that the carrier's is a copy of, if it is one."""
        own = carrier.template.words if carrier.template else ()
        if own not in self._expected.shapes:
            return None
        lines = (line for _, step in self.pairs for line in self.screens.lines(carrier, step))
        widths = self._expected.widths[own]
        return (
            self._expected.shapes[own]
            if any(len(numbers(each.text)) in widths for each in lines)
            else None
        )

    def _merit(self, part: Part, due: set[int]) -> Callable[[_Tally, set[int]], tuple[float, ...]]:
        def merit(tally: _Tally, left: set[int]) -> tuple[float, ...]:
            carrier = tally.carrier
            own = carrier.template.words if carrier.template else ()
            alike = likeness(set(own), set(shape(part.label)))
            right, astray = len(tally.right & left), len(tally.present - due)
            if part.form == "verdict":
                lines = self.screens.lines(carrier, self.pairs[min(tally.right)][1])
                is_clear = not any(each.states - {part.label} for each in lines)
                return right - astray, bool(carrier.states), is_clear, not carrier.holding, alike
            labels = self.papers_labels(carrier)
            is_the_papers = part.label in (labels or ())
            is_free = is_the_papers or labels is None
            is_plain = bool(carrier.template) and carrier.nth is None
            return (
                is_the_papers,
                is_free,
                self._in_its_place(part, carrier, due),
                right,
                -astray,
                alike,
                is_plain,
            )

        return merit

    def _in_its_place(self, part: Part, carrier: Carrier, due: set[int]) -> int:
        """For two results in like lines: how often it is on the line that the reference's is."""
        if carrier.nth is None or part._replace(nth=1) not in self._expected.values:
            return 0
        count = 0
        for right, step in (self.pairs[at] for at in due):
            own = shape(right.due[part][0].line)
            is_placed = (
                len(self.screens.lines(carrier._replace(nth=None), step)) == 2
                and carrier.nth + 2 == part.nth
            )
            count += sum(
                shape(line.text) == own and (bool(own) or is_placed)
                for line in self.screens.lines(carrier, step)
            )
        return count

    def _adopt_stray_statements(self) -> None:
        """A message that is never in its place is still known by the paper's words."""
        used = {each.template for carriers in self.of.values() for each in carriers}
        for part, carriers in self.of.items():
            if part.form == "verdict" and not carriers:
                lines = (line for _, step in self.pairs for line in self.screens.stating(step))
                templates = (line.template for line in lines if part.label in line.states)
                carriers += [Carrier(each, part.label) for each in _unused(templates, used)]

    def sample(self, part: Part, carrier: Carrier) -> frozenset[str]:
        """The terms that a carrier has wherever its result is due."""
        found = [
            terms(line.text)
            for right, step in self.pairs
            if part in right.due
            for line in self.screens.lines(carrier, step)[:1]
        ]
        return frozenset.intersection(*found) if found else frozenset()


def may_go_unsaid(part: Part, right: ExpectedStep) -> bool:
    """Among other amounts, none of something needs no mention."""
    return len(right.due) > 2 and [each.text for each in right.due[part]] == ["0"]


def _unused(templates: Iterable[Template], used: set[Template | None]) -> list[Template]:
    return [each for each in dict.fromkeys(templates) if each not in used and not each.asks]
