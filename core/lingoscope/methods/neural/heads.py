"""From embeddings to calibrated logits. Every field here is a tensor of the model file."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from lingoscope.arrays import Floats, Ints, log_softmax, softmax
from lingoscope.languages import base_language
from lingoscope.methods.neural.embedding import Embeddings
from lingoscope.methods.neural.encoders import WHISPER_LANGUAGES

TYPICAL_SECONDS = 3.0
LONGEST_FITTED_SECONDS = 9.0


@dataclass(frozen=True)
class Projection:
    """An LDA projection, in which languages lie far apart and voices and channels matter little.

    `spare` (features, directions), in 8 bits with a `spare_scale` for each row, holds directions in which
    the languages so far do not differ. A new language takes its own dimension from them.
    """

    origin: Floats
    projection: Floats
    spare: Ints
    spare_scale: Floats

    def apply(self, features: Floats) -> Floats:
        return (features - self.origin) @ self.projection

    def widened(self, means: Floats) -> "Projection":
        """With the further dimensions in which `means` (labels, features) lie."""
        spare = self.spare.astype(np.float32) * self.spare_scale
        basis = np.linalg.qr(((means - self.origin) @ spare).T)[0]
        return replace(self, projection=np.hstack([self.projection, spare @ basis]))


@dataclass(frozen=True)
class Centroids:
    """`centres` (labels, dimensions) are about unit vectors, or zero for a language known to Whisper alone.

    `columns` are the labels' places among Whisper's logits, or -1. Only taught labels have `priors`.
    """

    centres: Floats
    columns: Ints
    priors: Floats


@dataclass(frozen=True)
class LinearFusion:
    """Logistic-regression fusion of the centroids with Whisper's own answer, the same for all languages.

    Whisper's probabilities get a `floor`, since it is often sure and wrong about small languages.
    `distortions` are centroids of speech at the wrong speed, which counts as no known language.
    """

    weights: Floats
    floor: Floats
    growth: Floats
    distortions: Floats

    def logits(self, points: Floats, embeddings: Embeddings, centroids: Centroids) -> Floats:
        """(rows, labels + 1) from unit vectors in the projection. The last is for `und`."""
        cosines = points @ centroids.centres.T
        scores = fusion_features(cosines, embeddings, centroids, float(self.floor)) @ self.weights
        for cosine in self.distortions @ points[:, : self.distortions.shape[1]].T:
            scores[:, -1] = np.maximum(scores[:, -1], self.weights[:2] @ _cosine_features(cosine))
        logits: Floats = scores * embeddings.seconds[:, None] ** self.growth
        return logits

    def taught(self, shares: Floats, answers: Floats, first_heard: Ints) -> Self:
        return self


def fusion_features(cosines: Floats, embeddings: Embeddings, centroids: Centroids, floor: float) -> Floats:
    """(rows, labels + 1, features). The last two features are the unknown language's, and only its."""
    known, absent = centroids.columns >= 0, ~centroids.centres.any(axis=1)
    whisper = np.log1p(softmax(embeddings.logits)[:, centroids.columns] * known / floor)
    features = np.zeros((len(cosines), len(known) + 1, 8), np.float32)
    own = (*_cosine_features(cosines), whisper, ~known, absent, whisper * absent)
    for number, feature in enumerate(own):
        features[:, :-1, number] = feature
    features[:, -1, -2] = 1
    features[:, -1, -1] = np.log(embeddings.seconds.clip(1, LONGEST_FITTED_SECONDS) / TYPICAL_SECONDS)
    return features


def _cosine_features(cosines: Floats) -> Floats:
    return np.stack([10 * cosines, 10 * cosines * np.abs(cosines)])


@dataclass(frozen=True)
class SubClassifier:
    """A linear classifier that shares the probability of some `labels` out among them."""

    labels: Ints
    weights: Floats
    biases: Floats

    def applied(self, logits: Floats, embeddings: Embeddings) -> Floats:
        own = (embeddings.features @ self.weights + self.biases) * length_factor(embeddings)
        shared = logits.copy()
        together = np.logaddexp.reduce(logits[:, self.labels], axis=1, keepdims=True)
        shared[:, self.labels] = together + log_softmax(own)
        return shared


def length_factor(embeddings: Embeddings) -> Floats:
    """(rows, 1): how much more a linear score counts for being from longer speech."""
    return np.sqrt(np.minimum(embeddings.seconds, LONGEST_FITTED_SECONDS) / TYPICAL_SECONDS)[:, None]


def unit(vectors: Floats) -> Floats:
    scaled: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)
    return scaled


def whisper_columns(labels: tuple[str, ...]) -> Ints:
    """Each label's place among Whisper's logits, or -1. A dialect such as `en-GB` has its language's."""
    places = {language: place for place, language in enumerate(WHISPER_LANGUAGES)}
    return np.array([places.get(base_language(label), -1) for label in labels])
