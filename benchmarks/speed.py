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


def make_class(folder: Path, size: int) -> list[Path]:
    """No two programs are the same, in their text or in their code."""
    chance = random.Random(size)
    students = [folder / f"student{number:04}" for number in range(size)]
    for number, student in enumerate(students):
        text = MODEL.replace(*chance.choice(LOOKS)).replace(*chance.choice(SLIPS))
        student.mkdir(parents=True)
        (student / "guess.py").write_text(f"Candidate = {number}\n{text}", encoding="utf-8")
    return students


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
    options = parser.parse_args()
    grader, check50 = (shutil.which(each) for each in (options.grader, options.check50))
    if not (grader and check50):
        parser.error("install grader and check50==3.5.0, or say where they are")
    # A real python3 comes first, so that check50 does not pay for a version manager's shim.
    os.environ["PATH"] = f"{Path(check50).parent}{os.pathsep}{os.environ['PATH']}"

    def ours(path: Path) -> None:
        subprocess.run([grader, "mark", str(path)], stdout=subprocess.DEVNULL, check=True)

    def theirs(folder: Path) -> bool:
        # Without --dev, check50 uploads the work.
        command = [check50, "--dev", str(ROOT / "benchmarks" / "checks"), "-o", "json"]
        done = subprocess.run(command, cwd=folder, capture_output=True, check=False)
        return all(each["passed"] for each in json.loads(done.stdout)["results"])

    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(CORES) as pool:
        folder = Path(scratch)
        ada = Path(shutil.copytree(ROOT / "student_submissions/comp1-2017/ada", folder / "ada"))
        assert theirs(ada), "check50 must pass a right answer"
        ours(ada)
        one = seconds(lambda: theirs(ada), 15)
        rows = [
            ("One file, Question 8", seconds(lambda: ours(ada / "guess.py"), 15), one),
            ("One student, five questions", seconds(lambda: ours(ada), 15), one),
        ]
        # A wrong answer makes check50 wait for a time-out, so it is given only right ones.
        right = [shutil.copytree(ada, folder / f"right{number}") for number in range(200)]
        for number, student in enumerate(right):
            (student / "guess.py").write_text(f"Candidate = {number}\n{MODEL}", encoding="utf-8")
        make_class(folder / "200", 200)
        rows.append(
            (
                "A class of 200, Question 8",
                seconds(lambda: ours(folder / "200"), 3),
                seconds(lambda: list(pool.map(theirs, right)), 1),
            )
        )
        print(f"{CORES} cores\n{'':30}{'grader':>9}{'check50':>9}{'ratio':>7}")
        for work, our_time, their_time in rows:
            print(f"{work:30}{our_time:8.2f}s{their_time:8.2f}s{their_time / our_time:7.1f}")
        for size in (300, 3000):
            make_class(folder / str(size), size)
            taken, peak = watched([grader, "mark", str(folder / str(size))])
            print(f"{f'A class of {size:,}':30}{taken:8.2f}s{peak:7.0f} MB")


if __name__ == "__main__":
    main()
