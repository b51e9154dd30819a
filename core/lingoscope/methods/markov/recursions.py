"""hmmlearn's three compiled recursions in NumPy, for the versions of Python that it has no wheel for.

`start` is (states,), `transitions` is (states, states), and densities are (frames, states).
"""

import numpy as np

from lingoscope.arrays import Floats, Ints


def forward_scaling(start: Floats, transitions: Floats, densities: Floats) -> tuple[float, Floats, Floats]:
    """The log-likelihood, the forward variables with each frame's scaled to sum to 1, and those scales."""
    forward, scales, predicted = np.array(densities, float, order="C"), np.empty(len(densities)), start
    for index, row in enumerate(forward):
        scales[index] = scale = 1 / row.dot(predicted)
        row *= predicted * scale
        predicted = row.dot(transitions)
    return -float(np.log(scales).sum()), forward, scales


def backward_scaling(start: Floats, transitions: Floats, densities: Floats, scales: Floats) -> Floats:
    backward = np.repeat(scales[:, None], len(start), axis=1)
    for index in range(len(densities) - 2, -1, -1):
        backward[index] *= transitions.dot(densities[index + 1] * backward[index + 1])
    return backward


def viterbi(start: Floats, transitions: Floats, log_densities: Floats) -> tuple[float, Ints]:
    """The likeliest path's log-probability, and its states."""
    steps, best = np.log(transitions), log_densities.copy()
    best[0] += np.log(start)
    for index in range(1, len(best)):
        best[index] += (best[index - 1, :, None] + steps).max(axis=0)
    path = np.full(len(best), best[-1].argmax())
    for index in range(len(best) - 2, -1, -1):
        path[index] = (best[index] + steps[:, path[index + 1]]).argmax()
    return float(best[-1].max()), path
