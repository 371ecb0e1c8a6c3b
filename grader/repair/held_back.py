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


def _with_slips_mended(
    desk: Desk, file: str, settings: Settings, shown: QuestionResult | None = None
) -> Marked:
    """`shown` is the verdict on the open points alone, if some are held back."""
    crashed_before = _crash_lines(desk)
    result, problem = mark_question(desk, file, settings), desk.code.source.problem
    is_wanted = desk.question.follow_through and settings.mends and not settings.until_a_miss
    has_lost = any(each.outcome == "missed" or each.place for each in result.points)
    is_code = result.status == "attempted" and (problem is None or problem.kind == "syntax")
    if not (is_wanted and has_lost and is_code):
        return Marked(result, desk)
    if shown and not problem and _found_no_slip(shown) and _crash_lines(desk) <= crashed_before:
        return Marked(result, desk)  # the held-back tests give a second search no new lead
    from grader.repair.follow_through import followed_through

    return followed_through(desk, result, settings, shown)


def _crash_lines(desk: Desk) -> set[int]:
    return {each.line for each in desk.runner.crashes}


def _found_no_slip(result: QuestionResult) -> bool:
    has_lost = any(each.outcome == "missed" for each in result.points)
    return has_lost and not (result.mistakes or result.to_review)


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
