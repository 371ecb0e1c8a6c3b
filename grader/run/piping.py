"""The route on Windows, which has neither fork nor terminals: a new interpreter on pipes."""

import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from queue import Empty

from pexpect import EOF, TIMEOUT
from pexpect.popen_spawn import PopenSpawn

from grader.model.transcript import Ending
from grader.run import interpreter

if sys.platform == "win32":
    from grader.run.job_object import JobObject


class _BlockingSpawn(PopenSpawn):  # type: ignore[type-arg]
    """PopenSpawn's own reading polls, which would keep a core busy for every run."""

    def read_some(self, timeout: float) -> bytes:
        try:
            data: bytes | None = vars(self)["_read_queue"].get(timeout=timeout)
        except Empty:
            raise TIMEOUT("no output") from None
        if data is None:
            raise EOF("the program has ended")
        return data


class PipingRoute:
    def __init__(self, hidden: Sequence[Path]) -> None:
        self._hidden = hidden
        system = "job object" if sys.platform == "win32" else "resource limits"
        self.layers: tuple[str, ...] = ("audit hook", system)

    def start(self, job: bytes, memory_mb: int, processes: int) -> None:
        self._folder = tempfile.mkdtemp(prefix="grader-")
        self._child = _BlockingSpawn(
            interpreter.command("pipe", self._folder, self._hidden),
            env=interpreter.environment(),
            cwd=self._folder,
        )
        if sys.platform == "win32":
            # It is still waiting for its job, so none of the student's code has run yet.
            self._job_object = JobObject(self._child.proc.pid, memory_mb, processes)
        self.send(job)

    def read(self, timeout: float) -> bytes:
        return self._child.read_some(timeout)

    def send(self, data: bytes) -> None:
        with suppress(OSError):  # it has just ended, which the next read will show
            while data:
                data = data[self._child.send(data) :]

    def stop(self) -> None:
        process: subprocess.Popen[bytes] = self._child.proc
        process.kill()
        if sys.platform == "win32":
            self._job_object.close()
        process.wait()
        vars(self._child)["_read_thread"].join(timeout=1)
        for pipe in (process.stdin, process.stdout):
            with suppress(OSError):
                assert pipe is not None
                pipe.close()
        shutil.rmtree(self._folder, ignore_errors=True)

    def last_ending(self) -> Ending:
        return Ending("crashed", "SystemError", "Python itself stopped")

    def close(self) -> None:
        """Nothing outlives a run."""
