"""What lies beside the programs: litter, modules, data and links."""

import os
import textwrap

import pytest
from made_handins import (
    GUESS,
    PROFILES,
    SARRUM,
    from_folder,
    from_zip,
    reason,
    rows,
    student,
    take,
    write,
)
from msgspec.structs import replace

from grader.model.errors import GraderError

BOTH_WAYS = pytest.mark.parametrize("hand_in", [from_folder, from_zip])


@BOTH_WAYS
@pytest.mark.parametrize("where", ["", "ada/"])
def test_litter_is_ignored_without_a_word(tmp_path, hand_in, where):
    litter = [
        *("__MACOSX/guess.py", "._guess.py", ".git/guess.py", ".grader/a/guess.py", "guess.py~"),
        *("#guess.py#", "~$guess.docx", "Thumbs.db", "__pycache__/guess.pyc", "venv/guess.py"),
        *("env/pyvenv.cfg", "env/Lib/guess.py", "env/Scripts/activate_this.py"),
        *("out/results.json", "out/index.html", "out/students/a.html", "out/grades-filled.csv"),
    ]
    files = {"ada/guess.py": GUESS, "ben/guess.py": GUESS}
    intake = hand_in(tmp_path, files | {where + name: GUESS for name in litter})
    assert (rows(intake), intake.skipped) == ({"ada": ["guess.py"], "ben": ["guess.py"]}, ())


@BOTH_WAYS
def test_work_inside_an_environment_or_beside_results_is_kept(tmp_path, hand_in):
    files = {"ada/src/guess.py": GUESS, "ada/pyvenv.cfg": "", "ada/bin/activate": ""}
    results = {"results.json": "", "index.html": "", "students/": "", "students/ada.html": ""}
    intake = hand_in(tmp_path, files | results | {"ben/guess.py": GUESS})
    assert (rows(intake), intake.skipped) == ({"ada": ["src/guess.py"], "ben": ["guess.py"]}, ())


def test_a_results_folder_is_nothing_to_mark(tmp_path):
    with pytest.raises(GraderError, match="nothing to mark"):
        from_folder(tmp_path, {"results.json": "", "index.html": ""}, wanted=["guess"])


def test_the_output_folder_is_ignored_before_it_has_results(tmp_path):
    files = {"ada/guess.py": GUESS, "ben/guess.py": GUESS, "out/": ""}
    assert len(from_folder(tmp_path, files, ignore=[tmp_path / "work" / "out"]).students) == 2


@pytest.mark.parametrize("out", ["ben", "cy", "."])
def test_an_output_folder_among_the_hand_ins_drops_nobody(tmp_path, out):
    files = {"ada/guess.py": GUESS, "ben/guess.py": GUESS, "cy/guess.docx": "x"}
    results = {f"{out}/{name}": "" for name in ("marks.csv", "index.html", "students/ada.html")}
    intake = from_folder(tmp_path, files | results, ignore=[tmp_path / "work" / out])
    assert (list(rows(intake)), intake.skipped) == (["ada", "ben", "cy"], ())


AS_MODULE = "def play():\n" + textwrap.indent(GUESS, "    ")


@pytest.mark.parametrize(
    ("module", "text", "entry"),
    [
        ("rules", AS_MODULE, "main.py"),
        ("guess", AS_MODULE, "main.py"),
        ("lib/rules", AS_MODULE, "main.py"),
        ("guess", GUESS, "guess.py"),
    ],
    ids=range(4),
)
def test_the_file_that_starts_a_program_is_the_program(tmp_path, module, text, entry):
    main = f"from {module.replace('/', '.')} import *\nplay()\n"
    files = {"main.py": main, f"{module}.py": text, "test_it.py": f"import pytest\n{main}"}
    for profiles in (PROFILES, PROFILES[:1]):
        [only] = from_folder(tmp_path, files, profiles=profiles).students
        assert (only.programs["guess"].name, only.doubt) == (entry, "")
        assert entry != "main.py" or f"{module}.py" in [file.name for file in only.others]


def test_subroutines_that_are_only_called_are_marked_where_they_are(tmp_path):
    files = {"main.py": "import guess\nguess.play()\n", "guess.py": AS_MODULE}
    intake = from_folder(tmp_path, files, profiles=[replace(PROFILES[0], is_run=False)])
    assert rows(intake) == {"work": ["guess.py"]}


def test_modules_and_data_go_with_the_program(tmp_path):
    program = f"import helper, random\nopen('scores.txt')\n{GUESS}"
    files = {"guess.py": program, "helper.py": "", "scores.txt": "1", "random.py": SARRUM}
    work = write(tmp_path / "work", files)
    for path in (work, work / "guess.py"):
        [only] = take(tmp_path, path).students
        assert {"helper.py", "scores.txt"} <= {file.name for file in only.others}
    [only] = take(tmp_path, work).students
    assert "random.py" not in [file.name for file in only.others]


def test_a_classmate_s_answer_is_never_a_module(tmp_path):
    work = write(tmp_path / "work", {"ada.py": f"import ben\n{GUESS}", "ben.py": GUESS})
    assert not student(take(tmp_path, work, as_class=True), "ada").others


def test_a_run_is_given_a_bounded_amount_of_data(tmp_path):
    files = {f"{number}.txt": "x" * 900_000 for number in range(7)}
    assert len(from_folder(tmp_path, files | {"guess.py": GUESS}).students[0].others) == 5


@pytest.mark.skipif(os.name == "nt", reason="links need privileges there")
def test_links_and_pipes_are_listed_but_not_opened(tmp_path):
    work = write(tmp_path / "work", {"ada/guess.py": GUESS, "ben/guess.py": GUESS, "cy/": ""})
    (work / "cy" / "guess.py").symlink_to(work / "ada" / "guess.py")
    os.mkfifo(work / "cy" / "sarrum.py")
    intake = take(tmp_path, work)
    assert rows(intake)["cy"] == []
    assert "link" in reason(intake, "cy/guess.py")
    assert "ordinary" in reason(intake, "cy/sarrum.py")
