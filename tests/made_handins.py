"""What the intake tests share: profiles of the reference programs, and hand-ins made to order."""

import io
import tempfile
import zipfile
from pathlib import Path

from grader.handins.intake import collect
from grader.handins.profiles import profiles_of
from grader.paper.finding import find_paper

ROOT = Path(__file__).parent.parent
SAMPLES = ROOT / "student_submissions"


def reference(name):
    return next((ROOT / "reference").glob(f"*/{name}.py")).read_text(encoding="utf-8")


GUESS, SARRUM, MATCH, NOUGHTS = map(reference, ["guess", "sarrum", "match", "noughts"])
SKELETON = reference("sarrum_skeleton")
OTHER_GUESS = GUESS.replace("< 3", "< 4")
UNRELATED = "Radius = float(input('Radius? '))\nprint(3.14 * Radius * Radius)\n"


PROFILES = [each for name in ("comp1-2017", "comp1-2010") for each in profiles_of(find_paper(name))]


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, contents in files.items():
            archive.writestr(name, contents)
    return buffer.getvalue()


def write(folder, files):
    """A name that ends in "/" is an empty folder."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, contents in files.items():
        path = folder / name
        (path if name.endswith("/") else path.parent).mkdir(parents=True, exist_ok=True)
        if not name.endswith("/"):
            path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
    return folder


def take(scratch, *paths, profiles=PROFILES, **options):
    def unpack_to():
        return Path(tempfile.mkdtemp(prefix=".unpacked", dir=scratch))

    return collect(paths, profiles, unpack_to, starters=[SKELETON], **options)


def from_folder(scratch, files, **options):
    return take(scratch, write(scratch / "work", files), **options)


def from_zip(scratch, files, **options):
    return take(scratch, write(scratch, {"work.zip": zipped(files)}) / "work.zip", **options)


def rows(intake):
    """Each student's name, and the names of the files to be marked."""
    found = {
        student.name: sorted(file.name for file in student.programs.values())
        for student in intake.students
    }
    assert len(found) == len(intake.students)
    return found


def student(intake, name):
    return next(each for each in intake.students if each.name == name)


def reason(intake, ending):
    [found] = [each for each in intake.skipped if each.path.replace("\\", "/").endswith(ending)]
    return found.reason
