"""Chooses the file to mark for each of one student's programs, and says why not the others.

Work that is there but cannot surely be marked is referred to the teacher.
"""

import re
from collections.abc import Collection, Sequence

from msgspec import Struct
from msgspec.structs import replace

from grader.handins import companions
from grader.handins.identify import by_contents, is_test, may_be_work
from grader.handins.names import words_of
from grader.handins.profiles import Likeness
from grader.handins.records import Certainty, File, fingerprint
from grader.model.errors import GraderError
from grader.model.submission import ProgramProfile
from grader.model.wording import listed

_LATER_WORDS = frozenset({"final", "new", "latest", "fixed", "finished", "complete", "updated"})
_WORTH = {"code": 3, "document": 2, "starter": 1}
_MOST_NAMED = 5


class Choice(Struct):
    files: dict[ProgramProfile, File] = {}
    referred: dict[ProgramProfile, str] = {}
    rivals: dict[ProgramProfile, list[File]] = {}
    notes: list[str] = []
    doubts: list[str] = []

    def has_answer(self, profile: ProgramProfile) -> bool:
        return profile in self.files and self.files[profile].form in ("code", "document")


class Chooser(Struct, frozen=True):
    """In a class, doubt is recorded for the teacher; for one student, it is an error."""

    profiles: Sequence[ProgramProfile]
    likeness: Likeness
    #: The programs that are asked about or, failing that, handed in by anybody.
    expected: Sequence[ProgramProfile]
    is_class: bool

    def choose(self, files: Sequence[File]) -> Choice:
        choice = Choice()
        candidates = [file for file in files if file.is_candidate]
        for profile in self.profiles:
            if rivals := [file for file in candidates if file.fits == (profile,)]:
                self._choose_among(rivals, files, choice)
        for file in candidates:
            if len(file.fits) > 1:
                self._by_elimination(file, choice)
        for file in dict.fromkeys(choice.files.values()):
            self._share_out(file, choice)
        self._look_again(files, choice)
        for profile, file in choice.files.items():
            if file.flaw:
                choice.referred.setdefault(profile, file.flaw)
            elif file.is_recovered and profile not in choice.referred:
                choice.notes.append(f"The code for {profile.file_name} came from {file.name}.")
        return choice

    def _choose_among(self, rivals: list[File], files: Sequence[File], choice: Choice) -> None:
        best, (profile,) = max(rivals, key=_preference), rivals[0].fits
        entry = choice.files[profile] = _entry_to(best, files, profile)
        if profile not in self.expected:
            return
        differing = [
            file
            for file in sorted(rivals, key=_preference, reverse=True)
            if file.form == "code"
            and not (file is entry or file.is_imported or best in file.modules)
            and fingerprint(file.text) != fingerprint(best.text)
            and (file.certainty >= Certainty.SURE or best.certainty < Certainty.SURE)
            and (file.kind == "python" or best.kind != "python" or file.certainty > best.certainty)
            and companions.is_backup(file) <= companions.is_backup(best)
        ]
        equals = [file for file in differing if _standing(file) == _standing(best)]
        if equals and not self.is_class:
            raise GraderError(
                f"{_names([best, *equals])} could each be {profile.file_name}. "
                "Give the one to mark by name."
            )
        if differing:
            choice.rivals[profile] = [
                _entry_to(it, files, profile) for it in differing if not it.flaw
            ]
            choice.doubts.append(
                f"{entry.inner_path} was marked, but {_names(differing, 'or')} "
                f"could also be {profile.file_name}."
            )
        elif best.certainty == Certainty.LIKELY and best.form == "code" and len(self.profiles) > 1:
            choice.notes.append(
                f"{best.inner_path} was taken to be {profile.file_name}, which it is most like."
            )

    def _by_elimination(self, file: File, choice: Choice) -> None:
        """A file that is as much like one program as another is the one that is lacking."""
        lacking = [each for each in file.fits if each in self.expected and each not in choice.files]
        held = self.likeness.held_in(file.text, self.profiles)
        if len(lacking) == 1:
            choice.files[lacking[0]] = file
            choice.notes.append(f"{file.inner_path} was taken to be {lacking[0].file_name}.")
        elif len(held) > 1:
            choice.files.update({each: file for each in lacking if each in held})
        elif lacking and file.form == "code" and not self.is_class:
            raise GraderError(
                f"{file.inner_path} could be {_either(lacking)}. "
                "Rename it, or say which question it answers with -q."
            )

    def _share_out(self, file: File, choice: Choice) -> None:
        """A file that holds several programs is marked only if they come apart cleanly."""
        own = [each for each in self.profiles if choice.files.get(each) is file]
        lacking = [each for each in self.profiles if not choice.has_answer(each)]
        if file.form == "starter" or len(own) + len(lacking) < 2:
            return
        from grader.python.source.sections import programs_in

        texts = programs_in(file.text) if file.form == "code" else []
        pieces = {self._programs_of(text): text for text in texts if len(texts) > 1}
        found = set(self.likeness.held_in(file.text, self.profiles)).union(*pieces)
        held = own + [each for each in lacking if each in found and each not in own]
        if len(held) < 2:
            return
        is_clean = len(pieces) == len(texts) and all(len(each) == 1 for each in pieces)
        for profile in held:
            choice.files[profile] = file
            if is_clean and (profile,) in pieces:
                piece = pieces[(profile,)]
                choice.files[profile] = replace(file, text=piece, is_recovered=True, flaw="")
            elif profile.is_run or profile not in found:
                choice.referred[profile] = (
                    f"{file.inner_path} may hold {listed(each.file_name for each in held)}, which "
                    "cannot surely be told apart. Mark it yourself, or save a file for each."
                )

    def _programs_of(self, text: str) -> tuple[ProgramProfile, ...]:
        held = self.likeness.held_in(text, self.profiles)
        fits = by_contents(text, self.likeness)[0]
        return tuple(held or (each for each in fits if each in self.profiles))

    def _look_again(self, files: Sequence[File], choice: Choice) -> None:
        """Whether a program that seems not to have been handed in may be there after all."""
        missing = [each for each in self.expected if not choice.has_answer(each)]
        chosen = {file.path for file in choice.files.values()}
        left = [file for file in files if file.path not in chosen or file.problem]
        unknown = [
            file
            for file in left
            if len(file.fits) != 1 and file.form != "other" and not file.superseded
            if may_be_work(file) and not file.is_imported
        ]
        code = [file for file in unknown if file.form == "code"]
        if len(missing) == len(code or unknown) == 1 and not choice.files:
            only = choice.files[missing[0]] = (code or unknown)[0]
            if self.is_class and code and len(self.profiles) > 1 and not only.flaw:
                choice.doubts.append(
                    f"{only.inner_path} is not much like {missing[0].file_name}, "
                    "but was marked because there is nothing else."
                )
            return
        for profile in missing:
            if reason := _may_be_elsewhere(profile, code, left, bool(choice.files)):
                choice.referred[profile] = reason
                choice.doubts.append(reason)
        if not choice.files:
            others = [file for file in left if file.other_paper][:1]
            choice.doubts += [f"{it.inner_path} is work for {it.other_paper}." for it in others]


def why_skipped(file: File, choice: Choice, profiles: Sequence[ProgramProfile]) -> str:
    """`choice` is that for the student whom the file belongs to."""
    if file.problem or file.superseded:
        return file.problem or file.superseded
    if file.other_paper:
        return f"It is work for another paper. To mark it, use --paper {file.other_paper}."
    winner = next((choice.files[each] for each in file.fits if each in choice.files), None)
    instead = f" {winner.inner_path} was marked instead." if winner else ""
    if file.form == "starter":
        return f"It is the starter file, unchanged.{instead}"
    if file.form == "blank":
        return f"There is no code in it.{instead}"
    if winner and fingerprint(file.text) == fingerprint(winner.text):
        return f"It is an exact copy.{instead}"
    if winner:
        what = "a backup" if companions.is_backup(file) else "the same program"
        return f"It looks like {what}.{instead}"
    if file.flaw or is_test(file):
        return file.flaw or "It holds tests."
    if file.text:
        expected = _either(file.fits or profiles)
        return f"It was not recognised. If it is an answer, rename it {expected}."
    if file.kind == "archive":
        return "Only zips are opened. Unpack it, or hand it in as a .zip."
    if file.kind in ("text", "data") and file.size > companions.MOST_BYTES:
        return f"It is over {companions.MOST_BYTES // 1_000_000} MB, too big for a data file."
    return "It is not a Python program."


def why_nothing(where: str, files: Sequence[File], profiles: Sequence[ProgramProfile]) -> str:
    """The message for paths under which there is nothing to mark."""
    real = [file for file in files if file.name or file.problem]
    expected = _either(profiles)
    if not real:
        return f"There is nothing to mark in {where}: no {expected}, nor any other program."
    if len(real) == 1 and real[0].form in ("code", "blank") and not real[0].flaw:
        state = "has no code in it, so it" if real[0].form == "blank" else "was not recognised: it"
        return (
            f"{real[0].submitted().shown} {state} could be {expected}. "
            "Rename it, or say which question it answers with -q."
        )
    telling = min(real, key=lambda file: (not file.problem, file.form == "other"))
    reason = why_skipped(telling, Choice(), profiles)
    return f"Nothing in {where} looks like {expected}. {telling.submitted().shown}: {reason}"


def _may_be_elsewhere(
    profile: ProgramProfile, code: Sequence[File], left: Sequence[File], has_work: bool
) -> str:
    """A sentence about a file that could hold a missing program, if there is one."""
    if code:
        return f"{_names(code)} could not be recognised. If it is {profile.file_name}, rename it."
    for file in left:
        if file.superseded:
            could_be = profile in file.fits
        elif file.problem:
            could_be = file.kind not in ("picture", "data")
        else:
            # Beside a program, a document or a picture is most likely evidence of its testing.
            is_shown = file.form == "document" or file.kind == "picture"
            could_be = file.kind == "archive" or (is_shown and not has_work)
        if could_be:
            name = file.inner_path.rstrip("/") or "The folder"
            return f"{name} was not marked. {why_skipped(file, Choice(), [profile])}"
    return ""


def _entry_to(module: File, files: Collection[File], profile: ProgramProfile) -> File:
    """The file that starts a program, of which `module` may be only a part."""
    if not (module.is_imported and profile.is_run):
        return module
    from grader.python.source.sections import acts

    starters = [
        file
        for file in files
        if not (file.is_imported or file.superseded or is_test(file)) and _imports(file, module)
        if file.certainty < Certainty.NAMED or file.fits == (profile,)
    ]
    if acts(module.text):
        # It can be run as it is, and only gives way if nothing says that it is the program.
        is_named = module.certainty == Certainty.NAMED
        starters = [file for file in starters if file.fits == (profile,) and not is_named]
    return max(starters, key=lambda file: (file.stem == "main", _preference(file)), default=module)


def _imports(file: File, module: File) -> bool:
    reached = [file]
    for each in reached:
        reached += [it for it in each.modules if it not in reached]
    return module in reached


def _standing(file: File) -> tuple[int, bool, Certainty, bool, bool, int]:
    """Files of equal standing cannot be told apart without guessing."""
    depth = len(file.parts) if file.certainty == Certainty.NAMED else 0
    is_current = not companions.is_backup(file)
    is_python = file.kind == "python"
    return _WORTH.get(file.form, 0), is_current, file.certainty, is_python, not file.flaw, -depth


def _preference(file: File) -> tuple[object, ...]:
    """Dates are left out: copying changes them, and the same files must get the same marks."""
    path = file.inner_path
    is_later = bool(_LATER_WORDS.intersection(words_of(path)))
    numbers = [int(number) for number in re.findall(r"[0-9]{1,9}", path)]
    return _standing(file), is_later, numbers, file.size, -len(path), path


def _either(profiles: Sequence[ProgramProfile]) -> str:
    return listed(dict.fromkeys(profile.file_name for profile in profiles), "or")


def _names(files: Sequence[File], joiner: str = "and") -> str:
    names = [file.inner_path for file in files]
    if len(set(names)) < len(names):
        names = [file.submitted().shown for file in files]
    if len(names) > _MOST_NAMED + 1:
        names[_MOST_NAMED:] = [f"{len(names) - _MOST_NAMED:,} more"]
    return listed(names, joiner)
