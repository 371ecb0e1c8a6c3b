"""Writes a drafted question into a paper's TOML, keeping whatever the teacher has put there."""

import re
import shlex
from collections.abc import Sequence
from typing import Any

import tomlkit
from msgspec import Struct
from tomlkit.items import Array

from grader.model.paper import Script, Watching
from grader.model.wording import printable
from grader.paper.format import PAPER_FORMAT
from grader.paper.points import words_of

_WIDEST = 100
#: Of each point's searched cases, the second is held back, and one in so many after it.
HELD_BACK_EVERY = 4


class DraftPoint(Struct):
    id: str
    for_: str
    scripts: Sequence[Script] = ()
    #: Its other keys, as a paper writes them.
    keys: dict[str, Any] = {}
    comment: str = ""


class Draft(Struct):
    """One question, and its program if the paper does not have that yet."""

    question: str
    title: str
    program: str
    #: Paths from the paper's folder.
    reference: str
    skeleton: str = ""
    data: Sequence[str] = ()
    changes: Sequence[str] = ()
    watching: Watching = Watching(("{}",))
    untested_lines: Sequence[int] = ()
    points: list[DraftPoint] = []


def new_paper(title: str) -> str:
    keys = tomlkit.dumps({"format": PAPER_FORMAT, "title": printable(title)})
    return f"# Drafted by `grader new`. After any edit, check it with `grader verify`.\n{keys}"


def with_question(paper: str, draft: Draft) -> str:
    """The question goes at the end, so nothing that is already there moves."""
    document = tomlkit.parse(paper)
    programs = document.get("program", {})
    if document.get("format", 1) < PAPER_FORMAT:
        document["format"] = PAPER_FORMAT
    if len(programs) == 1 and draft.program not in programs:
        for question in document.get("question", {}).values():
            question.setdefault("program", next(iter(programs)))
    parts, watching = [tomlkit.dumps(document).rstrip()], draft.watching
    if draft.program not in programs:
        keys: dict[str, Any] = {
            "reference": draft.reference,
            "skeleton": draft.skeleton,
            "data": draft.data,
        }
        parts.append(_table(f"[program.{tomlkit.key(draft.program).as_string()}]", keys))
    is_own = programs.get(draft.program, {}).get("reference", draft.reference) != draft.reference
    name = f"question.{tomlkit.key(draft.question).as_string()}"
    keys = {
        "title": draft.title,
        "program": draft.program,
        "reference": draft.reference if is_own else "",
        "changes": draft.changes,
        "watch": watching.labels,
        "ignore": watching.ignored,
        "capitals": sorted(watching.capitals),
        "any_order": sorted(watching.any_order),
        "ties": sorted(watching.ties),
        "untested_lines": draft.untested_lines,
    }
    statement = 'statement = ""  # the task, as `grader start` will give it to students'
    parts.append(f"{_table(f'[{name}]', keys)}\n{statement}")
    for point in draft.points:
        runs = [" ".join(map(_word, words_of(each))) for each in point.scripts]
        keys = {"id": point.id, "for": point.for_, "marks": 1, "runs": runs, **point.keys}
        comment = f"# {printable(point.comment)}\n" if point.comment else ""
        parts.append(comment + _table(f"[[{name}.points]]", keys))
    text = "\n\n".join(parts) + "\n"
    return re.sub("\r?\n", "\r\n", text) if "\r\n" in paper else text


_REMARKS = {
    "watch": "Only these are compared. {} varies and is checked; * varies and is not.",
    "offered": "If the task allows this, delete the next line to make the point count.",
    "held_back": "Left out of the student edition, so that a look-up table does not pass.",
    "ignore": "These lines are no result.",
    "ties": "These results were rounded from half way, so the other way is accepted too.",
    "capitals": "Capitals count in what fills these.",
    "untested_lines": "No input was found that reaches these. Add a test, or leave them untested.",
}


def _table(heading: str, keys: dict[str, Any]) -> str:
    lines = [heading]
    for name, value in keys.items():
        if value:
            item = tomlkit.item(value if isinstance(value, str | int) else list(value))
            if isinstance(item, Array) and len(name + item.as_string()) + 3 > _WIDEST:
                item.multiline(True)
            elif (
                isinstance(value, str) and '"' in value and "'" not in value and value.isprintable()
            ):
                item = tomlkit.string(value, literal=True)
            lines += [f"# {_REMARKS[name]}"] if name in _REMARKS else []
            lines.append(f"{name} = {item.as_string()}")
    return "\n".join(lines)


def _word(text: str) -> str:
    """As `shlex.split` reads it, with no more quotes than that needs."""
    return text if re.fullmatch(r"""[^\s'"\\]+""", text) else shlex.quote(text)
