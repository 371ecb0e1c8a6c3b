"""The practice page, used in a real browser."""

import shutil
import subprocess
import sys

import pytest
from local_pyodide import pyodide_folder
from practice_pages import RIGHT, Student, data_in, launched, write_paper

from grader.practice.page import practice_page
from grader.practice.runtime import RUNTIME_FILE

WRONG = RIGHT.replace("< 16", "<= 16")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """With Pyodide beside the page."""
    top = tmp_path_factory.mktemp("practice")
    arguments = ["start", write_paper(top), top / "out", "--pyodide-from", pyodide_folder()]
    subprocess.run([sys.executable, "-m", "grader", *arguments], check=True, capture_output=True)
    return top / "out"


@pytest.fixture(scope="module")
def loaded(chromium, folder):
    """One page, opened from disk, serves most tests, as Python takes seconds to load."""
    with chromium.new_page(viewport={"width": 1280, "height": 720}) as page:
        yield Student(page, (folder / "practice.html").as_uri())


@pytest.fixture
def student(loaded):
    loaded.page.click("#files button >> nth=0")
    yield loaded
    assert loaded.errors == []
    assert [each for each in loaded.requests if not each.startswith(("file:", "blob:"))] == []


@pytest.fixture
def without_python(chromium, folder, tmp_path):
    """Opens a page whose runtime file has been left behind."""
    shutil.copy(folder / "practice.html", tmp_path)
    contexts = []

    def opened(**options):
        contexts.append(chromium.new_context(**options))
        return Student(contexts[-1].new_page(), (tmp_path / "practice.html").as_uri())

    yield opened
    for context in contexts:
        context.close()


def test_a_program_is_played_with_one_run_of_chance_and_its_text_stays_text(student):
    student.open(
        "import random\nn = random.random()\nprint(n)\n"
        "name = input('<b>Name: ')\nprint(name, input('Again: '), n)\n"
    )
    first, *rest = student.run("<img src=x>", "é").split("\n")
    assert rest[:3] == ["<b>Name: <img src=x>", "Again: é", f"<img src=x> é {first}"]
    assert student.page.locator("#screen b, #screen img").count() == 0
    assert not student.run().startswith(first)
    student.open("input('Age: ')\nprint('Fare <img src=x>', 1 / 0)  # <img src=y>\n")
    student.mark()
    assert "<img src=y>" in student.text("#marks")
    assert student.page.locator("#marks img").count() == 0


@pytest.mark.parametrize(
    ("text", "words"), [("x = 1\nprint(y)\n", "NameError"), ("x = 1\nif x\n    pass\n", "colon")]
)
def test_an_error_is_explained_and_its_line_is_marked(student, text, words):
    student.open(text)
    assert words in student.run()
    assert student.text(".at-fault") == text.split("\n")[1]


def test_marks_come_with_both_dialogues_and_then_the_line_to_change(student):
    student.open(WRONG)
    assert student.mark() == "1 / 3"
    assert "What should happen" in student.text("#marks")
    assert "Still to be tested by your teacher: 1 more mark" in student.text("#marks")
    assert student.text(".at-fault") == "if age <= 16:"
    student.page.click("#marks .jump")
    for key in ["ArrowLeft"] * 4 + ["Backspace"]:
        student.page.keyboard.press(key)
    assert student.page.is_visible("#stale")
    student.page.keyboard.press("Control+Shift+Enter")
    student.wait_for("3 out of 3")
    assert student.code == RIGHT
    assert student.page.locator(".at-fault, #stale:visible").count() == 0


def stop_and_run_again(student, loop):
    student.open(loop)
    student.page.click("#run")
    student.wait_for("Running")
    student.page.wait_for_timeout(300)  # for it to get into the loop
    student.page.click("#stop")
    assert student.text("#status") == "Stopped."
    student.open("print(6 * 7)\n")
    return student.run()


def test_even_an_endless_loop_inside_one_call_can_be_stopped(student):
    assert stop_and_run_again(student, "sum(iter(int, 1))\n").startswith("42")


def test_a_flood_of_output_ends_by_itself(student):
    student.open("while True:\n    print('Again and again')\n")
    shown = student.run()
    assert "kept printing" in shown and len(shown) < 50_000


def test_a_program_that_swallows_every_exception_is_marked(student):
    student.open("while True:\n    try:\n        input('Age: ')\n    except BaseException: pass\n")
    assert student.mark() == "0 / 3"


def test_a_run_keeps_the_files_that_it_saves_and_marking_uses_the_papers_own(student):
    student.open("f = open('log.txt', 'a')\nf.write('x')\nprint(repr(open('log.txt').read()))\n")
    assert [student.run()[:3] for _ in range(2)] == ["''\n", "'x'"]
    student.open("99", "limit.txt")
    student.page.click("#new")
    student.page.keyboard.type("LIMIT = int(open('limit.txt').read())")
    student.open("from helpers import LIMIT\n" + RIGHT.replace("16", "LIMIT"))
    assert "Fare 2" in student.run("50")
    assert student.mark() == "3 / 3"
    for name in ("log.txt", "helpers.py", "limit.txt"):
        student.page.click(f"#files :text('{name}')")
        student.page.click("#reset")
    assert student.page.locator("#files button").all_text_contents() == ["fare.py", "limit.txt"]
    assert student.code == "16\n"


def test_the_keyboard_runs_ends_the_input_stops_and_leaves_the_editor(student):
    student.open("import sys\nprint(sys.stdin.read().split())\ninput()\n")
    student.page.click(".cm-content")
    for keys in (["Control+Enter"], ["a", "Enter"], ["Control+d"]):
        for key in keys:
            student.page.keyboard.press(key)
        student.wait_for("Waiting")
    student.page.keyboard.press("Escape")
    assert student.text("#screen").endswith("['a']\nStopped.")
    assert student.page.locator(".cm-content:focus").count() == 1
    student.page.keyboard.press("Escape")
    student.page.keyboard.press("Tab")
    assert student.page.locator("#console:focus").count() == 1


def test_without_python_work_is_still_kept_for_each_paper_and_downloaded(
    without_python, folder, tmp_path
):
    student = without_python()
    assert RUNTIME_FILE in student.page.wait_for_selector("#trouble").text_content()
    student.open("print('£')\r\n".encode("utf-16"), "My Answer (1).py")
    student.page.click(".cm-content")
    student.page.keyboard.type("if x:\ny")
    student.page.reload()
    assert student.code == "print('£')\nif x:\n    y"
    with student.page.expect_download() as downloading:
        student.page.click("#download")
    assert downloading.value.suggested_filename == "fare.py"
    assert downloading.value.path().read_text("utf-8") == student.code
    edition = data_in(folder / "practice.html")["edition"].replace('"fares"', '"buses"')
    (tmp_path / "other.html").write_bytes(practice_page(edition, None))
    student.page.goto((tmp_path / "other.html").as_uri())
    assert student.code.startswith("# Write your answer")


def test_a_browser_that_cannot_save_says_so(without_python):
    student = without_python()
    assert student.page.is_hidden("#unsaved")
    student.page.evaluate("() => { Storage.prototype.setItem = () => { throw new Error() } }")
    student.open(RIGHT)
    assert student.page.is_visible("#unsaved")
    assert student.code == RIGHT


def test_it_fits_a_narrow_touch_screen_and_prints_as_a_question_sheet(without_python):
    student = without_python(viewport={"width": 360, "height": 700}, has_touch=True, is_mobile=True)
    assert student.page.evaluate("document.documentElement.scrollWidth") == 360
    student.page.tap("#indent")
    assert student.code.startswith("    # Write")
    student.page.emulate_media(media="print")
    printed = student.page.inner_text("body")
    assert "4 marks" in printed and "Age: 9\nFare 2" in printed
    assert "Download" not in printed and "# Write" not in printed


def test_from_a_static_host_pyodide_is_downloaded_and_checked(chromium, folder, tmp_path, host):
    wasm = shutil.copytree(pyodide_folder(), tmp_path / "pyodide") / "pyodide.asm.wasm"
    whole = wasm.read_bytes()
    wasm.write_bytes(whole + b"\0\2\1x")  # still sound, with an empty section of its own
    address = f"{host}pyodide/".replace("127.0.0.1", "localhost")
    edition = data_in(folder / "practice.html")["edition"]
    (tmp_path / "practice.html").write_bytes(practice_page(edition, address))
    with chromium.new_page() as page:
        page.route("**/pyodide/*", lambda route: route.continue_())  # which turns off the cache
        student = Student(page, f"{host}practice.html")
        assert "could not be loaded" in page.wait_for_selector("#trouble").text_content()
        wasm.write_bytes(whole)
        student.open(RIGHT)
        assert student.mark() == "3 / 3"
        assert page.workers[-1].evaluate("canBeInterrupted")
        assert stop_and_run_again(student, "while True: pass\n").startswith("42")
        assert page.evaluate(f"fetch('{address}other').then(() => 'sent', () => 'no')") == "no"


def test_it_works_in_firefox(playwright, folder):
    with launched(playwright, "Firefox") as firefox:
        student = Student(firefox.new_page(), (folder / "practice.html").as_uri())
        student.page.click(".cm-content")
        student.page.keyboard.press("Control+End")
        student.page.keyboard.type('print("Fare", 2 if int(input("Age: ")) < 16 else 5)')
        assert "Fare 5" in student.run("40")
        assert student.mark() == "3 / 3"
