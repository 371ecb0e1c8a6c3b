"""Chooses the paper that the files answer."""

from collections import Counter
from collections.abc import Collection, Sequence

from grader.handins.records import Certainty, File
from grader.model.errors import GraderError
from grader.model.submission import ProgramProfile
from grader.model.wording import listed


def choose_paper(
    files: Sequence[File],
    profiles: Sequence[ProgramProfile],
    wanted: Collection[str],
    as_class: bool | None,
) -> str | None:
    """The paper, or None if nothing points to one. Real doubt is an error."""
    asked = {profile.paper for profile in profiles if not wanted or profile.program in wanted}
    candidates = [file for file in files if file.is_candidate] or [f for f in files if f.fits]
    voters = [file for file in candidates if file.certainty > Certainty.LIKELY]
    if not voters and len(asked) == 1:
        return asked.pop()
    voters = voters or candidates
    if not voters:
        return None
    is_many = as_class or len({file.fits for file in voters}) < len(voters)
    if not is_many and not wanted:
        best = max(map(_weight, voters))
        voters = [file for file in voters if _weight(file) == best]
    # A file that would do for two papers has no say, unless no file has more to say.
    voters = [file for file in voters if len(_papers(file)) == 1] or voters
    votes = Counter(paper for file in voters for paper in _papers(file))
    leaders = sorted(votes.keys() & asked or votes)
    if is_many:
        # Answers count first, since everybody may hold another paper's starter files.
        answers = Counter(each for file in voters if file.form == "code" for each in _papers(file))
        most = max((answers[paper], votes[paper]) for paper in leaders)
        leaders = [paper for paper in leaders if (answers[paper], votes[paper]) == most]
    if len(leaders) > 1:
        raise GraderError(_doubt(leaders, voters))
    return leaders[0]


def keep_to(paper: str, files: Sequence[File]) -> None:
    """Forgets every likeness to another paper's programs."""
    for file in files:
        fits = tuple(profile for profile in file.fits if profile.paper == paper)
        if file.fits and not fits:
            if file.certainty > Certainty.LIKELY:
                file.other_paper = file.fits[0].paper
            file.certainty = Certainty.NONE
        file.fits = fits


def _weight(file: File) -> tuple[bool, Certainty]:
    return file.form == "code", file.certainty


def _papers(file: File) -> set[str]:
    return {profile.paper for profile in file.fits}


def _doubt(papers: list[str], voters: Sequence[File]) -> str:
    examples = [
        next(
            f"{paper} ({file.inner_path} could be its {profile.file_name})"
            for file in voters
            for profile in file.fits
            if profile.paper == paper
        )
        for paper in papers
    ]
    return f"This could be work for {listed(examples, 'or')}. Say which paper with --paper."
