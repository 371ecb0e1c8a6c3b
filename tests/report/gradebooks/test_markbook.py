"""The workbook and marks.csv."""

import codecs
import csv
import io
import shutil
import subprocess

import openpyxl
import pytest
from made_results import decided, point, question, result, save, scoring, student

from grader.report.gradebooks.markbook import write_markbook
from grader.results.reviewing import actions


def written(folder, *students):
    """The rows of marks.csv, and the workbook."""
    write_markbook(result(*students), folder)
    with (folder / "marks.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file)), openpyxl.load_workbook(folder / "markbook.xlsx")


def answering(name, last, **fields):
    first = question(point("a", out_of=3), point("b", "missed", 2), point("c", item="22"))
    return student(name, first, question(last, number="9"), **fields)


def test_marks_are_given_in_total_by_question_and_by_item(tmp_path):
    (row,), book = written(tmp_path, answering("Zoë", point("d", item="23"), platform_id="007"))
    assert (tmp_path / "marks.csv").read_bytes().startswith(codecs.BOM_UTF8 + b"Student,")
    assert list(row.values()) == [
        *("Zoë", "007", "5", "7", "0", "71.4", "Final"),
        *("4", "1", "3", "1", "1", "", ""),
    ]
    assert book.sheetnames == ["Totals", "By question", "By item"]
    assert list(book["Totals"].values)[1][:5] == ("Zoë", "007", 5, 7, 0)
    assert list(zip(*book["By item"].values, strict=True))[-3:] == [
        ("Question 8 item 21 (out of 5)", 3),
        ("Question 8 item 22 (out of 1)", 1),
        ("Question 9 item 23 (out of 1)", 1),
    ]


@pytest.mark.parametrize(
    "unsure",
    [
        answering("Ada", point("d", "review")),
        answering("Ada", point("d", "error")),
        answering("Ada", decided("d", 1, 1, stale=True)),
        answering("Ada", point("d"), doubt="Whose is this?"),
    ],
)
def test_a_mark_that_is_not_final_is_flagged_on_every_sheet(tmp_path, unsure):
    (row,), book = written(tmp_path, unsure)
    assert row["Status"].startswith("Not final: ")
    for name in ("Totals", "By question", "By item"):
        assert "not final" in book[name]["B2"].number_format


def test_decisions_show_as_the_teachers(tmp_path):
    (row,), book = written(tmp_path, answering("Ada", decided("d", 1, 2, "Half right")))
    assert row["Teacher's decisions"] == "Question 9 item 21, Point d: 1 of 2 (Half right)"
    assert "teacher" in book["Totals"]["B2"].number_format
    assert list(book["Teacher's decisions"].values)[1] == (
        *("Ada", "Question 9 item 21", "Point d"),
        *(1, 2, "review", "Final", "Half right"),
    )


def test_namesakes_and_students_with_no_work_have_rows(tmp_path):
    absent = student("Sam", question(point("p", "missed", 15), status="not submitted"), key="sam-2")
    rows, _ = written(tmp_path, scoring("Sam", 9), absent)
    assert [(row["Marks"], row["Notes"]) for row in rows] == [
        ("9", ""),
        ("0", "Question 8 not submitted."),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "=1+1",
        "+1",
        "-1",
        "@SUM(A1)",
        " =1",
        "\t=1",
        "a;=1",
        "a\n=1",
        "{=1}",
        "<r><t>a</r>",
        "\x1b[2J",
    ],
)
def test_text_never_becomes_a_formula(tmp_path, text):
    _, book = written(tmp_path, answering(text, decided("d", 1, 1, text), notes=(text,)))
    assert book["Totals"]["A2"].value.strip() == text.replace("\x1b", "\ufffd").strip()
    assert {cell.data_type for sheet in book for row in sheet for cell in row} <= {"s", "n"}
    saved = (tmp_path / "marks.csv").read_text("utf-8-sig")
    assert "\x1b" not in saved
    for separator in ",;\t":
        cells = [
            cell for row in csv.reader(io.StringIO(saved), delimiter=separator) for cell in row
        ]
        assert not [cell for cell in cells if cell.strip().startswith(tuple("=+-@"))]


def test_an_empty_class_has_a_markbook(tmp_path):
    rows, book = written(tmp_path)
    assert rows == []
    assert list(book["Totals"].values) == [("Student",)]


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice on the PATH")
def test_libreoffice_opens_the_markbook_and_finds_the_same_totals(tmp_path):
    zoe = answering("Zoë", point("d", item="23"))
    folder = save(tmp_path, answering("=1+1", point("d", "review", item="23")), zoe)
    zoe = folder.read().students[1]
    folder.decide(actions.mark_question(zoe, zoe.questions[0], 1, "Lowered"))
    folder.publish()
    # Commas, quotation marks and UTF-8; the cells' values, not their looks; every sheet.
    as_csv = "csv:Text - txt - csv (StarCalc):44,34,76,1,,0,false,false,false,false,false,-1"
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", as_csv, "markbook.xlsx"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, timeout=300)
    for sheet in ("Totals", "By question", "By item"):
        rows = list(
            csv.DictReader((tmp_path / f"markbook-{sheet}.csv").read_text("utf-8").splitlines())
        )
        assert [(row["Student"], row["Marks"]) for row in rows] == [("=1+1", "4"), ("Zoë", "2")]
        if sheet != "Totals":
            parts = [
                [int(it or 0) for name, it in row.items() if "Question" in name] for row in rows
            ]
            assert list(map(sum, parts)) == [4, 2]
