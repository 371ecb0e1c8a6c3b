"""The browser's executor is held to the same tests as the others, inside Pyodide."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest
from local_pyodide import pyodide_folder
from programs import ROOT

from grader.practice.bundle import python_bundle


@pytest.mark.skipif(not shutil.which("node"), reason="needs node on the PATH")
def test_it_does_all_that_a_job_can_ask(tmp_path, monkeypatch):
    monkeypatch.setenv("TZ", "Asia/Tokyo")  # which no program may notice
    bundle, packages = tmp_path / "bundle.zip", Path(pytest.__file__).parent.parent
    bundle.write_bytes(python_bundle())
    harness = Path(__file__).with_name("in_pyodide.mjs")
    options = "-q -s --noconftest --assert=plain -o addopts= -p no:cacheprovider -p no:faulthandler"
    command = ["node", harness, pyodide_folder(), ROOT, packages, bundle, *options.split()]
    done = subprocess.run(
        [*command, "sandbox/test_jobs.py"], capture_output=True, text=True, timeout=600
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert re.search(r"^\d\d+ passed in", done.stdout, re.MULTILINE)
