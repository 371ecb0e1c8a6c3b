"""Deciding a doubt once, whole questions, and undoing. Every student is invented."""

import random
import re

import pytest
from made_results import evidence, point, question, result, save, student
from msgspec.structs import replace

from grader.model.result import WorkFile
from grader.results.reviewing import actions
from grader.results.reviewing.review import Member, suspects

HEADS = "unsure: says heads"


def doubted(name, cause=HEADS, ids="ab", **fields):
    points = [point(id, "review", cause=cause) if id in ids else point(id) for id in "abc"]
    return student(name, question(*points, **fields))


def totals(folder):
    return [(each.marks, each.to_review) for each in folder.read().students]


@pytest.fixture
def review(grader):
    def run(*arguments, typed=""):
        done = grader("review", ".", *arguments, typed=typed)
        assert done.returncode == 0, done.stderr
        return " ".join((done.stdout + done.stderr).split())

    return run


def test_a_doubt_is_decided_once_for_everyone_and_lasts(review, tmp_path):
    students = doubted("Ada"), doubted("Ben"), doubted("Cy", "unsure: says tails")
    folder = save(tmp_path, *students)
    shown = review(typed="a\nAs good\nq\n")
    assert "1 of 2: Ada" in shown
    assert "also apply to Ben, and anyone later" in shown
    assert totals(folder) == [(3, 0), (3, 0), (1, 2)]
    # Marked again: Ada's code is new, and Di is late, with one of the points and one more.
    save(tmp_path, doubted("Ada", code_digest="new"), doubted("Di", ids="bc"))
    ada, di = folder.read().students
    assert (ada.marks, ada.final) == (3, True)
    assert [each.outcome for each in di.points] == ["earned", "earned", "review"]
    assert di.points[1].decision.comment == "As good"


@pytest.mark.parametrize("cause", ["", "lost at a prompt"])
def test_any_other_referral_is_one_students(review, tmp_path, cause):
    folder = save(tmp_path, doubted("Ada", cause, "a"), doubted("Ben", cause, "a"))
    review(typed="1\n\nq\n")
    assert totals(folder) == [(3, 0), (2, 1)]


def test_points_that_share_a_doubt_can_be_taken_in_turn(review, tmp_path):
    folder = save(tmp_path, doubted("Ada"), doubted("Ben"))
    review(typed="e\n1\n\n0\n\n")
    assert totals(folder) == [(2, 0), (2, 0)]


def test_a_later_decision_on_another_student_is_an_exception(review, tmp_path):
    folder = save(tmp_path, *(doubted(name, ids="a") for name in ("Ada", "Ben", "Cy")))
    assert "2 other students" in review("--student", "ada", "--point", "a", "--marks", 1)
    review("--student", "ben", "--point", "a", "--marks", 0)
    assert totals(folder) == [(3, 0), (2, 0), (3, 0)]
    review("--student", "ada", "--point", "a", "--withdraw")
    review("--student", "cy", "--point", "a", "--marks", 1, "--alone")
    assert totals(folder) == [(2, 1), (2, 0), (3, 0)]


def test_a_whole_question_is_set_confirmed_and_withdrawn_in_one_go(grader, review, tmp_path):
    folder = save(tmp_path, doubted("Ada"), doubted("Ben"))
    whole = ("--student", "ada", "--question", "Q8")
    assert "worth 3 marks, not 4" in grader("review", ".", *whole, "--marks", 4).stderr
    review(*whole, "--marks", 2, "--comment", "By the scheme")
    assert totals(folder) == [(2, 0), (1, 2)]
    assert folder.read().students[0].final
    assert (tmp_path / "students/ada.html").read_text("utf-8").count("By the scheme") == 1
    save(tmp_path, doubted("Ada", code_digest="new"))
    assert "1 of 1" in review(typed="k\n")
    assert folder.read().students[0].final
    review(*whole, "--withdraw")
    assert totals(folder) == [(1, 2)]


def test_review_shows_the_code_without_the_untouched_skeleton(review, tmp_path):
    text = "".join(f"step_{number}()\n" for number in range(1, 41))
    file = WorkFile("a.py", "ada/a.py", "program", text, changed=(20,))
    save(tmp_path, replace(doubted("Ada", file="ada/a.py"), files=(file,)))
    assert "[16 lines not shown] 17 step_17() 18 step_18() 19 step_19() 20 * step_20()" in review()


def test_review_says_that_no_written_answer_was_handed_in(review, tmp_path):
    save(tmp_path, student("Ada", question(point("w", "review", written=True))))
    assert "No written answer was handed in" in review(typed="q\n")


def test_any_action_can_be_undone_later_but_not_over_a_later_one(review, tmp_path):
    folder = save(tmp_path, student("Ada", question(point("a", "review", 3))))
    (ada,) = folder.read().students
    member = Member(ada, ada.questions[0], ada.points)
    first, second, third = (folder.decide(actions.mark_points([member], n, "")) for n in (1, 2, 3))
    folder.undo(second)
    assert totals(folder) == [(3, 0)]
    assert "Undid: Gave 3 of 3 to Ada" in review("--undo", third)
    assert totals(folder) == [(1, 0)]
    review("--student", "ada", "--point", "a", "--withdraw")
    assert totals(folder) == [(0, 3)]
    review("--undo", 6)
    review("--undo", 5)
    folder.undo(first)
    assert totals(folder) == [(3, 0)]
    assert re.findall(r"(\d) \S+ undone", review("--history")) == ["1", "2", "5", "6"]


def test_a_refused_referral_keeps_its_cause_and_its_run_on_the_page(review, tmp_path):
    unsure = point("a", "review", cause=HEADS, reason="It said heads.", advice="SCHEME")
    save(tmp_path, student("Ada", question(replace(unsure, evidence=evidence()))))
    review("--student", "ada", "--point", "a", "--marks", 0)
    page = (tmp_path / "students/ada.html").read_text("utf-8")
    assert all(each in page for each in ("It said heads.", "What should happen"))
    assert "SCHEME" not in page


def test_a_suspect_point_can_be_withdrawn_for_the_class_and_put_back(tmp_path):
    good = [point(id) for id in "abc"]
    failing = [student(name, question(*good, point("x", "missed", 2))) for name in "ABC"]
    students = *failing, student("D", question(*good, point("x", out_of=2)))
    assert not suspects(result(*students[1:]))
    folder = save(tmp_path, *students)
    (suspect,) = suspects(folder.read())
    action = folder.decide(actions.withdraw_for_class(suspect.point))
    folder.publish()
    assert {(each.marks, each.out_of) for each in folder.read().students} == {(3, 3)}
    page = (tmp_path / "students/d.html").read_text("utf-8")
    assert "withdrew this point" in page
    assert page.count('aria-label="Earned"') == 3
    folder.undo(action)
    assert [each.questions for each in folder.read().students] == [
        each.questions for each in students
    ]


def test_marks_shared_among_points_add_up_and_move_no_more_than_they_must():
    chance = random.Random(1)
    for _ in range(300):
        outcomes = chance.choices(["earned", "missed", "review"], k=chance.randint(1, 6))
        points = [point(str(at), each, chance.randint(1, 3)) for at, each in enumerate(outcomes)]
        marks = chance.randint(0, sum(each.out_of for each in points))
        pairs = list(zip(actions.shared_out(points, marks), points, strict=True))
        assert sum(share for share, _ in pairs) == marks
        assert all(0 <= share <= each.out_of for share, each in pairs)
        moved = sum(abs(share - each.marks) for share, each in pairs)
        assert moved == abs(marks - sum(each.marks for each in points))
