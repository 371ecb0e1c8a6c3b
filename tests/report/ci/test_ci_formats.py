"""JUnit XML, GitHub's log and summary, and Gradescope's results, read as each service would."""

import json
import re
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from made_results import decided, evidence, point, question, result, scoring, student
from msgspec.structs import replace

from grader.model.errors import GraderError
from grader.model.result import Evidence, Exchange, Place, ScreenLine
from grader.report.ci import github, gradescope, junit, plain

REASON = "After the guesses 1, 3 and 7 your program asked for a fourth; 100% of games allow three."
LOST = point(
    "lost", "missed", 2, reason=REASON, place=Place("guess.py", 6, "x = 1"), evidence=evidence(3)
)
MIXED = point("won"), LOST, point("wait", "review", 3), point("broke", "error"), decided("d", 1, 2)
AWKWARD = st.lists(
    st.sampled_from(["::error::x", "##[error]x", "\n", "\r", "]]>", "\0", "\x1b", "\ud800", "%0A"])
    | st.text(max_size=5),
    max_size=8,
).map("".join)


def alone(*points, name="Ada", file="guess.py"):
    return replace(result(student(name, question(*points, file=file))), is_class=False)


def everywhere(text):
    line = (ScreenLine(text, typed=text, differs=(0, 1)),)
    run = Evidence((text,), (Exchange(line, line),))
    lost = point("p", "missed", for_=text, reason=text, place=Place(text, 1, text), evidence=run)
    return alone(lost, name=text, file=text)


def commands(log):
    """The kind, properties and message of each workflow command that the runner would obey."""
    obeyed, resume = [], None
    for line in re.split(r"\r\n?|\n", log):
        if resume:
            resume = None if resume in line else resume
        elif command := re.match(r"\s*::([\w-]+) ?(.*?)::(.*)", line):
            kind, properties, message = command.groups()
            if kind == "stop-commands":
                resume = f"::{message}::"
            else:
                pairs = (pair.split("=", 1) for pair in properties.split(","))
                obeyed.append((kind, dict(pairs), message))
        else:
            assert not line
    return obeyed


@pytest.fixture
def summary(tmp_path, monkeypatch):
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(tmp_path / "summary.md"))
    return tmp_path / "summary.md"


def test_an_explanation_keeps_its_sentences_whole_and_shows_the_run():
    text = plain.explain(question(), LOST)
    assert text.startswith(f"{REASON}\nguess.py, line 6:")
    assert "type: <1> <2>" in text
    assert re.search(r"Player One wins +\| Player Two wins\n +\^\^\^ +\| +\^\^\^", text)
    assert plain.explain(question(), point()) == ""


def test_a_point_that_the_teacher_awarded_is_not_explained_as_lost():
    awarded = decided("d", 2, 2, "Fine.", was="missed", reason=REASON)
    assert plain.explain(question(), awarded) == "The teacher gave 2 of 2. Fine."


def test_junit_has_a_case_for_each_point():
    root = ElementTree.fromstring(junit.render(alone(*MIXED)))
    cases = root.findall("testsuite/testcase")
    tags = [case[0].tag for case in cases]
    assert tags == ["system-out", "failure", "skipped", "error", "failure"]
    assert root.attrib == {"tests": "5", "failures": "2", "errors": "1", "skipped": "1"}
    assert cases[1].get("name") == "Point lost (2 marks)"
    assert cases[1][0].text == f"0 of 2 marks.\n{plain.explain(question(), LOST)}"


def test_junit_names_are_unique_for_namesakes_and_points_that_read_alike():
    twins = question(point("a", for_="Same"), point("b", for_="Same"))
    marked = result(student("Ada", twins, key="ada-1"), student("Ada", twins, key="ada-2"))
    cases = ElementTree.fromstring(junit.render(marked)).iter("testcase")
    assert len({(case.get("classname"), case.get("name")) for case in cases}) == 4


def test_junit_gives_up_detail_but_no_student_to_stay_within_its_limit(monkeypatch):
    marked = result(*(student(f"S{number}", question(*MIXED)) for number in range(20)))
    monkeypatch.setattr(junit, "MOST_BYTES", len(junit.render(marked)) - 2000)
    brief = junit.render(marked)
    assert (brief.count("<testcase"), REASON in brief, "Player" in brief) == (100, True, False)
    monkeypatch.setattr(junit, "MOST_BYTES", 8000)
    briefest = junit.render(marked)
    assert len(briefest) < 8000
    assert len(ElementTree.fromstring(briefest).findall("testsuite/testcase/error")) == 20


def test_gradescope_scores_add_up_and_everything_is_text():
    document = json.loads(gradescope.render(alone(*MIXED)))
    tests = document["tests"]
    assert document["score"] == sum(test["score"] for test in tests) == 2
    assert [test["max_score"] for test in tests] == [1, 2, 3, 1, 2]
    assert [test.get("status") for test in tests] == ["passed", "failed", None, None, "failed"]
    assert REASON in tests[1]["output"]
    assert "teacher" in tests[2]["name"]
    assert [value for key, value in document.items() if key.endswith("format")] == ["text"] * 3


def test_gradescope_explains_a_cause_once():
    marked = alone(*(replace(LOST, id=id, cause="same") for id in "ab"))
    assert json.loads(gradescope.render(marked))["tests"][1]["output"].endswith("same as in 8.1.")


def test_gradescope_refuses_a_class():
    with pytest.raises(GraderError, match="class of 2 students"):
        gradescope.render(result(scoring("Ada", 1), scoring("Ben", 2)))


def test_github_has_a_readable_log_and_annotates_the_students_line():
    log = github.render(alone(*MIXED, file="q8, final/guess.py"))
    assert re.search(r"^ +Player One wins +\| Player Two wins$", log, re.MULTILINE)
    (_, properties, message), warning, notice = commands(log)
    assert (properties["file"], properties["line"]) == ("q8%2C final/guess.py", "6")
    assert message.startswith(REASON.replace("%", "%25") + "%0A")
    assert (warning[0], notice[0]) == ("warning", "notice")
    assert notice[2].startswith("2 / 9 marks, 3 marks to review")


def test_github_finds_a_second_file_from_the_top_of_the_repository(tmp_path, monkeypatch):
    monkeypatch.setenv("GITHUB_WORKSPACE", str(tmp_path))
    (tmp_path / "ada" / "src").mkdir(parents=True)
    (tmp_path / "ada" / "helper.py").touch()
    lost = replace(LOST, place=Place("helper.py", 2, ""))
    log = github.render(alone(lost, file=str(tmp_path / "ada" / "src" / "guess.py")))
    assert commands(log)[0][1]["file"] == "ada/helper.py"


def test_github_annotates_the_ten_costliest_faults_within_its_length():
    points = (
        point(str(marks), "missed", marks, reason="%😀" * 5000, evidence=evidence())
        for marks in range(1, 14)
    )
    *errors, notice = commands(github.render(alone(*points)))
    titles = [properties["title"] for _, properties, _ in errors]
    assert [int(title.split()[-1]) for title in titles] == list(range(13, 3, -1))
    assert all(len(message.encode("utf-16-le")) <= 2 * 4096 for _, _, message in errors)
    assert "3 more faults" in notice[2]


def test_githubs_token_cannot_be_foreseen():
    assert len({github.render(alone(LOST)).splitlines()[0] for _ in range(2)}) == 2


@settings(derandomize=True, deadline=None)
@given(AWKWARD)
def test_no_text_breaks_a_format_or_issues_a_command(text):
    marked = everywhere(text)
    xml = junit.render(marked).encode("ascii")
    assert len(ElementTree.fromstring(xml).findall(".//failure")) == 1
    assert len(json.loads(gradescope.render(marked).encode("ascii"))["tests"]) == 1
    obeyed = commands(github.render(marked).encode().decode())
    assert [kind for kind, _, _ in obeyed] == ["error", "notice"]
    assert "##[" not in repr(obeyed)


def test_the_job_summary_is_appended_and_keeps_students_text_inert(summary):
    summary.write_text("Earlier.\n")
    github.write_job_summary(replace(everywhere("````\n<img>|[a](b)"), is_class=True))
    outside, inside, after = summary.read_text(encoding="utf-8").split("\n`````")
    assert outside.startswith("Earlier.\n")
    assert r"| \`\`\`\` \<img\>\|\[a\](b) | 0 | 0 | 0 |" in outside
    assert "<img>" not in outside + after
    assert "<img>" in inside


def test_the_job_summary_stays_within_its_limit(summary):
    summary.write_bytes(b"x" * (github.MOST_SUMMARY_BYTES - 20_000))
    github.write_job_summary(result(*(student(f"É{at}", question(LOST)) for at in range(50))))
    text = summary.read_text(encoding="utf-8")
    assert summary.stat().st_size <= github.MOST_SUMMARY_BYTES
    assert "| É49 |" in text
    assert text.count("```") % 2 == 0
    assert "too long for a job summary" in text


def test_a_job_summary_that_cannot_be_written_is_one_sentence(summary, monkeypatch):
    summary.mkdir()
    with pytest.raises(GraderError, match="Cannot write the job summary"):
        github.write_job_summary(alone(LOST))
    monkeypatch.delenv("GITHUB_STEP_SUMMARY")
    github.write_job_summary(alone(LOST))
