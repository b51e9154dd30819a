"""The two ways in which networks are trained: conjugate gradient on all patterns, and Adam on batches."""

from collections.abc import Callable
from typing import Any

import numpy as np

from lingoscope.arrays import Floats
from lingoscope.methods.voting.stopping import OnIteration, Weights

Objective = Callable[[Weights], tuple[float, Weights]]
"""The loss at some weights, and its gradient by each array of them."""

_BATCHES_PER_ITERATION = 25
_ADAM_RATE = 0.004
_ADAM_DECAY = 0.05
_LARGEST_GRADIENT = 0.5
_AVERAGED_BATCHES = 50


def unwhitening(whitening: Floats, on_iteration: OnIteration) -> OnIteration:
    """For a network that is trained on whitened inputs: hands on weights for the inputs as they are."""
    return lambda loss, weights: on_iteration(loss, weights | {"input": whitening @ weights["input"]})


def conjugate_gradient(objective: Objective, start: Weights, on_iteration: OnIteration, decay: float) -> None:
    """Polak and Ribière's method with weight decay, until `on_iteration` says stop or the loss is level."""
    from scipy.optimize import minimize

    ends = np.cumsum([array.size for array in start.values()])

    def packed(weights: Weights) -> Floats:
        return np.concatenate([weights[name] for name in start], axis=None, dtype=float)

    def unpacked(point: Floats) -> Weights:
        pieces = np.split(point.astype(np.float32), ends[:-1])
        return {name: piece.reshape(start[name].shape) for name, piece in zip(start, pieces, strict=True)}

    def decayed(point: Floats) -> tuple[float, Floats]:
        loss, gradients = objective(unpacked(point))
        return loss + decay / 2 * float(point @ point), packed(gradients) + decay * point

    def callback(intermediate_result: Any) -> None:
        if not on_iteration(intermediate_result.fun, unpacked(intermediate_result.x)):
            raise StopIteration

    found = minimize(decayed, packed(start), jac=True, method="CG", callback=callback)
    if found.nit == 0:
        on_iteration(found.fun, unpacked(found.x))


def adam(objective: Objective, start: Weights, on_iteration: OnIteration) -> None:
    """AdamW, for an objective that draws a new batch at each call.

    `on_iteration` gets a running mean of the weights, which makes any iteration a good one to stop at.
    """
    weights = {name: array.copy() for name, array in start.items()}
    moments = {name: np.zeros((2, *array.shape), np.float32) for name, array in start.items()}
    averaged, steps = dict(start), 0
    while True:
        total = 0.0
        for _ in range(_BATCHES_PER_ITERATION):
            loss, gradients = objective(weights)
            total, steps = total + loss, steps + 1
            # A recurrent network's gradient now and then explodes, and one such step undoes the training.
            size = float(np.linalg.norm(np.concatenate(list(gradients.values()), axis=None)))
            gradients = {name: array / max(size / _LARGEST_GRADIENT, 1) for name, array in gradients.items()}
            for name, (mean, square) in moments.items():
                mean += (gradients[name] - mean) / min(steps, 10)
                square += (np.square(gradients[name]) - square) / min(steps, 100)
                weights[name] -= _ADAM_RATE * (mean / (np.sqrt(square) + 1e-8) + _ADAM_DECAY * weights[name])
                memory = min(1 + steps / 4, _AVERAGED_BATCHES)
                averaged[name] = averaged[name] + (weights[name] - averaged[name]) / memory
        if not on_iteration(total / _BATCHES_PER_ITERATION, dict(averaged)):
            return
