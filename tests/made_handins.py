"""What the intake tests share: profiles of the reference programs, and hand-ins made to order."""

import ast
import io
import tempfile
import zipfile
from pathlib import Path

from grader.handins.intake import collect
from grader.model.submission import ProgramProfile

ROOT = Path(__file__).parent.parent
SAMPLES = ROOT / "student_submissions"


def reference(name):
    return next((ROOT / "reference").glob(f"*/{name}.py")).read_text(encoding="utf-8")


GUESS, SARRUM, MATCH, NOUGHTS = map(reference, ["guess", "sarrum", "match", "noughts"])
SKELETON = reference("sarrum_skeleton")
OTHER_GUESS = GUESS.replace("< 3", "< 4")
UNRELATED = "Radius = float(input('Radius? '))\nprint(3.14 * Radius * Radius)\n"


def profile(paper, program):
    nodes = list(ast.walk(ast.parse(reference(program))))
    said = [
        argument
        for node in nodes
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("print", "input")
        for argument in node.args
    ]
    return ProgramProfile(
        paper,
        program,
        f"{program}.py",
        frozenset(node.name for node in nodes if isinstance(node, ast.FunctionDef)),
        frozenset(n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)),
        tuple(filter(None, map(wording, said))),
    )


def wording(node):
    if isinstance(node, ast.JoinedStr):
        return "".join(wording(part) or "{}" for part in node.values)
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else ""


PROFILES = [
    profile("comp1-2017", "guess"),
    profile("comp1-2017", "sarrum"),
    profile("comp1-2010", "match"),
    profile("comp1-2010", "noughts"),
]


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
