"""The zip of Python that a practice page carries: this grader's marking, and what that imports.

It is taken from what is installed, so the page marks with the very code that the command does.
"""

import io
from collections.abc import Iterator
from importlib.metadata import distribution
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

_PACKAGE = Path(__file__).resolve().parent.parent
# Named one by one, so that the bundled papers and their model answers cannot slip in.
_OWN = (
    "*.py",
    *(f"{each}/**/*.py" for each in ("model", "sandbox", "compare", "python", "paper")),
    *(f"{each}/**/*.py" for each in ("handins", "marking", "repair", "results", "report")),
    "report/pages/templates/*.html",
    "practice/__init__.py",
    "practice/session.py",
    "practice/feedback.py",
    "practice/templates/feedback.html",
)
# Each has a form in plain Python, which it falls back on. Only these files are taken of it.
_LIBRARIES = {
    "charset-normalizer": ("*.py",),
    "jinja2": ("*.py",),
    "MarkupSafe": ("*.py",),
    "rapidfuzz": ("*.py",),
    # Without its `__init__`, which would import every other language.
    "snowballstemmer": ("english_stemmer.py", "basestemmer.py", "among.py"),
}


def python_bundle() -> bytes:
    """The same bytes for the same installation."""
    packed = io.BytesIO()
    with ZipFile(packed, "w") as archive:
        for name, data in sorted(dict([*_own(), *_libraries(), *_compiled()]).items()):
            archive.writestr(ZipInfo(name), data, ZIP_DEFLATED)
    return packed.getvalue()


def _own() -> Iterator[tuple[str, bytes]]:
    for pattern in _OWN:
        for path in _PACKAGE.glob(pattern):
            yield path.relative_to(_PACKAGE.parent).as_posix(), path.read_bytes()


def _libraries() -> Iterator[tuple[str, bytes]]:
    for name, patterns in _LIBRARIES.items():
        for path in distribution(name).files or ():
            if ".." not in path.parts and any(
                map(path.match, (*patterns, "LICEN[CS]E*", "COPYING*"))
            ):
                yield path.as_posix(), path.read_binary()


def _compiled() -> Iterator[tuple[str, bytes]]:
    """msgspec has no form in plain Python, so its build for Pyodide is kept in this package."""
    for wheel in (_PACKAGE / "practice" / "vendor").glob("*.whl"):
        with ZipFile(wheel) as archive:
            for name in archive.namelist():
                if not name.endswith(("/", ".pyi")):
                    yield name, archive.read(name)
