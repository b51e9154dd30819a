"""Turning accumulated scores into probabilities that mean what they say."""

from dataclasses import dataclass, replace

import numpy as np

from lingoscope.arrays import Floats, Ints, log_softmax

_TYPICAL_TURN_SECONDS = 4.0


@dataclass(frozen=True)
class Calibration:
    """Probabilities are `softmax(scale * seconds**growth * mean score)`.

    Independent rows would give a growth of 1. Real ones share a speaker and a microphone, so certainty
    grows more slowly, and not at all past `saturation` seconds. A verdict is `ok` from the probability
    `sure`, and long speech is `und` once the probability that it is in no candidate passes `elsewhere`.

    The rest is for the timeline, in the same units of log probability:

    - `switch_cost`: a change of language, among all labels. A language heard before costs the share
      `return_cost` of that, and either of only two candidates the share `pair_cost`.
    - `novelty`, `rarity`, `wariness`: the lead that a further language needs, as a share of a switch, for
      being a small part of the speech, and for being brief and doubtful.
    - `accent_allowance`: the share of the main language's usual lead that is taken off.
    - `pause_worth`: how strongly a pause attracts a boundary.
    - `unknown_handicap`: what `und` loses each second while turns are being found.
    """

    scale: float = 1.0
    growth: float = 0.5
    saturation: float = 30.0
    switch_cost: float = 8.0
    return_cost: float = 0.4
    pair_cost: float = 0.4
    novelty: float = 0.4
    rarity: float = 0.0
    wariness: float = 0.0
    accent_allowance: float = 0.25
    unknown_handicap: float = 0.0
    pause_worth: float = 2.0
    sure: float = 0.8
    elsewhere: float = 0.5

    @property
    def turn_inverse_temperature(self) -> float:
        """What one unit of accumulated score is worth in a turn of typical length."""
        return float(self.scale * _TYPICAL_TURN_SECONDS ** (self.growth - 1))

    def log_probabilities(self, totals: Floats, seconds: Floats | float) -> Floats:
        """From accumulated scores (..., labels) and the seconds of speech (...) behind them."""
        length = np.maximum(np.asarray(seconds, dtype=float), 1e-6)[..., None]
        return log_softmax(self.inverse_temperature(length) * totals / length)

    def inverse_temperature(self, seconds: Floats) -> Floats:
        """What a mean score is multiplied by, for so many seconds of speech."""
        return self.scale * np.minimum(seconds, self.saturation) ** self.growth

    def probabilities(self, totals: Floats, seconds: Floats | float) -> Floats:
        return np.exp(self.log_probabilities(totals, seconds))


def fit_calibration(
    totals: Floats, seconds: Floats, truth: Ints, base: Calibration | None = None
) -> Calibration:
    """Fit `scale` and `growth` to held-out clips: totals (clips, labels), seconds and label indices.

    Certainty stops growing where the clips stop, so that sheer length cannot make a verdict sure.
    """
    from scipy.optimize import minimize

    start = base or Calibration()
    start = replace(start, saturation=min(start.saturation, float(np.percentile(seconds, 95))))
    spread = max(float((totals / np.maximum(seconds, 1e-6)[:, None]).std(axis=1).mean()), 1e-6)
    # n clips cannot show an error rate under 1/n, so a perfect small set must not mean certainty.
    doubt = 1 / (len(truth) + 2)

    def candidate(point: Floats) -> Calibration:
        return replace(start, scale=float(np.exp(point[0]) / spread), growth=float(point[1]))

    def loss(point: Floats) -> float:
        logs = candidate(point).log_probabilities(totals, seconds)
        fit = (1 - doubt) * logs[np.arange(len(truth)), truth].mean() + doubt * logs.mean()
        return float(-fit + doubt * (point[1] - 0.5) ** 2)

    return candidate(minimize(loss, [0.0, 0.5], bounds=[(-8, 8), (0, 1)], method="L-BFGS-B").x)
