"""The files that a student starts from."""

import os
from pathlib import Path

from grader.files import path_from
from grader.model.errors import GraderError
from grader.model.paper import Paper
from grader.model.wording import listed
from grader.paper.finding import bundled_paths
from grader.report.paper_text import questions_document


def starter_files(paper: Paper) -> dict[str, bytes]:
    files = {"QUESTIONS.md": questions_document(paper).encode()}
    for program in paper.programs.values():
        questions = listed(question.id for question in paper.questions_on(program))
        blank = f"# Write your answer to Question {questions} here. See QUESTIONS.md.\n"
        files[program.file_name] = (program.skeleton or blank).encode("utf-8", "replace")
        files |= program.data
    return files


def paper_from(folder: Path, paper: Paper) -> str:
    """What to give as `--paper` when working in `folder`."""
    if bundled_paths().get(paper.id) == paper.path:
        return paper.id
    return path_from(folder, paper.path)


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
