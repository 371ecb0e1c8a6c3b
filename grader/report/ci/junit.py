"""A result as JUnit XML, the way GitLab reads it: one test case for each point."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from grader.model.result import PointResult, QuestionResult, Result, StudentResult
from grader.model.wording import counted, printable
from grader.report.audience import for_students
from grader.report.ci.plain import explain, one_line, remarks, within
from grader.report.summary import Verdict, score, verdict

#: GitLab refuses a file of 30 MB.
MOST_BYTES = 29_000_000
_MOST_EXPLANATION = 20_000
_COUNTS = {"failures": "failure", "errors": "error", "skipped": "skipped"}
_TAGS: dict[Verdict, str] = {
    "part": "failure",
    "missed": "failure",
    "left out": "failure",
    "charge": "failure",
    "not tested": "skipped",
    "review": "skipped",
    "error": "error",
}

#: Makes a question's test cases, without their class name.
_Cases = Callable[[QuestionResult], Iterator[Element]]


def render(result: Result) -> str:
    """The XML, in ASCII. A class too big for the limit loses its dialogues, then its points."""
    result = for_students(result)
    details: tuple[_Cases, ...] = (
        partial(_point_cases, describe=explain),
        partial(_point_cases, describe=lambda _, point: printable(point.reason)),
        _question_case,
    )
    for cases in details:
        suites, totals, size = [], Counter[str](), 0
        for student, name in zip(result.students, _unique_names(result), strict=True):
            suite = _suite(student, name, cases)
            totals.update({key: int(suite.attrib[key]) for key in ("tests", *_COUNTS)})
            indent(suite)
            suites.append(tostring(suite, encoding="us-ascii").decode())
            size += len(suites[-1]) + 1
            if size > MOST_BYTES and cases is not details[-1]:
                break
        else:
            break
    counts = "".join(f' {key}="{totals[key]}"' for key in ("tests", *_COUNTS))
    declaration = '<?xml version="1.0" encoding="UTF-8"?>'
    return "\n".join([declaration, f"<testsuites{counts}>", *suites, "</testsuites>", ""])


def _unique_names(result: Result) -> list[str]:
    """GitLab keeps only the first of two cases with one name."""
    names = [one_line(student.name) for student in result.students]
    uses = Counter(names)
    return [
        name if uses[name] == 1 else f"{name} [{one_line(student.key)}]"
        for name, student in zip(names, result.students, strict=True)
    ]


def _suite(student: StudentResult, name: str, cases: _Cases) -> Element:
    suite = Element("testsuite", name=name)
    for question in student.questions:
        for case in cases(question):
            case.set("classname", f"{name}: {one_line(question.heading)}")
            if question.file:
                case.set("file", printable(question.file))
            suite.append(case)
    suite.set("tests", str(len(suite)))
    for count, tag in _COUNTS.items():
        suite.set(count, str(sum(case.find(tag) is not None for case in suite)))
    said = [
        f"Question {it.question}: {words}" for it in student.questions if (words := remarks(it))
    ]
    if said:
        SubElement(suite, "system-out").text = within("\n".join(said), _MOST_EXPLANATION)
    return suite


def _point_cases(
    question: QuestionResult, describe: Callable[[QuestionResult, PointResult], str]
) -> Iterator[Element]:
    # A name holds what the point is worth, not what it earned, so GitLab can follow it over time.
    names = [_name(point) for point in question.points]
    uses = Counter(names)
    attempted = question.status == "attempted"
    for name, point in zip(names, question.points, strict=True):
        text = describe(question, point) or (
            "" if attempted else f"{question.status.capitalize()}."
        )
        marks = (
            score(point) if point.charge else f"{point.marks} of {counted(point.out_of, 'mark')}"
        )
        yield _case(
            name if uses[name] == 1 else f"{name} [{one_line(point.id)}]",
            _tag(question, point),
            message=one_line(point.reason if not point.decision else point.decision.comment),
            text=f"{marks}.\n{text}".strip(),
        )


def _question_case(question: QuestionResult) -> Iterator[Element]:
    tags = {_tag(question, point) for point in question.points}
    tag = next((tag for tag in ("error", "failure", "skipped") if tag in tags), "system-out")
    marks = f"{question.marks} of {counted(question.out_of, 'mark')}."
    yield _case(f"All points ({counted(question.out_of, 'mark')})", tag, marks, marks)


def _name(point: PointResult) -> str:
    worth = "charge" if point.charge else counted(point.out_of, "mark")
    return f"{one_line(point.for_)} ({worth})"


def _tag(question: QuestionResult, point: PointResult) -> str:
    found = verdict(question, point)
    if found == "followed through" and point.marks < point.out_of:
        return "failure"
    return _TAGS.get(found, "system-out")


def _case(name: str, tag: str, message: str, text: str) -> Element:
    case = Element("testcase", name=name)
    attributes = {"message": message} if message and tag != "system-out" else {}
    SubElement(case, tag, attributes).text = within(text, _MOST_EXPLANATION)
    return case
