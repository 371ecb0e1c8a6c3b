"""A warm interpreter that forks a child, on a terminal of its own, for each run.

It never reads a job itself, so nothing of one run can reach the next through its memory.
"""

from __future__ import annotations

import _socket
import gc
import os
import sys

from grader.sandbox.child.stage import Stage, read_job

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn

assert sys.platform != "win32"

import termios  # noqa: E402

if sys.platform == "linux":
    from grader.sandbox.child.containment.landlock import Linux

_SIGKILL = 9
_exit = os._exit


class ForkServer:
    def __init__(self, scratch: str, hidden: list[str]) -> None:
        self._control = _socket.socket(fileno=os.dup(0))
        self._scratch = os.path.realpath(scratch)
        self._folder = os.path.join(self._scratch, "run")
        self._layers = ["audit hook", "resource limits"]
        if sys.platform == "linux":
            self._linux = Linux()
        self._stage = Stage(self._folder, hidden)
        if sys.platform == "linux":
            self._linux.adopt_orphans()
            self._linux.prepare(self._scratch, self._stage.libraries, self._stage.hidden)
            for since, what in ((1, "files"), (4, "TCP"), (6, "signals")):
                self._layers += [f"Landlock ({what})"] if self._linux.version >= since else []

    def serve(self) -> NoReturn:
        """Offers a waiting child, and ends it when the grader says so or goes away."""
        gc.freeze()  # a collection in a child would otherwise copy every shared page
        status, wanted = 0, True
        while wanted:
            os.mkdir(self._folder)
            child, descriptors = self._fork()
            try:
                self._offer(status, descriptors)
                wanted = bool(self._control.recv(1))
            except OSError:
                wanted = False
            status = _end(child)
            _empty(self._scratch)
        os.rmdir(self._scratch)
        _exit(0)

    def _fork(self) -> tuple[int, tuple[int, int]]:
        master, terminal = os.openpty()
        _make_raw(terminal)
        job_reader, job_writer = os.pipe()
        child = os.fork()
        if child == 0:
            try:
                self._control.close()
                os.setsid()
                for standard in (0, 1, 2):
                    os.dup2(terminal, standard)
                for descriptor in (master, terminal, job_writer):
                    os.close(descriptor)
                self._run_child(job_reader)
            finally:
                _exit(1)
        os.close(terminal)
        os.close(job_reader)
        return child, (master, job_writer)

    def _run_child(self, job_reader: int) -> NoReturn:
        job = read_job(job_reader)
        os.close(job_reader)
        if sys.platform == "linux":
            self._linux.die_with_parent()
            self._linux.restrict(may_start_programs=job["limits"]["processes"] > 0)
        self._stage.perform(job)

    def _offer(self, last_status: int, descriptors: tuple[int, int]) -> None:
        packed = b"".join(each.to_bytes(4, sys.byteorder) for each in descriptors)
        note = "\t".join([str(last_status), *self._layers]).encode()
        self._control.sendmsg([note], [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, packed)])
        for descriptor in descriptors:
            os.close(descriptor)


def _make_raw(terminal: int) -> None:
    """No echo, no translation, and no cutting of lines at 4,095 characters."""
    settings = termios.tcgetattr(terminal)
    settings[0] = settings[1] = settings[3] = 0
    settings[6][termios.VMIN], settings[6][termios.VTIME] = 1, 0
    termios.tcsetattr(terminal, termios.TCSANOW, settings)


def _end(child: int) -> int:
    """Ends a run and all that it started. Gives its exit status, negative for a signal."""
    for kill in (os.killpg, os.kill):  # it may not have made its group yet
        try:
            kill(child, _SIGKILL)
        except OSError:
            continue
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    try:
        while True:
            if os.waitpid(-1, os.WNOHANG)[0] == 0:
                with open(f"/proc/self/task/{os.getpid()}/children", "rb") as orphans:
                    for orphan in orphans.read().split():
                        os.kill(int(orphan), _SIGKILL)
    except OSError:  # there are no more
        return status


def _empty(folder: str) -> None:
    os.chmod(folder, 0o700)
    for entry in list(os.scandir(folder)):
        if not entry.is_dir(follow_symlinks=False):
            os.unlink(entry.path)
            continue
        try:
            os.rmdir(entry.path)
        except OSError:
            _empty(entry.path)
            os.rmdir(entry.path)
