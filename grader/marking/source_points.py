"""Marks what the paper asks for by name: its wording, its variables and its subroutines."""

import ast
from collections.abc import Iterator

from grader.compare.text import edits
from grader.compare.watching import Watches
from grader.marking.desk import Desk
from grader.marking.finding import EARNED, Finding
from grader.marking.run_points import RunPoints
from grader.marking.sentences import quoted
from grader.model.errors import nearest
from grader.model.paper import MAIN_BLOCK, Point, Question
from grader.model.wording import identifier, listed, printable
from grader.python import facts

_LETTERS_THAT_ALLOW_A_TYPO = 8


class SourcePoints:
    def __init__(self, question: Question, desk: Desk, runs: RunPoints) -> None:
        self._question, self._desk, self._runs, self._answer = question, desk, runs, desk.answer

    def checks(self, point: Point) -> Iterator[Finding]:
        problem = self._answer.source.problem
        if problem and problem.kind != "syntax":
            if point.wording or point.variables or point.defines or point.uses:
                yield self._desk.unrunnable(problem)
            return
        yield from (self._defines(name) for name in point.defines)
        yield from (self._uses(name, point) for name in point.uses)
        if point.variables:
            yield self._variables(point)
        if point.wording:
            yield self._wording(point)

    def _defines(self, name: str) -> Finding:
        answer = self._answer
        if any(outline.spelling(name) for outline in (answer.outline, *answer.modules)):
            return EARNED
        if other := answer.spellings.get(name):
            reason = f"The paper asks for the name {name}, but yours is called {printable(other)}."
            return Finding(
                "missed", reason, f"Rename it {name}.", f"renamed {name}", answer.place_of([name])
            )
        return self._desk.undefined(name)

    def _uses(self, name: str, point: Point) -> Finding:
        answer = self._answer
        if problem := answer.problem_in([MAIN_BLOCK]):
            return self._desk.unrunnable(problem)
        if facts.is_called(answer.outline, answer.spellings.get(name, name)):
            return EARNED
        if name not in answer.spellings:
            return self._desk.undefined(name)
        reason = f"{name} is never called, so its code never runs."
        advice = point.hint or "Call it from the main program."
        return Finding("missed", reason, advice, f"{name} not called", answer.place_of([name]))

    def _variables(self, point: Point) -> Finding:
        present = self._variables_in_scope(point)
        missing = [
            name for name in point.variables if not any(_same_name(name, each) for each in present)
        ]
        if not missing:
            return EARNED
        spare = [
            each for each in present if not any(_same_name(name, each) for name in point.variables)
        ]
        reason = (
            f"The paper names the variable{'s' * (len(missing) > 1)} {listed(missing)}, which "
            "your code does not use."
        )
        renamings = [
            f"{near} to {name}" for name in missing if (near := nearest(name, sorted(spare)))
        ]
        advice = printable(f"Rename {listed(renamings)}.") if len(renamings) == len(missing) else ""
        return Finding(
            "missed", reason, advice or point.hint or "Use the paper's names.", f"{point.id} names"
        )

    def _variables_in_scope(self, point: Point) -> set[str]:
        answer, outline = self._answer, self._answer.outline
        changes = self._question.changes_for(point)
        spelt = [answer.spellings.get(name, name) for name in changes]
        if not changes or any(name in outline.broken for name in spelt):
            return {name for each in (outline, *answer.modules) for name in facts.variables(each)}
        # The main block counts too: the value may be read there and passed in.
        tops: list[ast.AST] = [
            outline.definitions[name] for name in spelt if name in outline.definitions
        ]
        tops += [each.node for each in outline.statements if not each.name]
        given = {identifier(name) for name in answer.paper.skeleton.definitions}
        return facts.variables(outline, facts.reached(outline, tops, given))

    def _wording(self, point: Point) -> Finding:
        faults = {
            label: fault for label in point.wording if (fault := self._misworded(label, point))
        }
        if not faults:
            return EARNED
        advice = point.hint or "Copy the words from the paper. Capitals and spacing do not matter."
        return Finding("missed", " ".join(faults.values()), advice, f"wording {listed(faults)}")

    def _misworded(self, label: str, point: Point) -> str:
        stand_in = None
        for attempt in self._runs.attempts(point) if self._question.scripts else ():
            as_written, other = attempt.reading.wording_of(label)
            if as_written:
                return ""
            stand_in = stand_in if other is None else other
            if other is not None and not any(map(attempt.failure, self._question.points)):
                break
        # A slip in the logic, which costs its own marks, may keep the words from being shown.
        watches = Watches(self._question.watch)
        outlines = (self._answer.outline, *self._answer.modules)
        texts = [text for outline in outlines for text in facts.strings(outline)]
        matches = [watches.in_line(text).get(label) for text in (*texts, " ".join(texts))]
        in_source = any(match and match.as_written for match in matches)
        if in_source and (not stand_in or watches.in_line(stand_in).keys() - {label}):
            return ""
        wanted = quoted(label.replace("{}", "...").replace("*", "..."))
        if stand_in:
            return f"The paper's words are {wanted}, but your program shows {quoted(stand_in)}."
        return f"Your program never shows the paper's words {wanted}."


def _same_name(wanted: str, given: str) -> bool:
    allowed = int(len(wanted) >= _LETTERS_THAT_ALLOW_A_TYPO)
    return edits(identifier(wanted), identifier(given), allowed) <= allowed
