"""Reads a board off the screen, however its margins, rules and empty cells are drawn."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import product

from grader.model.paper import BoardSize

Row = tuple[str, ...]
Board = tuple[Row, ...]
Splitter = Callable[[str], Sequence[str]]

_BAR = re.compile(r"[|¦│┃║!]")
_LABEL = re.compile(r"\s*(?:row\s*|rank\s*|y\s*=?\s*)?(\d{1,2})(?!\d)\s?[|¦│┃║:)]?", re.IGNORECASE)
_FRAMED = re.compile(r"\s*([*#])(.*)\1\s*")
_EMPTY = re.compile(r"[-._*#·•~□■▢░▒▓?]*|0")
_WIDEST_CELL = 4
_LONGEST_LINE = 300
_SAMPLES = 8
_SURELY_PIECES = 6


class BoardReader:
    """One way of cutting lines into cells, and of picking the rows from among the rules."""

    def __init__(
        self, size: BoardSize, split: Splitter, pick: tuple[int, int], pieces: frozenset[str] | None
    ) -> None:
        """`pieces` is all that the reference puts in a cell, or None to read the reference."""
        self._size, self._split, self._pick, self._pieces = size, split, pick, pieces
        self._boards: dict[tuple[str, ...], Board | None] = {}
        self._rows: dict[str, Row | None] = {}

    def read(self, lines: tuple[str, ...]) -> Board | None:
        """The last board in `lines`."""
        if lines not in self._boards:
            self._boards[lines] = self._last_board(lines)
        return self._boards[lines]

    def _last_board(self, lines: Sequence[str]) -> Board | None:
        group: list[str] = []
        for line in reversed(lines):
            # A top row whose cells show their own numbers is just like a heading.
            if self._row(line) is not None and (group or not is_heading(line, self._size)):
                group.append(line)
            elif any(map(str.isalnum, line)):
                if board := self._picked(group):
                    return board
                group = []
        return self._picked(group)

    def is_drawing(self, line: str) -> bool:
        if self._row(line) is not None:
            return any(map(str.isalnum, line)) or len(line.split()) > 1 or "|" in line
        return is_heading(line, self._size) or not any(map(str.isalnum, line))

    def _picked(self, upwards: list[str]) -> Board | None:
        skip, stride = self._pick
        if not stride:
            upwards, stride = [line for line in upwards if _LABEL.match(line)], 1
        elif self._pieces is None and self._are_large_squares(upwards):
            skip, stride = 1, 3
        lines = upwards[skip::stride][: self._size.rows]
        if len(lines) < self._size.rows:
            return None
        labels = [int(label[1]) for line in lines if (label := _LABEL.match(line))]
        upside_down = len(set(labels)) == len(lines) and labels == sorted(labels)
        board = tuple(self._row(line) or () for line in (lines if upside_down else lines[::-1]))
        return board if self._pieces is not None else _without_numbering(board)

    def _are_large_squares(self, lines: list[str]) -> bool:
        """Whether each row of a board has a blank one above it and another below."""
        height = 3 * self._size.rows
        frames = (line for at, line in enumerate(lines[:height]) if at % 3 != 1)
        return len(lines) >= height and not any(any(self._row(n) or ()) for n in frames)

    def _row(self, line: str) -> Row | None:
        if line not in self._rows:
            cells = [cell.strip(" '\"").upper() for cell in self._split(line[:_LONGEST_LINE])]
            row = tuple(map(self._cell, cells)) if len(cells) == self._size.columns else ()
            fits = len(row) == self._size.columns and max(map(len, row)) <= _WIDEST_CELL
            self._rows[line] = row if fits else None
        return self._rows[line]

    def _cell(self, text: str) -> str:
        if self._pieces is None or text in self._pieces:
            return "" if self._pieces is None and re.fullmatch(r"[-._·]*|0", text) else text
        numbered = text.isdigit() and not any(map(str.isdigit, self._pieces))
        return "" if numbered or _EMPTY.fullmatch(text) else text


def _without_numbering(board: Board) -> Board:
    """A cell is empty if it shows its own number, as all the others without a piece do."""
    figures = [(at, int(cell)) for at, cell in enumerate(_cells(board)) if cell.isdecimal()]
    if len({number - at for at, number in figures} - {0, 1}) > 0:
        return board
    return tuple(tuple("" if cell.isdecimal() else cell for cell in row) for row in board)


@lru_cache(maxsize=5000)
def is_heading(line: str, size: BoardSize) -> bool:
    """Whether a line numbers or letters the columns."""
    found = re.findall(r"[^\W_]+", re.sub(r"\b[A-Z](?=\d)", "", line.upper()))[-size.columns - 1 :]
    if len(line.split()) > 2 * size.columns + 3:
        return False
    return any(
        found[-size.columns :] == labels and (len(found) == size.columns or not found[0].isdigit())
        for labels in (
            [str(number + 1) for number in range(size.columns)],
            [str(number) for number in range(size.columns)],
            [chr(ord("A") + number) for number in range(size.columns)],
        )
    )


def reader_for_reference(size: BoardSize, screens: Sequence[tuple[str, ...]]) -> BoardReader:
    """The plainest way of reading that finds the most boards."""

    best, most = None, (-1, 0)
    splitters = _splitters(size, [line for lines in screens for line in lines], guessing=False)
    for reader in (
        BoardReader(size, split, pick, None) for split in splitters for pick in ((0, 0), (0, 1))
    ):
        boards = [board for lines in screens if (board := reader.read(lines))]
        clean = [board for board in boards if not re.search(r"[\s|]", "".join(_cells(board)))]
        if (found := (len(clean), len(set(clean)))) > most:
            best, most = reader, found
        if len(clean) == len(screens):
            break
    assert best
    return best


def reader_for_student(
    size: BoardSize, pieces: frozenset[str], screens: Sequence[tuple[tuple[str, ...], Board]]
) -> BoardReader | None:
    """The way of reading that best agrees with the boards expected, if any makes sense."""
    # Of the steps that should show one board, the fullest is the likeliest to have drawn it.
    screens = sorted(screens, key=lambda screen: len(screen[0]))
    screens = list({board: (lines, board) for lines, board in screens}.values())
    screens = screens[:: max(len(screens) // _SAMPLES, 1)]
    whole = sum(bool(cell) + 1 for _, board in screens for row in board for cell in row)
    picks = [(0, 0), *((skip, stride) for stride in range(1, 5) for skip in range(3))]
    best, best_score = None, 0
    for split in _splitters(size, [line for lines, _ in screens for line in lines], guessing=True):
        for pick in picks:
            reader = BoardReader(size, split, pick, pieces)
            read = [(board, right) for lines, right in screens if (board := reader.read(lines))]
            if not read and pick[1]:
                break
            if not _makes_sense(read, len(screens), pieces):
                continue
            cells = [
                pair
                for board, right in read
                for pair in zip(*map(_cells, (board, right)), strict=True)
            ]
            score = sum(bool(cell) + 1 for cell, right in cells if cell == right)
            if score > best_score:
                best, best_score = reader, score
            if score == whole:
                return best
    return best


def pieces_on(board: Board) -> int:
    return sum(map(bool, _cells(board)))


def _cells(board: Board) -> Row:
    return sum(board, ())


def _makes_sense(read: Sequence[tuple[Board, Board]], screens: int, pieces: frozenset[str]) -> bool:
    """Whether what was read is boards, right or wrong, and not text cut in the wrong places."""
    for board, right in read:
        filled = list(filter(None, _cells(board)))
        if filled and (
            board == right or (len(filled) >= _SURELY_PIECES and pieces.issuperset(filled))
        ):
            return True
    known = [cell in pieces for board, _ in read for cell in _cells(board) if cell]
    expects_pieces = any(any(_cells(right)) for _, right in read)
    return 2 * len(read) >= screens and (2 * sum(known) > len(known) or not expects_pieces)


def _splitters(size: BoardSize, lines: Sequence[str], *, guessing: bool) -> Iterator[Splitter]:
    yield lambda line: _BAR.split(line)[1:-1]
    yield lambda line: _BAR.split(line)[2:-1]
    yield lambda line: _BAR.split(line)[1:]
    yield lambda line: _BAR.split(unlabelled(line)) if _BAR.search(line) else ()
    yield lambda line: _BAR.split(line)
    yield lambda line: _BAR.split(unlabelled(line))[:-1]
    yield lambda line: _BAR.split(row[2]) if (row := _FRAMED.fullmatch(unlabelled(line))) else ()
    for heading in list(dict.fromkeys(line for line in lines if is_heading(line, size)))[:2]:
        starts = [match.start() for match in re.finditer(r"[^\W_]+", heading)][-size.columns :]
        yield partial(_at_columns, starts, False)
    yield lambda line: re.findall(r"[\[(]([^\[\]()]*)[\])]", line)
    yield lambda line: re.findall(r"'([^']*)'", line)
    yield lambda line: line.strip("[]() ").split(",") if "," in line else ()
    yield spaced_cells
    yield lambda line: _BAR.sub(" ", unlabelled(line)).split()
    yield lambda line: _BAR.sub(" ", line).split()
    yield lambda line: list(line.strip()) if " " not in line.strip() else ()
    for stride, offset in product(range(1, 5), range(5)) if guessing else ():
        yield partial(_at_columns, range(offset, offset + stride * size.columns, stride), True)


def spaced_cells(line: str) -> list[str]:
    """The cells of a row such as "| X   O |", which has bars at its ends only."""
    row = re.fullmatch(r"\|((?: [^|]){3,}) \|", line.strip())
    return list(row[1][1::2]) if row else []


def unlabelled(line: str) -> str:
    """A row without the number that stands in its margin."""
    label = _LABEL.match(line)
    return line[label.end() :] if label else line


def _at_columns(starts: Sequence[int], after_label: bool, line: str) -> Sequence[str]:
    """Cells by where they stand, which is the only way when an empty one is a space."""
    if not (label := _LABEL.match(line)):
        return ()
    text = line[label.end() :] if after_label else " " * label.end() + line[label.end() :]
    ends = [*starts[1:], 2 * starts[-1] - starts[-2]]
    margins = text[: starts[0]] + text[ends[-1] :]
    if _BAR.sub("", margins).strip(f" {label[1]}"):
        return ()
    return [_BAR.sub("", text[start:end]) for start, end in zip(starts, ends, strict=True)]
