"""The HTML pages: one for the class, and one for each student that can be handed back."""

from __future__ import annotations

from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING
from unicodedata import normalize
from urllib.parse import quote

from grader.files import read_bytes, write_atomically
from grader.model.errors import GraderError
from grader.model.result import Result
from grader.model.wording import counted, listed, printable, shortened, some_of
from grader.report import fix_text, listing, summary
from grader.report.audience import for_students
from grader.report.pages import highlighting, side_by_side, views

if TYPE_CHECKING:
    from jinja2 import Environment


def write_pages(result: Result, folder: Path, changed: Collection[str] | None = None) -> None:
    """Write index.html and students/KEY.html, and remove the pages of students who have gone.

    Given the keys of the students who have `changed`, others' pages are written only if missing.
    """
    environment = page_environment()
    title = result.title or result.paper
    by_file = {f"{student.key}.html": student for student in for_students(result).students}
    # First, since on Windows an old "Ada.html" and a new "ada.html" are one file.
    present = {path.name for path in (folder / "students").glob("*.html")}
    for name in present - by_file.keys():
        _remove_page(folder / "students" / name)
    template = environment.get_template("student.html")
    for name, student in by_file.items():
        if changed is not None and student.key not in changed and name in present:
            continue
        # The template is not given the result, so it cannot show anyone else.
        page = template.render(
            title=title, student=student, alone=not result.is_class, signature=_signature(name)
        )
        write_atomically(folder / "students" / name, page.encode())
    index = environment.get_template("index.html").render(
        title=title, result=result, signature=_signature("index.html")
    )
    write_atomically(folder / "index.html", index.encode())
    _write_similar(result, folder / "similar.html", environment)


def _write_similar(result: Result, path: Path, environment: Environment) -> None:
    if not result.similar:
        _remove_page(path)
        return
    page = environment.get_template("similar.html").render(
        title=result.title or result.paper,
        pairs=side_by_side.pairs_of(result),
        signature=_signature(path.name),
    )
    # No decision changes it.
    if not path.is_file() or read_bytes(path) != page.encode():
        write_atomically(path, page.encode())


def page_environment() -> Environment:
    from jinja2 import Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=PackageLoader(__name__),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_printable,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals.update(
        summary=summary, fix_text=fix_text, views=views, listing=listing, highlighting=highlighting
    )
    environment.filters.update(counted=counted, listed=listed, shortened=shortened, some_of=some_of)
    return environment


def _printable(value: object) -> object:
    """Text made printable. What a macro returns is markup, a subclass, and has been already."""
    return printable(value) if type(value) is str else value


def _signature(file_name: str) -> str:
    """In the head of each page. The teacher's own files and renamed copies lack it, and stay."""
    # Quoted because it must pass through HTML unchanged; macOS may decompose a name's accents.
    return f"exam-grader {quote(normalize('NFC', file_name), errors='replace')}"


def _remove_page(path: Path) -> None:
    try:
        if path.is_file() and f'"{_signature(path.name)}"'.encode() in path.read_bytes():
            path.unlink()
    except OSError as error:
        raise GraderError(f"Cannot remove the old page {path}: {error.strerror}.") from error
