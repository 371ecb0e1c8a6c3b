"""Times grader and check50 side by side. Linux only. See docs/speed.md."""

import argparse
import json
import os
import random
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CORES = len(os.sched_getaffinity(0))
MODEL = (ROOT / "reference" / "comp1-2017" / "guess.py").read_text(encoding="utf-8")

Swap = tuple[str, str]

# Each student has one of each list. Half of the slips are no slip at all.
LOOKS = [
    ("", ""),
    ("NumberToGuess = 0", 'print("Welcome to the game")\nNumberToGuess = 0'),
    ("Player Two have a guess: ", "player two have a guess "),
    ("Player One enter a number: ", "Player 1, choose a number: "),
    ("GuessCount += 1", 'GuessCount += 1\n    print("Guesses used:", GuessCount)'),
]
SLIPS = [
    *[("", "")] * 5,
    ("GuessCount < 3", "GuessCount <= 3"),
    ("NumberToGuess < 1", "NumberToGuess <= 1"),
    ("while NumberToGuess", "if NumberToGuess"),
    ("if Guess == NumberToGuess", "if GuessCount < 3"),
    ('print("Player One wins")', 'Print("Player One wins")'),
]


def make_class(folder: Path, size: int, looks: list[Swap], slips: list[Swap]) -> Path:
    """No two programs are the same, in their text or in their code."""
    chance = random.Random(size)
    for number in range(size):
        text = MODEL.replace(*chance.choice(looks)).replace(*slips[number % len(slips)])
        (student := folder / f"student{number:04}").mkdir(parents=True)
        (student / "guess.py").write_text(f"Candidate = {number}\n{text}", encoding="utf-8")
    return folder


def many_branches(count: int) -> str:
    lines = ['code = int(input("Code: "))']
    for at in range(count - 1):
        name = "".join(chr(ord("a") + int(digit)) * 3 for digit in f"{at:02}")
        lines += [f"{'elif' if at else 'if'} code == {at + 1}:", f'    print("Item {name}")']
    return "\n".join([*lines, "else:", '    print("Unknown")', ""])


def seconds(action: Callable[[], object], repeats: int) -> float:
    """The median."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def memory_mb(pid: int) -> float:
    """Of a process and all below it, with shared pages counted once."""
    try:
        rollup = Path(f"/proc/{pid}/smaps_rollup").read_text()
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    except OSError:
        return 0
    own = sum(int(line.split()[1]) for line in rollup.splitlines() if line.startswith("Pss:"))
    return own / 1000 + sum(memory_mb(int(child)) for child in children)


def watched(command: list[str]) -> tuple[float, float]:
    """Its time, and its greatest memory."""
    start, peak = time.perf_counter(), 0.0
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    while process.poll() is None:
        peak = max(peak, memory_mb(process.pid))
        time.sleep(0.1)
    assert process.returncode == 0
    return time.perf_counter() - start, peak


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--grader", default="grader", help="the grader command")
    parser.add_argument("--check50", default="check50", help="the check50 command")
    parser.add_argument("--short", action="store_true", help="time only a single student")
    options = parser.parse_args()
    grader, check50 = (shutil.which(each) for each in (options.grader, options.check50))
    if not (grader and check50):
        parser.error("install grader and check50==3.5.0, or say where they are")
    # A real python3 comes first, so that check50 does not pay for a version manager's shim.
    os.environ["PATH"] = f"{Path(check50).parent}{os.pathsep}{os.environ['PATH']}"

    def ours(*arguments: object) -> None:
        subprocess.run([grader, *map(str, arguments)], capture_output=True, check=True)

    def theirs(folder: Path) -> bool:
        # Without --dev, check50 uploads the work.
        command = [check50, "--dev", str(ROOT / "benchmarks" / "checks"), "-o", "json"]
        done = subprocess.run(command, cwd=folder, capture_output=True, check=False)
        return all(each["passed"] for each in json.loads(done.stdout)["results"])

    def compare(work: str, path: Path, repeats: int, their_time: float) -> None:
        our_time = seconds(lambda: ours("mark", path), repeats)
        print(
            f"{work:34}{our_time:8.2f}s{their_time:8.2f}s{their_time / our_time:7.1f}", flush=True
        )

    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(CORES) as pool:
        folder = Path(scratch)
        os.environ["GRADER_CACHE"] = str(folder / "cache")
        ada = Path(shutil.copytree(ROOT / "student_submissions/comp1-2017/ada", folder / "ada"))
        assert theirs(ada), "check50 must pass a right answer"
        ours("mark", ada)
        print(f"{CORES} cores\n{'':34}{'grader':>9}{'check50':>9}{'ratio':>7}")
        one = seconds(lambda: theirs(ada), 15)
        compare("One file, Question 8", ada / "guess.py", 15, one)
        compare("One student, five questions", ada, 15, one)
        if options.short:
            return
        # A wrong answer makes check50 wait for a time-out, so it is given only the model's words.
        plain = make_class(folder / "plain", 200, LOOKS[:1], SLIPS[:1])
        many = seconds(lambda: list(pool.map(theirs, plain.iterdir())), 1)
        compare("200 right answers", make_class(folder / "right", 200, LOOKS, SLIPS[:1]), 3, many)
        compare("200, half with a slip", make_class(folder / "mixed", 200, LOOKS, SLIPS), 3, many)
        for size in (300, 3000):
            students = make_class(folder / str(size), size, LOOKS, SLIPS)
            taken, peak = watched([grader, "mark", str(students)])
            print(f"{f'{size:,}, half with a slip':34}{taken:8.2f}s{peak:7.0f} MB", flush=True)
        model, paper = folder / "model.py", folder / "branches.toml"
        model.write_text(many_branches(100), encoding="utf-8")
        drafting = seconds(lambda: ours("new", paper, "--reference", model, "--test", 3), 1)
        print(f"{'new, 100 branches':34}{drafting:8.2f}s")
        print(f"{'verify, 100 branches':34}{seconds(lambda: ours('verify', paper), 1):8.2f}s")


if __name__ == "__main__":
    main()
