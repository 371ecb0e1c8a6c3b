"""The `grader` command. Each command is a thin layer over the packages below."""

import gc
import io
import os
import sys
from typing import NoReturn

import click

from grader.cli.authoring import new, verify
from grader.cli.common import BAD_USAGE, OUR_FAULT, warn
from grader.cli.marking import mark
from grader.cli.papers import papers, start
from grader.cli.reviewing import review
from grader.cli.term import term
from grader.model.errors import GraderError, MachineError
from grader.version import VERSION

_INTERRUPTED = 130


@click.group(
    commands=[mark, papers, start, review, term, new, verify],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(VERSION, prog_name="grader")
def grader() -> None:
    """Mark console programs against an exam paper, and explain every lost mark.

    \b
    Examples:
      grader start comp1-2017 practice        get the starter files
      grader mark guess.py                    mark one program
      grader mark download.zip --out marked   mark a class
      grader review marked                    decide the points left to you
      grader term week1 week2 --out autumn    follow a class through a term

    \b
    Exit status: 0 finished; 1 below --fail-under, or verify failed;
    2 bad usage, or an unusable paper or path; 3 a fault of the grader or the computer.
    """


def main() -> NoReturn:
    # Start-up makes many objects and no garbage.
    gc.set_threshold(50_000)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    status = _status()
    gc.freeze()  # or Python would look through it all once more on the way out
    sys.exit(status)


def _status() -> int:
    try:
        status = grader.main(prog_name="grader", standalone_mode=False)
        sys.stdout.flush()
    except click.ClickException as error:
        error.show()
        return error.exit_code
    except GraderError as error:
        warn(f"Error: {error}")
        return OUR_FAULT if isinstance(error, MachineError) else BAD_USAGE
    except (click.Abort, KeyboardInterrupt):
        warn("Stopped.")
        return _INTERRUPTED
    except BrokenPipeError:  # as in `grader mark ... | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except Exception as error:
        if os.environ.get("GRADER_TRACEBACK"):
            import traceback

            traceback.print_exc()
        warn(f"The grader itself failed: {type(error).__name__}: {error}")
        warn("To see where, set GRADER_TRACEBACK=1 and run it again.")
        return OUR_FAULT
    return status if isinstance(status, int) else 0
