"""Where a contained interpreter starts: `main(route, folder, *hidden paths)`."""

import os
import sys


def main(route: str, folder: str, *hidden: str) -> None:
    if sys.platform != "win32" and route == "fork":
        from grader.sandbox.child.fork_server import ForkServer

        ForkServer(folder, list(hidden)).serve()

    from grader.sandbox.child.stage import Stage, read_job

    if sys.platform == "win32":
        import msvcrt

        for standard in (0, 1, 2):
            msvcrt.setmode(standard, os.O_BINARY)
    else:
        os.setsid()  # so that whatever it starts can be ended with it
    Stage(os.path.realpath(folder), list(hidden)).perform(read_job(0))
