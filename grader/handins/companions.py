"""The files that lie beside a program: its modules and data, and spare copies of it."""

import os
from collections.abc import Collection, Iterator, Sequence
from itertools import accumulate
from pathlib import Path

from grader.handins import contents
from grader.handins.names import kind_of, stem_of, words_of
from grader.handins.records import Certainty, File, Parts
from grader.handins.unpack import file_at
from grader.python.source import glance

MOST_BYTES = 1_000_000
MOST_IN_ALL = 5_000_000
MOST_FILES = 100
_BACKUP_WORDS = frozenset(
    {"old", "older", "backup", "backups", "bak", "copy", "orig", "original", "previous", "draft"}
    | {"drafts", "archive", "skeleton", "skeletons", "starter", "template", "unmodified"}
)
_SIDE_FOLDERS = _BACKUP_WORDS | {"docs", "evidence", "screenshots", "tests", "build"}
_FILLERS = frozenset({"of", "my", "the", "v", "py", "python", "program", "code", "file", "files"})


class Neighbours:
    """Finds files by where they lie: blind to case, as the student's computer most likely was."""

    def __init__(self, files: Sequence[File]) -> None:
        """Fills in which of the files import which."""
        self._files = {_place(file, file.name): file for file in files if not file.superseded}
        for file in files:
            if file.form == "code" and not file.superseded:
                paths = dict.fromkeys(glance.imported_files(file.text))
                found = (self._files.get(_place(file, path)) for path in paths)
                file.modules = tuple(it for it in found if it and it != file and may_accompany(it))
                for module in file.modules:
                    module.is_imported = True

    def used_by(self, program: File) -> list[File]:
        """The modules that a program imports, those that they import, and the data that any names.

        Beside a file that was given by name, the disk is searched too.
        """
        used = {program.path: program}
        waiting = [(program, "")]
        while waiting and len(used) <= MOST_FILES:
            file, folder = waiting.pop(0)
            for path in _mentioned(file.text, folder):
                other = self._files.get(_place(program, path))
                if not other and program.given_by_name:
                    other = _on_disk(program.path.parent, path)
                if other and other.path not in used and may_accompany(other):
                    used[other.path] = other
                    if other.kind == "python":
                        waiting.append((other, path[: path.rfind("/") + 1]))
        return list(used.values())[1:]


def may_accompany(file: File) -> bool:
    """Whether a file is a module or data, and small enough to be copied into every run."""
    if file.problem or file.superseded or not file.name or file.size > MOST_BYTES:
        return False
    if file.kind == "python":
        # An answer saved as random.py must not take the place of Python's own.
        return not ((file.fits or file.other_paper) and glance.is_standard_module(file.stem))
    return file.kind in ("text", "data")


def within_limits(files: Sequence[File]) -> list[File]:
    """As many of `files` as can be copied into every run without slowing the class."""
    totals = accumulate(file.size for file in files[:MOST_FILES])
    return [file for file, total in zip(files, totals, strict=False) if total <= MOST_IN_ALL]


def is_backup(file: File) -> bool:
    """Whether its name, or its folder's, says that this is not the copy to mark."""
    if file.certainty != Certainty.NAMED and _BACKUP_WORDS.intersection(words_of(file.name)):
        return True
    return _is_set_aside(file.parts)


def is_backup_of(file: File, originals: Collection[str]) -> bool:
    """A stricter test, for when a wrong answer would lose a student who is called Old.

    `originals` holds the `core_of` each file that this could be a copy of.
    """
    core, paper = core_of(file), words_of(file.fits[0].paper)
    is_copy = (
        core in originals or set(core.split()) <= set(paper) or "skeleton" in file.name.lower()
    )
    return _is_set_aside(file.parts) or (is_backup(file) and is_copy)


def core_of(file: File) -> str:
    """A file's name without numbers and the words that mark a copy."""
    return " ".join(word for word in _telling(file.name) if word not in _BACKUP_WORDS)


def _telling(name: str) -> list[str]:
    return [word for word in words_of(stem_of(name)) if word not in _FILLERS and not word.isdigit()]


def _is_set_aside(parts: Parts) -> bool:
    return any(words and _SIDE_FOLDERS.issuperset(words) for words in map(_telling, parts[:-1]))


def _mentioned(text: str, folder: str) -> Iterator[str]:
    """The paths that a text in `folder` may use, from the folder of the program that is run."""
    for path in glance.imported_files(text):
        yield from (path, folder + path)
    for quoted in glance.quoted_in(text):
        if kind_of(quoted) in ("text", "data"):
            path = quoted.replace("\\", "/").removeprefix("./")
            # A name with no ending may be put together as the program runs.
            yield from (path, f"{path}.txt")


def _place(beside: File, path: str) -> tuple[object, str]:
    folder = os.path.dirname(beside.shown).replace("\\", "/")
    return beside.owner, f"{folder}/{path}".casefold()


def _on_disk(folder: Path, path: str) -> File | None:
    """Never above `folder`, and never through a link."""
    file = None
    for part in (parts := tuple(path.split("/"))):
        folder /= part
        if part[:1] in ("", ".") or not os.path.exists(folder):
            return None
        if (file := file_at(folder, parts)).problem:
            return None
    if file and file.kind == "python":
        contents.read(file)
    return file
