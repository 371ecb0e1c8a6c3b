"""Tells a student's answer from the backups, tests and helper modules that lie beside it."""

from collections import defaultdict
from collections.abc import Sequence

from grader.handins.contents import is_standard_module
from grader.handins.names import stem_of, words_of
from grader.handins.records import Certainty, File

_BACKUP_WORDS = frozenset(
    {"old", "older", "backup", "backups", "bak", "copy", "orig", "original", "previous", "draft"}
    | {"drafts", "archive", "skeleton", "skeletons", "starter", "template", "unmodified"}
)
_SIDE_FOLDERS = _BACKUP_WORDS | {"docs", "evidence", "screenshots", "tests", "build"}
_FILLERS = frozenset({"of", "my", "the", "v", "py", "python", "program", "code", "file", "files"})


def is_backup(file: File) -> bool:
    """Whether its name, or its folder's, says that this is not the copy to mark."""
    if file.certainty != Certainty.NAMED and _BACKUP_WORDS.intersection(words_of(file.name)):
        return True
    return any(_is_side_folder(folder) for folder in file.parts[:-1])


def is_backup_of(file: File, stems: set[str]) -> bool:
    """A stricter test, for when a wrong answer would lose a student who is called Old.

    `stems` holds the `core_of` each file that this could be a copy of.
    """
    if any(_is_side_folder(folder) for folder in file.parts[:-1]):
        return True
    if not is_backup(file):
        return False
    words = set(words_of(file.name))
    known = {word for profile in file.fits for word in words_of(profile.paper)}
    core = core_of(file)
    return core in stems or set(core.split()) <= known or "skeleton" in words


def core_of(file: File) -> str:
    """A file's name without numbers and the words that mark a copy."""
    return " ".join(word for word in _telling(stem_of(file.name)) if word not in _BACKUP_WORDS)


def without_helpers(candidates: Sequence[File]) -> list[File]:
    """Of files that resemble one program, those that are not just a part or a test of another."""
    if not any(file.imports for file in candidates):
        return list(candidates)
    modules: defaultdict[tuple[str, ...], list[File]] = defaultdict(list)
    for file in candidates:
        if not is_standard_module(stem_of(file.name)):
            modules[*file.parts[:-1], stem_of(file.name)].append(file)
    helpers = set()
    for file in candidates:
        for name in file.imports:
            for module in modules.get((*file.parts[:-1], *name.split(".")), ()):
                if module is not file:
                    is_test = file.name.lower().startswith("test")
                    leads = module.certainty == Certainty.NAMED or is_test
                    helpers.add(id(file if leads else module))
    return [file for file in candidates if id(file) not in helpers] or list(candidates)


def _telling(name: str) -> list[str]:
    return [word for word in words_of(name) if word not in _FILLERS and not word.isdigit()]


def _is_side_folder(name: str) -> bool:
    words = _telling(stem_of(name))
    return bool(words) and _SIDE_FOLDERS.issuperset(words)
