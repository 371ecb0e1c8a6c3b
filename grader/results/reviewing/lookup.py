"""Finds the student, question or point that a teacher has named."""

from collections.abc import Callable
from unicodedata import combining, normalize

from grader.model.errors import GraderError, nearest, suggestion
from grader.model.result import Result, StudentResult
from grader.model.wording import listed, printable


def student_named(result: Result, name: str) -> StudentResult:
    """By the name of their page, their name, their number or whole words of their name."""
    typed = plain_words(name)
    tests: tuple[Callable[[StudentResult], bool], ...] = (
        lambda each: each.key == name,
        lambda each: plain_words(each.name) == typed,
        lambda each: typed in (plain_words(each.key), plain_words(each.platform_id)),
        lambda each: _is_part_of(typed, plain_words(each.name)),
    )
    for fits in tests if typed else tests[:1]:
        found = list(filter(fits, result.students))
        if len(found) == 1:
            return found[0]
        if found:
            keys = listed((f'"{each.key}"' for each in found[:20]), "or")
            raise GraderError(printable(f'More than one student is "{name}": give {keys}.'))
    names = [each.name for each in result.students]
    holders = (it for it in names if typed and "".join(typed) in "".join(plain_words(it)))
    guess = nearest(name, names) or next(holders, None)
    hint = f' Did you mean "{guess}"?' if guess else ""
    raise GraderError(printable(f'No student called "{name}" was marked.{hint}'))


def _is_part_of(typed: list[str], name: list[str]) -> bool:
    """Whole words, perhaps with initials. "ben" is no part of "Reuben"."""
    initials = {word[0] for word in name}
    return not set(typed).isdisjoint(name) and set(typed) <= {*name, *initials}


def question_named(result: Result, name: str) -> str:
    known = {each.question: None for student in result.students for each in student.questions}
    for question in known:
        if name.casefold() in (question.casefold(), f"q{question.casefold()}"):
            return question
    raise GraderError(f'There is no question "{name}". {suggestion(name, known)}')


def check_point(result: Result, name: str) -> None:
    questions = (each for student in result.students for each in student.questions)
    known = {point.id: None for each in questions for point in each.graded_points}
    if name not in known:
        raise GraderError(f'There is no point "{name}". {suggestion(name, known)}')


def plain_words(text: str) -> list[str]:
    """Without case, accents or commas."""
    letters = "".join(each for each in normalize("NFKD", text) if not combining(each))
    return letters.casefold().replace(",", " ").split()
