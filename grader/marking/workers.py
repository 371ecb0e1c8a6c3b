"""Works through many tasks at once. Each worker has a driver of its own."""

import gc
import os
import sys
from collections.abc import Callable, Generator, Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, NoReturn, TypeVar

from grader.model.errors import GraderError
from grader.sandbox.driver import Driver

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

Done = TypeVar("Done")
#: Told how many are done, and out of how many.
Progress = Callable[[int, int], None]

#: Enough that no worker waits. A future for each of a large class would take megabytes.
_QUEUED_FOR_EACH_JOB = 8


class Tasks(NamedTuple, Generic[Done]):
    """Tasks numbered from 0."""

    size: int
    do: Callable[[int, Driver], Done]
    #: What stands for a task that could not be done, so that it does not stop the rest.
    failed: Callable[[int, Exception], Done]
    new_driver: Callable[[], Driver]


def no_progress(_done: int, _total: int) -> None:
    """For callers who show none."""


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


def do_all(
    tasks: Sequence[Callable[[Driver], Done]],
    driver: Driver,
    new_driver: Callable[[], Driver],
    progress: Progress = no_progress,
) -> list[Done]:
    """The results in order, of tasks of which none may fail."""

    def reraise(_task: int, error: Exception) -> NoReturn:
        raise error

    numbered = Tasks(len(tasks), lambda at, own: tasks[at](own), reraise, new_driver)
    results: dict[int, Done] = {}
    progress(0, len(tasks))
    for number, result in work_through(numbered, driver):
        results[number] = result
        progress(len(results), len(tasks))
    return [results[number] for number in range(len(tasks))]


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
    from concurrent.futures import (
        FIRST_COMPLETED,
        BrokenExecutor,
        Future,
        ProcessPoolExecutor,
        wait,
    )
    from contextlib import suppress
    from multiprocessing import get_context

    left, unsent = set(numbers), iter(numbers)
    futures: dict[Future[Done], int] = {}
    # Forked workers inherit the tasks, which therefore need not be picklable.
    forking = get_context("fork")
    stopped, stop = forking.Pipe(duplex=False)
    with stopped, stop, ProcessPoolExecutor(jobs, forking, _start, (tasks, stopped)) as pool:
        try:
            with suppress(BrokenExecutor):
                while left:
                    for number in islice(unsent, _QUEUED_FOR_EACH_JOB * jobs - len(futures)):
                        futures[pool.submit(_do, number)] = number
                    for future in wait(futures, return_when=FIRST_COMPLETED).done:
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
    # Looking through what was inherited would copy every page of it. What is left is small
    # enough to be looked through often, so that no answer's garbage lingers.
    gc.freeze()
    gc.set_threshold(20_000, 2, 2)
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
