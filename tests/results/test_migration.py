"""Folders that releases 1.0.0 and 1.1.0 made, opened where they have been copied to."""

import json
import shutil

import pytest
from course import RIGHT, Course
from programs import CASES

COMMENTS = {
    "1.0.0": ["Well put", "Seen in class", "Only by luck"],
    "1.1.0": ["Well put", "Only by luck", "By the scheme", "Half of it", "Not taught yet"],
}


def opened(grader, release):
    course = Course(grader)
    shutil.copytree(CASES / f"release-{release}", grader.folder, dirs_exist_ok=True)
    return course


def totals(course):
    return {name: list(row.values())[1:6] for name, row in course.rows().items()}


@pytest.mark.parametrize("release", COMMENTS)
def test_every_total_and_comment_is_unchanged(grader, release):
    course = opened(grader, release)
    before = totals(course)
    course.run("term", "marked", "--out", "term")
    assert not (course.folder / "marked/.store").exists()
    for command in (
        ("review", "marked"),
        ("mark", "class", "--paper", "fare.toml", "--out", "marked"),
    ):
        course.run(*command)
        now = totals(course)
        if command[0] == "mark":
            # Release 1.0.0 did not keep ada's written answer, and ben has a later attempt in 1.1.0.
            name = {"1.0.0": "ada", "1.1.0": "ben"}[release]
            assert "Not final" in now.pop(name)[-1]
            del before[name]
        assert now == before
        assert all(each in course.text("marked/marks.csv") for each in COMMENTS[release])
    decisions = json.loads(course.text("marked/decisions.json"))
    assert decisions["format"] == 3
    assert "First thoughts" in str(decisions["earlier"])


def test_old_pages_stop_showing_held_back_tests(grader):
    course = opened(grader, "1.1.0")
    assert "7391" in course.text("marked/students/cy.html")
    course.review()
    assert "7391" not in course.text("marked/students/cy.html")


def test_a_questions_mark_becomes_a_record_of_its_own(grader):
    course = opened(grader, "1.1.0")
    course.decide("di", "-q", 1, "--withdraw")
    outcomes = [each["outcome"] for each in course.student("di")["questions"][0]["points"]]
    assert (course.marks["di"], outcomes) == ("2", ["earned", "earned", "earned", "missed"])


def test_late_work_finds_the_moved_paper_and_an_old_resubmission_is_not_lost(grader):
    course = opened(grader, "1.1.0")
    course.hand_in("late", zoe=RIGHT)
    course.mark("late/zoe")
    assert (course.marks["ada"], course.marks["zoe"]) == ("5", "3*")
    course.mark("class")
    assert "say which attempt counts" in course.rows()["ben"]["Status"]
    course.decide("ben", "--attempt", 1)
    assert course.marks["ben"] == "3*"
    assert len(course.student("ada")["attempts"]) == 1
