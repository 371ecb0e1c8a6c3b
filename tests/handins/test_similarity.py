"""Copies are found however they are disguised, and what a class has in common accuses nobody."""

import json
import random

import pytest
from disguises import disguised
from made_handins import GUESS, SKELETON

from grader.handins import similarity
from grader.handins.similarity import compare


def own_work(seed, subroutines=3):
    chance = random.Random(seed)

    def statement():
        a, b, c = chance.choices("xyz", k=3)
        return f"    {a} = {b} {chance.choice('+-*')} {chance.randrange(10**6)} + {c}\n"

    return "".join(
        f"def part{number}(x, y, z):\n{''.join(statement() for _ in range(5))}\n"
        for number in range(subroutines)
    )


def class_of(size, start=""):
    return {f"s{number:04}": start + own_work(number) for number in range(size)}


def listed(texts, skeletons=()):
    return [pair.students for pair in compare(texts, skeletons).pairs]


@pytest.mark.parametrize("seed", range(10))
def test_a_disguised_copy_is_the_only_pair(seed):
    texts = class_of(8, SKELETON)
    texts["copier"] = disguised(texts["s0003"], random.Random(seed))
    [pair] = compare(texts).pairs
    assert (pair.students, pair.share) == (("copier", "s0003"), 1)


def test_the_lines_on_each_side_are_those_that_are_shared():
    texts = class_of(6) | {"ada": own_work(50, 2), "ben": f"# mine\n\n{GUESS}{own_work(50, 2)}"}
    [pair] = compare(texts).pairs
    before = 2 + GUESS.count("\n")
    assert pair.lines[0] == ((1, 6), (8, 13))
    assert pair.lines[1] == ((before + 1, before + 6), (before + 8, before + 13))


def test_the_most_alike_come_first_whatever_the_order_of_the_class():
    texts = class_of(9) | {"a": own_work(1).replace("+", "%", 1), "z": own_work(2)}
    assert listed(texts) == [("s0002", "z"), ("a", "s0001")]
    assert compare(dict(reversed(texts.items()))) == compare(texts)


def test_a_skeleton_that_only_two_kept_is_not_theirs():
    texts = class_of(8) | {"ada": SKELETON, "ben": SKELETON}
    assert listed(texts) == [("ada", "ben")]
    assert compare(texts, [SKELETON]) == similarity.Similarities([], ["ada", "ben"])


@pytest.mark.parametrize("size", [2, 3, 30])
def test_a_skeleton_that_the_paper_does_not_know_is_left_out(size):
    assert listed(class_of(size, SKELETON)) == []


def test_short_programs_are_too_little_to_tell():
    short = "age = int(input())\nif age > 17:\n    print('Adult')\n"
    found = compare(class_of(8) | {"ada": short, "ben": short, "cy": "", "di": "def ('"})
    assert found == similarity.Similarities([], ["ada", "ben", "cy", "di"])


def test_only_pairs_that_share_something_rare_are_compared(monkeypatch):
    compared, alike = [], similarity._alike
    monkeypatch.setattr(similarity, "_alike", lambda *it: compared.append(it[:2]) or alike(*it))
    assert listed(class_of(500, GUESS) | {"z": own_work(7)}) == compared == [("s0007", "z")]


def test_a_late_copy_is_shown_to_the_teacher_alone(grader):
    hostile = "def tag():\n    return '<script>alert(1)</script>'\n"
    for name, text in class_of(4).items():
        grader.write(f"class/{name}/guess.py", f"{hostile * (name == 's0001')}{text}{GUESS}")
    grader.write("class/short/guess.py", GUESS)
    assert grader.result("class", "--out", "out")["similar"] == []
    out = grader.folder / "out"
    assert not (out / "similar.html").exists()
    assert "Too little code of their own" in (out / "index.html").read_text("utf-8")

    original = (grader.folder / "class/s0001/guess.py").read_text()
    grader.write("late/guess.py", original.replace("part", "step"))
    marked = grader.result("late", "--out", "out")
    assert [pair["students"] for pair in marked["similar"]] == [["late", "s0001"]]
    assert json.loads((out / "results.json").read_bytes())["similar"] == marked["similar"]
    assert marked["students"][0]["marks"] == 15
    page = (out / "similar.html").read_text("utf-8")
    assert all(part in page for part in ("def step0", "def part0", "&lt;script&gt;"))
    assert "<script>" not in page
    assert 'href="similar.html"' in (out / "index.html").read_text("utf-8")
    assert "s0001" not in (out / "students/late.html").read_text("utf-8")

    grader("review", "out", "--student", "late", "--remove")
    assert not (out / "similar.html").exists()
