"""A draft paper, and its TOML."""

import json
import re
import shlex
from collections.abc import Sequence

from msgspec import Struct

from grader.model.wording import printable
from grader.paper.format import PAPER_FORMAT

_WIDEST = 100


class DraftPoint(Struct):
    id: str
    for_: str
    runs: Sequence[tuple[str, ...]] = ()
    files: Sequence[str] = ()
    wording: Sequence[str] = ()
    needs: Sequence[str] = ()
    screen_capture: bool = False
    comment: str = ""


class Draft(Struct):
    title: str
    program: str
    #: Paths from the paper's folder.
    reference: str
    skeleton: str = ""
    data: Sequence[str] = ()
    watch: Sequence[str] = ("{}",)
    changes: Sequence[str] = ()
    #: Those that the model answer may write.
    files: Sequence[str] = ()
    by_chance: bool = False
    points: list[DraftPoint] = []


def toml_of(draft: Draft) -> str:
    name = (
        draft.program if re.fullmatch(r"[\w-]+", draft.program, re.ASCII) else _value(draft.program)
    )
    lines = [
        "# Drafted by `grader new`. After any edit, check it with `grader verify`.",
        f"format = {PAPER_FORMAT}",
        *_key("title", draft.title),
        "",
        f"[program.{name}]",
        *_key("reference", draft.reference),
        *_key("skeleton", draft.skeleton),
        *_key("data", draft.data),
        *(["seed = 0  # every run draws the same random numbers"] if draft.by_chance else []),
        "# Only these are compared. {} is a part that varies and is checked; * is one that is not.",
        *_key("watch", draft.watch),
        "",
        "[question.1]",
        *_key("title", draft.title),
        'statement = ""  # the task, as `grader start` will give it to students',
        *_key("changes", draft.changes),
    ]
    for point in draft.points:
        lines += ["", *([f"# {printable(point.comment)}"] if point.comment else [])]
        lines += [
            "[[question.1.points]]",
            *_key("id", point.id),
            *_key("for", point.for_),
            "marks = 1",
        ]
        lines += [*_key("runs", list(map(shlex.join, point.runs))), *_key("files", point.files)]
        lines += [*_key("wording", point.wording), *_key("needs", point.needs)]
        lines += ["screen_capture = true"] if point.screen_capture else []
    return "\n".join(lines) + "\n"


def _key(name: str, value: str | Sequence[str]) -> list[str]:
    if isinstance(value, str) or not value:
        return [f"{name} = {_value(str(value))}"] if value else []
    line = f"{name} = [{', '.join(map(_value, value))}]"
    return (
        [line]
        if len(line) <= _WIDEST
        else [f"{name} = [", *(f"  {_value(each)}," for each in value), "]"]
    )


def _value(text: str) -> str:
    if '"' in text and "'" not in text and text.isprintable():
        return f"'{text}'"
    return json.dumps(printable(text), ensure_ascii=False)
