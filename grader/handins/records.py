"""What the steps of intake pass to each other."""

from enum import IntEnum
from pathlib import Path
from typing import Literal

from msgspec import Struct

from grader.handins.names import Kind, kind_of, stem_of
from grader.model.submission import ProgramProfile, SubmittedFile
from grader.model.wording import printable

#: A document may hold code among other things. A starter is a skeleton, untouched.
Form = Literal["code", "document", "starter", "blank", "other"]
Parts = tuple[str, ...]


class Certainty(IntEnum):
    """How good the evidence is that a file is a given program."""

    NONE = 0
    #: It is code, and the paper has no other program.
    ASSUMED = 1
    LIKELY = 2
    SURE = 3
    NAMED = 4


class Owner(Struct, frozen=True):
    """A student, as a download's layout, the teacher's list or a folder names them."""

    name: str
    key: str
    platform_id: str = ""


class File(Struct, eq=False):
    """A file that was found. Each step fills in what it learns."""

    #: The folders and zips that lead to it, then its name. A folder's name is followed by "".
    parts: Parts
    path: Path
    shown: str
    size: int = 0
    #: Why it cannot be opened or used, whatever it holds.
    problem: str = ""
    given_by_name: bool = False

    owner: Owner | None = None
    #: The platform that put its own label on the file.
    platform: str = ""
    #: Why a later attempt takes its place.
    superseded: str = ""
    #: What the teacher should know about how it was handed in.
    note: str = ""

    form: Form = "other"
    #: Its start or, for a notebook or a document, the code or words that were found in it.
    text: str = ""
    #: `text` is not what is at `path`.
    is_recovered: bool = False
    #: Why marking `text` might not be fair to it.
    flaw: str = ""
    #: The programs that it may be: more than one is real doubt.
    fits: tuple[ProgramProfile, ...] = ()
    certainty: Certainty = Certainty.NONE
    #: The paper that it answers, if that is not the one being marked.
    other_paper: str = ""
    #: The files beside it that it imports, and whether one of those beside it imports it.
    modules: "tuple[File, ...]" = ()
    is_imported: bool = False

    @property
    def name(self) -> str:
        return self.parts[-1]

    @property
    def stem(self) -> str:
        return stem_of(self.name)

    @property
    def kind(self) -> Kind:
        return kind_of(self.name)

    @property
    def inner_path(self) -> str:
        return one_line("/".join(self.parts))

    @property
    def is_candidate(self) -> bool:
        return bool(self.fits) and not self.superseded

    def submitted(self) -> SubmittedFile:
        return SubmittedFile(self.inner_path, self.path, one_line(self.shown))


class HandIn(Struct):
    """One student's files, before any is chosen."""

    owner: Owner
    files: list[File]
    #: Why the teacher should check whose work this is.
    doubt: str = ""


def one_line(name: str) -> str:
    """A file's name can hold any character, line ends and undecodable bytes included."""
    return printable(name.replace("\n", " ").replace("\t", " "))


def fingerprint(text: str) -> int:
    """The same for two texts that differ only in blank lines and spaces at the ends of lines."""
    return hash(tuple(filter(None, map(str.rstrip, text.splitlines()))))
