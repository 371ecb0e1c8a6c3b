"""Grouping lost marks by their cause, and shortening evidence without losing the difference."""

import random

from made_results import decided, evidence, point, question, result, student

from grader.model.result import ScreenLine
from grader.report.summary import abridged, absences, faults, last_exchanges, open_matters, reteach


def missed(id, cause="", out_of=1):
    return point(id, "missed", out_of, cause=cause)


def ids(fault):
    return [each.id for each in fault.points]


def test_points_with_one_cause_are_one_fault():
    found = faults(
        [question(missed("a", "loop", 2), missed("b"), missed("c", "loop"), missed("d"))]
    )
    assert [(ids(each), each.lost) for each in found] == [(["a", "c"], 3), (["b"], 1), (["d"], 1)]


def test_marks_that_are_earned_or_undecided_are_not_lost():
    assert faults([question(point("a"), point("b", "review"), point("c", "error"))]) == []


def test_marks_that_only_the_teacher_took_do_not_share_a_cause():
    points = [decided(id, 1, 2, was="earned", cause="none") for id in "ab"]
    points += [decided("c", 1, 2, was="missed", cause="loop"), missed("d", "loop")]
    assert [ids(each) for each in faults([question(*points)])] == [["a"], ["b"], ["c", "d"]]


def test_a_refused_referral_is_retaught_only_with_the_teachers_comment():
    silent, spoken = (decided("a", 0, 1, comment, cause="unsure: x") for comment in ("", "No"))
    assert reteach(result(student("Ada", question(silent)))) == []
    assert len(reteach(result(student("Ada", question(spoken))))) == 1


def test_the_commonest_mistake_comes_first_and_then_the_costliest():
    marked = result(
        student("Ada", question(missed("a", "cheap"), missed("b", "dear", 5), missed("c", "both"))),
        student("Ben", question(point("a"), point("b", out_of=5), missed("c", "both"))),
    )
    mistakes = reteach(marked)
    assert [each.example.first.cause for each in mistakes] == ["both", "dear", "cheap"]
    assert [each.name for each in mistakes[0].students] == ["Ada", "Ben"]
    assert mistakes[0].question == "Question 8: Guessing game"


def test_one_cause_in_several_questions_is_one_mistake():
    questions = (question(missed(number, "syntax"), number=number) for number in ("9", "10"))
    (mistake,) = reteach(result(student("Ada", *questions)))
    assert (mistake.question, len(mistake.students), mistake.lost) == ("Questions 9 and 10", 1, 2)


def test_a_question_left_out_is_an_absence_and_no_mistake():
    marked = result(student("Ada", question(missed("a"), status="not submitted")))
    assert reteach(marked) == []
    assert [(each.status, len(each.students)) for each in absences(marked)] == [
        ("not submitted", 1)
    ]


def test_the_mistakes_account_for_every_lost_mark():
    chance = random.Random(1)

    def answer(number):
        outcomes = enumerate(chance.choices(["earned", "missed", "review"], k=6))
        points = (
            point(f"{number}.{at}", outcome, 2, cause=chance.choice(["", "x", "y"]))
            for at, outcome in outcomes
        )
        return question(*points, number=number)

    students = [student(f"S{at}", answer("1"), answer("2")) for at in range(40)]
    lost = sum(each.out_of - each.marks - each.to_review for each in students)
    assert sum(mistake.lost for mistake in reteach(result(*students))) == lost


def test_every_open_matter_is_named():
    points = point("a", "review", 2), point("b", "error"), decided("c", 1, 1, stale=True)
    assert open_matters(student("Ada", question(*points), doubt="Whose?")) == [
        "2 marks to review",
        "the grader failed on 1 point",
        "1 decision to look at again",
        "check that this is the right work",
    ]
    assert open_matters(student("Ben", question(decided("c", 0, 1)))) == []


def test_a_long_dialogue_keeps_its_end():
    dialogue = evidence(20).dialogue
    remark, *kept = last_exchanges(dialogue)
    assert remark.actual[0].text == "[14 earlier turns not shown]"
    assert tuple(kept) == dialogue[-6:]
    assert last_exchanges(dialogue[-7:]) == dialogue[-7:]


def test_abridging_never_cuts_away_the_difference():
    chance = random.Random(2)
    for _ in range(200):
        lines = [ScreenLine("x")] * chance.randrange(1, 300)
        before, after = chance.randrange(3000), chance.randrange(3000)
        lines[chance.randrange(len(lines))] = ScreenLine(
            "a" * before + "HERE" + "b" * after, differs=(before, before + 4)
        )
        shown = abridged(lines, 30)
        (line,) = (each for each in shown if each.differs)
        assert line.text[slice(*line.differs)] == "HERE"
        assert len(shown) <= 32
        assert len(line.text) <= 800
        hidden = [int(each.text[1:].split()[0]) - 1 for each in shown if each.remark]
        assert len(shown) + sum(hidden) == len(lines)
