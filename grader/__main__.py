"""`python -m grader`, for when the `grader` command is not on the PATH."""

from grader.cli import main

main()
