"""Drafts a question from a model answer and a few tests or calls."""

import shlex
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from grader.authoring.call_points import call_points, calls_seen, checked
from grader.authoring.draft_text import Draft, DraftPoint, new_paper, with_question
from grader.authoring.drafted_runs import points_for_runs
from grader.authoring.scheme import cost_of_a_mistake, joined, shared
from grader.authoring.setting_out import claimed, first_draft
from grader.authoring.testgen.calls import CallSearch
from grader.authoring.testgen.data import on_other_data
from grader.authoring.testgen.mutation import Hunt, faulty_versions, foreign_lines, own_lines
from grader.authoring.testgen.plays import Play
from grader.authoring.testgen.runs import Explorer
from grader.authoring.testgen.selection import MOST_OFFERS, for_coverage, for_variety
from grader.authoring.watching.watch_list import watching_for
from grader.compare.expected import Expected
from grader.marking.question import Settings
from grader.marking.recording import model_code, record
from grader.model.errors import GraderError, PaperError, suggestion
from grader.model.paper import Paper, Question, Script, Watching
from grader.model.transcript import END_OF_INPUT
from grader.model.wording import counted, listed
from grader.paper.key import Key
from grader.paper.loading import paper_from_text
from grader.paper.points import script_from, words_of
from grader.python.analysis.call_cases import with_data
from grader.python.analysis.differences import new_lines
from grader.python.analysis.literals import file_names, literals_of
from grader.repair.marker import HandedIn, mark
from grader.sandbox.driver import Driver
from grader.sandbox.job import Job

_MOST_ROUNDS = 4
# Runs for variety. Most of what they would vary is the skeleton's own work.
_MOST_ON_A_SKELETON = 10


class Order(NamedTuple):
    """What the teacher asked for."""

    path: Path
    reference: Path
    skeleton: Path | None = None
    tests: Sequence[str] = ()
    calls: Sequence[str] = ()
    #: Which of the model answer's changes to its skeleton the question is about.
    changes: Sequence[str] = ()
    #: The paper's text so far, if a question is to be added to it.
    earlier: str | None = None
    #: Multiplies the number of runs and of faulty versions that are tried.
    effort: int = 1
    #: The question's total, its task, and the name of its program, if the teacher gives them.
    marks: int | None = None
    statement: str = ""
    name: str = ""
    #: The task says what words to use, and how to set out numbers.
    exact_words: bool = False
    exact_numbers: bool = False


class Drafted(NamedTuple):
    text: str
    question: Question
    mutants: int
    caught: int
    #: What the teacher should know, such as where the search stopped short.
    remarks: Sequence[str]


def draft_question(order: Order, progress: Callable[[str], None]) -> Drafted:
    """The paper that belongs at the order's path. Nothing is written."""
    hidden = [order.path.resolve().parent]
    with closing(Driver(hidden)) as driver:
        return _Drafter(order, driver, lambda: Driver(hidden)).drafted(progress)


def played(order: Order, seed: int, ask: Callable[[str], str | None]) -> tuple[str, str]:
    """Run the model answer for a person, who is shown each turn and says what to type, or None.

    Gives their game as the words of a test, and whatever was shown after their last input.
    """
    hidden = [order.path.resolve().parent]
    with closing(Driver(hidden)) as driver:
        model = _Drafter(order, driver, lambda: Driver(hidden)).model
        job = Job(model.build(), model.paper.program.limits, seed)
        transcript = driver.run(
            job, lambda turn: None if (text := ask(turn.output)) is None else (text, False)
        )
    last = transcript.turns[-1]
    script = Script(transcript.inputs, seed=seed if transcript.by_chance else 0)
    return shlex.join(words_of(script)), "" if last.waits else last.output


class _Drafter:
    def __init__(self, order: Order, driver: Driver, new_driver: Callable[[], Driver]) -> None:
        self._order, self._driver, self._new_driver = order, driver, new_driver
        self._earlier = (
            None if order.earlier is None else paper_from_text(order.earlier, order.path)
        )
        self._draft: Draft = first_draft(
            order.path, self._earlier, order.reference, order.skeleton, order.tests, order.name
        )
        self._draft.statement = order.statement
        self._start = order.earlier or new_paper(self._draft.title)
        self._remarks: list[str] = []
        self._draft.points = [DraftPoint("none", "None yet")]
        paper, question = self._loaded()
        self.model = model_code(paper, question.program)
        self._order = order._replace(
            calls=[with_data(each, self.model.outline) for each in order.calls]
        )
        self._files = tuple(file_names(self.model.outline))

    def drafted(self, progress: Callable[[str], None]) -> Drafted:
        order, draft, model = self._order, self._draft, self.model
        progress("Running the tests")
        checked(CallSearch(model, self._driver, ()), order.calls)
        tests = self._tests()
        self._narrow_changes(tests)
        lines, foreign = (each(model, self._loaded()[1]) for each in (own_lines, foreign_lines))
        progress("Searching for inputs")
        explorer = Explorer(model, self._driver, lines, foreign)
        explorer.explore(
            [replace(n.script, inputs=n.script.inputs + n.unread) for n in tests], order.effort
        )
        tests = explorer.tests
        fair = [each for each in explorer.plays.values() if not each.standing.doubt]
        # A board is the program's, so one that is already in the paper is left as it is.
        is_new = not self._earlier or draft.program not in self._earlier.programs
        watching = watching_for(model.outline, fair, may_add_a_board=is_new) if fair else Watching()
        everything = Expected(watching, {each.script: each.transcript for each in fair})
        choices, offers = for_coverage(explorer)
        varied = for_variety(explorer, everything, [*tests, *choices])
        choices += varied[:_MOST_ON_A_SKELETON] if draft.changes else varied
        if not draft.changes:
            choices += on_other_data(explorer, [*tests, *choices], model.paper.program.data)
        faulty, possible = faulty_versions(model, lines, order.effort)
        search = CallSearch(model, self._driver, lines)
        search.find_procedures(order.calls)
        seen = calls_seen(model, draft.changes, [*tests, *choices], self._driver)
        called, reached = call_points(search, order.calls, seen, faulty)
        for play in (*tests, *offers, *choices):
            reached |= play.covered.goals.keys()
        shows = any(step.shown or step.board for step in everything.all_steps)
        if tests and not shows and not self._files:
            raise GraderError(
                f"{order.reference} shows no result in any test, so there is nothing to mark. Give "
                "a --test that goes on until it does or, to test a subroutine, use --call."
            )

        def set_points() -> None:
            own = points_for_runs(
                draft,
                model,
                watching,
                tests,
                choices,
                offers,
                exact_words=order.exact_words,
                exact_numbers=order.exact_numbers,
            )
            draft.points = [*called, *own]

        left, unexposed = faulty, 0
        for number in range(_MOST_ROUNDS):
            set_points()
            progress(f"Trying {counted(len(left), 'faulty version')}")
            key, question = self._recorded()
            survivors = Hunt(key, [question], model, explorer, self._new_driver).survivors(
                left, self._driver
            )
            is_in_vain = number > 0 and len(survivors) == len(left)
            left = [each.mutant for each in survivors if each.exposed_by]
            unexposed += len(survivors) - len(left)
            exposing = {t.script: t for each in survivors if (t := each.exposed_by)}
            more = {
                t.script: t for each in survivors if (t := each.doubtfully_by) and t not in offers
            }
            offers += list(more.values())[: max(MOST_OFFERS - len(offers), 0)]
            if not exposing or is_in_vain or number + 1 == _MOST_ROUNDS:
                break
            choices += exposing.values()
        set_points()
        draft.untested_lines = [each.start for each in explorer.probed.unreached(reached, lines)]
        self._tie_to_the_change()
        draft.points = shared(draft.points, order.marks)
        draft.mistake_cost = cost_of_a_mistake(draft.points)
        self._remark_on(explorer, len(faulty) < possible)
        text = with_question(self._start, draft)
        return Drafted(
            text, self._loaded()[1], len(faulty), len(faulty) - len(left) - unexposed, self._remarks
        )

    def _loaded(self) -> tuple[Paper, Question]:
        paper = paper_from_text(with_question(self._start, self._draft), self._order.path)
        return paper, paper.questions[-1]

    def _recorded(self) -> tuple[Key, Question]:
        paper, question = self._loaded()
        try:
            key = record(paper, [question], self._driver)
        except PaperError as error:
            fault = error.faults[0].removeprefix(f"question {question.id}: the reference ")
            raise GraderError(f"{self._order.reference} {fault}") from None
        return key, key.question(question.id)

    def _tests(self) -> list[Play]:
        order, explorer = self._order, Explorer(self.model, self._driver, ())
        takes_arguments = literals_of(self.model.outline).reads_arguments
        plays = []
        for test in order.tests or [""] * (not order.calls):
            script = script_from(_split(test), Script((), files=self._files))
            play = explorer.follow(script)
            if play.transcript.by_chance and play.transcript.ending.kind == "crashed":
                play = explorer.with_luck(script) or play
            if takes_arguments and not script.arguments and not play.transcript.inputs:
                play = explorer.follow(replace(script, inputs=(), arguments=script.inputs))
            if play.transcript.ending.kind == "waiting" and END_OF_INPUT not in script.inputs:
                ended = explorer.follow(
                    replace(play.script, inputs=(*play.script.inputs, END_OF_INPUT))
                )
                play = (
                    ended if ended.transcript.ending.kind == "finished" and script.inputs else play
                )
            if not play.transcript.ending.normal:
                self._draft.points = [DraftPoint("test", "Test", [script])]
                self._recorded()  # which says how it failed
            if not order.tests and play.transcript.ending.kind == "waiting":
                raise GraderError(
                    f"{order.reference} asks for input. Say what to type, with --test."
                )
            if any(play.unread) and not play.transcript.inputs:
                raise GraderError(
                    f"{order.reference} reads no input, so --test {test} tests nothing. Leave "
                    "--test out or, to test a subroutine, use --call."
                )
            if any(play.unread) and not play.transcript.by_chance:
                self._remarks.append(
                    f"The model answer ends before it reads {shlex.join(play.unread)} in {test}."
                )
            plays.append(play)
        return plays

    def _narrow_changes(self, tests: Sequence[Play]) -> None:
        """One model answer may hold several questions' changes. This one's are those it tests."""
        draft, paper = self._draft, self.model.paper
        for name in self._order.changes:
            if name not in draft.changes:
                fix = suggestion(name, draft.changes)
                raise GraderError(f'The model answer does not change "{name}" in a skeleton. {fix}')
        if self._order.changes or not draft.changes:
            draft.changes = self._order.changes
            return
        search = CallSearch(self.model, self._driver, ())
        ran = [each.covered.goals for each in tests]
        ran += [each.covered.goals for each in search.cases(self._order.calls)]
        tested = [
            name
            for name in draft.changes
            for lines in [new_lines(paper.skeleton, paper.reference, name)]
            if any(search.probed.runs_any(goals, lines) for goals in ran)
        ]
        taken = claimed(self._earlier, draft, self.model.outline)
        own = [name for name in tested if name not in taken] or tested
        if not own:
            raise GraderError("No test runs the changed code. Give a --test that shows the change.")
        if others := [name for name in draft.changes if name not in (*own, *taken)]:
            self._remarks.append(
                f"No test runs the changes to {listed(others)}, so they are no part of this "
                "question. To ask for them, draft another question with --add."
            )
        draft.changes = own
        if own[1:]:
            self._remarks.append(
                f"The question is about {listed(own)}. To narrow that, use --changes."
            )

    def _tie_to_the_change(self) -> None:
        """What the skeleton does already earns marks only once the change has been made."""
        draft = self._draft
        if not draft.changes:
            return
        points = [each for each in draft.points if "offered" not in each.keys]
        answer = {draft.program: HandedIn(self.model.paper.skeleton.source)}
        (result,) = mark(answer, self._recorded()[0], self._driver, Settings(mends=False))
        changed = [
            point.id
            for point, found in zip(points, result.paper_points, strict=True)
            if (point.scripts or point.keys.keys() & {"calls", "only", "after"})
            and found.outcome != "earned"
        ]
        if not changed:
            raise GraderError(
                "The skeleton passes every test. Give a --test that shows the change."
            )
        # A point that needs one that is held back is held back with it.
        shown = [
            each.id for each in points if each.id in changed and not each.keys.get("held_back")
        ]
        same = [n for n in points if n.id not in changed and not n.keys.keys() & {"calls", "runs"}]
        same = [each for each in same if each.keys.keys() & {"only", "after"}]
        if same:
            sentence = "The rest of the program works as it did"
            rest = replace(joined(same), id="as-before", for_=sentence, weight=1)
            points = [*(each for each in points if each not in same), rest]
            draft.points = [*points, *(each for each in draft.points if "offered" in each.keys)]
        for point in points:
            point.keys["needs"] = [] if point.id in changed else shown or changed

    def _remark_on(self, explorer: Explorer, has_more_faults: bool) -> None:
        draft = self._draft
        if count := sum("offered" in each.keys for each in draft.points):
            self._remarks.append(
                f"{counted(count, 'more point')} at the end {'is' if count == 1 else 'are'} "
                "only offered, as the task may not allow the inputs. Delete `offered = true` from "
                "any that it does."
            )
        if lines := draft.untested_lines:
            self._remarks.append(
                f"No input was found that reaches line{'s' * (len(lines) > 1)} "
                f"{listed(map(str, lines))} of the model answer. Give a --test that does."
            )
        if explorer.stopped_short or has_more_faults:
            self._remarks.append(
                "The search stopped short of trying everything. To search for longer, draft again "
                f"with --effort {self._order.effort * 3}."
            )


def _split(test: str) -> list[str]:
    try:
        return shlex.split(test)
    except ValueError:
        raise GraderError(f"A quotation mark is not closed in --test {test}") from None
