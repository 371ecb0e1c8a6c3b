"""Tells which program a file is, by its name and then by what it holds."""

from collections.abc import Collection, Sequence
from functools import cached_property

from grader.handins import contents
from grader.handins.likeness import Likeness
from grader.handins.names import kind_of, stem_of, words_of
from grader.handins.records import Certainty, File, Form
from grader.model.submission import ProgramProfile

#: Evidence is a text's likeness, and a bonus for a telling file name.
_SURE = 0.8
_LIKELY = 0.42
_NAME_BONUS = 0.42
#: A rival with this share of the best evidence, or more, is real doubt.
_CLOSE = 0.85

Verdict = tuple[tuple[ProgramProfile, ...], Certainty]


class Recogniser:
    """`starters` are the texts of files that are handed out for students to change."""

    def __init__(self, profiles: Sequence[ProgramProfile], starters: Collection[str]) -> None:
        self._profiles = profiles
        self._starters = {contents.fingerprint(text) for text in starters}
        self._by_stem: dict[str, tuple[ProgramProfile, ...]] = {}
        for profile in profiles:
            stem = stem_of(profile.file_name).casefold()
            self._by_stem[stem] = (*self._by_stem.get(stem, ()), profile)

    @property
    def stems(self) -> Collection[str]:
        """The programs' expected names, without endings."""
        return self._by_stem.keys()

    @cached_property
    def _likeness(self) -> Likeness:
        return Likeness(self._profiles)

    def examine(self, file: File) -> None:
        """Fills in what `file` is."""
        if file.problem or not file.name:
            return
        file.form, text = self._read(file)
        if file.form == "other":
            return
        if file.form != "stand-in":
            file.fingerprint = contents.fingerprint(text)
            file.imports = contents.imports_of(text)
            if file.fingerprint in self._starters and file.form == "code":
                file.form = "starter"
        named = self._by_stem.get(stem_of(file.name).casefold(), ())
        if len(named) > 1:
            fits, _ = self.by_contents(text)
            named = tuple(profile for profile in named if profile in fits) or named
        if named:
            file.fits, file.certainty = named, Certainty.NAMED
        else:
            file.fits, file.certainty = self.by_contents(text, file.name)

    def by_contents(self, text: str, name: str = "") -> Verdict:
        """The programs that `text` may be, and how certain that is."""
        words = words_of(stem_of(name))
        evidence = {
            profile: likeness + _NAME_BONUS * _mentions(words, stem_of(profile.file_name))
            for profile, likeness in self._likeness.of(text).items()
        }
        best = max(evidence.values(), default=0)
        if best < _LIKELY:
            return (), Certainty.NONE
        fits = tuple(profile for profile in evidence if evidence[profile] >= _CLOSE * best)
        return fits, Certainty.SURE if best >= _SURE else Certainty.LIKELY

    def _read(self, file: File) -> tuple[Form, str]:
        kind = kind_of(file.name)
        if kind == "document":
            return "stand-in", contents.text_of_document(file)
        if kind not in ("python", "text") and not file.given_by_name:
            return "other", ""
        try:
            text = contents.text_of(file)
        except OSError:
            # Whoever reads it as a program says why it cannot be opened.
            return "code" if kind == "python" else "other", ""
        if contents.is_saved_shell(text):
            return "stand-in", text
        if kind == "python":
            return "blank" if contents.is_blank(text) else "code", text
        return "code" if contents.reads_as_code(text) else "other", text


def _mentions(words: list[str], stem: str) -> bool:
    """Whether a file's name holds the program's, perhaps as the start of a longer word."""
    wanted = "".join(words_of(stem))
    if len(wanted) < 4 or wanted[-1].isdigit():
        size = len(words_of(stem))
        return any("".join(words[at : at + size]) == wanted for at in range(len(words)))
    return any("".join(words[at:]).startswith(wanted) for at in range(len(words)))
