"""Reads owners and attempts from a download, and gives files their own names back."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

from msgspec.structs import replace

from grader.handins.names import TITLE_WORDS, key_for, shared_start, slug, stem_of
from grader.handins.records import File, Owner, Parts
from grader.model.wording import listed

GRADESCOPE_LIST = "submission_metadata.yml"
#: Names that a platform gives to a student's file or folder. The groups mean the same in each:
#: `name` and `id` are the student's, `file` is what they called it, and `time` marks an attempt.
_LAYOUTS = [
    ("Moodle", r"(?P<name>.*?)_(?:(?P<id>\d*)_)?assignsubmission_"
               r"(?:(?P<typed>onlinetext)|[a-z]+)(?:_(?P<file>.*)|\.zip)?"),
    # The word before the time is "attempt" in the teacher's language.
    ("Blackboard", r"(?P<name>.+_.+)_[^\W\d_]+_(?P<time>\d{4}(?:-\d\d){5})"
                   r"(?:(?P<receipt>\.txt)|_(?P<file>.+))"),
    ("Canvas", r"(?P<name>[^\sA-Z.]*?)_?(?P<id>[1-9]\d*)_question_\d+_\d+_(?P<file>.+)"),
    ("Canvas", r"(?P<late>LATE_)?(?P<anonymous>anon)_(?P<id>[A-Za-z0-9]+)"
               r"_(?:[1-9]\d{2,}_(?P<file>.+)|(?P<typed>text|link)\.html)"),
    ("Canvas", r"(?P<name>[^\sA-Z.]*?)(?P<late>_LATE|_late)?_(?P<id>[1-9]\d*)"
               r"_(?:[1-9]\d{2,}_(?P<file>.+)|(?P<typed>text|link)\.html)"),
]  # fmt: skip
_NOTES = {
    "late": "{} says that it was handed in late.",
    "anonymous": "The download is anonymous, and {} cannot import marks for anonymous work.",
}
#: What Canvas adds to a name that the student has uploaded before.
_RENAMED = re.compile(r"-(?:[1-7]|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})(?=\.\w+$)")
_SUBMITTED, _WORKING = "submitted files", "working files"
_VERSION = re.compile(r"version (\d{1,6})", re.IGNORECASE)


class _Labelled:
    """A file with one of `_LAYOUTS` in its path."""

    def __init__(self, file: File, platform: str, match: re.Match[str], depth: int) -> None:
        self.file, self.platform, self.label = file, platform, match[0]
        self.says = defaultdict(str, match.groupdict(""))
        self.folder, self.below = file.parts[: max(depth, 0)], file.parts[depth + 1 :]


def names_a_student(name: str) -> bool:
    return any(re.fullmatch(pattern, name) for _, pattern in _LAYOUTS)


def attribute(files: list[File], above: Parts, stems: Collection[str]) -> None:
    """Gives the files under one path their owners, and sets earlier attempts aside.

    `above` is the folder that was given and those above it, which may be part of the layout.
    `stems` are the programs' names.
    """
    wrapping = shared_start([file.parts[:-1] for file in files])
    _gradescope(files)
    _teams([file for file in files if not file.owner], above[-3:])
    labelled = _labelled([file for file in files if not file.owner], "".join(above[-1:]), stems)
    # Both an assignment's name and a user's may hold underscores, but only one is shared by all.
    shared = shared_start([it.says["name"].split("_")[:-1] for it in labelled if it.says["time"]])
    attempts: defaultdict[object, list[tuple[int, str, File]]] = defaultdict(list)
    for each in labelled:
        _claim(each, shared)
        if time := each.says["time"]:
            label = f"the one made on {time[:10]} at {time[11:].replace('-', ':')}"
            attempts[each.says["name"]].append((int(time.replace("-", "")), label, each.file))
    for file in files:
        for depth, part in enumerate(file.parts[:-1]):
            if (version := _VERSION.fullmatch(part)) and not file.superseded:
                attempts[file.owner, file.parts[:depth]].append((int(version[1]), part, file))
                break
    for rivals in attempts.values():
        _keep_latest(rivals)
    if any(file.owner for file in files):
        # What a teacher has added to a download is named from the download's own folder.
        for file in files:
            file.parts = file.parts if file.owner else file.parts[wrapping:]


def _labelled(files: Sequence[File], given: str, stems: Collection[str]) -> list[_Labelled]:
    titles = TITLE_WORDS.union(stems)
    found = [each for file in files if (each := _label_of(file, given, titles))]
    # A student's own file can have Canvas's shape by chance, so its neighbours are asked too.
    canvas = [each for each in found if each.platform == "Canvas"]
    students = Counter(folder for folder, _ in {(each.folder, each.says["id"]) for each in canvas})
    if len(students) == 1 and len(canvas) >= len(files) - len(found):
        return found
    return [each for each in found if each.platform != "Canvas" or students[each.folder] > 1]


def _label_of(file: File, given: str, titles: Collection[str]) -> _Labelled | None:
    for depth, part in enumerate((given, *file.parts), start=-1):
        for platform, pattern in _LAYOUTS if part.count("_") > 1 else ():
            match = re.fullmatch(pattern, part)
            if match and platform != "Canvas":
                return _Labelled(file, platform, match, depth)
            if match and depth >= 0 and match.groupdict().get("name") not in titles:
                return _Labelled(file, platform, match, depth)
    return None


def _claim(labelled: _Labelled, shared_words: int) -> None:
    file, says, platform = labelled.file, labelled.says, labelled.platform
    name, number = says["name"], says["id"]
    if says["time"]:
        name = "_".join(name.split("_")[shared_words or -1 :])
        file.owner = Owner(name, key_for(name), name)
    else:
        if number and name.casefold() in ("", "participant"):
            name = f"{name or 'anon'} {number}"
        file.owner = _numbered(name, number)
    file.parts = (*filter(None, [says["file"]]), *labelled.below) or (labelled.label,)
    file.platform = platform
    file.note = " ".join(note.format(platform) for sign, note in _NOTES.items() if says[sign])
    if says["typed"] and file.name:
        file.problem = f"It was typed into {platform}. Save the program as a .py file."
    elif says["receipt"]:
        file.superseded = f"It is {platform}'s receipt, not the student's work."


def _numbered(name: str, number: str) -> Owner:
    return Owner(name, key_for(f"{slug(name)}_{number}") if number else key_for(name), number)


def undo_renaming(files: Sequence[File], stems: Collection[str]) -> None:
    """Unless that would give a student two files of one name: then the numbers are their own."""
    files = [file for file in files if file.platform == "Canvas"]
    uploads = {(file.owner, file.parts[0]) for file in files}
    bearers = Counter((owner, _RENAMED.sub("", name).casefold()) for owner, name in uploads)
    for file in files:
        name = _RENAMED.sub("", file.parts[0])
        is_expected = stem_of(file.parts[0]).casefold() in stems
        if bearers[file.owner, name.casefold()] == 1 and not is_expected:
            file.parts = (name, *file.parts[1:])


def _keep_latest(attempts: Sequence[tuple[int, str, File]]) -> None:
    latest, label, _ = max(attempts, key=lambda attempt: attempt[0])
    if any(number < latest for number, *_ in attempts):
        for number, _, file in attempts:
            if number == latest:
                file.note = f"{file.note} Took the latest attempt, {label}.".strip()
            else:
                file.superseded = f"It is from an earlier attempt. The latest is {label}."


def _teams(files: Sequence[File], above: Parts) -> None:
    has_submitted = any(file.parts[0].casefold() == _SUBMITTED for file in files)
    for file in files:
        # The folder given may be the one that lists the students, or one student's.
        parts, top = (*above, *file.parts), len(above)
        for depth in range(max(top - 2, 0), len(parts) - 2):
            folder = parts[depth].casefold()
            # Anybody may call a folder "Working files", so a second sign is needed.
            if folder in (_SUBMITTED, _WORKING) and (
                (depth and "student work" in parts[depth - 1].casefold())
                or (depth == top and has_submitted)
                or (folder == _SUBMITTED and depth == top - 1)
                or (folder == _SUBMITTED and any(map(_VERSION.fullmatch, parts[depth + 2 :])))
            ):
                file.owner, file.parts = _numbered(parts[depth + 1], ""), parts[depth + 2 :]
                # A teacher who points at the drafts wants them marked.
                if folder == _WORKING and depth >= top:
                    file.superseded = "It is a draft in Working files, and was not handed in."
                break


def _gradescope(files: list[File]) -> None:
    """Each member of a group gets a copy of its files."""
    for listing in [file for file in files if file.name == GRADESCOPE_LIST and not file.problem]:
        submitters, depth = _submitters(listing), len(listing.parts)
        if submitters:
            files.remove(listing)
        for file in list(files):
            if file.owner or file.parts[: depth - 1] != listing.parts[:-1]:
                continue
            if owners := submitters.get(file.parts[depth - 1]):
                file.owner, file.parts = owners[0], file.parts[depth:] or file.parts[-1:]
                if len(owners) > 1:
                    file.note = f"It is the joint work of {listed(each.name for each in owners)}."
                    files += [replace(file, owner=owner) for owner in owners[1:]]


def _submitters(listing: File) -> dict[str, list[Owner]]:
    """By folder. With none, the folders are flagged later as having no known owner."""
    import yaml

    try:
        records = yaml.load(listing.path.read_bytes(), yaml.CBaseLoader)
        return {
            folder: [
                # The school's number is not the gradebook's, so it only keeps namesakes apart.
                Owner(name, key_for(f"{name} {each.get(':sid') or each.get(':email', '')}"))
                for each in record.get(":submitters", ())
                if (name := each[":name"].strip())
            ]
            for folder, record in records.items()
        }
    except (yaml.YAMLError, OSError, AttributeError, KeyError, TypeError):
        return {}
