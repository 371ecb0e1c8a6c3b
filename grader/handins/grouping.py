"""Decides whether files are one student's or a class's."""

import os
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from grader.handins import spares
from grader.handins.names import key_for, kind_of, stem_of, tidy
from grader.handins.records import Certainty, File, HandIn, Owner
from grader.model.submission import ProgramProfile


class Given(Struct):
    """A path that the user gave, and the files under it."""

    path: Path
    files: list[File]

    @property
    def is_file(self) -> bool:
        return self.files[0].given_by_name

    @property
    def name(self) -> str:
        name = own_name(self.path)
        return name if self.path.is_dir() else stem_of(name)


def is_class(files: Sequence[File]) -> bool:
    owners = {file.owner for file in files if file.owner}
    unowned = [file for file in files if not file.owner]
    # Work that a teacher has added to a download of one is a second student's.
    owned_programs = {file.fits for file in files if file.owner and file.is_candidate}
    is_added = any(file.form == "code" and file.fits in owned_programs for file in unowned)
    return len(owners) > 1 or is_added or has_a_program_twice(unowned)


def has_a_program_twice(files: Sequence[File]) -> bool:
    """Backups, helper modules, starter files and stand-ins beside an answer do not count."""
    by_program: defaultdict[ProgramProfile, list[File]] = defaultdict(list)
    for file in files:
        if file.is_candidate and len(file.fits) == 1:
            by_program[file.fits[0]].append(file)
    return any(_is_twice(copies) for copies in by_program.values() if len(copies) > 1)


def _is_twice(copies: list[File]) -> bool:
    stems = {spares.core_of(file) for file in copies if not spares.is_backup(file)}
    copies = [file for file in copies if not spares.is_backup_of(file, stems)]
    copies = spares.without_helpers(copies)
    # Any copy at all in a folder of its own is somebody's, even an empty one.
    folders = {
        file.parts[0] if len(file.parts) > 1 else file.path.parent
        for file in copies
        if len(file.parts) > 1 or (file.given_by_name and file.certainty == Certainty.NAMED)
    }
    if len(folders) > 1:
        return True
    answers = [file for file in copies if file.form == "code"]
    named = [file for file in answers if file.certainty == Certainty.NAMED and len(file.parts) == 1]
    if named:
        answers = [
            file
            for file in answers
            if file.certainty > Certainty.LIKELY and not _is_zipped_copy(file, named[0])
        ]
    elif sum(file.form in ("blank", "starter") and not file.given_by_name for file in copies) < 2:
        return len(answers) > 1
    return len(answers if named else copies) > 1


def _is_zipped_copy(file: File, original: File) -> bool:
    return kind_of(file.parts[0]) == "zip" and file.fingerprint == original.fingerprint


def one_student(given: Sequence[Given]) -> HandIn:
    files = [file for each in given for file in each.files]
    owners = {file.owner for file in files if file.owner}
    if len(owners) == 1:
        return HandIn(owners.pop(), files)
    name = given[0].name
    if len(given) > 1:
        name = own_name(given[0].path.parent) or name
    return HandIn(Owner(name, key_for(name)), files)


def own_name(path: Path) -> str:
    return tidy(os.path.basename(os.path.abspath(path)))
