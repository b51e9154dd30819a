"""The embeddings of a user's clips, as recorded and augmented."""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from lingoscope.arrays import Array, Floats, Ints
from lingoscope.audio.utterance import Utterance
from lingoscope.methods.model_file import ModelInfo
from lingoscope.methods.neural.augmentation import augmented
from lingoscope.methods.neural.discriminant import group_means
from lingoscope.methods.neural.embedding import Embeddings, embedding
from lingoscope.methods.neural.encoders import ENCODERS
from lingoscope.methods.neural.phrases import LONGEST_PHRASE_SECONDS
from lingoscope.methods.training_set import Example, FrontEnd, TrainingSet, fold_numbers
from lingoscope.progress import Monitor

FOLDS = 4


@dataclass(frozen=True)
class EmbeddingSet:
    """Each row has the number of its example among the `owners`, and is `original` or augmented."""

    names: tuple[str, ...]
    target: str
    examples: list[Example]
    embeddings: Embeddings
    owners: Ints
    original: Array

    @classmethod
    def of(cls, data: TrainingSet, encoder: str, info: ModelInfo, monitor: Monitor) -> "EmbeddingSet":
        """Every encoder gets the same rows."""
        # Augmentation changes the voice, which is the very thing to learn when the labels are not languages.
        copies = info.settings["disguises"] if info.target == "language" else 0

        def embedded(utterance: Utterance) -> Floats:
            random, rows = np.random.default_rng(zlib.crc32(utterance.samples.tobytes())), []
            for copy in range(copies + 1):
                monitor.check()
                samples = augmented(utterance.samples, random) if copy else utterance.samples
                rows.append(embedding(encoder, samples).rows)
            return np.vstack(rows)

        key = f"{ENCODERS[encoder].embedding}, {copies} augmented copies"
        found = data.features(FrontEnd(key, embedded, LONGEST_PHRASE_SECONDS), monitor)
        rows = np.vstack([array for clip in found for array in clip.arrays])
        owners = np.repeat(np.arange(len(found)), [sum(map(len, clip.arrays)) for clip in found])
        original = np.arange(len(rows)) % (copies + 1) == 0
        return cls(
            data.labels, info.target, [clip.example for clip in found], Embeddings(rows), owners, original
        )

    @property
    def labels(self) -> Ints:
        return np.array([example.label for example in self.examples])[self.owners]

    def places(self, labels: tuple[str, ...]) -> Ints:
        """Each row's label, numbered as in `labels`."""
        return np.array([labels.index(name) for name in self.names])[self.labels]

    def only(self, names: tuple[str, ...]) -> "EmbeddingSet":
        """The rows of some labels, numbered afresh."""
        kept = [n for n, example in enumerate(self.examples) if self.names[example.label] in names]
        examples = [
            replace(e, label=names.index(self.names[e.label])) for e in map(self.examples.__getitem__, kept)
        ]
        rows = np.isin(self.owners, kept)
        owners = np.searchsorted(kept, self.owners[rows])
        return EmbeddingSet(names, self.target, examples, self.embeddings[rows], owners, self.original[rows])

    def folds(self, seed: int) -> Iterator[Array]:
        """Masks of rows to hold out. Every label is among the other rows."""
        numbers, labels = np.array(fold_numbers(self.examples, FOLDS, seed))[self.owners], self.labels
        for held in (numbers == fold for fold in range(FOLDS)):
            if held.any() and len(np.unique(labels[~held])) == len(self.names):
                yield held

    def held_out_details(self, scores: Floats, held: Array, truth: Ints) -> dict[str, Any]:
        """The accuracy of held-out `scores` (rows, labels), over whole clips as they were recorded."""
        rows = held & self.original
        if not rows.any():
            return {}
        clips, first, numbers = np.unique(self.owners[rows], return_index=True, return_inverse=True)
        means = group_means(scores[rows], numbers, self.embeddings.seconds[rows], len(clips))
        accuracy = float(np.mean(means.argmax(axis=1) == truth[rows][first]))
        return {"held_out_accuracy": accuracy, "held_out_clips": len(clips)}
