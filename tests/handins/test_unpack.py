"""Zips are read under limits, and one student's bad zip is theirs alone."""

import stat
import zipfile
from pathlib import PureWindowsPath

import pytest
from made_handins import GUESS, from_folder, from_zip, reason, rows, take, write, zipped

from grader.handins import unpack
from grader.model.errors import GraderError

CLASS = {"ada/guess.py": GUESS, "ben/guess.py": GUESS}


def nested(depth):
    return zipped({"in.zip": nested(depth - 1)} if depth > 1 else {"guess.py": GUESS})


def with_flag(data, flag):
    """The first member's flags are in two places."""
    for at in (6, data.index(b"PK\1\2") + 8):
        data = data[:at] + flag.to_bytes(2, "little") + data[at + 2 :]
    return data


def link():
    member = zipfile.ZipInfo("guess.py")
    member.external_attr = (stat.S_IFLNK | 0o777) << 16
    return zipped({member: "../ada/guess.py"})


def test_a_zip_for_each_student(tmp_path):
    files = {"ada.zip": nested(1), "ben.zip": nested(4), "cy.zip": zipped({})}
    assert rows(from_folder(tmp_path, files)) == {
        "ada": ["guess.py"],
        "ben": ["in.zip/in.zip/in.zip/guess.py"],
        "cy": [],
    }


def test_a_zip_beside_its_unpacked_folder_is_not_another_student(tmp_path):
    assert list(rows(from_folder(tmp_path, CLASS | {"ada.zip": nested(1)}))) == ["ada", "ben"]


@pytest.mark.parametrize(
    ("contents", "why"),
    [
        (b"not a zip", "damaged"),
        (nested(1)[:-30], "damaged"),
        (nested(4), "only 4 deep"),
        (with_flag(nested(1), 1), "password"),
        (link(), "link"),
        (zipped({f"{number}.py": "" for number in range(21)}), "more than 20 files"),
        (zipped({"a.py": "#" * 600_000, "b.py": "#" * 600_000}), "more than 1 MB"),
    ],
    ids=range(7),
)
def test_a_bad_zip_costs_only_its_owner(tmp_path, monkeypatch, contents, why):
    monkeypatch.setattr(unpack, "INNER_LIMITS", (20, unpack.MEGABYTE))
    intake = from_zip(tmp_path, CLASS | {"cy/work.zip": contents})
    assert rows(intake) == {"ada": ["guess.py"], "ben": ["guess.py"], "cy": []}
    [skipped] = intake.skipped
    assert why in skipped.reason
    assert why in intake.students[2].doubt


def test_a_bad_download_is_an_error(tmp_path, monkeypatch):
    with pytest.raises(GraderError, match="damaged"):
        take(tmp_path, write(tmp_path, {"a.zip": "<html>"}) / "a.zip")
    monkeypatch.setattr(unpack, "OUTER_LIMITS", (1, unpack.MEGABYTE))
    with pytest.raises(GraderError, match="holds more than 1 files"):
        from_zip(tmp_path, CLASS)


def test_only_the_start_of_a_huge_member_is_unpacked(tmp_path):
    [only] = from_zip(tmp_path, {"guess.py": "#" * 5_000_000}).students
    assert only.programs["guess"].path.stat().st_size == 2 * unpack.MEGABYTE


def test_no_name_leads_out_of_its_folder(tmp_path):
    names = ["../decoy.txt", "..\\decoy2.txt", f"{tmp_path}/decoy.txt", "C:/decoy.txt"]
    scratch = tmp_path / "scratch"
    intake = from_zip(scratch, {"guess.py": GUESS} | dict.fromkeys(names, "x"))
    assert list(tmp_path.iterdir()) == [scratch]
    assert not list(tmp_path.rglob("decoy*"))
    assert "leads out" in reason(intake, "../decoy.txt")
    for file in intake.students[0].others:
        assert not PureWindowsPath(file.name).anchor
        assert ".." not in file.name.split("/")


def test_names_as_windows_and_macos_write_them(tmp_path):
    unflagged = with_flag(zipped({"Zoe\u0308/guess.py": GUESS, "ben\\guess.py": GUESS}), 0)
    intake = take(tmp_path, write(tmp_path, {"a.zip": unflagged}) / "a.zip")
    assert rows(intake) == {"ben": ["guess.py"], "Zoë": ["guess.py"]}
