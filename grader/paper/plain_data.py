"""Records as JSON that is the same for the same record, and reads back as it was written."""

import json
from typing import Any, TypeVar

import msgspec

Record = TypeVar("Record")


def to_json(record: object) -> str:
    # Not msgspec's own JSON, which has no `inf` for a paper that tries a subroutine on it.
    return json.dumps(_plain(record), separators=(",", ":"))


def from_json(text: str | bytes, kind: type[Record]) -> Record:
    """Raises ValueError if the text is not such a record."""
    try:
        return msgspec.convert(json.loads(text), kind, str_keys=True)
    except (RecursionError, msgspec.ValidationError) as error:
        raise ValueError(str(error)) from None


def _plain(value: Any) -> Any:
    """Defaults are left out and sets are sorted. A dictionary's order has meaning, and is kept."""
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, msgspec.Struct):
        fields = zip(value.__struct_fields__, msgspec.structs.astuple(value), strict=True)
        given = dict(
            zip(value.__struct_fields__[::-1], value.__struct_defaults__[::-1], strict=False)
        )
        return {
            name: _plain(each) for name, each in fields if name not in given or each != given[name]
        }
    if isinstance(value, dict):
        return {name: _plain(each) for name, each in value.items()}
    if isinstance(value, frozenset):
        return sorted(value)
    if isinstance(value, list | tuple):
        return [_plain(each) for each in value]
    return msgspec.to_builtins(value)
