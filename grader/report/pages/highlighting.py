"""Lines of a student's code as HTML, in colour."""

from collections.abc import Sequence
from functools import lru_cache

from markupsafe import Markup, escape

from grader.model.wording import printable, shortened
from grader.report.listing import Line, Stretch

_KEY = {
    "changed": "not the skeleton's",
    "faulty": "at fault",
    "removes": "the fix removes",
    "adds": "the fix adds",
}
_STYLES = {
    "Token.Keyword": "keyword",
    "Token.Operator.Word": "keyword",
    "Token.Literal.String": "string",
    "Token.Literal.Number": "literal",
    "Token.Comment": "comment",
    "Token.Name.Builtin": "callable",
    "Token.Name.Function": "callable",
}
_LONGEST_LINE = 500


def rows(lines: Sequence[Line]) -> Markup:
    text = "\n".join(printable(shortened(line.text, _LONGEST_LINE)) for line in lines)
    row = '<div class="row {}" data-line="{}"><code>{}</code></div>'
    pairs = zip(lines, _coloured(text), strict=True)
    return Markup(
        "".join(row.format(_style(line), line.number or "+", code) for line, code in pairs)
    )


def key(stretches: Sequence[Stretch]) -> list[tuple[str, str]]:
    """The markings that a listing uses, and what each means."""
    used = {_style(line) for stretch in stretches for line in stretch.lines}
    return [(style, words) for style, words in _KEY.items() if style in used]


def _style(line: Line) -> str:
    return line.fix or ("faulty" if line.is_faulty else "changed" if line.is_changed else "")


@lru_cache(maxsize=512)
def _coloured(text: str) -> list[str]:
    from pygments.lexers.python import PythonLexer

    lines = [""]
    for _, token, value in PythonLexer().get_tokens_unprocessed(text):
        style = _token_style(token)
        for at, piece in enumerate(value.split("\n")):
            if at:
                lines.append("")
            safe = str(escape(piece))
            lines[-1] += f'<span class="{style}">{safe}</span>' if style and piece else safe
    return lines


@lru_cache(maxsize=256)
def _token_style(token: object) -> str:
    return next((style for name, style in _STYLES.items() if str(token).startswith(name)), "")
