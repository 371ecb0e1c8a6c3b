"""Finds the names and constructs that a paper requires or forbids."""

import ast
from collections.abc import Iterable

from grader.python.analysis.outline import Outline

_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_KINDS: dict[str, tuple[type[ast.AST], ...]] = {
    "a loop": (ast.For, ast.While, *_COMPREHENSIONS),
    "a for loop": (ast.For,),
    "a while loop": (ast.While,),
    "a comprehension": _COMPREHENSIONS,
    "a selection": (ast.If, ast.IfExp, ast.Match),
    "a subroutine": (ast.FunctionDef, ast.Lambda),
    "a class": (ast.ClassDef,),
    "a list": (ast.List, ast.ListComp),
    "a dictionary": (ast.Dict, ast.DictComp),
    "a set": (ast.Set, ast.SetComp),
    "a slice": (ast.Slice,),
    "an import": (ast.Import, ast.ImportFrom),
    "break": (ast.Break,),
    "continue": (ast.Continue,),
    "global": (ast.Global,),
    "lambda": (ast.Lambda,),
    "try": (ast.Try,),
}
_MADE_BY = {"a list": "list", "a dictionary": "dict", "a set": "set"}
CONSTRUCTS = (*_KINDS, "recursion")


def line_using(feature: str, tops: Iterable[ast.AST], outline: Outline) -> int | None:
    """The first line within `tops` that has a construct, or that uses a name of Python's."""
    nodes = [node for top in tops for node in ast.walk(top)]
    if feature == "recursion":
        found = [node for node in nodes if _calls_itself(node, outline)]
    else:
        name = _MADE_BY.get(feature, feature).rpartition(".")[2]
        # The student's own `sum`, as a variable or a subroutine, is not Python's.
        is_own = any(_binds(node, name) for node in outline.nodes)
        aliases = {n.asname for n in outline.nodes if isinstance(n, ast.alias) and n.name == name}
        found = [
            node
            for node in nodes
            if isinstance(node, _KINDS.get(feature, ()))
            or (isinstance(node, ast.Attribute) and node.attr == name)
            or (isinstance(node, ast.ImportFrom) and node.module == name)
            or (isinstance(node, ast.Name) and node.id in aliases)
            or (isinstance(node, ast.Name) and node.id == name and not is_own)
        ]
    return min((getattr(node, "lineno", 1) for node in found), default=None)


def _binds(node: ast.AST, name: str) -> bool:
    if isinstance(node, ast.Assign) and any(_is_name(each, name) for each in node.targets):
        return not any(_is_name(each, name) for each in ast.walk(node.value))
    if isinstance(node, ast.arg):
        return node.arg == name
    return isinstance(node, ast.FunctionDef | ast.ClassDef) and node.name == name


def _is_name(node: ast.AST, name: str) -> bool:
    return isinstance(node, ast.Name) and node.id == name


def _calls_itself(node: ast.AST, outline: Outline) -> bool:
    if not isinstance(node, ast.FunctionDef):
        return False
    bodies = {each.name: each for each in outline.nodes if isinstance(each, ast.FunctionDef)}
    reached = [node]
    for body in reached:
        for call in (each for each in ast.walk(body) if isinstance(each, ast.Call)):
            on_self = isinstance(call.func, ast.Attribute) and _is_name(call.func.value, "self")
            name = getattr(call.func, "attr" if on_self else "id", "")
            if name == node.name:
                return True
            reached += [bodies.pop(name)] if name in bodies else []
    return False
