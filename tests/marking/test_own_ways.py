"""How a right program shows and plays a task is its own affair, but its results are not."""

from programs import drafted, edited, judging, points

SAVINGS = """\
balance = int(input("Deposit: "))
years = int(input("Years: "))
print("Year  Interest  Balance")
for year in range(1, years + 1):
    interest = balance // 10
    balance += interest
    print(year, interest, balance)
"""


def test_a_table_is_judged_row_by_row(grader):
    verdict = judging(grader, SAVINGS, "500 3", "1200 5")
    row = "print(year, interest, balance)"
    assert (
        verdict(edited(SAVINGS, (row, "print(f'|{year:4}|{interest:9}|{balance:9}|')"))) == "right"
    )
    assert verdict(edited(SAVINGS, ("years + 1", "years"))) == "wrong"
    assert verdict(edited(SAVINGS, ("balance += interest", "balance += 10"))) == "wrong"


TALLY = """\
total = 0
while True:
    print("1. Add a coin")
    print("2. Count the jar")
    print("3. Leave")
    choice = input("Choice: ")
    if choice == "1":
        total += int(input("Pence: "))
    elif choice == "2":
        print("The jar holds", total)
    elif choice == "3":
        break
"""


def test_a_menu_may_be_shown_once(grader):
    verdict = judging(grader, TALLY, "1 20 1 5 2 3", "2 1 50 2 3")
    menu = TALLY[TALLY.index("    print") : TALLY.index("    choice =")]
    once = "print('Type 1 to add, 2 to count or 3 to leave')\n" + TALLY.replace(menu, "")
    assert verdict(once) == "right"
    assert verdict(edited(once, ("total +=", "total ="))) == "wrong"


TOSS = """\
import random
call = input("Your call: ")
side = random.choice(["heads", "tails"])
print("It is", side)
if call == side:
    print("You win")
else:
    print("You lose")
"""


def test_a_draw_may_be_shown_as_a_picture(grader):
    verdict = judging(grader, TOSS, "heads", "tails")
    drawn = edited(TOSS, ('print("It is", side)', 'print("(^_^)" if side == "heads" else "(~~~)")'))
    assert verdict(drawn) == "right"
    assert verdict(edited(drawn, ("call == side", "call != side"))) == "wrong"


SECRET = """\
import random
secret = random.randint(1, 50)
for go in range(6):
    guess = int(input("Guess: "))
    if guess == secret:
        print("Correct")
        break
    print("Too low" if guess < secret else "Too high")
else:
    print("Out of goes")
"""


def test_a_number_of_goes_that_the_task_never_gave_is_asked_about(grader):
    verdict = judging(grader, SECRET, "1 2 3 4 5 6")
    assert verdict(edited(SECRET, ("range(6)", "range(3)"))) == "asked"
    assert verdict(edited(SECRET, ("guess < secret", "guess > secret"))) == "wrong"


LETTERS = """\
word = input("Word: ")
print("Its letters are", set(word))
"""


def test_a_set_may_be_shown_in_any_order(grader):
    verdict = judging(grader, LETTERS, "banana", "letter")
    assert verdict(edited(LETTERS, ("set(word)", "sorted(set(word))"))) == "right"
    assert verdict(edited(LETTERS, ("set(word)", "set(word[1:])"))) != "right"


FATHOMS = """\
if input("From fathoms (y/n): ") == "y":
    print(int(input("Fathoms: ")) * 6, "feet")
else:
    print(int(input("Feet: ")) // 6, "fathoms")
"""


def test_a_result_may_have_the_very_word_of_another_prompt(grader):
    verdict = judging(grader, FATHOMS, "y 4", "n 30")
    assert verdict(FATHOMS) == "right"
    assert verdict(edited(FATHOMS, ("* 6", "* 5"))) == "wrong"


DIARY = """\
with open("diary.txt", "a") as file:
    file.write(input("Entry: ") + "\\n")
"""


def test_a_file_that_the_task_never_named_may_have_another_name(grader):
    verdict = judging(grader, DIARY, "rain", "sun")
    assert verdict(DIARY.replace("diary.txt", "notes.txt")) == "asked"


GATE = """\
while input("Password: ") != "sesame":
    print("Try again")
print("Welcome")
"""


def test_a_password_loop_is_judged_on_what_it_lets_in(grader):
    verdict = judging(grader, GATE, "open sesame", "sesame", "'' sesame")
    assert verdict(edited(GATE, ("Password: ", "Say the password: "))) == "right"
    assert verdict(edited(GATE, ("while", "if"))) == "wrong"


MONTHS = """\
month = int(input("Month (1-12): "))
print("Quarter", (month + 2) // 3)
"""


def test_made_up_runs_keep_to_the_range_that_a_prompt_gives(grader):
    mark = drafted(grader, MONTHS, "2", "11")
    strict = edited(MONTHS, ("print(", "assert 1 <= month <= 12\nprint("))
    assert {each["outcome"] for each in points(mark(strict)).values()} == {"earned"}


VOTES = """\
ayes = int(input("For: "))
noes = int(input("Voters: ")) - ayes
print(ayes * 2)
print(noes * 2)
"""


def test_bare_results_that_are_only_sometimes_swapped_are_wrong(grader):
    verdict = judging(grader, VOTES, "3 10", "8 11", "2 9", "7 8")
    ordered = edited(VOTES, ("print(ayes", "ayes, noes = sorted([ayes, noes])\nprint(ayes"))
    assert verdict(ordered) == "wrong"


WHEEL = """\
import math
print("The rim is", round(2 * math.pi * int(input("Radius: ")), 2))
"""


def test_a_rounded_constant_is_asked_about_but_another_formula_is_wrong(grader):
    verdict = judging(grader, WHEEL, "12", "35")
    assert verdict(edited(WHEEL, ("math.pi", "3.14"))) == "asked"
    assert verdict(edited(WHEEL, ("math.pi", "3"))) == "wrong"
    assert verdict(edited(WHEEL, (", 2))", ", 2) + 0.1)"))) == "wrong"


HITS = """\
hits = 0
for throw in range(3):
    if int(input("Points: ")) > 0:
        hits += 1
print("Hits:", hits)
"""


def test_a_negative_number_that_no_test_has_is_no_witness(grader):
    verdict = judging(grader, HITS, "4 0 9", "0 0 2")
    assert verdict(edited(HITS, ("> 0", "!= 0"))) != "wrong"
    assert verdict(edited(HITS, ("> 0", ">= 0"))) == "wrong"


BASKET = """\
basket = []
while (word := input("Item, LIST or END: ")) != "END":
    if word != "LIST":
        basket.append(word)
        continue
    print("Items:", len(basket))
    for item in basket:
        print(item.upper())
"""


def test_a_heading_over_an_empty_list_is_no_item(grader):
    verdict = judging(grader, BASKET, "LIST tea jam LIST END", "rice LIST END")
    headed = edited(BASKET, ('    print("Items', '    print("YOUR SHOPPING")\n    print("Items'))
    assert verdict(headed) == "right"
    assert verdict(edited(headed, ("in basket", "in basket[1:]"))) != "right"


PACKING = """\
while True:
    item = input("What shall I pack? Type stop to finish: ")
    if item == "stop":
        break
    print("I have put", item, "in the bag")
"""


def test_the_word_that_ends_a_list_is_no_item(grader):
    verdict = judging(grader, PACKING, "socks map stop", "stop")
    assert (
        verdict(edited(PACKING, ("        break", "        print('Done')\n        break")))
        == "right"
    )
    test = '    if item == "stop":\n        break\n'
    assert verdict(PACKING.replace(test, "") + test) == "wrong"


LANES = """\
import random
for lane in range(1, 4):
    print(f"lane{lane} scores", random.randint(1, 6))
"""


def test_a_name_may_be_parted_from_its_number(grader):
    verdict = judging(grader, LANES)
    assert verdict(edited(LANES, ("lane{lane}", "Lane {lane}"))) == "right"
    assert verdict(edited(LANES, ("1, 4", "1, 3"))) == "wrong"


def test_a_count_of_goes_is_one_out_only_from_a_number_that_the_program_has(grader):
    verdict = judging(grader, SECRET, "1 2 3 4 5 6", "25 40 10 30 20 15")
    assert verdict(edited(SECRET, ("range(6)", "range(5)"))) == "asked"
    assert verdict(edited(SECRET, ("range(6)", "range(1, 6)"))) == "wrong"


def test_a_figure_above_a_menu_describes_none_of_its_choices(grader):
    verdict = judging(grader, TALLY, "1 20 1 5 2 3", "2 1 50 2 3")
    swapped = edited(
        TALLY,
        (
            '    print("1. Add a coin")',
            '    print("Add at least 1")\n    print("1. Count the jar")',
        ),
        ("2. Count the jar", "2. Add a coin"),
        ('    if choice == "1"', '    if choice == "2"'),
        ('elif choice == "2"', 'elif choice == "1"'),
    )
    assert verdict(swapped) == "right"


SHOTS = """\
hits = int(input("Hits: "))
shots = int(input("Shots: "))
print("Accuracy:", hits / shots)
"""


def test_a_share_may_be_shown_as_a_percentage(grader):
    verdict = judging(grader, SHOTS, "3 8", "15 20")
    assert verdict(edited(SHOTS, ("hits / shots", "f'{hits / shots:.1%}'"))) == "right"
    assert verdict(edited(SHOTS, ("hits / shots", "100 * hits / shots"))) == "wrong"


LAPS = """\
while (metres := int(input("Metres, or 0: "))) != 0:
    print("Strides:", metres * 3 + 1)
print("Rest now")
"""


def test_results_that_are_saved_up_for_the_end_are_asked_about(grader):
    verdict = judging(grader, LAPS, "100 250 0", "40 0")
    saved = edited(LAPS, ('print("Strides:", metres * 3 + 1)', "laps.append(metres * 3 + 1)"))
    assert verdict(f"laps = []\n{saved}for each in laps:\n    print('Strides:', each)\n") == "asked"
    assert verdict(f"laps = []\n{saved}") == "wrong"


SIXES = """\
import random
sixes = 0
for throw in range(int(input("Throws: "))):
    sixes += random.randint(1, 6) == 6
print("Sixes:", sixes)
"""


def test_the_total_of_a_long_simulation_is_no_witness(grader):
    verdict = judging(grader, SIXES, "600", "900")
    assert verdict(edited(SIXES, ("== 6", "== 1"))) != "wrong"


KEPT_NUMBER = """\
secret = 12
while (guess := int(input("Your guess: "))) != secret:
    print("Too low" if guess < secret else "Too high")
print("Found it")
"""


def test_a_stored_secret_is_the_students_own_unless_the_task_gives_it(grader):
    verdict = judging(grader, KEPT_NUMBER, "5 20 12", "12", "11 13 12")
    own = "# The example has 12\n" + edited(KEPT_NUMBER, ("= 12", "= 40"))
    assert verdict(own) == "right"
    assert verdict(edited(own, ("guess < secret", "guess > secret"))) != "right"
    paper = grader.folder / "p.toml"
    stated = edited(paper.read_text(encoding="utf-8"), ('statement = ""', 'statement = "Store 12"'))
    paper.write_text(stated, encoding="utf-8")
    assert verdict(own) == "wrong"


PLOT = """\
while True:
    width = int(input("Width: "))
    depth = int(input("Depth: "))
    print("The fence needs", 2 * width + depth, "panels")
    if input("Another? (y/n) ") == "n":
        break
"""
PLOT_TESTS = "3 4 y 10 2 n", "7 5 n"


def test_several_answers_may_be_typed_on_one_line(grader):
    verdict = judging(grader, PLOT, *PLOT_TESTS)
    apart = PLOT[PLOT.index("    width =") : PLOT.index("    print")]
    joined = edited(
        PLOT, (apart, '    width, depth = map(int, input("Width, depth: ").split(","))\n')
    )
    assert verdict(joined) == "right"
    assert verdict(edited(joined, ("2 * width + depth", "width + 2 * depth"))) == "wrong"


def test_a_program_may_have_its_own_word_for_stopping(grader):
    verdict = judging(grader, PLOT, *PLOT_TESTS)
    own = edited(PLOT, ('"Another? (y/n) ") == "n"', '"Enter for more, or type quit: ") == "quit"'))
    assert verdict(own) == "right"


def test_a_program_that_never_asks_whether_to_go_on_raises_one_question(grader):
    student = drafted(grader, PLOT, *PLOT_TESTS)(PLOT[: PLOT.index("    if input")])
    asked = {question for each in points(student).values() for question in each["questions"]}
    assert asked == {'May "Another? (y/n)" go unasked?'}


def test_a_screen_may_be_cleared_with_a_command_for_each_computer(grader):
    verdict = judging(grader, PLOT, *PLOT_TESTS)
    assert verdict('import os\nos.system("cls||clear")\n' + PLOT) == "right"


def test_a_program_with_other_data_is_asked_about_and_one_with_the_same_is_judged(grader):
    model = """\
young = {"cat": "kitten", "dog": "puppy", "goat": "kid", "swan": "cygnet", "hare": "leveret"}
animal = input("Animal: ")
if animal in young:
    print("Its young is a", young[animal])
else:
    print("I do not know that one")
"""
    verdict = judging(grader, model, "cat", "swan", "goat", "newt")
    table = model[: model.index("\n")]
    assert verdict(edited(model, (table, 'young = {"cow": "calf", "hen": "chick"}'))) == "asked"
    assert verdict(edited(model, ("young[animal]", "young['dog']"))) == "wrong"


def test_a_wrong_total_of_many_draws_is_never_passed(grader):
    model = """\
import random
throws = int(input("Throws: "))
sixes = 0
for _ in range(throws):
    if random.randint(1, 6) == 6:
        sixes += 1
print("Sixes:", sixes)
"""
    verdict = judging(grader, model, "500", "1000")
    assert verdict(model) == "right"
    assert verdict(edited(model, ("== 6", ">= 5"))) != "right"


def test_another_word_to_guess_is_asked_about(grader):
    model = """\
colour = "purple"
while input("Colour: ").lower() != colour:
    print("Not that one")
print("You read my mind")
"""
    verdict = judging(grader, model, "red green purple", "PURPLE")
    own = edited(model, ("purple", "green"))
    assert verdict(own) == "asked"
    assert verdict(edited(own, ("!= colour", "== colour"))) != "right"
    assert verdict(edited(model, ("purple", "purpel"))) != "right"


def test_a_menu_in_brackets_may_be_answered_in_words(grader):
    model = """\
drink = input("Pick a drink (1 - tea, 2 - cocoa, 3 - juice): ")
cups = int(input("Cups: "))
print("That is", cups * {"1": 60, "2": 85, "3": 70}[drink], "pence")
"""
    verdict = judging(grader, model, "1 2", "2 5", "3 1")
    own = """\
drink = input("What would you like? ")
price = 60 if drink == "tea" else 85 if drink == "cocoa" else 70 if drink == "juice" else 0
print("That is", int(input("Cups: ")) * price, "pence")
"""
    assert verdict(own) == "right"
    assert verdict(edited(own, ("85", "58"))) == "wrong"


PAIRS = """\
import random
score = 0
while score < 15:
    input("Press Enter to throw")
    throw = random.randint(1, 6) + random.randint(1, 6)
    score += throw
    print("You threw", throw, "and have", score)
input("Press Enter to leave")
"""
PAUSES = " ".join(["''"] * 9)


def test_dice_may_be_thrown_once_as_they_are_made(grader):
    verdict = judging(grader, PAIRS, PAUSES)
    own = """\
import random
class Die:
    def __init__(self):
        self.throw()
    def throw(self):
        self.face = random.randint(1, 6)
        return self.face
score = 0
while score < 15:
    input("Press Enter to throw")
    dice = Die(), Die()
    throw = sum(each.throw() for each in dice)
    score += throw
    print("You threw", throw, "and have", score)
"""
    assert verdict(own) == "right"
    assert verdict(edited(own, ("score += throw", "score += throw + 1"))) != "right"


def test_accents_may_be_left_off_the_moves_and_the_draws(grader):
    model = """\
import random
side = random.choice(["líc", "rub"])
print("Trefa" if input("líc nebo rub? ") == side else "Vedle")
"""
    verdict = judging(grader, model, "líc", "rub")
    assert verdict(edited(model, ("líc", "lic"))) == "right"


def test_figures_with_names_in_another_order_are_no_witness(grader):
    model = """\
marks = [int(each) for each in input("Marks: ").split()]
print("Least Most Total")
print(*[min(marks), max(marks), sum(marks)])
"""
    verdict = judging(grader, model, "'3 9 4'", "'7 2 5'")
    own = """\
marks = [int(each) for each in input("Marks: ").split()]
print(f"Total {sum(marks)}, least {min(marks)}, most {max(marks)}")
"""
    assert verdict(own) != "wrong"


def test_a_way_out_that_wants_a_capital_is_not_docked(grader):
    model = """\
while (move := input("North, South or exit? ")) != "exit":
    print("You climb a hill" if move == "North" else "You wade a river")
"""
    verdict = judging(grader, model, "North South exit", "South South North exit")
    assert verdict(edited(model, ('!= "exit"', '!= "Exit"'), ("or exit?", "or Exit:"))) != "wrong"
