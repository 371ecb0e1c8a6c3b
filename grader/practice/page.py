"""Makes practice.html: one file that holds a student edition, an editor and the marker."""

import json
from base64 import b64encode
from pathlib import Path

from jinja2 import ChoiceLoader, PackageLoader
from markupsafe import Markup

from grader.paper.edition import EDITION_FILE, edition_from_text
from grader.practice import runtime, sheet
from grader.practice.bundle import python_bundle
from grader.report.pages import page_environment
from grader.report.starter import first_text

PAGE_FILE = "practice.html"
#: In the head of each page, to tell it from a file of the teacher's own by that name.
SIGNATURE = "exam-grader practice page"

_HERE = Path(__file__).parent
_PAGE_SCRIPTS = ("bytes", "python", "work", "editor", "console", "marks", "page")
_WORKER_SCRIPTS = ("../sandbox/pyodide.js", "../sandbox/process.js", "static/worker.js")


def practice_page(edition_text: str, address: str | None) -> bytes:
    """The page loads Pyodide from `address` or, with none, from the runtime file beside it.

    It is given only the edition's text, so that it cannot hold more than the edition does.
    """
    edition = edition_from_text(edition_text, Path(EDITION_FILE))
    programs = [each for each in edition.programs.values() if edition.questions_on(each)]
    data = {
        "paper": json.dumps([edition.id, edition.title]),
        "programs": [
            {
                "name": program.name,
                "file": program.file_name,
                "text": first_text(edition, program),
                "given": {name: b64encode(data).decode() for name, data in program.data.items()},
            }
            for program in programs
        ],
        "runtime": {"address": address, "hashes": runtime.HASHES, "file": runtime.RUNTIME_FILE},
        "edition": edition_text,
        "worker": _joined(*_WORKER_SCRIPTS),
        "sources": b64encode(python_bundle()).decode(),
    }
    script = _joined("vendor/codemirror.js", *(f"static/{name}.js" for name in _PAGE_SCRIPTS))
    environment = page_environment()
    assert environment.loader
    environment.loader = ChoiceLoader([PackageLoader(__package__), environment.loader])
    page = environment.get_template("practice.html").render(
        title=edition.title or edition.id,
        note=sheet.as_html(edition.note),
        entries=sheet.entries(edition),
        signature=SIGNATURE,
        policy=_policy(script, address),
        data=data,
        script=Markup(script),
        licences=_joined("vendor/codemirror-LICENSE.txt"),
    )
    return page.encode("utf-8", "replace")


def _joined(*names: str) -> str:
    return "\n".join((_HERE / name).read_text(encoding="utf-8") for name in names)


def _policy(script: str, address: str | None) -> str:
    """The browser holds the page and its worker to this, so a student's code can go nowhere."""
    own = f"'{runtime.integrity(script.encode())}' 'wasm-unsafe-eval' blob:"
    downloads = [address + name for name in runtime.HASHES] if address else []
    rules = {
        "default-src": "'none'",
        "script-src": own if address else f"{own} 'self' file:",
        "connect-src": " ".join(["blob:", *downloads]),
        "worker-src": "blob:",
        "style-src": "'unsafe-inline'",
        "img-src": "data:",
        "form-action": "'none'",
        "base-uri": "'none'",
    }
    return "; ".join(f"{name} {value}" for name, value in rules.items())
