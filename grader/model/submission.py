"""Whose work was found, and which file is which program."""

from pathlib import Path

from msgspec import Struct


class ProgramProfile(Struct, frozen=True):
    """What one of a paper's programs is recognised by."""

    paper: str
    program: str
    file_name: str
    subroutines: frozenset[str]
    variables: frozenset[str]
    #: Prompts and messages; `{}` stands for a part that varies.
    messages: tuple[str, ...]
    #: The paper runs it from the top, and does not only call its subroutines.
    is_run: bool = True
    #: Answers to other tasks may well be like it, so a mere likeness does not choose its paper.
    is_commonplace: bool = False


class SubmittedFile(Struct, frozen=True):
    #: The name that the student gave it, with `/` between folders inside their work.
    name: str
    #: Where to read it, which for a zip's member or a notebook's code is a temporary folder.
    path: Path
    #: Where the user would look for it, such as `download.zip/ada/guess.py`.
    shown: str


class Writing(Struct, frozen=True):
    """Something handed in that only a person can mark, such as a written answer."""

    name: str
    shown: str
    #: Empty where its words cannot be taken out, as for a picture.
    text: str
    #: None for a picture, which is never opened.
    path: Path | None
    size: int


class Submission(Struct, frozen=True):
    """One student's work."""

    name: str
    #: Unique in the class, safe as a file name, and the same when others hand in later.
    key: str
    #: The file that is each program, by the program's name in the paper.
    programs: dict[str, SubmittedFile]
    #: The student's other files, which their programs may import or open.
    others: tuple[SubmittedFile, ...] = ()
    #: The student's number or user name in Moodle, Canvas or Blackboard.
    platform_id: str = ""
    #: Sentences for the teacher, such as which attempt was taken.
    notes: tuple[str, ...] = ()
    #: Why the teacher should check whose work this is, or that the right file was taken.
    doubt: str = ""
    #: Programs that were handed in but cannot surely be marked, such as an answer in another
    #: language: a sentence for the teacher, by the program's name. One may be in `programs` too.
    referred: dict[str, str] = {}
    writings: tuple[Writing, ...] = ()
    #: Other files that could as well be a program, by the program's name.
    rivals: dict[str, tuple[SubmittedFile, ...]] = {}


class Skipped(Struct, frozen=True):
    """A file that was passed over."""

    path: str
    reason: str


class Intake(Struct, frozen=True):
    """Everything found under the paths given."""

    paper: str
    is_class: bool
    students: tuple[Submission, ...]
    skipped: tuple[Skipped, ...] = ()
