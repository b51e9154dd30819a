"""Held-out scores, pooled by clip and weighted so that languages count equally."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize

from lingoscope.arrays import log_softmax
from lingoscope.decision.calibration import Calibration
from lingoscope.methods.neural.discriminant import group_means
from recipes.heads.dataset import Dataset


@dataclass(frozen=True)
class Pooled:
    """The means of some values (clips, labels + 1, ...) over each clip's phrases."""

    values: np.ndarray
    seconds: np.ndarray
    truth: np.ndarray
    languages: np.ndarray
    weight: float

    @classmethod
    def of(cls, values: np.ndarray, data: Dataset, labels, weight: float, by: np.ndarray | None = None):
        _, first, groups = np.unique(data.clips if by is None else by, True, True)
        seconds = data.embeddings.seconds
        means = group_means(values.reshape(len(values), -1), groups, seconds, len(first))
        shaped = means.reshape(len(first), *values.shape[1:])
        return cls(
            shaped, np.bincount(groups, seconds), data.truth(labels)[first], data.languages[first], weight
        )

    @property
    def weights(self) -> np.ndarray:
        """Equal for languages, but for those with so few clips that they would be mostly noise."""
        _, numbers, counts = np.unique(self.languages, return_inverse=True, return_counts=True)
        each = 1 / (counts[numbers] + 3)
        return self.weight * each / each.sum()

    def log_probabilities(self, calibration: Calibration) -> np.ndarray:
        return calibration.log_probabilities(self.values * self.seconds[:, None], self.seconds)

    def loss(self, calibration: Calibration) -> float:
        return -self.weights @ self.log_probabilities(calibration)[np.arange(len(self.truth)), self.truth]

    @property
    def right(self) -> np.ndarray:
        return self.values[:, :-1].argmax(axis=1) == self.truth

    @property
    def accuracy(self) -> float:
        """The mean over languages."""
        return np.mean([self.right[self.languages == each].mean() for each in np.unique(self.languages)])


def mean_accuracy(sets) -> float:
    known = [each for each in sets if each.truth.min() < each.values.shape[1] - 1]
    return np.average([each.accuracy for each in known], weights=[each.weight for each in known])


def logistic_regression(sets: list[Pooled], calibration: Calibration) -> tuple[np.ndarray, float]:
    """The weights of the values' last axis that minimise the cross-entropy, and that loss."""
    sets = [each for each in sets if each.weight]
    features = np.concatenate(
        [s.values * calibration.inverse_temperature(s.seconds)[:, None, None].astype("f4") for s in sets]
    )
    truth, weights = np.concatenate([s.truth for s in sets]), np.concatenate([s.weights for s in sets])
    flat, clips = features.reshape(-1, features.shape[-1]), np.arange(len(truth))
    weights = (weights / weights.sum()).astype("f4")

    def loss(point: np.ndarray):
        logs = log_softmax((flat @ point.astype("f4")).reshape(len(truth), -1))
        errors = np.exp(logs)
        errors[clips, truth] -= 1
        return -float(weights @ logs[clips, truth]), ((errors * weights[:, None]).ravel() @ flat).astype(
            float
        )

    found = minimize(loss, np.zeros(flat.shape[1]), jac=True, method="L-BFGS-B")
    return found.x.astype("f4"), found.fun
