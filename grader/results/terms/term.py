"""A class's marks over several pieces of work."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import linear_regression

from msgspec import Struct

from grader.model.result import Result, StudentResult
from grader.results.folder import ResultsFolder
from grader.results.terms.people import Person


class Piece(Struct, frozen=True):
    """One results folder."""

    name: str
    folder: Path
    result: Result

    @property
    def out_of(self) -> int:
        return max((student.out_of for student in self.result.students), default=0)


class Row(Struct, frozen=True):
    """One student's term."""

    names: list[str]
    #: For each piece, or None where they handed nothing in.
    work: list[StudentResult | None]
    #: The share earned of the marks decided so far, or None if there are none.
    percent: float | None
    grade: str
    #: The percentage points gained from one piece to the next, on the line of best fit.
    trend: float | None
    #: The names of pieces.
    missing: list[str]
    not_final: list[str]


def read_pieces(folders: Sequence[Path]) -> list[Piece]:
    distinct = {folder.resolve(): folder for folder in folders}
    are_named_apart = len({place.name for place in distinct}) == len(distinct)
    return [
        Piece(place.name if are_named_apart else str(folder), place, ResultsFolder(folder).read())
        for place, folder in distinct.items()
    ]


def row_for(
    person: Person, pieces: Sequence[Piece], boundaries: Mapping[str, float], missing_is_zero: bool
) -> Row:
    """`boundaries` has the lowest percentage for each grade."""
    work = [_handed_in(person.work.get(at)) for at in range(len(pieces))]
    pairs = list(zip(pieces, work, strict=True))
    done = {at: each for at, each in enumerate(work) if each and each.out_of > each.to_review}
    missing = [piece for piece, each in pairs if each is None]
    out_of = sum(each.out_of - each.to_review for each in done.values())
    out_of += sum(piece.out_of for piece in missing) if missing_is_zero else 0
    percent = round(100 * sum(each.marks for each in done.values()) / out_of, 1) if out_of else None
    trend = None
    if len(done) > 1:
        slope = linear_regression(list(done), [each.percent for each in done.values()]).slope
        trend = round(slope, 1) + 0.0  # never "-0"
    return Row(
        person.names,
        work,
        percent,
        _grade(percent, boundaries),
        trend,
        [piece.name for piece in missing],
        [piece.name for piece, each in pairs if each and not each.final],
    )


def _handed_in(student: StudentResult | None) -> StudentResult | None:
    if student is None or student.marks or not student.final:
        return student
    return student if any(each.status != "not submitted" for each in student.questions) else None


def _grade(percent: float | None, boundaries: Mapping[str, float]) -> str:
    if percent is None or not boundaries:
        return ""
    if reached := [grade for grade, lowest in boundaries.items() if percent >= lowest]:
        return max(reached, key=boundaries.__getitem__)
    return f"Below {min(boundaries, key=boundaries.__getitem__)}"
