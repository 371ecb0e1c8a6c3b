"""Options, exit statuses and messages; the student's loop; the Python interface."""

import json
import os
import signal
import subprocess
import sys

import jsonschema
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from programs import CASES, GUESS, ROOT, SARRUM_SKELETON, edited

import grader as api
from grader import cli
from grader.results import work

WRONG = CASES / "guess" / "wrong_four_guesses.py"


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["mark", "absent.py"], "absent.py"),
        (["mark", "guess.py", "--paper", "comp1-2071"], "comp1-2017"),
        (["mark", "guess.py", "--paper", "comp1-2010", "-q", "diagonal"], '"diagonals"'),
        (["mark", "guess.py", "-q", "diagonal"], "diagonals"),
        (["mark", "other.py"], "other.py"),
        (["mark", "guess.py", "--reply", "yes"], "--reply"),
        (["mark", "guess.py", "--gradebook", "x.csv"], "--out"),
        (["mark", "guess.py", "--class", "--student"], "only one"),
        (["review", "."], "results.json"),
        (["start", "comp1-2017", "--ci", "github"], "--install-from"),
    ],
)
def test_bad_input_gets_a_sentence_and_status_2(grader, arguments, words):
    grader.write("guess.py", GUESS)
    grader.write("other.py", "print('hello')\n")
    done = grader(*arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert words in done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize(("percent", "status"), [(86, 0), (87, 1)])
def test_fail_under(grader, percent, status):
    assert grader("mark", WRONG, "--fail-under", percent).returncode == status


@pytest.mark.parametrize("command", ["", "mark", "papers", "start", "review", "new", "verify"])
def test_help_has_examples(grader, command):
    assert "Examples:" in grader(*command.split(), "--help").stdout


def test_every_flag_is_off_until_it_is_given():
    """Releases of click disagree about any other kind: 8.2.2 loses None, and 8.3.0 loses True."""
    for command in cli.grader.commands.values():
        flags = [each for each in command.params if getattr(each, "is_flag", False)]
        for flag in flags:
            assert not flag.secondary_opts
            given = command.make_context("", flag.opts[:1], resilient_parsing=True).params
            assert [given[each.name] for each in flags] == [each is flag for each in flags]


def test_papers_lists_them_and_shows_one(grader):
    assert "no tie to AQA" in " ".join(grader("papers").stdout.split())
    assert "8.test-1: types 0 5 5" in grader("papers", "comp1-2017").stdout


def test_the_json_follows_its_schema(grader):
    schema = json.loads((ROOT / "docs" / "result.schema.json").read_text("utf-8"))
    result = grader.result(ROOT / "student_submissions" / "comp1-2017", "-q", "8", "-q", "13")
    jsonschema.validate(result, schema)
    assert "audit hook" in result["containment"]


def test_start_then_mark_with_no_arguments(grader):
    grader.write("guess.py", GUESS)
    assert "Kept guess.py" in grader("start", "comp1-2017").stdout
    assert (grader.folder / "sarrum.py").read_text() == SARRUM_SKELETON
    report = grader("mark").stdout
    assert "15 / 54" in report
    assert "Not attempted: Questions 10, 11, 12 and 13" in report


def test_transcripts_shows_runs_that_passed(grader):
    grader.write("guess.py", GUESS)
    assert "987654321012" in grader("mark", "--transcripts").stdout


@pytest.mark.skipif(sys.platform == "win32", reason="needs a terminal")
def test_watch_marks_again_on_a_save(grader):
    import pexpect

    grader.write("guess.py", edited(GUESS, ("< 3", "< 4")))
    arguments = ["-m", "grader", "mark", "--watch"]
    with pexpect.spawn(
        sys.executable,
        arguments,
        cwd=grader.folder,
        encoding="utf-8",
        # A shell starts its background jobs, and so perhaps these tests, deaf to Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as child:
        child.expect("Watching for saves")
        assert "three guesses" in child.before
        grader.write("guess.py", GUESS)
        child.expect("Watching for saves")
        assert "2 marks gained" in child.before
        child.sendintr()
        child.expect(pexpect.EOF)
        assert child.wait() == 0


@pytest.mark.parametrize(
    ("words", "offered"),
    [
        ("grader start comp1-201", "comp1-2010"),
        ("grader mark --paper comp1-2010 -q di", "diagonals"),
    ],
)
def test_shell_completion(grader, words, offered):
    place = str(len(words.split()) - 1)
    done = grader(_GRADER_COMPLETE="bash_complete", COMP_WORDS=words, COMP_CWORD=place)
    assert f"plain,{offered}" in done.stdout.split()


def test_the_python_interface():
    (student,) = api.mark(WRONG, questions=[8]).students
    assert (student.marks, student.out_of) == (13, 15)
    with pytest.raises(api.GraderError, match="absent"):
        api.mark("absent.py")


def test_a_two_line_test_file_gives_a_test_for_each_point(grader):
    grader.write("guess.py", WRONG.read_bytes())
    grader.write("sarrum.py", SARRUM_SKELETON)
    grader.write(
        "test_marks.py",
        'from grader.testing import mark_points\ntest_marks = mark_points(questions=["8", "13"])\n',
    )
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider"]
    environment = {name: text for name, text in os.environ.items() if "PYTEST" not in name}
    output = subprocess.run(
        command, cwd=grader.folder, env=environment, capture_output=True, text=True
    ).stdout
    assert "18 failed, 12 passed, 1 skipped" in output
    assert "After the inputs 6, 1, 3 and 7" in output


@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(st.integers(0, len(GUESS)), st.integers(0, 30), st.binary(max_size=12))
def test_no_damage_to_a_program_makes_the_grader_fail(tmp_path_factory, at, length, junk):
    path = tmp_path_factory.mktemp("damaged") / "guess.py"
    path.write_bytes(GUESS.encode()[:at] + junk + GUESS.encode()[at + length :])
    (student,) = work.mark(work.Request(paths=[path], paper="comp1-2017", fixes=False)).students
    assert [point.reason for point in student.points if point.outcome == "error"] == []
