"""Sets the stage once, then runs one job on it: the program, or calls to its subroutines."""

from __future__ import annotations

import _thread
import builtins
import gc
import marshal
import os
import sys

from grader.sandbox.child.calls import Calls
from grader.sandbox.child.channel import Channel, RunAgain
from grader.sandbox.child.containment import limits
from grader.sandbox.child.containment.guard import Guard, is_within
from grader.sandbox.child.crashes import describe, dismantle
from grader.sandbox.child.probes import Probes
from grader.sandbox.child.stand_ins import python2
from grader.sandbox.child.stand_ins.chance import Chance
from grader.sandbox.child.stand_ins.clock import Clock
from grader.sandbox.child.stand_ins.console import Console
from grader.sandbox.child.stand_ins.habits import Habits
from grader.sandbox.child.subroutines import adapter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, NoReturn, Protocol

    class Timekeeper(Protocol):
        def restart(self) -> None: ...


_RESERVE_BYTES = 4_000_000
_TIME_ZONES = ("/usr/share/zoneinfo", os.path.join(sys.base_prefix, "share", "zoneinfo"))


def read_job(descriptor: int) -> dict[str, Any]:
    size = int.from_bytes(_read_exactly(descriptor, 8), "big")
    job: dict[str, Any] = marshal.loads(_read_exactly(descriptor, size))
    return job


def _read_exactly(descriptor: int, size: int) -> bytes:
    data = b""
    while len(data) < size:
        if not (more := os.read(descriptor, size - len(data))):
            raise SystemExit  # the grader has no more work
        data += more
    return data


class Stage:
    """All that can be done before the job is known, so that forked runs share the cost."""

    def __init__(self, folder: str, hidden: list[str]) -> None:
        self._folder = folder
        os.environ.update(HOME=folder, USERPROFILE=folder, TMPDIR=folder)
        sys.path.pop()  # where the launcher was found
        sys.dont_write_bytecode = True
        self.libraries = [os.path.realpath(path) for path in sys.path]
        installed = [
            os.path.join(folder, packages)
            for folder in self.libraries
            for packages in ("site-packages", "dist-packages")
        ]
        self.libraries += map(os.path.realpath, _TIME_ZONES)
        # A hidden folder that holds Python itself cannot hide the standard library.
        self.hidden = [
            path
            for path in map(os.path.realpath, hidden + installed)
            if os.path.exists(path) and not any(is_within(each, path) for each in self.libraries)
        ]
        self._guard = Guard(self.libraries, self.hidden)
        self._clock = Clock()
        self._console, self._habits, self._chance = Console(), Habits(self._clock), Chance()
        for name in list(sys.modules):
            if name.partition(".")[0] in ("grader", "_ctypes", "msvcrt"):
                del sys.modules[name]
        # Freed when the program has used up its memory, to leave room for saying so.
        self._reserve: bytes | None = bytes(_RESERVE_BYTES)

    def perform(self, job: dict[str, Any]) -> NoReturn:
        self.take_on(job, limits.impose)
        while True:
            self.begin_again(marshal.loads(self.play()))

    def take_on(
        self, job: dict[str, Any], impose_limits: Callable[[Channel, dict[str, Any]], Timekeeper]
    ) -> None:
        self._job, self._build = job, job["build"]
        self._own_parts = [
            (marshal.loads(each["code"]), each["optional"]) for each in self._build["parts"]
        ]
        #: A tryout's parts, each loaded once so that the channel knows its places again.
        self._edited: dict[bytes, Any] = {}
        self._channel = channel = self._habits.channel = Channel(self._folder, job)
        self._enter(self._folder)
        channel.times_drawn = self._chance.times_drawn
        self._begin(job)
        self._timekeeper = impose_limits(channel, job["limits"])
        self._guard.switch_on(channel, job["limits"]["processes"])

    def play(self) -> bytes:
        """Run the job. This returns only if the grader wants another run, with what it sent."""
        try:
            self._channel.finish_and_stay(self._run())
        except RunAgain as request:
            return bytes(request.args[0])

    def begin_again(self, settings: dict[str, Any]) -> None:
        self._namespace.clear()
        self._begin(settings)
        self._timekeeper.restart()
        self._channel.waiting = False

    def _run(self) -> dict[str, Any]:
        self._channel.base = sys._getframe()
        try:
            if self._calls:
                calls = Calls(self._calls, self._channel, self._namespace, self._execute)
                calls.run(self._probes)
            else:
                self._execute()
                if _thread._count() and "threading" in sys.modules:
                    sys.modules["threading"]._shutdown()  # as Python does, wait for its threads
        except SystemExit as leaving:
            if not isinstance(leaving.code, int | None):
                print(leaving.code)
        except RunAgain:
            raise
        except BaseException as error:
            self._reserve = None
            ending = describe(error, self._channel)
            dismantle(error)
            return ending
        self._tidy_up()
        sys.settrace(None)
        return {"kind": "finished"}

    def _enter(self, folder: str) -> None:
        os.chdir(folder)
        for name, data in self._build["files"].items():
            os.makedirs(os.path.dirname(name) or ".", exist_ok=True)
            with open(name, "wb") as file:
                file.write(data)
        # Last, so that a student's `random.py` does not hide Python's.
        sys.path.append(folder)
        if self._build["python2"]:
            vars(builtins).update(python2.BUILTINS)

    def _begin(self, settings: dict[str, Any]) -> None:
        """All that a repeatable program could have changed is made new here."""
        channel, self._calls = self._channel, settings["calls"]
        channel.begin(settings["typed_ahead"])
        sys.argv = [self._build["file_name"], *settings["arguments"]]
        self._probes = Probes(channel, settings["steps"], settings["tryout"])
        self._parts = list(self._own_parts)
        for at, code in settings["tryout"]["parts"].items() if settings["tryout"] else ():
            if code not in self._edited:
                self._edited[code] = marshal.loads(code)
            self._parts[at] = self._edited[code], self._parts[at][1]
        files = (*self._build["files"], *channel.watched_files)
        self._console.connect(channel, self._job["limits"]["output_kb"], files)
        self._chance.start(channel, settings)
        self._clock.reset()
        self._reserve = self._reserve or bytes(_RESERVE_BYTES)
        main = sys.modules["__main__"] = type(sys)("__main__")
        self._namespace: dict[str, Any] = vars(main)
        self._namespace.update(
            __file__=os.path.join(channel.folder, os.path.basename(self._build["file_name"])),
            __adapt__=adapter(channel, self._namespace),
        )

    def _execute(self) -> None:
        for code, optional in self._parts:
            try:
                exec(code, self._namespace)
            except BaseException as error:
                if not optional or isinstance(error, RunAgain):
                    raise
            self._chance.pin_what_is_defined(self._namespace)

    def _tidy_up(self) -> None:
        """As Python does at the end, which writes out the files that a program forgets to close."""
        if "atexit" in sys.modules:
            sys.modules["atexit"]._run_exitfuncs()
        if self._channel.watched_files:
            self._namespace.clear()
            gc.collect()
