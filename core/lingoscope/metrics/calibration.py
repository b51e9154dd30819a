"""Whether confidence means what it says."""

from typing import NamedTuple

import numpy as np

from lingoscope.arrays import Array, Floats, Ints

BINS = 10


class Reliability(NamedTuple):
    """For each bin of confidence that has clips: their mean confidence, accuracy and number."""

    confidence: Floats
    accuracy: Floats
    clips: Ints


def bin_numbers(confidence: Floats, bins: int = BINS) -> Ints:
    return np.searchsorted(np.linspace(0, 1, bins + 1)[1:-1], confidence)


def reliability(confidence: Floats, right: Array, bins: int = BINS) -> Reliability:
    """Clips in bins of equal width, from each one's confidence and whether its guess was right."""
    numbers = bin_numbers(confidence, bins)
    clips = np.bincount(numbers, minlength=bins)
    used = clips > 0
    means = (np.bincount(numbers, np.asarray(values, float), bins)[used] for values in (confidence, right))
    stated, found = (total / clips[used] for total in means)
    return Reliability(stated, found, clips[used])


def expected_calibration_error(confidence: Floats, right: Array, bins: int = BINS) -> float:
    """The gap between confidence and accuracy in each bin, averaged over clips."""
    stated, found, clips = reliability(confidence, right, bins)
    return float(np.abs(stated - found) @ clips / max(clips.sum(), 1))
