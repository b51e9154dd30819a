"""Running an encoder over speech, and pooling any windows of it into embeddings."""

import threading
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from lingoscope.arrays import Array, Floats
from lingoscope.features.log_mel import HOP, RATE, log_mel
from lingoscope.methods.neural.encoders import ENCODERS, WHISPER_LANGUAGES
from lingoscope.methods.neural.installation import graph_path

_FRAME = 4 * HOP  # samples behind each of the encoder's outputs
_TRAILING_SILENCE = RATE // 10
_WHISPER_LANGUAGES = len(WHISPER_LANGUAGES)
_loading = threading.Lock()


@dataclass(frozen=True)
class Embeddings:
    """One row for each stretch of speech: its `features`, Whisper's language `logits`, and its `seconds`.

    The logits of an encoder without a decoder are zero.
    """

    rows: Floats

    @property
    def features(self) -> Floats:
        return self.rows[:, : -_WHISPER_LANGUAGES - 1]

    @property
    def logits(self) -> Floats:
        return self.rows[:, -_WHISPER_LANGUAGES - 1 : -1]

    @property
    def seconds(self) -> Floats:
        return self.rows[:, -1]

    def __getitem__(self, which: Array) -> "Embeddings":
        return Embeddings(self.rows[which])


class Encoding:
    """One pass of an installed encoder over at most 29 s of speech at `RATE`."""

    def __init__(self, encoder: str, samples: Floats) -> None:
        with _loading:
            network, *self._decoders = _sessions(encoder, ENCODERS[encoder].folder)
        silence = _TRAILING_SILENCE + -(len(samples) + _TRAILING_SILENCE) % _FRAME
        self._frames: Floats = network.run(None, {"mel": log_mel(np.pad(samples, (0, silence)))})[0]
        self._states = np.ascontiguousarray(self._frames[:, -ENCODERS[encoder].width :])
        self._seconds = len(samples) / RATE

    def whole(self) -> Embeddings:
        return self.windows(np.array([[0, np.inf]]))

    def windows(self, bounds: Floats) -> Embeddings:
        """A row for each (start, end) in seconds. A window holds at least one frame."""
        index = np.arange(len(self._frames))
        first, end = np.round(bounds * RATE / _FRAME).T[..., None]
        first = first.clip(0, index[-1])
        inside = ((index >= first) & (index < np.maximum(end, first + 1))).astype(np.float32)
        decoded = [np.zeros((len(bounds), _WHISPER_LANGUAGES))]
        for decoder in self._decoders:
            decoded = decoder.run(None, {"states": self._states, "log_weights": (inside - 1) * 1e4})
        means = inside @ self._frames / inside.sum(axis=1, keepdims=True)
        seconds = np.maximum(np.diff(bounds.clip(0, self._seconds)), _FRAME / RATE)
        return Embeddings(np.hstack([means, *decoded, seconds], dtype=np.float32))


@cache
def _sessions(encoder: str, folder: Path) -> list[Any]:
    """The graphs, shared by all models. `folder` only tells one installation from another."""
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # files and utterances run side by side instead
    options.enable_mem_pattern = False  # it keeps a plan for every length that it has seen
    paths = [graph_path(encoder, part) for part in ENCODERS[encoder].graphs]
    # ONNX Runtime opens only UTF-8 names, but keeps a second copy of a graph that it is handed as bytes.
    return [
        onnxruntime.InferenceSession(path if str(path).isprintable() else path.read_bytes(), options)
        for path in paths
    ]
