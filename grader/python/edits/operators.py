"""The operators that students write in place of one another."""

import ast

#: For each, the likely ones, which faulty versions use too, and then the rest.
_CONFUSED: dict[type, tuple[list[str], list[str]]] = {
    ast.Lt: (["<=", ">", "!="], [">=", "=="]),
    ast.LtE: (["<", ">=", "=="], [">", "!="]),
    ast.Gt: ([">=", "<", "!="], ["<=", "=="]),
    ast.GtE: ([">", "<=", "=="], ["<", "!="]),
    ast.Eq: (["!=", ">=", "<="], [">", "<", "in"]),
    ast.NotEq: (["==", "<", ">"], ["<=", ">=", "not in"]),
    ast.In: (["not in"], ["=="]),
    ast.NotIn: (["in"], ["!="]),
    ast.Is: ([], ["==", "!="]),
    ast.IsNot: ([], ["!=", "=="]),
    ast.Add: (["-"], ["*"]),
    ast.Sub: (["+"], ["/"]),
    ast.Mult: (["+"], ["/", "**", "//"]),
    ast.Div: (["//", "*"], ["%", "-"]),
    ast.FloorDiv: (["/", "%"], ["*"]),
    ast.Mod: (["//"], ["/"]),
    ast.Pow: ([], ["*", "+"]),
    ast.BitXor: ([], ["**", "*"]),
    ast.BitAnd: ([], ["and", "or"]),
    ast.BitOr: ([], ["or", "and"]),
}


def likely_mistakes_for(operator: ast.AST) -> list[ast.AST]:
    """Other operators, as nodes."""
    signs = _CONFUSED.get(type(operator), ([], []))[0]
    examples = (ast.parse(f"a {sign} b", mode="eval").body for sign in signs)
    return [each.ops[0] if isinstance(each, ast.Compare) else vars(each)["op"] for each in examples]


def replacements_for(operator: ast.AST) -> list[tuple[float, str]]:
    """Other operators, as text, each with the cost of trying it."""
    likely, rest = _CONFUSED.get(type(operator), ([], []))
    return [(1.9 + at / 10 if at else 1, sign) for at, sign in enumerate(likely + rest)]
