"""Where speech and its pauses lie, from each 32 ms frame's probability of speech and level in dB."""

import numpy as np

from lingoscope.arrays import Array, Floats, runs

# Lengths are in frames.
_SHORTEST_SPEECH = 4
_LONGEST_KEPT_PAUSE = 16
_MARGIN = 5
_NEARBY = 31
_LIKELY_SPEECH, _STILL_SPEECH = 0.5, 0.25


def speech_mask(probabilities: Floats, levels: Floats) -> Array:
    """Which frames to keep: speech, a margin around it, and its short pauses."""
    keep = np.zeros(len(probabilities), bool)
    last_end = None
    for first, end in zip(*runs(probabilities > _STILL_SPEECH), strict=True):
        if end - first < _SHORTEST_SPEECH or probabilities[first:end].max() <= _LIKELY_SPEECH:
            continue
        nearby = slice(max(first - _NEARBY, 0), end + _NEARBY)
        if _confirmed(probabilities[nearby], levels[nearby]):
            bridged = last_end is not None and first - last_end <= _LONGEST_KEPT_PAUSE
            keep[last_end if bridged else max(first - _MARGIN, 0) : end + _MARGIN] = True
            last_end = end
    return keep


def _confirmed(probabilities: Floats, levels: Floats) -> bool:
    """Music fools the detector for a note or two, but neither makes it certain nor has speech's deep dips."""
    quiet, loud = np.sort(levels)[[len(levels) // 10, len(levels) * 9 // 10]]
    return bool((probabilities > (0.85 if loud - quiet > 22 else 0.975)).sum() >= 3)


def pause_depth(probabilities: Floats, levels: Floats) -> Floats:
    """How far each frame lies in a pause, 0 to 1: by the detector and, for shorter gaps, by level."""
    nearby_peak = np.lib.stride_tricks.sliding_window_view(np.pad(levels, 16, "edge"), 33).max(axis=1)
    quiet = np.clip((nearby_peak - levels - 10) / 25, 0, 1)
    depth = np.pad((quiet + 1 - probabilities) / 2, 3, "edge")
    return np.convolve(depth, np.hanning(9)[1:-1] / 4, "valid").astype(np.float32)
