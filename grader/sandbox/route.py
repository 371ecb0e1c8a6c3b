"""What the driver needs from a way of starting programs."""

from typing import Protocol

from grader.model.limits import Limits
from grader.model.transcript import Ending


class Route(Protocol):
    """Runs one program at a time."""

    #: The containment that its programs run under.
    layers: tuple[str, ...]

    def start(self, job: bytes, limits: Limits) -> None: ...

    def read(self, timeout: float) -> bytes:
        """Raises pexpect's EOF or TIMEOUT."""

    def send(self, data: bytes) -> None: ...

    def stop(self) -> None:
        """End the program and all that it started."""

    def last_ending(self) -> Ending:
        """How the stopped program ended, for one that did not say so itself."""

    def close(self) -> None: ...
