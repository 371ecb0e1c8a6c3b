"""A mark is final only while nothing under it has changed. Every student is invented."""

import io
import json
import shutil
import zipfile

import pytest
from course import ALWAYS_5, MODEL, RIGHT, WRITTEN, Course
from programs import GUESS, points

from grader.paper import finding
from grader.results import known_paper
from grader.results.folder import ResultsFolder

SHEET = (
    "Identifier,Full name,Grade,Maximum grade,Last modified (grade),Feedback comments\n"
    "Participant 1,ada,,3,-,\nParticipant 2,sam,,3,-,\n"
)
CORRECTED = MODEL.replace("else 5", "else 6")


@pytest.fixture
def written(grader):
    course = Course(grader, WRITTEN)
    course.hand_in("10A", ada=RIGHT, sam=ALWAYS_5)
    grader.write("10A/ada/why.txt", "Both fares.")
    grader.write("10A/sam/why.png", b"\x89PNG")
    course.mark("10A")
    return course


@pytest.mark.parametrize(("name", "text"), [("model.py", CORRECTED), ("10A/ada/fare.py", ALWAYS_5)])
def test_a_change_shows_alike_in_every_report(course, grader, name, text):
    grader.write("sheet.csv", SHEET)
    course.mark("--again", "--gradebook", "sheet.csv")
    assert "ada,3.00" in course.text("marked/sheet-filled.csv")
    grader.write(name, text)
    course.run("term", "marked", "--out", "term")
    assert course.rows("term/term.csv")["ada"]["Not final"] == "marked"
    assert "ada" in course.review("--list")
    course.review(typed="q\n")
    assert course.marks["ada"] == "3*"
    assert "Not final" in course.text("marked/index.html")
    assert "This mark is not final" in course.text("marked/students/ada.html")
    assert "ada,,3" in course.text("marked/sheet-filled.csv")


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content)
    return data.getvalue()


def notebook(code):
    return json.dumps({"cells": [{"cell_type": "code", "source": code}], "nbformat": 4})


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("fare.py", str),
        ("work.zip", lambda code: zipped({"fare.py": code})),
        ("fare.ipynb", notebook),
    ],
)
def test_a_changed_download_unsettles_only_those_whose_work_differs(grader, name, content):
    def download(sams):
        files = {"ada/fare.py": RIGHT, f"sam/{name}": content(sams)}
        grader.write("download.zip", zipped(files))

    course = Course(grader)
    download(ALWAYS_5)
    course.mark("download.zip")
    download(MODEL)
    course.review(typed="q\n")
    assert course.marks == {"ada": "3", "sam": "2*"}
    course.mark("download.zip")
    (course.folder / "download.zip").unlink()
    course.decide("ada", "-q", 1, "--marks", 3)
    assert course.marks == {"ada": "3", "sam": "3"}


def test_a_changed_picture_of_a_written_answer_is_noticed(written, grader):
    written.review(typed="2\n\n1\n\n")
    grader.write("10A/sam/why.png", b"\x89PNG and more")
    written.review(typed="q\n")
    assert written.marks == {"ada": "5", "sam": "3*"}


def test_an_earlier_attempt_that_is_chosen_is_final(course):
    course.hand_in("10A", sam=RIGHT)
    course.mark("10A")
    course.decide("sam", "--attempt", 1)
    assert course.marks["sam"] == "2"


def test_a_new_version_of_a_bundled_paper_unsettles_its_marks(grader, monkeypatch):
    Course(grader).run("mark", grader.write("guess.py", GUESS), "--out", "marked")
    folder = ResultsFolder(grader.folder / "marked")
    for each in finding.bundled_folders():
        shutil.copytree(each, grader.folder / each.name)
    paper = grader.folder / "task_specs/comp1-2017.toml"
    monkeypatch.setattr(known_paper, "bundled_paths", lambda: {"comp1-2017": paper})
    assert folder.read().students[0].final
    paper.write_bytes(paper.read_bytes() + b"# corrected\n")
    assert [check.kind for check in folder.read().students[0].checks] == ["paper"]


def test_a_corrected_model_answer_marks_those_whose_files_have_gone(course, grader):
    shutil.rmtree(course.folder / "10A")
    grader.write("model.py", CORRECTED)
    course.hand_in("late", zoe=RIGHT)
    course.mark("late/zoe")
    assert course.marks == {"ada": "1", "sam": "0", "zoe": "1"}
    grader.write("model.py", MODEL)
    course.review(typed="m\n")
    assert course.marks == {"ada": "3", "sam": "2", "zoe": "3"}


def test_a_broken_paper_or_a_lost_copy_is_never_a_zero(course, grader):
    grader.write("model.py", f"{MODEL}1 / 0\n")
    course.refusal("mark", "10A", "--out", "marked")
    grader.write("model.py", CORRECTED)
    shutil.rmtree(course.folder / "marked/.store/files")
    course.mark("--again")
    assert course.marks == {"ada": "3*", "sam": "2*"}


def test_a_reply_is_remembered_for_marking_again(course, grader):
    course.hand_in("10A", sam=f'while input("Password: ") != "x" * 9:\n    pass\n{RIGHT}')
    course.mark("10A", "--reply", "password=xxxxxxxxx")
    grader.write("model.py", f"{MODEL}# tidied\n")
    course.mark("--again")
    assert course.marks["sam"] == "3"


def test_a_changed_written_answer_is_offered_again(written, grader):
    written.review(typed="2\nGood\n1\n\n")
    written.decide("sam", "--point", "1.child", "--marks", 1)
    assert written.marks == {"ada": "5", "sam": "4"}
    grader.write("10A/ada/why.txt", "No idea.")
    grader.write("10A/sam/why.png", b"\x89PNG and more")
    written.mark("10A")
    assert written.marks == {"ada": "5*", "sam": "4*"}
    assert not points(written.student("sam"))["1.child"]["decision"]["stale"]
    written.review(typed="0\n\nk\n")
    assert written.marks == {"ada": "3", "sam": "4"}
    assert "Good" in written.text("marked/students/ada.html")


def test_a_decision_is_offered_again_when_the_paper_changes_the_verdict_under_it(course, grader):
    course.decide("ada", "-q", 1, "--marks", 2)
    course.decide("sam", "--point", "1.child", "--marks", 1)
    grader.write("model.py", CORRECTED)
    course.mark("--again")
    assert course.marks == {"ada": "2*", "sam": "1"}


def test_a_questions_mark_leaves_its_points_and_their_comments(written):
    written.decide("ada", "--point", "1.why", "--marks", 2, "--comment", "Well put")
    before = points(written.student("ada"))
    written.decide("ada", "-q", 1, "--marks", 2, "--comment", "Copied in part")
    written.decide("ada", "-q", 1, "--marks", 1)
    (question,) = written.student("ada")["questions"]
    assert question["points"][:-1] == list(before.values())
    assert question["marks"] == sum(each["marks"] for each in question["points"]) == 1
    for report in ("marks.csv", "students/ada.html"):
        assert all(it in written.text(f"marked/{report}") for it in ("Well put", "Copied in part"))
    assert "Copied in part" not in written.text("marked/index.html")
    written.decide("ada", "-q", 1, "--withdraw")
    assert points(written.student("ada")) == before


def test_a_written_answer_still_waits_under_a_questions_mark(written):
    written.decide("sam", "-q", 1, "--marks", 4)
    assert written.marks["sam"] == "4*"
    assert "4 for Question 1 still stands" in written.decide(
        "sam", "--point", "1.why", "--marks", 1
    )
    assert written.marks["sam"] == "4"
