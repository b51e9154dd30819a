"""Nakagawa and Reyes's front end: mel-cepstra by way of linear prediction."""

from functools import cache

import numpy as np

from lingoscope.arrays import Floats

RATE = 8_000
FRAME_RATE = 100
WINDOW = 256
LPC_ORDER = 14
COEFFICIENTS = 10
WARP = 0.31  # the all-pass constant that best fits the mel scale at 8 kHz
PRE_EMPHASIS = 0.97
_NOISE_FLOOR = 1e-9  # relative to the frame's power; keeps a pure tone's equations solvable


def emphasised_frames(samples: Floats, rate: int, window: int) -> Floats:
    """(frames, window), pre-emphasised and tapered. Frame i is centred on the i-th 10 ms of the samples."""
    step = rate // FRAME_RATE
    count = len(samples) // step
    margin = (window - step) // 2
    padded = np.pad(samples, (margin + 1, window))
    emphasised = padded[1:] - PRE_EMPHASIS * padded[:-1]
    frames = np.lib.stride_tricks.sliding_window_view(emphasised, window)[: count * step : step]
    tapered: Floats = frames * np.hamming(window).astype(samples.dtype)
    return tapered


def mel_cepstra(samples: Floats) -> Floats:
    """(frames, 10) from samples at 8 kHz. The level, coefficient 0, is left out."""
    frames = emphasised_frames(samples.astype(np.float64), RATE, WINDOW)
    lags = np.stack([np.vecdot(frames[:, : WINDOW - lag], frames[:, lag:]) for lag in range(LPC_ORDER + 1)])
    return (_cepstra(_predictors(lags)).T @ _mel_warping()).astype(np.float32)


def envelope(mel_cepstrum: Floats, hertz: Floats) -> Floats:
    """The spectrum that one frame of mel-cepstra stands for, in dB about an arbitrary level."""
    orders = np.arange(1, len(mel_cepstrum) + 1)
    warped = _warped(2 * np.pi * hertz / RATE, WARP)
    decibels: Floats = 20 / np.log(10) * np.cos(np.outer(warped, orders)) @ mel_cepstrum
    return decibels


def _predictors(lags: Floats) -> Floats:
    """Levinson and Durbin's recursion on all frames at once: (order, frames) from (order + 1, frames)."""
    error = lags[0] * (1 + _NOISE_FLOOR) + np.finfo(float).tiny
    predictors = np.zeros((LPC_ORDER, lags.shape[1]))
    for order in range(LPC_ORDER):
        known = predictors[:order]
        reflection = (lags[order + 1] - np.einsum("kf,kf->f", known, lags[order:0:-1])) / error
        known -= reflection * known[::-1]
        predictors[order] = reflection
        error *= 1 - reflection**2
    return predictors


def _cepstra(predictors: Floats) -> Floats:
    """Coefficients 1 to `LPC_ORDER` of the all-pole filter's cepstrum."""
    cepstra = predictors.copy()
    for index in range(1, LPC_ORDER):
        shares = np.arange(1, index + 1) / (index + 1)
        cepstra[index] += shares @ (cepstra[:index] * predictors[index - 1 :: -1])
    return cepstra


@cache
def _mel_warping() -> Floats:
    """(cepstra, mel-cepstra): each cosine of frequency, written in cosines of warped frequency."""
    mels = (np.arange(256) + 0.5) * np.pi / 256
    plain = np.cos(np.outer(np.arange(1, LPC_ORDER + 1), _warped(mels, -WARP)))
    warping: Floats = plain @ np.cos(np.outer(mels, np.arange(1, COEFFICIENTS + 1))) * 2 / len(mels)
    return warping


def _warped(radians: Floats, warp: float) -> Floats:
    phase: Floats = radians + 2 * np.arctan2(warp * np.sin(radians), 1 - warp * np.cos(radians))
    return phase
