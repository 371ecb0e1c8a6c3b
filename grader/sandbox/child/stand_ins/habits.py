"""Makes students' harmless habits work: clearing the screen, colour, `exit()` and the like."""

from __future__ import annotations

import _sitebuiltins
import builtins
import io
import os
import sys
from _frozen_importlib import ModuleSpec
from _frozen_importlib_external import PathFinder

from grader.sandbox.child.channel import Channel
from grader.sandbox.child.stand_ins.clock import Clock

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import ModuleType
    from typing import Any, NoReturn

_CONSOLE_COMMANDS = frozenset(
    ["", "cls", "clear", "pause", "color", "title", "mode", "chcp", "timeout", "sleep", "tput"]
)
_SEPARATORS = str.maketrans("|&>", ";; ")
_DEEPEST_RECURSION = 10_000
_USER = "student"
_LIBRARY = os.path.dirname(os.__file__)

# Decoration, which carries no result. These do nothing, whether or not they are installed.
_COLOUR = ("Fore", "Back", "Style", "Cursor", "init", "deinit", "just_fix_windows_console")
_INERT = {
    "colorama": _COLOUR,
    "ctypes": (),
    "replit": ("clear",),
    "winsound": ("Beep", "PlaySound", "MessageBeep"),
}
# Windows, graphics and single keys. Importing one costs nothing, but using it ends the run.
_UNSUPPORTED = {
    "tkinter": ("Tk", "Toplevel", "StringVar", "IntVar", "Label", "Button", "Entry", "Frame"),
    "turtle": ("Turtle", "Screen", "forward", "fd", "speed", "penup", "goto", "color", "shape"),
    "msvcrt": ("getch", "getche", "getwch", "getwche", "kbhit"),
    **dict.fromkeys(["Tkinter", "pygame", "curses", "easygui", "guizero", "keyboard"], ()),
}


class _Nothing(str):
    """An empty string whose every attribute and result is itself."""

    def __getattr__(self, name: str) -> _Nothing:
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def __call__(self, *_arguments: Any, **_options: Any) -> _Nothing:
        return self


class Habits:
    """Installed once, before any run; `channel` is set in each."""

    channel: Channel

    def __init__(self, clock: Clock) -> None:
        #: What is done to each of these standard modules as soon as it has been imported.
        self._patches: dict[str, Callable[[Any], None]] = {
            "asyncio.base_events": clock.drive_event_loops,
            "mimetypes": lambda mimetypes: mimetypes.knownfiles.clear(),  # this machine's own
            "platform": _answer_without_asking_the_system,
            "pydoc": lambda pydoc: vars(pydoc).update(pager=pydoc.plainpager),
            "subprocess": _skip_console_commands,
            "threading": clock.drive_timeouts,
        }
        set_recursion_limit, system, popen = sys.setrecursionlimit, os.system, os.popen
        vars(builtins).update(exit=_leave, quit=_leave, help=_sitebuiltins._Helper())
        vars(sys).update(
            setrecursionlimit=lambda depth: set_recursion_limit(min(depth, _DEEPEST_RECURSION))
        )
        vars(os).update(
            system=lambda command: 0 if _is_console_command(command) else system(command),
            popen=lambda cmd, *rest, **options: (
                io.StringIO() if _is_console_command(cmd) else popen(cmd, *rest, **options)
            ),
            get_terminal_size=lambda _descriptor=1: os.terminal_size((80, 24)),
            getlogin=lambda: _USER,
            _exit=lambda _status: self.channel.finish({"kind": "finished"}),
        )
        sys.meta_path.insert(0, self)
        for name in self._patches.keys() & sys.modules.keys():  # Pyodide starts with several
            self._patches[name](sys.modules[name])

    def find_spec(self, name: str, path: Any = None, _target: Any = None) -> ModuleSpec | None:
        if name == "curses.ascii":  # which has nothing to do with the terminal
            return PathFinder.find_spec(name, [os.path.join(_LIBRARY, "curses")])
        package = name.partition(".")[0]
        if package == "msvcrt" and _imported_by_the_standard_library():
            return None  # it tries this import to learn whether it is on Windows
        if package in _INERT or package in _UNSUPPORTED or package in ("getpass", "termcolor"):
            return ModuleSpec(name, self, is_package=True)  # type: ignore[arg-type]
        if name in self._patches:
            return _patched_after_import(name, path, self._patches[name])
        return None

    def create_module(self, _spec: ModuleSpec) -> None:
        """Python's ordinary module will do."""

    def exec_module(self, module: ModuleType) -> None:
        package = module.__name__.partition(".")[0]
        if package == "getpass":
            vars(module).update(
                getpass=lambda prompt="Password: ", stream=None: input(prompt),
                getuser=lambda: _USER,
            )
        elif package == "termcolor":
            vars(module).update(
                colored=lambda text, *_, **__: str(text),
                cprint=lambda text, *_, end="\n", **__: print(text, end=end),
            )
        else:
            stand_in = _Nothing() if package in _INERT else self._unsupported(package)

            def any_name(name: str) -> object:
                if name.startswith("__") or (package, name) == ("curses", "ascii"):
                    raise AttributeError(name)
                return stand_in

            vars(module).update(__getattr__=any_name, __all__=(_INERT | _UNSUPPORTED)[package])

    def _unsupported(self, package: str) -> object:
        channel = self.channel

        class Unusable(type):
            def __call__(cls, *_arguments: Any, **_options: Any) -> NoReturn:
                channel.stop("unsupported", package)

            def __getattr__(cls, name: str) -> Unusable:
                if name.startswith("__"):
                    raise AttributeError(name)
                return cls

        return Unusable(package, (), {})  # a class, because students inherit from Frame


def _leave(status: object = None) -> NoReturn:
    raise SystemExit(status)


def _is_console_command(command: Any) -> bool:
    text = command if isinstance(command, str) else " ".join(map(str, command))
    first_choice = text.partition("||")[0]  # the rest is for a computer on which that fails
    commands = first_choice.lower().removeprefix("cmd /c").translate(_SEPARATORS).split(";")
    names = ("".join(each.split()[:1]).removeprefix("@") for each in commands)
    return _CONSOLE_COMMANDS.issuperset(names)


def _imported_by_the_standard_library() -> bool:
    frame = sys._getframe(2)
    while frame.f_back and frame.f_code.co_filename.startswith("<frozen importlib"):
        frame = frame.f_back
    return frame.f_code.co_filename.startswith(_LIBRARY)


def _patched_after_import(name: str, path: Any, patch: Callable[[Any], None]) -> ModuleSpec | None:
    spec = PathFinder.find_spec(name, path)
    if spec is not None:
        loader: Any = spec.loader
        load = loader.exec_module

        def load_and_patch(module: ModuleType) -> None:
            load(module)
            if module.__name__ == name:  # all the modules in a zip share a loader
                patch(module)

        loader.exec_module = load_and_patch
    return spec


def _answer_without_asking_the_system(platform: Any) -> None:
    """Students ask which system it is to choose `cls`, and Python may run a program to find out."""
    platform._Processor.get = platform._syscmd_file = lambda *_arguments: ""
    if sys.platform == "win32":
        platform._uname_cache = platform.uname_result("Windows", "computer", "10", "10.0", "AMD64")


def _skip_console_commands(subprocess: Any) -> None:
    call, run = subprocess.call, subprocess.run

    def skipping_call(args: Any, *rest: Any, **options: Any) -> Any:
        return 0 if _is_console_command(args) else call(args, *rest, **options)

    def skipping_run(args: Any, *rest: Any, **options: Any) -> Any:
        if _is_console_command(args):
            return subprocess.CompletedProcess(args, 0)
        return run(args, *rest, **options)

    subprocess.call, subprocess.run = skipping_call, skipping_run
    if sys.platform == "win32":
        sys.modules.pop("msvcrt", None)  # the real one, which the student must not be given
