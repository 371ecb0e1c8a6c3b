"""One result may come from several `print`s of either program, or be counted another way."""

import pytest
from programs import edited, judging

MATCHES = """\
left = 7
while left > 0:
    if left == 1:
        print("There is 1 match in the box")
    else:
        print("There are", left, "matches in the box")
    left -= int(input("Take how many? "))
"""


def test_a_singular_of_the_model_answers_is_not_required(grader):
    verdict = judging(grader, MATCHES, "3 3 1", "2 2 2 1", "1 3 3")
    plain = edited(MATCHES, ("left == 1", "False"))
    assert verdict(plain) == "right"
    assert verdict(edited(plain, ('are", left,', 'are", left - 1,'))) == "wrong"


BILL = """\
items, total = [], 0
while (item := input("Item, or end: ")) != "end":
    items.append(item)
    total += int(input("Pence: "))
for item in items:
    print(item, end=" ")
print("The bill comes to", total)
"""


def test_a_message_that_follows_a_row_of_items_may_have_a_line_of_its_own(grader):
    verdict = judging(grader, BILL, "tea 80 bun 120 end", "jam 95 end", "end")
    apart = edited(BILL, ('print(item, end=" ")', "print(item)"))
    assert verdict(apart) == "right"
    assert verdict(edited(apart, ("total +=", "total ="))) == "wrong"


def test_the_last_of_a_sequence_may_have_other_words_and_figures(grader):
    model = 'top = int(input("Up to: "))\nfor step in range(1, top + 1):\n    print(step * 3)\n'
    own = """\
top = int(input("Up to: "))
for step in range(1, top):
    print("Now", step * 3, "with", top, "steps in all")
print("Finally", top * 3)
"""
    assert judging(grader, model, "4", "7")(own) == "right"


PIN = """\
for used in range(1, 6):
    if input("Code: ") == "4071":
        print("The door opens")
        break
    print("Wrong code. Tries remaining:", 5 - used)
"""


def test_counting_up_where_the_model_answer_counts_down_is_asked_about(grader):
    verdict = judging(grader, PIN, "1111 4071", "1111 2222 3333 5555 6666", "4071")
    assert verdict(edited(PIN, ('Tries remaining:", 5 - used', 'That was try", used'))) == "asked"
    assert verdict(edited(PIN, ("5 - used", "used"))) == "wrong"


PARITY = (
    'if int(input("Number: ")) % 2:\n    print("That is odd")\nelse:\n    print("That is even")\n'
)


@pytest.mark.parametrize(
    "showing",
    [r'"\033[1;35mThat is {}\033[0m"', 'RED + "That is {}" + RED', "f\"{{'That is {}':^20}}\""],
)
def test_a_message_is_the_same_in_a_model_answer_that_colours_or_pads_it(grader, showing):
    swaps = ((f'"That is {each}"', showing.format(each)) for each in ("odd", "even"))
    verdict = judging(grader, 'RED = "\\033[31m"\n' + edited(PARITY, *swaps), "3", "8")
    assert verdict(edited(PARITY, ("That is odd", "Odd!"), ("That is even", "Even!"))) == "right"
    assert verdict(edited(PARITY, ("% 2", "% 3"))) == "wrong"


def test_the_operands_that_a_menu_repeats_may_be_left_out(grader):
    model = """\
first, second = int(input("First: ")), int(input("Second: "))
while (choice := input("1 for the larger, 2 for new numbers, 3 to stop: ")) != "3":
    if choice == "1":
        print("The larger of", first, "and", second, "is", max(first, second))
    else:
        first, second = int(input("First: ")), int(input("Second: "))
"""
    verdict = judging(grader, model, "7 3 1 3", "2 9 1 2 12 5 1 1 3")
    bare = edited(model, ('of", first, "and", second, "is"', 'is"'))
    assert verdict(bare) != "wrong"
    assert verdict(edited(bare, ("max(first, second)", "first + second"))) != "right"
