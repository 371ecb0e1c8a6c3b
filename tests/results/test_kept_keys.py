"""Recorded keys, written down and read back."""

import os
import shutil
from contextlib import closing
from pathlib import Path

import pytest
from greeting import RIGHT, write_paper
from msgspec.structs import astuple

from grader.model.paper import Call
from grader.model.transcript import Draw
from grader.paper.finding import bundled_paths, find_paper
from grader.paper.plain_data import from_json, to_json
from grader.results import work
from grader.results.kept_keys import MOST_KEPT, key_for
from grader.sandbox.driver import Driver

SAMPLES = Path(__file__).parents[2] / "student_submissions"


@pytest.fixture
def keys(tmp_path, monkeypatch):
    monkeypatch.setenv("GRADER_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache" / "keys"


@pytest.mark.parametrize("name", bundled_paths())
def test_a_key_is_read_back_as_it_was_recorded(name, keys):
    paper = find_paper(name)
    with closing(Driver()) as driver:
        recorded = key_for(paper, paper.questions, driver)
    assert astuple(key_for(paper, paper.questions, driver=None)) == astuple(recorded)


def test_a_key_that_is_read_back_gives_the_same_result(keys):
    request = work.Request(paths=[SAMPLES / "comp1-2017" / "ben"], fixes=False)
    first = work.mark(request)
    (kept,) = keys.iterdir()
    made = kept.stat().st_ino
    assert work.mark(request) == first
    assert kept.stat().st_ino == made
    assert first.containment


@pytest.mark.parametrize(
    "record",
    [
        Draw(("a", 1), (("a", 1), ("b", 2.5), None, True)),
        Draw(10**30, low=1, high=10**31),
        Call("f(x)", ("x",), ((float("inf"), 1.0, [1, [2]], {"b": 1, "a": "\ud800£"}),)),
    ],
)
def test_awkward_values_are_read_back_as_they_were(record):
    assert repr(from_json(to_json(record), type(record))) == repr(record)


def test_a_changed_reference_is_recorded_again(grader, keys):
    grader.write("greet.py", RIGHT)
    assert grader.student("greet.py", *write_paper(grader))["marks"] == 1
    changed = write_paper(grader, reference=RIGHT.replace("a, b", "a, int(b) + 1"))
    assert grader.student("greet.py", *changed)["marks"] == 0


def test_a_damaged_or_unwritable_cache_costs_nothing(grader, keys):
    grader.write("greet.py", RIGHT)
    arguments = ("greet.py", *write_paper(grader))
    first = grader.student(*arguments)
    (kept,) = keys.iterdir()
    whole = kept.read_bytes()
    for damage in (whole[:100], b"[]", b"\xff\0"):
        kept.write_bytes(damage)
        assert grader.student(*arguments) == first
        assert kept.read_bytes() == whole
    shutil.rmtree(keys)
    keys.write_text("a file in the folder's place")
    assert grader.student(*arguments) == first


def test_the_least_recently_used_keys_go(grader, keys):
    for number in range(MOST_KEPT + 5):
        os.utime(grader.write(keys / f"{number}.key", "old"), (number, number))
    grader.write("greet.py", RIGHT)
    grader.student("greet.py", *write_paper(grader))
    left = {each.stem for each in keys.iterdir()}
    assert len(left) == MOST_KEPT
    assert "6" in left and "5" not in left


def test_a_students_program_cannot_read_a_key(grader, keys):
    grader.write("greet.py", RIGHT)
    paper = write_paper(grader)
    grader.student("greet.py", *paper)
    (kept,) = keys.iterdir()
    grader.write("greet.py", f"print(open({str(kept)!r}).read())\n{RIGHT}")
    student = grader.student("greet.py", *paper)
    assert student["marks"] == 0
    assert "recordings" not in str(student)
