"""Which lines of a program belong to a question, and how the program would be without one."""

import ast
from collections.abc import Collection, Iterator

from grader.model.paper import MAIN_BLOCK
from grader.python.code import Code
from grader.python.edits.slips.program_tree import ProgramTree
from grader.python.source.tokens import Edit, edited
from grader.python.source.tree import (
    is_read,
)


def lines_in(code: Code, names: Collection[str]) -> set[int]:
    """Those of some subroutines or of the main block, with the helpers and constants they use."""
    statements = code.outline.statements
    tops = code.reached(names)
    read = {node.id for top in tops for node in ast.walk(top) if isinstance(node, ast.Name)}
    is_a_constant = ast.Assign | ast.Import | ast.ImportFrom
    tops += [n.node for n in statements if isinstance(n.node, is_a_constant) and n.sets & read]
    spans = [(getattr(top, "lineno", 0), getattr(top, "end_lineno", 0)) for top in tops]
    spans += [span for name in names if name != MAIN_BLOCK for span in code.lines_of(name)]
    return {line for first, last in spans for line in range(first, last + 1)}


def without_line(code: Code, line: int) -> Iterator[str]:
    """The program less the statement on a line or, failing that, less a block that holds it."""
    tree = ProgramTree(code.outline)
    holders = tree.on_line(ast.stmt, line)
    inner = [
        each for each in reversed(holders) if not isinstance(each, ast.FunctionDef | ast.ClassDef)
    ]
    for statement in inner[:2]:
        gone = [statement, *_left_without_a_value(tree, statement)]
        yield edited(tree.text, [_blanked(tree, each) for each in gone])


def _blanked(tree: ProgramTree, statement: ast.stmt) -> Edit:
    """An `if` keeps its other branches, which may be another question's."""
    start = tree.row_start(statement.lineno) + len(tree.indent(statement))
    if isinstance(statement, ast.If):
        word = "elif" if tree.text.startswith("elif", start) else "if"
        return start, tree.row_start(statement.body[0].lineno) - 1, f"{word} False:"
    return start, tree.row_start((statement.end_lineno or 0) + 1) - 1, "pass"


def _left_without_a_value(tree: ProgramTree, statement: ast.stmt) -> list[ast.stmt]:
    names = tree.every(ast.Name, tree.scope_of(statement))
    inside = tree.every(ast.Name, statement)
    lost = {each.id for each in inside if not is_read(each)}
    lost -= {each.id for each in names if not is_read(each) and each not in inside}
    users = (each for each in names if each.id in lost and each not in inside)
    return [next(n for n in tree.above(each) if isinstance(n, ast.stmt)) for each in users]
