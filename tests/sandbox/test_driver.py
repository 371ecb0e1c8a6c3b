"""The driver records the same transcript by either route, however a program reads and writes."""

import subprocess
import sys
from contextlib import closing

import pytest
from greeting import RIGHT, WINDOWS, WINE, mark_class, posix_only, run, shown, write_paper
from programs import CASES, edited

from grader.marking.running import Runner
from grader.model.limits import Limits
from grader.model.paper import Script
from grader.model.transcript import Ending, Transcript, Turn
from grader.sandbox.driver import Driver
from grader.sandbox.job import Build

DIALOGUE = ["Name: ", "Age: ", "Bye Ann 17\n"]


def unruly(name):
    return (CASES / "unruly" / f"{name}.py").read_text()


@pytest.fixture(scope="module", params=["pipes"] if WINDOWS else ["terminal", "pipes"])
def driver(request):
    with closing(Driver(pipes=request.param == "pipes")) as driver:
        yield driver


def test_a_transcript_holds_each_input_its_output_and_the_line_that_waits(driver):
    transcript = run(driver, RIGHT, "Ann", "17", "unused")
    assert [(turn.typed, turn.output, turn.line) for turn in transcript.turns] == [
        (None, "Name: ", 1),
        ("Ann", "Age: ", 2),
        ("17", "Bye Ann 17\n", 0),
    ]
    assert transcript.ending == Ending("finished")


@pytest.mark.parametrize("name", ["ansi", "clear", "no_flush", "uses_getpass"])
def test_ways_of_prompting_give_the_same_dialogue(driver, name):
    assert shown(run(driver, unruly(name), "Ann", "17")) == DIALOGUE


@pytest.mark.parametrize(
    ("text", "inputs", "outputs"),
    [
        pytest.param('t = input(); print("$0")', ["1"], ["", "$0\n"], id="no prompt"),
        pytest.param('print("#  #"); print(); print()', [], ["#  #\n\n\n"], id="white space"),
        pytest.param('print("Player \033[32mTwo\033[0m")', [], ["Player Two\n"], id="colour"),
        pytest.param('print("a\\r\\nb")', [], ["a\nb\n"], id="line ends"),
        pytest.param("import time; time.sleep(30); print(1)", [], ["1\n"], id="sleep"),
        pytest.param("print(input())", ["£é€😀"], ["", "£é€😀\n"], id="beyond ASCII"),
        pytest.param("print(len(input()))", ["\x03\x04\x1a"], ["", "3\n"], id="control keys"),
        pytest.param("print(repr(input()))", [""], ["", "''\n"], id="just Enter"),
        pytest.param('print("€" * 30_000)', [], ["€" * 30_000 + "\n"], id="split between reads"),
        pytest.param(
            'import sys; sys.stdout.buffer.write(b"\\xff\\n")', [], ["\ufffd\n"], id="not UTF-8"
        ),
        pytest.param(
            "import sys; print(1); print(2, file=sys.stderr); print(3)",
            [],
            ["1\n2\n3\n"],
            id="standard error",
        ),
    ],
)
def test_output_is_recorded_as_a_person_would_read_it(driver, text, inputs, outputs):
    transcript = run(driver, text, *inputs)
    assert (shown(transcript), transcript.ending.kind) == (outputs, "finished")


@pytest.mark.parametrize("length", [4095, 5000, 8191, 8192, 100_000])
def test_a_long_input_arrives_whole(driver, length):
    transcript = run(driver, unruly("long_line"), "x" * length, "17")
    assert shown(transcript) == ["Name: ", "Age: ", f"Bye {length} 17\n"]


@posix_only
def test_readline_neither_wraps_nor_echoes(driver):
    pytest.importorskip("readline")
    transcript = run(driver, 'import readline; print(input("x" * 70))', "y" * 30)
    assert shown(transcript) == ["x" * 70, "y" * 30 + "\n"]


def test_a_program_that_outlasts_its_script_is_left_waiting_and_never_sent_end_of_file(driver):
    transcript = run(driver, unruly("swallow_eof"), "Ann")
    assert (shown(transcript), transcript.ending) == (["Name: ", "Name: "], Ending("waiting"))


def test_endless_output_is_cut_at_the_limit(driver):
    transcript = run(driver, 'while True: print("x")', output_kb=2)
    assert shown(transcript) == ["x\n" * 1000]
    assert transcript.ending == Ending("limit", "output_kb", file="greet.py", line=1)


def test_output_that_bypasses_sys_stdout_is_cut_too(driver):
    transcript = run(driver, "import os\nwhile True: os.write(1, b'x' * 99)", output_kb=2)
    assert transcript.ending.name == "output_kb"
    assert len(transcript.turns[0].output) <= 3000


@pytest.mark.parametrize("loop", ["while True: pass", "sum(range(10**10))"])
def test_a_loop_reaches_the_cpu_limit_and_the_next_run_is_unharmed(driver, loop):
    if WINE and loop.startswith("sum"):
        pytest.skip("Wine cannot time another process")
    ending = run(driver, loop, cpu_seconds=0.1).ending
    assert (ending.kind, ending.name) == ("limit", "cpu_seconds")
    assert shown(run(driver, RIGHT, "Ann", "17")) == DIALOGUE


@pytest.mark.skipif(not WINDOWS, reason="needs Windows")
def test_a_job_object_notices_that_its_process_has_used_its_time():
    watches_itself = (
        "import os\nfrom grader.sandbox.job_object import JobObject, Limits\n"
        "job = JobObject(os.getpid(), Limits(cpu_seconds=0.1))\n"
        "while not job.exceeded(): pass\nprint(job.exceeded())"
    )
    done = subprocess.run([sys.executable, "-c", watches_itself], capture_output=True, timeout=60)
    assert done.stdout.strip() == b"cpu_seconds"


def test_the_death_of_python_itself_is_a_crash(driver):
    assert run(driver, "import os; os.kill(os.getpid(), 9)").ending.kind == "crashed"
    assert shown(run(driver, RIGHT, "Ann", "17")) == DIALOGUE


def test_a_file_left_open_is_read_back_with_the_same_line_ends_everywhere(driver):
    transcript = run(driver, "f = open('s.txt', 'w')\nf.write('£5\\n')", watched=("s.txt",))
    assert transcript.files["s.txt"].splitlines() == ["£5"]


@posix_only
@pytest.mark.parametrize("leaving", ["os._exit(0)", "exit()", "pass"])
def test_the_end_of_an_allowed_child_process_is_not_the_end_of_the_run(driver, leaving):
    text = f"import os\nif os.fork() == 0:\n    {leaving}\nelse:\n    os.wait()\n    print('done')"
    assert shown(run(driver, text, processes=1)) == ["done\n"]


@pytest.mark.parametrize(("pipes", "runs"), [(False, 500), (True, 20)])
def test_runs_under_load_all_give_the_same_transcript(pipes, runs):
    if WINDOWS and not pipes:
        pytest.skip("Windows has only pipes")
    # It ends with its input, so it cannot outlive a killed test.
    burn = "import sys, threading as t\nr = t.Thread(target=sys.stdin.read)\nr.start()\n"
    command = [sys.executable, "-c", burn + "while r.is_alive(): pass"]
    with (
        subprocess.Popen(command, stdin=subprocess.PIPE),
        subprocess.Popen(command, stdin=subprocess.PIPE),
        closing(Driver(pipes=pipes)) as driver,
    ):
        transcripts = [run(driver, unruly("no_flush"), "Ann", "17") for _ in range(runs)]
    assert shown(transcripts[0]) == DIALOGUE
    assert transcripts == [transcripts[0]] * runs


def test_after_one_time_out_the_other_runs_get_a_tenth_of_the_time():
    allowed = []

    class Looping:
        def run(self, job, typist):
            allowed.append(job.limits.cpu_seconds)
            turns = (Turn(None, "", "site"), Turn("typed", ""))
            return Transcript(turns, Ending("limit", "cpu_seconds"))

    Runner(Looping(), Limits()).run_all(Build("p.py", ()), [Script((each,)) for each in "abc"])
    assert allowed == [1, 0.1, 0.1]


def test_faults_in_a_dialogue_are_explained_by_the_command(grader):
    programs = {
        "no_prompt": edited(RIGHT, ('input("Age: ")', "input()")),
        "no_comma": edited(RIGHT, ('"Bye"', '"Bye,"')),
        "asks_again": edited(RIGHT, ("print(", 'input("Number: ")\nwhile input("Number: "): (')),
        "last_digit": edited(RIGHT, ("a, b)", 'a, b + "0...")')),
        "crashes": edited(RIGHT, ('input("Name: ")', 'int(input("Name: "))')),
    }
    marked = {name: point for name, (point,) in mark_class(grader, programs).items()}
    assert marked["no_prompt"]["outcome"] == marked["no_comma"]["outcome"] == "earned"
    assert marked["asks_again"]["outcome"] == "review"
    assert "Number:" in marked["asks_again"]["reason"]
    assert "Bye Ann 170..." in marked["last_digit"]["reason"]
    assert "Ann" in marked["crashes"]["reason"]
    assert "ValueError" in marked["crashes"]["reason"]


def test_a_file_name_is_never_given_to_a_shell(grader):
    program = grader.write("my greet (1) & $x; é.py", RIGHT)
    assert grader.student(program, *write_paper(grader), "-q", "1")["marks"] == 1


def test_a_paper_saved_on_windows_types_no_carriage_return(grader):
    _, paper = write_paper(grader)
    paper.write_bytes(b"\xef\xbb\xbf" + paper.read_bytes().replace(b"\n", b"\r\n"))
    program = grader.write("greet.py", edited(RIGHT, ("b =", "assert a == 'Ann'\nb =")))
    assert grader.student(program, "--paper", paper)["marks"] == 1
