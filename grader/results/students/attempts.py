"""Adds work to a student's attempts, unless it has been seen before. No attempt is ever lost."""

from collections.abc import Iterator, Sequence
from datetime import date
from itertools import islice, product

from msgspec.structs import replace

from grader.handins.owners.uploads import NAMESAKE
from grader.model.errors import GraderError
from grader.model.result import StudentResult
from grader.results.reviewing.decisions import Change, Decisions, Split
from grader.results.students.identity import Batch, Names
from grader.results.students.register import Attempt, HandIn, KeptFile, Register, Student, is_under

_MOST_VARIANTS = 8
#: The version of a file that is no longer where it was.
_DELETED = "deleted"


def admit(register: Register, student: Student, found: Sequence[HandIn], batch: Batch) -> bool:
    """Take in what was found in each place. False if it is only earlier attempts, met again."""
    last_serial, are_latest = register.last_serial, []
    for hand_in in found:
        # What lies in the student's other places has not been deleted from this one.
        others = [file.place for each in found if each is not hand_in for file in each.files]
        places = [top for top in batch.places if not any(is_under(it, [top]) for it in others)]
        if others:  # that the uploads are one student's is known already
            hand_in = replace(hand_in, doubt=hand_in.doubt.replace(NAMESAKE, "").strip())
        are_latest.append(_admit(register, student, hand_in, replace(batch, places=places)))
    if sum(each.serial > last_serial and not each.variant_of for each in student.attempts) > 1:
        student.latest.may_be_older = True
    return any(are_latest)


def _admit(register: Register, student: Student, found: HandIn, batch: Batch) -> bool:
    if not student.attempts:
        _add(register, student, found)
        is_latest = True
    elif not student.latest.is_kept:
        # Nothing is known of that attempt's files but where they lay.
        has_left = not any(file.place in student.seen for file in found.files)
        _add(register, student, found, may_be_older=has_left and batch.is_class)
        is_latest = True
    else:
        is_latest = _admit_again(register, student, found, batch)
    if batch.programs is None:  # -q may leave a file out that is still there
        student.seen |= {it: _DELETED for it in student.seen if is_under(it, batch.places)}
    student.seen |= {file.place: file.version for file in found.files}
    return is_latest


def _admit_again(register: Register, student: Student, found: HandIn, batch: Batch) -> bool:
    latest = student.latest
    whole = _completed(found, latest, batch)
    if whole.contents == latest.hand_in.contents:
        latest.hand_in = whole
        # Without `strict`, since a variant may have been split off to another student.
        for variant, hand_in in zip(student.variants(latest), _variants(whole), strict=False):
            variant.hand_in = hand_in
        return True
    if not _is_new(student, found, batch):
        return False
    current = {file.slot: file.digest for file in latest.hand_in.in_role("program")}
    brings_back = any(
        student.seen.get(file.place) == file.version
        and current.get(file.slot, file.digest) != file.digest
        and file.place not in {each.place for each in latest.hand_in.files}
        for file in found.in_role("program")
    )
    _add(register, student, whole, may_be_older=brings_back)
    return True


def _completed(found: HandIn, latest: Attempt, batch: Batch) -> HandIn:
    """What is missing from a later hand-in was still handed in before, unless it was deleted."""

    def is_asked(program: str) -> bool:
        return batch.programs is None or program in batch.programs

    earlier = latest.hand_in
    taken_over = {file for files in latest.taken_over.values() for file in files}
    answered = {file.slot for file in found.in_role("program")} | found.referred.keys()
    slots = {(file.role, file.slot) for file in found.files}

    def stands(file: KeptFile) -> bool:
        if (file.role, file.slot) in slots:
            return False
        if file.role in ("program", "rival") and not is_asked(file.slot):
            return True
        if file.role in ("program", "rival") and file.slot in answered:
            return False
        # What was taken over lies with the other student's work, so is never found with this.
        return file in taken_over or not is_under(file.place, batch.places)

    files = tuple(filter(stands, earlier.files))
    was_looked_at = all(is_under(file.place, batch.places) for file in earlier.files)
    referred = {
        program: reason
        for program, reason in earlier.referred.items()
        if not is_asked(program) or not (program in answered or was_looked_at)
    }
    # A doubt about the work holds for as long as some of that work does.
    is_doubted = referred or any(file.role in ("program", "rival") for file in files)
    doubt = found.doubt or (earlier.doubt if is_doubted else "")
    return HandIn((*found.files, *files), referred | found.referred, found.notes, doubt)


def _is_new(student: Student, found: HandIn, batch: Batch) -> bool:
    """Whether anything has been added, saved, deleted or put back since it was last looked at."""
    known = {content for each in student.attempts for content in each.hand_in.contents}
    if not found.contents <= known:
        return True
    if any(student.seen.get(file.place, file.version) != file.version for file in found.files):
        return True
    missing = {it.place for it in student.latest.hand_in.files} - {it.place for it in found.files}
    return any(is_under(place, batch.places) for place in missing)


def _add(register: Register, student: Student, hand_in: HandIn, may_be_older: bool = False) -> None:
    serial, today = register.next_serial(), date.today().isoformat()
    student.attempts.append(
        Attempt(serial=serial, date=today, hand_in=hand_in, may_be_older=may_be_older)
    )
    student.attempts += [
        Attempt(serial=register.next_serial(), date=today, hand_in=each, variant_of=serial)
        for each in _variants(hand_in)
    ]


def _variants(hand_in: HandIn) -> Iterator[HandIn]:
    """The hand-in with each other choice of the files that could be its programs."""
    choices = [
        [file, *(rival for rival in hand_in.in_role("rival") if rival.slot == file.slot)]
        for file in hand_in.in_role("program")
    ]
    for chosen in islice(product(*choices), 1, 1 + _MOST_VARIANTS):
        programs = [replace(file, role="program") for file in chosen]
        yield replace(hand_in, files=(*programs, *hand_in.in_role("other", "writing")))


def drop_outdone(student: Student) -> None:
    """Let an attempt whose files were not kept give way to the same code, now that it is."""
    latest = student.latest
    if not (latest.is_kept and latest.verdict):
        return
    for attempt in list(student.attempts):
        if (
            not attempt.is_kept
            and attempt.verdict
            and _code(attempt.verdict) <= _code(latest.verdict)
        ):
            student.attempts.remove(attempt)
            latest.may_be_older = False


def _code(verdict: StudentResult) -> set[tuple[str, str]]:
    return {(each.question, each.code_digest) for each in verdict.questions if each.code_digest}


def split_off(register: Register, decisions: Decisions, serial: int) -> Change:
    """Make an attempt a new student's, as when a namesake's work was taken for a second attempt.

    Gives the change that records this, so that it can be undone.
    """
    student, attempt = next(
        (student, attempt)
        for student in register.students
        for attempt in student.attempts
        if attempt.serial == serial
    )
    moved = [attempt] if attempt.variant_of else [attempt, *student.variants(attempt)]
    staying = [each for each in student.attempts if each not in moved]
    if not any(not each.variant_of for each in staying):
        if any(student.id in (each.student, each.same_as) for each in decisions.joins):
            raise GraderError("You joined that attempt to this row. Undo that: see --history.")
        raise GraderError(f"That is {student.name}'s only attempt.")
    names = Names(register)
    key = names.key_for(student.key)
    other = Student(id=key, name=names.name_for(student), key=key, attempts=moved)
    entry = Split(student=key, split_from=student.id, outdone=serial if attempt.variant_of else 0)
    attempt.variant_of, attempt.may_be_older, student.attempts = 0, False, staying
    _note_what_was_taken_over(student, other)
    taken = attempt.taken_over.get(student.id, ())
    other.seen = {file.place: file.version for file in attempt.hand_in.files if file not in taken}
    student.seen = {place: each for place, each in student.seen.items() if place not in other.seen}
    register.students.append(other)
    return Change(f"Took an attempt of {student.name}'s as a namesake's: {other.name}.", [entry])


def _note_what_was_taken_over(one: Student, other: Student) -> None:
    """A file that both have is the student's who handed it in first."""
    owners: dict[KeptFile, str] = {}
    attempts = [(student.id, each) for student in (one, other) for each in student.attempts]
    for id, attempt in sorted(attempts, key=lambda pair: pair[1].serial):
        for file in attempt.hand_in.files:
            if (owner := owners.setdefault(file, id)) != id:
                attempt.taken_over[owner] = (*attempt.taken_over.get(owner, ()), file)


def follow_splits(register: Register, decisions: Decisions) -> bool:
    """Let attempts share files only while they are one person's. True if any has changed."""
    has_changed = False
    for student in register.students:
        for attempt in student.attempts:
            for owner, taken in attempt.taken_over.items():
                files = tuple(file for file in attempt.hand_in.files if file not in taken)
                if decisions.person(owner) == decisions.person(student.id):
                    slots = {(file.role, file.slot) for file in files}
                    files += tuple(file for file in taken if (file.role, file.slot) not in slots)
                if set(files) != set(attempt.hand_in.files):
                    attempt.hand_in, attempt.paper = replace(attempt.hand_in, files=files), ""
                    has_changed = True
    return has_changed
