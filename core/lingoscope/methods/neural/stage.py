"""One encoder with all that has been fitted on it, and its tensors in a model file."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from itertools import count, takewhile
from typing import Any, Self

from lingoscope.arrays import Array, Floats, log_softmax
from lingoscope.methods.neural.embedding import Embeddings
from lingoscope.methods.neural.heads import Centroids, LinearFusion, Projection, SubClassifier, unit
from lingoscope.methods.neural.network_fusion import NetworkFusion


@dataclass(frozen=True)
class Head:
    """Scores speech by its cosine to each language's centroid, and by Whisper's own answer."""

    projection: Projection
    centroids: Centroids
    fusion: LinearFusion | NetworkFusion

    def logits(self, embeddings: Embeddings) -> Floats:
        """(rows, labels), and one more column where the fusion scores `und`."""
        logits = self.fusion.logits(
            unit(self.projection.apply(embeddings.features)), embeddings, self.centroids
        )
        logits[:, : len(self.centroids.priors)] += self.centroids.priors
        return logits


@dataclass(frozen=True)
class Stage:
    """A stage without a `head` only shares out again what the stage before it gave some labels."""

    encoder: str
    head: Head | None
    subclassifiers: tuple[SubClassifier, ...] = ()

    def log_probabilities(self, embeddings: Embeddings, before: Floats) -> Floats:
        """(rows, labels), like `before`."""
        logits = self.head.logits(embeddings) if self.head else before
        for subclassifier in self.subclassifiers:
            logits = subclassifier.applied(logits, embeddings)
        return log_softmax(logits)

    def tensors(self) -> dict[str, Array]:
        parts: dict[str, Any] = {f"split{number}": part for number, part in enumerate(self.subclassifiers)}
        if head := self.head:
            parts |= {"space": head.projection, "languages": head.centroids, "fusion": head.fusion}
        return {
            f"{self.encoder}.{name}.{field.name}": getattr(part, field.name)
            for name, part in parts.items()
            for field in fields(part)
        }

    @classmethod
    def from_tensors(cls, encoder: str, tensors: Mapping[str, Array]) -> Self:
        """Raises `KeyError` if a tensor is missing."""
        own = {name.removeprefix(f"{encoder}."): tensor for name, tensor in tensors.items()}
        # Format 1 kept its fusion's tensors in two places.
        moved = [name for name in own if name.startswith(("arbiter.", "languages."))]
        own = {f"fusion.{name.partition('.')[2]}": own[name] for name in moved} | own

        def part(name: str, kind: type[Any]) -> Any:
            return kind(*(own[f"{name}.{field.name}"] for field in fields(kind)))

        numbers = takewhile(lambda number: f"split{number}.labels" in own, count())
        subclassifiers = tuple(part(f"split{number}", SubClassifier) for number in numbers)
        if subclassifiers and "space.origin" not in own:
            return cls(encoder, None, subclassifiers)
        fusion = part("fusion", NetworkFusion if "fusion.inner" in own else LinearFusion)
        return cls(
            encoder, Head(part("space", Projection), part("languages", Centroids), fusion), subclassifiers
        )
