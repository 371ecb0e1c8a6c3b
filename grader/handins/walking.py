"""Lists the files under a path, zips included, without litter and without following links."""

import os
import stat
from collections.abc import Callable, Collection, Iterator
from functools import cache
from itertools import count, islice
from pathlib import Path

from grader.handins import litter
from grader.handins.names import kind_of, tidy
from grader.handins.records import File
from grader.model.errors import GraderError, nearest

MOST_FILES = 200_000
MOST_FOLDER_DEPTH = 30
LINK = "It is a link, and links are not followed. Put the real file or folder in its place."
_JUNCTION = 0xA0000003


class Walker:
    """Finds files, leaving out those at the paths in `ignore`."""

    def __init__(self, unpack_to: Callable[[], Path], ignore: Collection[Path]) -> None:
        self._places = _places(unpack_to)
        self._ignored = {os.path.normcase(os.path.realpath(path)) for path in ignore}
        self._real = cache(os.path.realpath)

    def is_unwanted(self, path: Path) -> bool:
        """Whether a path is litter or results, which a pattern such as `*` picks up."""
        return litter.is_litter(path.name) or self._is_ignored(path.parent, path.name)

    def files_under(self, path: Path) -> list[File]:
        """The files in a folder or zip, or the one file that `path` is.

        Only a virtual environment or a results folder gives none: an empty folder gives one.
        """
        status = _status(path)
        if stat.S_ISDIR(status.st_mode):
            files = list(islice(self._folder(path, ()), MOST_FILES + 1))
            if len(files) > MOST_FILES:
                raise GraderError(
                    f"{path} holds more than {MOST_FILES:,} files. "
                    "Give the folder that holds only the work to mark."
                )
        elif not stat.S_ISREG(status.st_mode):
            raise GraderError(f"{path} is not an ordinary file or folder.")
        elif kind_of(path.name) == "zip":
            files = self._zip(File((), path, str(path)))
        else:
            files = [File((tidy(path.name),), path, str(path), status.st_size, given_by_name=True)]
        if len(files) == 1 and not files[0].parts:
            raise GraderError(f"Cannot read {path}. {files[0].problem}")
        return files

    def _folder(self, folder: Path, parts: tuple[str, ...]) -> Iterator[File]:
        if len(parts) > MOST_FOLDER_DEPTH:
            problem = f"It is more than {MOST_FOLDER_DEPTH} folders deep."
            yield File((*parts, ""), folder, str(folder), problem=problem)
            return
        try:
            with os.scandir(folder) as listing:
                entries = {entry.name: entry for entry in listing}
        except OSError as error:
            where = (*parts, "") if parts else ()
            yield File(where, folder, str(folder), problem=_unreadable(error))
            return
        is_leaving = litter.leavings_in(entries)
        files = (
            file
            for name in sorted(entries)
            if not (litter.is_litter(name) or self._is_ignored(folder, name))
            and not (is_leaving and is_leaving((name,)))
            for file in self._entry(entries[name], folder / name, (*parts, tidy(name)))
        )
        if is_leaving:
            kept = [file for file in files if not is_leaving(file.parts[len(parts) :])]
            if any(litter.may_be_work(file.name) for file in kept):
                yield from kept
        else:
            yield next(files, None) or File((*parts, ""), folder, str(folder))
            yield from files

    def _entry(self, entry: os.DirEntry[str], path: Path, parts: tuple[str, ...]) -> Iterator[File]:
        try:
            status = entry.stat(follow_symlinks=False)
        except OSError as error:
            yield File(parts, path, str(path), problem=_unreadable(error))
            return
        if is_link(status):
            # Even whether it leads to a folder matters: in a class, that is a student.
            where = (*parts, "") if os.path.isdir(path) else parts
            yield File(where, path, str(path), problem=LINK)
        elif stat.S_ISDIR(status.st_mode):
            yield from self._folder(path, parts)
        elif not stat.S_ISREG(status.st_mode):
            yield File(parts, path, str(path), problem="It is not an ordinary file.")
        elif kind_of(entry.name) == "zip":
            yield from self._zip(File(parts, path, str(path)))
        else:
            yield File(parts, path, str(path), status.st_size)

    def _is_ignored(self, folder: Path, name: str) -> bool:
        if not self._ignored:
            return False
        return os.path.normcase(os.path.join(self._real(folder), name)) in self._ignored

    def _zip(self, archive: File) -> list[File]:
        from grader.handins.zips import unpack

        return unpack(archive, self._places)


def is_link(status: os.stat_result) -> bool:
    """A symbolic link, or the junction that does its job on Windows."""
    return stat.S_ISLNK(status.st_mode) or getattr(status, "st_reparse_tag", 0) == _JUNCTION


def _places(unpack_to: Callable[[], Path]) -> Iterator[Path]:
    """Where to write each member of a zip. The folder is made only when the first is needed."""
    folder = unpack_to()
    for number in count():
        yield folder / str(number)


def _unreadable(error: OSError) -> str:
    return f"It cannot be opened: {error.strerror}."


def _status(path: Path) -> os.stat_result:
    try:
        return path.stat()
    except (FileNotFoundError, NotADirectoryError, ValueError) as error:
        try:
            likely = nearest(path.name, os.listdir(path.parent))
        except (OSError, ValueError):
            likely = None
        hint = f" Did you mean {path.parent / likely}?" if likely and likely != path.name else ""
        raise GraderError(f"There is no file or folder called {path}.{hint}") from error
    except OSError as error:
        raise GraderError(f"Cannot read {path}: {error.strerror}.") from error
