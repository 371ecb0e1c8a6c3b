"""A result for GitHub Actions: a readable log, annotations and a job summary."""

import os
import re
import secrets
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from grader.model.errors import GraderError
from grader.model.result import Mistake, Place, PointResult, QuestionResult, Result, StudentResult
from grader.model.wording import counted, printable
from grader.report.audience import for_students
from grader.report.ci import plain
from grader.report.summary import explained_faults, open_matters, uncharged_changes
from grader.report.terminal.classroom import class_table

#: GitHub's limits: annotations of one kind in a step, a message, and a step's summary.
MOST_ANNOTATIONS = 10
MOST_MESSAGE = 4096
MOST_SUMMARY_BYTES = 1024 * 1024

_CUT_SHORT = b"\n_The rest is too long for a job summary. The log has all of it._\n"
_Finding = tuple[StudentResult, QuestionResult, PointResult | None, Mistake | None]


def render(result: Result) -> str:
    """The report, with workflow commands switched off around it, and then the annotations."""
    result = for_students(result)
    # Indenting would not disarm a command in a student's output, and a known token could be typed.
    token = secrets.token_hex(16)
    lines = [f"::stop-commands::{token}", plain.report(result), f"::{token}::"]
    return "\n".join([*lines, *_annotations(result), ""])


def write_job_summary(result: Result) -> None:
    """Add to the file that GITHUB_STEP_SUMMARY names. Outside GitHub Actions, do nothing."""
    path = os.environ.get("GITHUB_STEP_SUMMARY")
    if not path:
        return
    try:
        with Path(path).open("ab") as summary:
            # One byte too many, counting what the step has already written, and none is shown.
            room = MOST_SUMMARY_BYTES - summary.tell() - len(_CUT_SHORT)
            for block in _summary_blocks(for_students(result)):
                data = f"{block}\n".encode()
                if len(data) > room:
                    summary.write(_CUT_SHORT if room >= 0 else b"")
                    break
                room -= summary.write(data)
    except OSError as error:
        raise GraderError(f"Cannot write the job summary {path}: {error.strerror}.") from error


def _annotations(result: Result) -> Iterator[str]:
    """The costliest faults, the grader's own failures, and the total."""
    lost: list[tuple[int, _Finding]] = []
    failed: list[_Finding] = []
    for student in result.students:
        for fault in explained_faults(student):
            for at, mistake in enumerate(fault.mistakes or [None]):
                marks = 0 if at else fault.lost
                lost.append((marks, (student, fault.question, fault.shown, mistake)))
        for question in student.questions:
            lost += [(0, (student, question, None, it)) for it in uncharged_changes(question)]
        failed += [
            (student, question, point, None)
            for question in student.questions
            for point in question.points
            if point.outcome == "error"
        ]
    lost.sort(key=lambda entry: -entry[0])
    for marks, finding in lost[:MOST_ANNOTATIONS]:
        cost = f"{counted(marks, 'mark')} lost" if marks else "also to put right"
        yield _annotation("error", result, finding, cost)
    for finding in failed[:MOST_ANNOTATIONS]:
        yield _annotation("warning", result, finding, "not marked")
    total = _total(result)
    if len(lost) > MOST_ANNOTATIONS:
        total += f". The log explains {counted(len(lost) - MOST_ANNOTATIONS, 'more fault')}"
    yield _command("notice", f"{total}.", title=plain.one_line(result.title or result.paper))


def _annotation(kind: str, result: Result, finding: _Finding, cost: str) -> str:
    student, question, point, mistake = finding
    whose = f"{student.name}, " if result.is_class else ""
    place: Place | None
    if mistake:
        about, place = mistake.kind, mistake.place
        message = _message(question, point) if point else mistake.says
    else:
        assert point
        about, place, message = point.for_, point.place, _message(question, point)
    title = plain.one_line(f"{whose}Question {question.question}, {cost}: {about}")
    file = _annotated_file(question, place)
    line = str(place.line) if file and place else ""
    return _command(kind, message or title, file=file, line=line, title=title)


def _message(question: QuestionResult, point: PointResult) -> str:
    message = plain.explain(question, point)
    if point.evidence and _length(_escaped(message)) > MOST_MESSAGE:
        inputs_only = replace(point, evidence=replace(point.evidence, dialogue=(), boards=None))
        return f"{plain.explain(question, inputs_only)}\nThe log shows the run."
    return message


def _annotated_file(question: QuestionResult, place: Place | None) -> str:
    """The file that holds the line, from the top of the repository."""
    if not question.file:
        return place.file if place else ""
    path = Path(question.file)
    if place and not path.as_posix().endswith(f"/{place.file}"):
        # The place is named from the top of the student's work, which is some folder above.
        candidates = [folder / place.file for folder in path.parents]
        path = next(filter(os.path.isfile, candidates), candidates[0])
    workspace = Path(os.environ.get("GITHUB_WORKSPACE", ".")).resolve()
    full = Path(os.path.realpath(path.parent), path.name)
    return (full.relative_to(workspace) if full.is_relative_to(workspace) else path).as_posix()


def _command(kind: str, message: str, **properties: str) -> str:
    settings = ",".join(
        f"{name}={_escaped(value).replace(':', '%3A').replace(',', '%2C')}"
        for name, value in properties.items()
        if value
    )
    most = MOST_MESSAGE
    while _length(_escaped(plain.within(message, most))) > MOST_MESSAGE:
        most = most * 3 // 4
    return f"::{kind} {settings}::{_escaped(plain.within(message, most))}"


def _escaped(text: str) -> str:
    # The older form of command, ##[name], is recognised anywhere in a line.
    return printable(text).replace("%", "%25").replace("\n", "%0A").replace("##[", "## [")


def _length(text: str) -> int:
    """As the runner counts, in UTF-16 units."""
    return len(text.encode("utf-16-le")) // 2


def _total(result: Result) -> str:
    if result.is_class or len(result.students) != 1:
        return f"{counted(len(result.students), 'student')} marked"
    return _marks(result.students[0])


def _marks(student: StudentResult) -> str:
    return ", ".join([f"{student.marks} / {student.out_of} marks", *open_matters(student)])


def _summary_blocks(result: Result) -> Iterator[str]:
    """Markdown, in pieces after any of which it can stop."""
    yield f"\n## {_markdown(result.title or result.paper)}: {_total(result)}\n"
    if result.is_class:
        table = [[name, *(text for text, _ in row)] for name, row in class_table(result.students)]
    else:
        table = [["Question", "Marks", "Out of"]] + [
            [each.heading, _question_marks(each), str(each.out_of)]
            for student in result.students
            for each in student.questions
        ]
    rows = ["| " + " | ".join(map(_markdown, row)) + " |" for row in table]
    yield f"{rows[0]}\n|:--|{'--:|' * (len(table[0]) - 1)}"
    yield from rows[1:]
    if result.is_class and any(map(open_matters, result.students)):
        yield "\n\\* not final"
    for student in result.students:
        skipped = () if result.is_class else result.skipped
        alone = replace(result, is_class=False, students=(student,), skipped=skipped)
        report = plain.within(plain.report(alone), MOST_SUMMARY_BYTES // 5)
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", report))])
        heading = f"\n### {_markdown(student.name)}: {_marks(student)}\n" if result.is_class else ""
        yield f"{heading}\n{fence}text\n{report}\n{fence}"


def _question_marks(question: QuestionResult) -> str:
    marked = question.status == "attempted" or question.marks
    return str(question.marks) if marked else question.status


def _markdown(text: str) -> str:
    """`text` on one line, with everything that Markdown or HTML would act on escaped."""
    return re.sub(r"[\\`*_\[\]<>|&~#!$@]|:(?=\S)|(?<=www)\.", r"\\\g<0>", plain.one_line(text))
