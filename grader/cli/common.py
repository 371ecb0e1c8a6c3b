"""What the commands share: exit statuses, warnings, progress and shell completion."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from grader.model.errors import GraderError
from grader.model.wording import counted, printable

if TYPE_CHECKING:
    from grader.model.result import Result
    from grader.results.work import Request

FAILED, BAD_USAGE, OUR_FAULT = 1, 2, 3

PATH = click.Path(path_type=Path)


def warn(*messages: str) -> None:
    for message in messages:
        click.echo(printable(message), err=True)


def warn_if_not_final(result: "Result", folder: Path) -> None:
    if waiting := sum(not student.final for student in result.students):
        warn(f"Not final yet for {counted(waiting, 'student')}. Run: grader review {folder}")


def passed_over_editions(request: "Request") -> list[str]:
    """A warning if the work lies in a student edition's folder, but will not be marked by it."""
    from grader.paper.finding import edition_around
    from grader.results.work import edition_for

    if request.paper or not request.paths:
        return []
    found = set(map(edition_around, request.paths)) - {None, edition_for(request)}
    return [
        f'The student edition beside this work is not used. If you trust it, add --paper "{each}"'
        for each in sorted(map(str, found))[:1]
    ]


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """Drawn only on a terminal."""
    bar, words = None, f"{label}..."

    def progress(done: int, total: int) -> None:
        nonlocal bar
        if not total or not sys.stderr.isatty():
            return
        if total == 1:
            click.echo(f"{' ' * len(words) if done else words}\r", nl=False, err=True)
            return
        if bar is None:
            from rich.progress import (
                BarColumn,
                MofNCompleteColumn,
                Progress,
                TextColumn,
                TimeRemainingColumn,
            )

            from grader.report.terminal import make_console

            words_column = TextColumn("{task.description}", markup=False)
            columns = (words_column, BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
            # No thread of its own refreshes it, because workers are about to be forked.
            bar = Progress(
                *columns,
                console=make_console(stderr=True),
                transient=True,
                auto_refresh=False,
                redirect_stdout=False,
                redirect_stderr=False,
            )
            bar.add_task(label, total=total)
            bar.start()
        bar.update(bar.task_ids[0], completed=done, refresh=done % max(total // 200, 1) == 0)

    try:
        yield progress
    finally:
        if bar:
            bar.stop()


def write_utf8(text: str) -> None:
    """For other programs to read, whatever the console's own encoding."""
    sys.stdout.buffer.write(text.encode("utf-8", "replace"))


def complete_paper(_context: click.Context, _parameter: click.Parameter, typed: str) -> list[str]:
    from grader.paper.finding import bundled_paths

    folder = Path(typed if typed.endswith("/") else Path(typed).parent)
    names = [*bundled_paths(), *(path.as_posix() for path in sorted(folder.glob("*.toml")))]
    return [name for name in names if name.startswith(typed) and name != "pyproject.toml"]


def complete_question(context: click.Context, _parameter: click.Parameter, typed: str) -> list[str]:
    from grader.paper.finding import bundled_paths, edition_around, find_paper

    chosen = context.params.get("paper") or edition_around(Path())
    try:
        papers = [find_paper(name) for name in ([chosen] if chosen else bundled_paths())]
    except GraderError:
        return []
    names = dict.fromkeys(question.id for paper in papers for question in paper.questions)
    return [name for name in names if name.startswith(typed)]
