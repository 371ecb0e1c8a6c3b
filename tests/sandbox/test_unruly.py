"""Programs that loop, flood or have odd habits, marked by the real command."""

import pytest
from conftest import Grader
from greeting import RIGHT, WINDOWS, WINE, mark_class, write_paper
from programs import CASES, edited

UNRULY = {path.stem: path.read_text() for path in sorted((CASES / "unruly").glob("*.py"))}

# The outcome, some words of the reason, and the line that is blamed.
EXPECTED = {
    **dict.fromkeys(
        ["ansi", "bad_utf8", "clear", "no_flush", "sleep", "uses_getpass"], ("earned", "", None)
    ),
    "big_file": ("missed", "file size limit of 1000 kB", 4),
    "busy_loop": ("missed", "CPU time limit of 1 s", 2),
    "child_left": ("missed", "limit of 0 other processes", 3),
    "exit_mid": ("missed", "ended", None),
    "fork50": ("missed", "'fork'", 4) if WINDOWS else ("missed", "limit of 0 other processes", 3),
    "ignore_signals": ("missed", "SIGHUP", 2) if WINDOWS else ("missed", "ended", None),
    "long_line": ("missed", "Bye 3 17", None),
    "memory": ("missed", "memory limit of 20 MB", None if WINDOWS else 3),
    "print_loop": ("missed", "output limit of 100 kB", 2),
    "recursion": ("missed", "RecursionError", 4),
    "swallow_eof": ("missed", 'should have asked "Age:"', None),
    "sys_stdin": ("earned", "", None),
    "uses_msvcrt": ("review", "used msvcrt", 3),
    "uses_tkinter": ("review", "used tkinter", 2),
}

HABITS = {
    "long_sleep": "from time import sleep\nsleep(30)\n" + RIGHT,
    "countdown": "import time\nend = time.time() + 3\nwhile time.time() < end: pass\n" + RIGHT,
    "pause": "import os\nos.system('color 0a')\n" + RIGHT + "os.system('pause >nul')\n",
    "subprocess_clear": "import subprocess\nsubprocess.run('cls', shell=True)\n" + RIGHT,
    "popen_clear": "import os\nprint(os.popen('clear').read())\n" + RIGHT,
    "exit": RIGHT + "exit()\n",
    "quit": RIGHT + "quit()\n",
    "sys_exit": RIGHT + "import sys\nsys.exit(1)\n",
    "os_exit": RIGHT + "import os\nos._exit(0)\n",
    "press_enter": RIGHT + "input('Press Enter to close')\n",
    "scores_file": "open('s.txt', 'a').close()\nopen('s.txt').read()\n" + RIGHT,
    "database": "import sqlite3\nsqlite3.connect('s.db').execute('create table t(a)')\n" + RIGHT,
    "temporary_file": "import tempfile\ntempfile.TemporaryFile().close()\n" + RIGHT,
    "colour": "from colorama import *\ninit()\n" + edited(RIGHT, ('"Bye"', 'Fore.RED + "Bye"')),
    "beep": "import winsound\nwinsound.Beep(440, 500)\n" + RIGHT,
    "unused_imports": "import tkinter, msvcrt, turtle\n" + RIGHT,
    "which_system": "import platform, shutil\nplatform.system()\nshutil.get_terminal_size()\n"
    + RIGHT,
    "library": "import csv, datetime, decimal, json, logging, pathlib, pickle, uuid\n" + RIGHT,
    "thread": "import threading\nthreading.Thread(target=print).start()\n" + RIGHT,
    "second_file": "import words\n" + edited(RIGHT, ('"Bye"', "words.BYE")),
}

OTHER_LIMITS = {
    "swallows_the_limit": (
        "while True:\n    try:\n        while True: pass\n    except BaseException: pass\n",
        "CPU time limit of 0.3 s",
    ),
    "loops_inside_c": ("sum(range(10**10))\n", "CPU time limit of 0.3 s"),
    "waits_for_ever": ("import threading\nthreading.Event().wait()\n", "wall time limit of 1 s"),
    "many_files": ("for n in range(500): open(f'{n}.txt', 'w').close()\n", "number of files"),
}
if WINE:
    del OTHER_LIMITS["loops_inside_c"]


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    grader = Grader(tmp_path_factory.mktemp("habits"))
    grader.write("class/second_file/words.py", "BYE = 'Bye'\n")
    habits = mark_class(grader, HABITS)
    # A virtual machine can use up the CPU limit just in handing out the usual 200 MB.
    unruly = mark_class(Grader(tmp_path_factory.mktemp("unruly")), UNRULY, limits="memory_mb = 20")
    return {name: point for name, (point,) in (habits | unruly).items()}


@pytest.mark.parametrize("name", UNRULY)
def test_an_unruly_program_gets_its_named_outcome(marked, name):
    outcome, words, line = EXPECTED[name]
    point = marked[name]
    assert point["outcome"] == outcome, point["reason"]
    assert words in point["reason"]
    if line:
        assert point["place"]["line"] == line


@pytest.mark.parametrize("name", HABITS)
def test_a_harmless_habit_costs_nothing(marked, name):
    assert marked[name]["outcome"] == "earned", marked[name]["reason"]


def test_the_other_limits_are_named(grader):
    programs = {name: text + RIGHT for name, (text, _) in OTHER_LIMITS.items()}
    marked = mark_class(grader, programs, limits="cpu_seconds = 0.3, wall_seconds = 1")
    for name, (_, words) in OTHER_LIMITS.items():
        assert words in marked[name][0]["reason"], name


def test_a_paper_may_raise_a_limit(grader):
    programs = {"ada": "open('big', 'w').write('x' * 2_000_000)\nprint('.' * 200_000)\n" + RIGHT}
    (point,) = mark_class(grader, programs, limits="file_kb = 3000, output_kb = 300")["ada"]
    assert point["outcome"] == "earned", point["reason"]


LOOPS_FOR_SOME = edited(RIGHT, ("b =", "while a.startswith('B'):\n    pass\nb ="))
NAMES = ("Ann", "Bea", "Bob", "Cy")


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_looping_student_keeps_the_runs_that_work_and_the_class_goes_on(grader, jobs):
    programs = {"ada": RIGHT, "ben": LOOPS_FOR_SOME, "cal": RIGHT}
    marked = mark_class(grader, programs, "--jobs", jobs, names=NAMES)
    marks = {name: [point["marks"] for point in points] for name, points in marked.items()}
    assert marks == {"ada": [1, 1, 1, 1], "ben": [1, 0, 0, 1], "cal": [1, 1, 1, 1]}
    assert [point["place"]["line"] for point in marked["ben"][1:3]] == [2, 2]


def test_a_loop_is_explained_once(grader):
    program = grader.write("greet.py", "while True: pass\n")
    report = grader("mark", program, *write_paper(grader, "cpu_seconds = 0.3", NAMES)).stdout
    assert " ".join(report.split()).count("timed out") == 1
    assert "while True: pass" in report
