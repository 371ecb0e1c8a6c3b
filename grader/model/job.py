"""What is handed to a contained process to run. It never holds an expected value."""

from typing import Annotated, Any

from msgspec import Meta, Struct

#: Added to the line numbers of skeleton code that shares a class with the student's.
SKELETON_LINES = 1_000_000

_Seconds = Annotated[float, Meta(gt=0, le=3600)]
_Amount = Annotated[int, Meta(gt=0, le=1_000_000)]


class Limits(Struct, frozen=True, forbid_unknown_fields=True):
    """What one run may use."""

    cpu_seconds: Annotated[_Seconds, Meta(description="Processor time.")] = 1.0
    wall_seconds: Annotated[_Seconds, Meta(description="Time without asking for input.")] = 5.0
    memory_mb: Annotated[_Amount, Meta(description="Memory, beyond Python's own.")] = 200
    output_kb: Annotated[_Amount, Meta(description="All that is displayed.")] = 100
    file_kb: Annotated[_Amount, Meta(description="The size of any file written.")] = 1000
    processes: Annotated[int, Meta(ge=0, le=100, description="Other processes started.")] = 0


class Part(Struct, frozen=True):
    """One compiled top-level statement."""

    code: bytes
    #: It was lifted out of its program, so it may fail without ending the run.
    optional: bool = False


class Build(Struct, frozen=True):
    """A program, or just its definitions, ready to run."""

    file_name: str
    parts: tuple[Part, ...]
    #: Put in the run folder, by name.
    files: dict[str, bytes] = {}
    python2: bool = False
    #: It can keep nothing outside its own variables, so one process may run it many times.
    repeatable: bool = False


class CallBatch(Struct, frozen=True):
    """One expression, to be evaluated once for each case."""

    #: Compiled. It defines `__call__` and `__where__`, which each take a case's values.
    code: bytes
    names: tuple[str, ...]
    #: The values of each name. Every combination of them is a case.
    columns: tuple[tuple[Any, ...], ...]
    #: The parameters of each of the paper's subroutines, by its name.
    subroutines: dict[str, tuple[str, ...]]
    #: Compiled, and run first.
    helpers: bytes
    #: As for a build: neither can keep anything outside its own variables.
    repeatable: bool = False
    inputs: tuple[str, ...] = ()
    #: Typed once `inputs` have run out, for a subroutine that asks to confirm.
    spare_input: str | None = None
    #: Subroutines whose result is one number, however they hand it over.
    numeric: tuple[str, ...] = ()
    #: Which number to take where there are several.
    pick: int = -1


class Job(Struct, frozen=True):
    build: Build
    limits: Limits
    seed: int = 0
    #: The result that each named subroutine is to give.
    pins: dict[str, Any] = {}
    watched_files: tuple[str, ...] = ()
    calls: CallBatch | None = None
