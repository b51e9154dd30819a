"""Agglomerative clustering of voice embeddings, with a Viterbi resegmentation after every merge."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lingoscope.arrays import Floats, Ints
from lingoscope.decision.timeline import best_path
from lingoscope.k_means import k_means
from lingoscope.progress import Monitor

FIRST_CLUSTERS = 16
_CELLS_PER_FIRST_CLUSTER = 10
_SMOOTHED_CELLS = 7
_PAUSE_WEIGHT = 0.2  # a pause says little about the voice
_PAUSE_SWITCH_SHARE = 0.1


@dataclass(frozen=True)
class ClusteringSettings:
    """Costs and distances are in units of the squared distance between two cells of one voice.

    A cluster's size stops counting towards the order of merges at about `full_share` of the speech, or
    else a main speaker would be split before a quiet one is found. Merging stops at the `threshold`, for
    which a recording counts as at most `full_cells` long, or else longer ones would seem to hold more people.
    """

    switch_cost: float
    full_share: float
    full_cells: float
    threshold: float


class VoiceCells(NamedTuple):
    """`vectors` (cells, dimensions), and how deep in a pause, 0 to 1, each cell's middle and start lie."""

    vectors: Floats
    pause: Floats
    pause_before: Floats


class Partition(NamedTuple):
    """A cluster for each of `cells`, and what the next merge would add to their squared errors."""

    labels: Ints
    cells: int
    loss: float = np.inf

    def separation(self, full_cells: float) -> float:
        """How surely the two clusters that would merge next are different people."""
        return self.loss * min(full_cells / self.cells, 1)


def cluster(cells: VoiceCells, count: int | None, settings: ClusteringSettings, monitor: Monitor) -> Ints:
    """A speaker for each cell: `count` of them if there is enough speech, or for None as many as differ."""
    for partition in partitions(cells, count or 1, settings):
        monitor.check()
        if count is None and partition.separation(settings.full_cells) > settings.threshold:
            break
    return partition.labels


def partitions(cells: VoiceCells, fewest: int, settings: ClusteringSettings) -> Iterator[Partition]:
    """From many clusters down to `fewest`."""
    vectors = cells.vectors - cells.vectors.mean(axis=0)
    weights = (1 - (1 - _PAUSE_WEIGHT) * cells.pause).astype(np.float32)
    costs = settings.switch_cost * (1 - (1 - _PAUSE_SWITCH_SHARE) * cells.pause_before)
    labels = _first_clusters(vectors * weights[:, None], fewest)
    while True:
        centroids, _, labels = _centroids(vectors, weights, labels)
        scores = (vectors @ centroids.T - np.square(centroids).sum(axis=1) / 2) * weights[:, None]
        path = best_path(scores, costs)
        if len(np.unique(path)) >= min(fewest, len(centroids)):
            labels = path
        centroids, sizes, labels = _centroids(vectors, weights, labels)
        if len(sizes) <= fewest:
            yield Partition(labels, len(labels))
            return
        distances = np.square(centroids[:, None] - centroids).sum(axis=2)
        inverse_shares = sizes.sum() / sizes + 1 / settings.full_share
        order = distances / (inverse_shares[:, None] + inverse_shares)
        np.fill_diagonal(order, np.inf)
        kept, merged = divmod(int(order.argmin()), len(sizes))
        yield Partition(labels, len(labels), distances[kept, merged] / (1 / sizes[kept] + 1 / sizes[merged]))
        labels = np.where(labels == merged, kept, labels)


def _first_clusters(vectors: Floats, fewest: int) -> Ints:
    count = max(min(max(FIRST_CLUSTERS, 2 * fewest), len(vectors) // _CELLS_PER_FIRST_CLUSTER), fewest)
    padded = np.pad(vectors, ((_SMOOTHED_CELLS // 2,), (0,)), "edge")
    smoothed = np.lib.stride_tricks.sliding_window_view(padded, _SMOOTHED_CELLS, axis=0).sum(axis=2)
    smoothed /= np.linalg.norm(smoothed, axis=1, keepdims=True) + 1e-9
    spread = np.linspace(0, len(vectors) - 1, count + 2)[1:-1].astype(int)
    labels: Ints = k_means(smoothed, smoothed[spread], rounds=10)[1].argmax(axis=0)
    return labels


def _centroids(vectors: Floats, weights: Floats, labels: Ints) -> tuple[Floats, Floats, Ints]:
    """The clusters' weighted means and sizes, and the labels renumbered to match them."""
    kinds, labels = np.unique(labels, return_inverse=True)
    members = (labels == np.arange(len(kinds))[:, None]) * weights
    sizes = members.sum(axis=1)
    return members @ vectors / sizes[:, None], sizes, labels
