"""Sources of frames: a Gaussian mixture, and an ergodic HMM with one Gaussian a state.

The recursions are hmmlearn's compiled ones. Its estimators are left out: they take seconds to import,
and compute densities one state at a time.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from hmmlearn import _hmmc

from lingoscope.arrays import Array, Floats, Ints
from lingoscope.methods.markov.gaussians import Gaussians, terms

# Densities further below a frame's best than this count as this. It rules out underflow, and the
# subnormal numbers that slow a matrix product a hundredfold.
_DEEPEST_LOG = -60.0
BLOCK_FRAMES = 1024  # terms and densities of this many frames stay in the processor's cache


class Counts(NamedTuple):
    """What an E-step gathers. `sums` is (states, terms); `moves` is (states, states), or 0 for a mixture."""

    log_likelihood: float
    sums: Floats
    moves: Floats | float


@dataclass(frozen=True)
class Source:
    """A mixture or, with `transitions`, an HMM. `shares` is the time spent in each state.

    An HMM starts by its shares too, because an utterance may be cut from anywhere in a recording.
    """

    gaussians: Gaussians
    shares: Floats
    transitions: Floats | None = None

    @classmethod
    def from_tensors(cls, tensors: Mapping[str, Array], prefix: str, dimensions: int) -> Self:
        means, covariances, shares = (tensors[prefix + name] for name in ("means", "covariances", "shares"))
        transitions, count = tensors.get(prefix + "transitions"), len(shares)
        if (
            means.shape != (count, dimensions)
            or covariances.shape not in (means.shape, (*means.shape, dimensions))
            or shares.min() <= 0
            or (transitions is not None and (transitions.shape != (count, count) or transitions.min() <= 0))
        ):
            raise ValueError(f"the parameters of {prefix} do not fit together")
        return cls(Gaussians(means, covariances), shares, transitions)

    def tensors(self, prefix: str) -> dict[str, Array]:
        named = vars(self) | {"means": self.gaussians.means, "covariances": self.gaussians.covariances}
        return {prefix + name: value for name, value in named.items() if isinstance(value, np.ndarray)}

    def __len__(self) -> int:
        return len(self.shares)

    def terms(self, frames: Floats) -> Floats:
        return terms(frames, full=self.gaussians.full)

    def posteriors(self, expanded: Floats) -> tuple[Floats, Floats, Floats | float]:
        """For one sequence's terms: each state's probability (states, frames), each frame's log-likelihood,
        and the expected number of each transition."""
        densities, peaks = _relative(self.gaussians.coefficients @ expanded)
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

    def count(self, expanded: Floats) -> Counts:
        occupancy, log_likelihoods, moves = self.posteriors(expanded)
        return Counts(float(log_likelihoods.sum(dtype=float)), (occupancy @ expanded.T).astype(float), moves)

    def reestimated(self, counts: Counts, prior: "Source", relevance: float) -> "Source":
        """The M-step. Each state also gets `relevance` frames drawn from `prior`, so none can empty."""
        sums = counts.sums + relevance * prior.gaussians.moments
        size = self.gaussians.means.shape[1]
        gaussians = Gaussians.estimate(sums, size, full=self.gaussians.full)
        shares = counts.sums[:, 0] + relevance * len(self) * prior.shares
        estimate = Source(gaussians, shares / shares.sum())
        if prior.transitions is None:
            return estimate
        moves = counts.moves + relevance * prior.transitions
        return replace(estimate, transitions=moves / moves.sum(axis=1, keepdims=True))

    def best_states(self, frames: Floats) -> Ints:
        """An HMM's Viterbi path."""
        log_densities = self.gaussians.coefficients @ self.terms(frames)
        path: Ints = _hmmc.viterbi(self.shares, self.transitions, log_densities.T.astype(np.float64))[1]
        return path


class SourceBank:
    """Sources of one shape, scored together."""

    def __init__(self, sources: Sequence[Source]) -> None:
        self.sources = sources
        self._coefficients = np.stack([source.gaussians.coefficients for source in sources])
        self._shares = np.stack([source.shares for source in sources]).astype(np.float32)[:, None]

    def log_likelihoods(self, frames: Floats) -> Floats:
        """(frames, sources): the log-likelihood of each frame, given those before it."""
        count, states, size = self._coefficients.shape
        scores = np.empty((count, len(frames)))
        starts = [source.shares for source in self.sources]
        for first in range(0, len(frames), BLOCK_FRAMES):
            block = slice(first, first + BLOCK_FRAMES)
            logs = self._coefficients.reshape(-1, size) @ self.sources[0].terms(frames[block])
            densities, scores[:, block] = _relative(logs.reshape(count, states, -1))
            if self.sources[0].transitions is None:
                scores[:, block] += np.log((self._shares @ densities)[:, 0])
                continue
            for index, (source, emitted) in enumerate(zip(self.sources, densities, strict=True)):
                _, forward, scales = _hmmc.forward_scaling(
                    starts[index], source.transitions, emitted.astype(np.float64).T
                )
                scores[index, block] -= np.log(scales)
                starts[index] = forward[-1] @ source.transitions
        return scores.T


def _relative(log_densities: Floats) -> tuple[Floats, Floats]:
    """In place: densities (..., states, frames) over each frame's best, and the log of that best."""
    peaks = log_densities.max(axis=-2)
    log_densities -= peaks[..., None, :]
    np.maximum(log_densities, _DEEPEST_LOG, out=log_densities)
    return np.exp(log_densities, out=log_densities), peaks
