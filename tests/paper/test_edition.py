"""The student edition, as a teacher makes it and as a student who has only its folder uses it."""

import json
import shutil
from pathlib import Path

import pytest
import yaml

from grader.paper.edition import EDITION_FILE

URL = "https://example.org/school/grader.git"
MODEL = '''\
# canary comment
def canary_helper(canary_parameter):
    """canary docstring"""
    return canary_parameter * 7919 // 7919 * 3


def triple(number):
    return canary_helper(number)


canary_variable = int(input("Number: "))
print("Result", triple(canary_variable))
'''
PAPER = """\
format = 2
[program.triple]
reference = "../answers/model.py"
alternatives = ["../answers/other.py"]
watch = ["Number", "Result {}"]
helpers = '''
def small(): return 2  # canary remark
def canary_secret(): return 86420
'''
[question.1]
untested_lines = [31337]
points = [
  { id = "open", for = "Triples", runs = ["4", "10"], screen_capture = true },
  { id = "call", for = "Returns it", call = "triple(small())" },
  { id = "secret", for = "Larger ones", runs = ["97531"], hint = "canary hint", held_back = true, screen_capture = true, marks = 2 },
  { id = "secret-call", for = "Other calls", call = "triple(canary_secret())", held_back = true },
  { id = "tied", for = "Asks", wording = ["Number"], needs = ["secret"] },
  { id = "style", for = "Reads well", hint = "canary guidance" },
  { id = "offer", for = "canary offer", runs = ["-13579"], offered = true },
]
"""  # noqa: E501
RIGHT = 'def triple(n):\n    return 3 * n\nprint("Result", triple(int(input("Number: "))))\n'
TABLE = RIGHT.replace("3 * n", "{2: 6, 4: 12, 10: 30}.get(n, 0)")
WHOLE = ("--paper", "private/papers/quiz.toml")


@pytest.fixture
def teacher(grader):
    grader.write("private/answers/model.py", MODEL)
    grader.write("private/answers/other.py", MODEL.replace("* 3", "* 3 + 0"))
    grader.write("private/papers/quiz.toml", PAPER)
    return grader


def start(teacher, *options, folder="out"):
    done = teacher("start", WHOLE[1], folder, *options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def inside(grader, folder="out"):
    return type(grader)(grader.folder / folder)


def test_the_folder_holds_no_model_answer_and_no_held_back_test(teacher):
    said = start(teacher, "--ci", "github", "--install-from", URL)
    assert "1.tied is held back, as it `needs`" in said
    assert "tests 3 marks, and holds back 4" in said
    files = [each for each in (teacher.folder / "out").rglob("*") if each.is_file()]
    # tests/practice looks inside the page.
    text = "".join(each.read_text("ascii") for each in files if each.name != "practice.html")
    secrets = ("canary", "7919", "97531", "292593", "86420", "13579", "31337", "secret", "model")
    assert [each for each in (*secrets, '"line"', "def triple") if each in text] == []
    assert "Larger ones" in text


def test_a_student_with_only_the_folder_marks_from_it_or_below_it(teacher):
    start(teacher)
    shutil.rmtree(teacher.folder / "private")
    teacher.write("out/triple.py", RIGHT)
    done = inside(teacher)("mark", "--fail-under", 100)
    assert done.returncode == 0, done.stderr
    assert "Still to be tested by your teacher: 4 more marks" in done.stdout
    assert "only your teacher tests this" in inside(teacher)("papers").stdout
    teacher.write("out/notes/plan.txt", "")
    assert inside(teacher, "out/notes").student()["marks"] == inside(teacher).student()["marks"] > 0
    teacher.write("out/tries/second go.py", RIGHT.replace("3 *", "4 *"))
    (question,) = inside(teacher, "out/tries").student()["questions"]
    assert (question["marks"], question["out_of"], question["still_to_test"]) == (0, 3, 4)


@pytest.mark.parametrize("answer", [TABLE, RIGHT.replace("3 *", "2 *"), RIGHT.replace(":\n", "\n")])
def test_the_open_points_are_judged_as_the_teachers_paper_judges_them(teacher, answer):
    start(teacher)
    teacher.write("out/triple.py", answer)
    theirs = inside(teacher).student()["questions"][0]["points"]
    ours = teacher.student("out", *WHOLE)["questions"][0]["points"]
    assert [each["id"] for each in theirs[:3]] == ["1.open", "1.call", "1.style"]
    assert theirs[:2] == ours[:2]


def test_a_paper_that_mends_no_slips_has_an_edition_that_mends_none(teacher):
    teacher.write(WHOLE[1], PAPER.replace("format = 2", "format = 2\nfollow_through = false"))
    start(teacher)
    teacher.write("out/triple.py", RIGHT.replace(":\n", "\n"))
    assert inside(teacher).student()["questions"][0]["mistakes"] == []


def test_no_fix_takes_anything_from_the_model_answer(grader):
    grader.write("m.py", "n = int(input('Number: '))\nprint('Code', n * n * 7919 % 1009)\n")
    grader.write(
        "p.toml",
        'format = 2\n[program.p]\nreference = "m.py"\nwatch = ["Code {}"]\n'
        '[question.1]\npoints = [{ for = "Codes", runs = ["3", "40", "77"] }]\n',
    )
    grader("start", "p.toml", "out")
    grader.write("out/p.py", "n = int(input('Number: '))\nprint('Code', n)\n")
    (ours,) = grader.student("out", "--paper", "p.toml", fixes=True)["questions"]
    (theirs,) = inside(grader).student(fixes=True)["questions"]
    assert ours["mistakes"] == ours["fixes"] == theirs["mistakes"] == theirs["fixes"] == []


def test_a_look_up_table_loses_marks_with_the_teacher_whatever_edition_comes_with_it(teacher):
    start(teacher)
    teacher.write("out/triple.py", TABLE)
    teacher.write("out/quiz.toml", "format = 2")
    assert inside(teacher)("mark", "--fail-under", 100).returncode == 0
    student = inside(teacher).student("--paper", f"../{WHOLE[1]}")
    assert (student["marks"], student["out_of"]) == (2, 7)
    assert "may fit only the tests that students can see" in student["notes"][0]
    for done in (teacher("mark", "out"), inside(teacher)("mark", "--out", "../marked")):
        assert "student edition beside this work is not used" in done.stderr
        assert "Triples" not in done.stdout


def test_starting_again_refreshes_all_but_what_was_edited(teacher):
    start(teacher)
    edition = teacher.folder / "out" / EDITION_FILE
    first = edition.read_bytes()
    work = teacher.write("out/triple.py", RIGHT)
    start(teacher)
    assert edition.read_bytes() == first
    teacher.write(WHOLE[1], PAPER.replace('"4", "10"', '"55"'))
    start(teacher)
    assert "`55`" in (teacher.folder / "out" / "QUESTIONS.md").read_text()
    assert '"55"' in edition.read_text()
    assert work.read_text() == RIGHT


def test_a_folder_that_holds_the_answer_is_warned_of(teacher):
    assert "also holds papers/quiz.toml, answers/model.py" in start(teacher, folder="private")


def test_a_workflow_from_before_the_edition_is_kept_and_pointed_out(teacher):
    old = teacher.write("out/.gitlab-ci.yml", "grader mark . --paper .grader/quiz.toml")
    said = start(teacher, "--ci", "gitlab", "--install-from", URL)
    assert ".gitlab-ci.yml, which differs from the new one" in said
    assert "QUESTIONS.md does not say what to do in Question 1" in said
    assert "quiz.toml" in old.read_text()


def test_a_question_that_is_all_held_back_does_not_fail_the_student(teacher):
    extra = '[question.2]\npoints = [{ for = "Hidden", runs = ["8"], held_back = true }]\n'
    teacher.write(WHOLE[1], PAPER + extra)
    start(teacher)
    teacher.write("out/triple.py", RIGHT)
    done = inside(teacher)("mark", "-q", 2, "--fail-under", 100)
    assert done.returncode == 0, done.stderr
    assert "1 more mark" in done.stdout
    assert teacher.student("out", *WHOLE, "-q", 2)["marks"] == 1


def test_an_edition_is_read_however_it_was_saved_and_a_bad_one_is_explained(teacher):
    start(teacher)
    teacher.write("out/triple.py", RIGHT)
    path = teacher.folder / "out" / EDITION_FILE
    text = path.read_text()
    path.write_bytes(text.replace("\n", "\r\n").encode("utf-16"))
    assert inside(teacher).student()["marks"] == 2
    assert "needs the teacher's paper" in teacher("verify", path).stderr
    for bad, cause in ((text[:200], "damaged"), (text.replace('t": 2', 't": 99', 1), "newer")):
        path.write_text(bad)
        done = inside(teacher)("mark")
        assert (done.returncode, cause in done.stderr) == (2, True)


def test_a_repositorys_own_command_uses_the_edition_and_the_pass_mark(teacher):
    start(teacher, "--ci", "gitlab", "--install-from", URL, "--fail-under", 50)
    job = yaml.safe_load((teacher.folder / "out" / ".gitlab-ci.yml").read_bytes())["mark"]
    for answer, status in ((RIGHT.replace("triple", "f"), 0), ("print(1)", 1)):
        teacher.write("out/triple.py", answer)
        assert inside(teacher)(*job["script"][1].split()[1:]).returncode == status


def test_gradescope_gets_the_whole_paper_and_hides_what_is_held_back(teacher):
    start(teacher, "--ci", "gradescope", "--install-from", URL)
    shutil.rmtree(teacher.folder / "private")
    copy = "teachers-paper/papers/quiz.toml"
    assert copy in (teacher.folder / "out" / "run_autograder").read_text()
    teacher.write("work/triple.py", TABLE)
    done = teacher("mark", "work", "--paper", f"out/{copy}", "--format", "gradescope")
    results = json.loads(done.stdout)
    hidden = [each for each in results["tests"] if each.get("visibility") == "after_published"]
    assert [each["name"] for each in hidden] == ["Larger ones", "Other calls", "Asks (not tested)"]
    results["tests"] = [each for each in results["tests"] if each not in hidden]
    assert "97531" not in str(results) and "fit" not in str(results)


def test_only_the_points_that_run_the_model_answers_code_are_held_back(grader):
    root = Path(__file__).parents[2]
    for name in ("task_specs", "reference"):
        shutil.copytree(root / name, grader.folder / name)
    said = grader("start", "task_specs/practice-orchard.toml", "out").stdout
    held = [line.split()[0] for line in said.splitlines() if "runs part of the model" in line]
    assert held and all(each.startswith("sell.") for each in held)
    work = root / "student_submissions" / "practice-orchard" / "milo"
    theirs, ours = (
        {point["id"]: point for each in student["questions"] for point in each["points"]}
        for student in (inside(grader).student(work), grader.student(work))
    )
    assert not theirs.keys() & set(held)
    assert all(
        ours[name] == point for name, point in theirs.items() if point["outcome"] != "review"
    )
