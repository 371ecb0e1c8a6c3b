"""What a model answer's source says about its inputs and its output."""

import ast
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from grader.model.wording import uncoloured
from grader.python.analysis.outline import Outline

#: In a template, a part that varies.
SLOT = "\0"
_PLACEHOLDER = re.compile(r"\{[^{}]*\}|%[-+ 0-9.]*[sdifr]")
_FILE_NAME = re.compile(r"\w[\w .-]*\.[a-zA-Z]\w{0,6}")
_SETS_A_FORM = re.compile(r"\.\d[fe%]|[:%]0\d|^,?0\d+d?$|0>\d")
#: More words than any one message has.
_IN_A_PASSAGE = 25


class Literals(NamedTuple):
    #: What it compares values with, or looks them up among.
    limits: Sequence[float]
    options: Sequence[str | int]
    #: The pieces of text that it searches for, splits at or replaces.
    fragments: Sequence[str]
    reads_numbers: bool
    reads_arguments: bool
    sets_a_form: bool
    #: It has a set, and never sorts anything.
    leaves_order_open: bool


def literals_of(*outlines: Outline) -> Literals:
    nodes = [node for outline in outlines for node in outline.nodes]
    named = {
        target.id: node.value
        for node in nodes
        if isinstance(node, ast.Assign)
        for target in node.targets
        if isinstance(target, ast.Name)
    }

    def values(tops: Iterable[ast.AST]) -> list[object]:
        """The constants within `tops`, and those that their variables are set to."""
        inner = [each for top in tops for each in ast.walk(top)]
        names = dict.fromkeys(each.id for each in inner if isinstance(each, ast.Name))
        fixed = (named[n] for n in names if n in named and not isinstance(named[n], ast.Call))
        inner += [each for top in fixed for each in ast.walk(top)]
        return list(dict.fromkeys(each.value for each in inner if isinstance(each, ast.Constant)))

    comparisons = [
        each for each in nodes if isinstance(each, ast.Compare) and "__name__" not in ast.dump(each)
    ]
    matches: list[ast.AST] = [
        each
        for each in comparisons
        if isinstance(each.ops[0], ast.Eq | ast.NotEq | ast.In | ast.NotIn)
    ]
    matches += [each for each in nodes if isinstance(each, ast.MatchValue)]
    matches += [key for each in nodes if isinstance(each, ast.Dict) for key in each.keys if key]
    lists = (each for each in nodes if isinstance(each, ast.List | ast.Tuple | ast.Set))
    tables = [each for each in lists if not _holds_phrases(each.elts)]
    methods = [
        argument
        for each in nodes
        if isinstance(each, ast.Call) and isinstance(each.func, ast.Attribute)
        if each.func.attr not in ("format", "write", "choice")
        for argument in each.args
    ]
    mentioned = {getattr(each, "id", None) or getattr(each, "attr", None) for each in nodes}
    texts = [n.value for n in nodes if isinstance(n, ast.Constant) and isinstance(n.value, str)]
    options = [*values(matches), *(each for each in values(tables) if isinstance(each, str))]
    has_a_set = "set" in mentioned or any(isinstance(each, ast.SetComp) for each in nodes)
    return Literals(
        limits=[
            v for v in values(comparisons) if isinstance(v, int | float) and type(v) is not bool
        ],
        options=[
            each
            for each in dict.fromkeys(options)
            if type(each) is int or (isinstance(each, str) and _could_be_typed(each))
        ],
        fragments=[
            piece
            for each in values([*methods, *matches])
            if isinstance(each, str)
            for piece in dict.fromkeys(
                [each, *re.findall(r"[^\W_]{2,}", re.sub(r"\\.", " ", each))]
            )
            if _could_be_typed(piece)
        ],
        reads_numbers=not mentioned.isdisjoint(["int", "float", "eval", "Decimal", "strptime"]),
        reads_arguments=not mentioned.isdisjoint(["argv", "argparse", "ArgumentParser"]),
        sets_a_form=not mentioned.isdisjoint(["zfill", "strftime"])
        or any(map(_SETS_A_FORM.search, texts)),
        leaves_order_open=has_a_set and mentioned.isdisjoint(["sort", "sorted"]),
    )


def _holds_phrases(items: Sequence[ast.expr]) -> bool:
    """Such a list is there to be shown, unless something is compared with it."""
    texts = [str(each.value).strip() for each in items if isinstance(each, ast.Constant)]
    return 2 * sum(" " in text for text in texts) > len(items) > 3


def _could_be_typed(text: str) -> bool:
    return bool(text.strip()) and text.isprintable() and len(text) <= 40


def stored_texts(outline: Outline) -> list[str]:
    """The strings in its tables, and any passage that it keeps in a variable."""
    tables = [n for n in outline.nodes if isinstance(n, ast.List | ast.Tuple | ast.Set | ast.Dict)]
    items = [getattr(each, "value", None) for n in tables for each in ast.iter_child_nodes(n)]
    kept = [getattr(n.value, "value", None) for n in outline.nodes if isinstance(n, ast.Assign)]
    passages = [each for each in kept if isinstance(each, str) and each.split()[_IN_A_PASSAGE:]]
    return [each for each in items if isinstance(each, str)] + passages


def file_names(outline: Outline) -> list[str]:
    """The names of the files that it may save, if it opens any."""
    mentioned = {getattr(each, "id", None) or getattr(each, "attr", None) for each in outline.nodes}
    if mentioned.isdisjoint(["open", "connect", "write_text", "write_bytes"]):
        return []
    texts = (each.value for each in outline.nodes if isinstance(each, ast.Constant))
    return [n for n in dict.fromkeys(texts) if isinstance(n, str) and _FILE_NAME.fullmatch(n)]


def templates_in(nodes: Sequence[ast.AST]) -> set[str]:
    """Every line of text that the source could show."""
    built = ast.Constant | ast.JoinedStr | ast.BinOp | ast.Call
    # Without words, a piece of text is as likely to be part of a result as its frame.
    texts = [_text(node) for node in nodes if isinstance(node, built)]
    texts = [text for text in texts if re.search(r"[^\W\d_]", text) or SLOT not in text]
    texts += [_text(node) for node in nodes if isinstance(node, ast.JoinedStr)]
    texts += [text for node in nodes for text in _printed(node)]
    lines = {"True", "False"} | {line.strip() for text in texts for line in text.split("\n")}
    return {line for line in lines if line.replace(SLOT, "").strip() or line.count(SLOT) > 1}


def loose_sentences(outline: Outline) -> set[str]:
    """The strings of several words that are given to a variable, returned, or chosen between."""
    held = [each.value for each in outline.nodes if isinstance(each, ast.Assign | ast.Return)]
    held += [
        n for each in outline.nodes if isinstance(each, ast.IfExp) for n in (each.body, each.orelse)
    ]
    texts = (_text(each).strip() for each in held if isinstance(each, ast.Constant))
    return {text for text in texts if re.search(r"[^\W\d_] [^\W\d_]", text) and "\n" not in text}


def picture_lines(outline: Outline) -> set[str]:
    """The lines of each string that is a drawing: several lines, mostly not words or digits."""
    found: set[str] = set()
    for text in (each.value for each in outline.nodes if isinstance(each, ast.Constant)):
        lines = [n.strip() for n in text.split("\n") if n.strip()] if isinstance(text, str) else []
        marks = "".join(lines).replace(" ", "")
        letters = len("".join(re.findall(r"[^\W_]{3,}|\d", " ".join(lines))))
        if len(lines) > 1 and 2 * letters < len(marks) and not marks.isalnum():
            found.update(line for line in lines if not re.search(r"[^\W\d_]{3} [^\W\d_]", line))
    return found


def acknowledgements(outline: Outline) -> set[str]:
    """The lines that are shown by a branch which also changes something."""
    blocks = (each for n in outline.nodes if isinstance(n, ast.If) for each in (n.body, n.orelse))
    found = set()
    for block in blocks:
        calls = [each.value for each in block if isinstance(each, ast.Expr)]
        changes = any(isinstance(each, ast.AugAssign | ast.Delete) for each in block) or any(
            isinstance(getattr(each, "func", None), ast.Attribute) for each in calls
        )
        found |= {text.strip() for each in calls if changes for text in _printed(each)}
    return found


def _printed(node: ast.AST) -> Iterator[str]:
    if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "print":
        between = next((_text(each.value) for each in node.keywords if each.arg == "sep"), " ")
        whole = between.join(map(_text, node.args))
        end = next((_text(each.value) for each in node.keywords if each.arg == "end"), "\n")
        if "\n" in end:
            yield whole + end
        elif any(map(str.isalpha, whole)):
            yield re.sub(f"{SLOT}+", SLOT, whole + end + SLOT)


def _text(node: ast.AST) -> str:
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        return uncoloured(node.value)
    if isinstance(node, ast.FormattedValue) and isinstance(node.value, ast.Constant):
        # A heading that is only padded, as by f"{'Name':<10}".
        padding = _text(node.format_spec) if node.format_spec else ""
        is_padded_text = isinstance(node.value.value, str) and re.fullmatch(
            r"(.?[<^>])?\d{0,3}", padding
        )
        return format(node.value.value, padding) if is_padded_text else SLOT
    if isinstance(node, ast.JoinedStr):
        return re.sub(f"{SLOT}+", SLOT, "".join(map(_text, node.values)))
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add):
        return re.sub(f"{SLOT}+", SLOT, _text(node.left) + _text(node.right))
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mod):
        return _PLACEHOLDER.sub(SLOT, _text(node.left))
    if isinstance(node, ast.Call) and getattr(node.func, "attr", "") == "format":
        return _PLACEHOLDER.sub(SLOT, _text(getattr(node.func, "value", node)))
    return SLOT
