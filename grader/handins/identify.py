"""Tells which program each file is, by its name and then by what it holds, and so which paper."""

import re
from collections.abc import Collection, Sequence

from grader.handins import contents
from grader.handins.names import stem_of, words_of
from grader.handins.profiles import Likeness
from grader.handins.records import Certainty, File, fingerprint
from grader.model.errors import GraderError
from grader.model.submission import ProgramProfile
from grader.model.wording import listed
from grader.python.source import glance

#: Evidence is a text's likeness, and a bonus for a telling file name.
_SURE = 0.8
_LIKELY = 0.42
_NAME_BONUS = 0.42
#: A rival with this share of the best evidence, or more, is real doubt.
_CLOSE = 0.85
_NOT_WORK = re.compile(
    r"readme|licen[cs]e|requirements|instructions|index|notes|__init__|conftest"
    r"|.*(?:mark[ _-]?scheme|question[ _-]?paper|class[ _-]?list).*",
    re.IGNORECASE,
)

Fits = tuple[ProgramProfile, ...]


def stems_of(profiles: Sequence[ProgramProfile]) -> set[str]:
    """The programs' expected names, without endings."""
    return {stem_of(profile.file_name).casefold() for profile in profiles}


def identify(
    files: Sequence[File],
    profiles: Sequence[ProgramProfile],
    likeness: Likeness,
    starters: Collection[str],
) -> None:
    """Fills in what each file is. `starters` are the texts handed out for students to change."""
    untouched = set(map(fingerprint, starters))
    for file in files:
        if file.name and not file.problem:
            contents.read(file)
        if file.form == "other":
            continue
        if file.form == "code" and fingerprint(file.text) in untouched:
            file.form = "starter"
        stem = file.stem.casefold()
        named = tuple(each for each in profiles if stem_of(each.file_name).casefold() == stem)
        if len(named) != 1 and not is_test(file):
            file.fits, file.certainty = by_contents(file.text, likeness, file.stem)
        if named:
            file.fits = tuple(each for each in named if each in file.fits) or named
            file.certainty = Certainty.NAMED


def by_contents(text: str, likeness: Likeness, stem: str = "") -> tuple[Fits, Certainty]:
    """The programs that `text` may be, and how certain that is."""
    evidence = {
        profile: score + _NAME_BONUS * _mentions(stem, stem_of(profile.file_name))
        for profile, score in likeness.of(text).items()
    }
    evidence = {it: own for it, own in evidence.items() if own >= _SURE or not it.is_commonplace}
    best = max(evidence.values(), default=0)
    if best < _LIKELY:
        return (), Certainty.NONE
    fits = tuple(profile for profile in evidence if evidence[profile] >= _CLOSE * best)
    return fits, Certainty.SURE if best >= _SURE else Certainty.LIKELY


def is_test(file: File) -> bool:
    return bool({"test", "tests"} & set(words_of(file.name))) and glance.holds_tests(file.text)


def may_be_work(file: File) -> bool:
    """Whether a file that is like no program could be an answer all the same."""
    return not (file.other_paper or _NOT_WORK.fullmatch(file.stem) or is_test(file))


def paper_of(files: Sequence[File], papers: Collection[str]) -> str | None:
    """The one of `papers` that most files answer, or None if none does. A tie is an error."""
    voters = [file for file in files if file.is_candidate] or files
    votes = {
        paper: own
        for paper in sorted(papers)
        if (own := [(file, fit) for file in voters for fit in file.fits if fit.paper == paper])
    }
    if len(papers) == 1 or not votes:
        return next(iter(papers)) if len(papers) == 1 else None

    def support(paper: str) -> tuple[int, ...]:
        """Answers count first, since everybody may hold another paper's starter files."""
        firm = [file for file, _ in votes[paper] if file.certainty >= Certainty.SURE]
        answers = [file.certainty for file in firm if file.form == "code"]
        return len(answers), sum(answers), len(firm), len(votes[paper])

    best = max(map(support, votes))
    leaders = [own[0] for paper, own in votes.items() if support(paper) == best]
    if len(leaders) > 1:
        either = listed(
            (f"{it.paper} ({f.inner_path} could be its {it.file_name})" for f, it in leaders), "or"
        )
        raise GraderError(f"This could be work for {either}. Say which paper with --paper.")
    return leaders[0][1].paper


def refuse_other_papers(files: Sequence[File], paper: str) -> None:
    """Raises GraderError if -q chose `paper`, but the only answers are to another."""
    answers = [file for file in files if file.is_candidate and file.form == "code"]
    if any(fit.paper == paper for file in answers for fit in file.fits):
        return
    for file in answers:
        if file.certainty >= Certainty.SURE:
            raise GraderError(
                f"{file.inner_path} is work for {file.fits[0].paper}, but the question asked for "
                f"is in {paper}. Check -q, or give --paper."
            )


def keep_to(profiles: Sequence[ProgramProfile], files: Sequence[File]) -> None:
    """Forgets other papers' programs. Where this paper has only one, any code is that one."""
    for file in files:
        fits = tuple(profile for profile in file.fits if profile in profiles)
        if file.fits and not fits:
            if file.certainty >= Certainty.SURE:
                file.other_paper = file.fits[0].paper
            file.certainty = Certainty.NONE
        file.fits = fits
        if not fits and len(profiles) == 1 and file.form == "code" and may_be_work(file):
            file.fits, file.certainty = tuple(profiles), Certainty.ASSUMED


def _mentions(stem: str, program: str) -> bool:
    """Whether a file's name holds the program's, perhaps as the start of a longer word."""
    words, wanted = words_of(stem), "".join(words_of(program))
    if len(wanted) < 4 or wanted[-1].isdigit():
        size = len(words_of(program))
        return any("".join(words[at : at + size]) == wanted for at in range(len(words)))
    return any("".join(words[at:]).startswith(wanted) for at in range(len(words)))
