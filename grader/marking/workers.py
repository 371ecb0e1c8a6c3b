"""Marks many students at once. Each worker has a driver of its own."""

import os
import sys
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from typing import TYPE_CHECKING

from grader.marking.student import Marker
from grader.model.errors import GraderError
from grader.model.result import StudentResult
from grader.model.submission import Submission
from grader.run.driver import Driver

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

#: A student's place in the list, and their result.
Marked = tuple[int, StudentResult]


def available_cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def mark_all(
    marker: Marker, submissions: Sequence[Submission], driver: Driver, jobs: int
) -> Generator[Marked, None, None]:
    """Each result as it is ready. With one job, `driver` does all the work."""
    jobs = min(jobs, len(submissions))
    if jobs <= 1:
        with closing(_Bench(marker, driver)) as bench:
            for place, submission in enumerate(submissions):
                yield place, bench.mark(submission)
    elif sys.platform == "linux":
        yield from _in_processes(marker, submissions, jobs)
    else:
        # Forking is absent on Windows and unsafe on macOS.
        yield from _in_threads(marker, submissions, jobs)


class _Bench:
    """Marks one student after another, and starts afresh after a failure."""

    def __init__(self, marker: Marker, driver: Driver | None = None) -> None:
        self._marker, self._driver = marker, driver

    def mark(self, submission: Submission) -> StudentResult:
        for _ in range(2):
            self._driver = self._driver or self._marker.new_driver()
            try:
                result = self._marker.mark(submission, self._driver)
            except GraderError:
                raise
            except Exception as error:
                result = self._marker.failed(submission, error)
            if not any(point.outcome == "error" for point in result.points):
                break
            self.close()
        return result

    def close(self) -> None:
        if self._driver:
            self._driver.close()
            self._driver = None


def _in_threads(marker: Marker, submissions: Sequence[Submission], jobs: int) -> Iterator[Marked]:
    from concurrent.futures import ThreadPoolExecutor
    from queue import SimpleQueue

    idle: SimpleQueue[_Bench] = SimpleQueue()
    for _ in range(jobs):
        idle.put(_Bench(marker))

    def mark(submission: Submission) -> StudentResult:
        bench = idle.get()
        try:
            return bench.mark(submission)
        finally:
            idle.put(bench)

    pool = ThreadPoolExecutor(jobs)
    try:
        yield from enumerate(pool.map(mark, submissions))
    finally:
        pool.shutdown(cancel_futures=True)
        while not idle.empty():
            idle.get().close()


def _in_processes(marker: Marker, submissions: Sequence[Submission], jobs: int) -> Iterator[Marked]:
    """Not a library's pool, whose workers would outlive a killed grader."""
    import signal
    from multiprocessing.connection import Pipe, wait

    assert sys.platform != "win32"
    waiting = list(range(len(submissions)))[::-1]
    workers: dict[Connection, int] = {}
    busy: dict[Connection, int] = {}

    def new_worker() -> "Connection":
        ours, theirs = Pipe()
        if (pid := os.fork()) == 0:
            try:
                for connection in (ours, *workers):
                    connection.close()
                signal.signal(signal.SIGINT, signal.SIG_DFL)
                _serve(marker, submissions, theirs)
            finally:
                os._exit(0)
        theirs.close()
        workers[ours] = pid
        return ours

    def hand_out(connection: "Connection") -> None:
        busy[connection] = waiting.pop()
        connection.send(busy[connection])

    try:
        for _ in range(jobs):
            hand_out(new_worker())
        while busy:
            ready = wait(list(busy))
            for connection in [each for each in busy if each in ready]:
                place = busy.pop(connection)
                try:
                    result = connection.recv()
                except (EOFError, OSError):
                    result = marker.failed(submissions[place], RuntimeError("a worker stopped"))
                    connection = new_worker()
                if isinstance(result, GraderError):
                    raise result
                if waiting:
                    hand_out(connection)
                yield place, result
    finally:
        for connection, pid in workers.items():
            connection.close()
            if connection in busy:
                os.kill(pid, signal.SIGKILL)
        for pid in workers.values():
            os.waitpid(pid, 0)


def _serve(marker: Marker, submissions: Sequence[Submission], connection: "Connection") -> None:
    """Ends, with an EOFError, when the grader has no more work or has gone."""
    with closing(_Bench(marker)) as bench:
        while True:
            submission = submissions[connection.recv()]
            try:
                connection.send(bench.mark(submission))
            except GraderError as error:
                connection.send(error)
