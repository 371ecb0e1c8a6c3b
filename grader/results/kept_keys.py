"""Keeps recorded keys in the user's cache folder, so that a reference is run only once."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from grader.files import write_atomically
from grader.model.errors import GraderError
from grader.model.paper import Paper, Question
from grader.paper.edition import Edition
from grader.paper.key import Key
from grader.paper.plain_data import from_json, to_json
from grader.results.cache import fingerprint
from grader.sandbox.driver import Driver

MOST_KEPT = 64


def keys_folder() -> Path:
    from platformdirs import user_cache_path

    chosen = os.environ.get("GRADER_CACHE") or user_cache_path("exam-grader", appauthor=False)
    return Path(chosen, "keys")


def key_for(paper: Paper, questions: Sequence[Question], driver: Driver) -> Key:
    """A key that cannot be read back, or cannot be kept, is simply recorded each time."""
    if isinstance(paper, Edition):
        return paper.key(questions)
    name = fingerprint(paper.id, paper.digest, [each.id for each in questions])
    path = keys_folder() / f"{name}.key"
    with suppress(OSError, ValueError):
        key = from_json(path.read_bytes(), Key)
        with suppress(OSError):
            os.utime(path)
        return key
    from grader.marking.recording import record

    key = record(paper, questions, driver)
    with suppress(OSError, GraderError):
        # A key has the held-back tests in it, so it is not for others who use this computer.
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_atomically(path, to_json(key).encode())
        # The pattern also takes what an interrupted write left.
        by_use = sorted(path.parent.glob("*.key*"), key=os.path.getmtime)
        for each in by_use[:-MOST_KEPT]:
            each.unlink()
    return key
