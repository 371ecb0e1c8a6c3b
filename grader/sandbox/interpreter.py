"""The command and environment that start the launcher, and the form in which it takes a job."""

import marshal
import os
import sys
from collections.abc import Sequence
from pathlib import Path

import msgspec

from grader.sandbox.job import Job

_PACKAGE = Path(__file__).resolve().parent.parent
_SET_FOR_EACH_RUN = (
    "seed",
    "pins",
    "calls",
    "arguments",
    "feeds",
    "free_lines",
    "steps",
    "typed_ahead",
    "tryout",
)
_BOOT = (
    "import sys; sys.path.append(sys.argv[1]); "
    "from grader.sandbox.child.launcher import main; main(*sys.argv[2:])"
)


def command(route: str, folder: str, hidden: Sequence[Path]) -> list[str]:
    # On Windows a virtual environment's python.exe starts a second process; this one is real.
    python = getattr(sys, "_base_executable", sys.executable)
    # Not -I, which would ignore PYTHONHASHSEED.
    options = ["-S", "-P", "-X", "utf8", "-c", _BOOT]
    return [python, *options, str(_PACKAGE.parent), route, folder, *map(str, (_PACKAGE, *hidden))]


def environment() -> dict[str, str]:
    """Built from nothing, so that no secret reaches a program and no setting changes a mark."""
    needed = ("SYSTEMROOT", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH")  # for Python to start
    return {
        "PYTHONHASHSEED": "0",
        "PYTHONBREAKPOINT": "0",
        "MALLOC_ARENA_MAX": "1",  # or each thread would reserve most of the memory limit
        "TERM": "xterm",
        "TZ": "UTC0",
        **{name: os.environ[name] for name in needed if name in os.environ},
    }


def run_again(job: Job, marker: bytes) -> bytes:
    """The line that makes a process start its program afresh, with this job's settings."""
    return marker + _settings(job).hex().encode() + b"\n"


def make_way(marker: bytes) -> bytes:
    """The line that ends a run in a browser, where the next one's settings come later."""
    return marker + b"00\n"


def packed(job: Job, marker: bytes) -> bytes:
    plain = msgspec.to_builtins(job, builtin_types=[bytes])
    return _with_length(marshal.dumps(plain | {"marker": marker}))


def packed_settings(job: Job) -> bytes:
    return _with_length(_settings(job))


def _settings(job: Job) -> bytes:
    settings = {name: getattr(job, name) for name in _SET_FOR_EACH_RUN}
    return marshal.dumps(msgspec.to_builtins(settings, builtin_types=[bytes]))


def _with_length(data: bytes) -> bytes:
    return len(data).to_bytes(8, "big") + data
