"""Takes a call apart into its literal arguments, and puts it together with others."""

import ast
from collections.abc import Iterator, Sequence
from typing import Any

from grader.model.errors import GraderError
from grader.python.analysis.outline import Outline
from grader.python.source.tree import called


def split_call(expression: str) -> tuple[str, list[Any]]:
    """A frame with `{}` for each literal argument, and their values."""
    tree, values = ast.parse(expression.strip(), mode="eval"), list[Any]()

    class Emptied(ast.NodeTransformer):
        def generic_visit(self, node: ast.AST) -> ast.AST:
            if isinstance(node, ast.expr):
                try:
                    values.append(ast.literal_eval(node))
                except (ValueError, TypeError):
                    return super().generic_visit(node)
                return ast.Name("\0")
            return super().generic_visit(node)

    frame = ast.unparse(Emptied().visit(tree))
    return frame.replace("{", "{{").replace("}", "}}").replace("\0", "{}"), values


def with_data(expression: str, outline: Outline) -> str:
    """With the value of each of the program's own constants, which a student may not have."""
    data = {
        each.node.targets[0].id: each.node.value
        for each in outline.statements
        if isinstance(each.node, ast.Assign) and isinstance(each.node.targets[0], ast.Name)
        if not isinstance(each.node.value, ast.Lambda)
    }

    class Filled(ast.NodeTransformer):
        def visit_Name(self, node: ast.Name) -> ast.AST:
            return data.get(node.id, node)

    try:
        return ast.unparse(Filled().visit(ast.parse(expression.strip(), mode="eval")))
    except (SyntaxError, ValueError) as error:
        raise GraderError(
            f"--call {expression} is not a Python expression: {error.args[0]}."
        ) from None


def joined_call(frame: str, values: Sequence[Any]) -> str:
    return frame.format(*map(repr, values))


def names_called(expression: str) -> Iterator[str]:
    """The outermost first."""
    for node in ast.walk(ast.parse(expression.strip(), mode="eval")):
        if isinstance(node, ast.Call):
            yield called(node)
