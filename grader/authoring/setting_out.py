"""Works out from a model answer, before any search, which program and changes a question is on."""

import re
import sys
from collections.abc import Collection, Sequence
from pathlib import Path

from grader.authoring.draft_text import Draft
from grader.files import path_from
from grader.model.errors import GraderError
from grader.model.paper import Paper
from grader.python.analysis import facts
from grader.python.analysis.differences import changes_between
from grader.python.analysis.outline import Outline
from grader.python.source.reading import read_source, source_from_bytes

_STANDARD = sys.stdlib_module_names
_ROLE = re.compile(r"[_ -]*(skeleton|starter|model|answer|solution)[_ -]*", re.IGNORECASE)


def outline_of(path: Path) -> Outline:
    source = read_source(path, str(path))
    if source.problem:
        where = f"{path}: " if source.problem.line else ""
        raise GraderError(f"{where}{source.problem.reason}")
    return Outline(source)


def first_draft(
    path: Path,
    paper: Paper | None,
    reference: Path,
    skeleton: Path | None,
    tests: Sequence[str],
    wanted: str = "",
) -> Draft:
    """`paper` is the one, if any, that the question is to join. `wanted` names its program."""
    model, start = outline_of(reference), outline_of(skeleton) if skeleton else None
    questions = paper.questions if paper else ()
    stems = [_ROLE.sub("", each.stem) for each in (skeleton, reference if paper else path) if each]
    name = re.sub(r"\W+", "_", next(filter(None, stems), path.stem)).strip("_") or "answer"
    name = _unused(wanted.removesuffix(".py") or name, paper.programs if paper else ())
    for program in paper.programs.values() if paper else ():
        own = Outline(source_from_bytes((program.skeleton or "").encode(), "<skeleton>"))
        if start:
            is_the_same = bool(program.skeleton) and not changes_between(own, start)
        elif program.skeleton:
            is_the_same = (
                bool(own.definitions) and own.definitions.keys() <= model.definitions.keys()
            )
        else:
            is_the_same = program.reference.strip() == model.source.text.strip()
        if is_the_same:
            name, start = program.name, own if program.skeleton else None
            break
    changes = changes_between(start, model) if start else []
    if start and not changes:
        raise GraderError(
            f"{reference} is the same program as the skeleton, so there is no change to mark."
        )
    numbers = (str(n) for n in range(len(questions) + 1, 2 * len(questions) + 2))
    title = reference.stem if paper else name
    modules = _modules(model, reference)
    given = _modules(start, reference) if start else []
    data = [*_data_files(model, reference, tests), *given]
    return Draft(
        question=next(each for each in numbers if all(each != q.id for q in questions)),
        title=re.sub(r"[_-]+", " ", _ROLE.sub("", title) if paper else title).capitalize(),
        program=name,
        reference=path_from(path.parent, reference),
        skeleton=path_from(path.parent, skeleton) if skeleton else "",
        data=[path_from(path.parent, each) for each in data],
        modules=[path_from(path.parent, each) for each in modules if each not in given],
        changes=changes,
    )


def claimed(paper: Paper | None, draft: Draft, model: Outline) -> set[str]:
    """The changes that earlier questions already ask for, just as this model answer has them."""
    found: set[str] = set()
    for question in paper.questions if paper else ():
        if question.program.name == draft.program:
            earlier = Outline(source_from_bytes(question.program.reference.encode(), "<reference>"))
            found |= set(question.changes) - set(changes_between(earlier, model))
    return found


def _unused(name: str, taken: Collection[str]) -> str:
    return next(
        each
        for n in range(1, len(taken) + 2)
        if (each := name if n == 1 else f"{name}_{n}") not in taken
    )


def _data_files(outline: Outline, reference: Path, tests: Sequence[str]) -> list[Path]:
    """The files beside the model answer that it or its modules name, or that a test types."""
    outlines = [outline, *map(outline_of, _modules(outline, reference))]
    names = {text for each in outlines for text in facts.strings(each)}
    names |= {word.strip("'\"") for test in tests for word in test.split()}
    beside = sorted(reference.parent.iterdir())
    return [each for each in beside if each.name in names and each.is_file() and each != reference]


def _modules(outline: Outline, reference: Path) -> list[Path]:
    """The Python files beside the model answer that a program imports, directly or not."""
    outlines, found = [outline], list[Path]()
    for each in outlines:
        for name in sorted(facts.imported_modules(each)):
            path = reference.with_name(f"{name}.py")
            if path.is_file() and path not in (reference, *found) and name not in _STANDARD:
                found.append(path)
                outlines.append(outline_of(path))
    return found
