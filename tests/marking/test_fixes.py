"""A lost logic mark comes with the line to change, and only once the change has been run."""

import pytest
from conftest import Grader
from programs import GUESS, SARRUM, edited, marks

# The fault, and the lines that may fairly be blamed for it.
FAULTS = {
    "bound": (("GuessCount < 3", "GuessCount <= 3"), {8, 9}),
    "constant": (("NumberToGuess < 1", "NumberToGuess < 0"), {3, 4}),
    "operator": (("NumberToGuess and", "NumberToGuess or"), {9}),
    "if_for_while": (("while NumberToGuess", "if NumberToGuess"), {4}),
    "indentation": (("    GuessCount += 1", "GuessCount += 1"), {11}),
    "variable": (("if Guess == NumberToGuess", "if GuessCount == NumberToGuess"), {13}),
    "extra_step": (("    GuessCount += 1", "    GuessCount += 1\n    break"), {12}),
    "missing_step": (("    GuessCount += 1\n", ""), {9, 10}),
}
TEXTS = {name: edited(GUESS, swap) for name, (swap, _) in FAULTS.items()}
TEXTS["hopeless"] = 'input("Player One enter a number: ")\nprint("Player One wins")\n'


def with_fixes(text, fixes):
    lines = text.splitlines(keepends=True)
    for fix in sorted(fixes, key=lambda each: -each["line"]):
        lines[fix["line"] - 1 : fix["line"] - 1 + fix["count"]] = [fix["text"]]
    return "".join(lines)


def mark_class(grader, folder, texts, **options):
    for name, text in texts.items():
        grader.write(f"{folder}/{name}/guess.py", text)
    students = grader.result(folder, **options)["students"]
    return {each["name"]: each["questions"][0] for each in students}


@pytest.fixture(scope="module")
def own_grader(tmp_path_factory):
    return Grader(tmp_path_factory.mktemp("fixes"))


@pytest.fixture(scope="module")
def marked(own_grader):
    return mark_class(own_grader, "class", TEXTS, fixes=True)


@pytest.mark.parametrize("name", FAULTS)
def test_the_faulty_line_is_named(marked, name):
    (mistake,) = marked[name]["mistakes"]
    assert mistake["place"]["line"] in FAULTS[name][1]
    assert not mistake["mended"]


def test_each_fix_earns_every_mark(own_grader, marked):
    fixed = {name: with_fixes(TEXTS[name], marked[name]["fixes"]) for name in FAULTS}
    found = mark_class(own_grader, "fixed", fixed)
    assert {name: each["marks"] for name, each in found.items()} == dict.fromkeys(FAULTS, 15)


def test_a_fix_adds_no_marks(own_grader, marked):
    unsearched = mark_class(own_grader, "plain", TEXTS)
    assert all(each["marks"] == unsearched[name]["marks"] < 15 for name, each in marked.items())


def test_no_line_is_blamed_without_a_fix(marked):
    assert marked["hopeless"]["fixes"] == marked["hopeless"]["mistakes"] == []


def test_a_student_sees_the_edit_only_on_request(grader):
    program = grader.write("guess.py", TEXTS["operator"])
    plain, shown = (grader("mark", program, *flag).stdout for flag in ([], ["--show-fix"]))
    assert "line 9" in plain.lower()
    assert "NumberToGuess and" not in plain
    assert "NumberToGuess and" in shown


def test_a_fault_is_found_in_a_skeleton_program(grader):
    text = edited(SARRUM, ('"G": 6', '"G": 5'))
    student = grader.student(grader.write("sarrum.py", text), fixes=True)
    (faulty,) = (each for each in student["questions"] if each["fixes"])
    fixed = grader.student(grader.write("fixed/sarrum.py", with_fixes(text, faulty["fixes"])))
    assert marks(fixed) == marks(grader.student(grader.write("right/sarrum.py", SARRUM)))


def test_a_function_is_fixed(grader):
    model = "def total(values):\n    result = 0\n    for each in values:\n        result += each\n"
    model += "    return result\n"
    grader.write("model/sums.py", model)
    grader("new", "p.toml", "--reference", "model/sums.py", "--call", "total([1, 2, 4])")
    answer = grader.write("ada/sums.py", edited(model, ("    return", "        return")))
    (question,) = grader.student(answer, "--paper", "p.toml", fixes=True)["questions"]
    assert with_fixes(answer.read_text(), question["fixes"]) == model


def test_a_missing_f_before_a_string_is_named(grader):
    model = 'side = int(input("Side: "))\narea = side * side\nprint(f"The area is {area}")\n'
    grader.write("model/area.py", model)
    grader("new", "p.toml", "--reference", "model/area.py", "--test", "3")
    answer = grader.write("ada/area.py", edited(model, ('f"The', '"The')))
    report = " ".join(grader("mark", answer, "--paper", "p.toml").stdout.split())
    assert "line 3" in report.lower()
    assert "an f before the string" in report
