"""Evaluates a paper's call for each of its cases, against the student's definitions."""

from __future__ import annotations

import io
import marshal
import sys
from itertools import product

from grader.sandbox.child.channel import Channel
from grader.sandbox.child.crashes import describe
from grader.sandbox.child.subroutines import find, identifier

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_MOST_CRASHES_DESCRIBED = 50


class OutOfInputError(BaseException):
    """The subroutine asked for more input than the point has."""


class _Keyboard(io.TextIOBase):
    def __init__(self, inputs: tuple[str, ...], spare: str | None) -> None:
        self._lines = [*inputs, *([] if spare is None else [spare] * 3)]
        self.lines_read = 0

    def readline(self, _size: int = -1, /) -> str:  # type: ignore[override]
        if self.lines_read == len(self._lines):
            raise OutOfInputError
        self.lines_read += 1
        return self._lines[self.lines_read - 1] + "\n"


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
        }
        channel.calls = self._results
        vars(sys).update(stdin=self._keyboard, stdout=self._screen, stderr=self._screen)

    def run(self) -> None:
        batch, results = self._batch, self._results
        self._scope: dict[str, Any] = {"restart": self._restart}
        self._restart()
        for code in (batch["helpers"], batch["code"]):
            exec(marshal.loads(code), self._scope)
        call, applies = self._scope["__call__"], self._scope["__where__"]
        for index, case in enumerate(product(*batch["columns"])):
            value = None
            self._values, self._keyboard.lines_read = case, 0
            try:
                if applies(*case):
                    value = _plain(call(*case))
                else:
                    results["skipped"].append(index)
            except BaseException as error:
                self._record_crash(index, error)
            if self._keyboard.lines_read:
                results["inputs_read"][index] = self._keyboard.lines_read
            results["values"].append(value)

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


def _plain(value: Any, depth: int = 0) -> Any:
    """`value` in the types that JSON has, so that nothing but data goes back to the grader."""
    if value is None or type(value) is bool:
        return value
    if isinstance(value, int | float):
        if abs(value) < 1e18:
            return int(value) if isinstance(value, int) else float(value)
        return hex(value)[:1000] if isinstance(value, int) else str(value)
    if isinstance(value, str):
        return value[:10_000]
    if depth < 6:
        if isinstance(value, set | frozenset):
            value = sorted(value, key=repr)
        if isinstance(value, list | tuple | range):
            return [_plain(item, depth + 1) for item in value[:1000]]
        if isinstance(value, dict):
            return {str(key): _plain(item, depth + 1) for key, item in value.items()}
    return f"a {type(value).__name__}"
