"""Files that systems, editors and the grader itself leave about, which nobody handed in."""

import re
from collections.abc import Collection, Iterable

from grader.submissions.names import kind_of

_LITTER = re.compile(
    r"""
    \.(?!\.$).* | ~\$.* | .*~ | \#.*\# | .*\.(?:swp|swo|tmp|pyproj|sln|iml|egg-info)
    | __macosx | __pycache__ | venv | site-packages | node_modules | \$recycle\.bin
    | thumbs\.db | desktop\.ini | icon\r | .*:zone\.identifier | tempcoderunnerfile\.py
    # What `grader start` writes.
    | questions\.md | test_marks\.py | run_autograder | setup\.sh
    """,
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)
_RESULT_FILES = re.compile(r"results\.json|index\.html|marks\.csv|markbook\.xlsx|decisions\.\w+")
_RESULT_FOLDERS = {"students": ".html", "answers": ".docx"}


def is_litter(name: str) -> bool:
    return _LITTER.fullmatch(name) is not None


def is_environment(names: Collection[str]) -> bool:
    """Whether a folder with these contents is a virtual environment, and nothing more."""
    return ("pyvenv.cfg" in names or "conda-meta" in names) and not _has_python(names)


def holds_results(names: Collection[str]) -> bool:
    """Whether the grader has written its results into a folder with these contents."""
    return "results.json" in names and "index.html" in names


def is_results_folder(names: Collection[str]) -> bool:
    """Results alone: a student who wrote theirs beside their programs must not vanish."""
    return holds_results(names) and not _has_python(names)


def is_result(parts: tuple[str, ...]) -> bool:
    """Whether this path, inside a folder that holds results, is one of them."""
    if len(parts) == 1:
        return _RESULT_FILES.fullmatch(parts[0]) is not None
    return parts[0] in _RESULT_FOLDERS and parts[-1].endswith(_RESULT_FOLDERS[parts[0]])


def _has_python(names: Iterable[str]) -> bool:
    return any(kind_of(name) == "python" for name in names)
