"""The voice's pitch, from the autocorrelation of its lowest harmonics."""

from functools import cache

import numpy as np

from lingoscope.arrays import Floats
from lingoscope.features.mel_cepstra import framed

RATE = 2_000
_WINDOW = 80
_SPECTRUM = 128
_HERTZ = np.geomspace(60, 400, 96)
_OCTAVES = np.log2(_HERTZ / 100).astype(np.float32)
_QUIET = 0.01  # frames this far under the mean power count as unvoiced
_VOICED = 0.5
_HIGHER_OCTAVE_BONUS = 0.05  # two periods correlate as well as one
_OCTAVE_FROM_USUAL_COST = 0.3


def pitch(samples: Floats) -> Floats:
    """(frames, 2) from samples at 2 kHz: octaves above 100 Hz, and how periodic the frame is, up to about 1.

    The pitch is drawn straight through unvoiced frames. It is 0 if there are no voiced ones.
    """
    transform, inverse = _transforms()
    power = np.square(framed(samples, RATE, _WINDOW) @ transform)
    correlations = (power[:, : len(inverse)] + power[:, len(inverse) :]) @ inverse
    energy = correlations[:, :1]
    strengths = correlations[:, 1:] / (energy + _QUIET * energy.mean() + 1e-20)
    strengths += _HIGHER_OCTAVE_BONUS * (_OCTAVES - _OCTAVES[-1])
    frames, best = np.arange(len(strengths)), strengths.argmax(axis=1)
    voicing = strengths[frames, best]
    voiced = np.flatnonzero(voicing > _VOICED)
    octaves = np.zeros(len(frames))
    if len(voiced):
        costs = _OCTAVE_FROM_USUAL_COST * np.abs(_OCTAVES - np.median(_OCTAVES[best[voiced]]))
        track = np.interp(frames, voiced, _OCTAVES[(strengths[voiced] - costs).argmax(axis=1)])
        octaves = np.sort(track.take(frames[:, None] + np.arange(-2, 3), mode="clip"))[:, 2]
    return np.column_stack([octaves, voicing]).astype(np.float32)


@cache
def _transforms() -> tuple[Floats, Floats]:
    """From a frame to its spectrum, and from power to the correlation at 0 and at each pitch's period.

    At this size matrices are quicker than FFTs. The first also removes the mean and tapers, and the second
    undoes the taper's own correlation (Boersma's method).
    """
    taper = np.hanning(_WINDOW)
    spectra = np.fft.rfft((np.eye(_WINDOW) - 1 / _WINDOW) * taper, _SPECTRUM)
    inverse = np.cos(2 * np.pi * np.outer(np.fft.rfftfreq(_SPECTRUM), np.r_[0, RATE / _HERTZ]))
    inverse[[0, -1]] /= 2
    inverse /= np.abs(np.fft.rfft(taper, _SPECTRUM)) ** 2 @ inverse
    return np.hstack([spectra.real, spectra.imag]).astype(np.float32), inverse.astype(np.float32)
