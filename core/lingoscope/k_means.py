"""Lloyd's k-means. scipy has one, but takes a second to import."""

import numpy as np

from lingoscope.arrays import Floats


def k_means(points: Floats, centroids: Floats, rounds: int, smoothing: float = 1.0) -> tuple[Floats, Floats]:
    """The moved centroids, and the weight (centroids, points) of each point in each of them.

    Each centroid also gets `smoothing` points' worth of the overall mean, so none is left without points.
    """
    for _ in range(rounds):
        nearest = (points @ centroids.T - np.square(centroids).sum(axis=1) / 2).argmax(axis=1)
        members = (nearest == np.arange(len(centroids))[:, None]) + np.float32(smoothing / len(points))
        centroids = members @ points / members.sum(axis=1, keepdims=True)
    return centroids, members
