"""Keeps each student's result in the results folder, so that marking again costs only changes."""

import hashlib
import os
import sys
from functools import cache
from pathlib import Path

import msgspec

from grader.files import write_atomically
from grader.model.result import StudentResult
from grader.model.submission import Submission
from grader.results.storage.sharing import with_points_shared

CACHE_FOLDER = ".cache"
_PACKAGE = Path(__file__).resolve().parent.parent


def fingerprint(*settings: object) -> str:
    """Changes with the `repr` of the settings, with Python, and with the grader's own code."""
    text = repr((sys.version, _own_code(), settings))
    return hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()


@cache
def _own_code() -> list[tuple[str, int, int]]:
    """Each module's name, size and time, by which Python too tells that it has changed."""
    modules = []
    for folder, subfolders, names in os.walk(_PACKAGE):
        subfolders[:] = set(subfolders) - {"__pycache__"}
        for name in (each for each in names if each.endswith(".py")):
            status = os.stat(os.path.join(folder, name))
            modules.append((name, status.st_size, status.st_mtime_ns))
    return sorted(modules)


class _Entry(msgspec.Struct, frozen=True):
    format: int
    fingerprint: str
    result: StudentResult


class Cache:
    """Anything in it that cannot be read is simply marked again."""

    def __init__(self, folder: Path, settings: object) -> None:
        """The `repr` of `settings` holds all else that could change a student's result."""
        self._folder = folder / CACHE_FOLDER
        self._common = hashlib.sha256(fingerprint(settings).encode())
        self._fingerprints: dict[str, str] = {}

    def get(self, submission: Submission) -> StudentResult | None:
        fingerprint = self._fingerprints[submission.key] = self._fingerprint(submission)
        try:
            entry = msgspec.json.decode(self._path(submission.key).read_bytes(), type=_Entry)
        except (OSError, ValueError):
            return None
        return with_points_shared(entry.result) if entry.fingerprint == fingerprint else None

    def put(self, result: StudentResult) -> None:
        """Under the fingerprint from before marking, in case a file has been saved since."""
        if not any(point.outcome == "error" for point in result.points):
            entry = _Entry(1, self._fingerprints[result.key], result)
            write_atomically(self._path(result.key), msgspec.json.encode(entry))

    def _path(self, key: str) -> Path:
        return self._folder / f"{key}.json"

    def _fingerprint(self, submission: Submission) -> str:
        digest = self._common.copy()
        files = [*submission.programs.values(), *submission.others]
        # Everything but where the files lie, which for a zip is new each time.
        about = msgspec.structs.replace(submission, programs={}, others=())
        names = [*submission.programs, *(file.shown for file in files)]
        digest.update(repr((about, names)).encode("utf-8", "replace"))
        for file in files:
            try:
                with file.path.open("rb") as opened:
                    digest.update(hashlib.file_digest(opened, "sha256").digest())
            except OSError:
                digest.update(b"unreadable")
        return digest.hexdigest()
