"""Brings a results folder up to date, and says what was written."""

from collections.abc import Sequence
from pathlib import Path

from grader.cli.common import warn
from grader.model.result import Result
from grader.model.wording import counted, listed
from grader.report.folder import check_usable, write_folder
from grader.report.gradebooks.filling import read_gradebook, refill_gradebooks
from grader.results.decisions import Decisions


class ResultsFolder:
    def __init__(
        self, path: Path, gradebook: Path | None = None, column: str | None = None
    ) -> None:
        """Whatever can be refused is refused here, before any marking."""
        check_usable(path)
        self._path = path
        self._gradebook = read_gradebook(gradebook, column) if gradebook else None

    def decided(self, result: Result) -> Result:
        decisions = Decisions(self._path, result.paper)
        if unused := decisions.unused(result):
            examples = listed(f"{each.student} {each.point}" for each in unused[:3])
            warn(
                f"Kept, but not used, in decisions.json: {counted(len(unused), 'decision')} on "
                f"students or points that were not marked this time, such as {examples}."
            )
        return decisions.applied(result)

    def save(self, result: Result, documents: Sequence[str] = ()) -> None:
        write_folder(result, self._path)
        warn(f"Wrote {self._path / 'index.html'}, with markbook.xlsx, marks.csv and results.json.")
        for filled in refill_gradebooks(result, self._path, self._gradebook):
            for line in (filled.message, *filled.warnings):
                warn(line)
        for name in documents:
            from grader.report.answer_document import write_answer_document
            from grader.results.lookup import student_named

            warn(f"Wrote {write_answer_document(result, student_named(result, name), self._path)}.")
        if waiting := sum(not student.final for student in result.students):
            warn(
                f"Not final yet for {counted(waiting, 'student')}. Run: grader review {self._path}"
            )
