"""What one run may use."""

from typing import Annotated

from msgspec import Meta, Struct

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
