"""The folder's own copies of what was handed in, from which any attempt can be marked again."""

import os
import zlib
from hashlib import sha256
from pathlib import Path

from grader.files import write_atomically
from grader.handins.unpack import member_checksums
from grader.model.submission import Submission, SubmittedFile, Writing
from grader.results.students.register import STORE_FOLDER, Attempt, HandIn, KeptFile, Role, place_of

#: More than marking reads of any file.
_MOST_BYTES = 2_000_000


class KeptFiles:
    """Each copy is named by its digest, so it is written once and never changes."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._copies = folder, folder / STORE_FOLDER / "files"
        self._home = os.path.realpath(folder)
        self._zips: dict[Path, dict[str, int]] = {}

    def keep(self, submission: Submission) -> HandIn:
        files = [self._kept("program", *each) for each in submission.programs.items()]
        for program, rivals in submission.rivals.items():
            files += [self._kept("rival", program, file) for file in rivals]
        files += [self._kept("other", file.name, file) for file in submission.others]
        files += [self._kept("writing", each.name, each) for each in submission.writings]
        return HandIn(tuple(files), submission.referred, submission.notes, submission.doubt)

    def has(self, attempt: Attempt) -> bool:
        digests = (file.digest for file in attempt.hand_in.files if file.digest)
        return attempt.is_kept and all((self._copies / each).is_file() for each in digests)

    def submission(self, hand_in: HandIn, key: str) -> Submission:
        def submitted(file: KeptFile) -> SubmittedFile:
            return SubmittedFile(file.name, self._copies / file.digest, file.shown)

        def writing(file: KeptFile) -> Writing:
            path = self._copies / file.digest if file.digest else None
            return Writing(file.name, file.shown, file.text, path, file.size)

        return Submission(
            key,
            key,
            programs={file.slot: submitted(file) for file in hand_in.in_role("program")},
            others=tuple(map(submitted, hand_in.in_role("other"))),
            notes=hand_in.notes,
            referred=hand_in.referred,
            writings=tuple(map(writing, hand_in.in_role("writing"))),
        )

    def checksum_at(self, place: str) -> int | None:
        """Of what lies there now, on disk or in a zip. None if there is nothing."""
        path = Path(os.path.normpath(os.path.join(self._home, place)))
        if os.path.isfile(path):
            data = _start_of(path)
            return None if data is None else zlib.crc32(data)
        archive = next(filter(os.path.isfile, path.parents), None)
        if archive is None:
            return None
        if archive not in self._zips:
            self._zips[archive] = member_checksums(archive)
        members, inside = self._zips[archive], path.relative_to(archive)
        # A zip inside a zip stands for all that it holds.
        names = (each.as_posix() for each in (inside, *inside.parents))
        return next((members[name] for name in names if name in members), None)

    def _kept(self, role: Role, slot: str, file: SubmittedFile | Writing) -> KeptFile:
        place = place_of(file.shown, self._folder)
        checksum = self.checksum_at(place)  # first, so that a save in between shows as a change
        data = _start_of(file.path) if file.path else None
        digest = "" if data is None else sha256(data).hexdigest()
        if data is not None and not (self._copies / digest).is_file():
            write_atomically(self._copies / digest, data)
        return KeptFile(
            role,
            slot,
            file.name,
            file.shown,
            place,
            digest,
            checksum,
            text=file.text if isinstance(file, Writing) else "",
            size=file.size if isinstance(file, Writing) else 0,
        )


def _start_of(path: str | Path) -> bytes | None:
    """None for a file that cannot be read, of which intake has told already."""
    try:
        with open(path, "rb") as file:
            return file.read(_MOST_BYTES)
    except OSError:
        return None
