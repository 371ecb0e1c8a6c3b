"""`grader papers` and `grader start`."""

from pathlib import Path

import click

from grader.cli.common import PATH, complete_paper
from grader.model.errors import GraderError
from grader.model.wording import printable


@click.command(short_help="List the papers, or show one.")
@click.argument("paper", required=False, shell_complete=complete_paper)
def papers(paper: str | None) -> None:
    """List the bundled papers, or show PAPER's questions, tests and mark points.

    \b
    Examples:
      grader papers
      grader papers comp1-2017
      grader papers quiz.toml
    """
    from grader.paper.finding import bundled_paths, find_paper
    from grader.report.paper_text import draw_paper, draw_papers
    from grader.report.terminal import canvas_for, make_console, show

    console = make_console()
    canvas = canvas_for(console)
    if paper:
        draw_paper(canvas, find_paper(paper))
    else:
        draw_papers(canvas, map(find_paper, bundled_paths()))
    show(canvas, console)


@click.command(short_help="Write a paper's starter files.")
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
def start(paper: str, folder: Path, service: str | None, install_from: str | None) -> None:
    """Write PAPER's starter files and its questions in DIR. Nothing is ever overwritten.

    \b
    Examples:
      grader start comp1-2017 practice
      grader start comp1-2010 --ci github --install-from GIT_URL
    """
    from grader.paper.finding import find_paper
    from grader.report.starter import paper_from, starter_files, write_new

    if service and not install_from:
        raise GraderError("--ci needs --install-from, with the grader's git URL or a wheel of it.")
    if install_from and not service:
        raise GraderError("--install-from is for use with --ci github, gitlab or gradescope.")
    loaded = find_paper(paper)
    name = paper_from(folder, loaded)
    files = starter_files(loaded)
    if service and install_from:
        from grader.report.ci.starters import ci_files

        files |= ci_files(service, name, install_from)
    for relative, data in files.items():
        path = folder / relative
        click.echo(
            printable(
                f"Wrote {path}" if write_new(path, data) else f"Kept {path}, which is already there"
            )
        )
    where = "" if folder == Path() else f" in {folder}"
    option = "" if name == loaded.id else f' --paper "{name}"'
    click.echo(
        printable(
            f"Read QUESTIONS.md, write your answers, and then run{where}: grader mark{option}"
        )
    )
