"""Files that systems, editors and the grader itself leave about, which nobody handed in."""

import re
from collections.abc import Callable, Collection

from grader.handins.names import kind_of

_LITTER = re.compile(
    r"""
    \.(?!\.$).* | ~\$.* | .*~ | \#.*\# | .*\.(?:swp|swo|tmp|pyproj|sln|iml|egg-info)
    | __macosx | __pycache__ | venv | site-packages | node_modules | \$recycle\.bin
    | thumbs\.db | desktop\.ini | icon\r | .*[:_]zone\.identifier | tempcoderunnerfile\.py
    # What `grader start` writes.
    | questions\.md | test_marks\.py | run_autograder | setup\.sh
    """,
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)
_ENVIRONMENT = re.compile(
    r"pyvenv\.cfg|conda-meta|bin|lib(?:s|64|rary)?|include|scripts|share|etc|man|ssl|dlls|tools"
    r"|sbin|libexec|compiler_compat|\w+-conda\w*-[\w-]+|.*\.(?:dll|exe|pdb)|license_python\.txt"
    r"|cachedir\.tag",
    re.IGNORECASE,
)
_RESULTS = re.compile(
    r"results\.json|index\.html|marks\.csv|markbook\.xlsx|decisions\.\w+|.*-filled[-.].*"
    r"|students/(?:[^/]*\.html)?|answers/(?:[^/]*\.docx)?"
)

#: Whether a path inside a folder was put there by a tool.
Leavings = Callable[[tuple[str, ...]], bool]


def is_litter(name: str) -> bool:
    return _LITTER.fullmatch(name) is not None


def leavings_in(names: Collection[str]) -> Leavings | None:
    """What to ignore in a virtual environment or a results folder; None for any other folder.

    The folder is not ignored whole, since a student may keep their work in it too.
    """
    is_environment = "pyvenv.cfg" in names or "conda-meta" in names
    has_results = "results.json" in names and "index.html" in names
    if not (is_environment or has_results):
        return None
    return lambda parts: bool(
        (is_environment and _ENVIRONMENT.fullmatch(parts[0]))
        or (has_results and _RESULTS.fullmatch("/".join(parts)))
    )


def may_be_work(name: str) -> bool:
    """Whether this file keeps an environment or a results folder from being ignored whole."""
    return kind_of(name) == "python"
