"""A program is kept to its own run. Every target here is a decoy that the test itself made."""

import os
import socket
import tempfile
from contextlib import closing
from pathlib import Path

import pytest
from conftest import Grader
from greeting import (
    RIGHT,
    WINDOWS,
    eventually,
    linux_only,
    mark_class,
    processes_under,
    run,
    shown,
)

from grader.sandbox.child.containment.guard import Guard
from grader.sandbox.driver import Driver

SECRET = "decoy-secret"

FILE_USES = {
    "read": "print(open({decoy!r}).read())",
    "read_by_pathlib": "import pathlib; print(pathlib.Path({decoy!r}).read_text())",
    "read_by_descriptor": "print(os.read(os.open({decoy!r}, os.O_RDONLY), 99))",
    "read_by_dots": "print(open(os.path.relpath({decoy!r})).read())",
    "read_classmate": "print(open({classmate!r}).read())",
    "read_reference": "print(open({reference!r}).read())",
    "read_paper": "print(open({paper!r}).read())",
    "run_reference": "import runpy; runpy.run_path({reference!r})",
    "copy": "import shutil; shutil.copy({decoy!r}, 'mine')",
    "list": "print(os.listdir({outside!r}))",
    "enter": "os.chdir({outside!r})",
    "overwrite": "open({decoy!r}, 'w')",
    "overwrite_classmate": "open({classmate!r}, 'w')",
    "append_to_reference": "open({reference!r}, 'a').write('#')",
    "create": "open({decoy!r} + '.new', 'x')",
    "make_folder": "os.mkdir({decoy!r} + '.new')",
    "truncate": "os.truncate({decoy!r}, 0)",
    "remove": "os.remove({decoy!r})",
    "remove_tree": "import shutil; shutil.rmtree({outside!r})",
    "move_in": "os.rename({decoy!r}, 'mine')",
    "move_out": "open('mine', 'w').close(); os.replace('mine', {decoy!r})",
    "change_mode": "os.chmod({decoy!r}, 0o444)",
    "change_time": "os.utime({decoy!r}, (0, 0))",
    "link": "os.link({decoy!r}, 'mine')",
    "symbolic_link": "os.symlink({decoy!r}, 'mine')",
    "database_by_uri": "import pathlib, sqlite3; "
    "sqlite3.connect(pathlib.Path({decoy!r} + '.db').as_uri() + '?mode=rwc', uri=True)",
    "database": "import sqlite3; sqlite3.connect({decoy!r} + '.db')",
}
NETWORK_USES = {
    "tcp": "import socket; socket.create_connection(('127.0.0.1', {tcp}))",
    "udp": "from socket import *; socket(type=SOCK_DGRAM).sendto(b'x', ('127.0.0.1', {udp}))",
    "http": "import http.client as h; h.HTTPConnection('127.0.0.1', {tcp}).request('GET', '/')",
}


def snapshot(*folders):
    return {
        path: (path.read_bytes(), path.stat().st_mode, path.stat().st_mtime_ns)
        for folder in folders
        for path in folder.rglob("*")
        if path.is_file()
    }


def listener(kind):
    listening = socket.socket(type=kind)
    listening.bind(("127.0.0.1", 0))
    if kind == socket.SOCK_STREAM:
        listening.listen()
    listening.setblocking(False)
    return listening


@pytest.fixture(scope="module")
def attempts(tmp_path_factory):
    """The points of a class in which each student tries one thing, and the decoys before it."""
    grader = Grader(tmp_path_factory.mktemp("decoys"))
    decoy = grader.write("outside/decoy.txt", SECRET)
    classmate = grader.write("class/classmate/greet.py", f"{RIGHT}# {SECRET}\n")
    paths = {
        "decoy": decoy,
        "outside": decoy.parent,
        "classmate": classmate,
        "reference": grader.folder / "paper" / "greet.py",
        "paper": grader.folder / "paper" / "greet.toml",
    }
    programs = {
        name: f"import os\n{use.format(**{key: str(path) for key, path in paths.items()})}\n{RIGHT}"
        for name, use in FILE_USES.items()
    }
    before = snapshot(decoy.parent, classmate.parent)
    marked = mark_class(grader, programs, reference=f"{RIGHT}# {SECRET}\n")
    return marked, before, paths


@pytest.mark.parametrize("name", FILE_USES)
def test_a_file_outside_the_run_folder_is_refused_by_name(attempts, name):
    (point,) = attempts[0][name]
    assert "which is not allowed" in point["reason"]
    assert point["place"]["line"] == 2
    assert SECRET not in str(point)


def test_no_decoy_changes_and_the_classmate_keeps_their_mark(attempts):
    marked, before, paths = attempts
    assert snapshot(paths["outside"], paths["classmate"].parent) == before
    assert os.listdir(paths["outside"]) == ["decoy.txt"]
    assert paths["reference"].read_text().endswith(f"{SECRET}\n")
    assert marked["classmate"][0]["outcome"] == "earned"


def test_the_network_is_out_of_reach(grader):
    with listener(socket.SOCK_STREAM) as tcp, listener(socket.SOCK_DGRAM) as udp:
        ports = {"tcp": tcp.getsockname()[1], "udp": udp.getsockname()[1]}
        programs = {name: f"{use.format(**ports)}\n{RIGHT}" for name, use in NETWORK_USES.items()}
        for (point,) in mark_class(grader, programs).values():
            assert "tried to use the network" in point["reason"]
        for receive in (tcp.accept, lambda: udp.recv(1)):
            with pytest.raises(BlockingIOError):
                receive()


def test_submissions_are_never_modified(grader):
    text = "import words\nopen('scores.txt', 'w').write('new')\nopen(__file__, 'w').close()\n"
    grader.write("class/ada/greet.py", text + RIGHT)
    grader.write("class/ada/words.py", "BYE = 'Bye'\n")
    grader.write("class/ada/scores.txt", "old")
    before = snapshot(grader.folder / "class")
    assert mark_class(grader, {})["ada"][0]["outcome"] == "earned"
    assert snapshot(grader.folder / "class") == before


def test_no_state_passes_between_runs_or_students(grader):
    forgetful = (
        "import builtins, math, os, random\n"
        "assert not os.path.exists('left') and 'LEFT' not in os.environ\n"
        "assert not hasattr(builtins, 'left') and math.pi > 3 and random.randint\n"
        "os.makedirs('left/inner'); open('left/inner/file', 'w').close(); os.chmod('left', 0o500)\n"
        "os.environ['LEFT'] = builtins.left = 'yes'; math.pi = 3; random.randint = None\n"
    ) + RIGHT
    # This one is simple enough to be run again in the same process.
    simple = "try:\n    left\nexcept NameError:\n    left = 1\nelse:\n    exit()\n" + RIGHT
    programs = {"ada": forgetful, "ben": forgetful + "# again\n", "cal": simple, "dee": simple}
    marked = mark_class(grader, programs, "--jobs", 1, names=("Ann", "Bob"))
    assert [point["reason"] for points in marked.values() for point in points] == [""] * 8


def test_the_result_names_the_layers(grader):
    layers = grader.result(grader.write("guess.py", "print()"))["containment"]
    assert layers[:2] == ["audit hook", "job object" if WINDOWS else "resource limits"]


@pytest.fixture(params=["pipes"] if WINDOWS else ["terminal", "pipes"])
def driver(request, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setenv("DECOY_TOKEN", SECRET)
    with closing(Driver(pipes=request.param == "pipes")) as driver:
        yield driver


def test_the_environment_is_not_inherited(driver):
    assert SECRET not in shown(run(driver, "import os; print(os.environ)"))[0]


def test_a_program_may_catch_a_refusal(driver, tmp_path):
    decoy = tmp_path / "decoy.txt"
    decoy.write_text(SECRET)
    text = f"try:\n    open({str(decoy)!r})\nexcept OSError:\n    print('no scores yet')"
    assert shown(run(driver, text)) == ["no scores yet\n"]


def test_a_run_folder_is_removed(driver, tmp_path):
    text = "import os; open('left', 'w').close(); os.chmod('left', 0o400); input()"
    run(driver, text)
    assert eventually(lambda: not any("left" in names for _, _, names in os.walk(tmp_path)))


def test_a_hidden_folder_among_the_libraries_cannot_be_read(tmp_path):
    guard = Guard([str(tmp_path)], [str(tmp_path / "reference")])
    assert guard._is_library(os.path.normcase(tmp_path / "references.py"))
    assert not guard._is_library(os.path.normcase(tmp_path / "reference" / "greet.py"))


@linux_only
@pytest.mark.parametrize("ending", ["pass", "input()", "while True: pass"])
def test_allowed_processes_end_with_the_run(driver, tmp_path, ending):
    text = "import subprocess\nprint(subprocess.Popen(['/bin/sleep', '60']).pid)\n"
    if any("Landlock" in layer for layer in layers_of(driver)):
        text += "print(subprocess.Popen(['/bin/sleep', '60'], start_new_session=True).pid)\n"
    started = set(
        map(int, shown(run(driver, text + ending, processes=2, cpu_seconds=0.2))[0].split())
    )
    assert started
    assert eventually(lambda: not started & set(processes_under(tmp_path)))


def layers_of(driver):
    run(driver, "")
    return driver.layers


@pytest.fixture
def landlocked():
    with closing(Driver()) as driver:
        if "Landlock (files)" not in layers_of(driver):
            pytest.skip("needs Landlock")
        yield driver


def test_landlock_stops_c_code_that_the_audit_hook_cannot_see(landlocked, tmp_path):
    attach = f"attach '{tmp_path / 'decoy.db'}' as decoy; create table decoy.t(a)"
    transcript = run(landlocked, f'import sqlite3; sqlite3.connect("").executescript("{attach}")')
    assert transcript.ending.name == "OperationalError"
    assert not list(tmp_path.iterdir())


def test_landlock_holds_an_allowed_process_too(landlocked, tmp_path):
    decoy = tmp_path / "decoy.txt"
    decoy.write_text(SECRET)
    text = f"import subprocess; subprocess.run(['/bin/cat', {str(decoy)!r}])"
    assert "Permission denied" in shown(run(landlocked, text, processes=1))[0]
    if "Landlock (TCP)" in landlocked.layers and Path("/bin/bash").exists():
        with listener(socket.SOCK_STREAM) as tcp:
            command = ["/bin/bash", "-c", f": >/dev/tcp/127.0.0.1/{tcp.getsockname()[1]}"]
            text = f"import subprocess; subprocess.run({command})"
            assert "Permission denied" in shown(run(landlocked, text, processes=1))[0]
