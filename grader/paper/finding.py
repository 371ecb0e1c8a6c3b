"""Finds a paper, or some of its questions, by the name that the user gave."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from grader.model.errors import GraderError, suggestion
from grader.model.paper import Paper, Question
from grader.paper.edition import EDITION_FILE, Edition, read_edition
from grader.paper.loading import load_paper

_PACKAGE = Path(__file__).resolve().parent.parent


def bundled_folders() -> tuple[Path, Path]:
    """task_specs/ and reference/: inside an installed package, or beside it in a checkout."""
    root = _PACKAGE / "_bundled" if (_PACKAGE / "_bundled").is_dir() else _PACKAGE.parent
    return root / "task_specs", root / "reference"


def bundled_paths() -> dict[str, Path]:
    return {path.stem: path for path in sorted(bundled_folders()[0].glob("*.toml"))}


def find_paper(name: str | Path) -> Paper:
    """A bundled paper by its id, or any paper or student edition by its file."""
    bundled = bundled_paths()
    if str(name).lower() in bundled:
        return load_paper(bundled[str(name).lower()])
    for path in (Path(name), Path(f"{name}.toml"), Path(name, EDITION_FILE)):
        if path.is_file():
            return read_edition(path) if path.suffix.lower() == ".json" else load_paper(path)
    known = [*bundled, *(path.name for path in sorted(Path().glob("*.toml")))]
    raise GraderError(f'There is no paper called "{name}". {suggestion(str(name), known)}')


def find_whole_paper(name: str | Path) -> Paper:
    """For work that needs the model answer."""
    paper = find_paper(name)
    if isinstance(paper, Edition):
        raise GraderError(f"{paper.path} is a student edition. This needs the teacher's paper.")
    return paper


def edition_around(path: Path) -> Path | None:
    """The student edition in the folder at `path`, or in the nearest one above it."""
    path = Path(os.path.abspath(path))
    found = (folder / EDITION_FILE for folder in (path, *path.parents))
    return next(filter(os.path.isfile, found), None)


def named_questions(paper: Paper, names: Sequence[str]) -> tuple[Question, ...]:
    """The questions with these names, in the paper's order."""
    chosen = question_ids(paper.id, (question.id for question in paper.questions), names)
    return tuple(question for question in paper.questions if question.id in chosen)


def question_ids(paper: str, ids: Iterable[str], names: Sequence[str]) -> set[str]:
    """Which of a paper's `ids` the user has named. "Q8" will do for "8"."""
    by_name = {each.lower(): each for each in ids}
    chosen = set()
    for name in (part.strip() for given in names for part in given.split(",")):
        found = by_name.get(name.lower()) or by_name.get(name.lower().removeprefix("q"))
        if found is None:
            fix = suggestion(name, by_name.values())
            raise GraderError(f'{paper} has no question "{name}". {fix}')
        chosen.add(found)
    return chosen
