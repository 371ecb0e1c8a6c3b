"""Says why a run stopped, in classroom words, with the usual cure."""

import re
from typing import NamedTuple

from grader.model.limits import Limits
from grader.model.result import Outcome, Place
from grader.model.transcript import Ending
from grader.model.wording import printable
from grader.python.analysis import facts
from grader.python.analysis.hints import hint_for
from grader.python.code import Code


class Stop(NamedTuple):
    #: Follows "your program".
    what: str
    advice: str
    cause: str
    place: Place | None
    #: For review where the grader cannot run such a program, which is not the student's fault.
    outcome: Outcome = "missed"


_LOOPS = "Look for a loop that goes round and round with no new input, and nothing to end it."
_BLOCKED = {
    "file": "tried to use a file outside its own folder",
    "network": "tried to use the network",
    "system": "tried to start another program or to control the computer",
}


def stop_of(ending: Ending, code: Code) -> Stop:
    place = code.place(ending.line, ending.file)
    message = printable(ending.message)
    if ending.kind == "limit":
        if ending.file == code.source.name and ending.name != "file_kb":
            place = code.place(code.loop_around(ending.line))
        what, advice = _limit(ending.name, code.paper.program.limits)
        if message:
            what = f"was stopped after {message} s, in a loop in which another run {what}"
        return Stop(what, advice, f"limit {ending.name}", place)
    if ending.kind == "blocked":
        what = _BLOCKED.get(ending.name, _BLOCKED["system"]) + (f" ({message})" if message else "")
        advice = "Take that out: an answer needs only the keyboard, the screen and its own folder."
        return Stop(f"{what}, which is not allowed", advice, f"blocked {ending.name}", place)
    if (ending.kind, ending.name) == ("unsupported", "stack"):
        what = "nested its calls or its data more deeply than a browser allows"
        return Stop(what, "Mark it with the grader command.", "browser stack", place, "review")
    if ending.kind == "unsupported" or ending.name == "ModuleNotFoundError":
        return _missing_module(ending, place)
    if ending.name in ("UnicodeDecodeError", "UnicodeEncodeError"):
        what = "used a file that is not in UTF-8, which may work on the computer it was written on"
        advice = "Run the program yourself on the inputs shown, and give the marks if it does this."
        return Stop(what, advice, "file encoding", place, "review")
    error = printable(f"{ending.name}: {message}".removesuffix(": "))
    advice = hint_for(error)
    # A name that the program sets somewhere is not misspelt, but has not been set yet.
    if ending.suggestion and facts.variables(code.outline).isdisjoint(message.split("'")[1:2]):
        advice += f" If it is a misspelling, the nearest name is {printable(ending.suggestion)}."
    general = re.sub(r": '.*'$|-?\d+", "", error)
    return Stop(f"crashed with {error}", advice, f"crash {general}", place)


def _missing_module(ending: Ending, place: Place | None) -> Stop:
    name = printable("".join(re.findall(r"'(.*?)'", ending.message)[:1]) or ending.name)
    if ending.kind == "unsupported" and ending.message:
        what = f"used {ending.name}, which needs {ending.message}, a newer one than the grader's"
        advice = f"Mark again with the grader installed on {ending.message}, or run it yourself."
        return Stop(printable(what), printable(advice), f"newer {name}", place, "review")
    if ending.kind == "unsupported":
        what = f"used {name}, but the grader can only type lines and read what is printed"
    else:
        what = f"imported {name}, which is neither part of Python nor among the files handed in"
    what += (
        f". To be marked automatically, it must work with input() and print() and without {name}"
    )
    advice = "Run the program yourself on the inputs shown, and give the marks if it does this."
    return Stop(what, advice, f"module {name}", place, "review")


def _limit(name: str, limits: Limits) -> tuple[str, str]:
    if name == "cpu_seconds":
        return f"timed out: it was stuck at the CPU time limit of {limits.cpu_seconds:g} s", _LOOPS
    if name == "wall_seconds":
        what = f"timed out: it did nothing up to the wall time limit of {limits.wall_seconds:g} s"
        return what, "Look for something that waits for ever."
    if name == "output_kb":
        return f"kept printing until it reached the output limit of {limits.output_kb} kB", _LOOPS
    if name == "memory_mb":
        what = f"reached the memory limit of {limits.memory_mb} MB"
        return what, "Look for a list or a string that grows without end."
    if name == "file_kb":
        what = f"reached the file size limit of {limits.file_kb} kB"
        return what, "Look for a loop that writes to a file without end."
    if name == "files":
        return "reached the limit on the number of files", "Look for a loop that makes files."
    what = f"reached the limit of {limits.processes} other processes"
    return what, "An answer has no need to start another program."
