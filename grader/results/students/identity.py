"""Whose work has arrived: a student whom the register has, or a new one. It never guesses."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from itertools import chain, count

from msgspec import Struct

from grader.results.reviewing.lookup import plain_words
from grader.results.students.register import HandIn, Register, Student, is_under


class Arrival(Struct, frozen=True, eq=False):
    """One student's work in this marking, under the name that intake gave it."""

    name: str
    key: str
    platform_id: str
    hand_in: HandIn


class Batch(Struct, frozen=True):
    """All the work in one marking."""

    arrivals: Sequence[Arrival]
    is_class: bool
    #: The places of the paths that were given.
    places: Sequence[str]
    #: The programs that -q asked about, or None for all.
    programs: frozenset[str] | None = None


def bare_name(name: str) -> str:
    """A name without the "(2)" that tells namesakes apart."""
    return re.sub(r" \([^()]*\)$", "", name)


def identify(register: Register, batch: Batch) -> dict[Arrival, Student]:
    """The student for each arrival. New ones are added, and renamed ones take their new names."""
    matcher = _Matcher(register.students, batch)
    matcher.match()
    owners = matcher.owners
    renamed = [
        (arrival, student)
        for arrival, student in owners.items()
        if (batch.is_class or arrival.platform_id) and _form(arrival) != _form(student)
    ]
    for _, student in renamed:  # all first, since two may have changed places
        student.name = student.key = ""
    names = Names(register)
    for arrival, student in renamed:
        student.name, student.key = names.name_for(arrival), names.key_for(arrival.key, student.id)
    for arrival in batch.arrivals:
        if arrival not in owners:
            key = names.key_for(arrival.key)
            namesakes = tuple(each.id for each in matcher.namesakes(arrival))
            owners[arrival] = Student(
                id=key, name=names.name_for(arrival), key=key, namesakes=namesakes
            )
            register.students.append(owners[arrival])
        owners[arrival].platform_id = arrival.platform_id or owners[arrival].platform_id
    return {arrival: owners[arrival] for arrival in batch.arrivals}


class Names:
    """Gives out names and keys that nobody in the register has."""

    def __init__(self, register: Register) -> None:
        self._names = {student.name.casefold() for student in register.students}
        self._keys = {student.key for student in register.students}
        self._ids = {student.id for student in register.students}

    def name_for(self, someone: Arrival | Student) -> str:
        marks = chain(filter(None, [someone.platform_id]), count(2))
        names = chain([someone.name], (f"{bare_name(someone.name)} ({each})" for each in marks))
        name = next(each for each in names if each.casefold() not in self._names)
        self._names.add(name.casefold())
        return name

    def key_for(self, wanted: str, own_id: str = "") -> str:
        """A new student's key becomes their id, so it must not be anyone else's id either."""
        keys = chain([wanted], (f"{wanted}.{number}" for number in count(2)))
        free = (each for each in keys if each not in self._keys)
        key = next(each for each in free if own_id or each not in self._ids)
        self._keys.add(key)
        return key


class _Matcher:
    """Pairs arrivals with students, on the strongest evidence first."""

    def __init__(self, students: Sequence[Student], batch: Batch) -> None:
        self.owners: dict[Arrival, Student] = {}
        self._batch = batch
        self._left = {student.id: student for student in students}
        self._by_name: defaultdict[str, list[Student]] = defaultdict(list)
        for student in students:
            self._by_name[_form(student)].append(student)
        self._places = {file.place for each in batch.arrivals for file in each.hand_in.files}
        self._from_this_class = self._arrivals_from_this_class(students)

    def match(self) -> None:
        self._pair(lambda it: [(it.platform_id, _form(it))] if it.platform_id else [])
        self._pair(lambda it: [(_form(it), *each) for each in _sightings(it)])
        if not self._has_taken_a_class_place():
            self._pair_by_place()
        # The same files under another name, as after --owners.
        self._pair(_sightings)
        if not self._batch.is_class:  # a file marked by itself is named after the file
            self._pair(lambda it: [place for place, _ in _sightings(it)])
        # An anonymous download, and then a named one.
        self._pair(lambda it: [(it.platform_id, _code(it))] if it.platform_id else [])
        self._pair(lambda it: [(_form(it), _code(it))], self._from_this_class)
        self._pair(lambda it: [_form(it)], self._from_this_class)
        self._pair_renamed()

    def namesakes(self, arrival: Arrival) -> list[Student]:
        """Those who were here before and may be this new student."""
        found = {each.id: each for each in self._by_name[_form(arrival)]}
        if number := arrival.platform_id:
            found |= {id: each for id, each in self._left.items() if each.platform_id == number}
        # One whose own work is here too is another person, unless this came as late work does.
        is_late = arrival in self._from_this_class
        return [
            student
            for student in found.values()
            if (is_late or student.id in self._left) and _may_be(arrival, student)
        ]

    def _pair(
        self,
        signs: Callable[[Arrival | Student], Iterable[Hashable]],
        among: Collection[Arrival] | None = None,
    ) -> None:
        for arrival, student in self._pairs(signs, among, self._left.values()):
            self.owners[arrival] = self._left.pop(student.id)

    def _pairs(
        self,
        signs: Callable[[Arrival | Student], Iterable[Hashable]],
        among: Collection[Arrival] | None,
        students: Iterable[Student],
    ) -> list[tuple[Arrival, Student]]:
        """Each arrival and student who share a sign with each other, and with nobody else."""
        bearers: defaultdict[Hashable, list[Student]] = defaultdict(list)
        for student in students:
            for sign in signs(student):
                bearers[sign].append(student)
        fits = {
            arrival: {
                it.id for sign in signs(arrival) for it in bearers[sign] if _may_be(arrival, it)
            }
            for arrival in self._batch.arrivals
            if arrival not in self.owners and (among is None or arrival in among)
        }
        claims = Counter(id for ids in fits.values() for id in ids)
        return [
            (arrival, self._left[id])
            for arrival, ids in fits.items()
            for id in ids
            if len(ids) == claims[id] == 1
        ]

    def _pair_by_place(self) -> None:
        """A student who has handed in twice is met twice when both places are marked together."""
        for arrival in self._batch.arrivals:
            places = [place for place, _ in _sightings(arrival)]
            fits = [
                student
                for student in self._by_name[_form(arrival)]
                if _may_be(arrival, student) and not student.seen.keys().isdisjoint(places)
            ]
            if len(fits) == 1 and arrival not in self.owners:
                self.owners[arrival] = fits[0]
                self._left.pop(fits[0].id, None)

    def _pair_renamed(self) -> None:
        """Copied work is the same work too, so it must also have gone from where it was.

        Where others went as well, this is another batch in the same place.
        """
        gone = self._gone()
        pairs = self._pairs(lambda it: filter(None, [_code(it)]), None, gone)
        if len(pairs) == len(gone):
            for arrival, student in pairs:
                self.owners[arrival] = self._left.pop(student.id)

    def _gone(self) -> list[Student]:
        """Those whose programs lay where this marking looked, and are not there now."""
        gone = []
        for student in self._left.values():
            places = [file.place for file in student.latest.hand_in.in_role("program")]
            were_here = places and all(is_under(each, self._batch.places) for each in places)
            if were_here and self._places.isdisjoint(places):
                gone.append(student)
        return gone

    def _has_taken_a_class_place(self) -> bool:
        return bool(self._gone()) and not self._from_this_class

    def _arrivals_from_this_class(self, students: Sequence[Student]) -> set[Arrival]:
        """A name is evidence only if most of the names that came under the same path are known."""
        by_path: defaultdict[str, list[Arrival]] = defaultdict(list)
        for arrival in self._batch.arrivals:
            places = [file.place for file in arrival.hand_in.files[:1]]
            tops = (top for top in self._batch.places for it in places if is_under(it, [top]))
            by_path[next(tops, self._batch.places[0])].append(arrival)
        trusted: set[Arrival] = set()
        for arrivals in by_path.values():
            known = sum(bool(self._by_name[_form(each)]) for each in arrivals)
            if 2 * known > min(len(arrivals), max(len(students), 2)):
                trusted.update(arrivals)
        return trusted


def _form(someone: Arrival | Student) -> str:
    return " ".join(plain_words(bare_name(someone.name)))


def _may_be(arrival: Arrival, student: Student) -> bool:
    """Two numbers are two people."""
    return len({arrival.platform_id, student.platform_id} - {""}) < 2


def _sightings(someone: Arrival | Student) -> list[tuple[str, str]]:
    """Each place where their own work has been found, and the version that was there."""
    if isinstance(someone, Student):
        return list(someone.seen.items())
    # A module or data file may be one that the whole class shares.
    own = someone.hand_in.in_role("program", "rival", "writing")
    return [(file.place, file.version) for file in own]


def _code(someone: Arrival | Student) -> frozenset[str]:
    hand_in = someone.latest.hand_in if isinstance(someone, Student) else someone.hand_in
    return frozenset(file.digest for file in hand_in.in_role("program") if file.digest)
