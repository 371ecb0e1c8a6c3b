"""Charges, follow-through, untested points and the grader's remarks, in every output."""

import csv
import io
import json
from xml.etree import ElementTree

import pytest
from lxml import html
from made_results import charge, evidence, mistake, point, question, result, student
from msgspec.structs import replace
from rich.console import Console

from grader.model.result import Ruling
from grader.report.ci import github, gradescope, junit
from grader.report.gradebooks.feedback import feedback
from grader.report.gradebooks.markbook import write_markbook
from grader.report.pages import write_pages
from grader.report.terminal import show_changes, show_result

SLIP = mistake(2, "missing colon", "MENDED", mended=True)
BOUND = mistake(6, "bound", "EDIT")
REMARK = 'To follow your program, the grader typed <b> at "Ready?".'
RULING = Ruling('Does "<i>Up" mean "Too low"?', is_yes=True)
ANSWER = question(
    point("right", out_of=3, rulings=(RULING,)),
    point("unreached", "missed", cause="bound", untested=True, reason="No run got there."),
    point("wrong", "missed", 2, cause="bound", reason="It stops early.", evidence=evidence()),
    point("follows", "missed", 2, marks=2, cause="bound", reason="It is one out."),
    point("half", "missed", 2, marks=1, cause="bound"),
    charge(SLIP),
    file="g.py",
    mistakes=(SLIP, BOUND),
    remark=REMARK,
)
ADA = student("Ada", ANSWER)
ALONE = replace(result(ADA), is_class=False)


def printed(show, *arguments):
    console = Console(file=io.StringIO(), width=100)
    show(*arguments, console)
    return console.file.getvalue()


def page_of(marked, folder, name="students/ada.html"):
    write_pages(marked, folder)
    return html.fromstring((folder / name).read_text("utf-8"))


def test_the_terminal_has_one_cross_and_one_section_for_each_mistake():
    text = printed(show_result, ALONE)
    rows = [" ".join(line.split()) for line in text.splitlines()]
    assert text.count("\N{BALLOT X}") == 1
    assert "o Point unreached (not tested, see #1) item 21 0/1" in rows
    assert "f Point follows (follow-through, see #1) item 21 2/2" in rows
    assert "- A slip: missing colon (see #2) -1" in rows
    assert [row for row in rows if row.startswith("#")] == [
        "#1 Point wrong (and 2 more points) 4 marks lost",
        "#2 A slip: missing colon 1 mark lost",
    ]
    assert REMARK in rows
    assert f"The teacher answered yes: {RULING.asks}" in rows


def test_the_pages_have_one_cross_and_count_each_mark_once(tmp_path):
    page = page_of(result(ADA), tmp_path)
    signs = page.xpath("//table[@class='points']//@aria-label")
    assert signs == [
        "Earned",
        "Not tested",
        "Missed",
        "Follow-through",
        "Partly earned",
        "Taken off",
    ]
    assert page.xpath("//article//*[@class='score']/text()") == ["4 marks lost", "1 mark lost"]
    assert REMARK in page.text_content()
    assert RULING.asks in page.text_content()
    index = page_of(result(ADA), tmp_path, "index.html")
    costs = index.xpath("//*[@id='reteach']//*[@class='score']/text()")
    assert costs == ["1 student, 4 marks lost", "1 student, 1 mark lost"]
    cells = index.xpath("//table[@class='heat']//td/@class")
    assert cells == ["won", "untested", "lost", "follows", "part"]


def test_a_question_that_was_not_attempted_says_only_that(tmp_path):
    words = point("words", "missed", reason="It never showed this.", advice="Copy the words.")
    marked = replace(ALONE, students=(student("Ada", question(words, status="not attempted")),))
    page = page_of(marked, tmp_path).text_content()
    for text in (page, junit.render(marked), gradescope.render(marked), github.render(marked)):
        assert "Not attempted" in text
        assert "Copy the words" not in text
    assert "never showed" not in page


def test_junit_skips_what_was_not_tested_and_passes_what_kept_its_marks():
    suite = ElementTree.fromstring(junit.render(ALONE))[0]
    tags = [case[0].tag for case in suite.iter("testcase")]
    assert tags == ["system-out", "skipped", "failure", "system-out", "failure", "failure"]
    assert suite.get("tests") == "6"
    assert REMARK in suite.find("system-out").text


def test_gradescopes_tests_add_up_and_only_real_failures_fail():
    document = json.loads(gradescope.render(ALONE))
    tests = document["tests"]
    assert sum(each["score"] for each in tests) == document["score"] == 5
    assert [each.get("status") for each in tests] == [
        "passed",
        None,
        "failed",
        None,
        "failed",
        "failed",
    ]
    assert tests[1]["name"].endswith("(not tested)")
    assert tests[3]["name"].endswith("(follow-through)")
    assert REMARK in document["output"]


def test_moodle_is_told_of_each():
    text = feedback(ADA)
    for part in ("4 marks lost", "1 point from being tested", "Follow-through", "typed &lt;b&gt;"):
        assert part in text


@pytest.mark.parametrize("item", ["21", ""])
def test_the_markbooks_items_add_up_to_the_total(tmp_path, item):
    points = [it if it.charge else replace(it, item=item) for it in ANSWER.points]
    ada, ben = (
        student("Ada", question(*points, remark=REMARK)),
        student("Ben", question(*points[:5])),
    )
    write_markbook(result(ben, ada), tmp_path)
    rows = list(csv.DictReader((tmp_path / "marks.csv").read_text("utf-8-sig").splitlines()))
    items = ["Question 8 item 21 (out of 10)", "Question 8 slips"] if item else []
    assert [name for name in rows[0] if name.startswith("Q")] == ["Question 8 (out of 10)", *items]
    for row, total in zip(rows, (6, 5), strict=True):
        assert int(row["Marks"]) == int(row["Question 8 (out of 10)"]) == total
        assert not item or sum(int(row[name] or 0) for name in items) == total
    assert "1 point not tested" in rows[1]["Notes"]
    assert REMARK in rows[1]["Notes"]


def test_mending_a_slip_is_a_gain_while_watching():
    after = replace(ALONE, students=(student("Ada", question(*ANSWER.points[:5])),))
    assert "Since the last save: 1 mark gained." in printed(show_changes, ALONE, after)
