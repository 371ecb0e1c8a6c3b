"""Pyodide, which is the page's Python: its pinned release, and a copy to put beside the page."""

import gzip
import hashlib
import json
from base64 import b64encode
from http.client import HTTPException
from pathlib import Path
from urllib.request import urlopen

from grader.model.errors import GraderError

VERSION = "314.0.8"
ADDRESS = f"https://cdn.jsdelivr.net/pyodide/v{VERSION}/full/"
#: In the form of the web's subresource integrity.
HASHES = {
    "pyodide.mjs": "sha256-G7jMFPlAWqp81OAMEu3QqFOd6cwCZhjW7lqWY/Nn3HA=",
    "pyodide.asm.mjs": "sha256-IlFLi+aYDiigLIsdY4fOjf5mb8Tt+NVHz/Xc4p/02XI=",
    "pyodide.asm.wasm": "sha256-4U1JzsqbSg4nTqkY86iY3i04gLblVzps/hoiZ+zHAyk=",
    "python_stdlib.zip": "sha256-K9M5ShRb+75bvJ2darkTaru5hsb+9sFCs6KWIieqXCg=",
}
RUNTIME_FILE = f"practice-pyodide-{VERSION}.js"
_NOTICE = (
    f"// Pyodide {VERSION}, unchanged, for practice.html. It is under the Mozilla Public\n"
    "// License 2.0, and its source is at https://github.com/pyodide/pyodide.\n"
)
_PATIENCE_SECONDS = 60


def integrity(data: bytes) -> str:
    return "sha256-" + b64encode(hashlib.sha256(data).digest()).decode()


def runtime_script(source: str) -> bytes:
    """All of Pyodide as one script, the only kind of file that a page opened from disk may load.

    `source` is a web address or a folder.
    """
    files = {
        name: b64encode(gzip.compress(_checked(source, name), 6, mtime=0)).decode()
        for name in HASHES
    }
    return f"{_NOTICE}globalThis.pyodideFiles = {json.dumps(files)};\n".encode()


def _checked(source: str, name: str) -> bytes:
    try:
        data = _read(source, name)
    except (OSError, HTTPException, ValueError) as error:
        why = getattr(error, "reason", None) or getattr(error, "strerror", None) or error
        raise GraderError(
            f"Cannot get {name} from {source}: {why}. Download Pyodide {VERSION} in another way, "
            "and give its folder with --pyodide-from."
        ) from error
    if integrity(data) != HASHES[name]:
        raise GraderError(
            f"{name} from {source} is damaged, or is not that of Pyodide {VERSION}, which the "
            "page needs."
        )
    return data


def _read(source: str, name: str) -> bytes:
    if not source.startswith(("http://", "https://")):
        return Path(source, name).read_bytes()
    with urlopen(f"{source.rstrip('/')}/{name}", timeout=_PATIENCE_SECONDS) as response:
        return bytes(response.read())
