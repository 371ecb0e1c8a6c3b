"""The twelve short tasks: their statements, the invented answers to them, and finding them."""

import ast
import doctest
import re
import shutil
import subprocess
import sys

import pytest
from programs import CASES, ROOT

from grader.api import GraderError, mark
from grader.handins import catalogue
from grader.paper.finding import bundled_paths, find_paper

ANSWERS = CASES / "tasks"
TASKS = sorted(each.name for each in ANSWERS.iterdir() if each.is_dir())
#: Right answers of which a point is still left to the teacher.
REFERRED = {"buried-gold/right_list_of_digs"}


@pytest.mark.parametrize("name", TASKS)
def test_a_task_is_drafted_from_its_statements_and_holds_tests_back(name):
    paper = find_paper(name)
    statements = sorted((ROOT / "reference" / name).glob("task*.md"))
    assert paper.level and paper.topic
    assert [n.statement for n in paper.questions] == [n.read_text().strip() for n in statements]
    assert all(any(point.held_back for point in each.points) for each in paper.questions)


@pytest.mark.parametrize("name", TASKS)
def test_an_example_is_what_the_model_answer_does(name, tmp_path):
    for question in find_paper(name).questions:
        program, example = question.program, question.statement.split("```\n")[1].rstrip("`")
        if example.startswith(">>>"):
            names = {}
            exec(program.reference, names)
            test = doctest.DocTestParser().get_doctest(example, names, name, None, 0)
            assert not doctest.DocTestRunner().run(test).failed
            continue
        for file, data in program.data.items():
            (tmp_path / file).write_bytes(data)
        (tmp_path / "model.py").write_text(program.reference)
        command = [sys.executable, "-c", PLAYER, example]
        shown = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=60)
        assert ast.literal_eval(shown.stdout), (question.id, shown.stderr)


#: Types what the example has after each prompt, and tries seeds until chance agrees with it.
PLAYER = """
import contextlib, io, random, sys
example, code = sys.argv[1], compile(open("model.py").read(), "model.py", "exec")
def typed(prompt):
    print(prompt, end="")
    text = example[len(screen.getvalue()):].partition("\\n")[0]
    if not (text and example.startswith(screen.getvalue())):
        screen.truncate(len(screen.getvalue()) - len(prompt))
        raise EOFError
    print(text)
    return text
for seed in range(2000):
    random.seed(seed)
    with contextlib.redirect_stdout(io.StringIO()) as screen, contextlib.suppress(EOFError):
        exec(code, {"input": typed, "__name__": "__main__"})
    if screen.getvalue() == example:
        break
print(screen.getvalue() == example)
"""


@pytest.mark.parametrize("name", TASKS)
def test_right_answers_keep_every_mark_and_wrong_ones_do_not(name, grader):
    files = sorted((ANSWERS / name).glob("*.py"))
    assert [each.name[:5] for each in files] == ["right", "right", "wrong", "wrong"]
    for each in files:
        grader.write(f"class/{each.stem}/answer.py", each.read_text("utf-8"))
    # With no search for a fix, which is slow and only gives marks back.
    shutil.copytree(ROOT / "reference" / name, grader.folder / "reference" / name)
    text = re.sub(r"(?m)^mistake_cost = \d+$", "", bundled_paths()[name].read_text("utf-8"))
    paper = grader.write("specs/task.toml", text)
    students = grader.result("class", "--class", "--paper", paper)["students"]
    for file, student in zip(files, students, strict=True):
        marks, out_of, to_review = (
            sum(each[key] for each in student["questions"])
            for key in ("marks", "out_of", "to_review")
        )
        if file.name.startswith("wrong"):
            assert 0 < marks < out_of, file
        else:
            assert marks + to_review * (f"{name}/{file.stem}" in REFERRED) == out_of, file


def test_papers_lists_the_tasks_easiest_first_and_keeps_an_example_on_its_lines(grader):
    listing = grader("papers").stdout
    places = map(listing.index, ("Starter: selection", "GCSE: files", "A level: classes", "comp1"))
    assert (found := list(places)) == sorted(found)
    assert "      Next word: tiger\n      Next word: rat\n" in grader("papers", "word-chain").stdout


def test_the_index_is_up_to_date():
    written = (ROOT / "task_specs" / catalogue.INDEX_FILE).read_text("utf-8")
    assert written == catalogue.index_text(), "Run: python tools/index_papers.py"


def test_a_paper_is_loaded_for_its_summary_only_if_it_has_changed(monkeypatch):
    loaded = []
    monkeypatch.setattr(catalogue, "find_paper", lambda n: loaded.append(n) or find_paper(n))
    indexed = catalogue.bundled_summaries()
    assert not loaded
    monkeypatch.setattr(catalogue, "_checksum", lambda *_: -1)
    assert catalogue.bundled_summaries() == indexed
    assert loaded == list(bundled_paths())


def test_an_answer_finds_its_task_by_its_name_or_a_close_likeness(tmp_path):
    shutil.copy(ANSWERS / "ferry-fare" / "right_table.py", tmp_path / "ferry.py")
    assert mark(tmp_path / "ferry.py").paper == "ferry-fare"
    assert mark(ANSWERS / "word-chain" / "right_hint.py").paper == "word-chain"


def test_an_answer_to_a_teachers_own_fare_task_is_not_taken_for_the_ferrys():
    with pytest.raises(GraderError, match="give --paper"):
        mark(CASES / "release-1.0.0" / "class" / "ada" / "fare.py")
