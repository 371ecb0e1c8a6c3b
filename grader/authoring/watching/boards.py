"""Finds a board among the lines that a model answer shows."""

import re
from collections.abc import Sequence
from math import gcd

from grader.authoring.testgen.plays import Play
from grader.compare.reading.grids import is_heading, spaced_cells, unlabelled
from grader.compare.reading.steps import steps_of
from grader.model.paper import BoardSize

_SMALLEST_BOARD = 3


def board_in(plays: Sequence[Play], texts: set[str]) -> BoardSize | None:
    """Rows of cells are a board if they always make one grid of pieces that changes in play."""
    grids: dict[tuple[int, int], list[tuple[str, ...]]] = {}
    for run, play in enumerate(plays):
        for at, step in enumerate(steps_of(play.transcript)):
            if rows := _rows_in(step.lines):
                grids[run, at] = rows
    widths = {len(row) for rows in grids.values() for row in rows}
    height = gcd(*map(len, grids.values()))
    marks = {cell for rows in grids.values() for row in rows for cell in row}
    pieces = {each for each in marks if each and not each.isdigit()}
    states = {(run, tuple(rows)) for (run, _), rows in grids.items()}
    changes = len(states) > len({run for run, _ in states})
    if len(widths) != 1 or not (pieces and pieces <= set("".join(texts)) and changes):
        return None
    # A row of cards, or of large squares, has blank rows above and below, which only frame it.
    used = {at % height for rows in grids.values() for at, row in enumerate(rows) if any(row)}
    if len(used) >= _SMALLEST_BOARD and sorted(used) == list(range(1, height, 3)):
        height = len(used)
    return BoardSize(height, widths.pop()) if height >= _SMALLEST_BOARD and len(used) > 1 else None


def _rows_in(lines: Sequence[str]) -> list[tuple[str, ...]]:
    """A screen's rows. They are all drawn alike, so a bare line over barred ones is a heading."""
    rows = [(line, cells) for line in lines if (cells := _cells_in(line))]
    barred = [cells for line, cells in rows if "|" in line]
    return barred or [cells for _, cells in rows]


def _cells_in(line: str) -> tuple[str, ...]:
    """A line's cells, of one character at most, if it could be a row of a board."""
    if "|" in line:
        cells = line.strip().removeprefix("|").removesuffix("|").split("|")
        cells = cells if len(cells) >= _SMALLEST_BOARD else line.split("|")
        cells = spaced_cells(line) or cells
        if len(cells[0].strip()) > 1:
            cells[0] = unlabelled(cells[0])
    else:
        cells = line.strip("[] ").split(",") if "," in line else line.split()
        is_unspaced = not (cells[1:] or re.search(r"[a-z]{2}|^[-=+_]+$|^[\d.]*\d", line))
        cells = list(line) if is_unspaced else cells
    cells = [each.strip(" '") for each in cells]
    is_a_row = len(cells) >= _SMALLEST_BOARD and all(len(each) <= 1 for each in cells)
    is_a_heading = len(cells) > _SMALLEST_BOARD and is_heading(line, BoardSize(1, len(cells)))
    return tuple(cells) if is_a_row and not is_a_heading else ()
