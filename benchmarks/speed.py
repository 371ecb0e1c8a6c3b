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

PARTS = ("one", "classes", "memory", "drafting")
CLASS_SIZE, LARGE_CLASSES = 200, (300, 3000)
SARRUM_TESTS = ("Y 12 11 G", "Y 12 11 Z N", "N 17 16 12 13", "Y 81 83 21 31 13 23 31 32 83 86")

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


def report(work: str, ours: float, more: str = "") -> None:
    print(f"{work:34}{ours:8.2f}s{more}", flush=True)


class Benchmark:
    """Each public method is one part."""

    def __init__(self, grader: str, check50: str, folder: Path) -> None:
        self._grader, self._check50, self._folder = grader, check50, folder
        self._ada = folder / "ada"
        shutil.copytree(ROOT / "student_submissions" / "comp1-2017" / "ada", self._ada)
        assert self._theirs(self._ada), "check50 must pass a right answer"
        for path in (self._ada, self._ada / "guess.py"):  # which records the keys
            self._ours("mark", path)

    def one(self) -> None:
        theirs = seconds(lambda: self._theirs(self._ada), 15)
        self._compare("One file, Question 8", self._ada / "guess.py", 15, theirs)
        self._compare("One student, five questions", self._ada, 15, theirs)

    def classes(self) -> None:
        # A wrong answer makes check50 wait for a time-out, so it is given only the model's words.
        plain = make_class(self._folder / "plain", CLASS_SIZE, LOOKS[:1], SLIPS[:1])
        with ThreadPoolExecutor(CORES) as pool:
            theirs = seconds(lambda: list(pool.map(self._theirs, plain.iterdir())), 1)
        for name, slips in (("right answers", SLIPS[:1]), ("half with a slip", SLIPS)):
            students = make_class(self._folder / name, CLASS_SIZE, LOOKS, slips)
            self._compare(f"{CLASS_SIZE}, {name}", students, 3, theirs)

    def memory(self) -> None:
        for size in LARGE_CLASSES:
            students = make_class(self._folder / str(size), size, LOOKS, SLIPS)
            taken, peak = watched([self._grader, "mark", str(students)])
            report(f"{size:,}, half with a slip", taken, f"{peak:7.0f} MB")

    def drafting(self) -> None:
        game = ROOT / "reference" / "comp1-2017"
        tests = [word for test in SARRUM_TESTS for word in ("--test", test)]
        skeleton = "--skeleton", game / "sarrum_skeleton.py"
        self._draft("an A-level skeleton", game / "sarrum.py", *skeleton, *tests)
        model = self._folder / "branches.py"
        model.write_text(many_branches(100), encoding="utf-8")
        self._draft("100 branches", model, "--test", 3)

    def _draft(self, name: str, model: Path, *options: object) -> None:
        paper = self._folder / f"{model.stem}.toml"
        drafting = seconds(lambda: self._ours("new", paper, "--reference", model, *options), 1)
        report(f"new, {name}", drafting)
        report(f"verify, {name}", seconds(lambda: self._ours("verify", paper), 1))

    def _compare(self, work: str, path: Path, repeats: int, theirs: float) -> None:
        ours = seconds(lambda: self._ours("mark", path), repeats)
        report(work, ours, f"{theirs:8.2f}s{theirs / ours:7.1f}")

    def _ours(self, *arguments: object) -> None:
        subprocess.run([self._grader, *map(str, arguments)], capture_output=True, check=True)

    def _theirs(self, folder: Path) -> bool:
        # Without --dev, check50 uploads the work.
        command = [self._check50, "--dev", str(ROOT / "benchmarks" / "checks"), "-o", "json"]
        done = subprocess.run(command, cwd=folder, capture_output=True, check=False)
        return all(each["passed"] for each in json.loads(done.stdout)["results"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--grader", default="grader", help="the grader command")
    parser.add_argument("--check50", default="check50", help="the check50 command")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, help="the parts to run")
    options = parser.parse_args()
    grader, check50 = (shutil.which(each) for each in (options.grader, options.check50))
    if not (grader and check50):
        parser.error("install grader and check50==3.5.0, or say where they are")
    grader, check50 = os.path.abspath(grader), os.path.abspath(check50)
    # A real python3 comes first, so that check50 does not pay for a version manager's shim.
    os.environ["PATH"] = f"{Path(check50).parent}{os.pathsep}{os.environ['PATH']}"
    # pip compiled check50. Without this, a clone of the grader would be compiled at every start.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["GRADER_CACHE"] = str(Path(scratch, "cache"))
        benchmark = Benchmark(grader, check50, Path(scratch))
        print(f"{CORES} cores\n{'':34}{'grader':>9}{'check50':>9}{'ratio':>7}")
        for part in options.only:
            getattr(benchmark, part)()


if __name__ == "__main__":
    main()
