"""The teacher's jobs, done in a real browser."""

import csv
import shutil
from urllib.request import urlopen

import pytest
from course import ALWAYS_5, HIGH, LOW, MODEL, RIGHT, Course, with_own_words
from made_results import charge, mistake, point, question, save, student

BROWSERS = {
    "Chromium": ("chromium", "chromium-browser", "google-chrome", "msedge"),
    "Firefox": ("firefox-esr", "firefox"),
}


@pytest.fixture(scope="module", params=BROWSERS)
def browser(request):
    names = BROWSERS[request.param]
    if not (program := next(filter(None, map(shutil.which, names)), None)):
        pytest.skip(f"needs {request.param} on the PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        if request.param == "Firefox":
            # This channel drives an ordinary Firefox, and not Playwright's own build of it.
            yield playwright.firefox.launch(channel="moz-firefox", executable_path=program)
        else:
            yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def page(browser):
    with browser.new_page() as page:
        errors = []
        page.on("pageerror", lambda error: errors.append(error))
        yield page
        # Firefox counts it as an error that the pages may load no icon.
        assert not [each for each in errors if "favicon.ico" not in each.message]


def press(page, key):
    with page.expect_navigation():
        page.keyboard.press(key)


def click(page, selector):
    with page.expect_navigation():
        page.click(selector)


def marks(folder):
    return [each.marks for each in folder.read().students]


def test_the_queue_is_worked_from_the_keyboard_and_the_sheet_follows(page, serve, folder):
    process, address = serve()
    page.goto(address)
    press(page, "j")
    assert "These 4 did the same" in page.inner_text("form")
    press(page, "r")
    press(page, "u")
    press(page, "a")
    assert marks(folder) == [5, 5, 5, 6]
    assert "Ada wrote </code><script>" in page.inner_text("aside")
    assert page.title() != "run"
    page.keyboard.type("cHalf a reason\n")
    press(page, "1")
    page.click("button:text('Half a reason')")
    press(page, "1")
    process.kill()
    process.wait()  # until then it would seem to be alive, and keep any lock
    page.goto(serve()[1])
    press(page, "j")
    press(page, "2")
    press(page, "0")
    assert "0 to decide" in page.inner_text("header")
    press(page, "s")
    with page.expect_download() as download:
        page.click("text=marks.csv")
    with urlopen(download.value.url) as sheet:  # Playwright cannot say where Firefox saved it
        rows = list(csv.DictReader(sheet.read().decode("utf-8-sig").splitlines()))
    assert [(row["Marks"], row["Status"]) for row in rows] == [(n, "Final") for n in "6676"]
    assert "Half a reason" in rows[1]["Teacher's decisions"]


def test_marks_are_overridden_by_fault_question_and_point_and_undone(page, serve, folder):
    _, address = serve()
    page.goto(address)
    click(page, "#faults a")
    page.uncheck("[aria-label='Decide for Cy']")
    press(page, "a")
    assert marks(folder) == [4, 4, 3, 4]
    press(page, "w")
    page.fill("text=Whole question", "7")
    press(page, "Enter")
    assert marks(folder) == [4, 4, 7, 4]
    click(page, "section > .beside > div > .override >> text=Undo")
    page.click("summary:has-text('Point a')")
    page.fill(".point[open] [name=marks]", "0")
    press(page, "Enter")
    page.reload()
    assert page.inner_text(".total") == "2 / 8"


def test_a_suspect_test_is_withdrawn_and_put_back(page, serve, folder):
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(serve()[1])
    assert "Of 4 answers that are otherwise right, 3 fail" in page.inner_text("#suspects")
    click(page, "text=Withdraw for the whole class")
    assert {(each.marks, each.out_of) for each in folder.read().students} == {(3, 7)}
    click(page, "text=Put back")
    assert marks(folder) == [3, 3, 3, 4]
    for key in "jws":
        press(page, key)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_ticks_and_a_comment_outlast_looking_at_the_others(page, serve, folder):
    address = serve()[1]
    page.goto(address)
    press(page, "j")
    page.uncheck("[aria-label='Decide for Cy']")
    page.uncheck("[name=lasts]")
    page.fill("#comment", "Near enough")
    page.keyboard.press("Enter")
    press(page, "n")
    click(page, ".members >> text=Di")
    page.wait_for_load_state()
    assert not page.is_checked("[aria-label='Decide for Cy']")
    assert not page.is_checked("[name=lasts]")
    press(page, "a")
    assert marks(folder) == [5, 5, 3, 6]
    assert folder.read().students[1].points[4].decision.comment == "Near enough"
    # Long afterwards, in another sitting, the group is still undone as one.
    page.goto(serve()[1])
    press(page, "h")
    click(page, "button:text('Undo')")
    assert marks(folder) == [3, 3, 3, 4]
    click(page, "button:text('Redo')")
    assert marks(folder) == [5, 5, 3, 6]


def test_an_older_tab_is_refused_and_shows_the_newer_decision(browser, page, serve, folder):
    address = f"{serve()[1]}student/ada"
    with browser.new_page() as older:
        older.goto(address)
        page.goto(address)
        for tab, given, comment in ((page, "2", "Newer words"), (older, "0", "Older words")):
            tab.fill("[data-draft=w] [name=marks]", given)
            tab.fill("[data-draft=w] [name=comment]", comment)
            click(tab, "[data-draft=w] button")
        shown = older.inner_text("main")
    assert all(each in shown for each in ("Nothing was saved", "Newer words", "Older words"))
    assert folder.read().students[0].points[-1].decision.comment == "Newer words"


def test_digits_give_marks_on_a_case_that_is_worth_twelve(page, serve, folder):
    save(
        folder.path, *(student(it, question(point("w", "review", 12, written=True))) for it in "AB")
    )
    page.goto(serve()[1])
    press(page, "j")
    assert "No written answer was handed in" in page.inner_text("aside")
    press(page, "7")
    page.keyboard.press("1")
    page.keyboard.press("1")
    press(page, "Enter")
    assert marks(folder) == [7, 11]


def test_the_queue_asks_which_file_counts_and_marks_again(page, serve, folder, grader):
    shutil.rmtree(folder.path)
    course = Course(grader)
    course.hand_in("class", ada=RIGHT)
    grader.write("class/ben/try1.py", RIGHT)
    grader.write("class/ben/try2.py", ALWAYS_5)
    course.mark("class")
    assert marks(folder) == [3, 2]
    page.goto(serve()[1])
    assert "Which file counts?" in page.inner_text("#checks")
    click(page, "button:has-text('try1.py')")
    assert "Nothing waits" in page.inner_text("main")
    press(page, "s")
    assert "grader review" not in page.inner_text("main")
    click(page, "text=The class report")
    click(page, "text=Back to the review")
    assert course.marks == {"ada": "3", "ben": "3"}
    grader.write("model.py", MODEL.replace("else 5", "else 6"))
    press(page, "q")
    click(page, "button:text('Mark again')")
    assert course.marks == {"ada": "1", "ben": "1"}


def test_a_classs_questions_are_answered_on_one_screen(page, serve, folder, grader):
    shutil.rmtree(folder.path)
    with_own_words(grader)
    page.goto(serve()[1])
    assert "2 to decide" in page.inner_text("header")
    press(page, "j")
    low, high = (page.get_by_role("radiogroup", name=words) for words in (LOW, HIGH))
    high.get_by_label("No").check()
    press(page, "q")
    press(page, "i")
    click(page, "text=yes to all the rest")
    assert marks(folder) == [2, 2, 3]
    press(page, "u")
    assert marks(folder) == [0, 0, 3]

    low.get_by_label("Yes").check()
    click(page, "text=Save and mark again")
    assert [(it.marks, it.to_review) for it in folder.read().students][:2] == [(2, 1)] * 2
    high.locator("summary").click()
    click(page, "text=Give marks instead")
    press(page, "a")
    assert [(it.marks, it.final) for it in folder.read().students] == [(3, True)] * 3


def test_a_slips_charge_is_waived_for_a_group_and_put_back_for_one(page, serve, folder):
    slip = mistake(2, "missing colon", "x", mended=True)
    answer = question(point("a", out_of=3), charge(slip), mistakes=(slip,))
    save(folder.path, student("Ada", answer), student("Ben", answer))
    page.goto(serve()[1])
    click(page, "#faults a")
    assert "Give none" not in page.inner_text("form")
    press(page, "a")
    assert marks(folder) == [3, 3]
    press(page, "s")
    click(page, "text=Ada")
    page.click("summary:has-text('A slip')")
    click(page, ".point[open] >> text=Undo")
    assert marks(folder) == [2, 3]
    click(page, "text=Waive")
    assert marks(folder) == [3, 3]
