"""The page gives the marks and the explanations that the command does."""

from pathlib import Path

import msgspec
import pytest
from local_pyodide import pyodide_folder
from msgspec.structs import replace
from practice_pages import Student, data_in

from grader.model.result import Result
from grader.paper.finding import bundled_paths, find_paper
from grader.practice.feedback import Feedback
from grader.practice.page import practice_page

SECTIONS = """html => {
  const marks = html ? new DOMParser().parseFromString(html, 'text/html') : feedback;
  return [...marks.querySelectorAll('section')].map(section => section.textContent).join('');
}"""
WITHOUT_FIXES = """() => {
  const post = Worker.prototype.postMessage;
  let marks;
  Worker.prototype.postMessage = function (message) {
    if (message.request?.endsWith('"fixes":true}')) return this.onmessage(marks);
    const hear = (this.hear ??= this.onmessage);
    this.onmessage = reply => hear((marks = reply));
    post.call(this, message);
  };
}"""


def by_file(result):
    """Each file that the command marked, and its student with only that file's questions."""
    for student in result.students:
        for file in sorted({each.file for each in student.questions} - {""}):
            questions = tuple(each for each in student.questions if each.file == file)
            yield file, replace(student, questions=questions)


@pytest.mark.parametrize("name", bundled_paths())
def test_on_a_bundled_papers_sample_answers(name, grader, chromium, host):
    paper = find_paper(name)
    if not paper.samples:
        pytest.skip("the paper has no sample answers")
    (grader.folder / "pyodide").symlink_to(pyodide_folder())
    grader("start", name, "out")
    edition = data_in(grader.folder / "out" / "practice.html")["edition"]
    grader.write("page.html", practice_page(edition, f"{host}pyodide/"))
    on_edition = "--paper", grader.write("edition/grader-edition.json", edition)
    programs = {each.id: each.program.file_name for each in paper.questions}
    with chromium.new_page() as page:
        student = Student(page, f"{host}page.html")
        marked = dict(by_file(msgspec.convert(grader.result(*paper.samples, *on_edition), Result)))
        assert len(marked) >= len(paper.samples)
        # The command was not asked for fixes, so the page is kept from showing any.
        page.evaluate(WITHOUT_FIXES)
        for file, expected in marked.items():
            program = programs[expected.questions[0].question]
            student.open(Path(grader.folder, file).read_bytes(), program)
            student.mark()
            words = page.evaluate(SECTIONS, Feedback(paper).html(expected))
            assert page.evaluate(SECTIONS, "") == words.replace(Path(file).name, program), file
