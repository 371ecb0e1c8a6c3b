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


def suggestion(name: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known name or, failing that, all of them."""
    known = list(known)
    if near := nearest(name, known):
        return f'Did you mean "{near}"?'
    return f"Choose from: {', '.join(known)}." if known else "There are none to choose from."


class MachineError(GraderError):
    """The computer is at fault, and not what the user gave."""


class PaperError(GraderError):
    """A paper is at fault, so no student can be marked on it."""

    def __init__(self, path: object, faults: Iterable[str]) -> None:
        self.path, self.faults = path, tuple(faults)
        super().__init__(path, self.faults)

    def __str__(self) -> str:
        if len(self.faults) == 1:
            return f"{self.path}: {self.faults[0]}"
        return "\n  ".join([f"{self.path} has {len(self.faults)} faults:", *self.faults])
