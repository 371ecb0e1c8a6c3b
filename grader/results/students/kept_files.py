"""The folder's own copies of what was handed in, from which any attempt can be marked again."""

import os
from hashlib import sha256
from pathlib import Path

from grader.files import write_atomically
from grader.model.submission import Submission, SubmittedFile, Writing
from grader.results.students.register import STORE_FOLDER, Attempt, HandIn, KeptFile, Role, place_of

#: More than marking reads of any file.
_MOST_BYTES = 2_000_000


class KeptFiles:
    """Each copy is named by its digest, so it is written once and never changes."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._copies = folder, folder / STORE_FOLDER / "files"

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

    def changed(self, hand_in: HandIn) -> dict[str, str]:
        """The new digest of each file that has been saved since it was copied, by its name."""
        home, found = os.path.realpath(self._folder), {}
        for file in hand_in.files:
            if file.is_plain and file.role != "rival":
                digest = _digest_now(os.path.normpath(os.path.join(home, file.place)))
                if digest and digest != file.digest:
                    found[file.name] = digest
        return found

    def _kept(self, role: Role, slot: str, file: SubmittedFile | Writing) -> KeptFile:
        data = _start_of(file.path) if file.path else None
        digest = "" if data is None else sha256(data).hexdigest()
        if data is not None and not (self._copies / digest).is_file():
            write_atomically(self._copies / digest, data)
        return KeptFile(
            role,
            slot,
            file.name,
            file.shown,
            place_of(file.shown, self._folder),
            digest,
            is_plain=data is not None and file.path == Path(file.shown),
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


def _digest_now(path: str) -> str:
    """Empty if the file has gone, since a download may well be tidied away."""
    data = _start_of(path) if os.path.isfile(path) else None
    return "" if data is None else sha256(data).hexdigest()
