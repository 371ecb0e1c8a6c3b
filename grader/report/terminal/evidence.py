"""Drawing a run: what to type, the two dialogues side by side, and the two boards."""

from collections.abc import Sequence

from rich.cells import cell_len

from grader.model.result import Boards, Evidence, Exchange, Screen, ScreenLine
from grader.model.wording import shortened
from grader.report.summary import abridged, last_exchanges
from grader.report.terminal.canvas import (
    DIFFERS,
    QUIET,
    REMARK,
    STRONG,
    TYPED,
    Canvas,
    Row,
    gap,
    width_of,
)

_Cells = Sequence[Sequence[str]]


def draw_evidence(canvas: Canvas, evidence: Evidence, indent: int, whose: str) -> None:
    """The run that cost a mark. `whose` is "your" or "the student's"."""
    if evidence.inputs:
        inputs = _inputs(canvas, evidence.inputs)
        canvas.say(("To see it happen, type:", STRONG), *inputs, indent=indent)
    if evidence.dialogue:
        _draw_dialogue(canvas, evidence.dialogue, indent, whose)
    if evidence.boards:
        _draw_boards(canvas, evidence.boards, indent, whose)


def draw_screen(canvas: Canvas, screen: Screen, indent: int) -> None:
    """One whole run, with nothing left out."""
    canvas.needs_key = True
    edge = [gap(indent), (f"{canvas.signs.divider} ", QUIET)]
    for line in screen.lines:
        rows = _line_rows(canvas, line, canvas.width - width_of(edge))
        canvas.rows += [edge + row for row in rows]
    canvas.blank()


def draw_key(canvas: Canvas) -> None:
    """What the signs in a dialogue mean, if one was drawn."""
    if canvas.needs_key:
        canvas.blank()
        canvas.say(
            _typed(canvas, "This"),
            (" was typed, [this] is the grader's note, ^^^ is the first difference.", QUIET),
        )


def _typed(canvas: Canvas, text: str) -> tuple[str, str]:
    return (f"{canvas.signs.typed_start}{text}{canvas.signs.typed_end}", TYPED)


def _inputs(canvas: Canvas, inputs: Sequence[str]) -> Row:
    spans: Row = []
    for text in inputs:
        spans += [gap(1), _typed(canvas, shortened(text, 200))]
    if "" in inputs:
        spans.append((f" (for {_typed(canvas, '')[0]} just press Enter)", ""))
    return spans


def _draw_headings(canvas: Canvas, left: str, right: str, indent: int) -> None:
    width = canvas.column_width(indent)
    canvas.blank()
    canvas.beside(
        canvas.wrapped([(left, STRONG)], width), canvas.wrapped([(right, STRONG)], width), indent
    )
    rule = [[(canvas.signs.rule * width, QUIET)]]
    canvas.beside(rule, rule, indent)


def _draw_dialogue(canvas: Canvas, dialogue: tuple[Exchange, ...], indent: int, whose: str) -> None:
    canvas.needs_key = True
    _draw_headings(canvas, "What should happen", f"What {whose} program did", indent)
    width = canvas.column_width(indent)
    first = next((at for at, turn in enumerate(dialogue) if _differs(turn)), len(dialogue) - 1)
    for exchange in last_exchanges(dialogue[: first + 1]) + dialogue[first + 1 :]:
        left, right = (
            [row for line in side for row in _line_rows(canvas, line, width)]
            for side in (_brief(exchange.expected), _brief(exchange.actual))
        )
        canvas.beside(left, right, indent)


def _brief(lines: Sequence[ScreenLine]) -> list[ScreenLine]:
    return abridged(lines, most=21, longest=120)


def _differs(exchange: Exchange) -> bool:
    return any(line.differs for line in exchange.expected + exchange.actual)


def _line_rows(canvas: Canvas, line: ScreenLine, width: int) -> list[Row]:
    """One line, wrapped, with carets under each part of the difference."""
    rows = []
    for row in canvas.wrapped(_spans(canvas, line), width):
        rows.append(row)
        styles = [style for _, style in row]
        if DIFFERS in styles:
            at = styles.index(DIFFERS)
            carets = "^" * max(cell_len(row[at][0]), 1)
            rows.append([gap(min(width_of(row[:at]), width - 1)), (carets, "bold red")])
    return rows


def _spans(canvas: Canvas, line: ScreenLine) -> Row:
    style = REMARK if line.remark else ""
    spans = [(line.text, style)]
    if line.differs:
        start, end = line.differs
        # Where something is missing, the caret goes under the place that it would have had.
        end = max(end, start + 1)
        different = line.text[start:end].replace("\n", " ") or " "
        spans = [(line.text[:start], style), (different, DIFFERS), (line.text[end:], style)]
    if line.remark and not line.text.startswith("["):
        spans = [("[", style), *spans, ("]", style)]
    if line.typed is not None:
        spans.append(_typed(canvas, shortened(line.typed, 200)))
    return spans


def _draw_boards(canvas: Canvas, boards: Boards, indent: int, whose: str) -> None:
    cells = (cell for row in boards.expected + boards.actual for cell in row)
    size = max((cell_len(_cell_text(canvas, cell)) for cell in cells), default=1)
    titles = "The right board", f"{whose.capitalize()} board"
    drawn = (
        _board_rows(canvas, boards.expected, boards.actual, size),
        _board_rows(canvas, boards.actual, boards.expected, size),
    )
    if all(width_of(row) <= canvas.column_width(indent) for rows in drawn for row in rows):
        _draw_headings(canvas, *titles, indent)
        canvas.beside(*drawn, indent)
    else:
        for title, rows in zip(titles, drawn, strict=True):
            canvas.blank()
            canvas.say((title, STRONG), indent=indent)
            canvas.rows += [[gap(indent), *row] for row in rows]
    canvas.say(("Cells in [brackets] differ. A dot is an empty cell.", QUIET), indent=indent)


def _board_rows(canvas: Canvas, board: _Cells, other: _Cells, size: int) -> list[Row]:
    """A board, with brackets round each cell that `other` has differently or lacks."""
    twins = {(y, x): cell for y, row in enumerate(other) for x, cell in enumerate(row)}

    def drawn(cell: str, twin: str | None) -> tuple[str, str]:
        text = _cell_text(canvas, cell)
        text += " " * (size - cell_len(text))
        return (f"[{text}]", DIFFERS) if cell != twin else (f" {text} ", "" if cell else QUIET)

    return [
        [drawn(cell, twins.get((y, x))) for x, cell in enumerate(row)]
        for y, row in enumerate(board)
    ]


def _cell_text(canvas: Canvas, cell: str) -> str:
    return canvas.safe(shortened(cell, 10)).replace("\n", " ") or "."
