"""Reading the JSON files of a results folder, each of which says what format it is in."""

from collections.abc import Callable
from hashlib import sha256
from pathlib import Path
from typing import TypeVar

import msgspec

from grader.files import decode, read_bytes
from grader.model.errors import GraderError

Record = TypeVar("Record")


class DamagedError(GraderError):
    """A stored file is not what the grader wrote."""


class _Version(msgspec.Struct):
    format: int


def read_stored(path: Path, kind: type[Record], newest: int) -> Record | None:
    """What a file holds, or None if there is no such file."""
    return parsed(path, read_bytes(path), kind, newest) if path.exists() else None


def read_class(
    path: Path, kind: type[Record], newest: int, student: Callable[[msgspec.Raw], object]
) -> Record | None:
    """As `read_stored`, but its `students` are read one at a time, which takes less memory."""
    if not path.exists():
        return None
    data = read_bytes(path)
    _check_format(path, data, newest)
    fields = _decoded(path, data, dict[str, msgspec.Raw])
    try:
        raw = msgspec.json.decode(fields.get("students", b"null"), type=list[msgspec.Raw])
        rest = msgspec.json.decode(msgspec.json.encode({**fields, "students": []}))
        return msgspec.convert({**rest, "students": [student(each) for each in raw]}, kind)
    except ValueError as error:
        raise _damaged(path, error) from None


def format_of(path: Path, data: bytes) -> int:
    return _decoded(path, data, _Version).format


def parsed(path: Path, data: bytes, kind: type[Record], newest: int) -> Record:
    _check_format(path, data, newest)
    return _decoded(path, data, kind)


def _check_format(path: Path, data: bytes, newest: int) -> None:
    if (version := format_of(path, data)) > newest:
        raise GraderError(f"{path} is in format {version}, which needs a newer grader.")


def _decoded(path: Path, data: bytes, kind: type[Record]) -> Record:
    # Any other start means that an editor has saved it, perhaps in another encoding.
    text = data if data.startswith(b'{"') else decode(data)
    try:
        return msgspec.json.decode(text, type=kind)
    except ValueError as error:
        raise _damaged(path, error) from None


def _damaged(path: Path, error: ValueError) -> DamagedError:
    return DamagedError(f"{path} cannot be read, and has been left as it is: {error}.")


def digest_of(*values: object) -> str:
    """A short name for plain values, which is the same in every release."""
    return sha256(ascii(values).encode()).hexdigest()[:16]


def another_paper(folder: Path, stored: str, given: str) -> GraderError:
    return GraderError(
        f"{folder} holds marks for {stored}, but this work answers {given}. Use another folder."
    )
