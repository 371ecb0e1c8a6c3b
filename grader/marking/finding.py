"""What one check found, before it is given the point's marks."""

from msgspec import Struct

from grader.model.result import Evidence, Outcome, Place


class Finding(Struct, frozen=True):
    outcome: Outcome
    reason: str = ""
    advice: str = ""
    cause: str = ""
    place: Place | None = None
    evidence: Evidence | None = None
    isolated: bool = False
    #: The check could not get at the code, which is the teacher's to judge if the program works.
    out_of_reach: bool = False


EARNED = Finding("earned")
READ_THE_CODE = "Read the student's code, and give the marks if it does this."
