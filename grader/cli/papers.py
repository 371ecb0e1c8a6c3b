"""`grader papers` and `grader start`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from grader.cli.common import PATH, complete_paper
from grader.model.errors import GraderError
from grader.model.wording import printable

if TYPE_CHECKING:
    from grader.model.paper import Paper

_LEVELS = ("Starter", "GCSE", "A level")


@click.command(short_help="List the papers, or show one.")
@click.argument("paper", required=False, shell_complete=complete_paper)
@click.option("--check", is_flag=True, help="First run PAPER's model answers on this Python.")
def papers(paper: str | None, check: bool) -> None:
    """List the bundled papers, or show PAPER's questions, tests and mark points.

    In a student edition's folder, that is the paper shown.

    \b
    Examples:
      grader papers
      grader papers comp1-2017
      grader papers quiz.toml
    """
    from grader.paper.finding import bundled_paths, edition_around, find_paper
    from grader.report.paper_text import draw_paper, draw_papers
    from grader.report.terminal import canvas_for, make_console, show

    console = make_console()
    canvas = canvas_for(console)
    if chosen := paper or edition_around(Path()):
        found = find_paper(chosen)
        if check:
            from grader.results.work import run_model_answers

            run_model_answers(found)
        draw_paper(canvas, found)
    elif check:
        raise click.UsageError("--check needs a PAPER.")
    else:
        draw_papers(canvas, sorted(map(find_paper, bundled_paths()), key=_easiest_first))
    show(canvas, console)


def _easiest_first(paper: "Paper") -> int:
    """Whole exam papers have no level, and come last."""
    return _LEVELS.index(paper.level) if paper.level in _LEVELS else len(_LEVELS)


@click.command(short_help="Write a paper's starter files and practice page.")
@click.argument("paper", shell_complete=complete_paper)
@click.argument("folder", metavar="[DIR]", type=PATH, default=".")
@click.option(
    "--ci",
    "service",
    type=click.Choice(["github", "gitlab", "gradescope"]),
    help="Also write the files that make this service mark the work.",
)
@click.option(
    "--install-from",
    metavar="URL_OR_WHEEL",
    help="Where that service gets the grader: a git URL or a wheel.",
)
@click.option(
    "--fail-under",
    "--pass-mark",
    "pass_mark",
    metavar="PERCENT",
    type=click.FloatRange(0, 100),
    help="The pass mark on GitHub or GitLab. The default is 100.",
)
@click.option(
    "--offline",
    is_flag=True,
    help="Download the practice page's Python, Pyodide, and put it beside the page.",
)
@click.option(
    "--pyodide-from",
    metavar="FOLDER_OR_URL",
    help="As --offline, but take Pyodide from here.",
)
def start(
    paper: str,
    folder: Path,
    service: str | None,
    install_from: str | None,
    pass_mark: float | None,
    offline: bool,
    pyodide_from: str | None,
) -> None:
    """Write PAPER's starter files, its questions and practice.html in DIR.

    That page runs and marks a student's work in a browser, with nothing to install. Your own paper
    is written as a student edition, which marks without your model answer. Nobody's work is ever
    overwritten.

    \b
    Examples:
      grader start comp1-2017 practice
      grader start quiz.toml for-students
      grader start quiz.toml for-students --offline
      grader start comp1-2010 --ci github --install-from GIT_URL
    """
    from grader.paper.finding import find_whole_paper
    from grader.practice.handing_out import Service, hand_out
    from grader.practice.runtime import ADDRESS

    if service and not install_from:
        raise GraderError("--ci needs --install-from, with the grader's git URL or a wheel of it.")
    if install_from and not service:
        raise GraderError("--install-from is for use with --ci github, gitlab or gradescope.")
    if pass_mark is not None and service not in ("github", "gitlab"):
        raise GraderError("--fail-under is for use with --ci github or gitlab.")
    if offline:
        pyodide_from = pyodide_from or ADDRESS
    if pyodide_from and service == "gradescope":
        raise GraderError("A folder for Gradescope has no practice page, so it needs no Pyodide.")
    ci = None
    if service and install_from:
        ci = Service(service, install_from, 100 if pass_mark is None else pass_mark)
    for line in hand_out(find_whole_paper(paper), folder, ci, pyodide_from):
        click.echo(printable(line))
