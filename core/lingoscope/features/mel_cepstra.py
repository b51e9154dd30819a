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
_LEAST_NOISE = 1e-9  # relative to the frame's power; keeps a pure tone's equations solvable
_SILENCE = 1e-12


def mel_cepstra(samples: Floats, *, noise: float = 0.0) -> Floats:
    """(frames, 11) from samples at 8 kHz: the level, then coefficients 1 to 10.

    Frame i is centred on the i-th 10 ms. `noise` is the power of white noise to assume on top, as a share
    of the mean power. It hides what is quieter, which says more of the room than of the speech.
    """
    padded = np.pad(samples.astype(np.float64), (1, 0))
    frames = framed(padded[1:] - PRE_EMPHASIS * padded[:-1], RATE, WINDOW) * np.hamming(WINDOW)
    lags = np.stack([np.vecdot(frames[:, : WINDOW - lag], frames[:, lag:]) for lag in range(LPC_ORDER + 1)])
    lags[0] += noise * lags[0].mean() + _LEAST_NOISE * lags[0] + _SILENCE
    predictors, error = _predictors(lags)
    cepstra = np.vstack([np.log(error) / 2, _cepstra(predictors)])
    return (cepstra.T @ _mel_warping()).astype(np.float32)


def framed(samples: Floats, rate: int, window: int) -> Floats:
    """A view (frames, window) centred on each whole 10 ms of the samples, with silence past their ends."""
    step = rate // FRAME_RATE
    padded = np.pad(samples, ((window - step) // 2, window))
    return np.lib.stride_tricks.sliding_window_view(padded, window)[: len(samples) // step * step : step]


def envelope(mel_cepstrum: Floats, hertz: Floats) -> Floats:
    """The pre-emphasised spectrum that one frame stands for, in dB."""
    warped = _warped(2 * np.pi * hertz / RATE, WARP)
    decibels: Floats = 20 / np.log(10) * np.cos(np.outer(warped, range(len(mel_cepstrum)))) @ mel_cepstrum
    return decibels


def _predictors(lags: Floats) -> tuple[Floats, Floats]:
    """Levinson and Durbin's recursion on all frames: predictors (order, frames) and the power they miss."""
    error = lags[0].copy()
    predictors = np.zeros((LPC_ORDER, lags.shape[1]))
    for order in range(LPC_ORDER):
        known = predictors[:order]
        reflection = (lags[order + 1] - np.einsum("kf,kf->f", known, lags[order:0:-1])) / error
        known -= reflection * known[::-1]
        predictors[order] = reflection
        error *= 1 - reflection**2
    return predictors, error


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
    plain = np.cos(np.outer(range(LPC_ORDER + 1), _warped(mels, -WARP)))
    warping: Floats = plain @ np.cos(np.outer(mels, range(COEFFICIENTS + 1))) * 2 / len(mels)
    warping[:, 0] /= 2
    return warping


def _warped(radians: Floats, warp: float) -> Floats:
    phase: Floats = radians + 2 * np.arctan2(warp * np.sin(radians), 1 - warp * np.cos(radians))
    return phase
