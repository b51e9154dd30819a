"""The log-mel spectrogram that Whisper's encoder was trained on."""

from functools import cache

import numpy as np

from lingoscope.arrays import Floats

RATE = 16_000
HOP = 160
BANDS = 80
_WINDOW = 400
_RANGE_IN_DECADES = 8.0


def log_mel(samples: Floats) -> Floats:
    """(len(samples) // HOP, BANDS) float32, from samples at `RATE`."""
    logs = np.log10(np.maximum(mel_power(samples, BANDS), 1e-10))
    scaled: Floats = (np.maximum(logs, logs.max() - _RANGE_IN_DECADES) + 4) / 4
    return scaled


def mel_power(samples: Floats, bands: int) -> Floats:
    """(len(samples) // HOP, bands) float32, from samples at `RATE`."""
    padded = np.pad(samples.astype(np.float32, copy=False), _WINDOW // 2, "reflect")
    frames = np.lib.stride_tricks.sliding_window_view(padded, _WINDOW)[::HOP][: len(samples) // HOP]
    spectrum = np.fft.rfft(frames * np.hanning(_WINDOW + 1)[:-1].astype(np.float32))
    power: Floats = (spectrum.real**2 + spectrum.imag**2) @ _filters(bands)
    return power


@cache
def _filters(bands: int) -> Floats:
    """(bins, bands): triangles of equal area on Slaney's scale, which is linear up to 1 kHz (15 mel)."""
    log_step = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(RATE / 2 / 1000) / log_step, bands + 2)
    edges = np.where(mels < 15, mels * 200 / 3, 1000 * np.exp(log_step * (mels - 15)))
    hertz = np.fft.rfftfreq(_WINDOW, 1 / RATE)[:, None]
    low, centre, high = edges[:-2], edges[1:-1], edges[2:]
    triangles = np.maximum(np.minimum((hertz - low) / (centre - low), (high - hertz) / (high - centre)), 0)
    filters: Floats = (triangles * 2 / (high - low)).astype(np.float32)
    return filters
