"""The audit hook: keeps Python code to its own folder, off the network and in one process."""

from __future__ import annotations

import errno
import os
import sys

from grader.sandbox.child.channel import Channel

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_exit = os._exit  # before the program is given a stand-in
_MOST_FILES = 100
_WRITE_FLAGS = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND

# How many of each event's first arguments are paths that it changes.
_CHANGES = {
    **dict.fromkeys(["os.remove", "os.rmdir", "os.mkdir", "os.truncate", "os.utime"], 1),
    **dict.fromkeys(["os.chmod", "os.chown", "os.chflags", "os.setxattr", "os.removexattr"], 1),
    **dict.fromkeys(["sqlite3.connect", "shutil.rmtree"], 1),
    **dict.fromkeys(["os.rename", "_winapi.CopyFile2"], 2),
}
_STARTS_PROCESS = (
    *("os.fork", "os.forkpty", "os.exec", "os.spawn", "os.posix_spawn", "os.system"),
    *("os.startfile", "_winapi.CreateProcess", "_posixsubprocess.fork_exec"),
)
_NETWORK = (
    *("socket.connect", "socket.bind", "socket.sendto", "socket.sendmsg", "socket.getaddrinfo"),
    *("socket.gethostbyname", "socket.gethostbyaddr", "socket.getnameinfo", "webbrowser.open"),
)
_SYSTEM = (
    *("os.link", "os.symlink", "os.killpg", "resource.setrlimit", "resource.prlimit"),
    *("gc.get_objects", "gc.get_referrers", "gc.get_referents", "socket.sethostname"),
    *("ctypes.dlopen", "ctypes.dlsym", "ctypes.dlsym/handle", "ctypes.call_function"),
    *("ctypes.cdata", "sqlite3.enable_load_extension", "cpython.PyInterpreterState_New"),
    *("_winapi.CreateFile", "_winapi.CreateJunction", "_winapi.CreateNamedPipe"),
    *("_winapi.OpenProcess", "_winapi.TerminateProcess", "syslog.syslog"),
    *("winreg.CreateKey", "winreg.DeleteKey", "winreg.DeleteValue", "winreg.SetValue"),
    *("winreg.ConnectRegistry", "winreg.LoadKey", "winreg.SaveKey"),
)


class BlockedError(PermissionError):
    """Raised in the program, which may catch it as it would any file that it cannot open."""

    def __init__(self, what: str, target: str = "") -> None:
        super().__init__(errno.EACCES, "Not allowed while being marked")
        self.what, self.target = what, target


def is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip(os.sep) + os.sep)


def _resolved(path: Any) -> str:
    return os.path.normcase(os.path.realpath(os.fsdecode(path)))


def _path_in_uri(uri: str) -> str:
    """From Python 3.13, `shelve` names its database in this way."""
    from urllib.parse import unquote

    path = unquote(uri.removeprefix("file:").partition("?")[0].partition("#")[0])
    return path.removeprefix("///") if sys.platform == "win32" else path


class Guard:
    """Made once, before any run, and switched on in each."""

    def __init__(self, libraries: list[str], hidden: list[str]) -> None:
        self._libraries = [os.path.normcase(path) for path in libraries]
        self._hidden = [os.path.normcase(path) for path in hidden]
        self._made: set[str] = set()
        self._checks: dict[str, Callable[[str, tuple[Any, ...]], None]] = {
            **dict.fromkeys(_CHANGES, self._check_change),
            **dict.fromkeys(_STARTS_PROCESS, self._count_process),
            **dict.fromkeys(_NETWORK + _SYSTEM, self._refuse),
            **dict.fromkeys(["os.listdir", "os.scandir"], self._check_listing),
            "open": self._check_open,
            "os.chdir": self._check_chdir,
            "os.kill": self._check_kill,
            "import": self._check_import,
        }
        if sys.platform != "win32" and sys.version_info < (3, 14):
            _audit_fork_exec()

    def switch_on(self, channel: Channel, processes: int) -> None:
        self._channel, self._processes_left = channel, processes
        self._folder = os.path.normcase(channel.folder)
        checks = self._checks

        def hook(event: str, arguments: tuple[Any, ...]) -> None:
            if event in checks:
                checks[event](event, arguments)

        sys.addaudithook(hook)

    def _check_open(self, _event: str, arguments: tuple[Any, ...]) -> None:
        path, _, flags = arguments
        if isinstance(path, int) or path in (os.devnull, "/dev/urandom"):
            return
        if flags & _WRITE_FLAGS:
            self._require_own(path)
        elif is_within(real := _resolved(path), self._folder):
            return
        # An open folder would let later calls name paths that this hook cannot follow.
        elif os.path.isdir(real) or not self._is_library(real):
            raise BlockedError("file", os.fsdecode(path))

    def _check_listing(self, _event: str, arguments: tuple[Any, ...]) -> None:
        if not isinstance(arguments[0], int):
            real = _resolved(arguments[0] or ".")
            if not (is_within(real, self._folder) or self._is_library(real)):
                raise BlockedError("file", os.fsdecode(arguments[0]))

    def _check_chdir(self, _event: str, arguments: tuple[Any, ...]) -> None:
        if isinstance(arguments[0], int) or not is_within(_resolved(arguments[0]), self._folder):
            raise BlockedError("file", str(arguments[0]))

    def _check_change(self, event: str, arguments: tuple[Any, ...]) -> None:
        for path in arguments[: _CHANGES[event]]:
            if isinstance(path, int):
                if event != "os.truncate":  # which alone needs the file open for writing
                    raise BlockedError("system")
            elif event == "sqlite3.connect" and os.fsdecode(path).startswith("file:"):
                self._require_own(_path_in_uri(os.fsdecode(path)))
                self._require_own(path)  # the event does not say whether it is read as a URI
            else:
                self._require_own(path)

    def _require_own(self, path: Any) -> None:
        real = _resolved(path)
        if not is_within(real, self._folder):
            raise BlockedError("file", os.fsdecode(path))
        self._made.add(real)
        if len(self._made) > _MOST_FILES:
            self._channel.stop("limit", "files")

    def _is_library(self, real: str) -> bool:
        return any(is_within(real, library) for library in self._libraries) and not any(
            is_within(real, hidden) for hidden in self._hidden
        )

    def _count_process(self, event: str, _arguments: tuple[Any, ...]) -> None:
        self._processes_left -= 1
        if self._processes_left < 0:
            self._channel.stop("limit", "processes")
        if event in ("os.fork", "os.forkpty"):
            self._channel.flush()  # or both halves would display what is still buffered
            if sys.platform != "win32":
                os.register_at_fork(after_in_child=self._leave_the_run)

    def _leave_the_run(self) -> None:
        """The end of a forked copy of the program is not the end of the run."""

        def finish(_ending: dict[str, Any]) -> None:
            try:
                self._channel.flush()
            finally:
                _exit(0)

        vars(self._channel).update(finish=finish)

    def _check_kill(self, _event: str, arguments: tuple[Any, ...]) -> None:
        if arguments[0] != os.getpid():
            raise BlockedError("system")

    def _check_import(self, _event: str, arguments: tuple[Any, ...]) -> None:
        # Only compiled extensions are announced with a file name.
        if arguments[1] and not self._is_library(_resolved(arguments[1])):
            raise BlockedError("system")

    def _refuse(self, event: str, _arguments: tuple[Any, ...]) -> None:
        raise BlockedError("network" if event in _NETWORK else "system")


def _audit_fork_exec() -> None:
    """`subprocess` and `multiprocessing` both start processes through this, unannounced."""
    import _posixsubprocess

    fork_exec = vars(_posixsubprocess)["fork_exec"]

    def announced(*arguments: Any) -> Any:
        sys.audit("_posixsubprocess.fork_exec")
        return fork_exec(*arguments)

    vars(_posixsubprocess)["fork_exec"] = announced
