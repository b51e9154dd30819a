"""One encoder with all that has been fitted on it, and its tensors in a model file."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from itertools import count, takewhile
from typing import Any, Self

import numpy as np

from lingoscope.arrays import Array, Floats, log_softmax
from lingoscope.methods.neural.embedding import Embeddings
from lingoscope.methods.neural.encoders import ENCODERS, WHISPER_LANGUAGES
from lingoscope.methods.neural.heads import Arbiter, Head, Languages, Space, Split

_HEAD_PARTS = {"space": Space, "languages": Languages, "arbiter": Arbiter}


@dataclass(frozen=True)
class Stage:
    """A built-in model has a `head`, a model trained afresh has one split, and an extension has both."""

    encoder: str
    label_count: int
    head: Head | None
    splits: tuple[Split, ...] = ()

    def log_probabilities(self, heard: Embeddings) -> Floats:
        """(rows, labels)."""
        logits: Floats = np.zeros((len(heard.rows), self.label_count), np.float32)
        if self.head:
            logits = logits + self.head.logits(heard)
        for split in self.splits:
            logits = split.applied(logits, heard)
        return log_softmax(logits)

    def tensors(self) -> dict[str, Array]:
        parts = {name: getattr(self.head, name) for name in _HEAD_PARTS} if self.head else {}
        parts |= {f"split{number}": split for number, split in enumerate(self.splits)}
        return {
            f"{self.encoder}.{name}.{field.name}": getattr(part, field.name)
            for name, part in parts.items()
            for field in fields(part)
        }

    @classmethod
    def from_tensors(cls, encoder: str, label_count: int, tensors: Mapping[str, Array]) -> Self:
        """Raises `KeyError`, `ValueError` or `IndexError` if the tensors do not make a stage."""

        def part(name: str, kind: type[Any]) -> Any:
            return kind(*(tensors[f"{encoder}.{name}.{field.name}"] for field in fields(kind)))

        numbers = takewhile(lambda number: f"{encoder}.split{number}.labels" in tensors, count())
        splits = tuple(part(f"split{number}", Split) for number in numbers)
        afresh = splits and f"{encoder}.space.origin" not in tensors
        head = None if afresh else Head(*(part(name, kind) for name, kind in _HEAD_PARTS.items()))
        stage = cls(encoder, label_count, head, splits)
        trial = np.ones((1, ENCODERS[encoder].feature_count + len(WHISPER_LANGUAGES) + 1), np.float32)
        stage.log_probabilities(Embeddings(trial))
        return stage
