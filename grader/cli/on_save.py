"""`grader mark --watch`: mark again on every save."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace
from watchfiles import Change, DefaultFilter, watch

from grader.cli.common import warn
from grader.model.errors import GraderError
from grader.model.result import Result
from grader.report.summary import explained_faults
from grader.report.terminal import make_console, show_changes
from grader.results import work

_SETTLE_MILLISECONDS = 100


def keep_marking(request: work.Request, *, show_fix: bool) -> int:
    console = make_console()
    paths = [path.resolve() for path in request.paths]
    # An editor saves by replacing the file, so it is the folder that has to be watched.
    folders = {path if path.is_dir() else path.parent for path in paths}
    for path in request.paths:
        if not path.exists():
            raise GraderError(f"There is no file or folder at {path}.")
    saves = watch(
        *folders,
        watch_filter=_Saves(paths),
        step=_SETTLE_MILLISECONDS,
        recursive=any(path.is_dir() for path in paths),
        ignore_permission_denied=True,
        # The first, empty report starts the watcher, so no save during the first marking is missed.
        yield_on_timeout=True,
        rust_timeout=200,
    )
    previous, has_begun = None, False
    try:
        for changes in saves:
            if has_begun and not changes:
                continue
            try:
                for result, status in _markings(request, is_live=console.is_terminal):
                    console.clear()
                    show_changes(previous, result, console, show_fix=show_fix)
                    console.print(f"\n{status}", style="dim")
            except GraderError as error:
                if not has_begun:
                    raise
                warn(f"Error: {error}")
                continue
            previous, has_begun = result, True
    except KeyboardInterrupt:
        console.print()
    return 0


def _markings(request: work.Request, *, is_live: bool) -> Iterator[tuple[Result, str]]:
    """The marks come long before the lines to change, so a screen shows them first."""
    watching = "Watching for saves. Press Ctrl-C to stop."
    if is_live and request.fixes:
        result = work.mark(replace(request, fixes=False))
        is_right = not any(map(explained_faults, result.students))
        yield result, watching if is_right else "Looking for the lines to change..."
        if is_right:
            return
    yield work.mark(request), watching


class _Saves(DefaultFilter):
    def __init__(self, paths: Sequence[Path]) -> None:
        super().__init__()
        self._paths = paths

    def __call__(self, change: Change, path: str) -> bool:
        file = Path(path)
        is_work = file in self._paths or ".py" in map(str.lower, file.suffixes)
        return is_work and super().__call__(change, path)
