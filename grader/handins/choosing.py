"""Chooses the file to mark for each of one student's programs."""

import re
from collections.abc import Collection, Sequence

from msgspec import Struct

from grader.handins import contents, spares
from grader.handins.names import kind_of, stem_of, words_of
from grader.handins.recognition import Recogniser
from grader.handins.records import Certainty, File
from grader.model.errors import GraderError
from grader.model.submission import ProgramProfile
from grader.model.wording import listed

_LATER_WORDS = frozenset({"final", "new", "latest", "fixed", "finished", "complete", "updated"})
_MOST_NAMED = 5


class Choice(Struct):
    programs: dict[str, File]
    notes: list[str]
    doubts: list[str]


class Chooser:
    """In a class, doubt is recorded for the teacher; for one student, it is an error."""

    def __init__(
        self,
        profiles: Sequence[ProgramProfile],
        recogniser: Recogniser,
        wanted: Collection[str],
        is_class: bool,
    ) -> None:
        self._profiles = profiles
        self._recogniser = recogniser
        self._asked = [each for each in profiles if not wanted or each.program in wanted]
        self._is_class = is_class

    def choose(self, files: Sequence[File], expected: Collection[ProgramProfile]) -> Choice:
        """`expected` holds the programs that classmates handed in."""
        choice = Choice({}, [], [])
        for profile in self._profiles:
            rivals = [file for file in files if file.is_candidate and file.fits == (profile,)]
            if rivals:
                self._choose_among(rivals, profile, choice)
        for file in files:
            if file.is_candidate and len(file.fits) > 1:
                self._by_elimination(file, choice)
        missing = [each for each in self._asked if each.program not in choice.programs]
        missing = [each for each in missing if each in expected] if expected else missing
        if missing:
            self._look_again(files, missing, choice)
        return choice

    def _choose_among(self, rivals: list[File], profile: ProgramProfile, choice: Choice) -> None:
        if len(rivals) > 1:
            rivals = sorted(spares.without_helpers(rivals), key=_preference, reverse=True)
        best = choice.programs[profile.program] = rivals[0]
        if profile not in self._asked:
            return
        differing = [
            file
            for file in rivals[1:]
            if file.fingerprint != best.fingerprint
            and file.form == "code"
            and file.certainty >= min(best.certainty, Certainty.SURE)
            and spares.is_backup(file) <= spares.is_backup(best)
        ]
        equals = [file for file in differing if _standing(file) == _standing(best)]
        if equals and not self._is_class:
            raise GraderError(
                f"{_names([best, *equals])} could each be {profile.file_name}. "
                "Give the one to mark by name."
            )
        if differing:
            choice.doubts.append(
                f"{best.inner_path} was marked, but {_names(differing, 'or')} "
                f"could also be {profile.file_name}."
            )
        elif best.certainty == Certainty.LIKELY and best.form == "code":
            choice.notes.append(
                f"{best.inner_path} was taken to be {profile.file_name}, which it is most like."
            )

    def _by_elimination(self, file: File, choice: Choice) -> None:
        """A file that is as much like one program as another is the one that is lacking."""
        lacking = [each for each in file.fits if each.program not in choice.programs]
        lacking = [each for each in lacking if each in self._asked]
        if not lacking or (len(lacking) > 1 and file.form != "code"):
            return
        either = f"{file.inner_path} could be {listed((each.file_name for each in lacking), 'or')}."
        if len(lacking) == 1:
            choice.programs[lacking[0].program] = file
            choice.notes.append(f"{file.inner_path} was taken to be {lacking[0].file_name}.")
        elif self._is_class:
            choice.doubts.append(f"{either} Rename it to have it marked.")
        else:
            raise GraderError(f"{either} Rename it, or say which question it answers with -q.")

    def _look_again(
        self, files: Sequence[File], missing: list[ProgramProfile], choice: Choice
    ) -> None:
        """Whether a program that seems not to have been handed in is there after all."""
        imported = {name for file in files for name in file.imports}
        unknown = [
            file
            for file in files
            if not (file.fits or file.problem or file.superseded or file.other_paper)
            and (_is_program(file) or (file.given_by_name and file.form == "stand-in"))
            and (stem_of(file.name) not in imported or file.given_by_name)
        ]
        if len(missing) == len(unknown) == 1 and not choice.programs:
            choice.programs[missing[0].program] = unknown[0]
            if self._is_class and unknown[0].form == "code":
                choice.doubts.append(
                    f"{unknown[0].inner_path} is not much like {missing[0].file_name}, "
                    "but was marked because there is nothing else."
                )
            return
        if self._is_class and (code := [file for file in unknown if file.form == "code"]):
            names = listed((each.file_name for each in missing), "or")
            choice.doubts.append(
                f"{_names(code)} could not be recognised. To have one marked, rename it {names}."
            )
        for profile in missing:
            choice.doubts += self._elsewhere(files, profile, choice)[:1]
        if self._is_class and not choice.programs and not choice.doubts:
            choice.doubts += [
                f"{file.inner_path.rstrip('/') or 'The folder'} could not be marked. {reason}"
                for file in files
                if (reason := _obstacle(file))
            ][:1]

    def _elsewhere(
        self, files: Sequence[File], profile: ProgramProfile, choice: Choice
    ) -> list[str]:
        earlier = [
            f"{file.inner_path} was not marked. {file.superseded}"
            for file in files
            if file.superseded and profile in file.fits
        ]
        misnamed = [
            f"{file.inner_path} was marked as its name says, but it reads like {profile.file_name}."
            for file in choice.programs.values()
            if file.certainty == Certainty.NAMED and self._reads_like(file, profile)
        ]
        return earlier + misnamed

    def _reads_like(self, file: File, profile: ProgramProfile) -> bool:
        if file.form != "code" or not self._is_class:
            return False
        try:
            text = contents.text_of(file)
        except OSError:
            return False
        return self._recogniser.by_contents(text) == ((profile,), Certainty.SURE)


def _is_program(file: File) -> bool:
    return file.form == "code" or kind_of(file.name) == "python"


def _obstacle(file: File) -> str:
    if file.other_paper:
        return f"It is work for {file.other_paper}."
    return file.problem or ("It is not a zip." if kind_of(file.name) == "archive" else "")


def _standing(file: File) -> tuple[int, bool, Certainty, bool, int]:
    """Files of equal standing cannot be told apart without guessing."""
    is_firm = file.certainty > Certainty.LIKELY
    worth = {"code": 5 if is_firm else 2, "stand-in": 4 if is_firm else 1, "starter": 3}
    depth = len(file.parts) if file.certainty == Certainty.NAMED else 0
    is_python = kind_of(file.name) == "python"
    return worth.get(file.form, 0), not spares.is_backup(file), file.certainty, is_python, -depth


def _preference(file: File) -> tuple[object, ...]:
    """Dates are left out: copying changes them, and the same files must get the same marks."""
    path = file.inner_path
    is_later = bool(_LATER_WORDS.intersection(words_of(path)))
    numbers = [int(number) for number in re.findall(r"[0-9]{1,9}", path)]
    upload = file.attempt.number if file.attempt and file.attempt.is_one_file else 0
    return _standing(file), upload, is_later, numbers, file.size, -len(path), path


def _names(files: Sequence[File], joiner: str = "and") -> str:
    names = [file.inner_path for file in files]
    if len(set(names)) < len(names):
        names = [file.submitted().shown for file in files]
    if len(names) > _MOST_NAMED + 1:
        names[_MOST_NAMED:] = [f"{len(names) - _MOST_NAMED:,} more"]
    return listed(names, joiner)
