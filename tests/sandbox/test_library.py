"""Ordinary use of the standard library works, and reads one simulated clock."""

import sys
from contextlib import closing

import pytest
from greeting import WINDOWS, run, shown

from grader.sandbox.driver import Driver


@pytest.fixture(scope="module")
def driver():
    with closing(Driver()) as driver:
        yield driver


def displayed(driver, text):
    transcript = run(driver, text, cpu_seconds=5)
    assert transcript.ending.kind == "finished", transcript.ending
    return "".join(shown(transcript)).strip()


@pytest.mark.parametrize(
    "asking",
    [
        "datetime.now()",
        "datetime.today()",
        "datetime.utcnow()",
        "datetime.now(timezone.utc).astimezone()",
        "datetime.combine(date.today(), datetime.now().time())",
        "datetime.fromtimestamp(time.time_ns() / 1e9)",
        "datetime(*time.localtime()[:5])",
        "datetime(*time.gmtime()[:5])",
        "datetime.strptime(time.ctime(), '%c')",
        "datetime.strptime(time.asctime(), '%c')",
        "time.strftime('%Y-%m-%d %H:%M')",
        "logging.Formatter('%(asctime)s').format(logging.makeLogRecord({}))",
    ],
)
def test_every_way_of_asking_the_time_gets_the_same_answer(driver, asking):
    imports = "from datetime import *; import logging, time"
    text = f"{imports}; time.sleep(24 * 3600); print({asking})"
    assert displayed(driver, text).startswith("2026-06-16 10:30")


@pytest.mark.parametrize(
    "waiting",
    [
        "time.sleep(600)",
        "import asyncio; asyncio.run(asyncio.sleep(600))",
        "import threading; threading.Event().wait(600)",
        "import queue\ntry: queue.Queue().get(timeout=600)\nexcept queue.Empty: pass",
        "import sched; s = sched.scheduler(); s.enter(600, 1, int); s.run()",
    ],
)
def test_every_way_of_waiting_moves_every_timer_and_takes_no_time(driver, waiting):
    if WINDOWS and "asyncio" in waiting:
        pytest.skip("an event loop there connects a socket")
    timers = "time.time, time.monotonic, time.perf_counter, time.process_time"
    text = f"import time\nwas = {{t: t() for t in ({timers})}}\n{waiting}\n"
    assert displayed(driver, text + "print({round(t() - was[t]) for t in was})") == "{600}"


@pytest.mark.parametrize(
    ("text", "output"),
    [
        ("import shelve\nwith shelve.open('s') as s: s['a'] = 1\nprint(*shelve.open('s'))", "a"),
        ("from pathlib import Path; print((Path.home() / 'a').write_text('xy'))", "2"),
        ("import getpass, os; print(os.getlogin() == getpass.getuser())", "True"),
        ("import mimetypes; print(mimetypes.guess_type('a.gif')[0])", "image/gif"),
        ("import platform; print(bool(platform.platform()))", "True"),
        ("import atexit; atexit.register(print, 'bye')", "bye"),
        ("import datetime; print(repr(datetime.date.today()))", "datetime.date(2026, 6, 15)"),
        ("import sys; print(sys.stdin.name)", "<stdin>"),
    ],
)
def test_ordinary_use_works(driver, text, output):
    assert displayed(driver, text) == output


@pytest.mark.skipif(WINDOWS, reason="Python has neither there")
def test_curses_ascii_and_time_zones_work(driver):
    text = "from curses import ascii; from curses.ascii import isdigit; print(isdigit('1'))"
    assert displayed(driver, text) == "True"
    text = (
        "import datetime as d, zoneinfo as z; print(d.datetime.now(z.ZoneInfo('Asia/Tokyo')).hour)"
    )
    assert displayed(driver, text) == "19"


@pytest.mark.parametrize(
    ("text", "name"),
    [("from itertools import batched", "itertools.batched"), ("(1).is_integer", "int.is_integer")],
)
def test_a_name_from_a_newer_python_is_not_a_crash(driver, text, name):
    ending = run(driver, text).ending
    if sys.version_info >= (3, 12):
        assert ending.kind == "finished"
    else:
        assert (ending.kind, ending.name, ending.message) == ("unsupported", name, "Python 3.12")
