"""Shrinkage LDA, which also counts what differs between a language's corpora as noise."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import cho_factor, cho_solve, eigh

from lingoscope.methods.neural.discriminant import group_means, scatter, variances
from lingoscope.methods.neural.heads import Centroids, Projection, unit, whisper_columns
from recipes.heads.dataset import Dataset

SPARE_DIRECTIONS = 640


@dataclass(frozen=True)
class Statistics:
    labels: tuple[str, ...]
    means: np.ndarray
    heard: np.ndarray
    noise: np.ndarray
    variances: np.ndarray

    @classmethod
    def of(cls, data: Dataset, labels: tuple[str, ...]) -> "Statistics":
        """A speaker, and a corpus, count as the square root of how much they have."""
        features, truth, seconds = data.embeddings.features, data.truth(labels), data.embeddings.seconds
        speakers = np.unique(data.speakers, return_inverse=True)[1]
        weights = seconds / np.sqrt(np.bincount(speakers, seconds))[speakers]
        sources = np.unique(data.sources, return_inverse=True)[1]
        _, first, groups = np.unique(truth * (sources.max() + 1) + sources, True, True)
        by_corpus, sizes = (
            group_means(features, groups, weights, len(first)),
            np.sqrt(np.bincount(groups, weights)),
        )
        means = group_means(by_corpus, truth[first], sizes, len(labels))
        noise = scatter(features - by_corpus[groups], weights)
        if (several := np.bincount(truth[first])[truth[first]] > 1).any():
            noise += 2 * scatter((by_corpus - means[truth[first]])[several], sizes[several])
        return cls(labels, means, np.isin(np.arange(len(labels)), truth), noise, variances(features))

    def lda(self, shrinkage: float, *, spare: bool = False) -> tuple[Projection, Centroids]:
        origin = self.means[self.heard].mean(axis=0)
        offsets, noise = self.means[self.heard] - origin, self.noise + np.diag(shrinkage * self.variances)
        found = cho_solve(cho_factor(noise), offsets.T)
        values, vectors = eigh(offsets @ found)
        matrix = found @ (vectors[:, 1:] / np.sqrt(values[1:]))
        extra = _spare(noise, matrix, self.variances) if spare else 0 * matrix
        scale = np.maximum(np.abs(extra).max(axis=1, keepdims=True), 1e-12) / 127
        projection = Projection(origin, matrix, np.round(extra / scale).astype(np.int8), scale)
        centres = unit(projection.apply(self.means)) * self.heard[:, None]
        return projection, Centroids(
            centres, whisper_columns(self.labels), np.zeros(len(centres), np.float32)
        )


def _spare(noise: np.ndarray, matrix: np.ndarray, variance: np.ndarray) -> np.ndarray:
    """The main directions of `noise`, whitened, with all that `matrix` shows taken out of them."""
    spread = np.sqrt(variance)[:, None]
    largest = (len(noise) - SPARE_DIRECTIONS, len(noise) - 1)
    values, vectors = eigh(noise / spread / spread.T, subset_by_index=largest)
    main = vectors / spread / np.sqrt(values)
    main -= matrix @ (matrix.T @ noise @ main)
    values, vectors = eigh(main.T @ noise @ main)
    return main @ (vectors[:, values > 0.02] / np.sqrt(values[values > 0.02]))
