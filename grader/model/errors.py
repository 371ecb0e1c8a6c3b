"""The one exception that users are meant to see."""

from collections.abc import Iterable


class GraderError(Exception):
    """A path, paper or option cannot be used. The message names the cause."""


def nearest(name: str, known: Iterable[str]) -> str | None:
    """The known name that `name` is most likely a mistyping of."""
    from difflib import get_close_matches

    by_lower_case = {candidate.lower(): candidate for candidate in known}
    matches = get_close_matches(name.lower(), by_lower_case, n=1, cutoff=0.6)
    return by_lower_case[matches[0]] if matches else None
