"""Says why a file was passed over, and what would have it marked."""

from collections.abc import Mapping, Sequence

from grader.handins import companions, spares
from grader.handins.names import kind_of
from grader.handins.records import File
from grader.model.submission import ProgramProfile
from grader.model.wording import listed


def why_skipped(file: File, chosen: Mapping[str, File], profiles: Sequence[ProgramProfile]) -> str:
    """`chosen` holds the programs of the student that the file belongs to."""
    if file.problem or file.superseded:
        return file.problem or file.superseded
    if file.other_paper:
        return f"It is work for another paper. To mark it, use --paper {file.other_paper}."
    for profile in file.fits:
        if profile.program in chosen:
            return _outranked(file, chosen[profile.program])
    kind = kind_of(file.name)
    expected = listed((profile.file_name for profile in file.fits or profiles), "or")
    if not file.name:
        return "There is nothing in it."
    if file.form == "starter":
        return "It is the starter file, unchanged."
    if file.form == "blank":
        return "There is no code in it."
    if file.form == "stand-in":
        return f"It is {_stand_in(file)}, not a program. Save any code in it as a .py file."
    if file.form == "code":
        return f"It was not recognised. If it is an answer, rename it {expected}."
    if kind == "archive":
        return "Only zips are opened. Unpack it, or hand it in as a .zip."
    if kind in ("text", "data") and file.size > companions.MOST_BYTES:
        return f"It is over {companions.MOST_BYTES // 1_000_000} MB, too big for a data file."
    return "It is not a Python program."


def why_nothing(where: str, files: Sequence[File], profiles: Sequence[ProgramProfile]) -> str:
    """The message for paths under which there is nothing to mark."""
    real = [file for file in files if file.name or file.problem]
    expected = listed(dict.fromkeys(profile.file_name for profile in profiles), "or")
    if not real:
        return f"There is nothing to mark in {where}: no {expected}, nor any other program."
    if len(real) == 1 and real[0].form in ("code", "blank"):
        state = "has no code in it, so it" if real[0].form == "blank" else "was not recognised: it"
        return (
            f"{real[0].submitted().shown} {state} could be {expected}. "
            "Rename it, or say which question it answers with -q."
        )
    telling = min(real, key=lambda file: (not file.problem, file.form == "other"))
    reason = why_skipped(telling, {}, profiles)
    return f"Nothing in {where} looks like {expected}. {telling.submitted().shown}: {reason}"


def _outranked(file: File, winner: File) -> str:
    if file.form == "stand-in":
        what = f"It is {_stand_in(file)}"
    elif file.fingerprint == winner.fingerprint:
        what = "It is an exact copy"
    elif file.form == "starter":
        what = "It is the starter file, unchanged"
    elif file.form == "blank":
        what = "There is no code in it"
    elif spares.is_backup(file):
        what = "It looks like a backup or a test"
    else:
        what = "It looks like the same program"
    return f"{what}. {winner.inner_path} was marked instead."


def _stand_in(file: File) -> str:
    name = file.name.lower()
    if kind_of(name) != "document":
        return "a saved IDLE shell"
    for endings, what in (
        ((".doc", ".docx"), "a Word file"),
        ((".lnk", ".url", ".webloc", ".gdoc"), "a shortcut"),
        ((".ipynb",), "a notebook"),
        ((".pyc",), "compiled code"),
    ):
        if name.endswith(endings):
            return what
    return "a document"
