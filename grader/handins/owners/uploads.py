"""Decides whether files are one student's or a class's, and divides a class into students.

What lies at the top of a path, be it a folder, a zip or a loose file, is an upload. Two uploads
that hold the same program make a class, and then each upload is somebody's.
"""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from grader.handins import companions
from grader.handins.identify import may_be_work
from grader.handins.names import (
    TITLE_WORDS,
    key_for,
    kind_of,
    shared_start,
    split_copy_number,
    stem_of,
    tidy,
    words_of,
)
from grader.handins.records import Certainty, File, HandIn, Owner, fingerprint

_NAMELESS = "Its name does not say whose work it is. Name its owner with --owners."
NAMESAKE = "Two uploads bear this name: they may be two students, or one student's two attempts."
_EITHER_SIDE = "Either half of the file's name could be the student. Name them with --owners."
#: What tells one attempt from another in a name: dates, times and numbers that stand alone.
_STAMP = re.compile(
    r"\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]* \d+ \d{4}\b"
    r"|\b\d+ (?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]* \d{4}\b"
    r"|\b(?:v|version |attempt )?\d+(?: ?[ap]m)?\b"
)
#: With more rows than this to a name, on average, the numbers are the students' own.
_MOST_ATTEMPTS = 5


class Given(Struct):
    """A path that the user gave, and the files under it."""

    path: Path
    files: list[File]

    @property
    def is_file(self) -> bool:
        return self.files[0].given_by_name

    @property
    def name(self) -> str:
        name = _own_name(self.path)
        return name if self.path.is_dir() else stem_of(name)


class _Upload(Struct):
    name: str
    #: Named from inside it, if it is a folder or a zip.
    files: list[File]
    is_folder: bool = False


def is_class(given: Sequence[Given]) -> bool:
    files = [file for each in given for file in each.files]
    owners = {file.owner for file in files if file.owner}
    # Work that a teacher has added to a download of one is a second student's.
    owned = {file.fits for file in files if file.owner and file.is_candidate}
    is_added = any(file.form == "code" and file.fits in owned for file in files if not file.owner)
    return len(owners) > 1 or is_added or _has_a_program_twice([f for f in files if not f.owner])


def one_student(given: Sequence[Given]) -> HandIn:
    files = [file for each in given for file in each.files]
    owners = {file.owner for file in files if file.owner}
    if len(owners) == 1:
        return HandIn(owners.pop(), files)
    name = (_own_name(given[0].path.parent) if len(given) > 1 else "") or given[0].name
    return HandIn(Owner(name, key_for(name)), files)


def students_of(
    given: Sequence[Given], stems: Collection[str], doubts: Mapping[Owner, str]
) -> list[HandIn]:
    """The students in a class, those in `doubts` among them. Some files may be nobody's."""
    owned: defaultdict[Owner, list[File]] = defaultdict(list, {owner: [] for owner in doubts})
    classes: list[tuple[str, list[_Upload]]] = []
    together = _given_files([each.files[0] for each in given if each.is_file])
    for each in given:
        files = [file for file in each.files if not file.owner]
        for file in each.files:
            if file.owner:
                owned[file.owner].append(file)
        if len(files) < len(each.files):
            added = [upload for upload in _uploads(files) if _is_late_work(upload)]
            classes.append((each.name, added))
        elif each.is_file:
            continue
        elif len(given) == 1 or _is_a_class_itself(files):
            classes.append((each.name, _unwrapped(files)))
        else:
            together.append(_Upload(_own_name(each.path), files, each.path.is_dir()))
    hand_ins = [HandIn(owner, files, doubts.get(owner, "")) for owner, files in owned.items()]
    for number, (name, uploads) in enumerate([*classes, ("", together)]):
        for hand_in in _flagged(_divide(uploads, stems)):
            if number and name:
                hand_in.owner = replace(hand_in.owner, key=f"{key_for(name)}.{hand_in.owner.key}")
            hand_ins.append(hand_in)
    return _told_apart(hand_ins)


def _has_a_program_twice(files: Sequence[File]) -> bool:
    by_program = defaultdict(list)
    for file in files:
        if file.is_candidate:
            by_program[file.fits].append(file)
    return any(_is_twice(copies) for copies in by_program.values() if len(copies) > 1)


def _is_twice(copies: list[File]) -> bool:
    """Backups and modules do not count, nor does what is less than an answer and beside one."""
    originals = {companions.core_of(file) for file in copies if not companions.is_backup(file)}
    copies = [file for file in copies if not companions.is_backup_of(file, originals)]
    modules = {module for file in copies for module in file.modules}
    places = {file: Path(file.shown).parts for file in copies if file not in modules}
    top = shared_start([place[:-1] for place in places.values()])
    loose = [file for file, place in places.items() if len(place) == top + 1]
    # Any copy at all in a folder of its own is somebody's, even an empty one.
    if len({place[top] for place in places.values() if len(place) > top + 1}) > 1:
        return True
    answers = [file for file in places if file.form == "code"]
    if named := next(
        (f for f in loose if f.form == "code" and f.certainty == Certainty.NAMED), None
    ):
        answers = [
            file
            for file in answers
            if file.certainty >= Certainty.SURE
            and not (kind_of(places[file][top]) == "zip" and file.text == named.text)
        ]
    elif not answers or sum(file.form in ("blank", "starter") for file in places) > 1:
        answers = list(places)
    # One name with two endings is one piece of work.
    return len({(*places[file][:-1], file.stem.casefold()) for file in answers}) > 1


def _is_a_class_itself(files: Sequence[File]) -> bool:
    if any(len(file.parts) == 1 and file.certainty == Certainty.NAMED for file in files):
        return False
    return _has_a_program_twice(files)


def _is_program(file: File) -> bool:
    return (file.is_candidate and file.form != "document") or file.kind in ("python", "source")


def _is_late_work(added: _Upload) -> bool:
    """Whether something that a teacher has added to a download is a student's."""
    return any(_is_program(file) or (file.is_candidate and added.is_folder) for file in added.files)


def _uploads(files: Sequence[File]) -> list[_Upload]:
    uploads: dict[tuple[str, bool], _Upload] = {}
    for file in files:
        name, is_inside = file.parts[0], len(file.parts) > 1
        if name:
            upload = _Upload(name, [], is_inside and kind_of(name) != "zip")
            uploads.setdefault((name, is_inside), upload).files.append(file)
            file.parts = file.parts[1:] or file.parts
    return list(uploads.values())


def _unwrapped(files: Sequence[File]) -> list[_Upload]:
    """The uploads of a class, which may lie inside a folder or zip that only wraps it."""
    uploads = _uploads(files)
    holders = [
        upload
        for upload in uploads
        if any(file.is_candidate and file.form != "document" for file in upload.files)
    ]
    if len(holders) != 1 or not (holders[0].is_folder or kind_of(holders[0].name) == "zip"):
        return uploads
    # Beside other folders, loose copies are more likely to be one student's drafts.
    is_alone = not any(upload.is_folder for upload in uploads if upload is not holders[0])
    is_wrapper = _has_a_program_twice if is_alone else _is_a_class_itself
    return _unwrapped(holders[0].files) if is_wrapper(holders[0].files) else uploads


def _given_files(files: Sequence[File]) -> list[_Upload]:
    """A pattern such as `*/*.py` names files, but their folders are the students."""
    by_folder = defaultdict(list)
    for file in files:
        if not file.owner:
            by_folder[file.path.parent].append(file)
    has_folders = len(by_folder) > 1 and any(file.certainty == Certainty.NAMED for file in files)
    uploads = []
    for folder, own in by_folder.items():
        if has_folders and not _is_a_class_itself(own):
            uploads.append(_Upload(_own_name(folder), own, is_folder=True))
        else:
            uploads += [_Upload(file.name, [file]) for file in own]
    return uploads


def _divide(uploads: Sequence[_Upload], stems: Collection[str]) -> list[HandIn]:
    """A student for each folder, and for each loose file or zip that is somebody's work."""
    folders = [upload for upload in uploads if upload.is_folder]
    loose = [upload for upload in uploads if not upload.is_folder]
    unzipped = {folder.name: _answers_in(folder) for folder in folders}
    names = [upload.name for upload in loose if any(map(_is_program, upload.files))]
    is_mostly_loose = len(names) > len(folders) or not folders
    are_named = is_mostly_loose and 2 * sum(" - " in name for name in names) >= len(names)
    work = []
    for upload in loose:
        is_zip = kind_of(upload.name) == "zip"
        if is_zip and _answers_in(upload) == unzipped.get(stem_of(upload.name)) != set():
            for file in upload.files:
                file.problem = "The same work is in the folder that this zip was unpacked into."
        elif is_zip or _is_work(upload.files[0], is_mostly_loose, are_named):
            work.append(upload)
    hand_ins = [HandIn(Owner(each.name, key_for(each.name)), each.files) for each in folders]
    return hand_ins + _by_owner(work, stems)


def _answers_in(upload: _Upload) -> set[int]:
    return {fingerprint(file.text) for file in upload.files if file.is_candidate}


def _is_work(file: File, is_mostly_loose: bool, are_named: bool) -> bool:
    """Whether a student would vanish if this loose file were passed over."""
    if file.is_imported and file.certainty < Certainty.SURE:
        return False
    if file.is_candidate and file.form != "document":
        is_handout = file.form == "starter" and file.certainty == Certainty.NAMED
        return not is_handout and not (companions.is_backup(file) and not companions.core_of(file))
    if not (may_be_work(file) or file.other_paper):
        return False
    if file.kind in ("python", "source", "archive") or (are_named and _halves(file.name)):
        return True
    return file.form == "document" and (is_mostly_loose or file.given_by_name)


def _by_owner(uploads: Sequence[_Upload], stems: Collection[str]) -> list[HandIn]:
    """Loose uploads that bear one name are one student's, unless they are the same program."""
    titles = TITLE_WORDS.union(*map(words_of, stems))
    seen = Counter(half for upload in uploads for half in set(_halves(upload.name)))
    found: dict[str, HandIn] = {}
    hand_ins = []
    for upload in uploads:
        name, identity, doubt = _whose(upload.name, titles, seen, stems)
        is_signed = " - " in upload.name
        is_zip = kind_of(upload.name) == "zip" and not is_signed
        key = f"{key_for(identity)}.{'zip' if is_zip else 'py'}"
        earlier = found.get(key)
        if earlier and (is_signed or _programs(earlier.files).isdisjoint(_programs(upload.files))):
            earlier.files += upload.files
            earlier.owner = replace(earlier.owner, name=identity)
        else:
            hand_ins.append(HandIn(Owner(name, key), upload.files, doubt))
            found.setdefault(key, hand_ins[-1])
    return hand_ins


def _programs(files: Sequence[File]) -> set[str]:
    return {fit.program for file in files if file.form != "document" for fit in file.fits}


def _halves(name: str) -> list[str]:
    """The title and the student, in either order, in a name such as "guess - Ada Byron.py"."""
    pieces = [stem_of(piece) for piece in split_copy_number(stem_of(name))[0].split(" - ")]
    return [pieces[0], pieces[-1]] if len(pieces) > 1 and all(pieces) else []


def _whose(
    upload: str, titles: Collection[str], seen: Counter[str], stems: Collection[str]
) -> tuple[str, str, str]:
    """The name to show, the name that joins one student's uploads, and any doubt."""

    def is_title(text: str) -> bool:
        words = [word for word in words_of(text) if not word.isdigit()]
        return bool(words) and all(word in titles for word in words)

    def unlike_a_name(half: str) -> tuple[bool, ...]:
        """A title is shared by the class; a name has capitals, two words and no digits."""
        has_title_word = any(word in titles or word.isdigit() for word in words_of(half))
        is_lower = half[0].islower() or half.split()[-1][0].islower()
        return is_title(half), seen[half] > len(stems), has_title_word, is_lower, " " not in half

    stem, halves = stem_of(upload), _halves(upload)
    if is_title(stem):
        return stem, stem, _NAMELESS
    if not halves:
        program = "|".join(map(re.escape, sorted(stems)))
        rest = re.sub(rf"(?i)^(?:{program})[-_ .]+|[-_ .]+(?:{program})$", "", stem)
        return stem, rest or stem, ""
    name, copy = min(reversed(halves), key=unlike_a_name), split_copy_number(stem)[1]
    name = f"{name} ({copy})" if copy else name
    return name, name, _EITHER_SIDE if unlike_a_name(halves[0]) == unlike_a_name(halves[1]) else ""


def _flagged(hand_ins: list[HandIn]) -> list[HandIn]:
    """In a layout that is not known, a second attempt shows as a name with another stamp on it."""
    cores = [
        " ".join(_STAMP.sub("", re.sub(r"[\W_]+", " ", each.owner.name.casefold())).split())
        for each in hand_ins
    ]
    bearers = Counter(cores)
    copies = Counter(split_copy_number(each.owner.name)[0] for each in hand_ins)
    has_names = 1 < len(bearers) >= len(hand_ins) / _MOST_ATTEMPTS
    for hand_in, core in zip(hand_ins, cores, strict=True):
        is_copy = copies[split_copy_number(hand_in.owner.name)[0]] > 1
        if is_copy or (has_names and core and bearers[core] > 1):
            hand_in.doubt = hand_in.doubt or NAMESAKE
        elif core == "submission":
            hand_in.doubt = _NAMELESS
    return hand_ins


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


def _own_name(path: Path) -> str:
    return tidy(os.path.basename(os.path.abspath(path)))
