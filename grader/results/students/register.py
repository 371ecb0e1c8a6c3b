"""The register: every student in a results folder, each of their attempts, and its verdict.

It holds what was handed in and what the grader found. What the teacher decided is in
`decisions`, and every report is derived from the two.
"""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Literal

from msgspec import Struct

from grader.files import path_from
from grader.model.result import SimilarPair, StudentResult
from grader.model.submission import Skipped

REGISTER_FORMAT = 1
STORE_FOLDER = ".store"
REGISTER_FILE = f"{STORE_FOLDER}/register.json"

#: A rival could as well be the program. The others are modules and data.
Role = Literal["program", "rival", "other", "writing"]


def place_of(path: str | Path, folder: Path) -> str:
    """A path as seen from the results folder, so that it holds when their course folder moves."""
    return path_from(Path(os.path.realpath(folder)), Path(os.path.realpath(path)))


def is_under(place: str, tops: Iterable[str]) -> bool:
    """Whether a place is one of the places `tops`, or lies inside one."""
    parts = Path(place).parts
    for top in (Path(each).parts for each in tops):
        if parts[: len(top)] == top and ".." not in parts[len(top) :]:
            return True
    return False


class KeptFile(Struct, frozen=True, omit_defaults=True):
    """A file that was handed in."""

    role: Role
    #: The paper's name for a program or its rival, and otherwise the file's own name.
    slot: str
    name: str
    shown: str
    place: str
    #: Names the copy in the store. Empty if there is none, as for a picture.
    digest: str
    #: Of what lay at `place`, which for a notebook is more than the copy. None if it is unknown.
    checksum: int | None = None
    #: These two are for a writing.
    text: str = ""
    size: int = 0

    @property
    def version(self) -> str:
        return f"{self.digest} {self.size}"

    @property
    def content(self) -> tuple[str, str, str]:
        """Equal for the same file in the same role, wherever it lay."""
        return self.role, self.slot, self.version


class HandIn(Struct, frozen=True):
    """What one student handed in."""

    files: tuple[KeptFile, ...]
    #: As in a `Submission`.
    referred: dict[str, str] = {}
    notes: tuple[str, ...] = ()
    doubt: str = ""

    @property
    def contents(self) -> frozenset[tuple[str, str, str]]:
        referrals = (("referred", *each) for each in self.referred.items())
        return frozenset([*(file.content for file in self.files), *referrals])

    def in_role(self, *roles: Role) -> list[KeptFile]:
        return [file for file in self.files if file.role in roles]


class Attempt(Struct, kw_only=True):
    #: Unique in the register. A later attempt has a higher one.
    serial: int
    date: str
    hand_in: HandIn
    #: The folder has copies of its files. Releases 1.0.0 and 1.1.0 kept none.
    is_kept: bool = True
    #: The serial of the attempt that this is, with a rival in a program's place. Otherwise 0.
    variant_of: int = 0
    #: It may be older work than the attempt before it.
    may_be_older: bool = False
    #: Files that it took over from an attempt that has since been split from it, by that attempt's
    #: student. They are in `hand_in` only while the two students are joined again.
    taken_over: dict[str, tuple[KeptFile, ...]] = {}
    #: The grader's own, and the digest of the paper that gave it.
    verdict: StudentResult | None = None
    paper: str = ""


class Student(Struct, kw_only=True):
    """Someone whose work came under one name. The teacher may join two of these."""

    #: Decisions refer to it, so it never changes.
    id: str
    name: str
    key: str
    platform_id: str = ""
    attempts: list[Attempt] = []
    #: The version of the file that was last found at each place.
    seen: dict[str, str] = {}
    #: The ids of those who were here first and may be the same person.
    namesakes: tuple[str, ...] = ()

    @property
    def latest(self) -> Attempt:
        return next(each for each in reversed(self.attempts) if not each.variant_of)

    def variants(self, attempt: Attempt) -> list[Attempt]:
        return [each for each in self.attempts if each.variant_of == attempt.serial]


class KnownPaper(Struct, frozen=True, kw_only=True):
    """The paper that the folder was last marked on."""

    id: str
    title: str
    digest: str = ""
    #: From the results folder, and in full. Both are empty for a bundled paper.
    place: str = ""
    full_path: str = ""
    #: Digests of the paper's own file, and of each line of its model answers.
    text: str = ""
    model_lines: tuple[str, ...] = ()
    #: The ids of all its questions, in order.
    questions: tuple[str, ...] = ()


class Register(Struct, kw_only=True):
    format: int = REGISTER_FORMAT
    paper: KnownPaper
    is_class: bool = False
    students: list[Student] = []
    #: By the place of each.
    skipped: dict[str, Skipped] = {}
    #: The options that marking again must repeat.
    replies: dict[str, str] = {}
    fixes: bool = True
    #: The rest are as in a `Result`.
    python: str = ""
    containment: tuple[str, ...] = ()
    similar: tuple[SimilarPair, ...] = ()
    too_little_to_compare: dict[str, tuple[str, ...]] = {}
    last_serial: int = 0

    @property
    def verdicts(self) -> Iterator[StudentResult]:
        return (each.verdict for it in self.students for each in it.attempts if each.verdict)

    def next_serial(self) -> int:
        self.last_serial += 1
        return self.last_serial
