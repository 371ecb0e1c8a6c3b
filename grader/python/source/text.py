"""A program's text, once it has been read from a file."""

from msgspec import Struct


class SourceProblem(Struct, frozen=True):
    """Why a file cannot be run."""

    #: A short name for the kind of problem, such as "syntax" or "word document". With
    #: "newer python" nothing is known to be wrong: this Python is too old to run the file.
    kind: str
    #: The cause, as a sentence for the student.
    reason: str
    #: The cure.
    advice: str = ""
    line: int | None = None


class SourceText(Struct, frozen=True):
    name: str
    #: As the student wrote it, decoded, with "\n" line ends. Empty if it is not text.
    text: str
    #: Python 3 with the same line numbers. With a syntax error it is as near as we can get.
    python3: str
    #: It needs Python 2's built-ins, and the result says so.
    python2: bool = False
    problem: SourceProblem | None = None
