"""Faults that leave every due value somewhere on the screen must not pass."""

from programs import edited, judging

PACKING = """\
items = []
while True:
    item = input("Item, or stop: ")
    if item == "stop":
        break
    items.append(item)
for item in items:
    print(item)
"""


def test_the_word_that_ends_a_list_is_not_in_it(grader):
    verdict = judging(grader, PACKING, "tent rope map stop", "torch kettle stop")
    assert verdict(edited(PACKING, ("print(item)", "print(item.title())"))) != "wrong"
    assert verdict(edited(PACKING, ("break", "items.append(item)\n        break"))) != "right"


HEIGHTS = """\
heights = [int(input("Height: ")) for pupil in range(3)]
print("The tallest is", max(heights))
for height in sorted(heights):
    print(height)
"""


def test_the_end_of_a_list_does_not_stand_in_for_a_wrong_result(grader):
    verdict = judging(grader, HEIGHTS, "150 170 160", "181 140 155")
    assert verdict(edited(HEIGHTS, ("The tallest is", "Top:"))) == "right"
    assert verdict(edited(HEIGHTS, ("max(heights)", "heights[-1]"))) != "right"


DARTS = """\
total = int(input("First dart: ")) + int(input("Second dart: "))
if total < 50:
    print(total, "Under")
elif total == 50:
    print(total, "Perfect")
else:
    print(total, "Bust")
"""


def test_a_rivals_word_is_not_excused_by_a_right_number(grader):
    verdict = judging(grader, DARTS, "20 10", "25 25", "40 30")
    own = DARTS.replace('print(total, "', 'print("Score:", total, "-", "')
    assert verdict(own) == "right"
    assert verdict(edited(own, ("total == 50", "total >= 50"))) != "right"
    assert verdict(edited(own, ("total < 50", "total <= 50"))) != "right"


AREA = """\
width, height = int(input("Width: ")), int(input("Height: "))
print(f"{width} by {height} makes {width * height}")
"""


def test_an_input_that_is_shown_again_is_the_one_that_was_typed(grader):
    verdict = judging(grader, AREA, "3 4", "7 5")
    assert verdict(edited(AREA, ("{width} by {height} makes", "Area:"))) == "right"
    assert verdict(edited(AREA, ("by {height}", "by {width}"))) == "asked"


RAFFLE = """\
if input("Ticket colour: ") == "gold":
    print("Your prize is 50 tokens")
else:
    print("Nothing this time")
"""


def test_a_message_with_another_figure_in_it_is_asked_about(grader):
    verdict = judging(grader, RAFFLE, "gold", "blue")
    assert verdict(edited(RAFFLE, ("Your prize is 50 tokens", "A prize!"))) == "right"
    assert verdict(edited(RAFFLE, ("50", "5"))) == "asked"


SECRET = """\
import random
secret = random.randint(1, 9)
while (guess := int(input("Guess: "))) != secret:
    print("Too low" if guess < secret else "Too high")
print("You have it")
"""


def test_a_win_that_is_never_announced_does_not_pass(grader):
    verdict = judging(grader, SECRET, "1 2 3 4 5 6 7 8 9", "9 8 7 6 5 4 3 2 1")
    assert verdict(edited(SECRET, ("You have it", "Spot on!"))) == "right"
    assert verdict(edited(SECRET, ('print("You have it")', ""))) != "right"


BASKET = """\
items = []
while (item := input("Item, or a full stop: ")) != ".":
    items.append(item.upper())
for item in sorted(items):
    print(item)
"""


def test_a_list_that_is_shown_whole_for_each_of_its_items_does_not_pass(grader):
    verdict = judging(grader, BASKET, "pear fig .", "plum date lime .")
    whole = edited(BASKET, ("for item in sorted(items):\n    print(item)", "print(sorted(items))"))
    assert verdict(whole) == "right"
    assert verdict(edited(BASKET, ("print(item)", "print(sorted(items))"))) != "right"
