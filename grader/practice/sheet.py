"""An edition's questions as the page sets them out, on the screen and on paper."""

from typing import NamedTuple

from markdown_it import MarkdownIt
from markupsafe import Markup

from grader.model.paper import Question
from grader.model.result import ScreenLine
from grader.model.transcript import Transcript
from grader.model.wording import printable
from grader.paper.edition import Edition
from grader.paper.key import WHOLE

_LONGEST_EXAMPLE = 30
# A statement is the teacher's text: no HTML of its own, and no pictures from elsewhere.
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")


class Entry(NamedTuple):
    question: Question
    #: With those that only the teacher tests.
    marks: int
    statement: Markup
    example: list[ScreenLine]
    #: The example is only the end of a run.
    is_cut: bool


def entries(edition: Edition) -> list[Entry]:
    return [_entry(edition, question) for question in edition.questions]


def as_html(text: str) -> Markup:
    return Markup(_MARKDOWN.render(printable(text)))


def _entry(edition: Edition, question: Question) -> Entry:
    marks = question.marks + sum(point.marks for point in question.withheld)
    statement = as_html(question.statement)
    has_its_own = "<pre>" in statement and "example" in question.statement.lower()
    lines = [] if has_its_own else _example(edition.recordings[question.id].runs.get(WHOLE, ()))
    return Entry(
        question, marks, statement, lines[-_LONGEST_EXAMPLE:], len(lines) > _LONGEST_EXAMPLE
    )


def _example(runs: tuple[Transcript, ...]) -> list[ScreenLine]:
    """The first test that fits the sheet and runs to its end, or else the nearest to that."""
    screens = [(run, _lines(run)) for run in runs if run.ending.normal]
    if not screens:
        return []
    _, lines = min(
        screens,
        key=lambda pair: (
            max(len(pair[1]), _LONGEST_EXAMPLE),
            pair[0].ending.kind != "finished",
        ),
    )
    return lines


def _lines(run: Transcript) -> list[ScreenLine]:
    lines: list[ScreenLine] = []
    prompt = ""
    for turn in run.turns:
        if turn.typed is not None:
            lines.append(ScreenLine(text=prompt, typed=turn.typed))
        *shown, prompt = turn.output.split("\n")
        lines += [ScreenLine(text=text) for text in shown]
    return [*lines, ScreenLine(text=prompt)] if prompt else lines
