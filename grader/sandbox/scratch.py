"""The temporary folder in which programs run."""

import errno
import shutil
import tempfile

_LEAST_FREE_BYTES = 1_000_000


def check_room() -> None:
    """Raises OSError if the disk is all but full.

    A program that then fails to write a file is not at fault, even if it catches the error.
    """
    if shutil.disk_usage(tempfile.gettempdir()).free < _LEAST_FREE_BYTES:
        raise OSError(errno.ENOSPC, "the disk that holds the temporary folder is full")
