"""`grader term`. Every student is invented."""

import csv

import pytest
from lxml import html
from made_results import point, question, result, save, scoring, student

from grader.results.terms.people import People


@pytest.fixture
def term(grader):
    def run(*options):
        done = grader("term", "one", "two", "three", "--out", "term", *options)
        assert done.returncode == 0, done.stderr
        with (grader.folder / "term/term.csv").open(encoding="utf-8-sig", newline="") as file:
            return {name: cells for name, *cells in list(csv.reader(file))[1:]}

    nothing = student("Ben", question(point("a", "missed", 20), status="not submitted"))
    waiting = student("Ben", question(point("a", out_of=8), point("w", "review", 2)))
    save(grader.folder / "one", scoring("Ada Byron", 5, 10), scoring("Ben", 4, 10))
    save(grader.folder / "two", scoring("ada  byron", 14, 20), nothing, scoring("=<i>", 1, 20))
    save(grader.folder / "three", scoring("Ada", 9, 10), waiting)
    return run


def test_a_term_has_marks_grades_trends_and_what_is_missing(term, grader):
    rows = term("--grades", "A*=90; A=63.3%,C=50,")
    assert rows["Ada Byron"] == ["5", "14", "", "63.3", "A", "20.0", "three", "", "", "Ada"]
    assert rows["Ben"] == ["4", "", "8", "66.7", "A", "30.0", "two", "three", "", ""]
    assert rows["'=<i>"][4] == "Below C"
    page = html.parse(grader.folder / "term/index.html")
    assert "=<i>" in page.xpath("//th/text()")
    assert "../two/students/ada-byron.html" in page.xpath("//@href")
    assert term("--missing-is-zero")["Ben"][3] == "31.6"


def test_the_teachers_answer_joins_two_names_and_is_remembered(term):
    term("--same", "Ada Byron", "ada")
    assert term()["Ada Byron"] == ["5", "14", "9", "70.0", "", "20.0", "", "", "Ada", ""]
    assert term("--different", "Ada", "Ada Byron")["Ada"][-1] == ""


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--out", "t", "--grades", "A=80,B"), "a different percentage for each grade"),
        (("--out", "t", "--grades", "A=0.8,B=0.6"), "a different percentage for each grade"),
        (("--out", "t", "--same", "Ben", "Ada Byron"), "same piece of work"),
        (("--out", "t", "nowhere"), "nowhere has no results.json"),
        (("--out", "site"), "already holds another index.html"),
    ],
)
def test_what_cannot_be_used_is_refused_with_the_cause(term, grader, options, message):
    grader.write("site/index.html", "mine")
    done = grader("term", "one", *options)
    assert (done.returncode, message in done.stderr) == (2, True)


@pytest.mark.parametrize(
    ("one", "other", "is_asked"),
    [
        *[("Ada Byron", name, True) for name in ("byronada", "Byron, Ada", "A Byron", "Ada Biron")],
        ("Zoë Clark", "Zoe Clark", True),
        ("Ada Byron", "Ada Cole", False),
        ("student 11", "student 12", False),
    ],
)
def test_names_that_may_be_one_person_are_asked_about_and_not_joined(
    tmp_path, one, other, is_asked
):
    people = People([result(scoring(one, 1)), result(scoring(other, 1))], tmp_path)
    assert (len(people.everyone()), len(people.questions())) == (2, is_asked)


def test_namesakes_are_told_apart_by_number(tmp_path):
    sams = [scoring("Sam Lee", marks, key=f"s{marks}", platform_id=f"{marks}") for marks in (1, 2)]
    people = People([result(*sams), result(*sams[::-1])], tmp_path).everyone()
    assert [[work.marks for work in each.work.values()] for each in people] == [[1, 1], [2, 2]]
