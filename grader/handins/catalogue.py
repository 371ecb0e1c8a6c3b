"""What work is matched to a paper by, which for the bundled papers is known without loading them.

Loading them all would take longer than marking a file, so task_specs/ has an index. A paper that
has changed since that was written is loaded instead.
"""

import zlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from grader.files import decode_python
from grader.handins.profiles import profiles_of
from grader.model.paper import Paper
from grader.model.submission import ProgramProfile
from grader.paper.finding import bundled_folders, bundled_paths, find_paper
from grader.paper.plain_data import from_json, to_json

INDEX_FILE = "index.json"


class Summary(Struct, frozen=True):
    id: str
    profiles: list[ProgramProfile]
    #: Each question's program.
    questions: dict[str, str]
    #: The texts that are handed out for students to change.
    skeletons: list[str]


class _Entry(Struct, frozen=True):
    """A summary, with its files named from the paper's folder."""

    checksum: int
    files: list[str]
    skeletons: list[str]
    questions: dict[str, str]
    profiles: list[ProgramProfile]


def summary_of(paper: Paper) -> Summary:
    return Summary(
        paper.id,
        profiles_of(paper),
        {each.id: each.program.name for each in paper.questions},
        [each.skeleton for each in paper.programs.values() if each.skeleton],
    )


def bundled_summaries() -> list[Summary]:
    folder, index = bundled_folders()[0], {}
    with suppress(OSError, ValueError):
        index = from_json((folder / INDEX_FILE).read_bytes(), dict[str, _Entry])
    return [
        _if_current(name, index.get(name), folder) or _bundled_summary(find_paper(name))
        for name in bundled_paths()
    ]


def index_text() -> str:
    """What the index should hold, with a line for each paper."""
    lines = (f'"{name}": {to_json(_entry_for(find_paper(name)))}' for name in bundled_paths())
    return "{\n" + ",\n".join(lines) + "\n}\n"


def _bundled_summary(paper: Paper) -> Summary:
    """A paper with a level is a short task, such as any teacher might set a version of."""
    summary = summary_of(paper)
    profiles = [replace(each, is_commonplace=bool(paper.level)) for each in summary.profiles]
    return replace(summary, profiles=profiles)


def _entry_for(paper: Paper) -> _Entry:
    folder, files = paper.path.parent, [paper.path.name, *paper.files]
    summary = _bundled_summary(paper)
    names = {decode_python((folder / name).read_bytes()): name for name in paper.files}
    skeletons = [names[text] for text in summary.skeletons]
    return _Entry(_checksum(folder, files), files, skeletons, summary.questions, summary.profiles)


def _if_current(name: str, entry: _Entry | None, folder: Path) -> Summary | None:
    with suppress(OSError):
        if entry and entry.checksum == _checksum(folder, entry.files):
            skeletons = [decode_python((folder / each).read_bytes()) for each in entry.skeletons]
            return Summary(name, entry.profiles, entry.questions, skeletons)
    return None


def _checksum(folder: Path, files: Iterable[str]) -> int:
    """The same whichever line endings a checkout has."""
    data = b"".join((folder / name).read_bytes() for name in files)
    return zlib.crc32(data.replace(b"\r\n", b"\n"))
