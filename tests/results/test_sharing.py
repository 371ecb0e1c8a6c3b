"""Several processes at one results folder, and processes killed part way through a change."""

import json
import os
import shutil
import signal
import subprocess
import sys
from itertools import count

import pytest
from greeting import RIGHT, posix_only, write_paper
from made_results import point, question, save, student

from grader.report.folder import open_folder
from grader.results.reviewing import actions
from grader.results.work import Request


def start(grader, *arguments):
    command = [sys.executable, "-m", "grader", *map(str, arguments)]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen(command, cwd=grader.folder, encoding="utf-8", **pipes)


def marks_in(folder):
    """Everyone's marks, provided that the JSON, the sheet and their page all agree."""
    students = json.loads((folder / "results.json").read_bytes())["students"]
    marks = {each["key"]: each["marks"] for each in students}
    rows = [row.split(",") for row in (folder / "marks.csv").read_text("utf-8").splitlines()[1:]]
    assert {row[0]: int(row[1]) for row in rows} == marks
    pages = {page.stem: page.read_text("utf-8") for page in (folder / "students").glob("*.html")}
    assert pages.keys() == marks.keys()
    assert all(f'"total"><b>{marks[key]}</b>' in page for key, page in pages.items())
    return marks


def test_reviews_at_the_same_moment_lose_no_decision(grader):
    names = [f"s{number}" for number in range(5)]
    save(grader.folder / "m", *(student(name, question(point("w", "review"))) for name in names))
    decide = ("review", "m", "--point", "w", "--marks", 1, "--student")
    for process in [start(grader, *decide, name) for name in names]:
        process.communicate()
    assert marks_in(grader.folder / "m") == dict.fromkeys(names, 1)


def test_markings_at_the_same_moment_lose_no_student(grader):
    names, paper = ("ada", "ben", "cy"), write_paper(grader)
    for name in names:
        grader.write(f"{name}/greet.py", RIGHT)
    for process in [start(grader, "mark", name, *paper, "--out", "m") for name in names]:
        process.communicate()
    assert marks_in(grader.folder / "m") == dict.fromkeys(names, 1)


def test_an_open_review_does_not_undo_a_marking_made_meanwhile(grader):
    paper = write_paper(grader)
    grader.write("ada/greet.py", RIGHT)
    grader("mark", "ada", *paper, "--out", "m")
    with start(grader, "review", "m", "--point", "1.ann") as review:
        assert any("1 of 1: ada" in line for line in review.stdout)
        grader.write("ada/greet.py", RIGHT + "# changed\n")
        grader.write("zoe/greet.py", RIGHT)
        grader("mark", "ada", "zoe", "--class", *paper, "--out", "m")
        review.communicate("0\nNot theirs\nq\n")
    assert marks_in(grader.folder / "m") == {"ada": 0, "zoe": 1}
    # The teacher was looking at the code as it was before.
    assert grader("review", "m", "--list").stdout.startswith("ada\t1.ann")


def test_an_open_review_does_not_overwrite_a_decision_made_meanwhile(grader):
    save(grader.folder / "m", student("ada", question(point("w", "review", 2))))
    with start(grader, "review", "m") as review:
        assert any("1 of 1: ada" in line for line in review.stdout)
        grader("review", "m", "--student", "ada", "--point", "w", "--marks", 2, "--comment", "Good")
        _, said = review.communicate("0\n\n")
    assert "Nothing was saved" in said and "Good" in said
    assert marks_in(grader.folder / "m") == {"ada": 2}


def is_killed_at(step, change):
    """Run `change` in a process that is killed just before it puts its `step`th file in place."""
    if (pid := os.fork()) == 0:
        steps = count()

        def hook(event, _arguments):
            if event == "os.rename" and next(steps) == step:
                os.kill(os.getpid(), signal.SIGKILL)

        try:
            sys.addaudithook(hook)
            change()
        finally:
            os._exit(0)
    return os.WIFSIGNALED(os.waitpid(pid, 0)[1])


@posix_only
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("change", ["decide", "rename"])
def test_a_kill_at_any_step_leaves_the_old_marks_or_the_new(grader, change):
    _, paper = write_paper(grader)
    for name in ("ada", "ben"):
        grader.write(f"class/{name}/greet.py", f"{RIGHT}# {name}\n")
    request = Request(paths=[grader.folder / "class"], paper=paper, jobs=1)

    def rename(folder):
        folder.mark(request, lambda *_: None)

    def decide(folder):
        ben = folder.read().students[1]
        folder.decide(actions.mark_question(ben, ben.questions[0], 0, None))
        folder.publish()

    original = open_folder(grader.folder / "original")
    rename(original)
    if change == "rename":
        decide(original)
        (grader.folder / "class/ben").rename(grader.folder / "class/benjamin")
    act = {"decide": decide, "rename": rename}[change]
    outcomes = [marks_in(original.path)]
    for step in count():
        folder = open_folder(shutil.copytree(original.path, grader.folder / f"killed-{step}"))
        if not is_killed_at(step, lambda folder=folder: act(folder)):
            break
        folder.publish()
        assert not list(folder.path.glob("*-edited-*"))
        if (marks := marks_in(folder.path)) != outcomes[-1]:
            outcomes.append(marks)
    assert step > 6
    assert outcomes[1:] == [{"ada": 1, "ben" if change == "decide" else "benjamin": 0}]
