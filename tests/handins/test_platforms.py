"""Class downloads as each service lays them out, and the teacher's list of owners."""

import pytest
from made_handins import (
    GUESS,
    OTHER_GUESS,
    SARRUM,
    from_folder,
    from_zip,
    rows,
    student,
    take,
    write,
    zipped,
)

from grader.model.errors import GraderError

MOODLE = "_assignsubmission_file"
UPLOADS = {"guess.py": GUESS, "guess(1).py": OTHER_GUESS, "chess.py": SARRUM}
OWNED = {"Zoë Byron": ["chess.py", "guess.py"], "Ben Cole": ["guess(1).py"]}


@pytest.fixture(params=[from_folder, from_zip])
def download(request, tmp_path):
    return lambda files, **options: request.param(tmp_path, files, **options)


def marked(intake, name):
    return student(intake, name).programs["guess"].path.read_text(encoding="utf-8")


def test_moodle(download):
    intake = download(
        {
            f"Ada Byron_11{MOODLE}/guess.py": GUESS,
            f"Ada Byron_12{MOODLE}_/guess.py": OTHER_GUESS,
            f"Cy Dee_13{MOODLE}_guess.py": GUESS,
            f"Participant_14{MOODLE}/work.zip": zipped({"x.py": GUESS}),
            "Ed Gee_15_assignsubmission_onlinetext/onlinetext.html": "<p>Sorry</p>",
        }
    )
    assert rows(intake) == {
        "Ada Byron (11)": ["guess.py"],
        "Ada Byron (12)": ["guess.py"],
        "Cy Dee": ["guess.py"],
        "Ed Gee": [],
        "Participant 14": ["work.zip/x.py"],
    }
    assert [each.platform_id for each in intake.students] == ["11", "12", "13", "15", "14"]
    assert "typed into Moodle" in student(intake, "Ed Gee").doubt


def test_late_work_added_to_a_download_is_another_student_s(download):
    intake = download({f"Ada_11{MOODLE}/guess.py": GUESS, "ben/guess.py": GUESS})
    assert rows(intake) == {"Ada": ["guess.py"], "ben": ["guess.py"]}


def test_canvas(download):
    intake = download(
        {
            "byronada_LATE_512_10002_guess-1.py": OTHER_GUESS,
            "byronada_513_9003_guess.py": GUESS,
            "o_neilcy_514_9004_q_10_2024_x.py": SARRUM,
            "deedi_515_text.html": "x",
            "anon_aB3x_9005_guess.py": GUESS,
        }
    )
    assert rows(intake) == {
        "anon aB3x": ["guess.py"],
        "byronada (512)": ["guess.py"],
        "byronada (513)": ["guess.py"],
        "deedi": [],
        "o_neilcy": ["q_10_2024_x.py"],
    }
    assert marked(intake, "byronada (512)") == OTHER_GUESS
    [note] = student(intake, "byronada (512)").notes
    assert "handed in late" in note
    assert "cannot import" in student(intake, "anon aB3x").notes[0]


def test_canvas_numbered_answers_are_not_attempts_at_one(download):
    intake = download({"ada_512_9001_task-1.py": GUESS, "ada_512_9002_task-2.py": SARRUM})
    assert set(student(intake, "ada").programs) == {"guess", "sarrum"}


def test_canvas_files_of_one_student_are_chosen_among_as_in_a_folder(download):
    files = {"ada_512_9001_guess.py": GUESS, "ada_512_9002_guess-2.py": OTHER_GUESS}
    intake = download(files | {"ben_513_9003_guess.py": GUESS})
    assert marked(intake, "ada") == GUESS
    assert "guess-2.py could also be" in student(intake, "ada").doubt


@pytest.mark.parametrize("added", ["-1", "-7", "-3f2a9c1e-7b44-4d0a-9e55-0c1d2e3f4a5b"])
def test_canvas_s_renaming_is_undone(download, added):
    files = {
        f"ada_512_9001_guess{added}.py": f"import rules2\n{GUESS}",
        f"ada_512_9002_rules2{added}.py": "LOW = 1",
        "ben_513_9003_rules2.py": "LOW = 2",
    }
    intake = download(files)
    assert rows(intake)["ada"] == ["guess.py"]
    [module] = student(intake, "ada").others
    assert (module.name, module.path.read_text()) == ("rules2.py", "LOW = 1")


def test_canvas_quiz_uploads(download):
    intake = download(
        {
            "byron_ada512_question_77_9001_guess.py": GUESS,
            "byron_ada512_question_78_9002_a.py": SARRUM,
            "cole_ben513_question_77_9003_guess.py": GUESS,
        }
    )
    assert rows(intake) == {"byron_ada": ["a.py", "guess.py"], "cole_ben": ["guess.py"]}
    assert [each.platform_id for each in intake.students] == ["512", "513"]


EXPORT = {f"export/submission_{number}/guess.py": GUESS for number in (101, 102, 103)}
METADATA = """---
submission_101:
  :submitters:
  - :name: Zoë Byron
    :sid: '1'
  :created_at: 2025-01-02 10:00:00.000000000 Z
submission_102:
  :submitters:
  - {":name": Ben Cole, ":email": b@example.org}
  - {":name": "No", ":email": n@example.org}
"""


def test_gradescope(download):
    intake = download(EXPORT | {"export/submission_metadata.yml": METADATA})
    assert rows(intake) == {
        name: ["guess.py"] for name in ("Ben Cole", "No", "submission_103", "Zoë Byron")
    }
    assert [each.name for each in intake.students if each.doubt] == ["submission_103"]
    assert student(intake, "No").notes == ("It is the joint work of Ben Cole and No.",)
    assert not intake.skipped


@pytest.mark.parametrize("metadata", ["", "a: [", "- 1", "submission_101: {':submitters': [1]}"])
def test_gradescope_with_damaged_metadata_is_flagged(download, metadata):
    intake = download(EXPORT | {"export/submission_metadata.yml": metadata})
    assert ["--owners" in each.doubt for each in intake.students] == [True] * 3


@pytest.mark.parametrize(
    ("first", "again", "other"),
    [
        ("ada@example.org_1_handin.py", "ada@example.org_2_handin.py", "ben@example.org_1_a.py"),
        (
            "11-5 - Ada May - Dec 30, 2024 905 AM/a.py",
            "11-5 - Ada May - Jan 2, 2025 1015 PM/a.py",
            "12-5 - Ada Jan - Jan 2, 2025 905 AM/a.py",
        ),
        ("ada/a.py", "ada v2/a.py", "ben/a.py"),
    ],
)
def test_a_second_attempt_in_an_unknown_layout_is_flagged(download, first, again, other):
    intake = download(dict.fromkeys([first, again, other], GUESS))
    assert ["two attempts" in each.doubt for each in intake.students] == [True, True, False]


@pytest.mark.parametrize(
    "names", [["ab123", "ab124", "cd1"], [*(f"pupil {number}" for number in range(12)), "late"]]
)
def test_numbered_students_are_not_attempts(download, names):
    intake = download({f"{name}/guess.py": GUESS for name in names})
    assert [each.doubt for each in intake.students] == [""] * len(names)


@pytest.mark.parametrize(
    ("path", "name"),
    [
        (f". Suharto_3{MOODLE}/guess.py", ". Suharto"),
        (f".Suharto_3{MOODLE}/guess.py", ".Suharto"),
        (". Suharto/guess.py", ". Suharto"),
        (".suharto.py", ".suharto"),
    ],
)
def test_a_name_may_start_with_a_full_stop(download, path, name):
    intake = download({f"Ada_1{MOODLE}/guess.py": GUESS, path: GUESS, f"._{path}": GUESS})
    assert list(rows(intake)) == [name, "Ada"]


def test_a_student_s_own_numbered_names_are_not_canvas(download):
    intake = download({"q_8_2024_mock.py": GUESS, "q_10_2024_mock.py": SARRUM})
    assert rows(intake) == {"work": ["q_10_2024_mock.py", "q_8_2024_mock.py"]}


def test_blackboard(download):
    name = "Mock_exam 1_{}_attempt_2025-01-0{}-10-00-00{}".format
    intake = download(
        {
            name("ada_b", 1, "_guess.py"): GUESS,
            name("ada_b", 1, "_sarrum.py"): SARRUM,
            name("ada_b", 2, "_guess.py"): OTHER_GUESS,
            name("ada_b", 2, ".txt"): "Receipt",
            name("ben", 1, ".txt"): "Receipt",
            name("cy", 1, "_w.zip"): zipped({"sarrum.py": SARRUM}),
        }
    )
    assert rows(intake) == {"ada_b": ["guess.py"], "ben": [], "cy": ["w.zip/sarrum.py"]}
    assert marked(intake, "ada_b") == OTHER_GUESS
    assert "2025-01-02" in student(intake, "ada_b").notes[0]
    assert "sarrum.py was not marked" in student(intake, "ada_b").doubt


@pytest.mark.parametrize("root", ["", "Student Work/", "7A - Student Work/"])
def test_teams(download, root):
    files = {
        "Submitted files/Byron, Ada/Mock/Version 2/guess.py": GUESS,
        "Submitted files/Byron, Ada/Mock/Version 10/guess.py": OTHER_GUESS,
        "Submitted files/Ben/Mock/guess.py": GUESS,
        "Submitted files/Ben/Essay/Version 3/essay.docx": "x",
        "Working files/Ben/Mock/guess.py": OTHER_GUESS,
        "Working files/Cy/Mock/guess.py": GUESS,
    }
    intake = download({root + name: contents for name, contents in files.items()})
    assert rows(intake) == {
        "Ben": ["Mock/guess.py"],
        "Byron, Ada": ["Mock/Version 10/guess.py"],
        "Cy": [],
    }
    assert marked(intake, "Ben") == GUESS
    assert "not handed in" in student(intake, "Cy").doubt


@pytest.mark.parametrize("folder", ["Working files", "Submitted files"])
def test_a_teacher_s_folder_is_not_teams_by_its_name_alone(tmp_path, folder):
    work = write(tmp_path / folder / "10A", {"ada/guess.py": GUESS, "ben/guess.py": GUESS})
    assert rows(take(tmp_path, work)) == {"ada": ["guess.py"], "ben": ["guess.py"]}


def test_classroom(download):
    intake = download(
        {
            "guess - Ada Byron.py": GUESS,
            "sarrum - Ada Byron.py": SARRUM,
            "Ben Cole - Question 8.py": GUESS,
            "Ben Cole - Question 8(1).py": OTHER_GUESS,
            "Screenshot - Di Eff.png": "x",
            "guess.py": GUESS,
            "Mark scheme - 2017.pdf": "x",
        }
    )
    doubts = {each.name: each.doubt for each in intake.students}
    assert list(doubts) == ["Ada Byron", "Ben Cole", "Ben Cole (1)", "Di Eff", "guess"]
    assert len(rows(intake)["Ada Byron"]) == 2
    assert not doubts["Ada Byron"]
    assert "may be two students" in doubts["Ben Cole"]
    assert "--owners" in doubts["guess"]


def test_cloned_repositories(download):
    intake = download(
        {
            "mock/mock-ada/.git/HEAD": "x",
            "mock/mock-ada/src/guess.py": GUESS,
            "mock/mock-ada/tests/test_guess.py": "import guess\n",
            "mock/mock-ben/guess.py": GUESS,
            "mock/mock-cy/.git/HEAD": "x",
        }
    )
    assert rows(intake) == {"mock-ada": ["src/guess.py"], "mock-ben": ["guess.py"], "mock-cy": []}


@pytest.mark.parametrize(
    ("row", "head", "encoding"),
    [
        ("{file},{first} {last}", "", "utf-8"),
        ("{first} {last};{file}", "Year 10\n\nStudent;File\n", "cp1252"),
        ("7\t{file}\t {first}  {last} ", "Id\tFile name\tName\n", "utf-16"),
        ('"{last}","{first}","./{file}"', "Surname,First name,File\n", "utf-8-sig"),
    ],
)
def test_owners(download, tmp_path, row, head, encoding):
    lines = [
        row.format(file=file.upper(), first=name.split()[0], last=name.split()[1])
        for name, files in OWNED.items()
        for file in files
    ]
    write(tmp_path, {"owners.csv": (head + "\r\n".join(lines)).encode(encoding)})
    intake = download(UPLOADS, owners=tmp_path / "owners.csv")
    assert rows(intake) == OWNED
    assert not any(each.doubt for each in intake.students)


def test_owners_may_give_whole_paths_and_a_missing_file_keeps_its_row(tmp_path):
    write(tmp_path, {"owners.csv": f"{tmp_path / 'work' / 'guess.py'},Ada\nlost.py,Cy\n"})
    intake = from_folder(tmp_path, UPLOADS, owners=tmp_path / "owners.csv")
    assert (rows(intake)["Ada"], rows(intake)["Cy"]) == (["guess.py"], [])
    assert "lost.py, which was not found" in student(intake, "Cy").doubt


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        ("", "names none of the files"),
        ("other.py,Ada", "names none of the files"),
        ("guess.py,Ada\nguess.py,Ben", "Line 2 .* one owner"),
        ("guess.py,10A,Ada\nchess.py,10A,Ben", "which column"),
        (zipped({"xl/workbook.xml": "x"}), "not a CSV"),
    ],
    ids=range(5),
)
def test_owners_that_cannot_be_used(tmp_path, contents, message):
    write(tmp_path, {"owners.csv": contents})
    with pytest.raises(GraderError, match=message):
        from_folder(tmp_path, UPLOADS, owners=tmp_path / "owners.csv")
