"""One student's result as Gradescope's results.json."""

import json

from grader.model.errors import GraderError
from grader.model.result import PointResult, QuestionResult, Result
from grader.model.wording import counted
from grader.report.audience import for_students
from grader.report.ci.plain import explain, glance, one_line, remarks, within
from grader.report.summary import Verdict, explained_faults, qualification, verdict

_MOST_OUTPUT = 20_000
#: These are given no status, since they have neither passed nor failed.
_NEITHER: dict[Verdict, str] = {
    "review": " (for the teacher to decide)",
    "error": " (the grader failed)",
    "not tested": " (not tested)",
    "followed through": " (follow-through)",
}


def render(result: Result) -> str:
    """The JSON, in ASCII. Every field is declared as text, because the default is HTML."""
    if len(result.students) != 1:
        raise GraderError(
            "The gradescope format holds one student's marks, but this is a class of "
            f"{counted(len(result.students), 'student')}: give one student's work, with --student."
        )
    (student,) = for_students(result).students
    numbers = {
        point.id: one_line(f"{question.question}.{position}")
        for question in student.questions
        for position, point in enumerate(question.points, 1)
    }
    explained_by = {
        point.id: numbers[fault.first.id]
        for fault in explained_faults(student)
        for point in fault.points[1:]
        if not point.decision and not fault.first.decision and not fault.first.held_back
    }
    # The summary is always shown, and its totals would tell how the hidden tests went.
    hidden = counted(sum(each.out_of for each in student.points if each.held_back), "mark")
    summary = (
        f"The tests for {hidden} stay hidden until marks are published."
        if any(each.held_back for each in student.points)
        else glance(result, student)
    )
    said = [
        f"Question {it.question}: {words}" for it in student.questions if (words := remarks(it))
    ]
    document = {
        "score": student.marks,
        "output": within("\n".join([summary, *said]), _MOST_OUTPUT),
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "tests": [
            _test(question, point, numbers[point.id], explained_by.get(point.id))
            for question in student.questions
            for point in question.points
        ],
    }
    return json.dumps(document, indent=2) + "\n"


def _test(
    question: QuestionResult, point: PointResult, number: str, explained_by: str | None
) -> dict[str, object]:
    found, output = verdict(question, point), explain(question, point)
    if explained_by:
        same = f"The cause is the same as in {explained_by}."
        output = f"{qualification(question, point)} {same}".strip()
    if not output and question.status != "attempted":
        output = f"{question.status.capitalize()}."
    test: dict[str, object] = {
        "number": number,
        "name": one_line(point.for_) + _NEITHER.get(found, ""),
        "score": point.marks,
        "max_score": point.out_of,
        "output": within(output, _MOST_OUTPUT),
    }
    if point.held_back:
        test["visibility"] = "after_published"
    if found not in _NEITHER:
        test["status"] = "failed" if point.marks < point.out_of or found == "missed" else "passed"
    return test
