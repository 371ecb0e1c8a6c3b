"""Finds the modules and data files that go into a run with a student's programs."""

import os
import re
import stat
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import accumulate
from pathlib import Path

from grader.handins import contents
from grader.handins.names import kind_of, stem_of
from grader.handins.records import File
from grader.handins.walking import is_link

MOST_BYTES = 1_000_000
MOST_IN_ALL = 5_000_000
MOST_FILES = 100
_QUOTED = re.compile(r"""(?=["']([^"'\n:*?<>|\x00]{1,100})["'])""")

Parts = tuple[str, ...]
#: The file at a path, if there is one.
Finder = Callable[[Parts], File | None]


def may_accompany(file: File) -> bool:
    """Whether a file is a module or data, and small enough to be copied into every run."""
    if file.problem or file.superseded or not file.name or file.size > MOST_BYTES:
        return False
    if kind_of(file.name) == "python":
        # An answer saved as random.py must not take the place of Python's own.
        is_answer = bool(file.fits or file.other_paper)
        return not (is_answer and contents.is_standard_module(stem_of(file.name)))
    return kind_of(file.name) in ("text", "data")


def used_by(programs: Sequence[File], find: Finder) -> list[File]:
    """The modules that the programs import, those that they import, and the data that any names."""
    seen = {file.path for file in programs}
    used: list[File] = []
    waiting = [(file, file.parts[:-1]) for file in programs]
    while waiting and len(used) < MOST_FILES:
        file, home = waiting.pop(0)
        for parts in _mentioned(file, home):
            other = find(parts)
            if other and other.path not in seen and may_accompany(other):
                seen.add(other.path)
                used.append(other)
                if kind_of(other.name) == "python":
                    waiting.append((other, home))
    return used


def within_limits(files: Sequence[File]) -> list[File]:
    """As many of `files` as can be copied into every run without slowing the class."""
    totals = accumulate(file.size for file in files[:MOST_FILES])
    return [file for file, total in zip(files, totals, strict=False) if total <= MOST_IN_ALL]


def by_path(files: Sequence[File]) -> dict[str, File]:
    """Case-blind, as the student's own computer most likely was."""
    return {"/".join(file.parts).casefold(): file for file in files}


def finder_among(files: Sequence[File], neighbours: Mapping[str, File]) -> Finder:
    own = by_path(files)

    def find(parts: Parts) -> File | None:
        path = "/".join(parts).casefold()
        return own.get(path) or neighbours.get(path)

    return find


def finder_beside(program: Path) -> Finder:
    """Looks on disk, never above the program's folder and never through a link."""

    def find(parts: Parts) -> File | None:
        path, size = program.parent, -1
        for part in parts:
            path /= part
            try:
                status = os.lstat(path)
            except (OSError, ValueError):
                return None
            if part.startswith(".") or is_link(status):
                return None
            size = status.st_size if stat.S_ISREG(status.st_mode) else -1
        return File(parts, path, str(path), size) if size >= 0 else None

    return find


def _mentioned(file: File, home: Parts) -> Iterator[Parts]:
    try:
        text = contents.text_of(file)
    except OSError:
        return
    for module in sorted(contents.imports_of(text)):
        names = module.split(".")
        for folder in dict.fromkeys([home, file.parts[:-1]]):
            for end in range(1, min(len(names), 8) + 1):
                yield (*folder, *names[: end - 1], f"{names[end - 1]}.py")
                yield (*folder, *names[:end], "__init__.py")
    for quoted in dict.fromkeys(_QUOTED.findall(text)):
        parts = tuple(part for part in re.split(r"[/\\]", quoted) if part not in ("", "."))
        if parts and kind_of(parts[-1]) in ("text", "data"):
            yield (*home, *parts)
            if "." not in quoted:
                # The name may be put together as the program runs.
                yield (*home, *parts[:-1], f"{parts[-1]}.txt")
