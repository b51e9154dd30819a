"""Ridge regression onto labels, where there are more dimensions than rows and several folds to fit."""

import numpy as np

from lingoscope.arrays import Floats, Ints
from lingoscope.progress import Monitor

_PENALTY = 0.5  # relative to a row's mean squared length
_ROWS_AT_ONCE = 128


class Ridge:
    """Takes over `rows` (rows, dimensions). `trust` weights rows within a label; labels count equally."""

    def __init__(self, rows: Floats, labels: Ints, trust: Floats, monitor: Monitor) -> None:
        self._rows, self._labels, self._trust = rows, labels, trust
        shares = (trust / trust.sum()).astype(np.float32)
        self._centre = shares @ rows
        rows -= self._centre
        self._length = float(np.sqrt(shares @ np.vecdot(rows, rows))) or 1.0
        rows /= self._length
        self._products = np.empty((len(rows), len(rows)), np.float32)
        for first in range(0, len(rows), _ROWS_AT_ONCE):
            monitor.check()
            block = rows[first : first + _ROWS_AT_ONCE] @ rows[first:].T
            self._products[first : first + len(block), first:] = block
            self._products[first:, first : first + len(block)] = block.T

    def solve(self, chosen: Ints) -> tuple[Floats, Floats]:
        """Directions (dimensions, labels) and a bias (labels,) from rows that include every label."""
        from scipy.linalg import solve

        labels, trust = self._labels[chosen], self._trust[chosen]
        totals = np.bincount(labels, trust)
        # The added 1 is a constant column, which gives the bias.
        system = self._products[np.ix_(chosen, chosen)] + 1
        system[np.diag_indices(len(chosen))] += _PENALTY * totals[labels] / totals.mean() / trust
        targets = (labels[:, None] == np.arange(len(totals))) - np.float32(1 / len(totals))
        duals = np.zeros((len(self._rows), len(totals)), np.float32)
        duals[chosen] = solve(system, targets, assume_a="positive definite")
        directions = self._rows.T @ duals / self._length
        return directions, duals.sum(axis=0) - self._centre @ directions
