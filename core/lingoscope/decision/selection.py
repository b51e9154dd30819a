"""Which languages a recording has. Few share one, so each must earn its place against the others."""

import numpy as np

from lingoscope.arrays import Floats, Ints
from lingoscope.decision.candidates import Candidates


def switch_cost(candidates: Candidates, choices: int) -> float:
    """What a switch to one of so many languages costs: the fewer, the less often one fits by chance."""
    calibration = candidates.calibration
    breadth = np.log(max(choices - 1, 1)) / np.log(max(len(candidates.labels) - 1, 2))
    return float(calibration.switch_cost * np.interp(breadth, [0, 1], [calibration.return_cost, 1]))


def settled_labels(labels: Ints, totals: Floats, seconds: Floats, candidates: Candidates) -> Ints:
    """New `labels` for turns with `totals` (turns, labels), by backward elimination.

    A label's turns are judged together. While one label does not clearly beat all the others that are in
    use, its turns go to those.
    """
    needed = candidates.calibration.novelty * switch_cost(candidates, len(candidates.names))
    while True:
        spoken, owners = np.unique(labels, return_inverse=True)
        members = (owners == np.arange(len(spoken))[:, None]).astype(totals.dtype)
        lengths = members @ seconds
        posteriors = candidates.log_posteriors(members @ totals, lengths)
        best = candidates.best(posteriors)
        labels = best[owners]
        if len(np.unique(best)) < len(best):
            continue
        among = posteriors[:, best]
        leads = np.diag(among) - np.where(np.eye(len(best), dtype=bool), -np.inf, among).max(axis=1)
        leads[lengths.argmax()] = np.inf
        if leads[weakest := leads.argmin()] >= needed:
            return labels
        moved, rest = owners == weakest, np.delete(best, weakest)
        labels[moved] = rest[candidates.log_posteriors(totals[moved], seconds[moved])[:, rest].argmax(axis=1)]
