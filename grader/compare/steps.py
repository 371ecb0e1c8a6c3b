"""A transcript cut at the paper's inputs, so that step n of any two runs can be compared."""

import re

from msgspec import Struct

from grader.model.transcript import Transcript, Turn

# Output that ran into a limit is read only at its two ends.
_MOST_LINES = 400
_ASKS = re.compile(r"[?:>]$|^\W*(please )?(enter|type|choose|select|input|press|pick)\b", re.I)


class Step(Struct, frozen=True):
    """One scripted input and all that follows it, any extra prompts included."""

    turns: tuple[Turn, ...]
    #: Those that are not blank.
    lines: tuple[str, ...]

    @property
    def waits(self) -> bool:
        return self.turns[-1].waits

    @property
    def unfinished_line(self) -> str:
        return self.turns[-1].output.rpartition("\n")[2] if self.waits else ""

    @property
    def prompt(self) -> str:
        """The last words before the wait."""
        return self.turns[-1].output.rstrip().rpartition("\n")[2].strip() if self.waits else ""

    @property
    def request(self) -> str:
        """The prompt, if a person would take it as asking for something."""
        return self.prompt if self.unfinished_line.strip() or _ASKS.search(self.prompt) else ""


def steps_of(transcript: Transcript) -> tuple[Step, ...]:
    groups: list[list[Turn]] = []
    for turn in transcript.turns:
        if turn.extra and groups:
            groups[-1].append(turn)
        else:
            groups.append([turn])
    is_flood = transcript.ending.kind == "limit"
    return tuple(Step(tuple(turns), _lines(turns, is_flood)) for turns in groups)


def _lines(turns: list[Turn], is_flood: bool) -> tuple[str, ...]:
    lines = [line for turn in turns for line in turn.output.split("\n") if line.strip()]
    half = _MOST_LINES // 2
    return tuple(lines[:half] + lines[-half:] if is_flood and len(lines) > _MOST_LINES else lines)
