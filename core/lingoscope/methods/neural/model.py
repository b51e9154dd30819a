"""Whisper's own language logits, at the speech's own length."""

from collections.abc import Mapping
from typing import Self

import numpy as np
import onnxruntime

from lingoscope.arrays import Array, log_softmax
from lingoscope.audio.utterance import Utterance
from lingoscope.errors import ModelError
from lingoscope.evidence import Evidence
from lingoscope.features.log_mel import log_mel
from lingoscope.methods.model import Model
from lingoscope.methods.model_file import ModelInfo
from lingoscope.methods.neural import encoders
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

    def score(self, utterance: Utterance) -> Evidence:
        mel = log_mel(np.pad(utterance.samples, (0, 3200)))
        count = len(mel) // 2
        frames, flat = np.arange(count), np.zeros(count, np.float32)
        inputs = {"mel": mel, "frames": frames, "positions": frames, "log_weights": flat}
        states = self._encoder.run(["states"], inputs)[0][0]
        edges = np.linspace(0, utterance.seconds, max(round(utterance.seconds), 1) + 1)
        centres = (edges[:-1] + edges[1:]) / 2
        masks = np.where(np.abs(frames / 50 - centres[:, None]) < 1.5, 0, -1e4).astype(np.float32)
        inputs = {"states": states, "log_weights": np.vstack([flat, masks])[:, None]}
        scores = log_softmax(self._decoder.run(["logits"], inputs)[0][:, self._columns])
        rows = scores[1:] - scores[1:].mean(axis=0) + scores[0]
        return Evidence(self.labels, edges[:-1], edges[1:], np.diff(edges), rows)
