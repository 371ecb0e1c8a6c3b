"""`grader mark`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from grader.cli.common import (
    FAILED,
    OUR_FAULT,
    PATH,
    complete_paper,
    complete_question,
    passed_over_editions,
    progress_bar,
    warn,
    warn_if_not_final,
    write_utf8,
)

if TYPE_CHECKING:
    from grader.model.result import Result
    from grader.results.work import Request

_FORMATS = ("rich", "json", "junit", "github", "gradescope")


@click.command(short_help="Mark a program, a student's folder or a class.")
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=PATH)
@click.option(
    "--paper",
    metavar="ID_OR_FILE",
    shell_complete=complete_paper,
    help="The paper to mark against. A bundled one, or this folder's, is found without this.",
)
@click.option(
    "-q",
    "--question",
    "questions",
    metavar="QUESTION",
    multiple=True,
    shell_complete=complete_question,
    help="Mark only this question. Repeat it for more.",
)
@click.option(
    "--format",
    "format_",
    type=click.Choice(_FORMATS),
    default="rich",
    help="What to write to standard output. The default is rich.",
)
@click.option(
    "--fail-under",
    metavar="PERCENT",
    type=click.FloatRange(0, 100),
    help="Exit with 1 if any student is below this share of the marks that need no teacher.",
)
@click.option("--watch", is_flag=True, help="Mark again each time a file is saved.")
@click.option("--transcripts", is_flag=True, help="Show every run in full.")
@click.option("--show-fix", is_flag=True, help="Show the edit that puts each mistake right.")
@click.option(
    "--reveal", is_flag=True, help="Let students' pages and feedback show the held-back tests."
)
@click.option(
    "--no-fixes",
    is_flag=True,
    help="Do not look for the lines to change. The marks are the same, and come sooner.",
)
@click.option(
    "--reply",
    "replies",
    metavar="WORDS=ANSWER",
    multiple=True,
    help="Type ANSWER at any prompt that has these words. Repeat it for more.",
)
@click.option("--class", "is_class", is_flag=True, help="PATH is a class, whatever it looks like.")
@click.option("--student", "is_student", is_flag=True, help="PATH is one student's work.")
@click.option("--owners", metavar="FILE", type=PATH, help="A CSV that says whose each file is.")
@click.option(
    "--jobs",
    metavar="N",
    type=click.IntRange(1),
    help="How many students to mark at once. The default is one for each core.",
)
@click.option(
    "--out",
    metavar="DIR",
    type=PATH,
    help="Keep the class's pages, markbook and results here. Later work joins them.",
)
@click.option(
    "--again", is_flag=True, help="Mark the work that is kept in --out again. Takes no PATH."
)
@click.option(
    "--same-paper",
    is_flag=True,
    help="The paper is a new version of the one that --out was marked on, however unlike it.",
)
@click.option(
    "--gradebook",
    metavar="FILE",
    type=PATH,
    help="Fill in a copy of this Moodle or Canvas CSV. Needs --out.",
)
@click.option("--column", metavar="NAME", help="The gradebook's column to fill in.")
@click.option(
    "--answer-document",
    "documents",
    metavar="STUDENT",
    multiple=True,
    help="Write this student's answer document, as a Word file. Needs --out.",
)
def mark(
    paths: tuple[Path, ...],
    format_: str,
    fail_under: float | None,
    watch: bool,
    transcripts: bool,
    show_fix: bool,
    no_fixes: bool,
    again: bool,
    is_class: bool,
    is_student: bool,
    replies: tuple[str, ...],
    gradebook: Path | None,
    column: str | None,
    documents: tuple[str, ...],
    **options: Any,
) -> int:
    """Mark each PATH: a file, a folder or a zip. With none, mark the current folder.

    \b
    Examples:
      grader mark "my answer (1).py"
      grader mark --watch -q 10
      grader mark download.zip --out marked
      grader mark --again --out marked --reveal
      grader mark class --paper quiz.toml --format json
    """
    from grader.results import work

    request = work.Request(
        paths=paths if again else paths or [Path()],
        as_class=is_class if is_class or is_student else None,
        replies=_parsed(replies),
        every_screen=transcripts,
        fixes=not no_fixes,
        **options,
    )
    request = request if paths else work.from_the_edition_down(request)
    if again and (paths or request.questions or not request.out):
        raise click.UsageError("--again needs --out DIR, and takes no PATH or -q.")
    if is_class and is_student:
        raise click.UsageError("Give only one of --class and --student.")
    if request.same_paper and not request.out:
        raise click.UsageError("--same-paper needs --out DIR.")
    if not request.out and (gradebook or documents):
        raise click.UsageError("--gradebook and --answer-document need --out DIR to write to.")
    if column and not gradebook:
        raise click.UsageError("--column needs --gradebook FILE.")
    if show_fix and format_ not in ("rich", "json"):
        raise click.UsageError(f"--show-fix cannot be used with --format {format_}.")
    warn(*passed_over_editions(request))
    if watch:
        if format_ != "rich" or request.out or fail_under is not None:
            raise click.UsageError("--watch cannot be used with --format, --out or --fail-under.")
        from grader.cli.on_save import keep_marking

        return keep_marking(request, show_fix=show_fix)
    report = partial(_report, format_=format_, transcripts=transcripts, show_fix=show_fix)
    if request.out:
        result = _mark_into_folder(request, gradebook, column, documents, report)
    else:
        with progress_bar("Marking") as progress:
            result = work.mark(request, progress)
        report(result)
        if result.is_class and (edition := work.edition_for(request)):
            warn(f"Marked by the student edition {edition}. For marks that count, give --paper.")
    return _status(result, fail_under)


def _mark_into_folder(
    request: Request,
    sheet: Path | None,
    column: str | None,
    documents: Sequence[str],
    report: Callable[[Result], None],
) -> Result:
    from grader.report.folder import open_folder
    from grader.report.gradebooks.filling import read_gradebook
    from grader.results.reviewing.lookup import student_named

    assert request.out
    # A sheet that cannot be used is refused before any marking.
    folder = open_folder(request.out, read_gradebook(sheet, column) if sheet else None)
    with progress_bar("Marking") as progress:
        result, notes = folder.mark(request, progress)
    try:
        report(result)
    finally:
        warn(*notes)
    everyone = folder.read()
    for name in documents:
        from grader.report.answer_document import write_answer_document

        warn(
            f"Wrote {write_answer_document(everyone, student_named(everyone, name), folder.path)}."
        )
    warn_if_not_final(everyone, folder.path)
    return result


def _parsed(replies: Sequence[str]) -> dict[str, str]:
    for reply in replies:
        if not any(map(str.isalnum, reply.rpartition("=")[0])):
            raise click.UsageError(
                f'--reply needs some words of the prompt, then =, then what to type, not "{reply}".'
            )
    return {reply.rpartition("=")[0]: reply.rpartition("=")[2] for reply in replies}


def _report(result: Result, format_: str, transcripts: bool, show_fix: bool) -> None:
    if format_ == "rich":
        from grader.report.terminal import print_result

        print_result(result, transcripts=transcripts, show_fix=show_fix)
    elif format_ == "json":
        import msgspec

        write_utf8(msgspec.json.format(msgspec.json.encode(result)).decode() + "\n")
    elif format_ == "github":
        from grader.report.ci import github

        write_utf8(github.render(result))
        github.write_job_summary(result)
    elif format_ == "junit":
        from grader.report.ci import junit

        write_utf8(junit.render(result))
    else:
        from grader.report.ci import gradescope

        write_utf8(gradescope.render(result))


def _status(result: Result, fail_under: float | None) -> int:
    students = result.students
    points = (point for student in students for point in student.points)
    if any(point.outcome == "error" and point.is_undecided for point in points):
        warn("The grader failed on some points. They are shown as errors, not as lost marks.")
        return OUR_FAULT
    students = tuple(
        each for each in students if each.out_of > each.to_review or not each.still_to_test
    )
    below = [each for each in students if fail_under is not None and each.percent < fail_under]
    if below:
        who = (
            f"{below[0].name} has {below[0].shown_percent:g}%"
            if len(below) == 1
            else f"{len(below)} students are"
        )
        warn(f"{who}{', which is' if len(below) == 1 else ''} below --fail-under {fail_under:g}.")
    return FAILED if below else 0
