"""Which file is which program, whose it is, and what is said when that is in doubt."""

import msgspec
import pytest
from made_handins import (
    GUESS,
    MATCH,
    NOUGHTS,
    OTHER_GUESS,
    PROFILES,
    ROOT,
    SAMPLES,
    SARRUM,
    SKELETON,
    UNRELATED,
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
from grader.model.submission import ProgramProfile

BOTH_WAYS = pytest.mark.parametrize("hand_in", [from_folder, from_zip])
ANSWERS = sorted((ROOT / "tests" / "cases" / "guess").glob("*.py"))
REWORDED = {
    "guess": [
        "n = int(input('P1, pick a number: '))\nfor i in range(3):\n"
        "    if int(input('P2, guess: ')) == n:\n        print('P2 wins')\n        break\n"
        "else:\n    print('P1 wins')\n",
        "secret = int(input('First player, choose your secret number'))\ntries = 0\ng = 0\n"
        "while g != secret and tries < 3:\n    g = int(input('Second player, take a guess'))\n"
        "    tries += 1\nprint('Second player won' if g == secret else 'First player won')\n",
        "NumberToGuess = int(input())\nGuess = int(input(\n",
        "x = int(input('Player One enter a number: '))\n",
        "a = int(input())\nb = int(input())\nif a == b:\n    print('Player Two wins')\n"
        "else:\n    print('Player One wins')\n",
    ],
    "match": [
        "a = b = 0\nfor _ in range(int(input('How many games?'))):\n"
        "    if input('Did player 1 win? ') == 'Y':\n        a += 1\n    else:\n        b += 1\n"
        "print(a)\nprint(b)\n",
    ],
    "sarrum": [SKELETON, SARRUM[: len(SARRUM) // 2], SARRUM.lower()],
    "noughts": [NOUGHTS.replace(":\n", "\n")],
}


def one_file(scratch, name, contents, **options):
    return take(scratch, write(scratch, {name: contents}) / name, **options)


def programs(intake):
    [only] = intake.students
    return {program: file.name for program, file in only.programs.items()}


@pytest.mark.parametrize("paper", ["comp1-2017", "comp1-2010"])
def test_the_sample_classes(tmp_path, paper):
    intake = take(tmp_path, SAMPLES / paper)
    assert (intake.paper, intake.is_class, intake.skipped) == (paper, True, ())
    assert rows(intake) == {
        folder.name: sorted(path.name for path in folder.glob("*.py"))
        for folder in (SAMPLES / paper).iterdir()
    }
    assert not any(each.doubt for each in intake.students)


@pytest.mark.parametrize("path", ANSWERS, ids=lambda path: path.stem)
def test_an_answer_needs_no_name_and_no_flags(tmp_path, path):
    intake = one_file(tmp_path, "my answer (1).py", path.read_bytes())
    assert (intake.paper, intake.is_class) == ("comp1-2017", False)
    assert programs(intake) == {"guess": "my answer (1).py"}


@pytest.mark.parametrize(
    ("program", "text"),
    [(program, text) for program, texts in REWORDED.items() for text in texts],
    ids=lambda value: value if value in REWORDED else "",
)
def test_reworded_and_unfinished_programs_are_recognised(tmp_path, program, text):
    assert programs(one_file(tmp_path, "x.py", text)) == {program: "x.py"}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_any_encoding_is_recognised(tmp_path, encoding):
    data = f"# £ é\n{GUESS}".replace("\n", "\r\n").encode(encoding)
    assert programs(one_file(tmp_path, "réponse.txt", data)) == {"guess": "réponse.txt"}


@pytest.mark.parametrize("name", ["guess.py", "GUESS.PY", "guess.py.txt", "guess.py.py"])
@pytest.mark.parametrize("contents", ["", "def (:", b"\0\xff\1" * 9, MATCH], ids=range(4))
def test_a_file_with_the_expected_name_is_that_program(tmp_path, name, contents):
    assert programs(from_folder(tmp_path, {name: contents})) == {"guess": name}


@pytest.mark.parametrize("contents", ["", UNRELATED])
def test_an_unknown_file_names_the_candidates_until_a_question_is_given(tmp_path, contents):
    with pytest.raises(GraderError, match=r"guess\.py, sarrum\.py, match\.py or noughts\.py.*-q"):
        one_file(tmp_path, "x.py", contents)
    assert programs(one_file(tmp_path, "x.py", contents, wanted=["guess"])) == {"guess": "x.py"}


def test_doubt_about_the_paper_names_both(tmp_path):
    files = {"guess.py": GUESS, "match.py": MATCH}
    with pytest.raises(GraderError, match=r"comp1-2010.*comp1-2017.*--paper"):
        from_folder(tmp_path, files)
    assert programs(from_folder(tmp_path, files, profiles=PROFILES[2:])) == {"match": "match.py"}


def test_one_stray_does_not_put_a_class_s_paper_in_doubt(tmp_path):
    files = {"ada/guess.py": GUESS, "ben/guess.py": "", "cy/match.py": MATCH}
    intake = from_folder(tmp_path, files)
    assert rows(intake) == {"ada": ["guess.py"], "ben": ["guess.py"], "cy": []}
    assert "--paper comp1-2010" in reason(intake, "match.py")


def test_paths_that_cannot_be_used(tmp_path):
    work = write(tmp_path / "work", {"guess.py": GUESS, "empty/": "", "art/cat.png": "x"})
    for name, message in [
        ("gues.py", r"no file or folder.*Did you mean .*guess\.py"),
        ("empty", "nothing to mark"),
        ("art", r"cat\.png: It is not a Python program"),
    ]:
        with pytest.raises(GraderError, match=message):
            take(tmp_path, work / name)


@BOTH_WAYS
@pytest.mark.parametrize(
    ("extra", "contents"),
    [
        ("guess_old.py", OTHER_GUESS),
        ("guess - Copy.py", OTHER_GUESS),
        ("backup/guess.py", OTHER_GUESS),
        ("sarrum_skeleton.py", SKELETON),
        ("guess.docx", "x"),
        ("run.txt", "Python 3.11.2 (main)\n>>> \nPlayer One enter a number: 5\n"),
        ("work.zip", zipped({"guess.py": GUESS})),
    ],
    ids=range(7),
)
def test_a_spare_copy_does_not_make_a_class(tmp_path, hand_in, extra, contents):
    intake = hand_in(tmp_path, {"guess.py": GUESS, "sarrum.py": SARRUM, extra: contents})
    assert programs(intake) == {"guess": "guess.py", "sarrum": "sarrum.py"}
    assert len(intake.skipped) == 1


def test_an_answer_is_preferred_to_the_untouched_skeleton(tmp_path):
    intake = from_folder(tmp_path, {"sarrum.py": SKELETON, "mine.py": SARRUM})
    assert programs(intake) == {"sarrum": "mine.py"}


@BOTH_WAYS
def test_a_program_twice_makes_a_class_and_no_one_vanishes(tmp_path, hand_in):
    files = {"ada/guess.py": GUESS, "ben.py": GUESS, "cy/": "", "di/.DS_Store": "", "ed.py": ""}
    intake = hand_in(tmp_path, files | {"fi/work.rar": "x", "README.md": "x"})
    assert rows(intake) == {"ada": ["guess.py"], "ben": ["ben.py"], "ed": ["ed.py"]} | {
        name: [] for name in ("cy", "di", "fi")
    }
    assert "Only zips" in reason(intake, "work.rar")


def test_loose_answers_are_a_student_each(tmp_path):
    assert rows(take(tmp_path, ANSWERS[0].parent)) == {path.stem: [path.name] for path in ANSWERS}


def test_an_option_settles_it_either_way(tmp_path):
    apart = {"ada/guess.py": GUESS, "ben/sarrum.py": SARRUM}
    assert not from_folder(tmp_path / "a", apart).is_class
    assert list(rows(from_folder(tmp_path / "a", apart, as_class=True))) == ["ada", "ben"]
    twice = {"guess.py": GUESS, "try 2.py": OTHER_GUESS}
    assert from_folder(tmp_path / "b", twice).is_class
    assert programs(from_folder(tmp_path / "b", twice, as_class=False)) == {"guess": "guess.py"}


def test_equal_rivals_stop_one_student_but_not_a_class(tmp_path):
    files = {"ada/a.py": GUESS, "ada/b.py": OTHER_GUESS, "ben/guess.py": GUESS}
    assert "a.py could also be guess.py" in student(from_folder(tmp_path, files), "ada").doubt
    with pytest.raises(GraderError, match=r"b\.py and a\.py could each be guess\.py"):
        take(tmp_path, tmp_path / "work" / "ada", as_class=False)


@pytest.mark.parametrize("pattern", ["*", "*/*.py"])
def test_paths_from_a_shell_pattern(tmp_path, pattern):
    files = {"ada/guess.py": GUESS, "ada/sarrum.py": SARRUM, "ben/guess.py": GUESS}
    litter = {"__pycache__/x.pyc": "", "marked/results.json": "", "marked/index.html": ""}
    paths = sorted(write(tmp_path / "work", files | litter).glob(pattern))
    expected = {"ada": ["guess.py", "sarrum.py"], "ben": ["guess.py"]}
    assert rows(take(tmp_path, *paths, *paths)) == expected


def test_namesakes_in_two_folders_stay_two(tmp_path):
    write(tmp_path, {"a/ada/guess.py": GUESS, "b/ada/guess.py": GUESS})
    intake = take(tmp_path, tmp_path / "a" / "ada", tmp_path / "b" / "ada")
    assert list(rows(intake)) == ["ada", "ada (2)"]
    assert len({each.key for each in intake.students}) == 2


UNLIKE = ["print(input()[::-1])\n", "x = input(\nprint x y\n", UNRELATED, MATCH]


@pytest.mark.parametrize("text", [*UNLIKE, ""], ids=range(5))
def test_with_one_program_a_student_s_only_python_file_is_it(tmp_path, text):
    files = {"ada/week 3.py": text, "ada/notes.txt": "Hard.", "ben/a.py": "print(1)"}
    intake = from_folder(tmp_path, files, profiles=PROFILES[:1], as_class=True)
    assert rows(intake) == {"ada": ["week 3.py"], "ben": ["a.py"]}
    assert not any(each.doubt or each.notes or each.referred for each in intake.students)
    assert programs(one_file(tmp_path, "a.py", text, profiles=PROFILES[:1])) == {"guess": "a.py"}


@BOTH_WAYS
@pytest.mark.parametrize("layout", ["{}.py", "{}/a.py", "wrapper/{}.py"])
def test_with_one_program_answers_like_nothing_still_make_a_class(tmp_path, hand_in, layout):
    names = ["ada", "ben", "cy", "di"]
    files = {layout.format(name): text for name, text in zip(names, UNLIKE, strict=True)}
    intake = hand_in(tmp_path, files, profiles=PROFILES[:1])
    assert list(rows(intake)) == names
    assert all(each.programs and not each.doubt for each in intake.students)


def test_with_one_program_tests_and_scraps_beside_it_make_no_class(tmp_path):
    files = {"guess.py": GUESS, "scrap.py": UNRELATED, "test_guess.py": "def test_a(): pass"}
    intake = from_folder(tmp_path, files, profiles=PROFILES[:1])
    assert programs(intake) == {"guess": "guess.py"}
    assert not intake.students[0].doubt


def test_a_profile_is_plain_data_with_no_line_of_the_model_answer():
    stored = msgspec.json.encode(PROFILES)
    assert msgspec.json.decode(stored, type=list[ProgramProfile]) == PROFILES
    lines = {line.strip() for line in (GUESS + SARRUM).splitlines() if "=" in line or "(" in line}
    assert not [line for line in lines if line.encode() in stored]
