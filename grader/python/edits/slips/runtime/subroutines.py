"""Mends a subroutine that is never called, or that never hands back what it has worked out."""

import ast
from collections.abc import Collection, Iterator

from grader.model.wording import identifier
from grader.python.analysis import facts
from grader.python.edits.slips.mending import NEVER_CALLED, Mend, Slip, shown
from grader.python.edits.slips.program_tree import ProgramTree
from grader.python.edits.slips.runtime.names import misspelling, near
from grader.python.source.tree import (
    called,
    is_a_docstring,
    is_read,
    is_text,
)

_MOST_RESULTS = 4
_TEXT_METHODS = frozenset(name for name in dir(str) if not name.startswith("_"))


def never_called(tree: ProgramTree) -> Iterator[Mend]:
    """Of `main`, or where no subroutine is used. To leave out any other is a fault of logic."""
    for test in tree.every(ast.Compare):
        text = test.comparators[0]
        if ast.unparse(test.left).strip("'_") == "name" and isinstance(text, ast.Constant):
            right = '__name__ == "__main__"'
            if near(str(text.value), ["__main__"]) or isinstance(test.left, ast.Constant):
                yield Mend(misspelling(tree.source(test), right), [(*tree.span(test), right)])
    own = [each for each in tree.root.body if isinstance(each, ast.FunctionDef)]
    if any(facts.is_called(tree.outline, each.name) for each in own):
        own = [each for each in own if each.name.lower() == "main"]
    for each in own:
        calls = [call for call in tree.every(ast.Call) if called(call) == each.name]
        if not each.args.args and all(tree.scope_of(call) is each for call in calls):
            what = f"defines {shown(each.name)}, which is never called, so a call was added"
            slip, last = Slip(NEVER_CALLED, what), each.body[-1]
            call = tree.put_after(tree.root.body[-1], f"{each.name}()")
            if calls and getattr(last, "value", None) is calls[-1]:  # it has slid inside
                start, end = tree.row_start(last.lineno), tree.span(last)[0]
                yield Mend(slip, [(start, end, "")], each.lineno)
            yield Mend(slip, [call], each.lineno)


def named_but_not_called(tree: ProgramTree) -> Iterator[Mend]:
    """As in `answer.lower` or a bare `main`."""
    own = {name.rpartition(".")[2] for name in tree.outline.definitions}
    values = {each.attr for each in tree.every(ast.Attribute) if not is_read(each)}
    values |= {each.id for each in tree.every(ast.Name) if not is_read(each)}
    values |= {each.arg for each in tree.every(ast.arg)}
    values |= {each.name for each in tree.every(ast.FunctionDef) if each.decorator_list}
    methods = [n for n in tree.every(ast.Attribute) if n.attr in (_TEXT_METHODS | own) - values]
    names = [n for n in tree.every(ast.Name) if n.id in {*own, "input", "exit", "quit"} - values]
    uses = ast.Expr | ast.Assign | ast.Compare | ast.If | ast.While | ast.BoolOp | ast.UnaryOp
    bare: list[ast.expr] = [
        each
        for each in (*methods, *names)
        if isinstance(parent := tree.parents[each], uses | ast.Return | ast.For)
        or (isinstance(each, ast.Attribute) and isinstance(parent, ast.Attribute))
    ]
    for chosen in [bare] * (len(bare) > 1) + [[each] for each in bare[:_MOST_RESULTS]]:
        what = f"names {shown(tree.source(chosen[0]))} but does not call it, so () was added"
        yield Mend(Slip("missing brackets", what), tree.wrapped(chosen, "", "()"))


def for_method(tree: ProgramTree, line: int, message: str) -> Iterator[Mend]:
    """A method with no `self`, or an `__init__` that is not quite so spelt."""
    for name, method in tree.outline.definitions.items():
        if "." not in name or not isinstance(method, ast.FunctionDef):
            continue
        start = tree.text.index(method.name, tree.row_start(method.lineno) + method.col_offset + 3)
        if "takes no arguments" in message and near(method.name, ["__init__"]):
            edit = (start, start + len(method.name), "__init__")
            yield Mend(misspelling(method.name, "__init__"), [edit])
        elif f"{name}() takes" in message and "self" not in (each.arg for each in method.args.args):
            at = tree.text.index("(", start) + 1
            slip = Slip("missing self", "has no self among its parameters, so it was added")
            yield Mend(slip, [(at, at, "self, " if method.args.args else "self")])


def missing_returns(tree: ProgramTree, tested: Collection[str]) -> Iterator[Mend]:
    """`tested` are those whose results the paper looks at."""
    used = {
        called(each)
        for each in tree.every(ast.Call)
        if not isinstance(tree.parents[each], ast.Expr)
    }
    wanted = {identifier(name.rpartition(".")[2]) for name in (*used, *tested)}
    giving = {each.name for each in tree.every(ast.FunctionDef) if _returned(tree, each)}
    for each in tree.every(ast.FunctionDef):
        if identifier(each.name) in wanted and not tree.every(ast.Yield, each):
            yield from _dropped(tree, each, giving)
            yield from _never_returned(tree, each)


def _returned(tree: ProgramTree, subroutine: ast.FunctionDef) -> list[ast.expr]:
    return [each.value for each in tree.every(ast.Return, subroutine) if each.value]


def _last_steps(body: list[ast.stmt]) -> list[ast.stmt]:
    """The statements after which a subroutine can end."""
    last = body[-1]
    if isinstance(last, ast.If):
        return _last_steps(last.body) + (_last_steps(last.orelse) if last.orelse else [last])
    if isinstance(last, ast.Try):
        blocks = [last.orelse or last.body, *(each.body for each in last.handlers)]
        return [step for block in blocks for step in _last_steps(block)]
    return [last]


def _dropped(tree: ProgramTree, subroutine: ast.FunctionDef, giving: set[str]) -> Iterator[Mend]:
    """A result that is worked out, or displayed, and then thrown away."""
    values = [
        each for each in tree.every(ast.Expr, subroutine) if tree.scope_of(each) is subroutine
    ]
    last = _last_steps(subroutine.body)
    idle = [
        each.value
        for each in values
        if not (each is subroutine.body[0] and each not in last and is_a_docstring(each))
        and called(each.value) != "print"
        and (not isinstance(each.value, ast.Call) or each in last or _gives(each.value, giving))
    ]
    slip = Slip("missing return", "works out a result but does not return it, so return was added")
    for chosen in [[each] for each in idle[-_MOST_RESULTS:]] + [idle] * (len(idle) > 1):
        yield Mend(slip, tree.wrapped(chosen, "return ", ""))
    prints = [each.value for each in values if isinstance(each.value, ast.Call)]
    prints = [each for each in prints if called(each) == "print" and len(each.args) == 1]
    ending = [each for each in prints if tree.parents[each] in last]
    slip = Slip(
        "missing return", "displays its result in place of returning it, so it was returned"
    )
    ending = [each for each in ending if not _is_a_message(each.args[0], subroutine, tree)]
    for shows in (ending, prints if subroutine.name not in giving else []):
        if shows:
            yield Mend(slip, [(*tree.span(n), f"return {tree.source(n.args[0])}") for n in shows])


def _is_a_message(shown: ast.expr, subroutine: ast.FunctionDef, tree: ProgramTree) -> bool:
    """Whether it is text, and the subroutine's own results are never that."""
    returned = _returned(tree, subroutine)
    return is_text(shown) and bool(returned) and not any(map(is_text, returned))


def _gives(call: ast.Call, giving: set[str]) -> bool:
    """Whether it is there for its result."""
    is_built_in = isinstance(call.func, ast.Name) and call.func.id in ("int", "float", "str", "len")
    return is_built_in or called(call) in giving


def _never_returned(tree: ProgramTree, subroutine: ast.FunctionDef) -> Iterator[Mend]:
    """A variable of the student's. What to give on a path that has none is logic."""
    if all(
        isinstance(n, ast.Raise) or (isinstance(n, ast.Return) and n.value)
        for n in _last_steps(subroutine.body)
    ):
        return
    names = tree.every(ast.Name, subroutine)
    changed = [each.id for each in reversed(names) if _is_changed(tree, each)]
    if returned := _returned(tree, subroutine):
        read = {each.id for each in names if not _is_changed(tree, each)}
        changed = [n for n in changed if n not in read or n in map(ast.unparse, returned)]
    results = list(dict.fromkeys(changed))[:_MOST_RESULTS]
    for stored in tree.every(ast.Assign):
        if called(stored.value) == subroutine.name and isinstance(stored.targets[0], ast.Tuple):
            count = len(stored.targets[0].elts)
            own = ", ".join(map(ast.unparse, stored.targets[0].elts))
            results = [own, ", ".join(reversed(results[:count]))]
    last = subroutine.body[-1]
    for result in results:
        what = f"ends {subroutine.name} without returning anything, so return {result} was added"
        edit = tree.put_after(last, f"return {result}")
        if isinstance(last, ast.Return):
            edit = (*tree.span(last), f"return {result}")
        yield Mend(Slip("missing return", what), [edit])


def _is_changed(tree: ProgramTree, name: ast.Name) -> bool:
    parent = tree.parents[name]
    if isinstance(parent, ast.Attribute):  # as in `found.append(x)`
        return isinstance(tree.parents.get(tree.parents[parent]), ast.Expr)
    if isinstance(parent, ast.Subscript):
        return parent.value is name and not is_read(parent)
    return not is_read(name) and isinstance(parent, ast.Assign | ast.AugAssign | ast.AnnAssign)
