"""Array type names, and run finding."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]


def runs(values: Array) -> tuple[Ints, Ints]:
    """The first index and the end index of each run of equal values."""
    if len(values) == 0:
        return np.zeros(0, int), np.zeros(0, int)
    changes = (values[1:] != values[:-1]).nonzero()[0] + 1
    return np.concatenate(([0], changes)), np.concatenate((changes, [len(values)]))


def log_softmax(scores: Floats) -> Floats:
    """Log probabilities along the last axis. scipy has one, but takes a second to import."""
    shifted = scores - scores.max(axis=-1, keepdims=True)
    result: Floats = shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True))
    return result


def softmax(scores: Floats) -> Floats:
    """Probabilities along the last axis."""
    return np.exp(log_softmax(scores))
