"""The size and depth of source that we take, so that no file can stall or crash the grader."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from grader.python.source.text import SourceProblem

if TYPE_CHECKING:
    import ast

MOST_BYTES = 500_000
#: Not counting comments and plain strings. Compiling some statements takes quadratic time.
LONGEST_STATEMENT = 50_000
#: Levels of the syntax tree. Later stages walk it by recursion.
DEEPEST_NESTING = 200
_MOST_COMPILED_NODES = 1_000_000

# Programs within these are far from every limit, and are spared a second parse.
_ORDINARY_STATEMENT = 250
_ORDINARY_ELIFS = 60

_COMMENT_OR_STRING = re.compile(
    r"""#.*|'''(?:[^'\\]+|\\[\s\S]|'(?!''))*'{0,3}|\"\"\"(?:[^"\\]+|\\[\s\S]|"(?!""))*"{0,3}"""
    r"""|'(?:[^'\\\n]+|\\[\s\S])*'?|"(?:[^"\\\n]+|\\[\s\S])*"?"""
)


class TooComplexError(Exception):
    def __init__(self, fault: str = "is nested too deeply", line: int | None = None) -> None:
        self.fault, self.line = fault, line

    def problem(self, name: str) -> SourceProblem:
        place = f"Line {self.line} of {name}" if self.line else f"The code in {name}"
        advice = "Split it into shorter steps, or use a loop or a subroutine."
        return SourceProblem("too complex", f"{place} {self.fault}.", advice, self.line)


def too_big(name: str) -> SourceProblem:
    return SourceProblem(
        "too big",
        f"{name} is too big to mark: the limit is {MOST_BYTES:,} bytes.",
        "Hand in just the program, without pasted output or data.",
    )


def check_shape(text: str) -> None:
    """Raise TooComplexError if `text` is past a limit. It may raise SyntaxError instead."""
    code = _COMMENT_OR_STRING.sub(_squeezed, text)
    longest = max(_statement_lengths(code), default=0)
    if longest > LONGEST_STATEMENT:
        raise TooComplexError(f"has a statement of more than {LONGEST_STATEMENT:,} characters")
    if longest > _ORDINARY_STATEMENT or code.count("elif") > _ORDINARY_ELIFS or "finally" in code:
        import ast

        size, _ = _compiled_size(ast.parse(text, "<program>"), 0, None)
        if size > _MOST_COMPILED_NODES:
            raise TooComplexError


def _squeezed(match: re.Match[str]) -> str:
    if match[0].startswith("#"):
        return ""
    prefix = match.string[max(match.start() - 2, 0) : match.start()]
    return "s" * len(match[0]) if "f" in prefix.lower() else "s"  # an f-string holds code


def _statement_lengths(code: str) -> Iterator[int]:
    """A statement left open is not counted: it is a syntax error, which is quick to find."""
    length = depth = 0
    for line in code.split("\n"):
        length += len(line.strip())
        depth += sum(map(line.count, "([{")) - sum(map(line.count, ")]}"))
        if depth <= 0 and not line.endswith("\\"):
            yield length
            length = depth = 0


def _compiled_size(node: "ast.AST", depth: int, line: int | None) -> tuple[int, int]:
    """How many nodes the compiler will visit under `node`, and how many of them jump out."""
    import ast

    line = getattr(node, "lineno", line)
    if depth > DEEPEST_NESTING:
        raise TooComplexError(f"is nested more than {DEEPEST_NESTING} levels deep", line)
    size, jumps, final_size = 1, int(isinstance(node, ast.Return | ast.Break | ast.Continue)), 0
    final = set(getattr(node, "finalbody", ()))
    for child in ast.iter_child_nodes(node):
        child_size, child_jumps = _compiled_size(child, depth + 1, line)
        size, jumps = size + child_size, jumps + child_jumps
        if child in final:
            final_size += child_size
    # A `finally` block is copied for each way out, so nested ones grow exponentially.
    return size + final_size * (jumps + 1), jumps
