"""Fills a folder for students, or for the service that marks their work."""

from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from grader.files import path_from, read_bytes, write_atomically
from grader.marking.abridging import Abridged, abridged
from grader.model.errors import GraderError
from grader.model.paper import Paper
from grader.model.wording import counted, listed
from grader.paper.edition import EDITION_FILE, edition_from_text, read_edition
from grader.paper.finding import bundled_paths
from grader.practice.page import PAGE_FILE, SIGNATURE, practice_page
from grader.practice.runtime import ADDRESS, RUNTIME_FILE, runtime_script
from grader.report.ci.starters import ci_files
from grader.report.starter import WHOLE_PAPER, digest_of, refresh, starter_files, whole_paper
from grader.results.kept_keys import key_for
from grader.sandbox.driver import Driver


class Service(NamedTuple):
    name: str
    install_from: str
    pass_mark: float

    def files(self, paper: Paper, name: str) -> dict[str, bytes]:
        """`name` is what the service is to call the paper."""
        questions = [each.id for each in paper.questions]
        return ci_files(self.name, name, self.install_from, self.pass_mark, questions)


def hand_out(
    paper: Paper, folder: Path, service: Service | None, pyodide_from: str | None = None
) -> Iterator[str]:
    """Says each thing as it is done. Nothing is written unless all of it can be made.

    Given `pyodide_from`, an address or a folder, the page's Python is put beside it.
    """
    where = "" if folder == Path() else f" in {folder}"
    if bundled_paths().get(paper.id) == paper.path:
        files = starter_files(paper) | (service.files(paper, paper.id) if service else {})
        contents = _abridged(paper).contents
        page = _page_files(contents.text(), folder, pyodide_from)
        for name, data in files.items():
            yield refresh(folder / name, data, None, is_work=_is_program(name, paper))
        yield from _write_page(page, folder)
        yield f"To practise in a browser, open {folder / PAGE_FILE}."
        if held := sum(it.marks for each in contents.questions for it in each.question.withheld):
            yield f"The page has no model answer, so it leaves {counted(held, 'mark')} untested."
        yield f"Read QUESTIONS.md, write your answers, and then run{where}: grader mark"
    elif service and service.name == "gradescope":
        yield from _autograder(paper, folder, service)
    else:
        yield from _edition(paper, folder, service, pyodide_from)
        yield f"To practise in a browser, students need only open {folder / PAGE_FILE}."
        yield f"Students read QUESTIONS.md, write their answers, and then run{where}: grader mark"


def _is_program(name: str, paper: Paper) -> bool:
    return any(each.file_name == name for each in paper.programs.values())


def _abridged(paper: Paper) -> Abridged:
    with closing(Driver([paper.path.resolve().parent])) as driver:
        return abridged(paper, key_for(paper, paper.questions, driver), driver)


def _page_files(edition_text: str, folder: Path, pyodide_from: str | None) -> dict[str, bytes]:
    """A folder that has once been given Pyodide goes on using it."""
    files = {RUNTIME_FILE: runtime_script(pyodide_from)} if pyodide_from else {}
    is_offline = bool(files) or (folder / RUNTIME_FILE).is_file()
    return files | {PAGE_FILE: practice_page(edition_text, None if is_offline else ADDRESS)}


def _write_page(files: dict[str, bytes], folder: Path) -> Iterator[str]:
    """They hold nobody's work, so they are replaced, unless the page there is not the grader's."""
    for name, data in files.items():
        path = folder / name
        found = read_bytes(path) if path.is_file() else b""
        is_ours = name == RUNTIME_FILE or f'content="{SIGNATURE}"'.encode() in found
        yield refresh(path, data, digest_of(found) if is_ours else None)


def _autograder(paper: Paper, folder: Path, service: Service) -> Iterator[str]:
    if (folder / EDITION_FILE).exists():
        raise GraderError(
            f"{folder} is for students, and Gradescope needs the model answer. Use another folder."
        )
    name, copies = whole_paper(paper)
    for script, data in service.files(paper, name).items():
        yield refresh(folder / script, data, None)
    for copy, data in copies.items():
        write_atomically(folder / copy, data)
        yield f"Wrote {folder / copy}"
    yield f"Zip all that is in {folder} for Gradescope. Keep it private: it has the answer."


def _edition(
    paper: Paper, folder: Path, service: Service | None, pyodide_from: str | None
) -> Iterator[str]:
    path, before = folder / EDITION_FILE, None
    with suppress(GraderError):  # there is none yet, or it is damaged and about to be replaced
        before = read_edition(path)
    if before and before.id != paper.id:
        raise GraderError(
            f"{folder} holds the student edition of {before.id}. Use another folder for "
            f"{paper.id}, or delete {path}."
        )
    files = service.files(paper, EDITION_FILE) if service else {}
    contents, remarks = _abridged(paper)
    page = _page_files(contents.text(), folder, pyodide_from)
    edition = edition_from_text(contents.text(), path)
    files = starter_files(edition) | files
    written = dict(before.written if before else {})
    for name, data in files.items():
        yield refresh(folder / name, data, written.get(name), is_work=_is_program(name, paper))
        with suppress(OSError):
            if digest_of((folder / name).read_bytes()) == digest_of(data):
                written[name] = digest_of(data)
    write_atomically(path, replace(contents, written=written).text().encode())
    yield f"{'Updated' if before else 'Wrote'} {path}"
    yield from _write_page(page, folder)
    yield from remarks
    shown = sum(each.marks for each in edition.questions)
    held = sum(each.marks for each in paper.questions) - shown
    yield f"The student edition tests {counted(shown, 'mark')}, and holds back {held or 'none'}."
    if unstated := [each.id for each in paper.questions if not each.statement.strip()]:
        yield (
            f"Warning: QUESTIONS.md does not say what to do in Question {listed(unstated)}. Write "
            "each `statement` in the paper and start again, or set the task in another way."
        )
    if private := _private_files(paper, folder, files):
        yield (
            f"Warning: the folder also holds {listed(private)}. Students who get it will "
            "have the paper or its model answer."
        )


def _private_files(paper: Paper, folder: Path, public: dict[str, bytes]) -> list[str]:
    named = [paper.path, *(paper.path.parent / name for name in paper.files), folder / WHOLE_PAPER]
    inside = [
        each for each in named if each.exists() and each.resolve().is_relative_to(folder.resolve())
    ]
    return [
        path_from(folder, each)
        for each in inside
        if each.is_dir() or each.read_bytes() not in public.values()
    ]
