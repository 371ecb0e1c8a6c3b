"""Builds a program from a student's definitions and the clean skeleton's."""

import ast
import copy
from collections.abc import Collection, Iterable, Mapping

from grader.model.wording import identifier
from grader.python.analysis.outline import Definition, Outline, Statement, parameters
from grader.python.signatures import argument_sources, bridge
from grader.sandbox.job import SKELETON_LINES

_DIALOGUE = frozenset(["input", "raw_input", "print", "exit", "quit", "__name__"])
_PAPER = "<paper>"


class Graft:
    """Statements to run in order. Lifted ones may fail without ending the run."""

    def __init__(self, statements: Iterable[Statement], lifted: Iterable[Statement] = ()) -> None:
        self.statements, self.lifted = list(statements), set(lifted)

    def text(self) -> str:
        return "\n\n".join(ast.unparse(each.node) for each in self.statements) + "\n"


class Grafter:
    """Grafts between one student's program and one paper's skeleton and reference."""

    def __init__(
        self, student: Outline, skeleton: Outline, reference: Outline, spellings: Mapping[str, str]
    ) -> None:
        """`spellings` has the student's name for each of the paper's definitions that they have."""
        self._student, self._skeleton, self._reference = student, skeleton, reference
        self._spellings = spellings
        self._paper_names = {spelt: name for name, spelt in spellings.items()}

    def into_skeleton(self, changes: Collection[str], borrowed: Collection[str] = ()) -> Graft:
        """The skeleton, with the student's `changes` and the reference's `borrowed`."""
        own = self._own([*changes, *(name for name in borrowed if "." in name)], changes, borrowed)
        statements = self._skeleton.statements
        opening = max((index + 1 for index, each in enumerate(statements) if each.name), default=0)
        lent = self._lent(borrowed, self._reference)
        heirs = _heirs(statements[:opening], [*lent, *own])
        return Graft([*statements[:opening], *lent, *own, *heirs, *statements[opening:]], own)

    def library(self, called: Collection[str], changes: Collection[str] | None) -> Graft:
        """Definitions only: the student's `changes`, or with None all of theirs that are needed."""
        own = self._own([*called, *(changes or ())], changes)
        wanted = {name for each in own for name in each.reads} | set(called)
        base = needed_for(self._skeleton, wanted)
        statements = [*base, *own, *_heirs(base, own)]
        return Graft(statements, statements)

    def around_main(self, reset: Collection[str], borrowed: Collection[str]) -> Graft:
        """The student's whole program, but for `reset` and `borrowed`, which are the paper's."""
        replacements: dict[str, tuple[str, Outline]] = {}
        for name in (*reset, *borrowed):
            in_skeleton = name in self._skeleton.definitions and name not in borrowed
            model = self._skeleton if in_skeleton else self._reference
            if name in model.definitions:
                replacements[self._spellings.get(name, name)] = name, model
        ours = self._student.definitions
        replacements = {
            spelt: (name, model)
            for spelt, (name, model) in replacements.items()
            if spelt not in ours or argument_sources(name, model, spelt, self._student) is None
        }
        lent: list[Statement] = []
        for spelt, (name, model) in replacements.items():
            if "." not in name:
                lent += [*self._lent([name], model), *_statements(f"{spelt} = {name}")]
        kept = [
            self._with_methods(each, replacements)
            for each in self._student.statements
            if each.name not in replacements
        ]
        return Graft([*lent, *kept], lent)

    def _lent(self, names: Collection[str], model: Outline) -> list[Statement]:
        """The paper's definitions, with whatever they need that the skeleton does not supply."""
        tops = {name for name in names if "." not in name}
        return [
            Statement(each.node, _PAPER)
            for each in needed_for(model, tops)
            if each.name in tops or each.name not in self._skeleton.definitions
        ]

    def _own(
        self, roots: Iterable[str], changes: Collection[str] | None, borrowed: Collection[str] = ()
    ) -> list[Statement]:
        """The student's statements that `roots` need, then those that tie them to the skeleton."""
        student = self._student
        changed = None if changes is None else {name.partition(".")[0] for name in changes}
        if changed is not None:
            changed |= {name.partition(".")[0] for name in borrowed if "." in name}
        queue = [self._spellings.get(top, top) for top in (n.partition(".")[0] for n in roots)]
        chosen: dict[Statement, Statement] = {}
        aliases, bridges, seen = [], [], set()
        while queue:
            spelt = queue.pop()
            if spelt in seen:
                continue
            seen.add(spelt)
            name = self._paper_names.get(spelt)
            if name and (name in borrowed or self._skeleton_serves(name, spelt, changed)):
                aliases += _statements(f"{spelt} = {name}" if spelt != name else "")
                continue
            for each in _sources_of(student, spelt):
                chosen[each] = self._merged(each, name, changes, borrowed) if name else each
                queue += sorted(chosen[each].reads)
            if name and spelt in student.definitions:
                model = self._skeleton if name in self._skeleton.definitions else self._reference
                text, needed = bridge(name, model, spelt, student)
                bridges += _statements(text)
                queue += sorted(needed)
        stars = [each for each in student.statements if "*" in each.sets and not each.name]
        ordered = sorted(chosen, key=lambda each: each.node.lineno)
        return [*stars, *aliases, *(chosen[each] for each in ordered), *bridges]

    def _skeleton_serves(self, name: str, spelt: str, changed: Collection[str] | None) -> bool:
        """Whether the skeleton's version can stand in for the student's."""
        if name not in self._skeleton.definitions or (changed and name in changed):
            return False
        if spelt not in self._student.definitions:
            return True
        same = argument_sources(name, self._skeleton, spelt, self._student) is None
        return same and changed is not None

    def _merged(
        self, own: Statement, name: str, changes: Collection[str] | None, borrowed: Collection[str]
    ) -> Statement:
        """A class with the skeleton's version of each method that the question leaves alone."""
        if not isinstance(own.node, ast.ClassDef) or (changes and name in changes):
            return own
        replacements = {}
        for method, node in self._skeleton.definitions.items():
            spelt = self._spellings.get(method, method)
            theirs = self._student.definitions.get(spelt)
            # The student's constructor is kept, because their methods may need what it sets.
            left_alone = changes is not None and method not in changes and node.name != "__init__"
            if method.startswith(f"{name}.") and (
                theirs is None or (left_alone and len(parameters(theirs)) == len(parameters(node)))
            ):
                replacements[spelt] = method, self._skeleton
        for method in (each for each in borrowed if each.startswith(f"{name}.")):
            replacements[self._spellings.get(method, method)] = method, self._reference
        return self._with_methods(own, replacements)

    def _with_methods(
        self, own: Statement, replacements: Mapping[str, tuple[str, Outline]]
    ) -> Statement:
        """`own`, in which the paper's methods replace the student's."""
        methods = [spelt for spelt in replacements if own.name and spelt.startswith(f"{own.name}.")]
        if not isinstance(own.node, ast.ClassDef) or not methods:
            return own
        node = copy.copy(own.node)
        replaced = [self._student.definitions.get(spelt) for spelt in methods]
        node.body = [member for member in node.body if member not in replaced]
        for spelt in methods:
            name, model = replacements[spelt]
            method = ast.increment_lineno(copy.deepcopy(model.definitions[name]), SKELETON_LINES)
            node.body.append(method)
            if (own_name := spelt.partition(".")[2]) != method.name:
                node.body += ast.parse(f"{own_name} = {method.name}").body
        return Statement(node, own.file)


def _statements(text: str) -> list[Statement]:
    return [Statement(node, _PAPER) for node in ast.parse(text).body]


def _heirs(skeleton: list[Statement], grafted: list[Statement]) -> list[Statement]:
    """The skeleton's subclasses of a replaced class, which must be made again to inherit it."""
    replaced = {each.name for each in grafted if each.name}
    changed, heirs = set(replaced), []
    for each in skeleton:
        bases = {getattr(base, "id", "") for base in getattr(each.node, "bases", ())}
        if bases & changed and each.name not in replaced:
            changed.add(each.name)
            heirs.append(each)
    return heirs


def needed_for(outline: Outline, names: Iterable[str]) -> list[Statement]:
    """The statements that define `names`, and all that those need, in the program's order."""
    queue, found = list(names), set()
    for name in queue:
        for each in _sources_of(outline, name):
            found.add(each)
            queue += [read for read in each.reads if read not in queue]
    return sorted(found, key=lambda each: each.node.lineno)


def _sources_of(outline: Outline, name: str) -> list[Statement]:
    """The statements that give a global name its value, without starting the program."""
    setters = [each for each in outline.statements if name in each.sets]
    if name in outline.definitions:
        return [each for each in setters if each.name]
    quiet = [each for each in setters if not _talks(outline, each)]
    return quiet or _first_plain_assignment(outline, name, setters)


def _talks(outline: Outline, statement: Statement) -> bool:
    """Whether running it could start the program's dialogue."""
    reads = set(statement.reads)
    while (
        more := {read for each in outline.statements if each.name in reads for read in each.reads}
        - reads
    ):
        reads |= more
    # Python 2's built-ins are reached through names of their own.
    talking = any(read in _DIALOGUE or identifier(read).endswith("input") for read in reads)
    return talking or isinstance(statement.node, ast.While)


def _first_plain_assignment(
    outline: Outline, name: str, setters: list[Statement]
) -> list[Statement]:
    """For a global that is first set inside the main block or another subroutine."""
    declaring = [
        each
        for each in outline.statements
        if isinstance(each.node, Definition)
        and name in each.reads
        and name in each.globals_declared
    ]
    for holder in (*setters, *declaring):
        inner = [node for node in ast.walk(holder.node) if isinstance(node, _PLAIN)]
        for node in sorted(inner, key=lambda node: node.lineno):
            lifted = Statement(node, holder.file)
            if name in lifted.sets and not _talks(outline, lifted):
                return [lifted]
    return []


_PLAIN = ast.Assign | ast.AnnAssign | ast.Import | ast.ImportFrom | ast.FunctionDef
