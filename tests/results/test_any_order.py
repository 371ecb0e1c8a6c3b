"""Ordinary commands in any order lose no mark, decision or comment, and leave nothing stale final.

The oracle knows who each invented student really is, and what each program deserves.
"""

import csv
import shutil
import tempfile
import zipfile
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from course import HIGH, LOW, PAPER, run_in
from hypothesis import HealthCheck, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from grader.paper.finding import find_paper
from grader.results.folder import ResultsFolder
from grader.results.reviewing.review import Selection, queries
from grader.results.storage.store import Store

CLASSES = {"10A": ("ada", "sam"), "10B": ("sam", "zoe")}
HOMES = [f"{room}/{name}" for room, names in CLASSES.items() for name in names]
#: A program is known by its fares for a child and for an adult.
FARES = st.tuples(st.sampled_from([2, 3]), st.sampled_from([5, 6]))
FIRST_MARKINGS = st.sampled_from([[["10A"], ["10B"]], [["10A", "10B"]], [["10A"]]])
PEOPLE = st.sampled_from(HOMES)
#: Each sam has words for Question 2 that the grader must ask about.
CLUES = """
[question.2]
watch = ["Age", "Too low", "Too high"]
points = [
  { id = "low", for = "Says when it is low", runs = ["1", "15"], marks = 2 },
  { id = "high", for = "Says when it is high", runs = ["16", "40"] },
]
"""
WORTH = {LOW: 2, HIGH: 1}


def program(fares, comment=""):
    low, high = ("Attic", "Cellar") if "sam" in comment else ("Too low", "Too high")
    lines = ['age = int(input("Age: "))', "is_child = age < 16"]
    lines.append(f'print("{low}" if is_child else "{high}")')
    return "\n".join([*lines, f'print("Fare", {fares[0]} if is_child else {fares[1]})', comment])


@dataclass
class Work:
    fares: tuple[int, int]
    text: str


@dataclass
class Decided:
    #: The point `1.child`, the whole question, or the student's removal.
    what: str
    number: int
    marks: int | None = None
    comment: str = ""
    work: Work | None = None


@dataclass
class Person:
    #: What is in their class's folder, and what of that has not been marked yet.
    on_disk: Work
    is_new: bool = True
    attempts: list[Work] = field(default_factory=list)
    decided: list[Decided] = field(default_factory=list)

    def in_force(self, what):
        last = next((each for each in reversed(self.decided) if each.what == what), None)
        return last if last and last.marks is not None else None


class Term(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.top = Path(tempfile.mkdtemp())
        self.course, self.numbers, self.comments = self.top / "course", count(), []
        self.people, self.late = {}, []
        #: The action's number, the question and the answer, for each that has not been undone.
        self.answers = []

    def teardown(self):
        shutil.rmtree(self.top)

    def write(self, name, text):
        (self.course / name).parent.mkdir(parents=True, exist_ok=True)
        (self.course / name).write_text(text)

    def work(self, home, folder, fares):
        work = Work(fares, program(fares, f"# {home} wrote this, as number {next(self.numbers)}"))
        self.write(f"{folder}/fare.py", work.text)
        return work

    def run(self, *arguments, typed=""):
        run_in(self.course, *arguments, typed=typed)
        self.everyone = (*self.folder.read().students, *self.folder.removed().students)
        # A review that has someone to mark again does so on the paper as it is now.
        folder = self.course / "marked"
        if Store(folder).register().paper.digest == find_paper(self.course / "fare.toml").digest:
            self.marked_on = self.model

    def mark(self, *arguments):
        self.run("mark", *arguments, "--out", "marked", "--no-fixes", "--jobs", 1)
        self.marked_on = self.model

    @property
    def folder(self):
        return ResultsFolder(self.course / "marked")

    def rows(self, home):
        return [each for each in self.everyone if f"# {home} wrote" in each.files[0].text]

    def answer_who_is_who(self):
        while checks := [
            it for it in queries(self.folder.read(), Selection()) if it.check.kind == "namesake"
        ]:
            check, homes = checks[0].check, {it.id: h for h in HOMES for it in self.rows(h)}
            same = [homes[each.newer] == homes[each.older] for each in check.namesakes]
            skips = queries(self.folder.read(), Selection()).index(checks[0])
            self.run(
                "review", "marked", typed="s\n" * skips + f"{[*same, True].index(True) + 1}\nq\n"
            )

    def decide(self, home, decided, *arguments):
        (row,) = self.rows(home)
        self.run("review", "marked", "--student", row.key, *arguments)
        decided.number = self.folder.snapshot().decisions.revision
        self.people[home].decided.append(decided)

    def is_present(self, home):
        return self.people[home].attempts and not self.people[home].in_force("removal")

    @initialize(fares=st.lists(FARES, min_size=4, max_size=4), markings=FIRST_MARKINGS)
    def begin(self, fares, markings):
        self.write("fare.toml", PAPER + CLUES)
        self.change_the_model((2, 5))
        for home, own in zip(HOMES, fares, strict=True):
            self.people[home] = Person(self.work(home, home, own))
        for rooms in markings:
            self.mark_classes(rooms, ("--paper", "fare.toml"))

    @rule(
        rooms=st.permutations(list(CLASSES)) | st.sampled_from([["10A"], ["10B"]]), more=st.just(())
    )
    def mark_classes(self, rooms, more):
        self.mark(*rooms, *more)
        for home, person in self.people.items():
            if home[:3] in rooms and person.is_new:
                person.attempts.append(person.on_disk)
                person.is_new = False
        self.answer_who_is_who()

    @rule()
    def mark_the_classes_and_the_late_work_together(self):
        late = [each for each in self.late if (self.course / each).exists()]
        self.mark_classes(list(CLASSES), late)

    @rule()
    def mark_again(self):
        self.mark("--again")

    @rule(home=PEOPLE, fares=FARES)
    def save_over_their_file(self, home, fares):
        self.people[home].on_disk, self.people[home].is_new = self.work(home, home, fares), True

    @rule(home=PEOPLE, fares=FARES, is_zipped=st.booleans(), is_tidied_away=st.booleans())
    def resubmit(self, home, fares, is_zipped, is_tidied_away):
        if self.is_present(home):
            folder = f"late{next(self.numbers)}/{home[4:]}"
            self.people[home].attempts.append(self.work(home, folder, fares))
            if is_zipped:
                with zipfile.ZipFile(self.course / f"{folder}.zip", "w") as archive:
                    archive.write(self.course / folder / "fare.py", "fare.py")
            self.late.append(f"{folder}.zip" if is_zipped else folder)
            self.mark(self.late[-1])
            self.answer_who_is_who()
            if is_tidied_away:
                shutil.rmtree((self.course / folder).parent)

    @rule(fares=FARES)
    def change_the_model(self, fares):
        self.model = fares
        self.write("model.py", program(fares))

    @rule(is_copied=st.booleans())
    def move_the_course(self, is_copied):
        new = self.top / f"course{next(self.numbers)}"
        self.course = (shutil.copytree if is_copied else shutil.move)(self.course, new)

    @rule(home=PEOPLE, is_whole=st.booleans(), marks=st.integers(0, 1), has_comment=st.booleans())
    def give_marks(self, home, is_whole, marks, has_comment):
        if self.is_present(home):
            person, what = self.people[home], "whole" if is_whole else "point"
            arguments = ["-q", 1] if is_whole else ["--point", "1.child"]
            comment = earlier.comment if (earlier := person.in_force(what)) else ""
            if has_comment:
                comment = f"Comment {next(self.numbers)}."
                self.comments.append(comment)
                arguments += ["--comment", comment]
            decided = Decided(what, 0, marks, comment, person.attempts[-1])
            self.decide(home, decided, *arguments, "--marks", marks)

    @rule(home=PEOPLE)
    def remove_or_restore(self, home):
        if self.is_present(home):
            self.decide(home, Decided("removal", 0, marks=0), "--remove")
        elif self.people[home].attempts:
            self.decide(home, Decided("removal", 0), "--restore")
            self.answer_who_is_who()

    @rule(home=PEOPLE, data=st.data())
    def undo(self, home, data):
        if decided := self.people[home].decided:
            undone = decided.pop(data.draw(st.integers(0, len(decided) - 1)))
            self.run("review", "marked", "--undo", undone.number)
            self.answer_who_is_who()

    @rule(asks=st.sampled_from(list(WORTH)), is_yes=st.booleans())
    def answer(self, asks, is_yes):
        if any(self.is_present(home) for home in HOMES if "sam" in home):
            self.run("review", "marked", "--yes" if is_yes else "--no", asks)
            self.answers.append((self.folder.snapshot().decisions.revision, asks, is_yes))

    @precondition(lambda self: self.answers)
    @rule(data=st.data())
    def undo_an_answer(self, data):
        number, _, _ = self.answers.pop(data.draw(st.integers(0, len(self.answers) - 1)))
        self.run("review", "marked", "--undo", number)

    @rule(home=PEOPLE)
    def split_by_mistake(self, home):
        if self.is_present(home) and len(self.people[home].attempts) > 1:
            (row,) = self.rows(home)
            joins = self.folder.snapshot().decisions.joins
            if not any(row.id in (each.student, each.same_as) for each in joins):
                self.run("review", "marked", "--student", row.key, "--split", len(row.attempts))
                assert len(self.rows(home)) == 2
                self.run("review", "marked", "--undo", self.folder.snapshot().decisions.revision)

    @invariant()
    def nothing_is_lost_and_nothing_stale_is_final(self):
        self.run("review", "marked", typed="q\n")
        marked = self.course / "marked"
        lines = (marked / "marks.csv").read_text("utf-8-sig").splitlines()
        sheet = {row["Student"]: row for row in csv.DictReader(lines)}
        copies = {each.read_text() for each in (marked / ".store/files").iterdir()}
        assert len(sheet) == sum(bool(self.is_present(home)) for home in HOMES)
        assert all(each in (marked / "decisions.json").read_text() for each in self.comments)
        for home, person in self.people.items():
            assert {each.text for each in person.attempts} <= copies
            if self.is_present(home):
                (row,) = self.rows(home)
                assert len(row.attempts) == len(person.attempts)
                assert row.files[0].text == person.attempts[-1].text
                self.check_marks(person, sheet[row.name], row.attempts[-1].files[0])

    def check_marks(self, person, row, file):
        work, point, whole = person.attempts[-1], *map(person.in_force, ("point", "whole"))
        decisions = [each for each in (point, whole) if each]
        child = point.marks if point else int(work.fares[0] == self.marked_on[0])
        total = whole.marks if whole else child + 2 * (work.fares[1] == self.marked_on[1])
        said = {asks: is_yes for _, asks, is_yes in self.answers}
        if "Attic" not in work.text:
            said = dict.fromkeys(WORTH, True)
        assert int(row["Marks"]) == total + sum(WORTH[asks] for asks in said if said[asks])
        assert all(each.comment in row["Teacher's decisions"] for each in decisions)
        is_saved_over = person.is_new and file.startswith("10")
        is_stale = any(each.work is not work for each in decisions)
        if is_stale or is_saved_over or self.model != self.marked_on or len(said) < len(WORTH):
            assert row["Status"] != "Final"
        elif not decisions:
            assert row["Status"] == "Final"


TestTerm = seed(1)(Term).TestCase
TestTerm.settings = settings(
    max_examples=6,
    stateful_step_count=20,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
