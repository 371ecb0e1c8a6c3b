"""The grader's yes-or-no questions, answered once for a class. Every student is invented."""

import pytest
from course import HIGH, LOW, OWN_WORDS, with_own_words
from made_results import point, question, student

from grader.model.result import Ruling
from grader.report.folder import open_folder
from grader.results.reviewing import actions
from grader.results.rulings import marked_with, outdated


@pytest.fixture
def course(grader):
    return with_own_words(grader)


def test_each_question_is_asked_once_and_everyone_is_marked_at_once(course):
    assert course.marks == {"ada": "0*", "ben": "0*", "cy": "3"}
    shown = course.review(typed="y\nn\n")
    assert "1 of 2: ada and ben" in shown
    assert shown.count(LOW) == shown.count(HIGH) == 1
    assert course.marks == {"ada": "2", "ben": "2", "cy": "3"}
    assert f"answered no: {HIGH}" in course.rows()["ben"]["Teacher's decisions"]
    assert course.rows()["cy"]["Teacher's decisions"] == ""


def test_an_answer_lasts_applies_to_late_work_and_can_be_undone(course, grader):
    rows = [row.split("\t") for row in grader("review", "marked", "--list").stdout.splitlines()]
    asked = {row[4]: row for row in rows if row[2] == "question"}
    assert [(words, row[0]) for words, row in asked.items()] == [
        (LOW, "ada,ben"),
        (HIGH, "ada,ben"),
    ]
    assert "ben: 0/3 to 3/3" in course.review("--yes", asked[LOW][1], "--yes", HIGH)
    course.hand_in("late", di=OWN_WORDS, ed=OWN_WORDS.replace("< 5", "< 4"))
    course.mark("late")
    course.mark("10A")
    course.mark("--again")
    answered = course.marks
    assert [answered[name] for name in ("ada", "ben", "di")] == ["3", "3", "3"]
    assert answered["ed"].rstrip("*") in "012"
    course.review("--no", LOW)
    assert course.marks["di"] == "1"
    course.review("--undo", 2)
    assert course.marks == answered
    course.review("--undo", 1)
    assert [course.marks[name] for name in ("ada", "cy", "di")] == ["0*", "3", "0*"]


def test_a_mark_is_not_final_until_it_has_been_marked_with_the_answers_in_force(course):
    course.review("--yes", LOW, "--yes", HIGH)
    folder = open_folder(course.folder / "marked")
    folder.decide(actions.answer({LOW: False}))  # as if the grader were then killed
    assert [(it.marks, it.final) for it in folder.read().students] == [(3, False)] * 2 + [(3, True)]
    course.review(typed="m\n")
    assert course.marks == {"ada": "1", "ben": "1", "cy": "3"}


def test_marks_can_be_given_instead_and_outlast_a_later_answer(course):
    course.review(typed="m\ns\n1\nNearly\n")
    assert course.marks == {"ada": "1*", "ben": "1*", "cy": "3"}
    course.review(typed="y\n")
    course.decide("ada", "--point", "1.low", "--withdraw")
    course.decide("ada", "--point", "1.low", "--marks", 1, "--comment", "Nearly")
    open_folder(course.folder / "marked").decide(actions.answer({LOW: True}))
    course.mark("--again")
    assert course.marks == {"ada": "2", "ben": "2", "cy": "3"}
    assert "Nearly" in course.rows()["ben"]["Teacher's decisions"]


def test_an_answer_is_kept_when_the_paper_cannot_be_found(course):
    paper = (course.folder / "fare.toml").rename(course.folder / "away.toml")
    assert "Your decisions are saved" in course.review("--yes", LOW, "--yes", HIGH)
    assert course.marks["ada"] == "0*"
    paper.rename(course.folder / "fare.toml")
    course.mark("--again")
    assert course.marks["ada"] == "3"


def test_an_answer_must_name_a_question_once(course):
    assert "no question" in course.refusal("review", "marked", "--yes", "abc123")
    assert "either" in course.refusal("review", "marked", "--yes", LOW, "--no", LOW)
    assert "whole class" in course.refusal("review", "marked", "--yes", LOW, "--student", "ada")
    assert course.review("--history") == ""


def test_a_student_is_given_only_the_answers_that_their_work_raises():
    def mark(given):
        still = [words for words in ("first", "second") if words not in given][:1]
        return student(
            "Ada", question(point("a", "review" if still else "earned", questions=still))
        )

    rulings = {"first": True, "second": False, "another's": True}
    verdict = marked_with(rulings, mark)
    assert verdict.points[0].rulings == (Ruling("first", True), Ruling("second", False))
    assert outdated(verdict, rulings | {"another's": False}) == []
    assert outdated(verdict, {"first": True}) == ["second"]
    assert outdated(marked_with({"first": True}, mark), rulings) == ["second"]
