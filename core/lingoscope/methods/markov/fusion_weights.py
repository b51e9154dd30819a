"""Weighting a model's parts and calibrating their sum, on speech that they were not fitted to."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from lingoscope.arrays import Array, Floats, Ints
from lingoscope.decision.calibration import Calibration, fit_calibration
from lingoscope.features.mel_cepstra import FRAME_RATE
from lingoscope.methods.markov.folds import TrainingUtterance
from lingoscope.methods.markov.parts import ROW_FRAMES
from lingoscope.progress import Monitor

_SWITCH_COST = 4.0  # gave the truest timelines on held-out speakers, and split none of their clips
_SECOND_PART_SHARES = np.linspace(0.05, 0.95, 10)
_OPENING_ROWS = 10
_MOST_TRIALS = 4000


@dataclass(frozen=True)
class Trial:
    """A held-out utterance's summed scores (parts, labels): over all of it, and over its first second."""

    utterance: TrainingUtterance
    total: Floats
    opening: Floats

    @classmethod
    def of(cls, utterance: TrainingUtterance, scores: Floats) -> "Trial":
        """From scores (parts, rows, labels)."""
        centred = scores - scores.mean(axis=2, keepdims=True)
        return cls(utterance, centred.sum(axis=1), centred[:, :_OPENING_ROWS].sum(axis=1))

    def true_score(self, weights: Floats) -> float:
        """The fused score per second of the utterance's own label."""
        return float(weights @ self.total[:, self.utterance.label]) * FRAME_RATE / len(self.utterance.test)


def fit_fusion(trials: Sequence[Trial], monitor: Monitor) -> tuple[Floats, Calibration]:
    """A weight for each of one or two parts, and the calibration of their weighted sum."""
    totals, seconds, truth = _of_all_lengths(trials)
    spreads = np.sqrt(np.square(totals / seconds[:, None, None]).mean(axis=(0, 2))) + 1e-6
    mixes = [[1.0]] if len(spreads) == 1 else [[1 - share, share] for share in _SECOND_PART_SHARES]

    def tried(mix: Sequence[float]) -> tuple[float, Floats, Calibration]:
        monitor.check()
        weights = np.array(mix) / spreads
        fused = weights @ totals
        calibration = fit_calibration(fused, seconds, truth, Calibration(switch_cost=_SWITCH_COST))
        logs = calibration.log_probabilities(fused, seconds)
        return -logs[np.arange(len(truth)), truth].mean(), weights, calibration

    return min(map(tried, mixes), key=lambda outcome: outcome[0])[1:]


def held_out_details(trials: Sequence[Trial], weights: Floats, names: Sequence[str]) -> dict[str, Any]:
    """The share of held-out clips that are right. Stretches of a label's only recording prove nothing."""
    if not (unseen := [trial for trial in trials if trial.utterance.unseen]):
        return {}
    totals, _, truth = _summed(unseen, lambda utterance: utterance.example)

    def right(scores: Floats) -> float:
        return float(np.mean(scores.argmax(axis=1) == truth))

    parts = {name: right(totals[:, index]) for index, name in enumerate(names)}
    details = {"held_out_accuracy": right(weights @ totals), "held_out_clips": len(truth)}
    return details | ({"held_out_parts": parts} if len(parts) > 1 else {})


def _of_all_lengths(trials: Sequence[Trial]) -> tuple[Floats, Floats, Ints]:
    """First seconds, utterances and whole speakers, from which to learn how certainty grows with length."""
    totals, seconds, truth = _summed(trials, id)
    openings = np.array([trial.opening for trial in trials])
    short = openings, np.minimum(seconds, _OPENING_ROWS * ROW_FRAMES / FRAME_RATE), truth
    speakers = _summed(trials, lambda utterance: (utterance.example.group, utterance.label, utterance.fold))
    joined: list[Array] = [
        np.concatenate(arrays) for arrays in zip(short, (totals, seconds, truth), speakers, strict=True)
    ]
    step = len(joined[0]) // _MOST_TRIALS + 1
    return joined[0][::step], joined[1][::step], joined[2][::step]


def _summed(
    trials: Sequence[Trial], key: Callable[[TrainingUtterance], Hashable]
) -> tuple[Floats, Floats, Ints]:
    """Totals (groups, parts, labels), seconds and the true label of the trials that share each key."""
    groups = defaultdict(list)
    for trial in trials:
        groups[key(trial.utterance)].append(trial)
    return (
        np.array([np.sum([trial.total for trial in own], axis=0) for own in groups.values()]),
        np.array([sum(len(trial.utterance.test) for trial in own) / FRAME_RATE for own in groups.values()]),
        np.array([own[0].utterance.label for own in groups.values()]),
    )
