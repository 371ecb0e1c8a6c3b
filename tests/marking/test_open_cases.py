"""What the teacher's tests do not vouch for costs no mark, and what they show still does."""

from programs import edited, judging

BASKET = """\
prices = []
while True:
    choice = input("a to add, t for the total, q to quit: ")
    if choice == "a":
        prices.append(int(input("Price: ")))
    elif choice == "t":
        if not prices:
            print("Nothing has been bought")
        else:
            print("Total:", sum(prices))
    elif choice == "q":
        break
"""
ON_NOTHING = """\
        if not prices:
            print("Nothing has been bought")
        else:
            print("Total:", sum(prices))
"""


def test_an_empty_list_that_no_test_has_is_left_open(grader):
    verdict = judging(grader, BASKET, "a 5 a 7 t q", "a 20 t a 3 t q")
    plain = edited(BASKET, (ON_NOTHING, '        print("Total:", sum(prices))\n'))
    assert verdict(plain) == "right"
    assert verdict(edited(plain, ("sum(prices)", "max(prices)"))) == "wrong"


def test_an_empty_list_that_a_test_has_is_required(grader):
    verdict = judging(grader, BASKET, "t a 5 a 7 t q", "a 20 t a 3 t q")
    crashing = edited(
        BASKET, (ON_NOTHING, '        print("Total:", prices[0] + sum(prices[1:]))\n')
    )
    assert verdict(crashing) == "wrong"


PURSE = """\
coins = 50
while True:
    choice = input("s to spend, q to quit: ")
    if choice == "q":
        break
    cost = int(input("Cost: "))
    if cost > coins:
        print("You cannot afford that")
    else:
        coins -= cost
        print("Coins left:", coins)
"""


def test_a_check_that_no_test_shows_is_asked_about(grader):
    verdict = judging(grader, PURSE, "s 20 s 25 q", "s 30 q")
    assert verdict(edited(PURSE, ("cost > coins", "False"))) == "asked"
    assert verdict(edited(PURSE, ("coins -= cost", "coins = 50 - cost"))) == "wrong"


HIGHER = """\
import random
ours = random.randint(1, 4)
print("My card is", ours)
call = input("Will yours be higher or lower? ")
yours = random.randint(1, 4)
print("Your card is", yours)
if (call == "higher") == (yours > ours):
    print("You win")
else:
    print("You lose")
"""


def test_a_tie_that_the_model_answer_has_no_rule_for_is_asked_about(grader):
    verdict = judging(grader, HIGHER, "higher", "lower")
    assert verdict(edited(HIGHER, ("yours > ours", "yours >= ours"))) == "asked"
    assert verdict(edited(HIGHER, ("yours > ours", "yours < ours"))) == "wrong"


DUEL = '''\
import random
SWORD = """
  /|
 o|====>
  \\\\|
"""
SHIELD = """
 /---\\\\
 | + |
 \\\\___/
"""
guard = input("Attack high or low? ")
blow = random.choice(["high", "low"])
print("The knight guards", blow)
if guard == blow:
    print(SHIELD)
    print("You are blocked")
else:
    print(SWORD)
    print("You land a hit")
'''


def test_a_picture_in_the_model_answer_need_not_be_drawn(grader):
    verdict = judging(grader, DUEL, "high", "low")
    plain = edited(DUEL, ("    print(SHIELD)\n", ""), ("    print(SWORD)\n", ""))
    assert verdict(plain) == "right"
    assert verdict(edited(plain, ("guard == blow", "guard != blow"))) == "wrong"


HUNT = """\
import random
secret = random.randint(1, 20)
while True:
    guess = int(input("Guess: "))
    if guess == secret:
        print("Correct")
        break
    print("Too low" if guess < secret else "Too high")
"""


def test_a_range_may_be_drawn_from_nought_and_shifted(grader):
    verdict = judging(grader, HUNT, "10 5 15", "1 20")
    shifted = edited(HUNT, ("randint(1, 20)", "randrange(20) + 1"))
    assert verdict(shifted) == "right"
    assert verdict(edited(shifted, ("guess < secret", "guess > secret"))) == "wrong"


PARITY = """\
number = int(input("Number: "))
if number % 2:
    print("Odd, and half of the next is", (number + 1) // 2)
else:
    print("Even, and half of it is", number // 2)
"""


def test_right_messages_without_their_values_keep_part_of_the_marks(grader):
    grader.write("model.py", PARITY)
    grader("new", "p.toml", "--reference", "model.py", "--test", "7", "--test", "12")
    bare = 'print("Odd" if int(input("Number: ")) % 2 else "Even")\n'
    student = grader.student(grader.write("mine.py", bare), "--paper", "p.toml")
    assert student["out_of"] / 2 <= student["marks"] < student["out_of"]


def test_a_result_that_is_given_to_exit_is_on_the_screen(grader):
    doubling = 'print(2 * float(input("Number: ")))\n'
    verdict = judging(grader, doubling, "1.5", "4")
    assert verdict('raise SystemExit(2 * float(input("Number: ")))\n') == "right"
    assert verdict('raise SystemExit(3 * float(input("Number: ")))\n') == "wrong"


SAFE = """\
for go in range(4):
    code = int(input("Code: "))
    if code == 371:
        print("The safe opens")
        break
    print("Too low" if code < 371 else "Too high")
"""


def test_a_secret_that_students_were_not_given_may_be_their_own(grader):
    verdict = judging(grader, SAFE, "100 500 371", "1 2 3 4")
    assert verdict(SAFE.replace("371", "642")) == "asked"
    assert verdict(edited(SAFE, ("code < 371", "code > 371"))) == "wrong"


def test_a_hint_beside_the_right_guess_is_wrong(grader):
    verdict = judging(grader, HUNT, "10 5 15", "1 20")
    hint = '    print("Too low" if guess < secret else "Too high")\n'
    hit = "    if guess == secret:\n"
    assert verdict(edited(HUNT, (hint, ""), (hit, hint + hit))) == "wrong"


LETTERS = """\
seen = []
while len(seen) < 3:
    letter = input("Letter: ").lower()
    print("You have had that" if letter in seen else "That is new")
    seen += [] if letter in seen else [letter]
"""


def test_capitals_count_only_once_a_test_types_them(grader):
    strict = edited(LETTERS, (".lower()", ""))
    assert judging(grader, LETTERS, "c x c b", "e e b a")(strict) != "wrong"
    (grader.folder / "p.toml").unlink()
    assert judging(grader, LETTERS, "c x C b", "e e b a")(strict) == "wrong"


LOCKER = """\
code, is_open = "red", False
while True:
    print("3 - Change the code\\n4 - Shut" if is_open else "1 - Open\\n2 - Rattle")
    choice = input("Choice, or 9 to leave: ")
    if choice == "9":
        break
    if choice == "1" and not is_open:
        is_open = input("Code: ") == code
        print("It swings open" if is_open else "It stays locked")
    elif choice == "2" and not is_open:
        print("Something rattles")
    elif choice == "3" and is_open:
        code = input("New code: ")
    elif choice == "4" and is_open:
        is_open = False
"""


def test_a_choice_from_another_menu_and_a_prompt_like_anothers_cost_nothing(grader):
    verdict = judging(grader, LOCKER, "2 1 red 3 blue 4 1 red 1 blue 9", "1 tan 1 red 4 2 9")
    assert verdict(edited(LOCKER, ('"3" and is_open', '"3"'))) != "wrong"
    assert verdict(edited(LOCKER, ("New code", "Code"))) != "wrong"
    assert verdict(edited(LOCKER, ('code = input("New code: ")', "pass"))) == "wrong"


def test_a_command_that_only_the_model_answer_knows_is_not_required(grader):
    last = '    elif choice == "q":\n'
    model = edited(
        BASKET, (last, f'    elif choice == "count":\n        print(len(prices), "items")\n{last}')
    )
    assert judging(grader, model, "a 5 a 7 t q", "t a 20 t a 3 t q")(BASKET) != "wrong"


HALVING = """\
while True:
    try:
        number = int(input("Number: "))
        break
    except ValueError:
        print("That is not a whole number")
print("Half of it is", number / 2)
"""


def test_ending_after_the_same_refusal_is_asked_about(grader):
    verdict = judging(grader, HALVING, "8", "cat 5", "14")
    once = 'try:\n    print("Half of it is", int(input("Number: ")) / 2)\nexcept ValueError:\n'
    assert verdict(f'{once}    print("That is not a whole number")\n') == "asked"
    assert verdict(f"{once}    pass\n") == "wrong"


LOCKERS = """\
owners = {}
while True:
    choice = input("1 to store, 2 to look up, 3 to quit: ")
    if choice == "3":
        break
    locker = input("Locker: ")
    if choice == "1":
        owners[locker] = input("Owner: ")
    else:
        print("It belongs to", owners.get(locker, "nobody"))
"""
LOCKER_TESTS = "1 north Ann 2 north 3", "1 east Bo 1 west Cy 2 east 2 west 3"


def test_looking_a_key_up_does_not_vouch_for_storing_it_twice(grader):
    keeps_the_first = edited(
        LOCKERS,
        ('owners[locker] = input("Owner: ")', 'owners.setdefault(locker, input("Owner: "))'),
    )
    assert judging(grader, LOCKERS, *LOCKER_TESTS)(keeps_the_first) == "right"


def test_a_table_that_starts_with_entries_of_its_own_is_asked_about(grader):
    model = """\
ages = {}
while (name := input("Name, or stop: ")) != "stop":
    ages[name] = input("Age: ")
    for each in ages:
        print(each, "is aged", ages[each])
"""
    verdict = judging(grader, model, "Ann 14 Bo 15 stop", "Cy 16 stop")
    whole = model.partition("    for each")[0] + "    print(ages)\n"
    assert verdict(edited(whole, ("ages = {}", 'ages = {"Marcus": 11, "Helena": 12}'))) == "asked"
    assert verdict(edited(model, ("ages[each]", "ages[name]"))) == "wrong"
