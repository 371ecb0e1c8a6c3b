"""A Windows job object: limits memory and processes, and ends them all if the grader dies."""

import ctypes
import sys
from ctypes import c_int64, c_size_t, c_uint32, c_uint64, c_void_p

assert sys.platform == "win32"

_kernel = ctypes.WinDLL("kernel32", use_last_error=True)
_kernel.CreateJobObjectW.restype = _kernel.OpenProcess.restype = c_void_p

_EXTENDED_LIMITS = 9
_ACTIVE_PROCESS, _JOB_MEMORY, _NO_CRASH_DIALOGUE, _KILL_ON_CLOSE = 0x8, 0x200, 0x400, 0x2000
_SET_QUOTA_AND_TERMINATE = 0x101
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


class JobObject:
    def __init__(self, pid: int, memory_mb: int, processes: int) -> None:
        self._handle = c_void_p(_kernel.CreateJobObjectW(None, None))
        limits = _Limits(
            flags=_ACTIVE_PROCESS | _JOB_MEMORY | _NO_CRASH_DIALOGUE | _KILL_ON_CLOSE,
            processes=1 + processes,
            job_memory=(memory_mb + _PYTHON_ITSELF_MB) * 1024 * 1024,
        )
        process = c_void_p(_kernel.OpenProcess(_SET_QUOTA_AND_TERMINATE, False, pid))
        try:
            if not (
                _kernel.SetInformationJobObject(
                    self._handle, _EXTENDED_LIMITS, ctypes.byref(limits), ctypes.sizeof(limits)
                )
                and _kernel.AssignProcessToJobObject(self._handle, process)
            ):
                raise ctypes.WinError(ctypes.get_last_error())
        finally:
            _kernel.CloseHandle(process)

    def close(self) -> None:
        _kernel.CloseHandle(self._handle)
