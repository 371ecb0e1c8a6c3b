mark:
  image: python:3.13
  timeout: 10 minutes
  # -I keeps a file in the repository, such as random.py, from standing in for Python's own.
  before_script:
    - |
      python -I -m pip install --quiet @SOURCE@
  # The first run fills the Tests tab and the second the log. --fail-under is the percentage
  # needed to pass. Take a -q out of both to leave that question unmarked.
  script:
    - |
      grader mark . --student --paper @PAPER@@QUESTIONS@ --format junit > .grader-junit.xml
    - |
      grader mark . --student --paper @PAPER@@QUESTIONS@ --fail-under @PASS@
  artifacts:
    when: always
    reports:
      junit: .grader-junit.xml
