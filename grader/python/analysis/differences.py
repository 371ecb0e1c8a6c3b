"""What a model answer changes in its skeleton."""

import ast
from collections import Counter
from collections.abc import Collection, Iterator

from grader.model.paper import MAIN_BLOCK
from grader.python.analysis.outline import Definition, Outline
from grader.python.source.reading import source_from_bytes


def changes_between(skeleton: Outline, reference: Outline) -> list[str]:
    """As a question's `changes` names them: subroutines, methods, new classes, the main block."""
    before, after = _parts(skeleton), _parts(reference)
    changed = [
        name
        for name, statements in after.items()
        if list(map(ast.dump, statements)) != list(map(ast.dump, before.get(name, [])))
    ]
    # A class that is named is taken whole, so its methods need no mention.
    return [name for name in changed if "." not in name or name.partition(".")[0] not in changed]


def new_lines(skeleton: Outline, reference: Outline, change: str) -> set[int]:
    """The reference's lines, within one of its `changes`, that the skeleton does not have."""
    before, after = _parts(skeleton), _parts(reference)
    names = [name for name in after if change in (name, name.partition(".")[0])]
    names = names or [MAIN_BLOCK]  # a constant
    found: set[int] = set()
    for name in names:
        old = Counter(text for text, _ in _heads(before.get(name, [])))
        for text, lines in _heads(after[name]):
            old[text] -= 1
            found.update(lines if old[text] < 0 else ())
    return found


def with_definitions_from(text: str, other: str, names: Collection[str]) -> str:
    """A program with some subroutines, methods or classes as another version of it has them."""
    tree, donor = ast.parse(text), source_from_bytes(other.encode(), "<reference>")
    definitions = Outline(donor).definitions
    for name in (each for each in names if each in definitions):
        owner, _, own = name.rpartition(".")
        holders = [n for n in tree.body if isinstance(n, ast.ClassDef) and n.name == owner]
        body = holders[0].body if holders else tree.body
        places = [at for at, node in enumerate(body) if isinstance(node, Definition)]
        same = [at for at in places if getattr(body[at], "name", "") == own]
        start = same[0] if same else max(places, default=-1) + 1
        body[start : start + len(same[:1])] = [definitions[name]]
    return ast.unparse(tree)


def _parts(outline: Outline) -> dict[str, list[ast.stmt]]:
    parts: dict[str, list[ast.stmt]] = {}
    for name, node in outline.definitions.items():
        if isinstance(node, ast.FunctionDef):
            parts[name] = [node]
        else:
            own = [each for each in node.body if not isinstance(each, ast.FunctionDef)]
            parts[name] = [ast.ClassDef(**{**vars(node), "body": list(filter(_acts, own))})]
    loose = [each.node for each in outline.statements if not each.name]
    imports = ast.Import | ast.ImportFrom
    parts[MAIN_BLOCK] = [node for node in loose if _acts(node) and not isinstance(node, imports)]
    return parts


def _acts(node: ast.stmt) -> bool:
    return not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant))


def _heads(tops: list[ast.stmt]) -> Iterator[tuple[str, range]]:
    """Each statement, without any block that it opens."""
    nodes = [node for top in tops for node in ast.walk(top) if isinstance(node, ast.stmt)]
    for node in sorted(nodes, key=lambda each: each.lineno):
        body = getattr(node, "body", None)
        last = max(body[0].lineno - 1, node.lineno) if body else node.end_lineno or node.lineno
        yield ast.unparse(node).partition("\n")[0], range(node.lineno, last + 1)
