"""The ways of running one question's answer apart from the rest of a student's file."""

from collections.abc import Iterator

from grader.marking.answer import Isolation
from grader.marking.desk import Desk
from grader.model.paper import MAIN_BLOCK, Point, Question


def isolations(
    question: Question, point: Point, desk: Desk, *, crashed: bool
) -> Iterator[Isolation]:
    """Those that keep most of the student's code come first."""
    answer, own = desk.answer, question.changes_for(point)
    if question.program.skeleton is None or not answer.outline.statements:
        return
    borrowed = tuple(name for name in question.changes if name not in (*own, MAIN_BLOCK))
    if question.changes and MAIN_BLOCK not in own:
        if any(map(answer.lines_of, own)):
            yield Isolation(own, borrowed=borrowed)
        return
    if "" in answer.outline.broken:
        return
    changed = [name for each in desk.model.questions for name in each.changes]
    others = [name for name in changed if name not in own]
    broken = [name for name, spelt in answer.spellings.items() if spelt in answer.outline.broken]
    if question.changes:
        resets = [
            others,
            [*others, *(n for n in answer.paper.skeleton.definitions if n not in own)],
        ]
    elif set(broken) <= set(changed):
        # A subroutine that this point shares with another question may crash on its account.
        resets = [others, changed] if crashed else [others]
    else:
        return  # the question is about the whole program, so the error is its own
    for names in resets:
        reset = [name for name in dict.fromkeys([*names, *broken]) if name not in borrowed]
        reset = [name for name in reset if name in answer.spellings]
        if reset or borrowed or answer.source.problem:
            yield Isolation(None, tuple(reset), borrowed)
