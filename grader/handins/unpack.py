"""Lists the files in folders and zips, without litter and without following links.

A zip's members are written under serial numbers, so no name in a zip can lead anywhere.
"""

import os
import re
import stat
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import cache
from itertools import count
from pathlib import Path

from msgspec import Struct

from grader.handins.names import kind_of, tidy
from grader.handins.owners import platforms
from grader.handins.records import File, Parts, one_line
from grader.model.errors import GraderError, MachineError, nearest

MEGABYTE = 1_000_000
MOST_FILES = 200_000
MOST_FOLDER_DEPTH = 30
MOST_ZIP_DEPTH = 4
#: Files and unpacked bytes, for a zip with all that is inside it.
OUTER_LIMITS = (100_000, 1_000 * MEGABYTE)
#: The same for a zip inside another, so that one student cannot use up the class's share.
INNER_LIMITS = (10_000, 100 * MEGABYTE)
#: More than any program or data file that is used, so what is cut here is refused later.
_MOST_OF_A_FILE = 2 * MEGABYTE
#: What reading a damaged zip can raise.
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, RuntimeError)
#: The other methods cannot be made to stop at a limit.
METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_LINK = "It is a link, and links are not followed. Put the real file or folder in its place."
_JUNCTION = 0xA0000003
_LONGEST_NAME = 255

_LITTER = re.compile(
    r"""
    \.[_~\#].* | ~\$.* | .*~ | \#.*\# | .*\.(?:swp|swo|tmp|pyproj|sln|iml|egg-info)
    | __macosx | __pycache__ | venv | site-packages | node_modules | \$recycle\.bin
    | thumbs\.db | desktop\.ini | icon\r | .*[:_]zone\.identifier | tempcoderunnerfile\.py
    # What `grader start` writes.
    | questions\.md | grader-edition\.json | test_marks\.py | run_autograder | setup\.sh
    | practice\.html | practice-pyodide-[\d.]+\.js
    """,
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)
_ENVIRONMENT = re.compile(
    r"pyvenv\.cfg|conda-meta|bin|lib(?:s|64|rary)?|include|scripts|share|etc|man|ssl|dlls|tools"
    r"|sbin|libexec|compiler_compat|\w+-conda\w*-[\w-]+|.*\.(?:dll|exe|pdb)|license_python\.txt"
    r"|cachedir\.tag",
    re.IGNORECASE,
)
_RESULTS = re.compile(
    r"(?:results|marks|markbook|decisions|term)\b[^/]*\.(?:json|csv|xlsx)|[^/]*-filled[-.][^/]*"
    r"|(?:students/)?[^/]*\.html|answers/[^/]*\.docx|(?:students|answers)/"
)


class _Allowance(Struct):
    limits: tuple[int, int]
    files: int = 0
    size: int = 0


class Scratch:
    """The temporary folder, which is made only when it is first needed."""

    def __init__(self, make: Callable[[], Path]) -> None:
        self._folder, self._numbers = cache(make), count()

    def keep(self, data: bytes) -> Path:
        path = self._folder() / str(next(self._numbers))
        try:
            path.write_bytes(data)
        except OSError as error:
            raise MachineError(f"Cannot unpack into {path.parent}: {error.strerror}.") from error
        return path


def files_under(path: Path, scratch: Scratch, results: Collection[Path] = ()) -> list[File]:
    """The files in a folder or zip, or the one file that `path` is.

    An empty folder is listed, since it may be a student's. A virtual environment, or one of the
    folders in `results`, gives nothing unless somebody's work is in it too.
    """
    status = _status(path)
    if stat.S_ISDIR(status.st_mode):
        files = _in_folder(path, scratch, {os.path.realpath(each) for each in results})
    elif not stat.S_ISREG(status.st_mode):
        raise GraderError(f"{path} is not an ordinary file or folder.")
    elif kind_of(path.name) == "zip":
        files = _in_zip(File((), path, str(path)), scratch, [_Allowance(OUTER_LIMITS)])
    else:
        files = [File((tidy(path.name),), path, str(path), status.st_size, given_by_name=True)]
    if len(files) == 1 and files[0].parts in ((), ("",)) and files[0].problem:
        raise GraderError(f"Cannot read {path}. {files[0].problem}")
    return files


def member_checksums(archive: Path) -> dict[str, int]:
    """The CRC of each member of a zip, by its name as shown. Nothing is unpacked."""
    try:
        with zipfile.ZipFile(archive) as opened:
            return {one_line("/".join(_parts(each))): each.CRC for each in opened.infolist()}
    except DAMAGE:
        return {}


def is_litter(name: str) -> bool:
    """Whether a system or an editor made this. Their hidden names are one word, and no program."""
    is_hidden = re.fullmatch(r"\.+[^\s.]\S*", name) and kind_of(name) != "python"
    return bool(_LITTER.fullmatch(name) or (is_hidden and not platforms.names_a_student(name)))


def file_at(path: Path, parts: Parts) -> File:
    """What is at `path`, which is not followed if it is a link."""
    try:
        status = path.lstat()
    except OSError as error:
        return File(parts, path, str(path), problem=_unreadable(error))
    # Even for a link it matters whether it leads to a folder: in a class, that is a student.
    file = File((*parts, "") if os.path.isdir(path) else parts, path, str(path), status.st_size)
    if stat.S_ISLNK(status.st_mode) or getattr(status, "st_reparse_tag", 0) == _JUNCTION:
        file.problem = _LINK
    elif file.name and not stat.S_ISREG(status.st_mode):
        file.problem = "It is not an ordinary file."
    elif len(parts) > MOST_FOLDER_DEPTH and not file.name:
        file.problem = f"It is more than {MOST_FOLDER_DEPTH} folders deep."
    return file


def _walk(
    folder: File, inside: Callable[[File], list[File]], results: Collection[str] = ()
) -> list[File]:
    """The files below a folder, on disk or in a zip, that no tool put there."""
    depth, children = len(folder.parts) - 1, inside(folder)
    names = {child.parts[depth] for child in children}
    leavings = None
    if names & {"pyvenv.cfg", "conda-meta"}:
        leavings = _ENVIRONMENT
    elif names >= {"results.json", "index.html"} or (
        results and os.path.realpath(folder.path) in results
    ):
        leavings = _RESULTS
    files = []
    for child in sorted(children, key=lambda each: each.parts):
        name = child.parts[depth]
        if not (is_litter(name) or (leavings and leavings.fullmatch(name))):
            files += [child] if child.name or child.problem else _walk(child, inside, results)
    if not leavings:
        return files or [folder]
    files = [file for file in files if not leavings.fullmatch("/".join(file.parts[depth:]))]
    has_work = any(file.kind not in ("text", "data", "other") for file in files)
    return files if has_work else []


def _in_folder(top: Path, scratch: Scratch, results: Collection[str]) -> list[File]:
    seen = 0

    def inside(folder: File) -> list[File]:
        nonlocal seen
        try:
            names = os.listdir(folder.path)
        except OSError as error:
            folder.problem = _unreadable(error)
            return []
        if (seen := seen + len(names)) > MOST_FILES:
            raise GraderError(
                f"{top} holds more than {MOST_FILES:,} files. "
                "Give the folder that holds only the work to mark."
            )
        return [file_at(folder.path / name, (*folder.parts[:-1], tidy(name))) for name in names]

    files = []
    for file in _walk(File(("",), top, str(top)), inside, results):
        is_zip = file.kind == "zip" and not file.problem
        files += _in_zip(file, scratch, [_Allowance(OUTER_LIMITS)]) if is_zip else [file]
    return files


def _in_zip(archive: File, scratch: Scratch, allowances: list[_Allowance]) -> list[File]:
    """The members of `archive` or, if it cannot be used, itself with the reason."""
    try:
        opened = zipfile.ZipFile(archive.path)
    except DAMAGE as error:
        damaged = "It is damaged or is not really a zip. Download it again, or zip it again."
        archive.problem = _unreadable(error) if isinstance(error, PermissionError) else damaged
        return [archive]
    with opened:
        listed, members = _listing(archive, opened)
        needs = [_bytes_needed(file) for file in listed if file in members]
        archive.problem = _charge(allowances, len(needs), sum(needs))
        if archive.problem:
            return [archive]
        files = []
        for file in listed:
            if file in members:
                file.problem = file.problem or _extract(opened, members[file], file, scratch)
            if file.problem or file.kind != "zip":
                files.append(file)
            elif len(allowances) == MOST_ZIP_DEPTH:
                file.problem = f"Zips are opened only {MOST_ZIP_DEPTH} deep. Unzip it first."
                files.append(file)
            else:
                files += _in_zip(file, scratch, [*allowances, _Allowance(INNER_LIMITS)])
    return files


def _listing(
    archive: File, opened: zipfile.ZipFile
) -> tuple[list[File], dict[File, zipfile.ZipInfo]]:
    children: defaultdict[Parts, list[File]] = defaultdict(list)
    members = {}

    def entry(parts: Parts, shown: Parts) -> File:
        return File((*archive.parts, *parts), archive.path, "/".join((archive.shown, *shown)))

    for member in opened.infolist():
        shown = parts = _parts(member)
        if ".." in parts:
            # It is never read, and must not seem to be a classmate's either.
            parts = parts[-1:]
        for end in range(1, len(parts)):
            if (folder := (*archive.parts, *parts[:end])) not in children:
                children[folder] = []
                children[folder[:-1]].append(entry((*parts[:end], ""), parts[:end]))
        if parts[-1]:
            file = entry(parts, shown)
            file.size, file.problem = member.file_size, _refusal(shown, member)
            children[file.parts[:-1]].append(file)
            members[file] = member
    return _walk(entry(("",), ()), lambda folder: children[folder.parts[:-1]]), members


def _parts(member: zipfile.ZipInfo) -> Parts:
    name = member.filename
    if not member.flag_bits & 0x800:
        # macOS and Linux write UTF-8 names without the flag that says so.
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    # A name such as "C:" would lead out of the run's folder on Windows.
    name = re.sub(r'[:*?"<>|]', "_", tidy(name))
    *folders, last = (part[-_LONGEST_NAME:] for part in re.split(r"[/\\]", name))
    return (*[part for part in folders if part not in ("", ".")][:MOST_FOLDER_DEPTH], last)


def _refusal(parts: Parts, member: zipfile.ZipInfo) -> str:
    if ".." in parts or parts[-1] == ".":
        return "Its name leads out of its folder in the zip."
    if stat.S_ISLNK(member.external_attr >> 16):
        return _LINK
    if member.flag_bits & 1:
        return "It is locked with a password. Zip it again without one."
    if member.compress_type not in METHODS:
        return "It is compressed in an unusual way. Zip it again, or unzip it and mark the folder."
    if kind_of(parts[-1]) == "zip" and member.file_size > INNER_LIMITS[1]:
        return f"It is a zip of more than {INNER_LIMITS[1] // MEGABYTE:,} MB. Unzip it first."
    return ""


def _bytes_needed(file: File) -> int:
    """Pictures, films and the like are never opened, so they cost nothing."""
    if file.problem or file.kind in ("archive", "picture", "other"):
        return 0
    is_needed_whole = file.kind == "zip" or file.name == platforms.GRADESCOPE_LIST
    return min(file.size, INNER_LIMITS[1] if is_needed_whole else _MOST_OF_A_FILE)


def _charge(allowances: list[_Allowance], files: int, size: int) -> str:
    """Takes a zip's members from every allowance, or says which limit they would pass."""
    for allowance in reversed(allowances):
        most_files, most_size = allowance.limits
        subject = "It" if allowance is allowances[-1] else "The zip that it is in"
        if allowance.files + files > most_files:
            return f"{subject} holds more than {most_files:,} files. Unzip it first."
        if allowance.size + size > most_size:
            return f"{subject} unpacks to more than {most_size // MEGABYTE:,} MB. Unzip it first."
    for allowance in allowances:
        allowance.files += files
        allowance.size += size
    return ""


def _extract(opened: zipfile.ZipFile, member: zipfile.ZipInfo, file: File, scratch: Scratch) -> str:
    """Writes as much of a member as is needed, or says why it cannot be read."""
    try:
        with opened.open(member) as stream:
            data = stream.read(_bytes_needed(file))
    except DAMAGE:
        return "It is damaged inside the zip. Download it again, or zip it again."
    file.path = scratch.keep(data)
    return ""


def _unreadable(error: OSError) -> str:
    return f"It cannot be opened: {error.strerror}."


def _status(path: Path) -> os.stat_result:
    try:
        return path.stat()
    except (FileNotFoundError, NotADirectoryError, ValueError) as error:
        likely = None
        with suppress(OSError, ValueError):
            likely = nearest(path.name, os.listdir(path.parent))
        hint = f" Did you mean {path.parent / likely}?" if likely and likely != path.name else ""
        raise GraderError(f"There is no file or folder called {path}.{hint}") from error
    except OSError as error:
        raise GraderError(f"Cannot read {path}: {error.strerror}.") from error
