"""Many tasks at once: one that fails, or takes its worker with it, costs only itself."""

import os

import pytest
from greeting import linux_only

from grader.marking.workers import Tasks, do_all, work_through
from grader.model.errors import GraderError
from grader.sandbox.driver import Driver


def squares(fault):
    def do(number, _driver):
        return fault() if number == 3 else number * number

    tasks = Tasks(7, do, lambda _number, error: str(error), Driver)
    return [result for _, result in sorted(work_through(tasks, None, jobs=2))]


def test_a_task_that_raises_costs_only_itself():
    assert squares(lambda: {}["gone"]) == [0, 1, 4, "'gone'", 16, 25, 36]


@linux_only
def test_a_worker_that_dies_costs_only_its_task():
    assert squares(lambda: os._exit(9)) == [0, 1, 4, "a worker stopped", 16, 25, 36]


def test_more_tasks_than_are_ever_queued_come_back_in_order_with_their_progress():
    told = []
    tasks = [lambda _driver, number=number: -number for number in range(200)]
    assert do_all(tasks, None, Driver, lambda *done: told.append(done)) == [-n for n in range(200)]
    assert told == [(done, 200) for done in range(201)]


def test_a_message_for_the_user_stops_the_work():
    def refuse():
        raise GraderError("The disk is full.")

    with pytest.raises(GraderError, match="disk is full"):
        squares(refuse)
