"""A bound trial's verdict on each point, allowing for all that the binding leaves in doubt."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import pairwise

from msgspec import structs

from grader.compare.difference import Difference, first_fault
from grader.compare.focus import counted_against, follows, gravest, is_about
from grader.compare.meaning import likeness
from grader.compare.menus import menu_keys
from grader.compare.screen import NAMES, pattern_of
from grader.marking.binding.binding import A_NAME, Role
from grader.marking.binding.chance import flipped
from grader.marking.binding.ordering import unsupported_order
from grader.marking.binding.spelling import unknown_moves
from grader.marking.binding.trial import Trial
from grader.model.paper import Point, Script
from grader.model.transcript import Draw, Transcript

_MOST_PROBES = 6
_WITHOUT_CHANCE = "May the program make a fixed choice where the model answer makes a random one?"
#: What a program crashes with when it is given a value that it could never have drawn.
_LOOKUP_ERRORS = ("KeyError", "IndexError", "ValueError")


class Verdicts:
    def __init__(self, trial: Trial) -> None:
        self.trial, self.judgement = trial, trial.judgement
        #: What the binding takes for granted. Each is settled by a yes or a no.
        self.assumptions = self._ruled([*self._assumptions()])
        self._is_chance_bound = self._is_lined_up()
        has_faults = any(self.judgement.differences.values())
        self._unknown = unknown_moves(self.trial) if has_faults else {}
        self._is_established = not has_faults or self._has_grounds()
        self._reseeded = [replace(trial, reseeded=shift) for shift in (101, 202)]
        self.differences = {each: self._ruled(self._weighed(each)) for each in self.judgement.runs}

    def failure(self, point: Point) -> tuple[Script, Difference] | None:
        """The first of a point's runs that is wrong or, failing that, in doubt."""
        found = []
        for script in point.scripts:
            if script not in self.differences and point.every_pin:
                return script, Difference("no chance", 0)
            if script not in self.differences:
                script = next(each for each in self.differences if each.inputs == script.inputs)
            if difference := gravest(self._against(point, script)):
                found.append((script, difference))
        if point.focus.is_lenient and not found:
            found += self._never_reached(point)
        first = next(n for n in (*point.scripts, *self.differences) if n in self.differences)
        found += [(first, each) for each in self.assumptions]
        if point.focus.is_lenient:
            found.sort(key=lambda each: each[1].step)
        return next((each for each in found if not each[1].unsure), found[0] if found else None)

    def share_kept(self, point: Point) -> float:
        """Of a failed requirement's marks: all if others' faults come first, half if mostly met."""
        expected, met, due, is_its_own = self.trial.expected, 0, 0, False
        for script in (each for each in point.scripts if each in self.differences):
            found, own = self.differences[script], self._against(point, script)
            if own or any(point.focus.only & step.labels for step in expected.runs[script]):
                due += 1
                met += not own and not any(each.derails for each in found)
            first = min(
                (each for each in found if not each.unsure),
                key=self._place_in(script),
                default=None,
            )
            is_its_own |= bool(own) and (first is None or first in own)
        if not (point.focus.is_lenient and met):
            return 0
        return 1 if not is_its_own else 0.5 if 2 * met >= due else 0

    def _place_in(self, script: Script) -> Callable[[Difference], tuple[int, int]]:
        """Orders a run's differences as the model answer shows what they are about."""
        run = self.trial.expected.runs[script]

        def place(difference: Difference) -> tuple[int, int]:
            labels = [each.label for each in run[min(difference.step, len(run) - 1)].shown]
            is_due = difference.label in labels
            return difference.step, labels.index(difference.label) if is_due else len(labels)

        return place

    def questions(self, point: Point) -> list[str]:
        """All that the teacher would have to answer to settle a point."""
        scripts = (script for script in point.scripts if script in self.differences)
        found = [each for script in scripts for each in self._against(point, script)]
        found += self.assumptions
        return list(dict.fromkeys(n.question for n in found if n.unsure and n.question))

    def lack_of_chance(self) -> tuple[Script, Difference] | None:
        """Why no run drew anything, if none did."""
        runs = self.judgement.runs
        if any(run.transcript.by_chance for run in runs.values()):
            return None
        for script, found in self.differences.items():
            for each in (each for each in found if each.kind in ("stopped", "unbound")):
                return script, structs.replace(each, is_in_the_way=True)
        if self._may_do_without_chance():
            doubts = self._ruled([Difference("assumed", 0).in_doubt(_WITHOUT_CHANCE)])
            return (next(iter(runs)), doubts[0]) if doubts else None
        return structs.replace(next(iter(runs)), pins=()), Difference("no chance", 0)

    def doubt_of_chance(self) -> tuple[Script, Difference] | None:
        """A run whose draws could not be lined up, if none could."""
        for script, found in self.differences.items() if not self._is_chance_bound else ():
            for each in (each for each in found if each.label == "chance"):
                return script, each
        return None

    def _against(self, point: Point, script: Script) -> list[Difference]:
        expected, found = self.trial.expected, self.differences[script]
        if "outcome" not in point.focus.only or not found:
            return counted_against(point.focus, script, found, expected)
        if unbound := [each for each in found if each.kind == "unbound"]:
            return unbound if self.judgement.outcome(script) else []
        own = self._ruled(self.judgement.outcome(script))
        is_lacking = any(not each.derails for each in own)
        return [
            each
            for each in own
            if (is_lacking and each.kind == "stopped")
            or (
                each.kind == "stopped"
                and len(own) == 1
                and script in self.judgement.alignment.outcomes
            )
            or (
                not each.derails
                and each.kind != "unending"
                and is_about(point.focus, each, expected)
            )
        ]

    def _never_reached(self, point: Point) -> list[tuple[Script, Difference]]:
        """Where runs went astray, if that kept every one from what a requirement is about."""
        if not any(self.differences.values()) or self._has_met(point):
            return []
        strict = structs.replace(point.focus, is_lenient=False)
        found = []
        for script in (each for each in point.scripts if each in self.differences):
            own = self.differences[script]
            own = counted_against(strict, script, own, self.trial.expected) or own[-1:]
            if difference := gravest([each for each in own if each.derails]):
                found.append((script, structs.replace(difference, is_in_the_way=True)))
        return found

    def _has_met(self, point: Point) -> bool:
        """Whether some run got to each thing that a requirement is about."""
        focus, expected = point.focus, self.trial.expected
        due = {each for step in expected.all_steps for each in (*step.labels, step.prompt)}
        left = {each for each in focus.only if each in due or each in ("board", "files")}
        after = set(focus.after)
        for turn in self.judgement.turns:
            own = self.differences[turn.script]
            astray = min((each.step for each in own if each.derails), default=len(own) + 1000)
            is_spoilt = any(each.step == astray and not each.derails for each in own)
            is_unbound = any(each.kind == "unbound" for each in own)
            if astray < turn.at or (astray == turn.at and (is_spoilt or is_unbound)):
                continue
            left -= {part.label for part in turn.due}
            left -= {"board"} if turn.wanted[-1].board else set()
            if astray > turn.at:
                left -= {turn.wanted[-1].prompt, *([] if turn.context[1] else ["files"])}
                after = {each for each in after if not follows([each], turn.context[0], expected)}
        return not (left or after - {""})

    def _ruled(self, differences: list[Difference]) -> list[Difference]:
        """With the teacher's answers: a yes drops a doubt, and a no makes it a fault."""
        rulings = self.trial.desk.rulings
        return [
            structs.replace(each, unsure=False) if each.question in rulings else each
            for each in differences
            if not rulings.get(each.question)
        ]

    def _weighed(self, script: Script) -> list[Difference]:
        """A run's differences. Those that the binding may have caused are no witness."""
        found = self.judgement.differences[script]
        if not found:
            return found
        if not self._is_established:
            return [self._not_established(script, found[0])]
        if assumed := [each.question for each in self.assumptions if each.unsure]:
            return [each if each.unsure else each.in_doubt(assumed[0]) for each in found]
        found = self._unless_stricter(script, found)
        doubt = self._unknown_move(script) or self._loose_chance(script, found)
        if not doubt:
            return found
        sound = [each for each in found if each.step < doubt.step]
        if len(sound) == len(found):
            return found
        first = found[len(sound)]
        # A run in which it draws once more is left out, unless it plays on past the model's end.
        plays_on = first.kind in ("asked", "unending") and not first.label
        is_only_this_run = doubt.label == "chance" and self._is_chance_bound and not plays_on
        return sound if is_only_this_run else [*sound, structs.replace(doubt, step=first.step)]

    def _has_grounds(self) -> bool:
        """Whether the runs are known to have reached the program, so that a fault is its own.

        One that agrees on nothing may not have been reached: if much of its text was never shown,
        or if it took a binding to get that far.
        """
        judgement, binding = self.judgement, self.trial.binding
        if judgement.proves_a_result:
            return True
        if binding.free_lines or binding.spellings or binding.unasked or self.assumptions:
            return False
        has_own_prompts = not all(judgement.has_the_very_words(each) for each in judgement.turns)
        runs = [run.transcript for run in judgement.runs.values()]
        if has_own_prompts and all(map(_chokes_on_a_word, runs)):
            return False
        if any(not run.ending.normal for run in runs):
            return True
        return not (has_own_prompts and judgement.leaves_much_unshown)

    def _not_established(self, script: Script, first: Difference) -> Difference:
        if self.trial.binding.free_lines:
            return Difference("unbound", first.step, "chance").in_doubt()
        prompt = self.judgement.alignment.steps[script][0].request
        return Difference("unbound", first.step, actual=prompt).in_doubt()

    def _unless_stricter(self, script: Script, found: list[Difference]) -> list[Difference]:
        """A program may refuse a made-up move for a reason of its own, which the task may give."""
        is_given = any(script in point.given for point in self.trial.desk.question.points)
        first = next((each for each in found if not each.unsure), None)
        if is_given or not first or not first.step:
            return found
        is_asking = any(n.kind in ("asked", "unending") for n in found if n.step == first.step)
        if line := self.judgement.case_of_its_own(script, first.step):
            question = f'May the program treat a case apart, and say "{line}"?'
        elif is_asking and self.judgement.is_a_refusal_of_its_own(script):
            move, prompt = script.inputs[first.step - 1], self.judgement.alignment.turns[script][-1]
            question = (
                f'May the program refuse {move} here, and ask "{pattern_of(prompt.step.request)}"?'
            )
        else:
            return found
        return [each.in_doubt(question) if each.step >= first.step else each for each in found]

    def _unknown_move(self, script: Script) -> Difference | None:
        moves = zip(self.trial.expected.questions_in(script), script.inputs, strict=True)
        for at, move in enumerate(moves):
            if step := self._unknown.get(move):
                return Difference("unbound", at + 1, actual=step.request).in_doubt()
        return None

    # Chance

    def _is_lined_up(self) -> bool:
        """Whether the program's chance is accounted for, on the runs in which it is all forced."""
        runs, binding = self.judgement.runs, self.trial.binding
        if not any(self.judgement.differences.values()):
            return True
        if not any(run.transcript.by_chance for run in runs.values()):
            return True
        right = sum(all(n.question for n in own) for own in self.judgement.differences.values())
        is_plain = all(link.way in ("value", "digits", "whole") for link in binding.links)
        forced = [draw for _, own in self.trial.draws() for draw in own if draw.forced]
        if forced and (is_plain or 3 * right >= len(runs) or self._has_as_many_outcomes()):
            return is_plain or not self._means_one_thing_or_the_other()
        return not forced and self._is_chance_inert()

    def _means_one_thing_or_the_other(self) -> bool:
        """Whether the runs that go wrong at once would not with a toss read the other way round.

        Its meaning then hangs on an input, as when the model answer draws a side and it a player.
        """
        binding, found = self.trial.binding, self.judgement.differences
        failing = [script for script in found if not all(each.unsure for each in found[script])]
        tosses = [n for n in binding.links if len(n.like.outcomes) == 2 and n.way != "value"]
        if not (tosses and failing):
            return False
        due = next(n for n, _ in self.trial.draws() if n)[0]
        other = self.trial.under(binding.with_link(flipped(tosses[0], due))).judgement
        further = [
            n for n in failing if first_fault(other.differences.get(n, [])) > first_fault(found[n])
        ]
        return further == failing or 2 * len(further) > len(failing) > len(found) / 4

    def _has_as_many_outcomes(self) -> bool:
        """Whether each link was chosen from among all that there could be."""
        sizes = {draw.domain: len(draw.outcomes) for due, _ in self.trial.draws() for draw in due}
        return all(
            abs(len(link.like.outcomes) - sizes.get(link.source, 0)) <= 1
            and len(link.like.outcomes) <= 4
            for link in self.trial.binding.links
        )

    def _is_chance_inert(self) -> bool:
        """Whether other seeds leave every difference just as it is."""
        failing = [script for script, found in self.judgement.differences.items() if found]
        probes = failing[:: len(failing) // _MOST_PROBES + 1]
        trials = [replace(self.trial, scripts=probes, reseeded=shift) for shift in (0, 101, 202)]
        signatures = [
            [(n.kind, n.step, n.label, n.values) for own in found.values() for n in own]
            for found in (each.judgement.differences for each in trials)
        ]
        return signatures[0] == signatures[1] == signatures[2]

    def _loose_chance(self, script: Script, found: list[Difference]) -> Difference | None:
        """From which step on a run's chance is not the model answer's."""
        transcript = self.judgement.runs[script].transcript
        if not transcript.by_chance:
            due = self.trial.draws_due(script)
            if due and self._may_do_without_chance():
                return Difference("assumed", due[0].turn).in_doubt(_WITHOUT_CHANCE)
            return None
        draws = transcript.draws
        if not self._is_chance_bound:
            return self._chance_doubt(script, draws[0] if draws else None)
        foreign = [draw for draw in draws if draw.forced and draw.options]
        foreign = [draw for draw in foreign if draw.value not in draw.options]
        if foreign and transcript.ending.name in _LOOKUP_ERRORS:
            self._is_chance_bound = False
            return self._chance_doubt(script, foreign[0])
        # To draw again on a later turn, where the model answer keeps its secret, is a fault.
        is_once = all(len({each.turn for each in due}) < 2 for due, _ in self.trial.draws())
        loose = next(
            (n for n in draws if not (n.forced or (is_once and _is_again(n, draws)))), None
        )
        if loose and not self._is_inert_in(script, found):
            return self._chance_doubt(script, loose)
        return None

    def _may_do_without_chance(self) -> bool:
        """Whether it never draws, in a game in which the model answer only sometimes does."""
        is_fixed = not any(run.transcript.by_chance for run in self.judgement.runs.values())
        ends = (n for n in self.trial.expected.transcripts.values() if n.ending.kind == "finished")
        is_incidental = any(n.inputs[1:] and not n.draws for n in ends)
        return is_fixed and is_incidental and bool(self.trial.desk.question.mistake_cost)

    def _is_inert_in(self, script: Script, found: list[Difference]) -> bool:
        return all(each.judgement.differences.get(script) == found for each in self._reseeded)

    def _chance_doubt(self, script: Script, draw: Draw | None) -> Difference:
        turns = self.judgement.runs[script].transcript.turns[1 : (draw.turn if draw else 0) + 1]
        return Difference("unbound", sum(not each.extra for each in turns), "chance").in_doubt()

    # What the binding takes for granted

    def _assumptions(self) -> Iterator[Difference]:
        binding, asking = self.trial.binding, self.trial.expected.asking
        found = Difference("assumed", 0)
        for spelling in (each for each in binding.spellings if each.is_a_guess):
            prompt = self._prompt_for(spelling.question)
            yield found.in_doubt(
                f'At "{pattern_of(prompt)}", does "{spelling.spelt}" mean what "{spelling.move}" '
                f'means at "{pattern_of(asking[spelling.question].prompt)}"?'
            )
            break
        if role := unsupported_order(self.trial):
            wanted = pattern_of(asking[role.question].prompt)
            yield found.in_doubt(f'Does "{pattern_of(role.prompt)}" ask for "{wanted}"?')
        for question in binding.unasked:
            yield found.in_doubt(f'May "{pattern_of(asking[question].prompt)}" go unasked?')
        for role in binding.roles:
            if role.reply is not None and not role.question and not self._is_inert(role):
                yield found.in_doubt(f'May the program also ask "{pattern_of(role.prompt)}"?')

    def _prompt_for(self, question: str) -> str:
        questions = self.judgement.alignment.questions
        steps = (turn.step for turn in self.judgement.turns)
        return next((n.prompt for n in steps if question in questions.get(n.site, ())), "")

    def _is_inert(self, role: Role) -> bool:
        """Whether an extra is one of the prompt's own choices, or changes no result."""
        met = [
            (script, turn)
            for script, run in self.judgement.runs.items()
            for turn in run.transcript.turns
            if turn.waits and role.is_for(turn)
        ]
        compared = self.trial.desk.code.compared
        if not met:
            return True
        is_a_word = (role.reply or "").isalpha() and role.reply in compared
        if is_a_word or role.reply in menu_keys(tuple(met[0][1].output.split("\n"))):
            return True
        prompts = (step.prompt for step in self.trial.expected.asking.values())
        if role.reply != A_NAME and any(likeness(role.prompt, each) > 0.6 for each in prompts):
            return False  # it asks for a move, and throws it away
        probes = list(dict.fromkeys(script for script, _ in met))[:_MOST_PROBES]
        others = dict.fromkeys(n for each in probes for n in (*each.inputs[:1], *each.inputs[-1:]))
        for draws in map(self.trial.draws_due, probes[:2]):
            others = {**{str(each.value): None for each in draws[:1]}, **others}
        before = _course(self.trial.under(self.trial.binding, probes))
        for reply in [*others][:_MOST_PROBES] + (["2"] if (role.reply or "").isdigit() else []):
            other = self.trial.under(
                self.trial.binding.with_role(role._replace(reply=reply)), probes
            )
            if _course(other) != before and not _refuses(other, role):
                return False
        return True

    def remarks(self) -> Iterator[str]:
        """What the grader typed or forced beyond the tests."""
        binding = self.trial.binding
        for role in binding.roles:
            for reply in dict.fromkeys((role.reply, role.closing)):
                if reply is not None:
                    typed = {A_NAME: f"a name, such as {NAMES[0]},", "": "an empty line"}
                    yield f'typed {typed.get(reply, reply)} at "{pattern_of(role.prompt)}"'
        for each in binding.spellings:
            yield f"typed {each.spelt or 'an empty line'} for {each.move}"
        if any(role.question and role.reply is None for role in binding.roles):
            yield "answered the questions in the program's own order"
        if binding.links or binding.free_lines:
            yield "made its random choices match the model answer's"


def _chokes_on_a_word(transcript: Transcript) -> bool:
    """Whether it takes for a number what the model answer takes as a word."""
    typed = "".join(transcript.inputs[-1:])
    return typed.isalpha() and transcript.ending.name == "ValueError"


def _is_again(draw: Draw, draws: tuple[Draw, ...]) -> bool:
    own = (each for each in draws if each.line == draw.line and each.forced)
    return any(each.turn < draw.turn for each in own) and len(draws) < 200


def _course(trial: Trial) -> list[tuple[str, int]]:
    """Where its runs go astray, or show a wrong result."""
    judgement = trial.judgement
    found = [n for own in judgement.differences.values() for n in own if not n.unsure]
    return [(each.kind, each.step) for each in (*judgement.alignment.derailed.values(), *found)]


def _refuses(trial: Trial, role: Role) -> bool:
    """Whether the program would not take a reply at all."""
    for run in trial.judgement.runs.values():
        turns = run.transcript.turns
        for asked, answer in pairwise(turns):
            has_choked = not answer.waits and run.transcript.ending.kind == "crashed"
            is_asked_again = answer.waits and role.is_for(answer)
            if role.is_for(asked) and (has_choked or is_asked_again):
                return True
    return False
