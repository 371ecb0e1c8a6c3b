"""Drafts a paper from a model answer and a test or two."""

import ast
import re
import shlex
from collections.abc import Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from grader.authoring.cases import sentence_for, varied
from grader.authoring.draft_text import Draft, DraftPoint, toml_of
from grader.authoring.exploring import explore
from grader.authoring.survivors import Hunt, Survivor
from grader.authoring.watch_list import labels_in, watch_list
from grader.compare.text import words
from grader.files import path_from
from grader.marking.answer import Answer
from grader.marking.desk import Desk
from grader.marking.model_answer import ModelAnswer
from grader.marking.question import QuestionMarker
from grader.marking.student import Marker
from grader.model.errors import GraderError, PaperError
from grader.model.paper import Script
from grader.model.transcript import Transcript
from grader.model.wording import shortened
from grader.paper.loading import paper_from_text
from grader.python import facts
from grader.python.differences import changes_between
from grader.python.outline import Outline
from grader.python.reading import read_source
from grader.sandbox.driver import Driver

_MOST_ROUNDS = 3
_MOST_MUTANTS = 250


class Drafted(NamedTuple):
    text: str
    points: int
    points_found: int
    mutants: int
    caught: int


def draft_paper(
    path: Path, reference: Path, skeleton: Path | None, tests: Sequence[str]
) -> Drafted:
    """The paper that belongs at `path`. Nothing is written."""
    model, start = _outline(reference), _outline(skeleton) if skeleton else None
    stem = re.sub(r"[_ -]*(skeleton|starter)[_ -]*", "", (skeleton or path).stem, flags=re.I)
    draft = Draft(
        title=re.sub(r"[_-]+", " ", path.stem).capitalize(),
        program=re.sub(r"\W+", "_", stem or path.stem).strip("_") or "answer",
        reference=path_from(path.parent, reference),
        skeleton=path_from(path.parent, skeleton) if skeleton else "",
        data=[path_from(path.parent, each) for each in _data_files(model, reference)],
        changes=changes_between(start, model) if start else (),
        files=_files_written(model),
    )
    if start and not draft.changes:
        raise GraderError(
            f"{reference} is the same program as {skeleton}, so there is no change to mark."
        )
    for number, test in enumerate(tests, start=1):
        draft.points.append(
            DraftPoint(
                f"test-{number}", f"Test {number}", [_split(test)], draft.files, screen_capture=True
            )
        )
    with closing(Driver([path.resolve().parent])) as driver:
        return _Drafter(path, draft, driver).finished(reference)


class _Drafter:
    def __init__(self, path: Path, draft: Draft, driver: Driver) -> None:
        self._path, self._draft, self._driver = path, draft, driver

    def finished(self, reference: Path) -> Drafted:
        draft, tests = self._draft, len(self._draft.points)
        try:
            _, model = self._loaded()
        except PaperError as error:
            fault = error.faults[0].removeprefix("question 1: the reference ")
            raise GraderError(f"{reference} {fault}") from None
        runs = explore(model, model.questions[0].scripts, self._driver)
        draft.by_chance = any(each.by_chance for each in runs.values())
        draft.watch = watch_list(model.parsed.reference.nodes, runs.values()) or draft.watch
        tried, caught = self._add_exposing_points()
        self._describe_points()
        self._add_varied_cases(runs)
        found = len(draft.points) - tests
        self._settle_watching()
        self._tie_to_the_change()
        return Drafted(toml_of(draft), len(draft.points), found, tried, caught)

    def _loaded(self) -> tuple[Marker, ModelAnswer]:
        paper = paper_from_text(toml_of(self._draft), self._path)
        marker = Marker(paper, paper.questions)
        marker.prepare(self._driver)
        return marker, marker.models[self._draft.program]

    def _add_exposing_points(self) -> tuple[int, int]:
        """New tests lead the search to new inputs, so it is repeated on what is left."""
        left, tried = None, 0
        for _ in range(_MOST_ROUNDS):
            hunt = Hunt(*self._loaded(), self._driver)
            if left is None:
                left = hunt.mutants[:: len(hunt.mutants) // _MOST_MUTANTS + 1]
                tried = len(left)
            survivors = hunt.survivors(left)
            left = [each.mutant for each in survivors if not each.exposed_by]
            exposed = [(each.exposed_by, each) for each in survivors if each.exposed_by]
            added: list[Script] = []
            for script, survivor in sorted(exposed, key=lambda pair: len(pair[0].inputs)):
                if not any(hunt.exposes(each, survivor) for each in added):
                    added.append(script)
                    self._add_point(script, survivor)
            if not added or not left:
                break
        return tried, tried - len(left or ())

    def _add_point(self, script: Script, survivor: Survivor) -> None:
        points, mutant = self._draft.points, survivor.mutant
        number = sum(not each.screen_capture for each in points) + 1
        after = (
            mutant.after
            if mutant.after.startswith("the same")
            else f"`{shortened(mutant.after, 60)}`"
        )
        slip = "leaving out" if mutant.after == "pass" else f"{after} for"
        comment = f"Catches {slip} `{shortened(mutant.before, 60)}` (line {mutant.line})."
        points.append(
            DraftPoint(
                f"check-{number}",
                f"Check {number}",
                [script.inputs],
                self._draft.files,
                comment=comment,
            )
        )

    def _describe_points(self) -> None:
        _, model = self._loaded()
        (question,) = model.questions
        expected = model.expected(question, None, self._driver)
        given = set(labels_in(model.parsed.skeleton.nodes))
        for point, loaded in zip(self._draft.points, question.points, strict=True):
            sentence = sentence_for(loaded.scripts[0], expected.runs[loaded.scripts[0]], given)
            point.for_ = (
                f"{point.for_}: {sentence}"
                if point.screen_capture
                else sentence[0].upper() + sentence[1:]
            )

    def _add_varied_cases(self, runs: Mapping[Script, Transcript]) -> None:
        """For the mistakes that are more than one small change away from the model answer."""
        draft = self._draft
        covered = [inputs for point in draft.points for inputs in point.runs]
        if not draft.skeleton and (more := varied(runs, covered, draft.watch)):
            sentence = "It gives the right results for other inputs, and by other routes"
            draft.points.append(DraftPoint("other-cases", sentence, more, draft.files))

    def _settle_watching(self) -> None:
        """Keep what some point shows, and give a mark for the words that students are to write."""
        _, model = self._loaded()
        (question,), draft = model.questions, self._draft
        expected = model.expected(question, None, self._driver)
        for point, loaded in zip(draft.points, question.points, strict=True):
            left = [expected.transcripts[script].files for script in loaded.scripts]
            before = {
                name: data.decode("utf-8", "replace") for name, data in model.program.data.items()
            }
            point.files = [
                name
                for name in point.files
                if any(each.get(name) != before.get(name) for each in left)
            ]
        steps = expected.all_steps
        seen = {label for step in steps for label in (step.prompt, *(s.label for s in step.shown))}
        draft.watch = [label for label in draft.watch if label in seen]
        given = set(labels_in(model.parsed.skeleton.nodes))
        if worded := [label for label in draft.watch if words(label) and label not in given]:
            comment = "Take this point out if the wording is left to the student."
            sentence = "The prompts and messages have the paper's words"
            draft.points.append(DraftPoint("wording", sentence, wording=worded, comment=comment))

    def _tie_to_the_change(self) -> None:
        """What the skeleton does already earns marks only once the change has been made."""
        if not self._draft.skeleton:
            return
        _, model = self._loaded()
        desk = Desk(Answer(model.parsed.skeleton.source, model.parsed), model, self._driver)
        findings = QuestionMarker(model.questions[0], desk).findings().values()
        pairs = list(zip(self._draft.points, findings, strict=True))
        changed = [
            point.id for point, finding in pairs if point.runs and finding.outcome != "earned"
        ]
        if not changed:
            raise GraderError(
                "The skeleton passes every test. Give a --test that shows the change."
            )
        for point, _ in pairs:
            point.needs = [] if point.id in changed else changed


def _outline(path: Path) -> Outline:
    source = read_source(path, str(path))
    if source.problem:
        where = f"{path}: " if source.problem.line else ""
        raise GraderError(f"{where}{source.problem.reason}")
    return Outline(source)


def _split(test: str) -> tuple[str, ...]:
    try:
        return tuple(shlex.split(test))
    except ValueError:
        raise GraderError(f"A quotation mark is not closed in --test {test}") from None


def _data_files(outline: Outline, reference: Path) -> list[Path]:
    """The files beside the model answer that it names or imports."""
    names = {*facts.strings(outline), *(f"{name}.py" for name in facts.imported_modules(outline))}
    beside = sorted(reference.parent.iterdir())
    return [each for each in beside if each.name in names and each.is_file() and each != reference]


def _files_written(outline: Outline) -> list[str]:
    constants = {
        target.id: node.value
        for node in outline.nodes
        if isinstance(node, ast.Assign)
        for target in node.targets
        if isinstance(target, ast.Name)
    }
    found = []
    for node in outline.nodes:
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "open" and node.args:
            name = constants.get(getattr(node.args[0], "id", ""), node.args[0])
            modes = [*node.args[1:2], *(each.value for each in node.keywords if each.arg == "mode")]
            writes = any(set(str(getattr(mode, "value", ""))) & set("wax+") for mode in modes)
            if writes and isinstance(name, ast.Constant) and isinstance(name.value, str):
                found.append(name.value)
    return list(dict.fromkeys(found))
