"""What holds in all of a teacher's tests also holds in the runs that a draft requires."""

import shlex
import tomllib

from programs import drafted


def made_up(grader, model, *tests):
    drafted(grader, model, *tests)
    paper = tomllib.loads((grader.folder / "p.toml").read_text(encoding="utf-8"))
    runs = [shlex.split(run) for run in paper["question"]["1"]["runs"]]
    assert runs
    return [[text for text in run if not text.startswith("<")] for run in runs]


def test_no_result_is_negative(grader):
    model = 'paid = int(input("Paid: "))\nprint("Change:", paid - 70)\n'
    assert all(int(paid) >= 70 for (paid,) in made_up(grader, model, "100", "75", "200"))


def test_only_what_is_on_the_menu_is_ordered(grader):
    model = """\
print("Soup\\nFish pie\\nSalad\\nTrifle")
print("Type end to finish")
orders = []
while (dish := input("> ")) != "end":
    orders.append(dish)
    print(orders.count(dish), "of", dish, "so far")
"""
    runs = made_up(grader, model, "Soup Soup end", "Salad 'Fish pie' Salad end")
    assert {text for run in runs for text in run} <= {"Soup", "Fish pie", "Salad", "Trifle", "end"}


def test_an_else_makes_no_other_word_for_no(grader):
    model = """\
for lap in range(1, 6):
    if input("Stop? ") in ("yes", "y"):
        break
    print(5 - lap, "laps to go")
"""
    runs = made_up(grader, model, "no no yes", "n y", "no no no no no")
    assert {text for run in runs for text in run} <= {"yes", "y", "no", "n"}


def test_guesses_keep_to_a_range_that_the_player_chose(grader):
    model = """\
import random
low, high = int(input("From: ")), int(input("To: "))
secret = random.randint(low, high)
while (guess := int(input("Guess: "))) != secret:
    print("Too low" if guess < secret else "Too high")
print("Found it")
"""
    for low, high, *guesses in made_up(grader, model, "1 4 1 2 3 4", "10 12 12 11 10"):
        assert int(low) < int(high)
        assert all(int(low) <= int(guess) <= int(high) for guess in guesses)


def test_a_word_that_is_only_kept_and_matched_is_not_garbled(grader):
    model = """\
guests = []
while (name := input("Guest: ")) != "end":
    if name in guests:
        print(name, "is already coming")
    else:
        guests.append(name)
print(len(guests), "are coming")
"""
    runs = made_up(grader, model, "Ann Bob Ann end", "Cyd Dee end")
    assert {text for run in runs for text in run} <= {"Ann", "Bob", "Cyd", "Dee", "end"}


def test_every_row_of_a_table_of_rules_is_tested(grader):
    model = """\
PAIRS = [(1, 2), (2, 5), (3, 4), (4, 6), (1, 6)]
first = int(input("First peg: "))
second = int(input("Second peg: "))
if any(first == one and second == other for one, other in PAIRS):
    print("They are joined")
else:
    print("No string there")
"""
    runs = made_up(grader, model, "1 2", "6 1", "3 3")
    assert all(pair.split() in runs for pair in ("2 5", "3 4", "4 6", "1 6"))


def test_a_command_is_given_as_many_words_as_in_the_tests(grader):
    model = """\
pegs = {}
while (words := input("> ").split())[0] != "leave":
    if words[0] == "hang":
        pegs[words[1]] = words[2]
    elif words[0] == "find":
        print(pegs.get(words[1], "Nothing there"))
"""
    runs = made_up(grader, model, "'hang Ann coat' 'find Ann' leave", "'find Bob' leave")
    lines = [text.split() for run in runs for text in run]
    assert {len(each) for each in lines if each[0] == "hang"} == {3}
    assert {len(each) for each in lines if each[0] == "find"} == {2}
