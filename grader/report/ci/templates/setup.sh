#!/usr/bin/env bash
# Gradescope runs this once, to build the autograder's image.
set -euo pipefail
root="${AUTOGRADER_ROOT:-/autograder}"

recent_python() {
  for python in python3 python3.13 python3.12 python3.11; do
    if "$python" -I -c 'import sys, ensurepip; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
      echo "$python"
      return
    fi
  done
  return 1
}

if ! recent_python >/dev/null || ! command -v git >/dev/null; then
  export DEBIAN_FRONTEND=noninteractive
  apt-get update
  apt-get install -y git python3 python3-venv
  # Ubuntu 22.04's own python3 is too old.
  recent_python >/dev/null || apt-get install -y python3.11 python3.11-venv
fi

"$(recent_python)" -I -m venv "$root/venv"
"$root/venv/bin/python" -I -m pip install --quiet @SOURCE@

# A paper that does not work on this Python should fail the build, not give every student zero.
"$root/venv/bin/grader" papers @PAPER@ --check
