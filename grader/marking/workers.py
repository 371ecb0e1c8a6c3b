"""Works through many tasks at once. Each worker has a driver of its own."""

import _thread
import os
import sys
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from typing import TYPE_CHECKING, Generic, NamedTuple, TypeVar

from grader.model.errors import GraderError
from grader.sandbox.driver import Driver

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

Done = TypeVar("Done")


class Tasks(NamedTuple, Generic[Done]):
    """Tasks numbered from 0."""

    size: int
    do: Callable[[int, Driver], Done]
    #: What stands for a task that could not be done, so that it does not stop the rest.
    failed: Callable[[int, Exception], Done]
    new_driver: Callable[[], Driver]


def available_cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def work_through(
    tasks: Tasks[Done], driver: Driver, jobs: int | None = None
) -> Generator[tuple[int, Done], None, None]:
    """Each task's number and result, as it is ready. With one job, `driver` does all the work."""
    jobs = min(jobs or available_cores(), tasks.size)
    if jobs <= 1:
        yield from ((number, _done(tasks, number, driver)) for number in range(tasks.size))
    elif sys.platform == "linux":
        yield from _in_processes(tasks, jobs)
    else:
        # Forking is absent on Windows and unsafe on macOS.
        yield from _in_threads(tasks, jobs)


def _done(tasks: Tasks[Done], number: int, driver: Driver) -> Done:
    try:
        return tasks.do(number, driver)
    except GraderError:
        raise
    except Exception as error:
        return tasks.failed(number, error)


def _in_threads(tasks: Tasks[Done], jobs: int) -> Iterator[tuple[int, Done]]:
    from concurrent.futures import ThreadPoolExecutor
    from queue import SimpleQueue

    idle: SimpleQueue[Driver] = SimpleQueue()
    for _ in range(jobs):
        idle.put(tasks.new_driver())

    def do(number: int) -> Done:
        driver = idle.get()
        try:
            return _done(tasks, number, driver)
        finally:
            idle.put(driver)

    pool = ThreadPoolExecutor(jobs)
    try:
        yield from enumerate(pool.map(do, range(tasks.size)))
    finally:
        pool.shutdown(cancel_futures=True)
        while not idle.empty():
            idle.get().close()


def _in_processes(tasks: Tasks[Done], jobs: int) -> Iterator[tuple[int, Done]]:
    """Not a library's pool, whose workers would outlive a killed grader."""
    import signal
    from multiprocessing.connection import Pipe, wait

    assert sys.platform != "win32"
    waiting = list(range(tasks.size))[::-1]
    workers: dict[Connection, int] = {}
    busy: dict[Connection, int] = {}
    lifeline, held_end = os.pipe()

    def new_worker() -> "Connection":
        ours, theirs = Pipe()
        if (pid := os.fork()) == 0:
            try:
                for connection in (ours, *workers):
                    connection.close()
                signal.signal(signal.SIGINT, signal.SIG_DFL)
                os.close(held_end)
                _thread.start_new_thread(_end_with_the_grader, (lifeline,))
                _serve(tasks, theirs)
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
                number = busy.pop(connection)
                try:
                    result = connection.recv()
                except (EOFError, OSError):
                    result = tasks.failed(number, RuntimeError("a worker stopped"))
                    connection = new_worker()
                if isinstance(result, GraderError):
                    raise result
                if waiting:
                    hand_out(connection)
                yield number, result
    finally:
        for connection, pid in workers.items():
            connection.close()
            if connection in busy:
                os.kill(pid, signal.SIGKILL)
        for pid in workers.values():
            os.waitpid(pid, 0)
        os.close(lifeline)
        os.close(held_end)


def _end_with_the_grader(lifeline: int) -> None:
    """Or a killed grader's worker would first see its student's loop out."""
    os.read(lifeline, 1)
    os._exit(1)


def _serve(tasks: Tasks[Done], connection: "Connection") -> None:
    """Ends, with an EOFError, when the grader has no more work or has gone."""
    with closing(tasks.new_driver()) as driver:
        while True:
            number = connection.recv()
            try:
                connection.send(_done(tasks, number, driver))
            except GraderError as error:
                connection.send(error)
