"""Replaces a sheet that the grader wrote, without losing what a teacher has typed into it."""

import os
from contextlib import suppress
from hashlib import sha256
from itertools import count
from pathlib import Path

import msgspec

from grader.files import read_bytes, write_atomically
from grader.model.errors import GraderError
from grader.results.storage.stored import DamagedError, read_stored


class _Written(msgspec.Struct):
    format: int
    digests: list[str]


def write_sheet(path: Path, data: bytes) -> list[str]:
    """Gives a sentence for the teacher if the file that was there had to be set aside."""
    record = path.parent / ".written" / f"{path.name}.json"
    written = None
    with suppress(DamagedError):
        written = read_stored(record, _Written, 1)
    present = read_bytes(path) if path.is_file() else None
    digests, notes = [sha256(data).hexdigest()], []
    if present is not None and present != data:
        digest = sha256(present).hexdigest()
        if written and digest in written.digests:
            digests.append(digest)
        else:
            why = "had been edited" if written else "may have been edited"
            notes = [f"{path.name} {why}, so it was kept as {set_aside(path, 'edited')}."]
    # First, and with both digests, so that an interruption cannot look like an edit.
    write_atomically(record, msgspec.json.encode(_Written(1, digests)))
    if present != data:
        write_atomically(path, data)
    return notes


def set_aside(path: Path, label: str) -> Path:
    names = (path.with_stem(f"{path.stem}-{label}-{number}") for number in count(1))
    target = next(name for name in names if not os.path.lexists(name))
    try:
        return path.rename(target)
    except OSError as error:
        raise GraderError(
            f"Cannot move {path} aside: {error.strerror}. "
            "If it is open in another program, close it."
        ) from error
