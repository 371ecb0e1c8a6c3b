"""Finds the owners of files and zips that lie loose in a class, as Google Classroom leaves them."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

from msgspec.structs import replace

from grader.handins import companions, spares
from grader.handins.contents import is_standard_module
from grader.handins.names import (
    TITLE_WORDS,
    key_for,
    kind_of,
    split_copy_number,
    stem_of,
    words_of,
)
from grader.handins.records import Certainty, File, HandIn, Owner

_NOT_WORK = re.compile(
    r"readme|licen[cs]e|requirements|instructions|index|notes|__init__|conftest"
    r"|.*(?:mark[ _-]?scheme|question[ _-]?paper|class[ _-]?list).*",
    re.IGNORECASE,
)
_NAMELESS = "The file's name does not say whose work it is. Name its owner with --owners."
_NAMESAKE = "Two uploads bear this name: they may be two students, or one student's two attempts."
_EITHER_SIDE = "Either half of the file's name could be the student. Name them with --owners."


def divide_loose(
    files: Sequence[File], folders: Sequence[HandIn], stems: Collection[str]
) -> tuple[list[HandIn], list[File]]:
    """The students whose work is loose beside `folders`, and the files that are nobody's."""
    uploads: defaultdict[tuple[str, str], list[File]] = defaultdict(list)
    for file in files:
        source = file.origin or (file.shown if len(file.parts) == 1 else "")
        uploads[file.parts[0], source].append(file)
    imported = {name for file in files if file.is_candidate for name in file.imports}
    programs = [file for file in files if file.is_candidate and file.form != "stand-in"]
    is_mostly_loose = len(programs) > len(folders)
    is_classroom = is_mostly_loose and 2 * sum(" - " in f.name for f in programs) >= len(programs)
    unzipped = {each.owner.name: _fingerprints(each.files) for each in folders}
    work, strays = [], []
    for (name, _), own in uploads.items():
        if kind_of(name) == "zip" and _fingerprints(own) == unzipped.get(stem_of(name)) != set():
            reason = "The same work is in the folder that this zip was unpacked into."
            strays += [replace(file, problem=reason) for file in own]
        elif _is_work(own[0], imported, is_mostly_loose, is_classroom):
            work.append(own)
        else:
            strays += own
    neighbours = companions.by_path([file for file in strays if len(file.parts) == 1])
    hand_ins = _by_owner(work, stems)
    for hand_in in hand_ins:
        hand_in.neighbours = neighbours
    return hand_ins, strays


def _fingerprints(files: Sequence[File]) -> set[int]:
    return {file.fingerprint for file in files if file.is_candidate}


def _is_work(file: File, imported: set[str], is_mostly_loose: bool, is_classroom: bool) -> bool:
    """Whether a student would vanish if this were passed over."""
    name = file.parts[0]
    kind, stem = kind_of(name), stem_of(name)
    if kind in ("zip", "archive"):
        return True
    if _NOT_WORK.fullmatch(stem):
        return file.is_candidate and file.form == "code"
    if file.is_candidate and file.form != "stand-in":
        is_handout = file.form == "starter" and file.certainty == Certainty.NAMED
        return not is_handout and not (spares.is_backup(file) and not spares.core_of(file))
    if kind == "python":
        return stem not in imported or is_standard_module(stem)
    if is_classroom and _halves(name)[0]:
        return True
    return file.form == "stand-in" and (is_mostly_loose or file.given_by_name)


def _by_owner(uploads: list[list[File]], stems: Collection[str]) -> list[HandIn]:
    titles = TITLE_WORDS.union(*map(words_of, stems))
    halves = Counter(
        half for own in uploads for half in set(_halves(own[0].parts[0])[0]) if own[0].is_candidate
    )
    found: dict[str, HandIn] = {}
    hand_ins = []
    for own in uploads:
        upload = own[0].parts[0]
        name, identity, doubt = _whose(upload, titles, halves, stems)
        if len(own[0].parts) > 1:
            own = [replace(file, parts=file.parts[1:]) for file in own]
        is_zip = kind_of(upload) == "zip" and " - " not in upload
        key = f"{key_for(identity)}.{'zip' if is_zip else 'py'}"
        earlier = found.get(key)
        if earlier and (" - " in upload or not _programs(earlier.files) & _programs(own)):
            earlier.files += own
            earlier.owner = replace(earlier.owner, name=identity)
        else:
            hand_ins.append(HandIn(Owner(name, key), own, doubt))
            found.setdefault(key, hand_ins[-1])
    bearers = Counter(split_copy_number(each.owner.name)[0] for each in hand_ins)
    for hand_in in hand_ins:
        if bearers[split_copy_number(hand_in.owner.name)[0]] > 1:
            hand_in.doubt = hand_in.doubt or _NAMESAKE
    return hand_ins


def _programs(files: Sequence[File]) -> set[str]:
    return {fit.program for file in files if file.form != "stand-in" for fit in file.fits}


def _halves(upload: str) -> tuple[list[str], str]:
    stem, copy = split_copy_number(stem_of(upload))
    pieces = [stem_of(piece) for piece in stem.split(" - ")]
    return ([pieces[0], pieces[-1]] if len(pieces) > 1 and all(pieces) else []), copy


def _whose(
    upload: str, titles: frozenset[str], seen: Counter[str], stems: Collection[str]
) -> tuple[str, str, str]:
    """The name to show, the name that joins one student's uploads, and any doubt."""
    stem = stem_of(upload)
    halves, copy = _halves(upload)
    if _is_title(stem, titles):
        return stem, stem, _NAMELESS
    if not halves:
        return stem, _without_program(stem, stems), ""
    # A title is shared by the class, or has a title's words; a name has capitals and no digits.
    first, last = (
        (_is_title(half, titles), seen[half] > len(stems), *_unlike_a_name(half, titles))
        for half in halves
    )
    name = halves[0] if first < last else halves[1]
    name = f"{name} ({copy})" if copy else name
    return name, name, _EITHER_SIDE if first == last else ""


def _is_title(text: str, titles: frozenset[str]) -> bool:
    words = words_of(text)
    has_title = any(word in titles for word in words)
    return has_title and all(word in titles or word.isdigit() for word in words)


def _unlike_a_name(text: str, titles: frozenset[str]) -> tuple[bool, bool, bool]:
    return (
        any(word in titles or word.isdigit() for word in words_of(text)),
        text[0].islower() or text.split()[-1][0].islower(),
        " " not in text,
    )


def _without_program(stem: str, stems: Collection[str]) -> str:
    """The rest of a name that begins or ends with a program's."""
    for program in stems:
        pattern = rf"^{re.escape(program)}[-_ .]+|[-_ .]+{re.escape(program)}$"
        rest = re.sub(pattern, "", stem, flags=re.IGNORECASE)
        if rest and rest != stem:
            return rest
    return stem
