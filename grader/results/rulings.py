"""Marks a student with the teacher's answers to the grader's yes-or-no questions.

A student is given only the answers to what their own work raises. So a verdict says which answers
it rests on, and an answer changes nobody whom it does not concern.
"""

from collections.abc import Callable, Mapping

from msgspec.structs import replace

from grader.model.result import PointResult, Ruling, StudentResult

#: Yes or no, by the words of the question.
Rulings = Mapping[str, bool]


def marked_with(rulings: Rulings, mark: Callable[[Rulings], StudentResult]) -> StudentResult:
    """Mark until nothing is asked that has been answered. One answer may raise a new question."""
    given: dict[str, bool] = {}
    asked: dict[str, dict[str, None]] = {}
    while True:
        verdict = mark(dict(given))
        for point in verdict.points:
            asked.setdefault(point.id, {}).update(dict.fromkeys(point.questions))
        raised = (words for point in verdict.points for words in point.questions)
        new = {words: rulings[words] for words in raised if words in rulings.keys() - given.keys()}
        if not new:
            break
        given |= new
    if not given:
        return verdict

    def noted(point: PointResult) -> PointResult:
        used = (Ruling(words, given[words]) for words in asked[point.id] if words in given)
        still_open = (words for words in point.questions if words not in given)
        return replace(point, rulings=tuple(used), questions=tuple(still_open))

    questions = (replace(each, points=tuple(map(noted, each.points))) for each in verdict.questions)
    return replace(verdict, questions=tuple(questions))


def outdated(verdict: StudentResult, rulings: Rulings) -> list[str]:
    """The questions whose answers have been given, changed or undone since the verdict."""
    found = []
    for question in verdict.questions:
        for point in question.points:
            found += [words for words in point.questions if words in rulings]
            found += [each.asks for each in point.rulings if rulings.get(each.asks) != each.is_yes]
    return list(dict.fromkeys(found))
