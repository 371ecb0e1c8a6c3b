"""The files that a student starts from."""

import hashlib
import os
from pathlib import Path, PureWindowsPath

from grader.files import path_from, read_bytes, write_atomically
from grader.model.errors import GraderError
from grader.model.paper import Paper, Program
from grader.model.wording import listed
from grader.report.paper_text import questions_document

#: The folder for a copy of the teacher's paper.
WHOLE_PAPER = "teachers-paper"


def starter_files(paper: Paper) -> dict[str, bytes]:
    files = {"QUESTIONS.md": questions_document(paper).encode()}
    for program in paper.programs.values():
        text = first_text(paper, program, " See QUESTIONS.md.")
        files[program.file_name] = text.encode("utf-8", "replace")
        files |= program.data
    return files


def first_text(paper: Paper, program: Program, pointer: str = "") -> str:
    """The skeleton, or else a comment that says what goes in the file, and ends in `pointer`."""
    questions = listed(question.id for question in paper.questions_on(program))
    return program.skeleton or f"# Write your answer to Question {questions} here.{pointer}\n"


def whole_paper(paper: Paper) -> tuple[str, dict[str, bytes]]:
    """The path for a copy of the paper, and that copy with all the files that it names."""
    if absolute := [name for name in paper.files if PureWindowsPath(name).anchor]:
        raise GraderError(
            f"The paper names {absolute[0]}, which will not be there on another computer. Give "
            "its path from the paper's folder."
        )
    paths = [paper.path, *(paper.path.parent / name for name in paper.files)]
    top = Path(os.path.commonpath([os.path.abspath(each.parent) for each in paths]))
    copies = {f"{WHOLE_PAPER}/{path_from(top, each)}": read_bytes(each) for each in paths}
    return next(iter(copies)), copies


def digest_of(data: bytes) -> str:
    """Blind to line ends, which git changes."""
    return hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()[:16]


def refresh(path: Path, data: bytes, as_written: str | None, *, is_work: bool = False) -> str:
    """Write a file, unless someone has edited the one that is there, and say what was done.

    A student's work is meant to differ from `data`, so that is remarked only if `data` is new.
    """
    if write_new(path, data):
        return f"Wrote {path}"
    found = digest_of(read_bytes(path)) if path.is_file() and not path.is_symlink() else ""
    if found == digest_of(data) or (is_work and as_written in (None, digest_of(data))):
        return f"Kept {path}, which is already there"
    if found != as_written:
        return f"Kept {path}, which differs from the new one. To get that, move it and start again."
    write_atomically(path, data)
    return f"Updated {path}"


def write_new(path: Path, data: bytes) -> bool:
    """Write a file unless there is one already, and say whether it was written."""
    if os.path.lexists(path):
        return False
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("xb") as file:
            file.write(data)
        if data.startswith(b"#!"):
            path.chmod(0o755)
    except OSError as error:
        raise GraderError(f"Cannot write {path}: {error.strerror}.") from error
    return True
