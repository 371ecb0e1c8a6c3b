"""The files that make a CI service mark a coursework repository."""

import re
import shlex
from collections.abc import Sequence
from pathlib import Path, PureWindowsPath

from grader.files import read_bytes
from grader.model.errors import GraderError
from grader.model.wording import listed, printable

#: For each service, the template of each file by the path that the service looks for.
_TEMPLATES = {
    "github": {".github/workflows/grader.yml": "github.yml"},
    "gitlab": {".gitlab-ci.yml": "gitlab.yml"},
    "gradescope": {"setup.sh": "setup.sh", "run_autograder": "run_autograder"},
}
SERVICES = tuple(_TEMPLATES)

_URL = re.compile(r"(git\+)?(https?|ssh|git|file)://([^/]*)(/[^?#]+)([?#].*)?", re.IGNORECASE)
_SCP_STYLE = re.compile(r"([\w.-]+@[\w.-]+):/?([^/].*)")
_WHEEL_NAME = re.compile(r"[\w.]+-[\w.!+]+(-[\w.]+){3,4}\.whl", re.ASCII)
_THIS_COMPUTER = re.compile(r"(localhost|127(\.\d+){3}|\[::1\])(:\d+)?")
_WEB_PAGE = re.compile(r"/[^/]+/[^/]+/(.+/-/|-/)?(tree|blob|releases/tag)/")
_ARCHIVES = (".zip", ".tar.gz", ".tgz")


def ci_files(
    service: str,
    paper: str,
    install_from: str,
    pass_mark: float = 100,
    questions: Sequence[str] = (),
) -> dict[str, bytes]:
    """Each file's contents by its relative path. A wheel on this computer is one of the files.

    The `questions` are named in the command, so that a program that is deleted still counts.
    """
    if service not in _TEMPLATES:
        raise GraderError(f'There is no CI service "{service}": choose {listed(SERVICES, "or")}.')
    files = {}
    # Gradescope runs from outside the folder that it unpacks these files into.
    folder = '"$root"/source/' if service == "gradescope" else ""
    source = install_from.strip()
    if source.lower().endswith(".whl") and "://" not in source:
        # In a repository, a dot folder keeps the wheel from being taken for the student's work.
        copy = f"{'' if folder else '.grader/'}{_wheel_name(source)}"
        files[copy] = read_bytes(Path(source).expanduser())
        source = folder + _quoted(copy)
    else:
        source = _quoted(_pip_url(source))
    is_file = paper.lower().endswith((".toml", ".json"))
    words = {
        "SOURCE": source,
        "QUESTIONS": "".join(f" -q {_quoted(each)}" for each in questions),
        "PASS": f"{pass_mark:g}",
        "PAPER": folder + _quoted(_inside(paper)) if is_file else _quoted(paper),
    }
    for path, name in _TEMPLATES[service].items():
        template = (Path(__file__).parent / "templates" / name).read_text(encoding="utf-8")
        files[path] = re.sub(
            "@(SOURCE|PAPER|QUESTIONS|PASS)@", lambda slot: words[slot[1]], template
        ).encode()
    return files


def _wheel_name(path: str) -> str:
    name = Path(path).name
    if not _WHEEL_NAME.fullmatch(name):
        raise GraderError(
            f'pip cannot install a wheel called "{name}": give it back the name that it was built '
            "with, such as exam_grader-1.0.0-py3-none-any.whl."
        )
    return name


def _pip_url(source: str) -> str:
    """A repository's address, however it was copied, or a wheel's, as pip wants it."""
    if "://" not in source and (scp := _SCP_STYLE.fullmatch(source)):
        source = f"ssh://{scp[1]}/{scp[2]}"
    url = _URL.fullmatch(source)
    if not url or re.search(r"\s", source):
        raise GraderError(
            f'--install-from needs a git URL or a wheel, not "{source}": the grader is on no '
            "package index, so a package of that name could be anyone's."
        )
    prefix, scheme, host, path, _ = url.groups()
    user = host.rpartition("@")[0]
    if ":" in user or (user and scheme.lower().startswith("http")):
        raise GraderError(
            "The --install-from URL holds a user name, password or token, which every student "
            "could read: give a public URL or a wheel."
        )
    _check_reachable(source, scheme.lower(), host.rpartition("@")[2].lower(), path)
    return source if prefix or path.lower().endswith((".whl", *_ARCHIVES)) else f"git+{source}"


def _check_reachable(source: str, scheme: str, host: str, path: str) -> None:
    """A hosted runner has no SSH key and none of this computer's files."""
    cure = "give the repository's https:// address, with @TAG to fix the version, or a wheel's file"
    if scheme == "ssh":
        fault = "needs an SSH key, which the service does not have"
    elif scheme == "file" or _THIS_COMPUTER.fullmatch(host):
        fault = "is on this computer, which the service cannot reach"
    elif _WEB_PAGE.match(path):
        fault = "is a web page, which pip cannot install"
    else:
        return
    raise GraderError(f"--install-from {source} {fault}: {cure}.")


def _inside(paper: str) -> str:
    """A paper's path with forward slashes, provided that it will exist on the service too."""
    path = PureWindowsPath(paper)
    if path.anchor or ".." in path.parts:
        raise GraderError(
            f"CI will not be able to reach {paper}: put the paper inside the folder that is "
            "being set up, and give its path from there."
        )
    return path.as_posix()


def _quoted(text: str) -> str:
    """`text` as one shell word. GitHub and GitLab expand ${{ }} and $[[ ]] before any shell."""
    if re.search(r"[\n\t]|\$\{\{|\$\[\[", text) or printable(text) != text:
        raise GraderError(f"{text!r} holds characters that a CI file cannot carry: rename it.")
    return shlex.quote(text)
