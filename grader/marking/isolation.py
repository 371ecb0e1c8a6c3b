"""The ways of running one question's answer apart from the rest of a student's file."""

from collections.abc import Collection, Iterator, Sequence

from grader.model.paper import MAIN_BLOCK, Point, Question
from grader.python.code import Code, Isolation


def model_isolations(question: Question, beside: Sequence[Question]) -> list[Isolation]:
    """All in which the reference may have to be compared, whoever the student is."""
    points = [each for each in question.points if each.scripts or each.wording]
    found = (way for each in points for way in _ways(question, each, beside))
    return [each for each in dict.fromkeys(found) if any(each) and question.scripts]


def isolations(
    question: Question, point: Point, beside: Sequence[Question], code: Code, *, crashed: bool
) -> Iterator[tuple[Isolation, Isolation]]:
    """The student's, and the reference's to compare it with. Most of the student's code first."""
    ways = _ways(question, point, beside) if code.outline.statements else []
    own = question.changes_for(point)
    if not ways or ways[0].own:
        yield from ((each, each) for each in ways if any(map(code.lines_of, own)))
        return
    broken = [name for name, spelt in code.spellings.items() if spelt in code.outline.broken]
    if "" in code.outline.broken or not (question.changes or set(broken) <= set(ways[-1].reset)):
        return  # the error is in what the question is about
    if question.changes:
        unchanged = [name for name in code.paper.skeleton.definitions if name not in own]
        tried = [(ways[0], ways[0].reset), (ways[0], (*ways[0].reset, *unchanged))]
    else:
        # A subroutine that this point shares with another question may crash on its account.
        needed = ways[:1] if set(broken) <= set(ways[0].reset) else []
        tried = [(each, each.reset) for each in (*needed, *ways[1:] * (crashed or not needed))]
    for model, names in tried:
        kept = (name for name in dict.fromkeys([*names, *broken]) if name not in model.borrowed)
        reset = tuple(name for name in kept if name in code.spellings)
        if reset or model.borrowed or code.source.problem:
            yield model._replace(reset=reset), model


def _ways(question: Question, point: Point, beside: Sequence[Question]) -> list[Isolation]:
    if question.program.skeleton is None:
        return []
    own = question.changes_for(point)
    borrowed = tuple(name for name in question.changes if name not in (*own, MAIN_BLOCK))
    if question.changes and MAIN_BLOCK not in own:
        return [Isolation(own, borrowed=borrowed)]
    named = dict.fromkeys(name for each in beside for name in each.changes)
    changed = tuple(name for name in named if name not in (MAIN_BLOCK, *borrowed))
    others = Isolation(None, tuple(name for name in changed if name not in own), borrowed)
    return [others] if question.changes else [others, Isolation(None, changed)]


def lent_by(questions: Sequence[Question], given: Collection[str]) -> set[str]:
    """The reference's definitions that some isolation puts into a student's program."""
    ways = [way for each in questions for way in model_isolations(each, questions)]
    new = {name for way in ways for name in way.reset if name not in given}
    return new.union(*(way.borrowed for way in ways))


def own_for_calls(question: Question, point: Point) -> tuple[str, ...]:
    """What stays the student's when a call is tried on the skeleton. Empty if it cannot be."""
    own = question.changes_for(point) if question.changes else ()
    return tuple(name for name in own if name != MAIN_BLOCK)
