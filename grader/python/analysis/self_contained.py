"""Tells whether code can keep anything anywhere but in its own variables.

If it cannot, running it again with fresh variables is the same as starting it afresh, and saves
starting a process. Whatever is not known to be safe makes the answer no.
"""

import ast

_OF_PATTERNS = {"search", "match", "fullmatch", "findall", "finditer", "sub", "split", "compile"}
_MODULES = {
    "random": {
        "randint",
        "randrange",
        "choice",
        "choices",
        "shuffle",
        "sample",
        "random",
        "uniform",
    },
    "time": {"sleep", "time"},
    "math": {"sqrt", "floor", "ceil", "fabs", "pow", "hypot", "pi", "inf"},
    "os": {"system", "name"},
    "sys": {"exit", "argv"},
    "string": {"ascii_letters", "ascii_lowercase", "ascii_uppercase", "digits", "punctuation"},
    "re": {*_OF_PATTERNS, "IGNORECASE", "I"},
}
# These, or the launcher's stand-ins for them, are Python functions, on which a value could be hung.
_ONLY_CALLED = {"input", "exit", "quit"}
_ONLY_CALLED_OF_A_MODULE = {"system", *_OF_PATTERNS}
# These reach beyond a program's own values, or could catch the signal that ends a run.
_REACHING = {
    *("open", "eval", "exec", "compile", "globals", "locals", "vars", "dir", "id", "hash"),
    *("getattr", "setattr", "delattr", "hasattr", "help", "breakpoint", "memoryview"),
    *("BaseException", "BaseExceptionGroup", "__builtins__", "__import__", "__loader__"),
    *("__spec__", "__build_class__"),
}
# With any of these, a run could go on after it had been told to stop.
_CLEANS_UP = (ast.With, ast.TryStar, ast.AsyncFunctionDef)


def is_self_contained(nodes: list[ast.AST]) -> bool:
    """`nodes` is every node of whole statements, each after its parent."""
    vouched_for: set[int] = set()
    for node in nodes:
        if isinstance(node, ast.Name):
            is_shared = node.id in _MODULES or node.id in _ONLY_CALLED
            if node.id in _REACHING or (is_shared and id(node) not in vouched_for):
                return False
        elif isinstance(node, ast.Call):
            if getattr(node.func, "id", "") not in _MODULES:
                vouched_for.add(id(node.func))
        elif isinstance(node, ast.Attribute):
            if not _is_plain_attribute(node, id(node) in vouched_for):
                return False
            if getattr(node.value, "id", "") in _MODULES:
                vouched_for.add(id(node.value))
        elif not _is_plain_statement(node):
            return False
    return True


def _is_plain_attribute(node: ast.Attribute, is_called: bool) -> bool:
    if (module := getattr(node.value, "id", "")) in _MODULES:
        is_read = isinstance(node.ctx, ast.Load)
        is_safe = is_called or node.attr not in _ONLY_CALLED_OF_A_MODULE
        return is_read and node.attr in _MODULES[module] and is_safe
    is_special = node.attr.startswith("__") and node.attr.endswith("__") and node.attr != "__init__"
    return not (
        is_special or node.attr.endswith(("_frame", "_code")) or node.attr in ("obj", "mro")
    )


def _is_plain_statement(node: ast.AST) -> bool:
    if isinstance(node, ast.Import):
        return all(each.name in _MODULES and not each.asname for each in node.names)
    if isinstance(node, ast.ImportFrom):
        known = _MODULES.get(node.module or "", set()) - _ONLY_CALLED_OF_A_MODULE
        return not node.level and all(each.name in known and not each.asname for each in node.names)
    if isinstance(node, ast.ExceptHandler):
        return node.type is not None
    if isinstance(node, ast.Try):
        return not node.finalbody
    if isinstance(node, ast.FunctionDef):
        return node.name != "__del__"
    return not isinstance(node, (*_CLEANS_UP, ast.MatchClass))
