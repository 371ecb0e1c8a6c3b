"""A converted Python 2 program must do what Python 2.7 does."""

import marshal
import os
import random
import shutil
import subprocess
from pathlib import Path

import pytest
from programs import typing_in

from grader.model.limits import Limits
from grader.python.source.reading import read_source, source_from_bytes
from grader.sandbox.driver import Driver
from grader.sandbox.job import Build, Job, Part

ROOT = Path(__file__).parents[2]

# A program, what is typed, and what Python 2.7.18 displayed.
RECORDED = {
    "division": (
        "print 7/2, -7/2, 7/2.0, 1/2*4, 9/2**2, 9/(1+1), True/2\nx = [9]\nx[0] /= 2\nprint x",
        [],
        "3 -4 3.5 0 2 4 0\n[4]\n",
    ),
    "future division": ("from __future__ import division\nprint 7/2", [], "3.5\n"),
    "future print": (
        'from __future__ import print_function\nprint(raw_input(), 7/2, 1/3.0, sep="-")',
        ["a"],
        "a-3-0.333333333333\n",
    ),
    "soft space": (
        'print "a",\nprint "b\\n",\nprint "c\\t", 1, "", 2,\nprint\nprint "d ",\nprint "e"',
        [],
        "a b\nc\t1  2\nd  e\n",
    ),
    "soft space and prompts": (
        'print "Move:",\nx = raw_input()\nprint x,\nraw_input("? ")\nprint "end"',
        ["1", "2"],
        "Move: 1 ? end\n",
    ),
    "soft space and write": (
        "import sys\n"
        "print 1,\n"
        'sys.stdout.write("x")\n'
        "print 2\n"
        "print >>sys.stdout, 3,\n"
        "print >>sys.stdout",
        [],
        "1x2\n3\n",
    ),
    "items in turn": ('def f():\n  print "in"\n  return 2\nprint 1, f(), 3', [], "1 in\n2 3\n"),
    "brackets after print": (
        'print ("a", 1)\n'
        'print ("a"), 1\n'
        'print ("%d") % 2\n'
        "print ()\n"
        'print "b"\n'
        'print"c"\n'
        "print -1\n"
        "print [1]\n"
        "raw_input()",
        [""],
        "('a', 1)\na 1\n2\n()\nb\nc\n-1\n[1]\n",
    ),
    "one-line blocks": (
        'for i in 1, 2: print i,; print "x"\nif i: print "y"\nelse: print "z"',
        [],
        "1 x\n2 x\ny\n",
    ),
    "continued lines": (
        'print "a", \\\n  1/2, (3 /\n  2), """b\nc"""  # print 1/2',
        [],
        "a 0 1 b\nc\n",
    ),
    "tabs": (
        'if 1:\n        print 1\n\tprint 2\n\tif 1:\n\t    print "\t3"\n    \tprint 4',
        [],
        "1\n2\n\t3\n4\n",
    ),
    "round": (
        "print round(0.5), round(2.5), round(-2.5), round(2.675, 2), round(7), round(25, -1)",
        [],
        "1.0 3.0 -3.0 2.67 7.0 30.0\n",
    ),
    "floats": (
        'x = 0.1 + 0.2\nprint x, str(1/3.0), "%s %.2f" % (x, x), "{0}".format(x), [x], 1e11, 1e-5',
        [],
        "0.3 0.333333333333 0.3 0.30 0.3 [0.30000000000000004] 1e+11 1e-05\n",
    ),
    "floor": ("import math\nfrom math import *\nprint math.floor(2.5), ceil(2.5)", [], "2.0 3.0\n"),
    "input": (
        'n = 4\nprint input("? ") + 1, input(), input(), input()',
        ["2", "n * 2", "0.5", "1, 2"],
        "? 3 8 0.5 (1, 2)\n",
    ),
    "input of a word": ('try:\n  input()\nexcept NameError:\n  print "no"', ["Y"], "no\n"),
    "input renamed": ("input = raw_input\nprint input() * 2", ["3"], "33\n"),
    "mixed order": (
        'print "1" > 5, None < 0, 1 <= "2" <= 3, [1] < ["a"], max(1, "a"), cmp(2, 1)\n'
        'if"a">1:print sorted(["a", 2, None])',
        [],
        "True True False True a 1\n[None, 2, 'a']\n",
    ),
    "lists": (
        'print range(2) + [5], map(str, [0.1 * 3]), filter(None, [0, 1]), zip("a", "b")\n'
        'print filter(str.isdigit, "a1"), reduce(max, xrange(3))',
        [],
        "[0, 1, 5] ['0.3'] [1] [('a', 'b')]\n1 2\n",
    ),
    "sorting": (
        "x = [(1, 5), (2, 4)]\n"
        "x.sort(lambda a, b: cmp(b, a))\n"
        "print x, sorted(x, key=lambda (a, b): -b)",
        [],
        "[(2, 4), (1, 5)] [(1, 5), (2, 4)]\n",
    ),
    "dictionaries": (
        "d = {1: 2}\nprint d.has_key(1), d.keys()[0], d.items() + d.values(), list(d.iteritems())",
        [],
        "True 1 [(1, 2), 2] [(1, 2)]\n",
    ),
    "own names": (
        'def max(a): return "mine"\n'
        "class A:\n"
        "  keys = 1\n"
        "  def sort(self): return 2\n"
        "range = 3\n"
        "print max(1), A().keys, A().sort(), range",
        [],
        "mine 1 2 3\n",
    ),
    "old spellings": (
        'print 1 <> 2, 010, 09.5, 10L, 0xFFL, "C:\\Users\\N", u"\\u0041"',
        [],
        "True 8 9.5 10 255 C:\\Users\\N A\n",
    ),
    "exceptions": (
        'try:\n  raise ValueError, "bad"\nexcept (KeyError, ValueError), e:\n  print e',
        [],
        "bad\n",
    ),
    "modules": (
        "import string, sys, cPickle\n"
        'print string.upper("a"), string.join(["a", "b"]), string.lowercase[:2], sys.maxint > 9',
        [],
        "A a b ab True\n",
    ),
    "files": (
        'f = open("s", "wb")\n'
        "print >>f, 1, 2\n"
        'f.write("3")\n'
        "f.close()\n"
        'print file("s", "rb").read()',
        [],
        "1 2\n3\n",
    ),
    "accents": ('# coding: utf-8\nprint "£é", 3/2, "é" < 1', [], "£é 1 False\n"),
}


@pytest.fixture(scope="module")
def driver():
    driver = Driver()
    yield driver
    driver.close()


@pytest.fixture(scope="module")
def real_python2():
    pyenv = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv"))
    on_path = filter(None, map(shutil.which, ["python2.7", "python2"]))
    for python in [*pyenv.glob("versions/2.7*/bin/python"), *on_path]:
        # A pyenv shim is on the path even when it cannot run.
        if subprocess.run([python, "-c", "print 1"], capture_output=True).returncode == 0:
            return python
    pytest.skip("Python 2.7 is not installed")


def read(text):
    return source_from_bytes(text.encode(), "answer.py")


def run(driver, python3, inputs=()):
    part = Part(marshal.dumps(compile(python3, "answer.py", "exec")))
    job = Job(Build("answer.py", (part,), python2=True), Limits(cpu_seconds=10))
    return driver.run(job, typing_in(inputs))


def converted_output(driver, text, inputs=()):
    source = read(text)
    assert (source.python2, source.problem) == (True, None)
    assert source.python3.count("\n") == text.count("\n")
    transcript = run(driver, source.python3, inputs)
    assert transcript.ending.kind == "finished", transcript.ending
    return "".join(turn.output for turn in transcript.turns)


def real_output(python, folder, text, inputs=()):
    (folder / "answer.py").write_text(text + "\n", encoding="utf-8")
    typed = "".join(f"{line}\n" for line in inputs)
    return subprocess.check_output([python, "answer.py"], input=typed, cwd=folder, encoding="utf-8")


@pytest.mark.parametrize("case", RECORDED)
def test_a_converted_program_displays_what_python_2_did(driver, case):
    text, inputs, output = RECORDED[case]
    assert converted_output(driver, text, inputs) == output.expandtabs()


@pytest.mark.parametrize("case", RECORDED)
def test_the_recordings_are_true(real_python2, tmp_path, case):
    text, inputs, output = RECORDED[case]
    assert real_output(real_python2, tmp_path, text, inputs) == output


def random_number(chance, depth):
    if depth == 0:
        return chance.choice(["1", "2", "7", "-3", "10", "2.5", "0.1", "-0.5", "1e3", "True"])
    left, right = random_number(chance, depth - 1), random_number(chance, chance.randrange(depth))
    return chance.choice(
        [
            f"{left} {chance.choice(['/', '/', '*', '+', '-', '%', '//'])} {right}",
            f"({left})/({right})",
            f"round({left}, {chance.randrange(3)})",
            f"max({left}, {right})",
            f"({left} {chance.choice(['<', '>=', '<>'])} {chance.choice([right, 'None', '[]'])})",
        ]
    )


def test_random_expressions_agree_with_python_2(driver, real_python2, tmp_path):
    chance = random.Random(2)
    shown = ["{}", "str({})", "'%s' % ({},)", "'a', {},"]
    text = "".join(
        f"try: print {chance.choice(shown).format(random_number(chance, 3))}\n"
        "except ZeroDivisionError, error: print 'zero'\n"
        for _ in range(400)
    )
    text += "print 'end'\n"
    assert converted_output(driver, text) == real_output(real_python2, tmp_path, text)


def test_a_whole_game_agrees_with_python_2(driver, real_python2, tmp_path):
    path = ROOT / "student_submissions/comp1-2010/hamza/noughts.py"
    text = read_source(path, path.name).text.replace("random.randint(0, 100)", "0")
    inputs = ["Ann", "Bo", "X", *"111221223231132333", "N"]
    output = converted_output(driver, text, inputs)
    assert "your score is" in output
    assert output == real_output(real_python2, tmp_path, text, inputs)


@pytest.mark.parametrize(
    "text",
    [
        'print "a"',
        'x = int(input("? "))\nprint "a"\nprint "b"',
        'x = raw_input("? ")\nprint("a")\nprint("b")\nprint(x)',
        'n = input("? ")\nx = raw_input("? ")\nprint(n)\nprint(x)',
        'print "a"\nprint "b"\nprint("c")',
        "#!/usr/bin/env python2\nprint(input() / 2)\nprint(1)",
        "def f():\n    return sum(xrange(3))",
    ],
)
def test_surely_python_2(text):
    source = read(text)
    assert (source.python2, source.problem) == (True, None)


@pytest.mark.parametrize(
    ("text", "faulty_line"),
    [
        ('x = int(input("? "))\nprint("a")\nprint "b"', 3),
        ('x = input("? ")\nprint(f"{x}")\nprint "b"', 3),
        ('if int(input()) <> 1:\n    print("a")', 1),
        ('x = int(input())\ny = int(raw_input())\nprint("a")\nprint("b")', None),
        ('x = raw_input()\nprint(x, end="")', None),
        ("def raw_input(p):\n    return input(p)\nprint(raw_input('?') / 2)", None),
        ("raw_input = input\nprint(raw_input())", None),
        ("try:\n    input = raw_input\nexcept NameError:\n    pass\nprint(input())", None),
        ("import sys\nx = raw_input() if sys.version_info < (3,) else 1", None),
        ("# raw_input()\nprint('raw_input()')\nprint", None),
    ],
)
def test_python_3_with_a_slip_stays_python_3(text, faulty_line):
    source = read(text)
    assert (source.python2, source.python3) == (False, text)
    assert (source.problem and source.problem.line) == faulty_line


@pytest.mark.parametrize("slip", ["if x\n", "x = (1 +\n", "print 'a\n", "print 'a', f(1\n"])
def test_the_rest_of_a_broken_file_is_still_converted(driver, slip):
    source = read(f"def broken():\n  {slip}def half(n):\n  print n / 2\nprint half(5)\n")
    assert (source.python2, source.problem.line) == (True, 2)
    rest = source.python3.split("\n", 2)[2]
    assert run(driver, rest).turns[0].output == "2\nNone\n"


def test_python_3_print_options_are_explained_in_a_python_2_file():
    problem = read("print 1\n" * 5 + "print(2, end='')\n").problem
    assert problem.line == 6
    assert "comma" in problem.advice


def test_python_3_code_in_the_same_namespace_is_unchanged(driver):
    python3 = read("print 1/2").python3 + "\nprint(1/2, range(2), round(2.5), repr(input()))"
    assert [turn.output for turn in run(driver, python3, ["1"]).turns] == [
        "0\n",
        "0.5 range(0, 2) 2 '1'\n",
    ]


def test_a_crash_names_the_line_that_was_written(driver):
    ending = run(driver, read("print 1, \\\n  2\nprint 1 / 0\n").python3).ending
    assert (ending.name, ending.line) == ("ZeroDivisionError", 3)
