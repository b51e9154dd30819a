"""Whisper's own language logits, at the speech's own length."""

from collections.abc import Mapping
from typing import Self

import numpy as np
import onnxruntime

from lingoscope.arrays import Array, Floats, log_softmax
from lingoscope.audio.utterance import Utterance
from lingoscope.errors import ModelError
from lingoscope.evidence import Evidence
from lingoscope.features.log_mel import log_mel
from lingoscope.methods.model import Model
from lingoscope.methods.model_file import ModelInfo
from lingoscope.methods.neural import encoders, windows
from lingoscope.methods.training_set import TrainingSet
from lingoscope.progress import Monitor


class NeuralModel(Model):
    utterance_seconds = 12.0

    def __init__(self, info: ModelInfo) -> None:
        super().__init__(info)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._encoder, self._decoder = (
            onnxruntime.InferenceSession(encoders.graph_path("whisper-base", part), options)
            for part in ("encoder", "decoder")
        )
        self._columns = [encoders.WHISPER_LANGUAGES.index(label) for label in info.labels]

    @classmethod
    def train(cls, data: TrainingSet, info: ModelInfo, monitor: Monitor) -> Self:
        raise ModelError("The neural method cannot be trained yet.")

    @classmethod
    def from_tensors(cls, info: ModelInfo, tensors: Mapping[str, Array], monitor: Monitor) -> Self:
        encoders.install("whisper-base", monitor)
        return cls(info)

    def tensors(self) -> dict[str, Array]:
        return {}

    def listen(self, samples: Floats) -> "Hearing":
        mel = log_mel(np.pad(samples, (0, 3200)))
        frames = np.arange(len(mel) // 2)
        flat = np.zeros(len(frames), np.float32)
        inputs = {"mel": mel, "frames": frames, "positions": frames, "log_weights": flat}
        return Hearing(self, self._encoder.run(["states"], inputs)[0][0])

    def score(self, utterance: Utterance) -> Evidence:
        return windows.evidence(self, utterance)


class Hearing:
    def __init__(self, model: NeuralModel, states: Floats) -> None:
        self._model, self._states = model, states

    def scores(self) -> Floats:
        scores: Floats = self.window_scores(np.array([[0.0, np.inf]]))[0]
        return scores

    def window_scores(self, bounds: Floats) -> Floats:
        times = np.arange(len(self._states)) / 50
        masks = np.where((times >= bounds[:, :1]) & (times < bounds[:, 1:]), 0, -1e4).astype(np.float32)
        inputs = {"states": self._states, "log_weights": masks[:, None]}
        return log_softmax(self._model._decoder.run(["logits"], inputs)[0][:, self._model._columns])
