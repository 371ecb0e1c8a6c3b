"""What a running review remembers. The marks themselves are only ever in the folder."""

from collections.abc import Callable
from threading import Timer
from typing import NamedTuple

from grader.model.errors import GraderError
from grader.results.folder import ResultsFolder
from grader.results.review import Selection

# Long enough that a run of quick decisions rewrites the reports once.
_PAUSE_SECONDS = 1.0


class Action(NamedTuple):
    """Something that the teacher has just done, and can undo."""

    number: int
    words: str
    #: The page to go back to.
    page: str


class Sitting:
    def __init__(
        self, folder: ResultsFolder, chosen: Selection, tell: Callable[[str], None]
    ) -> None:
        self.folder, self.chosen = folder, chosen
        self.actions: dict[int, Action] = {}
        #: Why the reports could not be brought up to date, if they could not.
        self.problem = ""
        self._tell = tell
        self._told: set[str] = set()
        self._timer: Timer | None = None

    def record(self, action: Action) -> None:
        self.actions[action.number] = action
        self.publish_soon()

    def publish(self) -> None:
        for note in self.folder.publish():
            if note not in self._told:
                self._told.add(note)
                self._tell(note)
        self.problem = ""

    def publish_soon(self) -> None:
        self.close()
        self._timer = Timer(_PAUSE_SECONDS, self._publish_or_note)
        self._timer.start()

    def close(self) -> None:
        if self._timer:
            self._timer.cancel()

    def _publish_or_note(self) -> None:
        try:
            self.publish()
        except GraderError as error:
            self.problem = str(error)
