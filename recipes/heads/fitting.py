"""Fitting one head. Every setting and weight is chosen on speech that its projection was not fitted on."""

from dataclasses import dataclass, replace

import numpy as np

from lingoscope.decision.calibration import Calibration
from lingoscope.methods.neural.heads import LinearFusion, fusion_features, unit
from lingoscope.methods.neural.stage import Head
from recipes.heads.dataset import DEV, Dataset, Trial
from recipes.heads.projection import Statistics
from recipes.heads.scoring import Pooled, logistic_regression, mean_accuracy

SHRINKAGES = (0.01, 0.03, 0.1)
FLOORS = (0.001, 0.003, 0.01)
GROWTHS = (0.25, 0.35, 0.45)
TRUSTS = (1, 1.5, 2, 3)
"""Factors on Whisper's weight, which its few confident errors keep low in the regression."""

_BEARABLE_LOSS = 0.004
_ABSENT_SHARE, _ABSENT_DRAWS, _ABSENT_WEIGHT = 0.15, 20, 0.35


@dataclass(frozen=True)
class HeldOut:
    """Logits (rows, labels + 1) from a head that was fitted without the `data`."""

    data: Dataset
    weight: float
    logits: np.ndarray


def fit_head(trials: list[Trial], labels, growths=GROWTHS) -> tuple[Head, dict[str, HeldOut]]:
    statistics = [Statistics.of(trial.fitted, labels) for trial in trials]
    spaces = {shrinkage: [each.lda(shrinkage) for each in statistics] for shrinkage in SHRINKAGES}

    def tried(shrinkage: float, floor: float, growth: float, trust: float = 1):
        sets = [
            Pooled.of(_features(data, *space, floor), data, labels, weight)
            for trial, space in zip(trials, spaces[shrinkage], strict=True)
            for data, weight in trial.scored.values()
        ]
        absent = _with_absent_centroids(trials[0].scored[DEV][0], *spaces[shrinkage][0], labels, floor)
        weights, loss = logistic_regression([*sets, absent], Calibration(growth=growth))
        if trust != 1:
            # The cosine's and Whisper's weights keep a set ratio, and the others are fitted again.
            tied = np.eye(len(weights), dtype="f4")[:, 2:]
            tied[:3, 0] = weights[:3] * (1, 1, trust)
            refitted = [replace(each, values=each.values @ tied) for each in (*sets, absent)]
            weights = tied @ logistic_regression(refitted, Calibration(growth=growth))[0]
        accuracy = mean_accuracy([replace(each, values=each.values @ weights) for each in sets])
        return (
            LinearFusion(weights, np.float32(floor), np.float32(growth), np.zeros((0, 0), "f4")),
            loss,
            accuracy,
        )

    floor, growth = FLOORS[1], growths[len(growths) // 2]
    shrinkage = max(SHRINKAGES, key=lambda value: tried(value, floor, growth)[2])
    floor = max(FLOORS, key=lambda value: tried(shrinkage, value, growth)[2])
    growth = min(growths, key=lambda value: tried(shrinkage, floor, value)[1])
    # Whisper is best at the most spoken languages, so it gets all the weight that costs next to nothing.
    accuracy = {value: tried(shrinkage, floor, growth, value)[2] for value in TRUSTS}
    trust = max(value for value in TRUSTS if accuracy[value] >= max(accuracy.values()) - _BEARABLE_LOSS)
    fusion = tried(shrinkage, floor, growth, trust)[0]
    print(
        f"shrinkage {shrinkage}, floor {floor}, growth {growth:.2f}, trust {trust}", fusion.weights.round(2)
    )
    held = {
        name: HeldOut(data, weight, Head(*space, fusion).logits(data.embeddings))
        for trial, space in zip(trials, spaces[shrinkage], strict=True)
        for name, (data, weight) in trial.scored.items()
    }
    return Head(*statistics[0].lda(shrinkage, spare=True), fusion), held


def _features(data: Dataset, projection, centroids, floor: float) -> np.ndarray:
    cosines = unit(projection.apply(data.embeddings.features)) @ centroids.centres.T
    return fusion_features(cosines, data.embeddings, centroids, floor)


def _with_absent_centroids(data: Dataset, projection, centroids, labels, floor: float) -> Pooled:
    """As if some more languages had no recordings, to learn what to do for those that have none."""
    random, features = np.random.default_rng(0), _features(data, projection, centroids, floor)
    for draw in range(_ABSENT_DRAWS):
        kept = (random.random(len(labels)) > _ABSENT_SHARE) | (centroids.columns < 0)
        rows, fewer = (
            data.clips % _ABSENT_DRAWS == draw,
            replace(centroids, centres=centroids.centres * kept[:, None]),
        )
        features[rows] = _features(data[rows], projection, fewer, floor)
    return Pooled.of(features, data, labels, _ABSENT_WEIGHT)
