"""The launcher in a web page. process.js keeps a copy of its memory, and starts each run from that.

Pyodide has no processes, threads or timers, and has imported much by the time that this runs.
"""

from __future__ import annotations

import _thread
import gc
import marshal
import os
import signal
import sys
import zipimport

from grader.sandbox.child.channel import Channel
from grader.sandbox.child.stage import Stage, read_job

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, FrameType
    from typing import Any, NoReturn

# The ways out to JavaScript.
_BRIDGES = ("js", "pyodide", "pyodide_js", "_pyodide", "_pyodide_core")
_MOST_CACHED_BYTES = 20_000_000


class Alarm:
    """process.js keeps the time, and sends a signal when it is up."""

    def __init__(self, channel: Channel, _limits: dict[str, Any]) -> None:
        self._channel = channel
        signal.signal(signal.SIGALRM, self._ring)
        vars(_thread).update(start_new_thread=self._refuse_thread)
        vars(sys.modules["threading"]).update(_start_joinable_thread=self._refuse_thread)
        vars(sys.modules["asyncio"]).update(run=lambda *_, **__: self._refuse("asyncio"))

    def restart(self) -> None:
        """The time starts again by itself."""

    def _ring(self, _signal_number: int, frame: FrameType | None) -> None:
        if not self._channel.waiting:
            self._channel.stop("limit", "cpu_seconds", frame)

    def _refuse_thread(self, *_arguments: Any, **_options: Any) -> NoReturn:
        self._refuse("threading")

    def _refuse(self, module: str) -> NoReturn:
        """It would work on a computer, so it must not count as the student's crash."""
        self._channel.stop("unsupported", module)


class Launcher:
    def __init__(self, folder: str, cache: str) -> None:
        sys.meta_path[:] = [each for each in sys.meta_path if isinstance(each, type)]
        vars(sys).update(excepthook=sys.__excepthook__)
        _cache_compiled_modules(os.open(cache, os.O_RDWR | os.O_CREAT | os.O_APPEND))
        self._stage = Stage(folder, [])
        for name in [name for name in sys.modules if name.partition(".")[0] in _BRIDGES]:
            del sys.modules[name]
        sys.modules.update(dict.fromkeys(_BRIDGES))  # type: ignore[arg-type]
        self._entries = self.start, self.start_again
        gc.collect()
        gc.freeze()

    def addresses(self) -> str:
        """Where `start` and `start_again` are, so that they can be called with nothing between."""
        return " ".join(str(id(entry)) for entry in self._entries)

    def start(self) -> None:
        self._stage.take_on(read_job(0), Alarm)
        self._stage.play()

    def start_again(self) -> None:
        self._stage.begin_again(read_job(0))
        self._stage.play()


def _cache_compiled_modules(descriptor: int) -> None:
    """The standard library is a zip of sources, which every run would otherwise compile anew.

    The cache is a file, because files outlast the memory of a run.
    """
    compile_source = vars(zipimport)["_compile_source"]

    def cached(path: str, *rest: Any) -> CodeType:
        cache = os.pread(descriptor, os.fstat(descriptor).st_size, 0)
        label = b"\0<cached %s>\0" % path.encode()
        _, is_found, after = cache.partition(label)
        code: CodeType = marshal.loads(after) if is_found else compile_source(path, *rest)
        if not is_found and len(cache) < _MOST_CACHED_BYTES:
            os.write(descriptor, label + marshal.dumps(code))
        return code

    vars(zipimport)["_compile_source"] = cached
