"""Spare calls keep to what the paper's own calls promise, and weed out fixes that fit by luck."""

import pytest

from grader.marking.spare_calls import spare_calls
from grader.python.analysis.call_cases import split_call


def arguments(frame, examples):
    return [split_call(each)[1] for each in spare_calls(frame, examples, 50)]


def test_lists_stay_in_order_without_repeats_and_numbers_stay_in_range():
    found = arguments("place({}, {})", [[4, [1, 5, 9]], [0, [2, 3]], [12, [7]]])
    assert len(found) == 50
    for number, items in found:
        assert 0 <= number <= 12
        assert items == sorted(set(items))
        assert 1 <= items[0] <= items[-1] <= 9


def test_one_argument_stays_below_another_and_no_text_is_invented():
    found = arguments("total({}, {}, {})", [[1, 5, "odd"], [4, 9, "even"]])
    assert found
    assert all(low < high and word in ("odd", "even") for low, high, word in found)


def test_records_keep_their_fields():
    found = arguments("oldest({})", [[[("Ann", 12), ("Bo", 15)]], [[("Cy", 14)]]])
    people = {person for (people,) in found for person in people}
    assert len(people) > 3
    assert all(name in ("Ann", "Bo", "Cy") and 12 <= age <= 15 for name, age in people)


PAPER = """\
format = 3
title = "Largest"
[program.largest]
reference = "model.py"
[question.1]
program = "largest"
mistake_cost = 1
[[question.1.points]]
for = "Short lists"
marks = 2
calls = ["largest([3, 1])", "largest([9])"]
[[question.1.points]]
for = "Longer lists"
marks = 2
calls = ["largest([8, 2, 5])"]
[[question.1.points]]
for = "Held back"
calls = ["largest([3])"]
held_back = true
"""


@pytest.fixture
def with_paper(grader):
    grader.write("model.py", "def largest(items):\n    return max(items)\n")
    grader.write("p.toml", PAPER)
    return grader


def test_an_edit_that_fits_only_the_tests_is_no_fix(with_paper):
    # In every test the largest comes first.
    answer = with_paper.write("ada/largest.py", "def largest(items):\n    return items[1]\n")
    (question,) = with_paper.student(answer, "--paper", "p.toml", fixes=True)["questions"]
    assert "items[0]" not in str(question["fixes"])
    assert question["marks"] < 4


def test_the_edition_has_spare_calls_but_not_a_held_back_one(with_paper):
    with_paper("start", "p.toml", "out")
    edition = (with_paper.folder / "out" / "grader-edition.json").read_text("utf-8")
    assert edition.count("largest([") > 50
    assert "largest([3])" not in edition
