"""What is said of a line, where no fix is found, is certain."""

from grader.python.analysis import leads
from grader.python.analysis.outline import Outline
from grader.python.source.reading import read_source

PROGRAM = """\
def ask():
    return input("Go on? ")
def greet():
    name = input("Name: ")
    print("Hello", name)
greet()
score, seen = 0, []
while ask() == "y":
    if score > 9:
        print("High", score)
    elif score > 4:
        print("Middling", score, seen)
    else:
        print("Low", len(seen))
    score += 2
    seen.append(score)
"""


def outline_of(tmp_path):
    (tmp_path / "p.py").write_text(PROGRAM)
    return Outline(read_source(tmp_path / "p.py", "p.py"))


def test_the_nearest_condition_is_named_with_its_truth(tmp_path):
    found = [leads.condition_over(outline_of(tmp_path), line) for line in (10, 12, 14, 15)]
    assert found == [(9, True), (11, True), (11, False), None]


def test_a_line_that_a_loop_calls_does_not_run_once(tmp_path):
    found = [leads.runs_once(outline_of(tmp_path), line) for line in (2, 4, 7, 15)]
    assert found == [False, True, True, False]


def test_a_variable_is_traced_only_if_it_is_alone_and_never_changed_in_place(tmp_path):
    found = [leads.variable_shown(outline_of(tmp_path), line) for line in (10, 12, 14)]
    assert found == [("score", [7, 15]), None, None]
