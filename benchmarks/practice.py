"""Times the practice page in Chromium. See docs/speed.md."""

import argparse
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

ROOT = Path(__file__).resolve().parent.parent
PAPER = "comp1-2017"
GUESS = (ROOT / "reference" / PAPER / "guess.py").read_text(encoding="utf-8")
SARRUM = (ROOT / "reference" / PAPER / "sarrum.py").read_text(encoding="utf-8")
#: What it is, its file, its text and how often to mark it.
ANSWERS = [
    ("A right answer, first marking", "guess.py", GUESS, 1),
    ("A right answer", "guess.py", GUESS, 5),
    ("A wrong comparison", "guess.py", GUESS.replace("< 3", "<= 3"), 5),
    ("A missing colon", "guess.py", GUESS.replace("else:", "else"), 5),
    ("Five right answers on a skeleton", "sarrum.py", SARRUM, 3),
    ("An endless loop", "guess.py", "while True:\n    pass\n", 1),
]


def seconds_to_mark(page: Page) -> tuple[float, float]:
    """Until the marks are shown, and until the search for a fix is over too."""
    began = time.perf_counter()
    page.click("#mark")
    page.wait_for_function("() => /out of/.test(document.getElementById('status').textContent)")
    marked = time.perf_counter()
    page.wait_for_function("() => document.getElementById('stop').disabled")
    return marked - began, time.perf_counter() - began


def measure(page: Page, address: str) -> None:
    page.set_default_timeout(300_000)
    page.on("dialog", lambda dialog: dialog.accept())
    began = time.perf_counter()
    page.goto(address)
    page.wait_for_selector("#status:text('Ready')")
    print(f"Loading from disk: {time.perf_counter() - began:.1f} s")
    for label, name, text, times in ANSWERS:
        file = {"name": name, "mimeType": "text/plain", "buffer": text.encode()}
        page.set_input_files("#chooser", file)  # type: ignore[arg-type]
        page.wait_for_timeout(500)
        timings = zip(*(seconds_to_mark(page) for _ in range(times)), strict=True)
        marks, fix = map(statistics.median, timings)
        print(f"{label}: marks in {marks:.1f} s, all in {fix:.1f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pyodide", help="a folder that holds the pinned Pyodide")
    pyodide = parser.parse_args().pyodide
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        start = [sys.executable, "-m", "grader", "start", PAPER, folder, "--pyodide-from", pyodide]
        subprocess.run(start, check=True, stdout=subprocess.DEVNULL)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        measure(browser.new_page(), Path(folder, "practice.html").as_uri())


if __name__ == "__main__":
    main()
