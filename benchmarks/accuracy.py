"""Marks the answers in answers.zip, and lists each mark that is outside its labelled range.

The answers are model-written, their students invented, and the ranges model-labelled.
"""

import json
import tempfile
import zipfile
from collections import Counter
from pathlib import Path

import grader

PAPERS = {
    "guess": "comp1-2017",
    "sarrum": "comp1-2017",
    "match": "comp1-2010",
    "noughts": "comp1-2010",
}
WRITTEN = {"13.written"}


def judge(folder: Path) -> Counter[str]:
    labels = json.loads((folder / "labels.json").read_text(encoding="utf-8"))
    tally = Counter(programs=len(labels))
    for program, paper in PAPERS.items():
        for student in grader.mark(folder / program, paper=paper).students:
            label = labels[f"{program}/{student.name}.py"]
            for question in student.questions:
                least, most = label["expect"][question.question]
                waiting = {point.id for point in question.points if point.outcome == "review"}
                verdict = "in range" if least <= question.marks <= most else "out of range"
                verdict = "to the teacher" if waiting - WRITTEN else verdict
                tally[verdict] += 1
                if verdict != "in range":
                    where = f"{program}/{student.name}, question {question.question}"
                    print(f"  {verdict}: {where}: {question.marks}, labelled {least} to {most}")
    return tally


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        with zipfile.ZipFile(Path(__file__).with_name("answers.zip")) as answers:
            answers.extractall(scratch)
        for folder in sorted(Path(scratch).iterdir()):
            print(f"{folder.name}: {dict(judge(folder))}")


if __name__ == "__main__":
    main()
