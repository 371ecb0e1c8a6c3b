"""The terminal report, read as a pipe would give it."""

import io
import subprocess
import sys
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from made_results import decided, evidence, point, question, result, scoring, student
from msgspec.structs import replace
from rich.cells import cell_len
from rich.console import Console

from grader.model.result import Boards, Evidence, Exchange, Place, Screen, ScreenLine
from grader.model.submission import Skipped
from grader.report.terminal import print_result, show_changes, show_point, show_result


def shown(show, *arguments, encoding="utf-8", width=80, colour=False, **options):
    stream = io.TextIOWrapper(io.BytesIO(), encoding=encoding, newline="")
    console = Console(
        file=stream,
        width=width,
        force_terminal=colour,
        color_system="standard" if colour else None,
        legacy_windows=False,
    )
    show(*arguments, console, **options)
    return stream.buffer.getvalue().decode(encoding)


def alone(*questions, **fields):
    return replace(result(student("Ada", *questions, **fields)), is_class=False)


def report(*points, **options):
    return shown(show_result, alone(question(*points)), **options)


def words(text):
    return " ".join(text.split())


def turn(expected, actual):
    exchange = Exchange(tuple(expected), tuple(actual))
    return point("p", "missed", evidence=Evidence((), (exchange,)))


def underlined(text):
    """The characters with carets under them, the key aside."""
    lines = text.partition("«This»")[0].splitlines()
    return "".join(
        above.ljust(len(line))[column]
        for above, line in pairwise(lines)
        for column, character in enumerate(line)
        if character == "^"
    )


def test_a_lost_mark_has_its_reason_line_advice_inputs_and_dialogue():
    lost = point(
        "b",
        "missed",
        2,
        reason="The wrong player won.",
        advice="Swap the messages.",
        place=Place("guess.py", 6, "  if Guess != Number:"),
        evidence=evidence(turns=3),
    )
    text = report(point("a"), lost)
    assert words(text.splitlines()[0]) == "Ada COMP1 2017 1 / 3"
    for part in (
        "✓ Point a item 21 1/1",
        "✗ Point b (see #1) item 21 0/2",
        "The wrong player won. guess.py, line 6: if Guess != Number:",
        "To put it right: Swap the messages.",
        "type: «1» «2»",
        "Guess 1: «1» │ Guess 1: «1»",
        "Player One wins │ Player Two wins",
    ):
        assert part in words(text)
    assert underlined(text) == "OneTwo"


def test_one_cause_is_explained_once_even_across_questions():
    first, second, third = (point(id, "missed", 2, cause="c", reason="No colon.") for id in "abc")
    text = shown(show_result, alone(question(first, second), question(third, number="10")))
    assert text.count("No colon.") == 1
    assert text.count("(see #1)") == 3
    assert "(and 2 more points) 6 marks lost" in words(text)


def test_the_difference_survives_a_huge_line_in_a_huge_turn_of_a_long_run():
    flood = [ScreenLine("again")] * 5000
    wrong = ScreenLine("a" * 9000 + "HERE" + "z" * 9000, differs=(9000, 9004))
    last = Exchange((ScreenLine("Bye"),), (*flood, wrong, *flood))
    dialogue = (*evidence(turns=40).dialogue[:-1], last)
    text = report(point("p", "missed", evidence=Evidence((), dialogue)))
    assert underlined(text) == "HERE"
    assert text.count("[4,990 lines not shown]") == 2
    assert "earlier turns not shown" in text
    assert len(text.splitlines()) < 70


@pytest.mark.parametrize(("line", "differs"), [("Hi ", (2, 3)), ("Hi", (2, 2)), ("", (0, 0))])
def test_a_difference_of_white_space_or_of_nothing_still_has_a_caret(line, differs):
    assert underlined(report(turn([], [ScreenLine(line, differs=differs)]))) == " "


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.text("ab ", max_size=150), st.text("XY", min_size=1, max_size=90), st.integers(40, 110))
def test_carets_follow_the_difference_however_the_line_wraps(before, wrong, width):
    line = ScreenLine(f"{before}{wrong} end", differs=(len(before), len(before) + len(wrong)))
    assert underlined(report(turn([], [line]), width=width)) == wrong


@pytest.mark.parametrize(("size", "side_by_side"), [(8, True), (12, False)])
def test_only_the_differing_cells_of_boards_are_marked(size, side_by_side):
    row = ("BR",) * size
    boards = Boards((row, ("WE", *row[1:])), (row, ("", *row[1:])))
    text = report(point("p", "missed", evidence=Evidence((), (), boards)))
    assert (text.count("[WE]"), text.count("[. ]"), text.count("[BR]")) == (1, 1, 0)
    assert any("[WE]" in line and "[. ]" in line for line in text.splitlines()) == side_by_side


def left_out(number, status="not attempted"):
    missed = point(number, "missed", 4, reason="It is still the skeleton.")
    return question(missed, number=number, status=status)


def test_questions_not_attempted_fold_into_one_line():
    text = shown(show_result, alone(question(point()), left_out("11"), left_out("12")))
    assert "Not attempted: Questions 11 and 12 0 / 8" in words(text)
    assert "Point 11" not in text
    assert "skeleton" not in text


def test_with_nothing_attempted_only_an_empty_file_is_explained():
    text = shown(show_result, alone(left_out("11"), left_out("12")))
    assert "Not attempted: Questions 11 and 12" in text
    assert "It is still the skeleton." not in text
    blank = point("a", "missed", reason="g.py has no code in it.", cause="empty")
    questions = (question(blank, number=name, status="not attempted") for name in ("11", "12"))
    assert shown(show_result, alone(*questions)).count("g.py has no code in it.") == 1


def test_unusual_verdicts_say_so_and_guidance_is_kept_from_the_student():
    written = point("b", "review", advice="Accept any mention of cost.", evidence=evidence())
    points = point("a", isolated=True), written, point("c", "error"), decided("d", 1, 2, "Nearly.")
    text = words(report(*points))
    for part in ("clean skeleton", "teacher will decide", "grader failed", "gave 1 of 2. Nearly."):
        assert part in text
    assert "cost" not in text
    assert "lost" not in text
    for_teacher = shown(show_point, question(written), written)
    assert "How to decide: Accept any mention of cost." in for_teacher
    assert underlined(for_teacher) == "OneTwo"


@pytest.mark.parametrize("is_class", [False, True])
def test_notes_doubts_and_skipped_files_are_shown(is_class):
    marked = alone(question(point()), notes=("Took attempt 2.",), doubt="Two names appear.")
    marked = replace(marked, is_class=is_class, skipped=(Skipped("a.docx", "A Word file."),))
    text = shown(show_result, marked)
    for part in ("Took attempt 2.", "Two names appear.", "a.docx: A Word file."):
        assert part in text


def test_transcripts_are_whole_and_only_on_request():
    lines = (*(ScreenLine(f"line {number}.") for number in range(300)), ScreenLine("Q" * 1000))
    points = [point(id, screens=(Screen((), lines),)) for id in "ab"]
    text = report(*points, transcripts=True)
    assert all(text.count(f"line {number}.") == 1 for number in range(300))
    assert "".join(text.replace("│", "").split()).count("Q" * 1000) == 1
    assert "line 1." not in report(*points)


def test_a_class_gets_a_row_each_and_what_needs_the_teacher():
    ada = student("Ada", question(point(out_of=3)), question(point("w", "review"), number="13"))
    ben = student("Ben", left_out("8"), left_out("13", "not submitted"))
    rows = [words(line) for line in shown(show_result, result(ada, ben)).splitlines()]
    assert "Student Q8 Q13 Total %" in rows
    assert "Ada 3 0 *3 100" in rows
    assert "Ben not attempted not submitted 0 0" in rows
    assert "To review: 1 mark, for Ada." in rows


def test_a_wide_class_table_fits_and_explains_its_short_forms():
    absent = [left_out(str(number), "not submitted") for number in range(7)]
    text = shown(show_result, result(student("Wolfeschlegel " * 5, *absent)))
    assert max(map(len, text.splitlines())) <= 80
    assert "n/s not submitted" in text
    assert text.count("Wolfeschlegel") == 5


def test_nobody_is_left_out_of_a_large_class():
    text = shown(show_result, result(*(scoring(f"Pupil{number}", 9) for number in range(3000))))
    assert text.count("Pupil") == 3000


def test_watching_leads_with_what_the_save_broke():
    def marked(*outcomes):
        pairs = zip("abc", outcomes, strict=True)
        return alone(question(*(point(id, outcome, reason=f"Why {id}.") for id, outcome in pairs)))

    before, after = marked("missed", "missed", "earned"), marked("missed", "earned", "missed")
    text = words(shown(show_changes, before, after))
    assert text.startswith("Fix next: Question 8: Point c")
    assert "1 mark gained, 1 mark lost. -1 Question 8: Point c +1 Question 8: Point b" in text
    assert "Why a." not in text
    first = shown(show_changes, None, after)
    assert first.startswith("Fix next: Question 8: Point a")
    assert "last save" not in first
    assert "no marks gained or lost" in shown(show_changes, after, after)


@pytest.mark.parametrize(
    ("other", "lead"),
    [
        (left_out("10"), "Start next: Question 10"),
        (question(point("w", "review")), "The grader found nothing to fix"),
        (question(point("w")), "Full marks"),
    ],
)
def test_watching_with_nothing_to_fix(other, lead):
    assert shown(show_changes, None, alone(question(point()), other)).startswith(lead)


def everywhere(text):
    line = ScreenLine(text, typed=text, differs=(0, len(text) // 2))
    run = Evidence((text,), (Exchange((line,), (line,)),), Boards((("",),), ((text[:5],),)))
    lost = point("p", "missed", reason=text, place=Place(text, 1, text), evidence=run)
    return result(student(text, question(lost, file=text), notes=(text,)))


def test_students_text_is_never_markup_or_an_escape():
    marked = everywhere("[bold]:smile:[/nope]\x1b]0;title\x07\r")
    text = shown(show_result, marked, transcripts=True, colour=True)
    assert "[bold]:smile:[/nope]" in text
    assert "\x1b[" in text
    assert not any(control in text for control in ("\x1b]", "\x07", "\r"))


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.text(st.characters(), max_size=120), st.sampled_from(["utf-8", "cp1252", "ascii"]))
def test_any_text_prints_within_80_columns_in_any_encoding(text, encoding):
    output = shown(show_result, everywhere(text), transcripts=True, encoding=encoding)
    assert "\x1b" not in output
    assert all(cell_len(line) <= 80 for line in output.splitlines())


def test_the_report_imports_nothing_heavy():
    code = "import sys, grader.report.terminal as t; t.make_console(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"pygments", "rich.syntax", "rich.markdown", "rich.traceback"} & set(loaded)


def test_a_pipe_gets_the_same_text_as_from_a_console(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.delenv("FORCE_COLOR", raising=False)
    marked = everywhere("A sentence that is long enough to be wrapped. " * 3)
    print_result(marked, transcripts=True)
    assert capsys.readouterr().out == shown(show_result, marked, transcripts=True)
