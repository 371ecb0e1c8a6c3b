"""What the steps of intake pass to each other."""

from collections.abc import Mapping
from enum import IntEnum
from pathlib import Path
from typing import Literal

from msgspec import Struct

from grader.model.submission import ProgramProfile, Skipped, SubmittedFile
from grader.model.wording import printable

#: A stand-in is meant as a program but is not one, such as a Word file. A starter is untouched.
Form = Literal["code", "stand-in", "starter", "blank", "other"]


class Certainty(IntEnum):
    """How good the evidence is that a file is a given program."""

    NONE = 0
    LIKELY = 1
    SURE = 2
    NAMED = 3


class Owner(Struct, frozen=True):
    """A student, as a download's layout, the teacher's list or a folder names them."""

    name: str
    key: str
    platform_id: str = ""


class Attempt(Struct, frozen=True):
    """One of a student's goes at handing something in."""

    #: Equal for attempts at the same thing.
    at: object
    number: int
    label: str
    #: The attempt is this one file, so it can replace only the same program.
    is_one_file: bool = False


class File(Struct):
    """A file that was found. Each step fills in what it learns."""

    #: The folders and zips that lead to it, then its name. An empty folder's file has no name.
    parts: tuple[str, ...]
    path: Path
    shown: str
    size: int = 0
    #: Why it cannot be used, whatever it holds.
    problem: str = ""
    given_by_name: bool = False
    #: Which of the paths given it came from, where two of them could have one name.
    origin: str = ""

    #: What `parts` was before a download's layout was taken off it.
    found_at: tuple[str, ...] = ()
    owner: Owner | None = None
    attempt: Attempt | None = None
    #: Why a later attempt takes its place.
    superseded: str = ""
    #: What the teacher should know about the attempt that it belongs to.
    note: str = ""

    form: Form = "other"
    #: The programs that it may be: more than one is real doubt.
    fits: tuple[ProgramProfile, ...] = ()
    certainty: Certainty = Certainty.NONE
    #: The paper that it answers, if that is not the one being marked.
    other_paper: str = ""
    #: Equal for files whose text is the same.
    fingerprint: int = 0
    imports: frozenset[str] = frozenset()

    @property
    def name(self) -> str:
        return self.parts[-1]

    @property
    def inner_path(self) -> str:
        return one_line("/".join(self.parts))

    @property
    def is_candidate(self) -> bool:
        return bool(self.fits) and not self.superseded

    def submitted(self) -> SubmittedFile:
        return SubmittedFile(self.inner_path, self.path, one_line(self.shown))

    def skipped(self, reason: str) -> Skipped:
        return Skipped(one_line(self.shown), reason)


class HandIn(Struct):
    """One student's files, before any is chosen."""

    owner: Owner
    files: list[File]
    #: Why the teacher should check whose work this is.
    doubt: str = ""
    #: Files that lie beside theirs and belong to nobody, which their programs may use.
    neighbours: Mapping[str, File] = {}


def one_line(name: str) -> str:
    """A file's name can hold any character, line ends and undecodable bytes included."""
    return printable(name.replace("\n", " ").replace("\t", " "))
