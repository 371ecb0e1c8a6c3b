"""The pure parts of comparing: text, numbers, meaning and boards."""

import ast

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.compare.boards import reader_for_student
from grader.compare.meaning import Meanings
from grader.compare.text import edits, numbers, words
from grader.compare.watching import Watches
from grader.model.paper import BoardSize
from grader.python.self_contained import is_self_contained

seeded = settings(max_examples=60, derandomize=True, deadline=None, database=None)
WATCHES = Watches(
    ["Team One wins", "Team Two wins", "Valid entry", "Enter x value", "Enter y value"]
)


@pytest.mark.parametrize(
    ("line", "found"),
    [
        ("*** TEAM  ONE   WINS!! ***", ["Team One wins"]),
        ("teamtwo wins", ["Team Two wins"]),
        ("Team 2 wins", ["Team Two wins"]),
        ("Team Tow wins", ["Team Two wins"]),
        ("Team 3 wins", []),
        ("Invalid entry", []),
        ("Enter y value:", ["Enter y value"]),
        ("Enter z value:", []),
    ],
)
def test_looks_do_not_count_but_the_result_does(line, found):
    assert list(WATCHES.in_line(line)) == found


@seeded
@given(st.text("abc", max_size=6), st.text("abc", max_size=6))
def test_edits_are_the_same_both_ways_and_zero_only_for_equal_text(first, second):
    assert edits(first, second, 2) == edits(second, first, 2)
    assert (edits(first, second, 2) == 0) == (first == second)


@pytest.mark.parametrize(
    ("line", "values"),
    [
        ("Score: -6", [-6]),
        ("Score - 6", [6]),
        ("2-1", [2, 1]),
        ("\u22123.50", [-3.5]),
        ("1,000", [1000]),
    ],
)
def test_numbers_keep_their_sign(line, values):
    assert [number.value for number in numbers(line)] == values


@pytest.mark.parametrize(
    ("line", "claim"),
    [
        ("The winner is team 1", 1),
        ("Team Two has lost", 1),
        ("Team One did not win", -1),
        ("The second team won", -1),
        ("Won in 2 goes", 0),
        ("If you miss, team two wins", 0),
    ],
)
def test_what_a_reworded_line_claims(line, claim):
    meanings = Meanings({label: words(label) for label in ("Team One wins", "Team Two wins")})
    assert meanings.claim(line, "Team One wins") == claim


DRAWINGS = [
    lambda rows: ["  | 1 2 3", "--+------", *(f"{n} | {' '.join(row)}" for n, row in rows)],
    lambda rows: [line for _, row in rows for line in (f" {' | '.join(row)} ", "---+---+---")],
    lambda rows: [
        line for _, row in rows for line in ("   |   |   ", f" {' | '.join(row)} ", "___|___|___")
    ],
    lambda rows: ["\u2502".join([f"{n} ", *row, ""]) for n, row in rows[::-1]],
    lambda rows: [" ".join(cell.replace(" ", ".") for cell in row) for _, row in rows],
    lambda rows: [str(list(row)) for _, row in rows],
    lambda rows: ["".join(f"[{cell}]" for cell in row) for _, row in rows],
]
SAMPLE = [tuple("X O"), tuple("OX "), tuple(" OX")]


@seeded
@given(
    st.sampled_from(DRAWINGS),
    st.lists(st.tuples(*[st.sampled_from("XO ")] * 3), min_size=3, max_size=3),
)
def test_any_position_is_read_back_however_it_is_drawn(draw, rows):
    def screen(rows):
        return ("Your move", *draw(list(enumerate(rows, start=1))), "Column? ")

    def cells(rows):
        return tuple(tuple(cell.strip() for cell in row) for row in rows)

    reader = reader_for_student(BoardSize(3, 3), frozenset("XO"), [(screen(SAMPLE), cells(SAMPLE))])
    assert reader.read(screen(rows)) == cells(rows)


@pytest.mark.parametrize(
    "code",
    [
        "import builtins",
        "import random\nrandom.seen = 1",
        "import random as r",
        "import random\nx = random",
        "from os import system",
        "import os\nf = os.system",
        "input.seen = 1",
        "open('a', 'w')",
        "print.__self__",
        "try: input()\nexcept: pass",
        "try: input()\nfinally: print()",
        "class A:\n def __del__(self): print()",
    ],
)
def test_code_that_could_outlast_a_run_is_not_self_contained(code):
    assert not is_self_contained(list(ast.walk(ast.parse(code))))


def test_ordinary_code_is_self_contained():
    code = "import random\nclass A:\n def __init__(self): choice = random.randint(1, int(input()))"
    assert is_self_contained(list(ast.walk(ast.parse(code))))
