"""The student edition: one file that marks as a paper does, without its model answer."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from grader.files import decode, read_bytes
from grader.model.errors import GraderError
from grader.model.paper import Paper, Program, Question
from grader.paper.key import Key, Recording
from grader.paper.plain_data import from_json, to_json
from grader.python.interface import Headings, with_empty_bodies

#: Format 2 only adds fields to format 1, so the same reader opens both.
EDITION_FORMAT = 2
EDITION_FILE = "grader-edition.json"


class Edition(Paper, frozen=True, kw_only=True):
    """A paper that comes with its key. Each `reference` is headings with nothing under them."""

    recordings: dict[str, Recording]
    #: The digest of each file that `grader start` wrote beside it, as it was written.
    written: dict[str, str]

    def key(self, questions: Sequence[Question]) -> Key:
        recordings = {each.id: self.recordings[each.id] for each in questions}
        return Key(
            paper=self.id,
            title=self.title,
            digest=self.digest,
            questions=self.questions,
            recordings=recordings,
        )


class Entry(Struct, frozen=True):
    #: Its program is only a name, so that a skeleton is written down once.
    question: Question
    headings: Headings
    recording: Recording


class _Version(Struct):
    format: int


class Contents(Struct, frozen=True, kw_only=True):
    """What the file holds."""

    format: int
    paper: str
    title: str
    note: str
    written: dict[str, str] = {}
    programs: dict[str, Program]
    questions: tuple[Entry, ...]

    def text(self) -> str:
        """A line for each key and each question, so that a change to one shows as one."""
        names = [name for name in self.__struct_fields__ if name != "questions"]
        heading = "".join(f'"{name}": {to_json(getattr(self, name))},\n' for name in names)
        questions = ",\n".join(map(to_json, self.questions))
        return f'{{\n{heading}"questions": [\n{questions}\n]\n}}\n'


def read_edition(path: Path) -> Edition:
    return edition_from_text(decode(read_bytes(path)), path)


def edition_from_text(text: str, path: Path) -> Edition:
    try:
        contents = _contents(text, path)
        questions = tuple(
            replace(
                each.question,
                program=replace(
                    contents.programs[each.question.program.name],
                    reference=with_empty_bodies(each.headings),
                ),
            )
            for each in contents.questions
        )
    except (ValueError, KeyError) as error:
        raise GraderError(
            f"{path} is damaged, or is not a student edition: {error}. Get a fresh copy from "
            "your teacher, who makes it with `grader start`."
        ) from None
    return Edition(
        id=contents.paper,
        title=contents.title,
        note=contents.note,
        path=path,
        digest=hashlib.sha256(text.encode("utf-8", "replace")).hexdigest(),
        programs=contents.programs | {each.program.name: each.program for each in questions},
        questions=questions,
        recordings={each.question.id: each.recording for each in contents.questions},
        written=contents.written,
    )


def _contents(text: str, path: Path) -> Contents:
    if (version := from_json(text, _Version).format) > EDITION_FORMAT:
        raise GraderError(
            f"{path} is in format {version}, and this grader reads format {EDITION_FORMAT}. "
            "Install a newer grader."
        )
    return from_json(text, Contents)
