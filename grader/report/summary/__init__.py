"""What every report says of a result, so that they all say the same."""

from grader.report.summary.excerpts import abridged, last_exchanges
from grader.report.summary.faults import (
    Fault,
    attempted,
    explained_faults,
    fault_of,
    faults,
    is_explained,
    mistakes_heading,
    numbered_faults,
    referred_points,
    uncharged,
    uncharged_changes,
    why_left_out,
)
from grader.report.summary.lessons import absences, reteach
from grader.report.summary.verdicts import (
    MEANING_OF_A_TICK,
    MEANING_OF_FOLLOW_THROUGH,
    Verdict,
    answered,
    decided,
    lost_marks,
    open_matters,
    qualification,
    score,
    verdict,
)

__all__ = [
    "MEANING_OF_A_TICK",
    "MEANING_OF_FOLLOW_THROUGH",
    "Fault",
    "Verdict",
    "abridged",
    "absences",
    "answered",
    "attempted",
    "decided",
    "explained_faults",
    "fault_of",
    "faults",
    "is_explained",
    "last_exchanges",
    "lost_marks",
    "mistakes_heading",
    "numbered_faults",
    "open_matters",
    "qualification",
    "referred_points",
    "reteach",
    "score",
    "uncharged",
    "uncharged_changes",
    "verdict",
    "why_left_out",
]
