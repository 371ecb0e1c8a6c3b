"""Copies the text of a student's work into their result, so that it can be read in review."""

from collections.abc import Iterator
from difflib import SequenceMatcher

from msgspec.structs import replace

from grader.files import decode, read_bytes
from grader.model.paper import Paper
from grader.model.result import StudentResult, WorkFile
from grader.model.submission import Submission, SubmittedFile, Writing
from grader.model.wording import printable, shortened
from grader.python.source.reading import read_source
from grader.results.storage.stored import digest_of

_MOST_CHARACTERS = 200_000
_MOST_WRITINGS = 20


def for_review(result: StudentResult, submission: Submission, paper: Paper) -> StudentResult:
    """The result with the student's files in it, and with its written points flagged."""
    written = {point.id for each in paper.questions for point in each.points if point.for_teacher}
    questions = (
        replace(each, points=tuple(replace(it, written=it.id in written) for it in each.points))
        for each in result.questions
    )
    return replace(result, questions=tuple(questions), files=tuple(_files(submission, paper)))


def _files(submission: Submission, paper: Paper) -> Iterator[WorkFile]:
    programs = {file.shown: (name, file) for name, file in submission.programs.items()}
    for name, file in programs.values():
        text, skeleton = _code(file), paper.programs[name].skeleton
        changed = _changed_lines(skeleton, text) if skeleton else None
        yield WorkFile(file.name, file.shown, "program", text, changed)
    for file in submission.others:
        if file.name.lower().endswith(".py") and file.shown not in programs:
            yield WorkFile(file.name, file.shown, "module", _code(file))
    for number, each in enumerate(submission.writings):
        words = each.text.strip() if number < _MOST_WRITINGS else ""
        text = printable(shortened(words, _MOST_CHARACTERS // 10))
        yield WorkFile(each.name, each.shown, "written", text, digest=_beyond(text, each))


def _beyond(text: str, writing: Writing) -> str:
    """A digest of the file, unless `text` is all that it holds."""
    data = read_bytes(writing.path) if writing.path else b""
    if text and text == decode(data).strip():
        return ""
    return digest_of(writing.size, data)


def _code(file: SubmittedFile) -> str:
    return printable(shortened(read_source(file.path, file.name).text, _MOST_CHARACTERS))


def _changed_lines(skeleton: str, text: str) -> tuple[int, ...]:
    """Spacing and blank lines are not changes."""
    before, after = (
        ["".join(line.split()) for line in each.split("\n")] for each in (skeleton, text)
    )
    blocks = SequenceMatcher(None, before, after).get_matching_blocks()
    same = {at for _, start, size in blocks for at in range(start, start + size)}
    return tuple(at + 1 for at, line in enumerate(after) if line and at not in same)
