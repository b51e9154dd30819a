"""Acoustic models: a Gaussian mixture, and an ergodic HMM with one Gaussian a state.

The recursions are hmmlearn's compiled ones. Its estimators are left out: they take seconds to import,
and compute densities one state at a time.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from lingoscope.arrays import Array, Floats, Ints
from lingoscope.features.mel_cepstra import COEFFICIENTS
from lingoscope.methods.markov.gaussians import Gaussians, terms

try:
    from hmmlearn import _hmmc
except ImportError:
    from lingoscope.methods.markov import recursions as _hmmc

# Densities further below a frame's best than this count as this. It rules out underflow, and the
# subnormal numbers that slow a matrix product a hundredfold.
_DEEPEST_LOG = -60.0
_LARGEST_PARAMETER = 1e9
_PRIOR_FRAMES = 1.0
BLOCK_FRAMES = 1024  # terms and densities of this many frames stay in the processor's cache


class Topology(NamedTuple):
    """How many states or components, full covariances or diagonal, an HMM or a mixture."""

    states: int
    full: bool
    hmm: bool


def checked_tensor(tensors: Mapping[str, Array], name: str, *shape: int, positive: bool = False) -> Floats:
    """A tensor of a model file, if its shape and its values are ones that training can give."""
    tensor = tensors[name]
    if tensor.shape != shape or tensor.dtype.kind != "f" or float(np.abs(tensor).max()) > _LARGEST_PARAMETER:
        raise ValueError(f"{name} is not {shape} numbers of a usable size")
    if positive and float(tensor.min()) < 1 / _LARGEST_PARAMETER**2:
        raise ValueError(f"{name} must be above zero")
    return tensor


class SufficientStatistics(NamedTuple):
    """What an E-step gathers. `sums` is (states, terms); `moves` is (states, states), or 0 for a mixture."""

    log_likelihood: float
    sums: Floats
    moves: Floats | float


@dataclass(frozen=True)
class AcousticModel:
    """A mixture or, with `transitions`, an HMM. `shares` is the time spent in each state.

    An HMM starts by its shares too, because an utterance may be cut from anywhere in a recording.
    `cepstra` (states, 11) is the mean sound of each state's training frames, which is only for showing.
    """

    gaussians: Gaussians
    shares: Floats
    transitions: Floats | None = None
    cepstra: Floats | None = None

    @classmethod
    def from_tensors(
        cls, tensors: Mapping[str, Array], prefix: str, shape: Topology, dimensions: int
    ) -> Self:
        def read(name: str, *sizes: int, positive: bool = False) -> Floats:
            return checked_tensor(tensors, prefix + name, shape.states, *sizes, positive=positive)

        covariances = read("covariances", *[dimensions] * (1 + shape.full))
        return cls(
            Gaussians(read("means", dimensions), covariances),
            read("shares", positive=True),
            read("transitions", shape.states, positive=True) if shape.hmm else None,
            read("cepstra", COEFFICIENTS + 1),
        )

    def tensors(self, prefix: str) -> dict[str, Array]:
        named = vars(self) | {"means": self.gaussians.means, "covariances": self.gaussians.covariances}
        return {prefix + name: value for name, value in named.items() if isinstance(value, np.ndarray)}

    def __len__(self) -> int:
        return len(self.shares)

    def terms(self, frames: Floats) -> Floats:
        return terms(frames, full=self.gaussians.full)

    def posteriors(
        self, expanded: Floats, inverse_temperature: float = 1.0
    ) -> tuple[Floats, Floats, Floats | float]:
        """For one sequence's terms: each state's probability (states, frames), each frame's log-likelihood,
        and the expected number of each transition.

        An `inverse_temperature` under 1 spreads frames over more states.
        """
        densities, peaks = _relative(inverse_temperature * self.gaussians.coefficients @ expanded)
        if self.transitions is None:
            densities *= self.shares[:, None].astype(np.float32)
            totals = densities.sum(axis=0)
            densities /= totals
            return densities, peaks + np.log(totals), 0.0
        emitted = densities.T.astype(np.float64)
        _, forward, scales = _hmmc.forward_scaling(self.shares, self.transitions, emitted)
        backward = _hmmc.backward_scaling(self.shares, self.transitions, emitted, scales)
        moves = forward[:-1].T @ (emitted[1:] * backward[1:]) * self.transitions
        occupancy = np.maximum(forward * backward / scales[:, None], np.exp(_DEEPEST_LOG))
        return occupancy.T.astype(np.float32), peaks - np.log(scales), moves

    def count(self, expanded: Floats) -> SufficientStatistics:
        occupancy, log_likelihoods, moves = self.posteriors(expanded)
        return SufficientStatistics(
            float(log_likelihoods.sum(dtype=float)), (occupancy @ expanded.T).astype(float), moves
        )

    def reestimated(self, counts: SufficientStatistics, prior: "AcousticModel") -> "AcousticModel":
        """The M-step. Each state also gets one frame drawn from `prior`, so none can empty."""
        sums = counts.sums + _PRIOR_FRAMES * prior.gaussians.moments
        size = self.gaussians.means.shape[1]
        gaussians = Gaussians.estimate(sums, size, full=self.gaussians.full)
        estimate = AcousticModel(gaussians, sums[:, 0] / sums[:, 0].sum())
        if prior.transitions is None:
            return estimate
        moves = counts.moves + _PRIOR_FRAMES * prior.transitions
        return replace(estimate, transitions=moves / moves.sum(axis=1, keepdims=True))

    def best_states(self, frames: Floats) -> Ints:
        """An HMM's Viterbi path, or a mixture's likeliest component for each frame."""
        log_densities = (self.gaussians.coefficients @ self.terms(frames)).T.astype(np.float64)
        path: Ints = (
            (log_densities + np.log(self.shares)).argmax(axis=1)
            if self.transitions is None
            else _hmmc.viterbi(self.shares, self.transitions, log_densities)[1]
        )
        return path


class AcousticModelBank:
    """Acoustic models of one shape, scored together."""

    def __init__(self, acoustic_models: Sequence[AcousticModel]) -> None:
        self.acoustic_models = acoustic_models
        self._coefficients = np.stack([acoustic.gaussians.coefficients for acoustic in acoustic_models])
        self._shares = np.stack([acoustic.shares for acoustic in acoustic_models]).astype(np.float32)[:, None]

    def log_likelihoods(self, frames: Floats) -> Floats:
        """(frames, acoustic models): the log-likelihood of each frame, given those before it."""
        count, states, size = self._coefficients.shape
        scores = np.empty((count, len(frames)))
        starts = [acoustic.shares for acoustic in self.acoustic_models]
        for first in range(0, len(frames), BLOCK_FRAMES):
            block = slice(first, first + BLOCK_FRAMES)
            logs = self._coefficients.reshape(-1, size) @ self.acoustic_models[0].terms(frames[block])
            densities, scores[:, block] = _relative(logs.reshape(count, states, -1))
            if self.acoustic_models[0].transitions is None:
                scores[:, block] += np.log((self._shares @ densities)[:, 0])
                continue
            for index, (acoustic, emitted) in enumerate(zip(self.acoustic_models, densities, strict=True)):
                _, forward, scales = _hmmc.forward_scaling(
                    starts[index], acoustic.transitions, emitted.astype(np.float64).T
                )
                scores[index, block] -= np.log(scales)
                starts[index] = forward[-1] @ acoustic.transitions
        return scores.T


def _relative(log_densities: Floats) -> tuple[Floats, Floats]:
    """In place: densities (..., states, frames) over each frame's best, and the log of that best."""
    peaks = log_densities.max(axis=-2)
    log_densities -= peaks[..., None, :]
    np.maximum(log_densities, _DEEPEST_LOG, out=log_densities)
    return np.exp(log_densities, out=log_densities), peaks
