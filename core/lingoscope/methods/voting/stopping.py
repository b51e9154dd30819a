"""Stopping a network's training by the χ² of its held-out confusion matrix."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from lingoscope.arrays import Floats, Ints, log_softmax
from lingoscope.metrics.confusion import confusion_counts, normalised_chi_squared
from lingoscope.progress import Monitor

Weights = dict[str, Floats]
OnIteration = Callable[[float, Weights], bool]
"""Given an iteration's training loss and weights, says whether to go on."""


def balanced_loss(logits: Floats, truth: Ints) -> tuple[float, Floats]:
    """The cross-entropy with all labels equally weighted, and its gradient by the logits (rows, labels)."""
    sizes = np.bincount(truth)
    shares = (1 / (np.count_nonzero(sizes) * sizes[truth])).astype(logits.dtype)
    logs, rows = log_softmax(np.asfortranarray(logits)), np.arange(len(truth))
    gradient = np.exp(logs)
    gradient[rows, truth] -= 1
    return -float((logs[rows, truth] * shares).sum(dtype=float)), gradient * shares[:, None]


@dataclass(frozen=True)
class Checkpoint:
    iteration: int
    chi_squared: float
    weights: Weights


class ChiSquaredStop:
    """An `OnIteration` that keeps the `best` weights, and stops once χ² has ceased to rise."""

    def __init__(
        self, held_out: Callable[[Weights], tuple[Floats, Ints]], most: int, patience: int, monitor: Monitor
    ) -> None:
        self.best = Checkpoint(0, -np.inf, {})
        self._held_out, self._most, self._patience, self._monitor = held_out, most, patience, monitor
        self._iteration = 0

    def __call__(self, loss: float, weights: Weights) -> bool:
        self._iteration += 1
        self._monitor.report(self._iteration / self._most, "Training the network")
        logits, truth = self._held_out(weights)
        counts = confusion_counts(truth, logits.argmax(axis=1), logits.shape[1])
        # χ² is as high for votes that are consistently wrong, so those count against the network.
        by_chance = counts.sum(axis=0) @ counts.sum(axis=1) / counts.sum()
        chi_squared = normalised_chi_squared(counts) * (1 if np.trace(counts) >= by_chance else -1)
        self._monitor.plot("Loss", "training", self._iteration, loss)
        self._monitor.plot("Loss", "held out", self._iteration, balanced_loss(logits, truth)[0])
        self._monitor.plot("Normalised χ²", "held out", self._iteration, chi_squared)
        if chi_squared > self.best.chi_squared:
            self.best = Checkpoint(self._iteration, chi_squared, weights)
        return self._iteration < min(self._most, self.best.iteration + self._patience)


class CountedStop:
    """An `OnIteration` that stops after a known number of iterations, and keeps the last `weights`."""

    def __init__(self, iterations: int, monitor: Monitor) -> None:
        self.weights: Weights = {}
        self._iterations, self._monitor, self._iteration = iterations, monitor, 0

    def __call__(self, loss: float, weights: Weights) -> bool:
        self._iteration += 1
        self._monitor.report(self._iteration / self._iterations, "Training again on all the speech")
        self._monitor.plot("Loss", "all the speech", self._iteration, loss)
        self.weights = weights
        return self._iteration < self._iterations
