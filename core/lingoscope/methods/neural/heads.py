"""From embeddings to calibrated logits. Every field of a head is a tensor of the model file."""

from dataclasses import dataclass, replace

import numpy as np

from lingoscope.arrays import Floats, Ints, log_softmax
from lingoscope.methods.neural.embedding import Embeddings

TYPICAL_SECONDS = 3.0
_LONGEST_FITTED_SECONDS = 9.0


@dataclass(frozen=True)
class Languages:
    """What a head knows of each label.

    `centres` (labels, dimensions) are unit vectors, or zero for a language known to Whisper alone.
    `columns` are the labels' places among Whisper's logits, or -1. `mistaken_for` (labels, Whisper's
    languages) is Whisper's mean answer to each label. `scarce` marks labels heard in few recordings.
    `commonness` in the world is a cue for the arbiter, while `priors` are added to its logits.
    """

    centres: Floats
    columns: Ints
    mistaken_for: Floats
    scarce: Floats
    commonness: Floats
    priors: Floats


@dataclass(frozen=True)
class Space:
    """Where languages lie far apart, and voices and channels matter little.

    `spare` (features, directions), in 8 bits with a `spare_scale` for each row, holds directions in which
    the languages so far do not differ. A new language takes its own dimension from them.
    """

    origin: Floats
    projection: Floats
    spare: Ints
    spare_scale: Floats

    def place(self, features: Floats) -> Floats:
        return (features - self.origin) @ self.projection

    def widened(self, means: Floats) -> "Space":
        """With the further dimensions in which `means` (labels, features) lie."""
        spare = self.spare.astype(np.float32) * self.spare_scale
        basis = np.linalg.qr(((means - self.origin) @ spare).T)[0]
        return replace(self, projection=np.hstack([self.projection, spare @ basis]))


@dataclass(frozen=True)
class Arbiter:
    """A tiny network, shared by all labels, that turns one label's cues into its logit.

    It learns how far to trust Whisper and how far the centres. `answers` (Whisper's languages,) is how
    often Whisper gives each answer to anything.
    """

    direct: Floats
    inner: Floats
    outer: Floats
    answers: Floats

    def logits(self, cues: Floats) -> Floats:
        logits: Floats = cues @ self.direct + np.tanh(cues @ self.inner) @ self.outer
        return logits


@dataclass(frozen=True)
class Head:
    """Corrects Whisper's own opinion by where the speech lies among the languages' centres."""

    space: Space
    languages: Languages
    arbiter: Arbiter

    def logits(self, heard: Embeddings) -> Floats:
        found = cues(heard, self.space, self.languages, self.arbiter.answers)
        return self.arbiter.logits(found) + self.languages.priors


@dataclass(frozen=True)
class Split:
    """A linear classifier that shares the probability of some `labels` out among them."""

    labels: Ints
    weights: Floats
    biases: Floats

    def applied(self, logits: Floats, heard: Embeddings) -> Floats:
        own = (heard.features @ self.weights + self.biases) * length_factor(heard)
        shared = logits.copy()
        together = np.logaddexp.reduce(logits[:, self.labels], axis=1, keepdims=True)
        shared[:, self.labels] = together + log_softmax(own)
        return shared


def length_factor(heard: Embeddings) -> Floats:
    """(rows, 1): how much more a linear score counts for being from longer speech."""
    return np.sqrt(np.minimum(heard.seconds, _LONGEST_FITTED_SECONDS) / TYPICAL_SECONDS)[:, None]


def unit(vectors: Floats) -> Floats:
    scaled: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)
    return scaled


def cues(heard: Embeddings, space: Space, languages: Languages, answers: Floats) -> Floats:
    """(rows, labels, cues), each scaled to about one. No label's cues depend on the other labels."""
    cosine = unit(space.place(heard.features)) @ languages.centres.T
    whisper, known = np.exp(log_softmax(heard.logits)), languages.columns >= 0
    own = whisper[:, languages.columns] * known
    recognised = languages.mistaken_for[np.arange(len(known)), languages.columns] * known
    length = np.log(heard.seconds.clip(0.3, _LONGEST_FITTED_SECONDS) / TYPICAL_SECONDS)[:, None]
    found = np.broadcast_arrays(
        4 * cosine,
        2 * cosine * length,
        2 * own,
        np.log(own + 1e-4) / 3 + 2,
        np.log(whisper @ (languages.mistaken_for / answers).T + 1e-4) / 2 + 2,
        2 * recognised,
        ~known,
        languages.scarce,
        ~languages.centres.any(axis=1),
        length,
        np.float32(1),
        languages.commonness / 2,
    )
    return np.stack(found, axis=-1, dtype=np.float32)
