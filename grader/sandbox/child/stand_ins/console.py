"""The program's keyboard and screen: the layer under `sys.stdin` says when it is waiting."""

from __future__ import annotations

import builtins
import io
import sys

from grader.sandbox.child.channel import Channel, frames

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


class _Terminal(io.RawIOBase):
    channel: Channel

    def isatty(self) -> bool:
        return True

    def close(self) -> None:
        """Stays open: the launcher still has to flush it."""


class _Keyboard(_Terminal):
    name, mode = "<stdin>", "rb"

    def readable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 0

    mid_line = False

    def readinto(self, buffer: Any) -> int:
        self.channel.waiting = True
        if not self.mid_line:
            self.channel.announce_wait(_is_reading_to_end)
        data = self.channel.read(len(buffer))
        self.channel.waiting = False
        self.mid_line = data[-1:] not in (b"\n", b"")
        buffer[: len(data)] = data
        return len(data)


def _read_to_end(read: Callable[..., Any], *arguments: Any) -> Any:
    """Its frame on the stack shows what kind of read is waiting."""
    return read(*arguments)


def _is_reading_to_end() -> bool:
    return any(
        frame.f_code is _read_to_end.__code__ or frame.f_globals.get("__name__") == "fileinput"
        for frame, _ in frames(sys._getframe())
    )


def _watched(stream: Any) -> Any:
    """A kind of stream that marks its reads to the end, and that no `with` can close."""

    class Watched(stream):  # type: ignore[misc]
        def read(self, size: int | None = -1, /) -> Any:
            if size is None or size < 0:
                return _read_to_end(super().read)
            return super().read(size)

        def __next__(self) -> Any:  # `readlines` comes this way too
            return _read_to_end(super().__next__)

        def close(self) -> None:
            pass

    Watched.__name__ = stream.__name__
    return Watched


_Text, _Bytes = _watched(io.TextIOWrapper), _watched(io.BufferedReader)


def standard_input(keyboard: io.RawIOBase) -> Any:
    return _Text(_Bytes(keyboard), "utf-8")


class _Open:
    """`open`, for which file 0 is `sys.stdin`. As a function, it would bind in a class."""

    def __init__(self) -> None:
        self.__wrapped__, self.__name__ = open, "open"
        #: Those that the run is given, or is to leave.
        self.files: tuple[str, ...] = ()

    def __call__(self, file: Any, mode: str = "r", *rest: Any, **options: Any) -> Any:
        if file in (0, "/dev/stdin") and sys.__stdin__:
            return sys.__stdin__.buffer if "b" in mode else sys.__stdin__
        return self.__wrapped__(self._in_the_folder(file), mode, *rest, **options)

    def _in_the_folder(self, path: Any) -> Any:
        """One of the run's files, for a path that would reach it on the student's own computer."""
        if not isinstance(path, str) or path in self.files:
            return path
        *folders, name = path.replace("\\", "/").casefold().split("/")
        own = [each for each in self.files if each.casefold().rpartition("/")[2] == name]
        nearest = [each for each in own if each.casefold() == "/".join([*folders, name])]
        return min(own, key=len) if own and "/" not in min(own, key=len) else (nearest or [path])[0]


class _Screen(_Terminal):
    name, mode = "<stdout>", "wb"
    room = 0

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 1

    def write(self, data: Any) -> int:
        held = self.channel.held
        self.room -= len(data)
        if self.channel.copies is not None:
            self.channel.copies.append(bytes(data).decode("utf-8", "replace"))
        if held is not None and self.room >= 0:
            held.append(bytes(data))
            return len(data)
        self.channel.write(b"".join(held or ()) + bytes(data[: self.room + len(data)]))
        if self.room < 0:
            self.channel.flush = lambda: None
            self.channel.stop("limit", "output_kb")
        return len(data)


def _input(prompt: object = "", /) -> str:
    """Python's own would bypass `sys.stdin` on a terminal."""
    sys.stdout.write(str(prompt))
    line: str = sys.stdin.readline()
    if not line:
        raise EOFError("EOF when reading a line")
    return line.removesuffix("\n")


class Console:
    """Made once, before any run, and connected in each."""

    def __init__(self) -> None:
        self._keyboard, self._screen = _Keyboard(), _Screen()
        self._stdin = standard_input(self._keyboard)
        self._buffer = io.BufferedWriter(self._screen)
        self._stdout = io.TextIOWrapper(self._buffer, "utf-8", "replace", "\n", write_through=True)
        vars(self._stdin)["mode"], vars(self._stdout)["mode"] = "r", "w"
        vars(builtins)["open"] = vars(io)["open"] = self._open = _Open()

    def connect(self, channel: Channel, output_kb: int, files: tuple[str, ...]) -> None:
        self._open.files = tuple(each for each in files if not each.endswith(".py"))
        self._keyboard.channel = self._screen.channel = channel
        self._screen.room = output_kb * 1000
        channel.flush = self._flush
        # One stream for output and errors keeps their order.
        vars(sys).update(stdin=self._stdin, stdout=self._stdout, stderr=self._stdout)
        vars(sys).update(__stdin__=self._stdin, __stdout__=self._stdout, __stderr__=self._stdout)
        builtins.input = _input

    def _flush(self) -> None:
        # The program may have wrapped or closed the stream, or be stopped inside a write.
        for stream in (sys.stdout, self._buffer):
            try:
                stream.flush()
            except (ValueError, RuntimeError, AttributeError):
                continue
