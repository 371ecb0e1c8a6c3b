"""A student's marks as a piece of HTML, drawn by the template of the page that is handed back."""

from pathlib import Path

from jinja2 import ChoiceLoader, DictLoader

from grader.model.paper import Paper
from grader.model.result import Result, StudentResult
from grader.report.audience import for_students
from grader.report.pages import page_environment


class Feedback:
    def __init__(self, paper: Paper) -> None:
        self._paper = paper
        environment = page_environment()
        assert environment.loader
        frame = (Path(__file__).parent / "templates" / "feedback.html").read_text(encoding="utf-8")
        environment.loader = ChoiceLoader([DictLoader({"base.html": frame}), environment.loader])
        self._template = environment.get_template("student.html")

    def html(self, student: StudentResult) -> str:
        paper = self._paper
        result = Result(paper=paper.id, title=paper.title, is_class=False, students=(student,))
        (shown,) = for_students(result).students
        return self._template.render(title=paper.title, student=shown, alone=True)
