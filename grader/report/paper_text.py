"""A paper described: on the terminal, and as the list of questions that a student starts from."""

import re
import shlex
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from grader.model.paper import Paper, Point, Question
from grader.model.wording import counted, listed, printable
from grader.paper.points import words_of
from grader.report.terminal.canvas import BAD, GOOD, QUIET, STRONG, Canvas


def draw_papers(canvas: Canvas, papers: Iterable[Paper]) -> None:
    for paper in papers:
        marks = sum(map(_worth, paper.questions))
        canvas.spread([(paper.id, STRONG)], [(counted(marks, "mark"), "")])
        canvas.say(paper.title, indent=2)
        if suits := _suits(paper):
            canvas.say(suits, indent=2)
        for program in paper.programs.values():
            names = [question.id for question in paper.questions_on(program)]
            canvas.say((f"{program.file_name}: {', '.join(names)}", QUIET), indent=2)
        if paper.note:
            canvas.say((paper.note, QUIET), indent=2)
        canvas.blank()
    canvas.say("To see a paper's questions, tests and mark points: grader papers PAPER")


def draw_paper(canvas: Canvas, paper: Paper) -> None:
    marks = sum(map(_worth, paper.questions))
    canvas.spread([(paper.title, STRONG)], [(counted(marks, "mark"), "")])
    if suits := _suits(paper):
        canvas.say(suits)
    if paper.note:
        canvas.say((paper.note, QUIET))
    for question in paper.questions:
        canvas.blank()
        canvas.spread([(_heading(question), STRONG)], [(counted(_worth(question), "mark"), "")])
        _draw_statement(canvas, question.statement)
        canvas.blank()
        for point in question.points:
            item = f"item {point.item}  " if point.item else ""
            canvas.spread(
                [(point.for_, "")], [(item, QUIET), (str(point.marks), "")], lead=[("  ", "")]
            )
            canvas.say((f"{point.id}: {'; '.join(_checks(point))}", QUIET), indent=6)
        for point in question.withheld:
            canvas.spread([(point.for_, "")], [(str(point.marks), "")], lead=[("  ", "")])
            canvas.say(("held back: only your teacher tests this", QUIET), indent=6)


def _suits(paper: Paper) -> str:
    return ": ".join(filter(None, (paper.level, paper.topic)))


def _draw_statement(canvas: Canvas, statement: str) -> None:
    """Prose is wrapped afresh. A fenced example keeps its lines."""
    for at, part in enumerate(re.split(r"(?m)^```.*$", statement)):
        if at % 2:
            for line in part.strip("\n").split("\n"):
                canvas.say(line, indent=6)
            continue
        for paragraph in part.replace("\n- ", "\n\n- ").split("\n\n"):
            if paragraph.strip():
                canvas.say(" ".join(paragraph.split()), indent=2)


def draw_check(canvas: Canvas, claim: str, faults: Sequence[str], remarks: Sequence[str]) -> None:
    """One of the things that `verify` proves."""
    sign = (canvas.signs.missed, BAD) if faults else (canvas.signs.earned, GOOD)
    canvas.say(claim, lead=[("  ", ""), sign, (" ", "")])
    for texts, style in ((faults, ""), (remarks, QUIET)):
        for text in texts:
            first, *rest = text.split("\n")
            canvas.say((first, style), lead=[("    - ", style)])
            for line in rest:
                canvas.say((line, style), indent=6)


def questions_document(paper: Paper) -> str:
    """Markdown, which also reads well as plain text."""
    parts = [f"# {paper.title}", paper.note]
    for question in paper.questions:
        parts += [
            f"## {_heading(question)}, {counted(_worth(question), 'mark')}",
            question.statement,
        ]
        tests = [
            f"- {'Test' if point.tests else point.for_}: type "
            f"{listed((f'`{text}`' for text in inputs), 'and then')}."
            for point in question.points
            if point.screen_capture and not point.held_back
            for inputs in _inputs(point)
            if inputs
        ]
        tests += [
            f"- {point.for_}: {counted(point.marks, 'mark')}, which only your teacher tests."
            for point in question.withheld
        ]
        parts.append("\n".join(tests))
    return printable("\n\n".join(filter(None, parts))) + "\n"


def _worth(question: Question) -> int:
    return question.marks + sum(point.marks for point in question.withheld)


def _heading(question: Question) -> str:
    title = f"Question {question.id}: {question.title}".removesuffix(": ")
    return f"{title} ({question.program.file_name})"


def _inputs(point: Point) -> list[tuple[str, ...]]:
    scripts = (replace(script, seed=0, draws=()) for script in point.tests or point.scripts)
    return list(dict.fromkeys(tuple(words_of(script)) for script in scripts))


def _checks(point: Point) -> list[str]:
    checks = [f"types {shlex.join(inputs) or 'nothing'}" for inputs in _inputs(point)]
    if point.focus.is_lenient and not point.screen_capture:
        checks = []
    if point.focus.is_lenient:
        checks.append(f"is judged on all {counted(len(point.scripts), 'run')} of the question")
    if point.call:
        checks.append(f"calls {listed(point.call.listed or [point.call.expression])}")
    if point.wording:
        checks.append("looks for " + listed(f'"{text}"' for text in point.wording))
    if names := (*point.variables, *point.defines, *point.uses):
        checks.append(f"looks in the code for {listed(names)}")
    if point.requires or point.forbids:
        checks += [f"requires {each}" for each in point.requires]
        checks += [f"forbids {each}" for each in point.forbids]
    if point.format:
        checks.append("checks the form of the numbers in " + listed(f'"{t}"' for t in point.format))
    if point.draws:
        checks.append("checks the ranges of the random numbers")
    return ["held back"] * point.held_back + (checks or ["the teacher decides"])
