"""Disguises a program as a copier would."""

import ast
import builtins


def disguised(text, chance, reword=False, pad=False):
    """With new names, comments, layout and order of subroutines; perhaps new messages and lines."""
    tree = ast.parse(text)
    fixed = set(dir(builtins))
    for node in ast.walk(tree):
        if isinstance(node, ast.alias):
            fixed.add(node.asname or node.name)
    names = {}
    for node in ast.walk(tree):
        for kind, field in ((ast.Name, "id"), (ast.arg, "arg"), (ast.FunctionDef, "name")):
            if isinstance(node, kind) and (name := getattr(node, field)) not in fixed:
                setattr(node, field, names.setdefault(name, f"v{chance.randrange(10**9)}"))
        if reword and getattr(getattr(node, "func", None), "id", "") in ("print", "input"):
            for argument in node.args:
                if isinstance(argument, ast.Constant) and isinstance(argument.value, str):
                    argument.value = f"Now {argument.value}"
    for node in list(ast.walk(tree)) if pad else ():
        if isinstance(node, ast.Module | ast.FunctionDef | ast.For | ast.While):
            extra = ast.parse(f"spare = {chance.randrange(99)}").body[0]
            node.body.insert(chance.randrange(len(node.body) + 1), extra)
    places = [at for at, node in enumerate(tree.body) if isinstance(node, ast.FunctionDef)]
    subroutines = chance.sample([tree.body[at] for at in places], len(places))
    for at, subroutine in zip(places, subroutines, strict=True):
        tree.body[at] = subroutine
    lines = ast.unparse(tree).replace("    ", "\t").splitlines()
    return "".join(line + chance.choice(["\n", "\n\n", "\n# my own work\n"]) for line in lines)
