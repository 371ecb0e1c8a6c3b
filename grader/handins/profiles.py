"""What each of a paper's programs can be recognised by."""

import re

from grader.model.paper import Paper
from grader.model.submission import ProgramProfile

_DEFINED = re.compile(r"^[ \t]*(?:def|class)\s+([^\W_]\w*)", re.MULTILINE)
_ASSIGNED = re.compile(r"^[ \t]*(\w+) = ", re.MULTILINE)


def profiles_of(paper: Paper) -> list[ProgramProfile]:
    """From the text alone, since parsing every reference would slow every start."""
    return [
        ProgramProfile(
            paper=paper.id,
            program=name,
            file_name=program.file_name,
            subroutines=frozenset(_DEFINED.findall(program.reference)),
            variables=frozenset(_ASSIGNED.findall(program.reference)),
            messages=tuple(
                dict.fromkeys(
                    label.replace("*", "{}")
                    for question in paper.questions_on(program)
                    for label in question.watch
                )
            ),
        )
        for name, program in paper.programs.items()
    ]
