"""What a slip costs, under the teacher's decisions. Every student is invented."""

import pytest
from made_results import charge, mistake, point, question, save, student

from grader.results.reviewing import actions, review

SLIP = mistake(2, "missing colon", "x", mended=True)


def slipped(name, *points):
    return student(name, question(*points, charge(SLIP), mistakes=(SLIP,)))


@pytest.fixture
def decide(grader):
    def run(*arguments, typed="", status=0):
        done = grader("review", ".", "--student", "ada", *arguments, typed=typed)
        assert done.returncode == status, done.stderr
        return done.stdout + done.stderr

    return run


def marks(folder):
    return [(each.marks, each.final) for each in folder.read().students]


def test_deciding_a_shared_doubt_waives_nobodys_slip(decide, tmp_path):
    doubt = point("a", "review", 3, cause="unsure: says heads")
    folder = save(tmp_path, student("Ada", question(doubt)), slipped("Ben", doubt))
    assert marks(folder) == [(0, False), (0, False)]
    decide("--point", "a", "--marks", 3)
    assert marks(folder) == [(3, True), (2, True)]


def test_a_charge_is_waived_by_itself_and_comes_back(decide, tmp_path):
    folder = save(
        tmp_path, slipped("Ada", point("a", out_of=2)), slipped("Ben", point("a", out_of=2))
    )
    assert "To waive it, give 0" in decide("--point", "8:slip-1", "--marks", 1, status=2)
    assert "w to waive it" in decide("--point", "8:slip-1", typed="w\nA bad keyboard\n")
    assert marks(folder) == [(2, True), (1, True)]
    assert "waived (A bad keyboard)" in (tmp_path / "marks.csv").read_text("utf-8")
    assert "Your teacher waived this" in (tmp_path / "students/ada.html").read_text("utf-8")
    decide("--point", "8:slip-1", "--withdraw")
    assert marks(folder) == [(1, True), (1, True)]


def test_a_point_lost_through_a_slip_is_decided_apart_from_its_charge(tmp_path):
    capture = point("capture", "missed", cause=SLIP.cause)
    folder = save(tmp_path, slipped("Ada", point("a", out_of=2), capture))
    cases = review.faults(folder.read())
    assert [[it.id for it in case.members[0].points] for case in cases] == [
        ["capture"],
        ["8:slip-1"],
    ]
    folder.decide(actions.mark_points(cases[0].members, 1, None))
    assert marks(folder) == [(2, True)]


def test_a_question_never_goes_below_nothing(decide, tmp_path):
    folder = save(tmp_path, slipped("Ada", point("a")))
    decide("--point", "a", "--marks", 0)
    (answer,) = folder.read().students[0].questions
    assert (answer.marks, [each.marks for each in answer.points]) == (0, [0, 0])
    assert "has one to lose" in (tmp_path / "students/ada.html").read_text("utf-8")
    # A decision made while the charge goes unpaid is still on the same work afterwards.
    decide("--point", "8:slip-1", "--marks", 0)
    decide("--point", "a", "--withdraw")
    assert marks(folder) == [(1, True)]


def test_a_whole_questions_mark_is_the_total_and_is_final(decide, tmp_path):
    folder = save(tmp_path, slipped("Ada", point("a", out_of=3), point("b", "missed")))
    decide("-q", "8", "--marks", 4)
    assert marks(folder) == [(4, True)]
    assert [each.marks for each in folder.read().students[0].points] == [3, 0, -1, 2]
