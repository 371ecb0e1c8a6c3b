"""Puts slips into a right program, to show that two papers mend them alike."""

import ast
from collections.abc import Collection, Iterator


def with_slips(text: str, lines: Collection[int]) -> Iterator[tuple[str, str]]:
    """One that will not parse and one that will crash, each on one of `lines`, and named."""
    nodes = [each for each in ast.walk(ast.parse(text)) if getattr(each, "lineno", 0) in lines]
    reads = (each for each in nodes if isinstance(each, ast.Name) and type(each.ctx) is ast.Load)
    name = max(reads, key=lambda each: (len(each.id), -each.lineno), default=None)
    if name is None:
        return
    for slip, added in (("an extra bracket", b")"), ("a misspelt name", name.id[-1].encode())):
        rows = text.encode().split(b"\n")
        row, end = rows[name.lineno - 1], name.end_col_offset
        rows[name.lineno - 1] = row[:end] + added + row[end:]
        yield f"{slip} at line {name.lineno}", b"\n".join(rows).decode()
