"""Counts the buggy functions in Refactory's data that get a fix. See docs/fixes.md."""

import argparse
import json
import random
import subprocess
import sys
import tempfile
import time
import zipfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import tomlkit

MONTHS = ["January", "February", "March", "May", "June"]


def unseen_calls(question: int) -> Iterator[str]:
    """Calls that the task allows, and that the search for a fix knows nothing of."""
    chance = random.Random(question)
    for _ in range(150):
        numbers = [chance.randint(-4, 9) for _ in range(chance.randint(0, 7))]
        dates = [(chance.choice(MONTHS), str(chance.randint(3, 8))) for _ in range(7)]
        dates = tuple(dict.fromkeys(dates[chance.randint(0, 5) :]))
        if question == 1:
            ordered = chance.choice([list, tuple])(sorted(set(numbers)))
            yield f"search({chance.randint(-5, 10)}, {ordered})"
        elif question == 2:
            yield f"unique_day('{chance.randint(3, 8)}', {dates})"
            yield f"unique_month('{chance.choice(MONTHS)}', {dates})"
            yield f"contains_unique_day('{chance.choice(MONTHS)}', {dates})"
        else:
            yield f"remove_extras({numbers})"


def write_paper(path: Path, tests: list[list[str]], helpers: str, mistake_cost: int = 0) -> Path:
    points = [
        {"id": f"t{at}", "for": f"Test {at}", "marks": 1, "calls": calls}
        for at, calls in enumerate(tests, start=1)
    ]
    paper = {
        "format": 3,
        "title": path.stem,
        "program": {"answer": {"reference": "reference.py", "helpers": helpers}},
        "question": {"1": {"program": "answer", "mistake_cost": mistake_cost, "points": points}},
    }
    path.write_text(tomlkit.dumps(paper), encoding="utf-8")
    return path


def marked(texts: dict[str, str], paper: Path, *options: str) -> dict[str, dict[str, Any]]:
    folder = paper.with_suffix("")
    for name, text in texts.items():
        (folder / name).mkdir(parents=True)
        (folder / name / "answer.py").write_text(text, encoding="utf-8")
    command = [sys.executable, "-m", "grader", "mark", folder, "--class", "--paper", paper]
    done = subprocess.run([*command, "--format", "json", *options], capture_output=True, check=True)
    return {each["name"]: each["questions"][0] for each in json.loads(done.stdout)["students"]}


def with_fixes(text: str, fixes: list[dict[str, Any]]) -> str:
    lines = [f"{line}\n" for line in text.split("\n")]
    for fix in sorted(fixes, key=lambda each: -each["line"]):
        lines[fix["line"] - 1 : fix["line"] - 1 + fix["count"]] = [fix["text"]]
    return "".join(lines)


def is_right(question: dict[str, Any]) -> bool:
    return bool(question["marks"] == question["out_of"])


def measured(
    data: zipfile.ZipFile, question: int, every: slice, mistake_cost: int, folder: Path
) -> Counter[str]:
    def files(start: str) -> dict[str, str]:
        names = sorted(
            n for n in data.namelist() if n.startswith(f"data/question_{question}/{start}")
        )
        return {Path(n).stem: data.read(n).decode().replace("\r\n", "\n") for n in names}

    folder.mkdir(parents=True)
    given = "".join(files("code/global.py").values())
    (folder / "reference.py").write_text(given + "\n" + files("code/reference/ref")["reference"])
    tests = [[each.strip()] for each in files("ans/input").values()]
    buggy = dict(list(files("code/wrong/wrong").items())[every])
    texts = {name: f"{text}\n{given}" for name, text in buggy.items()}
    start = time.perf_counter()
    results = marked(texts, write_paper(folder / "given.toml", tests, given, mistake_cost))
    seconds = time.perf_counter() - start
    (folder / "results.json").write_text(json.dumps(results))
    fixed = {n: with_fixes(texts[n], each["fixes"]) for n, each in results.items() if each["fixes"]}
    strict = write_paper(folder / "unseen.toml", [*tests, list(unseen_calls(question))], given)
    checked = marked(fixed, strict, "--no-fixes")
    (folder / "unsound.txt").write_text(" ".join(n for n in fixed if not is_right(checked[n])))
    return Counter(
        buggy=len(buggy),
        fixed=len(fixed),
        sound=sum(map(is_right, checked.values())),
        seconds=round(seconds),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=zipfile.ZipFile, help="data.zip, from githubhuyang/refactory")
    parser.add_argument("--every", type=int, default=1, help="take one function in so many")
    parser.add_argument("--first", type=int, default=0, help="starting from this one")
    parser.add_argument("--mistake-cost", type=int, default=1, help="as in a draft; 0 is none")
    parser.add_argument("--keep", type=Path, help="a new folder, for the papers and results")
    options = parser.parse_args()
    total, every = Counter[str](), slice(options.first, None, options.every)
    with tempfile.TemporaryDirectory() as scratch:
        for question in (1, 2, 3):
            folder = (options.keep or Path(scratch)) / str(question)
            found = measured(options.data, question, every, options.mistake_cost, folder)
            print(f"Question {question}:", dict(found), flush=True)
            total += found
    print("In all:", dict(total))
    print(f"{total['sound'] / total['buggy']:.0%} get a fix that passes the unseen calls too.")


if __name__ == "__main__":
    main()
