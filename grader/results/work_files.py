"""Copies the text of a student's work into their result, so that it can be read in review."""

from collections.abc import Iterator
from difflib import SequenceMatcher

from msgspec.structs import replace

from grader.model.paper import Paper
from grader.model.result import StudentResult, WorkFile
from grader.model.submission import Submission, SubmittedFile
from grader.model.wording import printable, shortened
from grader.python.source_files import read_source

_MOST_CHARACTERS = 200_000
_MOST_WRITINGS = 20


def with_files(result: StudentResult, submission: Submission, paper: Paper) -> StudentResult:
    return replace(result, files=tuple(_files(submission, paper)))


def _files(submission: Submission, paper: Paper) -> Iterator[WorkFile]:
    programs = {file.shown: (name, file) for name, file in submission.programs.items()}
    for name, file in programs.values():
        text, skeleton = _code(file), paper.programs[name].skeleton
        changed = _changed_lines(skeleton, text) if skeleton else None
        yield WorkFile(file.name, file.shown, "program", text, changed)
    for file in submission.others:
        if file.name.lower().endswith(".py") and file.shown not in programs:
            yield WorkFile(file.name, file.shown, "module", _code(file))
    for each in submission.writings[:_MOST_WRITINGS]:
        text = printable(shortened(each.text.strip(), _MOST_CHARACTERS // 10))
        yield WorkFile(each.name, each.shown, "written", text)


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
