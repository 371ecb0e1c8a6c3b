"""Any file gives either a program or a reason that its owner can act on."""

import io
import json
import random
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from grader.model.wording import printable
from grader.python.source.reading import read_source, source_from_bytes
from grader.python.source.size_limits import MOST_BYTES

ROOT = Path(__file__).parents[2]
PROGRAM = 'Cost = input("£? ")\nif Cost:\n\tprint("café")\n'


def read(contents):
    data = contents.encode() if isinstance(contents, str) else contents
    return source_from_bytes(data, "answer.py")


def zipped(*names):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name in names:
            archive.writestr(name, "print(1)")
    return buffer.getvalue()


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_every_way_of_saving_gives_the_same_program(encoding, line_end):
    source = read(PROGRAM.replace("\n", line_end).encode(encoding))
    assert (source.text, source.python3, source.problem) == (PROGRAM, PROGRAM, None)


@pytest.mark.parametrize("encoding", ["cp1251", "koi8-r", "shift_jis", "utf-8"])
def test_a_coding_line_is_obeyed(encoding):
    text = f'#!/usr/bin/python3\n# -*- coding: {encoding} -*-\nprint("да")\n'
    assert read(text.encode(encoding)).python3 == text


@pytest.mark.parametrize("encoding", ["ascii", "nonsense", "rot13"])
def test_a_coding_line_that_cannot_be_right_is_passed_over(encoding):
    text = f"# coding: {encoding}\n{PROGRAM}"
    assert read(text).python3 == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("words", ["£5", "€3 ½", "“hi”", "20°C", "Zoë", "encoding='latin-1' é"])
def test_the_shortest_file_is_read_rightly_whatever_it_declares(words, encoding):
    for text in (f"{words}\n", f"{words}\n\n", f"# coding: idna\n#{words}\n"):
        assert read(text.encode(encoding)).text == text


@pytest.mark.parametrize(
    "text",
    [
        "",
        "# only a comment",
        "print('“curly”\u00a0text')  # it\u2019s fine",
        '"""\n>>> 1\nEnd Sub\n"""',
        "{1: 2}",
        "x = '\\d' is 1",
        "Words = [\n" + "'word',\n" * 5000 + "]",
        "if x: pass\n" + "elif x: pass\n" * 100,
        "try:\n    pass\nfinally:\n    pass",
    ],
    ids=lambda text: ascii(text[:20]),
)
def test_a_program_that_python_takes_is_left_alone(text, recwarn):
    source = read(text)
    assert (source.python3, source.python2, source.problem) == (text, False, None)
    assert not recwarn


def test_a_clean_file_imports_no_explaining_or_converting_code():
    script = (
        "import sys; from grader.python.source.reading import source_from_bytes as read; "
        "read(b'print(1)', 'a'); print(*sorted(m for m in sys.modules if 'grader.python.' in m))"
    )
    imported = subprocess.check_output([sys.executable, "-c", script], text=True, cwd=ROOT)
    assert imported.split() == [
        f"grader.python.source{m}" for m in ("", ".reading", ".size_limits", ".text")
    ]


def test_a_missing_file_or_a_folder_is_unreadable(tmp_path):
    for path in (tmp_path / "gone.py", tmp_path):
        assert read_source(path, "gone.py").problem.kind == "unreadable"


OTHER_FILES = [
    ("word document", zipped("[Content_Types].xml", "word/document.xml")),
    ("word document", zipped("word/document.xml") + bytes(MOST_BYTES)),
    ("office document", zipped("[Content_Types].xml", "ppt/presentation.xml")),
    ("archive", zipped("answer.py")),
    ("pdf", b"%PDF-1.7\n1 0 obj"),
    ("rich text", rb"{\rtf1\ansi print(1)\par}"),
    ("image", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"),
    ("image", b"\xff\xd8\xff\xe0\0\x10JFIF"),
    ("shortcut", b"L\0\0\0\x01\x14\x02\0\0\0\0\0\xc0\0"),
    ("shortcut", "[InternetShortcut]\r\nURL=file:///answer.py"),
    ("notebook", json.dumps({"cells": [{"cell_type": "code"}], "nbformat": 4}, indent=1)),
    ("web page", "<!DOCTYPE html>\n<p>print(1)"),
    ("shell session", "Python 3.11.4 (tags/v3.11.4) on win32\nprint(1)\n1\n"),
    ("shell session", ">>> print(1)\n1\n".encode("utf-16")),
    ("other language", "Module Game\n  Sub Main()\n  End Sub\nEnd Module\n"),
    ("damaged", bytes(900)),
    ("not text", random.Random(1).randbytes(900)),
    ("too big", "x = 1\n" * MOST_BYTES),
    ("too complex", "x = " + "(" * 5000 + ")" * 5000),
    ("too complex", "x = " + "-" * 20_000 + "1"),
    ("too complex", "x = 1" + "+1" * 300),
    ("too complex", "x" + ".a" * 20_000),
    ("too complex", "if x: pass\n" + "elif x: pass\n" * 20_000),
    ("too complex", "".join(" " * depth + "if x:\n" for depth in range(150))),
    ("too complex", "f(" + "".join(f"a{n}=1,\n" for n in range(40_000)) + ")"),
    ("too complex", 'f"' + "{x}" * 100_000 + '"'),
    ("too complex", "x = 0x" + "f" * 400_000),
    (
        "too complex",
        "".join(f"{' ' * n}try: f()\n{' ' * n}finally:\n" for n in range(19)) + " " * 19 + "f()",
    ),
]


@pytest.mark.parametrize(("kind", "contents"), OTHER_FILES, ids=[kind for kind, _ in OTHER_FILES])
def test_a_file_that_cannot_be_marked_gets_its_cause_and_cure(kind, contents):
    source = read(contents)
    assert (source.problem.kind, source.python3) == (kind, "")
    assert "answer.py" in source.problem.reason
    assert source.problem.advice


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("x = 1\nif x == 1\n    pass", 2, "missing its colon"),
        ("if x:\n    pass\nelse\n    pass", 3, "missing its colon"),
        ("if x > 1 then\n    pass", 1, "Write : there"),
        ("while x = 1:\n    pass", 1, "Write == there"),
        ("if (x = 1) and f(a=1):\n    pass", 1, "Write == there"),
        ("x = int(input('?')\ny = 2\nif y:\n    pass", 1, "( that is never closed"),
        ("x = [1,\n2\ndef f():\n    pass", 1, "[ that is never closed"),
        ("x = 1\nprint(x))", 2, "closes nothing"),
        ("print(x[1)", 1, "Close it with ]"),
        ('x = 1\nprint("a)\nprint("b")', 2, 'quote, ", that is never closed'),
        ('x = 1\n"""a\nb\n', 2, 'quote, """,'),
        ("print('It's')", 1, "apostrophe"),
        ('print("a\\")', 1, "just before"),
        ("x = 1\nprint(“a”)", 2, "curly quote"),
        ('print("a”)', 1, "curly quote"),
        ("if x:\n\u00a0\u00a0pass", 2, "non-breaking"),
        ("x\u200b = 1", 1, "invisible"),
        ("x = 1\n\x01", 2, "invisible"),
        ("x = 2 \u2013 1", 1, "an ordinary - in its place"),
        ("if x:\n\n# note\ny = 1", 1, "nothing is indented"),
        ("def f():\n", 1, "nothing is indented"),
        ("x = 1\n  y = 2", 2, "further than"),
        ("if x:\n    y = 1\n  z = 2", 3, "matches no block"),
        ("if x:\n        y = 1\n\tz = 2", 3, "tabs and spaces"),
        ("if x:\n    y = 1\n\tz = 2", 3, "tabs and spaces"),
        ("if x:\n    pass\nelse if y:\n    pass", 3, "Write elif there"),
        ("if x:\n    pass\nelse y > 1:\n    pass", 3, "condition after else"),
        ("if x:\n    pass\ny = 1\nelse:\n    pass", 4, "no if"),
        ("While x:\n    pass", 1, "Write while there"),
        ("whlie x:\n    pass", 1, "Write while there"),
        ("if x AND y:\n    pass", 1, "Write and there"),
        ('y = "a" If x else "b"', 1, "has If where Python needs if"),
        ("if x && y:\n    pass", 1, "Write and there"),
        ("if x =< 1:\n    pass", 1, "needs <="),
        ("if x <> 1:\n    pass", 1, "needs !="),
        ("if x > 1 and < 9:\n    pass", 1, "Write x there"),
        ("x++", 1, "+= 1"),
        ("x = 1 +", 1, "stops after +"),
        ("x + 1 = y", 1, "not a variable"),
        ("class = 1", 1, "reserves"),
        ("def f:\n    pass", 1, "Write () there"),
        ("for i = 1 to 3:\n    pass", 1, "without in"),
        ('print("a" x)', 1, 'join "a" and x'),
        ('print(1)\nprint "a"', 2, "without brackets"),
        ("x = 1\nreturn x", 2, "not inside a subroutine"),
        ("break", 1, "not inside a loop"),
        ("try:\n    pass\nx = 1", 3, "no except"),
        ('open("C:\\Users")', 1, "special code"),
        ('x = 1\nprint(f"{x")', 2, "f-string"),
        ("x = 09", 1, "has 09 where Python needs 9"),
        ("x = 1\n>>> x", 2, "Python shell"),
        ("```python\nx = 1\n```", 1, "copied along"),
        ("// note", 1, "comment"),
    ],
)
def test_a_syntax_error_is_explained_at_the_line_to_change(text, line, words):
    source = read(text)
    problem = source.problem
    assert (problem.kind, problem.line, source.python3) == ("syntax", line, text)
    assert words in f"{problem.reason} {problem.advice}"


def damaged(chance, data):
    pieces = [*b'( ) [ ] { \' " """ ` \\ : ; , = < / # f" >> \xff \xe2\x80\x9c'.split(), b"\0"]
    pieces += [b"\n", b"\t", b"\r", b"\x0c", b"print ", b"lambda (", b"raise ", b"exec ", b"from "]
    data = bytearray(data)
    for _ in range(chance.randint(1, 6)):
        at = chance.randrange(len(data) + 1)
        data[at : at + chance.choice([0, 0, 1, 9])] = chance.choice([*pieces, b"", b""])
    return bytes(data)


def test_no_bytes_make_reading_fail():
    chance = random.Random(4)
    programs = [path.read_bytes() for path in sorted((ROOT / "tests/cases/guess").glob("*.py"))]
    programs += [b"print >>f, `a`, 1/2,\ntry: exec 'x' in y\nexcept A, b: raise A, b\n"] * 15
    codings = ["utf-7", "unicode_escape", "idna", "punycode", "hex", "rot13", "cp037", "undefined"]
    programs += [f"# coding: {name}\nx = '+2AA- \\ud800'\n".encode() for name in codings]
    for _ in range(3000):
        data = chance.choice([*programs, chance.randbytes(40), b""])
        source = read(damaged(chance, data))
        problem = source.problem
        if problem is None or problem.kind == "syntax":
            assert source.python3.count("\n") == source.text.count("\n")
        if problem:
            assert problem.advice
            assert problem.reason == printable(problem.reason)
            assert 1 <= (problem.line or 1) <= source.text.count("\n") + 1
