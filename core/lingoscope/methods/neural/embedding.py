"""Running an encoder over speech, and pooling any windows of it into embeddings."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from lingoscope.arrays import Array, Floats
from lingoscope.features.log_mel import HOP, RATE, log_mel
from lingoscope.methods.neural.encoders import ENCODERS, WHISPER_LANGUAGES
from lingoscope.methods.neural.installation import graph_path

WHOLE = np.array([[0, np.inf]])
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

    def __getitem__(self, which: Array | slice) -> "Embeddings":
        return Embeddings(self.rows[which])

    def answered_by(self, other: "Embeddings") -> "Embeddings":
        """These rows with the logits of `other`, if they have none of their own."""
        if self.logits.any():
            return self
        return Embeddings(np.column_stack([self.features, other.logits, self.seconds]))


def embedding(encoder: str, samples: Floats) -> Embeddings:
    """One row, for at most 29 s of speech at `RATE`."""
    return encode(encoder, [(samples, WHOLE)])


def encode(encoder: str, passes: Sequence[tuple[Floats, Floats]]) -> Embeddings:
    """Encode each piece of speech alone, and pool its windows (windows, 2) of start and end in seconds.

    The decoder takes all the windows at once, since most of its time goes into reading its weights.
    """
    network, *decoders = _loaded(encoder)
    outputs, spans, seconds, count = [], [], [], 0
    for samples, bounds in passes:
        silence = _TRAILING_SILENCE + -(len(samples) + _TRAILING_SILENCE) % _FRAME
        outputs.append(network.run(None, {"mel": log_mel(np.pad(samples, (0, silence)))})[0])
        first, end = np.round(bounds * RATE / _FRAME).T
        first = first.clip(0, len(outputs[-1]) - 1)
        spans.append(count + np.column_stack([first, end.clip(first + 1, len(outputs[-1]))]))
        seconds.append(np.maximum(np.diff(bounds.clip(0, len(samples) / RATE)), _FRAME / RATE))
        count += len(outputs[-1])
    frames, (first, end) = np.vstack(outputs), np.vstack(spans).T[..., None]
    inside = ((np.arange(count) >= first) & (np.arange(count) < end)).astype(np.float32)
    decoded = [np.zeros((len(inside), _WHISPER_LANGUAGES))]
    for decoder in decoders:
        states = np.ascontiguousarray(frames[:, -ENCODERS[encoder].width :])
        decoded = decoder.run(None, {"states": states, "log_weights": (inside - 1) * 1e4})
    means = inside @ frames / inside.sum(axis=1, keepdims=True)
    return Embeddings(np.hstack([means, *decoded, np.vstack(seconds)], dtype=np.float32))


def _loaded(encoder: str) -> list[Any]:
    folder = ENCODERS[encoder].folder
    with _loading:
        return _sessions(encoder, folder)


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
