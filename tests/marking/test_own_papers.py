"""Runs, chance and calls on a teacher's own paper, through the real command."""

import json

import pytest
from programs import edited, lost, points


def marked(grader, model, question, *answers, program="", skeleton=None):
    """Each answer's result on a paper that has one question, or several."""
    grader.write("paper/model.py", model)
    if skeleton:
        grader.write("paper/start.py", skeleton)
        program += '\nskeleton = "start.py"'
    grader.write(
        "paper/p.toml", f'[program.a]\nreference = "model.py"\n{program}\n[question.1]\n{question}'
    )
    for number, text in enumerate(answers):
        grader.write(f"class/{number}/a.py", text)
    return grader.result("class", "--class", "--paper", "paper/p.toml")["students"]


def running(watch, *runs, more=""):
    return (
        f"watch = {json.dumps(watch)}\n"
        f'points = [{{ id = "p", for = "Runs", runs = {json.dumps(runs)} }}{more}]'
    )


def test_the_input_can_end_and_be_read_in_any_way(grader):
    model = "t = 0\nwhile True:\n try: t += int(input())\n except EOFError: break\nprint('Sum', t)"
    whole, lines, swallows = marked(
        grader,
        model,
        running(["Sum {}"], "2 3 <EOF>", "7 1 4 <EOF>"),
        "import sys\nprint(sum(map(int, sys.stdin.read().split())))",
        "import sys\nprint('Total:', sum(int(line) for line in sys.stdin))",
        edited(model, ("EOFError: break", ": pass")),
    )
    assert (lost(whole), lost(lines), lost(swallows)) == (set(), set(), {"1.p"})


def test_a_run_can_have_a_command_line(grader):
    model = "import sys\nprint(int(sys.argv[1]) * int(input()))"
    right, wrong = marked(
        grader, model, running(["{}"], "3 <RUN> 5"), model, edited(model, ("*", "+"))
    )
    assert not lost(right)
    assert 'command line "3" and the input 5' in points(wrong)["1.p"]["reason"]


def test_the_same_questions_may_be_asked_in_another_order(grader):
    bill, people = 'b = float(input("The bill: "))\n', 'p = int(input("How many people? "))\n'
    right, wrong = marked(
        grader,
        bill + people + "print('Each', b / p)",
        running(["The bill", "How many people", "Each {}"], "30 3", "10 4"),
        'p = int(input("People: "))\nb = float(input("Bill total: "))\nprint(b / p)',
        people + bill + "print('Each', p / b)",
    )
    assert (lost(right), lost(wrong)) == (set(), {"1.p"})


DICE = "import random\na = random.randint(1, 6)\nprint('Rolled', a)\nprint('Score', a * 10)"


def test_a_wrong_range_costs_only_its_own_point_and_is_named(grader):
    question = (
        'watch = ["Rolled {}", "Score {}"]\n'
        'points = [{ id = "range", for = "Range", draws = true },'
        '{ id = "score", for = "Score", runs = [""], seed = [0, 1, 2, 3] }]'
    )
    short, shifted, same, paused = marked(
        grader,
        DICE,
        question,
        edited(DICE, ("randint", "randrange")),
        edited(DICE, ("1, 6", "0, 5")),
        edited(DICE, ("randint(1, 6)", "randrange(6) + 1")),
        "input('Press Enter to roll')\n" + DICE,
    )
    assert [lost(each) for each in (short, shifted, same, paused)] == [{"1.range"}] * 2 + [
        set()
    ] * 2
    assert "6 never comes up" in points(short)["1.range"]["reason"]
    assert points(short)["1.range"]["place"]["line"] == 2


def test_a_second_model_answer_is_accepted_too(grader):
    model = "n = int(input())\nprint('Fours' if n % 4 == 0 else 'Even' if n % 2 == 0 else 'Odd')"
    other = "n = int(input())\nprint('Odd' if n % 2 else 'Even')\nif n % 4 == 0: print('Fours')"
    grader.write("paper/other.py", other)
    question = running(["Fours", "Even", "Odd"], "8", "2", "3")
    assert lost(marked(grader, model, question, other)[0]) == {"1.p"}
    assert not lost(
        marked(grader, model, question, other, program='alternatives = ["other.py"]')[0]
    )


def test_everyone_with_the_same_doubtful_words_has_the_same_cause(grader):
    model = "print('Red wins' if int(input()) > 5 else 'Blue wins')"
    answer = edited(model, ("Red wins", "Bad luck Blue"), ("Blue wins", "Bad luck Red"))
    students = marked(
        grader, model, running(["Red wins", "Blue wins"], "9", "1"), answer, "#\n" + answer
    )
    (found,) = {(points(each)["1.p"]["outcome"], points(each)["1.p"]["cause"]) for each in students}
    assert (found[0], found[1].startswith("unsure:")) == ("review", True)


def test_a_crash_before_a_file_is_written_is_a_miss(grader):
    model = "n = input('Name')\nopen('a.txt', 'w').write(n)"
    question = (
        'watch = ["Name"]\npoints = [{ id = "p", for = "Saves", runs = ["Jo"], only = '
        '"prompts", files = ["a.txt"] }]'
    )
    (student,) = marked(grader, model, question, edited(model, ("write(n)", "write(1 / 0)")))
    assert "ZeroDivisionError" in points(student)["1.p"]["reason"]


def test_a_slow_run_has_the_whole_limit_after_an_endless_one(grader):
    answer = "n = int(input())\nwhile n == 0: pass\nfor _ in range(4_000_000): pass\nprint(n + 1)"
    question = running(["{}"], "0 0", more=', { id = "slow", for = "Slow", runs = ["4"] }')
    (student,) = marked(grader, "print(int(input()) + 1)", question, answer)
    assert lost(student) == {"1.p"}
    assert "limit of 1 s" in points(student)["1.p"]["reason"]


ORDERED = (
    "def ordered(xs):\n    out = []\n    for x in xs:\n"
    "        out.insert(sum(y < x for y in out), x)\n    return out\n"
)
CALLS = """points = [
  { id = "value", for = "Value", calls = ["ordered([3, 1, 2])", "ordered([])"] },
  { id = "type", for = "Type", call = "ordered([2, 1])", returns = "list" },
  { id = "means", for = "Means", forbids = ["sorted"], requires = ["a loop"] },
]"""


@pytest.mark.parametrize(
    ("answer", "losses", "reason"),
    [
        (edited(ORDERED, ("xs", "items")), set(), ""),
        ("ordered = lambda xs: sorted(xs)", {"1.means"}, "without sorted"),
        ("def ordered(xs):\n xs.sort()\n return xs", {"1.means"}, "use a loop"),
        (edited(ORDERED, ("return out", "return tuple(out)")), {"1.type"}, "gave a tuple, (1, 2)"),
        (edited(ORDERED, ("out = []", "out = [xs[0]][1:]")), {"1.value"}, "ordered([]) crashed"),
    ],
)
def test_a_call_can_require_a_type_and_a_means(grader, answer, losses, reason):
    (student,) = marked(grader, ORDERED, CALLS, answer)
    assert lost(student) == losses
    assert all(reason in points(student)[each]["reason"] for each in losses)


def test_a_call_does_not_depend_on_another_questions_answer(grader):
    skeleton = "def Size():\n    return 4\n"
    spare = "def Spare():\n    return Size() - 1\n"
    questions = (
        'changes = ["Size"]\npoints = [{ id = "p", for = "Size", call = "Size()" }]\n'
        '[question.2]\nchanges = ["Spare"]\n'
        'points = [{ id = "p", for = "Spare", call = "Spare()" }]'
    )
    model = edited(skeleton, ("4", "5")) + spare
    assert lost(marked(grader, model, questions, skeleton + spare, skeleton=skeleton)[0]) == {"1.p"}
