"""Points to the lines behind a difference, saying only what is certain of them."""

from grader.compare.difference import Difference
from grader.marking.binding.trial import Trial
from grader.model.paper import Script
from grader.model.result import Place
from grader.model.wording import listed, printable
from grader.python.analysis import facts, leads
from grader.python.analysis.outline import Outline

_MOST_LINES_NAMED = 4


def pointer_for(trial: Trial, script: Script, difference: Difference) -> tuple[Place | None, str]:
    """The line to show, and a sentence on it."""
    line: int | None
    code = trial.desk.code
    is_one_file = not (trial.desk.question.program.skeleton or code.modules)
    if is_one_file and (of_chance := _on_the_draws(trial, script, difference)):
        line, sentence = of_chance
    elif difference.kind in ("asked", "unending", "ended"):
        line, sentence = _on_the_course(trial, script, difference) if is_one_file else (None, "")
    elif difference.kind in ("value", "unexpected", "missing") and difference.actual:
        wording = trial.judgement.screen.line(difference.actual).wording
        line = facts.line_showing(code.outline, wording)
        sentence = _on_a_result(code.outline, line, difference) if line else ""
    else:
        return None, ""
    return code.place(line), printable(sentence)


def _on_the_draws(trial: Trial, script: Script, difference: Difference) -> tuple[int, str] | None:
    """For a secret that is drawn again, or a throw that is not."""
    if trial.binding.roles or trial.binding.free_lines:
        return None
    every = trial.draws_due(script), trial.judgement.runs[script].transcript.draws
    ours, theirs = ([n for n in draws if n.turn <= difference.step] for draws in every)
    if not (ours and theirs) or {n.domain for n in ours} != {n.domain for n in theirs}:
        return None
    last = theirs[-1]
    if not any(each.turn for each in every[0]) and 0 < last.turn < difference.step:
        return last.line, f"Line {last.line} drew a new random value in the middle of the game."
    if not any(each.turn for each in every[1]) and len(ours) > len(theirs):
        return (
            last.line,
            f"A new random value was due, but line {last.line} drew only at the start.",
        )
    return None


def _on_a_result(outline: Outline, line: int, difference: Difference) -> str:
    if difference.kind == "value":
        name, lines = leads.variable_shown(outline, line) or ("", [])
        if name and len(lines) <= _MOST_LINES_NAMED:
            where = f"line{'s' * (len(lines) > 1)} {listed(map(str, lines))}"
            return f"Line {line} shows {name}, which gets its value on {where}."
    elif condition := leads.condition_over(outline, line):
        at, is_true = condition
        truth = "true" if is_true else "false"
        return f"Line {line} showed that. The nearest if round it, on line {at}, was {truth}."
    elif difference.kind == "unexpected":
        return f"Line {line} shows it, and has no if round it."
    return f"Line {line} shows it, though the cause may lie earlier."


def _on_the_course(trial: Trial, script: Script, difference: Difference) -> tuple[int | None, str]:
    """For a question that is asked once too often, or too seldom."""
    outline, alignment = trial.desk.code.outline, trial.judgement.alignment
    turn = next((each for each in alignment.turns[script] if each.at == difference.step), None)
    if not (turn and turn.previous):
        return None, ""
    if difference.kind == "ended":
        line = turn.previous.step.turns[-1].line
        if not trial.expected.asks_again(turn.wanted[-1]):
            return None, ""
        if leads.runs_once(outline, line):
            return line, f"Line {line} asks, but it is in no loop."
        loop = leads.loop_over(outline, line)
        return loop, f"The loop on line {loop} did not go round again." if loop else ""
    line = turn.step.turns[-1].line
    is_again = any(each.step.turns[-1].line == line for each in turn.earlier())
    loop = leads.loop_over(outline, line) if is_again and not turn.context[1] else None
    return loop, f"Line {line} asked again, inside the loop on line {loop}." if loop else ""
