"""The pure parts of comparing: text, numbers and boards."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.compare.reading.grids import reader_for_student
from grader.compare.reading.numbers import numbers
from grader.compare.reading.watching import Watches
from grader.model.paper import BoardSize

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
