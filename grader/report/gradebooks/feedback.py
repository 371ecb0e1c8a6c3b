"""A student's main faults, for the comment beside their grade in Moodle."""

from html import escape

from grader.model.result import Mistake, StudentResult
from grader.model.wording import counted, listed, shortened
from grader.report.gradebooks.sheets import inert
from grader.report.summary import attempted, faults

_FAULTS_NAMED = 3


def feedback(student: StudentResult) -> str:
    """Empty at full marks. Moodle shows the cell as HTML, so students' text is escaped."""
    found = faults(attempted(student))
    found.sort(key=lambda fault: -fault.lost)
    sentences = []
    for fault in found[:_FAULTS_NAMED]:
        point, decision = fault.shown, fault.first.decision
        # The grader's reason does not explain a mark that only the teacher took away.
        why = point.reason if not decision or decision.grader_outcome == "missed" else ""
        why = shortened((decision and decision.comment) or why, 300)
        lost = counted(fault.lost, "mark")
        sentences.append(f"Question {fault.question.question}, {lost} lost: {fault.title}. {why}")
        sentences += [_line_to_change(each) for each in fault.new_mistakes]
    if rest := found[_FAULTS_NAMED:]:
        sentences.append(
            f"There {'is' if len(rest) == 1 else 'are'} {counted(len(rest), 'more fault')}."
        )
    left_out = [each for each in student.questions if each.status != "attempted" and not each.marks]
    for status in dict.fromkeys(each.status for each in left_out):
        names = listed(f"Question {each.question}" for each in left_out if each.status == status)
        sentences.append(f"{status.capitalize()}: {names}.")
    return inert(escape(" ".join(" ".join(sentences).split()), quote=False))


def _line_to_change(mistake: Mistake) -> str:
    place = mistake.place
    return f"{mistake.says} ({place.file}, line {place.line}: {shortened(place.code.strip(), 80)})"
