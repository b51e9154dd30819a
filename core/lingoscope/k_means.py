"""Lloyd's k-means. scipy has one, but takes a second to import."""

import numpy as np

from lingoscope.arrays import Floats


def k_means(points: Floats, centres: Floats, rounds: int) -> tuple[Floats, Floats]:
    """The moved centres, and the weight (centres, points) of each point in each of them.

    Every point counts a little everywhere, so a centre that loses all its points goes to their mean.
    """
    for _ in range(rounds):
        nearest = (points @ centres.T - np.square(centres).sum(axis=1) / 2).argmax(axis=1)
        members = (nearest == np.arange(len(centres))[:, None]) + np.float32(1 / len(points))
        centres = members @ points / members.sum(axis=1, keepdims=True)
    return centres, members
