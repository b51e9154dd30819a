"""Which languages a recording has. Few share one, so each must earn its place against the others."""

import numpy as np

from lingoscope.arrays import Floats, Ints, runs
from lingoscope.decision.candidates import Candidates

_SHORT_SECONDS, _LONG_SECONDS = 4.0, 10.0
_LEAST_BREADTH = 0.15


def settled_labels(labels: Ints, totals: Floats, seconds: Floats, candidates: Candidates) -> Ints:
    """New `labels` for turns with `totals` (turns, labels), by backward elimination.

    A label's turns are judged together. While one label does not clearly beat all the others that are in
    use, its turns go to those.
    """
    calibration = candidates.calibration
    while True:
        spoken, owners = np.unique(labels, return_inverse=True)
        members = (owners == np.arange(len(spoken))[:, None]).astype(totals.dtype)
        lengths = members @ seconds
        posteriors = candidates.log_posteriors(members @ totals, lengths)
        best = candidates.best(posteriors, lengths)
        labels = best[owners]
        if len(np.unique(best)) < len(best):
            continue
        among = posteriors[:, best]
        leads = np.diag(among) - np.where(np.eye(len(best), dtype=bool), -np.inf, among).max(axis=1)
        # Chance favours a label that comes in brief turns, is in doubt itself, and is a small part of all.
        counts = np.bincount(owners[runs(owners)[0]])
        needed = (
            calibration.novelty * calibration.switch_cost
            + calibration.rarity * np.log(lengths.sum() / lengths)
            - calibration.wariness * np.diag(among) * np.minimum(_SHORT_SECONDS * counts / lengths, 1)
        )
        leads -= needed * np.where(candidates.outside[best], 1, max(candidates.breadth, _LEAST_BREADTH))
        if len(best) == 1 or lengths.max() >= _LONG_SECONDS:  # so much speech is in some language of its own
            leads[lengths.argmax()] = np.inf
        if leads[weakest := leads.argmin()] >= 0:
            return labels
        moved, rest = owners == weakest, np.delete(best, weakest)
        labels[moved] = rest[candidates.log_posteriors(totals[moved], seconds[moved])[:, rest].argmax(axis=1)]
