"""Whose work it is, which attempt counts and which paper it answers. Every student is invented."""

import shutil
import zipfile

import pytest
from course import ALWAYS_5, MODEL, PAPER, RIGHT
from programs import GUESS

NOTHING = 'input("Age: ")\nprint("Fare", 0)\n'


def test_a_namesake_from_another_class_is_asked_about_and_replaces_nobody(course):
    course.decide("sam", "--point", "1.child", "--marks", 1)
    course.hand_in("10B", sam=NOTHING, zoe=RIGHT)
    course.mark("10B")
    assert course.marks == {"ada": "3", "sam": "3*", "sam (2)": "0*", "zoe": "3"}
    assert "2 Different people" in course.review(typed="2\n")
    course.hand_in("10B", sam=ALWAYS_5)
    course.mark("10B", "10A")
    assert course.marks == {"ada": "3", "sam": "3", "sam (2)": "2", "zoe": "3"}


def test_late_work_that_may_be_a_namesakes_is_joined_on_the_teachers_word(course, grader):
    grader.write("10A/sam/why.txt", "Both fares.")
    course.mark("10A")
    course.hand_in("late", sam=RIGHT, zoe=RIGHT)
    course.mark("late")
    course.review(typed="1\n")
    course.mark("10A", "late")
    assert course.marks == {"ada": "3", "sam": "3", "zoe": "3"}
    assert "Attempt 3 of 3 counts." in course.student("sam")["notes"]
    assert "Both fares." in [each["text"] for each in course.student("sam")["files"]]


def test_marking_the_class_again_does_not_undo_a_resubmission(course):
    course.hand_in("late", sam=RIGHT)
    assert "new attempt by sam" in course.mark("late/sam")
    shutil.rmtree(course.folder / "late")
    shutil.copytree(course.folder / "10A", course.folder / "downloaded again")
    for path in ("10A", "downloaded again"):
        assert "earlier attempt by sam" in course.mark(path)
        assert course.marks == {"ada": "3", "sam": "3"}


def test_work_that_is_changed_and_changed_back_counts_each_time(course):
    for program, marks in ((RIGHT, "3"), (ALWAYS_5, "2")):
        course.hand_in("10A", sam=program)
        course.mark("10A")
        assert course.marks["sam"] == marks


def test_the_teacher_chooses_an_attempt_and_is_asked_again_when_another_comes(course):
    course.hand_in("late", sam=NOTHING)
    course.mark("late/sam")
    assert "kept 2/3 10A/sam/fare.py 2" in course.decide("sam", "--attempts").replace("\\", "/")
    course.decide("sam", "--attempt", 1)
    course.mark("late/sam")
    assert course.marks["sam"] == "2"
    course.hand_in("later", sam=RIGHT)
    course.mark("later/sam")
    assert course.marks["sam"] == "2*"
    course.review(typed="3\n")
    assert course.marks["sam"] == "3"
    assert "no attempt 4" in course.refusal("review", "marked", "--student", "sam", "--attempt", 4)


def test_old_work_that_comes_back_beside_a_new_file_is_asked_about(course, grader):
    course.hand_in("late", sam=RIGHT)
    course.mark("late/sam")
    grader.write("10A/sam/why.txt", "I forgot this.")
    course.mark("10A")
    assert "say which attempt counts" in course.rows()["sam"]["Status"]


def test_a_namesake_taken_for_a_second_attempt_can_be_given_a_row(course):
    course.hand_in("10B", sam=RIGHT)
    course.mark("10B/sam")
    course.decide("sam", "--split", 2)
    course.mark("10A", "10B/sam")
    assert course.marks == {"ada": "3", "sam": "2", "sam (2)": "3"}


def test_a_split_is_undone_and_redone_with_the_files_that_were_taken_over(course, grader):
    grader.write("10A/sam/adult.dat", "5")
    course.mark("10A")
    course.hand_in("late", sam=RIGHT.replace("5 if", 'open("adult.dat").read() if'))
    course.mark("late/sam")
    course.decide("sam", "--point", "1.child", "--marks", 0, "--comment", "Late")
    whole = course.rows()
    assert course.marks == {"ada": "3", "sam": "2"}
    course.decide("sam", "--split", 3)
    assert course.marks["sam (2)"] == "1"
    assert "namesake" in course.review("--history")
    course.review("--undo", 2)
    assert course.rows() == whole
    assert "--history" in course.refusal("review", "marked", "--student", "sam", "--split", 3)
    course.mark("10A", "late/sam")
    assert course.rows() == whole
    course.review("--undo", 3)
    assert course.marks["sam (2)"] == "1"


def test_a_class_and_a_resubmission_marked_together_are_still_one_students(course):
    course.hand_in("late", sam=RIGHT)
    course.mark("late/sam")
    for paths in (("10A", "late/sam"), ("late/sam", "10A")):
        course.mark(*paths)
        assert course.marks == {"ada": "3", "sam": "3"}
    assert len(course.student("sam")["attempts"]) == 2
    course.hand_in("10A", sam=NOTHING)
    course.hand_in("late", sam=ALWAYS_5)
    course.mark("10A", "late/sam")
    assert "which attempt counts" in course.rows()["sam"]["Status"]


def test_late_work_that_first_comes_beside_the_class_is_asked_about(course):
    course.hand_in("late", sam=RIGHT)
    course.mark("10A", "late/sam")
    assert course.marks == {"ada": "3", "sam": "2*", "sam (2)": "3*"}
    course.review(typed="1\n")
    course.mark("10A", "late/sam")
    assert course.marks == {"ada": "3", "sam": "3"}


def test_another_class_in_the_same_place_replaces_nobody(course):
    shutil.rmtree(course.folder / "10A")
    course.hand_in("10A", sam=NOTHING, zoe=NOTHING)
    course.mark("10A")
    assert course.marks == {"ada": "3", "sam": "2*", "sam (2)": "0*", "zoe": "0"}


def test_numbers_tell_namesakes_apart_whatever_the_download_is_called(course):
    for name, programs in (("one", {7: RIGHT}), ("two", {7: NOTHING, 8: ALWAYS_5})):
        with zipfile.ZipFile(course.folder / f"{name}.zip", "w") as download:
            for number, text in programs.items():
                download.writestr(f"Di Lee_{number}_assignsubmission_file/fare.py", text)
        course.mark(f"{name}.zip")
    assert course.marks == {"ada": "3", "sam": "2", "Di Lee": "0", "Di Lee (8)": "2"}


def test_two_names_stay_one_person_when_both_are_marked_again(course):
    course.decide("sam", "--point", "1.adult", "--marks", 1, "--comment", "By luck")
    shutil.copytree(course.folder / "10A/sam", course.folder / "late/Sam Lee")
    course.mark("late/Sam Lee")
    course.decide("sam", "--same-as", "Sam Lee")
    course.mark("10A")
    assert course.marks == {"ada": "3", "Sam Lee": "1"}
    course.review("--undo", 2)
    assert course.marks == {"ada": "3", "sam": "1", "Sam Lee": "2"}


def test_a_part_of_a_name_picks_nobody_else_and_a_decision_names_its_student(course):
    course.hand_in("late", **{"Reuben Ash": RIGHT})
    course.mark("late/Reuben Ash")
    whole = ("-q", 1, "--marks", 0)
    assert 'mean "Reuben Ash"' in course.refusal("review", "marked", "--student", "ben", *whole)
    assert "Gave 0 of 3 to Reuben Ash" in course.decide("ash", *whole)


@pytest.mark.parametrize("folder", ["week2/", ""])
def test_another_paper_of_the_same_name_is_refused(course, grader, folder):
    grader.write(f"{folder}model.py", 'print("Fare", int(input("Age: ")) // 2)\n')
    grader.write(f"{folder}fare.toml", PAPER.replace("Fares", "Halves"))
    arguments = ("10A", "--paper", f"{folder}fare.toml")
    assert "another paper" in course.refusal("mark", *arguments, "--out", "marked")
    assert course.marks == {"ada": "3", "sam": "2"}
    course.mark(*arguments, "--same-paper")
    assert course.marks == {"ada": "0", "sam": "0"}


def test_a_copied_course_uses_its_own_paper(course, grader, tmp_path_factory):
    original = course.folder
    grader.folder = shutil.copytree(original, tmp_path_factory.mktemp("copy") / "course")
    grader.write("model.py", MODEL.replace("else 5", "else 6"))
    course.mark("10A")
    assert course.marks == {"ada": "1", "sam": "0"}
    grader.folder = original
    course.review()
    assert course.marks == {"ada": "3", "sam": "2"}


def test_results_that_move_alone_find_their_paper_and_a_lost_one_is_named(course):
    (course.folder / "archive").mkdir()
    (course.folder / "marked").rename(course.folder / "archive/marked")
    course.run("mark", "10A", "--out", "archive/marked")
    assert list(course.rows("archive/marked/marks.csv")) == ["ada", "sam"]
    (course.folder / "fare.toml").unlink()
    assert "fare.toml, which is not there" in course.refusal(
        "mark", "10A", "--out", "archive/marked"
    )


def test_a_slip_in_the_question_does_not_pick_another_paper(grader):
    grader.write("guess.py", GUESS)
    done = grader("mark", "guess.py", "-q", 9)
    assert (done.returncode, "is work for comp1-2017" in done.stderr) == (2, True)


def test_a_term_does_not_join_namesakes_by_the_order_of_their_marking(course):
    course.hand_in("10B", sam=NOTHING, zoe=RIGHT)
    for out, paths in (("one", ["10A", "10B"]), ("two", ["10B", "10A"])):
        course.run("mark", *paths, "--paper", "fare.toml", "--out", out, "--no-fixes")
    course.run("term", "one", "two", "--out", "term")
    pairs = [list(row.values())[1:3] for row in course.rows("term/term.csv").values()]
    assert all(len(set(pair) - {""}) == 1 for pair in pairs)
