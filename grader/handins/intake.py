"""From the paths that the user gave to each student's programs.

The way through: `unpack` lists the files, `identify` says what each is, `owners` says whose, and
`choose` picks the ones to mark.
"""

import os
from collections.abc import Callable, Collection, Sequence
from pathlib import Path

from msgspec.structs import replace

from grader.handins import companions, contents, identify, unpack
from grader.handins.choose import Choice, Chooser, why_nothing, why_skipped
from grader.handins.owners import platforms, uploads
from grader.handins.profiles import Likeness
from grader.handins.records import Certainty, File, HandIn, one_line
from grader.model.errors import GraderError
from grader.model.submission import (
    Intake,
    ProgramProfile,
    Skipped,
    Submission,
    SubmittedFile,
    Writing,
)
from grader.model.wording import listed


def collect(
    paths: Sequence[Path],
    profiles: Sequence[ProgramProfile],
    unpack_to: Callable[[], Path],
    *,
    as_class: bool | None = None,
    wanted: Collection[str] = (),
    owners: Path | None = None,
    ignore: Collection[Path] = (),
    starters: Collection[str] = (),
) -> Intake:
    """Everything to mark under `paths`, and the paper that it answers.

    `profiles` covers every paper that is possible. `unpack_to` makes a folder for zips' members
    and recovered code, which must last as long as the result is used. `wanted` names the programs
    that are asked about, or is empty for all. `owners` is a CSV of files and their students.
    `ignore` holds results folders, in which only students' work is taken. `starters` holds the
    texts of skeletons, so that an untouched one is never preferred to an answer.
    """
    scratch, stems = unpack.Scratch(unpack_to), identify.stems_of(profiles)
    given = _given(paths, scratch, ignore, owners)
    doubts = {}
    if owners:
        from grader.handins.owners.listing import apply_owners

        doubts = apply_owners(owners, [file for each in given for file in each.files])
    for each in given:
        above = Path(os.path.abspath(each.path)).parts
        platforms.attribute(each.files, above[:-1] if each.is_file else above, stems)
    files = [file for each in given for file in each.files]
    platforms.undo_renaming(files, stems)

    likeness = Likeness(profiles)
    identify.identify(files, profiles, likeness, starters)
    where = listed(one_line(str(path)) for path in paths[:3])
    asked = [each for each in profiles if not wanted or each.program in wanted]
    paper = identify.paper_of(files, {each.paper for each in asked})
    if paper is None or not files:
        is_unnamed = len({each.paper for each in profiles}) > 1
        other = " To say which paper it is for, give --paper." if is_unnamed else ""
        raise GraderError(why_nothing(where, files, profiles) + other)
    identify.refuse_other_papers(files, paper)
    profiles = [each for each in profiles if each.paper == paper]
    identify.keep_to(profiles, files)
    neighbours = companions.Neighbours(files)

    is_class = bool(owners) or uploads.is_class(given) if as_class is None else as_class
    if is_class:
        hand_ins = uploads.students_of(given, stems, doubts)
    else:
        hand_ins = [uploads.one_student(given)]
    asked = [each for each in asked if each.paper == paper]
    present = {fit for file in files if file.is_candidate and not wanted for fit in file.fits}
    expected = [each for each in asked if each in present] or asked
    chooser = Chooser(profiles, likeness, expected, is_class)
    choices = [chooser.choose(hand_in.files) for hand_in in hand_ins]
    if not any(choice.files for choice in choices):
        raise GraderError(why_nothing(where, files, profiles))

    owned = {file.path for hand_in in hand_ins for file in hand_in.files}
    submissions, in_use = [], set()
    for hand_in, choice in zip(hand_ins, choices, strict=True):
        used = _used(hand_in, choice, neighbours, owned)
        in_use |= {file.shown for file in [*choice.files.values(), *used]}
        submissions.append(_submission(hand_in, choice, used, scratch))
    choice_for = {f: it for each, it in zip(hand_ins, choices, strict=True) for f in each.files}
    skipped = {
        one_line(file.shown): one_line(why_skipped(file, choice_for.get(file, Choice()), profiles))
        for file in files
        if file.shown not in in_use and (file.name or file.problem)
    }
    passed_over = tuple(Skipped(*each) for each in sorted(skipped.items()))
    return Intake(paper, is_class, tuple(submissions), passed_over)


def _given(
    paths: Sequence[Path], scratch: unpack.Scratch, results: Collection[Path], owners: Path | None
) -> list[uploads.Given]:
    """A pattern such as `*` picks up litter, and a path that is given twice is still one."""
    distinct = {os.path.normcase(os.path.abspath(path)): path for path in paths}.values()
    given = []
    for path in [path for path in distinct if not unpack.is_litter(path.name)] or distinct:
        files = unpack.files_under(path, scratch, results)
        if owners:
            files = [it for it in files if os.path.abspath(it.path) != os.path.abspath(owners)]
        if files:
            given.append(uploads.Given(path, files))
    return given


def _used(
    hand_in: HandIn, choice: Choice, neighbours: companions.Neighbours, owned: Collection[Path]
) -> list[File]:
    """What the programs import or name, among the student's files and those that are nobody's."""
    programs = {file.path for file in choice.files.values()}
    own = {file.path for file in hand_in.files}
    used = {
        file.path: file
        for program in choice.files.values()
        for file in neighbours.used_by(program)
        if file.path in own or file.path not in owned
        if file.path not in programs or file.is_imported
    }
    return companions.within_limits(list(used.values()))


def _submission(
    hand_in: HandIn, choice: Choice, used: list[File], scratch: unpack.Scratch
) -> Submission:
    def submitted(file: File) -> SubmittedFile:
        if not file.is_recovered:
            return file.submitted()
        return replace(
            file.submitted(), path=scratch.keep(file.text.encode("utf-8-sig", "replace"))
        )

    # A program may work out a file's name as it runs, so what seems unused goes along too.
    taken = {file.path for file in [*choice.files.values(), *used]}
    spare = [
        file
        for file in hand_in.files
        if file.path not in taken and companions.may_accompany(file)
        if file.certainty <= Certainty.ASSUMED
    ]
    notes = [file.note for file in hand_in.files if file.note and not file.superseded]
    return Submission(
        name=one_line(hand_in.owner.name),
        key=hand_in.owner.key,
        programs={profile.program: submitted(file) for profile, file in choice.files.items()},
        others=tuple(file.submitted() for file in companions.within_limits([*used, *spare])),
        platform_id=one_line(hand_in.owner.platform_id),
        notes=tuple(map(one_line, dict.fromkeys([*notes, *choice.notes]))),
        doubt=one_line(" ".join(dict.fromkeys([hand_in.doubt, *choice.doubts])).strip()),
        referred={profile.program: one_line(why) for profile, why in choice.referred.items()},
        writings=tuple(
            _writing(file)
            for file in hand_in.files
            if file.kind in ("text", "document", "source", "picture") and file.path not in taken
            if file.name and not (file.superseded or file.problem)
        ),
        rivals={
            profile.program: tuple(map(submitted, files))
            for profile, files in choice.rivals.items()
        },
    )


def _writing(file: File) -> Writing:
    path = None if file.kind == "picture" else file.path
    return Writing(file.inner_path, one_line(file.shown), contents.words_in(file), path, file.size)
