"""Marks a question that has held-back points, so that they change nothing that students saw."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from grader.marking.desk import Desk
from grader.marking.question import Marked, Settings, mark_question
from grader.model.result import QuestionResult


def as_students_see_it(desk: Desk, file: str, settings: Settings) -> Marked:
    """Runs are read in the light of one another, so the open points are first marked alone."""
    if settings.until_a_miss or not any(each.held_back for each in desk.question.points):
        return _with_slips_mended(desk, file, settings)
    key = desk.key.without_held_back()
    open_desk = desk._replace(key=key, question=key.question(desk.question.id))
    shown = _with_slips_mended(open_desk, file, settings).result
    if _was_searched_in_vain(desk, shown):
        settings = settings._replace(mends=False)
    whole, desk = _with_slips_mended(desk, file, settings, shown)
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


def _was_searched_in_vain(desk: Desk, shown: QuestionResult) -> bool:
    """Whether the held-back tests could lead the search for slips nowhere that it has not been."""
    has_lost = any(each.outcome == "missed" for each in shown.points)
    if shown.mistakes or shown.to_review or desk.code.source.problem or not has_lost:
        return False
    tried = {each.line for each in desk.runner.crashes}
    mark_question(desk, "", Settings())
    return tried.issuperset(each.line for each in desk.runner.crashes)


def _with_slips_mended(
    desk: Desk, file: str, settings: Settings, shown: QuestionResult | None = None
) -> Marked:
    result, problem = mark_question(desk, file, settings), desk.code.source.problem
    is_wanted = desk.question.follow_through and settings.mends and not settings.until_a_miss
    has_lost = any(each.outcome == "missed" or each.place for each in result.points)
    is_code = result.status == "attempted" and (problem is None or problem.kind == "syntax")
    if not (is_wanted and has_lost and is_code):
        return Marked(result, desk)
    from grader.marking.follow_through import followed_through

    return followed_through(desk, result, settings, shown)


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
