"""Training an acoustic model by expectation-maximisation, which for an HMM is Baum-Welch."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

import numpy as np

from lingoscope.arrays import Floats
from lingoscope.k_means import k_means
from lingoscope.methods.markov.acoustic_model import (
    BLOCK_FRAMES,
    AcousticModel,
    SufficientStatistics,
    Topology,
)
from lingoscope.methods.markov.gaussians import Gaussians, terms
from lingoscope.progress import Monitor

_CLUSTERED_FRAMES_PER_STATE = 100
_CLUSTERING_ROUNDS = 8
_FIRST_STAYING = 0.8


def blocks(utterances: Sequence[Floats]) -> list[Floats]:
    """Utterances end to end, cut into the sequences that are quickest to train on."""
    frames = np.concatenate(utterances)
    return np.array_split(frames, len(frames) // BLOCK_FRAMES + 1)


def initial_model(sequences: Sequence[Floats], shape: Topology, seed: int) -> AcousticModel:
    """An acoustic model to start from: k-means on a sample of the frames."""
    states, full, hmm = shape
    frames, random = np.concatenate(sequences), np.random.default_rng(seed)
    sample = frames[random.integers(len(frames), size=states * _CLUSTERED_FRAMES_PER_STATE)]
    _, members = k_means(sample, sample[:states], _CLUSTERING_ROUNDS)
    sums = (members @ terms(sample, full=full).T).astype(float)
    shares = sums[:, 0] / sums[:, 0].sum()
    acoustic = AcousticModel(Gaussians.estimate(sums, frames.shape[1], full=full), shares)
    if not hmm:
        return acoustic
    return replace(acoustic, transitions=_FIRST_STAYING * np.eye(states) + (1 - _FIRST_STAYING) * shares)


def expectation_step(
    acoustic: AcousticModel, sequences: Iterable[Floats], monitor: Monitor
) -> SufficientStatistics:
    """The E-step."""
    total = SufficientStatistics(0.0, np.zeros(acoustic.gaussians.moments.shape), 0.0)
    for frames in sequences:
        monitor.check()
        counts = acoustic.count(acoustic.terms(frames))
        total = SufficientStatistics._make(mine + new for mine, new in zip(total, counts, strict=True))
    return total


def baum_welch(
    start: AcousticModel,
    sequences: Sequence[Floats],
    iterations: int,
    monitor: Monitor,
    on_iteration: Callable[[int, float], None] | None = None,
) -> AcousticModel:
    """`start`, re-estimated. `on_iteration` gets each iteration's number and log-likelihood per frame."""
    acoustic, frames = start, sum(map(len, sequences))
    for iteration in range(1, iterations + 1):
        counts = expectation_step(acoustic, sequences, monitor)
        acoustic = acoustic.reestimated(counts, start)
        if on_iteration:
            on_iteration(iteration, counts.log_likelihood / frames)
    return acoustic
