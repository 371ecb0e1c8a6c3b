"""From the paths that the user gave to each student's programs."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from pathlib import Path

from grader.files import decode, read_bytes
from grader.model.errors import GraderError
from grader.model.submission import Intake, ProgramProfile, Submission, SubmittedFile


def collect(
    paths: Sequence[Path],
    profiles: Sequence[ProgramProfile],
    unpack_to: Callable[[], Path],
    *,
    as_class: bool | None = None,
    wanted: Collection[str] = (),
    owners: Path | None = None,
    ignore: Collection[Path] = (),
) -> Intake:
    """Everything to mark under `paths`, and the paper that it answers."""
    found = [
        (root, path, profile)
        for root in paths
        for path in (sorted(root.rglob("*.py")) if root.is_dir() else [root])
        if (profile := _recognise(path, profiles))
    ]
    if not found:
        raise GraderError("Nothing there looks like one of the paper's programs.")
    paper = Counter(profile.paper for *_, profile in found).most_common(1)[0][0]
    found = [each for each in found if each[2].paper == paper]
    if as_class is None:
        as_class = len({profile for *_, profile in found}) < len(found)
    work: dict[str, dict[str, SubmittedFile]] = {}
    for root, path, profile in found:
        top = path.relative_to(root).parts[0] if root.is_dir() else path.name
        name = Path(top if as_class else paths[0].resolve()).stem
        work.setdefault(name, {})[profile.program] = SubmittedFile(path.name, path, str(path))
    return Intake(paper, as_class, tuple(Submission(name, name, work[name]) for name in work))


def _recognise(path: Path, profiles: Sequence[ProgramProfile]) -> ProgramProfile | None:
    text = decode(read_bytes(path)).lower()

    def likeness(profile: ProgramProfile) -> float:
        signs = [*profile.subroutines, *profile.variables, *profile.messages]
        share = sum(sign.lower() in text for sign in signs) / max(len(signs), 1)
        return share + (path.name.lower() == profile.file_name.lower())

    best = max(profiles, key=likeness)
    return best if likeness(best) else None
