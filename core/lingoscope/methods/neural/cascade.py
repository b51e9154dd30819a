"""Scoring speech with one stage, or with a small one that asks a larger one when it is in doubt."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from lingoscope.arrays import Array, Floats, log_softmax
from lingoscope.methods.neural.embedding import Embeddings
from lingoscope.methods.neural.encoders import ENCODERS, WHISPER_LANGUAGES
from lingoscope.methods.neural.heads import LinearFusion
from lingoscope.methods.neural.stage import Stage

_FORMAT_1_GROWTH = 0.35


@dataclass(frozen=True)
class Cascade:
    """Below `sure` the second stage is asked too, and the stages' scores are added with `blend`.

    The stages score `label_count` labels. Their logits grow with a piece's seconds to the power `growth`.
    """

    stages: tuple[Stage, ...]
    label_count: int
    growth: float
    sure: float = 0.0
    blend: Floats = field(default_factory=lambda: np.array([0, 1], np.float32))

    @property
    def scores_unknown(self) -> bool:
        head = self.stages[0].head
        return head is not None and isinstance(head.fusion, LinearFusion)

    def log_probabilities(self, embeddings: Sequence[Embeddings]) -> Floats:
        """(rows, labels) from the first stage's embeddings, or from those of both."""
        even = np.zeros((len(embeddings[0].rows), self.label_count), np.float32)
        first = self.stages[0].log_probabilities(embeddings[0], even)
        if len(embeddings) == 1:
            return first
        second = self.stages[1].log_probabilities(embeddings[1].answered_by(embeddings[0]), first)
        return log_softmax(self.blend[0] * first + self.blend[1] * second)

    def scores(self, embeddings: Sequence[Embeddings]) -> Floats:
        """(rows, labels): scores for each second, so that pieces of any length can be averaged."""
        growth = embeddings[0].seconds[:, None] ** self.growth
        return (self.log_probabilities(embeddings) / growth).astype(np.float32)

    def tensors(self) -> dict[str, Array]:
        own = {"growth": np.array(self.growth), "sure": np.array(self.sure), "blend": self.blend}
        return own | {name: tensor for stage in self.stages for name, tensor in stage.tensors().items()}

    @classmethod
    def from_tensors(cls, encoders: Sequence[str], label_count: int, tensors: Mapping[str, Array]) -> Self:
        """Raises `KeyError`, `ValueError` or `IndexError` if the tensors do not make a cascade."""
        stages = tuple(Stage.from_tensors(name, tensors) for name in encoders)
        second = (float(tensors["sure"]), tensors["blend"].reshape(2)) if len(stages) > 1 else ()
        cascade = cls(stages, label_count, float(tensors.get("growth", _FORMAT_1_GROWTH)), *second)
        widths = (ENCODERS[name].feature_count + len(WHISPER_LANGUAGES) + 1 for name in encoders)
        trial = cascade.scores([Embeddings(np.ones((1, width), np.float32)) for width in widths])
        if trial.shape[1] != label_count + cascade.scores_unknown:
            raise ValueError(f"{trial.shape[1]} scores for {label_count} labels")
        return cascade
