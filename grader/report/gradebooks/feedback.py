"""A student's main faults, for the comment beside their grade in Moodle."""

import re
from collections.abc import Collection, Iterator
from html import escape, unescape

from grader.model.result import Mistake, StudentResult
from grader.model.wording import counted, listed, printable, shortened
from grader.report.summary import Fault, attempted, faults, is_explained, uncharged_changes

_FAULTS_NAMED = 3
#: Where a spreadsheet that splits rows at semicolons would start a formula. An entity ends in one.
_SIGNS_AFTER_A_SEMICOLON = re.compile(r"(?<=;)[\s\"]*[-=+@][-=+@\s\"]*")
_OUR_OPENING = re.compile(
    r"Question .{1,40}?, \d+ marks? lost: |Not (attempted|submitted): Question "
)


def feedback(student: StudentResult) -> str:
    """HTML, which is how Moodle shows the cell. Empty where there is nothing to say."""
    words = " ".join(" ".join(_sentences(student)).split())
    html = escape(printable(words), quote=False)
    return _SIGNS_AFTER_A_SEMICOLON.sub(lambda signs: _as_entities(signs[0]), html)


def teachers_part(comment: str, written: Collection[str]) -> str:
    """What is left of a comment in Moodle without the grader's feedback from an earlier upload.

    `written` holds the plain text of this folder's feedback. Any other is known by its opening.
    """
    words = plain_text(comment)
    if ours := [each for each in written if each in words]:
        rest = words.replace(max(ours, key=len), "", 1)
        return escape(" ".join(rest.split()), quote=False)
    return "" if _OUR_OPENING.match(words) else comment.strip()


def plain_text(comment: str) -> str:
    """Moodle's editor may have put a comment in a paragraph, and spelt its entities anew."""
    return " ".join(unescape(re.sub(r"</?(p|div|br|span)\b[^<>]*>", " ", comment)).split())


def _as_entities(text: str) -> str:
    return re.sub("[-=+@]", lambda sign: f"&#{ord(sign[0])};", text)


def _sentences(student: StudentResult) -> Iterator[str]:
    found = [each for each in faults(attempted(student)) if not each.first.is_adjustment]
    found.sort(key=lambda fault: -fault.lost)
    for fault in found[:_FAULTS_NAMED]:
        yield from _about(fault)
    if rest := found[_FAULTS_NAMED:]:
        yield f"There {'is' if len(rest) == 1 else 'are'} {counted(len(rest), 'more fault')}."
    named = {fault.question.question for fault in found[:_FAULTS_NAMED]}
    for question in (each for each in student.questions if each.question in named):
        for mistake in uncharged_changes(question):
            yield f"Also, in Question {question.question}: {_line_to_change(mistake)}"
        if question.remark:
            yield f"Question {question.question}: {shortened(question.remark, 300)}"
    left_out = [each for each in student.questions if each.status != "attempted" and not each.marks]
    for status in dict.fromkeys(each.status for each in left_out):
        names = listed(f"Question {each.question}" for each in left_out if each.status == status)
        yield f"{status.capitalize()}: {names}."
    for each in student.questions:
        if each.adjustment and each.adjustment.decision:
            yield f"Your teacher gave {each.marks} of {each.out_of} for Question {each.question}."
            yield each.adjustment.decision.comment


def _about(fault: Fault) -> Iterator[str]:
    decision = fault.first.decision
    why = fault.shown.reason if is_explained(fault.first) else ""
    why = shortened((decision and decision.comment) or why, 300)
    lost = counted(fault.lost, "mark")
    yield f"Question {fault.question.question}, {lost} lost: {fault.title}. {why}"
    yield from map(_line_to_change, fault.mistakes)
    if untested := sum(it.untested and not it.marks and not it.decision for it in fault.points):
        yield f"It kept {counted(untested, 'point')} from being tested."
    if followed := sum(point.is_followed_through for point in fault.points[1:]):
        yield f"Follow-through marks were given on {counted(followed, 'more point')}."


def _line_to_change(mistake: Mistake) -> str:
    place = mistake.place
    return f"{mistake.says} ({place.file}, line {place.line}: {shortened(place.code.strip(), 80)})"
