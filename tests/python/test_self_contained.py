"""Which programs may be run again in the same process."""

import ast

import pytest

from grader.python.analysis.self_contained import is_self_contained


@pytest.mark.parametrize(
    "code",
    [
        "import builtins",
        "import random\nrandom.seen = 1",
        "import random as r",
        "import random\nx = random",
        "from os import system",
        "import os\nf = os.system",
        "import re\nf = re.search",
        "from re import search",
        "input.seen = 1",
        "open('a', 'w')",
        "print.__self__",
        "try: input()\nexcept: pass",
        "try: input()\nfinally: print()",
        "class A:\n def __del__(self): print()",
    ],
)
def test_code_that_could_outlast_a_run_is_not_self_contained(code):
    assert not is_self_contained(list(ast.walk(ast.parse(code))))


def test_ordinary_code_is_self_contained():
    code = "import random\nclass A:\n def __init__(self): choice = random.randint(1, int(input()))"
    assert is_self_contained(list(ast.walk(ast.parse(code))))
