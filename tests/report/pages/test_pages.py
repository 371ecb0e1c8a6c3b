"""The class page and the students' pages."""

import shutil
from urllib.parse import unquote

import pytest
from lxml import html
from made_results import decided, evidence, point, question, result, scoring, student
from msgspec.structs import replace

from grader.model.errors import GraderError
from grader.model.result import Boards, Evidence, Exchange, Fix, Place, Screen, ScreenLine, WorkFile
from grader.model.submission import Skipped
from grader.report.pages import write_pages


@pytest.fixture
def pages(tmp_path):
    """Writes a result's pages and gives each, parsed, by its file's stem."""

    def write(marked):
        write_pages(marked, tmp_path)
        return {path.stem: html.fromstring(path.read_bytes()) for path in tmp_path.rglob("*.html")}

    return write


def texts(page, path):
    return [" ".join(each.text_content().split()) for each in page.xpath(path)]


def words(page):
    return texts(page, "//main")[0]


def looping(id, **fields):
    return point(id, "missed", cause="loop", reason="It asked for a fourth guess.", **fields)


def test_the_class_table_has_everyone_and_says_whose_mark_is_final(pages):
    index = pages(
        result(
            student("Ada", question(point("a", out_of=2), decided("b", 1, 1))),
            student("Ben", question(point("a", out_of=2), point("b", "review"))),
            student("Cy", question(point("a", "missed", 2), looping("b"), status="not submitted")),
        )
    )["index"]
    assert texts(index, "//table[@class='class']/tr") == [
        "Ada 3 100% 3 Final 1 decision by teacher",
        "Ben 2 100% 2 Not final: 1 mark to review",
        "Cy 0 0% not submitted Final",
    ]
    assert texts(index, "//table[@class='heat']/tr") == ["Ada✓✓", "Ben✓?", "Cy\u2013\u2013"]
    assert texts(index, "//dd") == ["2.5", "2.5", "2", "3"]
    assert "leaving out 1 who submitted nothing" in words(index)


def test_what_to_reteach_groups_students_under_one_example(pages):
    lost = [student(name, question(looping("a"), looping("b"))) for name in ("Ada", "Ben")]
    index = pages(result(*lost, student("Cy", question(point("a"), point("b")))))["index"]
    (card,) = texts(index, "//section[@id='reteach']/article")
    assert "2 students, 4 marks lost" in card
    assert "Ada, Ben" in card
    assert "Cy" not in card
    assert card.count("It asked for a fourth guess.") == 1


def test_doubts_notes_and_skipped_files_reach_the_teacher(pages):
    ada = scoring("Ada", 3, doubt="Two files fit.", notes=("Attempt 2 was taken.",))
    shown = words(pages(result(ada, skipped=(Skipped("a/b.docx", "Not a program."),)))["index"])
    for expected in ("Two files fit.", "Attempt 2 was taken.", "a/b.docx", "Not a program."):
        assert expected in shown


def test_a_cause_is_explained_once_with_its_evidence(pages):
    boards = Boards((("X", ""), ("", "O")), (("X", "O"), ("", "O")))
    first = looping(
        "a",
        advice="Count to three.",
        place=Place("guess.py", 6, "while n <= 3:"),
        evidence=evidence(3, boards=boards),
    )
    ada = student("Ada", question(first), question(looping("b", place=first.place), number="9"))
    page = pages(result(ada))["ada"]
    (card,) = texts(page, "//article")
    for expected in ("2 marks lost", "Count to three.", "guess.py, line 6", "while n <= 3:"):
        assert expected in card
    assert words(page).count("It asked for a fourth guess.") == 1
    assert texts(page, "//article//mark") == ["One", "Two"]
    assert texts(page, "//td[@class='differs']") == ["", "O"]


def test_boards_of_different_sizes_are_drawn_whole(pages):
    boards = Boards((("A", "B"), ("C", "D")), (("A", "B", "E"),))
    page = pages(result(student("Ada", question(looping("a", evidence=evidence(boards=boards))))))
    assert texts(page["ada"], "//td[@class='differs']") == ["C", "D", "E"]


def test_a_student_sees_decisions_but_not_the_marking_guidance(pages):
    points = (
        decided("a", 1, 2, "Nearly there.", stale=True),
        point("b", "review", reason="A written answer.", advice="Accept SECRET."),
        point("c", "review", advice="Accept SECRET.", evidence=evidence()),
        point("d", "error"),
        point("e", isolated=True),
    )
    written = pages(result(student("Ada", question(*points))))
    shown = words(written["ada"])
    for expected in (
        *("not final", "Your teacher gave 1 of 2. Nearly there.", "look again"),
        *("A written answer.", "its fault, not yours", "clean skeleton"),
    ):
        assert expected in shown
    assert "SECRET" not in shown
    assert "SECRET" in words(written["index"])


def test_a_students_page_shows_nothing_of_anyone_else(tmp_path):
    ada = student(
        "Ada",
        question(looping("a"), file="C:\\Zebedee and Ada\\guess.py"),
        doubt="It may be Zebedee's.",
        notes=("Handed in with Zebedee.",),
    )
    write_pages(result(ada), tmp_path / "alone")
    others = result(ada, scoring("Zebedee", 4), skipped=(Skipped("Zebedee/x", "Not Python."),))
    write_pages(others, tmp_path / "class")
    page = (tmp_path / "class/students/ada.html").read_text("utf-8")
    assert page == (tmp_path / "alone/students/ada.html").read_text("utf-8")
    assert "Zebedee" not in page
    assert "index.html" not in page


def test_a_student_marked_alone_sees_the_notes(pages):
    marked = result(scoring("Ada", 3, notes=("Read as Python 2.",)))
    assert "Read as Python 2." in words(pages(replace(marked, is_class=False))["ada"])


def test_text_stays_text(pages, tmp_path):
    text = "\"'><blink onclick=x>{{7*7}}&amp;\x1b[2J\u202e\ud800"
    line = (ScreenLine(text, typed=text, differs=(4, 9)),)
    fields = {
        **dict.fromkeys(("for_", "item", "reason", "advice"), text),
        "place": Place(text, 1, text),
        "evidence": Evidence((text,), (Exchange(line, line),), Boards(((text,),), ((text,),))),
        "screens": (Screen((text,), line),),
    }
    points = [point(outcome, outcome, **fields) for outcome in ("missed", "review", "error")]
    answers = (
        question(*points, decided("d", 0, 1, text, **fields), number=text, title=text, file=text),
        question(point("n", "missed", **fields), status="not attempted"),
    )
    marked = result(
        student(text, *answers, key="a", doubt=text, notes=(text,)), skipped=(Skipped(text, text),)
    )
    for page in pages(replace(marked, title=text, is_class=False)).values():
        assert not page.xpath("//blink | //script | //*[@onclick]")
        assert texts(page, "//h1 | //th/a").count("\"'><blink onclick=x>{{7*7}}&amp;�[2J��") >= 1
    for path in tmp_path.rglob("*.html"):
        assert not {"\x1b", "\u202e"} & set(path.read_text("utf-8"))


def test_a_students_page_lists_their_code_with_the_fault_but_not_the_fix(pages):
    text = "".join(f"x{n} = '<i>'\n" for n in range(1, 31))
    files = (
        WorkFile("g.py", "ada/g.py", "program", text, changed=(20, 21)),
        WorkFile("spare.py", "ada/spare.py", "module", "unrelated"),
    )
    fixes = Fix("g.py", 21, 1, "x = 0\n"), Fix("g.py", 23, 0, "y = 1")
    answer = question(looping("a", place=Place("g.py", 22, "")), file="ada/g.py", fixes=fixes)
    (listing,) = pages(result(student("Ada", answer, files=files)))["ada"].find_class("lines")
    rows = [(row.get("data-line"), row.get("class")[4:]) for row in listing.find_class("row")]
    assert rows[3:7] == [("20", "changed"), ("21", "changed"), ("22", "faulty"), ("23", "")]
    assert texts(listing, "*")[:2] == ["16 lines of the skeleton", "x17 = '<i>'"]


def test_every_link_works_offline(pages, tmp_path):
    students = (student(key, question(looping("a")), key=key) for key in ("zoë 100%", "a#b"))
    for page in pages(result(*students)).values():
        assert not page.xpath("//*[@src] | //link")
        for target in page.xpath("//@href"):
            if target.startswith("#"):
                assert page.xpath("//*[@id=$name]", name=target[1:])
            else:
                assert (tmp_path / unquote(target)).is_file()


def test_a_flood_of_output_makes_a_small_page(pages, tmp_path):
    flood = (ScreenLine("x"),) * 20_000 + (
        ScreenLine("y" * 50_000 + "z", differs=(50_000, 50_001)),
    )
    lost = looping("a", evidence=Evidence((), (Exchange((), flood),)), screens=(Screen((), flood),))
    page = pages(result(student("Ada", question(lost))))["ada"]
    assert texts(page, "//article//mark") == ["z"]
    assert "lines not shown" in words(page)
    assert (tmp_path / "students/ada.html").stat().st_size < 40_000


def test_pages_of_students_who_have_gone_are_removed_but_not_the_teachers_files(pages, tmp_path):
    pages(result(scoring("Ada", 3), scoring("Zoë", 4)))
    shutil.copy(tmp_path / "students/zoë.html", tmp_path / "students/kept copy.html")
    (tmp_path / "students/plan.html").write_text("<p>Seating plan</p>")
    assert set(pages(result(scoring("Ada", 3)))) == {"index", "ada", "kept copy", "plan"}


@pytest.mark.parametrize("students", [(), (student("Ada"),), (scoring("Ada", 0, 0),)])
def test_a_class_with_nothing_to_count_still_has_pages(pages, students):
    assert len(pages(result(*students))) == len(students) + 1


def test_a_folder_that_cannot_be_written_is_named(tmp_path):
    (tmp_path / "students").write_text("a file")
    with pytest.raises(GraderError, match=r"Cannot write .*ada\.html"):
        write_pages(result(scoring("Ada", 3)), tmp_path)
