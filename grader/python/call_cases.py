"""Takes a call apart into its literal arguments, and puts it together with others."""

import ast
from collections.abc import Iterator, Sequence
from typing import Any


def split_call(expression: str) -> tuple[str, list[Any]]:
    """A frame with `{}` for each literal argument, and their values. Raises SyntaxError."""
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


def joined_call(frame: str, values: Sequence[Any]) -> str:
    return frame.format(*map(repr, values))


def names_called(expression: str) -> Iterator[str]:
    """The outermost first."""
    for node in ast.walk(ast.parse(expression.strip(), mode="eval")):
        if isinstance(node, ast.Call):
            yield getattr(node.func, "id", "") or getattr(node.func, "attr", "")
