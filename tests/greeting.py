"""A two-input task for tests of running, as a paper and as a job for the driver."""

import ctypes
import marshal
import sys
import time
from pathlib import Path

import pytest
from programs import typing_in

from grader.model.limits import Limits
from grader.sandbox.job import Build, Job, Part

WINDOWS = sys.platform == "win32"
# Wine does not tell another process's CPU time, so only the wall limit ends a loop in C code.
WINE = WINDOWS and hasattr(ctypes.windll.ntdll, "wine_get_version")
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
posix_only = pytest.mark.skipif(WINDOWS, reason="Windows has no such thing")

RIGHT = 'a = input("Name: ")\nb = input("Age: ")\nprint("Bye", a, b)\n'
_PAPER = """\
format = 1
title = "Greeting"

[program.greet]
reference = "greet.py"
watch = ["Name", "Age", "Bye {{}} {{}}"]
limits = {{ {limits} }}

[question.1]
follow_through = false
points = [{points}]
"""


def write_paper(grader, limits="", names=("Ann",), reference=RIGHT):
    """A paper with a point for each name. Gives the options that mark by it."""
    points = ", ".join(
        f'{{ id = "{name.lower()}", for = "Greets {name}", inputs = ["{name}", 17] }}'
        for name in names
    )
    grader.write("paper/greet.py", reference)
    return "--paper", grader.write("paper/greet.toml", _PAPER.format(limits=limits, points=points))


def mark_class(grader, programs, *options, **paper):
    """Each student's points, by the name that `programs` gives them."""
    for name, text in programs.items():
        grader.write(f"class/{name}/greet.py", text)
    result = grader.result("class", "--class", *write_paper(grader, **paper), *options)
    return {each["name"]: each["questions"][0]["points"] for each in result["students"]}


def run(driver, text, *inputs, files=None, watched=(), **limits):
    code = marshal.dumps(compile(text, "greet.py", "exec"))
    build = Build("greet.py", (Part(code),), files or {})
    return driver.run(Job(build, Limits(**limits), watched_files=watched), typing_in(inputs))


def shown(transcript):
    return [turn.output for turn in transcript.turns]


def eventually(condition):
    """The wait only keeps a failing test from hanging."""
    deadline = time.monotonic() + 30
    while not (met := condition()) and time.monotonic() < deadline:
        time.sleep(0.02)
    return met


def processes_under(folder):
    """The ids of the living Linux processes that work in `folder` or were given a path in it."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        try:
            traces = f"{(process / 'cwd').readlink()}\0{(process / 'cmdline').read_bytes()}"
        except OSError:
            continue
        if str(folder) in traces:
            found.append(int(process.name))
    return found
