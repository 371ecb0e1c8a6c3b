"""Respells what only Python 3.12 to 3.14 can read, line for line, so that an older one runs it."""

import ast
import builtins
import re
import sys
from collections.abc import Iterator

from grader.python.source.text import SourceProblem
from grader.python.source.tokens import (
    Edit,
    Line,
    Token,
    edited,
    edited_nodes,
    f_string_parts,
    has_fields,
    split_at,
    statements,
)

_ESCAPE = re.compile(r"\\(?:N\{[^}]*\}|[0-7]{1,3}|x..|u.{4}|U.{8}|[\\'\"abfnrtv])?")


class _UnsureError(Exception):
    """No older spelling is known to mean the same."""


class Rewriting:
    """The newer syntax in one file."""

    def __init__(self, text: str, lines: list[Line]) -> None:
        self._edits: list[Edit] = []
        #: What cannot be respelt: its line, what it is, and an edit that only lets it compile.
        self._unsure: list[tuple[int, str, Edit]] = []
        #: Type parameters and aliases are dropped, as they mean nothing outside annotations.
        self._dropped: set[str] = set()
        self._generic_classes: set[str] = set()
        for statement in (part for line in lines for part in statements(line)):
            self._respell_except(statement)
            if sys.version_info < (3, 12):
                self._drop_types(statement)
            for token in statement:
                if token.kind == "string" and has_fields(token.prefix):
                    self._respell_string(token)
        self.text = edited(text, self._edits)
        #: It compiles if a newer Python would compile the file.
        self.with_stand_ins = edited(text, self._edits + [edit for *_, edit in self._unsure])

    def problem(self) -> SourceProblem | None:
        """Why `text` may not do what the file does. Ask only if `with_stand_ins` compiles."""
        found = [(line, what) for line, what, _ in self._unsure] or [*self._types_as_values()]
        if not found:
            return None
        line, what = min(found)
        version = "{}.{}".format(*sys.version_info)
        return SourceProblem(
            "newer python",
            f"Line {line} uses {what}, which needs a newer Python than the marker's {version}.",
            "It may well be right. Mark it with Python 3.14 or later, or by hand.",
            line,
        )

    def _respell_except(self, statement: Line) -> None:
        """`except A, B:`"""
        words = [token.text for token in statement]
        is_list = words[0] == "except" and len(split_at(statement, ",")) > 1
        if is_list and words[-1] == ":" and "as" not in words:
            start, end = statement[1 + (words[1] == "*")].start, statement[-1].start
            self._edits += [(start, start, "("), (end, end, ")")]

    def _drop_types(self, statement: Line) -> None:
        """`def f[T]`, `class Stack[T]`, and `type Row = ...`, which becomes an annotation."""
        if statement[0].text == "async":
            statement = statement[1:]
        if len(statement) < 4 or statement[0].text not in ("def", "class", "type"):
            return
        keyword, name, *rest = statement
        outer = [token for token in rest if token.depth == 0]
        if name.kind != "name":
            return
        if len(outer) > 2 and (outer[0].text, outer[1].text) == ("[", "]"):
            parameters = rest[1 : rest.index(outer[1])]
            names = [_parameter_name(each) for each in split_at(parameters, ",", 1) if each]
            if not names or not all(names):
                return
            self._dropped.update(names)
            self._generic_classes.add(name.text)
            self._edits.append((name.end, outer[1].end, " \\\n" * (outer[1].line - name.line)))
            outer = outer[2:]
        if keyword.text == "type" and outer[0].text == "=":
            self._dropped.add(name.text)
            self._edits += [(keyword.start, name.start, ""), (outer[0].start, outer[0].end, ":")]

    def _types_as_values(self) -> Iterator[tuple[int, str]]:
        if not self._dropped:
            return
        tree = ast.parse(self.text)
        annotating = {part for each in _annotations(tree) for part in ast.walk(each)}
        for node in ast.walk(tree):
            match node:
                case _ if node in annotating:
                    pass
                case ast.Name(id=name, ctx=ast.Load()) if name in self._dropped:
                    yield node.lineno, f"the type {name} as a value"
                case ast.Subscript(value=ast.Name(id=name)) if name in self._generic_classes:
                    yield node.lineno, f"the generic class {name} as a value"

    def _respell_string(self, token: Token) -> None:
        if _parses(token.text) or not (parts := f_string_parts(token.text, 0)):
            return
        try:
            respelt = _older_f_string(parts, in_field=False)
            if _parses(respelt):
                self._edits.append((token.start, token.end, respelt))
                return
        except (_UnsureError, SyntaxError):  # the second is from a faulty escape
            pass
        if _has_sound_fields(parts):
            what = "a template string" if "t" in token.prefix else "a kind of f-string"
            stand_in = '"""' + "\n" * token.text.count("\n") + '"""'
            self._unsure.append((token.line, what, (token.start, token.end, stand_in)))


def _parameter_name(parameter: Line) -> str:
    """The T of `T`, `*T`, `T: int` or `T = int`. Empty for anything else."""
    name, *rest = parameter[parameter[0].text in ("*", "**") :] or parameter
    return name.text if name.kind == "name" and (not rest or rest[0].text in (":", "=")) else ""


def _parses(expression: str) -> bool:
    try:
        ast.parse(f"({expression}\n)", mode="eval")
    except (SyntaxError, ValueError):
        return False
    return True


def _has_sound_fields(parts: list[Token]) -> bool:
    """Whether each field of an f-string is an expression, with at most an = and a conversion."""
    fields: list[str] = []
    field = ""
    for part in parts:
        if part.kind in ("text", "quote"):
            fields, field = [*fields, field], ""
            if part.kind == "text" and "r" not in parts[0].text.lower():
                escapes = "".join(_ESCAPE.findall(part.text))
                if not _parses(f'"""{escapes} """'):
                    return False
        elif part.kind == "string" and has_fields(part.prefix):
            if not _has_sound_fields(f_string_parts(part.text, 0) or []):
                return False
            field += '""'
        elif not part.text.startswith("#"):
            field += part.text
    codes = [re.sub(r"=?\s*(?:![rsa]\s*)?$", "", each[1:-1]) for each in fields if each[:1] == "{"]
    return all(code.strip() and _parses(code) for code in codes)


def _older_f_string(parts: list[Token], *, in_field: bool) -> str:
    """Before 3.12 a field could hold no backslash, comment, or quote of the string around it."""
    opening, *inside, _ = parts
    if "t" in opening.prefix:
        raise _UnsureError
    pieces = []
    for part in inside:
        if part.kind == "text":
            pieces.append(_without_escapes(part.text, opening.prefix) if in_field else part.text)
        elif part.kind == "string":
            pieces.append(_older_string_in_field(part))
        elif not part.text.startswith("#"):
            pieces.append(part.text)
    body = "".join(pieces)
    code = "".join(part.text for part in inside if part.kind not in ("text", "skipped", "string"))
    # A field that ends in = displays its own source, so that must not change.
    if body != "".join(part.text for part in inside) and re.search("=[}:!]", code):
        raise _UnsureError
    return opening.prefix + _quoted(body, opening.mark)


def _older_string_in_field(string: Token) -> str:
    if has_fields(string.prefix):
        return _older_f_string(f_string_parts(string.text, 0) or [], in_field=True)
    if "\\" not in string.text:
        return string.text
    if "b" in string.prefix:
        raise _UnsureError
    body = string.text[len(string.prefix + string.mark) : -len(string.mark)]
    body = body.replace("{", "{{").replace("}", "}}")
    return "f" + _quoted(_without_escapes(body, string.prefix), string.mark)


def _without_escapes(text: str, prefix: str) -> str:
    """An f-string's text, with a field such as {10:c} for each escape."""
    if "\\\n" in text:
        raise _UnsureError
    if "r" in prefix:
        return text.replace("\\", "{92:c}")

    def field(escape: re.Match[str]) -> str:
        letter = "\\" if escape[0] == "\\" else ast.literal_eval(f'"{escape[0]}"')
        return f"{{{ord(letter)}:c}}"

    return _ESCAPE.sub(field, text)


def _quoted(body: str, mark: str) -> str:
    """In the first kind of quotes that nothing in `body` would close."""
    bare = re.sub(r"(?s)\\.", "x", body)
    for each in (mark, mark[0] * 3, '"""', "'''"):
        if each not in bare and not bare.endswith(each[0]) and (len(each) == 3 or "\n" not in bare):
            return each + body + each
    raise _UnsureError


def with_lazy_annotations(text: str) -> str:
    """Quotes each annotation that cannot be worked out where it stands, as 3.14 would not try."""
    tree = ast.parse(text)
    known = set(vars(builtins))
    classes = {node.name for node in tree.body if isinstance(node, ast.ClassDef)}
    early: list[tuple[ast.expr, str, str]] = []
    for statement in tree.body:
        for annotation in _annotations(statement):
            if any(_is_too_early(node, known, classes) for node in ast.walk(annotation)):
                source = ast.get_source_segment(text, annotation) or ""
                has_long_string = any(mark in source for mark in ("'''", '"""'))
                if not has_long_string:
                    mark = '"""' if source.endswith("'") else "'''"
                    early.append((annotation, f"r{mark}", mark))
        known.update(_names_bound(statement))
    return edited_nodes(text, early)


def _annotations(tree: ast.AST) -> Iterator[ast.expr]:
    for node in ast.walk(tree):
        if annotation := getattr(node, "annotation", None) or getattr(node, "returns", None):
            yield annotation


def _is_too_early(node: ast.AST, known: set[str], classes: set[str]) -> bool:
    if isinstance(node, ast.Subscript):  # the class may have lost its type parameters
        return getattr(node.value, "id", "") in classes
    if isinstance(node, ast.BinOp):  # as in "Node" | None
        return any(isinstance(getattr(side, "value", 0), str) for side in (node.left, node.right))
    return isinstance(node, ast.Name) and node.id not in known


def _names_bound(statement: ast.stmt) -> list[str]:
    match statement:
        case ast.Import(names=names) | ast.ImportFrom(names=names):
            return [each.asname or each.name.partition(".")[0] for each in names]
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
            return [name]
        case ast.Assign(targets=[ast.Name(id=name)]):
            return [name]
    return []
