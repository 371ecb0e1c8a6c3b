"""Other systems' ways, and faults of the machine, each put on by a `sitecustomize` module."""

import pytest
from course import RIGHT, Course
from greeting import linux_only, posix_only

NO_LOCKS = """\
import errno, fcntl
def refuse(*_): raise OSError(errno.ENOLCK, "No locks available")
fcntl.flock = fcntl.lockf = refuse
"""
EVERY_FILE_HELD_ONCE = """\
import os
replace, held = os.replace, set()
def replace_once_free(old, new):
    if new not in held:
        held.add(new)
        raise PermissionError(13, "Access is denied")
    replace(old, new)
os.replace = replace_once_free
"""
# As on macOS, a reader who comes after the terminal has been closed finds nothing.
LATE_READER = """\
import select, time
from pexpect import EOF, fdpexpect
read = fdpexpect.fdspawn.read_nonblocking
def read_late(self, size, timeout):
    watch = select.poll()
    watch.register(self.child_fd, select.POLLIN)
    watch.poll(1000 * timeout)
    time.sleep(0.03)
    if any(events & select.POLLHUP for _, events in watch.poll(0)):
        raise EOF("thrown away")
    return read(self, size, timeout)
fdpexpect.fdspawn.read_nonblocking = read_late
"""
FULL_DISK = """\
import shutil
usage = shutil.disk_usage
shutil.disk_usage = lambda path: usage(path)._replace(free=0)
"""


def mark_with(grader, fault):
    course = Course(grader)
    # A program that saves a file has a process of its own, which ends when it does.
    course.hand_in("class", ada=f'{RIGHT}open("log.txt", "w").write("sold")\n')
    course.run("papers", "fare.toml", "--check")
    system = grader.write("system/sitecustomize.py", fault).parent
    arguments = ("class/ada", "--paper", "fare.toml", "--out", "marked", "--no-fixes")
    return course, grader("mark", *arguments, PYTHONPATH=str(system))


@pytest.mark.parametrize(
    "fault",
    [
        pytest.param(NO_LOCKS, marks=posix_only, id="a drive without locks"),
        pytest.param(EVERY_FILE_HELD_ONCE, id="a scanner on Windows"),
        pytest.param(LATE_READER, marks=linux_only, id="a terminal on macOS"),
    ],
)
def test_marking_works_all_the_same(grader, fault):
    course, done = mark_with(grader, fault)
    assert done.returncode == 0, done.stderr
    assert course.marks == {"ada": "3"}


def test_a_full_disk_is_an_error_that_is_not_kept(grader):
    course, done = mark_with(grader, FULL_DISK)
    assert (done.returncode, course.marks) == (3, {"ada": "0*"})
    assert "temporary folder is full" in course.text("marked/students/ada.html")
    course.mark("class/ada")
    assert course.marks == {"ada": "3"}
