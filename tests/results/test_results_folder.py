"""`--out`, marking again, and the teacher's decisions."""

import json
import zipfile

import docx
import pytest
from programs import CASES, GUESS, ROOT, SARRUM, edited, points

OVERRIDE = ("review", "marked", "--student", "ben", "--point", "8.test-2")


@pytest.fixture
def marked(grader):
    grader.write("class/ada/guess.py", GUESS)
    grader.write("class/ben/guess.py", edited(GUESS, ("< 3", "< 4")))
    assert grader("mark", "class", "--out", "marked").returncode == 0
    return grader.folder / "marked"


def stored(folder, name):
    students = json.loads((folder / "results.json").read_text("utf-8"))["students"]
    return next(each for each in students if each["name"] == name)


def test_a_download_goes_in_and_a_markbook_comes_out(grader):
    with zipfile.ZipFile(grader.folder / "download.zip", "w") as download:
        download.writestr("Ada Invented_101_assignsubmission_file_/q8.py", GUESS)
        download.writestr("Ben Invented_102_assignsubmission_file_/photo.png", b"\x89PNG")
    done = grader("mark", "download.zip", "--out", "marked", "--answer-document", "Ada Invented")
    folder = grader.folder / "marked"
    assert done.returncode == 0
    assert {"index.html", "markbook.xlsx", "marks.csv"} <= {each.name for each in folder.iterdir()}
    assert stored(folder, "Ada Invented")["marks"] == 15
    assert stored(folder, "Ben Invented")["to_review"] == 15
    (document,) = (folder / "answers").iterdir()
    assert b"Player Two wins" in zipfile.ZipFile(document).read("word/document.xml")


def test_the_result_is_the_same_for_any_number_of_jobs(grader):
    assert grader.result(CASES / "guess", "--jobs", 1) == grader.result(
        CASES / "guess", "--jobs", 3
    )


def test_marking_again_marks_only_what_changed(grader, marked):
    def written():
        return {path.stem: path.stat().st_mtime_ns for path in (marked / ".cache").iterdir()}

    before = written()
    grader.write("class/ben/guess.py", GUESS)
    grader("mark", "class", "--out", "marked")
    assert [name for name, time in written().items() if time != before[name]] == ["ben"]
    assert stored(marked, "ben")["marks"] == 15


def test_a_changed_reference_marks_everyone_again(grader):
    grader.write("answer.py", "print(input() * 2)")
    grader.write("paper/model.py", "print(int(input()) * 2)")
    grader.write(
        "paper/p.toml",
        '[program.answer]\nreference = "model.py"\nwatch = ["{}"]\n'
        '[question.1]\npoints = [{ for = "Doubles", inputs = [4] }]',
    )
    arguments = ("answer.py", "--paper", "paper/p.toml", "--out", "marked")
    assert grader.student(*arguments)["marks"] == 0
    grader.write("paper/model.py", "print(int(input()) * 11)")
    assert grader.student(*arguments)["marks"] == 1


def test_a_decision_survives_and_is_flagged_when_the_code_changes(grader, marked):
    grader(*OVERRIDE, "--marks", 1, "--comment", "Seen in class")
    assert stored(marked, "ben")["marks"] == 14
    assert "Seen in class" in (marked / "students" / "ben.html").read_text("utf-8")
    grader("mark", "class", "--out", "marked")
    assert not points(stored(marked, "ben"))["8.test-2"]["decision"]["stale"]
    grader.write("class/ben/guess.py", edited(GUESS, ("< 3", "< 5")))
    grader("mark", "class", "--out", "marked")
    assert points(stored(marked, "ben"))["8.test-2"]["decision"]["stale"]
    assert grader("review", "marked", "--list").stdout.startswith("ben\t8.test-2")


def test_a_withdrawn_decision_gives_way_to_the_graders_verdict(grader, marked):
    grader(*OVERRIDE, "--marks", 1)
    grader(*OVERRIDE, "--withdraw")
    assert stored(marked, "ben")["marks"] == 13
    assert len(json.loads((marked / "decisions.json").read_text())["earlier"]) == 1


def test_a_removed_student_stays_out_until_they_are_put_back(grader, marked):
    grader(*OVERRIDE, "--marks", 1)
    assert "who had 14/15" in grader("review", "marked", "--student", "ben", "--remove").stderr
    assert "as you removed them: ben" in grader("mark", "class", "--out", "marked").stderr
    assert not (marked / "students" / "ben.html").exists()
    assert "You removed ben" in grader(*OVERRIDE, "--marks", 0).stderr
    grader("review", "marked", "--student", "ben", "--restore")
    assert stored(marked, "ben")["marks"] == 14


def test_a_decision_rewrites_only_that_students_page(grader, marked):
    pages = [marked / "students" / f"{name}.html" for name in ("ada", "ben")]
    before = [page.stat().st_ino for page in pages]
    grader(*OVERRIDE, "--marks", 1)
    assert [page.stat().st_ino == old for page, old in zip(pages, before, strict=True)] == [
        True,
        False,
    ]


@pytest.mark.parametrize(
    "command", [("review", "marked"), ("mark", "class/ada", "--out", "marked")]
)
@pytest.mark.parametrize("is_missing", [True, False])
def test_lost_results_are_rebuilt_with_everyone_and_their_decisions(
    grader, marked, command, is_missing
):
    grader(*OVERRIDE, "--marks", 1)
    results = grader.write("marked/results.json", '{"format":1,"pap')
    if is_missing:
        results.unlink()
    assert grader(*command).returncode == 0
    assert stored(marked, "ben")["marks"] == 14
    assert (marked / "results-damaged-1.json").exists() != is_missing


def test_a_damaged_register_is_rebuilt_from_the_results(grader, marked):
    grader(*OVERRIDE, "--marks", 1)
    grader("review", "marked", "--student", "ada", "-q", 8, "--marks", 9)
    grader.write("marked/.store/register.json", '{"format":1,"pap')
    assert "was damaged" in grader("review", "marked").stderr
    assert [stored(marked, name)["marks"] for name in ("ada", "ben")] == [9, 14]
    grader("review", "marked", "--student", "ada", "-q", 8, "--withdraw")
    assert stored(marked, "ada")["marks"] == 15


def test_marking_rebuilds_a_folder_of_which_only_the_decisions_can_be_read(grader, marked):
    grader(*OVERRIDE, "--marks", 1)
    for name in ("results.json", ".store/register.json"):
        grader.write(f"marked/{name}", "")
    assert "grader mark PATH --out marked" in grader("review", "marked").stderr
    grader("mark", "class", "--out", "marked")
    assert stored(marked, "ben")["marks"] == 14


def test_a_sheet_that_the_teacher_has_edited_is_set_aside(grader, marked):
    edit = grader.write("marked/marks.csv", "zed,40,marked on paper")
    assert "kept as marked" in grader(*OVERRIDE, "--marks", 1).stderr
    grader(*OVERRIDE, "--withdraw")
    assert [each.read_text() for each in marked.glob("*-edited-*")] == ["zed,40,marked on paper"]
    assert "ben,13," in edit.read_text("utf-8")


def test_a_results_folder_among_the_hand_ins_hides_nobody(grader, marked):
    for out in ("class/marked", "class/marked", "class/marked", "class/ben"):
        students = grader.result("class", "--out", out)["students"]
        assert [(each["name"], each["marks"]) for each in students] == [("ada", 15), ("ben", 13)]
        grader.write(f"{out}/marks.csv", "edited")


def test_a_percentage_reads_the_same_everywhere(grader, marked):
    done = grader("mark", "class", "--out", "marked", "--fail-under", 90)
    files = [(marked / name).read_text("utf-8") for name in ("index.html", "marks.csv")]
    assert all("86.7" in text for text in (done.stdout, done.stderr, *files))


def test_review_steps_through_what_awaits_the_teacher(grader):
    for name in ("ada", "ben"):
        grader.write(f"class/{name}/sarrum.py", SARRUM)
    grader.write("class/ada/answers.txt", "It ends the game at once.")
    document = docx.Document()
    document.add_paragraph("Nothing else matters then.")
    document.save(grader.folder / "class/ben/answers.docx")
    grader("mark", "class", "-q", "13", "--out", "marked")
    done = grader("review", "marked", typed="7\n1\nWell put\ns\n")
    assert "taking the sarrum wins the game" in " ".join(done.stdout.split())
    for shown in ("It ends the game at once.", "Nothing else matters then.", "* def GetFitness"):
        assert shown in done.stdout
    totals = [stored(grader.folder / "marked", name) for name in ("ada", "ben")]
    assert [(each["marks"], each["to_review"]) for each in totals] == [(17, 0), (16, 1)]


@pytest.mark.parametrize("text", ["{not json", '{"format": 99}'])
def test_decisions_that_cannot_be_read_are_left_alone(grader, marked, text):
    grader.write("marked/decisions.json", text)
    assert grader("mark", "class", "--out", "marked").returncode == 2
    assert (marked / "decisions.json").read_text() == text


def test_someone_elses_files_are_not_replaced(grader, marked):
    grader.write("site/index.html", "mine")
    assert grader("mark", "class", "--out", "site").returncode == 2
    assert (grader.folder / "site" / "index.html").read_text() == "mine"


def test_files_stored_in_format_1_still_open(grader):
    for path in (ROOT / "tests" / "cases" / "format-1").iterdir():
        grader.write(path.name, path.read_bytes())
    assert grader("review", ".", "--point", "1.test-1", "--list").stdout.split("\t")[3] == "1/1"
    assert grader("verify", "pass.toml").returncode == 0
