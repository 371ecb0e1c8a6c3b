"""Shares a question's marks among its drafted points."""

from collections.abc import Sequence

from msgspec.structs import replace

from grader.authoring.draft_text import DraftPoint
from grader.compare.reading.meaning import shares_a_word
from grader.model.errors import GraderError
from grader.model.wording import counted

#: Keys that two points can pool, so as to become one.
_LISTS = ("only", "after", "calls")
#: Of a question's marks, what an exam's scheme takes for one error in an answer that is all there.
_SHARE_OF_A_MISTAKE = 0.15


def shared(points: Sequence[DraftPoint], total: int | None) -> list[DraftPoint]:
    """Each point with its marks. With no total, those are its weight."""
    counting = [each for each in points if "offered" not in each.keys]
    offers = [each for each in points if "offered" in each.keys]
    if total is None:
        return [*(_worth(each, each.weight) for each in counting), *offers]
    while len(counting) > total:
        counting = _with_needs_kept(_with_two_joined(counting, total), counting)
    marks = [1] * len(counting)
    for _ in range(total - len(counting)):
        neediest = max(range(len(marks)), key=lambda at: counting[at].weight / (marks[at] + 0.5))
        marks[neediest] += 1
    return [*map(_worth, counting, marks), *offers]


def cost_of_a_mistake(points: Sequence[DraftPoint]) -> int:
    total = sum(each.keys["marks"] for each in points if "offered" not in each.keys)
    return max(round(total * _SHARE_OF_A_MISTAKE), 1)


def _worth(point: DraftPoint, marks: int) -> DraftPoint:
    return replace(point, keys={**point.keys, "marks": marks})


def _with_two_joined(points: list[DraftPoint], total: int) -> list[DraftPoint]:
    """Join the two likest neighbours of a kind, or else do without the held-back runs."""
    pairs = [
        at for at in range(len(points) - 1) if _kind(points[at]) == _kind(points[at + 1]) != ""
    ]
    if pairs:
        at = min(pairs, key=lambda at: _unlikeness(*points[at : at + 2]))
        return [*points[:at], joined(points[at : at + 2]), *points[at + 2 :]]
    spare = [each for each in points if each.keys.get("held_back") or each.id == "draws"]
    if spare and points[1:]:
        return [each for each in points if each is not spare[-1]]
    running = [each for each in points if _kind(each) == "runs"]
    if running[1:]:
        return [joined(running), *(each for each in points if each not in running)]
    raise GraderError(
        f"The question has {counted(len(points), 'point')} that cannot share "
        f"{counted(total, 'mark')}. Give --marks {len(points)} or more."
    )


def _with_needs_kept(points: list[DraftPoint], before: Sequence[DraftPoint]) -> list[DraftPoint]:
    """What needed a point that has been joined to another now needs the two as one."""
    ids, new = {each.id for each in points}, [each.id for each in points if each not in before]

    def kept(point: DraftPoint) -> DraftPoint:
        needs = (own for each in point.keys["needs"] for own in ([each] if each in ids else new))
        others = [each for each in dict.fromkeys(needs) if each != point.id]
        return replace(point, keys={**point.keys, "needs": others})

    return [kept(each) if each.keys.get("needs") else each for each in points]


def _unlikeness(first: DraftPoint, second: DraftPoint) -> tuple[bool, bool, int]:
    """Asking is kept apart from showing, and messages of one subject go together."""
    verbs = {each.id.partition("-")[0] == "shows" for each in (first, second)}
    subjects = (" ".join(each.keys.get("only", ())) for each in (first, second))
    return len(verbs) > 1, not shares_a_word(*subjects), first.weight + second.weight


def _kind(point: DraftPoint) -> str:
    if point.keys.get("held_back") or point.keys.get("needs"):
        return ""
    if point.keys.keys() & {"only", "after"}:
        return "runs"
    return "calls" if "calls" in point.keys and "defines" not in point.keys else ""


def joined(points: Sequence[DraftPoint]) -> DraftPoint:
    """One point that is earned only if all of these would be."""
    first, *rest = points
    keys = dict(first.keys)
    for key in _LISTS:
        own = [point.keys.get(key, []) for point in points]
        keys[key] = [
            each for found in own for each in ([found] if isinstance(found, str) else found)
        ]
    sentence = "; ".join([first.for_, *(each.for_[0].lower() + each.for_[1:] for each in rest)])
    weight = sum(each.weight for each in points)
    return replace(first, for_=sentence, keys={k: v for k, v in keys.items() if v}, weight=weight)
