"""A program as a list of top-level statements, recovered piece by piece if it does not parse."""

import ast
import marshal
import re
import warnings
from collections.abc import Iterator
from functools import cached_property

from grader.model.wording import identifier
from grader.python.analysis.self_contained import is_self_contained
from grader.python.source.text import SourceText

Definition = ast.FunctionDef | ast.ClassDef

_HEADER = re.compile(r"[ \t]*(?:def|class)\s+(\w+)")
_CONTINUES = re.compile(r"[\s#)\]}]|$|(?:else|elif|except|finally)\b")
_RUNS_ON = re.compile(r"""\s*(@|[rb]?\"\"\"|[rb]?''')""")
_MOST_PIECES_JOINED = 60


class Statement:
    """One top-level statement, and the file that its line numbers belong to."""

    def __init__(self, node: ast.stmt, file: str) -> None:
        self.node, self.file = node, file

    @property
    def name(self) -> str:
        """The subroutine or class that it defines, if it does."""
        return self.node.name if isinstance(self.node, Definition) else ""

    @cached_property
    def nodes(self) -> list[ast.AST]:
        return list(ast.walk(self.node))

    @cached_property
    def is_self_contained(self) -> bool:
        return is_self_contained(self.nodes)

    @cached_property
    def globals_declared(self) -> set[str]:
        return {name for node in self.nodes if isinstance(node, ast.Global) for name in node.names}

    @cached_property
    def reads(self) -> frozenset[str]:
        """The global names that it may read."""
        names = [node for node in self.nodes if isinstance(node, ast.Name)]
        if not isinstance(self.node, ast.FunctionDef):
            return frozenset(name.id for name in names)
        local = {
            name.id for name in names if isinstance(name.ctx, ast.Store)
        } - self.globals_declared
        return frozenset({name.id for name in names} - local - set(parameters(self.node)))

    @cached_property
    def sets(self) -> frozenset[str]:
        """The global names that it binds or fills in."""
        node = self.node
        if isinstance(node, Definition):
            return frozenset([node.name])
        found = set()
        for inner in self.nodes:
            if isinstance(inner, ast.alias):
                found.add(inner.asname or inner.name.partition(".")[0])
            elif isinstance(getattr(inner, "ctx", None), ast.Store):
                found.add(_root(inner))
            elif isinstance(inner, ast.Expr) and isinstance(inner.value, ast.Call):
                method = inner.value.func
                found.add(_root(method) if isinstance(method, ast.Attribute) else "")
        return frozenset(found - {""})

    @cached_property
    def code(self) -> bytes | None:
        """Compiled and marshalled, or None if only the compiler objects to it."""
        try:
            return compiled([self.node], self.file)
        except (SyntaxError, ValueError, RecursionError):
            return None


def compiled(nodes: list[ast.stmt], file: str) -> bytes:
    with warnings.catch_warnings(action="ignore"):
        return marshal.dumps(compile(ast.Module(nodes, []), file, "exec", dont_inherit=True))


def parameters(node: ast.stmt) -> tuple[str, ...]:
    if not isinstance(node, ast.FunctionDef):
        return ()
    return tuple(each.arg for each in (*node.args.posonlyargs, *node.args.args))


def _root(node: ast.AST) -> str:
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


class Outline:
    def __init__(self, source: SourceText) -> None:
        self.source = source
        #: The first and last line of each definition that does not parse, by its name.
        #: Statements outside any definition are under "".
        self.broken: dict[str, tuple[int, int]] = {}
        lines = source.python3.split("\n")
        nodes = _parse(source.python3)
        if nodes is None:
            nodes = list(self._recovered(lines, 0, len(lines), "", ""))
        self.statements = [Statement(node, source.name) for node in nodes]

    @cached_property
    def definitions(self) -> dict[str, Definition]:
        """By name, or "Class.Method". The last of a name is the one that counts."""
        found: dict[str, Definition] = {}
        for node in (statement.node for statement in self.statements):
            if isinstance(node, Definition):
                found[node.name] = node
            for member in node.body if isinstance(node, ast.ClassDef) else ():
                if isinstance(member, ast.FunctionDef):
                    found[f"{getattr(node, 'name', '')}.{member.name}"] = member
        return found

    @cached_property
    def nodes(self) -> list[ast.AST]:
        return [node for statement in self.statements for node in statement.nodes]

    @cached_property
    def first_calls(self) -> dict[str, ast.Call]:
        """By the name that is called."""
        calls = [node for node in reversed(self.nodes) if isinstance(node, ast.Call)]
        return {node.func.id: node for node in calls if isinstance(node.func, ast.Name)}

    @cached_property
    def _spellings(self) -> dict[str, str]:
        return {identifier(name): name for name in (*self.broken, *self.definitions) if name}

    def spelling(self, name: str) -> str | None:
        """How this program spells a subroutine, class or method, if it has it."""
        return name if name in self.definitions else self._spellings.get(identifier(name))

    def _recovered(
        self, lines: list[str], first: int, last: int, indent: str, owner: str
    ) -> Iterator[ast.stmt]:
        """The statements at one indentation that parse by themselves."""
        starts = [
            number
            for number in range(first, last)
            if lines[number].startswith(indent) and not _CONTINUES.match(lines[number], len(indent))
        ]
        ends, index = [*starts[1:], last], 0
        while index < len(starts):
            start = starts[index]
            # A string or a bracket may run on over lines that look like new statements.
            for joined in range(index, min(index + _MOST_PIECES_JOINED, len(starts))):
                opens_a_definition = joined > index and _HEADER.match(lines[starts[joined]])
                if opens_a_definition and not _RUNS_ON.match(lines[start]):
                    nodes = None
                    break
                nodes = _parse_piece(lines, start, ends[joined], indent)
                if nodes is not None:
                    index = joined
                    break
            yield from nodes or self._salvaged(lines, start, ends[index], owner)
            index += 1

    def _salvaged(self, lines: list[str], start: int, end: int, owner: str) -> list[ast.stmt]:
        """Note a piece as broken. A class keeps the methods that do parse."""
        header = _HEADER.match(lines[start])
        if header and not owner and lines[start].startswith("class"):
            shell = _parse("\n" * start + lines[start] + "\n pass")
            body = [line for line in lines[start + 1 : end] if line.strip()]
            if shell and isinstance(shell[0], ast.ClassDef) and body:
                indent = body[0][: len(body[0]) - len(body[0].lstrip())]
                members = self._recovered(lines, start + 1, end, indent, f"{header[1]}.")
                shell[0].body = list(members) or shell[0].body
                return shell
        self.broken.setdefault(owner + header[1] if header else "", (start + 1, end))
        return []


def _parse_piece(lines: list[str], start: int, end: int, indent: str) -> list[ast.stmt] | None:
    text = "\n".join(lines[start:end])
    if not indent:
        return _parse("\n" * start + text)
    wrapped = _parse("\n" * (start - 1) + "if 1:\n" + text)
    return wrapped[0].body if wrapped and isinstance(wrapped[0], ast.If) else None


def _parse(text: str) -> list[ast.stmt] | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
