"""Work that is not one Python file for each program is marked where that is sure, or referred."""

import io
import json

import docx
import pytest
from made_handins import (
    GUESS,
    MATCH,
    NOUGHTS,
    PROFILES,
    SARRUM,
    SKELETON,
    UNRELATED,
    from_folder,
    from_zip,
    rows,
    student,
    zipped,
)

from grader.files import decode

JAVA = "public class Guess {\n  public static void main(String[] a) {}\n}\n"
ASK = "secret = int(input('Player One enter a number'))"
TELL = "print('Player Two wins' if int(input()) == secret else 'Player One wins')"


def notebook(*cells):
    cells = [{"cell_type": "code", "source": cell.splitlines(keepends=True)} for cell in cells]
    return json.dumps({"cells": [{"cell_type": "markdown", "source": "Mine"}, *cells]})


def word(text):
    document, saved = docx.Document(), io.BytesIO()
    for line in text.splitlines():
        document.add_paragraph(line)
    document.save(saved)
    return saved.getvalue()


def ben(scratch, files, **options):
    files = {f"ben/{name}": contents for name, contents in files.items()}
    others = {"ada/guess.py": GUESS, "cy/guess.py": GUESS}
    return student(from_zip(scratch, others | files, **options), "ben")


def code(submission, program):
    return decode(submission.programs[program].path.read_bytes())


@pytest.mark.parametrize(
    ("name", "contents", "expected"),
    [
        ("a.ipynb", notebook("%pip install x", GUESS, ""), GUESS),
        ("guess.py", notebook(ASK, TELL), TELL),
        ("mock.docx", word(GUESS), GUESS),
        ("mock.docx", word(GUESS.replace("    ", "\t")), GUESS.replace("    ", "\t")),
        ("guess.py", f"Python 3.11.2 (main)\n>>> {ASK}\n5\n>>> {TELL}\n5\nPlayer Two wins", TELL),
    ],
    ids=range(5),
)
def test_code_that_is_sure_is_taken_out(tmp_path, name, contents, expected):
    found = ben(tmp_path, {name: contents})
    assert (found.referred, found.doubt) == ({}, "")
    assert expected in code(found, "guess")
    assert name in found.notes[0]
    compile(code(found, "guess"), name, "exec")


@pytest.mark.parametrize(
    ("name", "contents"),
    [
        ("Guess.java", JAVA),
        ("Program.cs", "class A {}"),
        ("guess.py", JAVA),
        ("a.ipynb", notebook(GUESS, GUESS)),
        ("a.ipynb", notebook(ASK, ASK, TELL)),
        ("a.ipynb", notebook(TELL)),
        ("a.ipynb", notebook(ASK, "secret + 1")),
        ("guess.ipynb", "{"),
        ("mock.docx", word(f"My answer to question 8\n{GUESS}")),
        ("mock.docx", word(GUESS.replace("print", "Print"))),
        ("guess.py", "Python 3.11.2 (main)\n=== RESTART: guess.py ===\nPlayer One wins\n>>> "),
        ("answer.pdf", "%PDF-1.7"),
        ("guess.py.lnk", "x"),
        ("photo.jpg", "x"),
        ("work.rar", "x"),
        ("work.zip", zipped({"guess.py": GUESS})[:-30]),
    ],
    ids=range(16),
)
def test_work_that_cannot_surely_be_marked_is_referred(tmp_path, name, contents):
    referred = ben(tmp_path, {name: contents}).referred
    assert list(referred) == ["guess"]
    assert name in referred["guess"]


def test_an_answer_in_another_language_is_a_second_student_s(tmp_path):
    intake = from_folder(tmp_path, {"ada/guess.py": GUESS, "ben/Guess.java": JAVA})
    assert rows(intake) == {"ada": ["guess.py"], "ben": ["Guess.java"]}


def test_what_was_not_handed_in_is_not_referred(tmp_path):
    files = {"ada/guess.py": GUESS, "ada/sarrum.py": SARRUM, "cy/": ""}
    evidence = {"ben/guess.py": GUESS, "ben/run.png": "x", "ben/tests.docx": word("It works.")}
    intake = from_folder(tmp_path, files | evidence | {"di/sarrum.py": SKELETON})
    assert [each.referred for each in intake.students] == [{}] * 4


def test_code_that_is_not_recognised_may_be_the_missing_program(tmp_path):
    files = {"sarrum.py": SARRUM, "mine.py": UNRELATED}
    assert "mine.py could not be recognised" in ben(tmp_path, files).referred["guess"]


@pytest.mark.parametrize(
    ("name", "contents"),
    [
        ("all.py", f"# Question 4\n{MATCH}\n# Question 6\n{NOUGHTS}"),
        ("match.py", f"#### task 1\n{MATCH}\n#### task 2\n{NOUGHTS}"),
        ("all.ipynb", notebook(MATCH, NOUGHTS)),
    ],
    ids=range(3),
)
def test_tasks_that_stand_apart_are_each_marked(tmp_path, name, contents):
    [only] = from_folder(tmp_path, {name: contents}).students
    assert not only.referred
    assert MATCH in code(only, "match")
    assert NOUGHTS in code(only, "noughts")
    assert "def " not in code(only, "match")
    assert "How many games" not in code(only, "noughts")
    if name.endswith(".py"):
        lines = zip(code(only, "noughts").splitlines(), contents.splitlines(), strict=True)
        assert all(line in ("", original) for line, original in lines)


@pytest.mark.parametrize(
    "text",
    [GUESS + SARRUM, f"# Q8\n{GUESS}\n# Q9\n{SARRUM}\nprint(GuessCount)\n"],
    ids=["no headings", "one needs the other"],
)
def test_tasks_that_are_mixed_are_referred(tmp_path, text):
    [only] = from_folder(tmp_path, {"all.py": text}, profiles=PROFILES[:2]).students
    assert set(only.referred) == set(only.programs) == {"guess", "sarrum"}


def test_a_notebook_earns_what_its_code_does(grader):
    marked = grader.student(grader.write("mock.ipynb", notebook(GUESS)))
    assert marked["marks"] == marked["out_of"] == 15
