"""What holds for any hand-in, tried on seeded random ones."""

import contextlib
import random
import re
import sys

import pytest
from made_handins import (
    GUESS,
    MATCH,
    OTHER_GUESS,
    SARRUM,
    SKELETON,
    UNRELATED,
    from_folder,
    from_zip,
    rows,
    take,
    write,
    zipped,
)

from grader.model.errors import GraderError

FOLDERS = [
    *("ada", "Ben Cole", "Zoë", "old", "src", "Version 1", "Version 2", "Submitted files"),
    *("Working files", "Student Work", "Cy_7_assignsubmission_file", "_assignsubmission_file"),
]
NAMES = [
    *("guess.py", "sarrum.py", "x.py", "q8 (1).py", "guess - Di Eff.py", "a - .py", " - b.py"),
    *("notes.txt", "guess.docx", "cat.png", "w.rar", "w.zip", "ed_51_901_guess.py", "名.py"),
    *("ed_51_902_guess-1.py", "fi_52_903_w.zip", "M_gu_attempt_2025-01-01-10-00-00_guess.py"),
]
TEXTS = [GUESS, GUESS, OTHER_GUESS, SARRUM, SKELETON, MATCH, UNRELATED, "", f"import x\n{GUESS}"]


def random_tree(chance, depth=0):
    files = {}
    for _ in range(chance.randint(1, 7)):
        name = "/".join([*chance.choices(FOLDERS, k=chance.randint(0, 3)), chance.choice(NAMES)])
        if name.endswith(".zip") and not depth:
            files[name] = zipped(random_tree(chance, 1))
        else:
            files[name] = chance.choice([*TEXTS, chance.randbytes(40)])
    return files


def check_tree(scratch, seed):
    chance = random.Random(seed)
    files = random_tree(chance)
    options = {"as_class": chance.choice([None, None, True, False])}
    try:
        intake = from_zip(scratch, files, **options)
    except GraderError:
        with pytest.raises(GraderError):
            from_folder(scratch, files, **options)
        return
    assert rows(intake) == rows(from_folder(scratch, files, **options))
    keys = [each.key for each in intake.students]
    assert len(set(keys)) == len(keys)
    assert all(re.fullmatch(r"[a-z0-9][a-z0-9_.-]*", key) for key in keys)
    own = [{file.shown for file in each.programs.values()} for each in intake.students]
    marked = [shown for each in own for shown in each]
    assert len(set(marked)) == len(marked)
    others = [file.shown for each in intake.students for file in each.others]
    seen = [*marked, *others, *(each.path for each in intake.skipped)]
    for name in files:
        assert any(f"work.zip/{name}" in shown for shown in seen), name


@pytest.mark.parametrize("seed", range(100))
def test_every_file_is_accounted_for_and_zipping_changes_nothing(tmp_path, seed):
    check_tree(tmp_path, seed)


def check_damage(scratch, seed):
    chance = random.Random(seed)
    document = zipped({"word/document.xml": GUESS})
    for name, whole in [("a.zip", zipped({"é/guess.py": GUESS, "b/": ""})), ("a.docx", document)]:
        data = bytearray(whole)
        for _ in range(chance.randint(1, 6)):
            data[chance.randrange(-min(200, len(data)), 60)] = chance.randrange(256)
        with contextlib.suppress(GraderError):
            take(scratch, write(scratch, {name: bytes(data)}) / name)


def test_no_damage_to_a_zip_makes_the_grader_fail(tmp_path):
    for seed in range(150):
        check_damage(tmp_path, seed)


def test_no_list_of_owners_makes_the_grader_fail(tmp_path):
    chance = random.Random(0)
    pieces = ["guess.py", "b.py", "Ada", "file", "name", *',,,;\t"\n\n/é ']
    for _ in range(150):
        write(tmp_path, {"o.csv": "".join(chance.choices(pieces, k=chance.randint(0, 14)))})
        with contextlib.suppress(GraderError):
            from_folder(tmp_path, {"guess.py": GUESS, "b.py": GUESS}, owners=tmp_path / "o.csv")


LAYOUTS = {
    "folders": ["s{}/guess.py", "s{}/cat.png"],
    "moodle": ["Ada_{}_assignsubmission_file/a.py"],
    "canvas": ["ada_1{0}_100{0}_guess.py"],
    "blackboard": ["Mock_s{}_attempt_2025-01-01-10-00-00_guess.py"],
    "teams": ["Submitted files/s{}/Mock/Version 1/guess.py"],
    "loose": ["s{}.py", "cat{}.png"],
}


def class_of(layout, size):
    return {name.format(number): GUESS for number in range(size) for name in LAYOUTS[layout]}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_late_hand_in_changes_no_key(tmp_path, layout):
    before, after = (from_zip(tmp_path, class_of(layout, size)).students for size in (2, 12))
    assert {each.key for each in before} < {each.key for each in after}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_work_grows_in_step_with_the_class(tmp_path, layout):
    def calls(size):
        """Counted rather than timed, so that a busy machine changes nothing."""
        path = write(tmp_path, {"a.zip": zipped(class_of(layout, size))}) / "a.zip"
        events = []
        sys.setprofile(lambda *_: events.append(None))
        try:
            assert len(take(tmp_path, path).students) == size
        finally:
            sys.setprofile(None)
        return len(events)

    assert calls(200) < 4.1 * calls(50)
