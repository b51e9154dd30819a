"""The likelihood curves worth drawing: a few languages, for each channel and each part of a fused model."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lingoscope.arrays import Floats
from lingoscope.decision.calibration import Calibration
from lingoscope.decision.channel import Channel
from lingoscope.decision.curves import curves
from lingoscope.display.columns import window_means
from lingoscope.evidence import Evidence

MODES: dict[str, float | None] = {"running": 3.0, "accumulated": None}
"""The seconds of speech around each point that count; all so far for None."""

WHOLE = ""
_FEWEST_SHOWN, _MOST_SHOWN = 4, 8
_MOST_VALUES = 2_000_000
_LONGEST_BRIDGED_PAUSE = 2.5


@dataclass(frozen=True)
class Curves:
    """`values` (labels, points) are probabilities. `starts` and `ends` bound the stretches of speech."""

    labels: tuple[str, ...]
    times: Floats
    values: Floats
    starts: Floats
    ends: Floats

    def at(self, times: Floats, width: float = 0.0) -> Floats:
        """(labels, times), smoothed over `width` seconds; NaN away from the speech."""
        first, end = np.searchsorted(self.times, [times[0] - width, times[-1] + width])
        near = slice(max(first - 1, 0), end + 1)
        known, values = self.times[near], self.values[:, near]
        if len(known) > 1 and (known[-1] - known[0]) / len(known) < width:
            edges = np.r_[known[0], (known[1:] + known[:-1]) / 2, known[-1]]
            found = window_means(edges, values, times.clip(known[0], known[-1]), width)
        else:
            found = np.array([np.interp(times, known, row) for row in values])
        index = np.searchsorted(self.starts, times + width / 2, side="right") - 1
        found[:, (index < 0) | (times - width / 2 > self.ends[index])] = np.nan
        return found


CurveSet = dict[tuple[int, str, str], Curves]
"""By channel, part and mode."""


def curve_set(
    channels: Sequence[Channel],
    calibration: Calibration,
    candidates: tuple[str, ...],
    wanted: Sequence[str] = (),
) -> CurveSet:
    """Curves of the `wanted` languages and of those that lead, most important first."""
    found: CurveSet = {}
    for channel in channels:
        whole = channel.evidence
        shown = None
        for part, evidence in {WHOLE: whole, **whole.parts}.items():
            for mode, window in MODES.items() if len(evidence) else ():
                most = _MOST_VALUES // len(evidence.labels)
                times, values = curves(
                    evidence, calibration, window=window, most_points=most, candidates=candidates
                )
                shown = shown or leaders(values, candidates, wanted)
                kept = values[:, [candidates.index(label) for label in shown]].T.astype(np.float32)
                found[channel.index, part, mode] = Curves(shown, times, kept, *_covered(evidence))
    return found


def leaders(values: Floats, candidates: tuple[str, ...], wanted: Sequence[str]) -> tuple[str, ...]:
    order = np.argsort(-values.mean(axis=0), kind="stable")
    ever_led = values.max(axis=0) > 0.5
    asked = [label for label in wanted if label in candidates]
    fewest = 1 if asked else _FEWEST_SHOWN
    leading = [candidates[index] for rank, index in enumerate(order) if rank < fewest or ever_led[index]]
    return tuple(dict.fromkeys([*asked, *leading]))[: max(_MOST_SHOWN, len(asked))]


def _covered(evidence: Evidence) -> tuple[Floats, Floats]:
    breaks = np.flatnonzero(evidence.start[1:] - evidence.end[:-1] > _LONGEST_BRIDGED_PAUSE)
    return evidence.start[np.r_[0, breaks + 1]], evidence.end[np.r_[breaks, -1]]
