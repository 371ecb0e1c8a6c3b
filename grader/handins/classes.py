"""Divides a class into students."""

import os
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from msgspec.structs import replace

from grader.handins.grouping import Given, has_a_program_twice, own_name
from grader.handins.loose import divide_loose
from grader.handins.names import key_for, kind_of, shared_start
from grader.handins.records import Certainty, File, HandIn, Owner


def students_of(
    given: Sequence[Given], stems: Collection[str], doubts: Mapping[Owner, str]
) -> tuple[list[HandIn], list[File]]:
    """The students in a class, those in `doubts` among them, and the files that are nobody's."""
    owned: defaultdict[Owner, list[File]] = defaultdict(list, {owner: [] for owner in doubts})
    groups: list[tuple[str, list[File]]] = []
    together: list[File] = []
    strays: list[File] = []
    parents = _student_folders([each for each in given if each.is_file])
    for each in given:
        files = [file for file in each.files if not file.owner]
        for file in each.files:
            if file.owner:
                owned[file.owner].append(file)
        if len(files) < len(each.files):
            # What a teacher has added to a download, such as late work, counts if it is a program.
            files = _without_wrappers(files, each.files)
            tops = {
                file.parts[0]
                for file in files
                if file.is_candidate or kind_of(file.name) == "python"
            }
            strays += [file for file in files if file.parts[0] not in tops]
            groups.append((each.name, [file for file in files if file.parts[0] in tops]))
        elif each.is_file:
            is_in_folder = each.path.parent in parents
            together += _inside(each.path.parent, files) if is_in_folder else files
        elif len(given) > 1 and not _is_a_class_itself(files):
            together += _inside(each.path, files)
        else:
            groups.append((each.name, _unwrapped(files, strays)))
    hand_ins = [HandIn(owner, files, doubts.get(owner, "")) for owner, files in owned.items()]
    for number, (name, files) in enumerate([*groups, ("", together)]):
        found, unclaimed = _divide(files, stems)
        strays += unclaimed
        if number and name:
            for hand_in in found:
                hand_in.owner = replace(hand_in.owner, key=f"{key_for(name)}.{hand_in.owner.key}")
        hand_ins += found
    return _told_apart(hand_ins), strays


def _student_folders(given: Sequence[Given]) -> set[Path]:
    """A pattern such as `*/*.py` names files, but their folders are the students."""
    by_folder: defaultdict[Path, list[File]] = defaultdict(list)
    for each in given:
        by_folder[each.path.parent] += each.files
    folders = {folder for folder, files in by_folder.items() if not _is_a_class_itself(files)}
    has_named = any(each.files[0].certainty == Certainty.NAMED for each in given)
    return folders if len(by_folder) > 1 and has_named else set()


def _is_a_class_itself(files: Sequence[File]) -> bool:
    if any(len(file.parts) == 1 and file.certainty == Certainty.NAMED for file in files):
        return False
    return has_a_program_twice(files)


def _inside(folder: Path, files: list[File]) -> list[File]:
    name, origin = own_name(folder), os.path.abspath(folder)
    return [replace(file, parts=(name, *file.parts), origin=origin) for file in files]


def _without_wrappers(added: list[File], download: list[File]) -> list[File]:
    """Files added to a download, named from the folder that holds all of it."""
    lead = shared_start([file.found_at[:-1] for file in download])
    return [replace(file, parts=file.parts[lead:]) for file in added]


def _unwrapped(files: list[File], strays: list[File]) -> list[File]:
    """The class itself, when it lies inside a folder or zip that only wraps it."""
    inner, left_out = files, []
    while True:
        tops = {file.parts[0] for file in inner if file.is_candidate and file.form != "stand-in"}
        below = [
            replace(file, parts=file.parts[1:])
            for file in inner
            if len(file.parts) > 1 and file.parts[0] in tops
        ]
        if len(tops) != 1 or not has_a_program_twice(below):
            break
        beside = [file for file in inner if file.parts[0] not in tops]
        # Beside other folders, loose copies are more likely to be one student's drafts.
        if any(len(file.parts) > 1 for file in beside) and not _is_a_class_itself(below):
            break
        inner = below
        left_out += beside
    strays += left_out
    return inner


def _divide(files: list[File], stems: Collection[str]) -> tuple[list[HandIn], list[File]]:
    """A student for each folder or zip, and for each loose file that is somebody's work."""
    folders: defaultdict[tuple[str, str], list[File]] = defaultdict(list)
    loose = []
    for file in files:
        if len(file.parts) > 1 and kind_of(file.parts[0]) != "zip":
            folders[file.parts[0], file.origin].append(replace(file, parts=file.parts[1:]))
        elif file.name or len(file.parts) > 1:
            loose.append(file)
    hand_ins = [HandIn(Owner(name, key_for(name)), own) for (name, _), own in folders.items()]
    found, strays = divide_loose(loose, hand_ins, stems)
    return hand_ins + found, strays


def _told_apart(hand_ins: list[HandIn]) -> list[HandIn]:
    """In order of name, and with no name or key twice."""
    names = Counter(hand_in.owner.name.casefold() for hand_in in hand_ins)
    keys: Counter[str] = Counter()
    namesakes: Counter[str] = Counter()
    for hand_in in hand_ins:
        name, key, number = hand_in.owner.name, hand_in.owner.key, hand_in.owner.platform_id
        keys[key] += 1
        namesakes[name.casefold()] += 1
        if keys[key] > 1:
            key = f"{key}.{keys[key]}"
        if names[name.casefold()] > 1 and (number or namesakes[name.casefold()] > 1):
            name = f"{name} ({number or namesakes[name.casefold()]})"
        hand_in.owner = Owner(name, key, number)
    return sorted(hand_ins, key=lambda each: (each.owner.name.casefold(), each.owner.key))
