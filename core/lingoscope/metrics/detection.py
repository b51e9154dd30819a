"""Language detection as NIST scores it: each clip is one trial of "is it this language?" per label."""

import numpy as np

from lingoscope.arrays import Floats, Ints
from lingoscope.metrics.confusion import confusion_counts

_SMALLEST_PROBABILITY = 1e-12


def log_likelihood_ratios(probabilities: Floats) -> Floats:
    """Each label against the others, taken as equally likely, from flat-prior probabilities (clips, labels).

    A row of zeros, for a clip with no guess, gives ratios of 0: no evidence, and every label rejected.
    """
    own = np.maximum(probabilities, _SMALLEST_PROBABILITY)
    others = (probabilities.sum(axis=1, keepdims=True) - probabilities) / (probabilities.shape[1] - 1)
    ratios: Floats = np.log(own / np.maximum(others, _SMALLEST_PROBABILITY))
    return ratios


def cavg(ratios: Floats, truth: Ints) -> float:
    """The closed-set average cost of NIST LRE 2007, at the actual threshold of 0. Every label needs clips."""
    size = ratios.shape[1]
    clips, labels = np.nonzero(ratios > 0)
    accepted = confusion_counts(truth[clips], labels, size) / np.bincount(truth, minlength=size)[:, None]
    hits = np.diagonal(accepted)
    false_alarms = (accepted.sum(axis=0) - hits) / (size - 1)
    return float(np.mean(0.5 * (1 - hits) + 0.5 * false_alarms))


def trials(ratios: Floats, truth: Ints) -> tuple[Floats, Floats]:
    """The ratios of the target trials, and those of all the others."""
    is_target = np.arange(ratios.shape[1]) == truth[:, None]
    return ratios[is_target], ratios[~is_target]


def cllr(targets: Floats, others: Floats) -> float:
    """The cost of the ratios in bits: 0 is perfect, and 1 is what saying nothing costs."""
    return float((np.logaddexp(0, -targets).mean() + np.logaddexp(0, others).mean()) / (2 * np.log(2)))


def det_curve(targets: Floats, others: Floats) -> tuple[Floats, Floats]:
    """False-alarm and miss rates as the threshold rises through the target trials' ratios."""
    thresholds: Floats = np.append(np.unique(targets), np.inf)
    misses = np.searchsorted(np.sort(targets), thresholds) / len(targets)
    return 1 - np.searchsorted(np.sort(others), thresholds) / len(others), misses


def equal_error_rate(false_alarms: Floats, misses: Floats) -> float:
    """Where a DET curve crosses the diagonal."""
    return float(np.interp(0, misses - false_alarms, misses))
