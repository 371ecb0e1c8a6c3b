"""Builders of results for the tests of reports. Every student is invented."""

import re

import msgspec

from grader.model.result import (
    Decision,
    Evidence,
    Exchange,
    Fix,
    Mistake,
    Place,
    PointResult,
    QuestionResult,
    Result,
    ScreenLine,
    StudentResult,
)
from grader.report.folder import open_folder
from grader.results.students.register import REGISTER_FILE


def point(id="p", outcome="earned", out_of=1, **fields):
    defaults = {"item": "21", "for_": f"Point {id}", "marks": out_of if outcome == "earned" else 0}
    return PointResult(id=id, outcome=outcome, out_of=out_of, **defaults | fields)


def decided(id, marks, out_of, comment="", was="review", stale=False, **fields):
    """A point that the teacher has marked."""
    decision = Decision(marks, comment, was, stale)
    outcome = "earned" if marks == out_of else "missed"
    return point(id, outcome, out_of, marks=marks, decision=decision, **fields)


def mistake(line, kind, new, **fields):
    """A line of g.py, and what to put in its place."""
    defaults = {
        "says": f"Look at the {kind}.",
        "cause": kind,
        "edits": (Fix("g.py", line, 1, new),),
    }
    return Mistake(place=Place("g.py", line, f"old_{line}"), kind=kind, **defaults | fields)


def charge(slip, number=1, question="8"):
    """What a mended slip costs."""
    fields = {"for_": f"A slip: {slip.kind}", "item": "", "cause": slip.cause, "charge": True}
    return point(f"{question}:slip-{number}", "missed", 0, marks=-1, **fields)


def question(*points, number="8", status="attempted", **fields):
    return QuestionResult(
        question=number,
        status=status,
        marks=sum(each.marks for each in points),
        out_of=sum(each.out_of for each in points),
        to_review=sum(each.out_of for each in points if each.outcome == "review"),
        points=points,
        **{"title": "Guessing game"} | fields,
    )


def student(name, *questions, **fields):
    return StudentResult(
        name=name,
        marks=sum(each.marks for each in questions),
        out_of=sum(each.out_of for each in questions),
        to_review=sum(each.to_review for each in questions),
        questions=questions,
        **{"key": re.sub(r"\W+", "-", name.lower())} | fields,
    )


def scoring(name, marks, out_of=15, **fields):
    """A student with a final mark."""
    points = point("won", out_of=marks), point("lost", "missed", out_of - marks)
    return student(name, question(*points), **fields)


def result(*students, **fields):
    return Result(
        paper="comp1-2017", title="COMP1 2017", is_class=True, students=students, **fields
    )


def save(folder, *students):
    """A results folder that holds these verdicts, in place of any before. Decisions stay."""
    folder.mkdir(exist_ok=True)
    (folder / REGISTER_FILE).unlink(missing_ok=True)
    (folder / "results.json").write_bytes(msgspec.json.encode(result(*students)))
    return open_folder(folder)


def evidence(turns=1, **fields):
    """A run whose last turn names the wrong winner."""
    agreed = [(ScreenLine(f"Guess {turn}: ", typed=str(turn)),) for turn in range(1, turns)]
    last = Exchange(
        (ScreenLine("Player One wins", differs=(7, 10)), ScreenLine("it ended", remark=True)),
        (ScreenLine("Player Two wins", differs=(7, 10)),),
    )
    dialogue = (*(Exchange(lines, lines) for lines in agreed), last)
    return Evidence(tuple(str(turn) for turn in range(1, turns)), dialogue, **fields)
