"""Marks a question that has held-back points, so that they change nothing that students saw."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from grader.marking.desk import Desk
from grader.marking.question import Marked, Settings, mark_question
from grader.model.result import QuestionResult


def as_students_see_it(desk: Desk, file: str, settings: Settings) -> Marked:
    """Runs are read in the light of one another, so the open points are first marked alone."""
    if settings.until_a_miss or not any(each.held_back for each in desk.question.points):
        return Marked(mark_question(desk, file, settings), desk)
    key = desk.key.without_held_back()
    shown = mark_question(
        desk._replace(key=key, question=key.question(desk.question.id)), file, settings
    )
    whole = mark_question(desk, file, settings)
    seen = {each.id: each for each in shown.points}
    points = tuple(seen.get(each.id) or replace(each, held_back=True) for each in whole.points)
    result = replace(
        whole,
        status="attempted" if any(each.marks for each in points) else whole.status,
        marks=sum(each.marks for each in points),
        to_review=sum(each.out_of for each in points if each.outcome == "review"),
        points=points,
    )
    return Marked(result, desk)


def fitting_notes(results: Sequence[QuestionResult]) -> Iterator[str]:
    """Tells the teacher why a student who saw nothing wrong has lost marks."""
    for result in results:
        lost = [each for each in result.points if each.outcome == "missed"]
        passed = [each for each in result.points if each.marks and not each.held_back]
        if lost and passed and all(each.held_back for each in lost):
            yield (
                f"Question {result.question} passes every test in the student edition, but not "
                "those held back. It may fit only the tests that students can see."
            )
