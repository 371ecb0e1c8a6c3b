"""Finds the student whom a teacher has named."""

from unicodedata import normalize

from grader.model.errors import GraderError, nearest
from grader.model.result import Result, StudentResult
from grader.model.wording import listed, printable


def student_named(result: Result, name: str) -> StudentResult:
    """The student whom `name` means: by the name of their page, their name or their number."""
    for label in ("key", "name", "platform_id"):
        found = [each for each in result.students if _same(getattr(each, label), name)]
        if len(found) == 1:
            return found[0]
        if found:
            keys = listed((f'"{each.key}"' for each in found), "or")
            raise GraderError(printable(f'More than one student is "{name}": give {keys}.'))
    guess = nearest(name, (each.name for each in result.students))
    hint = f' Did you mean "{guess}"?' if guess else ""
    raise GraderError(printable(f'No student called "{name}" was marked.{hint}'))


def _same(one: str, other: str) -> bool:
    words = [normalize("NFC", text).casefold().split() for text in (one, other)]
    return bool(words[0]) and words[0] == words[1]
