"""Taking out wind, traffic and handling noise where they are a large part of the sound."""

import numpy as np

from lingoscope.arrays import Floats
from lingoscope.audio.detector import RATE

_SLOW_SAMPLES = 128  # means over this many keep what lies below 55 Hz
_RUMBLE_SHARE = 0.35  # of the power; speech has a few hundredths
_CUTOFF_HZ = 160


def without_rumble(frames: Floats) -> Floats:
    """One channel's frames (frames, FRAME), high-passed if they rumble. All others are left untouched."""
    samples = frames.ravel()
    if samples.reshape(-1, _SLOW_SAMPLES).mean(axis=1).var() <= _RUMBLE_SHARE * samples.var():
        return frames
    margin = frames.shape[1]
    padded = np.pad(samples, margin, "reflect", reflect_type="odd")
    steepness = (np.fft.rfftfreq(len(padded), 1 / RATE) / _CUTOFF_HZ) ** 4
    filtered = np.fft.irfft(np.fft.rfft(padded) * steepness / (1 + steepness))
    return filtered[margin:-margin].astype(np.float32).reshape(frames.shape)
