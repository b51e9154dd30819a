"""Gaussian densities as one matrix product.

A log density is linear in a frame's *terms*: 1, its values and their products. So are the statistics
that re-estimate it. Expanding each frame once therefore serves every state of every language.
Arrays here have frames along the last axis, which keeps reductions over states fast.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lingoscope.arrays import Floats

VARIANCE_FLOOR = 1e-3  # frames are scaled to unit variance overall


def terms(frames: Floats, *, full: bool) -> Floats:
    """(terms, frames) from (frames, dimensions). Without `full`, the only products are squares."""
    count, size = frames.shape
    expanded = np.empty((1 + size + (size * (size + 1) // 2 if full else size), count), np.float32)
    expanded[0] = 1
    values = expanded[1 : 1 + size]
    values[:] = frames.T
    if not full:
        np.square(values, out=expanded[1 + size :])
        return expanded
    row = 1 + size
    for first in range(size):
        np.multiply(values[first:], values[first], out=expanded[row : row + size - first])
        row += size - first
    return expanded


@dataclass(frozen=True)
class Gaussians:
    """`means` (count, dimensions), with `covariances` as whole matrices or as their diagonals."""

    means: Floats
    covariances: Floats

    @classmethod
    def estimate(cls, sums: Floats, size: int, *, full: bool) -> "Gaussians":
        """From each Gaussian's weighted sums of terms (count, terms). Every weight must be above zero."""
        moments = sums / sums[:, :1]
        means, products = moments[:, 1 : 1 + size], moments[:, 1 + size :]
        if not full:
            return cls(means, np.maximum(products - means**2, 0) + VARIANCE_FLOOR)
        rows, columns = np.triu_indices(size)
        squares = np.empty((len(sums), size, size))
        squares[:, rows, columns] = squares[:, columns, rows] = products
        return cls(means, squares - means[:, :, None] * means[:, None] + VARIANCE_FLOOR * np.eye(size))

    @property
    def full(self) -> bool:
        return self.covariances.ndim == 3

    @cached_property
    def moments(self) -> Floats:
        """(count, terms): the terms that each Gaussian expects. The reverse of `estimate`."""
        if self.full:
            rows, columns = np.triu_indices(self.means.shape[1])
            products = self.covariances[:, rows, columns] + self.means[:, rows] * self.means[:, columns]
        else:
            products = self.covariances + self.means**2
        return np.column_stack([np.ones(len(self.means)), self.means, products])

    @cached_property
    def coefficients(self) -> Floats:
        """(count, terms), such that `coefficients @ terms` is each log density at each frame."""
        size = self.means.shape[1]
        if self.full:
            roots = np.linalg.cholesky(self.covariances)
            precisions = np.linalg.inv(self.covariances)
            linear = np.matvec(precisions, self.means)
            rows, columns = np.triu_indices(size)
            quadratic = -precisions[:, rows, columns] * np.where(rows == columns, 0.5, 1)
            log_volumes = 2 * np.log(np.diagonal(roots, axis1=1, axis2=2)).sum(axis=1)
        else:
            if (self.covariances <= 0).any():
                raise ValueError("variances must be above zero")
            linear, quadratic = self.means / self.covariances, -0.5 / self.covariances
            log_volumes = np.log(self.covariances).sum(axis=1)
        constant = -0.5 * (size * np.log(2 * np.pi) + log_volumes + np.vecdot(linear, self.means))
        return np.column_stack([constant, linear, quadratic]).astype(np.float32)
