"""Marking into a folder that already holds a class. Every student is invented."""

import json
import shutil

import pytest
from greeting import RIGHT, write_paper

ASKS_ONCE = 'print("Bye", input("Name: "))\n'
DOUBLE = 'print("Twice", int(input("Number: ")) * 2)\n'
SECOND_QUESTION = """
[program.double]
reference = "double.py"
watch = ["Number", "Twice {}"]
[question.2]
program = "double"
points = [{ id = "four", for = "Doubles", inputs = [4], marks = 3 }]
"""


class Class:
    def __init__(self, grader):
        self.grader, self.folder = grader, grader.folder
        _, self.paper = write_paper(grader)
        grader.write("paper/double.py", DOUBLE)
        text = self.paper.read_text().replace("[question.1]", '[question.1]\nprogram = "greet"')
        self.paper.write_text(text + SECOND_QUESTION)
        grader.write("class/ada/greet.py", RIGHT)
        grader.write("class/ada/double.py", DOUBLE)
        grader.write("class/ben/greet.py", ASKS_ONCE)

    def mark(self, *arguments):
        done = self.grader("mark", *arguments, "--paper", self.paper, "--out", "marked")
        assert done.returncode == 0, done.stderr
        return done.stderr

    def review(self, *arguments):
        assert self.grader("review", "marked", "--student", *arguments).returncode == 0

    @property
    def students(self):
        return json.loads((self.folder / "marked/results.json").read_bytes())["students"]

    @property
    def totals(self):
        return {each["name"]: (each["marks"], each["out_of"]) for each in self.students}


@pytest.fixture
def room(grader):
    return Class(grader)


@pytest.fixture
def marked(room):
    room.mark("class")
    return room


def test_a_late_student_joins_the_class_and_is_out_of_the_same(marked, grader):
    grader.write("late/cy/greet.py", RIGHT + "# late\n")
    grader.write(
        "sheet.csv",
        "Identifier,Full name,Grade,Maximum grade,Last modified (grade)\n"
        "Participant 1,Ada,,100,-\nParticipant 3,Cy,,100,-\n",
    )
    assert "Added cy (1/4)" in marked.mark("late/cy", "--gradebook", "sheet.csv")
    assert marked.totals == {"ada": (4, 4), "ben": (0, 4), "cy": (1, 4)}
    assert len(list((grader.folder / "marked/students").iterdir())) == 3
    rows = (grader.folder / "marked/sheet-filled.csv").read_text("utf-8").splitlines()
    assert [row.split(",")[2] for row in rows[1:]] == ["100.00", "25.00"]


def test_one_question_leaves_the_others_and_the_change_is_told(marked, grader):
    grader.write("class/ben/greet.py", RIGHT)
    assert "ben: 0/4 to 1/4" in marked.mark("class", "-q", "1")
    assert marked.totals == {"ada": (4, 4), "ben": (1, 4)}


def test_one_file_goes_to_its_owner_who_keeps_their_other_work(marked, grader):
    grader.write("class/ada/greet.py", ASKS_ONCE + "# mine\n")
    marked.mark("class/ada/greet.py")
    assert marked.totals == {"ada": (3, 4), "ben": (0, 4)}
    (grader.folder / "class/ada/double.py").unlink()
    marked.mark("class")
    assert marked.totals["ada"] == (0, 4)


def test_a_question_marked_for_only_some_leaves_the_rest_not_final(room):
    room.mark("class", "-q", "1")
    room.mark("class/ada", "-q", "2")
    assert [(each["out_of"], each["to_review"]) for each in room.students] == [(4, 0), (4, 3)]
    room.mark("class")
    assert [each["to_review"] for each in room.students] == [0, 0]


def test_a_changed_paper_marks_everyone_again(marked):
    marked.paper.write_text(marked.paper.read_text().replace("marks = 3", "marks = 5"))
    assert "ben: 0/4 to 0/6" in marked.mark("class/ada")
    assert [each["doubt"] for each in marked.students] == ["", ""]


def test_another_paper_is_refused(marked, grader):
    other = shutil.copy(marked.paper, marked.paper.with_name("other.toml"))
    done = grader("mark", "class", "--paper", other, "--out", "marked")
    assert (done.returncode, "holds marks for greet" in done.stderr) == (2, True)


def test_a_decision_follows_a_renamed_student(marked, grader):
    marked.review("ben", "--point", "1.ann", "--marks", 1)
    (grader.folder / "class/ben").rename(grader.folder / "class/Ben Cole")
    assert "ben is now Ben Cole" in marked.mark("class")
    assert marked.totals == {"ada": (4, 4), "Ben Cole": (1, 4)}
    assert not (grader.folder / "marked/students/ben.html").exists()


def test_a_copy_takes_nobodys_place_unless_the_teacher_says_so(marked, grader):
    marked.review("ben", "--point", "1.ann", "--marks", 1)
    grader.write("late/cy/greet.py", ASKS_ONCE)
    marked.mark("late/cy")
    assert marked.totals == {"ada": (4, 4), "ben": (1, 4), "cy": (0, 4)}
    marked.review("ben", "--same-as", "cy")
    assert marked.totals == {"ada": (4, 4), "cy": (1, 4)}


def test_a_new_batch_in_the_same_place_drops_nobody(marked, grader):
    shutil.rmtree(grader.folder / "class")
    grader.write("class/cy/greet.py", ASKS_ONCE)
    grader.write("class/di/greet.py", RIGHT + "# di\n")
    marked.mark("class")
    assert list(marked.totals) == ["ada", "ben", "cy", "di"]


def test_late_work_is_marked_on_the_folders_own_paper(grader):
    for name in ("ada", "ben"):
        grader.write(f"{name}/greet.py", RIGHT)
    grader("mark", "ada", *write_paper(grader), "--out", "m")
    assert grader.student("ben", "--out", "m")["marks"] == 1
