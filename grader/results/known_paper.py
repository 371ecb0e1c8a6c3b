"""Finds a results folder's paper again, and tells a new version of it from another paper."""

import os
from contextlib import suppress
from pathlib import Path

from grader.files import decode, read_bytes
from grader.model.errors import GraderError
from grader.model.paper import Paper
from grader.paper.finding import bundled_paths, find_paper
from grader.results.storage.stored import another_paper, digest_of
from grader.results.students.register import KnownPaper, Register, place_of


def known_paper(paper: Paper, folder: Path) -> KnownPaper:
    is_own = paper.path not in bundled_paths().values()
    models = "\n".join(program.reference for program in paper.programs.values())
    lines = {"".join(line.split()) for line in models.splitlines()} - {""}
    return KnownPaper(
        id=paper.id,
        title=paper.title,
        digest=paper.digest,
        place=place_of(paper.path, folder) if is_own else "",
        full_path=os.path.realpath(paper.path) if is_own else "",
        text=digest_of(decode(read_bytes(paper.path))),
        model_lines=tuple(sorted(map(digest_of, lines))),
        questions=tuple(question.id for question in paper.questions),
    )


def paper_path(register: Register, folder: Path) -> Path | None:
    """Where the teacher's own paper is now, if it is anywhere.

    One that has moved or been copied along with the folder comes before the one left behind.
    """
    known = register.paper
    beside = os.path.normpath(os.path.join(os.path.realpath(folder), known.place))
    found = [
        Path(each) for each in dict.fromkeys([beside, known.full_path]) if os.path.isfile(each)
    ]
    if len(found) > 1:
        # Only the results may have moved, and come to lie beside another paper of that name.
        with suppress(GraderError):
            if not _is_same(register, find_paper(found[0]), folder):
                return found[1]
    return found[0] if found else None


def paper_name(register: Register, folder: Path) -> str | Path:
    """What `find_paper` takes for the folder's paper."""
    known = register.paper
    if path := paper_path(register, folder):
        return path
    if not known.place and known.id in bundled_paths():
        return known.id
    raise GraderError(
        f"{folder} was marked on {known.full_path or known.id}, which is not there now. "
        "Say where it is with --paper."
    )


def current_digest(register: Register, folder: Path) -> str:
    """The digest of the paper as it is now, or as it last was if it is not to be found."""
    known = register.paper
    path = paper_path(register, folder) if known.place else bundled_paths().get(known.id)
    if path is None or not known.digest:  # release 1.0.0 kept none
        return known.digest
    try:
        return find_paper(path).digest
    except GraderError:
        return "broken"


def check_same_paper(register: Register, paper: Paper, folder: Path, is_vouched_for: bool) -> None:
    """Raises GraderError unless `paper` is the folder's own, or a correction of it."""
    if register.paper.id != paper.id:
        raise another_paper(folder, register.paper.id, paper.id)
    if not (is_vouched_for or _is_same(register, paper, folder)):
        raise GraderError(
            f"{folder} holds marks for another paper than {paper.path}, though of the same name. "
            "Use another folder. If this is a new version of that paper, add --same-paper."
        )


def _is_same(register: Register, paper: Paper, folder: Path) -> bool:
    old, new = register.paper, known_paper(paper, folder)
    if old.digest == new.digest or not (old.place or new.place):
        return True
    if not old.text:
        return _has_most_points(register, paper)
    shared = set(old.model_lines) & set(new.model_lines)
    is_alike = 2 * len(shared) > min(len(old.model_lines), len(new.model_lines))
    is_in_its_place = old.place == new.place or old.full_path == new.full_path
    if is_in_its_place or not os.path.isfile(old.full_path):
        return is_alike or old.text == new.text
    return old.model_lines == new.model_lines


def _has_most_points(register: Register, paper: Paper) -> bool:
    """For a folder from an earlier release, which knows its paper only by the verdicts."""
    marked = {(point.id, point.for_) for each in register.verdicts for point in each.points}
    points = {(point.id, point.for_) for each in paper.questions for point in each.points}
    return 2 * len(marked & points) > len(marked)
