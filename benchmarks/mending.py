"""Puts one slip at a time into right answers, and counts how many are mended.

    python benchmarks/mending.py [--each N] [--seed N] [FOLDER PAPER]...

With no folder it takes the programs in answers/. A slip counts only if it costs something, and is
mended if each question that it touches then loses one mark and its screen captures, and no more.
"""

import argparse
import ast
import io
import keyword
import sys
import tempfile
import time
import tokenize
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random

from grader.model.result import QuestionResult, StudentResult
from grader.results import work

FEWEST_MENDED = 0.95
PAPERS = {
    "guess": "comp1-2017",
    "sarrum": "comp1-2017",
    "match": "comp1-2010",
    "noughts": "comp1-2010",
}

Swap = tuple[int, int, str]


class Program:
    """Read with the standard library alone, so that nothing is shared with the mender."""

    def __init__(self, text: str) -> None:
        self.text, self.nodes = text, list(ast.walk(ast.parse(text)))
        self._rows = text.split("\n")
        self._starts = [0, 0]
        for row in self._rows:
            self._starts.append(self._starts[-1] + len(row) + 1)
        read = tokenize.generate_tokens(io.StringIO(text).readline)
        self.tokens = [
            (each, self._starts[each.start[0]] + each.start[1])
            for each in read
            if each.string.strip()
        ]

    def span(self, node: ast.AST) -> tuple[int, int]:
        ends = ((node.lineno, node.col_offset), (node.end_lineno, node.end_col_offset))
        a, b = (self._starts[n] + len(self._rows[n - 1].encode()[:at].decode()) for n, at in ends)
        return a, b

    def code(self, node: ast.AST) -> str:
        return self.text[slice(*self.span(node))]

    def row(self, node: ast.AST) -> tuple[int, int]:
        return self._starts[node.lineno], min(self._starts[node.end_lineno + 1], len(self.text))

    def every(self, *kinds: type) -> list:
        return [each for each in self.nodes if isinstance(each, kinds)]

    def words(self, words: str, change: Callable[[str], str]) -> Iterator[Swap]:
        for token, at in self.tokens:
            if token.string in words.split():
                yield at, at + len(token.string), change(token.string)

    def strings(self, change: Callable[[str], str]) -> Iterator[Swap]:
        for token, at in self.tokens:
            if token.type == tokenize.STRING and token.string[-3:] not in ('"""', "'''"):
                yield at, at + len(token.string), change(token.string)

    def reads(self, change: Callable[[str], str]) -> Iterator[Swap]:
        for name in self.every(ast.Name):
            if isinstance(name.ctx, ast.Load) and len(name.id) > 3 and self.code(name) == name.id:
                yield *self.span(name), change(name.id)

    def calls(self, *names: str) -> list[ast.Call]:
        return [each for each in self.every(ast.Call) if getattr(each.func, "id", "") in names]


def colon(p: Program) -> Iterator[Swap]:
    return (
        (at, at + 1, "")
        for t, at in p.tokens
        if t.string == ":" and p.text[at + 1 : at + 2] == "\n"
    )


def closing_bracket(p: Program) -> Iterator[Swap]:
    return p.words(") ]", lambda _: "")


def extra_bracket(p: Program) -> Iterator[Swap]:
    return p.words("( )", lambda word: word * 2)


def closing_quote(p: Program) -> Iterator[Swap]:
    return p.strings(lambda text: text[:-1])


def opening_quote(p: Program) -> Iterator[Swap]:
    return p.strings(lambda text: text.replace(text[-1], "", 1))


def smart_quotes(p: Program) -> Iterator[Swap]:
    pairs = {'"': "\u201c\u201d", "'": "\u2018\u2019"}
    return p.strings(lambda t: t[:-1].replace(t[-1], pairs[t[-1]][0], 1) + pairs[t[-1]][1])


def one_equals(p: Program) -> Iterator[Swap]:
    tests = [p.span(each.test) for each in p.every(ast.If, ast.While)]
    return (s for s in p.words("==", lambda _: "=") if any(a <= s[0] < b for a, b in tests))


def indentation(p: Program) -> Iterator[Swap]:
    for each in p.every(ast.stmt):
        start, first = p.row(each)[0], p.span(each)[0]
        if not (indent := p.text[start:first]).strip():
            for new in (indent + " ", indent + "    ", indent[:-1], indent[:-4]):
                if not parses(p.text[:start] + new + p.text[first:]):
                    yield start, first, new


def else_if(p: Program) -> Iterator[Swap]:
    return p.words("elif", lambda _: "else if")


def capital_keyword(p: Program) -> Iterator[Swap]:
    return p.words("while if for else elif def return import and or break", str.capitalize)


def plus_plus(p: Program) -> Iterator[Swap]:
    for each in p.every(ast.AugAssign):
        if p.code(each).endswith(("+= 1", "-= 1")):
            yield *p.span(each), p.code(each.target) + p.code(each)[-4] * 2


def empty_block(p: Program) -> Iterator[Swap]:
    for each in p.every(ast.Pass):
        yield *p.span(each), ""
    for each in p.every(ast.If):
        if not each.orelse and p.code(each).startswith("if") and p.text.endswith("\n"):
            start, end = p.row(each)
            yield end, end, p.text[start : p.span(each)[0]] + "else:\n"


def merge_markers(p: Program) -> Iterator[Swap]:
    for each in p.every(ast.Assign):
        row = p.text[slice(*p.row(each))].rstrip("\n")
        yield *p.row(each), f"<<<<<<< HEAD\n{row}\n=======\n{row}  # again\n>>>>>>> main\n"


def misspelt_name(p: Program) -> Iterator[Swap]:
    yield from p.reads(lambda name: name[:1] + name[2:])
    yield from p.reads(lambda name: name[:-2] + name[-1] + name[-2])


def wrong_case(p: Program) -> Iterator[Swap]:
    yield from p.reads(lambda name: name[0].swapcase() + name[1:])
    yield from p.words("True False", str.lower)


def never_set(p: Program) -> Iterator[Swap]:
    for block in (each.body for each in p.every(ast.Module, ast.FunctionDef)):
        for each in block:
            if (
                len(getattr(each, "targets", ())) == 1
                and isinstance(each, ast.Assign)
                and p.code(each.value)
                in (
                    "0",
                    '""',
                    "''",
                    "[]",
                    "False",
                )
            ):
                yield *p.row(each), ""


def missing_int(p: Program) -> Iterator[Swap]:
    for each in p.calls("int", "float"):
        if len(each.args) == 1 and p.code(each.args[0]).startswith("input("):
            yield *p.span(each), p.code(each.args[0])


def missing_str(p: Program) -> Iterator[Swap]:
    for each in p.calls("str"):
        if each.args and isinstance(each.args[0], ast.Name | ast.Call | ast.Subscript):
            yield *p.span(each), p.code(each.args[0])


def missing_return(p: Program) -> Iterator[Swap]:
    for each in p.every(ast.FunctionDef):
        if isinstance(last := each.body[-1], ast.Return) and last.value:
            yield *p.span(last), p.code(last.value)
            if isinstance(last.value, ast.Name) and len(each.body) > 1:
                yield *p.row(last), ""


def wrong_brackets(p: Program) -> Iterator[Swap]:
    for each in p.every(ast.Subscript):
        if not isinstance(each.slice, ast.Slice):
            yield *p.span(each), f"{p.code(each.value)}({p.code(each.slice)})"
    for each in p.every(ast.Call):
        if len(each.args) == 1 and not each.keywords:
            yield *p.span(each), f"{p.code(each.func)}[{p.code(each.args[0])}]"


def main_never_called(p: Program) -> Iterator[Swap]:
    last = p.nodes[0].body[-1]
    call = last.body[0] if isinstance(last, ast.If) and len(last.body) == 1 else last
    if p.code(call) == "main()":
        yield *p.row(last), ""
        yield *p.span(call), "main"


SLIPS = [
    *(colon, closing_bracket, extra_bracket, closing_quote, opening_quote, smart_quotes),
    *(one_equals, indentation, else_if, capital_keyword, plus_plus, empty_block, merge_markers),
    *(misspelt_name, wrong_case, never_set, missing_int, missing_str, missing_return),
    *(wrong_brackets, main_never_called),
]


def parses(text: str) -> bool:
    try:
        compile(text, "<answer>", "exec")
    except SyntaxError:
        return False
    return True


def marked(texts: list[str], name: str, paper: str) -> list[StudentResult]:
    with tempfile.TemporaryDirectory() as folder:
        for at, text in enumerate([*texts, *texts[:1]]):  # two make a class
            Path(folder, f"s{at:05}").mkdir()
            Path(folder, f"s{at:05}", f"{name}.py").write_text(text, encoding="utf-8")
        request = work.Request(paths=[Path(folder)], paper=paper, fixes=False)
        students = work.mark(request).students if texts else ()
    return sorted(students, key=lambda each: each.name)[: len(texts)]


def right_answers(files: list[Path], name: str, paper: str) -> list[tuple[Program, StudentResult]]:
    """Those that lose nothing but the marks for looks."""
    texts = [each.read_text(encoding="utf-8-sig", errors="replace") for each in files]
    texts = [each for each in dict.fromkeys(texts) if parses(each) and "raw_input" not in each]
    return [
        (Program(text), student)
        for text, student in zip(texts, marked(texts, name, paper), strict=True)
        if all(
            point.outcome == "earned" or point.id.endswith((".wording", ".format", ".written"))
            for question in student.questions
            if question.status != "not submitted"
            for point in question.points
        )
    ]


def is_mended(before: QuestionResult, after: QuestionResult) -> bool:
    captures = sum(each.marks for each in before.points if each.is_exam_capture)
    # A syntax error in no question's part is charged for, though nothing needs mending.
    is_charged = sum(each.charge for each in after.points) == 1
    is_charged = is_charged and after.to_review == before.to_review
    return is_charged and before.marks - captures - 1 <= after.marks < before.marks


def measure(files: list[Path], name: str, paper: str, options: argparse.Namespace) -> Counter:
    chance = Random(options.seed)
    answers = right_answers(chance.sample(files, min(len(files), options.answers)), name, paper)
    cases = []
    for slip in SLIPS:
        found = [(each, before, list(slip(each))) for each, before in answers]
        found = [each for each in found if each[2]]
        for program, before, swaps in chance.sample(found, min(len(found), options.each)):
            start, end, new = chance.choice(swaps)
            text = program.text[:start] + new + program.text[end:]
            if not (keyword.iskeyword(new) and parses(text)):
                cases.append((slip.__name__, before, text, text.count("\n", 0, start) + 1))
    tally: Counter = Counter()
    results = marked([text for _, _, text, _ in cases], name, paper)
    for (kind, before, text, line), after in zip(cases, results, strict=True):
        pairs = zip(before.questions, after.questions, strict=True)
        if touched := [(a, b) for a, b in pairs if a.marks != b.marks or b.mistakes]:
            mended = all(is_mended(*pair) for pair in touched)
            tally.update([(kind, mended)])
            if not mended:
                marks = [(a.marks, b.marks, b.to_review) for a, b in touched]
                row = text.split("\n")[line - 1].strip()
                print(f"not mended: {name}, {kind}, line {line}: {row[:70]!r} {marks}", flush=True)
                if options.keep:
                    Path(options.keep, f"{name}-{kind}-{line}.py").write_text(
                        text, encoding="utf-8"
                    )
    return tally


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", help="a folder named as its program is, then its paper")
    parser.add_argument("--each", type=int, default=2, help="slips of each kind for each program")
    parser.add_argument("--answers", type=int, default=10, help="answers read for each program")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--keep", help="a folder for the programs that were not mended")
    options, here, began = parser.parse_args(), Path(__file__).parent, time.monotonic()
    sets = [
        (sorted(Path(folder).rglob("*.py")), Path(folder).name, paper)
        for folder, paper in zip(options.sets[::2], options.sets[1::2], strict=True)
    ] or [(sorted(here.glob(f"answers/*/{n}/*.py")), n, paper) for n, paper in PAPERS.items()]
    tally = sum((measure(*each, options) for each in sets), Counter())
    for kind in (each.__name__ for each in SLIPS):
        print(f"{kind:20}{tally[kind, True]:5} of {tally[kind, True] + tally[kind, False]}")
    mended = sum(count for (_, is_right), count in tally.items() if is_right)
    share = mended / tally.total()
    print(f"{mended} of {tally.total()} mended ({share:.1%}), in {time.monotonic() - began:.0f} s")
    if share < FEWEST_MENDED:
        sys.exit(f"That is under {FEWEST_MENDED:.0%}.")


if __name__ == "__main__":
    main()
