"""Endpoint detection: hearing that a speaker has come to the end of a sentence."""

import numpy as np

from lingoscope.arrays import Floats

PAUSE_SECONDS = 0.8
_FRAME_SECONDS = 0.02
_QUIET_SHARE = 0.3  # of the way from the background's level to the voice's
_LEAST_RISE_DB = 6.0  # steady noise swings by less than this
_DEEPEST_DB = 45.0  # digital silence says nothing about the room


def in_a_pause(samples: Floats, rate: int) -> bool:
    """Whether mono sound ends in a pause, judged by its own levels so that room and gain do not matter."""
    size, wanted = round(rate * _FRAME_SECONDS), round(PAUSE_SECONDS / _FRAME_SECONDS)
    frames = samples[len(samples) % size :].reshape(-1, size)
    if len(frames) < wanted:
        return False
    levels = 20 * np.log10(frames.std(axis=1) + 1e-9)
    background, voice = np.percentile(levels, [5, 95])
    background = max(background, voice - _DEEPEST_DB)
    quiet = background + max(_QUIET_SHARE * (voice - background), _LEAST_RISE_DB)
    return bool(np.percentile(levels[-wanted:], 90) < quiet and levels[-2:].max() < quiet)
