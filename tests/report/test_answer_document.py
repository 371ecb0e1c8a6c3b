"""A student's answer document."""

import docx
import pytest
from docx.table import Table
from made_results import point, question, result, scoring, student

from grader.model.errors import GraderError
from grader.model.result import Listing, Screen, ScreenLine
from grader.report.answer_document import write_answer_document
from grader.results.reviewing.lookup import student_named

CODE = "if a < b:\n    print('<w:p> & £')"
RUN = Screen(("5",), (ScreenLine("Guess: ", typed="5"), ScreenLine("| |X|  |")))


def blocks(path):
    """The text of each paragraph and box, in order."""
    content = docx.Document(path).iter_inner_content()
    return [(each.cell(0, 0) if isinstance(each, Table) else each).text for each in content]


def write(folder, *questions, name="Ada"):
    ada = student(name, *questions, key="ada")
    return write_answer_document(result(ada), ada, folder)


def captured(id, *screens):
    return point(id, item="22", for_="Test 1", screen_capture=True, screens=screens)


def test_items_hold_the_code_and_the_transcripts_in_the_papers_order(tmp_path):
    points = point("a", out_of=2), captured("b", RUN), captured("c", RUN)
    first = question(*points, listings=(Listing("21", "guess.py", CODE),))
    second = question(point("w", "review", item="23", advice="SECRET"), number="10", title="")
    assert blocks(write(tmp_path, first, second))[3:] == [
        "Question 8: Guessing game",
        *("Item 21 (2 marks)", "Source code from guess.py", CODE),
        *("Item 22 (2 marks)", "Test 1", "Guess: 5\n| |X|  |"),
        "Question 10",
        *("Item 23 (1 mark)", "Put your answer here.", "\n\n\n\n"),
    ]


def test_what_was_typed_stands_out(tmp_path):
    (box,) = docx.Document(write(tmp_path, question(captured("b", RUN)))).tables
    assert [run.text for run in box.cell(0, 0).paragraphs[0].runs if run.bold] == ["5"]


def test_a_test_that_was_not_run_says_so(tmp_path):
    shown = blocks(write(tmp_path, question(captured("b"), status="not submitted")))
    assert "This question was not submitted." in shown
    assert "not run" in shown[-1]


def test_control_characters_and_floods_do_not_spoil_the_file(tmp_path):
    flood = Screen((), (ScreenLine("\x1b[2J\x00\ud800"),) * 20_000)
    answer = question(captured("b", flood), listings=(Listing("21", "a\x07.py", "\x0cx"),))
    text = "\n".join(blocks(write(tmp_path, answer, name="\x1b" + "n" * 300)))
    assert "lines not shown" in text
    assert len(text) < 10_000


def test_a_document_that_someone_has_written_in_is_never_replaced(tmp_path):
    path = write(tmp_path, question(point()))
    assert write(tmp_path, question(point())) == path
    edited = docx.Document(path)
    edited.add_paragraph("My written answer")
    edited.save(path)
    assert {write(tmp_path, question(point())).name for _ in range(2)} == {"ada (2).docx"}
    assert blocks(path)[-1] == "My written answer"


CLASS = result(
    scoring("Zoë Clark", 1, platform_id="21"),
    scoring("Sam Lee", 2),
    scoring("Sam Lee", 3, key="sam-lee-2"),
)


@pytest.mark.parametrize(
    ("name", "marks"),
    [("zoe\u0308  clark", 1), ("21", 1), ("sam-lee-2", 3), ("zoe", 1), ("Clark, Z", 1)],
)
def test_a_student_is_named_by_name_number_or_page(name, marks):
    assert student_named(CLASS, name).marks == marks


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("Sam Lee", '"sam-lee" or "sam-lee-2"'),
        ("Zoe Clerk", 'mean "Zoë Clark"'),
        ("lar", 'No student called "lar".*mean "Zoë Clark"'),
        ("Z", "No student"),
        ("", "No student"),
    ],
)
def test_a_name_that_fits_nobody_or_several_is_refused(name, message):
    with pytest.raises(GraderError, match=message):
        student_named(CLASS, name)
