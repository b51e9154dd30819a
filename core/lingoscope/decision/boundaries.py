"""Placing the boundaries between turns, more finely than the rows of evidence."""

import numpy as np

from lingoscope.arrays import Floats, Ints, runs
from lingoscope.audio.detector import FRAME_SECONDS
from lingoscope.decision.calibration import Calibration
from lingoscope.evidence import Evidence

_REACH_SECONDS = 2.0
_NEARBY_SECONDS = 5.0


def turn_bounds(rows: Evidence, path: Ints, pause: Floats, calibration: Calibration) -> list[float]:
    """The start of the rows, the time of each switch in `path` (rows,), and their end.

    Rows touch and are in speech time, and `pause` has a value for each frame of that time.
    """
    (first, end), weight = runs(path), calibration.turn_inverse_temperature
    bounds = [float(rows.start[0])]
    for before, switch, after in zip(first, first[1:], end[1:], strict=False):
        guess = float(rows.start[switch])
        earliest = max(guess - _REACH_SECONDS, (guess + 3 * max(bounds[-1], rows.start[before])) / 4)
        latest = min(guess + _REACH_SECONDS, (guess + 3 * rows.end[after - 1]) / 4)
        frames = np.arange(round(earliest / FRAME_SECONDS) + 1, round(latest / FRAME_SECONDS))
        if len(frames):
            both = rows.rows(slice(before, after))
            lead = both.scores[:, path[before]] - both.scores[:, path[switch]]
            fit = _fit(both, lead, switch - before, frames * FRAME_SECONDS)
            guess = float(
                frames[(weight * fit + calibration.pause_worth * pause[frames]).argmax()] * FRAME_SECONDS
            )
        bounds.append(max(guess, bounds[-1]))
    return [*bounds, float(rows.end[-1])]


def _fit(both: Evidence, lead: Floats, switch: int, times: Floats) -> Floats:
    """How well a switch at each time explains `lead`, the first language's lead in each row."""
    near = np.abs(both.centre - both.start[switch]) <= _NEARBY_SECONDS
    near[switch - 1 : switch + 1] = True
    # A voice can lean towards one language throughout, so look for the change, not for the zero.
    middle = (lead[:switch][near[:switch]].mean() + lead[switch:][near[switch:]].mean()) / 2
    accumulated = np.r_[0, np.cumsum(both.weight * (lead - middle))]
    return np.interp(times, np.r_[both.start[0], both.end], accumulated)
