"""`grader new --play`: the teacher's games become the paper's tests."""

import re
import shlex
import tomllib

from programs import lost

DICE = """
import random
roll = random.randint(1, 6)
guess = int(input("Your guess: "))
while guess != roll:
    print("Too low" if guess < roll else "Too high")
    guess = int(input("Your guess: "))
print("Correct")
"""
GREETING = """
name = input("Name: ")
age = int(input("Age: "))
print(name, "is", age + 1, "next year")
"""
PLAY = ("new", "p.toml", "--reference", "model.py", "--play")


def written_tests(grader, paper="p.toml"):
    return tomllib.loads((grader.folder / paper).read_text("utf-8"))["question"]["1"]["tests"]


def test_each_game_is_shown_and_kept_as_a_test(grader):
    grader.write("model.py", GREETING)
    done = grader(*PLAY, "--marks", "4", typed="Ada Byron\n36\ny\nBo\n7\nn\n")
    assert done.returncode == 0, done.stderr
    assert "Ada Byron is 37 next year" in done.stdout
    assert written_tests(grader) == ["'Ada Byron' 36", "Bo 7"]
    student = grader.student("model.py", "--paper", "p.toml")
    assert (student["marks"], student["out_of"]) == (4, 4)


def test_a_game_of_chance_can_be_left_early_and_drafted_again_from_what_was_shown(grader):
    grader.write("model.py", DICE)
    done = grader(*PLAY, typed="1\n6\n")
    assert done.returncode == 0, done.stderr
    assert not lost(grader.student("model.py", "--paper", "p.toml"))
    (kept,) = re.findall(r"Kept as: (.*)", done.stdout)
    grader("new", "again.toml", "--reference", "model.py", *shlex.split(kept))
    assert written_tests(grader, "again.toml") == written_tests(grader)


def test_a_game_that_crashes_is_named_and_the_others_are_not_lost(grader):
    grader.write("model.py", GREETING)
    done = grader(*PLAY, typed="Bo\n7\ny\nCy\nten\nn\n")
    assert (done.returncode, "ValueError" in done.stderr) == (2, True)
    assert 'Kept as: --test "Bo 7"' in done.stdout
    assert not (grader.folder / "p.toml").exists()
