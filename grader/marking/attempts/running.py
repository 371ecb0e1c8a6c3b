"""Runs scripts on a build, answering extra prompts and never running the same thing twice."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

from msgspec.structs import replace

from grader.compare.text import find, terms, words
from grader.model.limits import Limits
from grader.model.paper import Script
from grader.model.transcript import END_OF_INPUT, CallResults, Ending, Transcript, Turn
from grader.sandbox.driver import Driver
from grader.sandbox.job import Build, CallBatch, Job, Tryout

Done = TypeVar("Done", Transcript, CallResults)

_TIME_LIMITS = ("cpu_seconds", "wall_seconds")
_MOST_EXTRAS_IN_A_ROW = 8
# A run is given up after this share of the time if it is in a loop that has never ended before.
_SHARE_IN_A_KNOWN_LOOP = 0.1


class Reply(NamedTuple):
    """What to type at one place in the student's code."""

    site: str
    text: str
    #: The script's input that it stands in for, as when a menu replaces a question.
    instead_of: str | None = None
    #: The line that asks, and its words, as a subroutine may be reached by many ways.
    asker: tuple[int, str] = (0, "")

    def is_for(self, turn: Turn) -> bool:
        return self.site == turn.site or (bool(self.asker[1]) and self.asker == asker_of(turn))


def asker_of(turn: Turn) -> tuple[int, str]:
    return turn.line, turn.output.rpartition("\n")[2].strip()


Replies = tuple[Reply, ...]


class Manner(NamedTuple):
    """How a script is played to a program, beyond typing its inputs in order."""

    replies: Replies = ()
    #: What its random draws are to give.
    draws: tuple[Any, ...] = ()
    #: The reference's prompt for each input, if the program is to choose their order.
    prompts: tuple[str, ...] = ()
    #: The places of the inputs, if they are to be typed in another order that is known.
    order: tuple[int, ...] = ()


def next_input(prompts: Sequence[str], turn: Turn) -> int:
    """Which of the reference's `prompts`, those yet to be answered, a program's is most like."""
    asked = terms(turn.output.rstrip().rpartition("\n")[2])
    counts = Counter(term for own in set(map(terms, prompts)) for term in own)
    telling = {term for term in asked if counts[term] == 1}
    return max(range(len(prompts)), key=lambda at: len(telling & terms(prompts[at])), default=0)


class _Typist:
    def __init__(self, script: Script, manner: Manner, standing: Mapping[str, str]) -> None:
        self._left = [script.inputs[at] for at in manner.order] or list(script.inputs)
        self._replies, self._standing = manner.replies, standing
        self._prompts = list(manner.prompts)
        self._extras, self._has_ended = 0, END_OF_INPUT in script.inputs

    def __call__(self, turn: Turn) -> tuple[str, bool] | None:
        own = [reply for reply in self._replies if reply.is_for(turn)]
        extra = next((reply.text for reply in own if reply.instead_of is None), None)
        extra = self._standing_reply(turn) if extra is None else extra
        if extra is not None and self._extras < _MOST_EXTRAS_IN_A_ROW:
            self._extras += 1
            return extra, True
        if not self._left:
            if self._has_ended or not turn.reads_to_end:
                return None
            self._has_ended = True
            return END_OF_INPUT, True
        at = next_input(self._prompts, turn)
        del self._prompts[at : at + 1]
        self._extras, due = 0, self._left.pop(at)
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
        self,
        driver: Driver,
        limits: Limits,
        standing: Mapping[str, str] | None = None,
        loop_around: Callable[[int], int] = int,
        steps: int = 0,
        tryout: Tryout | None = None,
    ) -> None:
        self.driver, self._limits, self.standing = driver, limits, standing or {}
        self._loop_around, self._steps, self._tryout = loop_around, steps, tryout
        self._done: dict[object, list[tuple[tuple[str, ...], Transcript]]] = {}
        self._called: list[tuple[Build, CallBatch, CallResults]] = []
        self._builds: list[Build] = []  # so that no id in `_done` is ever reused
        self._endless: set[tuple[str, str, int]] = set()

    @property
    def crashes(self) -> list[Ending]:
        """Of every run and call so far."""
        endings = [each.ending for runs in self._done.values() for _, each in runs]
        for *_, results in self._called:
            endings += [results.ending, *results.crashes.values()]
        return [each for each in endings if each.kind in ("crashed", "unsupported")]

    def run_all(self, build: Build, scripts: Iterable[Script]) -> dict[Script, Transcript]:
        return self.run_each(build, dict.fromkeys(scripts, Manner()))

    def run_each(self, build: Build, manners: Mapping[Script, Manner]) -> dict[Script, Transcript]:
        # The longest first, since a shorter script is often the start of one.
        ordered = sorted(manners, key=lambda script: -len(script.inputs))
        transcripts = {script: self.run(build, script, manners[script]) for script in ordered}
        return {script: transcripts[script] for script in manners}

    def run(self, build: Build, script: Script, manner: Manner | None = None) -> Transcript:
        manner = manner or Manner()
        done = self._done.setdefault((id(build), manner, replace(script, inputs=())), [])
        for inputs, transcript in done:
            if inputs == script.inputs:
                return transcript
            can_foresee = not (script.files or manner.prompts or manner.order or transcript.notes)
            if can_foresee and (known := _foreseen(script.inputs, inputs, transcript)):
                return known
        is_in_order = not (manner.replies or manner.prompts or manner.order or self.standing)
        job = Job(
            build,
            self._limits,
            script.seed,
            dict(script.pins),
            script.files,
            arguments=script.arguments,
            draws=manner.draws,
            steps=self._steps,
            typed_ahead=script.inputs if is_in_order else (),
            tryout=self._tryout,
        )
        transcript = self._in_time(
            job, lambda job: self.driver.run(job, _Typist(script, manner, self.standing))
        )
        self._builds.append(build)
        done.append((script.inputs, transcript))
        return transcript

    def call(self, build: Build, batch: CallBatch) -> CallResults:
        for earlier, same, results in self._called:
            if earlier is build and same == batch:
                return results
        job = Job(build, self._limits, calls=batch, steps=self._steps, tryout=self._tryout)
        self._called.append((build, batch, self._in_time(job, self.driver.call)))
        return self._called[-1][2]

    def _in_time(self, job: Job, run: Callable[[Job], Done]) -> Done:
        """With the full limits, unless it is soon found in a loop that has used them up before."""
        if self._endless and not self._steps:
            limits, share = job.limits, _SHARE_IN_A_KNOWN_LOOP
            times = {name: getattr(limits, name) * share for name in _TIME_LIMITS}
            done = run(replace(job, limits=replace(limits, **times)))
            if done.ending.name not in _TIME_LIMITS:
                return done
            if self._stuck_at(done.ending) in self._endless:
                return replace(
                    done, ending=replace(done.ending, message=f"{times[done.ending.name]:g}")
                )
        done = run(job)
        if done.ending.name in _TIME_LIMITS:
            self._endless.add(self._stuck_at(done.ending))
        return done

    def _stuck_at(self, ending: Ending) -> tuple[str, str, int]:
        return ending.name, ending.file, self._loop_around(ending.line)


def _foreseen(
    wanted: tuple[str, ...], typed: tuple[str, ...], transcript: Transcript
) -> Transcript | None:
    """What a program does with `wanted`, where its run on `typed` already tells."""
    shared = min(len(wanted), len(typed))
    if typed[:1] != wanted[:1] and shared and len(transcript.turns) > 1:
        return None
    starts = [at for at, turn in enumerate(transcript.turns) if at and not turn.extra]
    read = len(starts)
    if any(turn.reads_to_end for turn in transcript.turns):
        return None
    if len(wanted) < read and typed[: len(wanted)] == wanted:
        turns = transcript.turns[: starts[len(wanted)]]
        draws = tuple(each for each in transcript.draws if each.turn < len(turns))
        return replace(transcript, turns=turns, ending=Ending("waiting"), draws=draws)
    over = transcript.ending.kind != "waiting" or len(wanted) == read
    return transcript if over and wanted[:read] == typed[:read] else None
