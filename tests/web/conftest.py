"""A real review server, on a class of invented students."""

import subprocess
import sys
from contextlib import ExitStack

import pytest
from made_results import evidence, point, question, save, student

from grader.model.result import WorkFile

MARKUP = "</code><script>document.title = 'run'</script>"


def pupil(name, fails=True):
    answer = question(
        *(point(id) for id in "abc"),
        point("x", "missed", cause="loop", reason=MARKUP) if fails else point("x"),
        *(point(id, "review", cause="unsure: won", evidence=evidence()) for id in "uv"),
        point("w", "review", 2, written=True),
        file="g.py",
        code_digest="first",
    )
    files = (
        WorkFile("g.py", "g.py", "program", f"print({MARKUP!r})\n"),
        WorkFile("why.txt", "why.txt", "written", f"{name} wrote {MARKUP}"),
    )
    return student(name, answer, files=files)


@pytest.fixture
def folder(tmp_path):
    return save(tmp_path / "marked", pupil("Ada"), pupil("Ben"), pupil("Cy"), pupil("Di", False))


@pytest.fixture
def serve(folder):
    """Starts a server, and gives its process and its address."""
    with ExitStack() as stack:

        def start(*options):
            command = [sys.executable, "-m", "grader", "review", folder.path, "--web", "--no-open"]
            process = subprocess.Popen([*command, *options], stdout=subprocess.PIPE, text=True)
            stack.enter_context(process)
            stack.callback(process.kill)
            return process, process.stdout.readline().strip()

        yield start
