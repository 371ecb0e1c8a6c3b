"""Unpacks a zip, and the zips inside it, under limits of size, count and depth.

Members are written under serial numbers, so no name in a zip can lead anywhere.
"""

import re
import stat
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from grader.handins import litter
from grader.handins.names import kind_of, tidy
from grader.handins.records import File
from grader.handins.walking import MOST_FOLDER_DEPTH
from grader.model.errors import GraderError

MEGABYTE = 1_000_000
MOST_DEPTH = 4
#: Files and unpacked bytes, for a zip with all that is inside it.
OUTER_LIMITS = (100_000, 1_000 * MEGABYTE)
#: The same for a zip inside another, so that one student cannot use up the class's share.
INNER_LIMITS = (10_000, 100 * MEGABYTE)
#: More than any program or data file that is used, so what is cut here is refused later.
_MOST_OF_A_FILE = 2 * MEGABYTE

_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, RuntimeError)
# A name such as "C:" would lead out of the run's folder on Windows.
_NOT_ON_WINDOWS = re.compile(r'[:*?"<>|]')
_LONGEST_NAME = 255
_AGAIN = "Zip it again, or unzip it and mark the folder."

Parts = tuple[str, ...]


class _Allowance(Struct):
    limits: tuple[int, int]
    files: int = 0
    size: int = 0


def unpack(archive: File, places: Iterator[Path]) -> list[File]:
    """The members of `archive` or, if it cannot be used, itself with the reason."""
    return _unpack(archive, places, [_Allowance(OUTER_LIMITS)])


def _unpack(archive: File, places: Iterator[Path], allowances: list[_Allowance]) -> list[File]:
    try:
        opened = zipfile.ZipFile(archive.path)
    except _DAMAGE as error:
        archive.problem = (
            f"It cannot be opened: {error.strerror}."
            if isinstance(error, PermissionError)
            else "It is damaged or is not really a zip. Download it again, or zip it again."
        )
        return [archive]
    with opened:
        members, empty_folders = _listing(opened)
        archive.problem = _charge(allowances, members)
        if archive.problem:
            return [archive]
        files = []
        for parts, member in members:
            file = _inside(archive, parts, next(places))
            file.size = member.file_size
            file.problem = _refusal(parts, member) or _extract(opened, member, file)
            if file.problem or kind_of(file.name) != "zip":
                files.append(file)
            elif len(allowances) == MOST_DEPTH:
                file.problem = f"Zips are opened only {MOST_DEPTH} deep. Unzip it first."
                files.append(file)
            else:
                files += _unpack(file, places, [*allowances, _Allowance(INNER_LIMITS)])
                file.path.unlink()
    files += [_inside(archive, (*parts, ""), archive.path) for parts in empty_folders]
    return files or [_inside(archive, ("",), archive.path)]


def _inside(archive: File, parts: Parts, path: Path) -> File:
    shown = "/".join((archive.shown, *parts)).rstrip("/")
    # A name that climbs out is never read, and must not seem to be a classmate's either.
    return File((*archive.parts, *(parts[-1:] if ".." in parts else parts)), path, shown)


def _listing(opened: zipfile.ZipFile) -> tuple[list[tuple[Parts, zipfile.ZipInfo]], list[Parts]]:
    """The files that are not litter, and the folders that hold none."""
    members = [(parts, member) for member in opened.infolist() if (parts := _parts(member))]
    contents: defaultdict[Parts, set[str]] = defaultdict(set)
    for parts, _ in members:
        for depth, name in enumerate(parts):
            contents[parts[:depth]].add(name)
    leavings = {at: test for at, names in contents.items() if (test := litter.leavings_in(names))}
    files = []
    folders: set[Parts] = {()}
    for parts, member in members:
        is_folder = member.filename.endswith(("/", "\\"))
        path = (*parts, "") if is_folder else parts
        for depth, name in enumerate(parts):
            is_leaving = leavings.get(parts[:depth])
            if litter.is_litter(name) or (is_leaving and is_leaving(path[depth:])):
                folders.add(parts[:depth])
                break
        else:
            if is_folder:
                folders.add(parts)
            else:
                files.append((parts, member))
    with_work = {at for parts, _ in files if litter.may_be_work(parts[-1]) for at in _above(parts)}
    if unwanted := leavings.keys() - with_work:
        files = [each for each in files if unwanted.isdisjoint(_above(each[0]))]
        folders = {each for each in folders if unwanted.isdisjoint(_above((*each, "")))}
        folders.update(each[:-1] for each in unwanted if unwanted.isdisjoint(_above(each)))
    for parts in [*folders, *(parts for parts, _ in files)]:
        folders.difference_update(_above(parts))
    files.sort(key=lambda each: each[0])
    return files, sorted(each for each in folders if ".." not in each)


def _above(parts: Parts) -> Iterator[Parts]:
    return (parts[:depth] for depth in range(len(parts)))


def _parts(member: zipfile.ZipInfo) -> Parts:
    name = member.filename
    if not member.flag_bits & 0x800:
        # macOS and Linux write UTF-8 names without the flag that says so.
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    name = _NOT_ON_WINDOWS.sub("_", tidy(name)).replace("\\", "/")
    parts = [part[-_LONGEST_NAME:] for part in name.split("/") if part not in ("", ".")]
    return (*parts[:-1][:MOST_FOLDER_DEPTH], *parts[-1:])


def _bytes_needed(name: str, member: zipfile.ZipInfo) -> int:
    """Pictures, films and the like are never opened, so they cost nothing."""
    kind = kind_of(name)
    if kind == "zip":
        return member.file_size if member.file_size <= INNER_LIMITS[1] else 0
    return 0 if kind in ("archive", "other") else min(member.file_size, _MOST_OF_A_FILE)


def _charge(allowances: list[_Allowance], members: list[tuple[Parts, zipfile.ZipInfo]]) -> str:
    """Takes the members from every allowance, or says which limit they would pass."""
    size = sum(_bytes_needed(parts[-1], member) for parts, member in members)
    for allowance in reversed(allowances):
        most_files, most_size = allowance.limits
        subject = "It" if allowance is allowances[-1] else "The zip that it is in"
        if allowance.files + len(members) > most_files:
            return f"{subject} holds more than {most_files:,} files. Unzip it first."
        if allowance.size + size > most_size:
            return f"{subject} unpacks to more than {most_size // MEGABYTE:,} MB. Unzip it first."
    for allowance in allowances:
        allowance.files += len(members)
        allowance.size += size
    return ""


def _refusal(parts: Parts, member: zipfile.ZipInfo) -> str:
    if ".." in parts:
        return "Its name leads out of its folder in the zip."
    if stat.S_ISLNK(member.external_attr >> 16):
        return "It is a link, and links are not followed. Zip the real file instead."
    if member.flag_bits & 1:
        return "It is locked with a password. Zip it again without one."
    # The other methods cannot be made to stop at a limit.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        return f"It is compressed in an unusual way. {_AGAIN}"
    if kind_of(parts[-1]) == "zip" and member.file_size > INNER_LIMITS[1]:
        return f"It is a zip of more than {INNER_LIMITS[1] // MEGABYTE:,} MB. Unzip it first."
    return ""


def _extract(opened: zipfile.ZipFile, member: zipfile.ZipInfo, file: File) -> str:
    """Writes as much of a member as is needed, or says why it cannot be read."""
    try:
        with opened.open(member) as stream:
            data = stream.read(_bytes_needed(file.name, member))
    except _DAMAGE:
        return "It is damaged inside the zip. Download it again, or zip it again."
    try:
        file.path.write_bytes(data)
    except OSError as error:
        raise GraderError(f"Cannot unpack into {file.path.parent}: {error.strerror}.") from error
    return ""
