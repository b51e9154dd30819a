"""Kwasny, Wu, Kalman and Engebretson's front end: the envelopes of five bands, 120 times a second."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from lingoscope.arrays import Floats
from lingoscope.audio.source import resample

BAND_EDGES = (200, 500, 1000, 1600, 2400, 3400)
"""In Hz. The paper gives none. These fit a telephone line, so that calls and studio takes look alike."""

FRAME_RATE = 120
SILENCE_DB = -200.0

_HOP = 64
_RATE = FRAME_RATE * _HOP
_LENGTH = 3 * _HOP
_FRAMES_AT_ONCE = 2048
_WINDOW = np.hanning(_LENGTH + 2)[1:-1].astype(np.float32)


def _band_weights() -> Floats:
    """(2 * bins, bands): the share of each bin, real and imaginary part, that lies in each band."""
    width = _RATE / _LENGTH
    centres = np.arange(_LENGTH // 2 + 1)[:, None] * width
    below = np.clip((np.array(BAND_EDGES) - centres) / width + 0.5, 0, 1)
    to_mean_square = 2 / (_LENGTH * np.square(_WINDOW).sum())
    return np.repeat(np.diff(below) * to_mean_square, 2, axis=0).astype(np.float32)


_WEIGHTS = _band_weights()


def band_energies(samples: Floats, rate: int) -> Floats:
    """(frames, 5) mean squares in dB of full scale, from one channel. Frame i covers i/120 to (i+1)/120 s.

    Filtering, squaring, low-passing and decimating are done in one step, as band sums of a 25 ms
    spectrum. Pieces of a long recording line up if each is a whole number of frames long.
    """
    count = len(samples) * FRAME_RATE // rate
    power = np.zeros((count, len(BAND_EDGES) - 1), np.float32)
    if count:
        narrow = resample(np.asarray(samples, np.float32), rate, _RATE)
        frames = sliding_window_view(np.pad(narrow, (_HOP, 2 * _HOP), "reflect"), _LENGTH)[::_HOP][:count]
        for first in range(0, count, _FRAMES_AT_ONCE):
            some = slice(first, first + _FRAMES_AT_ONCE)
            power[some] = np.square(np.fft.rfft(frames[some] * _WINDOW).view(np.float32)) @ _WEIGHTS
    decibels: Floats = 10 * np.log10(np.maximum(power, 10 ** (SILENCE_DB / 10)))
    return decibels
