"""Evaluates a paper's call for each of its cases, against the student's definitions."""

from __future__ import annotations

import io
import marshal
import sys
from itertools import product
from math import prod

from grader.sandbox.child.channel import END_OF_INPUT, Channel, RunAgain
from grader.sandbox.child.crashes import describe
from grader.sandbox.child.probes import Probes
from grader.sandbox.child.stand_ins.console import standard_input
from grader.sandbox.child.subroutines import find, identifier
from grader.sandbox.child.values import Snapshot, plain, settled, shown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_MOST_CRASHES_DESCRIBED = 50
_MOST_CASES_SHOWN = 2000
_MOST_ITEMS_RESTORED = 10_000_000  # over a whole batch


class OutOfInputError(BaseException):
    """The subroutine asked for more input than the point has."""


class _Keyboard(io.RawIOBase):
    def __init__(self, inputs: tuple[str, ...], spare: str | None) -> None:
        typed = [*inputs, *([] if spare is None else [spare] * 3)]
        self._lines = [b"" if each == END_OF_INPUT else f"{each}\n".encode() for each in typed]
        self._rest_of_line, self._unplugged = b"", False
        self.lines_read = 0
        self.stream = standard_input(self)

    def readable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 0

    def readinto(self, buffer: Any) -> int:
        if not self._rest_of_line and not self._unplugged:
            if self.lines_read == len(self._lines):
                raise OutOfInputError
            self._rest_of_line = self._lines[self.lines_read]
            self.lines_read += 1
        size = min(len(buffer), len(self._rest_of_line))
        buffer[:size], self._rest_of_line = self._rest_of_line[:size], self._rest_of_line[size:]
        return size

    def rewind(self) -> None:
        self._unplugged = True
        self.stream.read()  # whatever is left of a line
        self._unplugged, self.lines_read = False, 0


class Calls:
    """One batch. Its results grow in `channel.calls`, so a limit loses none of them."""

    def __init__(
        self,
        batch: dict[str, Any],
        channel: Channel,
        namespace: dict[str, Any],
        define: Callable[[], None],
    ) -> None:
        self._batch, self._channel, self._namespace = batch, channel, namespace
        self._define = define
        self._case: dict[str, Any] = {}
        self._keyboard = _Keyboard(batch["inputs"], batch["spare_input"])
        self._screen = io.StringIO()
        self._results: dict[str, Any] = {
            "values": [],
            "crashes": {},
            "skipped": [],
            "inputs_read": {},
            "numeric": [],
            "types": [],
            "shown": [],
        }
        channel.calls = self._results
        stdin = self._keyboard.stream
        vars(sys).update(stdin=stdin, __stdin__=stdin, stdout=self._screen, stderr=self._screen)

    def run(self, probes: Probes) -> None:
        batch, results = self._batch, self._results
        self._scope: dict[str, Any] = {"restart": self._restart}
        self._restart()
        for code in (batch["helpers"], batch["code"]):
            exec(marshal.loads(code), self._scope)
        call, applies = self._scope["__call__"], self._scope["__where__"]
        count = prod(map(len, batch["columns"]))
        start = Snapshot([self._namespace, self._scope], _MOST_ITEMS_RESTORED // max(count, 100))
        is_mutable = any({list, dict, tuple} & set(map(type, each)) for each in batch["columns"])
        for index, case in enumerate(product(*batch["columns"])):
            value, kind, text = None, "", ""
            self._values = tuple(map(_copy, case)) if is_mutable else case
            probes.begin_case(index)
            try:
                start.restore()
                if applies(*self._values):
                    given = call(*self._values)
                    result = settled(given)
                    value = plain(result)
                    if count <= _MOST_CASES_SHOWN:
                        kind, text = type(given).__name__, shown(result)
                else:
                    results["skipped"].append(index)
            except RunAgain:
                raise
            except BaseException as error:
                self._record_crash(index, error)
            if self._keyboard.lines_read:
                results["inputs_read"][index] = self._keyboard.lines_read
                self._keyboard.rewind()
            results["values"].append(value)
            if count <= _MOST_CASES_SHOWN:
                results["types"].append(kind)
                results["shown"].append(text)

    def _record_crash(self, index: int, error: BaseException) -> None:
        crashes = self._results["crashes"]
        if len(crashes) < _MOST_CRASHES_DESCRIBED:
            self._last_crash = describe(error, self._channel)
        crashes[index] = self._last_crash

    def _restart(self) -> None:
        """Forget whatever earlier calls left in the program's variables."""
        self._define()
        self._namespace["__case__"] = self._case
        for name, parameters in self._batch["subroutines"].items():
            if found := find(self._namespace, name):
                self._scope[name] = self._callable(name, parameters, found.function)

    def _callable(self, name: str, parameters: tuple[str, ...], subroutine: Any) -> Any:
        if isinstance(subroutine, type):
            return subroutine
        code = getattr(getattr(subroutine, "__wrapped__", subroutine), "__code__", None)
        offered = {identifier(each): each for each in (*self._batch["names"], *parameters)}
        # In the whole program, a global variable would hold what the paper passes.
        read_as_globals = [
            (used, offered[identifier(used)])
            for used in (code.co_names if code else ())
            if identifier(used) in offered and not callable(self._namespace.get(used))
        ]
        needs_case = read_as_globals or hasattr(subroutine, "__wrapped__")
        numeric = name in self._batch["numeric"]

        def call(*arguments: Any, **options: Any) -> Any:
            if needs_case:
                self._case.update(zip(self._batch["names"], self._values, strict=True))
                known = self._case | dict(zip(parameters, arguments, strict=False))
                self._namespace.update({used: known.get(given) for used, given in read_as_globals})
            self._screen.seek(0)
            result = subroutine(*arguments, **options)
            if type(result) in (int, float):
                if name not in self._results["numeric"]:
                    self._results["numeric"].append(name)
            elif numeric:
                return self._number_handed_over(result, code)
            return result

        return call

    def _number_handed_over(self, result: Any, code: Any) -> Any:
        """The number in a tuple or a sentence, in a global variable, or on the screen."""
        if result is not None:
            numbers = _numbers_in(str(result))
            self._results["as_text"] = isinstance(result, str)
        else:
            numbers = [
                value
                for name in _globals_assigned(code)
                if type(value := self._namespace.get(name)) in (int, float)
            ]
            if not numbers:
                numbers = _numbers_in(self._screen.getvalue()[: self._screen.tell()])
                self._results["only_displayed"] = bool(numbers)
        if len(numbers) > 1:
            self._results["several_numbers"] = True
        if not numbers:
            raise NoNumberError("nothing" if result is None else repr(result))
        return numbers[min(self._batch["pick"], len(numbers) - 1)]


class NoNumberError(Exception):
    """The subroutine gave no number in any way."""


def _numbers_in(text: str) -> list[Any]:
    import re

    found = re.findall(r"-?\d{1,15}(?:\.\d+)?", text)
    return [float(number) if "." in number else int(number) for number in found]


def _globals_assigned(code: Any) -> list[str]:
    import dis

    steps = dis.get_instructions(code) if code else ()
    return list(dict.fromkeys(step.argval for step in steps if step.opname == "STORE_GLOBAL"))


def _copy(value: Any) -> Any:
    """Not `deepcopy`, which would keep two rows that happen to be one list as one list."""
    if isinstance(value, dict):
        return {key: _copy(item) for key, item in value.items()}
    return type(value)(map(_copy, value)) if isinstance(value, list | tuple) else value
