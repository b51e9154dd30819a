"""Telling channels that differ from channels that carry the same sound."""

import numpy as np

from lingoscope.arrays import Floats

_ENVELOPE_SAMPLES = 320
_SAME_SOUND_CORRELATION = 0.9
_BLEED_RATIO = 0.3  # a copy this much quieter has leaked from the other channel
_SILENT_RATIO = 1e-3


def distinct_channels(block: Floats) -> list[int]:
    """The channels of a block (channels, samples) that carry a sound of their own.

    Envelopes are compared, not samples, so that phase and the delay between two microphones do not
    matter. The choice is per block, because one side of a call may be silent for minutes.
    """
    frames = block.shape[1] // _ENVELOPE_SAMPLES
    if len(block) == 1 or frames < 2:
        return [0]
    envelopes = block[:, : frames * _ENVELOPE_SAMPLES].reshape(len(block), frames, -1).std(axis=2)
    levels = envelopes.mean(axis=1)
    shapes = envelopes.astype(np.float64) - levels[:, None]
    shapes /= np.maximum(np.linalg.norm(shapes, axis=1, keepdims=True), 1e-30)
    same = shapes @ shapes.T > _SAME_SOUND_CORRELATION
    kept: list[int] = []
    for channel in range(len(block)):
        silent = levels[channel] <= _SILENT_RATIO * levels.max()
        leaked = (same[channel] & (levels[channel] < _BLEED_RATIO * levels)).any()
        if not (silent or leaked or same[channel, kept].any()):
            kept.append(channel)
    return kept
