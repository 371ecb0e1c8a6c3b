"""What each of the review's forms does."""

from typing import Any

from flask import redirect, request, url_for
from werkzeug import Response

from grader.model.errors import GraderError
from grader.model.result import StudentResult
from grader.results.reviewing import actions, review
from grader.results.reviewing.decisions import Change, StalePageError
from grader.results.reviewing.overrides import basis
from grader.results.reviewing.referrals import referrals
from grader.results.reviewing.review import Member, Selection
from grader.results.storage.stored import digest_of
from grader.web.sitting import Sitting

_CHANGED = "Nothing was saved, because this was decided or marked again after the page was opened."
_ANSWERS = {"yes": True, "no": False, "": None}


def sign(member: Member) -> str:
    """Names some work as a page shows it, so that a form is refused once that work changes."""
    student, question = member.student, member.question
    points = question.graded_points if member.is_whole else member.points
    return digest_of(student.id, *basis(student, question, points))


class Forms:
    """Each form holds `seen`, the revision of the decisions that its page showed."""

    def __init__(self, sitting: Sitting) -> None:
        self._sitting, self._folder = sitting, sitting.folder

    def decide_case(self, id: str) -> Response:
        cases, at = self._sitting.among(self._folder.read(), id)
        if at is None:
            raise StalePageError(_CHANGED)
        case, ticked = cases[at], request.form.getlist("member")
        by_sign = {sign(each): each for each in case.members}
        if not ticked:
            raise GraderError("Tick at least one student.")
        if not by_sign.keys() >= set(ticked):
            raise StalePageError(_CHANGED)
        members = [by_sign[each] for each in ticked]
        if "keep" in request.form:
            change = actions.keep(members[0], _comment() or None)
        else:
            for_all = "lasts" in request.form and len(members) == len(case.members)
            marks = _number("marks" if "marks" in request.form else "typed")
            change = actions.mark_points(members, marks, _comment() or None, for_all=for_all)
        number = self._decide(change, url_for(".case", id=id))
        # This case again if some of its students are left, or else the one that takes its place.
        find = review.faults if case.kind == "fault" else review.for_marks
        left = self._sitting.chosen_from(find(self._folder.read()))
        if not left:
            return _go_to(".queue", done=number)
        following = next((each for each in left if each.id == id), left[min(at, len(left) - 1)])
        return _go_to(".case", done=number, id=following.id)

    def override(self, key: str) -> Response:
        point_id = request.form.get("point")
        found = Selection(key, request.form["question"], point_id).members(self._folder.read())
        if not found:
            raise StalePageError(_CHANGED)
        student, question = found[0].student, found[0].question
        member = Member(student, question, found[0].points if point_id else question.graded_points)
        if sign(member) != request.form["work"]:
            raise StalePageError(_CHANGED)
        if "withdraw" in request.form and point_id:
            change = actions.unmark_point(student, member.points[0])
        elif "withdraw" in request.form:
            change = actions.unmark_question(student, question)
        elif point_id:
            change = actions.mark_points([member], _number("marks"), _comment())
        else:
            change = actions.mark_question(student, question, _number("marks"), _comment())
        where: dict[str, Any] = {
            "key": key,
            "_anchor": f"question-{student.questions.index(question) + 1}",
        }
        return _go_to(".student", done=self._decide(change, url_for(".student", **where)), **where)

    def answer(self) -> Response:
        """Each question comes with the answer that the page showed, and only changes are saved."""
        given: dict[str, bool | None] = {}
        known = {each.id: each for each in referrals(self._folder.read(), Selection())}
        for id in request.form.getlist("asked"):
            choice, was = request.form.get(id, ""), request.form.get(f"{id}-was", "")
            if "rest" in request.form and not (choice or was):
                choice = "yes"
            if choice == was:
                continue
            if id not in known or choice not in _ANSWERS:
                raise StalePageError(_CHANGED)
            given[known[id].asks] = _ANSWERS[choice]
        if not given:
            return _go_to(".questions")
        number = self._decide(actions.answer(given), url_for(".questions"))
        self._sitting.catch_up()
        return _go_to(".questions", done=number)

    def count_attempt(self, key: str) -> Response:
        student = self._student(key)
        if len(student.attempts) != _number("listed"):
            raise StalePageError(_CHANGED)
        change = actions.count_attempt(student, _number("attempt"))
        number = self._decide(change, url_for(".student", key=key))
        self._sitting.catch_up()
        return _go_to(".student", done=number, key=key)

    def settle(self, id: str) -> Response:
        queries = review.queries(self._folder.read(), Selection())
        query = next((each for each in queries if each.check.id == id), None)
        if query is None:
            raise StalePageError(_CHANGED)
        if "again" in request.form:
            # One job, since it is not safe to fork workers from a server's thread.
            ids = [each.id for each in query.students]
            self._sitting.tell(self._folder.mark_again(ids, jobs=1))
            return _go_to(".queue")
        change = dict(actions.settlements(query)).get(request.form["answer"])
        if change is None:
            raise StalePageError(_CHANGED)
        return _go_to(".queue", done=self._decide(change, url_for(".queue")))

    def withdraw_point(self) -> Response:
        """For the whole class, or puts it back."""
        found = Selection(point=request.form["point"]).members(self._folder.read())
        if not found:
            raise StalePageError(_CHANGED)
        student, (point,) = found[0].student, found[0].points
        is_withdrawn = bool(point.decision and point.decision.scope == "class")
        if is_withdrawn != ("restore" in request.form):
            raise StalePageError(_CHANGED)
        if is_withdrawn:
            change = actions.unmark_point(student, point)
        else:
            change = actions.withdraw_for_class(point)
        return _go_to(".queue", done=self._decide(change, url_for(".queue")))

    def undo(self) -> Response:
        number = _number("action")
        self._folder.undo(number)
        self._sitting.catch_up()
        self._sitting.publish_soon()
        page = None if "stay" in request.form else self._sitting.pages.get(number)
        return redirect(page or url_for(".history"), 303)

    def _student(self, key: str) -> StudentResult:
        student = next((each for each in self._folder.read().students if each.key == key), None)
        if student is None:
            raise StalePageError(_CHANGED)
        return student

    def _decide(self, change: Change, page: str) -> int:
        """`page` is the one to go back to if the action is undone at once."""
        number = self._folder.decide(change, _number("seen"))
        self._sitting.pages[number] = page
        self._sitting.publish_soon()
        return number


def _go_to(endpoint: str, **values: Any) -> Response:
    return redirect(url_for(endpoint, **values), 303)


def _number(name: str) -> int:
    number = request.form.get(name, type=int)
    if number is None:
        raise GraderError(f'"{request.form.get(name, "")}" is not a whole number.')
    return number


def _comment() -> str:
    return request.form.get("comment", "").strip()
