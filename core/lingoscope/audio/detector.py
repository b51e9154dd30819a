"""The probability of speech in each 32 ms frame, from the Silero voice activity network."""

from functools import cache
from typing import Any

import numpy as np

from lingoscope.arrays import Floats
from lingoscope_resources import RESOURCES

RATE = 16_000
FRAME = 512
FRAME_SECONDS = FRAME / RATE
_CONTEXT = 64
_TARGET_PEAK = 0.4
_LEVEL_MEMORY = 0.25  # keeps the murmur in a long pause from being raised to full level at once


@cache
def _network() -> Any:
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession((RESOURCES / "speech_detector" / "silero.onnx").read_bytes(), options)


class SpeechDetector:
    """Follows one channel from block to block, whatever its level."""

    def __init__(self) -> None:
        self._level = 0.0

    def probabilities(self, frames: Floats) -> Floats:
        """(frames,) from (frames, FRAME) at `RATE`."""
        peak = float(np.percentile(np.abs(frames).max(axis=1), 95)) or float(np.abs(frames).max())
        if peak < 1e-12:
            return np.zeros(len(frames), np.float32)
        self._level = max(peak, _LEVEL_MEMORY * self._level)
        inputs = np.zeros((len(frames), _CONTEXT + FRAME + _CONTEXT), np.float32)
        inputs[:, _CONTEXT:-_CONTEXT] = np.clip(frames * (_TARGET_PEAK / self._level), -1, 1)
        # The network expects the end of the frame before, and the frame's own end mirrored.
        inputs[1:, :_CONTEXT] = inputs[:-1, FRAME:-_CONTEXT]
        inputs[:, -_CONTEXT:] = inputs[:, -_CONTEXT - 2 : FRAME - 2 : -1]
        windows = np.lib.stride_tricks.sliding_window_view(inputs, 256, axis=1)[:, ::128]
        # Each block starts afresh: after long music, a carried state stays deaf to the first words.
        found: Floats = _network().run(None, {"windows": np.ascontiguousarray(windows)})[0]
        return found
