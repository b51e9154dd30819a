"""Calibrating a voting network, and pricing a change of language, from its held-out votes."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lingoscope.arrays import Floats
from lingoscope.decision.calibration import Calibration, fit_calibration
from lingoscope.methods.voting.inputs import STEP_SECONDS, spread

_PIECE_SECONDS = (1, 2, 4, 8, 16)
_MOST_PIECES = 6000
_SHORTEST_TURN_SECONDS = 1.5
_UNBROKEN_PERCENT = 99


def calibrate(scores: Sequence[Sequence[Floats]]) -> Calibration:
    """From the scores (votes, labels) of each label's held-out utterances."""
    pieces = [[piece for rows in own for piece in _pieces(rows)] for own in scores]
    # Equal numbers, so that the largest label does not set the confidence of all.
    each = min(int(np.median([len(own) for own in pieces])), _MOST_PIECES // len(pieces) + 1)
    chosen = [(label, own[index]) for label, own in enumerate(pieces) for index in spread(len(own), each)]
    calibration = fit_calibration(
        np.array([rows.sum(axis=0, dtype=float) for _, rows in chosen]) * STEP_SECONDS,
        np.array([len(rows) for _, rows in chosen]) * STEP_SECONDS,
        np.array([label for label, _ in chosen]),
    )
    inverse_temperature = calibration.turn_inverse_temperature
    return replace(calibration, switch_cost=float(inverse_temperature * _switch_seconds(scores)))


def _pieces(rows: Floats) -> list[Floats]:
    """An utterance whole, and cut to several lengths."""
    counts = {max(round(len(rows) * STEP_SECONDS / seconds), 1) for seconds in _PIECE_SECONDS}
    return [piece for count in sorted(counts) for piece in np.array_split(rows, count)]


def _switch_seconds(scores: Sequence[Sequence[Floats]]) -> float:
    """The lead, in seconds of unanimous votes, that a change of language must earn.

    It is as much as a wrong label gains over any stretch of nearly every held-out utterance.
    """
    gains = []
    for label, own in enumerate(scores):
        for rows in own:
            leads = np.cumsum(np.pad(rows - rows[:, [label]], ((1, 0), (0, 0))), axis=0)
            gains.append((leads - np.minimum.accumulate(leads)).max() * STEP_SECONDS)
    return max(float(np.percentile(gains, _UNBROKEN_PERCENT)), _SHORTEST_TURN_SECONDS)
