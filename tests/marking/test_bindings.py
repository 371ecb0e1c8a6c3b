"""A program's own secret, odds, keys and order of asking are found, and hide none of its faults."""

from programs import drafted, edited, judging

CLUES = """\
secret = "lantern"
tries = 0
while True:
    guess = input("Guess: ")
    tries += 1
    if guess == secret:
        break
    print("Clue:", " ".join(letter if letter in guess else "_" for letter in secret))
print("Found in", tries)
"""
CLUE_TESTS = "planet ten lantern", "rain lantern", "lantern"


def test_the_secret_word_takes_the_place_of_the_programs_own(grader):
    verdict = judging(grader, CLUES, *CLUE_TESTS)
    own = edited(CLUES, ("lantern", "biscuit"))
    drawn = edited(CLUES, ('"lantern"', 'random.choice(["otter", "heron", "lantern"])'))
    assert verdict(own) == "right"
    assert verdict(f"import random\n{drawn}") == "right"
    assert verdict(edited(own, ("tries = 0", "tries = 1"))) == "wrong"


def test_a_fault_is_referred_if_the_programs_own_word_has_another_length(grader):
    verdict = judging(grader, CLUES, *CLUE_TESTS)
    own = edited(CLUES, ("lantern", "otter"), ("in secret))", "in secret[:5]))"))
    assert verdict(own) == "asked"


def test_a_secret_that_the_statement_gives_is_not_the_programs_to_choose(grader):
    grader.write("model.py", edited(CLUES, ("lantern", "lamp42")))
    tests = "--test", "planet lamp42", "--test", "rain ten lamp42"
    grader("new", "p.toml", "--reference", "model.py", *tests, "--statement", "It is lamp42.")
    own = grader.write("mine.py", edited(CLUES, ("lantern", "bell17")))
    (question,) = grader.student(own, "--paper", "p.toml")["questions"]
    assert "secret word" not in question["remark"]
    assert question["marks"] < question["out_of"]


def test_the_report_says_that_the_secret_was_changed(grader):
    mark = drafted(grader, CLUES, *CLUE_TESTS)
    (question,) = mark(edited(CLUES, ("lantern", "biscuit")))["questions"]
    assert "made lantern its secret word" in question["remark"]


FISHING = """\
import random
worth = {"boot": 0, "perch": 2, "trout": 3, "salmon": 9}
purse = 0
while True:
    catch = random.choice(["boot", "perch", "trout", "salmon"])
    purse += worth[catch]
    print("You caught a", catch)
    print("Purse:", purse)
    if input("Cast again? (y/n) ") == "n":
        break
"""
OWN_ODDS = edited(
    FISHING,
    (
        'random.choice(["boot", "perch", "trout", "salmon"])',
        'random.randint(1, 100)\n    catch = "salmon" if catch < 4 else "boot" if catch < 60 '
        'else "trout" if catch < 70 else "perch"',
    ),
)
CASTS = "n", "y y n", "y y y y y n"


def test_draws_with_other_odds_are_lined_up_by_their_names(grader):
    verdict = judging(grader, FISHING, *CASTS)
    assert verdict(OWN_ODDS) == "right"
    assert verdict(edited(OWN_ODDS, ('"salmon": 9', '"salmon": 8'))) == "wrong"


def test_again_may_be_asked_before_the_first_round_and_a_total_given_at_the_end(grader):
    verdict = judging(grader, FISHING, *CASTS)
    first = edited(
        FISHING,
        ("while True:", 'while input("Shall we fish? (y/n) ") == "y":'),
        ('    if input("Cast again? (y/n) ") == "n":\n        break\n', 'print("Purse:", purse)\n'),
    )
    assert verdict(first) == "right"
    assert verdict(edited(first, ("purse +=", "purse ="))) != "right"
    assert verdict(edited(FISHING, ('== "n"', '== "y"'))) != "right"


def test_a_fed_draw_does_not_mend_a_list_that_has_spare_spaces(grader):
    verdict = judging(grader, FISHING, *CASTS)
    assert verdict(edited(FISHING, ('"trout", "salmon"]', '"trout", "salmon "]'))) != "right"


SUMS = """\
first = int(input("Enter the first number: "))
second = int(input("Enter the second number: "))
sign = input("Choose a sign (+, -, *): ")
if sign == "+":
    print("Answer:", first + second)
elif sign == "-":
    print("Answer:", first - second)
elif sign == "*":
    print("Answer:", first * second)
"""
MENU_FIRST = """\
print("1. Add\\n2. Take away\\n3. Times")
pick = input("Enter your pick: ")
if pick in ("1", "2", "3"):
    a, b = int(input("First number: ")), int(input("Second number: "))
    print("That makes", {"1": a + b, "2": a - b, "3": a * b}[pick])
"""


def test_a_menu_may_come_first_and_have_keys_of_its_own(grader):
    verdict = judging(grader, SUMS, "12 5 +", "3 10 -", "6 4 *")
    assert verdict(MENU_FIRST) == "right"
    assert verdict(edited(MENU_FIRST, ("a - b", "b - a"))) != "right"
    reordered = edited(
        MENU_FIRST,
        ("2. Take away\\n3. Times", "2. Times\\n3. Take away"),
        ('"2": a - b, "3": a * b', '"2": a * b, "3": a - b'),
    )
    assert verdict(reordered) != "wrong"


def test_a_menu_entry_that_does_what_another_says_is_not_excused_by_its_place(grader):
    model = edited(SUMS, ("+, -, *", "add, take, times"), ('"+"', '"add"'), ('"-"', '"take"'))
    verdict = judging(
        grader, edited(model, ('"*"', '"times"')), "12 5 add", "3 9 take", "6 4 times"
    )
    mislabelled = edited(MENU_FIRST, ("1. Add\\n2. Take away", "1. Take away\\n2. Add"))
    assert verdict(MENU_FIRST) == "right"
    assert verdict(mislabelled) != "right"


SEATS = """\
row = int(input("Row: "))
while row < 1 or row > 6:
    row = int(input("There is no such place. Try again: "))
seat = int(input("Seat: "))
while seat < 1 or seat > 6:
    seat = int(input("There is no such place. Try again: "))
print("Ticket", 6 * (row - 1) + seat)
"""
SEATS_IN_A_LOOP = """\
def ask(prompt):
    while not 1 <= (number := int(input(prompt))) <= 6:
        print("Out of range")
    return number
print("Ticket", 6 * (ask("Row: ") - 1) + ask("Seat: "))
"""


def test_one_prompt_of_the_model_answers_may_retry_two_questions(grader):
    verdict = judging(grader, SEATS, "2 3", "9 0 4 7 8 1")
    assert verdict(SEATS_IN_A_LOOP) == "right"
    assert verdict(edited(SEATS_IN_A_LOOP, ("<= 6:", "<= 7:"))) == "wrong"


GALLOWS = """\
word = "banana"
found, misses = "", 0
while misses < 3 and not set(word) <= set(found):
    letter = input("Letter: ")
    found += letter
    misses += letter not in word
    print(" ".join(each if each in found else "_" for each in word))
print("You win" if misses < 3 else "You lose")
"""


def test_a_stored_word_that_is_guessed_letter_by_letter_may_be_the_programs_own(grader):
    verdict = judging(grader, GALLOWS, "b a n", "x z w", "a e b n")
    own = edited(GALLOWS, ('"banana"', '"PYTHON".lower()'))
    assert verdict(own) == "right"
    assert verdict(edited(own, ("found += letter", "found = letter"))) == "wrong"


ORACLE = """\
import random
answers = ["Signs point to yes", "My reply is no", "Ask again later", "It is certain"]
while True:
    input("Your question: ")
    print(random.choice(answers))
    if input("Another question? (yes/no) ") != "yes":
        break
"""


def test_words_in_a_list_of_sentences_are_not_taken_for_replies_that_it_knows(grader):
    verdict = judging(grader, ORACLE, "Why? no", "Who? yes When? yes How? no")
    assert verdict(edited(ORACLE, ('(yes/no) ") != "yes"', 'Press 1 if so: ") != "1"'))) == "right"


def test_a_move_is_typed_with_the_verb_that_the_program_asks_for(grader):
    model = """\
floor = 0
while (move := input("up, down or leave: ")) != "leave":
    floor += 1 if move == "up" else -1
    print("You are on floor", floor)
"""
    own = """\
floor = 0
while (move := input("What now? ")) != "leave":
    if move.startswith("walk "):
        floor += 1 if move[5:] == "up" else -1
        print("You are on floor", floor)
    else:
        print("Try walk up or walk down")
"""
    verdict = judging(grader, model, "up up down leave", "up leave")
    assert verdict(own) == "right"
    assert verdict(edited(own, ("else -1", "else -2"))) != "right"


def test_only_the_draw_that_the_model_answer_keeps_is_fed(grader):
    model = """\
import random
taken = int(input("Your seat (1 to 4): "))
seat = taken
while seat == taken:
    seat = random.randint(1, 4)
print("Your friend has seat", seat)
print("Seats apart:", abs(seat - taken))
"""
    picking = "seat = random.choice([n for n in range(1, 5) if n != taken])\n"
    own = edited(
        model, ("seat = taken\nwhile seat == taken:\n    seat = random.randint(1, 4)\n", picking)
    )
    verdict = judging(grader, model, "1", "2", "4")
    assert verdict(own) == "right"
    assert verdict(edited(own, ("abs(seat - taken)", "seat + taken"))) == "wrong"


def test_a_pick_by_index_from_a_list_that_shrinks_is_lined_up(grader):
    model = """\
import random
bag, total = [2, 3, 5, 8, 13, 21], 0
while len(bag) > 2 and input("Take one? ") == "y":
    ball = random.choice(bag)
    bag.remove(ball)
    total += ball
    print("Your total is", total)
"""
    own = edited(
        model,
        ("random.choice(bag)", "bag[random.randint(1, len(bag)) - 1]"),
        ("import random\n", "import random\nrandom.seed(99)\n"),
    )
    verdict = judging(grader, model, "y y y n", "y n", "y y y y")
    assert verdict(own) == "right"
    assert verdict(edited(own, ("total += ball", "total = ball"))) == "wrong"


def test_a_throw_that_is_shown_must_be_the_one_that_counts(grader):
    model = """\
import random
def throw():
    return random.randint(1, 6)
while input("Throw? ") == "y":
    spots = throw()
    print("It landed on", spots)
    print("You move", spots * 2, "squares")
"""
    verdict = judging(grader, model, "y y y n", "y n")
    assert verdict(edited(model, ("spots * 2", "throw() * 2"))) != "right"
    unused = "    random.randint(1, 6)\n    spots = throw()"
    assert verdict(edited(model, ("    spots = throw()", unused))) == "right"
