"""What `grader start` writes for the browser."""

import base64
import io
import json
import re
import shutil
from zipfile import ZipFile

import pytest
from local_pyodide import pyodide_folder
from practice_pages import RIGHT, data_in, write_paper
from programs import GUESS

from grader.practice.runtime import ADDRESS, RUNTIME_FILE


@pytest.fixture
def start(grader):
    paper = write_paper(grader.folder / "private")
    return lambda *options: grader("start", paper, "out", *options)


def everything_in(page):
    """As text, with what is packed in it unpacked."""
    sources = data_in(page)["sources"]
    with ZipFile(io.BytesIO(base64.b64decode(sources))) as archive:
        packed = [archive.read(name).decode("latin-1") for name in archive.namelist()]
    return "".join([page.read_text("utf-8").replace(sources, ""), *packed])


def test_the_page_holds_the_edition_and_no_answer_or_held_back_test(grader, start):
    assert "practice.html" in start().stdout
    page = grader.folder / "out" / "practice.html"
    edition = json.loads((page.parent / "grader-edition.json").read_text())
    assert json.loads(data_in(page)["edition"]) == edition | {"written": {}}
    text = everything_in(page)
    assert [each for each in ("canary", "739173", str(grader.folder)) if each in text] == []
    assert "Charges others" in text


def test_a_bundled_papers_page_has_no_model_answer_either(grader):
    assert re.search(r"leaves \d+ marks? untested", grader("start", "comp1-2017", "out").stdout)
    text = everything_in(grader.folder / "out" / "practice.html")
    own = [line.strip() for line in GUESS.splitlines() if "NumberToGuess" in line]
    assert own and [line for line in own if line in text or json.dumps(line)[1:-1] in text] == []


def test_a_statement_is_markdown_with_no_html_of_its_own(grader, start):
    start()
    sheet = (grader.folder / "out" / "practice.html").read_text("utf-8").split('id="desk"')[0]
    assert "<code>age</code>" in sheet and "<li>A child pays 2.</li>" in sheet
    assert "<img" not in sheet and "</script>" not in sheet and "<b>&" not in sheet


def test_the_page_follows_the_paper_but_a_teachers_own_file_is_kept(grader, start):
    start()
    assert re.search(r"Kept \S+practice.html, which is already there", start().stdout)
    paper, page = grader.folder / "private/fares.toml", grader.folder / "out/practice.html"
    paper.write_text(paper.read_text().replace("A child pays", "Children pay"))
    start()
    assert "Children pay 2" in page.read_text("utf-8")
    page.write_text("<p>My own notes</p>")
    assert re.search(r"Kept \S+practice.html, which differs", start().stdout)
    assert page.read_text() == "<p>My own notes</p>"


def test_a_folder_that_is_given_pyodide_goes_on_using_it(grader, start, host):
    page = grader.folder / "out" / "practice.html"
    start()
    assert data_in(page)["runtime"]["address"] == ADDRESS
    shutil.copytree(pyodide_folder(), grader.folder / "pyodide")
    assert RUNTIME_FILE in start("--pyodide-from", f"{host}pyodide").stdout
    start()
    assert ADDRESS not in page.read_text("utf-8")
    assert "connect-src blob:;" in page.read_text("utf-8")


def test_a_missing_or_wrong_pyodide_is_refused_and_nothing_is_written(grader, start, host):
    grader.write("other/pyodide.mjs", "export {}")
    for source, cause in (("none", "Cannot get"), (host, "Cannot get"), ("other", "is damaged")):
        done = start("--offline", "--pyodide-from", source)
        assert (done.returncode, cause in done.stderr) == (2, True)
    assert not (grader.folder / "out").exists()


def test_the_page_is_not_taken_for_a_students_work(grader, start):
    start()
    grader.write(f"out/{RUNTIME_FILE}", "globalThis.pyodideFiles = {};\n")
    grader.write("out/fare.py", RIGHT)
    result = grader.result("out", "--paper", "private/fares.toml")
    assert result["students"][0]["marks"] == 4
    assert "practice" not in json.dumps(result["students"][0]["notes"] + result["skipped"])
