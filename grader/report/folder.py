"""The reports that a results folder holds."""

from collections.abc import Collection
from pathlib import Path

from grader.model.result import Result
from grader.report.gradebooks.filling import refill_gradebooks
from grader.report.gradebooks.layouts import Gradebook
from grader.report.gradebooks.markbook import write_markbook
from grader.report.pages import write_pages
from grader.results.folder import ResultsFolder


def open_folder(path: Path, gradebook: Gradebook | None = None) -> ResultsFolder:
    """A results folder that keeps its reports, and a copy of `gradebook`, up to date."""

    def publish(result: Result, folder: Path, changed: Collection[str]) -> list[str]:
        write_pages(result, folder, changed)
        notes = write_markbook(result, folder)
        notes.append(
            f"Wrote {folder / 'index.html'}, with markbook.xlsx, marks.csv and results.json."
        )
        for filled in refill_gradebooks(result, folder, gradebook):
            notes += [filled.message, *filled.warnings]
        return notes

    return ResultsFolder(path, publish)
