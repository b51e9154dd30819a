"""Voice features for each 0.16 s cell of speech, from Resemblyzer's voice encoder and the spectrum."""

from functools import cache
from typing import Any

import numpy as np

from lingoscope.arrays import Floats
from lingoscope.audio.detector import FRAME
from lingoscope.features.log_mel import HOP, mel_power
from lingoscope_resources import RESOURCES

ENCODER_FILE = RESOURCES / "diarization" / "encoder.onnx"
BANDS = 40
CELL_FRAMES = 5
CELL_STEPS = CELL_FRAMES * FRAME // HOP
WINDOW_CELLS = 10  # the 1.6 s that the encoder was trained on

_HOP_CELLS = WINDOW_CELLS // 2
_MEL_POWER = 0.025  # of speech at -26 dB: the encoder takes power and not its logarithm, so level matters
_STATE_WEIGHT, _SPECTRUM_WEIGHT = 0.2, 0.07  # beside the embedding, as the projection is shrunk alike for all


@cache
def encoder() -> Any:
    """From `mel` (steps, windows, BANDS) to an embedding for each of the `cells`, or of the `windows`.

    `states` are the cells' means in the two lower layers.
    """
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(ENCODER_FILE.read_bytes(), options)


def voice_features(samples: Floats) -> Floats:
    """(cells, features) from speech at 16 kHz: embedding, lower layers and spectrum.

    The encoder is recurrent, so one pass over a window gives an embedding for every cell in it. Windows
    overlap by half, and each cell gets the mean of its two. The last cell may be short.
    """
    mel = mel_power(samples, BANDS)
    count, hop = -(-len(mel) // CELL_STEPS), _HOP_CELLS * CELL_STEPS
    hops = count // _HOP_CELLS + 1
    padded = np.pad(mel, ((hop, (hops + 1) * hop - len(mel)), (0, 0)), "reflect")
    windows = np.stack([padded[n * hop : (n + 2) * hop] for n in range(hops + 1)], axis=1)
    embeddings, states = (
        (each[:_HOP_CELLS, 1:] + each[_HOP_CELLS:, :-1]).swapaxes(0, 1).reshape(hops * _HOP_CELLS, -1) / 2
        for each in encoder().run(["cells", "states"], {"mel": _normalised(windows)})
    )
    spectra = (
        np.log(padded[hop : hop + count * CELL_STEPS] + 1e-5).reshape(count, CELL_STEPS, -1).mean(axis=1)
    )
    # The top layer follows a change of voice about one cell late.
    parts = embeddings[1 : count + 1], _STATE_WEIGHT * states[:count], _SPECTRUM_WEIGHT * spectra
    return np.hstack(parts, dtype=np.float32)


def window_embeddings(samples: Floats, most: int) -> Floats:
    """(windows, 256) from up to `most` windows spread over speech at 16 kHz. Brief speech is repeated."""
    length = WINDOW_CELLS * CELL_STEPS * HOP
    filled = np.resize(samples, max(len(samples), length))
    starts = np.linspace(0, len(filled) - length, min(-(-len(filled) // length), most), dtype=int)
    windows = np.stack([mel_power(filled[start : start + length], BANDS) for start in starts], axis=1)
    vectors: Floats = encoder().run(["windows"], {"mel": _normalised(windows)})[0]
    return vectors


def _normalised(windows: Floats) -> Floats:
    windows *= _MEL_POWER / (windows.mean(axis=(0, 2), keepdims=True) + 1e-12)
    return windows
