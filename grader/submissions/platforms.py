"""Reads owners and attempts from the way Moodle, Blackboard, Teams and Canvas name a download."""

import re
from collections import defaultdict
from collections.abc import Collection

from msgspec import Struct

from grader.submissions.names import key_for, slug, stem_of
from grader.submissions.records import File, Owner

_MOODLE = re.compile(r"(.*?)_(?:(\d*)_)?assignsubmission_([a-z]+)(?:_(.*)|\.zip)?")
# The word before the time is "attempt" in the teacher's language.
_BLACKBOARD = re.compile(r"(.+)_[^\W\d_]+_(\d{4}(?:-\d\d){5})(?:\.txt|_(.+))")
_CANVAS = re.compile(
    r"(?P<name>(?:LATE_)?anon(?=_)|[^\sA-Z.]*?)(?P<late>_LATE|_late)?"
    r"_(?P<id>(?<=anon_)[A-Za-z0-9]+|[1-9]\d*)"
    r"_(?:(?P<upload>[1-9]\d{2,})_(?P<file>.+)|(?P<entry>text|link)\.html)"
)
_CANVAS_RESUBMISSION = re.compile(r"(?<=[^\W\d]{2})-\d{1,2}(?=\.\w+$)")
_TEAMS_FOLDERS = ("submitted files", "working files")
_VERSION = re.compile(r"version (\d{1,6})", re.IGNORECASE)

Parts = tuple[str, ...]


class _Attempt(Struct, frozen=True, order=True):
    number: int
    label: str


#: The attempts at one thing, with their files.
_Attempts = defaultdict[object, list[tuple[_Attempt, File]]]


def attribute(files: list[File], above: Parts, program_stems: Collection[str]) -> None:
    """Gives files their owners and their own names back, and sets earlier attempts aside.

    `above` is the folder that was given and those above it, which may be part of the layout.
    """
    attempts: _Attempts = defaultdict(list)
    for file in files:
        file.found_at = file.parts
        if not file.owner and not _moodle(file, above[-1:]):
            _teams(file, above)
    _blackboard([file for file in files if not file.owner], attempts)
    _canvas([file for file in files if not file.owner], attempts, program_stems)
    for file in files:
        _version(file, attempts)
    for rivals in attempts.values():
        latest = max(attempt for attempt, _ in rivals)
        if any(attempt != latest for attempt, _ in rivals):
            for attempt, file in rivals:
                if attempt == latest:
                    file.note = f"{file.note} Took the latest attempt, {latest.label}.".strip()
                else:
                    file.superseded = (
                        f"It is from an earlier attempt. The latest is {latest.label}."
                    )


def _numbered(name: str, number: str) -> Owner:
    return Owner(name, key_for(f"{slug(name)}_{number}") if number else key_for(name), number)


def _moodle(file: File, above: Parts) -> bool:
    parts = (*above, *file.parts)
    for depth, part in enumerate(parts):
        if "_assignsubmission_" in part and (found := _MOODLE.fullmatch(part)):
            name, number, kind, own_name = found.groups("")
            if name.casefold() == "participant":
                name = f"{name} {number}"
            file.owner = _numbered(name, number)
            file.parts = (*filter(None, [own_name]), *parts[depth + 1 :]) or (part,)
            if kind == "onlinetext" and file.name:
                file.problem = "It was typed into Moodle. Save the program as a .py file."
            return True
    return False


def _teams(file: File, above: Parts) -> None:
    # The folder given may be the one that lists the students, or one student's.
    parts = (*above[-2:], *file.parts)
    for depth, part in enumerate(parts[:-2]):
        if part.casefold() in _TEAMS_FOLDERS and _is_teams(parts, depth, len(above[-2:])):
            name = parts[depth + 1]
            file.owner = Owner(name, key_for(name))
            file.parts = parts[depth + 2 :]
            if part.casefold() == "working files":
                file.superseded = "It is a draft in Working files, and was not handed in."
            return


def _is_teams(parts: Parts, depth: int, first: int) -> bool:
    """A student may have a "Working files" folder of their own, but not a class inside it."""
    if depth and "student work" in parts[depth - 1].casefold():
        return True
    return depth <= first or any(_VERSION.fullmatch(part) for part in parts[depth:])


def _blackboard(files: list[File], attempts: _Attempts) -> None:
    found = [
        (file, depth, match)
        for file in files
        for depth, part in enumerate(file.parts)
        if "-" in part and (match := _BLACKBOARD.fullmatch(part)) and "_" in match[1]
    ]
    # Both the assignment and a user name may hold underscores, but only one is shared by all.
    shared = _shared_start([match[1].split("_")[:-1] for *_, match in found])
    for file, depth, match in found:
        if file.owner:
            continue
        words = match[1].split("_")
        user = "_".join(words[shared:] if shared else words[-1:])
        file.owner = Owner(user, key_for(user), user)
        file.parts = (match[3] or match[0], *file.parts[depth + 1 :])
        if not match[3]:
            file.problem = "It is Blackboard's receipt, not the student's work."
        date, time = match[2][:10], match[2][11:].replace("-", ":")
        attempt = _Attempt(int(match[2].replace("-", "")), f"made on {date} at {time}")
        attempts[match[1]].append((attempt, file))


def _shared_start(lists: list[list[str]]) -> int:
    columns = zip(*lists, strict=False)
    return next(
        (index for index, column in enumerate(columns) if len(set(column)) > 1),
        min(map(len, lists), default=0),
    )


def _canvas(files: list[File], attempts: _Attempts, program_stems: Collection[str]) -> None:
    """A student's own file can have this shape by chance, so its neighbours are asked too."""
    found: defaultdict[Parts, list[tuple[File, re.Match[str]]]] = defaultdict(list)
    for file in files:
        for depth, part in enumerate(file.parts):
            match = _CANVAS.fullmatch(part) if part.count("_") > 1 else None
            if match and match["name"] not in program_stems:
                found[file.parts[:depth]].append((file, match))
                break
    for folder, matches in found.items():
        is_whole = len(found) == 1 and 2 * len(matches) >= len(files)
        if not is_whole and len({match["id"] for _, match in matches}) < 2:
            continue
        for file, match in matches:
            name = match["name"].removeprefix("LATE_")
            if name in ("anon", ""):
                name = f"anon {match['id']}"
            file.owner = _numbered(name, match["id"])
            if match["late"] or match["name"].startswith("LATE_"):
                file.note = "Canvas says that it was handed in late."
            if match["entry"]:
                file.parts = (f"{match['entry']}.html",)
                file.problem = "It was typed into Canvas. Save the program as a .py file."
                continue
            own_name = _CANVAS_RESUBMISSION.sub("", match["file"])
            file.parts = (own_name, *file.parts[len(folder) + 1 :])
            attempt = _Attempt(int(match["upload"]), f"uploaded as {match['file']}")
            thing = (stem_of(own_name).casefold(), own_name.rpartition(".")[2].casefold())
            attempts[file.owner, thing].append((attempt, file))


def _version(file: File, attempts: _Attempts) -> None:
    for depth, part in enumerate(file.parts[:-1]):
        if not file.superseded and (version := _VERSION.fullmatch(part)):
            attempts[file.owner, file.parts[:depth]].append((_Attempt(int(version[1]), part), file))
            return
