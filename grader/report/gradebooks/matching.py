"""Finding each marked student's row on the teacher's sheet, without ever guessing."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence

from msgspec import Struct

from grader.model.result import StudentResult
from grader.report.gradebooks.layouts import Entry

_ANONYMOUS = {"participant", "anon", "anonymous", "student"}


class Match(Struct, frozen=True):
    """A student's row or, if there is no sure one, the reason."""

    student: StudentResult
    entry: Entry | None = None
    problem: str = ""


def match_students(students: Sequence[StudentResult], entries: Sequence[Entry]) -> list[Match]:
    """By number and then by name. No row is given to two students."""
    by_number: defaultdict[str, list[Entry]] = defaultdict(list)
    by_name: defaultdict[str, list[Entry]] = defaultdict(list)
    for entry in entries:
        if entry.platform_id:
            by_number[entry.platform_id].append(entry)
        for form in _forms(entry):
            by_name[form].append(entry)
    numbers_agree = any(student.platform_id in by_number for student in students)
    matches = []
    for student in students:
        named = by_name.get(_form(student.name)) or by_name.get(_login(student), [])
        if numbered := by_number.get(student.platform_id):
            matches.append(_by_number(student, numbered, named))
        else:
            matches.append(_by_name(student, named, numbers_agree))
    claims = Counter(match.entry for match in matches)
    return [
        Match(match.student, problem="more than one piece of work fits the same row")
        if match.entry and claims[match.entry] > 1
        else match
        for match in matches
    ]


def _by_number(student: StudentResult, entries: list[Entry], named: list[Entry]) -> Match:
    if len(entries) > 1:
        return Match(student, problem="the same number is on more than one row")
    # A team's number, or another service's, can equal some student's by chance.
    if named and entries[0] not in named:
        return Match(student, problem="the number fits one row and the name another")
    if not named and _strangers(student.name, entries[0].name):
        return Match(student, problem="the row with that number has quite another name")
    return Match(student, entries[0])


def _by_name(student: StudentResult, entries: list[Entry], numbers_agree: bool) -> Match:
    if not entries:
        return Match(student, problem="no row has that name or number")
    if len(entries) > 1:
        return Match(student, problem="the name fits more than one row")
    # Where classmates' numbers are on the sheet, another number means a namesake.
    if numbers_agree and student.platform_id and entries[0].platform_id:
        return Match(student, problem="the row with that name has another number")
    return Match(student, entries[0])


def _words(name: str) -> list[str]:
    """A name without case, accents, punctuation or a closing "(2)" that tells namesakes apart."""
    letters = unicodedata.normalize("NFKD", re.sub(r"\([^()]*\)\s*$", "", name)).casefold()
    return re.findall(r"[^\W_]+", "".join(c for c in letters if not unicodedata.combining(c)))


def _form(name: str) -> str:
    return "".join(_words(name))


def _login(student: StudentResult) -> str:
    """Blackboard's user name. A bare number is the service's own, and no school's."""
    return "" if student.platform_id.isdecimal() else _form(student.platform_id)


def _forms(entry: Entry) -> set[str]:
    """The ways in which a student's work may be named: "adabyron", "byronada" or the login."""
    words = _words(entry.name)
    turned = {"".join(words[start:] + words[:start]) for start in range(len(words))}
    return (turned | {_form(alias) for alias in entry.aliases}) - {""}


def _strangers(one: str, other: str) -> bool:
    """Whether two names have no part in common. Only plain letters survive every encoding."""
    ours, theirs = (
        [word for word in _words(name) if re.fullmatch("[a-z]{2,}", word)] for name in (one, other)
    )
    if not ours or not theirs or _ANONYMOUS.intersection(ours + theirs):
        return False
    return not (
        any(word in "".join(theirs) for word in ours)
        or any(word in "".join(ours) for word in theirs)
    )
