"""What a newer Python runs is run alike, or referred. It is never called wrong."""

import sys

import pytest

from grader.python.source.reading import source_from_bytes

SETUP = 'row = {"a": 1}; words = ["p", "q"]\n'

# Each program, and its `x` on Python 3.14.
RUN = [
    ('x = f"{row["a"]:>2}!" + f"{{"', " 1!{"),
    ("x = 'é' f'{row['a']!r:{'>'}{row['a'] + 1}} it\\'s \"'", "é 1 it's \""),
    (r'x = f"{"\n".join(words)}\t{"{\\}"}"', "p\nq\t{\\}"),
    (r'x = f"{"".join(f"{w + "#"}\n" for w in words)}"', "p#\nq#\n"),
    (r'x = rf"\d{r"\w"}"', r"\d\w"),
    ('x = f"{row["a"] = }"', 'row["a"] = 1'),
    ('x = f"{\n    row["a"]  # it\'s one\n    + 1\n}"', "2"),
    ("type Grid[T] = list[list[T]]\ndef f(g: Grid[int]): return g\nx = f(1)", 1),
    ("def first[T: int,\n  *U](items: list[T]) -> T: return items[0]\nx = first(words)", "p"),
    ("class Box[T]:\n  def get(self) -> T: return 2\nbox: Box[int] = Box()\nx = box.get()", 2),
    ("try: int('a')\nexcept KeyError, ValueError: x = 3", 3),
    ("class Node:\n  def me(self, n: 'Node' | None = 4) -> Node: return n\nx = Node().me()", 4),
    ("def f(é: Later, b: List['é']): return é\nclass Later: pass\nx: Later = f(5, 0)", 5),
    ("type = 6\nx = type", 6),
]


def read(text):
    return source_from_bytes(text.encode(), "answer.py")


@pytest.mark.parametrize(("text", "value"), RUN)
def test_newer_syntax_runs_with_the_same_meaning_and_lines(text, value):
    source = read(SETUP + text)
    assert source.problem is None
    assert source.python3.count("\n") == source.text.count("\n")
    names = {}
    exec(source.python3, names)
    assert names["x"] == value


@pytest.mark.parametrize(
    ("text", "since"),
    [
        ('x = t"{row["a"]}"', (3, 14)),
        (r'x = f"{"\n" = }"', (3, 12)),
        ("type Row = list; print(Row.__value__)", (3, 12)),
        ("class Box[T]: pass\nbox = Box[int]()", (3, 12)),
    ],
)
def test_what_cannot_be_respelt_is_told_apart_from_a_mistake(text, since):
    problem = read(SETUP + text).problem
    if sys.version_info >= since:
        assert problem is None
    else:
        assert (problem.kind, problem.line) == ("newer python", 2 + text.count("\n"))


@pytest.mark.parametrize(
    "slip",
    ['f"{row["a"] +}"', 'f"{}"', 'f"{row["a"]!x}"', 'f"{row["a"}"', 't"{a b}"', "def f[](): pass"],
)
def test_a_mistake_among_newer_syntax_is_still_found(slip):
    problem = read(f'x = f"{{row["a"]}}"\n{slip}\n').problem
    assert (problem.kind, problem.line) == ("syntax", 2)


def test_an_annotation_that_works_is_left_alone():
    text = "from typing import List\nclass A: pass\ndef f(a: List[A], b: int) -> A | None: pass"
    assert read(text).python3 == text
