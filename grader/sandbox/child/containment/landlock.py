"""Linux's Landlock, which holds in C code too and needs no privileges."""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

assert sys.platform == "linux"

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_PR_SET_PDEATHSIG, _PR_SET_CHILD_SUBREAPER, _PR_SET_NO_NEW_PRIVS = 1, 36, 38
_SIGKILL = 9

_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_DIR = 1, 2, 4, 8
_REMOVE_DIR, _REMOVE_FILE, _MAKE_DIR, _MAKE_FILE = 16, 32, 128, 256
_REFER, _TRUNCATE = 1 << 13, 1 << 14
_OWN_FOLDER = (
    _WRITE_FILE | _READ_FILE | _READ_DIR | _REMOVE_DIR | _REMOVE_FILE | _MAKE_DIR | _MAKE_FILE
) | (_REFER | _TRUNCATE)
_BIND_AND_CONNECT = _SIGNALS_AND_ABSTRACT_SOCKETS = 3


class Linux:
    """The few system calls that Python has no function for."""

    def __init__(self) -> None:
        import _ctypes  # `ctypes` itself would add a tenth to the start-up time

        class Long(_ctypes._SimpleCData):  # type: ignore[type-arg]
            _type_ = "l"

        class Function(_ctypes.CFuncPtr):
            _flags_ = _ctypes.FUNCFLAG_CDECL
            _restype_ = Long

        class Library:
            _handle = _ctypes.dlopen(None)  # type: ignore[arg-type]

        self._long = Long
        self._syscall = Function(("syscall", Library))  # type: ignore[arg-type]
        self._prctl = Function(("prctl", Library))  # type: ignore[arg-type]
        self._rulesets: dict[bool, int] = {}
        self.version = max(0, self._call(_CREATE_RULESET, 0, 0, 1))

    def adopt_orphans(self) -> None:
        """Whatever a run leaves behind then becomes this process's child, to be ended."""
        self._set(_PR_SET_CHILD_SUBREAPER, 1)

    def die_with_parent(self) -> None:
        self._set(_PR_SET_PDEATHSIG, _SIGKILL)

    def prepare(self, scratch: str, libraries: list[str], hidden: list[str]) -> None:
        """Build the rules once, so that each run pays only for adopting them."""
        if not self.version:
            return
        self._set(_PR_SET_NO_NEW_PRIVS, 1)
        self._scratch = scratch
        self._libraries, self._hidden = libraries, hidden
        self._rulesets[False] = self._build(programs=False)

    def restrict(self, may_start_programs: bool) -> None:
        if not self.version:
            return
        ruleset = self._build(programs=True) if may_start_programs else self._rulesets[False]
        if self._call(_RESTRICT_SELF, ruleset, 0):
            raise OSError("Landlock refused its rules")
        for descriptor in {ruleset, self._rulesets[False]}:
            os.close(descriptor)

    def _build(self, programs: bool) -> int:
        handled = (1 << {1: 13, 2: 14}.get(self.version, 15)) - 1
        fields = [handled]
        fields += [_BIND_AND_CONNECT] if self.version >= 4 else []
        fields += [_SIGNALS_AND_ABSTRACT_SOCKETS] if self.version >= 6 else []
        attributes = b"".join(field.to_bytes(8, sys.byteorder) for field in fields)
        ruleset = self._call(_CREATE_RULESET, attributes, len(attributes), 0)
        self._allow(ruleset, self._scratch, _OWN_FOLDER & handled)
        self._allow(ruleset, os.devnull, _READ_FILE | _WRITE_FILE)
        for path in ("/dev/urandom", "/etc/ld.so.cache"):
            self._allow(ruleset, path, _READ_FILE)
        for library in self._libraries:
            self._allow(ruleset, library, _READ_DIR)  # imports list it; names are no secret
        roots = {*self._libraries, *_shared_library_folders()}
        if programs:
            roots |= {"/bin", "/usr/bin", os.path.dirname(sys.executable)}
        for root in roots:
            for path in self._without_hidden(root):
                self._allow(ruleset, path, _READ_FILE | (_EXECUTE if programs else 0))
        return ruleset

    def _without_hidden(self, path: str) -> Iterator[str]:
        """Landlock can only allow, so a folder that holds a hidden one is allowed in pieces."""
        if path in self._hidden:
            return
        if not any(hidden.startswith(path + os.sep) for hidden in self._hidden):
            yield path
        elif os.path.isdir(path):
            for entry in os.scandir(path):
                if not entry.is_symlink() or entry.is_file():
                    yield from self._without_hidden(entry.path)

    def _allow(self, ruleset: int, path: str, access: int) -> None:
        try:
            descriptor = os.open(path, os.O_PATH)
        except OSError:
            return
        rule = access.to_bytes(8, sys.byteorder) + descriptor.to_bytes(4, sys.byteorder)
        self._call(_ADD_RULE, ruleset, 1, rule, 0)
        os.close(descriptor)

    def _call(self, *arguments: int | bytes) -> int:
        wide = [self._long(item) if isinstance(item, int) else item for item in arguments]
        result = self._syscall(*wide)
        return int(getattr(result, "value", result))

    def _set(self, option: int, value: int) -> None:
        self._prctl(option, *map(self._long, (value, 0, 0, 0)))


def _shared_library_folders() -> set[str]:
    """Where the libraries that the standard library's C modules load are kept."""
    with open("/proc/self/maps", encoding="utf-8", errors="replace") as maps:
        paths = [line[line.index("/") :].strip() for line in maps if "/" in line]
    return {os.path.dirname(path) for path in paths if ".so" in os.path.basename(path)}
