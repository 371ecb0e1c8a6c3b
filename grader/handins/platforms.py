"""Reads owners and attempts from the way Moodle, Blackboard, Teams and Canvas name a download."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence

from grader.handins.names import TITLE_WORDS, key_for, shared_start, slug, stem_of
from grader.handins.records import Attempt, File, Owner

_MOODLE = re.compile(r"(.*?)_(?:(\d*)_)?assignsubmission_([a-z]+)(?:_(.*)|\.zip)?")
# The word before the time is "attempt" in the teacher's language.
_BLACKBOARD = re.compile(r"(.+)_[^\W\d_]+_(\d{4}(?:-\d\d){5})(?:\.txt|_(.+))")
_CANVAS = re.compile(
    r"(?P<name>(?:LATE_)?anon(?=_)|[^\sA-Z.]*?)(?P<late>_LATE|_late)?"
    r"_(?P<id>(?<=anon_)[A-Za-z0-9]+|[1-9]\d*)"
    r"_(?:(?P<upload>[1-9]\d{2,})_(?P<file>.+)|(?P<entry>text|link)\.html)"
)
_CANVAS_RESUBMISSION = re.compile(r"(?<=[^\W\d]{2})-\d{1,2}(?=\.\w+$)")
_SUBMITTED, _WORKING = "submitted files", "working files"
_VERSION = re.compile(r"version (\d{1,6})", re.IGNORECASE)

Parts = tuple[str, ...]


def attribute(files: list[File], above: Parts, program_stems: Collection[str]) -> None:
    """Gives files their owners, their attempts and their own names back.

    `above` is the folder that was given and those above it, which may be part of the layout.
    """
    has_submitted = any(file.parts[0].casefold() == _SUBMITTED for file in files)
    for file in files:
        file.found_at = file.parts
        if not file.owner and not _moodle(file, above[-1:]):
            _teams(file, above[-3:], has_submitted)
    _blackboard([file for file in files if not file.owner])
    _canvas([file for file in files if not file.owner], program_stems)
    for file in files:
        if not (file.attempt or file.superseded):
            _version(file, above)


def keep_latest(files: Sequence[File]) -> None:
    """Sets earlier attempts aside. The files must have been recognised."""
    attempts: defaultdict[object, list[tuple[Attempt, File]]] = defaultdict(list)
    for file in files:
        if attempt := file.attempt:
            # task-2.py may be task-1.py handed in again, or the answer to another question.
            program = file.fits if attempt.is_one_file else ()
            attempts[attempt.at, program].append((attempt, file))
    for rivals in attempts.values():
        if len({attempt.number for attempt, _ in rivals}) == 1:
            continue
        latest = max((attempt for attempt, _ in rivals), key=lambda attempt: attempt.number)
        for attempt, file in rivals:
            if attempt.number == latest.number:
                file.note = f"{file.note} Took the latest attempt, {latest.label}.".strip()
            else:
                file.superseded = f"It is from an earlier attempt. The latest is {latest.label}."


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


def _teams(file: File, above: Parts, has_submitted: bool) -> None:
    # The folder given may be the one that lists the students, or one student's.
    parts, top = (*above, *file.parts), len(above)
    for depth in range(max(top - 2, 0), len(parts) - 2):
        folder = parts[depth].casefold()
        if folder not in (_SUBMITTED, _WORKING):
            continue
        # Anybody may call a folder "Working files", so a second sign is needed.
        if (
            (depth and "student work" in parts[depth - 1].casefold())
            or (depth == top and has_submitted)
            or (folder == _SUBMITTED and depth == top - 1)
            or (folder == _SUBMITTED and any(map(_VERSION.fullmatch, parts[depth + 2 :])))
        ):
            name = parts[depth + 1]
            file.owner = Owner(name, key_for(name))
            file.parts = parts[depth + 2 :]
            # A teacher who points at the drafts wants them marked.
            if folder == _WORKING and depth >= top:
                file.superseded = "It is a draft in Working files, and was not handed in."
            return


def _blackboard(files: list[File]) -> None:
    found = [
        (file, depth, match)
        for file in files
        for depth, part in enumerate(file.parts)
        if "-" in part and (match := _BLACKBOARD.fullmatch(part)) and "_" in match[1]
    ]
    # Both the assignment and a user name may hold underscores, but only one is shared by all.
    shared = shared_start([match[1].split("_")[:-1] for *_, match in found])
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
        number = int(match[2].replace("-", ""))
        file.attempt = Attempt(match[1], number, f"the one made on {date} at {time}")


def _canvas(files: list[File], program_stems: Collection[str]) -> None:
    """A student's own file can have this shape by chance, so its neighbours are asked too."""
    titles = TITLE_WORDS.union(program_stems)
    found: defaultdict[Parts, list[tuple[File, re.Match[str]]]] = defaultdict(list)
    for file in files:
        for depth, part in enumerate(file.parts):
            match = _CANVAS.fullmatch(part) if part.count("_") > 1 else None
            if match and match["name"] not in titles:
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
            thing = (file.owner, stem_of(own_name).casefold(), own_name.rpartition(".")[2].lower())
            label = f"the one uploaded as {match['file']}"
            file.attempt = Attempt(thing, int(match["upload"]), label, len(file.parts) == 1)


def _version(file: File, above: Parts) -> None:
    for depth, part in enumerate(file.parts[:-1]):
        if version := _VERSION.fullmatch(part):
            thing = (above, file.owner, file.parts[:depth])
            file.attempt = Attempt(thing, int(version[1]), part)
            return
