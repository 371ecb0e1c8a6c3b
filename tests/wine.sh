#!/usr/bin/env bash
# Runs the Windows route under Wine, from a built wheel, and compares its marks with Linux's.
#
#   tests/wine.sh [WORK_FOLDER]
#
# Needs x86-64 Linux, wine (Debian: wine and wine64), micromamba and Python 3.11 or later.
# A WORK_FOLDER is kept, and makes a second run quicker. PYTHON names the Linux interpreter,
# and WINDOWS_PYTHON the version to install for Windows.
set -euo pipefail

project=$(cd "$(dirname "$0")/.." && pwd)
version=${WINDOWS_PYTHON:-3.12}
for tool in wine wineserver micromamba; do
    command -v "$tool" >/dev/null || { echo "$tool is not installed." >&2; exit 2; }
done
given=${1:-}
work=${given:-$(mktemp -d)}
mkdir -p "$work"
cd "$work"
work=$PWD

export WINEPREFIX=$work/prefix WINEDEBUG=-all WINEDLLOVERRIDES="mscoree,mshtml="
export PIP_DISABLE_PIP_VERSION_CHECK=1 PIP_ROOT_USER_ACTION=ignore
unset PYTHONPATH PYTHONHOME PYTHONUTF8 PYTHONIOENCODING PYTHONDONTWRITEBYTECODE
clear_up() {
    wineserver --kill || true  # this prefix's server alone
    [ -n "$given" ] || rm -rf "$work"
}
trap clear_up EXIT

step() { printf '\n== %s\n' "$*"; }
# Python under Wine needs real handles for its standard streams, so each is a pipe.
windows() { : | wine "$work/python-$version/python.exe" "$@" 2> >(cat >&2) | cat; }

step "Build the wheel, and install it for both systems"
[ -d linux ] || "${PYTHON:-python3}" -m venv linux
rm -rf wheel results
mkdir results
linux/bin/pip wheel --quiet --no-deps --wheel-dir wheel "$project"
wheel=$(echo wheel/*.whl)
linux/bin/pip install --quiet "$wheel"
linux/bin/pip install --quiet --force-reinstall --no-deps "$wheel"

[ -d "python-$version" ] || micromamba create --quiet --yes --prefix "$work/python-$version" \
    --platform win-64 --channel conda-forge "python=$version"
# pip reads dependencies' markers as Linux, so what only Windows needs is named here.
linux/bin/pip install --quiet --upgrade --no-compile --target "python-$version/Lib/site-packages" \
    --platform win_amd64 --python-version "$version" --only-binary=:all: "$wheel" colorama pytest

[ -d prefix ] || wine winecfg -v win10 >/dev/null 2>&1
# Wine's own services would otherwise start with the first command, and hold its pipes open.
wineserver --wait
wineserver --persistent
wine wineboot >/dev/null 2>&1

step "Help"
windows -c "import platform, sys; print(sys.platform, platform.python_version())"
windows -m grader --help >results/help.txt
grep "Usage: grader" results/help.txt

for class in "$project"/student_submissions/*/; do
    paper=$(basename "$class")
    step "The same marks for every point of $paper, with --jobs 2 and --out"
    cp -r "$class" "results/$paper class é"
    mark=(-m grader mark "results/$paper class é" --format json --no-fixes)
    linux/bin/python "${mark[@]}" >results/linux.json
    LC_ALL=C.UTF-8 windows "${mark[@]}" --jobs 2 --out "results/$paper" >results/windows.json
    for file in index.html markbook.xlsx marks.csv results.json; do
        test -s "results/$paper/$file"
    done
    linux/bin/python - <<'PYTHON'
import json
import sys
from pathlib import Path

linux, windows = (json.loads(Path(f"results/{x}.json").read_bytes()) for x in ("linux", "windows"))


def verdicts(result):
    return {
        (student["name"], point["id"], point["outcome"], point["marks"], point["reason"])
        for student in result["students"]
        for question in student["questions"]
        for point in question["points"]
    }


for system, one, other in (("Linux", linux, windows), ("Windows", windows, linux)):
    for verdict in sorted(verdicts(one) - verdicts(other)):
        print(f"Only on {system}:", *verdict)
print(len(verdicts(windows)), "verdicts, under:", ", ".join(windows["containment"]))
sys.exit(verdicts(linux) != verdicts(windows) or "job object" not in windows["containment"])
PYTHON
done

step "A rich report"
cp "$project/tests/cases/guess/reworded_prompt.py" "results/my answer (1).py"
windows -m grader mark "results/my answer (1).py" | tee results/report.txt
grep -q "Question 8" results/report.txt

step "What is installed beside the standard library is hidden"
echo "decoy" >"python-$version/Lib/site-packages/decoy.txt"
echo 'import os; open(os.path.dirname(os.__file__) + "/site-packages/decoy.txt")' >results/guess.py
windows -m grader mark results/guess.py --format json >results/windows.json
grep -m 1 "outside its own folder" results/windows.json

step "Unruly programs, containment and the driver"
# A copy, so that the tests import the installed wheel and not the checkout.
cp -r "$project/tests" "$project/reference" results/
cd results
windows -m pytest -q --tb=short -o pythonpath=tests --import-mode=importlib \
    tests/sandbox/test_{unruly,containment,driver}.py tests/cli/test_interruption.py

step "All passed under Wine"
