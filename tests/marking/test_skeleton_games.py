"""Capture the Sarrum, Noughts and Crosses and the match scorer, through the real command."""

import re
import tomllib
from itertools import combinations

import pytest
from programs import (
    MATCH,
    NOUGHTS,
    NOUGHTS_SKELETON,
    ROOT,
    SAMPLES,
    SARRUM,
    SARRUM_SKELETON,
    edited,
    lost,
    marks,
    points,
)

FULL = {"10": 4, "11": 6, "12": 12, "13": 16}
CHANGED = {"10": "CheckEtluMoveIsLegal", "11": "CheckMoveIsLegal", "12": "MakeMove"}
SHOW_SCORE = 'print("Overall score:", GetFitness(Board))'
MENU = (
    "SampleGame = GetTypeOfGame()",
    'print("1. New game\\n2. Sample game\\n3. Quit")\n'
    '        SampleGame = "NYQ"[int(input("Option: ")) - 1]',
)
CONFIRM = (
    "    return StartSquare, FinishSquare",
    '    if input("Confirm move (Yes/No): ") != "Yes":\n'
    "        return GetMove(0, 0)\n"
    "    return StartSquare, FinishSquare",
)


def subroutine(text, name):
    return re.search(rf"^def {name}\(.*?\n\n\n", text, re.DOTALL | re.MULTILINE)[0]


def answering(questions):
    text = SARRUM
    for question, name in CHANGED.items():
        if question not in questions:
            text = edited(text, (subroutine(SARRUM, name), subroutine(SARRUM_SKELETON, name)))
    if "13" not in questions:
        text = edited(text, (subroutine(SARRUM, "GetFitness"), ""), (SHOW_SCORE, "pass"))
    return text


def test_every_subset_of_the_answers_earns_exactly_its_own_questions(grader):
    subsets = {"q" + "-".join(each): each for size in range(5) for each in combinations(FULL, size)}
    for name, subset in subsets.items():
        grader.write(f"class/{name}/sarrum.py", answering(subset))
    students = grader.result("class")["students"]
    assert len(students) == 16
    for student in students:
        subset = subsets[student["name"]]
        assert marks(student) == {name: FULL[name] * (name in subset) for name in FULL}
        left_out = {q["question"] for q in student["questions"] if q["status"] == "not attempted"}
        assert left_out == FULL.keys() - set(subset)


@pytest.mark.parametrize(
    ("swaps", "losses"),
    [
        ([MENU, CONFIRM], set()),
        ([MENU, CONFIRM, ('"E": 3', '"E": 4')], {"13.etlu", "13.test"}),
        (
            [('f"{RankNo}   |{Squares}|"', 'f"R{RankNo} | " + Squares.replace("|", " | ") + " |"')],
            set(),
        ),
        ([('"Overall score:"', '"Score -"')], set()),
        ([('"Overall score:", ', "")], set()),
        ([(SHOW_SCORE, 'print([GetFitness(Board)], end=" ")')], set()),
        ([('if __name__ == "__main__":', "if True:")], set()),
        ([("MakeMove", "make_move"), ("GetFitness", "get_fitness")], set()),
        ([("GetFitness", "Evaluate")], {"13.defined"}),
        ([("ScoreOne - ScoreTwo", "abs(ScoreOne - ScoreTwo)")], {"13.sign", "13.test"}),
        ([("for Rank in Board:", "for Rank in Board[:8]:")], {"13.whole-board"}),
        ([('"S": 200', '"S": 20')], {"13.sarrum"}),
        ([("1 <= StartFile <= ", "StartFile <= ")], {"11.low"}),
        ([('in ["G", "E", "N", "M"]', 'in "GENM"')], {"12.only-four"}),
        ([("WhoseTurn + PieceType", '"W" + PieceType')], {"12.black"}),
    ],
)
def test_a_sarrum_answer_loses_only_what_it_gets_wrong(grader, swaps, losses):
    student = grader.student(grader.write("sarrum.py", edited(SARRUM, *swaps)))
    assert (lost(student), student["to_review"]) == (losses, 1)


@pytest.mark.parametrize(
    "swap", [("for Rank in Board:", "for Rank in Board"), ("ScoreOne = 0", "1 / 0")]
)
def test_another_questions_error_costs_nothing(grader, swap):
    student = grader.student(grader.write("sarrum.py", edited(SARRUM, swap)))
    assert {name[:2] for name in lost(student)} == {"13"}
    assert points(student)["12.test-1"]["isolated"]


def test_an_added_confirmation_is_not_taken_for_the_promotion_prompt(grader):
    student = grader.student(grader.write("sarrum.py", edited(SARRUM_SKELETON, CONFIRM)))
    assert student["marks"] == 0


def test_calls_on_a_board_of_another_shape_go_to_the_teacher(grader):
    text = edited(SARRUM, ("(BOARDDIMENSION + 1) for", "12 for"), ('"S": 200', '"S": 20'))
    assert (
        points(grader.student(grader.write("sarrum.py", text)))["13.sarrum"]["outcome"] == "review"
    )


def test_a_failed_call_reads_as_a_sentence(grader):
    slip = ("(RankDistance == 2 and FileDistance == 1) or", "RankDistance + FileDistance == 3 or")
    point = points(grader.student(grader.write("sarrum.py", edited(SARRUM, slip)), "-q", "10"))
    assert point["10.refuses"]["reason"].startswith("An etlu on 11 may not move to 14, but")


def test_a_wrong_board_comes_with_the_right_one(grader):
    text = edited(SARRUM, ("WhoseTurn + PieceType", 'WhoseTurn + "M"'))
    point = points(grader.student(grader.write("sarrum.py", text), "-q", "12"))["12.test-1"]
    boards = point["evidence"]["boards"]
    assert (boards["expected"][0][0], boards["actual"][0][0]) == ("WG", "WM")


def test_the_noughts_skeleton_earns_the_game_alone(grader):
    student = grader.student(grader.write("noughts.py", NOUGHTS_SKELETON))
    assert marks(student) == {"game": 10, "9": 0, "diagonals": 0, "draw": 0}


@pytest.mark.parametrize(
    ("swaps", "losses"),
    [
        ([("CheckXOr0HasWon", "CheckXOrOHasWon")], set()),
        (
            [("= GetWhoStarts()", '= random.choice("OX")'), ("def GetWhoStarts", "def unused")],
            set(),
        ),
        (
            [
                (
                    "{Board[1][Row]} {Board[2][Row]} {Board[3][Row]}",
                    "{Board[1][Row]} | {Board[2][Row]} | {Board[3][Row]}",
                )
            ],
            set(),
        ),
        ([('" congratulations you win!"', '" has won"'), ('", your score is: "', '": "')], set()),
        ([("= GetWhoStarts()", '= "X"')], {"game.starter"}),
        ([("= GetWhoStarts()", '= input("Who opens, X or O? ")')], {"game.starter"}),
        ([('return "XXX"', 'return Lines[-1] == "   " or "XXX"')], {"diagonals.empty"}),
        ([("PlayerTwoScore += 0.5", "pass")], {"draw.player-two", "draw.adds"}),
    ],
)
def test_a_noughts_answer_loses_only_what_it_gets_wrong(grader, swaps, losses):
    assert lost(grader.student(grader.write("noughts.py", edited(NOUGHTS, *swaps)))) == losses


def test_a_game_that_no_longer_asks_for_a_symbol_goes_to_the_teacher(grader):
    asking = 'input(PlayerOneName + " what symbol do you wish to use, X or O? ")'
    student = grader.student(grader.write("noughts.py", edited(NOUGHTS, (asking, '"X"'))))
    assert points(student)["draw.adds"]["outcome"] == "review"
    assert marks(student)["9"] == 8


def test_a_broken_column_check_is_the_games_own_fault(grader):
    text = edited(NOUGHTS_SKELETON, ("Board[Number][2] + Board[Number][3]", '"?"'))
    assert lost(grader.student(grader.write("noughts.py", text), "-q", "game")) == {"game.columns"}


@pytest.mark.parametrize(
    ("totals", "is_right"),
    [
        ('print("Player 1:", PlayerOneScore, "Player 2:", PlayerTwoScore)', True),
        ('print(f"It finished {PlayerOneScore}-{PlayerTwoScore}")', True),
        ('print("Player Two", PlayerTwoScore); print("Player One", PlayerOneScore)', True),
        ('print("Player 1:", PlayerTwoScore, "Player 2:", PlayerOneScore)', False),
        ("print(1); print(2)", False),
    ],
)
def test_the_match_totals_may_be_worded_freely(grader, totals, is_right):
    text = edited(MATCH, ("print(PlayerOneScore)\nprint(PlayerTwoScore)", totals))
    assert (grader.student(grader.write("match.py", text))["marks"] == 13) == is_right


@pytest.mark.parametrize("paper", sorted(path.name for path in SAMPLES.iterdir() if path.is_dir()))
def test_each_sample_class_gets_its_recorded_marks(grader, paper):
    samples = tomllib.loads((ROOT / "task_specs" / f"{paper}.toml").read_text("utf-8"))["samples"]
    recorded = {path.rpartition("/")[2]: each for path, each in samples.items()}
    found = {
        student["name"]: {
            each["question"]: each["marks"]
            for each in student["questions"]
            if each["status"] != "not submitted"
        }
        for student in grader.result(SAMPLES / paper)["students"]
    }
    assert found == recorded
