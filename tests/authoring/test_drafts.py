"""Unedited drafts: right answers keep every logic mark, wrong ones do not, and `verify` agrees."""

import shlex
import tomllib

import pytest
from programs import ROOT, edited, lost, points


def drafted(grader, model, *options, name="model.py"):
    grader.write(name, model)
    done = grader("new", "p.toml", "--reference", name, *options)
    assert done.returncode == 0, done.stderr
    return list(tomllib.loads((grader.folder / "p.toml").read_text("utf-8"))["question"].values())[
        -1
    ]


def typing(*each):
    return [word for test in each for word in ("--test", test)]


def losses(grader, *answers):
    for number, text in enumerate(answers):
        grader.write(f"class/{number}/answer.py", text)
    students = grader.result("class", "--class", "--paper", "p.toml")["students"]
    return [{name[2:] for name in lost(each)} - {"held-back"} for each in students]


def typed(question, *, offered=False):
    chosen = (each for each in question["points"] if each.get("offered", False) == offered)
    runs = [run for each in chosen for run in each.get("runs", ())]
    runs += [] if offered else [*question["tests"], *question.get("runs", ())]
    return {word for run in runs for word in shlex.split(run)}


SHOP = (
    "h, m = map(int, input('Time: ').split(':'))\n"
    "print('Open' if 9 <= h + m / 60 <= 17 else 'Shut')"
)


def test_inputs_keep_their_shape_and_meet_each_boundary(grader):
    question = drafted(grader, SHOP, *typing("9:30", "12:42", "6:05"))
    assert {"9:00", "17:00", "17:01"} <= typed(question)
    assert all(len(each.partition(":")[2]) == 2 and each[-2] < "6" for each in typed(question))
    assert losses(grader, edited(SHOP, ("<= 17", "< 17"))) == [{"shows-open"}]
    assert grader("verify", "p.toml").returncode == 0


def test_a_bad_input_that_no_test_shows_is_only_offered(grader):
    check = "while n < 1:\n    n = int(input('Again: '))\n"
    model = f"n = int(input('Count: '))\n{check}print('Cost', n * 3)"
    question = drafted(grader, model, *typing("4", "9"))
    assert "0" in typed(question, offered=True) - typed(question)
    assert losses(grader, edited(model, (check, ""))) == [set()]
    assert grader("verify", "p.toml").returncode == 0


def test_pence_are_a_point_of_their_own_if_the_teacher_asks(grader):
    model = "print(f\"Total: ${float(input('Price: ')[1:]) * 1.5:.2f}\")"
    drafted(grader, model, "--exact-numbers", *typing("$2.00", "$12.50"))
    assert losses(grader, edited(model, (":.2f", "")), edited(model, ("Total: ", "Pay "))) == [
        {"format"},
        set(),
    ]


def test_capitals_and_the_end_of_input_are_drafted(grader):
    model = (
        "import sys\nprint('Your list')\nfor each in sorted(sys.stdin):\n"
        "    print(each.strip().upper())"
    )
    question = drafted(grader, model, *typing("pear fig", "plum"))
    assert "<EOF>" in typed(question)
    right, wrong = losses(
        grader, edited(model, ("Your list", "Here")), edited(model, (".upper()", ""))
    )
    assert (right, wrong) == (set(), {"shows-result"})


def test_each_tested_choice_is_tried_with_the_capitals_that_any_test_uses(grader):
    model = "day = input('Day: ')\nprint('Rest' if day.lower() in ('sat', 'sun') else 'Work')"
    drafted(grader, model, *typing("Sat", "sun", "Mon"))
    wrong = edited(model, ("in ('sat', 'sun')", "== 'sat' or day == 'sun'"))
    assert (outcomes(grader, model + "\n"), "missed" in outcomes(grader, wrong)) == (
        {"earned"},
        True,
    )


def test_a_drawing_is_watched_and_a_rule_above_it_is_not(grader):
    model = "n = int(input('Rows: '))\nprint('*' * 30)\nfor row in range(n): print('*' * (row + 1))"
    drafted(grader, model, *typing("3", "5"))
    right = edited(model, ("print('*' * 30)", ""))
    assert [bool(each) for each in losses(grader, right, edited(right, (" + 1", "")))] == [
        False,
        True,
    ]


def test_seeds_are_found_for_every_branch(grader):
    model = (
        "from random import randint\na, b = randint(1, 6), randint(1, 6)\n"
        "print('Score', a + b)\nif a == b:\n    print('Double')"
    )
    drafted(grader, model)
    assert losses(grader, edited(model, ("a == b", "False")))[0]
    assert grader("verify", "p.toml").returncode == 0


def test_a_program_may_start_again_but_the_teacher_is_asked_if_it_only_sometimes_does(grader):
    model = "print('Twice', 2 * (n := int(input('Number: '))))"
    drafted(grader, model, *typing("4", "15"))
    assert losses(grader, f"while True: {model}") == [set()]
    sometimes = f"while True:\n    {model}\n    if n < 10: break"
    student = grader.student(grader.write("mine.py", sometimes), "--paper", "p.toml")
    assert points(student)["1.asks"]["questions"] == [
        "May the program start again by itself when it is over?"
    ]
    assert points(student)["1.shows-twice"]["outcome"] == "earned"


def test_calls_are_searched_within_what_the_teachers_show(grader):
    model = (
        "def place(x, row):\n    for at, each in enumerate(row):\n"
        "        if x <= each:\n            return at\n    return len(row)\n"
    )
    question = drafted(
        grader, model, "--call", "place(4, [1, 5, 9])", "--call", "place(20, [2, 3, 11, 14])"
    )
    calls = [call for each in question["points"] for call in each["calls"]]
    rows = [eval(call[5:])[1] for call in calls if call.startswith("place")]
    assert all(row == sorted(row) for row in rows)
    right = "import bisect\nplace = lambda n, items: bisect.bisect_left(items, n)"
    assert [bool(each) for each in losses(grader, right, edited(model, ("<=", "<")))] == [
        False,
        True,
    ]
    assert grader("verify", "p.toml").returncode == 0


LIFT = """
class Lift:
    def __init__(self, Floors):
        self.Floors = Floors

    def CanReach(self, Floor):
        return True

    def Fare(self, Floor):
        return Floor * 2

def Main():
    Car = Lift(10)
    while (Choice := input("Choice: ")) != "Q":
        if Choice == "G":
            print("Going" if Car.CanReach(int(input("Floor: "))) else "No such floor")
        elif Choice == "F":
            print("Fare", Car.Fare(int(input("Floor: "))))

Main()
"""
REACH = ("return True", "return 1 <= Floor <= self.Floors")
FARE = ("Floor * 2", "min(Floor * 2, 12)")


@pytest.mark.parametrize("second", [[FARE], [REACH, FARE]])
def test_questions_are_added_to_one_skeleton_and_edits_are_kept(grader, second):
    grader.write("lift.py", LIFT)
    first = drafted(grader, edited(LIFT, REACH), "--skeleton", "lift.py", *typing("G 11 G 3 Q"))
    assert any(
        "Lift(10).CanReach(" in call for each in first["points"] for call in each.get("calls", ())
    )
    paper = grader.folder / "p.toml"
    paper.write_text(before := paper.read_text("utf-8") + "# My own remark\n", "utf-8")
    added = drafted(grader, edited(LIFT, *second), "--add", *typing("F 9 F 2 Q"), name="two.py")
    assert (first["changes"], added["changes"]) == (["Lift.CanReach"], ["Lift.Fare"])
    assert paper.read_text("utf-8").startswith(before)
    for swaps, full in (
        ([REACH], [True, False]),
        ([FARE], [False, True]),
        ([REACH, FARE], [True, True]),
    ):
        student = grader.student(grader.write("mine.py", edited(LIFT, *swaps)), "--paper", "p.toml")
        assert [each["marks"] for each in student["questions"]] == [
            each["out_of"] * is_full
            for each, is_full in zip(student["questions"], full, strict=True)
        ]
    assert grader("verify", "p.toml").returncode == 0


def test_another_program_can_be_added(grader):
    drafted(grader, "print('Twice', 2 * int(input('Number: ')))", *typing("4"))
    drafted(grader, "print(input('Word: ')[::-1])", "--add", *typing("cat"), name="reverse.py")
    grader.write("mine/p.py", "print(2 * int(input()))")
    grader.write("mine/reverse.py", "print('Backwards:', ''.join(reversed(input())))")
    student = grader.student("mine", "--student", "--paper", "p.toml")
    assert (len(student["questions"]), student["marks"]) == (2, student["out_of"])


@pytest.mark.parametrize(
    ("model", "options", "cause"),
    [
        ("x = input()", ["--test", "1"], "nothing to mark"),
        ("x = input()", [], "--test"),
        ("def f(x):\n    return x", ["--test", "f(1)"], "--call"),
        ("def f(x):\n    print(x)", ["--call", "f(1)"], "returns nothing"),
        ("def f(x):\n    return 1 / x", ["--call", "f(0)"], "ZeroDivisionError"),
        ("def f(x):\n    return x", ["--call", "f(1"], "not a Python expression"),
        ("print(1)", ["--add"], "p.toml"),
    ],
)
def test_no_paper_is_written_that_would_test_nothing(grader, model, options, cause):
    done = grader("new", "p.toml", "--reference", grader.write("model.py", model), *options)
    assert (done.returncode, cause in done.stderr) == (2, True), done.stderr
    assert not (grader.folder / "p.toml").exists()


TICKETS = """\
adults = int(input("How many adults? "))
children = int(input("How many children? "))
print("The cost is", adults * 8 + children * 5)
"""


def outcomes(grader, text):
    student = grader.student(grader.write("mine.py", text), "--paper", "p.toml")
    return {each["outcome"] for each in points(student).values()}


def test_questions_may_come_in_another_order_and_in_other_words(grader):
    drafted(grader, TICKETS, *typing("2 1", "3 4"))

    def asking(first, second):
        lines = f"children = int(input({first!r}))\nadults = int(input({second!r}))\n"
        return outcomes(grader, lines + TICKETS.splitlines()[-1])

    assert asking("Child tickets: ", "Adult tickets: ") == {"earned"}
    assert asking("How many kids? ", "How many adults? ") == {"earned"}
    assert asking("Small: ", "Big: ") == {"review"}
    assert "missed" in asking("Adult tickets: ", "Child tickets: ")


def test_a_table_with_right_results_beside_wrong_figures_is_not_passed(grader):
    model = 'n = int(input("Table: "))\nfor i in range(1, 6):\n    print(i, "x", n, "=", i * n)\n'
    drafted(grader, model, *typing("7"))
    assert outcomes(grader, edited(model, ('i, "x", n', 'n, "x", i'))) == {"earned"}
    assert "missed" in outcomes(grader, edited(model, ('i, "x"', 'i - 1, "x"')))


def test_a_function_must_have_its_name_return_its_number_and_keep_nothing(grader):
    model = "def doubles(word):\n    n = 0\n    for a, b in zip(word, word[1:]):\n"
    model += "        n += a == b\n    return n\n"
    drafted(grader, model, "--call", "doubles('toffee')", "--call", "doubles('ball')")
    assert losses(
        grader,
        edited(model, ("doubles", "twins")),
        edited(model, ("return n", "print(n)")),
        edited(model, ("return n", "return str(n)")),
        "n = 0\n" + edited(model, ("    n = 0", "    global n")),
    ) == [{"doubles-defined"}, {"slip-1"}, {"doubles-defined"}, {"doubles-results"}]


def test_a_pause_is_answered_however_its_line_is_reached(grader):
    model = "while (word := input('Word: ')) != 'stop':\n    print('Length', len(word))\n"
    drafted(grader, model, *typing("a bb ccc stop"))
    answer = """\
def ask():
    word = input('Word: ')
    if word != 'stop':
        print('Length', len(word))
        input('Press Enter to go on')
        ask() if len(word) % 2 else ask()
ask()
"""
    assert outcomes(grader, answer) == {"earned"}


def test_a_choice_that_the_prompt_offers_is_not_taken_to_allow_any_other(grader):
    model = "size = input('Size (S or L): ')\nprint('Pay', 2 if size == 'S' else 3)\n"
    assert typed(drafted(grader, model, *typing("S", "L"))) == {"S", "L"}


def test_a_result_in_a_sentence_is_wrong_beside_a_refusal(grader):
    model = "n = int(input('Mark: '))\nif n > 9: print('Out of range')\n"
    model += "else: print('A' if n > 6 else 'B' if n > 3 else 'C')\n"
    drafted(grader, model, *typing("8", "5", "2", "12"))
    assert outcomes(grader, edited(model, ("else: print(", "else: print('Grade', "))) == {"earned"}
    assert "missed" in outcomes(grader, edited(model, ("else: print(", "print('Grade', ")))


def test_a_sequence_on_one_line_may_begin_with_its_input(grader):
    model = "n = int(input('Start: '))\nwhile n > 1:\n    n //= 2\n    print(n)\n"
    drafted(grader, model, *typing("40"))
    answer = edited(model, ("print(n)", "print(n, end=' ')"), ("while", "print(n, end=' ')\nwhile"))
    assert outcomes(grader, answer) == {"earned"}


def test_players_may_be_asked_their_names(grader):
    model = "a, b = input('Player 1: '), input('Player 2: ')\n"
    model += "print('Player 1 wins' if len(a) > len(b) else 'Player 2 wins')\n"
    drafted(grader, model, *typing("horse ox", "cat sheep"))
    answer = """\
one = input('Player 1 name: ')
two = input('Player 2 name: ')
a = input(one + ', your word: ')
b = input(two + ', your word: ')
print(one if len(a) > len(b) else two, 'wins')
"""
    assert outcomes(grader, answer) == {"earned"}


DIG = """import random
row, column = random.randint(1, 3), random.randint(1, 3)
grid = [["."] * 3 for _ in range(3)]
for _ in range(2):
    r, c = int(input("Row: ")), int(input("Column: "))
    if r == row and c == column:
        print("Found it")
        break
    grid[r - 1][c - 1] = "X"
    for line in grid:
        print(*line)
"""


def test_a_grid_of_pieces_is_a_board_and_a_guess_keeps_to_the_secrets_range(grader):
    question = drafted(grader, DIG, *typing("1 2 3 3", "2 1 1 3"))
    assert "board = { rows = 3, columns = 3 }" in (grader.folder / "p.toml").read_text("utf-8")
    assert {word for word in typed(question) if word.isdigit()} == {"1", "2", "3"}
    barred = edited(DIG, ("print(*line)", 'print(*line, sep=" | ")'))
    turned = edited(DIG, ("grid[r - 1][c - 1]", "grid[c - 1][r - 1]"))
    assert losses(grader, barred, turned) == [set(), {"board"}]


def test_a_board_may_have_numbered_rows_under_lettered_columns(grader):
    rows = "print('   A   B   C')\n    for at, line in enumerate(grid, 1):"
    labelled = edited(
        DIG, ("for line in grid:", rows), ("print(*line)", "print(f'{at})', ' | '.join(line))")
    )
    drafted(grader, labelled, *typing("1 2 3 3", "2 1 1 3"))
    turned = edited(DIG, ("grid[r - 1][c - 1]", "grid[c - 1][r - 1]"))
    assert losses(grader, DIG, turned) == [set(), {"board"}]


def test_points_that_are_joined_for_want_of_marks_are_still_needed(grader):
    folder = ROOT / "reference" / "frog-hop"
    options = "--skeleton", folder / "froghop_skeleton.py", "--changes", "get_hop", "--marks", 4
    model = (folder / "froghop.py").read_text("utf-8")
    question = drafted(grader, model, *options, *typing("5 0 4 4 4"))
    needed = {name for each in question["points"] for name in each.get("needs", ())}
    assert needed and needed < {each["id"] for each in question["points"]}
