"""What the source makes certain about one line: when it is reached, and what feeds it."""

import ast
from collections.abc import Iterator

from grader.python.analysis.outline import Outline

_LOOPS = (ast.For, ast.While)


def condition_over(outline: Outline, line: int) -> tuple[int, bool] | None:
    """The line of the nearest `if` round a line, and what its condition is when that is reached."""
    ifs = [each for each in _around(outline, line) if isinstance(each, ast.If)]
    if not ifs:
        return None
    nearest = ifs[-1]
    return nearest.lineno, line <= (nearest.body[-1].end_lineno or 0)


def loop_over(outline: Outline, line: int) -> int | None:
    loops = [each for each in _around(outline, line) if isinstance(each, _LOOPS)]
    return loops[-1].lineno if loops else None


def runs_once(outline: Outline, line: int) -> bool:
    """Whether a line is in no loop, nor in a subroutine that is called twice or from one."""
    if loop_over(outline, line):
        return False
    owners = [each for each in _around(outline, line) if isinstance(each, ast.FunctionDef)]
    if not owners:
        return True
    uses = [n for n in outline.nodes if isinstance(n, ast.Name) and n.id == owners[-1].name]
    if len(uses) != 1 or any(_around(outline, uses[0].lineno, ast.FunctionDef)):
        return False
    return loop_over(outline, uses[0].lineno) is None


def variable_shown(outline: Outline, line: int) -> tuple[str, list[int]] | None:
    """The one variable that a `print` shows, and every line that gives that name a value."""
    calls = [n for n in outline.nodes if isinstance(n, ast.Call) and n.lineno == line]
    called = [each.func for each in calls]
    names = {
        node.id
        for each in calls
        for node in ast.walk(each)
        if isinstance(node, ast.Name) and node not in called
    }
    if len(names) != 1:
        return None
    (name,) = names
    if any(isinstance(each, ast.arg) and each.arg == name for each in outline.nodes):
        return None
    uses = (each for each in outline.nodes if isinstance(each, ast.Name) and each.id == name)
    lines = sorted({each.lineno for each in uses if isinstance(each.ctx, ast.Store)})
    is_changed_in_place = any(
        getattr(each.value, "id", "") == name
        for each in outline.nodes
        if isinstance(each, ast.Attribute | ast.Subscript)
    )
    return (name, lines) if lines and not is_changed_in_place else None


def _around(outline: Outline, line: int, kind: type[ast.stmt] = ast.stmt) -> Iterator[ast.stmt]:
    """The statements that hold a line, the outermost first."""
    found = (each for each in outline.nodes if isinstance(each, kind))
    holding = (each for each in found if each.lineno <= line <= (each.end_lineno or 0))
    yield from sorted(holding, key=lambda each: (each.lineno, each.col_offset))
