"""Works through many tasks at once. Each worker has a driver of its own."""

import os
import sys
from collections.abc import Callable, Generator, Iterator
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, NoReturn, TypeVar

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


def reraise(_task: int, error: Exception) -> NoReturn:
    """For `Tasks` of which none may fail."""
    raise error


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
    left = list(range(tasks.size))
    while left := (yield from _in_one_pool(tasks, left, jobs)):
        # A worker that dies breaks its pool. Run alone, a task shows whether it was the cause.
        suspects, left = left[:jobs], left[jobs:]
        for number in suspects:
            if (yield from _in_one_pool(tasks, [number], 1)):
                yield number, tasks.failed(number, RuntimeError("a worker stopped"))


def _in_one_pool(
    tasks: Tasks[Done], numbers: list[int], jobs: int
) -> Generator[tuple[int, Done], None, list[int]]:
    """Returns the tasks that were left undone because a worker died."""
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, as_completed
    from contextlib import suppress
    from multiprocessing import get_context

    left = set(numbers)
    # Forked workers inherit the tasks, which therefore need not be picklable.
    forking = get_context("fork")
    stopped, stop = forking.Pipe(duplex=False)
    with stopped, stop, ProcessPoolExecutor(jobs, forking, _start, (tasks, stopped)) as pool:
        try:
            with suppress(BrokenExecutor):
                futures = {pool.submit(_do, number): number for number in numbers}
                for future in as_completed(futures):
                    number = futures.pop(future)
                    yield number, future.result()
                    left.remove(number)
        finally:
            if left:
                stop.send(None)
    return sorted(left)


#: Set only in a worker process.
_worker: tuple[Tasks[Any], Driver]


def _start(tasks: Tasks[Any], stopped: "Connection") -> None:
    import signal
    from multiprocessing.util import Finalize
    from threading import Thread

    global _worker
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    Thread(target=_end_with_the_grader, args=(stopped,), daemon=True).start()
    driver = tasks.new_driver()
    Finalize(None, driver.close, exitpriority=0)  # workers do not run `atexit`
    _worker = tasks, driver


def _end_with_the_grader(stopped: "Connection") -> None:
    """Or a killed or interrupted grader's worker would first see its student's loop out."""
    from multiprocessing import parent_process
    from multiprocessing.connection import wait

    parent = parent_process()
    assert parent
    wait([parent.sentinel, stopped])
    os._exit(1)


def _do(number: int) -> Any:
    tasks, driver = _worker
    return _done(tasks, number, driver)
