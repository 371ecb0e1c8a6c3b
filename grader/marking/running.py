"""Runs scripts on a build, answering extra prompts and never running the same thing twice."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from msgspec.structs import replace

from grader.compare.text import find, words
from grader.model.limits import Limits
from grader.model.paper import Script
from grader.model.transcript import CallResults, Ending, Transcript, Turn
from grader.sandbox.driver import Driver
from grader.sandbox.job import Build, CallBatch, Job

_MOST_EXTRAS_IN_A_ROW = 8
# Once a program has been seen to loop, its other runs get this share of the time.
_SHARE_AFTER_A_LOOP = 0.1


class Reply(NamedTuple):
    """What to type at one place in the student's code."""

    site: str
    text: str
    #: The script's input that it stands in for, as when a menu replaces a question.
    instead_of: str | None = None


Replies = tuple[Reply, ...]


class _Typist:
    def __init__(self, script: Script, replies: Replies, standing: Mapping[str, str]) -> None:
        self._left, self._replies, self._standing = list(script.inputs), replies, standing
        self._extras = 0

    def __call__(self, turn: Turn) -> tuple[str, bool] | None:
        own = [reply for reply in self._replies if reply.site == turn.site]
        extra = next((reply.text for reply in own if reply.instead_of is None), None)
        extra = self._standing_reply(turn) if extra is None else extra
        if extra is not None and self._extras < _MOST_EXTRAS_IN_A_ROW:
            self._extras += 1
            return extra, True
        if not self._left:
            return None
        self._extras, due = 0, self._left.pop(0)
        return next((reply.text for reply in own if reply.instead_of == due), due), False

    def _standing_reply(self, turn: Turn) -> str | None:
        if not self._standing:
            return None
        prompt = words(turn.output.rstrip().rpartition("\n")[2])
        found = (text for key, text in self._standing.items() if find(words(key), prompt))
        return next(found, None)


class Runner:
    """Runs one program, in any of its builds."""

    def __init__(
        self, driver: Driver, limits: Limits, standing: Mapping[str, str] | None = None
    ) -> None:
        self._driver, self._limits, self.standing = driver, limits, standing or {}
        self._done: dict[object, list[tuple[tuple[str, ...], Transcript]]] = {}
        self._builds: list[Build] = []  # so that no id in `_done` is ever reused
        self._has_looped = False

    def run_all(
        self, build: Build, scripts: Iterable[Script], replies: Replies = ()
    ) -> dict[Script, Transcript]:
        scripts = list(scripts)
        # The longest first, since a shorter script is often the start of one.
        ordered = sorted(scripts, key=lambda script: -len(script.inputs))
        transcripts = {script: self.run(build, script, replies) for script in ordered}
        return {script: transcripts[script] for script in scripts}

    def run(self, build: Build, script: Script, replies: Replies = ()) -> Transcript:
        key = (id(build), replies, script.pins, script.seed, script.files)
        done = self._done.setdefault(key, [])
        for inputs, transcript in done:
            if inputs == script.inputs:
                return transcript
            if not script.files and (known := _foreseen(script.inputs, inputs, transcript)):
                return known
        job = Job(build, self._limits, script.seed, dict(script.pins), script.files)
        transcript = self._driver.run(job, _Typist(script, replies, self.standing))
        self._note(transcript.ending)
        self._builds.append(build)
        done.append((script.inputs, transcript))
        return transcript

    def call(self, build: Build, batch: CallBatch) -> CallResults:
        results = self._driver.call(Job(build, self._limits, calls=batch))
        self._note(results.ending)
        return results

    def _note(self, ending: Ending) -> None:
        if ending.name in ("cpu_seconds", "wall_seconds") and not self._has_looped:
            self._has_looped, limits = True, self._limits
            self._limits = replace(
                limits,
                cpu_seconds=limits.cpu_seconds * _SHARE_AFTER_A_LOOP,
                wall_seconds=limits.wall_seconds * _SHARE_AFTER_A_LOOP,
            )


def _foreseen(
    wanted: tuple[str, ...], typed: tuple[str, ...], transcript: Transcript
) -> Transcript | None:
    """What a program does with `wanted`, where its run on `typed` already tells."""
    shared = min(len(wanted), len(typed))
    if typed[:1] != wanted[:1] and shared and len(transcript.turns) > 1:
        return None
    starts = [at for at, turn in enumerate(transcript.turns) if at and not turn.extra]
    read = len(starts)
    if len(wanted) < read and typed[: len(wanted)] == wanted:
        turns = transcript.turns[: starts[len(wanted)]]
        return replace(transcript, turns=turns, ending=Ending("waiting"))
    over = transcript.ending.kind != "waiting" or len(wanted) == read
    return transcript if over and wanted[:read] == typed[:read] else None
