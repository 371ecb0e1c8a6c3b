"""Filling in a Moodle worksheet or a Canvas gradebook. Every student is invented."""

import csv
import html
import io
import re
from decimal import Decimal

import pytest
from made_results import decided, point, question, result, scoring, student

from grader.model.errors import GraderError
from grader.model.result import Mistake, Place
from grader.report.gradebooks.filling import fill_gradebook, read_gradebook, refill_gradebooks
from grader.report.gradebooks.sheets import csv_bytes, number

MOODLE = """\
Identifier,Full name,Email address,Grade,Maximum grade,Grade can be changed,\
Last modified (grade),Feedback comments
Participant 21,Ada Byron,ab1@example.org,,30.00,Yes,-,
Participant 22,Zoë O'Neill,zo2@example.org,,30.00,Yes,-,"Good; ""tidy"", work\r\nSee me"
Participant 23,Sam Lee,sl3@example.org,12.50,30.00,Yes,"Monday, 5 May 2025, 10:00 AM",
Participant 24,Sam Lee,sl4@example.org,,30.00,Yes,-,
Participant 25,Dev Patel,dp5@example.org,3.00,30.00,No,-,
"""
CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Essay (70),Question 8 (71),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,1000.00,7.50,(read only)
"Byron, Ada",21,00123,ab1,12A,880.50,,88.05
"O'Neill, Zoë",22,00124,zo2,12A,10.00,EX,1.00
"""
ADA = scoring("Ada Byron", 13, platform_id="21")


def table(text):
    return list(csv.reader(io.StringIO(text, newline="")))


def read_back(path):
    return table(path.read_bytes().decode("utf-8-sig"))


def grades(filled):
    return [row[3] for row in read_back(filled.path)[1:]]


def saved(text, separator=",", encoding="utf-8", commas=False, above=(), below=(), pad=(), **how):
    """The sheet as a spreadsheet might save it."""
    rows = table(text)
    if commas:
        rows = [[re.sub(r"^(\d+)\.(\d+)$", r"\1,\2", cell) for cell in row] for row in rows]
    file = io.StringIO()
    csv.writer(file, delimiter=separator, **how).writerows(
        [*above, *([*row, *pad] for row in rows), *below]
    )
    return file.getvalue().encode(encoding)


@pytest.fixture
def sheet(tmp_path):
    def read(content=MOODLE, column=None, name="sheet.csv"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_gradebook(tmp_path / name, column)

    return read


@pytest.fixture
def fill(sheet, tmp_path):
    def run(*students, content=MOODLE, column=None):
        return fill_gradebook(sheet(content, column), result(*students), tmp_path / "out")

    return run


def test_a_moodle_worksheet_gets_the_scaled_mark_and_keeps_every_other_cell(fill, tmp_path):
    filled = fill(ADA)
    expected = table(MOODLE)
    expected[1][3], expected[1][7] = "26.00", "Question 8, 2 marks lost: Point lost."
    assert read_back(filled.path) == expected
    assert "1 of 1 student" in filled.message
    assert filled.warnings[0] == "Marks out of 15 were scaled to the sheet's maximum of 30."
    assert (tmp_path / "sheet.csv").read_bytes() == MOODLE.encode()


@pytest.mark.parametrize("column", ["Question 8 (71)", "question  8", "71"])
def test_a_canvas_gradebook_gets_the_mark_in_the_chosen_column(fill, column):
    filled = fill(ADA, scoring("oneillzoë", 4, platform_id="22"), content=CANVAS, column=column)
    # Canvas would import any other assignment's column too.
    expected = [[*row[:5], row[6]] for row in table(CANVAS)]
    expected[3][5] = "6.50"
    assert read_back(filled.path) == expected
    assert "Canvas shows the student as excused: oneillzoë (4 of 15)" in filled.warnings[1]


@pytest.mark.parametrize(
    "how",
    [
        {"encoding": "utf-8-sig"},
        {"encoding": "cp1252", "separator": ";", "commas": True},
        {"encoding": "utf-16", "separator": "\t"},
        {"commas": True, "quoting": csv.QUOTE_ALL},
        {"lineterminator": "\r", "quoting": csv.QUOTE_ALL},
        {"above": [["Year 12"], []], "below": [[], [""] * 8], "pad": ["", ""]},
        {"above": [["sep=|"]], "separator": "|"},
    ],
)
def test_a_resaved_sheet_reads_the_same(fill, how):
    students = ADA, scoring("Zoë O'Neill", 7)
    assert grades(fill(*students, content=saved(MOODLE, **how))) == [
        *("26.00", "14.00", "12.50", "", "3.00")
    ]
    rows = read_back(fill(ADA, content=saved(CANVAS, **how), column="71").path)
    assert [row[5] for row in rows[3:]] == ["6.50", "EX"]
    assert rows[4][:3] == ["O'Neill, Zoë", "22", "00124"]


@pytest.mark.parametrize(
    "last", [point("w", "review"), point("w", "error"), decided("w", 1, 1, stale=True)]
)
def test_a_mark_that_is_not_final_is_flagged_and_left_out(fill, last):
    filled = fill(student("Ada Byron", question(point(), last)))
    assert (filled.filled, grades(filled)[0]) == (0, "")
    assert re.search("not final.*Ada Byron", filled.warnings[0])


@pytest.mark.parametrize(
    ("name", "id"),
    [
        *[(name, "") for name in ("ZOE ONEILL", "O'Neill, Zoe\u0308", "oneillzoe", "zo2")],
        ("Participant 22", "22"),
        ("Zoë Smith", "22"),
        ("Someone", "zo2"),
    ],
)
def test_a_student_is_found_by_number_name_or_login(fill, name, id):
    assert grades(fill(scoring(name, 5, platform_id=id)))[1] == "10.00"


def test_namesakes_are_told_apart_by_number(fill):
    filled = fill(scoring("Sam Lee", 1, platform_id="24"), scoring("Sam Lee", 2, platform_id="23"))
    assert grades(filled)[2:4] == ["4.00", "2.00"]
    assert "An earlier grade was replaced: Sam Lee (was 12.50)." in filled.warnings


@pytest.mark.parametrize(
    ("students", "why"),
    [
        ([("Sam Lee", "")], "fits more than one row"),
        ([("Ada", "")], "no row has that name"),
        ([("Team Red", "21")], "quite another name"),
        ([("Ada Byron", "22")], "the number fits one row and the name another"),
        ([("Ada Byron", ""), ("Ada Byron (2)", "")], "more than one piece of work"),
        ([("Ada Byron", "99"), ("Dev Patel", "25")], "has another number"),
        ([("Dev Patel", "25")], "locked"),
    ],
)
def test_no_mark_goes_in_on_a_guess(fill, students, why):
    filled = fill(*(scoring(name, 5, platform_id=id) for name, id in students))
    assert read_back(filled.path) == table(MOODLE)
    assert why in filled.warnings[0]


def test_a_review_brings_every_filled_copy_up_to_date(sheet, tmp_path):
    out = tmp_path / "out"
    waiting = result(student("Ada Byron", question(point(), point("w", "review"))))
    refill_gradebooks(waiting, out, sheet(CANVAS, "71", "canvas.csv"))
    assert len(refill_gradebooks(waiting, out, sheet(name="moodle.v2.csv"))) == 2
    (tmp_path / "canvas.csv").unlink()
    reviewed = result(student("Ada Byron", question(point(), decided("w", 0, 1))))
    canvas, moodle = refill_gradebooks(reviewed, out)
    assert (read_back(canvas.path)[3][5], grades(moodle)[0]) == ("3.75", "15.00")
    assert "The mark includes the teacher's decisions: Ada Byron." in moodle.warnings
    canvas.path.unlink()
    (moodle,) = refill_gradebooks(waiting, out)
    assert grades(moodle)[0] == ""


@pytest.mark.parametrize(("maximum", "grade"), [("100.000", "86.67"), ('"10,000"', "8.67")])
def test_moodles_three_decimals_are_not_thousands(fill, maximum, grade):
    assert grades(fill(ADA, content=MOODLE.replace("30.00", maximum)))[0] == grade


def test_moodle_gets_the_main_faults_as_text_but_a_teachers_comment_stays(fill, tmp_path):
    lost = [
        point(str(n), "missed", n, item=str(n), reason=f'It showed "<b>;={n}".')
        for n in (1, 4, 2, 3)
    ]
    answers = question(*lost), question(point("n", "missed"), number="9", status="not attempted")
    filled = fill(student("Ada Byron", *answers), student("Zoë O'Neill", *answers))
    ada, zoe = (row[7] for row in read_back(filled.path)[1:3])
    assert re.findall(r"(\d) marks lost", ada) == ["4", "3", "2"]
    assert ada.endswith("There is 1 more fault. Not attempted: Question 9.")
    assert 'It showed "<b>;=4"' in html.unescape(ada)
    assert "<" not in ada
    assert not re.search(r";\s*=", ada)
    assert zoe == table(MOODLE)[2][7]
    assert "Your own comment in Moodle was kept: Zoë O'Neill." in filled.warnings
    assert "upload a second time" in (tmp_path / "out/sheet-filled-notes.txt").read_text("utf-8")


@pytest.mark.parametrize("code", ["if a <= 1 or b >= -1:", 'x = "<b>"; -x; @y', "a &= b'+'"])
def test_moodle_shows_a_line_of_code_as_it_was_written(fill, code):
    place = Place("guess.py", 5, code)
    mistake = Mistake(place=place, kind="comparison", says="Look here.", cause="c", edits=())
    lost = question(point("a", "missed", cause="c"), mistakes=(mistake,))
    cell = read_back(fill(student("Ada Byron", lost)).path)[1][7]
    assert f"(guess.py, line 5: {code})" in html.unescape(cell)
    assert "<" not in cell


@pytest.mark.parametrize(
    ("in_moodle", "now"),
    [
        ("{ours}", ""),
        ("<p>{ours}</p>", ""),
        ("Question 8, 9 marks lost: From another folder.", ""),
        ("{ours} Come and see me.", "Come and see me."),
        ("<p>Come and see me.</p>", "<p>Come and see me.</p>"),
    ],
)
def test_our_old_comment_goes_with_its_fault_and_the_teachers_stays(fill, in_moodle, now):
    faulty = student("Ada Byron", question(point("a", "missed", reason="Use x >= -1.")))
    rows = read_back(fill(faulty).path)
    assert "Use x >= -1." in html.unescape(rows[1][7])
    rows[1][7] = in_moodle.format(ours=rows[1][7])
    filled = fill(student("Ada Byron", question(point("a"))), content=csv_bytes(rows))
    assert read_back(filled.path)[1][7] == now


def test_an_anonymous_canvas_assignment_is_said_to_be_why_no_mark_went_in(fill):
    hidden = CANVAS.replace("880.50,,", "880.50,N/A,").replace("EX", "N/A")
    (warning,) = fill(scoring("anon aB3xQ", 5), content=hidden, column="71").warnings
    assert "anonymous assignment, whose grades cannot be imported" in warning


def test_a_damaged_record_of_the_sheet_is_named(fill, tmp_path):
    fill(ADA)
    (tmp_path / "out/.gradebooks/sheet.json").write_text("{")
    with pytest.raises(GraderError, match=r"sheet\.json is damaged"):
        refill_gradebooks(result(ADA), tmp_path / "out")


def test_a_long_warning_is_short_on_screen_and_whole_in_the_notes(fill, tmp_path):
    (warning, _) = fill(*(scoring(f"New\x1b {at}", 1) for at in range(50))).warnings
    assert warning.endswith("and 10 more, listed in sheet-filled-notes.txt.")
    notes = (tmp_path / "out/sheet-filled-notes.txt").read_text("utf-8-sig")
    assert notes.count("(1 of 15)") == 50
    assert "\x1b" not in warning + notes


@pytest.mark.parametrize(
    ("content", "column", "message"),
    [
        (b"", None, "neither a Moodle"),
        (b"PK\x03\x04", None, "save it as CSV"),
        (MOODLE.split("\n")[0], None, "lists no students"),
        (MOODLE.replace("Last modified (grade)", "Date"), None, "no .Last modified"),
        (MOODLE.replace("Maximum grade", "Scale"), None, "on a scale"),
        (MOODLE.replace("30.00", "thirty"), None, "Cannot tell what number"),
        (MOODLE.replace("30.00", "40", 1), None, 'for every student: it has "40" and "30.00"'),
        (MOODLE.replace("Ada Byron", "Byron,,Ada").replace(",-,\n", ",-,x\n"), None, "Line 2"),
        (MOODLE + 'Participant 26,"Cut', None, "quotation mark"),
        (CANVAS, None, r'give --column as "Essay \(70\)" or "Question 8 \(71\)"'),
        (CANVAS, "Current Score", "no assignment called"),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_an_unusable_sheet_is_refused_with_the_cause(sheet, content, column, message):
    with pytest.raises(GraderError, match=message):
        sheet(content, column)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        *[("12,5", "12.5"), ("1,000.50", "1000.5"), ("1.000,50", "1000.5"), ("1 000", "1000")],
        *[("0,125", "0.125"), ("1.00E+02", "100"), ("1,000", None), ("NaN", None), ("", None)],
    ],
)
def test_numbers_are_read_as_spreadsheets_write_them(text, value):
    assert number(text) == (value and Decimal(value))
