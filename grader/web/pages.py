"""The review's pages."""

from collections import Counter
from collections.abc import Collection
from pathlib import Path
from typing import Any

from flask import redirect, request, send_from_directory, url_for
from jinja2 import ChoiceLoader, PackageLoader
from werkzeug import Response

from grader.files import read_bytes
from grader.model.errors import GraderError
from grader.model.result import Result
from grader.report.pages import page_environment
from grader.results.folder import Snapshot
from grader.results.reviewing import actions, review
from grader.results.reviewing.blame import blame
from grader.results.reviewing.decisions import Action, StalePageError
from grader.results.reviewing.overrides import doubt_of
from grader.results.reviewing.referrals import referrals, unanswered
from grader.web.forms import sign
from grader.web.sitting import Sitting

_COMMENTS_OFFERED = 30
_LINK_BACK = '<nav class="unprinted"><a href="{}">Back to the review</a></nav>'
_NEWER_ACTIONS_SHOWN = 10
#: The forms that are sent to their own page's address.
_PAGES_WITH_FORMS = ("review.decide_case", "review.override", "review.answer")


class Pages:
    def __init__(self, sitting: Sitting) -> None:
        self._sitting, self._folder = sitting, sitting.folder
        self._environment = environment = page_environment()
        assert environment.loader
        environment.loader = ChoiceLoader([PackageLoader("grader.web"), environment.loader])
        environment.globals.update(url_for=url_for, sitting=sitting, blame=blame, sign=sign)
        environment.globals.update(settlements=actions.settlements, Member=review.Member)

    def queue(self) -> str:
        now, chosen = self._folder.snapshot(), self._sitting.chosen
        result = now.result
        withdrawn = {
            point.id: (each, point)
            for student in result.students
            for each in student.questions
            for point in each.points
            if point.decision and point.decision.scope == "class"
        }
        suspects = review.suspects(result)
        return self._page(
            "queue.html",
            now,
            queries=review.queries(result, chosen),
            referrals=unanswered(result, chosen),
            waiting=self._sitting.chosen_from(review.for_marks(result)),
            faults=self._sitting.chosen_from(review.faults(result)),
            suspects=[it for it in suspects if chosen.question in (None, it.question.question)],
            withdrawn=withdrawn.values(),
        )

    def questions(self) -> str:
        now = self._folder.snapshot()
        found = referrals(now.result, self._sitting.chosen)
        cases = self._sitting.chosen_from(review.for_answers(now.result))
        by_marks = {words: case.id for case in reversed(cases) for words in case.asks}
        return self._page("questions.html", now, referrals=found, by_marks=by_marks)

    def everyone(self) -> str:
        return self._page("everyone.html", self._folder.snapshot(), sheets=self._sheets())

    def history(self) -> str:
        now = self._folder.snapshot()
        return self._page("history.html", now, decisions=now.decisions)

    def case(self, id: str) -> str | Response:
        now = self._folder.snapshot()
        cases, at = self._sitting.among(now.result, id)
        if at is None:
            return redirect(url_for(".queue"))
        members = cases[at].members
        key = request.args.get("student", self._sitting.chosen.student)
        shown = next((each for each in members if each.student.key == key), members[0])
        comments = _comments(now.result, [point.id for point in shown.points])
        # Where some have been decided apart, the rest may be the exceptions and not the rule.
        doubt = shown.points[0].id, doubt_of(shown.points[0])
        points = (point for student in now.result.students for point in student.points)
        is_split = any(point.decision and (point.id, doubt_of(point)) == doubt for point in points)
        return self._page(
            "case.html", now, cases=cases, at=at, shown=shown, comments=comments, is_split=is_split
        )

    def student(self, key: str) -> str:
        now = self._folder.snapshot()
        students = now.result.students
        at = next((at for at, each in enumerate(students) if each.key == key), None)
        if at is None:
            raise GraderError("That student is no longer in this folder.")
        return self._page(
            "work.html", now, students=students, at=at, comments=_comments(now.result)
        )

    def file(self, name: str) -> bytes | Response:
        """A report, brought up to date first. A page gets a link back to the review."""
        self._sitting.publish()
        path = self._folder.path / name
        is_students = Path(name).parent == Path("students") and name.endswith(".html")
        if name in ("index.html", "similar.html") or is_students:
            link = _LINK_BACK.format(url_for(".everyone"))
            return read_bytes(path).replace(b"<main>", f"<main>{link}".encode(), 1)
        if name not in self._sheets():
            raise GraderError(f"There is no report called {name}.")
        return send_from_directory(self._folder.path.resolve(), name, as_attachment=True)

    def refusal(self, error: GraderError) -> tuple[str, int]:
        """It shows what has been decided since, and keeps the comment that was not saved."""
        newer: list[Action] = []
        if isinstance(error, StalePageError):
            seen = request.form.get("seen", 0, type=int)
            newer = self._folder.snapshot().decisions.actions[seen:][-_NEWER_ACTIONS_SHOWN:]
        page = self._environment.get_template("refusal.html").render(
            title="Review",
            done=None,
            message=str(error),
            newer=[each for each in newer if each.words not in str(error)],
            comment=request.form.get("comment", ""),
            back=request.path if request.endpoint in _PAGES_WITH_FORMS else url_for(".queue"),
        )
        return page, 409

    def _page(self, name: str, now: Snapshot, **values: Any) -> str:
        result, decisions = now
        number = request.args.get("done", 0, type=int)
        is_standing = 0 < number <= decisions.revision and not decisions.is_undone(number)
        return self._environment.get_template(name).render(
            title=result.title or result.paper,
            result=result,
            seen=decisions.revision,
            done=decisions.actions[number - 1] if is_standing else None,
            **values,
        )

    def _sheets(self) -> list[str]:
        folder = self._folder.path
        filled = [*folder.glob("*-filled.csv"), *folder.glob("*-filled-notes.txt")]
        return ["markbook.xlsx", "marks.csv", *(path.name for path in filled)]


def _comments(result: Result, points: Collection[str] = ()) -> list[str]:
    """Those made before: on `points` first, and then the most used."""
    made = [
        (point.id, point.decision.comment)
        for student in result.students
        for point in student.points
        if point.decision and point.decision.comment
    ]
    uses = Counter(comment for _, comment in made)
    near = {comment for point, comment in made if point in points}
    return sorted(uses, key=lambda each: (each not in near, -uses[each]))[:_COMMENTS_OFFERED]
