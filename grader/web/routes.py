"""The review's pages, and what each of their forms does."""

from collections import Counter
from collections.abc import Collection
from functools import partial
from pathlib import Path
from typing import Any

from flask import Blueprint, redirect, request, send_from_directory, url_for
from jinja2 import ChoiceLoader, PackageLoader
from werkzeug import Response

from grader.model.errors import GraderError
from grader.model.result import Result
from grader.model.wording import counted, some_of
from grader.report.pages import page_environment
from grader.results import review
from grader.results.blame import blame
from grader.results.decisions import Entry, entry_for
from grader.results.review import Case, Member, Selection
from grader.web.sitting import Action, Sitting

_COMMENTS_OFFERED = 30
_CHANGED = "This was decided or marked again after the page was opened, so nothing was saved."


def review_pages(sitting: Sitting) -> Blueprint:
    pages, blueprint = _Pages(sitting), Blueprint("review", __name__)
    post = partial(blueprint.add_url_rule, methods=["POST"])
    blueprint.add_url_rule("/", view_func=pages.queue)
    blueprint.add_url_rule("/class", view_func=pages.everyone)
    blueprint.add_url_rule("/case/<id>", view_func=pages.case)
    blueprint.add_url_rule("/student/<key>", view_func=pages.student)
    blueprint.add_url_rule("/files/<path:name>", view_func=pages.file)
    post("/case/<id>", view_func=pages.decide_case)
    post("/student/<key>", view_func=pages.override)
    post("/point", view_func=pages.withdraw_point)
    post("/undo", view_func=pages.undo)
    blueprint.register_error_handler(GraderError, pages.refusal)
    return blueprint


class _Pages:
    def __init__(self, sitting: Sitting) -> None:
        self._sitting, self._folder = sitting, sitting.folder
        self._environment = environment = page_environment()
        assert environment.loader
        environment.loader = ChoiceLoader([PackageLoader("grader.web"), environment.loader])
        environment.globals.update(url_for=url_for, sitting=sitting, blame=blame)

    def queue(self) -> str:
        result, question = self._folder.read(), self._sitting.chosen.question
        withdrawn = {
            point.id: (each, point)
            for student in result.students
            for each in student.questions
            for point in each.points
            if point.decision and point.decision.scope == "class"
        }
        return self._page(
            "queue.html",
            result,
            waiting=self._chosen(review.waiting(result)),
            faults=self._chosen(review.faults(result)),
            suspects=[
                s for s in review.suspects(result) if question in (None, s.question.question)
            ],
            withdrawn=withdrawn.values(),
        )

    def everyone(self) -> str:
        return self._page("everyone.html", self._folder.read(), sheets=self._sheets())

    def case(self, id: str) -> str | Response:
        result = self._folder.read()
        cases, at = self._among(result, id)
        if at is None:
            return redirect(url_for(".queue"))
        members = cases[at].members
        key = request.args.get("student", self._sitting.chosen.student)
        shown = next((each for each in members if each.student.key == key), members[0])
        comments = _comments(result, [point.id for point in shown.points])
        # Where some have been decided apart, the rest may be the exceptions and not the rule.
        doubt = shown.points[0].id, shown.points[0].cause
        decided = (
            point for student in result.students for point in student.points if point.decision
        )
        is_split = any((point.id, point.cause) == doubt for point in decided)
        return self._page(
            "case.html",
            result,
            cases=cases,
            at=at,
            shown=shown,
            comments=comments,
            is_split=is_split,
        )

    def student(self, key: str) -> str:
        result = self._folder.read()
        at = next((at for at, each in enumerate(result.students) if each.key == key), None)
        if at is None:
            raise GraderError("That student is no longer in this folder.")
        return self._page(
            "work.html", result, students=result.students, at=at, comments=_comments(result)
        )

    def file(self, name: str) -> Response:
        """A report, brought up to date first."""
        self._sitting.publish()
        is_page = name in ("index.html", "similar.html") or Path(name).match("students/*.html")
        if not is_page and name not in self._sheets():
            raise GraderError(f"There is no report called {name}.")
        return send_from_directory(self._folder.path.resolve(), name, as_attachment=not is_page)

    def decide_case(self, id: str) -> Response:
        cases, at = self._among(self._folder.read(), id)
        if at is None:
            raise GraderError(_CHANGED)
        case, ticked = cases[at], request.form.getlist("member")
        by_sign = {f"{m.student.key}/{m.question.code_digest}": m for m in case.members}
        if not ticked:
            raise GraderError("Tick at least one student.")
        if not by_sign.keys() >= set(ticked):
            raise GraderError(_CHANGED)
        members = [by_sign[sign] for sign in ticked]
        whom = some_of([each.student.name for each in members], 3)
        if "keep" in request.form:
            entries, words = review.confirmed(members[0]), f"Kept your decision on {whom}."
        else:
            for_all = "lasts" in request.form and len(members) == _number("listed")
            marks = _number("marks")
            share = partial(review.member_entries, marks=marks, comment=_comment(), for_all=for_all)
            entries = [entry for member in members for entry in share(member)]
            words = f"Gave {marks} of {members[0].out_of} to {whom}."
        here = url_for(".case", id=id)
        number = self._folder.decide(entries)
        # This case again if some of its students are left, or else the one that takes its place.
        find = review.faults if case.kind == "fault" else review.waiting
        left = self._chosen(find(self._folder.read()))
        if not left:
            return self._done(Action(number, words, here), ".queue")
        following = next((each for each in left if each.id == id), left[min(at, len(left) - 1)])
        return self._done(Action(number, words, here), ".case", id=following.id)

    def override(self, key: str) -> Response:
        point_id = request.form.get("point")
        found = Selection(key, request.form["question"], point_id).members(self._folder.read())
        if not found or found[0].question.code_digest != request.form["code"]:
            raise GraderError(_CHANGED)
        member = found[0]
        student, question = member.student, member.question
        what = f"{student.name}, {member.points[0].for_ if point_id else question.heading}"
        if "withdraw" in request.form:
            number = self._folder.withdraw(student, member.points, only_own=not point_id)
            words = f"Went back to the grader's verdict: {what}."
        else:
            number = self._folder.decide(_entries(member, is_whole=not point_id))
            words = f"Gave {_number('marks')} of {member.out_of}: {what}."
        anchor = f"question-{student.questions.index(question) + 1}"
        here = url_for(".student", key=key, _anchor=anchor)
        return self._done(Action(number, words, here), ".student", key=key, _anchor=anchor)

    def withdraw_point(self) -> Response:
        """For the whole class, or puts it back."""
        found = Selection(point=request.form["point"]).members(self._folder.read())
        if not found:
            raise GraderError(_CHANGED)
        student, (point,) = found[0].student, found[0].points
        is_withdrawn = bool(point.decision and point.decision.scope == "class")
        if is_withdrawn != ("restore" in request.form):
            raise GraderError(_CHANGED)
        if is_withdrawn:
            number = self._folder.withdraw(student, [point])
        else:
            number = self._folder.decide([entry_for(student, point, 0, _comment(), "class")])
        verb = "Put back" if is_withdrawn else "Withdrew"
        words = f"{verb} for {counted(len(found), 'student')}: {point.for_}."
        return self._done(Action(number, words, url_for(".queue")), ".queue")

    def undo(self) -> Response:
        action = self._sitting.actions.pop(_number("action"), None)
        if action is None:
            raise GraderError("That has been undone already.")
        self._folder.undo(action.number)
        self._sitting.publish_soon()
        return redirect(action.page, 303)

    def refusal(self, error: GraderError) -> tuple[str, int]:
        template = self._environment.get_template("refusal.html")
        return template.render(title="Review", done=None, message=str(error)), 409

    def _done(self, action: Action, endpoint: str, **values: Any) -> Response:
        self._sitting.record(action)
        return redirect(url_for(endpoint, done=action.number, **values), 303)

    def _page(self, name: str, result: Result, **values: Any) -> str:
        done = self._sitting.actions.get(request.args.get("done", 0, type=int))
        template = self._environment.get_template(name)
        return template.render(
            title=result.title or result.paper, result=result, done=done, **values
        )

    def _chosen(self, cases: list[Case]) -> list[Case]:
        return [case for case in cases if any(map(self._sitting.chosen.covers, case.members))]

    def _among(self, result: Result, id: str) -> tuple[list[Case], int | None]:
        """The list that holds a case, and where in it the case is."""
        for find in (review.waiting, review.faults):
            cases = self._chosen(find(result))
            for at, case in enumerate(cases):
                if case.id == id:
                    return cases, at
        return [], None

    def _sheets(self) -> list[str]:
        folder = self._folder.path
        filled = [*folder.glob("*-filled.csv"), *folder.glob("*-filled-notes.txt")]
        return ["markbook.xlsx", "marks.csv", *(path.name for path in filled)]


def _entries(member: Member, is_whole: bool) -> list[Entry]:
    if is_whole:
        return review.question_entries(
            member.student, member.question, _number("marks"), _comment()
        )
    return review.member_entries(member, _number("marks"), _comment(), for_all=False)


def _number(name: str) -> int:
    number = request.form.get(name, type=int)
    if number is None:
        raise GraderError(f'"{request.form.get(name, "")}" is not a whole number.')
    return number


def _comment() -> str:
    return request.form.get("comment", "").strip()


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
