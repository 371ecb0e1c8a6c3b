"""Who is shown a mistake's line, and who its edit."""

import io
from pathlib import Path

import pytest
from lxml import html
from made_results import charge, evidence, mistake, point, question, result, student
from msgspec.structs import replace
from rich.console import Console

from grader.model.result import Fix, Place, WorkFile
from grader.report.audience import for_students
from grader.report.ci import github, gradescope, junit
from grader.report.fix_text import steps
from grader.report.gradebooks.feedback import feedback
from grader.report.pages import write_pages
from grader.report.summary import explained_faults, reteach
from grader.report.terminal import show_changes, show_code, show_point, show_result
from grader.results.reviewing import review

SLIP = mistake(2, "missing colon", "MENDED", mended=True)
OWN = mistake(6, "comparison", "OWN_EDIT")
#: No lost point has this one's cause, as when both mistakes spoil the same runs.
SECOND = mistake(8, "missing statement", "SECOND_EDIT")
CRASH = Place("g.py", 9, "where_it_crashed")


def lost(id, cause, **fields):
    return point(id, "missed", cause=cause, reason=f"Because {cause}.", **fields)


def answer(name, *mistakes, points=None, number="8"):
    cause = next((each.cause for each in mistakes if not each.mended), "crash")
    points = points or (lost("a", cause, place=CRASH, evidence=evidence()), lost("b", cause))
    points = (point("won"), *points, *(charge(each) for each in mistakes if each.mended))
    fixes = tuple(edit for each in mistakes for edit in each.edits)
    marked = question(*points, number=number, file="g.py", mistakes=mistakes, fixes=fixes)
    return student(name, marked, files=(WorkFile("g.py", "g.py", "program", "pass\n" * 10),))


ADA = answer("Ada", SLIP, OWN, SECOND)
ALONE = replace(result(ADA), is_class=False)


def printed(show, *arguments, **options):
    console = Console(file=io.StringIO(), width=100)
    show(*arguments, console, **options)
    return console.file.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        printed(show_result, ALONE),
        github.render(ALONE),
        junit.render(ALONE),
        gradescope.render(ALONE),
        feedback(ADA),
    ],
    ids=["terminal", "github", "junit", "gradescope", "moodle"],
)
def test_a_student_gets_the_line_and_the_kind_but_no_edit(text):
    for each in (SLIP, OWN, SECOND):
        assert each.says in text
        assert f"g.py, line {each.place.line}" in text
        assert each.place.code in text
        assert each.edits[0].text not in text
    assert CRASH.code not in text


def test_asking_shows_every_edit():
    for text in (
        printed(show_result, ALONE, show_fix=True),
        printed(show_result, result(ADA), show_fix=True),
    ):
        assert "OWN_EDIT" in text
        assert "SECOND_EDIT" in text
    assert "OWN_EDIT" in printed(show_changes, None, ALONE, show_fix=True)


def test_a_students_page_folds_its_edits_and_the_class_page_has_them_all(tmp_path):
    borrowed = mistake(8, "missing statement", "MODEL_ANSWER", borrowed=True)
    write_pages(result(answer("Ada", SLIP, OWN, borrowed)), tmp_path)
    source = (tmp_path / "students/ada.html").read_text("utf-8")
    assert "MODEL_ANSWER" not in source
    assert borrowed.says in source
    folded = html.fromstring(source).xpath("//details[not(@open)]//code/text()")
    assert sorted(folded) == ["MENDED", "OWN_EDIT"]
    assert source.count("OWN_EDIT") == 1
    assert "MODEL_ANSWER" in (tmp_path / "index.html").read_text("utf-8")


def test_the_terminals_review_shows_every_edit():
    (marked,) = ADA.questions
    assert "OWN_EDIT" in printed(show_point, marked, marked.points[1])
    assert "+ SECOND_EDIT" in printed(show_code, ADA, marked)


def test_github_annotates_each_line_to_change():
    lines = [each for each in github.render(ALONE).splitlines() if each.startswith("::error")]
    places = [each.partition(",title")[0].removeprefix("::error file=g.py") for each in lines]
    assert sorted(places) == [",line=2", ",line=6", ",line=8"]


def test_one_mistake_is_one_fault_however_it_shows_and_a_slip_is_another():
    found = explained_faults(answer("Ada", SLIP, OWN))
    assert [(each.lost, each.mistakes) for each in found] == [(2, (OWN,)), (1, (SLIP,))]


def test_with_no_fix_a_crash_keeps_its_own_line_beside_a_mended_slip():
    assert CRASH.code in printed(show_result, replace(ALONE, students=(answer("Ada", SLIP),)))


def test_a_real_slip_is_named_once_with_its_whole_cost(grader):
    source = Path(__file__).parents[1] / "cases/guess/wrong_syntax_error.py"
    plain, asked = (
        " ".join(grader("mark", source, *option).stdout.split()) for option in ([], ["--show-fix"])
    )
    assert "#2" not in plain
    assert "#1 A slip:" in plain
    assert "The slip costs 4 marks, including 3 for screen captures." in plain
    assert "line 9: if Guess = NumberToGuess:" in plain
    assert "Guess == NumberToGuess" not in plain
    assert "Change line 9 to: if Guess == NumberToGuess:" in asked


def test_a_real_fix_names_its_line_once(grader):
    right = (Path(__file__).parents[1] / "cases/guess/right_plain.py").read_text()
    grader.write("guess.py", right.replace("< 3", "< 2"))
    assert grader("mark", "guess.py").stdout.count("guess.py, line 6") == 1


def test_a_slip_in_two_questions_is_one_card_and_one_lesson():
    again = mistake(4, "missing colon", "AGAIN", mended=True)
    first = question(point("a"), charge(SLIP), file="g.py", mistakes=(SLIP,))
    charges = charge(SLIP, 1, "9"), charge(again, 2, "9")
    second = question(
        point("b", out_of=2), *charges, number="9", file="g.py", mistakes=(SLIP, again)
    )
    ada = student("Ada", first, second)
    assert [(each.lost, each.mistakes) for each in explained_faults(ada)] == [(3, (SLIP, again))]
    assert [(each.question, each.lost) for each in reteach(result(ada))] == [
        ("Questions 8 and 9", 3)
    ]


def test_the_bare_failures_of_an_unfinished_part_are_one_card_that_tells_them_all():
    points = [lost(name, name) for name in ("nabu", "etlu", "sarrum")]
    ada = student("Ada", question(*points, lost("run", "run", evidence=evidence())))
    unfinished, run = explained_faults(ada)
    assert (unfinished.lost, run.lost) == (3, 1)
    assert unfinished.shown.reason == "Because nabu. Because etlu. Because sarrum."
    assert [each.lost for each in reteach(result(ada))] == [3, 1]


def test_a_held_back_point_joins_the_card_of_an_open_one_with_its_cause():
    secret = lost("secret", OWN.cause, held_back=True, evidence=evidence())
    marked = result(answer("Ada", OWN, points=(secret, lost("open", OWN.cause))))
    (fault,) = explained_faults(for_students(marked).students[0])
    assert (fault.first.id, fault.lost) == ("open", 2)
    assert fault.mistakes == (replace(OWN, edits=()),)
    followed = answer("Ada", OWN, points=(replace(secret, marks=1), lost("open", OWN.cause)))
    assert for_students(result(followed)).students[0].questions[0].mistakes == (OWN,)


def test_a_mistake_is_explained_by_a_run_if_there_is_one():
    points = lost("words", OWN.cause), lost("run", OWN.cause, evidence=evidence())
    (fault,) = explained_faults(answer("Ada", OWN, points=points))
    assert fault.first.id == "run"


def test_a_slip_that_cost_nothing_is_still_reported():
    marked = student("Ada", question(point(), mistakes=(SLIP,)))
    assert SLIP.says in printed(show_result, replace(ALONE, students=(marked,)))


def test_the_class_is_grouped_by_mistake_and_not_by_symptom():
    marked = result(
        answer("Ada", OWN, SECOND),
        answer("Ben", OWN, points=(lost("a", OWN.cause),)),
        answer("Cy", mistake(6, "bound", "x")),
        answer("Di", OWN, number="9"),
    )
    lessons = reteach(marked)
    assert [(it.mistake.kind, [s.name for s in it.students], it.lost) for it in lessons] == [
        ("comparison", ["Ada", "Ben"], 3),
        ("bound", ["Cy"], 2),
        ("comparison", ["Di"], 2),
        ("missing statement", ["Ada"], 0),
    ]
    assert sum(it.lost for it in lessons) == sum(it.out_of - it.marks for it in marked.students)
    marked = result(answer("Ada", OWN), answer("Ben", OWN), answer("Cy", mistake(6, "bound", "x")))
    assert [len(case.members) for case in review.faults(marked)] == [2, 1]


def test_like_crashes_in_two_places_are_two_faults():
    first, second = (
        question(lost(name, "crash", place=Place(name, 2, "")), number=name, file=name)
        for name in ("a.py", "b.py")
    )
    ada = student("Ada", first, second)
    assert len(explained_faults(ada)) == len(reteach(result(ada))) == 2


@pytest.mark.parametrize(
    ("edit", "words", "lines"),
    [
        (Fix("g.py", 6, 2, "a\n  b\n"), "Change lines 6 to 7 to:", ["a", "  b"]),
        (Fix("g.py", 6, 1, ""), "Remove line 6.", []),
        (Fix("g.py", 6, 0, "a\n"), "After line 5, add:", ["a"]),
        (Fix("g.py", 1, 0, "a\n"), "At the top, add:", ["a"]),
        (Fix("g.py", 6, 1, "    old_6\n"), "Start line 6 with 4 spaces:", ["    old_6"]),
    ],
)
def test_an_edit_is_put_in_words(edit, words, lines):
    assert steps(replace(OWN, edits=(edit,))) == [(words, lines)]
