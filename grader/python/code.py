"""The code of one program to be marked, and the forms in which it can be run."""

import ast
import hashlib
import re
from collections.abc import Collection, Iterable, Mapping
from functools import cached_property
from typing import NamedTuple

from grader.model.paper import MAIN_BLOCK, Program, Question
from grader.model.result import Place
from grader.model.transcript import Ending
from grader.model.wording import identifier, printable
from grader.python.analysis import facts
from grader.python.analysis.constructs import line_using
from grader.python.analysis.literals import literals_of
from grader.python.analysis.outline import Outline, Statement, compiled
from grader.python.grafting import Graft, Grafter
from grader.python.source.reading import source_from_bytes
from grader.python.source.text import SourceProblem, SourceText
from grader.sandbox.job import Build, Part


class Isolation(NamedTuple):
    """Which parts of a program are the student's, and which are the paper's."""

    #: The student's definitions to put in the skeleton, or None to keep their main block.
    own: tuple[str, ...] | None
    #: Taken from the skeleton, and from the reference.
    reset: tuple[str, ...] = ()
    borrowed: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return " | ".join(", ".join(each or ()) for each in self)


class PaperCode:
    """A paper's reference and skeleton for one program, parsed once."""

    def __init__(self, program: Program, questions: Iterable[Question]) -> None:
        self.program = program
        points = [point for each in questions for point in each.points]
        self.is_pinned = any(script.pins for each in points for script in each.scripts)
        #: The subroutines that a question asks for by name.
        self.asked_for = {name for each in points for name in each.defines}

    @cached_property
    def reference(self) -> Outline:
        return Outline(source_from_bytes(self.program.reference.encode(), "<reference>"))

    @cached_property
    def skeleton(self) -> Outline:
        return Outline(source_from_bytes((self.program.skeleton or "").encode(), "<skeleton>"))

    def strings(self) -> list[str]:
        """Those of the parts that isolation may put into a student's program."""
        return facts.strings(self.skeleton) + facts.strings(self.reference)

    @cached_property
    def definitions(self) -> dict[str, Outline]:
        """Where each of the paper's definitions is first given."""
        return {name: each for each in (self.reference, self.skeleton) for name in each.definitions}


class Code:
    def __init__(
        self, source: SourceText, paper: PaperCode, files: Mapping[str, bytes] | None = None
    ) -> None:
        """`files` are the student's others. The paper's data files win any clash."""
        self.source, self.paper = source, paper
        self._files = {**(files or {}), **paper.program.data}
        self._own_files = (files or {}).keys() - paper.program.data.keys()
        self._builds: dict[object, Build] = {}

    def with_source(self, source: SourceText) -> "Code":
        return Code(source, self.paper, {name: self._files[name] for name in self._own_files})

    @cached_property
    def outline(self) -> Outline:
        return Outline(self.source)

    @property
    def is_blank(self) -> bool:
        return not (self.source.problem or self.outline.statements)

    @cached_property
    def digest(self) -> str:
        """Changes whenever the program does, or any file that it imports or names."""
        digest = hashlib.sha256(self.source.text.encode("utf-8", "replace"))
        outlines = (self.outline, *self.modules) if self._own_files else ()
        named = {text for each in outlines for text in (each.source.name, *facts.strings(each))}
        for name in sorted(named & self._own_files):
            digest.update(self._files[name])
        return digest.hexdigest()[:16]

    @cached_property
    def modules(self) -> list[Outline]:
        """The student's other Python files that the program imports, directly or not."""
        found = [self.outline]
        left = [name for name in self._files if name.endswith(".py")]
        for outline in found if left else ():
            imported = facts.imported_modules(outline)
            for name in [name for name in left if name.rpartition("/")[2][:-3] in imported]:
                left.remove(name)
                found.append(Outline(source_from_bytes(self._files[name], name)))
        return found[1:]

    @cached_property
    def spellings(self) -> dict[str, str]:
        """The student's name for each of the paper's definitions that they have."""
        outline, wanted = self.outline, self.paper.definitions
        found = {name: spelt for name in wanted if (spelt := outline.spelling(name))}
        known = {identifier(name) for name in wanted}
        if all(identifier(name) in known for name in outline.definitions):
            return found
        for name in (name for name in wanted if name not in found):
            if other := facts.renamed(outline, name, wanted[name].definitions[name], known):
                found[name] = other
                known.add(identifier(other))
        # With no skeleton, whatever else the student has written is there to answer the question.
        absent = [name for name in wanted if name in self.paper.asked_for and name not in found]
        for name in absent if len(absent) == 1 and not self.paper.program.skeleton else ():
            if other := facts.only_candidate(outline, wanted[name].definitions[name], known):
                found[name] = other
        return found

    @cached_property
    def grafter(self) -> Grafter:
        return Grafter(self.outline, self.paper.skeleton, self.paper.reference, self.spellings)

    def build(self, isolation: Isolation | None = None) -> Build:
        """With no isolation, the file as submitted, which must have no `problem`."""
        if isolation not in self._builds:
            self._builds[isolation] = (
                self._build(self.graft(isolation)) if isolation else self._as_submitted()
            )
        return self._builds[isolation]

    def _as_submitted(self) -> Build:
        statements = self.outline.statements
        # A pin takes hold between statements, so a pinned run has them one at a time.
        if self.paper.is_pinned:
            return self._build(Graft(statements))
        code = compiled([each.node for each in statements], self.source.name)
        return self.packed([Part(code)], statements)

    def graft(self, isolation: Isolation) -> Graft:
        if isolation.own is not None:
            return self.grafter.into_skeleton(isolation.own, isolation.borrowed)
        return self.grafter.around_main(isolation.reset, isolation.borrowed)

    def library(self, called: Collection[str], changes: Collection[str] | None) -> Build:
        key = (frozenset(called), changes and frozenset(changes))
        if key not in self._builds:
            self._builds[key] = self._build(self.grafter.library(called, changes))
        return self._builds[key]

    def _build(self, graft: Graft) -> Build:
        parts = [Part(each.code, each in graft.lifted) for each in graft.statements if each.code]
        return self.packed(parts, graft.statements)

    def packed(self, parts: list[Part], statements: list[Statement]) -> Build:
        python2 = self.source.python2
        repeatable = not python2 and all(each.is_self_contained for each in statements)
        return Build(self.source.name, tuple(parts), self._files, python2, repeatable)

    def place(self, line: int | None, file: str = "") -> Place | None:
        text = self.source.text
        if file and file != self.source.name:
            text = self._files.get(file, b"").decode("utf-8", "replace")
        if not line or line < 1:
            return None
        code = "".join(text.split("\n")[line - 1 : line])
        return Place(printable(file or self.source.name), line, printable(code.strip()[:500]))

    def raises_on_purpose(self, ending: Ending) -> bool:
        """Whether a crash came from a `raise` statement."""
        place = self.place(ending.line, ending.file) if ending.kind == "crashed" else None
        return bool(place and re.search(r"(^|:\s*)raise\b", place.code))

    def loop_around(self, line: int) -> int:
        return facts.loop_around(self.outline, line)

    def lines_of(self, name: str) -> list[tuple[int, int]]:
        return facts.lines_of(self.outline, self.spellings.get(name, name))

    def has(self, name: str) -> bool:
        """Whether it has one of the paper's subroutines in any form, a lambda included."""
        outlines = (self.outline, *self.modules)
        return name in self.spellings or any(
            each.spelling(name) or facts.lines_of(each, name) for each in outlines
        )

    def strings(self) -> list[str]:
        return list(self._strings)

    @cached_property
    def _strings(self) -> list[str]:
        return [text for each in (self.outline, *self.modules) for text in facts.strings(each)]

    @cached_property
    def compared(self) -> list[str]:
        """The words and numbers that it could be testing an input for."""
        found = literals_of(self.outline, *self.modules)
        texts = map(str, (*found.options, *found.fragments))
        return list(dict.fromkeys(text for text in texts if " " not in text))

    def variables_in(self, changes: Collection[str]) -> set[str]:
        outline = self.outline
        spelt = [self.spellings.get(name, name) for name in changes]
        if not changes or any(name in outline.broken for name in spelt):
            return {name for each in (outline, *self.modules) for name in facts.variables(each)}
        # The main block counts too: the value may be read there and passed in.
        return facts.variables(outline, self.reached([*changes, MAIN_BLOCK]))

    def line_using(self, feature: str, changes: Collection[str]) -> int | None:
        """Where a name or a construct is used in `changes` or, with none, anywhere."""
        tops = self.reached(changes) if changes else [each.node for each in self.outline.statements]
        return line_using(feature, tops, self.outline)

    def nodes_in(self, changes: Collection[str]) -> list[ast.AST]:
        spans = [span for name in changes for span in self.lines_of(name)]
        nodes = self.outline.nodes
        return [n for n in nodes if any(a <= getattr(n, "lineno", 0) <= b for a, b in spans)]

    def reached(self, changes: Collection[str]) -> list[ast.AST]:
        outline, spelt = self.outline, [self.spellings.get(name, name) for name in changes]
        tops: list[ast.AST] = [outline.definitions[n] for n in spelt if n in outline.definitions]
        loose = [each for each in outline.statements if not each.name]
        tops += [each.node for each in loose if MAIN_BLOCK in changes or each.sets & set(spelt)]
        given = {identifier(name) for name in self.paper.skeleton.definitions}
        return facts.reached(outline, tops, given)

    def place_of(self, changes: Collection[str]) -> Place | None:
        """Where the first subroutine among `changes` begins."""
        spans = [span for name in changes if name != MAIN_BLOCK for span in self.lines_of(name)]
        return self.place(spans[0][0]) if spans else None

    def has_edited(self, changes: Collection[str]) -> bool | None:
        """None where the text cannot tell: the student began from another copy of the skeleton."""
        ours, theirs = self.paper.skeleton.definitions, self.outline.definitions
        if not set(changes) <= ours.keys():
            return None
        same = {
            name
            for name in ours
            if name in theirs and ast.dump(ours[name]) == ast.dump(theirs[name])
        }
        return None if 3 * len(same) < 2 * len(ours) else not same.issuperset(changes)

    def problem_in(self, changes: Collection[str]) -> SourceProblem | None:
        """The syntax error within `changes`, which need not be the first in the file."""
        problem = self.source.problem
        if problem is None or problem.kind != "syntax" or not changes:
            return problem
        lines = self.source.text.split("\n")
        for name in changes:
            is_broken = (
                self.spellings.get(name, "" if name == MAIN_BLOCK else name) in self.outline.broken
            )
            for first, last in self.lines_of(name):
                if first <= (problem.line or 0) <= last:
                    return problem
                if is_broken:
                    piece = "\n" * (first - 1) + "\n".join(lines[first - 1 : last])
                    own = source_from_bytes(piece.encode("utf-8", "replace"), self.source.name)
                    return own.problem if own.problem and "." not in name else problem
        return None


def as_importable(data: bytes, name: str) -> bytes:
    """A student's second Python file is read as forgivingly as their first."""
    if not name.lower().endswith(".py"):
        return data
    text = source_from_bytes(data, name).python3
    # It is UTF-8 from here on, whatever its coding line says.
    text = re.sub(r"\A((?:.*\n)??[ \t]*#.*?)coding(?=[:=])", r"\1", text)
    return text.encode("utf-8", "replace") or data
