"""The neural method: Whisper's encoders under fitted heads."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

from lingoscope.arrays import Array
from lingoscope.audio.utterance import Utterance
from lingoscope.errors import ModelError, UsageError
from lingoscope.evidence import Evidence
from lingoscope.languages import UNDETERMINED
from lingoscope.methods.model import Model, setting
from lingoscope.methods.model_file import ModelInfo
from lingoscope.methods.neural import encoders, installation, rows
from lingoscope.methods.neural.cascade import Cascade
from lingoscope.methods.training_set import TrainingSet
from lingoscope.progress import Monitor


@dataclass(frozen=True)
class NeuralSettings:
    encoder: str = setting(
        "whisper-base",
        "The encoder that hears the speech. Larger ones are slower and better. An extension keeps its own.",
        choices=tuple(encoders.ENCODERS),
    )
    disguises: int = setting(
        2,
        "Copies of each clip in another voice, room and channel, so that the microphone is not learnt.",
        minimum=0,
        maximum=8,
    )


class NeuralModel(Model):
    """A model of a user's own languages also scores the built-in ones, which `details["scored"]` lists."""

    Settings = NeuralSettings
    utterance_seconds = 12.0

    def __init__(self, info: ModelInfo, cascade: Cascade) -> None:
        embeddings = {stage.encoder: encoders.ENCODERS[stage.encoder].embedding for stage in cascade.stages}
        super().__init__(replace(info, details={**info.details, "embeddings": embeddings}))
        self.cascade = cascade
        self._scored = _scored(info) + (UNDETERMINED,) * cascade.scores_unknown

    @classmethod
    def train(cls, data: TrainingSet, info: ModelInfo, monitor: Monitor) -> Self:
        from lingoscope.methods.neural.training import own_model

        return cls(*own_model(data, info, monitor))

    @classmethod
    def extend(cls, base: Self, data: TrainingSet, info: ModelInfo, monitor: Monitor) -> Self:
        from lingoscope.methods.neural.training import extension

        if base.cascade.stages[0].head is None or "scored" in base.info.details:
            raise UsageError(
                "Only fast, accurate and their extensions can be extended: "
                "train this model again on its old recordings together with the new ones."
            )
        calibrated = replace(info, calibration=base.info.calibration)
        return cls(*extension(base.cascade, base.labels, data, calibrated, monitor))

    @classmethod
    def from_tensors(cls, info: ModelInfo, tensors: Mapping[str, Array], monitor: Monitor) -> Self:
        embeddings = dict(info.details["embeddings"])
        for name, embedding in embeddings.items():
            if name not in encoders.ENCODERS or embedding != encoders.ENCODERS[name].embedding:
                raise ModelError(
                    f"This model was fitted on an embedding that this release lacks ({embedding}): "
                    "train it again, or use the release that made it."
                )
        names = [name for name in encoders.ENCODERS if name in embeddings]
        cascade = Cascade.from_tensors(names, len(_scored(info)), tensors)
        for name in names:
            installation.install(name, monitor)
        return cls(info, cascade)

    def tensors(self) -> dict[str, Array]:
        return self.cascade.tensors()

    def score(self, utterance: Utterance) -> Evidence:
        return rows.evidence(self.cascade, self._scored, utterance, closely=False)

    def score_closely(self, utterance: Utterance) -> Evidence:
        return rows.evidence(self.cascade, self._scored, utterance, closely=True)


def _scored(info: ModelInfo) -> tuple[str, ...]:
    return tuple(info.details.get("scored", info.labels))
