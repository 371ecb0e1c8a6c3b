"""From the paths that the user gave to each student's programs."""

import os
from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path

from grader.handins import companions, grouping, papers, platforms
from grader.handins.choosing import Choice, Chooser
from grader.handins.reasons import why_nothing, why_skipped
from grader.handins.recognition import Recogniser
from grader.handins.records import File, HandIn, Owner, one_line
from grader.handins.walking import Walker
from grader.model.errors import GraderError
from grader.model.submission import Intake, ProgramProfile, Skipped, Submission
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

    `profiles` covers every paper that is possible. `unpack_to` makes a folder for zips to
    be unpacked in, which must last as long as the result is used.
    `wanted` names the programs that are asked about, or is empty for all. `owners` is a CSV of
    files and their students. `starters` holds the texts of skeletons, so that an untouched one
    is never preferred to an answer.
    """
    given = _given(paths, Walker(unpack_to, [*ignore, *filter(None, [owners])]))
    files = [file for each in given for file in each.files]
    doubts: dict[Owner, str] = {}
    if owners:
        from grader.handins.owners import apply_owners

        doubts = apply_owners(owners, files)
        as_class = as_class is not False
    recogniser = Recogniser(profiles, starters)
    for each in given:
        above = Path(os.path.abspath(each.path)).parts
        platforms.attribute(each.files, above[:-1] if each.is_file else above, recogniser.stems)
    for file in files:
        recogniser.examine(file)
    platforms.keep_latest(files)

    where = listed(one_line(str(path)) for path in paths[:3])
    paper = papers.choose_paper(files, profiles, wanted, as_class) if files else None
    if paper is None:
        raise GraderError(why_nothing(where, files, profiles))
    papers.keep_to(paper, files)
    profiles = [profile for profile in profiles if profile.paper == paper]

    is_class = grouping.is_class(files) if as_class is None else as_class
    if is_class:
        from grader.handins.classes import students_of

        hand_ins, strays = students_of(given, recogniser.stems, doubts)
    else:
        hand_ins, strays = [grouping.one_student(given)], []
    chooser = Chooser(profiles, recogniser, wanted, is_class)
    expected = {fit for file in files if is_class and file.is_candidate for fit in file.fits}
    choices = [chooser.choose(hand_in.files, expected) for hand_in in hand_ins]
    marked = {file.path for choice in choices for file in choice.programs.values()}
    if not marked:
        raise GraderError(why_nothing(where, files, profiles))
    students, skipped = [], []
    for hand_in, choice in zip(hand_ins, choices, strict=True):
        student, passed_over = _submission(hand_in, choice, profiles, marked)
        students.append(student)
        skipped += passed_over
    used = {file.path for student in students for file in student.others}
    skipped += [
        file.skipped(why_skipped(file, {}, profiles))
        for file in strays
        if file.path not in used and (file.name or file.problem)
    ]
    skipped.sort(key=lambda each: each.path)
    return Intake(paper, is_class, tuple(students), tuple(skipped))


def _given(paths: Sequence[Path], walker: Walker) -> list[grouping.Given]:
    # A path that is given twice is still one student's.
    by_place: dict[str, Path] = {}
    for path in paths:
        by_place.setdefault(os.path.normcase(os.path.abspath(path)), path)
    distinct = list(by_place.values())
    kept = [path for path in distinct if not walker.is_unwanted(path)] or distinct
    return [grouping.Given(path, files) for path in kept if (files := walker.files_under(path))]


def _submission(
    hand_in: HandIn, choice: Choice, profiles: Sequence[ProgramProfile], marked: Collection[Path]
) -> tuple[Submission, list[Skipped]]:
    programs = list(choice.programs.values())
    rest = [file for file in hand_in.files if not any(file is each for each in programs)]
    used = companions.within_limits(_used(programs, rest, hand_in.neighbours, marked))
    in_use = {file.path for file in used}
    unused = [file for file in rest if file.path not in in_use]
    # A program may work out a file's name as it runs, so what seems unused goes along too.
    spare = [file for file in unused if not file.fits and companions.may_accompany(file)]
    notes = [file.note for file in hand_in.files if file.note and not file.superseded]
    student = Submission(
        name=one_line(hand_in.owner.name),
        key=hand_in.owner.key,
        programs={program: file.submitted() for program, file in choice.programs.items()},
        others=tuple(file.submitted() for file in companions.within_limits([*used, *spare])),
        platform_id=one_line(hand_in.owner.platform_id),
        notes=tuple(map(one_line, dict.fromkeys([*notes, *choice.notes]))),
        doubt=one_line(" ".join(filter(None, [hand_in.doubt, *choice.doubts]))),
    )
    return student, [
        file.skipped(one_line(why_skipped(file, choice.programs, profiles)))
        for file in unused
        if file.name or file.problem
    ]


def _used(
    programs: list[File], rest: list[File], neighbours: Mapping[str, File], marked: Collection[Path]
) -> list[File]:
    """Beside a file given by name, the disk is searched too, but never for a classmate's work."""
    used = []
    if rest or neighbours:
        used = companions.used_by(programs, companions.finder_among(rest, neighbours))
    for program in programs:
        if program.given_by_name:
            beside = companions.used_by([program], companions.finder_beside(program.path))
            used += [file for file in beside if file.path not in marked]
    return list({file.path: file for file in used}.values())
