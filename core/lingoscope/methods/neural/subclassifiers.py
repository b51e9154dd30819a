"""Fitting the linear classifiers that tell a user's labels apart."""

from typing import Any

import numpy as np

from lingoscope.arrays import Floats, Ints, log_softmax
from lingoscope.methods.neural.discriminant import directions, group_means, scatter, variances
from lingoscope.methods.neural.embedding import Embeddings
from lingoscope.methods.neural.embedding_set import FOLDS, EmbeddingSet
from lingoscope.methods.neural.heads import Projection, SubClassifier, length_factor
from lingoscope.methods.neural.stage import Head
from lingoscope.progress import Monitor

# Where the two discriminants' weights start: the one in the built-in projection, and the one on all features.
_USUAL_WEIGHTS = {"language": (0.15, 0.005), "other": (0.01, 0.02)}
_DIALECT_LOGIT = 0.6  # about 65%, so that a dialect taught alone is named but not `ok`


def fit_subclassifier(
    taught: EmbeddingSet, projection: Projection | None, seed: int, monitor: Monitor
) -> tuple[SubClassifier, dict[str, Any]]:
    """Two linear discriminants, weighted by how they do on held-out speakers.

    One works in the built-in projection, which ignores microphones and needs few clips. The other works on
    all features, and so can hear what that leaves out, such as an accent or a voice.
    """
    embeddings, labels, count = taught.embeddings, taught.labels, len(taught.names)
    scores, held_out = np.zeros((2, len(labels), count), np.float32), np.zeros(len(labels), bool)
    for number, held in enumerate(taught.folds(seed)):
        monitor.report(number / (FOLDS + 1), "Checking on held-out clips")
        weights, biases = _discriminants(embeddings[~held], labels[~held], count, projection, monitor)
        scores[:, held] = (embeddings.features[held] @ weights + biases[:, None]) * length_factor(
            embeddings[held]
        )
        held_out |= held
    monitor.report(FOLDS / (FOLDS + 1), "Fitting the head")
    mix = np.array(
        _USUAL_WEIGHTS["language" if taught.target == "language" and projection else "other"], np.float32
    )
    voices = np.bincount([label for label, _ in {(e.label, e.group) for e in taught.examples}])
    # Other recordings of a language's only voice are easy, and would teach trust in the voice.
    if held_out.any() and (taught.target != "language" or voices.min() > 1):
        mix = _fit_mix(scores[:, held_out], labels[held_out], mix, len(np.unique(taught.owners[held_out])))
    weights, biases = _discriminants(embeddings, labels, count, projection, monitor)
    fitted = SubClassifier(np.arange(count), np.tensordot(mix, weights, 1), mix @ biases)
    return fitted, taught.held_out_details(np.tensordot(mix, scores, 1), held_out, labels)


def _fit_mix(scores: Floats, truth: Ints, usual: Floats, clips: int) -> Floats:
    """Positive weights for `scores` (discriminants, rows, labels). Few clips leave them near `usual`."""
    from scipy.optimize import minimize

    def loss(change: Floats) -> float:
        logs = log_softmax(np.tensordot(usual * np.exp(change), scores, 1))
        return float(-logs[np.arange(len(truth)), truth].mean() + change @ change / clips)

    mix: Floats = (usual * np.exp(minimize(loss, np.zeros(len(usual)), method="L-BFGS-B").x)).astype(
        np.float32
    )
    return mix


def _discriminants(
    embeddings: Embeddings, labels: Ints, count: int, projection: Projection | None, monitor: Monitor
) -> tuple[Floats, Floats]:
    """Weights (2, features, labels) and biases (2, labels)."""
    means = group_means(embeddings.features, labels, embeddings.seconds, count)
    centre = means.mean(axis=0)
    within = scatter(embeddings.features - means[labels], embeddings.seconds)
    monitor.check()
    general = directions(means - centre, within, (0.2 + 200 / len(labels)) * variances(embeddings.features))
    matrix = projection.projection if projection else np.zeros((len(centre), 0), np.float32)
    weights = np.stack([matrix @ ((means - centre) @ matrix).T, general])
    return weights, -np.einsum("lf,efl->el", (means + centre) / 2, weights)


def fit_dialects(
    head: Head, language: int, dialects: list[int], taught: Embeddings, truth: Ints, owners: Ints
) -> SubClassifier:
    """Tells `dialects` from their `language`, of which the user gave no clips.

    Nothing then shows whether the dialect or its microphone was learnt. So a dialect leads only where speech
    is as much like it as most of its own held-out clips are, and even there by little.
    """
    parent, matrix = head.centroids.centres[language], head.projection.projection
    weights, biases = [np.zeros(len(matrix), np.float32)], [0.0]
    for dialect in dialects:
        points, clips = head.projection.apply(taught.features[truth == dialect]), owners[truth == dialect]
        points -= np.outer(points @ parent, parent)
        direction = points.mean(axis=0)
        others = [points[clips != clip] for clip in clips]
        if all(map(len, others)):
            own = [point @ rest.mean(axis=0) for point, rest in zip(points, others, strict=True)]
            low, high = np.percentile(own, [20, 95])
        else:
            low, high = direction @ direction * np.array([0.3, 1])
        slope = _DIALECT_LOGIT / max(high - low, 0.1 * abs(high), 1e-6)
        weights.append(slope * matrix @ direction)
        biases.append(-slope * low - head.projection.origin @ weights[-1])
    return SubClassifier(np.array([language, *dialects]), np.array(weights, "f4").T, np.array(biases, "f4"))
