"""Works out what a paper should watch, from a model answer's source and its runs."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from grader.compare.steps import Step, steps_of
from grader.compare.text import is_pattern
from grader.model.transcript import Transcript

_SLOT = "\0"
_PLACEHOLDER = re.compile(r"\{[^{}]*\}|%[-+ 0-9.]*[sdifr]")
_MENU_LINE = re.compile(r"\W*\w{1,2}\s?[.):\]-]\s*[^\W\d]")
_EDGE = " \t.,:;!?>=-"


def watch_list(nodes: Sequence[ast.AST], transcripts: Iterable[Transcript]) -> list[str]:
    """The prompts and messages, with `{}` for what varies. Banners and menus are left out."""
    templates = sorted(_templates(nodes), key=lambda text: (-len(text.replace(_SLOT, "")), text))
    patterns = {
        text: re.compile(".*".join(map(re.escape, text.split(_SLOT)))) for text in templates
    }
    steps = [(at, step) for each in transcripts for at, step in enumerate(steps_of(each))]
    places: dict[str, list[tuple[int, Step]]] = defaultdict(list)
    prompts: dict[str, None] = {}
    for at, step in steps:
        for line in filter(_says_something, step.lines):
            text = next((t for t in templates if patterns[t].fullmatch(line.strip())), _SLOT)
            if line == step.unfinished_line or (
                line.strip() == step.prompt and text.endswith((":", "?"))
            ):
                prompts[text] = None
            else:
                places[text].append((at, step))
    messages = [text for text in places if text not in prompts]
    endings = sum(not step.waits for _, step in steps)
    telling = [text for text in messages if not _is_decoration(text, places[text], endings)]
    labels = [_label(text, "*") for text in prompts if any(map(str.isalpha, text))]
    labels += [_label(text, "{}") for text in telling or messages]
    return list(dict.fromkeys(filter(None, labels)))


def labels_in(nodes: Sequence[ast.AST]) -> list[str]:
    """Every prompt and message that a program's source could give rise to."""
    return [_label(text, slot) for text in _templates(nodes) for slot in ("*", "{}")]


def _says_something(line: str) -> bool:
    return any(map(str.isalnum, line)) or (
        is_pattern(line.strip()) and not re.fullmatch(r"[-=_\s]*", line)
    )


def _is_decoration(text: str, places: list[tuple[int, Step]], endings: int) -> bool:
    if _SLOT in text:
        return False
    is_farewell = len(places) == endings and not any(step.waits for _, step in places)
    is_banner = any(at == 0 and step.waits for at, step in places)
    return (
        is_farewell or is_banner or bool(_MENU_LINE.match(text)) or not any(map(str.isalnum, text))
    )


def _label(text: str, slot: str) -> str:
    text = re.sub(rf"{_SLOT}(\s*{_SLOT})+", _SLOT, text.replace("*", " ").replace("{}", " "))
    if not any(map(str.isalnum, text)):
        return slot if _SLOT in text else ""
    return " ".join(text.split()).strip(_EDGE).replace(_SLOT, slot).strip("* ")


def _templates(nodes: Sequence[ast.AST]) -> set[str]:
    """Every line of text that the source could build."""
    texts = [text for node in nodes if isinstance(node, ast.expr) for text in _built(node)]
    for node in nodes:
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "print":
            between = next((_text(each.value) for each in node.keywords if each.arg == "sep"), " ")
            runs_on = any(each.arg == "end" for each in node.keywords)
            whole = between.join(map(_text, node.args))
            texts += [whole, whole + _SLOT] if runs_on else [whole]
    lines = {line.strip() for text in texts for line in text.split("\n")}
    return {line for line in lines if line.replace(_SLOT, "").strip()}


def _built(node: ast.expr) -> Iterator[str]:
    if isinstance(node, ast.Constant | ast.JoinedStr | ast.BinOp | ast.Call):
        yield _text(node)


def _text(node: ast.expr) -> str:
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        return node.value
    if isinstance(node, ast.JoinedStr):
        return "".join(map(_text, node.values))
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add):
        return _text(node.left) + _text(node.right)
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mod):
        return _PLACEHOLDER.sub(_SLOT, _text(node.left))
    if (
        isinstance(node, ast.Call)
        and isinstance(node.func, ast.Attribute)
        and node.func.attr == "format"
    ):
        return _PLACEHOLDER.sub(_SLOT, _text(node.func.value))
    return _SLOT
