"""The copy of Pyodide that tests use. None of them ever tries Pyodide's own address."""

import json

import pytest
from programs import ROOT

from grader.practice.runtime import VERSION


def pyodide_folder():
    folder = ROOT / ".ci" / "node_modules" / "pyodide"
    about = folder / "package.json"
    if not about.is_file() or json.loads(about.read_text())["version"] != VERSION:
        pytest.skip(f"needs: npm install --prefix .ci --no-save pyodide@{VERSION}")
    return folder
