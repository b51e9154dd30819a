"""The fusion back end of models that users taught with model format 1. It has no score for `und`."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from lingoscope.arrays import Floats, Ints, softmax
from lingoscope.methods.neural.embedding import Embeddings
from lingoscope.methods.neural.heads import LONGEST_FITTED_SECONDS, TYPICAL_SECONDS, Centroids


@dataclass(frozen=True)
class NetworkFusion:
    """A network with one hidden layer, shared by all labels, turns a label's features into its logit.

    `answers` is how often Whisper gives each answer to anything, and `mistaken_for` (labels, Whisper's
    languages) its mean answer to each label. `scarce` marks labels heard in few recordings.
    """

    direct: Floats
    inner: Floats
    outer: Floats
    answers: Floats
    mistaken_for: Floats
    scarce: Floats
    commonness: Floats

    def logits(self, points: Floats, embeddings: Embeddings, centroids: Centroids) -> Floats:
        cosines = points @ centroids.centres.T
        whisper, known = softmax(embeddings.logits), centroids.columns >= 0
        own = whisper[:, centroids.columns] * known
        recognised = self.mistaken_for[np.arange(len(known)), centroids.columns] * known
        length = np.log(embeddings.seconds.clip(0.3, LONGEST_FITTED_SECONDS) / TYPICAL_SECONDS)[:, None]
        each = np.broadcast_arrays(
            4 * cosines,
            2 * cosines * length,
            2 * own,
            np.log(own + 1e-4) / 3 + 2,
            np.log(whisper @ (self.mistaken_for / self.answers).T + 1e-4) / 2 + 2,
            2 * recognised,
            ~known,
            self.scarce,
            ~centroids.centres.any(axis=1),
            length,
            np.float32(1),
            self.commonness / 2,
        )
        features = np.stack(each, axis=-1, dtype=np.float32)
        logits: Floats = features @ self.direct + np.tanh(features @ self.inner) @ self.outer
        return logits

    def taught(self, shares: Floats, answers: Floats, first_heard: Ints) -> Self:
        """With Whisper's mean `answers` to new speech, which has the weight `shares` (labels, 1)."""
        added = (0, len(shares) - len(self.scarce))
        return replace(
            self,
            mistaken_for=(1 - shares) * np.pad(self.mistaken_for, (added, (0, 0))) + shares * answers,
            scarce=np.where(first_heard, np.float32(1), np.pad(self.scarce, added)),
            commonness=np.pad(self.commonness, added),
        )
