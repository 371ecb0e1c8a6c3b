"""Runs the real command."""

import json
import os
import subprocess
import sys

import pytest


class Grader:
    def __init__(self, folder):
        self.folder = folder

    def __call__(self, *arguments, typed="", **environment):
        return subprocess.run(
            [sys.executable, "-m", "grader", *map(str, arguments)],
            cwd=self.folder,
            input=typed,
            capture_output=True,
            encoding="utf-8",
            env={**os.environ, "COLUMNS": "80", "PYTHONUTF8": "1", **environment},
            timeout=600,
        )

    def result(self, *arguments, fixes=False):
        done = self("mark", *arguments, "--format", "json", *([] if fixes else ["--no-fixes"]))
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    def student(self, *arguments, fixes=False):
        (student,) = self.result(*arguments, fixes=fixes)["students"]
        return student

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path


@pytest.fixture(autouse=True, scope="session")
def own_cache(tmp_path_factory):
    """No test touches the user's cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GRADER_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture
def grader(tmp_path):
    return Grader(tmp_path)
