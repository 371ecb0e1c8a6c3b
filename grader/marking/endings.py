"""Says why a run stopped, in classroom words, with the usual cure."""

import re
from typing import NamedTuple

from grader.marking.answer import Answer
from grader.model.job import Limits
from grader.model.result import Place
from grader.model.transcript import Ending
from grader.model.wording import printable
from grader.source.facts import loop_around


class Stop(NamedTuple):
    #: Follows "your program".
    what: str
    advice: str
    cause: str
    place: Place | None
    #: The grader cannot run such a program, which is no fault of the student's.
    for_review: bool = False


_AS_NUMBER = "input() always gives text. Turn it into a number with int(...) first."
_HINTS = (
    (r"TypeError: '[<>]=?' not supported between instances of ('str' and '(int|float)'|'(int|float)' and 'str')", f"This compares text with a number. {_AS_NUMBER}"),
    (r"(TypeError|AttributeError): .*NoneType", "A value here is None, which is what a subroutine gives when it returns nothing. Check that every path through it ends in a return."),
    (r"TypeError: can only concatenate str", "Text and a number cannot be joined with +. Use str(...) on the number, or int(...) on the text if you meant to add."),
    (r"TypeError: (unsupported operand.*'str'|not all arguments converted|'str' object cannot be interpreted|can't multiply sequence)", f"This does arithmetic on text. {_AS_NUMBER}"),
    (r"TypeError: .*indices must be integers", "An index must be a whole number. Use int(...) on text, and // rather than / to divide."),
    (r"TypeError: .*(positional argument|keyword argument)", "The call does not match the subroutine's parameters. Pass one value for each, in the same order."),
    (r"TypeError: 'str' object does not support item assignment", "One letter of a string cannot be changed. Build a new string and store that."),
    (r"TypeError: .*'(builtin_function_or_method|function|method)'", "A subroutine is named here but not called. Put brackets after its name."),
    (r"TypeError: .* is not callable", "Brackets after a name call it, but this is not a subroutine. Use [ ] for an index, and check that no variable has a subroutine's name."),
    (r"UnboundLocalError", "This variable is used before the subroutine has given it a value. Set it at the start of the subroutine, or pass it in."),
    (r"NameError", "This name has no value yet. Check its spelling and capitals, and that it is set before this line; text needs quotation marks."),
    (r"IndexError: string", "The text is shorter than this index needs. It may be empty, so check it first."),
    (r"IndexError", "The index is off the end of the list or the board. Check that it is in range before you use it, not after."),
    (r"KeyError", "The dictionary has no such key. Add it, or check with `in` first."),
    (r"ValueError: (invalid literal|could not convert)", "The program wanted a number here, and that input is not one. Check that it is asking the right question at this moment."),
    (r"ZeroDivisionError", "This divides by zero. Check the divisor first."),
    (r"RecursionError", "A subroutine calls itself without end. Give it a case in which it stops."),
    (r"AttributeError", "This value has nothing of that name. Check the spelling, and that the value is of the type that you meant."),
    (r"FileNotFoundError", "Keep the file beside your program, hand it in too, and open it by its name alone."),
)  # fmt: skip
_LOOPS = "Look for a loop whose condition can never become false."
_BLOCKED = {
    "file": "tried to use a file outside its own folder",
    "network": "tried to use the network",
    "system": "tried to start another program or to control the computer",
}


def stop_of(ending: Ending, answer: Answer, limits: Limits) -> Stop:
    place = answer.place(ending.line, ending.file)
    message = printable(ending.message)
    if ending.kind == "limit":
        if ending.file == answer.source.name and ending.name != "file_kb":
            place = answer.place(loop_around(answer.outline, ending.line))
        what, advice = _limit(ending.name, limits)
        return Stop(what, advice, f"limit {ending.name}", place)
    if ending.kind == "blocked":
        what = _BLOCKED.get(ending.name, _BLOCKED["system"]) + (f" ({message})" if message else "")
        advice = "Take that out: an answer needs only the keyboard, the screen and its own folder."
        return Stop(f"{what}, which is not allowed", advice, f"blocked {ending.name}", place)
    if ending.kind == "unsupported" or ending.name == "ModuleNotFoundError":
        return _missing_module(ending, place)
    error = printable(f"{ending.name}: {message}".removesuffix(": "))
    advice = next((hint for pattern, hint in _HINTS if re.match(pattern, error)), "")
    if ending.suggestion:
        advice = f"Did you mean {printable(ending.suggestion)}? Spelling and capitals must match."
    general = re.sub(r": '.*'$|-?\d+", "", error)
    return Stop(f"crashed with {error}", advice, f"crash {general}", place)


def _missing_module(ending: Ending, place: Place | None) -> Stop:
    name = printable("".join(re.findall(r"'(.*?)'", ending.message)[:1]) or ending.name)
    if ending.kind == "unsupported":
        what = f"used {name}, but the grader can only type lines and read what is printed"
    else:
        what = f"imported {name}, which is neither part of Python nor among the files handed in"
    what += (
        f". To be marked automatically, it must work with input() and print() and without {name}"
    )
    advice = "Run the program yourself on the inputs shown, and give the marks if it does this."
    return Stop(what, advice, f"module {name}", place, for_review=True)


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
    what = f"reached the limit of {limits.processes} other processes"
    return what, "An answer has no need to start another program."
