"""Uncertainty when clips come in groups: one speaker's clips tend to be right or wrong together."""

from statistics import NormalDist

import numpy as np

from lingoscope.arrays import Array, Floats, Ints

ROUNDS = 4000
LEVEL = 0.95


def accuracy_interval(right: Array, groups: Ints, *, seed: int = 0) -> tuple[float, float]:
    """A 95% interval from resampling whole groups, never narrower than Wilson's for independent clips.

    Resampling alone would claim certainty whenever a small test happens to be all right.
    """
    low, high = resampled_interval(right, groups, seed=seed)
    floor, ceiling = wilson_interval(int(np.sum(right)), len(right))
    return min(low, floor), max(high, ceiling)


def wilson_interval(right: int, clips: int) -> tuple[float, float]:
    z = NormalDist().inv_cdf((1 + LEVEL) / 2)
    centre = (right + z**2 / 2) / (clips + z**2)
    half = z * (right * (clips - right) / clips + z**2 / 4) ** 0.5 / (clips + z**2)
    return max(centre - half, 0.0), min(centre + half, 1.0)


def resampled_interval(values: Array, groups: Ints, *, seed: int = 0) -> tuple[float, float]:
    """The percentile interval of the mean over clips, drawing groups (numbered from 0) with replacement."""
    pairs = np.c_[np.bincount(groups, np.asarray(values, float)), np.bincount(groups)]
    # Groups of equal sum and size are interchangeable, so the cost does not grow with their number.
    kinds, numbers = np.unique(pairs[pairs[:, 1] > 0], axis=0, return_counts=True)
    drawn = np.random.default_rng(seed).multinomial(numbers.sum(), numbers / numbers.sum(), ROUNDS) @ kinds
    low, high = np.quantile(drawn[:, 0] / drawn[:, 1], [(1 - LEVEL) / 2, (1 + LEVEL) / 2])
    return float(low), float(high)


def paired_p_value(differences: Floats, groups: Ints) -> float:
    """The exact two-sided chance of so large a sum, if each group could as well have favoured the other.

    `differences` is +1, 0 or -1 for each clip. With a group per clip, this is McNemar's exact test.
    """
    leads = np.bincount(groups, differences).round().astype(int)
    sizes, numbers = np.unique(np.abs(leads[leads != 0]), return_counts=True)
    total = int(sizes @ numbers)
    # The distribution of the sum of the leads that go one way, as a product of Fourier transforms.
    angles = -2j * np.pi * np.fft.rfftfreq(total + 1)
    spectrum = np.ones(len(angles), complex)
    for size, number in zip(sizes, numbers, strict=True):
        spectrum *= ((1 + np.exp(angles * size)) / 2) ** number
    chances = np.fft.irfft(spectrum, total + 1) if total else np.ones(1)
    extreme = np.abs(2 * np.arange(total + 1) - total) >= abs(leads.sum())
    return float(np.clip(chances[extreme].sum(), 0, 1))


def holm_adjusted(p_values: Floats) -> Floats:
    """Holm's correction: with many pairs of models, some differ by chance alone."""
    order = np.argsort(p_values, kind="stable")
    adjusted = np.zeros(len(p_values))
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(p_values), 0, -1))
    return np.minimum(adjusted, 1)
