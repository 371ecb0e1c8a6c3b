"""Lists every key of a paper that is unknown, missing or of the wrong type.

msgspec stops at the first fault, so this walks the tables and asks it about one key at a time.
"""

import re
from collections.abc import Iterator
from typing import Any

import msgspec

from grader.model.errors import nearest
from grader.model.limits import Limits
from grader.model.paper import BoardSize
from grader.paper.format import PaperKeys, PointKeys, ProgramKeys, QuestionKeys

_PLAIN_TYPES = {
    "str": "text in quotes",
    "int": "a whole number",
    "float": "a decimal number",
    "bool": "true or false",
    "array": "a list in [ ]",
    "object": "a table",
}
_FIXES = {
    "points": " Start each point with two pairs of brackets: [[question.ID.points]].",
    "runs": ' Each run is one piece of text: ["4 7", "0"]. For a list of inputs, use `inputs`.',
}
_INNER_TABLES: dict[str, type[msgspec.Struct]] = {"limits": Limits, "board": BoardSize}


def shape_faults(document: dict[str, Any]) -> Iterator[str]:
    yield from _table_faults(document, PaperKeys, "the top of the file")
    for name, program in _tables(document.get("program")):
        yield from _table_faults(program, ProgramKeys, f"program {name}")
    for name, question in _tables(document.get("question")):
        yield from _table_faults(question, QuestionKeys, f"question {name}")
        points = question.get("points") if isinstance(question, dict) else None
        for number, point in enumerate(points if isinstance(points, list) else [], start=1):
            yield from _table_faults(point, PointKeys, f"question {name}, point {number}")


def _tables(value: object) -> list[tuple[str, Any]]:
    return list(value.items()) if isinstance(value, dict) else []


def _table_faults(table: object, keys: type[msgspec.Struct], where: str) -> Iterator[str]:
    if not isinstance(table, dict):
        yield f"{where}: this must be a table of keys and values."
        return
    fields = {field.encode_name: field for field in msgspec.structs.fields(keys)}
    meant = set()
    for key, value in table.items():
        if key not in fields:
            near = nearest(key, fields)
            meant.add(near)
            fix = f"Did you mean `{near}`?" if near else f"The keys are: {', '.join(fields)}."
            yield f"{where}: `{key}` is not a key here. {fix}"
        elif key in _INNER_TABLES:
            yield from _table_faults(value, _INNER_TABLES[key], f"{where}, `{key}`")
        elif not _walked_separately(keys, key, value):
            try:
                msgspec.convert(value, fields[key].type)
            except msgspec.ValidationError as error:
                yield f"{where}, `{key}`: {_in_plain_words(str(error))}.{_FIXES.get(key, '')}"
    for key, field in fields.items():
        if field.required and key not in table and key not in meant:
            yield f"{where}: `{key}` is missing. Add it."


def _walked_separately(keys: type, key: str, value: object) -> bool:
    if keys is PaperKeys:
        return key in ("program", "question") and isinstance(value, dict)
    return key == "points" and isinstance(value, list)


def _in_plain_words(message: str) -> str:
    def plain(match: re.Match[str]) -> str:
        return " or ".join(_PLAIN_TYPES[name] for name in match[1].split(" | ") if name != "null")

    message, _, inside = message.partition(" - at ")
    message = re.sub(r"`((?:(?:str|int|float|bool|array|object|null)(?: \| )?)+)`", plain, message)
    message = message.replace("Expected", "write").replace(", got", ", not")
    return f"for each entry, {message}" if inside else message
