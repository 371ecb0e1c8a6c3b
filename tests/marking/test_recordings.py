"""Our skeletons show the same screens as the exam board's own programs."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).resolve().parents[2]
RECORDINGS = REPOSITORY.parent / "shared" / "recordings"
SKELETONS = {
    "sarrum": REPOSITORY / "reference" / "comp1-2017" / "sarrum_skeleton.py",
    "noughts": REPOSITORY / "reference" / "comp1-2010" / "noughts_skeleton.py",
}

# Independent of the grader's own runner, so that a fault there cannot hide one here.
WRAPPER = """
import builtins, random, runpy, sys

def echoing_input(prompt=""):
    print(prompt, end="")
    line = sys.stdin.readline()
    if not line:
        sys.exit("waiting")
    print(line, end="")
    return line.removesuffix("\\n")

skeleton, starts = sys.argv[1:]
builtins.input = echoing_input
random.randint = lambda low, high: "XO".index(starts)
try:
    runpy.run_path(skeleton, run_name="__main__")
except Exception as error:
    sys.exit("crash:" + type(error).__name__)
sys.exit("exit")
"""


@pytest.mark.skipif(not RECORDINGS.is_dir(), reason="the recordings are not distributed")
@pytest.mark.parametrize(
    "path", sorted(RECORDINGS.glob("*/*.json")), ids=lambda path: f"{path.parent.name}-{path.stem}"
)
def test_skeleton_reproduces_recording(path):
    recording = json.loads(path.read_text(encoding="utf-8"))
    skeleton = SKELETONS[path.parent.name]

    run = subprocess.run(
        [sys.executable, "-I", "-S", "-c", WRAPPER, skeleton, recording.get("starts", "X")],
        input="".join(f"{line}\n" for line in recording["inputs"]),
        capture_output=True,
        encoding="utf-8",
        timeout=60,
    )

    assert run.stdout == recording["screen"]
    assert run.stderr.strip() == recording["ends"]
