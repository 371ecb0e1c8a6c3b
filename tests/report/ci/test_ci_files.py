"""The generated CI files, and their commands run in folders laid out as each service would."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path
from xml.etree import ElementTree

import pytest
import yaml
from course import HELD_BACK, MODEL, RIGHT, Course

from grader.model.errors import GraderError
from grader.report.ci.starters import SERVICES, ci_files

URL = "https://example.org/school/grader.git"
WHEEL = "exam_grader-1.0.0-py3-none-any.whl"
WORKFLOW = ".github/workflows/grader.yml"
ANSWERS = Path(__file__).parents[2] / "cases" / "guess"
SCRIPTS = Path(sysconfig.get_path("scripts"))

needs_bash = pytest.mark.skipif(
    sys.platform == "win32" or not shutil.which("bash"), reason="The services run Bash."
)
red_and_green = pytest.mark.parametrize(
    ("answer", "right"), [("wrong_four_guesses.py", False), ("right_plain.py", True)]
)


def steps(service, paper="comp1-2017", source=URL):
    """The install command, and then the marking commands."""
    files = ci_files(service, paper, source)
    if service == "github":
        job = yaml.safe_load(files[WORKFLOW])["jobs"]["mark"]
        return [step["run"] for step in job["steps"] if "run" in step]
    job = yaml.safe_load(files[".gitlab-ci.yml"])["mark"]
    return job["before_script"] + job["script"]


def lay_out(folder, service):
    for name, data in ci_files(service, "comp1-2017", URL).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)


def bash(arguments, folder, **variables):
    """Run with this interpreter's grader, which stands for the one that CI would install."""
    path = f"{SCRIPTS}{os.pathsep}{os.environ['PATH']}"
    variables["GRADER_CACHE"] = os.environ["GRADER_CACHE"]
    return subprocess.run(
        ["bash", *arguments],
        cwd=folder,
        env={"PATH": path} | {name: str(value) for name, value in variables.items()},
        capture_output=True,
        text=True,
    )


@pytest.mark.parametrize(
    ("given", "installed"),
    [
        (URL, f"git+{URL}"),
        (f" git+{URL}@v1.0 ", f"git+{URL}@v1.0"),
        ("https://example.org/school/grader", "git+https://example.org/school/grader"),
        (f"https://example.org/{WHEEL}?a=1&b=2", f"https://example.org/{WHEEL}?a=1&b=2"),
    ],
)
@pytest.mark.parametrize("service", ["github", "gitlab"])
def test_the_source_reaches_pip_as_one_word(service, given, installed):
    assert shlex.split(steps(service, source=given)[0])[-1] == installed


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("exam-grader", "git URL or a wheel"),
        ("exam-grader==1.0.0", "git URL or a wheel"),
        ("git+exam-grader", "git URL or a wheel"),
        ("", "git URL or a wheel"),
        (f"{URL}\nrm x", "git URL or a wheel"),
        ("https://ada:secret@example.org/grader.git", "every student could read"),
        (f"{URL}@${{{{github.ref}}}}", "cannot carry"),
        ("git@example.org:school/grader.git", "needs an SSH key"),
        ("file:///srv/grader", "on this computer"),
        ("http://localhost:3000/school/grader.git", "on this computer"),
        ("https://example.org/school/grader/tree/main", "web page"),
        (f"https://example.org/school/maths/grader/-/blob/main/{WHEEL}", "web page"),
        (f"missing/{WHEEL}", "Cannot read"),
        (WHEEL.replace(".whl", " (1).whl"), "name that it was built with"),
    ],
)
def test_an_unusable_source_is_refused(source, cause):
    with pytest.raises(GraderError, match=cause):
        ci_files("github", "comp1-2017", source)


@pytest.mark.parametrize("service", SERVICES)
def test_a_local_wheel_travels_with_the_files(service, tmp_path):
    (tmp_path / WHEEL).write_bytes(b"wheel")
    files = ci_files(service, "comp1-2017", str(tmp_path / WHEEL))
    (copy,) = (name for name, data in files.items() if data == b"wheel")
    text = b"".join(files.values()).decode()
    assert f"{copy}\n" in text
    assert str(tmp_path) not in text
    assert "\r" not in text


@pytest.mark.parametrize("service", ["github", "gitlab"])
def test_a_papers_path_reaches_the_grader_as_one_word(service):
    words = shlex.split(steps(service, paper="papers\\Zoë's #1: @SOURCE@.toml")[1])
    assert words[words.index("--paper") + 1] == "papers/Zoë's #1: @SOURCE@.toml"


def test_gradescope_finds_a_paper_in_its_source_folder():
    files = ci_files("gradescope", "my paper.toml", URL)
    assert all(b"\"$root\"/source/'my paper.toml'" in script for script in files.values())


@pytest.mark.parametrize("paper", ["/home/a/p.toml", "C:\\p.toml", "../p.toml"])
def test_a_paper_that_ci_cannot_reach_is_refused(paper):
    with pytest.raises(GraderError, match="will not be able to reach"):
        ci_files("gitlab", paper, URL)


def test_an_unknown_service_is_refused():
    with pytest.raises(GraderError, match="github, gitlab or gradescope"):
        ci_files("travis", "comp1-2017", URL)


@needs_bash
@red_and_green
def test_the_github_job_runs(tmp_path, answer, right):
    repo, summary = tmp_path / "repo", tmp_path / "summary.md"
    lay_out(repo, "github")
    shutil.copy(ANSWERS / answer, repo / "guess.py")
    _, mark = steps("github")
    run = bash(["-ec", mark], repo, GITHUB_STEP_SUMMARY=summary, GITHUB_WORKSPACE=repo)
    assert run.returncode == (0 if right else 1), run.stderr
    assert ("\n::error file=guess.py," in run.stdout) != right
    assert ("15 / 15" in summary.read_text(encoding="utf-8")) == right


@needs_bash
@red_and_green
def test_the_gitlab_job_runs(tmp_path, answer, right):
    lay_out(tmp_path, "gitlab")
    shutil.copy(ANSWERS / answer, tmp_path / "guess.py")
    run = bash(["-ec", "".join(steps("gitlab")[1:])], tmp_path)
    assert run.returncode == (0 if right else 1), run.stderr
    assert "Question 8" in run.stdout
    artifacts = yaml.safe_load((tmp_path / ".gitlab-ci.yml").read_bytes())["mark"]["artifacts"]
    report = ElementTree.parse(tmp_path / artifacts["reports"]["junit"])
    assert report.findall(".//testcase")
    assert bool(report.findall(".//failure")) != right


def autograde(root, *answers):
    lay_out(root / "source", "gradescope")
    shutil.copy(root / "source" / "run_autograder", root)
    (root / "venv").symlink_to(SCRIPTS.parent)
    (root / "submission").mkdir()
    for answer in answers:
        shutil.copy(ANSWERS / answer, root / "submission" / "my answer.py")
    run = bash(["run_autograder"], root, AUTOGRADER_ROOT=root)
    assert run.returncode == 0, run.stderr
    return json.loads((root / "results" / "results.json").read_bytes())


@needs_bash
@red_and_green
def test_the_gradescope_autograder_runs(tmp_path, answer, right):
    results = autograde(tmp_path, answer)
    assert sum(test["max_score"] for test in results["tests"]) == 15
    assert (results["score"] == 15) == right


@needs_bash
def test_gradescope_tells_a_student_who_handed_in_nothing(tmp_path):
    results = autograde(tmp_path)
    assert results["score"] == 0
    assert results["output"]


@needs_bash
@pytest.mark.parametrize("service", ["github", "gitlab"])
def test_deleting_a_program_does_not_pass(grader, service):
    grader("start", "comp1-2017", ".", "--ci", service, "--install-from", URL)
    shutil.copy(ANSWERS / "right_plain.py", grader.folder / "guess.py")
    (grader.folder / "sarrum.py").unlink()
    workflow = grader.folder / (WORKFLOW if service == "github" else ".gitlab-ci.yml")
    (command,) = re.findall("grader mark .*--fail-under.*", workflow.read_text())
    run = bash(["-ec", command], grader.folder)
    assert (run.returncode, "below --fail-under" in run.stderr) == (1, True)


@needs_bash
def test_a_paper_that_fails_on_gradescope_fails_the_build_and_scores_nobody(grader):
    Course(grader, HELD_BACK)
    root = grader.folder / "root"
    grader("start", "fare.toml", "root/source", "--ci", "gradescope", "--install-from", URL)
    grader.write("root/submission/fare.py", RIGHT)
    (root / "venv").symlink_to(SCRIPTS.parent)
    after_installing = (root / "source/setup.sh").read_text().splitlines()[-1]
    assert bash(["-ec", after_installing], root, root=root).returncode == 0
    grader.write("root/source/teachers-paper/model.py", f"from math import newer\n{MODEL}")
    assert bash(["-ec", after_installing], root, root=root).returncode == 2
    assert bash(["source/run_autograder"], root, AUTOGRADER_ROOT=root).returncode == 2
    assert not (root / "results/results.json").exists()
