"""However the grader is stopped, no student's program is left running."""

import os
import signal
import subprocess
import sys
from contextlib import suppress

import pytest
from greeting import RIGHT, WINDOWS, eventually, linux_only, processes_under, write_paper

# Its limit is far off, so that only the grader's going can end it within the test.
STUBBORN = """\
import os, signal
for name in ("SIGINT", "SIGTERM", "SIGHUP"):
    if hasattr(signal, name):
        signal.signal(getattr(signal, name), signal.SIG_IGN)
open(f"{os.getpid()}.looping", "w").close()
while True:
    pass
"""


def looping(folder):
    names = (name for _, _, names in os.walk(folder) for name in names)
    return [int(name.partition(".")[0]) for name in names if name.endswith(".looping")]


@pytest.fixture(params=[1, 2], ids="--jobs {}".format)
def marking(grader, request):
    """A grader whose every job is in the middle of a student's loop."""
    for name in ("ada", "ben"):
        grader.write(f"class/{name}/greet.py", f"{STUBBORN}{RIGHT}# {name}\n")
    paper = write_paper(grader, "cpu_seconds = 60, wall_seconds = 60")
    scratch = grader.folder / "scratch"
    scratch.mkdir()
    # A shell's background job starts with Ctrl-C ignored, and `nohup` ignores a hang-up.
    defaults = None if WINDOWS else lambda: [signal.signal(n, signal.SIG_DFL) for n in (1, 2)]
    with subprocess.Popen(
        [sys.executable, "-m", "grader", "mark", "class", *paper, f"--jobs={request.param}"],
        cwd=grader.folder,
        env={**os.environ, "TMPDIR": str(scratch)},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=defaults,
    ) as process:
        try:
            assert eventually(lambda: len(looping(scratch)) == request.param)
            yield process
        finally:
            process.kill()
            for left in processes_under(grader.folder):
                with suppress(OSError):
                    os.kill(left, signal.SIGKILL)


@linux_only
@pytest.mark.parametrize("name", ["SIGINT", "SIGHUP", "SIGTERM", "SIGKILL"])
def test_a_stopped_grader_leaves_no_process_and_no_folder(grader, marking, name):
    assert len(processes_under(grader.folder)) >= 3
    # A terminal signals the whole group, and `kill` the grader alone.
    send = os.killpg if name in ("SIGINT", "SIGHUP") else os.kill
    send(marking.pid, getattr(signal, name))
    assert eventually(lambda: not processes_under(grader.folder))
    assert not list((grader.folder / "scratch").iterdir())
    if name == "SIGINT":
        assert (marking.wait(), marking.stderr.read().strip()) == (130, b"Stopped.")


@pytest.mark.skipif(not WINDOWS, reason="needs Windows")
def test_the_job_object_ends_the_programs_of_a_killed_grader(grader, marking):
    import _winapi

    programs = [
        _winapi.OpenProcess(_winapi.PROCESS_ALL_ACCESS, False, pid)
        for pid in looping(grader.folder)
    ]
    marking.kill()
    for program in programs:
        assert _winapi.WaitForSingleObject(program, 30_000) == _winapi.WAIT_OBJECT_0
        _winapi.CloseHandle(program)
