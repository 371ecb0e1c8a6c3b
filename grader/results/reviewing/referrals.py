"""The grader's yes-or-no questions to the teacher, each once for all the students who share it."""

from msgspec import Struct

from grader.model.errors import GraderError
from grader.model.result import PointResult, Result
from grader.results.reviewing.review import Member, Selection
from grader.results.storage.stored import digest_of

_ID_LENGTH = 6


class Referral(Struct, frozen=True):
    """One question, and the points that wait for its answer or rest on it."""

    asks: str
    #: None until it is answered.
    is_yes: bool | None
    members: list[Member]

    @property
    def id(self) -> str:
        """Short enough to type, and the same in every folder."""
        return digest_of(self.asks)[:_ID_LENGTH]

    @property
    def names(self) -> list[str]:
        return list({each.student.key: each.student.name for each in self.members}.values())

    @property
    def example(self) -> Member:
        """One point whose run shows what is asked about, if there is such a point."""
        for member in self.members:
            for point in member.points:
                if self.asks in point.reason:
                    return Member(member.student, member.question, (point,))
        first = self.members[0]
        return Member(first.student, first.question, first.points[:1])


def referrals(result: Result, chosen: Selection) -> list[Referral]:
    """Answered or not, in the paper's order, and in each question the commonest first."""
    found: dict[tuple[str, bool | None], list[Member]] = {}
    for student in result.students:
        for question in student.questions:
            points: dict[tuple[str, bool | None], list[PointResult]] = {}
            for point in question.points:
                for words in point.questions if point.is_undecided else ():
                    points.setdefault((words, None), []).append(point)
                for ruling in point.rulings:
                    points.setdefault((ruling.asks, ruling.is_yes), []).append(point)
            for key, own in points.items():
                found.setdefault(key, []).append(Member(student, question, tuple(own)))

    def position(referral: Referral) -> tuple[int, int]:
        first = referral.members[0]
        return first.student.questions.index(first.question), -len(referral.members)

    every = [Referral(*key, members) for key, members in found.items()]
    return sorted((it for it in every if any(map(chosen.covers, it.members))), key=position)


def unanswered(result: Result, chosen: Selection) -> list[Referral]:
    return [each for each in referrals(result, chosen) if each.is_yes is None]


def referral_named(result: Result, name: str) -> Referral:
    """By its id, or by all its words."""
    for referral in referrals(result, Selection()):
        if name in (referral.id, referral.asks):
            return referral
    raise GraderError(f'The grader has asked no question "{name}". --list gives the id of each.')
