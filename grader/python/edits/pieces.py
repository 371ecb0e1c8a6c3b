"""Cuts a program into passages that can be compiled, and so edited and tried, one at a time."""

import ast
import marshal
import re
import warnings
from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from msgspec.structs import replace

from grader.python.analysis.outline import Statement, compiled
from grader.python.code import Code
from grader.python.grafting import Graft
from grader.sandbox.job import Build, Part

# A tryout is ended by an exception, which the program must not be able to catch.
_CATCHES_ALL = re.compile(r"^([ \t]*except)(?:[ \t]+BaseException)?(?=[ \t]*:)", re.MULTILINE)
_LEAVES_A_TRACE = frozenset(["open", "Path", "threading", "shelve", "sqlite3", "atexit", "signal"])
_NOTHING = compiled([], "")


class Piece(NamedTuple):
    first: int
    last: int


class Pieces:
    def __init__(self, code: Code, grafts: Sequence[Graft]) -> None:
        """The main block is one passage if all the `grafts` have it whole."""
        self._code, self._rows = code, code.source.python3.split("\n")
        loose = {each for each in code.outline.statements if not each.name}
        joins = all(loose <= set(each.statements) for each in grafts)
        self.all: list[Piece] = []
        after_loose = False
        for each in code.outline.statements:
            node = each.node
            first = min(n.lineno for n in (node, *getattr(node, "decorator_list", ())))
            if self.all and (
                first <= self.all[-1].last or (joins and after_loose and each in loose)
            ):
                first = self.all.pop().first
            self.all.append(Piece(first, node.end_lineno or first))
            after_loose = each in loose

    def text(self, piece: Piece) -> str:
        return "".join(f"{row}\n" for row in self._rows[piece.first - 1 : piece.last])

    def compiled(self, piece: Piece, text: str) -> bytes | None:
        text = _CATCHES_ALL.sub(r"\1 (Exception, SystemExit)", text) if "except" in text else text
        try:
            with warnings.catch_warnings(action="ignore"):
                name = self._code.source.name
                code = compile("\n" * (piece.first - 1) + text, name, "exec", dont_inherit=True)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return None
        return marshal.dumps(code)

    def build(self, graft: Graft) -> tuple[Build, dict[Piece, int]]:
        """A build with one part for each of the student's passages, and where each is."""
        parts, places = list[Part](), dict[Piece, int]()
        for each in graft.statements:
            piece, code = self._piece_of(each), each.code
            if piece in places:
                continue
            if piece and (own := self.compiled(piece, self.text(piece))):
                places[piece], code = len(parts), own
            parts.append(Part(code or _NOTHING, each in graft.lifted))
        build = self._code.packed(parts, [])
        return replace(build, repeatable=self._can_share_a_process(graft)), places

    def whole(self, edited: Mapping[Piece, str]) -> str | None:
        """The student's file with these passages, unless they alter a line that was converted.

        Such a line may be moved or dropped, and is then as the student wrote it.
        """
        rows = self._code.source.text.split("\n")
        written = {new.strip(): old.strip() for new, old in zip(self._rows, rows, strict=False)}
        for piece in sorted(edited, reverse=True):
            old, new = self.text(piece).split("\n")[:-1], edited[piece].split("\n")[:-1]
            changes = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
            for tag, a, a_end, b, b_end in reversed(changes):
                if tag == "equal":
                    continue
                span = slice(piece.first - 1 + a, piece.first - 1 + a_end)
                is_new = any(row.strip() not in written for row in new[b:b_end])
                if is_new and rows[span] != old[a:a_end]:
                    return None
                rows[span] = [
                    row.removesuffix(row.lstrip()) + written.get(row.strip(), row.lstrip())
                    for row in new[b:b_end]
                ]
        text = "\n".join(rows)
        return None if "_py2_" in text and self._code.source.python2 else text

    def _piece_of(self, statement: Statement) -> Piece | None:
        is_top = statement.file == self._code.source.name and not statement.node.col_offset
        line = statement.node.lineno
        own = {each.node.lineno: each for each in self._code.outline.statements}.get(line)
        # The skeleton's statements have another file, and a class may have been merged with it.
        if not (is_top and own and own.name == statement.name):
            return None
        return next(each for each in self.all if each.first <= line <= each.last)

    def _can_share_a_process(self, graft: Graft) -> bool:
        """Looser than for marking, which has the last word on any edit."""
        nodes = [node for each in graft.statements for node in each.nodes]
        names = {getattr(node, "id", "") or getattr(node, "attr", "") for node in nodes}
        cleans_up = any(getattr(n, "finalbody", None) or isinstance(n, ast.With) for n in nodes)
        return not (cleans_up or self._code.modules or names & _LEAVES_A_TRACE)
