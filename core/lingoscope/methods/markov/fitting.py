"""Training a source by expectation and maximisation, which for an HMM is Baum and Welch's algorithm."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

import numpy as np

from lingoscope.arrays import Floats
from lingoscope.k_means import k_means
from lingoscope.methods.markov.gaussians import Gaussians, terms
from lingoscope.methods.markov.sources import BLOCK_FRAMES, Counts, Shape, Source
from lingoscope.progress import Monitor

_CLUSTERED_FRAMES_PER_STATE = 100
_CLUSTERING_ROUNDS = 8
_FIRST_STAYING = 0.8


def blocks(utterances: Sequence[Floats]) -> list[Floats]:
    """Utterances end to end, cut into the sequences that are quickest to train on."""
    frames = np.concatenate(utterances)
    return np.array_split(frames, len(frames) // BLOCK_FRAMES + 1)


def clustered(sequences: Sequence[Floats], shape: Shape, seed: int) -> Source:
    """A source to start from: k-means on a sample of the frames."""
    states, full, hmm = shape
    frames, random = np.concatenate(sequences), np.random.default_rng(seed)
    sample = frames[random.integers(len(frames), size=states * _CLUSTERED_FRAMES_PER_STATE)]
    _, members = k_means(sample, sample[:states], _CLUSTERING_ROUNDS)
    sums = (members @ terms(sample, full=full).T).astype(float)
    shares = sums[:, 0] / sums[:, 0].sum()
    source = Source(Gaussians.estimate(sums, frames.shape[1], full=full), shares)
    if not hmm:
        return source
    return replace(source, transitions=_FIRST_STAYING * np.eye(states) + (1 - _FIRST_STAYING) * shares)


def gathered(source: Source, sequences: Iterable[Floats], monitor: Monitor) -> Counts:
    """The E-step."""
    total = Counts(0.0, np.zeros(source.gaussians.moments.shape), 0.0)
    for frames in sequences:
        monitor.check()
        counts = source.count(source.terms(frames))
        total = Counts._make(mine + new for mine, new in zip(total, counts, strict=True))
    return total


def fitted(
    start: Source,
    sequences: Sequence[Floats],
    iterations: int,
    monitor: Monitor,
    on_iteration: Callable[[int, float], None] | None = None,
) -> Source:
    """`start`, re-estimated. `on_iteration` gets each iteration's number and log-likelihood per frame."""
    source, frames = start, sum(map(len, sequences))
    for iteration in range(1, iterations + 1):
        counts = gathered(source, sequences, monitor)
        source = source.reestimated(counts, start)
        if on_iteration:
            on_iteration(iteration, counts.log_likelihood / frames)
    return source
