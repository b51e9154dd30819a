"""Likelihood curves: how the evidence built up."""

import numpy as np

from lingoscope.arrays import Floats
from lingoscope.decision.calibration import Calibration
from lingoscope.decision.candidates import Candidates
from lingoscope.evidence import Evidence


def curves(
    evidence: Evidence,
    calibration: Calibration,
    *,
    window: float | None = None,
    most_points: int = 4000,
    candidates: tuple[str, ...] | None = None,
) -> tuple[Floats, Floats]:
    """Times (points,) and probabilities (points, labels).

    Each point takes all evidence up to its time or, given `window`, that many seconds of speech
    around it. With `candidates`, only their probabilities are given, and speech in none of them has none.
    """
    seconds = np.r_[0, np.cumsum(evidence.weight)]
    totals = np.zeros((len(evidence) + 1, len(evidence.labels)))
    np.cumsum(evidence.weight[:, None] * evidence.scores, axis=0, out=totals[1:])
    rows = np.unique(np.linspace(len(evidence) - 1, 0, min(len(evidence), most_points)).round().astype(int))
    if window is None:
        first, end, times = np.zeros_like(rows), rows + 1, evidence.end[rows]
    else:
        middle = (seconds[rows] + seconds[rows + 1]) / 2
        first = np.minimum(np.searchsorted(seconds, middle - window / 2), rows)
        end = np.maximum(np.searchsorted(seconds, middle + window / 2, side="right") - 1, rows + 1)
        times = evidence.centre[rows]
    among = Candidates(candidates or evidence.labels, evidence.labels, calibration)
    logs = among.log_posteriors(totals[end] - totals[first], seconds[end] - seconds[first])
    return times, np.exp(logs[:, among.columns])
