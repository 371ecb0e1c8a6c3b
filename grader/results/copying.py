"""Adds to a class's result the pairs whose code is unusually alike."""

from msgspec.structs import replace

from grader.handins.similarity import compare
from grader.model.paper import Paper, Program
from grader.model.result import Result, SimilarPair, StudentResult, WorkFile


def with_similar(result: Result, paper: Paper) -> Result:
    """Over the whole class each time, since late work changes what is common."""
    pairs, too_little = {}, {}
    for program in paper.programs.values() if result.is_class else ():
        files = {it.key: file for it in result.students if (file := _file(it, program, paper))}
        found = compare({key: file.text for key, file in files.items()}, [program.skeleton or ""])
        if found.too_little:
            too_little[program.file_name] = tuple(found.too_little)
        for pair in found.pairs:
            first, second = (files[key] for key in pair.students)
            # The members of a group hand in one file between them.
            if first != second:
                shown = first.shown, second.shown
                pairs[pair.students, shown] = SimilarPair(
                    pair.students, pair.share, pair.tokens, shown, pair.lines
                )
    similar = sorted(pairs.values(), key=lambda pair: (-pair.share, -pair.tokens, pair.students))
    return replace(result, similar=tuple(similar), too_little_to_compare=too_little)


def _file(student: StudentResult, program: Program, paper: Paper) -> WorkFile | None:
    questions = {question.id for question in paper.questions_on(program)}
    marked = {each.file for each in student.questions if each.question in questions}
    return next((file for file in student.files if file.shown in marked), None)
