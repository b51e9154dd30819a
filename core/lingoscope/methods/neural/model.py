"""The neural model: one stage, or a small one that asks a larger one when it is in doubt."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from lingoscope.arrays import Array, Floats, log_softmax
from lingoscope.audio.utterance import Utterance
from lingoscope.errors import ModelError, UsageError
from lingoscope.evidence import Evidence
from lingoscope.methods import model_file
from lingoscope.methods.model import Model, setting
from lingoscope.methods.model_file import ModelInfo
from lingoscope.methods.neural import encoders, installation, windows
from lingoscope.methods.neural.embedding import Embeddings, Encoding
from lingoscope.methods.neural.stage import Stage
from lingoscope.methods.registry import model_path
from lingoscope.methods.training_set import TrainingSet
from lingoscope.progress import Monitor


@dataclass(frozen=True)
class NeuralSettings:
    encoder: str = setting(
        "whisper-base",
        "The encoder under the head. whisper-small is slower and better. An extension keeps its own.",
        choices=tuple(encoders.ENCODERS),
    )
    disguises: int = setting(
        2,
        "Copies of each clip in another voice, room and channel, so that the microphone is not learnt.",
        minimum=0,
        maximum=8,
    )


@dataclass(frozen=True)
class Cascade:
    """Below `sure` the second stage is asked too, and the two stages' scores are added with `blend`."""

    sure: Floats
    blend: Floats


class NeuralModel(Model):
    Settings = NeuralSettings
    utterance_seconds = 12.0

    def __init__(self, info: ModelInfo, stages: Sequence[Stage], cascade: Cascade | None = None) -> None:
        embeddings = {stage.encoder: encoders.ENCODERS[stage.encoder].embedding for stage in stages}
        super().__init__(replace(info, details={**info.details, "embeddings": embeddings}))
        self.stages, self.cascade = tuple(stages), cascade

    @classmethod
    def train(cls, data: TrainingSet, info: ModelInfo, monitor: Monitor) -> Self:
        from lingoscope.methods.neural import teaching

        encoder = NeuralSettings(**info.settings).encoder
        installation.install(encoder, monitor.part(0, 0))
        built_in, tensors = model_file.read(model_path("fast" if encoder == "whisper-base" else "accurate"))
        head = Stage.from_tensors(encoder, len(built_in.labels), tensors).head
        assert head is not None
        lessons = teaching.lessons(data, encoder, info, monitor.part(0, 0.9))
        split, details = teaching.fit_split(lessons, head.space, info.seed, monitor.part(0.9, 1))
        fitted = replace(info, calibration=built_in.calibration, details=details)
        return cls(fitted, [Stage(encoder, len(data.labels), None, (split,))])

    @classmethod
    def extend(cls, base: Self, data: TrainingSet, info: ModelInfo, monitor: Monitor) -> Self:
        """`base` with the labels of `data` added. Those that it has already move towards the new clips."""
        from lingoscope.methods.neural import teaching

        if base.stages[0].head is None:
            raise UsageError(
                "Only fast, accurate and their extensions can be extended: "
                "train this model again on its old recordings together with the new ones."
            )
        labels = tuple(dict.fromkeys(base.labels + data.labels))
        if len(labels) > model_file.MAX_LABELS:
            raise ModelError(f"That makes {len(labels)} labels, and the limit is {model_file.MAX_LABELS}.")
        stages, shares = [], (0, 1) if len(base.stages) == 1 else (0, 0.2, 1)
        for number, stage in enumerate(base.stages):
            step = monitor.part(*shares[number : number + 2])
            lessons = teaching.lessons(data, stage.encoder, info, step.part(0, 0.9))
            taught, details = teaching.extended(stage, labels, lessons, info.seed, step.part(0.9, 1))
            stages.append(taught)
        fitted = replace(info, labels=labels, calibration=base.info.calibration, details=details)
        return cls(fitted, stages, base.cascade)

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
        stages = [Stage.from_tensors(name, len(info.labels), tensors) for name in names]
        cascade = None if len(stages) == 1 else Cascade(tensors["sure"], tensors["blend"].reshape(2))
        for name in names:
            installation.install(name, monitor)
        return cls(info, stages, cascade)

    def tensors(self) -> dict[str, Array]:
        found = {name: tensor for stage in self.stages for name, tensor in stage.tensors().items()}
        return found | (vars(self.cascade) if self.cascade else {})

    def listen(self, samples: Floats) -> "Hearing":
        """Encode at most 29 s of speech, at 16 kHz and the level of an utterance."""
        return Hearing(self, samples)

    def score(self, utterance: Utterance) -> Evidence:
        return windows.evidence(self, utterance)


class Hearing:
    """Scores for a stretch of speech and its windows. The model's calibration, given a stretch's length,
    turns them back into the heads' own probabilities; so scores of different lengths can be averaged."""

    def __init__(self, model: NeuralModel, samples: Floats) -> None:
        self._model = model
        self._encodings = [Encoding(model.stages[0].encoder, samples)]
        self._whole = [self._encodings[0].whole()]
        if model.cascade and np.exp(self._log_probabilities(self._whole).max()) < model.cascade.sure:
            self._encodings.append(Encoding(model.stages[1].encoder, samples))
            self._whole.append(self._encodings[1].whole())

    def scores(self) -> Floats:
        """(labels,)."""
        scores: Floats = self._scores(self._whole)[0]
        return scores

    def window_scores(self, bounds: Floats) -> Floats:
        """(windows, labels) for `bounds` (windows, 2) in seconds."""
        return self._scores([encoding.windows(bounds) for encoding in self._encodings])

    def _scores(self, heard: list[Embeddings]) -> Floats:
        sharpness = self._model.info.calibration.sharpness(heard[0].seconds[:, None])
        return (self._log_probabilities(heard) / sharpness).astype(np.float32)

    def _log_probabilities(self, heard: list[Embeddings]) -> Floats:
        found = [
            stage.log_probabilities(rows) for stage, rows in zip(self._model.stages, heard, strict=False)
        ]
        if self._model.cascade is None or len(found) == 1:
            return found[0]
        return log_softmax(np.tensordot(self._model.cascade.blend, found, 1))
