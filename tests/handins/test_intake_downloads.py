"""Class downloads as each service lays them out, and the teacher's list of owners."""

import pytest
from made_handins import (
    GUESS,
    OTHER_GUESS,
    SARRUM,
    from_folder,
    from_zip,
    reason,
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
            "byronada_LATE_512_9001_guess.py": GUESS,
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
    assert "latest attempt" in note
    assert "earlier attempt" in reason(intake, "9001_guess.py")


def test_canvas_numbered_answers_are_not_attempts_at_one(download):
    intake = download({"ada_512_9001_task-1.py": GUESS, "ada_512_9002_task-2.py": SARRUM})
    assert set(student(intake, "ada").programs) == {"guess", "sarrum"}


def test_canvas_takes_the_later_upload_whatever_its_name(download):
    files = {"ada_512_9001_final.py": GUESS, "ada_512_9002_a.py": OTHER_GUESS}
    assert marked(download(files | {"ben_513_9003_guess.py": GUESS}), "ada") == OTHER_GUESS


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
