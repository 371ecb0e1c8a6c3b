"""What a file's name says about it."""

import re
import unicodedata
import zlib
from collections.abc import Sequence
from typing import Literal

#: "source" is code that is not a Python file, such as Java or a notebook.
Kind = Literal["python", "source", "text", "document", "picture", "zip", "archive", "data", "other"]

_SUFFIXES: dict[Kind, str] = {
    "python": "py pyw py2 py3",
    "source": "ipynb java cs vb bas pas dpr c cpp js ts go rs rb kt swift hs lua php",
    "text": "txt text",
    "document": "doc docx odt rtf pdf pages gdoc htm html pyc lnk url webloc",
    "zip": "zip",
    "archive": "rar 7z tar gz tgz bz2 xz zipx",
    "data": "csv tsv dat data json xml ini cfg toml yaml yml bin pkl pickle db sqlite sav in",
    "picture": "png jpg jpeg gif bmp heic webp ppt pptx",
    "other": "mov mp4 xls xlsx",
}
_KINDS = {suffix: kind for kind, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}
#: Words that name a piece of work rather than a person.
TITLE_WORDS = frozenset(
    {"q", "question", "task", "answer", "answers", "solution", "main", "program", "code", "game"}
    | {"untitled", "homework", "work", "final", "new", "my", "copy", "of", "submission", "v"}
)
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+|\d+")
_COPY_NUMBER = re.compile(r"\s*\((\d{1,3})\)$")
_PLAIN_KEY = re.compile(r"(?!(?:con|prn|aux|nul|com\d|lpt\d)$)[a-z0-9][a-z0-9_-]{0,59}")


def kind_of(name: str) -> Kind:
    """What a file is, going by its ending. A file with no ending may be text."""
    stem, dot, suffix = name.lower().rpartition(".")
    if not dot:
        return "text"
    kind = _KINDS.get(split_copy_number(suffix.strip())[0], "other")
    # Notepad adds .txt to whatever is typed.
    return "python" if kind == "text" and stem.endswith(".py") else kind


def stem_of(name: str) -> str:
    """A name without its endings, however many: "answer.py.txt" gives "answer"."""
    while True:
        stem, _, suffix = name.rpartition(".")
        if not stem or suffix.lower().strip() not in _KINDS:
            return name.strip()
        name = stem


def split_copy_number(stem: str) -> tuple[str, str]:
    """A name, and the "(1)" that a download adds when the name is taken."""
    copy = _COPY_NUMBER.search(stem)
    return (stem[: copy.start()], copy[1]) if copy else (stem, "")


def words_of(text: str) -> list[str]:
    """The words and numbers in a name, in lower case: "myAnswer_v2" has four."""
    return [word.lower() for word in _WORD.findall(text)]


def shared_start(lists: Sequence[Sequence[str]]) -> int:
    """How many items all of the lists begin with."""
    columns = zip(*lists, strict=False)
    return next(
        (index for index, column in enumerate(columns) if len(set(column)) > 1),
        min(map(len, lists), default=0),
    )


def slug(name: str) -> str:
    """What can be kept of a name in a file name that is safe on every system."""
    letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
    return "-".join(re.findall("[a-z0-9]+", letters))[:40].strip("-") or "student"


def key_for(name: str) -> str:
    """A safe file name that depends on `name` alone, so that no classmate can change it."""
    if _PLAIN_KEY.fullmatch(name):
        return name
    return f"{slug(name)}-{zlib.crc32(name.encode('utf-8', 'surrogatepass')):08x}"


def tidy(name: str) -> str:
    """macOS stores a letter and its accent apart; everything else stores them as one."""
    return name if name.isascii() else unicodedata.normalize("NFC", name)
