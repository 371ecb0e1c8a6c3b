name: Marks

on: [push, pull_request, workflow_dispatch]

permissions:
  contents: read

jobs:
  mark:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      # -I keeps a file in the repository, such as random.py, from standing in for Python's own.
      - name: Install the grader
        run: |
          python -I -m pip install --quiet @SOURCE@
      # --fail-under is the percentage needed to pass. Take out a -q to leave that question unmarked.
      - name: Mark
        run: |
          grader mark . --student --paper @PAPER@@QUESTIONS@ --format github --fail-under @PASS@
