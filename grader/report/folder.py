"""The results folder: everything that `--out` writes, and reading it back."""

from pathlib import Path

import msgspec

from grader.files import write_atomically
from grader.model.errors import GraderError
from grader.model.result import RESULT_FORMAT, Result
from grader.report.gradebooks.markbook import write_markbook
from grader.report.pages import write_pages
from grader.results.decisions import damaged, read_versioned

_RESULTS = "results.json"
_OTHER_FILES = ("index.html", "marks.csv", "markbook.xlsx", "students")


def check_usable(folder: Path) -> None:
    """Refuse, before any marking, a folder in which someone else's files would be replaced."""
    if folder.exists() and not folder.is_dir():
        raise GraderError(f"{folder} is a file, but --out needs a folder.")
    if (folder / _RESULTS).exists():
        read_versioned(folder / _RESULTS, RESULT_FORMAT)
    elif clashes := [name for name in _OTHER_FILES if (folder / name).exists()]:
        raise GraderError(
            f"{folder} already holds {clashes[0]}, which is not ours. Use another folder."
        )


def write_folder(result: Result, folder: Path) -> None:
    # First, because it is what marks the folder as ours.
    write_atomically(folder / _RESULTS, msgspec.json.encode(result) + b"\n")
    write_pages(result, folder)
    write_markbook(result, folder)


def read_folder(folder: Path) -> Result:
    path = folder / _RESULTS
    if not path.is_file():
        raise GraderError(
            f"{folder} has no {_RESULTS}. Make one with: grader mark PATH --out {folder}"
        )
    try:
        return msgspec.json.decode(read_versioned(path, RESULT_FORMAT), type=Result)
    except ValueError as error:
        raise damaged(path, error) from None
