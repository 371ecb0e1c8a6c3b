"""The teacher's jobs, done in a real browser."""

import csv
import shutil

import pytest

BROWSERS = ("chromium", "chromium-browser", "google-chrome", "msedge")


@pytest.fixture(scope="module")
def browser():
    if not (program := next(filter(None, map(shutil.which, BROWSERS)), None)):
        pytest.skip("needs Chromium, Chrome or Edge on the PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def page(browser):
    with browser.new_page() as page:
        errors = []
        page.on("pageerror", lambda error: errors.append(error))
        yield page
        assert not errors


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
    page.goto(serve()[1])
    press(page, "j")
    press(page, "2")
    press(page, "0")
    assert "0 to decide" in page.inner_text("header")
    press(page, "s")
    with page.expect_download() as download:
        page.click("text=marks.csv")
    rows = list(csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines()))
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
    click(page, "text=Undo all")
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
