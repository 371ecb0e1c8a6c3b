"""`grader new`, `grader verify`, and what a mistaken author is told."""

import json
import re
import shlex
import tomllib

import jsonschema
import msgspec
import pytest
from programs import CASES, GUESS, ROOT, edited, lost

from grader.model.result import Result
from grader.paper.format import PaperKeys

WEAK = """
[program.guess]
reference = "model.py"
watch = ["Player One enter a number", "Player Two have a guess", "Player Two wins"]
[question.8]
points = [{ for = "Test 1", inputs = [0, 5, 5] }]
"""
SKELETON = """
class Pet:
    def Cost(self, Days):
        return Days * 5

class Dog(Pet):
    pass

print("You owe", Dog().Cost(int(input())))
"""


def fenced(page, language):
    text = (ROOT / "docs" / page).read_text("utf-8")
    return re.search(rf"```{language}\n(.*?)```", text, re.DOTALL)[1]


def test_the_guides_worked_example_is_true(grader):
    grader.write("model.py", fenced("writing-papers.md", "python"))
    for line in fenced("writing-papers.md", "console").splitlines():
        assert grader(*shlex.split(line)[2:]).returncode == 0, line
    assert fenced("writing-papers.md", "toml") in (grader.folder / "pass.toml").read_text("utf-8")


def test_an_unedited_draft_tells_right_answers_from_wrong(grader):
    grader.write("model.py", GUESS)
    task = "--statement", "Player Two has three guesses."
    grader("new", "guess.toml", "--reference", "model.py", "--test", "0 5 5", *task)
    for student in grader.result(CASES / "guess", "--paper", "guess.toml")["students"]:
        assert bool(lost(student)) == student["name"].startswith("wrong_"), student["name"]


def test_a_draft_on_a_skeleton_finds_the_changed_method(grader):
    grader.write("kennel.py", SKELETON)
    answer = edited(SKELETON, ("Days * 5", "Days * 4 if Days > 6 else Days * 5"))
    grader.write("model.py", answer)
    grader("new", "p.toml", "--reference", "model.py", "--skeleton", "kennel.py", "--test", "9")
    paper = tomllib.loads((grader.folder / "p.toml").read_text("utf-8"))
    assert paper["question"]["1"]["changes"] == ["Pet.Cost"]
    assert grader("verify", "p.toml").returncode == 0
    grader.write("mine.py", edited(answer, ('print("You', 'prnt("You')))
    assert not lost(grader.student("mine.py", "--paper", "p.toml"))


def test_new_never_overwrites_and_names_a_crashing_test(grader):
    grader.write("model.py", GUESS)
    grader.write("old.toml", "mine")
    assert grader("new", "old.toml", "--reference", "model.py", "--test", "1").returncode == 2
    assert (grader.folder / "old.toml").read_text() == "mine"
    done = grader("new", "new.toml", "--reference", "model.py", "--test", "x")
    assert (done.returncode, "ValueError" in done.stderr) == (2, True)
    assert not (grader.folder / "new.toml").exists()


def test_verify_fails_a_weak_paper_and_gives_inputs_that_mend_it(grader):
    grader.write("model.py", GUESS)
    grader.write("weak.toml", WEAK)
    done = grader("verify", "weak.toml", COLUMNS="200")
    assert done.returncode == 1
    assert "No test reaches line 16" in done.stdout
    assert "Still earns full marks" in done.stdout
    assert len(done.stdout.splitlines()) < 50
    runs = []
    for _ in range(5):
        runs += re.findall(r"dd the run: (.*)", done.stdout)
        more = f'}}, {{ for = "More", runs = {json.dumps(runs)} }}]'
        grader.write("weak.toml", edited(WEAK, ("}]", more)))
        if (done := grader("verify", "weak.toml", COLUMNS="200")).returncode == 0:
            break
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize(
    ("swaps", "faults"),
    [
        ([("watch", "wacth"), ("inputs", "input")], ["`watch`", "question 8, point 1", "`inputs`"]),
        (
            [("model.py", "absent.py"), ("points", "marks = 3\npoints")],
            ["absent.py", "add up to 1"],
        ),
        ([("[0, 5, 5]", '["five"]')], ["the reference fails with ValueError"]),
        ([("[program", "format = 4\n[program")], ["newer grader"]),
        ([('"Test 1"', "\u201cTest 1\u201d")], ["curly"]),
        ([("inputs = [0, 5, 5]", 'defines = ["Main"]')], ['no "Main"']),
    ],
)
def test_a_faulty_paper_is_refused_with_all_its_faults(grader, swaps, faults):
    grader.write("model.py", GUESS)
    grader.write("p.toml", edited(WEAK, *swaps))
    done = grader("mark", CASES / "guess" / "right_plain.py", "--paper", "p.toml")
    assert done.returncode == 2
    assert [fault for fault in ["p.toml", *faults] if fault not in done.stderr] == []


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_paper_saved_on_windows_loads(grader, encoding):
    grader.write("model.py", GUESS)
    grader.write("p.toml", f'title = "Caf\xe9"{WEAK}'.replace("\n", "\r\n").encode(encoding))
    assert grader.result("model.py", "--paper", "p.toml")["title"] == "Caf\xe9"


def test_a_line_end_in_test_data_is_not_typed(grader):
    grader.write("model.py", 'print("yes" if input() == "Y" else "no")')
    paper = '[program.a]\nreference = "model.py"\nwatch = ["yes", "no"]\n[question.1]\n'
    grader.write("p.toml", paper + 'points = [{ for = "Agrees", inputs = ["Y\\r\\n"] }]')
    grader.write("unlike anything.py", 'x = input()\nprint("yes")')
    assert grader.student("unlike anything.py", "--paper", "p.toml")["marks"] == 1


def test_a_papers_own_python_is_contained(grader):
    decoy = grader.write("decoy.txt", "kept")
    grader.write("model.py", GUESS)
    call = json.dumps(f"open({str(decoy)!r}, 'w')")
    grader.write("p.toml", edited(WEAK, ("inputs = [0, 5, 5]", f"call = {call}")))
    assert "blocked" in grader("verify", "p.toml").stderr
    assert decoy.read_text() == "kept"


@pytest.mark.parametrize(
    ("path", "kind"),
    [("task_specs/paper.schema.json", PaperKeys), ("docs/result.schema.json", Result)],
)
def test_the_schemas_are_those_of_the_records(path, kind):
    schema = json.loads((ROOT / path).read_text("utf-8"))
    del schema["$schema"]
    assert schema == json.loads(json.dumps(msgspec.json.schema(kind)))


def test_the_bundled_papers_follow_the_schema_and_the_reference_lists_every_key():
    schema = json.loads((ROOT / "task_specs" / "paper.schema.json").read_text("utf-8"))
    for path in (ROOT / "task_specs").glob("*.toml"):
        jsonschema.validate(tomllib.loads(path.read_text("utf-8")), schema)
    page = (ROOT / "docs" / "paper-format.md").read_text("utf-8")
    tables = [each for name, each in schema["$defs"].items() if name.endswith("Keys")]
    keys = {key for table in tables for key in table["properties"]}
    assert {key for key in keys if not re.search(rf"`\[?{key}\b", page)} == set()
