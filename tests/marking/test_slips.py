"""A slip that stops a program is mended, costs one mark, and leaves the rest to be marked."""

import pytest
from conftest import Grader
from programs import GUESS, NOUGHTS, edited, lost, marks, points

from grader.python.analysis.hints import hint_for

NO_COLON = ("if Guess == NumberToGuess:", "if Guess == NumberToGuess")
NO_BRACKET = ('guess: "))', 'guess: ")')
MISSPELT = ("while Guess !=", "while Gess !=")
PLUS_PLUS = ("GuessCount += 1", "GuessCount++")
IN_MAIN = "def main():\n" + "".join(f"    {line}\n" for line in GUESS.splitlines())

# The program, and the line that holds its slip.
SLIPS = {
    "colon": (edited(GUESS, NO_COLON), 13),
    "bracket": (edited(GUESS, NO_BRACKET), 10),
    "quote": (edited(GUESS, ('Two wins"', "Two wins")), 14),
    "one_equals": (edited(GUESS, ("if Guess ==", "if Guess =")), 13),
    "indentation": (edited(GUESS, ("    GuessCount += 1", "      GuessCount += 1")), 11),
    "else_if": (edited(GUESS, ("else:", "else if Guess != NumberToGuess:")), 15),
    "capital": (edited(GUESS, ("while Guess", "While Guess")), 9),
    "plus_plus": (edited(GUESS, PLUS_PLUS), 11),
    "smart_quotes": (edited(GUESS, ('"Player One wins"', "\u201cPlayer One wins\u201d")), 16),
    "misspelt": (edited(GUESS, MISSPELT), 9),
    "wrong_case": (edited(GUESS, ('print("Player One', 'Print("Player One')), 16),
    "never_set": (edited(GUESS, ("GuessCount = 0\n", "")), 8),
    "no_int": (edited(GUESS, ('int(input("Player One', '(input("Player One')), 5),
    "never_called": (IN_MAIN, 1),
}
OTHERS = {
    "repeated": GUESS.replace(":\n", "\n"),
    "three": edited(GUESS, NO_COLON, NO_BRACKET, MISSPELT),
    "four": edited(GUESS, NO_COLON, NO_BRACKET, MISSPELT, PLUS_PLUS),
    "wrong": edited(GUESS, ("< 3", "< 4")),
    "wrong_with_a_slip": edited(GUESS, NO_COLON, ("< 3", "< 4")),
}


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    grader = Grader(tmp_path_factory.mktemp("slips"))
    for name, text in ({name: text for name, (text, _) in SLIPS.items()} | OTHERS).items():
        grader.write(f"class/{name}/guess.py", text)
    return {each["name"]: each for each in grader.result("class")["students"]}


def lost_outside_captures(student):
    found = [each for each in points(student).values() if not each["screen_capture"]]
    return sum(each["out_of"] - each["marks"] for each in found)


@pytest.mark.parametrize("name", SLIPS)
def test_a_slip_costs_one_mark_and_names_its_line(marked, name):
    (question,) = marked[name]["questions"]
    (slip,) = question["mistakes"]
    assert (slip["mended"], slip["place"]["line"]) == (True, SLIPS[name][1])
    assert (lost_outside_captures(marked[name]), question["to_review"]) == (1, 0)


def test_screen_captures_come_from_the_file_as_handed_in(marked):
    assert {"8.test-1", "8.test-2"} <= lost(marked["colon"])


def test_each_distinct_slip_costs_once(marked):
    assert lost_outside_captures(marked["repeated"]) == 1
    assert lost_outside_captures(marked["three"]) == 3


def test_more_than_three_slips_go_to_the_teacher(marked):
    assert marked["four"]["questions"][0]["to_review"] > 5


def test_mending_adds_no_logic(marked):
    assert lost(marked["wrong"]) < lost(marked["wrong_with_a_slip"])


def test_a_mended_program_is_told_so_and_does_not_pass(grader):
    done = grader("mark", grader.write("guess.py", SLIPS["colon"][0]), "--fail-under", 100)
    assert done.returncode == 1
    assert "Line 13" in done.stdout
    assert "colon" in done.stdout


def test_a_slip_in_one_subroutine_costs_only_the_questions_that_change_it(grader):
    right = marks(grader.student(grader.write("right/noughts.py", NOUGHTS)))
    text = edited(NOUGHTS, ("def CheckValidMove(XCoordinate,", "def CheckValidMove((XCoordinate,"))
    slipped = marks(grader.student(grader.write("slip/noughts.py", text)))
    (touched,) = (name for name in right if slipped[name] != right[name])
    assert slipped[touched] >= right[touched] / 2


SQUARE = """\
side = int(input("Side: "))
if side > 9:
    print("Too big")
else:
    print(side * side)
"""


def test_a_drafted_paper_takes_one_mark_unless_it_turns_mending_off(grader):
    grader.write("model/square.py", SQUARE)
    grader("new", "p.toml", "--reference", "model/square.py", "--test", "3", "--test", "12")
    answer = grader.write("ada/square.py", edited(SQUARE, ("else:", "else")))
    student = grader.student(answer, "--paper", "p.toml")
    assert student["marks"] == student["out_of"] - 1 > 0
    paper = grader.folder / "p.toml"
    paper.write_text("follow_through = false\n" + paper.read_text("utf-8"), "utf-8")
    assert grader.student(answer, "--paper", "p.toml")["marks"] == 0


@pytest.mark.parametrize(
    ("code", "advice"),
    [('3 + " cats"', "or str(...) on the number"), ('int("24.48")', "Use float(...)")],
)
def test_a_hint_names_the_conversion_that_is_needed(code, advice):
    with pytest.raises((TypeError, ValueError)) as raised:
        eval(code)
    assert advice in hint_for(f"{raised.typename}: {raised.value}")
