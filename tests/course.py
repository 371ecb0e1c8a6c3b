"""A course folder with a small paper of its own. Every student is invented."""

import contextlib
import csv
import json

from click.testing import CliRunner

from grader import cli

MODEL = """\
age = int(input("Age: "))
fare_band = "child" if age < 16 else "adult"
print("Fare", 2 if fare_band == "child" else 5)
"""
#: Each says how it differs from the model answer.
RIGHT = 'years = int(input("Age: "))\nprint("Fare", 5 if years >= 16 else 2)\n'
ALWAYS_5 = 'input("Age: ")\nprint("Fare", 5)\n'
FAILS_WHEN_OLD = 'years = int(input("Age: "))\nprint("Fare", 5 if 16 <= years < 90 else 2)\n'
PAPER = """\
format = 2
title = "Fares"

[program.fare]
reference = "model.py"

[question.1]
watch = ["Age", "Fare {}"]
points = [
  { id = "child", for = "Charges a child", runs = ["9"] },
  { id = "adult", for = "Charges an adult", runs = ["30"], marks = 2 },
]
"""
HELD_BACK = (
    '{ id = "old", for = "Charges others", runs = ["7391"], held_back = true, hint = "HINT" },'
)
WRITTEN = '{ id = "why", for = "Explains the test", marks = 2, hint = "SCHEME" },'


def paper_with(*points):
    return PAPER.removesuffix("]\n") + "".join(f"  {each}\n" for each in points) + "]\n"


def run_in(folder, *arguments, typed=""):
    """In this process, since starting Python would be most of the time of a term's commands."""
    runner, words = CliRunner(env={"COLUMNS": "80"}), list(map(str, arguments))
    with contextlib.chdir(folder):
        done = runner.invoke(
            cli.grader, words, typed, catch_exceptions=False, standalone_mode=False
        )
    assert not done.return_value, done.output
    return " ".join((done.stdout + done.stderr).split())


class Course:
    def __init__(self, grader, *points):
        self.grader = grader
        grader.write("model.py", MODEL)
        grader.write("fare.toml", paper_with(*points))

    @property
    def folder(self):
        return self.grader.folder

    def hand_in(self, folder, **programs):
        for name, text in programs.items():
            self.grader.write(f"{folder}/{name}/fare.py", f"{text}# {folder} {name}\n")

    def run(self, *arguments, typed=""):
        return run_in(self.folder, *arguments, typed=typed)

    def refusal(self, *arguments):
        done = self.grader(*arguments)
        assert done.returncode == 2, done.stderr
        return done.stderr

    def mark(self, *arguments):
        paper = () if (self.folder / "marked").exists() else ("--paper", "fare.toml")
        return self.run("mark", *arguments, *paper, "--out", "marked", "--no-fixes", "--jobs", 1)

    def review(self, *arguments, typed=""):
        return self.run("review", "marked", *arguments, typed=typed)

    def decide(self, student, *arguments):
        return self.review("--student", student, *arguments)

    def text(self, name):
        return (self.folder / name).read_text("utf-8-sig")

    def rows(self, name="marked/marks.csv"):
        return {row["Student"]: row for row in csv.DictReader(self.text(name).splitlines())}

    @property
    def marks(self):
        """Each student's total as marks.csv has it, with a star if it is not final."""
        return {
            name: row["Marks"] + ("" if row["Status"] == "Final" else "*")
            for name, row in self.rows().items()
        }

    def student(self, name):
        students = json.loads(self.text("marked/results.json"))["students"]
        return next(each for each in students if each["name"] == name)


QUIZ_MODEL = """\
guess = int(input("Guess: "))
if guess < 5:
    print("Too low")
else:
    print("Too high")
"""
QUIZ = """\
format = 2
title = "Clues"

[program.fare]
reference = "model.py"

[question.1]
watch = ["Guess", "Too low", "Too high"]
points = [
  { id = "low", for = "Says when it is low", runs = ["1", "4"], marks = 2 },
  { id = "high", for = "Says when it is high", runs = ["5", "9"] },
]
"""
LOW, HIGH = 'Does "Attic" mean "Too low"?', 'Does "Cellar" mean "Too high"?'
OWN_WORDS = QUIZ_MODEL.replace("Too low", "Attic").replace("Too high", "Cellar")


def with_own_words(grader):
    """A marked class in which ada and ben use words that the grader must ask about."""
    course = Course(grader)
    grader.write("model.py", QUIZ_MODEL)
    grader.write("fare.toml", QUIZ)
    course.hand_in("10A", ada=OWN_WORDS, ben=OWN_WORDS, cy=QUIZ_MODEL)
    course.mark("10A")
    return course
