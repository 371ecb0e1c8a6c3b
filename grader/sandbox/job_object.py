"""A Windows job object: limits memory and processes, and ends them all if the grader dies."""

import ctypes
import sys
from ctypes import byref, c_int64, c_size_t, c_uint32, c_uint64, c_void_p, sizeof

from grader.model.limits import Limits

assert sys.platform == "win32"

_kernel = ctypes.WinDLL("kernel32", use_last_error=True)
_kernel.CreateJobObjectW.restype = _kernel.OpenProcess.restype = c_void_p

_EXTENDED_LIMITS = 9
_ACTIVE_PROCESS, _JOB_MEMORY, _NO_CRASH_DIALOGUE, _KILL_ON_CLOSE = 0x8, 0x200, 0x400, 0x2000
_LIMIT_AND_QUERY = 0x1111  # terminate, read memory, set quota, query
_SPARE_SECONDS = 1.5  # the first turn includes starting Python
_PYTHON_ITSELF_MB = 60


class _Limits(ctypes.Structure):
    """JOBOBJECT_EXTENDED_LIMIT_INFORMATION."""

    _fields_ = (
        ("times", c_int64 * 2),
        ("flags", c_uint32),
        ("working_set", c_size_t * 2),
        ("processes", c_uint32),
        ("affinity", c_size_t),
        ("priority", c_uint32 * 2),
        ("io_counters", c_uint64 * 6),
        ("process_memory", c_size_t),
        ("job_memory", c_size_t),
        ("peaks", c_size_t * 2),
    )


class _Memory(ctypes.Structure):
    """PROCESS_MEMORY_COUNTERS."""

    _fields_ = (
        ("size", c_uint32),
        ("page_faults", c_uint32),
        ("working_set_and_pools", c_size_t * 6),
        ("committed", c_size_t),
        ("peak", c_size_t),
    )


class JobObject:
    def __init__(self, pid: int, limits: Limits) -> None:
        self._most_seconds = limits.cpu_seconds + _SPARE_SECONDS
        self._most_bytes = (limits.memory_mb + _PYTHON_ITSELF_MB) * 1024 * 1024
        self._seconds_before = 0.0
        self._handle = c_void_p(_kernel.CreateJobObjectW(None, None))
        self._process = c_void_p(_kernel.OpenProcess(_LIMIT_AND_QUERY, False, pid))
        settings = _Limits(
            flags=_ACTIVE_PROCESS | _JOB_MEMORY | _NO_CRASH_DIALOGUE | _KILL_ON_CLOSE,
            processes=1 + limits.processes,
            job_memory=self._most_bytes,
        )
        if not (
            _kernel.SetInformationJobObject(
                self._handle, _EXTENDED_LIMITS, byref(settings), sizeof(settings)
            )
            and _kernel.AssignProcessToJobObject(self._handle, self._process)
        ):
            error = ctypes.WinError(ctypes.get_last_error())
            self.close()
            raise error

    def begin_turn(self) -> None:
        self._seconds_before = self._cpu_seconds()

    def exceeded(self) -> str:
        """The limit that the program has passed without being stopped, if any."""
        # Wine accepts a job's memory limit but does not apply it.
        memory = _Memory(size=sizeof(_Memory))
        _kernel.K32GetProcessMemoryInfo(self._process, byref(memory), sizeof(memory))
        if memory.committed > self._most_bytes:
            return "memory_mb"
        # A loop inside C code keeps the launcher's own watchdog from running.
        if self._cpu_seconds() - self._seconds_before > self._most_seconds:
            return "cpu_seconds"
        return ""

    def _cpu_seconds(self) -> float:
        created, ended, kernel, user = (c_uint64() for _ in range(4))
        _kernel.GetProcessTimes(self._process, *map(byref, (created, ended, kernel, user)))
        return (kernel.value + user.value) / 10_000_000

    def close(self) -> None:
        _kernel.CloseHandle(self._handle)
        _kernel.CloseHandle(self._process)
