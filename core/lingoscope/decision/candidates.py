"""Weighing the candidates against all else that a model scores: its other languages, and `und`."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lingoscope.arrays import Array, Floats, Ints, log_softmax
from lingoscope.decision.calibration import Calibration
from lingoscope.languages import UNDETERMINED

_FEW_CANDIDATES = 3
_BRIEF_AND_LONG_SECONDS, _ELSEWHERE_WHEN_BRIEF = (10, 40), 0.7
_OUTSIDE_ODDS = 0.5  # before any speech is heard: that it is in none of the candidates


def listens_closely(candidates: tuple[str, ...]) -> bool:
    """Whether a model should look for very short switches. Among many languages, chance would supply them."""
    return 1 < len(candidates) <= _FEW_CANDIDATES


@dataclass(frozen=True)
class Candidates:
    """`names` are some of the evidence's `labels`. Methods take totals (..., labels) and seconds (...)."""

    names: tuple[str, ...]
    labels: tuple[str, ...]
    calibration: Calibration

    @cached_property
    def columns(self) -> Ints:
        return np.array([self.labels.index(name) for name in self.names])

    @cached_property
    def outside(self) -> Array:
        return ~np.isin(np.arange(len(self.labels)), self.columns)

    @cached_property
    def breadth(self) -> float:
        """1 if all languages are candidates, and 0 for two of many. The fewer, the less fits by chance."""
        languages = len({*self.labels} - {UNDETERMINED})
        if len(self.names) >= languages:
            return 1.0
        return float(np.log(max(len(self.names) - 1, 1)) / np.log(max(languages - 1, 2)))

    @cached_property
    def log_priors(self) -> Floats:
        """Zero for a candidate. The other labels share their odds evenly, and never start ahead."""
        each = _OUTSIDE_ODDS * len(self.names) / max(self.outside.sum(), 1)
        priors: Floats = self.outside * np.log(min(each, 1))
        return priors

    def log_posteriors(self, totals: Floats, seconds: Floats | float) -> Floats:
        return log_softmax(self.calibration.log_probabilities(totals, seconds) + self.log_priors)

    def outside_probability(self, log_posteriors: Floats) -> Floats:
        probability: Floats = np.exp(log_posteriors) @ self.outside
        return probability.clip(0, 1)

    def best(self, log_posteriors: Floats, seconds: Floats) -> Ints:
        """The likeliest candidate or, if the speech is probably in none of them, the likeliest other."""
        # Brief speech fits nothing well, which says little about its language.
        needed = np.interp(
            seconds, _BRIEF_AND_LONG_SECONDS, [_ELSEWHERE_WHEN_BRIEF, self.calibration.elsewhere]
        )
        elsewhere = (self.outside_probability(log_posteriors) > needed)[..., None]
        found: Ints = np.where(self.outside == elsewhere, log_posteriors, -np.inf).argmax(axis=-1)
        return found
