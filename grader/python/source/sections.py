"""Finds the programs in code that comes in pieces: cells, a shell's entries, tasks under headings.

Nothing is offered unless it is sure to run as its writer ran it.
"""

import ast
import builtins
import re
import warnings
from collections.abc import Sequence

from grader.python.source.tree import is_a_docstring

_CELL_MARK = "# %%\n"
_HEADING = re.compile(
    r"^(?=# %%|#\W*(?:(?:task|question|q|part|exercise|program|problem)\W*\d|\w+\.py\b))",
    re.MULTILINE | re.IGNORECASE,
)
_NOTEBOOK_COMMAND = re.compile(r"^(?=[%!])", re.MULTILINE)
_SHELL_ENTRY = re.compile(r"^>>> (.+\n(?:\.\.\. .*\n)*)", re.MULTILINE)
_DEFINITION = ast.FunctionDef | ast.ClassDef | ast.Import | ast.ImportFrom
_ASSIGNMENT = ast.Assign | ast.AnnAssign


def joined(cells: Sequence[str]) -> str:
    """Cells as one text, which `programs_in` can take apart again."""
    return _CELL_MARK.join(_NOTEBOOK_COMMAND.sub("# ", cell).rstrip("\n") + "\n" for cell in cells)


def shell_entries(session: str) -> list[str]:
    """What was typed at a shell's prompts. Nothing, if it also ran code that is not on show."""
    if "RESTART" in session:
        return []
    return [entry.replace("\n... ", "\n") for entry in _SHELL_ENTRY.findall(f"{session}\n")]


def is_one_program(cells: Sequence[str]) -> bool:
    """Whether the cells lead up to one that does the work, with no second try at anything."""
    trees = [tree for cell in cells if (tree := _parsed(joined([cell])))]
    if len(trees) < len(cells) or not _stands_alone(joined(cells)):
        return False
    # A bare value is shown by a notebook or a shell, but not by a program.
    if any(_is_bare_value(statement) for tree in trees for statement in tree.body):
        return False
    preparing = [tree for tree in trees if not _acts(tree)]
    steps = [name for tree in preparing for name in _assigned(tree)]
    return len(trees) - len(preparing) <= 1 and len(set(steps)) == len(steps)


def acts(text: str) -> bool:
    """Whether running this does more than define things for another file to use."""
    tree = _parsed(text)
    return tree is None or _acts(tree)


def programs_in(text: str) -> list[str]:
    """A program for each headed section that does something, or none if they depend on each other.

    The other such sections are blanked, so that every line keeps its number.
    """
    sections = _HEADING.split(text)
    if len(sections) < 2:
        return []
    active = [at for at, section in enumerate(sections) if _runs_code(section)]
    programs = [
        "".join(
            "\n" * section.count("\n") if at in active and at != own else section
            for at, section in enumerate(sections)
        )
        for own in active
    ]
    return programs if all(map(_stands_alone, programs)) else []


def _parsed(text: str) -> ast.Module | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def _acts(tree: ast.Module) -> bool:
    return not all(
        isinstance(statement, _DEFINITION | _ASSIGNMENT) or is_a_docstring(statement)
        for statement in tree.body
    )


def _runs_code(text: str) -> bool:
    """Unlike `acts`, this counts `age = input()`."""
    tree = _parsed(text)
    if tree is None or _acts(tree):
        return True
    assignments = [statement for statement in tree.body if isinstance(statement, _ASSIGNMENT)]
    return any(isinstance(node, ast.Call) for each in assignments for node in ast.walk(each))


def _is_bare_value(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Expr) and not isinstance(
        statement.value, ast.Call | ast.Constant
    )


def _assigned(tree: ast.Module) -> set[str]:
    return {
        node.id
        for statement in tree.body
        if isinstance(statement, _ASSIGNMENT)
        for node in ast.walk(statement)
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
    }


def _stands_alone(text: str) -> bool:
    """Whether it parses, and gives a meaning to every name that it uses."""
    tree = _parsed(text)
    if tree is None:
        return False
    used: set[str] = set()
    known = {*dir(builtins), "exit", "quit", "__file__"}
    for node in ast.walk(tree):
        if isinstance(node, ast.Name):
            (used if isinstance(node.ctx, ast.Load) else known).add(node.id)
        elif isinstance(node, ast.alias):
            known.add(node.asname or node.name.partition(".")[0])
        elif isinstance(node, ast.arg):
            known.add(node.arg)
        elif isinstance(node, ast.FunctionDef | ast.ClassDef | ast.ExceptHandler):
            known.add(node.name or "")
    return used <= known
