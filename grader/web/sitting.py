"""What a running review remembers. The marks themselves are only ever in the folder."""

from collections.abc import Callable, Iterable
from threading import Timer

from grader.model.errors import GraderError
from grader.model.result import Result
from grader.results.folder import ResultsFolder
from grader.results.reviewing.review import Case, Selection, faults, for_answers, for_marks

# Long enough that a run of quick decisions rewrites the reports once.
_PAUSE_SECONDS = 1.0


class Sitting:
    def __init__(
        self, folder: ResultsFolder, chosen: Selection, tell: Callable[[str], None]
    ) -> None:
        self.folder, self.chosen = folder, chosen
        #: The page on which each action was made, by its number.
        self.pages: dict[int, str] = {}
        #: Why the reports could not be brought up to date, if they could not.
        self.problem = ""
        self._tell = tell
        self._told: set[str] = set()
        self._timer: Timer | None = None

    def chosen_from(self, cases: list[Case]) -> list[Case]:
        return [case for case in cases if any(map(self.chosen.covers, case.members))]

    def among(self, result: Result, id: str) -> tuple[list[Case], int | None]:
        """The list that holds a case, and where in it the case is."""
        for find in (for_marks, for_answers, faults):
            cases = self.chosen_from(find(result))
            for at, case in enumerate(cases):
                if case.id == id:
                    return cases, at
        return [], None

    def tell(self, notes: Iterable[str]) -> None:
        """Each note once, on the terminal."""
        for note in notes:
            if note not in self._told:
                self._told.add(note)
                self._tell(note)

    def catch_up(self) -> None:
        # One job, since it is not safe to fork workers from a server's thread.
        self.tell(self.folder.catch_up(jobs=1))

    def publish(self) -> None:
        self.tell(self.folder.publish())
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
