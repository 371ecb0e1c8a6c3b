"""Who is who across several results folders. Only an equal name, or the teacher, joins two."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from itertools import combinations
from pathlib import Path
from unicodedata import normalize

import msgspec
from msgspec import Struct

from grader.files import write_atomically
from grader.model.errors import GraderError, nearest
from grader.model.result import Result, StudentResult
from grader.results.reviewing.lookup import plain_words
from grader.results.storage.stored import read_stored

_ANSWERS_FILE = "names.json"
#: How alike two spellings of a name must be for the teacher to be asked.
_NEARLY = 0.85


class Person(Struct):
    #: The first is the one shown.
    names: list[str]
    #: By the position of the piece of work.
    work: dict[int, StudentResult]


class _Answers(Struct):
    format: int
    same: list[tuple[str, str]] = []
    different: list[tuple[str, str]] = []


class People:
    """The students of `results`, joined by the answers that are kept in `folder`."""

    def __init__(self, results: Sequence[Result], folder: Path) -> None:
        self._path = folder / _ANSWERS_FILE
        self._answers = read_stored(self._path, _Answers, 1) or _Answers(1)
        self._named = _by_name(results)

    def everyone(self) -> list[Person]:
        people = {name: Person([*each.names], {**each.work}) for name, each in self._named.items()}
        for pair in self._answers.same:
            one, other = (people.get(_form(name)) for name in pair)
            if one and other and one.work.keys().isdisjoint(other.work):
                one.names += other.names
                one.work |= other.work
                people |= dict.fromkeys(map(_form, other.names), one)
        distinct = {id(person): person for person in people.values()}
        return sorted(distinct.values(), key=lambda person: plain_words(person.names[0]))

    def questions(self) -> list[tuple[str, str]]:
        """Pairs of names that may be one person, which the teacher has not been asked about."""
        apart = {frozenset(map(_form, pair)) for pair in self._answers.different}
        people, blocks = self.everyone(), dict[str, list[int]]()
        pieces = len({piece for person in people for piece in person.work})
        for at, person in enumerate(people):
            for sign in set(_signs(person)) if len(person.work) < pieces else ():
                blocks.setdefault(sign, []).append(at)
        near = sorted({pair for block in blocks.values() for pair in combinations(block, 2)})
        return [
            (one.names[0], other.names[0])
            for one, other in ((people[first], people[second]) for first, second in near)
            if one.work.keys().isdisjoint(other.work) and _may_be_one(one, other)
            if not any({_form(a), _form(b)} in apart for a in one.names for b in other.names)
        ]

    def answer(self, one: str, other: str, *, is_same: bool) -> None:
        """Replaces any earlier answer about these two, and is kept for the next time."""
        known = [person.names[0] for person in self._named.values()]
        for name in (one, other):
            if _form(name) not in self._named:
                hint = f' Did you mean "{guess}"?' if (guess := nearest(name, known)) else ""
                raise GraderError(f'No student is called "{name}".{hint}')
        rows = {_form(name): person for person in self.everyone() for name in person.names}
        first, second = rows[_form(one)], rows[_form(other)]
        if is_same and first is not second and first.work.keys() & second.work.keys():
            raise GraderError(f"{one} and {other} each have marks for the same piece of work.")
        answers, pair = self._answers, {_form(one), _form(other)}
        for pairs in (answers.same, answers.different):
            pairs[:] = [each for each in pairs if set(map(_form, each)) != pair]
        (answers.same if is_same else answers.different).append((one, other))
        write_atomically(self._path, msgspec.json.format(msgspec.json.encode(answers)) + b"\n")


def _by_name(results: Sequence[Result]) -> Mapping[str, Person]:
    uses = (Counter(_form(_unnumbered(each)) for each in result.students) for result in results)
    shared = {name for counts in uses for name, count in counts.items() if count > 1}
    people: dict[str, Person] = {}
    for piece, result in enumerate(results):
        for student in result.students:
            name = _unnumbered(student)
            if _form(name) in shared:
                # Namesakes' keys may be handed out afresh for each piece of work.
                name += f" ({student.platform_id or f'{student.key} in piece {piece + 1}'})"
            else:
                name = student.name
            people.setdefault(_form(name), Person([name], {})).work[piece] = student
    return people


def _unnumbered(student: StudentResult) -> str:
    """Which namesake is "(2)" depends on who was marked first, so it does not say who they are."""
    return student.name if student.platform_id else re.sub(r" \(\d{1,2}\)$", "", student.name)


def _form(name: str) -> str:
    return " ".join(normalize("NFC", name).casefold().split())


def _parts(student: StudentResult) -> list[str]:
    return re.findall(r"[^\W\d_]+|\d+", " ".join(plain_words(student.name)))


def _signs(person: Person) -> Iterator[str]:
    """Two people with none of these in common are not compared."""
    for student in person.work.values():
        parts = _parts(student)
        numbers = [part for part in parts if part.isdigit()]
        yield from (f"{part[:3]} {numbers}" for part in parts)
        yield "".join(sorted("".join(parts)))
        if student.platform_id:
            yield f"#{student.platform_id}"


def _may_be_one(one: Person, other: Person) -> bool:
    return any(_alike(a, b) for a in one.work.values() for b in other.work.values())


def _alike(one: StudentResult, other: StudentResult) -> bool:
    if one.platform_id and one.platform_id == other.platform_id:
        return True
    fewer, more = sorted((_parts(one), _parts(other)), key=len)
    letters = "".join(fewer), "".join(more)
    return (
        sorted(letters[0]) == sorted(letters[1])
        or all(any(a.startswith(b) or b.startswith(a) for b in more) for a in fewer)
        or SequenceMatcher(None, *letters).ratio() >= _NEARLY
    )
