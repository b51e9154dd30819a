"""The statistics of linear discriminant analysis, with weighted rows."""

import numpy as np

from lingoscope.arrays import Floats, Ints


def group_means(rows: Floats, groups: Ints, weights: Floats, count: int) -> Floats:
    """(count, columns). An empty group's mean is zero."""
    means = np.zeros((count, rows.shape[1]), np.float32)
    for group in np.unique(groups):
        members = groups == group
        means[group] = (weights[members] / weights[members].sum()).astype(np.float32) @ rows[members]
    return means


def scatter(residuals: Floats, weights: Floats) -> Floats:
    """The weighted mean of the rows' outer products."""
    scaled = residuals * np.sqrt(weights / weights.sum()).astype(np.float32)[:, None]
    products: Floats = scaled.T @ scaled
    return products


def variances(rows: Floats) -> Floats:
    """Each column's variance, raised a little so that nearly constant columns are not magnified."""
    spread = rows.std(axis=0)
    raised: Floats = (spread + 0.1 * spread.mean()) ** 2 + 1e-12
    return raised


def directions(means: Floats, within: Floats, shrinkage: Floats) -> Floats:
    """(columns, groups): the direction that best shows each mean, given the scatter within groups."""
    # scipy's Cholesky solver is quicker, but holds the GIL and so stalls the window.
    found: Floats = np.linalg.solve(within + np.diag(shrinkage.astype(np.float32)), means.T)
    return found
